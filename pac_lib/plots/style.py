"""The look that all figures share."""

import base64
import io
from html import escape
from typing import Any

import matplotlib as mpl
import matplotlib.figure
from cycler import cycler
from matplotlib.backends.backend_agg import FigureCanvasAgg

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
        png = io.BytesIO()
        FigureCanvasAgg(self).print_png(png, metadata={"Software": None})  # savefig draws twice
        return base64.b64encode(png.getvalue()).decode()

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


def figure(
    alt: str, *, columns: int = 1, rows: int = 1, height: float = 3.4, **options: Any
) -> tuple[Figure, Any]:
    """A new figure and its axes. `alt` says what it shows, for readers who cannot see it."""
    fig = Figure(figsize=(7.6, height), layout="constrained")
    fig.alt = alt
    return fig, fig.subplots(rows, columns, **options)
