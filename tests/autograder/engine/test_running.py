"""Which errors may be the grader's machine's fault."""

import pytest

from autograder.engine.running import outside_cause

SYNTAX = "SyntaxError: invalid syntax"


@pytest.mark.parametrize(
    "line",
    [
        'print(f"{info["m"]}")',
        "print(f'm = {m}, {', '.join(names)}')",
        r"""print(f"{'\n'.join(rows)}")""",
        'print(f"{m +',
        "type Sample = tuple[int, int]",
        "def erm[H](hypotheses: list[H]):",
        "except ValueError, TypeError:",
        'greeting = t"{name}"',
    ],
)
def test_syntax_of_a_newer_python(line):
    assert "newer Python" in outside_cause(SYNTAX, f"x = 1\n{line}\n")


@pytest.mark.parametrize(
    "line",
    ["def erm(X, y)", "print(f\"{info['m']:.2f} of {n}\"", "return x +  # don't", "d['t'] = = 1"],
)
def test_syntax_of_no_python(line):
    assert outside_cause(SYNTAX, line) == ""


@pytest.mark.parametrize(
    ("error", "outside"),
    [
        ("ImportError: cannot import name 'batched' from 'itertools' (unknown location)", True),
        ("AttributeError: module 'math' has no attribute 'sumprod'", True),
        ("TypeError: map() takes no keyword arguments", True),
        ("AttributeError: 'list' object has no attribute 'shape'", False),
        ("ValueError: OSError", False),
    ],
)
def test_errors(error, outside):
    assert bool(outside_cause(error)) == outside
