import io
from zipfile import ZipFile

import nbformat
import pytest
from nbgrader.auth import Authenticator
from nbgrader.exchange import default as nbgrader

from autograder.classroom.returning import return_feedback
from autograder.core.course import QUIET_LOG, write_atomically
from tests.autograder.classroom.files import collect, hand_in, zipped
from tests.support import pac


def send(course, *students, only=()):
    pages = {s: course.folder("feedback", s, "week01") / "week01.html" for s in students}
    for student, path in pages.items():
        write_atomically(path, f"<p>ε for {student}</p>".encode())
    return " ".join(return_feedback(course, "week01", pages, only))


def unzip(source):
    with ZipFile(source) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("collector", ["pac", "nbgrader"])
def test_a_student_fetches_feedback_under_the_name_they_submitted(course, tmp_path, collector):
    def run(step, student="*", **options):
        coursedir = course.coursedir("week01", student)
        options |= {"cache": str(tmp_path / "cache"), "assignment_dir": str(tmp_path / "home")}
        made = step(coursedir, Authenticator(), config=course.config, log=QUIET_LOG, **options)
        for stage in (made.set_timestamp, made.init_src, made.init_dest, made.copy_files):
            stage()  # `start` would run `pac` in place of the staff's steps

    write_atomically(course.notebook("release", "week01"), b"{}")
    (course.root / "exchange").mkdir()
    run(nbgrader.ExchangeReleaseAssignment)
    for name in ("week01 (1).ipynb", "Untitled.ipynb"):
        write_atomically(tmp_path / "home" / "week01" / name, b"{}")
    run(nbgrader.ExchangeSubmit, "van")
    if collector == "pac":
        pac(course, "collect", 1)
    else:
        run(nbgrader.ExchangeCollect, check_owner=False)
    assert send(course, "van") == "Returned 1 through the exchange."
    run(nbgrader.ExchangeFetchFeedback, "van")
    fetched = {p.name: p.read_text() for p in tmp_path.glob("home/week01/feedback/*/*")}
    assert fetched["week01 (1).html"] == "<p>ε for van</p>"
    assert "Your feedback is in week01 (1).html" in fetched["Untitled.html"]
    send(course)  # the grade is no longer known
    assert not list(course.root.glob("exchange/pac/feedback/*"))


def test_one_students_page_can_go_out_alone(course):
    for login in ("007", "van"):
        hand_in(course, login, 1, "{}")
    pac(course, "collect", 1)
    assert send(course, "007", "van", only=["van"]) == "Returned 1 through the exchange."
    [page] = course.root.glob("exchange/pac/feedback/*")
    assert page.read_text("utf-8") == "<p>ε for van</p>"


def test_canvas_gets_a_file_of_the_name_and_kind_that_it_gave(course):
    notebook, archive = "demozoe_LATE_11_100_week01 (1).ipynb", "vanexampletest_12_102_mine.zip"
    collect(course, {notebook: "", "demozoe_LATE_11_101_a.pdf": "", archive: zipped({"a": ""})})
    assert "Re-Upload" in send(course, "007", "van")
    files = unzip(course.root / "feedback" / "week01-canvas.zip")
    assert set(files) == {notebook, archive}
    returned = nbformat.reads(files[notebook].decode(), as_version=4)
    nbformat.validate(returned)
    assert returned.cells[-1].outputs[0].data["text/html"] == "<p>ε for 007</p>"
    shown = []
    exec(returned.cells[-1].source, {"display": lambda data, **options: shown.append(data)})
    assert shown == [{"text/html": "<p>ε for 007</p>"}]
    assert unzip(io.BytesIO(files[archive])) == {"week01.html": "<p>ε for van</p>".encode()}


def test_moodle_gets_a_folder_per_participant(course):
    collect(
        course,
        {
            f"Zoë Démo_71_assignsubmission_file_{name}.ipynb": ""
            for name in ("Untitled", "week01 (1)")
        },
    )
    send(course, "007")
    assert unzip(course.root / "feedback" / "week01-moodle.zip") == {
        "Zoë Démo_71_assignsubmission_file_/week01 (1).html": "<p>ε for 007</p>".encode()
    }


def test_pages_with_no_way_back_are_zipped_for_the_ta(course):
    collect(course, {"demozoe_11_text.html": ""})
    write_atomically(course.folder("submitted", "van", "week01") / "week01.ipynb", b"{}")
    assert "send each student their own page" in send(course, "007", "van")
    files = unzip(course.root / "feedback" / "week01-by-hand.zip")
    assert set(files) == {"007/week01.html", "van/week01.html"}
