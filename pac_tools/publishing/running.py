"""Run a lecture's or a deck's code in a Jupyter kernel, unless the last result still holds."""

import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

from IPython.display import display
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from autograder.core.course import Course, explained
from autograder.engine.outputs import errors_in
from pac_tools.publishing.files import cached

Step = tuple[str, str]  # a place, such as a cell, and its code
SECONDS_FOR_A_STEP = 1200
FILE_NAME = re.compile(r"""["']([^"'\n]{1,200}\.\w+)["']""")
READING = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
IN_KERNEL = "from pac_tools.publishing import {0} as _ours; _ours.{1}"  # a module, and a call
_read: set[str] = set()  # in a kernel, the files that it has opened


def run_steps(course: Course, job: str, steps: list[Step]) -> list[Any]:
    """Each step's outputs in course/, or those of last time if all that they read is unchanged."""
    folder, code = course.root / "course", [source for _, source in steps]

    def run() -> tuple[list[Any], dict[str, str]]:
        first, last = [(job, IN_KERNEL.format("running", call)) for call in ("watch()", "tell()")]
        _, *outputs, ending = _in_kernel(folder, [first, *steps, last])
        [told] = [each for each in ending if "data" in each]  # a thread may still be printing
        # A library in C reads without Python's knowing, so the files that the code names count too.
        names = told["data"]["application/json"] + FILE_NAME.findall("\n".join(code))
        paths = {os.path.normpath(folder / name) for name in names} - {str(folder)}
        return outputs, {p: _state(p) for p in paths if not re.match("/(proc|sys|dev)/", p)}

    def is_fresh(result: Any) -> bool:
        return all(_state(path) == then for path, then in result[1].items())

    return cached(course, job, (folder, code), run, is_fresh)[0]


def _in_kernel(folder: Path, steps: list[Step]) -> list[Any]:
    notebook = new_notebook(cells=[new_code_cell(source) for _, source in steps])
    # The user's own kernels, IPython profile and Matplotlib backend must not change the site.
    ours = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    env = os.environ | {"IPYTHONDIR": str(folder.parent / ".pac/ipython"), "MPLBACKEND": "inline"}
    client = NotebookClient(notebook, ours, timeout=SECONDS_FOR_A_STEP, allow_errors=True)
    client.shutdown_kernel = "immediate"  # or the workers that a lecture started are waited for
    with client.setup_kernel(cleanup_kc=True, cwd=folder, env=env, stdout=DEVNULL, stderr=DEVNULL):
        for number, (place, _) in enumerate(steps):
            with explained(f"{place} failed when it was run", RuntimeError, TimeoutError):
                if errors := errors_in(client.execute_cell(notebook.cells[number], number).outputs):
                    raise RuntimeError(errors[0])
    return json.loads(json.dumps([cell.outputs for cell in notebook.cells]))


def watch() -> None:
    """In a kernel: note each file that is opened from now on."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event in READING and isinstance(arguments[0], str | os.PathLike):
            _read.add(os.path.abspath(arguments[0]))

    sys.addaudithook(note)


def tell() -> None:
    """In a kernel: display those files, and its modules. Every import lists sys.path's folders."""
    modules = [vars(module).get("__file__") for module in list(sys.modules.values()) if module]
    display({"application/json": [*{*_read, *modules} - {None, *sys.path}]}, raw=True)


def _state(path: str) -> str:
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return f"{status.st_size} {status.st_mtime_ns}"
    return "missing"
