"""A student's answers and photos, through corrections and repairs and on to the grader."""

import copy
import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.core.course import Course
from autograder.core.notebooks import FORMATS
from autograder.core.submissions import MAX_NOTEBOOK
from autograder.engine import reading
from pac_lib import handin
from pac_lib.handin import arriving
from pac_lib.handin.corrections import carried, changes, stamped
from tests.autograder.grading.support import quick
from tests.notebooks import blank, cell, insert_after, solved
from tests.support import ROOT

COURSE = Course(ROOT)
PHOTO = {"proof.png": {"image/png": "cGl4ZWxz"}}
PROOF = "My proof:\n![proof](attachment:proof.png)"


def given_out(notebook, files=()):
    return nbformat.from_dict(stamped(copy.deepcopy(notebook), "week01", files))


def worked_on(given, answers=None):
    work = answers or solved(COURSE, written=PROOF)
    work.metadata = given.metadata
    cell(work, "written").attachments = PHOTO
    return work


def corrected():
    new = blank(COURSE)
    cell(new, "erm-text").source = cell(new, "erm-text").source.replace("the first.", "the last.")
    return given_out(new)


def carry(work, new):
    result = nbformat.reads(carried(work, new).decode(), 4)
    nbformat.validate(result)
    return result


def sources(notebook):
    return [each.source for each in notebook.cells]


@pytest.mark.parametrize("week", COURSE.weeks)
@pytest.mark.parametrize("has_stamp", [True, False])
def test_without_a_correction_nothing_changes(week, has_stamp):
    given, work = given_out(blank(COURSE, week)), solved(COURSE, week)
    if has_stamp:
        work.metadata = given.metadata
    assert changes(work, given) == []
    assert sources(carry(work, given)) == sources(work)


@pytest.mark.parametrize("made", ["now", "before stamps", "by an editor that drops labels"])
def test_answers_photos_and_added_cells_keep_their_places(made):
    work = worked_on(given_out(blank(COURSE)) if made == "now" else blank(COURSE))
    note = new_markdown_cell("$$\nx\n$$\n![](attachment:proof.png)", attachments=PHOTO)
    insert_after(work, "setup", new_code_cell("import math"), note)
    if made == "by an editor that drops labels":
        for each in [work, *work.cells]:
            each.metadata = {}
    assert changes(work, corrected()) == [
        "Exercise 2:",
        "- If several share the least, take the first.",
        "+ If several share the least, take the last.",
    ]
    result = carry(work, corrected())
    assert sources(result)[2:4] == ["import math", note.source]
    assert result.cells[3].attachments == cell(result, "written").attachments == PHOTO
    assert cell(result, "erm").source == cell(work, "erm").source
    assert "take the last" in cell(result, "erm-text").source
    assert changes(result, corrected()) == []


def test_text_typed_into_a_question_is_kept_and_is_no_correction():
    given = given_out(blank(COURSE))
    work = worked_on(given)
    cell(work, "erm-text").source += "\n\nMy note."
    assert changes(work, given) == []
    result = carry(work, corrected())
    (note,) = [text for text in sources(result) if "My note." in text]
    assert "take the first" not in note and len(result.cells) == len(work.cells) + 1


def test_an_untouched_stub_is_replaced_and_the_answer_to_a_dropped_exercise_is_kept():
    work, new = worked_on(given_out(blank(COURSE))), blank(COURSE)
    cell(work, "erm").source = cell(new, "erm").source
    cell(new, "erm").source = cell(new, "erm").source.replace("risk", "loss")
    new.cells = [each for each in new.cells if not each.id.startswith("cost_erm")]
    result = carry(work, given_out(new))
    assert "loss" in cell(result, "erm").source
    assert cell(work, "cost_erm").source in sources(result)
    assert not any("@self_check(cost_erm)" in text for text in sources(result))
    assert "Taken out:" in changes(work, given_out(new))


@pytest.mark.parametrize("keeps_the_data", [0, 1])
def test_a_split_answer_is_joined_with_its_photo(keeps_the_data):
    work = worked_on(given_out(blank(COURSE)))
    halves = [cell(work, "written"), copy.deepcopy(cell(work, "written"))]
    halves[0].source, halves[1].source = PROOF.split("\n")
    del halves[1 - keeps_the_data]["attachments"]
    insert_after(work, "written", nbformat.from_dict(halves[1] | {"id": "lower"}))
    answer = cell(carry(work, corrected()), "written")
    assert (answer.source, answer.attachments) == (PROOF, PHOTO)


@pytest.fixture
def check(tmp_path, capsys):
    def check(work):
        path = tmp_path / "home/week01/mine.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(work))
        handin.check_notebook(path)
        return capsys.readouterr().out

    return check


@pytest.fixture
def no_kernel(monkeypatch):
    monkeypatch.setattr(handin, "failures", lambda *_: [])


def send(tmp_path, notebook, route="laptop"):
    folder = tmp_path / ("home/.pac/handout" if route == "laptop" else "exchange/pac/outbound")
    (folder / "week01").mkdir(parents=True, exist_ok=True)
    (folder / "week01/week01.ipynb").write_text(json.dumps(notebook))
    (tmp_path / "home").mkdir(exist_ok=True)
    if route == "server":
        setting = f"c.Exchange.root = {str(tmp_path / 'exchange')!r}"
        (tmp_path / "home/nbgrader_config.py").write_text(setting)
    return folder / "week01"


@pytest.mark.parametrize("route", ["laptop", "server"])
def test_a_superseded_file_is_not_ready_and_its_successor_is(tmp_path, check, no_kernel, route):
    work = worked_on(given_out(blank(COURSE)))
    send(tmp_path, corrected(), route)
    for _ in range(2):
        said = check(work)
        assert "Ready" not in said and "week01-corrected.ipynb" in said and "the last." in said
    successor = tmp_path / "home/week01/week01-corrected.ipynb"
    before = successor.read_bytes()
    cell(work, "erm").source += "\n# written later, in the old file"
    assert "week01-corrected-2.ipynb" in check(work) and successor.read_bytes() == before
    assert "Ready to hand in" in check(json.loads(before))


def test_lost_cells_come_back_in_a_copy_with_the_photo(tmp_path, check, no_kernel):
    given = given_out(blank(COURSE))
    send(tmp_path, given)
    work = worked_on(given)
    work.cells.remove(cell(work, "erm-check"))
    cell(work, "erm-selfcheck").source = "print('Self-check passed.')"
    assert "week01-repaired.ipynb" in check(work)
    repaired = nbformat.read(tmp_path / "home/week01/week01-repaired.ipynb", 4)
    assert cell(repaired, "written").attachments == PHOTO and "Ready" in check(repaired)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PROOF, "Ready"),
        ('<img src="attachment:proof.png" width=300>', "Ready"),
        ("$f[i](x.png)$, `![a](b.png)` and [a paper](https://example.org/a.pdf)", "Ready"),
        ("![](data:image/png;base64,cGl4ZWxz)", "Ready"),
        ("![proof](proof.jpg)", "proof.jpg is only linked"),
        ("![proof](<my proof.jpg>)", "my proof.jpg is only linked"),
        ("![proof][1]\n\n[1]: https://example.org/p.png", "is only linked"),
        ("<IMG SRC='file:///C:/proof.jpg'>", "is only linked"),
        ("See [my proof](proof.pdf).", "proof.pdf is only linked"),
        ("![](attachment:other.png)", "other.png is not in the file"),
        ("![](data:image/heic;base64,cGl4ZWxz)", "Save it as PNG"),
    ],
)
def test_pictures_that_would_not_arrive(check, no_kernel, text, words):
    work = worked_on(given_out(blank(COURSE)))
    cell(work, "written").source = text
    assert words in check(work)


def test_the_limits_are_the_graders(check, no_kernel, monkeypatch):
    assert (arriving.MOST_BYTES, arriving.MOST_CELLS) == (MAX_NOTEBOOK, reading.MOST_CELLS)
    assert set(FORMATS) == arriving.FORMATS
    monkeypatch.setattr(arriving, "MOST_BYTES", 10**6)
    work = worked_on(given_out(blank(COURSE)))
    cell(work, "written").attachments = {"proof.png": {"image/png": "a" * 10**6}}
    assert "at most 1. The largest cell: Written answer, your answer" in check(work)


@pytest.mark.slow
def test_it_runs_with_the_given_files_and_none_of_the_students(tmp_path, course, check):
    given, beside = given_out(blank(course), ["data.csv"]), tmp_path / "home/week01"
    (send(tmp_path, given) / "data.csv").write_text("given")
    beside.mkdir()
    for name in ("data.csv", "helpers.py", "own.csv"):
        (beside / name).write_text("f = 1")
    work = worked_on(given, quick(course))
    lines = ["from helpers import f", "open('own.csv')", f"open({str(beside / 'own.csv')!r})"]
    fine = "assert open('data.csv').read() == 'given'; plt.plot([1]); plt.savefig('plot.png')"
    insert_after(work, "setup", *map(new_code_cell, [*lines, fine]))
    problems = check(work).splitlines()[2:]
    assert len(problems) == 3 and all("none of your other files" in line for line in problems)
    assert (beside / "data.csv").read_text() == "f = 1" and not (beside / "plot.png").exists()
