"""Marks given by hand. `Marks.change` makes every change, and logs it if two markers disagree.

A part has three fields, which change separately. Each one's value is a dict, empty if unset:

    "score"    {"score": 6}, with "ticked": ["idea"] if it was given by the rubric
    "extra"    {"extra": 1.5}
    "comment"  {"text": "Good."}

An empty score from a person says that they have looked, and lets the automatic score stand.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from autograder.core.course import CourseError
from autograder.core.decisions import UNDECIDED, Decision, Log
from autograder.core.rubrics import RubricItem
from autograder.engine.master import Part
from autograder.grading.evidence import CHANGED, Evidence, same_work, what_changed

Value = dict[str, Any]
FIELDS = {"score": ("score", "ticked"), "extra": ("extra",), "comment": ("text",)}
DISAGREEMENT = "disagreement on"
BY_THE_RUBRIC = "a change of the rubric"


class State(NamedTuple):
    """A field's value in force, and the value that each marker who disagrees has asked for."""

    value: Value
    disputed: dict[str, Value]


@dataclass
class Marks:
    """The marks on one part of one student's work. `now` is what the last grading found there."""

    log: Log
    part: Part
    now: Evidence
    rubric: list[RubricItem]

    def __post_init__(self) -> None:
        self.about, self.dispute = _matters(self.part)
        self.fields, self.matters = list(self.about), [*self.about.values(), *self.dispute.values()]

    @property
    def is_decided(self) -> bool:
        """Whether the log says anything about this part. About most parts it does not."""
        return not self.log.in_force.keys().isdisjoint(self.matters)

    def change(self, field: str, value: Value, *, saw: State, by: str, made: str = "") -> str:
        """Give a field a new value, and return "", or else why that was refused.

        `saw` is the field as the writer last saw it. If someone has since given another value,
        that stays, and the writer's is logged as a disagreement. A writer who saw every
        disagreement settles them.
        """
        present, before = self.state(field), self.latest(field)
        details = {"evidence": self.now, "made": made}
        if not is_same(saw.value, present.value):
            if not _agree(value, present.value):
                if present.disputed.get(by) != value:
                    self.log.add(self.dispute[field], {"wanted": value}, by, **details)
                return self.disagreement(field)
            value = present.value
        if field == "extra" and "score" in before.value:
            details["evidence"] = before.evidence  # extra credit does not approve an outdated score
        whole = {key: v for key, v in before.value.items() if key not in FIELDS[field]} | value
        if made or (whole, details["evidence"]) != (before.value, before.evidence):
            self.log.add(self.about[field], whole, by, **details)
        if present.disputed and all(
            who == by or saw.disputed.get(who) == wanted or _agree(wanted, value)
            for who, wanted in present.disputed.items()
        ):
            self.log.add(self.dispute[field], {}, by)
        return ""

    def reprice(self) -> None:
        """Let a mark that was made by ticking follow the rubric's present points."""
        mark = self.latest("score")
        if "ticked" in mark.value and not self.unknown_ticks(mark.value["ticked"]):
            value = mark.value | {"score": self.by_rubric(mark.value["ticked"])["score"]}
            if value != mark.value:
                self.log.add(mark.about, value, BY_THE_RUBRIC, evidence=mark.evidence)

    def latest(self, field: str) -> Decision:
        """The decision in force on the field."""
        return self.log.latest(self.about.get(field, ""))

    def plain(self, field: str) -> Any:
        """The field's number or text, or None if it has none."""
        return self.latest(field).value.get(FIELDS[field][0])

    def state(self, field: str) -> State:
        """The field as it stands in the log."""
        about, disputed = self.dispute[field], {}
        for decision in self.log.decisions if self.log.latest(about).value else []:
            if decision.about == about and decision.value:
                disputed[decision.by] = decision.value["wanted"]
            elif decision.about == about:
                disputed.clear()
        return State(_field_of(self.latest(field), field), disputed)

    def entries(self, field: str, since: str = "") -> list[tuple[Decision, Value]]:
        """The decisions that gave the field a value or asked for one, each with that value."""
        return [
            (d, d.value.get("wanted", _field_of(d, field)))
            for d in self.log.decisions
            if d.at > since
            if d.about == self.about[field] or (d.about == self.dispute[field] and d.value)
        ]

    def author(self, field: str) -> str:
        """Who gave the field its present value, or "" if it never had one."""
        who, present = "", Value()
        for decision, value in self.entries(field):
            if decision.about == self.about[field] and not is_same(value, present):
                who, present = decision.by, value
        return who

    def score(self) -> float | None:
        """The mark if there is one, or else the automatic score; and any extra credit."""
        mark = self.latest("score").value
        base = mark.get("score", self.now["auto"])
        return None if base is None else base + mark.get("extra", 0)

    def question(self, only: Collection[str] = ()) -> str:
        """Why a person must look at this part, or at `only` some fields, beyond a missing score."""
        if not self.is_decided:
            return self.now["doubt"]
        mark, points, reasons = self.latest("score").value, self.now["points"], [self.outdated()]
        if not 0 <= mark.get("score", 0) <= points:
            reasons.append(f"its mark of {mark['score']:g} is not between 0 and {points:g}")
        if gone := self.unknown_ticks(mark.get("ticked", [])):
            reasons.append(f"it was given the rubric item {gone[0]}, which is gone")
        return "; ".join(filter(None, [*reasons, *map(self.disagreement, only or self.fields)]))

    def outdated(self) -> str:
        """What the last grading found that no marker has seen yet, or "" if nothing."""
        mark, comment, now = self.latest("score"), self.latest("comment"), self.now
        if mark is comment is UNDECIDED:
            return now["doubt"]
        changed = what_changed(mark.evidence, now)
        if changed and mark.value:
            return changed
        if changed and comment.value and not same_work(comment.evidence, now):
            return CHANGED
        return now["doubt"] if changed or mark.evidence["doubt"] != now["doubt"] else ""

    def disagreement(self, field: str) -> str:
        """The field's open disagreement in words, or "" if there is none."""
        if not self.log.latest(self.dispute[field]).value:
            return ""
        value, disputed = self.state(field)
        given = [(self.author(field) or "the grader", value), *disputed.items()]
        words = ", ".join(f"{who} gave {in_words(each)}" for who, each in given)
        return f"markers disagree on the {field.replace('extra', 'extra credit')}: {words}"

    def by_rubric(self, ticked: list[str]) -> Value:
        """The score for these ticks, at the rubric's present points."""
        if gone := self.unknown_ticks(ticked):
            raise CourseError(f"{gone[0]!r} was ticked, and is not in the rubric any more")
        points = {item.id: item.points for item in self.rubric if item.id in ticked}
        return {"score": round(sum(points.values()), 6), "ticked": list(points)}

    def unknown_ticks(self, ticked: list[str]) -> list[str]:
        """The ticked ids that the rubric does not have."""
        return sorted(set(ticked) - {item.id for item in self.rubric})


@cache
def _matters(part: Part) -> tuple[dict[str, str], dict[str, str]]:
    """What the log calls each field of the part, and a disagreement on each."""
    # The log keeps a score and its extra credit in one decision. A self-check takes no comment.
    cells = {"score": part.grade_id, "extra": part.grade_id}
    cells |= {"comment": part.answer_id} if part.points else {}
    about = {f: f"{f if f == 'comment' else 'mark'} {cell}" for f, cell in cells.items()}
    return about, {field: f"{DISAGREEMENT} {field} {cell}" for field, cell in cells.items()}


def as_value(field: str, plain: Any) -> Value:
    """A number or a text as the field's value. A blank comment or no extra credit is none."""
    is_set = plain is not None if field == "score" else plain and str(plain).strip()
    return {FIELDS[field][0]: plain} if is_set else {}


def in_words(value: Value) -> str:
    """A mark or a comment for a message, such as "6 [idea] +1 extra"."""
    shown = value | {"ticked": ", ".join(value["ticked"])} if "ticked" in value else value
    forms = {"score": "{:g}", "ticked": "[{}]", "extra": "+{:g} extra", "text": "'{}'"}
    return " ".join(form.format(shown[k]) for k, form in forms.items() if k in shown) or "none"


def is_same(one: Value, other: Value) -> bool:
    """Whether two values are one mark. Ticks are the same mark whatever their present price."""
    return one == other or ("ticked" in one and one["ticked"] == other.get("ticked"))


def _agree(one: Value, other: Value) -> bool:
    return is_same(one, other) or ("score" in one and one["score"] == other.get("score"))


def _field_of(decision: Decision, field: str) -> Value:
    return {key: value for key, value in decision.value.items() if key in FIELDS[field]}
