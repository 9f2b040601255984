"""What goes out, and when. Kernels are left to tests/course/, so `build` is replaced here."""

import base64
import json
import shutil
import zipfile
from datetime import date, timedelta

import nbformat
import pytest
from nbgrader.auth import Authenticator
from nbgrader.exchange.default import ExchangeFetchAssignment, ExchangeList

from autograder.core.course import CourseError
from pac_tools.release.delivery import write_handout
from pac_tools.release.links import relinked
from tests.support import pac
from tests.tiny_course import set_schedule, write_notebook


@pytest.fixture(autouse=True)
def built(monkeypatch, enrolled):
    """The weeks that were built. A master's first cell is its release, unless that is "broken"."""
    weeks = []

    def build(course, week):
        weeks.append(week)
        first = text_of(course.notebook("source", week).read_bytes())[0]
        if first == "broken":
            raise CourseError("The reference fails.")
        write_notebook(course.notebook("release", week), first)

    monkeypatch.setattr("pac_tools.release.edition.build", build)
    return weeks


def text_of(notebook):
    return ["".join(cell["source"]) for cell in json.loads(notebook)["cells"]]


def handout(course, week):
    with zipfile.ZipFile(course.root / f"handouts/{week}.zip") as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def notebooks(course, week):
    return {name for name in handout(course, week) if name.endswith(".ipynb")} - {"help.ipynb"}


def outbound(course):
    return course.root / "exchange/pac/outbound"


def in_exchange(course):
    return sorted(path.name for path in outbound(course).iterdir())


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "lock")
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def start(course, days_ago, more=""):
    set_schedule(course, f"first_day = {date.today() - timedelta(days=days_ago)}\n{more}")


def test_a_new_course_releases_nothing_unasked(term):
    assert "Set first_day" in pac(term, "release", status=1)
    assert not (term.root / "handouts").exists()


def test_a_named_week_carries_the_past_and_not_the_future(term, built):
    start(term, days_ago=-30)
    pac(term, "release", "2")
    assert sorted(built) == ["week01", "week02"]
    assert in_exchange(term) == ["week02"]
    assert notebooks(term, "week02") == {
        *("00-start-here.ipynb", "01-topic.ipynb", "02-topic.ipynb"),
        *("week01/week01.ipynb", "week02/week02.ipynb"),
    }
    assert text_of(handout(term, "week02")["00-start-here.ipynb"]) == [
        "[Lecture 1](01-topic.ipynb) [Lecture 2](02-topic.ipynb) Lecture 3 Lecture 4"
    ]


def test_the_schedule_releases_each_week_once(term, built):
    start(term, days_ago=10)
    pac(term, "release")
    assert in_exchange(term) == built == ["week01", "week02"]
    before = snapshot(term.root)
    assert "Nothing new to release. Next: week03" in pac(term, "release")
    assert snapshot(term.root) == before and len(built) == 2


def test_a_dry_run_changes_nothing(term):
    start(term, days_ago=10)
    before = snapshot(term.root)
    output = pac(term, "release", "--dry-run")
    assert "course/02-topic.ipynb" in output and "week03" not in output
    assert snapshot(term.root) == before


def test_lost_files_come_back_byte_for_byte(term):
    start(term, days_ago=3)
    pac(term, "release")
    path = term.root / "handouts/week01.zip"
    first = path.read_bytes()
    for folder in ("handouts", "exchange", "records"):
        shutil.rmtree(term.root / folder)
        pac(term, "release")
        assert path.read_bytes() == first and in_exchange(term) == ["week01"]


def test_only_handouts_whose_sources_changed_are_made_again(term, monkeypatch):
    made = []

    def write(course, name, editions):
        made.append(editions[-1].week)
        return write_handout(course, name, editions)

    monkeypatch.setattr("pac_tools.release.sending.write_handout", write)
    for week in ("week01", "week02", "week02"):
        pac(term, "release", week)
    assert made == ["week01", "week02"]
    (term.root / "docs").mkdir(exist_ok=True)
    (term.root / "docs/students.md").write_text("Office hours: Tuesday")
    pac(term, "release", "week02")
    assert text_of(handout(term, "week01")["help.ipynb"]) == ["Office hours: Tuesday"]


def test_a_broken_week_stays_behind_and_stops_no_other(term):
    start(term, days_ago=10)
    write_notebook(term.notebook("source", "week01"), "broken")
    assert "week01 was held back. The reference fails." in pac(term, "release", status=1)
    assert in_exchange(term) == ["week02"]
    assert "week01/week01.ipynb" not in notebooks(term, "week02")


def test_what_is_typed_into_an_old_lecture_does_not_go_out_with_the_next(term):
    start(term, days_ago=3)
    pac(term, "release")
    write_notebook(term.root / "course/01-topic.ipynb", "the solution, worked in class")
    start(term, days_ago=10)
    assert "week01 was edited after it went out" in pac(term, "release")
    assert text_of(handout(term, "week02")["01-topic.ipynb"]) == ["Topic 1"]


def test_no_handout_overwrites_work_and_a_correction_reaches_later_ones(term, tmp_path):
    laptop = tmp_path / "laptop"
    pac(term, "release", "week01")
    shutil.unpack_archive(term.root / "handouts/week01.zip", laptop)
    (work,) = laptop.glob("*/week01/week01.ipynb")
    work.write_text("my answers")
    pac(term, "release", "week02")
    write_notebook(term.notebook("source", "week01"), "Corrected questions")
    assert "keep their copy" in pac(term, "release", "week01")
    for week in ("week01", "week02"):
        shutil.unpack_archive(term.root / f"handouts/{week}.zip", laptop)
        assert text_of(handout(term, week)["week01/week01.ipynb"]) == ["Corrected questions"]
    assert work.read_text() == "my answers"
    assert text_of((outbound(term) / "week01/week01.ipynb").read_text()) == ["Corrected questions"]


def test_a_fetched_week_has_its_lecture_where_validate_does_not_look(term, tmp_path):
    def exchange(kind, week):
        options = {"config": term.config, "assignment_dir": str(tmp_path)}
        return kind(term.coursedir(week), Authenticator(), **options).start()

    for week in ("week01", "week02"):
        pac(term, "release", week)
        exchange(ExchangeFetchAssignment, week)
    (listed,) = exchange(ExchangeList, "week02")
    assert [notebook["notebook_id"] for notebook in listed["notebooks"]] == ["week02"]
    assert text_of((tmp_path / "week02/lecture/02-topic.ipynb").read_text()) == [
        "Topic 2",
        "[Lecture 1](../../week01/lecture/01-topic.ipynb)",
    ]
    assert (tmp_path / "week01/lecture/01-topic.ipynb").exists()


def test_a_postponed_week_and_an_exam_stay_out_of_other_handouts(term):
    write_notebook(term.notebook("source", "exam"), "Exam questions")
    start(term, days_ago=10, more="[weeks.week01]\nrelease = 2999-01-01\ndue = 2999-02-01")
    pac(term, "release")
    assert notebooks(term, "week02") == {
        *("00-start-here.ipynb", "02-topic.ipynb", "week02/week02.ipynb")
    }


def test_a_lecture_without_an_assignment_goes_out_with_the_next(term):
    shutil.rmtree(term.root / "source/week01")
    pac(term, "release", "week02")
    assert (outbound(term) / "week02/lecture/01-topic.ipynb").exists()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("01-topic-Copy1.ipynb", "my notes", "Keep only the one"),
        ("01-topic.ipynb", "### BEGIN SOLUTION", "01-topic.ipynb has '### BEGIN SOLUTION'"),
        ("01-topic.ipynb", "from autograder import check", "Take it out"),
        ("01-topic.ipynb", "![notes](../nbgrader_config.py)", "no such picture"),
    ],
)
def test_a_doubtful_lecture_is_held_back(term, name, text, message):
    write_notebook(term.root / "course" / name, text)
    assert message in pac(term, "release", "week01", status=1)
    assert not (term.root / "handouts").exists()


def run_in_lecture(course, number, code, printed=""):
    outputs = [nbformat.v4.new_output("stream", text=printed)]
    lecture = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code, outputs=outputs)])
    nbformat.write(lecture, course.root / f"course/{number:02}-topic.ipynb")


def test_grades_stay_in_and_extra_files_are_listed(term):
    run_in_lecture(term, 1, "show()", printed="student01,97")
    (term.root / "course/01-data.csv").write_text("student02,60")
    refusal = pac(term, "release", "week01", status=1)
    assert "01-topic.ipynb shows the name, address or grade of student01" in refusal
    assert "01-data.csv shows" in refusal and not (term.root / "handouts").exists()
    run_in_lecture(term, 1, "show()", printed="student03,97")
    (term.root / "course/01-data.csv").write_text("170,1")
    assert "these files too: course/01-data.csv." in pac(term, "release", "week01")
    with term.gradebook() as gradebook:
        gradebook.add_student("student03")
    assert "carries week01, which shows" in pac(term, "release", "week02", status=1)


def test_an_import_needs_a_package_that_students_get(term):
    code = "%time x = 1\nimport os, IPython, sklearn\ntry: import torch\nexcept ImportError: pass"
    run_in_lecture(term, 2, "import PIL.Image")  # which only matplotlib brings with it
    assert "02-topic.ipynb imports PIL, which" in pac(term, "release", "week02", status=1)
    run_in_lecture(term, 2, f"{code}\ndef f():\n    from pandas import Series")
    assert "02-topic.ipynb imports pandas, which" in pac(term, "release", "week02", status=1)
    term.staff("week02").mkdir(parents=True)
    (term.staff("week02") / "week.toml").write_text('packages = ["pandas>=2"]')
    for week, is_asked in [("week01", False), ("week02", True), ("week03", True)]:
        pac(term, "release", week)
        files = handout(term, week)
        assert ("pandas>=2" in files["handout.json"].decode()) == is_asked
        assert "pandas>=2" in files["pyproject.toml"].decode().partition("server =")[2]


def test_handouts_follow_the_syllabus_and_leave_no_trace_of_other_weeks(term):
    write_notebook(term.root / "course/12-topic.ipynb", "No assignment")
    write_notebook(term.root / "course/10-topic.ipynb", "See [this](02-topic.ipynb).")
    write_notebook(term.notebook("source", "week10"), "Questions")
    rows = [f"| {n} | [Lecture]({n:02}-topic.ipynb) |\n" for n in (1, 2, 3, 10)]
    write_notebook(term.root / "course/00-start-here.ipynb", "".join(rows))
    start(term, days_ago=17, more="syllabus = [1, 12, 10, 3]")
    assert "sent to nobody" not in pac(term, "release")
    assert in_exchange(term) == ["week01", "week10"]
    assert notebooks(term, "week10") == {
        *("00-start-here.ipynb", "01-topic.ipynb", "12-topic.ipynb", "10-topic.ipynb"),
        *("week01/week01.ipynb", "week10/week10.ipynb"),
    }
    files = handout(term, "week10")
    assert text_of(files["00-start-here.ipynb"]) == [f"{rows[0]}| 3 | Lecture |\n{rows[3]}"]
    assert text_of(files["10-topic.ipynb"]) == [
        "See this.\n\n*Lecture 2 is not part of this course.*\n"
    ]
    assert "leaves week02 out" in pac(term, "release", "week02", status=1)
    term.staff("week03").mkdir(parents=True)
    (term.staff("week03") / "week.toml").write_text("needs = [2]")
    assert "week03 needs week02" in pac(term, "release", "week03", status=1)


def test_an_assignments_picture_must_lie_beside_it(term):
    write_notebook(term.notebook("source", "week01"), '<img src="../../course/a.png">')
    assert "put it in source/week01/" in pac(term, "release", "week01", status=1)


def test_a_picture_travels_inside_its_lecture(term):
    (term.root / "course/my plot.png").write_bytes(b"pixels")
    write_notebook(term.root / "course/01-topic.ipynb", "![A plot](my%20plot.png)")
    pac(term, "release", "week01")
    (cell,) = json.loads(handout(term, "week01")["01-topic.ipynb"])["cells"]
    ((name, data),) = cell["attachments"].items()
    assert cell["source"] == [f"![A plot](attachment:{name})"]
    assert base64.b64decode(data["image/png"]) == b"pixels"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[a](../release/w/w.ipynb#Top)", "[a](w/w.ipynb#Top)"),
        ("[the `pac` guide](../docs/tas.md)", "the `pac` guide"),
        ("[on $[0, 1]$](09-later.ipynb)", "on $[0, 1]$"),
        ('<a href="../release/w/w.ipynb">a</a>', '<a href="w/w.ipynb">a</a>'),
        ("<a href='09-later.ipynb#Top'>a</a>", "<a>a</a>"),
        ("[a](https://example.org/a) [b](#Top)", None),
        ("`voters[i](X)` and $E[h](x)$ and $$\nE[h](x)\n$$", None),
    ],
)
def test_links(before, after):
    places = {"course/a.ipynb": "a.ipynb", "release/w/w.ipynb": "w/w.ipynb"}
    notebook = {"cells": [{"cell_type": "markdown", "source": before}]}
    assert text_of(relinked(notebook, "course/a.ipynb", places)) == [after or before]


def test_an_exchange_that_cannot_be_made_is_named(term):
    (term.root / "exchange").write_text("a file")
    assert "Check c.Exchange.root" in pac(term, "release", "week01", status=1)


def test_status_shows_what_is_out_and_what_there_is_to_do(term):
    start(term, days_ago=10)
    pac(term, "release", "week01")
    pac(term, "extend", "week01", "student02", "--days", 2)
    for attempt in ("08:00:00", "09:00:00"):
        (term.root / f"exchange/pac/inbound/student01+week01+2027-02-20 {attempt} UTC+x").mkdir()
    lines = pac(term, "status").splitlines()
    assert [line.split()[1] for line in lines[3:7]] == ["yes,", "no,", "no,", "no,"]
    assert lines[3].split()[-4:] == ["1", "0", "0", "0"]
    assert [line.partition(" until")[0] for line in lines[8:]] == [
        "week01 has 1 to collect: `pac collect week01`.",
        "week01: student02 has an extension",
        "week02 should be out: `pac release`.",
    ]
