"""The leak check: find solutions and other secrets in what is about to go out to students.

Texts are compared as bare words, so markup, comment signs, line breaks and capitals hide nothing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from nbformat import NotebookNode

from autograder.core.course import Course, CourseError
from autograder.core.notebooks import is_answer, metadata, read_notebook
from autograder.core.records import read_record
from autograder.core.rubrics import rubric_texts
from autograder.engine.master import Master
from pac_tools.building.class_records import ClassRecords
from pac_tools.building.file_text import UNREADABLE, file_text, notebook_text, readable_texts
from pac_tools.problems import read_sheet

BEGIN = "BEGIN (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)"
REGION = re.compile(rf"{BEGIN}[^\n]*(.*?)\n[^\n]*END [SHM]", re.S)
STAFF_MARK = re.compile(
    rf"{BEGIN}|For staff only|(from|import) autograder|(?im:^[# =]*(begin|end)\W*(solution|hidden))"
)
FORMULA = re.compile(r"\$\$.*?\$\$|\$[^$]*\$", re.S)
PHRASE = 5  # words in a row that are looked up as one
NEARBY = 500  # words; phrases that lie further apart are not parts of one quotation
TELLING_SHARE = 0.6  # of a secret's words: so much of it is a quotation
# Words in a row, formulas aside: so long a stretch is a quotation too. A solution may well echo
# a sentence of a lecture, so more is allowed there than in an assignment.
RUN_IN_A_LECTURE, RUN_IN_AN_ASSIGNMENT = 24, 14
MARKER = re.compile(r"^\W*(#{2,}|={2,})\s*(BEGIN|END)\b|#.*\b(SOLUTION|HIDDEN)\b", re.M)
RUBRIC = re.compile(r"\brubric\b|\bmark(ing)? scheme\b", re.I)
# A scan has no text, so its name is the only warning.
STAFF_NAME = re.compile(
    r"solution|answer|rubric|secret|(?<![a-z])(keys?|grades|gradebook|marks|roster)(?=\.\w+$)", re.I
)
PLACEHOLDER = "YOUR ANSWER HERE"
# What may stand in a written answer's box beside the placeholder: (a), **Part 2.**, Proof:
LABEL = re.compile(r"[\W_]*((part|question) )?(\w|[ivx]+|proof|(your )?answer)?[\W_]*", re.I)


class Secrets:
    """Solutions, hidden tests, rubrics, teaching notes, exams and the class's records."""

    def __init__(self, course: Course) -> None:
        texts = sheet_secrets(course) | rubric_texts(course) | dict(_master_secrets(course))
        # These may well quote their week, so only most of their text gives them away.
        self.documents = _texts(course, "staff/*/notes.md", "staff/*/quiz.py")
        # Much of a paper may be the lectures' statements, so it is known as a whole.
        seed = read_record(course, "exams").get("secret", "")
        self.exams = _texts(course, "exams/*.pdf") | {"records/exams.json": seed}
        prose = {name: FORMULA.sub(" ", text) for name, text in (texts | self.documents).items()}
        self.whole, self.prose = _Phrases(*texts.items()), _Phrases(*prose.items())
        self.class_records = ClassRecords(course)

    def leaks_in(self, files: Mapping[str, bytes]) -> list[str]:
        """A sentence for each secret in these files, which are given by name."""
        leaks = []
        for name, data in files.items():
            try:
                leaks += [f"{name} {leak}" for leak in self.leaks_in_text(file_text(name, data))]
            except UNREADABLE as error:
                leaks.append(f"{name} cannot be opened to look for secrets ({error})")
        return leaks

    def leaks_in_text(self, text: str, run: int = RUN_IN_A_LECTURE) -> list[str]:
        """What the text gives away, each as the rest of a sentence that begins with its name."""
        leaks = [f'quotes {name} ("{words} …")' for name, words in self.found_in(text, run).items()]
        leaks += [f"holds {name}" for name, exam in self.exams.items() if exam and exam in text]
        if mark := STAFF_MARK.search(text):
            leaks.append(f"has {mark[0]!r}, which marks it as the staff's")
        return leaks + self.class_records.leaks_in_text(text)

    def found_in(self, text: str, run: int = RUN_IN_A_LECTURE) -> dict[str, str]:
        """The first words that the text quotes of each secret, by the secret's name."""
        found = {}
        for name, words, quoted in self.whole.quoted_in(text):
            if len(quoted) >= TELLING_SHARE * len(words):
                found[name] = words[min(quoted) :]
        # Once typeset, as in a PDF, a secret's formulas are other words, and only its prose tells.
        for name, words, quoted in self.prose.quoted_in(FORMULA.sub(" ", text)):
            starts = [at for at in quoted if quoted.issuperset(range(at, at + run))]
            is_most = len(quoted) >= max(RUN_IN_A_LECTURE, TELLING_SHARE * len(words))
            if is_most or (starts and name not in self.documents):
                found[name] = words[min(starts or quoted) :]
        return {name: " ".join(found[name][:8]) for name in sorted(found)}


@lru_cache(maxsize=2)  # a command checks many weeks against the same secrets
class _Phrases:
    """An index from each run of PHRASE words to the places where the secrets have it."""

    def __init__(self, *secrets: tuple[str, str]) -> None:
        self.words = {name: _words(notebook_text(text)) for name, text in secrets}
        self.places: dict[tuple[str, ...], list[tuple[str, int]]] = defaultdict(list)
        for name, words in self.words.items():
            for start, phrase in enumerate(_phrases(words)):
                self.places[phrase].append((name, start))

    def quoted_in(self, text: str) -> list[tuple[str, list[str], set[int]]]:
        """Each passage that touches a secret: its name, its words, and the positions repeated."""
        passages: dict[str, list[set[int]]] = defaultdict(list)
        last_seen: dict[str, int] = {}
        for position, phrase in enumerate(_phrases(_words(text))):
            for name, start in self.places.get(phrase, ()):
                if name not in last_seen or position - last_seen[name] > NEARBY:
                    passages[name].append(set())
                passages[name][-1].update(range(start, start + PHRASE))
                last_seen[name] = position
        return [(name, self.words[name], each) for name in passages for each in passages[name]]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", normalize("NFKC", re.sub(r"\\n\b", " ", text)).casefold())


def _phrases(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[i:] for i in range(PHRASE)), strict=False)


def _texts(course: Course, *patterns: str) -> dict[str, str]:
    paths = [path for pattern in patterns for path in course.root.glob(pattern)]
    return readable_texts({p.relative_to(course.root).as_posix(): p.read_bytes() for p in paths})


def _master_secrets(course: Course) -> Iterator[tuple[str, str]]:
    for week in course.weeks:
        with suppress(CourseError):  # that week's own build says so, and holds no other back
            for number, cell in enumerate(read_notebook(course.notebook("source", week)).cells, 1):
                name = f"the hidden part of {week}'s cell {metadata(cell).get('grade_id', number)}"
                if (regions := REGION.findall(cell.source)) or is_answer(cell):
                    yield name, "\n".join(regions or [cell.source])  # with no markers, all of it


def sheet_secrets(course: Course) -> dict[str, str]:
    """Every sheet's solutions and rubrics, and all of the bank, by a name fit for a message."""
    secrets = {}
    for path in [*course.root.glob("staff/*/problems.md"), *course.root.glob("staff/*/bank.md")]:
        name = path.relative_to(course.root).as_posix()
        try:
            for problem in read_sheet(path).problems:
                parts = {"solution": problem.solution, "rubric": problem.rubric}
                if path.name == "bank.md":
                    parts |= {"text": problem.text, "hint": problem.hint}
                for part, text in parts.items():
                    secrets[f"the {part} of problem {problem.number} in {name}"] = text
        except CourseError:  # a later week's draft holds nothing back, and all of it is secret
            secrets |= _texts(course, name)
    return secrets


def leaks(master: Master) -> list[str]:
    """Why the student version must not go out, if it must not."""
    secrets = Secrets(master.course)
    problems = list(_file_problems(master, secrets))
    answers = [cell for cell in master.source.cells if is_answer(cell)]
    functions = [name for cell in answers for name in re.findall(r"(?m)^def (\w+)", cell.source)]
    pairs = zip(master.source.cells, master.release.cells, strict=True)
    for number, (ours, theirs) in enumerate(pairs, start=1):
        findings = list(_left_overs(ours, theirs, functions))
        findings += secrets.leaks_in_text(notebook_text(theirs), RUN_IN_AN_ASSIGNMENT)
        problems += [f"cell {number} ({ours.get('id', 'no id')}) {found}" for found in findings]
    if not problems:  # a quotation may be spread over several cells, or lie in the metadata
        sources = "\n".join(cell.source for cell in master.release.cells)
        text = f"{sources}\n{notebook_text(master.release.metadata)}"
        problems += [f"the notebook {leak}" for leak in secrets.leaks_in_text(text)]
    return problems


def file_leaks(files: dict[str, Path], secrets: Secrets) -> list[str]:
    """What is wrong with sending these files as they are. They are given by name."""
    leaks = secrets.leaks_in({name: path.read_bytes() for name, path in files.items()})
    for name, path in files.items():
        if found := STAFF_NAME.search(path.name):
            leaks.append(f"{name} has {found[0]!r} in its name. If it is for students, rename it")
    return leaks


def _left_overs(ours: NotebookNode, theirs: NotebookNode, functions: list[str]) -> Iterator[str]:
    """Staff's words that the markers do not cover, whether or not they quote the reference."""
    begun, ended = (re.findall(f"{e} (SOLUTION|HIDDEN T)", ours.source) for e in ("BEGIN", "END"))
    if begun != ended or MARKER.search(theirs.source):
        yield "has a mistyped or unpaired BEGIN/END marker"
    if RUBRIC.search(ours.source):
        yield "holds a rubric, which belongs in staff/"
    if is_answer(ours) and ours.get("attachments"):
        yield "would keep its solution's attached picture"
    if note := _note_beside_markers(ours, theirs):
        yield f"would release {note[:60]!r}: move it between the markers, or into the question"
    if not is_answer(ours):
        for name in functions:
            if re.search(rf"\bdef\s+{name}\s*\(.*\b(return|yield)\b", theirs.source, re.S):
                yield f"holds a definition of {name}, which students are to write"


def _note_beside_markers(ours: NotebookNode, theirs: NotebookNode) -> str:
    if is_answer(ours) and ours.cell_type != "code":
        lines = theirs.source.replace(PLACEHOLDER, "").splitlines()
        return next((line.strip() for line in lines if not LABEL.fullmatch(line)), "")
    # Code after the last marker is a frame for the student. A comment there is the staff's.
    *before, after = re.split(r".*END (?:SOLUTION|HIDDEN TESTS).*", ours.source)
    note = re.search(r"""(?m)^\s*(#|\"\"\"|''').*""", after) if before else None
    return note[0].strip() if note else ""


def _file_problems(master: Master, secrets: Secrets) -> Iterator[str]:
    """A file goes out only if the students' notebook, or a module that goes out, names it."""
    course, week = master.course, master.week
    named = "\n".join(cell.source for cell in master.release.cells)
    waiting = course.week_files(week)
    while found := [name for name in waiting if _is_named(name, named)]:
        for name in found:
            path = waiting.pop(name)
            named += path.read_text("utf-8", errors="replace") if path.suffix == ".py" else ""
            yield from file_leaks({f"source/{week}/{name}": path}, secrets)
    for name in waiting:
        yield f"source/{week}/{name} is a stray file: not data or a module that the notebook names"
    # The files go out from source/, so that release/ holds no second copy to go stale.
    for path in sorted((course.root / "release" / week).glob("[!.]*")):
        if path.name != f"{week}.ipynb":
            yield f"release/{week}/{path.name} is a stray file: that folder holds one notebook"


def _is_named(name: str, text: str) -> bool:
    """By its path, by the folder that it lies in, or in an import."""
    path = Path(name)
    ways = [re.escape(path.name)]
    if path.suffix == ".ipynb":  # a second notebook is most likely a copy of the master
        return False
    if len(path.parts) > 1:
        ways.append(rf"""{re.escape(path.parts[0])}[/"']""")
    if path.suffix == ".py":
        ways.append(rf"(import|from) [\w, ]*\b{re.escape(Path(path.parts[0]).stem)}\b")
    return any(re.search(rf"(?<![\w-]){way}", text) for way in ways)
