"""Collecting from Canvas's and Moodle's zips."""

import errno
import itertools
import shutil
import struct
from pathlib import Path

import pytest

from autograder.classroom import uploads
from autograder.core.collected import INTERRUPTED, Backlog, origin
from autograder.core.course import Course, CourseError
from tests.autograder.classroom.files import (
    SPANISH,
    WORKSHEET,
    collect,
    contents,
    load,
    save,
    zipped,
)
from tests.support import pac

FIRST, SECOND = {"demozoe_11_100_week01.ipynb": "1"}, {"demozoe_11_200_week01.ipynb": "2"}


def moodle(name, number, text="x"):
    return {f"{name}_{number}_assignsubmission_file/week01.ipynb": text}


TWINS = moodle("Demo Twin", 73, "one") | moodle("Demo Twin", 74, "two")


def declaring(size, files):
    """A zip whose index gives its first file this size: the limits are checked from there."""
    data = bytearray(zipped(files))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, size)
    return bytes(data)


def with_bzip2(files):
    """A zip whose index says that its first file is compressed by method 12."""
    data = bytearray(zipped(files))
    struct.pack_into("<H", data, data.index(b"PK\x01\x02") + 10, 12)
    return bytes(data)


@pytest.mark.parametrize(
    ("member", "student", "name", "late"),
    [
        ("newname_11_100_week01 (1).ipynb", "007", "week01 (1).ipynb", False),
        ("démozoë_LATE_11_100_my_2_3_try.ipynb", "007", "my_2_3_try.ipynb", True),
        ("submissions/vanexampletest_12_100_a.pdf", "van", "a.pdf", False),
        ("demozoe_11_text.html", "007", "text.html", False),
        ("demozoe_11_100_timestamp.txt", "007", "uploaded-timestamp.txt", False),
        ("demozoe_11_100_..", "007", "uploaded-..", False),
        ("Zoe Demo_71_assignsubmission_file/a/b.ipynb", "007", "a/b.ipynb", False),
        ("all\\Démo Zoë_71_assignsubmission_file_\\b.ipynb", "007", "b.ipynb", False),
        ("Test van Example_72_assignsubmission_file_1_2_b.ipynb", "van", "1_2_b.ipynb", False),
    ],
)
def test_files_get_back_their_own_names(course, member, student, name, late):
    collect(course, {member: "work", f"__MACOSX/._{member}": "litter"})
    assert contents(course, student) == {name: b"work"}
    came = origin(course, "week01", student)
    assert (came.route, came.late) == ("moodle" if "assign" in member else "canvas", late)


def test_every_file_of_an_attempt_is_kept_and_strays_are_listed(course):
    output = collect(course, FIRST | SECOND | {"demozoe_11_201_a.py": "3", "\x1b[2Jnotes": ""})
    assert contents(course, "007") == {"week01.ipynb": b"2", "week01 (2).ipynb": b"1", "a.py": b"3"}
    assert "notes" in output and "\x1b" not in output


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (moodle("Demo Twin", 73), "twin1 or twin2"),
        (moodle("Zoë Démo", 71) | moodle("Zoe Demo", 75), "may be 007"),
        ({"demozoe_99_100_week01.ipynb": "another Canvas user"}, "may be 007"),
        (moodle("No Body", 76), "not on the roster"),
        ({"LATE_anon_aB3xZ_100_week01.ipynb": ""}, "--match anon_aB3xZ=STUDENT"),
    ],
)
def test_a_doubtful_sender_is_listed_and_not_guessed(course, files, reason):
    assert reason in collect(course, files)
    assert not (course.root / "submitted").exists()


@pytest.mark.filterwarnings("ignore:Object of type <Submitted")  # nbgrader's add_submission
def test_a_match_is_remembered_and_can_be_corrected(course):
    assert "Give one sender's id" in collect(course, TWINS, "--match", "Demo Twin=twin1", status=1)
    assert "not an id on the roster" in collect(course, TWINS, "--match", "73=who", status=1)
    assert "(74)" in collect(course, TWINS, "--match", "73=twin2")
    assert "1 unchanged" in collect(course, TWINS)
    with course.gradebook() as gradebook:
        gradebook.add_assignment("week01")
        gradebook.add_submission("week01", "twin2")
    collect(course, TWINS, "--match", "73=twin1")
    with course.gradebook() as gradebook:
        assert gradebook.assignment_submissions("week01") == []
    assert not course.folder("submitted", "twin2", "week01").exists()
    collect(course, TWINS, "--match", "74=twin2")
    assert [contents(course, s)["week01.ipynb"] for s in ("twin1", "twin2")] == [b"one", b"two"]


def test_a_student_gets_their_own_work_back_after_a_wrong_match(course):
    for pair in ("73=twin1", "74=twin1", "73=twin1"):
        collect(course, TWINS, "--match", pair)
    assert contents(course, "twin1") == {"week01.ipynb": b"one"}


@pytest.mark.parametrize("text", [WORKSHEET, SPANISH])
def test_moodles_worksheet_settles_namesakes_and_lateness(course, text):
    collect(course, TWINS, "--worksheet", save(course, text))
    assert "2 unchanged" in collect(course, TWINS, day=2)
    assert contents(course, "twin2") == {"week01.ipynb": b"two"}
    assert [origin(course, "week01", s).late for s in ("twin1", "twin2")] == [False, True]


def test_drafts_are_pointed_out(course):
    assert "holds drafts too" in collect(course, TWINS)
    output = collect(course, TWINS, "--worksheet", save(course, SPANISH))
    assert "never submitted: twin1." in output


@pytest.mark.parametrize("title", ["Matrikelnummer", "Kennziffer"])
def test_the_number_that_the_roster_used_settles_namesakes(empty, title):
    load(empty, "Matrikelnummer,Name\n1001,Demo Twin\n1002,Demo Twin\n")
    text = WORKSHEET.replace("Email address", title)
    text = text.replace("twin1@example.edu", "1002").replace("twin2@example.edu", "1001")
    collect(empty, TWINS, "--worksheet", save(empty, text))
    assert contents(empty, "1002") == {"week01.ipynb": b"one"}


def test_a_later_namesake_does_not_replace_a_students_work(course):
    collect(course, moodle("Test van Example", 72, "mine"))
    assert "Not matched" in collect(course, moodle("Test van Example", 90, "theirs"), day=2)
    assert contents(course, "van") == {"week01.ipynb": b"mine"}


@pytest.mark.parametrize(
    ("old", "new"),
    [(FIRST, SECOND), (moodle("Zoë Démo", 71, "1"), moodle("Zoë Démo", 71, "2"))],
)
@pytest.mark.parametrize("days", [(1, 2, 1, 2), (2, 1, 1)])
def test_the_newest_attempt_wins_in_any_order(course, old, new, days):
    for day in days:
        collect(course, old if day == 1 else new, day=day)
    assert contents(course, "007") == {"week01.ipynb": b"2"}
    assert contents(course, "007", "attempts") == {"01/week01.ipynb": b"1"}
    collect(course, old, "--force")
    assert contents(course, "007") == {"week01.ipynb": b"1"}


def test_collecting_again_keeps_a_repair_and_learns_of_an_extension(course):
    collect(course, {"demozoe_LATE_11_100_week01.ipynb": "broken"})
    (course.folder("submitted", "007", "week01") / "week01.ipynb").write_text("mended")
    assert "1 unchanged" in collect(course, {"demozoe_11_100_week01.ipynb": "broken"}, day=2)
    assert contents(course, "007") == {"week01.ipynb": b"mended"}
    assert not origin(course, "week01", "007").late


def test_notebooks_come_out_of_a_students_own_zip(course):
    inner = zipped({"w/week01.ipynb": "work", "w/.ipynb_checkpoints/a.ipynb": "", "w/b.bin": ""})
    collect(course, {"demozoe_11_100_mine.zip": inner})
    assert contents(course, "007") == {"mine.zip": inner, "mine-unzipped/w/week01.ipynb": b"work"}


@pytest.mark.parametrize(
    ("inner", "cause"),
    [
        (b"PK cut short", "not a whole zip"),
        (with_bzip2({"a.bin": "", "a.ipynb": ""}), "'a.bin', compressed in an unusual way"),
        (zipped({"../../week01.ipynb": ""}), "'../../week01.ipynb', whose path leaves"),
        (declaring(2_000_000_001, {"a.bin": ""}), "limit of 2 GB"),
        (declaring(50_000_001, {"a.ipynb": ""}), "a.ipynb is 50.0 MB"),
        (declaring(1, {"a.ipynb": "longer than it says"}), "a.ipynb could not be copied"),
    ],
)
def test_a_bad_zip_costs_only_its_owner_and_leaves_a_trace(course, inner, cause):
    collect(course, {"demozoe_11_100_mine.zip": inner, "vanexampletest_12_101_a.ipynb": "fine"})
    assert cause in origin(course, "week01", "007").refused
    assert contents(course, "007") == {"mine.zip": inner}
    assert contents(course, "van") == {"a.ipynb": b"fine"}


def test_a_huge_notebook_is_refused_until_a_ta_puts_in_a_smaller(course):
    path = save(course, declaring(50_000_001, FIRST), "big.zip")
    assert "007: week01.ipynb is 50.0 MB" in pac(course, "collect", 1, path)
    assert "over the limit of 50 MB" in origin(course, "week01", "007").refused
    (course.folder("submitted", "007", "week01") / "small.ipynb").write_text("{}")
    pac(course, "collect", 1, path)
    assert origin(course, "week01", "007").refused == ""
    assert contents(course, "007") == {"small.ipynb": b"{}"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        *((zipped(FIRST | {name: ""}), "leaves the folder") for name in ("../a", "/a", "C:\\a")),
        (declaring(2_000_000_001, FIRST), "bad.zip unpacks to more than the limit of 2 GB"),
        (zipped(FIRST)[:-30], "not a whole zip"),
        (zipped({"week01.ipynb": ""}), "not Canvas's or Moodle's"),
        (zipped({"a_11_1_week02.ipynb": "", "b_12_2_week02.ipynb": ""}), "week02's download"),
    ],
)
def test_a_bad_download_changes_nothing(course, data, message):
    assert message in pac(course, "collect", 1, save(course, data, "bad.zip"), status=1)
    assert not (course.root / "submitted").exists()


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EIO])
def test_a_photo_that_could_not_be_copied_comes_with_the_next_collect(course, monkeypatch, number):
    files, copy = FIRST | {"demozoe_11_101_proof.jpg": "photo"}, uploads._copy

    def failing(upload, target):
        if upload.name == "proof.jpg":
            raise OSError(number, "It failed")
        copy(upload, target)

    with monkeypatch.context() as patch:
        patch.setattr(uploads, "_copy", failing)
        assert "It failed" in collect(course, files, status=int(number == errno.ENOSPC))
    assert Backlog.load(course, "week01").pending or origin(course, "week01", "007").refused
    collect(course, files)
    assert contents(course, "007") == {"week01.ipynb": b"1", "proof.jpg": b"photo"}
    assert (
        not Backlog.load(course, "week01").pending and not origin(course, "week01", "007").refused
    )


def test_twenty_thousand_files_are_the_limit():
    uploads.check_limits("a.zip", [0] * 20_000)
    with pytest.raises(CourseError, match="a.zip holds more than the limit of 20,000"):
        uploads.check_limits("a.zip", [0] * 20_001)


def test_a_download_needs_a_roster(empty):
    assert "pac roster" in collect(empty, FIRST, status=1)
    load(empty, "id,name\ndemo,Zoe Demo\n")
    assert "1 new" in collect(empty, FIRST)


def test_a_kill_before_any_rename_loses_nothing(course, tmp_path, monkeypatch):
    """Every lasting change is a rename, so stopping before each in turn covers every moment."""

    class Killed(BaseException):
        pass

    def dying(move, fuse):
        def maybe(path, target):
            if next(fuse) == 0:
                raise Killed
            return move(path, target)

        return maybe

    collect(course, FIRST)
    for moment in itertools.count():
        copy = Course(shutil.copytree(course.root, tmp_path / str(moment)))
        with monkeypatch.context() as patch:
            fuse = itertools.count(-moment)
            for name in ("rename", "replace"):
                patch.setattr(Path, name, dying(getattr(Path, name), fuse))
            try:
                collect(copy, SECOND)
                break
            except Killed:
                pass
        flagged = origin(copy, "week01", "007").refused == INTERRUPTED
        assert flagged or contents(copy, "007") in ({"week01.ipynb": b"1"}, {"week01.ipynb": b"2"})
        collect(copy, SECOND)
        assert origin(copy, "week01", "007").refused == ""
        assert contents(copy, "007") == {"week01.ipynb": b"2"}
        assert contents(copy, "007", "attempts") == {"01/week01.ipynb": b"1"}
    assert moment >= 3
