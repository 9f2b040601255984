"""Recognise a mistake from the results that it gives.

A week's checks describe their own mistakes as slips and edges. The rest are mistakes that any
exercise can have, such as a wrong shape or a constant factor.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from inspect import signature
from itertools import combinations
from types import FunctionType
from typing import Any, NamedTuple

from autograder.checks.exercise import UNNAMED, Case, Mistake, Symptom
from pac_lib.selfcheck.forms import fits_a_float, form_fault, plain, same

Model = Callable[..., Any]


class Slip(NamedTuple):
    """A known mistake. `model(**case)` is what a solution with that mistake returns."""

    name: str
    model: Model
    hint: str
    credit: float = 0


class Edge(NamedTuple):
    """A kind of input that is easy to get wrong. `applies(**case)` says whether a case is one.

    `where` ends the sentence "It goes wrong only where ...", and `hint` follows it.
    """

    name: str
    applies: Callable[..., Any]
    where: str
    hint: str = ""


# The model of each of these slips changes one number. It is applied to all that an answer holds.
NOTATIONS = [
    *(
        Slip("rounded", partial(round, ndigits=n), f"It rounds to {n} decimals. Do not round.", 0.5)
        for n in range(1, 17)
    ),
    Slip("percent", lambda x: 100 * x, "That is in percent. Return a share of 1.", 0.5),
    Slip("0 for -1", lambda x: 0 if x == -1 else x, "The labels are -1 and +1.", 0.5),
]
DISTORTIONS = [
    *NOTATIONS,
    Slip("sign reversed", lambda x: -x, "Every number has the wrong sign."),
    Slip("complement", lambda x: 1 - x, "On every input that is the opposite, or 1 minus it."),
    Slip("sign dropped", abs, "Those are the right numbers, without their signs."),
    Slip("one too high", lambda x: x + 1, "Every number is exactly 1 too high."),
    Slip("one too low", lambda x: x - 1, "Every number is exactly 1 too low."),
    Slip("squared", lambda x: x * x, "On every input that is the right answer's square."),
    Slip("square root", lambda x: abs(x) ** 0.5, "That is the right answer's square root."),
    Slip("fraction dropped", lambda x: x // 1, "`//`, `int` or an integer array cut its fraction."),
]


def both(first: Slip, second: Slip, model: Model) -> Slip:
    """The slip that is these two together. It earns the product of their shares."""
    hint = f"There are two mistakes. {first.hint} {second.hint}"
    return Slip(f"{first.name}, and {second.name}", model, hint, first.credit * second.credit)


def two_at_once(right: Model, slips: Sequence[Slip]) -> Iterator[Slip]:
    """Each pair of slips whose models can be combined."""
    for first, second in combinations(slips, 2):
        for outer, inner in [(first.model, second.model), (second.model, first.model)]:
            if first.name != second.name and (model := _combined(outer, inner, right)):
                yield both(first, second, model)


def _combined(outer: Model, inner: Model, right: Model) -> Model | None:
    """Join two `partial`s' options. Or copy `outer`, to call `inner` where it calls `right`."""
    if isinstance(outer, partial) and isinstance(inner, partial):
        can_join = outer.func is inner.func and outer.keywords.keys().isdisjoint(inner.keywords)
        return partial(outer, **inner.keywords) if can_join else None
    name = getattr(right, "__name__", "")
    if not isinstance(outer, FunctionType) or name not in outer.__code__.co_names:
        return None

    def stand_in(*arguments: Any, **options: Any) -> Any:
        return inner(**dict(zip(signature(right).parameters, arguments, strict=False)), **options)

    names = outer.__globals__ | {name: stand_in}
    return FunctionType(outer.__code__, names, None, outer.__defaults__, outer.__closure__)


def distorted(model: Model, change: Model) -> Model:
    """The model that changes every number of another model's result."""

    def each(value: Any) -> Any:
        return list(map(each, value)) if isinstance(value, list) else change(value)

    return lambda **case: each(plain(model(**case)))


def flattened(value: Any) -> list[Any]:
    """The items of a nested list, in one row."""
    return [n for item in value for n in flattened(item)] if isinstance(value, list) else [value]


def require_variety(results: list[Any], failing: int) -> None:
    """A constant matches many slips by accident, so it is named before any of them."""
    if len(results) > 2 and all(same(got, results[0]) for got in results):
        hint = f"It gives that same result for all {len(results)} inputs, whatever they hold."
        raise Symptom("same result every time", hint, case=failing)


def require_form(results: list[Any], examples: Sequence[Any]) -> None:
    """Raise for a result that is None, nan, or of another kind than its example."""
    for i, (got, example) in enumerate(zip(results, examples, strict=True)):
        if got is None and example is not None:
            hint = "On this input it ends without a `return`, or returns a variable still None."
            raise Symptom("returns nothing for some inputs", hint, case=i)
        if fault := form_fault(got, example):
            raise Symptom("wrong form", fault, case=i)
        if any(n != n for n in flattened(got)) and all(n == n for n in flattened(example)):
            hint = "nan comes from 0/0, inf - inf, 0 * inf, an empty mean or a negative's root."
            raise Symptom("nan", hint, case=i)


def constant_factor(got: Any, answer: Any) -> list[Slip]:
    """The distortion that multiplies this answer's first number into this result's, if any."""
    pairs = zip(flattened(got), flattened(answer), strict=False)
    for factor in (a / b for a, b in pairs if a and b and fits_a_float(a) and fits_a_float(b)):
        hint = f"On every input that is {factor:.4g} times the right answer: a constant is off."
        return [Slip("constant factor", partial(float.__mul__, factor), hint)]
    return []


def name_edge(cases: list[Case], wrong: list[bool], edges: Sequence[Edge]) -> None:
    """Raise for the kind of input that the wrong results keep to, if there is one.

    A large case is of many kinds at once, so a third of a kind's cases must have gone wrong.
    """
    sizes = {}
    for edge in edges:
        inside = [is_wrong for is_wrong, c in zip(wrong, cases, strict=True) if edge.applies(**c)]
        if sum(inside) == sum(wrong) and len(inside) <= min(3 * sum(wrong), len(cases) - 2):
            sizes[edge] = len(inside)
    if sizes:
        edge = min(sizes, key=sizes.__getitem__)
        hint = f"It goes wrong only where {edge.where}. {edge.hint}".strip()
        raise Symptom(edge.name, hint, case=wrong.index(True))


def name_items(results: list[Any], answers: list[Any], failing: int) -> None:
    """Raise if the lists are only ever out of order, or only lack items, or only have more."""
    if not all(isinstance(answer, list) for answer in answers):
        return
    pairs = list(zip(map(_items, results), map(_items, answers), strict=True))
    # A case that is only out of order would not show that items are missing or extra.
    telling = next((i for i, (got, answer) in enumerate(pairs) if got != answer), None)
    if telling is None:
        hint = "Those are the right values, in the wrong order."
        raise Mistake("wrong order", hint, case=failing, credit=0.5)
    if all(got <= answer for got, answer in pairs):
        hint = "On every input, what it lists is right. But it leaves some items out."
        raise Symptom("items missing", hint, case=telling)
    if all(got >= answer for got, answer in pairs):
        hint = "On every input it lists all that it should. But it lists more as well."
        raise Symptom("extra items", hint, case=telling)


def _items(items: list[Any]) -> Counter[str]:
    """How often each item occurs, where 1 is 1.0 and six digits are enough."""
    rows = ([n if n % 1 == 0 else float(f"{n:.6g}") for n in flattened(item)] for item in items)
    return Counter(str([int(n) if n % 1 == 0 else n for n in row]) for row in rows)


def unnamed(results: list[Any], answers: list[Any], wrong: list[bool], hint: str) -> Mistake:
    """What is left to say when nothing explains the results."""
    if same(results, answers, abs_tol=0.005, rel_tol=0.05):
        hint = f"Every result is within a few percent, but some are not exact. {hint}"
        return Symptom("approximate", hint, case=wrong.index(True))
    count = f"That is wrong, as it is on {sum(wrong)} of the {len(wrong)} inputs tried."
    return Symptom(UNNAMED, f"{count} {hint}", case=wrong.index(True))
