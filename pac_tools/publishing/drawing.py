"""Give a lecture controls that move without Python, by drawing a picture for each setting."""

import gc
import io
import itertools
import math
import re
from base64 import b64decode
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from autograder.core.course import Course
from autograder.core.digests import digest
from pac_lib.handin.corrections import cell_text
from pac_lib.widgets import Explorer
from pac_tools.publishing.chapters import Chapter
from pac_tools.publishing.files import Files
from pac_tools.publishing.markup import fill, parse
from pac_tools.publishing.running import IN_KERNEL, run_steps

Labels = dict[str, list[str]]  # the options of each control, by its name
MOST_FRAMES = 100  # for one set of controls
DPI, FRAMES = 130, "application/x.pac-frames+json"
NO_RESULTS = "\n%config InteractiveShell.ast_node_interactivity = 'none'"  # the notebook has them
NOT_RUN = {"raises-exception", "not-for-frames"}

_widgets: list[ipywidgets.Widget] = []  # that the lecture has made since frames were last drawn


def add_frames(course: Course, chapter: Chapter) -> None:
    """Run the lecture as far as its last controls, and put frames in the place of their stills."""
    if not (controls := {cell.number: cell for cell in chapter.cells if cell.kind == "controls"}):
        return
    steps = [(chapter.path, IN_KERNEL.format("drawing", "watch()") + NO_RESULTS)]
    paragraph = ""
    for number, cell in enumerate(chapter.notebook["cells"][: max(controls)], 1):
        place, tags = f"Cell {number} of {chapter.path}", cell.get("metadata", {}).get("tags", [])
        if cell["cell_type"] != "code":
            paragraph = cell_text(cell).strip().rpartition("\n\n")[2].replace("{,}", ",")
        elif NOT_RUN.isdisjoint(tags):
            steps.append((place, cell_text(cell)))
        if number in controls:
            asked = re.findall(r"\d+(?:[.,]\d+)*", paragraph)
            call = f"show_frames({tags}, {asked}, {MOST_FRAMES})"
            steps.append((place, IN_KERNEL.format("drawing", call)))
    results = run_steps(course, f"frames/{chapter.name}", steps)
    drawn = [out["data"][FRAMES] for out in sum(results, []) if FRAMES in out.get("data", {})]
    for each, (html, files) in zip(controls.values(), drawn, strict=True):
        soup = parse(each.html)
        for still in soup.select(".still"):
            still.decompose()
        each.html = str(soup) + html
        chapter.files |= {name: b64decode(data) for name, data in files.items()}


def watch() -> None:
    """In the lecture's kernel: note each widget that is made from now on."""
    ipywidgets.Widget.on_widget_constructed(_widgets.append)
    gc.freeze()  # drawing makes much garbage, and the libraries need not be searched for it


def show_frames(tags: list[str], asked: list[str], most: int) -> None:
    """In the lecture's kernel: display the HTML and the frames of the newest controls."""
    words = [tag.split(":")[1].split() for tag in tags if re.match(r"frames: *\S", tag)]
    tagged, files = {name: labels for name, *labels in words}, Files()
    explorers = [widget for widget in _widgets if isinstance(widget, Explorer)]
    _widgets.clear()
    html = "".join(_draw(each, files, tagged, asked, most) for each in explorers)
    display({FRAMES: [html, files]}, raw=True)  # Jupyter sends bytes as base64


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
