"""The hidden check of one function, the mistakes that it can find, and its verdict."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from autograder.checks import runner
from pac_lib.selfcheck.errors import error_hint
from pac_lib.selfcheck.forms import brief, same
from pac_lib.selfcheck.library import is_ruled_out

Case = dict[str, Any]
UNNAMED = "wrong result"  # the name of a mistake that no judge recognises
KEPT_STATE = "depends on other calls"


class Mistake(Exception):
    """A fault in an answer, raised by a judge. `name` is for the TA, `hint` for the student.

    `case` is the position of the input that shows it, and `got` what to quote as the result,
    as in "returned 3". `credit` is the share of the points that the answer still earns.
    """

    def __init__(
        self, name: str, hint: str, *, case: int | None = None, got: str = "", credit: float = 0
    ) -> None:
        self.name, self.hint, self.case, self.got, self.credit = name, hint, case, got, credit


class Symptom(Mistake):
    """A mistake of which only the effect is known. The student's code may show its cause."""


@dataclass(frozen=True)
class Verdict:
    """A check's result: a share of the points, a message, and any `doubt` for a person."""

    credit: float
    mistake: str
    message: str
    doubt: str = ""


Judge = Callable[[list[Case], list[Any]], None]


class Speed(NamedTuple):
    """Large cases, which only an efficient answer finishes in `seconds` of processor time each.

    An answer that is right on the other cases, and fails on these in any way, earns `credit`.
    """

    cases: Callable[[], list[Case]]
    hint: str
    credit: float = 0.5
    seconds: float = 3


@dataclass(frozen=True)
class Exercise:
    """The hidden check of one function.

    `cases` returns the inputs, smallest first, so that a student is shown a small one.
    `judge(cases, results)` raises a `Mistake` unless all the results are right.
    `delegates` are patterns for the library functions that would do the exercise's job.
    `seconds` limits the time for all cases, and `too_slow` is the hint when it runs out.
    `describe` words a case for the student, when the arguments alone would not.
    `speed` sets some of the points aside for being fast.
    """

    name: str
    cases: Callable[[], list[Case]]
    judge: Judge
    delegates: tuple[str, ...] = ()
    seconds: float = 20
    too_slow: str = "Is there a loop that never ends?"
    describe: Callable[[Case], str] | None = None
    speed: Speed | None = None

    @cached_property
    def inputs(self) -> str:
        """The cases, as the probe receives them."""
        cases = self.cases()
        if self.speed:
            limit = {runner.TIME_LIMIT: self.speed.seconds}
            cases = cases + [case | limit for case in self.speed.cases()]
        return runner.encode(cases)

    def verdict(self, record: str) -> Verdict:
        """Judge a record. It comes from the student's process, so it may hold anything."""
        try:
            return self._verdict(runner.decode(self.inputs), json.loads(record))
        except Exception as error:
            doubt = f"the check could not judge what {self.name} returned ({error!r:.100})"
            return Verdict(0, "unreadable result", "The result has an unexpected form.", doubt)

    def _verdict(self, cases: list[Case], record: dict[str, Any]) -> Verdict:
        small = [case for case in cases if case.pop(runner.TIME_LIMIT, None) is None]
        calls = record.get("calls", {})
        ruled_out = [name for name in calls if is_ruled_out(name, self.delegates)]
        reached = [name for name in ruled_out if name.startswith("pac_lib.")]
        if direct := next(filter(calls.get, ruled_out), ""):
            called = direct if direct in reached else "scikit-learn"
            hint = f"{self.name} calls {called}, which is ruled out. Write it yourself."
            return Verdict(0, "calls the library", hint)
        if "unanswered" in record:
            return Verdict(0, *(f"{text:.300}" for text in record["unanswered"]))
        results = record["results"]
        if "error" not in record and len(results) != len(cases):
            return Verdict(0, "no result", "The notebook kept the check from running.")
        doubt = f"{self.name} reaches {', '.join(reached)} through other library code"
        mistake = self._kept_state(small, record) or self._on_both_sizes(cases, results, len(small))
        if not mistake:
            return Verdict(1, "", "All hidden checks passed.", doubt if reached else "")
        name, message = mistake.name, mistake.hint
        if mistake.case is not None:
            got = mistake.got or _outcome(results[mistake.case])
            message = f"{(self.describe or self._as_call)(cases[mistake.case])} {got}.\n{message}"
        if record["variables"] and not mistake.credit and name != KEPT_STATE:
            name, message = "reads a global", f"{message}\n{record['variables']:.300}"
        elif isinstance(mistake, Symptom) and (habit := record["habit"]):
            name, message = f"{habit[0]:.60}", f"{message}\n{habit[1]:.300}"
        return Verdict(mistake.credit, name, message, doubt if reached and mistake.credit else "")

    def _mistake(self, cases: list[Case], results: list[Any]) -> Mistake | None:
        """The first error that was raised, or else the judge's objection."""
        for case, result in enumerate(results):
            if error := runner.raised(result):
                return Mistake(f"raises {error[0]}", error_hint(*error), case=case)
        try:
            self.judge(cases, results)
        except Mistake as mistake:
            return mistake
        return None

    def _on_both_sizes(self, cases: list[Case], results: list[Any], small: int) -> Mistake | None:
        """A failure of any kind on the large cases costs only the points for speed."""
        mistake, speed = self._mistake(cases, results), self.speed
        if not mistake or not speed or mistake.credit >= speed.credit:
            return mistake
        if on_small := self._mistake(cases[:small], results[:small]):
            on_small.credit *= speed.credit
            if on_small.credit <= mistake.credit and not runner.raised(results[-1]):
                return mistake
            on_small.hint += "\nIt fails on the large inputs as well." * (len(results) > small)
            return on_small
        kind, text, _ = runner.raised(results[-1]) or ("", "", "")
        if kind in runner.OUT_OF_MEANS:
            got = f"was too slow. {text.rstrip('.') or 'It ran out of memory'}"
            mistake = Mistake("too slow", speed.hint, case=mistake.case, got=got)
        mistake.hint += f"\nThe {small} smaller inputs that were tried did not show this."
        mistake.credit = speed.credit
        return mistake

    def _kept_state(self, small: list[Case], record: dict[str, Any]) -> Mistake | None:
        """A failure in which one input gave two results. If some run is right, half is earned."""
        results = record["results"][: len(small)]
        for run, when in [("alone", "called on its own"), ("again", "called amid others")]:
            other = record[run] + results[len(record[run]) :]
            differs = list(map(_differ, results, other))
            if any(differs) and any(both := [self._mistake(small, r) for r in (results, other)]):
                case, credit = differs.index(True), max(m.credit if m else 1 for m in both) / 2
                first, second = _outcome(results[case]), _outcome(other[case])
                got = f"{first}, but when {when} it {second}"
                if first == second or self.describe or "{" in got:  # a probe's report is no result
                    got = f"gave one result in its turn, and another when {when}"
                hint = f"{record['state']:.400}"
                return Mistake(KEPT_STATE, hint, case=case, got=got, credit=credit)
        return None

    def _as_call(self, case: Case) -> str:
        return f"{self.name}({', '.join(f'{key}={brief(value)}' for key, value in case.items())})"


def _differ(first: Any, second: Any) -> bool:
    both_raised = runner.raised(first) and runner.raised(second)
    return not both_raised and not same(first, second) and json.dumps(first) != json.dumps(second)


def _outcome(result: Any) -> str:
    if error := runner.raised(result):
        return f"raised {error[0]}: {error[1].strip().rstrip('.')}"
    return f"returned {brief(result)}"
