"""Match a student's cells to those of one version of the assignment, and find the answers.

Each cell of a version is a slot, known by its position. A box is a slot for an answer. A student's
cell finds its slot by grade id, cell id, text or place. Any other stays behind the slot it follows.
The text of an answer is stored as a digest that tells whether a TA's mark still stands, so the
same submission must keep giving the same text.
"""

import re
from collections import Counter, defaultdict

from autograder.engine.master import Master
from autograder.engine.reading import BareCell
from autograder.engine.statements import Kind, bound_names, definition, statements, used_names

FEWEST_WORDS = 5  # of a text that may be an answer; a heading has fewer
TOP = -1  # stands for the slot that the cells above all slots follow


def same_cell(one: BareCell, other: BareCell) -> bool:
    """Whether these are one cell in two versions of an assignment."""
    same_role = (one.is_answer, one.kind) == (other.is_answer, other.kind)
    return same_role and any(key in other.keys for key in one.keys)


class Placement:
    """A student's cells matched to the assignment's own (`slots`), and those added between them.

    `versions` holds every version of the assignment, the present one first.
    """

    def __init__(
        self, cells: list[BareCell], slots: list[BareCell], versions: list[list[BareCell]]
    ) -> None:
        self.slots, self.versions = slots, versions
        # Each box, with the names of the functions that it asks for.
        self.boxes = {i: slot.functions for i, slot in enumerate(slots) if slot.is_answer}
        self.found: dict[int, BareCell] = {}  # each slot's first match, in the file's order
        self.filled: dict[int, str] = {}
        self.added: dict[int, list[BareCell]] = defaultdict(list)
        self.repairs: list[str] = []
        self._last = TOP

        by_key = {key: i for i, slot in enumerate(slots) for key in slot.keys}
        matches = [next((by_key[k] for k in cell.keys if k in by_key), None) for cell in cells]
        self._missing = set(range(len(slots))) - set(matches)
        for cell, match in zip(cells, matches, strict=True):
            if (slot := self._empty_box_for(cell) if match is None else match) is None:
                self._add(cell, self._last)
            else:
                self._put(cell, slot)
        if list(self.found) != sorted(self.found):
            self.repairs.append("put the cells back in order")
        if any(slots[slot].grade_id for slot in self._missing):
            self.repairs.append("restored deleted cells")

    def fit(self) -> tuple[int, ...]:
        """Grows with the evidence that the student received this version, the strongest first."""
        pairs = [(self.slots[slot], cell) for slot, cell in self.found.items()]
        ids = sum(ours.grade_id == theirs.grade_id != "" for ours, theirs in pairs)
        cells = sum(ours.plain == theirs.plain for ours, theirs in pairs)
        # Bare answers say nothing of what is missing.
        return (ids, cells, -len(self._missing), -len(set(self.repairs))) if cells else (ids,)

    def _empty_box_for(self, cell: BareCell) -> int | None:
        """Return the box at which a cell with no known id stands, looking past deleted cells."""
        slot, passed_a_box = self._last + 1, False
        while slot in self._missing:
            if slot in self.boxes and cell.kind == self.slots[slot].kind:
                wanted = self.boxes[slot]
                if wanted & cell.functions if wanted else not passed_a_box:
                    return slot
            slot, passed_a_box = slot + 1, passed_a_box or slot in self.boxes
        return None

    def _put(self, cell: BareCell, slot: int) -> None:
        original, given = self.slots[slot], self._given_forms(slot)
        texts = [form.source for form in given]
        unchanged = any(cell.plain == form.plain or cell.source == form.source for form in given)
        damage = {
            "merged duplicated cells": slot in self.found,
            "restored cell metadata": cell.grade_id != original.grade_id,
            "restored cell types": cell.kind != original.kind,
            "restored locked cells": not original.is_answer and not unchanged,
        }
        self.repairs += [repair for repair in damage if damage[repair] and original.grade_id]
        if slot not in self.found:
            self.found[slot], self._last = cell, slot
            self._missing.discard(slot)

        if unchanged or not cell.source.strip():
            return
        if original.kind != "code" and not original.is_answer:
            self._add(BareCell(cell.kind, typed_text(cell.source, texts)), slot)
        elif original.grade_id and not original.is_answer:
            self._add(BareCell("code", typed_code(cell.source, texts)), self._last)
        elif slot not in self.filled:
            self.filled[slot] = cell.source
        else:
            self._add(cell, max(self._last, slot) if cell.kind == "code" else slot)

    def _given_forms(self, slot: int) -> list[BareCell]:
        """Return the forms of a slot that are not the student's own.

        A student may have copied a correction in by hand. But code that neither their version nor
        the present one has is theirs, since nothing else would run it.
        """
        original = self.slots[slot]
        versions = self.versions[:1] if original.kind == "code" else self.versions
        others = [cell for version in versions for cell in version if same_cell(cell, original)]
        return [original] if original.is_answer else [original, *others]

    def _add(self, cell: BareCell, slot: int) -> None:
        if cell.source.strip() not in ["", *(self.slots[box].source.strip() for box in self.boxes)]:
            # A later definition must still run later once the slots are back in order.
            redone = [box for box in self.found if self.boxes.get(box, set()) & cell.functions]
            self.added[max([slot, *redone])].append(cell)


def typed_text(source: str, given: list[str]) -> str:
    """Return the lines of a text cell that none of its given forms has."""
    unused: Counter[str] = Counter()
    for text in given:
        unused |= Counter(BareCell("markdown", line).plain for line in text.splitlines())
    typed = []
    for line in source.splitlines():
        form = BareCell("markdown", line).plain
        # Without their addresses pictures look alike, so a given one accounts for only one.
        one_more_picture = unused[form] <= 0 and ("![" in line or "<img" in line)
        if form not in unused or one_more_picture:
            typed.append(line)
        else:
            unused[form] -= 1
    return "\n".join(typed)


def typed_code(source: str, given: list[str]) -> str:
    """Return the statements of a code cell that none of its given forms has.

    A given statement is among them if it follows the student's new value for a name that it uses.
    """
    known = {statement.meaning for text in given for statement in statements(text)}
    typed, changed = [], set[str]()
    for statement in statements(source):
        if statement.meaning not in known or statement.uses & changed:
            typed.append(statement.source)
            changed |= statement.binds
    return "\n".join(typed)


class Answers:
    """The answers found in a submission.

    `texts`, `doubts` and `defined_at` go by the grade id of the cell that carries the points.
    `defined_at` is the slot after which a check's function is ready. `elsewhere` holds the boxes
    that are empty because their answer stands in another cell.
    """

    def __init__(self, master: Master, placed: Placement) -> None:
        self.placed, self.slots = placed, placed.slots
        self.texts: dict[str, str] = {}
        self.doubts: dict[str, str] = {}
        self.defined_at: dict[str, int] = {}
        self.elsewhere: set[int] = set()
        present = master.versions[0]
        ids = {b: c.grade_id for b in placed.boxes for c in present if same_cell(self.slots[b], c)}
        for grade_id, exercise in master.checks.items():
            asking = [box for box, names in placed.boxes.items() if exercise.name in names]
            same_id = [box for box in ids if ids[box] == master.boxes[grade_id]]
            self._find_function(grade_id, exercise.name, max(asking or same_id, default=TOP))
        checked = {exercise.name for exercise in master.checks.values()}
        for box in [box for box in ids if not placed.boxes[box] & checked]:
            self._find_free_answer(ids[box], box)

    def _find_function(self, grade_id: str, name: str, box: int) -> None:
        in_the_box, code = self.placed.filled.get(box, ""), self._own_code()
        found = [(slot, source) for slot, source in code if definition(source, name)]
        if definition(in_the_box, name):
            found = [(slot, source) for slot, source in found if _redoes(source, in_the_box, name)]
        elif not found and name not in bound_names(in_the_box):
            # It may be bound as in `erm = my_erm`. The experiment's variables are not it.
            added = [each for each in code if each[1] != self.placed.filled.get(each[0])]
            found = [(slot, source) for slot, source in added if name in bound_names(source)]
        if found:
            self.defined_at[grade_id], self.texts[grade_id] = found[-1]
            if not in_the_box:
                self.elsewhere.add(box)
        elif in_the_box:
            self.texts[grade_id] = in_the_box
            defines = any(statement.is_function for statement in statements(in_the_box))
            if defines and name not in bound_names(in_the_box):
                self.doubts[grade_id] = f"its cell defines a function, but none called {name}"
        elif any(definition(text, name) for text in self._own_texts()):
            self.doubts[grade_id] = f"{name} is defined only in a text cell, which does not run"

    def _find_free_answer(self, grade_id: str, box: int) -> None:
        """Find an answer that is not a checked function, such as the experiment or a proof."""
        added, filled = self.placed.added, self.placed.filled
        is_missing = box not in filled and self.slots[box].is_graded
        if is_missing:  # an answer straight under its question must run after the code given for it
            start = self._given_code_above(box).start
            if start == 0 or self.slots[start - 1].kind != "code":
                start -= 1  # to the question, if it has one
            added[box - 1] = [cell for slot in range(start, box) for cell in added.pop(slot, [])]
        # It takes in the cells added from just above the box to just above the next question.
        end = next((later - 1 for later in self.placed.boxes if later > box), len(self.slots))
        parts = [filled[box]] if box in filled else []
        if parts := parts + [cell.source for slot in range(box - 1, end) for cell in added[slot]]:
            self.texts[grade_id] = "\n\n".join(parts)
        if is_missing and parts:
            self.elsewhere.add(box)
            self.placed.repairs.append(f"found the answer to {grade_id} outside its box")
        elif is_missing and self._may_stand_elsewhere(box):
            self.doubts[grade_id] = "its box is empty, but another cell may hold the answer"

    def _given_code_above(self, box: int) -> range:
        """Return the slots between a box and its question, which prepare what the answer needs."""
        is_given = [s.kind == "code" and not (s.is_answer or s.is_graded) for s in self.slots]
        return range(max((i + 1 for i in range(box) if not is_given[i]), default=0), box)

    def _may_stand_elsewhere(self, box: int) -> bool:
        if self.slots[box].kind != "code":
            return any(len(text.split()) >= FEWEST_WORDS for text in self._own_texts())
        given = {n for i in self._given_code_above(box) for n in bound_names(self.slots[i].source)}
        return any(
            (slot > box and source != self.placed.filled.get(slot))
            or re.search(r"\bplt\.\w|\.plot\(", source)
            or given & (used_names(source) - bound_names(source))
            for slot, source in self._own_code()
        )

    def _own_code(self) -> list[tuple[int, str]]:
        """Return the student's code cells in running order, each with its slot."""
        code = [(i, text) for i, text in self.placed.filled.items() if self.slots[i].kind == "code"]
        for slot, cells in self.placed.added.items():
            code += [(slot, cell.source) for cell in cells if cell.kind == "code"]
        return sorted(code, key=lambda each: each[0])

    def _own_texts(self) -> list[str]:
        """Return the added cells that hold no code: text, and code cells with only comments."""
        return [
            c.source
            for cells in self.placed.added.values()
            for c in cells
            if c.kind != "code" or all(s.kind is Kind.UNREADABLE for s in statements(c.source))
        ]


def _redoes(source: str, in_the_box: str, name: str) -> bool:
    """Whether a cell defines the box's function again, and does not just reuse its name."""
    later, first = definition(source, name), definition(in_the_box, name)
    if not later or not first or (later.kind is Kind.LAMBDA and first.kind is not Kind.LAMBDA):
        return False
    return later == first or bool(set(later.arguments) & set(first.arguments))
