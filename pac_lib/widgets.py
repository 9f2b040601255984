"""Sliders and buttons that redraw a figure."""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from numbers import Real
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display
from matplotlib import rc_context

from pac_lib.plots.flipbook import Flipbook
from pac_lib.plots.style import Figure

__all__ = ["choice", "explore", "slider"]

# Hide the still while the controls are live. Otherwise hide the widget's place, where
# JupyterLab reports a missing model. It drops these rules from a notebook that it does not
# trust, but there it does not look for the widget either.
LIVE = ".pac-live:not(.jupyter-widgets-disconnected)"
STYLE = f"""<style>
.jp-OutputArea:has({LIVE}) .pac-still,
.jp-OutputArea:has(.pac-still):not(:has({LIVE})) .jp-OutputArea-output.lm-Panel {{
  display: none;
}}
</style>"""
LIVE_DPI = 110  # less than a static figure's, since it is drawn again at every move
QUICKER: Any = {
    "axes.titley": 1,  # no search for the titles' places
    "text.hinting": "no_hinting",  # no fitting of each letter to the pixels
    "figure.constrained_layout.w_pad": 0.2,  # room for two more digits without a new layout
}


def slider(label: str, values: Sequence[Any], start: Any = None) -> ipywidgets.SelectionSlider:
    """A slider over the given numbers, which begins at `start` or else at the first.

    Parameters
    ----------
    label : the text beside the control.
    values : the numbers that it can take.
    start : one of them.

    Returns
    -------
    A control for `explore`.

    Examples
    --------
    >>> slider("m", [10, 100], start=100).value
    100
    """
    values = list(values) if isinstance(values, Iterable) else []
    if not values or not all(isinstance(value, Real) for value in values):
        raise ValueError("values must list at least one number; for other things, use choice")
    if start is not None and start not in values:
        raise ValueError(f"start must be one of the values, got {start!r}")
    return ipywidgets.SelectionSlider(
        description=label,
        options=[(f"{float(value):,g}", value) for value in values],
        value=values[0] if start is None else start,
        continuous_update=False,
        style={"description_width": "13em"},
        layout={"width": "38em", "max_width": "98%"},
    )


def choice(label: str, options: Mapping[str, Any]) -> ipywidgets.Dropdown:
    """A menu that shows the keys of `options` and passes on their values.

    Parameters
    ----------
    label : the text beside the control.
    options : a dictionary from names to values.

    Returns
    -------
    A control for `explore`.

    Examples
    --------
    >>> choice("learner", {"one": 1, "two": 2}).value
    1
    """
    if not isinstance(options, Mapping) or not options:
        raise ValueError(
            f"options must be a dictionary from names to values, got {options!r}; "
            "write it as {'one': 1, 'two': 2}"
        )
    return ipywidgets.Dropdown(
        description=label,
        options=list(options.items()),
        equals=_same,
        style={"description_width": "13em"},
        layout={"width": "32em", "max_width": "98%"},
    )


def _same(a: Any, b: Any) -> bool:
    """How a menu tells its values apart. With `==` it would fail on any that holds an array."""
    return a is b or (np.isscalar(a) and np.isscalar(b) and bool(a == b))


class LiveBox(ipywidgets.VBox):
    """A box of widgets that also leaves a static version of itself in a saved notebook.

    A widget dies with its kernel, so its `still` is displayed too. The rules in STYLE let the
    reader see only one of the two.
    """

    def __init__(self, children: Sequence[ipywidgets.Widget]) -> None:
        super().__init__(children)
        self.add_class("pac-live")

    def still(self) -> tuple[str, str]:
        """What stands in for the widget, as HTML and as plain text."""
        return f"<p><i>{escape(repr(self))}</i></p>", repr(self)

    def _ipython_display_(self) -> None:
        # Written out, since ipywidgets 7, which Colab has, and 8 share no method that gives it.
        view = {"model_id": self.model_id, "version_major": 2, "version_minor": 0}
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": ""}, raw=True)
        if "google.colab" in sys.modules:  # STYLE does nothing there, so both would show
            return
        html, text = self.still()
        html = f'{STYLE}<div class="pac-still">{html}</div>'
        display({"text/html": html, "text/plain": text}, raw=True)


class Explorer(LiveBox):
    """Controls above a picture, which is replaced in place so that the page does not jump."""

    def __init__(self, draw: Callable[..., Figure], controls: dict[str, Any]) -> None:
        self.draw, self.controls = draw, controls
        self.picture = ipywidgets.HTML()  # an Image widget cannot carry alt text
        self.flipbook, self.alt = Flipbook(LIVE_DPI), ""
        super().__init__([*controls.values(), self.picture])
        for control in controls.values():
            control.observe(self.redraw, "value")
        self.redraw()

    def redraw(self, change: object = None) -> None:
        try:
            with _collector_paused(), rc_context(QUICKER):
                self.picture.value, self.alt = self._html_and_alt()
        except Exception as error:
            # JupyterLab sends a callback's traceback to its log, where nobody looks.
            self.picture.value = escape(f"{type(error).__name__}: {error}")
            raise

    def _html_and_alt(self) -> tuple[str, str]:
        """Apart from `redraw`, so that nothing holds the figure when the collector resumes."""
        fig = self.draw(**{name: control.value for name, control in self.controls.items()})
        return fig.html(self.flipbook.encoded(fig)), fig.alt

    def still(self) -> tuple[str, str]:
        html, text = super().still()
        return html + self.picture.value, f"{text} {self.alt}"

    def __repr__(self) -> str:
        return "This is a still picture. To wake its controls, choose Run ▸ Run All Cells."


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Keep the garbage collector away from a figure until it is garbage.

    Objects that it finds alive count towards its next search of all memory. A figure has so many
    that every few moves of a control would wait for such a search.
    """
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def explore(draw: Callable[..., Figure], **controls: Any) -> Explorer:
    """Show `draw(**values)`, and draw it again whenever one of the controls moves.

    Each keyword is a `slider` or a `choice`, and names the argument of `draw` that it sets.

    Parameters
    ----------
    draw : a function that returns a figure made by `pac_lib.plots.style.figure`.
    controls : a control for each of its arguments.

    Returns
    -------
    A widget. Make the call the last line of a cell.

    Examples
    --------
    >>> from pac_lib.plots.style import figure
    >>> box = explore(lambda m: figure(f"A picture for m = {m}.")[0], m=slider("m", [10, 100]))
    """
    if not callable(draw):
        raise TypeError(f"draw must be a function that returns a figure, got {draw!r}")
    for name, control in controls.items():
        if not isinstance(control, ipywidgets.ValueWidget):
            raise TypeError(f"{name} must be a control, got {control!r}; use slider or choice")
    return Explorer(draw, controls)
