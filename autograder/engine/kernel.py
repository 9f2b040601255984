"""Send code to a kernel (IPython in a sandboxed process), and stop it if it passes a limit."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbformat import NotebookNode

from autograder.checks.exercise import Exercise
from autograder.engine.outputs import error_output, errors_in, keep
from autograder.engine.reading import Ungradable
from autograder.engine.sandbox import ENDED, LOOK_EVERY, SUBMISSION_SECONDS, Meter, Sandbox

MARK = b"\x1epac\x1e"  # as in `shell`, which only a kernel imports
SELF_CHECK_SECONDS, CELL_SECONDS = 10, 60
MOST_RESTARTS, LONGEST_MESSAGE = 25, 200 * 10**6
NO_START = (
    "Python did not start for grading ({}). The fault is in this machine's installation "
    "or in c.Limits, not in the notebook; see the last section of docs/grading.md"
)


@dataclass
class Reply:
    """A kernel's reply to one request: its outputs, and whether it finished.

    `stopped` says that the cell did not finish, and `bound` then lists the names that exist.
    A `fault` says why the kernel is lost, in words that follow "the cell".
    """

    outputs: list[NotebookNode] = field(default_factory=list)
    record: str = ""
    stopped: bool = False
    bound: frozenset[str] = frozenset()
    fault: str = ""

    @property
    def error(self) -> str:
        """The last error, as "Name: text"."""
        return next(reversed(errors_in(self.outputs)), "")


class Kernel:
    """One sandboxed IPython process, with a fresh folder. Its first request must be `settings`."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.folder = TemporaryDirectory(prefix="pac-", ignore_cleanup_errors=True)
        scratch = Path(self.folder.name).resolve() / "scratch"
        self.process, self.settings = sandbox.start(scratch)
        self.meter, self.stop = Meter(self.process.pid, scratch, sandbox.limits), sandbox.stop

    def ask(self, request: dict[str, Any], seconds: float) -> Reply:
        """Send one of the requests that `shell` knows, and wait for the reply or for a limit."""
        reply = Reply()
        self.meter.allow(seconds)
        self.talk = threading.Thread(target=self._talk, args=(request, reply), daemon=True)
        self.talk.start()
        while self.talk.is_alive() and not reply.fault:
            self.talk.join(LOOK_EVERY)
            if self.stop.is_set():
                raise Ungradable("grading was interrupted")
            if breach := self.meter.breach():
                reply.fault = breach
        if reply.error.startswith("MemoryError"):
            reply.fault = self.meter.out_of_memory  # what it took would starve the later cells
        return reply

    def close(self) -> None:
        """End the process with all that it has started, and remove its folder."""
        self.meter.kill()
        self.talk.join(5)
        if not self.talk.is_alive():  # or closing would wait for it
            with contextlib.suppress(OSError), self.process.stdout:
                self.process.stdin.close()
        self.folder.cleanup()

    def _talk(self, request: dict[str, Any], reply: Reply) -> None:
        """Fill in the reply. This has a thread of its own, since a pipe may block for ever."""
        with contextlib.suppress(OSError):  # reading finds the process gone, and its last words
            self.process.stdin.write(json.dumps(request, default=str).encode() + b"\n")
            self.process.stdin.flush()
        printed = bytearray()
        while True:
            line = self.process.stdout.readline(LONGEST_MESSAGE)
            text, _, message = line.partition(MARK)
            printed += text
            if printed and (message or not line or len(printed) > 2**20):
                keep(reply.outputs, "stream", {"text": printed.decode(errors="replace")})
                printed.clear()
            if not line:
                reply.fault = reply.fault or ENDED
            if not line or (message and _is_last(message, reply)):
                return


def _is_last(message: bytes, reply: Reply) -> bool:
    """Add a message to the reply, and return whether that ends it."""
    try:
        kind, content = json.loads(message)
        if kind != "done":
            keep(reply.outputs, kind, content)
            return False
        reply.record, reply.stopped = str(content.get("record", "")), "bound" in content
        reply.bound = frozenset(content.get("bound", ()))
    except Exception:  # it comes from the student's process, so it may hold anything
        garbled = f"showed over {LONGEST_MESSAGE // 10**6} MB at once, or garbled its output"
        reply.fault = reply.fault or garbled
    return True


class Session:
    """The kernel of one submission. If it dies, a new one is started and earlier cells are rerun.

    Time limits are given before `c.Limits.time_factor` applies.
    """

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.kernel: Kernel | None = None
        self.history: list[tuple[dict[str, Any], float]] = []
        self.spent: list[float] = []  # processor seconds of each kernel that is gone

    def run(self, code: str, seconds: float = CELL_SECONDS) -> Reply:
        """Run a cell."""
        return self._ask_and_keep({"code": code}, seconds)

    def save(self, number: int) -> None:
        """Remember, under a number, what each name stands for now."""
        self._ask_and_keep({"save": number}, CELL_SECONDS)

    def restore(self, number: int) -> None:
        """Give the names their saved values. What was saved or run since then is forgotten."""
        if (step := ({"save": number}, CELL_SECONDS)) in self.history:  # or the kernel died saving
            del self.history[self.history.index(step) + 1 :]
            self._ask({"restore": number})

    def probe(self, exercise: Exercise) -> Reply:
        """Call an exercise's function on the hidden inputs."""
        return self._ask(self.sandbox.probe_requests[exercise.name], exercise.seconds)

    def forget(self) -> None:
        """Go on as if no code had run."""
        self.history = []
        self._ask({"forget": True})

    def close(self) -> None:
        """End the present kernel. The next request starts another."""
        if self.kernel:
            self.kernel.close()
            self.spent.append(self.kernel.meter.spent)
        self.kernel = None

    def _ask_and_keep(self, request: dict[str, Any], seconds: float) -> Reply:
        if not (reply := self._ask(request, seconds)).fault:
            self.history.append((request, seconds))
        return reply

    def _ready_kernel(self) -> Kernel:
        while not self.kernel:
            if len(self.spent) >= MOST_RESTARTS:
                raise Ungradable(f"the notebook stopped its kernel {MOST_RESTARTS} times")
            kernel = self.kernel = Kernel(self.sandbox)
            if (reply := kernel.ask(kernel.settings, CELL_SECONDS)).fault:
                self.close()
                said = "".join(output.get("text", "") for output in reply.outputs).splitlines()
                raise Ungradable(NO_START.format(" ".join(said[-3:]) or f"it {reply.fault}"))
            for i, (request, seconds) in enumerate(self.history):
                if self._ask(request, seconds).fault:
                    del self.history[i]
                    break
        return self.kernel

    def _ask(self, request: dict[str, Any], seconds: float = CELL_SECONDS) -> Reply:
        kernel, factor = self._ready_kernel(), self.sandbox.limits.time_factor
        if sum(self.spent) + kernel.meter.spent > (most := SUBMISSION_SECONDS * factor):
            raise Ungradable(f"the notebook needs more than {most:g} s in all")
        if (reply := kernel.ask(request, seconds * factor)).fault:
            self.close()
            reply.stopped, reply.bound = True, frozenset()
            reply.outputs.append(error_output("Stopped", f"This cell {reply.fault}."))
        return reply
