"""The stored report of a grading, and whether an answer has changed since it was marked.

A part's evidence has six keys: digests of the `submission`, of the `answer` and of the student's
`code` that the answer relies on; the part's `points`; its `auto` score; and the grader's `doubt`.
"""

import re
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from nbformat import NotebookNode
from nbgrader.utils import determine_grade
from pydantic import Field

from autograder.core.digests import digest
from autograder.core.notebooks import is_answer, metadata
from autograder.core.records import Record
from autograder.engine.master import Part
from autograder.engine.statements import bound_names, used_names

Key = Literal["submission", "answer", "code", "points", "auto", "doubt"]
Evidence = dict[Any, Any]
WholeEvidence = Annotated[dict[Key, Any], Field(min_length=6)]
CHANGED = "the answer changed after it was marked"
CODE_CHANGED = "code that the answer uses may have changed after it was marked"


@dataclass
class Report(Record):
    """The last grading of one student's week. The dicts go by grade id."""

    FOLDER = "grading"

    submission: str = ""  # the digest of what was handed in
    checks: str = ""  # the digest of what it was graded against
    stamp: str = ""  # names this grading; the gradebook and that notebook carry it too
    file: str = ""
    failure: str = ""
    unsandboxed: str = ""
    repairs: list[str] = field(default_factory=list)
    evidence: dict[str, WholeEvidence] = field(default_factory=dict)  # with the automatic scores
    mistakes: dict[str, str] = field(default_factory=dict)
    messages: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)


def gather(part: Part, notebook: NotebookNode, answers: dict[str, str], report: Report) -> Evidence:
    """The evidence in a notebook that has just been graded."""
    cells = {metadata(cell).get("grade_id"): cell for cell in notebook.cells}
    cell = cells[part.grade_id]
    answer = answers.get(part.grade_id) or answers.get(part.answer_id, "")
    code = ""
    if cell.cell_type == "code":
        own = [c for c in notebook.cells if is_answer(c) or c.metadata.get("added_by_student")]
        sources = [c.source for c in own if c.cell_type == "code"]
        code = digest("\0".join(relied_on([answer, cell.source], sources)).encode())
    return {
        "submission": report.submission,
        "answer": digest(answer.encode()) if answer else "",
        "code": code,
        "points": part.points,
        "auto": determine_grade(cell)[0] if metadata(cell).get("grade") else None,
        "doubt": report.doubts.get(part.grade_id, ""),
    }


def same_work(seen: Evidence, now: Evidence) -> bool:
    """Whether the answer, and the code that it relies on, are as they were seen."""
    if seen.get("submission") and seen["submission"] == now["submission"]:
        return True
    return (seen.get("answer"), seen.get("code")) == (now["answer"], now["code"])


def what_changed(seen: Evidence, now: Evidence) -> str:
    """Why a mark given on `seen` does not stand for `now`, or "" if it does."""
    if not seen:
        return "it is not known which answer was marked"
    if not same_work(seen, now):
        return CHANGED if seen["answer"] != now["answer"] else CODE_CHANGED
    if seen["points"] != now["points"]:
        return f"it was marked out of {seen['points']:g}, and is now out of {now['points']:g}"
    if seen["auto"] != now["auto"]:
        return "the check's verdict changed after it was marked"
    return ""


def relied_on(start: list[str], cells: list[str]) -> list[str]:
    """The cells that give a value to a name that `start` uses, directly or through one another."""
    found: set[str] = set()
    while start:
        magics = re.findall(r"^\s*%.*", "\n".join(start), re.M)  # such as %time experiment()
        needed = set(re.findall(r"\w+", " ".join(magics))).union(*map(used_names, start))
        start = [s for s in set(cells) - found if bound_names(s) & needed or "import *" in s]
        found.update(start)
    return [source for source in cells if source in found]
