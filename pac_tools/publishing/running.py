"""Run the course's code for pictures: a frame for each setting of a control, or a deck's figures.

It runs in a process of its own, and only if it, or a file that it reads, has changed.
"""

import gc
import io
import itertools
import json
import math
import multiprocessing
import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
import matplotlib
import numpy as np
import psutil
from IPython.core.interactiveshell import InteractiveShell
from jupyter_client.jsonutil import json_default
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image
from traitlets.config import Config

from autograder.core.course import Course, CourseError
from autograder.core.digests import digest
from pac_lib.widgets import Explorer
from pac_tools.publishing.chapters import Chapter
from pac_tools.publishing.files import Files, cached
from pac_tools.publishing.markup import fill, parse
from pac_tools.release.links import source

Step = tuple[str, partial[Any]]  # a place, such as a cell, and what the process is to do for it
SECONDS_FOR_A_STEP = 1200
READING = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
FILE_NAME = re.compile(r"""["']([^"'\n]{1,200}\.\w+)["']""")
# Loading the libraries takes longer than most decks' code. Only on Linux do they survive a fork.
PROCESSES = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
PROCESSES.set_forkserver_preload([__name__, "scipy.stats"])
Labels = dict[str, list[str]]  # the options of each control, by its name
MOST_FRAMES = 100  # for one set of controls
DPI = 130
NOT_RUN = {"raises-exception", "not-for-frames"}

_read: set[str] = set()  # the files that this process's code has opened or named
_widgets: list[ipywidgets.Widget] = []  # that the lecture has made since frames were last drawn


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
        process, results = psutil.Process(pool.submit(_start_process, folder).result()), []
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


def _start_process(folder: Path) -> int:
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
    ipywidgets.Widget.on_widget_constructed(_widgets.append)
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


def add_frames(course: Course, chapter: Chapter) -> None:
    """Run the lecture as far as its last controls, and put frames in the place of their stills."""
    if not (controls := {cell.number: cell for cell in chapter.cells if cell.kind == "controls"}):
        return
    steps: list[Step] = []
    paragraph = ""
    for number, cell in enumerate(chapter.notebook["cells"][: max(controls)], 1):
        place, tags = f"Cell {number} of {chapter.path}", cell.get("metadata", {}).get("tags", [])
        if cell["cell_type"] != "code":
            paragraph = source(cell).strip().rpartition("\n\n")[2].replace("{,}", ",")
        elif NOT_RUN.isdisjoint(tags):
            steps.append((place, partial(run_cell, source(cell), shows_result=False)))
        if number in controls:
            asked = re.findall(r"\d+(?:[.,]\d+)*", paragraph)
            steps.append((place, partial(_draw_new_controls, tags, asked, MOST_FRAMES)))
    results = run_steps(course, f"frames/{chapter.name}", steps)
    drawn = [result for result in results if isinstance(result, tuple)]
    for each, (html, files) in zip(controls.values(), drawn, strict=True):
        soup = parse(each.html)
        for still in soup.select(".still"):
            still.decompose()
        each.html = str(soup) + html
        chapter.files |= files


def _draw_new_controls(tags: list[str], asked: list[str], most: int) -> tuple[str, Files]:
    words = [tag.split(":")[1].split() for tag in tags if re.match(r"frames: *\S", tag)]
    tagged, files = {name: labels for name, *labels in words}, Files()
    explorers = [widget for widget in _widgets if isinstance(widget, Explorer)]
    _widgets.clear()
    return "".join(_draw(each, files, tagged, asked, most) for each in explorers), files


def _draw(explorer: Explorer, files: Files, tagged: Labels, asked: list[str], most: int) -> str:
    """The HTML of one set of controls. Its frames join `files`."""
    controls = explorer.controls
    if unknown := tagged.keys() - controls.keys():
        raise ValueError(f"a tag names {min(unknown)!r}; the controls are {', '.join(controls)}")
    options = {name: _options(control) for name, control in controls.items()}
    starts = {name: _start(each) for name, each in controls.items()}
    labels = {name: list(options[name]) for name in controls}
    labels |= {name: _tagged(labels[name], starts[name], tagged[name]) for name in tagged}
    labels = thinned(labels, starts, asked, most)
    frames, canvas = [], FigureCanvasAgg()  # it remembers the texts that it has typeset
    for setting in itertools.product(*labels.values()):
        values = {name: options[name][label] for name, label in zip(labels, setting, strict=True)}
        canvas.figure = figure = explorer.draw(**values)
        figure.set_dpi(DPI)
        figure.set_canvas(canvas)
        pixels, size = canvas.print_to_buffer()  # savefig would draw it twice
        picture = Image.frombytes("RGBA", size, pixels).convert("RGB")
        picture.save(packed := io.BytesIO(), "webp", lossless=True, method=1, quality=20)
        files[file := f"frames/{digest(packed.getvalue())[:16]}.webp"] = packed.getvalue()
        frames.append((file, figure.alt, list(setting)))
    shown = {"controls": controls, "options": options, "labels": labels, "starts": starts}
    return fill("controls.html", frames=frames, size=size, **shown)


def _options(control: Any) -> dict[str, Any]:
    """Each label with its value. A control with no options and no range stays where it starts."""
    options = [False, True] if isinstance(control.value, bool) else [control.value]
    if isinstance(control, ipywidgets.IntSlider | ipywidgets.FloatSlider):
        values = np.arange(control.min, control.max + control.step / 2, control.step).round(9)
        options = sorted({control.value, *values.tolist()})
    options = getattr(control, "options", options)
    return dict(each if isinstance(each, tuple) else (str(each), each) for each in options)


def _start(control: Any) -> str:
    """The label of its value. A slider's own `label` is empty until it leaves its first option."""
    has_options = hasattr(control, "index")
    return list(_options(control))[control.index] if has_options else str(control.value)


def _tagged(labels: list[str], start: str, wanted: list[str]) -> list[str]:
    plain = [label.replace(",", "") for label in labels]  # a tag cannot hold a comma
    if unknown := set(wanted) - set(plain):
        raise ValueError(f"a tag asks for {min(unknown)}, which is not among {' '.join(plain)}")
    chosen = {label for label in labels if label.replace(",", "") in wanted}
    return [label for label in labels if label in _movable(labels, start, chosen)]


def _movable(labels: list[str], start: str, wanted: set[str]) -> set[str]:
    """The start and the wanted labels, or else its neighbour, so that the control still moves."""
    kept = {start, *wanted.intersection(labels)}
    return kept if len(kept) > 1 else set(labels[max(labels.index(start) - 1, 0) :][:2])


def thinned(labels: Labels, starts: dict[str, str], asked: list[str], most: int) -> Labels:
    """No more than `most` settings, by dropping every other option of the longest control.

    A control keeps its start and one more. Its ends, and what the text asks for, go last.
    """
    labels = dict(labels)
    for numbers, ends in ((asked, True), (asked, False), ([], False)):
        kept = {
            name: _movable(row, starts[name], {*numbers, *[row[0], row[-1]] * ends})
            for name, row in labels.items()
        }
        while math.prod(map(len, labels.values())) > most:
            spare = {name: [x for x in labels[name] if x not in kept[name]] for name in labels}
            if not any(spare.values()):
                break
            longest = max(filter(spare.get, labels), key=lambda name: len(labels[name]))
            labels[longest] = [x for x in labels[longest] if x not in spare[longest][::2]]
    return labels
