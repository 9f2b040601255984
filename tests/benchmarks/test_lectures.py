"""How long each lecture runs, and its controls take to redraw a figure."""

import json
import time

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

import pac_lib
from tests.support import LECTURES

# Each control moves through its range and stays at the far end, where the work is usually
# greatest. A sweep starts with a new Explorer, so that it gains nothing from the sweep before.
SWEEPS = """
import gc, io, json, time
import numpy as np
from pac_lib.widgets import LIVE_DPI, Explorer

explorers = [e for e in gc.get_objects() if type(e) is Explorer]
starts = {control: control.index for e in explorers for control in e.controls.values()}
moves, ratios = {}, []
for sweep in range(5):
    for n, last in enumerate(explorers):
        for control in last.controls.values():
            control.unobserve(last.redraw, "value")
            control.index = starts[control]
        explorers[n] = shown = Explorer(last.draw, last.controls)
        for name, control in shown.controls.items():
            for index in np.linspace(0, len(control.options) - 1, 5).astype(int).tolist():
                if index != control.index:
                    began = time.perf_counter()
                    control.index = index
                    seconds = time.perf_counter() - began
                    moves.setdefault(f"figure {n + 1}, {name}={control.label}", []).append(seconds)
        began = time.perf_counter()  # the peer: the last move again, by Matplotlib alone
        fig = shown.draw(**{name: control.value for name, control in shown.controls.items()})
        fig.savefig(io.BytesIO(), dpi=LIVE_DPI)
        ratios.append((time.perf_counter() - began) / seconds)
print(json.dumps([moves, ratios]))
"""


@pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.stem)
def test_lecture(path):
    notebook, times = nbformat.read(path, 4), [time.perf_counter()]
    notebook.cells.append(new_code_cell(SWEEPS))
    client = NotebookClient(notebook, on_cell_start=lambda **_: times.append(time.perf_counter()))
    client.execute(cwd=path.parent)
    moves, ratios = json.loads(notebook.cells[-1].outputs[0].text)
    slowest, where = max((min(seconds), where) for where, seconds in moves.items())
    each = np.concatenate(list(moves.values()))
    run = times[-1] - times[0]
    print(
        f"\n{path.stem}: runs in {run:.0f} s; slowest move {1000 * slowest:.0f} ms at {where}; "
        f"of all {len(each)}, median {1000 * np.median(each):.0f} ms, "
        f"{np.sum(each > 0.1)} over 100, longest {1000 * each.max():.0f}; "
        f"{np.median(ratios):.1f}x as fast as savefig"
    )
    assert run < (120 if "lab" in path.stem else 60)
    assert slowest < 0.1


def test_cell_counts_against_drawing_points():
    H, p = pac_lib.Thresholds(range(140, 201)), pac_lib.invented_heights()
    start = time.perf_counter()
    pac_lib.erm_trials(H, p, 5673, trials=10_000, rng=0)
    middle = time.perf_counter()
    for seed in range(200):
        H.erm(*p.sample(5673, rng=seed))
    counts, points = middle - start, 50 * (time.perf_counter() - middle)
    print(f"\n10,000 ERM trials at m = 5,673: {counts:.2f} s, {points / counts:.0f}x as fast")
    assert points / counts > 20
