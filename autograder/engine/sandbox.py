"""Start a kernel's process in its sandbox, and hold it to limits on time, memory and disk."""

import base64
import compileall
import os
import shutil
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import psutil
from traitlets import Float, Int
from traitlets.config import Configurable

import pac_lib
from autograder.checks.loading import probe_files
from autograder.confinement import RULES, Access, Confinement, find_confinement, secret_folders
from autograder.engine.master import Master

CAN_FORK = sys.platform == "linux"  # macOS's libraries do not survive a fork, and Windows has none
SCRIPTS = ("confinement/enter.py", "engine/shell.py", "checks/runner.py")
START = """import gc, sys
gc.disable()  # the imports make many objects and no garbage
sys.path.insert(0, sys.argv[1])  # PYTHONPATH cannot hold a folder with a colon in its name
from pac_shell import main
main()"""
SUBMISSION_SECONDS = 400
# Time is counted on the processor, so that a busy machine gives the same grade as an idle one.
# The clock matters only for code that sleeps or waits.
CLOCK_ALLOWANCE = 6
MOST_FILES = 2000
SANDBOX_PROCESSES = 4  # bubblewrap's own, which are not the student's
LOOK_EVERY = 0.2  # seconds
OUT_OF_TIME, ENDED = "ran out of time", "ended the Python process"


class Limits(Configurable):
    """The limits that nbgrader_config.py can set, as in `c.Limits.memory_mb = 4000`."""

    time_factor = Float(1, min=0.01, help="Multiplies every time limit.").tag(config=True)
    memory_mb = Int(2000, min=300).tag(config=True)
    disk_mb = Int(200, min=1).tag(config=True)
    processes = Int(64, min=4).tag(config=True)

    def hard(self, sandbox: str) -> dict[str, int]:
        """Return the system's caps on each process, which hold between two looks of the meter."""
        # Outside bubblewrap, this cap would count all the user's processes.
        processes = {"RLIMIT_NPROC": 16 * self.processes} if sandbox == "bubblewrap" else {}
        return processes | {
            "RLIMIT_CORE": 0,
            "RLIMIT_CPU": int(2 * SUBMISSION_SECONDS * self.time_factor),
            "RLIMIT_DATA": self.memory_mb * 10**6,
            "RLIMIT_FSIZE": self.disk_mb * 10**6,
            "RLIMIT_NOFILE": 512,
        }


@cache
class Launcher:
    """The fork server that starts kernels, and the folder of code that they all may read.

    Neither holds anything of a course, so one serves until this process ends.
    """

    def __init__(self, can_fork: bool) -> None:
        import matplotlib.font_manager  # builds the font list, which each kernel would redo

        self.folder = TemporaryDirectory(prefix="pac-given-", ignore_cleanup_errors=True)
        given = self.given = Path(self.folder.name).resolve()
        shutil.copytree(Path(pac_lib.__file__).parent, given / "pac_lib")
        for name in SCRIPTS:
            shutil.copy(Path(__file__).parents[1] / name, given / f"pac_{Path(name).name}")
        compileall.compile_dir(given, quiet=2)  # a kernel cannot keep what it compiles
        for name in ("home", "tmp", "matplotlib"):
            (given / "scratch" / name).mkdir(parents=True)
        for fonts in Path(matplotlib.get_cachedir()).glob("fontlist*.json"):
            shutil.copy(fonts, given / "scratch/matplotlib")
        self.program = [sys.executable, "-P", "-c", START, str(given)]
        if can_fork:
            (self.control, theirs), self.turn = socket.socketpair(), threading.Lock()
            with theirs:
                access = Access(shutil.copytree(given / "scratch", given / "server"), given)
                streams = {"stdin": theirs, "stdout": DEVNULL, "stderr": DEVNULL}
                self.server = _popen([*self.program, "server"], access, **streams)

    def fork(self) -> SimpleNamespace:
        """Return a new child of the server, with the `pid`, `stdin` and `stdout` of a Popen."""
        (their_in, to), (back, their_out) = os.pipe(), os.pipe()
        with self.turn, os.fdopen(their_in), os.fdopen(their_out, "w"):  # closes our copies
            socket.send_fds(self.control, [b"."], [their_in, their_out])
            pid = int(self.control.recv(32))
        return SimpleNamespace(pid=pid, stdin=os.fdopen(to, "wb"), stdout=os.fdopen(back, "rb"))


class Sandbox:
    """Starts the kernels of one week's grading. Each sees pac_lib and the week's files.

    It is sent the probes and their inputs only after its last cell has run. By default, kernels
    are confined if this machine can, which suits only one's own code.
    """

    def __init__(self, master: Master, confinement: Confinement | None = None) -> None:
        self.master, self.launcher = master, Launcher(CAN_FORK)
        self.confinement = confinement or find_confinement(master.course)
        self.limits = Limits(config=master.course.config)
        self.secrets = secret_folders(master.course)
        self.stop = threading.Event()  # once it is set, all that runs is given up
        paths = probe_files(master.course, master.week).items()
        files = {name: base64.b64encode(path.read_bytes()).decode() for name, path in paths}
        self.probe_requests = {
            each.name: {"probe": each.name, "cases": each.inputs, "files": files, "of": master.week}
            for each in master.checks.values()
        }

    def start(self, scratch: Path) -> tuple[Any, dict[str, Any]]:
        """Return a new process that may write only in `scratch`, and the first thing to tell it."""
        given, name = self.launcher.given, self.confinement.name
        access = Access(shutil.copytree(given / "scratch", scratch), given, self.secrets)
        for file, path in self.master.files.items():
            (scratch / "home" / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, scratch / "home" / file)
        # Workers need /dev/shm, which Landlock could only share with every other process.
        workers = {"JOBLIB_MULTIPROCESSING": "0" if name == "landlock" else "1"}
        settings = {"environment": access.environment | workers, "limits": self.limits.hard(name)}
        if CAN_FORK:
            sandbox = name and [name, RULES[name](access)]
            with suppress(OSError, ValueError):  # without the server, a new Python does the job
                return self.launcher.fork(), settings | {"sandbox": sandbox}
        command = self.confinement.command(access, self.launcher.program)
        return _popen(command, access, stdin=PIPE, stdout=PIPE, stderr=STDOUT), settings


def _popen(command: list[str], access: Access, **streams: Any) -> Popen[bytes]:
    """In a session of its own, a process does not get the grader's Ctrl-C."""
    home = access.scratch / "home"
    return Popen(command, cwd=home, env=access.environment, start_new_session=True, **streams)


class Meter:
    """Watches a kernel, everything that it starts, and its scratch folder."""

    def __init__(self, pid: int, scratch: Path, limits: Limits) -> None:
        self.family, self.scratch, self.limits = [psutil.Process(pid)], scratch, limits
        self.times: dict[int, float] = {}  # processor seconds, by process
        self.spent = self.looked = 0.0
        self.out_of_memory = f"ran out of memory ({limits.memory_mb} MB)"
        self.given = list(_sizes(scratch))  # the staff's files are free

    def allow(self, seconds: float) -> None:
        """Start timing a cell."""
        self.seconds, self.most_spent = seconds, self.spent + seconds
        self.deadline = time.monotonic() + CLOCK_ALLOWANCE * seconds

    def breach(self) -> str:
        """Return the limit that has been passed, in words that follow "the cell"."""
        if time.monotonic() - self.looked < LOOK_EVERY / 4:  # most cells cost less than a look
            return ""
        memory, self.looked = self._look(), time.monotonic()
        if not self.family[0].is_running():
            return ENDED
        if self.spent > self.most_spent or self.looked > self.deadline:
            return f"{OUT_OF_TIME} ({self.seconds:g} s)"
        if len(self.family) > self.limits.processes + SANDBOX_PROCESSES:
            return f"started more than {self.limits.processes} processes"
        if memory > self.limits.memory_mb * 1e6:
            return self.out_of_memory
        too_many = len(self.given) + MOST_FILES + 1
        sizes = list(islice(_sizes(self.scratch), too_many))
        if len(sizes) == too_many or sum(sizes) - sum(self.given) >= self.limits.disk_mb * 1e6:
            return f"wrote more than {self.limits.disk_mb} MB or {MOST_FILES} files"
        return ""

    def kill(self) -> None:
        """End the kernel with all that it has started."""
        self._look()
        with suppress(OSError, AttributeError):  # Windows has no process groups
            os.killpg(self.family[0].pid, signal.SIGKILL)  # with its orphans, at one stroke
        for process in self.family:
            with suppress(psutil.Error):
                process.kill()

    def _look(self) -> int:
        """Find the kernel's processes and the time that they have spent. Return their memory."""
        memory = 0
        with suppress(psutil.Error):
            self.family[1:] = self.family[0].children(recursive=True)
        for process in self.family:
            with suppress(psutil.Error):
                self.times[process.pid] = sum(process.cpu_times()[:2])
                memory += process.memory_info().rss
        self.spent = sum(self.times.values())
        return memory


def _sizes(top: Path) -> Iterator[int]:
    """Yield the bytes of each file and folder in a folder."""
    for folder, folders, files in os.walk(top):
        for name in folders + files:
            with suppress(OSError):
                yield os.lstat(os.path.join(folder, name)).st_size
