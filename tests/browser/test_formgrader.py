"""Every button of Formgrader, with no page error, and the same grades as `pac` afterwards."""

import csv
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from tests.autograder.grading.small import (
    RUBRIC,
    WEEK,
    hand_in,
    small_course,
    without_kernels,
    work,
)
from tests.autograder.grading.support import edit_source, standing
from tests.browser.conftest import PATIENCE
from tests.browser.formgrader import fill_in, stored, wait_for_marks
from tests.browser.lab import log_in
from tests.notebooks import blank, cell, insert_after
from tests.support import pac

pytestmark = pytest.mark.slow
ON_TIME, LATE = "2021-03-08 11:00:00 UTC", "2021-03-08 13:00:00 UTC"


class Formgrader:
    def __init__(self, page, url):
        self.page, self.url, self.errors = page, url, []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        log_in(page, url)

    def open(self, path):
        self.page.goto(f"{self.url}/formgrader/{path}")
        self.page.wait_for_function(
            "window.models?.loaded || document.querySelector(`#error-modal`)"
        )
        assert self.errors == []

    def row(self, text):
        return self.page.locator("#main-table tr", has_text=text)

    def press(self, row, button, outcome="success"):
        """What the dialogue then says."""
        self.row(row).locator(f".{button} a").click()
        return self.dialogue(outcome)

    def fill_form(self, link, box, value):
        link.click()
        self.page.locator(f".modal {box}").fill(value)

    def save(self):
        with stored(self.page):
            self.page.get_by_role("button", name="Save").click()

    def dialogue(self, outcome):
        dialogue = self.page.locator("#success-modal, #error-modal")
        expect(dialogue).to_have_class(re.compile(r"\bin\b"))
        said = dialogue.inner_text()
        assert dialogue.get_attribute("id") == f"{outcome}-modal" and "Traceback" not in said, said
        dialogue.get_by_role("button", name="OK").click()
        expect(dialogue).to_have_count(0)
        assert self.errors == []
        return said

    def save_is_refused(self):
        """The page then loads again, to show what is really stored."""
        with self.page.expect_navigation():
            self.save()
            dialogue = self.page.locator("#error-modal.in")
            said = dialogue.inner_text()
            dialogue.get_by_role("button", name="OK").click()
        return said

    def marking_page(self, student):
        self.open(f"manage_students/{student}/{WEEK}")
        self.page.goto(self.url + self.page.locator("#main-table a").first.get_attribute("href"))
        wait_for_marks(self.page)
        expect(self.page.locator("#pac-standing")).to_be_visible()

    def click_in(self, box, name):
        panel = self.page.locator(".nbgrader_cell", has=self.page.locator(box))
        with stored(self.page):
            panel.get_by_role("button", name=name).click()


def send(course, login, time, files):
    folder = course.root / "exchange/pac/inbound" / f"{login}+{WEEK}+{time}+abc"
    folder.mkdir()
    for name, notebook in files.items():
        nbformat.write(notebook, folder / name)
    (folder / "submission_secret.txt").write_text(login + time)


def test_every_button(page, serve, tmp_path):
    course = small_course(tmp_path / "what? #1 [x]")
    (course.root / "exchange").mkdir()
    formgrader = Formgrader(page, serve(course.root, "jupyter", "lab"))
    generate_and_release(formgrader, course)
    refusals(formgrader, course)
    collect_and_grade(formgrader, course)
    mark(formgrader, course)
    give_feedback(formgrader, course)

    pac(course, "export")
    with (course.root / "grades.csv").open(encoding="utf-8-sig") as file:
        totals = {row["student"]: (row["total"], row["status"]) for row in csv.DictReader(file)}
    assert totals == {
        "ann": ("16", "final"),
        "bob": ("10", "final"),
        "cy": ("", "not final: week01"),
    }
    for path in ("manage_students", f"manage_submissions/{WEEK}"):
        formgrader.open(path)
        expect(formgrader.row("ann")).to_contain_text("16 / 20")
        expect(formgrader.row("bob")).to_contain_text("10 / 20")
    for path in (
        "gradebook",
        f"gradebook/{WEEK}",
        f"gradebook/{WEEK}/{WEEK}",
        "manage_students/ann",
    ):
        formgrader.open(path)
    assert page.outside == []

    (course.root / "gradebook.db").write_bytes(b"cut short" * 100)
    page.goto(f"{formgrader.url}/formgrader/manage_students")
    expect(page.locator("body")).to_contain_text("The gradebook cannot be used")


def test_two_markers_collide_and_lose_nothing(browser, page, serve, tmp_path, monkeypatch):
    without_kernels(monkeypatch)
    course = small_course(tmp_path / "course")
    (course.root / "staff/week01/rubric.toml").write_text(RUBRIC)
    hand_in(course, "ann", work(course))
    pac(course, "grade", WEEK)
    url, other = serve(course.root, "jupyter", "lab"), browser.new_page()
    other.set_default_timeout(PATIENCE)
    one, two = Formgrader(page, url), Formgrader(other, url)
    for marker, name in ((one, "ta1"), (two, "ta2")):
        marker.marking_page("ann")
        marker.page.locator("#pac-marker input").fill(name)

    def stands():
        result = standing(course)["ann"]
        return result.score, result.items[1].comment, result.final

    # The second page is out of date, and what it does not touch stays.
    with stored(page):
        page.get_by_label("Has the idea").check()
    fill_in(page, {"written-comment": "2*3*4 is $x^2$."})
    expect(page.locator(".pac-preview .formula")).to_have_count(1)
    other.locator("#written-comment").focus()
    other.evaluate("new Promise((done) => formgrader.save(done))")
    fill_in(other, {"written_extra_credit": "0,5"})
    expect(other.locator("#written")).to_have_value("6")
    assert stands() == (16.5, "2*3*4 is $x^2$.", True)

    # What both touch is kept twice, until one of them settles it.
    fill_in(page, {"written": "4"})
    fill_in(other, {"written": "7", "written-comment": "Mine."})
    expect(other.locator(".pac-question:visible").first).to_contain_text("ta1 gave 4, ta2 gave 7")
    assert stands() == (14.5, "2*3*4 is $x^2$.", False)
    one.marking_page("ann")
    expect(page.locator(".pac-question:visible").last).to_contain_text("ta2 gave 'Mine.'")
    with stored(page):
        page.locator(".pac-question button").click()
    assert stands() == (14.5, "2*3*4 is $x^2$.", False)

    # The answer to one input arrives while the next is being typed.
    page.locator("#written").fill("5")
    with stored(page):
        page.keyboard.press("Tab")
        page.keyboard.type("1")
    with stored(page):
        page.keyboard.type(".5")
        page.keyboard.press("Tab")
    assert stands() == (16.5, "2*3*4 is $x^2$.", True)

    # A slip, and a server that does not answer.
    fill_in(page, {"written": "80"})
    expect(page.locator("#pac-unsaved")).to_contain_text("more than the 10 points")
    page.route("**/api/grade/*", lambda route: route.abort(), times=1)
    page.locator("#written").fill("8")
    page.keyboard.press("Control+.")
    expect(page.locator("#pac-unsaved")).to_contain_text("the server did not take it")
    with stored(page):
        page.get_by_role("button", name="Try again").click()
    expect(page.locator("#pac-unsaved")).to_be_hidden()
    assert stands() == (19.5, "2*3*4 is $x^2$.", True)
    history = pac(course, "history", WEEK, "ann")
    assert "ta2: disagreement on comment written: asked for 'Mine.'" in history
    assert one.errors == two.errors == []
    other.close()


def generate_and_release(formgrader, course):
    edit_source(course, "written", "END SOLUTION", "END SOLUTION\nAccept anything.")
    formgrader.open("manage_assignments")
    assert "Accept anything" in formgrader.press(WEEK, "assign", "error")
    assert "held back" in formgrader.press(WEEK, "release", "error")
    assert not list(course.root.glob("exchange/*/outbound/*"))
    edit_source(course, "written", "\nAccept anything.", "")
    assert "verified" in formgrader.press(WEEK, "assign")
    assert f"handouts/{WEEK}.zip" in formgrader.press(WEEK, "release")
    assert re.search(rf"{WEEK} +yes", pac(course, "status"))


def refusals(formgrader, course):
    page, before = formgrader.page, pac(course, "status")
    assert f"pac release {WEEK}" in formgrader.press(WEEK, "release", "error")
    edit = formgrader.row(WEEK).locator(".edit a")
    formgrader.fill_form(edit, ".modal-duedate", "2030-01-01T10:00")
    assert "schedule.toml" in formgrader.save_is_refused()
    formgrader.open("manage_assignments")
    expect(formgrader.row(WEEK)).to_contain_text("Mon 2021-03-08 12:00 UTC")
    formgrader.fill_form(page.get_by_role("link", name="Add new assignment"), "input.name", "extra")
    assert "pac build NAME" in formgrader.save_is_refused()
    assert pac(course, "status") == before

    formgrader.open("manage_students")
    formgrader.fill_form(page.get_by_role("link", name="Add new student"), "input.id", "cy")
    formgrader.save()
    formgrader.open("manage_students")
    formgrader.fill_form(formgrader.row("cy").locator(".edit a"), ".modal-last-name", "Demo")
    formgrader.save()
    expect(formgrader.row("cy")).to_contain_text("Demo")
    formgrader.fill_form(page.get_by_role("link", name="Add new student"), "input.id", "cy")
    assert "exists already" in formgrader.save_is_refused()
    assert standing(course)["cy"].last_name == "Demo"


def collect_and_grade(formgrader, course):
    send(course, "ann", ON_TIME, {f"{WEEK}.ipynb": work(course, "wrong")})
    formgrader.open("manage_assignments")
    formgrader.press(WEEK, "collect")
    send(course, "ann", LATE, {f"{WEEK}.ipynb": blank(course), f"{WEEK} (1).ipynb": work(course)})
    lacking = work(course)
    cell(lacking, "double").source = "import mine\ndef double(x):\n    return mine.double(x)"
    send(course, "bob", ON_TIME, {f"{WEEK}.ipynb": lacking})
    assert "replaced" in formgrader.press(WEEK, "collect")
    assert (course.folder("attempts", "ann", WEEK) / "01").is_dir()

    formgrader.open(f"manage_submissions/{WEEK}")
    expect(formgrader.row("ann")).to_contain_text("not graded yet")
    for student in ("ann", "bob"):
        formgrader.press(student, "autograde")
    pac(course, "adjust", WEEK, "ann", "--attempt", "latest")
    expect(formgrader.row("ann")).to_contain_text("8 / 20")
    expect(formgrader.row("bob")).to_contain_text("needs a person")


def mark(formgrader, course):
    page, banner = formgrader.page, formgrader.page.locator("#pac-standing")
    formgrader.marking_page("bob")
    expect(page.locator(".pac-question:visible")).to_contain_text("mine")
    page.locator("#double-check").focus()
    with page.expect_navigation():
        page.keyboard.press("Control+.")
    assert standing(course)["bob"].notes, "moving on is not Resolve"
    formgrader.marking_page("bob")
    formgrader.click_in("#double-check", "Resolve")
    expect(page.locator(".pac-question:visible")).to_have_count(0)
    formgrader.click_in("#written", "No credit")
    expect(banner).to_contain_text("0/20, final")
    formgrader.click_in("#written", "Full credit")
    expect(banner).to_contain_text("10/20, final")
    page.keyboard.press("Control+Shift+F")
    expect(page.locator("#statusmessage")).to_have_text("Submission flagged")
    page.locator(".help").click()
    expect(page.get_by_text("Flag the submission")).to_be_visible()

    backup = shutil.copy(course.root / "gradebook.db", course.root.parent)
    formgrader.marking_page("ann")
    fill_in(page, {"written": "7", "written_extra_credit": "1", "written-comment": "Hm."})
    expect(banner).to_contain_text("16/20, final")
    shutil.move(backup, course.root / "gradebook.db")
    formgrader.marking_page("ann")
    expect(page.locator("#written")).to_have_value("7")

    # The page stays open while the work is graded again.
    path = course.folder("submitted", "ann", WEEK) / f"{WEEK} (1).ipynb"
    nbformat.write(insert_after(work(course), "intro", new_code_cell("x = 1")), path)
    pac(course, "grade", WEEK)
    pac(course, "adjust", WEEK, "ann", "--attempt", "latest")
    fill_in(page, {"written": "1"})
    expect(page.locator("#pac-unsaved")).to_contain_text("Reload")
    page.once("dialog", lambda leaving: leaving.accept())
    formgrader.marking_page("ann")
    with page.expect_navigation():
        page.get_by_role("link", name="Next").click()


def give_feedback(formgrader, course):
    def sent():
        return [path.read_text() for path in course.root.glob("exchange/pac/feedback/*.html")]

    formgrader.open(f"manage_submissions/{WEEK}")
    formgrader.press("bob", "generate-feedback")
    assert sent() == []
    formgrader.press("bob", "release-feedback")
    assert sent() and all("(bob)" in page for page in sent())
    formgrader.open("manage_assignments")
    formgrader.press(WEEK, "generate-feedback")
    formgrader.press(WEEK, "release-feedback")
    assert any("Score: 16 / 20" in page and "Hm." in page for page in sent())
    assert not any("autograder" in page for page in sent())
