"""Draws one figure after another quickly, for a picture that follows a control."""

import base64
import io
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from pac_lib._inputs import Array

MOST_STAMPS = 200


class Flipbook:
    """Turns one figure after another into a PNG, and keeps none of them.

    To lay a figure out takes as long as to draw it. So each has its axes where the last one had
    them, for as long as its labels fit. That also keeps the axes from jumping about.
    """

    def __init__(self, dpi: int) -> None:
        self.dpi = dpi
        self.renderers = lru_cache(maxsize=2)(StampingRenderer)
        self.outline: list[Any] = []
        self.places: list[Any] = []

    def encoded(self, fig: Figure) -> str:
        """The next figure as a PNG, in base 64."""
        fig.set_dpi(self.dpi)
        canvas = _Canvas(fig)
        canvas.renderer = self.renderers(*canvas.get_width_height(), self.dpi)
        if not self._draw_as_before(fig):
            canvas.draw()
        self.outline = _outline(fig)
        self.places = [axes.get_position(original=True) for axes in fig.axes]
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba()))
        mode = "RGB" if to_rgba(fig.get_facecolor())[3] == 1 else "RGBA"  # the first packs faster
        picture.convert(mode).save(png := io.BytesIO(), "png", compress_level=1)
        return base64.b64encode(png.getvalue()).decode()

    def _draw_as_before(self, fig: Figure) -> bool:
        """Try the last figure's layout, and say whether it served."""
        layout = fig.get_layout_engine()
        if not isinstance(layout, ConstrainedLayoutEngine) or _outline(fig) != self.outline:
            return False
        fig.set_layout_engine("none")
        for axes, place in zip(fig.axes, self.places, strict=True):
            axes.set_position(place)
            axes.set_in_layout(True)
        fig.canvas.draw()
        fig.set_layout_engine(layout)
        return _labels_fit(fig)


class StampingRenderer(RendererAgg):
    """A renderer that keeps a picture of each text, since most recur in the next figure."""

    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__(width, height, dpi)
        self.stamps = lru_cache(MOST_STAMPS)(self._stamp)

    def draw_text(
        self,
        gc: Any,
        x: Any,
        y: Any,
        s: str,
        prop: Any,
        angle: Any,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        colour = tuple(gc.get_rgb())
        if angle or colour[3] < 1:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        pixels, left, below = self.stamps(s, prop.copy(), ismath, colour)
        self.draw_image(gc, round(x) - left, round(self.height - y) - below, pixels)

    def _stamp(self, text: str, font: Any, ismath: Any, colour: Any) -> tuple[Array, int, int]:
        """Its rows of pixels, from the bottom up, and how far they reach left of and below it."""
        width, height, descent = map(ceil, self.get_text_width_height_descent(text, font, ismath))
        margin = ceil(self.points_to_pixels(font.get_size_in_points()) / 2)  # letters overhang
        sheet = RendererAgg(width + 2 * margin, height + 2 * margin, self.dpi)
        sheet.mathtext_parser = self.mathtext_parser  # which has just parsed this text
        pen = sheet.new_gc()
        pen.set_foreground(colour)
        sheet.draw_text(pen, margin, margin + height - descent, text, font, 0, ismath)
        return np.asarray(sheet.buffer_rgba())[::-1].copy(), margin, margin + descent


class _Canvas(FigureCanvasAgg):
    """A canvas that draws with the renderer that it is given."""

    def get_renderer(self) -> RendererAgg:
        return self.renderer


def _outline(fig: Figure) -> list[Any]:
    """What two figures must share for one's layout to serve the other."""
    specs = [axes.get_subplotspec() for axes in fig.axes]
    return [*fig.get_size_inches(), *(spec and spec.get_geometry() for spec in specs)]


def _labels_fit(fig: Figure) -> bool:
    """Whether all that stands around the axes, as last drawn, is inside the figure and off them."""
    pixels = np.asarray(fig.canvas.buffer_rgba())  # type: ignore[attr-defined]
    if any(edge.min() < 255 for edge in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1])):
        return False
    # An edge may still pass between two words, so whatever can hold words is measured.
    framed = [axes for axes in fig.axes if axes.axison]
    ticks = [tick for axes in framed if not axes.get_ylabel() for tick in axes.get_yticklabels()]
    if any(tick.get_window_extent().x0 < 0 for tick in ticks):
        return False
    labels = [axis.label for axes in framed for axis in (axes.xaxis, axes.yaxis)]
    around = [each.get_window_extent() for each in labels if each.get_text()]
    around += [legend.get_window_extent() for legend in fig.legends]
    texts = [text for axes in fig.axes for text in axes.texts if not text.get_clip_on()]
    boxes = around + [text.get_window_extent() for text in texts]
    frames = [axes.bbox for axes in fig.axes]
    inside = all(fig.bbox.count_contains(box.corners()) == 4 for box in boxes)
    return inside and not any(box.count_overlaps(frames) for box in around)
