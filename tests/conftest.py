"""Fixtures and rules for the whole suite."""

import gc
import os
import sysconfig

import pytest

from tests.shortcuts import quicken_gradebooks, remember_trials
from tests.support import copy_course
from tests.tiny_course import empty_gradebook, enrolled, term  # noqa: F401  # fixtures

# Tests start `nbgrader`, `jupyter` and `pac` by name, also when the environment is not activated.
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
quicken_gradebooks()
gc.set_threshold(20_000)

# The slow tests of these need a browser, a hub, a wheel or Quarto. Other rehearsals have the mark.
REHEARSALS = ("tests/browser/", "tests/hub/", "tests/pac_tools/publishing/")
REHEARSALS += ("tests/pac_tools/test_exams", "tests/course/test_term", "tests/course/test_handout")
# These start first, so that neither worker is left alone with a long module at the end.
LONGEST = [
    "tests/pac_tools/publishing/test_site",
    "tests/hub/",
    "tests/browser/test_laptop",
    "tests/browser/test_lectures",
    "tests/course/test_term",
    "tests/course/test_handout",
    "tests/pac_tools/publishing/",
    "tests/course/test_plain_nbgrader",
    "tests/autograder/grading/",
    "tests/autograder/engine/",
    "tests/released/",
    "course/",
]


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A course with week01, the three lectures that its files cite, and no class records."""
    remember_trials(monkeypatch)
    return copy_course(tmp_path / "course", ["week01"], without=["0[4-9]-*", "1?-*"])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # A master's last cell checks a student's copy; tests/pac_lib/test_handin.py covers it.
    items[:] = [item for item in items if not getattr(item, "options", {}).get("skip")]
    for item in items:
        if item.nodeid.startswith(REHEARSALS) and item.get_closest_marker("slow"):
            item.add_marker("rehearsal")
    items.sort(key=lambda item: _turn(item.nodeid))


def pytest_collection_finish():
    gc.freeze()  # or each full collection of garbage walks all the libraries and tests


def _turn(name):
    return next((n for n, start in enumerate(LONGEST) if name.startswith(start)), len(LONGEST))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("PAC_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, but PAC_NO_SKIPS is set: {report.longrepr}"
    return report
