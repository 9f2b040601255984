"""What every check does, whatever its exercise: forms, source, libraries and time."""

import contextlib
import itertools
import linecache
import pickle
import signal
import time
from functools import partial

import numpy as np
import pytest

from autograder.checks import Edge, Exercise, Slip, Speed, compare, runner, same
from autograder.checks.comparing import Comparison
from pac_lib.selfcheck.forms import plain
from pac_lib.selfcheck.time_limit import OutOfTime, processor_limit
from tests.autograder.checks.support import (
    EXERCISES,
    defined,
    master_cells,
    reference,
    self_check,
    verdict,
)
from tests.support import ROOT

RETURN_PREDICTORS = ("erm", "rectangle_erm", "majority_vote", "hanneke", "bagging", "boost")
NUMERIC = [key for key in EXERCISES if key[1] not in (*RETURN_PREDICTORS, "parallel_bagging")]
NUMERIC.remove(("week03", "stump_erm"))  # it shares cost_erm's judge, and would be timed each time


def each_number(change):
    def changed(value):
        return [changed(item) for item in value] if isinstance(value, list) else change(value)

    return changed


HARMLESS = {
    "in an array of one": lambda value: [value],
    "a last axis of one": each_number(lambda x: np.array([x])),
    "NumPy scalars": each_number(lambda x: np.array(x)[()]),
}
HARMFUL = {
    "text": str,
    "numbers as text": each_number(str),
    "in a dictionary": lambda value: {"result": value},
    "with something more": lambda value: (value, 0.5),
    "twice": lambda value: [value, value],
    "first item": lambda value: value[0] if isinstance(value, list) and value else [value] * 3,
    "2 decimals": each_number(lambda x: round(x, 2)),
    "4 decimals": each_number(lambda x: round(x, 4)),
    "percent": each_number(lambda x: 100 * x),
    "truncated": each_number(lambda x: x if x == np.inf else int(x)),
}


def is_data(value):
    if isinstance(value, list | tuple):
        return all(map(is_data, value))
    return np.isscalar(value) or (isinstance(value, np.ndarray) and value.dtype != object)


def remembering(function):
    """Every form is made from the same results, so each is worked out once."""
    known = {}

    def remembered(*arguments):
        if not all(map(is_data, arguments)):
            return function(*arguments)
        if (key := pickle.dumps(arguments)) not in known:
            known[key] = function(*arguments)
        return known[key]

    return remembered


def reshaped(right, change):
    def solution(*arguments):
        result = plain(right(*arguments))
        return None if result is None else change(result)

    return solution


@pytest.mark.parametrize(("week", "name"), NUMERIC)
def test_the_self_check_and_the_hidden_check_agree_on_form(week, name):
    right = remembering(reference(week, name))
    for form, change in (HARMLESS | HARMFUL).items():
        function = reshaped(right, change)
        got, refusal = verdict(week, name, function), self_check(week, name, function)
        assert not got.doubt, form
        assert refusal or got.credit > 0, (form, got)
        assert got.credit < 1 or not refusal, (form, refusal)
        assert got.credit == 1 or form not in HARMLESS, (form, got)


def as_in_a_notebook(week, name, code):
    """Jupyter keeps each cell's source in linecache, as this does."""
    label = f"cell {hash(code)}"
    linecache.cache[label] = (len(code), None, code.splitlines(keepends=True), label)
    return defined(week, name, compile(code, label, "exec"))


@pytest.mark.parametrize(("week", "name"), EXERCISES)
def test_a_raise_left_above_the_answer_is_named(week, name):
    stub = 'raise NotImplementedError("not implemented yet")'
    code = master_cells(week)[name].source.replace("### BEGIN SOLUTION", stub)
    function = as_in_a_notebook(week, name, code)
    assert verdict(week, name, function).mistake == "raise left in"
    assert "Delete that line" in self_check(week, name, function)


@pytest.mark.parametrize(("week", "name"), EXERCISES)
def test_print_for_return_is_named(week, name):
    def prints(*arguments):
        print(len(arguments))

    got = verdict(week, name, prints)
    assert (got.mistake, "use `return`" in got.message) == ("returns nothing", True)
    assert "None" in self_check(week, name, prints)


@pytest.mark.parametrize("week", sorted({week for week, _ in EXERCISES}))
def test_self_checks_leave_no_variables(week):
    namespace = {}
    for cell in itertools.takewhile(
        lambda c: c.id != "experiment-text", master_cells(week).values()
    ):
        if cell.cell_type == "code" and not cell.id.endswith("-check"):
            before = set(namespace)
            exec(cell.source, namespace)
            assert not cell.id.endswith("-selfcheck") or set(namespace) - before <= {"_"}


def risk(code):
    head = "def empirical_risk(h, X, labels, counts=None):\n"
    return as_in_a_notebook("week01", "empirical_risk", code.replace("DEF ", head + "    "))


def test_a_variable_of_the_notebook_is_named_by_both_checks():
    function = risk("y = np.array([1, 1, 1])\nDEF return np.average(h(X) != y, weights=counts)")
    got = verdict("week01", "empirical_risk", function)
    assert (got.mistake, "reads `y`" in got.message) == ("reads a global", True)
    assert "reads `y`" in self_check("week01", "empirical_risk", function)


def test_a_constant_is_not_blamed():
    function = risk("LABELS = np.array([-1, 1])\nDEF return np.mean(h(X) != labels) * LABELS[1]")
    assert verdict("week01", "empirical_risk", function).mistake == "counts ignored"


def test_an_error_is_shown_with_its_line_and_meaning():
    got = verdict("week01", "empirical_risk", risk("DEF if counts: pass\n    return 0"))
    assert "`if counts: pass`" in got.message and "`is None`" in got.message


@pytest.mark.slow
def test_scikit_learn_may_be_imported_and_not_called():
    start = "DEF from sklearn.metrics import zero_one_loss\n    return "
    idle = risk(start + "np.average(h(X) != labels, weights=counts)")
    used = risk(start + "zero_one_loss(labels, h(X), sample_weight=counts)")
    assert verdict("week01", "empirical_risk", idle).credit == 1
    assert verdict("week01", "empirical_risk", used).mistake == "calls the library"


@pytest.mark.parametrize(
    ("week", "name"), [key for key, e in EXERCISES.items() if isinstance(e.judge, Comparison)]
)
def test_the_cases_tell_each_slip_from_the_others(week, name):
    exercise = EXERCISES[week, name]
    judge, cases = exercise.judge, exercise.cases()
    cases += exercise.speed.cases() if exercise.speed else []
    models = [("right", judge.right), *((slip.name, slip.model) for slip in judge.slips)]
    results = [(label, [plain(model(**case)) for case in cases]) for label, model in models]
    for (first, these), (second, those) in itertools.combinations(results, 2):
        assert first == second or not same(these, those), (first, second)


def mean(values, top=None, offset=0):
    return np.mean(values[:top]) + offset


MEAN = Exercise(
    "mean",
    lambda: [{"values": np.array(v)} for v in ([1, 2, 4], [7], [-1, 3, 0], [2, 2, 9], [-5, 1, 2])],
    compare(
        mean,
        Slip("last left out", partial(mean, top=2), "", 0.5),
        Slip("half added", partial(mean, offset=0.5), "", 0.5),
        hint="Add and divide.",
        edges=[Edge("negative", lambda values: values.min() < 0, "a value is negative")],
    ),
    speed=Speed(lambda: [{"values": np.arange(100) ** 2}], "Be quick.", 0.75, seconds=0.05),
)


def spins(values):
    while len(values) == 100:
        pass


def spins_again(values):
    """As after a bare `except`, or when the stop lands in a finalizer, where Python drops it."""
    with contextlib.suppress(BaseException):
        spins(values)
    for _ in range(10**9 * (len(values) == 100)):
        pass


@pytest.mark.parametrize(
    ("function", "mistake", "credit"),
    [
        (lambda v: time.sleep(0.1 * (len(v) == 100)) or v.mean(), "", 1),  # as on a busy machine
        (lambda v: spins(v) or v.mean(), "too slow", 0.75),
        (lambda v: spins_again(v) or v.mean(), "too slow", 0.75),
        (lambda v: spins(v) or v[:2].mean(), "last left out", 0.375),
        (lambda v: spins(v) or 0, "same result every time", 0),
        (lambda v: v.mean() if len(v) < 100 else v[100], "raises IndexError", 0.75),
        (lambda v: v.mean() if len(v) < 100 else 17.3, "wrong result", 0.75),
        (lambda v: v.mean() if len(v) < 100 else np.nan, "nan", 0.75),
        (lambda v: v[:2].mean() if len(v) < 100 else 17.3, "last left out", 0.375),
        (lambda v: v[:2].mean() + 0.5, "last left out, and half added", 0.25),
        (lambda v: round(v.mean(), 3), "rounded", 0.5),
        (lambda v: v.mean() * 3, "constant factor", 0),
        (lambda v: v.mean() + 1, "one too high", 0),
        (lambda v: abs(v).mean(), "negative", 0),
        (lambda v: v.mean() + 0.01 * (len(v) > 1), "approximate", 0),
        (lambda v: v.mean() if len(v) > 1 else None, "returns nothing for some inputs", 0),
        (lambda v: v.mean() if len(v) > 1 else np.nan, "nan", 0),
        (lambda v: v / len(v), "wrong form", 0),
        (lambda v: 7 ** (400 * len(v)), "wrong result", 0),
        (np.median, "wrong result", 0),
    ],
)
def test_general_diagnoses(function, mistake, credit):
    got = MEAN.verdict(runner.run("mean", MEAN.inputs, ROOT / "none", {"mean": function}))
    assert (got.mistake, got.credit) == (mistake, credit), got.message


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs the system's timer")
def test_a_limit_that_runs_out_in_the_last_operation_leaves_no_timer_running():
    table = np.ones((500, 500), dtype=int)
    with contextlib.suppress(OutOfTime), (limit := processor_limit(0.01)):
        _ = table @ table  # Python looks at no signal until it begins to leave the block
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0), limit
