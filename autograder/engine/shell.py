"""The program that a kernel runs: it enters its sandbox, then runs a student's cells in IPython.

On Linux it starts once, as the fork server, which loads the libraries for all kernels. That
process is told nothing of any course, and runs no student's code. Kernels get a copy of this file,
so it imports no part of `autograder`.

It differs from a Jupyter kernel where the grader's machine differs from the student's: every figure
is drawn inline, and an import or a magic that fails does not stop its cell.
"""

import base64
import builtins
import contextlib
import dis
import gc
import json
import os
import queue
import re
import signal
import socket
import sys
import tempfile
import threading
import traceback
from importlib import import_module
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import IPython
import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pac_runner as runner  # the copy of checks/runner.py
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import print_figure
from matplotlib.figure import Figure
from traitlets.config import Config

MARK = "\x1epac\x1e"  # in the output, it starts a message; all else is printed text
MOST_DPI = 150
PRELOADED = "pac_lib.handin pac_enter landlockpy pyseccomp"
MACHINERY = (str(Path(IPython.__file__).parent), __file__)  # left out of tracebacks
DRAWN: WeakKeyDictionary[Figure, None] = WeakKeyDictionary()  # a set that keeps its order


def main() -> None:
    """Fork if this is the server, and then be a kernel."""
    shell = start()
    if "server" in sys.argv:
        print_figure(Figure().subplots().figure, "png")  # so that no kernel loads what it needs
        for name in PRELOADED.split():
            with contextlib.suppress(Exception):  # a kernel that needs it fails, and says why
                import_module(name)
        gc.freeze()
        serve_forks()
    gc.enable()
    confine(**json.loads(sys.stdin.readline()))
    shell.serve()


def serve_forks() -> None:
    """Fork whenever the grader sends two pipes. Only a child returns, with those as its own."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    control = socket.socket(fileno=os.dup(0))
    while pipes := socket.recv_fds(control, 1, 2)[1]:
        if not (child := os.fork()):
            for number, pipe in enumerate([*pipes, pipes[1]]):
                os.dup2(pipe, number)
        for pipe in pipes:
            os.close(pipe)
        if not child:
            control.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return os.setsid()
        control.send(str(child).encode())
    os._exit(0)


def confine(environment: dict[str, str], limits: dict[str, int], sandbox: Any = None) -> None:
    """Move into this kernel's own folder and sandbox, and set its hard limits."""
    os.environ.update(environment)
    os.chdir(environment["HOME"])
    tempfile.tempdir = None
    sys.path_importer_cache.clear()  # it lists folders that are about to be hidden
    if sandbox:
        import_module("pac_enter").enter(*sandbox)
    for name, value in limits.items():
        with contextlib.suppress(ImportError, ValueError):  # the system has none, or a lower one
            resource = import_module("resource")
            resource.setrlimit(getattr(resource, name), (value, value))


def listen(pipe: int, requests: queue.Queue[dict[str, Any]]) -> None:
    """Pass requests on. When the grader is gone, if only by kill -9, end all that runs here."""
    with open(pipe, "rb") as lines:
        for line in lines:
            requests.put(json.loads(line))
    os._exit(1) if sys.platform == "win32" else os.killpg(0, signal.SIGKILL)


def start() -> "Shell":
    """Make this process's shell, and send all that it would display to the grader."""
    shell: Any = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.input_transformers_cleanup.append(shell.drop_unknown_cell_magic)
    shell.displayhook.write_format_data = lambda data, _: shell.send("execute_result", data=data)
    shell.display_pub.publish = lambda data, *_, **__: shell.send("display_data", data=data)
    shell.displayhook.write_output_prompt = shell.display_pub.clear_output = _do_nothing
    shell.display_formatter.ipython_display_formatter.for_type(Figure, show_figure)
    shell.events.register("post_execute", show_figures)
    plt.switch_backend(matplotlib.rcParams["backend"])
    matplotlib.use = plt.switch_backend = shell.enable_gui = _do_nothing
    Figure.show, plt.show = show_figure, show_figures  # type: ignore[method-assign, assignment]
    shell.enable_matplotlib = lambda gui=None: ("inline", "inline")
    shell.showsyntaxerror = shell.showindentationerror = lambda *_, **__: shell.showtraceback()
    shell.ask_exit, builtins.input = sys.exit, _refuse_input
    return shell


def show_figure(figure: Figure, warn: bool = True) -> None:
    """Display a figure as a PNG, whatever format the student chose."""
    picture = print_figure(figure, "png", base64=True, dpi=min(figure.dpi, MOST_DPI))
    figure.stale, DRAWN[figure] = False, None
    Shell.instance().send("display_data", data={"text/plain": repr(figure), "image/png": picture})


def show_figures(*_: Any, **__: Any) -> None:
    """Display each figure that is new, or that has changed since it was displayed."""
    for figure in [*DRAWN, *map(plt.figure, plt.get_fignums())]:
        if figure.stale or figure not in DRAWN:
            show_figure(figure)
    plt.close("all")


class Shell(InteractiveShell):
    """IPython, with its outputs and errors sent to the grader."""

    def serve(self) -> None:
        """Answer the grader's requests for ever. Both come as lines of JSON."""
        requests: queue.Queue[dict[str, Any]] = queue.Queue()
        threading.Thread(target=listen, args=(os.dup(0), requests), daemon=True).start()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.messages, printed = os.fdopen(os.dup(1), "wb"), os.dup(1)
        self.printed = sys.stdout = sys.stderr = os.fdopen(printed, "w", 1, "utf-8", "replace", "")
        self.saved_names: dict[int, dict[str, Any]] = {}
        sys.path.insert(0, "")  # the week's helper modules
        runner.seed()
        self.send("done")
        while True:
            self.send("done", **self.answer(requests.get()))

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        """Do what the grader asks, and return the fields of its `Reply`."""
        match request:
            case {"code": code}:
                if not self.run_cell(code, store_history=True).success:
                    return {"bound": list(self.user_ns)}
            case {"save": number}:
                self.saved_names[number] = dict(self.user_ns)
            case {"restore": number}:
                self.user_ns.clear()
                self.user_ns.update(self.saved_names.pop(number))
            case {"forget": True}:
                self.reset(new_session=False)
                np.seterr(all="warn", under="ignore")
            case {"probe": name, "cases": cases, "files": files, "of": week}:
                folder = Path(tempfile.mkdtemp(dir=os.environ["TMPDIR"]))
                for path, data in files.items():
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).write_bytes(base64.b64decode(data))
                record = runner.run(name, cases, folder / f"staff/{week}/probes.py", self.user_ns)
                plt.close("all")
                return {"record": record}
        return {}

    def send(self, kind: str, **content: Any) -> None:
        self.printed.flush()
        message = json.dumps([kind, content], default=_as_text)
        self.messages.write(f"{MARK}{message}\n".encode())
        self.messages.flush()

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run one of a cell's statements, and return whether the cell stops there."""
        if not await super().run_code(code_obj, result, async_=async_):
            return False
        imports = any(step.opname == "IMPORT_NAME" for step in dis.get_instructions(code_obj))
        if not imports and "run_line_magic" not in code_obj.co_names:
            return True
        print("The grader went on without that line.")
        result.error_in_exec = None
        return False

    def drop_unknown_cell_magic(self, lines: list[str]) -> list[str]:
        """Run the cell without the magic of an extension that is not installed here."""
        magic = re.match(r"%%(\w+)", lines[0]) if lines else None
        return lines[1:] if magic and not self.find_cell_magic(magic[1]) else lines

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        error: Any = exc_tuple[1] if exc_tuple else sys.exception()
        frames = traceback.extract_tb(error.__traceback__)
        lines = traceback.format_list([f for f in frames if not f.filename.startswith(MACHINERY)])
        lines = [line.rstrip() for line in lines + traceback.format_exception_only(error)]
        value = error.msg if isinstance(error, SyntaxError) else str(error)
        self.send("error", ename=type(error).__name__, evalue=value, traceback=lines)


def _do_nothing(*_: Any, **__: Any) -> None:
    pass


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def _refuse_input(prompt: object = "") -> str:
    raise EOFError("input() has nobody to ask while a notebook is graded")
