"""Read an assignment's cells, and name each in a way that a student can find it by."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pac_lib.handin.corrections import HEADING, Json, cell_text


class CannotCheck(Exception):
    """Raised when the notebook cannot be checked, with the reason and what to do."""


@dataclass(frozen=True, eq=False)
class Cell:
    """One cell of the file. `section` is the heading above it, and `question` the text there."""

    stored: Json
    section: str
    question: str

    @property
    def kind(self) -> str:
        return self.stored["cell_type"]

    @property
    def source(self) -> str:
        return cell_text(self.stored)

    @property
    def metadata(self) -> dict[str, Any]:
        return self.stored.get("metadata", {})

    @property
    def nbgrader(self) -> dict[str, Any]:
        return self.metadata.get("nbgrader", {})

    @property
    def grade_id(self) -> str:
        return self.nbgrader.get("grade_id", "")

    @property
    def is_answer(self) -> bool:
        return bool(self.nbgrader.get("solution"))

    @property
    def is_added(self) -> bool:
        """Whether the student added it. Given cells have a grade id, or else begin a section."""
        begins_section = self.kind == "markdown" and HEADING.search(self.source)
        return bool(self.source.strip()) and not self.grade_id and not begins_section

    @property
    def is_test(self) -> bool:
        return bool(self.nbgrader.get("grade")) and not self.is_answer

    @property
    def is_self_check(self) -> bool:
        return self.is_test and not self.nbgrader.get("points")

    @property
    def title(self) -> str:
        """The cell's name in a message: where it stands, since students see no grade ids."""
        if self.is_answer:
            role = "your answer"
        elif self.is_self_check:
            role = "the self-check"
        else:
            beginning = self.source.strip().partition("\n")[0][:40]
            role = f'the cell that begins "{beginning}"'
        return f"{self.section}, {role}"


def read_notebook(path: Path) -> Json:
    """A notebook's JSON, in which every cell has a kind and a text."""
    try:
        notebook = json.loads(path.read_bytes())
        cells_of(notebook)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CannotCheck(f"{path.name} is not a readable notebook. Save it again.") from error
    return notebook


def cells_of(notebook: Json) -> list[Cell]:
    """The notebook's cells, each with the heading that it stands under."""
    cells, section, question = [], "At the top", ""
    for stored in notebook["cells"]:
        cell = Cell(stored, section, question)
        cells.append(cell)
        heading = HEADING.search(cell.source)
        if cell.kind == "markdown" and not cell.is_answer and heading:
            section, question = heading[1], cell.source
    return cells
