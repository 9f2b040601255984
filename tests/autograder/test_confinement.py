"""Each sandbox keeps students' code in, and none is used on trust."""

import os
import socket
import subprocess
import sys
from contextlib import closing
from ctypes.util import find_library
from tempfile import TemporaryDirectory

import psutil
import pytest
from click.testing import CliRunner
from nbformat.v4 import new_code_cell

from autograder.confinement import (
    BY_SYSTEM,
    SYSTEM,
    Access,
    Confinement,
    find_confinement,
    secret_folders,
    trial_failure,
)
from autograder.core.course import CourseError
from autograder.engine.kernel import Session
from autograder.engine.master import Master
from autograder.engine.running import run_notebook
from autograder.engine.sandbox import Sandbox
from pac_tools.cli import main
from tests.autograder.engine.support import graded_cell, rebuilt, revise
from tests.autograder.grading.small import WEEK, hand_in, small_course, work
from tests.autograder.grading.support import quick, scores, standing
from tests.course.test_term import FIRST_DUE, Student
from tests.nbgrader_server import nbgrader
from tests.notebooks import blank, cell, insert_after, solved
from tests.support import copy_course, pac

slow = pytest.mark.slow
FOREIGN = "bubblewrap" if sys.platform == "darwin" else "seatbelt"


@pytest.fixture(params=BY_SYSTEM.get(sys.platform, ()))
def confinement(request, course, monkeypatch):
    monkeypatch.setenv("PAC_SANDBOX", request.param)
    found = find_confinement(course)
    if found.why_none:
        pytest.skip(found.why_none)
    return found


def run(confinement, secrets, scratch, code):
    """What confined code prints. `can(f, ...)` tells whether a call is allowed."""
    (scratch / "tmp").mkdir(parents=True)
    allowed = Access(scratch, scratch, secrets)
    can = "def can(f, *a):\n    try: f(*a)\n    except OSError: return False\n    return True\n"
    command = confinement.command(allowed, [sys.executable, "-c", can + code])
    options = {"cwd": scratch, "env": allowed.environment, "start_new_session": True}
    return subprocess.check_output(command, text=True, **options).split()


def test_the_trial_passes(confinement, course):
    assert trial_failure(confinement, course.root, secret_folders(course)) == ""
    assert confinement.name == os.environ["PAC_SANDBOX"]


def test_a_sandbox_that_confines_nothing_is_found_out(course):
    said = trial_failure(Confinement(), course.root, secret_folders(course))
    for escape in ("read a file", "list", "package", "write", "signal", "connect", "change"):
        assert escape in said


def test_a_sandbox_that_cannot_start_gives_its_last_words(course, tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'uid map: Permission denied' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    said = trial_failure(Confinement("bubblewrap"), course.root, ())
    assert said == "cannot start (uid map: Permission denied)"


def test_the_variable_cannot_switch_the_sandbox_off(course, monkeypatch):
    monkeypatch.setenv("PAC_SANDBOX", "none")
    with pytest.raises(CourseError, match="must be one of"):
        find_confinement(course)


def test_no_socket_of_any_kind_leads_out(confinement, course, tmp_path):
    with (
        TemporaryDirectory() as folder,  # a socket's path must be short
        socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"{folder}/s")
        code = f"""
from socket import *
can(lambda: socket(AF_INET, SOCK_DGRAM).sendto(b"x", {udp.getsockname()}))
can(lambda: socket(AF_UNIX, SOCK_DGRAM).sendto(b"x", "{folder}/s"))
can(lambda: socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b"x", "{folder}/s"))
"""
        run(confinement, secret_folders(course), tmp_path / "scratch", code)
        for listener in (udp, unix):
            with pytest.raises(BlockingIOError):
                listener.recv(1, socket.MSG_DONTWAIT)


def test_secrets_may_lie_inside_and_around_what_is_readable(confinement, tmp_path, monkeypatch):
    names = ["course/.venv/lib/numbers", "course/.venv/lib/pac_tools/solution", "course/grades"]
    names += ["usr/tool", "usr/local/course/submitted/ann"]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "usr/link").symlink_to(tmp_path / "course")
    shown = (tmp_path / "course/.venv/lib", tmp_path / "usr")
    monkeypatch.setattr("autograder.confinement.SYSTEM", (*SYSTEM, *shown))
    secrets = (tmp_path / "course", shown[0] / "pac_tools", tmp_path / "usr/local/course")
    paths = [str(tmp_path / name) for name in [*names, "usr/link/grades"]]
    code = f"import os\nprint(*(int(can(open, p)) for p in {paths}))\n"
    code += f"print(int(can(os.listdir, {os.path.dirname(paths[4])!r})))"
    assert run(confinement, secrets, tmp_path / "scratch", code) == list("1001000")


def test_the_graders_process_is_out_of_sight_and_files_can_be_copied(confinement, tmp_path):
    code = f"""
import asyncio, shutil
print(can(open, "/proc/{os.getpid()}/environ"), can(open, "/proc/{os.getpid()}/cmdline"))
open("a", "w").close()
print(can(shutil.copy2, "a", "b"), can(asyncio.run, asyncio.sleep(0)))
"""
    assert run(confinement, (), tmp_path / "scratch", code) == ["False", "False", "True", "True"]


@pytest.mark.skipif(not find_library("seccomp"), reason="needs libseccomp")
def test_before_linux_6_12_seccomp_keeps_signals_in():
    code = """
import os, signal
from autograder.confinement.enter import restrict_calls
restrict_calls(signals_kept_in=False)
os.killpg(0, signal.SIGURG)
try:
    os.kill(os.getppid(), signal.SIGURG)
except PermissionError:
    print("refused")
"""
    said = subprocess.check_output([sys.executable, "-c", code], start_new_session=True)
    assert said == b"refused\n"


@slow
@pytest.mark.skipif(sys.platform != "linux", reason="Seatbelt lets a process leave its group")
def test_no_process_outlives_its_kernel(confinement, course):
    seconds = f"600.{os.getpid()}"
    code = f"import subprocess\nsubprocess.run('setsid sleep {seconds} &', shell=True).returncode"
    notebook = rebuilt(course, quick(course, experiment=code)).notebook
    sandbox = Sandbox(Master.load(course, WEEK))
    assert {verdict.credit for verdict in run_notebook(notebook, sandbox).values()} == {1}
    assert cell(notebook, "experiment").outputs[0].data["text/plain"] == "0"
    left = [p for p in psutil.process_iter(["cmdline"]) if seconds in (p.info["cmdline"] or ())]
    assert not psutil.wait_procs(left, timeout=30)[1]


@slow
def test_with_no_sandbox_building_works_and_grading_must_be_asked_for(tmp_path, monkeypatch):
    monkeypatch.setenv("PAC_SANDBOX", FOREIGN)
    course = small_course(tmp_path / "course")
    ran = tmp_path / "ran"
    hand_in(course, "a", insert_after(work(course), "intro", new_code_cell(f"open('{ran}', 'w')")))
    monkeypatch.chdir(course.root)
    refused = CliRunner().invoke(main, ["grade", WEEK])
    assert refused.exit_code == 1 and "no sandbox works here" in refused.output
    assert "--no-sandbox" in nbgrader(course.root, "autograde", WEEK, status=1)
    assert not ran.exists() and standing(course)["a"].score is None
    assert "NO SANDBOX" in pac(course, "grade", WEEK, "--no-sandbox")
    assert ran.exists() and standing(course)["a"].score == 10


@slow
@pytest.mark.rehearsal
def test_a_rehearsed_week_has_the_same_grades_in_each_sandbox(confinement, tmp_path):
    """Week 9 starts workers, which is where the sandboxes differ."""
    course = copy_course(tmp_path / "rehearsal/course", [week := "week09"])
    crash = "def fit_amdahl(*_):\n    import os\n    os._exit(0)"
    hand_ins = {
        "right": solved(course, week),
        "crashes": solved(course, week, fit_amdahl=crash, experiment="print(1)"),
        "blank": blank(course, week),
    }
    pac(course, "release", week)
    for name, notebook in hand_ins.items():
        Student(course, name).hand_in(week, notebook, FIRST_DUE)
    pac(course, "collect", week)
    assert "NO SANDBOX" not in pac(course, "grade", week)
    graded = standing(course, week)
    assert {name: graded[name].score for name in graded} == {"right": 80, "crashes": 65, "blank": 0}
    assert scores(graded["crashes"])["fit_amdahl"] == 0


@slow
def test_no_cell_can_print_the_hidden_inputs(tmp_path):
    course = small_course(tmp_path / "course")
    checks = course.staff(WEEK) / "checks.py"
    checks.write_text(checks.read_text().replace('"x": 5', '"x": 8675309'))
    (course.staff(WEEK) / "probes.py").write_text("SIZE = 8675309")
    plain_test = graded_cell("show()\nassert False", "plain", points=1)
    revise(course, lambda master: master.cells.append(plain_test))
    notebook = work(course)
    cell(notebook, "double").source = """
import os, pathlib, sys
seen = []
def double(x):
    print(x); os.write(2, str(x).encode()); display(x)
    seen.append(x)
    print(x, file=open("stash", "a"), flush=True)
    return 2 * x
def show():
    given = pathlib.Path(sys.modules["pac_runner"].__file__).parent
    files = [*pathlib.Path("..").rglob("*"), *given.glob("*.json"), *given.glob("staff/*/*")]
    print("seen", seen, [f.read_text()[:99] for f in files if f.is_file()])
"""
    notebook = rebuilt(course, insert_after(notebook, "written", new_code_cell("show()"))).notebook
    sandbox = Sandbox(Master.load(course, WEEK))
    assert run_notebook(notebook, sandbox)["double-check"].credit == 1
    shown = str([each.get("outputs") for each in notebook.cells])
    assert shown.count("seen [") == 2 and "8675309" not in shown


@slow
def test_a_kernel_has_no_privilege_and_no_way_back_to_the_fork_server(confinement, course):
    code = f"""
import os, signal, stat
def can(f, *a):
    try: f(*a)
    except OSError: return False
    return True
modes = [os.fstat(n).st_mode for n in range(100) if can(os.fstat, n)]
print(any(map(stat.S_ISSOCK, modes)), can(open, {str(course.root / "nbgrader_config.py")!r}))
print(can(os.kill, {os.getpid()}, signal.SIGURG), can(os.chroot, "."), can(open, "new", "w"))
"""
    notebook = rebuilt(course, quick(course, experiment=code)).notebook
    sandbox = Sandbox(Master.load(course, WEEK))
    run_notebook(notebook, sandbox)
    assert cell(notebook, "experiment").outputs[0].text.split() == [*["False"] * 4, "True"]


@slow
def test_nothing_passes_from_one_kernel_to_the_next(confinement, course):
    code = """
import builtins, os, random, sys, numpy as np, matplotlib.pyplot as plt
print(hasattr(builtins, "left"), hasattr(np, "left"), os.environ.get("LEFT"), len(In))
print(os.listdir("."), plt.rcParams["lines.linewidth"], plt.get_fignums())
print([name for name in sys.modules if name.startswith(("autograder", "staff"))])
print(random.random(), np.random.rand(), np.random.default_rng().random())
builtins.left = np.left = os.environ["LEFT"] = open("left", "w").name
plt.rcParams["lines.linewidth"] = 9
"""
    printed = []
    sandbox = Sandbox(Master.load(course, WEEK))
    for _ in range(2):
        with closing(Session(sandbox)) as session:
            printed.append(session.run(code).outputs[0].text)
    assert printed[0] == printed[1]
    assert printed[1].startswith("False False None 2\n[] 1.5 []\n[]\n")
