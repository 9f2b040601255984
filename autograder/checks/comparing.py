"""Compare a student's results with the one right answer, or test them against a condition.

A slip earns its credit only if it explains every result, and not by a coincidence on one input.
"""

from collections.abc import Callable, Sequence
from typing import Any

from autograder.checks import patterns
from autograder.checks.exercise import Case, Judge, Mistake, Symptom
from autograder.checks.patterns import Edge, Slip, both, distorted, flattened, two_at_once
from pac_lib.selfcheck.forms import brief, first_difference, fitted, plain, same

Fits = Callable[[Slip, int], Any]  # whether a slip could give the student's result on case i


class Comparison:
    """A judge for an exercise with one right answer, `right(**case)`.

    `parts` names the values of an answer that is a tuple. `hint` is for a mistake that nothing
    explains, so it should say how to look for one and not guess at it.
    """

    def __init__(
        self,
        right: Callable[..., Any],
        *slips: Slip,
        hint: str,
        equal: Callable[[Any, Any], bool] = same,
        edges: Sequence[Edge] = (),
        parts: Sequence[str] = (),
    ) -> None:
        self.right, self.slips, self.hint = right, slips, hint
        self.equal, self.edges, self.parts = equal, edges, parts

    def __call__(self, cases: list[Case], given: list[Any]) -> None:
        expected = [plain(self.right(**case)) for case in cases]
        # What `equal` does not itself accept is the two ends of a range.
        answers = [e[-1] if isinstance(e, list) and not self.equal(e, e) else e for e in expected]
        results = list(map(fitted, given, answers))
        wrong = [not self.equal(*pair) for pair in zip(results, expected, strict=True)]
        if not any(wrong):
            return
        has_nan = [any(n != n for n in flattened(got)) for got in results]

        def fits(slip: Slip, i: int) -> bool:
            if has_nan[i] and sum(has_nan) == 1 and sum(wrong) > 2:  # it must not hide the slip
                return True
            model = plain(slip.model(**cases[i]))
            return self.equal(results[i], model) or self.equal(given[i], model)

        failing = wrong.index(True)
        try:
            patterns.require_variety(results, failing)
            _name_slip(self._suspects(results[failing], answers[failing]), wrong, fits)
            patterns.require_form(results, list(map(tuple, answers)) if self.parts else answers)
            self._name_parts(results, answers)
            patterns.name_edge(cases, wrong, self.edges)
            patterns.name_items(results, answers, failing)
            raise patterns.unnamed(results, answers, wrong, self.hint)
        except Mistake as mistake:
            got, answer = results[mistake.case or 0], answers[mistake.case or 0]
            if isinstance(got, list) and isinstance(answer, list) and "..." in brief(got):
                mistake.got = f"returned {brief(got):.300}, in which {self._fault(got, answer)}"
            raise

    def _suspects(self, got: Any, answer: Any) -> list[Slip]:
        """All that could explain the results, single mistakes first."""
        suspects = list(self.slips)
        for change in [*patterns.DISTORTIONS, *patterns.constant_factor(got, answer)]:
            suspects.append(change._replace(model=distorted(self.right, change.model)))
        suspects += two_at_once(self.right, self.slips)
        for change in patterns.NOTATIONS:
            suspects += [both(s, change, distorted(s.model, change.model)) for s in self.slips]
        return suspects

    def _name_parts(self, results: list[Any], answers: list[Any]) -> None:
        """Raise if only some values of a tuple are ever wrong."""
        faults: dict[str, int] = {}
        for j, part in enumerate(self.parts):
            wrong = [not same(got[j], e[j]) for got, e in zip(results, answers, strict=True)]
            if any(wrong):
                faults[part] = wrong.index(True)
        if 0 < len(faults) < len(self.parts):
            right = " and ".join(part for part in self.parts if part not in faults)
            hint = f"You have {right} right on every input. Look again at {' and '.join(faults)}."
            raise Symptom(f"only {' and '.join(faults)} wrong", hint, case=min(faults.values()))

    def _fault(self, got: list[Any], answer: list[Any]) -> str:
        """What is wrong in a result that is too long to show whole."""
        if self.equal is same or not self.equal(answer[::-1], answer):
            return first_difference(got, answer)
        strays = [item for item in got if not any(self.equal([item], [each]) for each in answer)]
        return f"{strays[0]!r:.200} is wrong" if strays else "an item is missing or repeated"


def satisfy(
    is_right: Callable[..., Any],
    *slips: Slip,
    like: Any,
    hint: str,
    edges: Sequence[Edge] = (),
    may_be_none: bool = False,
) -> Judge:
    """A judge for an exercise with many right answers, which `is_right(got, **case)` tells.

    `like` is an example of their form. Here a slip's `model(got, **case)` says whether a
    solution with that mistake could have returned `got`.
    """

    def judge(cases: list[Case], results: list[Any]) -> None:
        results = [fitted(got, plain(like)) for got in results]
        examples = [None if may_be_none and got is None else like for got in results]
        patterns.require_form(results, examples)
        wrong = [not is_right(got, **case) for got, case in zip(results, cases, strict=True)]
        if not any(wrong):
            return
        patterns.require_variety(results, wrong.index(True))
        suspects = [*slips, *two_at_once(is_right, slips)]
        _name_slip(suspects, wrong, lambda slip, i: slip.model(results[i], **cases[i]))
        patterns.name_edge(cases, wrong, edges)
        raise patterns.unnamed(results, [], wrong, hint)

    return judge


def _name_slip(slips: Sequence[Slip], wrong: list[bool], fits: Fits) -> None:
    """Raise for the first slip that explains every result."""
    cases = sorted(range(len(wrong)), key=lambda i: not wrong[i])  # most slips fail at once
    for slip in slips:
        try:
            explains = all(fits(slip, i) for i in cases)
        except Exception:  # an answer with this slip would have raised too
            continue
        if explains:
            raise Mistake(slip.name, slip.hint, case=cases[0], credit=slip.credit)
