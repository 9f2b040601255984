"""One laptop student through two weeks and a correction, with the computer off in between."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from pac_tools.new_course import init_course
from tests.browser.conftest import _server
from tests.browser.lab import cell, current, menu, open_lab, save, type_into, wait_for_kernel
from tests.course.environments import cloned_environment
from tests.support import pac

pytestmark = pytest.mark.slow
ANSWER = "def empirical_risk(h, X, y, counts=None): return np.average(h(X) != y, weights=counts)"


def test_two_weeks_and_a_correction(page, tmp_path, monkeypatch):
    course, home = init_course(tmp_path / "staff", ["week01", "week02"]), tmp_path / "my home"
    # tests/course/test_term.py releases with real builds; here what is in release/ goes out.
    monkeypatch.setattr("pac_tools.release.edition.build", lambda course, week: False)
    work = home / "pac-work"

    def download(week):
        pac(course, "release", week)
        with zipfile.ZipFile(course.root / f"handouts/{week}.zip") as archive:
            archive.extractall(home / "Downloads")
            return home / "Downloads" / archive.namelist()[0].partition("/")[0]

    def command(script):
        return ["env", f"HOME={home}", "PIP_NO_INDEX=1", sys.executable, "-S", script]

    def start(folder, script="start.py"):
        shutil.rmtree(tmp_path / "jupyter/runtime", ignore_errors=True)
        return _server(tmp_path / "jupyter", folder, command(script))

    first = download("week01")
    # In place of pip's downloads. Making the environment is in test_starter.py.
    asked = json.loads((first / "handout.json").read_text())["requirements"]
    cloned_environment(home / "pac-env", ["pip", *asked.values()])

    with start(first) as url:
        open_lab(page, url)
        expect(current(page)).to_contain_text("The weeks")
        page.locator(".jp-DirListing-item", has_text="week01").filter(has_not_text="-").dblclick()
        page.locator(".jp-DirListing-item", has_text="week01.ipynb").dblclick()
        expect(current(page)).to_contain_text("Assignment 1")
        wait_for_kernel(page)
        type_into(page, cell(page, "def empirical_risk("), ANSWER)
        menu(page, "Run", "Run All Cells")  # stops at the second exercise
        expect(current(page).locator(".jp-OutputArea-output")).to_contain_text(["passed", "Error"])
        with page.expect_response(lambda response: "api/workspaces" in response.url):
            save(page)
            page.get_by_role("tab", name="00-start-here").click()
            page.get_by_role("tab", name="week01.ipynb").click()
        page.goto("about:blank")
    mine = (work / "week01/week01.ipynb").read_bytes()

    with start(download("week02")) as url:
        open_lab(page, url)
        current(page).get_by_role("link", name="week02/week02.ipynb").click()
        current(page).get_by_role("link", name="lecture 2").first.click()
        expect(page.get_by_role("tab", name="02-uniform-convergence")).to_be_visible()
        page.get_by_role("tab", name="week01.ipynb").click()  # the tab of last week
        expect(current(page)).to_contain_text(ANSWER)
        again = subprocess.run(
            [*command(work / "start.py"), "--no-browser"],
            env=os.environ | {"JUPYTER_RUNTIME_DIR": str(tmp_path / "jupyter/runtime")},
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert f"running already. Reload its page, or go to {url}" in again.stdout
        page.goto("about:blank")

    master = nbformat.read(course.notebook("release", "week01"), 4)
    master.cells[0].source += "\n\nA word that was missing."
    nbformat.write(master, course.notebook("release", "week01"))
    with start(download("week01")) as url:
        open_lab(page, url)
        expect(current(page)).to_contain_text("+ A word that was missing.")
        current(page).get_by_role("link", name="week01/week01-corrected.ipynb").click()
        expect(current(page)).to_contain_text("A word that was missing.")
        expect(current(page)).to_contain_text(ANSWER)
        page.goto("about:blank")

    shutil.rmtree(home / "Downloads")
    with start(tmp_path, work / "start.py") as url:
        open_lab(page, url)
        page.get_by_role("tab", name="week01.ipynb").click()
        expect(current(page)).to_contain_text(ANSWER)
    assert (work / "week01/week01.ipynb").read_bytes() == mine
    assert (work / "week02/week02.ipynb").exists() and page.outside == []
