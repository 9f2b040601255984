"""The look that all figures share."""

import base64
import io
from html import escape
from typing import Any

import matplotlib as mpl
import matplotlib.figure
import numpy as np
from cycler import cycler
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.layout_engine import ConstrainedLayoutEngine

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, RED, GREEN, ORANGE, PURPLE = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7"
GREY, INK = "#8A8A8A", "#222222"

mpl.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=[BLUE, RED, GREEN, ORANGE, PURPLE, INK])
        + cycler(linestyle=["-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1))]),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 11,
        "figure.figsize": (7, 3.4),
        "font.size": 10,
        "legend.frameon": False,
        "lines.linewidth": 1.8,
    }
)


class Figure(matplotlib.figure.Figure):
    """A figure that shows itself in a notebook, along with a description in words."""

    alt = ""

    def encoded(self, dpi: int = 130) -> str:
        """The figure as a PNG, in base 64."""
        self.set_dpi(dpi)
        return _png(FigureCanvasAgg(self), compress_level=6)

    def html(self, png: str) -> str:
        """An <img> element for the result of `encoded`, with the description as its alt text."""
        width, height = 100 * self.get_size_inches()
        return (
            f'<img src="data:image/png;base64,{png}" alt="{escape(self.alt)}" '
            f'width="{width:.0f}" height="{height:.0f}" decoding="sync" '
            'style="max-width: 100%; height: auto">'
        )

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # JupyterLab shows the HTML, and would give a bare PNG no alt text. PDFs need the PNG.
        png = self.encoded()
        data = {"text/html": self.html(png), "image/png": png, "text/plain": self.alt}
        return data, {"image/png": {"alt": self.alt, "width": round(100 * self.get_figwidth())}}


class Flipbook:
    """Turns one figure after another into a PNG, for a picture that follows a control.

    To lay a figure out takes as long as to draw it. So each has its axes where the last one had
    them, for as long as its labels fit. That also keeps the axes from jumping about.
    """

    def __init__(self, dpi: int) -> None:
        self.dpi = dpi
        self.canvas = FigureCanvasAgg(Figure())  # it remembers the text that it has measured

    def encoded(self, fig: Figure) -> str:
        """The next figure as a PNG, in base 64."""
        last, self.canvas.figure = self.canvas.figure, fig
        fig.set_canvas(self.canvas)
        fig.set_dpi(self.dpi)
        layout = fig.get_layout_engine()
        if isinstance(layout, ConstrainedLayoutEngine) and _outline(fig) == _outline(last):
            fig.set_layout_engine("none")
            for axes, before in zip(fig.axes, last.axes, strict=True):
                axes.set_position(before.get_position(original=True))
                axes.set_in_layout(True)
            png = _png(self.canvas, compress_level=1)
            if _labels_fit(fig):
                return png
            fig.set_layout_engine(layout)
        return _png(self.canvas, compress_level=1)


def _png(canvas: FigureCanvasAgg, compress_level: int) -> str:
    """savefig would draw the figure twice."""
    buffer, options = io.BytesIO(), {"compress_level": compress_level}
    canvas.print_png(buffer, metadata={"Software": None}, pil_kwargs=options)
    return base64.b64encode(buffer.getvalue()).decode()


def _outline(fig: matplotlib.figure.Figure) -> list[Any]:
    """What two figures must share for one's layout to serve the other."""
    specs = [axes.get_subplotspec() for axes in fig.axes]
    return [*fig.get_size_inches(), *(spec and spec.get_geometry() for spec in specs)]


def _labels_fit(fig: Figure) -> bool:
    """Whether all that stands around the axes, as last drawn, is inside the figure and off them."""
    pixels = np.asarray(fig.canvas.buffer_rgba())  # type: ignore[attr-defined]
    if any(edge.min() < 255 for edge in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1])):
        return False
    labels = [axis.label for axes in fig.axes if axes.axison for axis in (axes.xaxis, axes.yaxis)]
    boxes = [each.get_window_extent() for each in labels if each.get_text()]
    boxes += [legend.get_window_extent() for legend in fig.legends]
    frames = [axes.bbox for axes in fig.axes]
    return all(
        fig.bbox.count_contains(box.corners()) == 4 and not box.count_overlaps(frames)
        for box in boxes
    )


def figure(
    alt: str, *, columns: int = 1, rows: int = 1, height: float = 3.4, **options: Any
) -> tuple[Figure, Any]:
    """A new figure and its axes. `alt` says what it shows, for readers who cannot see it."""
    fig = Figure(figsize=(7.6, height), layout="constrained")
    fig.alt = alt
    return fig, fig.subplots(rows, columns, **options)
