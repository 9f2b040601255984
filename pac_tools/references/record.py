"""Find each place where a result's number is written, and record what it means there.

Lectures carry no labels. A result is recognised by its words, and a mention by the words around it.
The record has a line for each entry, so that git can merge two people's changes.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import nbformat

from autograder.core.course import Course, explained, write_atomically
from autograder.core.digests import digest
from pac_tools.references.reading import KIND, NUMBER, STATUS, Mention, NumberedResult

NOT_TEXT = ("image/", "application/", "attachments", "widgets")
RECORD = "staff/numbers.jsonl"
NAME = re.compile(rf"(?i:{KIND}|Thm\.?|Prop\.|Cor\.|Def\.)(?=\s\d)|(?<![\d.]){NUMBER}")
REWORDED, RETITLED = 0.6, 0.8  # the share of its words that a result keeps, if it is the same one


class File:
    """A notebook, or a text file held as one cell, whose encoding and line ends are kept."""

    def __init__(self, course: Course, name: str) -> None:
        self.name, self.path, self.is_notebook = name, course.root / name, name.endswith(".ipynb")
        data = self.path.read_bytes()
        self.content: Any = {"cells": [{"source": data.decode(errors="surrogateescape")}]}
        if self.is_notebook:  # nbformat.read would validate too, which takes longer than the rest
            self.content = nbformat.convert(nbformat.reader.reads(data), 4)

    def save(self) -> None:
        """Write the content back."""
        if self.is_notebook:
            text = nbformat.v4.writes(self.content) + "\n"
        else:
            text = self.content["cells"][0]["source"]
        write_atomically(self.path.resolve(), text.encode(errors="surrogateescape"))


@dataclass
class Use:
    """One place where a result's number is written, in the string `holder[key]`."""

    file: File
    cell: int
    holder: Any
    key: str | int
    mention: Mention
    result: NumberedResult | None = None

    def __str__(self) -> str:
        line = self.holder[self.key].count("\n", 0, self.mention.start) + 1
        where = f"cell {self.cell + 1}" if self.file.is_notebook else f"line {line}"
        return f"{self.file.name}, {where}: {self.mention.name}"

    def surroundings(self) -> str:
        """The week, and a hash of the folder and nearby words, which renumbering leaves alone."""
        text, at = self.holder[self.key], self.mention
        before = NAME.sub("", text[text.rfind("\n", 0, at.start) + 1 : at.end])[-40:]
        after = NAME.sub("", text[at.end :].partition("\n")[0])[:40]
        words = [self.file.name.rpartition("/")[0], *before.split(), "|", *after.split()]
        return f"{week_of(self.file.name)} {digest(ascii(words).encode())[:10]}"

    def rewrite(self, name: str) -> bool:
        """Put this name in the string, and return whether that changed it."""
        at, text, (kind, number) = self.mention, self.holder[self.key], name.split()
        start, words = (at.start, number) if kind == at.kind else (at.phrase, name)
        self.holder[self.key] = text[:start] + words + text[at.end :]
        return name != at.name


def strings(part: Any) -> Iterator[tuple[Any, str | int]]:
    """Yield the container and key of every string in nested JSON, except pictures and data."""
    for key, value in part.items() if isinstance(part, dict) else enumerate(part):
        if isinstance(value, str) and not str(key).startswith(NOT_TEXT):
            yield part, key
        elif isinstance(value, dict | list) and not str(key).startswith(NOT_TEXT[1:]):
            yield from strings(value)


@dataclass
class NumberRecord:
    """The numbering as it was when the course was last found consistent."""

    results: dict[str, list[str]] = field(default_factory=dict)  # title and words, by name
    mentions: dict[str, list[str]] = field(default_factory=dict)  # names, by their surroundings
    before: dict[str, list[str]] = field(default_factory=dict)  # those before the last renumbering
    pending: dict[str, list[str]] = field(default_factory=dict)  # likewise, until it has ended

    @classmethod
    def load(cls, root: Path) -> "NumberRecord":
        record, path, damage = cls(), root / RECORD, (ValueError, TypeError, AttributeError)
        with explained(f"{path} is damaged", *damage, advice="Restore it from a backup."):
            for line in path.read_bytes().splitlines() if path.exists() else []:
                table, key, value = json.loads(line)
                getattr(record, table)[key] = value
        return record

    def save(self, root: Path) -> None:
        rows = [[name, *entry] for name, table in vars(self).items() for entry in table.items()]
        write_atomically(root / RECORD, "".join(json.dumps(row) + "\n" for row in rows).encode())

    def successors(self, statements: list[NumberedResult]) -> dict[str, NumberedResult | None]:
        """Return what each recorded result is now, or None if no statement resembles it."""
        found: dict[str, NumberedResult | None] = dict.fromkeys(self.results)
        free = {statement: description(statement) for statement in statements}
        for likeness in (list.__eq__, _similarity):
            pairs = [
                (likeness(old, new), name == statement.name, name, statement)
                for name, old in self.results.items()
                for statement, new in free.items()
                if not found[name]
            ]
            for score, _, name, statement in sorted(pairs, key=lambda p: p[:2], reverse=True):
                if score and not found[name] and statement in free:
                    found[name] = statement
                    del free[statement]
        return found


def week_of(path: str) -> str:
    """Return the "04" of course/04-x.ipynb or staff/week04/, the "exam" of source/exam/."""
    found = re.match(r"course/(\d\d)|(?:\w+/)?week(\d\d)|(?:source/|(?!.*/))([^/]+)", path)
    return found[found.lastindex or 0].replace(" ", "-") if found else "shared"


def description(statement: NumberedResult) -> list[str]:
    """Return the title and the words by which a statement is recognised."""
    title, text = (NAME.sub("", part) for part in (statement.title, statement.text))
    head, _, rest = text.partition(")")
    return [title, " ".join(re.findall(r"[^\s>*]+", f"{STATUS.sub('', head)} {rest}"))]


def _similarity(old: list[str], new: list[str]) -> float:
    words = [re.findall(r"\w+", text) for _, text in (old, new)]
    share = SequenceMatcher(None, words[0], words[1], autojunk=False).ratio()
    if old[0] and old[0] == new[0]:
        return 1 + share
    return share if share >= (RETITLED if old[0] and new[0] else REWORDED) else 0
