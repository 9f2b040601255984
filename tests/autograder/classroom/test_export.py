import csv
import io

import pytest

from autograder.classroom.moodle import read_time
from autograder.classroom.tables import fold
from autograder.grading import results as grading
from autograder.grading.results import Item, Result, Status
from autograder.grading.summary import some_of
from tests.autograder.classroom.files import GERMAN, GRADEBOOK, WORKSHEET, collect, save
from tests.support import pac


def result(student, first, last, email, status, erm=None, essay=None, **more):
    raw = None if erm is None else erm + (essay or 0)
    items = [Item("erm", erm, 80), Item("essay", essay, 20)]
    email = f"{email}@example.edu"
    return Result(student, first, last, email, status=status, items=items, raw=raw, **more)


@pytest.fixture(autouse=True)
def weeks(monkeypatch):
    people = [
        ("007", "Zoë", "Démo", "zoe"),
        ("twin1", "Demo", "Twin", "twin1"),
        ("twin2", "Demo", "Twin", "twin2"),
        ("van", "=1+1", "Example, Jr", "van"),
    ]
    weeks = {
        "week01": [
            result(*people[0], Status.GRADED, 80, 15.5, penalty=10, lms_user_id="11"),
            result(*people[1], Status.GRADED, 40),
            result(*people[2], Status.REPAIRED, 0, 0),
            result(*people[3], Status.PERSON, notes=["=a.pdf is a PDF"]),
        ],
        "week02": [result(*people[0], Status.GRADED, 1, 2)]
        + [result(*person, Status.MISSING) for person in people[1:]],
    }
    monkeypatch.setattr(grading, "results", lambda course, week: weeks[week])
    return weeks


def export(course, *arguments):
    output = pac(course, "export", *arguments)
    [path] = course.root.glob("grades*.csv")
    return parse(path.read_text(encoding="utf-8-sig")), output


def parse(text):
    return list(csv.DictReader(io.StringIO(text), skipinitialspace=True))


def column(rows, title):
    return [row[title] for row in rows]


def test_plain_csv_tells_no_grade_from_zero(course):
    rows, output = export(course, 1, 2)
    assert column(rows, "student") == ["007", "twin1", "twin2", "van"]
    assert column(rows, "week01 score") == ["85.5", "40", "0", ""]
    assert column(rows, "week01 essay") == ["15.5", "", "0", ""]
    assert column(rows, "week01 penalty") == ["10", "0", "0", ""]
    assert column(rows, "total") == ["88.5", "40", "0", ""]
    assert column(rows, "week01 status") == [
        *("graded", "graded, not final (1 to mark)", "graded after repair", "needs a person")
    ]
    assert column(rows, "status")[:3] == ["final", "not final: week01, week02", "not final: week02"]
    texts = [rows[3][title] for title in ("first_name", "last_name", "week01 notes")]
    assert texts == ["'=1+1", "Example, Jr", "'=a.pdf is a PDF"]
    assert "needs a person: van" in output


def test_the_default_is_the_weeks_that_have_begun(course):
    assert "Nothing to export" in pac(course, "export", status=1)
    collect(course, {"demozoe_11_100_week01.ipynb": ""})
    rows, _ = export(course)
    assert "week01 score" in rows[0] and "week02 score" not in rows[0]


def test_a_gradebook_from_the_roster_holds_final_grades_only(course):
    rows, output = export(course, 1, "--format", "canvas")
    assert [list(row.values()) for row in rows] == [
        ["Points Possible", "", "", "", "", "100"],
        ["Démo, Zoë", "11", "", "007", "", "85.5"],
        ["Twin, Demo", "", "", "twin2", "", "0"],
    ]
    assert "(1 to mark): twin1" in output and "go by login: twin2" in output


def test_filling_canvas_changes_only_the_final_grades(course, weeks):
    weeks["week01"][1].items[1].score = 20  # final, but excused in Canvas
    rows, output = export(course, 1, "--format", "canvas", "--fill", save(course, GRADEBOOK))
    expected = parse(GRADEBOOK)
    expected[2]["Week 1: ERM (501)"], expected[5]["Week 1: ERM (501)"] = "85.5", "0"
    assert rows == expected
    assert "twin1 is excused" in output and "left untouched, needs a person: van" in output


def test_canvas_columns_are_added_or_chosen_but_not_guessed(course):
    fill = ("--format", "canvas", "--fill", save(course, GRADEBOOK))
    rows, output = export(course, 2, *fill)
    assert column(rows, "week02")[:4] == ["", "100", "3", ""] and "new assignment" in output
    rows, _ = export(course, 2, *fill, "--column", "week 10")
    assert rows[2]["Week 10 (510)"] == "3"


def fill_canvas(course, first, second):
    text = GRADEBOOK.replace("Week 1: ERM", first).replace("Week 10", second)
    return "--format", "canvas", "--fill", save(course, text)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Week 1: ERM", "Week 1 quiz"),
        ("Week 1: Final version", "Week 1 Reading quiz"),
        ("Week 1: Final Grade", "Week 1 notebook"),
        ("Week 1 warm-up", "Homework 1"),
        ("Learning", "Week 1 Reading quiz"),
        ("week01", "week01"),
        ("Learning", "Week 1 problem sheet"),
    ],
)
def test_a_doubtful_column_is_not_filled(course, first, second):
    output = pac(course, "export", 1, *fill_canvas(course, first, second), status=1)
    assert "Which column is week01's?" in output and f"{second} (510)" in output


def test_a_guess_overwrites_nothing_and_the_answer_is_remembered(course):
    path = save(course, GRADEBOOK.replace("007,A,,", "007,A,4.00,"))
    fill = ("--format", "canvas", "--fill", path)
    assert "holds other grades: 007 (4 to 85.5)" in pac(course, "export", 1, *fill, status=1)
    assert not list(course.root.glob("grades*"))
    export(course, 1, *fill, "--column", "Week 1: ERM")
    rows, output = export(course, 1, 2, *fill)
    assert rows[2]["Week 1: ERM (501)"] == "85.5" and "replaces the LMS's grade of 007" in output


def test_a_title_is_doubted_when_another_column_has_the_weeks_points(course):
    text = GRADEBOOK.replace("Week 10", "Risk and ERM notebook").replace("100.00", "10.00", 1)
    fill = ("--format", "canvas", "--fill", save(course, text))
    assert "'Risk and ERM notebook (510)'" in pac(course, "export", 1, *fill, status=1)


def test_canvas_is_never_sent_a_blank(course):
    rows, output = export(course, 1, 2, "--format", "canvas")
    assert [list(row.values())[-2:] for row in rows] == [["100", "100"], ["85.5", "3"]]
    assert "would erase a grade in Canvas: twin2" in output


def test_canvas_finds_last_name_first_and_no_assignment_in_override_status(course):
    text = "LastName,FirstName,ID,Section,Override Status\nPoints Possible,,,,\nDémo,Zoë,11,A,\n"
    fill = ("--format", "canvas", "--fill", save(course, text))
    assert "has no assignments" in pac(course, "export", 1, *fill, "--column", "x", status=1)
    export(course, 1, *fill)
    assert (course.root / "grades-canvas.csv").read_bytes().startswith(b"LastName,")


def test_a_locked_grade_is_noticed_in_german(course):
    path = save(course, GERMAN.replace("Ja", "Nein", 1))
    rows, output = export(course, 1, "--format", "moodle", "--fill", path)
    assert rows[0]["Bewertung"] == "10,00" and "007 has a grade that is locked" in output


def test_only_canvass_own_phrases_are_reserved(course):
    fill = fill_canvas(course, "Final Exam", "Final Score of part 2")
    assert export(course, 1, *fill, "--column", "Final Exam")[0][2]["Final Exam (501)"] == "85.5"
    refusal = pac(course, "export", 1, *fill, "--column", "Final Score of part 2", status=1)
    assert "Canvas imports no column with 'Final Score'" in refusal


def test_a_rearranged_gradebook_goes_back_in_canvass_order_and_scale(course):
    text = 'ID,Week 1 (5),Student,Section\n,10,Points Possible,\n11,,"Démo, Zoë",A\n'
    rows, _ = export(course, 1, "--format", "canvas", "--fill", save(course, text))
    assert list(rows[0]) == ["Student", "ID", "Section", "Week 1 (5)"]
    assert [list(row.values()) for row in rows] == [
        ["Points Possible", "", "", "10"],
        ["Démo, Zoë", "11", "A", "8.55"],
    ]
    path = save(course, text.replace(",10,Points Possible,\n", ""))
    refusal = pac(course, "export", 1, "--format", "canvas", "--fill", path, status=1)
    assert "does not say how many points" in refusal


def test_a_student_to_whom_canvas_did_not_assign_the_work_is_left_alone(course):
    path = save(course, GRADEBOOK.replace("007,A,,", "007,A,N/A,"))
    rows, output = export(course, 1, "--format", "canvas", "--fill", path)
    assert rows[2]["Week 1: ERM (501)"] == "N/A" and "007 has N/A" in output


def test_an_excused_student_gets_no_number(course, weeks):
    weeks["week01"][0] = result("007", "Zoë", "Démo", "zoe", Status.EXCUSED)
    canvas = (1, "--format", "canvas", "-o", "grades.csv")
    assert export(course, *canvas)[0][1]["week01"] == "EX"
    rows, _ = export(course, *canvas, "--fill", save(course, GRADEBOOK))
    assert rows[2]["Week 1: ERM (501)"] == "EX"
    moodle = (1, "--format", "moodle", "-o", "grades.csv", "--fill", save(course, WORKSHEET))
    rows, output = export(course, *moodle)
    assert rows[0]["Grade"] == "" and "007 is excused" in output


def test_what_moodle_would_skip_is_said(course, weeks):
    weeks["week01"][0].raw = 115
    path = save(course, WORKSHEET.replace("late,,100.00,Yes", "late,,100.00,No"))
    rows, output = export(course, 1, "--format", "moodle", "--fill", path)
    assert column(rows, "Grade") == ["100", "55.00", "", ""]
    for words in ("007 earned 105", "twin2 has a grade that is locked", "Allow updating records"):
        assert words in output


@pytest.mark.parametrize(
    ("name", "cause"), [("table.csv/x.csv", "a file stands where"), ("x" * 300, "too long")]
)
def test_an_output_that_cannot_be_written_gets_a_message(course, name, cause):
    save(course, "")
    assert cause in pac(course, "export", 1, "-o", name, status=1)


@pytest.mark.parametrize(("points", "grade"), [("1,000.00", "855"), ("10,00", "8,55")])
def test_scores_are_scaled_to_canvass_points(course, points, grade):
    path = save(course, GRADEBOOK.replace("100.00", f'"{points}"', 1))
    rows, _ = export(course, 1, "--format", "canvas", "--fill", path)
    assert rows[2]["Week 1: ERM (501)"] == grade


def test_filling_moodle_changes_only_the_final_grades(course):
    path = save(course, WORKSHEET.replace("Test van", "@Test van").replace(",", ";"))
    rows, _ = export(course, 1, "--format", "moodle", "--fill", path)
    expected = parse(WORKSHEET.replace("Test van", "'@Test van"))
    expected[0]["Grade"], expected[3]["Grade"] = "85.5", "0.000001"
    assert rows == expected


def test_a_localised_worksheet_gets_its_own_scale_and_decimal_mark(course):
    rows, output = export(course, 1, "--format", "moodle", "--fill", save(course, GERMAN))
    assert column(rows, "Bewertung") == ["8,55", "0,000001"]
    assert column(rows, "Bestwertung") == ["10,00", "10,00"]
    assert "scaled from 100 points to the LMS's 10" in output


def test_namesakes_in_a_worksheet_wait_for_a_match(course):
    fill = ("--format", "moodle", "--fill", save(course, WORKSHEET.replace(".edu", ".org")))
    rows, output = export(course, 1, *fill)
    assert column(rows, "Grade")[2:] == ["", ""] and "no row in table.csv: twin2" in output
    rows, _ = export(course, 1, *fill, "--match", "74=twin2")
    assert column(rows, "Grade")[2:] == ["", "0.000001"]


@pytest.mark.parametrize(
    ("text", "message"), [(WORKSHEET, "another assignment's"), (GRADEBOOK, "grading worksheet")]
)
def test_the_wrong_file_is_not_filled(course, text, message):
    collect(course, {"Zoë Démo_500_assignsubmission_file/week01.ipynb": ""})
    fill = ("--format", "moodle", "--fill", save(course, text))
    assert message in pac(course, "export", 1, *fill, status=1)
    assert not list(course.root.glob("grades*"))


def test_a_time_is_read_in_the_worksheets_language():
    assert str(read_time("Verlängert bis: Samstag, 5. Januar 2030, 14:05")) == "2030-01-05 14:05:00"


def test_a_long_list_of_students_stays_on_one_line():
    assert some_of(list("abcdefghijkl")) == "a, b, c, d, e, f, g, h, i, j and 2 more"


def test_titles_and_names_match_whatever_their_case_signs_and_accents():
    assert (fold("E-Mail Adresse"), fold("Zoë O'Demo")) == ("emailadresse", "zoeodemo")
