"""A notebook as a chapter: its cells as HTML, from which the page, slides and PDF are all made."""

import base64
import io
import json
import re
from dataclasses import dataclass
from html import escape, unescape
from pathlib import PurePosixPath
from typing import Any, Literal
from urllib.parse import unquote, unquote_to_bytes

from bs4 import BeautifulSoup
from PIL import Image

from autograder.core.course import CourseError, explained
from autograder.core.digests import digest
from autograder.core.notebooks import data_url, picture_in
from autograder.feedback.formulas import Formula, find_formulas, replace_formulas
from autograder.feedback.markdown import DEFINITION
from pac_lib.handin.corrections import cell_text
from pac_tools.publishing.files import Files
from pac_tools.publishing.markup import equation_numbers, math_html, parse, to_html
from pac_tools.references.reading import HEAD
from pac_tools.release.links import Notebook

LEFT_OUT = {"notebook-only", "pause"}
PRACTICE = re.compile(r"^(?:\w+\.)*practice\((?:\w+=)?(\d+)", re.M)
CONTROLS = re.compile(r"^(?:\w+ = )?explore\(", re.M)  # in a cell that was saved without outputs
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
ONLY_LIVE = '<p class="elsewhere">This output needs a running notebook.</p>'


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
        texts = [cell_text(cell) for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
        self.numbers = equation_numbers(texts)
        formulas = [formula for text in texts for _, formula in find_formulas(text)]
        macros = "".join(math_html(each) for each in formulas if DEFINITION.search(each.tex))
        self.macros = f'<div class="macros" hidden>{macros}</div>'  # a slide may need any of them
        self.cells: list[Cell] = []
        for number, cell in enumerate(notebook["cells"], 1):
            with explained(f"Cell {number} of {path}", CourseError, ValueError):
                self._read(number, cell)
        self.title = self.title or escape(stem)

    def _read(self, number: int, cell: dict[str, Any]) -> None:
        text, metadata = cell_text(cell), cell.get("metadata", {})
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


def outputs_html(outputs: list[dict[str, Any]], files: Files) -> str:
    """Warnings and tracebacks are left out, since they name folders of the staff's computer."""
    parts = []
    for output in outputs:
        if output.get("name") == "stdout":
            parts.append(_printout("".join(output["text"])))
        elif output["output_type"] == "error":
            parts.append(_printout(f"{output['ename']}: {output['evalue']}\n"))
        elif "data" in output:
            parts.append(_displayed(output["data"], files))
    return "".join(parts).replace('</pre><pre class="printout">', "")


def _printout(text: str) -> str:
    text = re.sub(r".*\r(?!\n)", "", COLOUR_CODE.sub("", text))  # a progress bar overwrites itself
    return f'<pre class="printout">{escape(text)}</pre>' if text else ""


def _displayed(bundle: dict[str, Any], files: Files) -> str:
    """The form that JupyterLab would choose."""
    data = {kind: "".join(value) for kind, value in bundle.items() if not kind.endswith("json")}
    plain = data.get("text/plain", "")
    if "text/html" in data:
        return _html_output(data["text/html"], files)
    if text := data.get("text/markdown") or data.get("text/latex"):
        return to_html(text)
    if picture := picture_in(data):
        return f'<img class="plot" src="{data_url(*picture)}" alt="{escape(plain)}">'
    if "application/json" in bundle:
        plain = json.dumps(bundle["application/json"], indent=2, ensure_ascii=False)
    elif bundle.keys() - {"text/plain"}:  # a widget, a script or a plug-in's
        return "" if data.get("text/plain") == "" else ONLY_LIVE  # pac_lib's is followed by a still
    return _printout(plain + "\n")


def _html_output(html: str, files: Files) -> str:
    soup = parse(html)
    tags = {tag.name for tag in soup.find_all()}
    if "style" in tags and tags <= {"style", "link", "script"} and not soup.text.strip():
        return ""  # it restyles Jupyter, and shows nothing
    if tags & {"script", "link", "html"}:  # it gets a frame, so that it cannot upset the page
        page = f'<!DOCTYPE html><meta charset="utf-8">{html}'.encode()
        files[name := f"figures/{digest(page)[:16]}.html"] = page
        return f'<iframe class="output" src="{name}" title="An output" loading="lazy"></iframe>'
    is_still = bool(soup.select(".pac-still > img"))  # of pac_lib's controls
    if soup.img and (is_still or (not soup.text.strip() and len(soup.find_all()) == 1)):
        soup.img.attrs |= {"class": "plot" + " still" * is_still, "style": ""}
        return str(soup.img)
    for text in soup.find_all(string=re.compile(r"\$|\\begin")):
        if not text.find_parent(["code", "pre", "style", "svg"]):
            text.replace_with(parse(replace_formulas(escape(text), _escaped_formula)))
    return f'<div class="output">{soup}</div>'


def _escaped_formula(typed: str, formula: Formula) -> str:
    return math_html(Formula(unescape(formula.tex), formula.display))


def extract_pictures(soup: BeautifulSoup, attachments: dict[str, Any], files: Files) -> None:
    """Move the pictures that the HTML holds or has attached into `files`."""
    for tag in soup.select("[src]"):
        address = str(tag["src"])
        name = address.removeprefix("attachment:")
        bundle = attachments.get(name) or attachments.get(unquote(name), {})
        if name != address and (picture := picture_in(bundle)):
            address = data_url(*picture)
        if address.startswith("data:") and tag.name == "img":
            head, _, body = address.partition(",")
            data = unquote_to_bytes(body)
            tag["src"] = add_picture(base64.b64decode(data) if "base64" in head else data, files)
        elif not re.match(r"data:|(https?:)?//", address) and address not in files:
            raise CourseError(f"it shows {address}, which is no web picture inside the notebook")
        if tag.name == "img":
            tag.attrs = {"alt": "A picture", "loading": "lazy"} | tag.attrs


def add_picture(data: bytes, files: Files) -> str:
    """Add a picture to `files` under a name that fits its true format, and return the name."""
    suffix = "svg"
    if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<"):
        try:
            picture = Image.open(io.BytesIO(data))
            suffix = str(picture.format).lower().replace("mpo", "jpeg")
            if suffix not in ("png", "jpeg", "gif", "webp"):  # all that browsers and Typst share
                picture.convert("RGBA").save(copy := io.BytesIO(), "png")
                data, suffix = copy.getvalue(), "png"
        except OSError as error:
            raise CourseError("one of its pictures cannot be read") from error
    files[name := f"figures/{digest(data)[:16]}.{suffix}"] = data
    return name
