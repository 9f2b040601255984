"""Run a lecture's or a deck's code in a process of its own, unless the last result still holds."""

import gc
import io
import json
import multiprocessing
import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
import psutil
from IPython.core.interactiveshell import InteractiveShell
from jupyter_client.jsonutil import json_default
from traitlets.config import Config

from autograder.core.course import Course, CourseError
from pac_tools.publishing.files import cached

Step = tuple[str, partial[Any]]  # a place, such as a cell, and what the process is to do for it
SECONDS_FOR_A_STEP = 1200
READING = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
FILE_NAME = re.compile(r"""["']([^"'\n]{1,200}\.\w+)["']""")
# Loading the libraries takes longer than most decks' code. Only on Linux do they survive a fork.
PROCESSES = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
PROCESSES.set_forkserver_preload(["pac_tools.publishing.drawing", "scipy.stats"])

_read: set[str] = set()  # the files that this process's code has opened or named


def run_steps(course: Course, job: str, steps: list[Step]) -> list[Any]:
    """What the steps return in course/, or did last time if all that they read is unchanged."""
    folder = course.root / "course"

    def is_fresh(results: list[Any]) -> bool:
        return all(_size_and_time(path) == then for path, then in results[-1].items())

    inputs = folder, [step.args for _, step in steps]
    all_steps = [*steps, (job, partial(_files_read, str(folder)))]
    return cached(course, job, inputs, partial(_in_new_process, folder, all_steps), is_fresh)[:-1]


def _in_new_process(folder: Path, steps: list[Step]) -> list[Any]:
    with ProcessPoolExecutor(1, PROCESSES) as pool:
        process, results = psutil.Process(pool.submit(_start, folder).result()), []
        try:
            for place, step in steps:  # noqa: B007
                results.append(pool.submit(step).result(SECONDS_FOR_A_STEP))
        except Exception as error:
            why = error if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"
            raise CourseError(f"{place} failed when it was run: {why}") from error
        finally:  # or the workers that a lecture started would be waited for
            with suppress(psutil.NoSuchProcess):
                for each in [process, *process.children(recursive=True)]:
                    each.terminate()
    return results


def _start(folder: Path) -> int:
    """Make this process behave as a notebook's kernel does, and return its id."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event in READING and isinstance(arguments[0], str | os.PathLike):
            _read.add(os.path.abspath(arguments[0]))

    os.chdir(folder)
    sys.path.insert(0, "")
    multiprocessing.set_start_method(None, force=True)
    matplotlib.use("inline")
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.enable_gui = shell.displayhook.write_output_prompt = lambda gui=None: None
    gc.freeze()  # drawing makes much garbage, and the libraries need not be searched for it
    sys.addaudithook(note)
    return os.getpid()


def run_cell(code: str, shows_result: bool = True) -> list[dict[str, Any]]:
    """A step that runs a cell, and returns its outputs in a notebook's format."""
    outputs: list[dict[str, Any]] = []

    def show(data: dict[str, Any], *_: Any, **__: Any) -> None:
        outputs.append({"output_type": "stream", "name": "stdout", "text": printed.getvalue()})
        outputs.extend([{"output_type": "display_data", "data": data}] if data else [])
        printed.truncate(printed.seek(0))

    shell: Any = InteractiveShell.instance()
    shell.display_pub.publish = shell.displayhook.write_format_data = show
    shell.display_pub.clear_output = lambda wait=False: outputs.clear()
    _read.update(FILE_NAME.findall(code))  # a library in C reads without Python's knowing
    with redirect_stdout(io.StringIO()) as printed:
        result = shell.run_cell(code, store_history=True, silent=not shows_result)
    if error := result.error_before_exec or result.error_in_exec:
        raise CourseError(f"{type(error).__name__}: {error}")
    show({})
    return json.loads(json.dumps(outputs, default=json_default))


def _files_read(folder: str) -> dict[str, str]:
    """The size and time of each file that this process has read, modules included."""
    modules = [vars(module).get("__file__") for module in list(sys.modules.values()) if module]
    paths = {os.path.abspath(name) for name in [*_read, *modules] if name}
    paths -= {folder, *sys.path}  # every import lists these folders
    return {p: _size_and_time(p) for p in paths if not p.startswith(("/proc/", "/sys/", "/dev/"))}


def _size_and_time(path: str) -> str:
    with suppress(OSError):
        status = os.stat(path)
        return f"{status.st_size} {status.st_mtime_ns}"
    return "missing"
