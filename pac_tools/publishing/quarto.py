"""Finding and running Quarto, which is optional: only publishing and printing need it."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from autograder.core.course import CourseError, write_atomically
from pac_tools.publishing.files import PACKAGE, Files, read_folder

OLDEST = (1, 9)
INSTALL = (
    "Install version 1.9 or newer from https://quarto.org/docs/get-started/, or with "
    "`conda install -c conda-forge quarto`, and check that `quarto --version` works here."
)
LINES_SHOWN = 25


def quarto_version() -> str:
    """The version of the Quarto on PATH. If none works, the error says how to get one."""
    if not (program := shutil.which("quarto")):
        raise CourseError(f"This command needs Quarto, which is not on your PATH. {INSTALL}")
    answer = subprocess.run([program, "--version"], capture_output=True, text=True)
    if not (version := re.match(r"(\d+)\.(\d+)", answer.stdout)):
        raise CourseError(f"{program} does not start: {answer.stderr.strip()}\n{INSTALL}")
    if (int(version[1]), int(version[2])) < OLDEST:
        raise CourseError(f"{program} is Quarto {version[0]}, which is too old. {INSTALL}")
    return answer.stdout


def render(files: Files, *commands: str) -> Files:
    """Run Quarto's commands in a folder of these files and assets/. Return what it then holds."""
    with tempfile.TemporaryDirectory(prefix="pac-publish-") as folder:
        for name, data in (read_folder(PACKAGE, "assets/**/*") | files).items():
            write_atomically(Path(folder, name), data)
        for command in (["quarto", *shlex.split(each)] for each in commands):
            plain = os.environ | {"NO_COLOR": "1"}
            done = subprocess.run(command, cwd=folder, env=plain, input=b"", capture_output=True)
            if done.returncode:
                said = done.stderr.decode(errors="replace").partition("Stack trace:")[0].strip()
                ending = "\n".join(said.splitlines()[-LINES_SHOWN:])
                raise CourseError(f"`quarto {command[1]}` failed:\n{ending}")
        return read_folder(Path(folder))


def site_in(project: Files) -> Files:
    """The site in a project that Quarto has rendered."""
    names = [name for name in project if name.startswith("_site/") and not name.endswith(".map")]
    return {name.removeprefix("_site/"): project[name] for name in names}
