"""A deck's or a lecture's code runs as it would in a notebook."""

import pytest

from autograder.core.course import Course, CourseError
from pac_tools.publishing import running
from pac_tools.publishing.chapters import outputs_html
from pac_tools.publishing.markup import parse

pytestmark = pytest.mark.slow
PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"


@pytest.fixture
def run(tmp_path):
    def shown(*cells):
        steps = [(f"Cell {n}", code) for n, code in enumerate(cells, 1)]
        results = running.run_steps(Course(tmp_path), "job", steps)
        return [parse(outputs_html(outputs, {})) for outputs in results]

    (tmp_path / "course").mkdir()
    return shown


def test_outputs_come_in_their_order_and_pyplot_draws_inline(run, tmp_path):
    (tmp_path / "course/helper.py").write_text("x = 4")
    picture = "from PIL import Image\nImage.new('L', (2, 2))"
    text, *pictures = run(
        "from helper import x\nprint(1)\ndisplay(2)\nprint(3)\nx",
        PLOT,
        f"%matplotlib inline\n{PLOT}",
        picture,
    )
    assert text.text.split() == ["1", "2", "3", "4"]
    assert [(len(each("img")), each.text) for each in pictures] == [(1, "")] * 3


def test_nothing_is_left_over_from_other_code(run):
    run("import numpy\nnumpy.pi = 3")
    assert run("import numpy\nnumpy.pi")[0].text.startswith("3.14")


def test_workers_run_a_cells_function_and_are_not_waited_for(run):
    fork = "import multiprocessing, time\nfork = multiprocessing.get_context('fork')"
    pool = f"{fork}\ndef f(x): return x + 1\nfork.Pool(1).map(f, [1])"
    idle = "fork.Process(target=time.sleep, args=[3000]).start()"
    assert run(pool, idle)[0].text.strip() == "[2]"


@pytest.mark.parametrize(
    ("code", "why"),
    [
        ("class Own(Exception): pass\nraise Own('no')", "Own: no"),
        ("1 +", "SyntaxError"),
        ("input()", "StdinNotImplementedError"),
        ("import os\nos._exit(1)", "Kernel died"),
        ("import time\ntime.sleep(3000)", "timed out"),
    ],
)
def test_a_failure_names_its_cell(run, monkeypatch, code, why):
    monkeypatch.setattr(running, "SECONDS_FOR_A_STEP", 3 if why == "timed out" else 60)
    with pytest.raises(CourseError, match=f"Cell 1 failed when it was run: .*{why}"):
        run(code, "1")


def test_the_users_own_settings_and_a_thread_that_prints_change_nothing(run, tmp_path, monkeypatch):
    (startup := tmp_path / "ipython/profile_default/startup").mkdir(parents=True)
    (startup / "own.py").write_text("mine = 1")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("MPLBACKEND", "Agg")
    noisy = "import threading, time\ndef f():\n    while not time.sleep(0.001): print(flush=True)"
    started = f"{noisy}\nthreading.Thread(target=f, daemon=True).start()"
    known, plot, _ = run("'mine' in dir()", PLOT, started)
    assert (known.text.strip(), len(plot("img"))) == ("False", 1)
