"""Find a lecture's sections and numbered statements, and the mentions of those in any text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from autograder.core.course import Course
from autograder.core.notebooks import read_notebook
from autograder.schedule.calendar import week_number

KIND = "Theorem|Lemma|Proposition|Corollary|Definition"
# 4.2, or a placeholder for `pac renumber` to fill in: 4.x, 4.? or 4.2a.
NUMBER = r"\d{1,2}\.(?:\d{1,2}[a-z]?|[a-z]{1,3}\d?|\?+)(?!\w|\.\d)"
# A bold name opens a statement if it opens a quotation, or if a stop or a title follows it.
HEAD = re.compile(
    rf"^(?P<quote> {{0,3}}> *)?\*\*(?P<kind>{KIND})[ \xa0](?P<number>{NUMBER})"
    r"(?(quote)|(?=[.:]| \(|\*\*(?:[.:]| \(| *$)))"
    r"(?:\.?(?:\*\*)? \((?P<title>(?:[^()\n]|\([^()\n]*\))*)\))?",
    re.M,
)
FENCED = re.compile(r"^```.*?^```|<!--.*?-->", re.M | re.S)
STATUS = re.compile(r"[;,]? *\b(proved here|outlined|cited)\b.*")

SPACE = r"(?:[ \xa0~]|&nbsp;| *\r?\n[> \t]*)+?"
PART = r"(?: ?\(\w{1,3}\))?"
JOIN = rf"{PART}(?:(?:,?{SPACE}(?:and|or|to|through|&)|,){SPACE}|(?:[–/]|--?))"
MENTION = re.compile(
    r"(?=[TLPCDtlpcd])"  # a quick look first, which halves the time
    rf"(?<![^\W_])(?P<kind>(?i:{KIND}|Corollarie|Thm\.?|Prop\.|Cor\.|Def\.))(?P<plural>s)?{SPACE}"
    # "Theorem 5.1, 0.25 is enough" is no list, but "Theorem 4.7 or 4.5" is one.
    rf"(?P<numbers>{NUMBER}(?:(?(plural)|(?!{PART}(?:,|{SPACE}to))){JOIN}(?!0){NUMBER})*)"
)
PICTURE = re.compile(r'<img src="data:[^"]*')  # most of a lecture's bytes, and slow to search
RANGE = re.compile(r"to|through|–|-")
OURS = r"(?!(?i:lecture|week|section|chapter|problem|exercise|question|today|course|it)s?\b)"
AUTHOR_BEFORE = re.compile(
    rf"\b(?:{OURS}([A-Z][\w-]+)(?: et al\.)?['’]s|([Tt]heir|[Hh]is|[Hh]er)) $"
)
AUTHOR_AFTER = re.compile(
    rf"{PART}{SPACE}(?:of|(?:in|from)(?= \[| \*|[\w ,-]{{3,50}}(?:et al|\(?\d{{4}}\)|'s book)))"
    rf" [\[*]*{OURS}([A-Z][\w-]+)"
)
HEADING = re.compile(r"^#{2,3} +(?:(\d+)\. +)?(.*\S)", re.M)


@dataclass(frozen=True, eq=False)
class NumberedResult:
    """A numbered result, as in `> **Theorem 4.2** (Sauer's lemma; proved here). If ...`."""

    kind: str  # Theorem
    number: str  # 4.2
    title: str  # Sauer's lemma; empty if it has none
    text: str  # the whole quotation or paragraph, in Markdown, as it is written
    cell: int  # the index of its cell in the notebook
    start: int  # where the number stands in that cell

    @property
    def name(self) -> str:
        return f"{self.kind} {self.number}"


@dataclass(frozen=True)
class Mention:
    """One number that cites a result. "Lemmas 8.7 and 8.8" is two mentions."""

    kind: str  # in the singular, in full, with a capital
    name: str  # Lemma 8.7
    start: int  # text[start:end] is the number
    end: int
    phrase: int  # where the word Lemma or Lemmas starts
    in_list: bool
    ends_range: bool  # as 8.9 does in "Lemmas 8.6 to 8.9"


def numbered_results(lecture: dict[str, Any]) -> list[NumberedResult]:
    """Return the lecture's numbered statements, in order."""
    found = []
    for index, cell in enumerate(lecture["cells"]):
        if cell["cell_type"] != "markdown":
            continue
        source = "".join(cell["source"])
        prose = FENCED.sub(lambda code: " " * len(code[0]), source)
        for head in HEAD.finditer(prose):
            after = HEAD.search(prose, head.end())
            rest = source[head.start() : after.start() if after else None]
            text = re.split(r"\n\s*\n", rest)[0].rstrip("> \n")
            title = STATUS.sub("", head["title"] or "")
            start = head.start("number")
            found.append(NumberedResult(head["kind"], head["number"], title, text, index, start))
    return found


def mentions(text: str, known: Iterable[NumberedResult] = ()) -> Iterator[Mention]:
    """Yield every mention of one of the course's results, the heads of statements included.

    Another author's result is passed over: "Theorem 11", "Mohri's Theorem 3.3", "Theorem 6.7 of
    Shalev-Shwartz". But "Hoeffding's Lemma 2.2" is ours if a `known` statement of that number
    has Hoeffding in its title.
    """
    known = list(known)
    picture = PICTURE.match(text)
    for found in MENTION.finditer(text, picture.end() if picture else 0):
        word = found["kind"].capitalize().replace("Thm", "The")
        kind = next(kind for kind in KIND.split("|") if kind[:3] == word[:3])
        numbers = list(re.compile(NUMBER).finditer(text, *found.span("numbers")))
        credit = AUTHOR_BEFORE.search(text[max(0, found.start() - 40) : found.start()])
        credit = credit or AUTHOR_AFTER.match(text, found.end())
        titles = (each.title for each in known if each.name == f"{kind} {numbers[0][0]}")
        if credit and not (credit[1] and credit[1] in " ".join(titles)):
            continue
        before, in_list = found.start("numbers"), len(numbers) > 1
        for number in numbers:
            ends_range = bool(RANGE.search(text, before, number.start()))
            name = f"{kind} {number[0]}"
            yield Mention(kind, name, *number.span(), found.start(), in_list, ends_range)
            before = number.end()


def lecture_of(name: str) -> int:
    """Return the 4 of "Theorem 4.2"."""
    return int(name.split()[1].partition(".")[0])


def week_of_result(name: str) -> str:
    """Return "week04" for "Theorem 4.2"."""
    return f"week{lecture_of(name):02}"


def lecture_sections(course: Course, week: str) -> dict[str, str]:
    """Where each title stands: "Sauer's lemma" in "Lecture 4, §3".

    An assignment that has no lecture of its own, such as an exam, gets those of all lectures.
    """
    lectures = sorted(course.root.glob("course/[0-9][0-9]*-*.ipynb"))
    own = [path for path in lectures if int(path.name[:2]) == week_number(week)]
    places: dict[str, str] = {}
    for path in own or lectures:
        cells = [cell for cell in read_notebook(path).cells if cell.cell_type == "markdown"]
        place = lecture = f"Lecture {path.name.split('-')[0].removeprefix('0')}"
        for heading in HEADING.finditer(FENCED.sub("", "\n".join(c.source for c in cells))):
            if heading[0].startswith("## "):
                place = f"{lecture}, §{heading[1]}" if heading[1] else lecture
            places.setdefault(heading[2], place)
    return places
