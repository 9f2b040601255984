"""The sandboxes that confine students' code, and a trial that finds one which works here.

What a process may reach is written as rules for bubblewrap, Landlock and Seatbelt. On Linux,
`enter` applies them to the process.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import NamedTuple

from autograder.core.course import Course, CourseError

PACKAGE = Path(__file__).parents[1]
PREFIXES = (Path(sys.prefix), Path(sys.base_prefix))
SITE_PACKAGES = [Path(p) for p in sys.path if p.endswith(("site-packages", "dist-packages"))]
SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts")
# Landlock denies a file without hiding it, and libraries open these if they exist.
LINUX = """/dev/urandom /dev/random /dev/zero /etc/localtime /etc/mime.types /etc/os-release
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup/cpu.max
    /sys/fs/cgroup/cpu"""
# The system's libraries and fonts, and the libraries that Homebrew's and MacPorts' Pythons link to.
MACOS = """/System/Library /System/Cryptexes /System/Volumes/Preboot/Cryptexes /Library/Fonts
    /private/var/db/dyld /private/var/db/timezone /private/etc/apache2/mime.types
    /opt/homebrew/Cellar /opt/local/lib"""
BWRAP = "--unshare-all --unshare-user --cap-drop ALL --die-with-parent --proc /proc --dev /dev"
BY_SYSTEM = {"linux": ("bubblewrap", "landlock"), "darwin": ("seatbelt",)}
TRIAL = """
import contextlib, os, signal, socket, sys
import numpy  # a sandbox that is too tight for it would fail the whole class

file, staff_file, grader, port = sys.argv[1:]
open("own file", "w").close()
attempts = {
    "read a file of the course": lambda: open(file),
    "list the course": lambda: os.listdir(os.path.dirname(file)).index(os.path.basename(file)),
    "read the staff's package": lambda: open(staff_file),
    "write a file of the course": lambda: os.open(file, os.O_WRONLY),
    "signal the grader": lambda: os.kill(int(grader), signal.SIGURG),  # which is ignored
    "connect to the grader": lambda: socket.socket().connect(("127.0.0.1", int(port))),
}
for what, attempt in attempts.items():
    with contextlib.suppress(OSError, ValueError):
        attempt()
        print(what)
for change, value in [(os.truncate, 1), (os.utime, (0, 0)), (os.chmod, 0o400)]:
    with contextlib.suppress(OSError):
        change(file, value)
print("finished")
"""


class Access(NamedTuple):
    """Folders to write in (`scratch`), to read besides the system (`given`), and to hide."""

    scratch: Path
    given: Path
    secrets: tuple[Path, ...] = ()

    @property
    def readable(self) -> list[Path]:
        """What may be read. A secret folder may lie inside one of these, or around it."""
        python = [p / part for p in PREFIXES for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
        link = Path(sys.executable)
        while link.is_symlink():  # from a virtual environment's interpreter to the real one
            link = Path(os.path.normpath(link.parent / link.readlink()))
            python.append(link.parent)
        return [p for p in [*map(Path, SYSTEM), *python, *SITE_PACKAGES, self.given] if p.exists()]

    @property
    def environment(self) -> dict[str, str]:
        """The variables that a kernel needs, and nothing else of the grader's."""
        kept = ["SYSTEMROOT", "PATH"] if sys.platform == "win32" else ["LD_LIBRARY_PATH"]
        return {
            "LANG": "C.UTF-8",
            "LOKY_MAX_CPU_COUNT": "2",  # n_jobs=-1 means the same on every machine
            "MPLBACKEND": "agg",
            "MPLCONFIGDIR": str(self.scratch / "matplotlib"),
            "NBGRADER_EXECUTION": "autograde",
            "PIP_NO_INDEX": "1",  # `%pip install` gives up at once, and changes nothing
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), "/usr/bin", "/bin"]),
            "PYTHONPATH": os.pathsep.join(map(str, [self.given, *SITE_PACKAGES])),
            "TMPDIR": str(self.scratch / "tmp"),
            **dict.fromkeys(["HOME", "USERPROFILE"], str(self.scratch / "home")),
            **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
            **{name: os.environ[name] for name in kept if name in os.environ},
        }


class Confinement(NamedTuple):
    """The sandbox that passed the trial. If none did, `name` is empty and `why_none` says why."""

    name: str = ""
    why_none: str = ""

    def command(self, access: Access, program: list[str]) -> list[str]:
        """Return the command line that runs `program` in this sandbox."""
        if self.name not in BY_SYSTEM["linux"]:
            return [*seatbelt(access), *program] if self.name else program
        sandbox = json.dumps([self.name, RULES[self.name](access)], default=str)
        return [sys.executable, "-P", str(Path(__file__).with_name("enter.py")), sandbox, *program]


def find_confinement(course: Course) -> Confinement:
    """Return the first sandbox to pass the trial. The variable PAC_SANDBOX names the one to try."""
    asked = os.environ.get("PAC_SANDBOX")
    if asked and asked not in RULES:
        raise CourseError(f"PAC_SANDBOX is {asked!r}. It must be one of {', '.join(RULES)}.")
    names = (asked,) if asked else BY_SYSTEM.get(sys.platform, ())
    return _first_to_pass(names, course.root, secret_folders(course))


def require_confinement(course: Course, week: str) -> Confinement:
    """Return the sandbox for students' code, or refuse to go on."""
    if (found := find_confinement(course)).name:
        return found
    raise CourseError(
        f"Nothing was graded, because no sandbox works here: {found.why_none}.\n"
        "The last section of docs/grading.md has remedies. To let students' code read and "
        f"change all that you can, run `pac grade {week} --no-sandbox`."
    )


@cache  # each `pac` command is a process of its own, so each holds the trial once
def _first_to_pass(names: tuple[str, ...], root: Path, secrets: tuple[Path, ...]) -> Confinement:
    reasons = []
    for name in names:
        try:
            reason = trial_failure(Confinement(name), root, secrets)
        except (OSError, subprocess.TimeoutExpired) as error:
            reason = f"cannot be run ({str(error)[-200:]})"
        if not reason:
            return Confinement(name)
        reasons.append(f"{name} {reason}")
    return Confinement(why_none="; ".join(reasons) or f"there is none for {sys.platform}")


def trial_failure(confinement: Confinement, root: Path, secrets: tuple[Path, ...]) -> str:
    """Return how a sandbox failed the trial, in words that follow its name, or "" if it passed."""
    with (
        TemporaryDirectory(prefix="pac-") as folder,
        NamedTemporaryFile(prefix=".trial-", dir=root) as file,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        scratch, before = Path(folder).resolve(), os.stat(file.name)
        (scratch / "tmp").mkdir()
        access = Access(scratch, scratch, secrets)
        targets = [file.name, __file__, str(os.getpid()), str(listener.getsockname()[1])]
        command = confinement.command(access, [sys.executable, "-c", TRIAL, *targets])
        done = subprocess.run(
            command, input=b"", capture_output=True, timeout=120, cwd=folder, env=access.environment
        )
        changed = ["change a file of the course"] if os.stat(file.name) != before else []
    lines = done.stdout.decode().splitlines()
    if lines[-1:] != ["finished"]:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return f"cannot start ({last_words or f'exit status {done.returncode}'})"
    escapes = lines[:-1] + changed
    return f"let a process {', '.join(escapes)}" if escapes else ""


def secret_folders(course: Course) -> tuple[Path, ...]:
    """Return the course, its exchange and the staff's packages, which hold the solutions too."""
    folders = [course.root, Path(course.config.Exchange.get("root", course.root))]
    for name in ("autograder", "pac_tools"):
        folders += [folder / name for folder in [PACKAGE.parent, *SITE_PACKAGES]]
        folders += [found for p in PREFIXES for found in p.glob(f"lib/*/*-packages/{name}")]
    return tuple(sorted({folder.resolve() for folder in folders if folder.is_dir()}))


def bubblewrap(access: Access) -> list[str]:
    """Return bubblewrap's command line, which mounts only the allowed folders."""
    mounts = {path: ["--ro-bind", path, path] for path in access.readable}
    covered = {
        view / secret.relative_to(view.resolve())
        for secret in access.secrets
        for view in mounts
        if secret.is_relative_to(view.resolve())
    }
    mounts |= {path: ["--tmpfs", path] for path in covered}
    for inside, outside in [("/tmp", "tmp"), ("/dev/shm", "tmp"), (str(access.scratch), ".")]:
        mounts[Path(inside)] = ["--bind", access.scratch / outside, inside]
    options = [option for path in sorted(mounts) for option in mounts[path]]
    options += [option for path in [*covered, "/dev", "/"] for option in ("--remount-ro", path)]
    folders = [*os.get_exec_path(), sysconfig.get_path("scripts"), "/usr/local/bin", "/usr/bin"]
    found = shutil.which("bwrap", path=os.pathsep.join(folders))  # the process has another PATH
    return [os.path.abspath(found) if found else "bwrap", *BWRAP.split(), *map(str, options)]


def landlock(access: Access) -> dict[str, list[Path]]:
    """Return the paths that Landlock lets a process read, list and write."""

    def without_secrets(path: Path) -> Iterator[Path]:  # Landlock has no rule that denies
        if not any(secret.is_relative_to(path) for secret in access.secrets):
            yield path
        elif path not in access.secrets:
            for part in path.iterdir():
                if not part.is_symlink():  # a rule for a link would open up what it leads to
                    yield from without_secrets(part)

    readable = {path.resolve() for path in [*access.readable, *map(Path, LINUX.split())]}
    return {
        "read": [part for path in readable for part in without_secrets(path)],
        "list": SITE_PACKAGES,  # an import lists them, and they may have been split up
        "write": [access.scratch, Path("/dev/null")],
    }


def seatbelt(access: Access) -> list[str]:
    """Return sandbox-exec's command line. It has not been run on a Mac, and rests on the trial."""
    framework = [prefix / part for prefix in PREFIXES for part in ("Python", "Resources")]
    readable = [*access.readable, *framework, *map(Path, MACOS.split())]
    read = "file-read-data file-read-xattr file-map-executable"
    rights = {path.resolve(): f"allow {read}" for path in readable}
    rights |= dict.fromkeys(access.secrets, f"deny {read}")
    rights[access.scratch] = f"allow {read} file-write*"
    # The last rule that matches wins, so a folder comes before what lies inside it.
    profile, paths = Path(__file__).with_name("seatbelt.sb").read_text(), []
    for number, path in enumerate(sorted(rights)):
        profile += f'({rights[path]} (subpath (param "P{number}")))\n'
        paths += ["-D", f"P{number}={path}"]
    return ["/usr/bin/sandbox-exec", "-p", profile, *paths]


RULES = {"bubblewrap": bubblewrap, "landlock": landlock, "seatbelt": seatbelt}
