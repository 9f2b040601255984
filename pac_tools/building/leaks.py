"""Find solutions and other secrets in an assignment or its files, so that `pac` refuses them."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from autograder.core.notebooks import is_answer
from autograder.engine.master import Master
from pac_tools.building.file_text import notebook_text
from pac_tools.building.secrets import RUN_IN_AN_ASSIGNMENT, Secrets

MARKER = re.compile(r"^\W*(#{2,}|={2,})\s*(BEGIN|END)\b|#.*\b(SOLUTION|HIDDEN)\b", re.M)
RUBRIC = re.compile(r"\brubric\b|\bmark(ing)? scheme\b", re.I)
# A scan has no text, so its name is the only warning.
STAFF_NAME = re.compile(
    r"solution|answer|rubric|secret|(?<![a-z])(keys?|grades|gradebook|marks|roster)(?=\.\w+$)", re.I
)
PLACEHOLDER = "YOUR ANSWER HERE"
# What may stand in a written answer's box beside the placeholder: (a), **Part 2.**, Proof:
LABEL = re.compile(r"[\W_]*((part|question) )?(\w|[ivx]+|proof|(your )?answer)?[\W_]*", re.I)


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
