"""A notebook as a chapter: its cells as HTML, from which the page, slides and PDF are all made."""

import re
from dataclasses import dataclass
from html import escape
from pathlib import PurePosixPath
from typing import Any, Literal

from autograder.core.course import CourseError
from autograder.feedback.formulas import find_formulas
from autograder.feedback.markdown import DEFINITION
from pac_tools.publishing.files import Files
from pac_tools.publishing.markdown import equation_numbers, math_html, to_html
from pac_tools.publishing.markup import parse
from pac_tools.publishing.outputs import extract_pictures, outputs_html
from pac_tools.references.reading import HEAD
from pac_tools.release.links import Notebook, source

LEFT_OUT = {"notebook-only", "pause"}
PRACTICE = re.compile(r"^(?:\w+\.)*practice\((?:\w+=)?(\d+)", re.M)
CONTROLS = re.compile(r"^(?:\w+ = )?explore\(", re.M)  # in a cell that was saved without outputs


@dataclass
class Cell:
    """A cell that is published. `html` is its text or its outputs, and `number` counts from 1."""

    number: int
    kind: Literal["text", "code", "controls", "practice"]
    source: str  # of a practice cell, only the number of the week
    html: str
    names: list[str]  # its id and its tags
    slide_type: str


class Chapter:
    """One page of the book. `path` is its notebook's path, and `week` the week it goes out with."""

    def __init__(self, path: str, notebook: Notebook, week: str = "") -> None:
        self.path, self.notebook, self.week = path, notebook, week
        self.file, stem = PurePosixPath(path).name, PurePosixPath(path).stem
        self.kind = "sheet" if path.startswith("staff/") else "lecture"
        if stem.startswith("00"):  # as in 00-start-here and 00b-glossary
            self.kind = "home" if stem.startswith("00-") else "reference"
        self.name = "index" if self.kind == "home" else re.sub(r"(?a)[^\w-]+", "-", stem)
        self.title = ""  # as HTML
        self.files: Files = {}  # the pictures
        self.statements: list[tuple[list[str], str]] = []  # each one's names, and its HTML
        texts = [source(cell) for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
        self.numbers = equation_numbers(texts)
        formulas = [formula for text in texts for _, formula in find_formulas(text)]
        macros = "".join(math_html(each) for each in formulas if DEFINITION.search(each.tex))
        self.macros = f'<div class="macros" hidden>{macros}</div>'  # a slide may need any of them
        self.cells: list[Cell] = []
        for number, cell in enumerate(notebook["cells"], 1):
            try:
                self._read(number, cell)
            except (CourseError, ValueError) as error:
                raise CourseError(f"Cell {number} of {path}: {error}.") from error
        self.title = self.title or escape(stem)

    def _read(self, number: int, cell: dict[str, Any]) -> None:
        text, metadata = source(cell), cell.get("metadata", {})
        tags, outputs = metadata.get("tags", []), cell.get("outputs", [])
        kind: Any = "code" if cell["cell_type"] == "code" else "text"
        if kind == "code" and (practice := PRACTICE.search(text)):
            kind, text, html = "practice", practice[1], ""  # whatever its tags
        elif LEFT_OUT.intersection(tags) or not (text.strip() or outputs):
            return
        elif kind == "text":
            is_raw = cell["cell_type"] == "raw"
            html = to_html(f"`````\n{text}\n`````" if is_raw else text, self.numbers)
        else:
            html = outputs_html(outputs, self.files)
            kind = "controls" if '"plot still"' in html or CONTROLS.search(text) else kind
        soup = parse(html)
        extract_pictures(soup, cell.get("attachments", {}), self.files)
        if not self.title and (heading := soup.find("h1", recursive=False)):
            self.title = heading.extract().decode_contents()
        for bold in soup.select("p > strong:first-child"):
            self._note_statement(bold)
        slide_type = metadata.get("slideshow", {}).get("slide_type", "-")
        self.cells.append(
            Cell(number, kind, text, str(soup), [cell.get("id", ""), *tags], slide_type)
        )

    def _note_statement(self, bold: Any) -> None:
        """A statement is a quotation that opens in bold, or a paragraph such as **Lemma 2.1.** …"""
        frame, label = bold.parent, bold.text.strip(" .:")
        if frame.parent.name == "blockquote" and not frame.find_previous_sibling():
            frame = frame.parent
        is_numbered = HEAD.match(f"**{bold.text}**{bold.next_sibling}")
        if bold.previous_sibling or not (frame.name == "blockquote" or is_numbered):
            return
        names = [label]
        if numbered := re.match(r"\w+ \d+(\.\d+)*", label):
            names = [numbered[0]]
        elif short := re.match(r"(.+?) ?(\\?\(|: )", label):
            names.append(short[1])
        if brackets := re.match(r"[^()\n]{,40}\((.+?)[;)]", frame.text.strip()):
            names += [] if re.match(r"(proved|outlined|cited)\b", brackets[1]) else [brackets[1]]
        frame.name, frame["class"] = "div", "statement"
        self.statements.append((names, str(frame)))
        frame["id"] = anchor(names[0])


def anchor(name: str) -> str:
    """The id of a statement on its page, such as lemma-6-2."""
    return re.sub(r"\W+", "-", re.sub("[’']", "", name.lower())).strip("-")
