"""A flipbook's shortcuts, against Matplotlib's own layout and drawing."""

import base64
import io

import numpy as np
import pytest
from matplotlib.patheffects import withStroke
from PIL import Image

from pac_lib.plots.flipbook import Flipbook
from pac_lib.plots.style import RED, figure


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


@pytest.mark.parametrize(
    "write",
    [
        lambda ax, words: ax.set_yticks([0.5], [words]),
        lambda ax, words: ax.text(0, 0.5, words, ha="right"),
    ],
    ids=["tick", "text"],
)
def test_no_word_is_lost_where_the_edge_would_fall_on_a_space(write):
    flipbook = Flipbook(60)
    for words in ("a", f"far{' ' * 30}a"):
        fig, ax = figure("Words.")
        write(ax, words)
        flipbook.encoded(fig)
    assert fig.get_tightbbox().x0 >= 0


def test_a_picture_with_other_axes_gets_its_own_layout():
    flipbook, second, alone = Flipbook(60), labelled("1", 2), labelled("1", 2)
    flipbook.encoded(labelled("1"))
    flipbook.encoded(second)
    alone.encoded(60)
    assert places(second) == places(alone)


def written(text="Wavy jQ, θ ≤ 0.5", **look):
    fig, ax = figure("A text.", height=2)
    fig.set_layout_engine("none")
    ax.axis("off")
    ax.text(0.5, 0.5, text, **look)
    return fig


def ink(png):
    """How much of each colour is taken from the white page, and the centre of that."""
    taken = 255.0 - np.asarray(Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB"))
    weights = taken.sum(axis=2).ravel()
    centre = np.indices(taken.shape[:2]).reshape(2, -1) @ weights / weights.sum()
    return taken.sum(axis=(0, 1)), centre


@pytest.mark.parametrize(
    "look",
    [
        {},
        {"color": RED},
        {"alpha": 0.4},
        {"color": (RED, 0.4)},
        {"size": 30, "style": "italic"},
        {"weight": "bold", "va": "top"},
        {"rotation": 90},
        {"rotation": 30},
        {"text": "two\nlines", "ha": "right"},
        {"text": r"$\sum_{i=1}^m \frac{x_i}{\sqrt{2}}$", "color": RED},
        {"text": "_ . _"},
        {"text": "cut off at the edge " * 9, "clip_on": True},
        {"path_effects": [withStroke(linewidth=3, foreground=RED)]},
    ],
    ids=" ".join,
)
def test_a_stamped_text_looks_as_matplotlib_draws_it(look):
    flipbook, (amount, centre) = Flipbook(110), ink(written(**look).encoded(110))
    flipbook.encoded(written())  # its stamp must not serve a text that looks different
    for _ in range(2):
        stamped_amount, stamped_centre = ink(flipbook.encoded(written(**look)))
        assert stamped_amount == pytest.approx(amount, rel=0.02)
        assert stamped_centre == pytest.approx(centre, abs=1)


def test_a_transparent_figure_stays_transparent():
    fig = written()
    fig.set_facecolor("none")
    picture = Image.open(io.BytesIO(base64.b64decode(Flipbook(60).encoded(fig))))
    assert picture.getchannel("A").getextrema()[0] == 0
