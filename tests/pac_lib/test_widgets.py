"""What figures and controls put into a notebook. The browser tests look at the result."""

import gc
import weakref
from itertools import combinations, product

import numpy as np
import pytest
from bs4 import BeautifulSoup

import pac_lib
from pac_lib import widgets
from pac_lib.plots import lecture04
from pac_lib.plots.style import figure
from pac_lib.widgets import choice, explore, slider


def draw(x):
    return figure(f'a "picture" of <{x}>', height=1)[0]


def test_a_figure_carries_its_description_as_alt_text():
    data, _ = draw(1)._repr_mimebundle_()
    image = BeautifulSoup(data["text/html"], "html.parser").img
    assert image["alt"] == 'a "picture" of <1>'
    assert image["src"] == f"data:image/png;base64,{data['image/png']}"


def test_controls_leave_a_still_of_their_picture(monkeypatch):
    shown = []
    monkeypatch.setattr(widgets, "display", lambda data, raw: shown.append(data))
    explorer = explore(draw, x=slider("x", [1, 2, 3], 2))
    explorer.controls["x"].value = 3
    explorer._ipython_display_()
    live, still = shown
    assert live["application/vnd.jupyter.widget-view+json"]["model_id"] == explorer.model_id
    page = BeautifulSoup(still["text/html"], "html.parser")
    assert page.img["alt"] == 'a "picture" of <3>' and "Run All Cells" in page.p.text


@pytest.mark.parametrize("wrap", [np.array, lambda x: (np.array(x), 1), lambda x: {1: np.array(x)}])
def test_a_menu_passes_on_arrays(wrap):
    seen, options = [], {"a": wrap([1, 2]), "b": wrap([1, 3]), "c": wrap([1, 2, 3])}
    menu = choice("sample", options)
    explore(lambda x: seen.append(x) or draw(0), x=menu)
    for label in "cba":
        menu.label = label
    assert [id(x) for x in seen] == [id(options[label]) for label in "acba"]


def test_a_menu_is_set_by_an_equal_number():
    menu = choice("m", {"few": 10, "many": 1000})
    menu.value = 1e3
    assert menu.label == "many"


def test_a_redrawn_figure_is_freed_by_the_smallest_collection():
    figures = []

    def remembered(x):
        figures.append(weakref.ref(fig := draw(x)))
        return fig

    control = slider("x", [1, 2, 3])
    explore(remembered, x=control)
    gc.collect()
    control.value = 2
    gc.collect(0)
    assert [each() for each in figures] == [None, None]


def test_a_failed_redraw_is_shown_and_leaves_the_collector_running():
    explorer = explore(lambda x: draw(1 / x), x=slider("x", [1, 0]))
    with pytest.raises(ZeroDivisionError):
        explorer.controls["x"].value = 0
    assert explorer.picture.value.startswith("ZeroDivisionError") and gc.isenabled()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: choice("a", ["x"]), "options must be a dictionary"),
        (lambda: choice("a", {}), "options must be a dictionary"),
        (lambda: slider("a", ["x"]), "values must list at least one number"),
        (lambda: slider("a", []), "values must list at least one number"),
        (lambda: slider("a", [1, 2], 3), "start must be one of the values"),
        (lambda: explore(draw(1), x=slider("a", [1])), "draw must be a function"),
        (lambda: explore(draw, x=[1, 2]), "x must be a control"),
    ],
)
def test_a_wrong_control_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_the_names_of_movable_points_never_overprint():
    for C, D in product(product((0, 1, 5, 6, 10), (0, 1, 4, 10)), repeat=2):
        X = np.array([(1, 4), (6, 1), C, D])
        places = lecture04._label_places(X)
        pairs = [*combinations(places, 2), *product(places, X)]
        assert min(np.linalg.norm(a - b) for a, b in pairs) > 1.5


def test_coinciding_points_are_explained():
    fig = lecture04.labellings(pac_lib.Rectangles(), [(1, 4), (6, 1), (6, 1), (4, 9)])
    assert "B and C are the same point" in fig.texts[0].get_text()
