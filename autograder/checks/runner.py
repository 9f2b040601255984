"""Call a student's function on the cases and record, as JSON, what came back.

This file is copied into the sandbox alone, so it imports no other part of `autograder`.
"""

import json
import sys
import threading
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module, invalidate_caches
from math import inf
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from pac_lib.selfcheck import source
from pac_lib.selfcheck.errors import failing_line
from pac_lib.selfcheck.forms import plain
from pac_lib.selfcheck.habits import bad_habits
from pac_lib.selfcheck.library import library_calls
from pac_lib.selfcheck.state import Memory, followed_by, seed, silenced
from pac_lib.selfcheck.time_limit import OutOfTime, processor_limit

LOADING = threading.RLock()
TIME_LIMIT = "__seconds__"  # the key under which a large case carries its limit
RAISED = "__raised__"  # a call that raises has the result {RAISED: [kind, text, line]}
OUT_OF_MEANS = ("OutOfTime", "TimeoutError", "MemoryError")


def load(path: Path) -> ModuleType:
    """Import a module such as staff/week01/checks.py, with that staff/ as the package `staff`.

    The modules do not stay in sys.modules, so two courses never share one, an edit is seen at
    once, and joblib ships their functions by value.
    """
    with LOADING:
        _forget_staff()
        sys.modules["staff"] = package = ModuleType("staff")
        package.__path__ = [str(path.parents[1])]
        invalidate_caches()
        # Python would take cached bytecode for fresh after an edit within the same second.
        was, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            return import_module(f"staff.{path.parent.name}.{path.stem}")
        finally:
            sys.dont_write_bytecode = was
            _forget_staff()


def _forget_staff() -> None:
    for name in [name for name in sys.modules if name.startswith("staff.")]:
        del sys.modules[name]


def encode(cases: list[dict[str, Any]]) -> str:
    """Cases as JSON. Arrays come out of `decode` as arrays, tuples as lists."""

    def array(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return value.item()
        return {"__array__": value.tolist(), "dtype": value.dtype.str, "shape": value.shape}

    return json.dumps(cases, default=array)


def decode(cases: str) -> list[dict[str, Any]]:
    def array(value: dict[str, Any]) -> Any:
        if "__array__" not in value:
            return value
        return np.array(value["__array__"], dtype=value["dtype"]).reshape(value["shape"])

    return json.loads(cases, object_hook=array)


def raised(result: Any) -> Any:
    """The error that stands in a result's place, or None."""
    return result.get(RAISED) if isinstance(result, dict) else None


def run(name: str, cases: str, probes: Path, namespace: Mapping[str, Any]) -> str:
    """The record of `namespace[name]` on the cases, with what its code says about a failure."""
    if name not in namespace:
        hint = f"{name} is not defined. Keep the `def` line as it was given."
        return json.dumps({"error": ["NameError", hint], "unanswered": ["raises NameError", hint]})
    function = namespace[name]
    probe = getattr(load(probes), name, None) if probes.exists() else None
    with silenced():
        record = _three_runs(function, probe, cases)
    if error := next(filter(None, map(raised, record["results"])), None):
        record["error"] = error[:2]
    if error and error[0] == "NotImplementedError":
        record["unanswered"] = ["not implemented", f"{name} is not implemented yet."]
        if source.has_answer_below_raise(function):
            record["unanswered"] = ["raise left in", source.RAISE_LEFT_IN]
    elif not error and not record["returned"]:
        hint = f"{name} returned None for every input. {source.no_return_hint(function)}"
        record["unanswered"] = ["returns nothing", hint]
    habit = next(iter(bad_habits(function)), None)
    return json.dumps(record | {"variables": source.variables_hint(function), "habit": habit})


def _three_runs(function: Any, probe: Any, cases: str) -> dict[str, Any]:
    """Run the cases in turn, then amid other calls, then alone. Only state makes them differ."""
    record: dict[str, Any] = {"results": [], "returned": False}
    results, memory = record["results"], Memory(function)
    first_calls: dict[int, Callable[[], Any]] = {}

    def watched(*arguments: Any, **options: Any) -> Any:
        first_calls.setdefault(len(results), partial(function, *arguments, **options))
        result = function(*arguments, **options)
        record["returned"] |= result is not None
        return result

    def outcome(called: Any, number: int, case: dict[str, Any], seconds: float = inf) -> Any:
        seed(number)
        try:
            with processor_limit(seconds):  # by position, since a student may rename a parameter
                return plain(probe(called, **case) if probe else called(*case.values()))
        except (Exception, SystemExit, OutOfTime) as error:
            return {RAISED: [type(error).__name__, str(error)[:300], failing_line(error, function)]}

    with library_calls() as record["calls"]:
        for i, case in enumerate(decode(cases)):
            errors = [error[0] for error in map(raised, results) if error]
            if errors and (TIME_LIMIT in case or errors[-1] in OUT_OF_MEANS):
                break
            results.append(outcome(watched, i, case, case.pop(TIME_LIMIT, 1 if errors else inf)))
    small = [case for case in decode(cases)[: len(results)] if TIME_LIMIT not in case]
    others = [first_calls[i] for i in (2, 0) if i in first_calls and i < len(small)]
    amid = [followed_by(function, other) for other in others]
    record["again"] = list(map(outcome, amid, range(2), decode(cases)))
    record["state"], alone = memory.hint(), enumerate(small if memory.changed() else [])
    return record | {"alone": [outcome(memory.forgetful, i, case) for i, case in alone]}
