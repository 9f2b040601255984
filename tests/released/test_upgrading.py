"""Courses that were taught with 1.0.0 and 2.0.0, through `pac upgrade` and into next year."""

import ast
import json
import re
import shutil
import subprocess
from functools import cache
from importlib.metadata import version as installed
from pathlib import Path

import pytest

from autograder.checks.loading import check_files, load_exercises
from autograder.core.course import CONFIG, Course
from autograder.schedule.calendar import load_schedule
from pac_tools import new_course, upgrade
from pac_tools.new_course import course_files
from pac_tools.release.edition import Edition
from pac_tools.upgrade import merging
from pac_tools.upgrade.old.layout import rewrite_imports
from tests.autograder.grading.support import configure, edit_source, standing
from tests.released.frozen import FROZEN, contents, frozen_grades, grades, unpack
from tests.support import pac

KEPT = f"upgrade/{installed('pac-course')}"
each_version = pytest.mark.parametrize("version", FROZEN)


@pytest.fixture(autouse=True)
def no_registering(monkeypatch):
    """Telling the gradebook of each week's cells takes seconds. test_changed_course.py does it."""
    for module in (upgrade, new_course):
        monkeypatch.setattr(module, "register", lambda course, week: None)


@pytest.fixture(autouse=True, scope="module")
def read_once():
    """Much of the time would go into reading the same checks and shipped files again and again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ast, "parse", cache(ast.parse))
        patch.setattr(ast, "walk", cache(lambda tree, walk=ast.walk: list(walk(tree))))
        fingerprint = cache(new_course.fingerprint)
        for module in (merging, new_course):
            patch.setattr(module, "fingerprint", fingerprint)
        yield


@pytest.fixture
def old(tmp_path):
    return unpack("2.0.0", tmp_path / "old")


def append(course, name, text):
    with (course.root / name).open("a") as file:
        file.write(text)


def edited_weeks(course):
    return [week for week, edition in Edition.load_all(course).items() if edition.is_stale(course)]


@each_version
def test_grades_marks_and_comments_stay_and_nothing_needs_redoing(version, tmp_path):
    course = unpack(version, tmp_path)
    before = contents(course)
    plan = pac(course, "upgrade", "--dry-run")
    assert contents(course) == before
    said = pac(course, "upgrade")
    assert re.findall("(?m)^ .*", plan) == re.findall("(?m)^ .*", said)
    assert grades(course, version) == frozen_grades(version)
    # 2.0.0's course had edited week 2's checks after grading, and its sheet after releasing.
    assert edited_weeks(course) == {"1.0.0": [], "2.0.0": ["week02"]}[version]
    assert all(load_exercises(course, week) for week in course.weeks)
    assert not {"autograder", "problems", "rubrics"} & {path.name for path in tmp_path.iterdir()}
    after = contents(course)
    assert "\n  " not in pac(course, "upgrade") and contents(course) == after
    assert "newer feedback" not in pac(course, "export")
    assert grades(course, version) == frozen_grades(version)


@each_version
def test_other_commands_change_nothing_and_say_why(version, tmp_path):
    course = unpack(version, tmp_path)
    before = contents(course)
    for command in ("status", "export", "build", "release week03", "grade week01", "publish"):
        assert "Run `pac upgrade`" in pac(course, *command.split(), status=1)
    assert contents(course) == before


def test_every_edit_is_kept_and_its_links_follow(old):
    before = contents(old)
    pac(old, "upgrade")
    after = contents(old)
    assert after["staff/week01/rubric.toml"] == before["rubrics/week01.toml"]
    assert after["staff/week01/bank.md"] == before["problems/bank/week01.md"]
    assert after["staff/problems/coin.png"] == before["problems/coin.png"]
    assert b"(../../course/01-what-is-learning.ipynb), find" in after["staff/week01/problems.md"]
    assert b"I show [the coin](../problems/coin.png)" in after["staff/week01/notes.md"]
    assert b"[week 10](../week10/notes.md#plan)" in after["staff/week03/notes.md"]
    link = "[the sheet](../staff/week01/week01-problems.ipynb)"
    assert link.encode() in after["course/01-what-is-learning.ipynb"]
    sent = Edition.load_all(old)["week01"].lectures
    assert link in json.dumps(sent) and "staff/week01/week01-problems.ipynb" in sent
    assert after[CONFIG] == before[CONFIG]
    for page in old.root.glob("staff/week*/*.md"):
        for target in re.findall(r"\]\(([\w./-]+\.(?:md|png|toml|ipynb))", page.read_text()):
            assert (page.parent / target).exists(), (page, target)
    cases = load_exercises(old, "week10")["share_positive"].inputs
    assert "[1, 1, -1, 1, 1, -1]" in cases


def test_graded_weeks_do_not_use_helpers_that_releases_change(old):
    pac(old, "upgrade", "week01")
    used = {*check_files(old, "week01"), *check_files(old, "week10")}
    helpers = {name for name in used if name.startswith("staff/helpers/")}
    assert "staff/helpers/common_v2.py" in helpers and helpers.isdisjoint(course_files())


@pytest.mark.parametrize(
    "name", ["autograder/exercises/labels.csv", "autograder/exercises/common.py"]
)
def test_a_grade_whose_data_or_helper_had_changed_still_needs_regrading(old, name):
    append(old, name, "\n")
    pac(old, "upgrade")
    assert standing(old)["demo01"].notes == ["the checks changed since it was graded"]


def test_an_upgrade_replaces_keeps_and_holds_back(old):
    edit_source(old, "title", "Assignment 4", "Homework 4", "week04")
    shutil.rmtree(old.root / "source/week09")
    lecture = old.root / "course/06-hannekes-algorithm.ipynb"
    lecture.write_text(lecture.read_text().replace("Hanneke", "Steve Hanneke"))
    before, new = contents(old), course_files()
    said = pac(old, "upgrade")
    after = contents(old)
    for name in ("source/week05/week05.ipynb", "staff/week05/checks.py", "docs/checks.md"):
        assert after[name] == new[name]
    assert after[f"{KEPT}/replaced/docs/checks.md"] == before["docs/checks.md"]
    assert after["source/week04/week04.ipynb"] == before["source/week04/week04.ipynb"]
    assert after[f"{KEPT}/new/staff/week04/checks.py"] == new["staff/week04/checks.py"]
    assert "Steve" in lecture.read_text() and not lecture.with_suffix(".qmd").exists()
    assert "week09" not in old.weeks and "docs/contributing.md" not in after
    assert "week02 is out" in said and "staff/week02/week.toml" not in after
    assert "week02 keeps its assignment" in pac(old, "upgrade", "2")
    assert "staff/week02/week.toml" in contents(old)
    assert grades(old, "2.0.0") == frozen_grades("2.0.0")


@pytest.fixture
def longer(tmp_path, monkeypatch):
    """The package ships a week 10, a week 11 that builds on it, and a week 12 that does not."""
    shipped = tmp_path / "shipped"
    files = {n: data for n, data in course_files().items() if not re.search(r"week1|/1\d\w?-", n)}
    for n, needs in {10: [], 11: [10], 12: []}.items():
        files[f"source/week{n}/week{n}.ipynb"] = files["source/week03/week03.ipynb"]
        files[f"course/{n}-new.ipynb"] = files["course/00-start-here.ipynb"]
        files[f"course/{n}-new.qmd"] = files[f"staff/week{n}/bank.md"] = b"New."
        files[f"staff/week{n}/week.toml"] = f"needs = {needs}".encode()
    for name, data in files.items():
        (shipped / name).parent.mkdir(parents=True, exist_ok=True)
        (shipped / name).write_bytes(data)
    for module in ("upgrade.merging", "new_course"):
        monkeypatch.setattr(f"pac_tools.{module}.shipped_folder", lambda: shipped)


def test_new_weeks_neither_join_an_own_week_nor_lengthen_the_term(old, longer, tmp_path):
    said = pac(old, "upgrade")
    assert "week10 is your own" in said and "`pac upgrade week12` adds it" in said
    before = contents(old)
    assert old.weeks[-1] == "week10" and not list(old.root.glob("course/1*-new.*"))
    assert "staff/week10/bank.md" not in before
    pac(old, "upgrade", "week10", "week11", "week12")
    after = contents(old)
    assert old.weeks[-2:] == ["week10", "week12"] and "course/12-new.qmd" in after
    assert {name for name in after if after[name] != before.get(name) and "12" not in name} == {
        "made-with.json"
    }
    assert "week10 is your own" in pac(old, "init", tmp_path / "next", "--from", old.root)


def test_new_weeks_come_with_a_new_year(longer, tmp_path):
    last = unpack("1.0.0", tmp_path / "last")
    assert "New: week10, week11, week12." in pac(last, "init", "../next", "--from", ".")
    assert Course(tmp_path / "next").weeks[-1] == "week12"


@pytest.mark.slow
@each_version
@pytest.mark.rehearsal
def test_an_upgrade_survives_being_killed_at_any_stage(version, tmp_path, monkeypatch):
    """The course is copied before the first write of each kind, and each copy is upgraded again."""
    course = unpack(version, tmp_path / "whole")
    for week in set(course.weeks) - {"week03", *FROZEN[version]["grades"]}:
        for path in [*course.root.rglob(f"*{week}*"), *course.root.glob(f"course/{week[-2:]}-*")]:
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    for path in course.root.glob("docs/*.*"):
        path.unlink()
    monkeypatch.setattr(merging, "course_files", cache(course_files))
    copies, kinds = [], set()

    def copying(method):
        def run(path, *arguments, **options):
            place = path.relative_to(course.root).parts
            kind = method, place[0], len(place) > 1 and place[0] == "records" and place[1]
            if ".pac" not in place and kind not in kinds:
                kinds.add(kind)
                copies.append(tmp_path / str(len(copies)))
                shutil.copytree(course.root, copies[-1], copy_function=link_or_copy)
            return method(path, *arguments, **options)

        return run

    with monkeypatch.context() as patch:
        for name in ("replace", "rename", "unlink"):
            patch.setattr(Path, name, copying(getattr(Path, name)))
        upgrade.upgrade(course)
    assert len(copies) > 10
    for copy in map(Course, copies):
        upgrade.upgrade(copy)
        assert settled(copy) == settled(course), copy.root
        assert grades(copy, version) == frozen_grades(version)
        shutil.rmtree(copy.root)


def link_or_copy(source, target):
    """Only the gradebook and half-written files are changed in place."""
    if source.endswith((".db", ".partial")):
        shutil.copy(source, target)
    else:
        Path(target).hardlink_to(source)


def settled(course):
    """The files, apart from those that hold the time of the upgrade."""
    timed = ("gradebook.db", "records/decisions/")
    return {name: data for name, data in contents(course).items() if not name.startswith(timed)}


def test_a_file_in_the_way_stops_the_upgrade(old):
    (old.root / "staff/week01").mkdir(parents=True)
    append(old, "staff/week01/notes.md", "Mine.")
    before = contents(old)
    assert "would overwrite staff/week01/notes.md" in pac(old, "upgrade", status=1)
    assert contents(old) == before


@pytest.mark.parametrize(
    "before, after",
    [
        ("from mine import a as b", "from staff.helpers.mine import a as b"),
        (
            "if 1:\n  from .mine import (\n    a,\n  )  # é",
            "if 1:\n  from staff.helpers.mine import a  # é",
        ),
        ("import os, mine  # ours", "import os; import staff.helpers.mine as mine  # ours"),
        ("from ..probes import week01", "import staff.week01.probes as week01"),
        ("from autograder.probes import runner", "import autograder.checks.runner as runner"),
        ("import autograder.exercises.mine as m", "import staff.helpers.mine as m"),
        ("from ..checks import same", "from autograder.checks import same"),
        ("import numpy.mine\nfrom os import mine", "import numpy.mine\nfrom os import mine"),
    ],
)
def test_imports_follow_their_modules(before, after):
    moved = {
        "autograder.exercises.mine": "staff.helpers.mine",
        "autograder.probes.week01": "staff.week01.probes",
    }
    assert rewrite_imports(before.encode(), "autograder.exercises", moved).decode() == after


def test_1_0_0s_gradebook_from_before_a_resubmission_is_not_believed(tmp_path):
    course = unpack("1.0.0", tmp_path)
    with course.gradebook() as gradebook:
        gradebook.find_grade("erm-check", "week01", "week01", "demo01").auto_score = 0
        gradebook.find_submission("week01", "demo03").timestamp = None
        gradebook.db.commit()
    pac(course, "upgrade")
    found = standing(course)
    assert [found[student].final for student in ("demo01", "demo03", "demo05")] == [0, 0, 1]


def test_1_0_0s_gradebook_is_fetched_from_where_an_odd_path_sent_it(tmp_path):
    course = unpack("1.0.0", tmp_path / "what? #1")
    (course.root / "gradebook.db").rename(tmp_path / "what")
    pac(course, "upgrade")
    assert grades(course, "1.0.0") == frozen_grades("1.0.0")


def test_git_takes_the_material_alone(old):
    pac(old, "upgrade")
    (old.root / "course/drafts").mkdir()
    for name in ("class.csv", "submissions.zip", "marks.json", "course/drafts/a.md"):
        append(old, name, "demo01")
    subprocess.run(["git", "init", "-q"], cwd=old.root, check=True)
    staged = subprocess.check_output(["git", "add", "-An"], cwd=old.root, text=True)
    tops = set(re.findall(r"add '([^/']*)", staged))
    assert tops == {name.partition("/")[0] for name in [*course_files(), "made-with.json"]}
    assert "drafts" not in staged


def test_next_year_has_the_edits_and_no_class_even_after_a_kill(old, tmp_path, monkeypatch):
    configure(old, f"c.Exchange.root = {str(tmp_path / 'shared')!r}")
    before, new = contents(old), Course(tmp_path / "pac 2028")

    def kill(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(new_course, "register", kill)
        pac(old, "init", new.root, "--from", old.root, status=1)
    said = pac(old, "init", new.root, "--from", old.root)
    assert "id is now pac-2028" in said and "about students: roster.csv" in said
    assert contents(old) == before and new.coursedir().course_id == "pac-2028"
    files = contents(new)
    assert files["staff/week01/rubric.toml"] == before["rubrics/week01.toml"]
    assert files["staff/week05/checks.py"] == course_files()["staff/week05/checks.py"]
    assert not [n for n, data in files.items() if b"demo0" in data and "docs/" not in n]
    assert not any(dates.due for dates in load_schedule(new).weeks.values())
    assert "holds a course" in pac(old, "init", new.root, "--from", old.root, status=1)
    assert f"no {CONFIG}" in pac(old, "init", tmp_path / "x", "--from", tmp_path, status=1)
