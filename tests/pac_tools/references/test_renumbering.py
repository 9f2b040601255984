"""A lecturer edits a copy of the real course. What each mention means must not change."""

import re
import shutil
import sys

import nbformat
import pytest

from autograder.core.course import CONFIG, Course, CourseError
from pac_tools.references import require_sound
from pac_tools.references.record import RECORD, File
from pac_tools.release.edition import Edition, require_same_numbers
from pac_tools.upgrade.merging import merge_records
from tests.support import ROOT, pac

NEW = "> **Theorem {}** (mine). Every bird that we have seen can fly."
ONE = [
    "> **Lemma 1.1** (Markov's inequality). A positive variable is seldom far above its mean.",
    "> **Theorem 1.2**. Finite classes can be learned from few examples.\n\nUse Lemma 1.1.",
    "> **Theorem 1.3**. No learner does well on every distribution at once.",
    "> **Theorem 1.4**. Dimension alone decides what is learnable.",
]
TWO = ["> **Theorem 2.1**. Votes beat their voters.\n\nIt sharpens Theorem 1.2."]
NOTES = (
    "\ufeffSee Theorem 1.2.\r\nSee Theorem 1.3.\r\nTheorems 1.3 and 2.1, not their Theorem 1.3.\r\n"
)


def lecture(course, number, cells):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_markdown_cell, cells)))
    nbformat.write(notebook, course.root / f"course/{number:02}-x.ipynb")


def notes(course, text=None):
    path = course.root / "staff/week02/notes.md"
    if text is not None:
        path.write_bytes(text.encode())
    return path.read_bytes().decode()


def cited(course):
    return " ".join(re.findall(r"\d+\.\d+", notes(course)))


def contents(course):
    return {p: p.read_bytes() for p in course.root.glob("[cs]*/**/*") if p.is_file()}


def shifted(text):
    return re.sub(r"1\.([234])", lambda found: f"1.{int(found[1]) + 1}", text)


@pytest.fixture
def course(tmp_path):
    for folder in ("course", "source/week01", "source/week02", "staff/week02"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / CONFIG).touch()
    (tmp_path / "course/schedule.toml").write_text('name = "x"\ntimezone = "UTC"')
    course = Course(tmp_path)
    lecture(course, 1, ONE)
    lecture(course, 2, TWO)
    notes(course, NOTES)
    require_sound(course)
    return course


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([ONE[0], NEW.format("1.x"), *ONE[1:]], "1.3 1.4 1.4 2.1 1.3"),
        ([ONE[0], NEW.format("1.2"), *ONE[1:]], "1.3 1.4 1.4 2.1 1.3"),
        ([ONE[0], NEW.format("1.1"), *ONE[1:]], "1.3 1.4 1.4 2.1 1.3"),
        ([ONE[0], NEW.format("1.2"), *map(shifted, ONE[1:])], "1.3 1.4 1.4 2.1 1.3"),
        (
            [ONE[0], NEW.format("1.2"), *(shifted(c).replace("few", "some") for c in ONE[1:])],
            "1.3 1.4 1.4 2.1 1.3",
        ),
    ],
)
def test_an_inserted_result_holds_the_week_back_until_mentions_follow(course, cells, expected):
    lecture(course, 1, cells)
    with pytest.raises(CourseError, match="course/01-x.ipynb, cell"):
        require_sound(course, ["week01"])
    assert "Theorem 1.2 is now Theorem 1.3" in pac(course, "renumber")
    assert cited(course) == expected
    assert re.sub(r"\d", "", notes(course)) == re.sub(r"\d", "", NOTES)
    require_sound(course)
    assert "right already" in pac(course, "renumber")


@pytest.mark.parametrize(
    "name",
    ["course/02-x.qmd", "staff/week02/quiz.py", "staff/week02/facts.md", "source/week02/a.md"],
)
def test_decks_quizzes_facts_and_assignments_follow(course, name):
    (course.root / name).write_text("Theorem 1.9")
    with pytest.raises(CourseError, match=f"{name}, line 1: Theorem 1.9 is in no lecture"):
        require_sound(course, ["week02"])
    (course.root / name).write_text("{{< statement Theorem 1.2 >}}")
    lecture(course, 1, [ONE[0], NEW.format("1.x"), *ONE[1:]])
    pac(course, "renumber")
    assert (course.root / name).read_text() == "{{< statement Theorem 1.3 >}}"


def test_a_draft_holds_back_no_other_week(course):
    lecture(course, 2, [*TWO, NEW.format("2.x"), "By Lemma 7.7."])
    lecture(course, 12, [NEW.format("12.x")])
    require_sound(course, ["week01"])
    with pytest.raises(CourseError, match="Lemma 7.7 is in no lecture"):
        require_sound(course, ["week02"])


def test_the_start_page_may_cite_a_deleted_lecture_but_no_missing_result(course):
    lecture(course, 0, ["Theorem 2.1 is the aim."])
    notes(course, "")
    (course.root / "course/02-x.ipynb").unlink()
    require_sound(course)
    lecture(course, 0, ["Theorem 1.9 is the aim."])
    with pytest.raises(CourseError, match="Theorem 1.9 is in no lecture"):
        require_sound(course, ["week01"])


def test_a_result_moves_to_another_lecture_and_another_becomes_a_theorem(course):
    lecture(course, 1, [ONE[0].replace("Lemma", "Theorem"), ONE[1], ONE[3]])
    lecture(course, 2, [ONE[2], *TWO])
    pac(course, "renumber")
    assert cited(course) == "1.2 2.1 2.1 2.2 1.3"
    assert "Use Theorem 1.1." in (course.root / "course/01-x.ipynb").read_text()


def test_mentions_mended_by_hand_are_not_moved_twice(course):
    lecture(course, 1, [ONE[0], NEW.format("1.2"), *map(shifted, ONE[1:])])
    notes(course, NOTES.replace("See Theorem 1.2", "See Theorem 1.3"))
    pac(course, "renumber")
    assert cited(course) == "1.3 1.4 1.4 2.1 1.3"


def test_a_new_mention_of_a_number_with_two_meanings_is_asked_about(course):
    lecture(course, 1, [ONE[0], NEW.format("1.2"), *map(shifted, ONE[1:])])
    notes(course, NOTES + "Birds: Theorem 1.2.")
    before = contents(course)
    assert "notes.md, line 4: Theorem 1.2 has meant two" in pac(course, "renumber", status=1)
    assert contents(course) == before
    pac(course, "renumber", "--as-typed")
    assert cited(course) == "1.3 1.4 1.4 2.1 1.3 1.2"


@pytest.mark.parametrize("options", [[], ["--as-typed"]])
def test_a_removed_results_mentions_never_pass_to_its_neighbour(course, options):
    lecture(course, 1, [*ONE[:2], ONE[3].replace("1.4", "1.3")])
    assert "line 2: Theorem 1.3 is no longer" in pac(course, "renumber", *options, status=1)


def test_a_result_replaced_under_its_number_needs_a_word_from_the_lecturer(course):
    lecture(course, 1, [*ONE[:2], NEW.format("1.3"), ONE[3]])
    for _ in range(2):
        with pytest.raises(CourseError, match="only rewritten"):
            require_sound(course)
    pac(course, "renumber", "--as-typed")
    require_sound(course)
    assert notes(course) == NOTES


def test_a_range_that_would_take_in_a_new_result_is_named(course):
    notes(course, "Theorems 1.2 to 1.4")
    lecture(course, 1, [*ONE[:2], NEW.format("1.x"), *ONE[2:]])
    assert "ends a range" in pac(course, "renumber", status=1)


def test_a_copy_of_a_lecture_is_not_numbered_as_more_of_it(course):
    shutil.copy(course.root / "course/01-x.ipynb", course.root / "course/01-x-Copy1.ipynb")
    assert "repeats" in pac(course, "renumber", status=1)


def test_an_instructors_own_ways_of_numbering_pass(course):
    lecture(course, 3, ["### Theorem 3.1\nSo.", "By Theorem 3.1.", ONE[1]])
    lecture(course, 4, ["**Definition 4.1.** A bird.", NEW.format("4.1"), ONE[1]])
    require_sound(course)


@pytest.mark.parametrize("saved", range(3))
def test_a_stopped_run_is_finished_by_the_next(course, monkeypatch, saved):
    lecture(course, 1, [ONE[0], NEW.format("1.x"), *ONE[1:]])
    notes(course, NOTES + "New: Theorem 1.x and Theorem 1.2.")
    steps = [File.save] * saved + [lambda file: sys.exit(9)]
    with monkeypatch.context() as patch:
        patch.setattr(File, "save", lambda file: steps.pop(0)(file))
        pac(course, "renumber", status=9)
    with pytest.raises(CourseError):
        require_sound(course)
    pac(course, "renumber")
    assert cited(course) == "1.3 1.4 1.4 2.1 1.3 1.2 1.3"
    assert "sharpens Theorem 1.3" in (course.root / "course/02-x.ipynb").read_text()


def test_an_editor_that_saves_the_old_numbers_back_is_noticed(course):
    lecture(course, 1, [ONE[0], NEW.format("1.x"), *ONE[1:]])
    pac(course, "renumber")
    lecture(course, 2, TWO)
    with pytest.raises(CourseError, match="02-x.ipynb, cell 1: Theorem 1.2 has meant two"):
        require_sound(course)


def test_an_upgraded_course_keeps_its_own_lecture_of_a_shipped_number(course, tmp_path_factory):
    shipped = shutil.copytree(course.root, tmp_path_factory.mktemp("x") / "shipped")
    (course.root / RECORD).unlink()
    lecture(course, 2, [NEW.format("2.1")])
    notes(course, "Birds: Theorem 2.1.")
    require_sound(course)
    assert merge_records(course, shipped) == []
    require_sound(course)


@pytest.mark.parametrize("renumbered_by", ["the lecturer", "the release"])
def test_an_upgrade_keeps_the_meaning_of_both_sides(course, tmp_path_factory, renumbered_by):
    shipped = Course(shutil.copytree(course.root, tmp_path_factory.mktemp("x") / "shipped"))
    lecture(shipped, 3, ["Finite classes again: Theorem 1.2."])
    notes(course, "My words on finite classes: Theorem 1.2.")
    for side in (course, shipped):
        require_sound(side)
    side = course if renumbered_by == "the lecturer" else shipped
    lecture(side, 1, [ONE[0], NEW.format("1.x"), *ONE[1:]])
    pac(side, "renumber")
    for number in [3] if side is course else [1, 2, 3]:
        shutil.copy(shipped.root / f"course/{number:02}-x.ipynb", course.root / "course")
    for _ in range(2):
        assert "pac renumber" in merge_records(course, shipped.root)[0]
    with pytest.raises(CourseError, match="whose number has changed"):
        require_sound(course)
    pac(course, "renumber")
    assert cited(course) == "1.3"
    assert "again: Theorem 1.3" in (course.root / "course/03-x.ipynb").read_text()


def test_a_week_may_not_cite_what_was_added_to_a_lecture_that_is_out():
    def edition(week, text):
        return Edition(week, None, "", "{}", {"x": {"cells": [text]}})

    out = edition("week01", "\n".join(ONE))
    require_same_numbers([out, edition("week02", "Theorems 1.4 and 3.1")])
    with pytest.raises(CourseError, match="pac release week01"):
        require_same_numbers([out, edition("week02", "Theorem 1.5")])


def test_the_shipped_course_is_sound_and_survives_a_new_first_result_in_lecture_4(tmp_path):
    for folder in ("course", "source", "staff"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / CONFIG).touch()
    course = Course(tmp_path)
    require_sound(course)
    before = contents(course)
    [path] = tmp_path.glob("course/04-*.ipynb")
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell(NEW.format("4.1")))
    nbformat.write(notebook, path)
    pac(course, "renumber")
    after = contents(course)
    changed = {p.relative_to(tmp_path).parts[:2] for p in after if after[p] != before[p]}
    assert {("course", path.name), ("staff", "week04"), ("staff", "week05")} <= changed
    notebook = nbformat.read(path, 4)
    del notebook.cells[1]
    nbformat.write(notebook, path)
    pac(course, "renumber")
    assert {p.suffix for p, data in contents(course).items() if data != before[p]} == {".jsonl"}


def test_the_library_cites_results_by_name():
    cites = re.compile(r"(Theorem|Lemma|Proposition|Corollar)\w* \d+\.\d|\(\d+\.\d+ (and|to) \d")
    assert [
        p.name for p in ROOT.glob("pac_lib/**/*.py") if cites.search(p.read_text("utf-8"))
    ] == []
