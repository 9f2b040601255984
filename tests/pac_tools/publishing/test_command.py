"""`pac publish` through a term, in the course of odd_course.py."""

import json
import re
import shutil

import nbformat
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from autograder.core.course import Course
from pac_tools.problems import read_sheet
from pac_tools.publishing.chapters import Chapter
from pac_tools.publishing.drawing import add_frames
from pac_tools.publishing.files import read_folder, update_folder
from pac_tools.publishing.site import Site, chosen_editions
from pac_tools.references.reading import mentions
from pac_tools.release.edition import Edition
from pac_tools.release.lectures import read_lectures
from tests.pac_tools.publishing.support import (
    code,
    mark_released,
    notebook,
    pdf_text,
    text,
    unrendered_deck,
)
from tests.support import copy_course, pac

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("quarto")]


@pytest.fixture
def course(odd_site, tmp_path):
    return Course(shutil.copytree(odd_site.parent, tmp_path / "copy"))


def soup(path):
    return BeautifulSoup(path.read_text(), "html.parser")


def edit(course, name, old, new):
    path = course.root / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_only_the_released_weeks_that_are_taught_appear_and_in_their_order(odd_site):
    files, book = read_folder(odd_site), pdf_text(odd_site / "book.pdf")
    everything = "\n".join(
        [*files, *(data.decode(errors="replace") for data in files.values()), book]
    )
    found = re.findall(
        r"Aardvarks|Zebras|Dodos|Okapis|week02[.-](?!py)|exam\.ipynb|02-x\.", everything
    )
    assert set(found) == {"Aardvarks", "Zebras"}
    page = soup(odd_site / "01-first-new-.html")
    titles = [item.text for item in page.select(".sidebar-section .menu-text")]
    assert titles == ["1 · Größe & 2 < 3", "Twelfth", "Third", "Words"]
    assert book.rindex("Aardvarks") < book.rindex("Zebras") < book.rindex("Chatter")
    assert book.rindex("Chatter") < book.rindex("Yaks") and not list(odd_site.glob("00*slides*"))
    assert [link["href"] for link in page.select("a.mention")] == ["12-twelfth.html#theorem-12-1"]


def test_the_lecturer_is_named_everywhere_with_punctuation_intact(odd_site):
    shown = [soup(odd_site / name).body.text for name in ("03-third.html", "03-third-slides.html")]
    shown += [pdf_text(odd_site / name) for name in ("book.pdf", "03-third-slides.pdf")]
    for words in shown:
        words = " ".join(words.split()).replace("’", "'")
        assert "CS_101 · Learning: C++ & <you>, *really*" in words
        assert "O'Hara, J. (Dr.) · St. Anne's" in words


def test_a_written_deck_takes_statements_and_macros_and_its_overflow_is_reported(odd_site):
    printed = " ".join(pdf_text(odd_site / "12-twelfth-slides.pdf").split())
    for words in ("My own: title", "Zebras exist", "Aardvarks have", "The rest of this slide"):
        assert words in printed
    said = (odd_site.parent / "said.txt").read_text()
    assert "“Far too much”: it overflows" in said and "in steps”: it overflows" not in said


def test_frames_are_drawn_by_the_lectures_code_at_the_tagged_settings(odd_site):
    frames = json.loads(soup(odd_site / "12-twelfth.html").select_one(".explorer")["data-frames"])
    alts = ["2 <in> red", "2 <in> blue", "1000 <in> red", "1000 <in> blue"]
    assert [alt for _, alt, _ in frames] == alts
    corners = [Image.open(odd_site / file).convert("RGB").getpixel((0, 0)) for file, *_ in frames]
    assert corners == [(255, 0, 0), (0, 0, 255)] * 2


def test_frames_are_drawn_again_only_when_a_file_that_they_read_changes(course):
    def draw():
        path = "course/12-twelfth.ipynb"
        add_frames(course, chapter := Chapter(path, read_lectures(course, "week12")[path]))
        record = course.root / ".pac/rendered/frames/12-twelfth.cache"
        return chapter.cells[2].html, record.stat().st_mtime_ns

    first = draw()
    edit(course, "course/12-twelfth.qmd", "Far", "Much")
    assert draw() == first
    edit(course, "word.txt", "<in>", "near")  # as long as it was
    assert "1000 near red" in draw()[0]


def test_an_edit_waits_for_its_release_the_address_is_kept_and_nothing_is_made_twice(course):
    made = {path: path.stat().st_mtime_ns for path in course.root.glob(".pac/rendered/site.cache")}
    edit(course, "course/12-twelfth.ipynb", "Zebras", "Unicorns")
    said = pac(course, "publish")
    assert "was up to date" in said and "`pac release week12` sends your edits" in said
    assert "https://example.edu/pac" in (course.root / "site/notebooks/week01.ipynb").read_text()
    assert made and all(path.stat().st_mtime_ns == time for path, time in made.items())


def test_a_released_edit_has_the_page_and_the_deck_made_again(course, monkeypatch):
    monkeypatch.setattr(Site, "_render", lambda site, project: project)  # Quarto is slow
    monkeypatch.setattr("pac_tools.publishing.site.make_deck", unrendered_deck)
    edit(course, "course/12-twelfth.ipynb", "Zebras", "Unicorns")
    mark_released(course, "week12")
    pac(course, "publish")
    for name in ("12-twelfth.md", "12-twelfth-slides.md"):
        assert "Unicorns exist" in (course.root / "site" / name).read_text()


def test_all_takes_every_week_that_is_taught_and_no_exam_and_releases_nothing(course):
    editions = chosen_editions(course, True)
    assert [edition.week for edition in editions] == ["week01", "week12", "week03", "week04"]
    assert "week04" not in Edition.load_all(course)


@pytest.mark.parametrize("cell", [text, lambda secret: code("x", prints=secret)])
def test_a_leak_stops_it_and_leaves_the_site_alone(course, cell):
    before = read_folder(course.root / "site")
    problems = read_sheet(course.root / "staff/week02/problems.md").problems
    solution = next(each.solution for each in problems if not list(mentions(each.solution)))
    nbformat.write(notebook(cell(solution)), course.root / "course/01b-oops.ipynb")
    mark_released(course, "week01")
    assert "Nothing was published: notebooks/01b-oops.ipynb" in pac(course, "publish", status=1)
    assert read_folder(course.root / "site") == before


def test_a_wrong_tag_is_named(course):
    edit(course, "course/12-twelfth.ipynb", "frames: n 1000", "frames: n 7")
    mark_released(course, "week12")
    said = pac(course, "publish", status=1)
    assert "Cell 3 of course/12-twelfth.ipynb" in said and "7, which is not among 1 2 3" in said


def test_refusals(tmp_path):
    course = copy_course(tmp_path / "course", ["week01"])
    assert "No week is released yet" in pac(course, "publish", status=1)
    assert "https://example.edu/pac" in pac(course, "publish", "--url", "my site", status=2)
    (course.root / "site").mkdir()
    (course.root / "site/index.html").write_text("My own page")
    assert "was not made by `pac publish`" in pac(course, "publish", "--all", status=1)


def test_a_withdrawn_file_goes_and_the_instructors_own_stay(tmp_path):
    update_folder(tmp_path, {"index.html": b"1", "week02/data.csv": b"2"})
    (tmp_path / "CNAME").write_bytes(b"mine")
    assert update_folder(tmp_path, {"index.html": b"1"})
    assert sorted(path.name for path in tmp_path.iterdir()) == [".published", "CNAME", "index.html"]


def test_an_assignment_from_the_site_grades_like_any_other(site, tmp_path):
    course = Course(shutil.copytree(site.parent, tmp_path / "copy"))
    master = nbformat.read(course.notebook("source", "week01"), 4)
    answers = {
        c.id: c.source for c in master.cells if c.metadata.get("nbgrader", {}).get("solution")
    }
    pac(course, "release", "week01")
    blanks = {"ada": "site/notebooks/week01.ipynb", "bob": "release/week01/week01.ipynb"}
    for student, blank in blanks.items():
        work = nbformat.read(course.root / blank, 4)
        for cell in work.cells:
            cell.source = answers.get(cell.id, cell.source)
        course.folder("submitted", student, "week01").mkdir(parents=True)
        nbformat.write(work, course.folder("submitted", student, "week01") / "week01.ipynb")
    pac(course, "grade", "week01")
    with course.gradebook() as gradebook:
        scores = [gradebook.find_submission("week01", student).score for student in blanks]
    assert scores == [80, 80]


def test_an_edit_to_one_deck_has_that_deck_alone_made_again(course):
    made = {path: path.stat().st_mtime_ns for path in course.root.glob(".pac/rendered/*.cache")}
    edit(course, "course/12-twelfth.qmd", "Far", "Much")
    pac(course, "publish")
    again = [path.stem for path, time in made.items() if path.stat().st_mtime_ns != time]
    assert again == ["12-twelfth-slides"]
    assert "Much" in pdf_text(course.root / "site/12-twelfth-slides.pdf")
