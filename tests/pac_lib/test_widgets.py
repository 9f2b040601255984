"""What figures and controls put into a notebook. The browser tests look at the result."""

from itertools import combinations, product

import numpy as np
import pytest
from bs4 import BeautifulSoup

import pac_lib
from pac_lib import widgets
from pac_lib.plots import lecture04
from pac_lib.plots.style import Flipbook, figure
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


def labelled(tick, columns=1):
    fig, axes = figure("A line.", columns=columns, squeeze=False)
    for ax in axes.flat:
        ax.set_yticks([0, 1], ["0", tick])
        ax.set(xlabel="x", ylabel="y")
    return fig


def places(fig):
    return [ax.get_position().bounds for ax in fig.axes]


def test_the_axes_stay_where_they_are_while_the_labels_fit():
    flipbook, first, second = Flipbook(60), labelled("1,000"), labelled("1")
    assert flipbook.encoded(first) != flipbook.encoded(second)
    assert places(second) == places(first)


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("tick", ["1,000", "1,000,000", "a very long label " * 2])
def test_a_picture_whose_labels_have_grown_is_laid_out_again(tick, columns):
    flipbook, grown, alone = Flipbook(60), labelled(tick, columns), labelled(tick, columns)
    flipbook.encoded(labelled("1", columns))
    flipbook.encoded(grown)
    alone.encoded(60)
    assert np.allclose(places(grown), places(alone), atol=0.005)


def test_a_picture_with_other_axes_gets_its_own_layout():
    flipbook, second, alone = Flipbook(60), labelled("1", 2), labelled("1", 2)
    flipbook.encoded(labelled("1"))
    flipbook.encoded(second)
    alone.encoded(60)
    assert places(second) == places(alone)
