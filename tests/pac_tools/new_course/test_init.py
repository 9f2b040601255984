import posixpath
import re
import stat

import pytest

from autograder.core.course import Course
from pac_tools.new_course import course_files, init_course
from tests.support import ROOT, pac


def test_a_course_of_one_week_has_no_other_assignment_and_no_code_of_the_package():
    names = set(course_files(["week01"]))
    assert {re.search(r"week\d\d", name)[0] for name in names if "/week" in name} == {"week01"}
    assert {"README.md", ".gitignore", "course/schedule.toml", "staff/week01/notes.md"} <= names


def test_init_refuses_a_course_and_a_file(term):
    assert "holds a course" in pac(term, "init", ".", status=1)
    assert "is a file" in pac(term, "init", "nbgrader_config.py", status=1)


@pytest.mark.slow
def test_init_keeps_what_is_there_and_registers_every_week(tmp_path):
    course = Course(tmp_path)
    (tmp_path / "README.md").write_text("mine")
    assert "Kept your README.md" in pac(course, "init", ".")
    assert (tmp_path / "README.md").read_text() == "mine"
    with course.gradebook() as gradebook:
        points = {assignment.name: assignment.max_score for assignment in gradebook.assignments}
    assert points == dict.fromkeys(Course(ROOT).weeks, 100)


@pytest.mark.parametrize(
    "folder, before, after", [(".", 0o755, 0o700), ("new", 0o755, 0o700), (".", 0o2775, 0o2770)]
)
def test_a_new_course_is_private(tmp_path, folder, before, after):
    tmp_path.chmod(before)
    assert stat.S_IMODE(init_course(tmp_path / folder, []).root.stat().st_mode) == after


def test_a_course_has_no_docs_for_developers_and_no_link_to_them():
    files = course_files()
    assert not {"docs/contributing.md", "docs/performance.md"} & files.keys()
    for name in [name for name in files if name.endswith(".md")]:
        for target in re.findall(r"\]\(([\w./-]+\.(?:md|png))", files[name].decode()):
            assert posixpath.normpath(posixpath.join(name, "..", target)) in files, (name, target)


@pytest.mark.parametrize("command", ["lab", "release", "status", "extend week01 a --days 1"])
def test_outside_a_course(tmp_path, command):
    assert "is not in a course" in pac(Course(tmp_path), *command.split(), status=1)
