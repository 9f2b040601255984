"""The sandbox on machines that are set up in other ways."""

import tempfile
from contextlib import closing

import pytest

from autograder.confinement import Confinement
from autograder.engine import sandbox as starting
from autograder.engine.kernel import Session
from autograder.engine.master import Master
from autograder.engine.reading import Ungradable
from autograder.engine.running import run_notebook
from autograder.engine.sandbox import Sandbox
from tests.autograder.engine.support import code, rebuilt
from tests.autograder.grading.support import quick
from tests.notebooks import insert_after
from tests.support import copy_course


def credits(course):
    notebook = rebuilt(course, quick(course)).notebook
    sandbox = Sandbox(Master.load(course, "week01"))
    return {verdict.credit for verdict in run_notebook(notebook, sandbox).values()}


@pytest.mark.slow
def test_the_course_may_lie_anywhere(tmp_path, monkeypatch):
    odd = tmp_path / ("what? #1 {prefix} 100% [é]: " + "long " * 20)
    course = copy_course(odd / "course", ["week01"])
    monkeypatch.setattr(tempfile, "tempdir", str(odd))
    monkeypatch.setattr(starting, "Launcher", starting.Launcher.__wrapped__)  # made in that folder
    assert credits(course) == {1}


@pytest.mark.slow
def test_when_the_kernel_cannot_start_its_last_words_are_given(course, monkeypatch):
    monkeypatch.setattr(starting, "Launcher", starting.Launcher.__wrapped__)  # a new fork server
    usual, lost = starting.Access.environment.fget, {"MPLBACKEND": "module://a_lost_package"}
    monkeypatch.setattr(starting.Access, "environment", property(lambda self: usual(self) | lost))
    with pytest.raises(Ungradable, match="did not start.*No module named 'a_lost_package'"):
        credits(course)


@pytest.mark.slow
def test_kernels_may_be_new_pythons_as_on_macos(course, monkeypatch):
    monkeypatch.setattr(starting, "CAN_FORK", False)
    assert credits(course) == {1}


@pytest.mark.slow
def test_ones_own_notebook_is_graded_without_fork_or_process_groups(course, monkeypatch):
    monkeypatch.setattr(starting, "CAN_FORK", False)
    monkeypatch.delattr("os.killpg")
    notebook = insert_after(quick(course), "setup", code("import os\nos._exit(0)"))
    sandbox = Sandbox(Master.load(course, "week01"), Confinement())
    verdicts = run_notebook(rebuilt(course, notebook).notebook, sandbox)
    assert [verdict.credit for verdict in verdicts.values()] == [1] * 5


@pytest.mark.slow
def test_all_that_is_printed_arrives_in_order(course):
    cell = """
import os, sys
print("é", end="", flush=True)
os.system("printf b")
os.write(2, b"c\\xff")
print("d", file=sys.__stdout__, flush=True)
print(*map(chr, range(28, 32)), sep="", end="")
display(7)
for n in range(20_000): print(n, 99 * '.')
"""
    sandbox = Sandbox(Master.load(course, "week01"))
    with closing(Session(sandbox)) as session:
        (output,) = session.run(cell).outputs
    assert output.text.startswith("ébc\ufffdd\n\x1c\x1d\x1e\x1f7\n0 .")
    assert output.text.endswith(f"\n19999 {99 * '.'}\n")
