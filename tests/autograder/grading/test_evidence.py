"""Which of a student's cells a mark depends on."""

import pytest

from autograder.grading.evidence import relied_on


@pytest.mark.parametrize(
    ("answer", "used", "idle"),
    [
        ("def f(x): return g(x)", ["def g(x): return k", "k = 2"], "x = 1"),
        ("%timeit g(1)", ["def g(x): return x"], "k = 2"),
        ("plot(risks)", ["def trial(): return 1", "risks = [trial()]", "risks = []"], "k = 2"),
    ],
)
def test_every_cell_that_can_change_an_answer_counts(answer, used, idle):
    assert relied_on([answer], [*used, idle]) == used
