"""What staff and their stores can do to a grade, one accident at a time."""

import csv
import json
import shutil
import sqlite3

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from autograder.core.course import CONFIG, Course
from autograder.grading.results import Status
from tests.autograder.grading.small import DUE, WEEK, hand_in, work
from tests.autograder.grading.support import (
    configure,
    edit_source,
    item,
    mark,
    mark_in_gradebook,
    standing,
)
from tests.notebooks import cell, insert_after
from tests.shortcuts import prepared_once
from tests.support import pac


@prepared_once
def marked(small):
    """One student, whose final grade is 17."""
    hand_in(small, "a", work(small))
    pac(small, "grade", WEEK)
    mark(small, "a", "written", 7, "Good.")
    assert outcome(small) == (17, True)


def outcome(course, student="a"):
    result = standing(course)[student]
    return result.score, result.final


def regraded(course):
    pac(course, "grade", WEEK)
    return outcome(course)


def edit_master(course, change):
    path = course.notebook("source", WEEK)
    notebook = nbformat.read(path, 4)
    change(notebook)
    nbformat.write(notebook, path)
    pac(course, "build")


def to_the_exchange(course, login, time, notebook):
    folder = course.root / "exchange/pac/inbound" / f"{login}+{WEEK}+{time}+abc"
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / f"{WEEK}.ipynb")
    (folder / "submission_secret.txt").write_text("secret")


def test_an_override_goes_back_to_a_person_when_a_helper_changes(marked):
    mark(marked, "a", "double-check", 5)
    hand_in(marked, "a", insert_after(work(marked), "intro", new_code_cell("x = 3")))
    assert regraded(marked) == (12, True)
    hand_in(marked, "a", work(marked, "also right"))
    assert regraded(marked) == (12, False)
    assert "code that the answer uses" in item(standing(marked)["a"], "double").question
    mark(marked, "a", "double-check", None)
    assert outcome(marked) == (17, True)


@pytest.mark.parametrize("store", ["gradebook.db", "records", "autograded"])
def test_a_lost_store_is_named_and_costs_no_mark(marked, store):
    path = marked.root / store
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert outcome(marked) == (None, False)
    assert store.removesuffix(".db") in pac(marked, "status")
    assert regraded(marked) == (17, True)
    assert item(standing(marked)["a"], "written").comment == "Good."


def test_a_gradebook_from_before_a_resubmission_and_a_later_mark(marked):
    backup = shutil.copy(marked.root / "gradebook.db", marked.root.parent)
    hand_in(marked, "a", work(marked, written="Better."))
    assert regraded(marked) == (17, False)
    mark(marked, "a", "written", 9)
    pac(marked, "extend", WEEK, "a", "--days", 1)
    shutil.copy(backup, marked.root)
    assert outcome(marked) == (None, False)
    assert regraded(marked) == (19, True)


def test_a_backup_with_a_mark_that_pac_never_saw_goes_to_a_person(marked):
    mark_in_gradebook(marked, "a", "written", 2)
    backup = shutil.copy(marked.root / "gradebook.db", marked.root.parent)
    mark_in_gradebook(marked, "a", "written", 7)
    mark(marked, "a", "written", 9)
    assert outcome(marked) == (19, True)
    shutil.copy(backup, marked.root)
    assert outcome(marked)[1] is False


def test_saving_the_autograded_notebook_again_changes_nothing(small):
    hand_in(small, "a", insert_after(work(small), "intro", new_code_cell("doubtful = 1")))
    pac(small, "grade", WEEK)
    mark(small, "a", "written", 7)
    path = small.folder("autograded", "a", WEEK) / f"{WEEK}.ipynb"
    path.write_text(json.dumps(json.loads(path.read_text())))
    assert standing(small)["a"].notes == ["double: it is odd"]
    assert "0 new or changed" in pac(small, "grade", WEEK)


def test_a_score_written_past_pac_is_not_believed(marked):
    with marked.gradebook() as gradebook:
        gradebook.find_grade("double-check", WEEK, WEEK, "a").auto_score = 3
        gradebook.db.commit()
    assert outcome(marked) == (None, False)
    assert regraded(marked) == (17, True)


def test_work_that_is_gone_is_not_final(marked):
    shutil.rmtree(marked.root / "submitted")
    assert standing(marked)["a"].notes == ["submitted/a/week01/ is gone; put it back"]


def test_points_lowered_below_a_mark_go_to_a_person_until_the_mark_fits(marked):
    edit_master(marked, lambda nb: cell(nb, "written").metadata.nbgrader.update(points=5))
    assert regraded(marked) == (17, False)
    mark(marked, "a", "written", 7)
    assert "not between 0 and 5" in standing(marked)["a"].notes[0]
    mark(marked, "a", "written", 4)
    assert outcome(marked) == (14, True)


def test_rewording_a_question_or_a_self_check_changes_no_status(marked):
    edit_source(marked, "written-text", "why", "how")
    edit_source(marked, "double-selfcheck", "pass", "print('Fine.')")
    edit_source(marked, "double", "x * 2", "x * 2  # twice")
    assert outcome(marked) == (17, True)
    pac(marked, "build")
    pac(marked, "grade", WEEK, "--force")
    assert (outcome(marked), standing(marked)["a"].status) == ((17, True), Status.GRADED)


def test_extra_credit_on_a_self_check_has_a_row(marked):
    with marked.gradebook() as gradebook:
        gradebook.find_grade("double-selfcheck", WEEK, WEEK, "a").extra_credit = 2
        gradebook.db.commit()
    result = standing(marked)["a"]
    assert result.score == sum(item.score for item in result.items) == 19
    pac(marked, "export")
    with (marked.root / "grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["week01 double-selfcheck"], row["max_total"]) == ("2", "20")


def test_the_sidebars_own_ids_give_names_and_keep_comments(small):
    def rename(notebook):
        for number, name in enumerate(["double", "double-check", "written"]):
            cell(notebook, name).metadata.nbgrader.grade_id = f"cell-b65a{number}"

    edit_master(small, rename)
    hand_in(small, "a", work(small))
    pac(small, "grade", WEEK)
    with small.gradebook() as gradebook:
        gradebook.find_comment("cell-b65a0", WEEK, WEEK, "a").manual_comment = "Neat."
        gradebook.db.commit()
    items = standing(small)["a"].items
    assert [(item.name, item.comment) for item in items] == [
        ("double", "Neat."),
        ("question 2", ""),
    ]


@pytest.mark.parametrize(
    ("zone", "time", "penalty"),
    [
        ("Europe/Prague", "2021-03-08 12:50:00.000000 CET", 0),
        ("Europe/Prague", "2021-03-08 13:10:00.000000 CET", 2),
        ("UTC", "2021-03-08 04:10:00.000000 PST", None),  # California's, or Manila's
        ("America/Los_Angeles", "2021-03-08 04:10:00.000000 PST", 2),
        ("UTC", "2021-03-08 22:50:00.000000 AEDT", 0),
        ("Europe/Istanbul", "2021-03-08 14:50:00.000000 +03", 0),
        ("America/Sao_Paulo", "2021-03-08 09:10:00.000000 -03", 2),
    ],
)
def test_the_exchanges_zone_gives_the_true_time(small, zone, time, penalty):
    configure(small, f"c.Exchange.timezone = {zone!r}")
    to_the_exchange(small, "a", time, work(small))
    output = pac(small, "collect", WEEK)
    if penalty is None:
        assert "which zone PST is" in output and outcome(small) == (None, False)
        return
    pac(small, "grade", WEEK)
    assert standing(small)["a"].penalty == penalty


@pytest.mark.parametrize("name", ["what? #1", "pac [2027]", "100%41", "a+b *", "$HOME"])
def test_an_odd_folder_is_like_any_other(small, name):
    course = Course(small.root.rename(small.root.with_name(name)))
    to_the_exchange(course, "a", f"{DUE} UTC", work(course))
    assert "1 to collect" in pac(course, "status")
    pac(course, "collect", WEEK)
    assert regraded(course) == (10, False)
    assert [path.name for path in course.root.parent.iterdir()] == [name]


def test_no_grade_is_final_while_a_newer_attempt_waits_in_the_exchange(marked):
    to_the_exchange(marked, "a", "2021-03-08 11:30:00 UTC", work(marked, "wrong"))
    (marked.root / "exchange/pac/inbound" / f"a+{WEEK}+never+abc").touch()
    assert outcome(marked) == (None, False)
    assert "Skipped" in pac(marked, "collect", WEEK)
    assert regraded(marked) == (7, True)


def test_an_empty_folder_in_source_stops_no_other_week(marked):
    (marked.root / "source/extra").mkdir()
    assert "source/extra has no extra.ipynb" in pac(marked, "status")
    assert "Wrote week01" in pac(marked, "export")


def test_a_large_roster_leaves_one_line_of_missing(marked):
    (marked.root / "all.csv").write_text("id\n" + "\n".join(f"s{n}" for n in range(128)))
    pac(marked, "roster", "all.csv")
    output = pac(marked, "grade", WEEK)
    assert "and 118 more" in output and len(output.splitlines()) < 10


def test_the_gradebook_follows_extensions(small):
    def stored():
        with small.gradebook() as gradebook:
            submission = gradebook.find_submission(WEEK, "a")
            return (submission.duedate - DUE).days, submission.late_submission_penalty

    hand_in(small, "a", work(small), hours_late=30)
    pac(small, "grade", WEEK)
    assert stored() == (0, 4)
    pac(small, "extend", WEEK, "a", "--days", 1)
    assert stored() == (1, 2)
    pac(small, "extend", WEEK, "a", "--days", 0)
    assert stored() == (0, 4)


# A store that cannot be used, or a mistaken setting, gets a message. `pac` fails on a traceback.


@pytest.mark.parametrize("size", [50, 20_000])
@pytest.mark.parametrize("command", ["status", "export", "grade 1", "build", "feedback 1"])
def test_a_truncated_gradebook(marked, command, size):
    with (marked.root / "gradebook.db").open("r+b") as file:
        file.truncate(size)
    assert "The gradebook cannot be used" in pac(marked, *command.split(), status=1)


def test_a_busy_gradebook(marked):
    configure(marked, "c.CourseDirectory.db_url += '?timeout=0.01'")
    other = sqlite3.connect(marked.root / "gradebook.db")
    other.execute("BEGIN EXCLUSIVE")
    assert "Another program" in pac(marked, "status", status=1)
    other.close()
    assert outcome(marked) == (17, True)


def test_a_read_only_gradebook_can_be_read_and_takes_no_decision(marked):
    mark(marked, "a", "written", 8)
    config = (marked.root / CONFIG).read_text()
    url = f"sqlite:///file:{marked.root}/gradebook.db?mode=ro&uri=true"
    configure(marked, f"c.CourseDirectory.db_url = {url!r}")
    assert "read-only" in pac(marked, "extend", WEEK, "a", "--days", 1, status=1)
    assert "read-only" in pac(marked, "grade", WEEK, "--force", status=1)
    assert "Wrote week01" in pac(marked, "export") and outcome(marked) == (18, True)
    (marked.root / CONFIG).write_text(config)
    assert standing(Course(marked.root))["a"].extended_until is None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("c.Limits.memory_mb = ", "SyntaxError"),
        ("c.Limits.memory_mb = lots", ": NameError"),
        ("c.Limits.memroy_mb = 4000", "try c.Limits.memory_mb"),
        ("c.Limits.timeout = 2", "try c.Limits.time_factor"),
        ("c.Limts.memory_mb = 4000", "try c.Limits"),
        ("c.CourseDirectory.course_id = 3", "course_id"),
        ("c.CourseDirectory.db_url = 'gradebook'", "db_url"),
    ],
)
def test_a_mistaken_setting(marked, line, message):
    configure(marked, line)
    output = pac(marked, "status", status=1)
    assert message in output


@pytest.mark.parametrize(
    ("record", "addition"),
    [
        ("grading/week01/a", {"colour": 1}),
        ("grading/week01/a", {"repairs": 1}),
        ("grading/week01/a", {"evidence": {"written": {}}}),
        ("origins/week01/a", {"origin": {"colour": 1}}),
        ("decisions/week01/a", {"decisions": [{"colour": 1}]}),
        ("decisions/week01/a", {"decisions": 1}),
        ("editions/week01", {"colour": 1}),
    ],
)
def test_a_record_with_an_unknown_key_or_value(marked, record, addition):
    path = marked.root / f"records/{record}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    before = json.loads(path.read_text()) if path.exists() else {"format": 1}
    path.write_text(json.dumps(before | addition))
    assert f"records/{record}.json is damaged" in pac(marked, "status", status=1)


def test_an_export_to_a_place_that_cannot_be(marked):
    assert CONFIG in pac(marked, "export", "-o", f"{CONFIG}/x.csv", status=1)
    assert "left alone" in pac(marked, "export", "-o", "gradebook.db", status=1)
    assert outcome(marked) == (17, True)


def test_a_slip_of_capitals_or_of_extra_credit_is_pointed_out(marked):
    with marked.gradebook() as gradebook:
        gradebook.add_student("A")
        gradebook.find_grade("written", WEEK, WEEK, "a").extra_credit = 50
        gradebook.db.commit()
    assert "only in capitals, and count apart: A, a" in pac(marked, "grade", WEEK)
    assert "above the maximum, through extra credit: a" in pac(marked, "export")
