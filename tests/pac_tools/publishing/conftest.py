"""Two small courses, each published once: the real first week, and lectures of every odd kind."""

import contextlib
import functools
import http.server
import os
import shutil
import threading

import pytest
from filelock import FileLock

from pac_tools.publishing import drawing
from tests.browser.conftest import browser, page  # noqa: F401
from tests.pac_tools.publishing.odd_course import odd_course
from tests.pac_tools.publishing.support import mark_released
from tests.support import copy_course, pac

FEW_FRAMES = 8


@pytest.fixture(scope="session")
def quarto():
    if not shutil.which("quarto"):
        pytest.skip("Quarto is not installed")


def publish_once(factory, name, make, *options):
    """site/ of the course that make(root) gives. Parallel workers share it."""
    base = factory.getbasetemp()
    root = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(f"{root}.lock"):
        if not (root / "said.txt").exists():
            shutil.rmtree(root, ignore_errors=True)
            (root / "said.txt").write_text(pac(make(root), "publish", *options))
    return root / "site"


@pytest.fixture(scope="session")
def site(quarto, tmp_path_factory):
    def first_week(root):
        mark_released(course := copy_course(root, ["week01"]), "week01")
        return course

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drawing, "MOST_FRAMES", FEW_FRAMES)
        return publish_once(tmp_path_factory, "published", first_week)


@pytest.fixture(scope="session")
def odd_site(quarto, tmp_path_factory):
    return publish_once(tmp_path_factory, "odd", odd_course, "--url", "https://example.edu/pac/")


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def host():
    """host(folder) serves a folder on loopback, below a path, and returns its URL."""

    def start(folder):
        handler = functools.partial(QuietHandler, directory=folder.parent)
        server = servers.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        servers.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/{folder.name}"

    with contextlib.ExitStack() as servers:
        yield start


@pytest.fixture(scope="session")
def url(site, host):
    return host(site)
