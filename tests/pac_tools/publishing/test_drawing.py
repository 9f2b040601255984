"""The frames of a set of controls."""

import pytest

from autograder.core.course import Course
from pac_lib.plots.style import figure
from pac_lib.widgets import explore, slider
from pac_tools.publishing import drawing
from pac_tools.publishing.chapters import Chapter
from tests.pac_tools.publishing.support import code, notebook


@pytest.mark.parametrize(("start", "label"), [(None, "1,000"), (1000, "1,000"), (3000, "3,000")])
def test_a_control_starts_on_the_page_where_it_does_in_the_notebook(start, label):
    box = explore(lambda m: figure(f"At {m}.")[0], m=slider("m", [1000, 2000, 3000], start))
    html = drawing._draw(box, frames := {}, {"m": ["2000"]}, [], 100)
    assert frames and f"At {label.replace(',', '')}." in html and "At 2000." in html


@pytest.mark.slow
def test_a_cell_that_is_not_for_frames_is_published_but_not_run(tmp_path):
    (tmp_path / "course").mkdir()
    setup = "from pac_lib.plots.style import figure\nfrom pac_lib.widgets import *\nword = 'kept'"
    slow = code("word = 'changed'", "not-for-frames", prints="A result")
    controls = code("explore(lambda m: figure(f'{word} {m}')[0], m=slider('m', [1, 2]))")
    chapter = Chapter("course/01-x.ipynb", notebook(code(setup), slow, controls))
    drawing.add_frames(Course(tmp_path), chapter)
    assert "A result" in chapter.cells[1].html and "kept 2" in chapter.cells[2].html
