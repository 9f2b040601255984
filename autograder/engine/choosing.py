"""Find the one notebook to grade among the files that a student handed in."""

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from autograder.core.notebooks import read_notebook
from autograder.core.submissions import RECEIPTS, own_files
from autograder.engine.master import Master
from autograder.engine.reading import BareCell, Ungradable, bare_cell, read_cells
from autograder.engine.rebuild import Rebuilt, rebuild
from autograder.engine.statements import LONGEST_PARSED

# Files that may hold a student's answers. Other files are taken for data or helper modules.
DOCUMENT = re.compile(
    r"(?i)\.(pdf|docx?|odt|rtf|pages|tex|html?|png|jpe?g|heic|webp|zip|rar|7z|tar|t?gz)$"
    r"|(answer|written|week\d).*\.(txt|md)$"
)
COURSE_MATERIAL = re.compile(r"^lecture/|(^|/)(help|week\d+-(problems|solutions)[^/]*)\.\w+$")
TELLING_CELLS = 3  # a notebook that shares so many cells with an assignment is a copy of it
MOST_LISTED = 5


class _File(NamedTuple):
    """A submitted file that is, or may be, the student's work."""

    may_answer: list[str]  # grade ids
    problem: str = ""  # why it cannot be graded, if it looks meant to be
    is_broken: bool = False
    work: Rebuilt | None = None  # if it can be graded
    is_copy: bool = False  # it began as the assignment


class Chooser:
    """Picks the notebook to grade from each submission of one week."""

    def __init__(self, master: Master) -> None:
        self.master, self.week, course = master, master.week, master.course
        self.material = {path.name for path in course.root.glob("course/*")}
        released = {week: course.notebook("release", week) for week in course.weeks}
        self.texts = {w: _texts(read_cells(path)) for w, path in released.items() if path.exists()}
        self.texts[self.week] = _texts([cell for old in master.versions for cell in old])
        self.boxes = [cell for cell in master.versions[0] if cell.is_answer]
        self.marked_by_hand = [box.grade_id for box in self.boxes if box.is_graded]
        # A correction goes out as week01-corrected, and Canvas numbers a name that it has seen.
        self.usual_name = re.compile(rf"{re.escape(self.week)}(-corrected)?(-\d+)*\.ipynb")

    def choose(self, folder: Path) -> tuple[str, Rebuilt]:
        """Return the name of the notebook with the most answers, and that notebook rebuilt."""
        paths = {Path(name).as_posix(): folder / name for name in own_files(str(folder))}
        files = {name: file for name in paths if (file := self._examine(name, paths[name]))}

        def merit(name: str) -> tuple[int, bool, bool]:
            return len(files[name].may_answer), files[name].is_copy, name == f"{self.week}.ipynb"

        chosen = max((name for name in files if files[name].work), key=merit, default="")
        work = files[chosen].work if chosen else None
        problems = [file.problem for file in files.values() if file.problem]
        if not work or (problems and not work.answers):
            problems = problems or [f"{name} does not look like {self.week}" for name in files]
            nothing = f"no {self.week}.ipynb was handed in"
            raise Ungradable("; ".join(problems[:MOST_LISTED]) or nothing)
        worked_copies = sum(file.is_copy and bool(file.may_answer) for file in files.values())
        if not self.usual_name.fullmatch(chosen) or worked_copies > 1:
            work.repairs.insert(0, f"graded the file {chosen}")
        broken = [f"left aside: {file.problem}" for file in files.values() if file.is_broken]
        work.repairs.extend(broken[:MOST_LISTED])
        for name, file in files.items():
            # A scratch notebook counts only for an answer that the chosen one lacks.
            rival = file.work if file.is_copy or not files[chosen].is_copy else None
            for grade_id in file.may_answer:
                if not (answer := work.answers.get(grade_id)):
                    work.doubts[grade_id] = f"{chosen} has no answer, but {name} may hold one"
                elif rival and rival.answers[grade_id] != answer:
                    work.doubts[grade_id] = f"{name} holds another answer than {chosen}"
                elif file.problem and paths[name].name in answer:
                    work.doubts[grade_id] = f"the answer refers to the submitted file {name}"
        return chosen, work

    def _examine(self, name: str, path: Path) -> _File | None:
        is_ours = path.name in self.material or COURSE_MATERIAL.search(name)
        is_unpacked = path.with_name(f"{path.stem}-unzipped").is_dir()
        if name in RECEIPTS or name in self.master.files or is_unpacked:
            return None
        if is_ours and not self.usual_name.fullmatch(path.name):
            return None
        if DOCUMENT.search(name):
            return _File(self.marked_by_hand, f"{name} is not a notebook")
        if ".ipynb" in path.name.lower():
            try:
                return self._examine_notebook(name, read_cells(path))
            except Ungradable as cause:
                return _File([*self.master.checks, *self.marked_by_hand], str(cause), True)
        if path.suffix == ".py" and path.stat().st_size <= LONGEST_PARSED:
            return _File(self._answered([BareCell("code", path.read_text("utf-8", "replace"))]))
        return None

    def _examine_notebook(self, name: str, cells: list[BareCell]) -> _File | None:
        texts = _texts(cells)
        shared = {week: len(texts & given) for week, given in self.texts.items()}
        likeliest = max(shared, key=lambda week: (shared[week], week == self.week))
        began_as = likeliest if shared[likeliest] >= TELLING_CELLS else ""
        if not began_as and 2 * len(texts & self._lecture_texts) > len(texts):
            return None  # a lecture under another name
        names = {check.name for check in self.master.checks.values()}
        wanted = names or {box.grade_id for box in self.boxes}
        found = wanted & {name for c in cells for name in (c.grade_id, c.id, *c.functions)}
        if began_as == self.week or 2 * len(found) >= len(wanted):
            work = rebuild(self.master, cells)
            return _File(list(work.answers), work=work, is_copy=began_as == self.week)
        if began_as:
            return _File([], f"{name} is the notebook of {began_as}")
        return _File(self._answered(cells))

    def _answered(self, cells: list[BareCell]) -> list[str]:
        defined = {name for cell in cells for name in cell.functions}
        return [grade_id for grade_id, check in self.master.checks.items() if check.name in defined]

    @cached_property
    def _lecture_texts(self) -> set[str]:
        lectures = map(read_notebook, self.master.course.root.glob("course/*.ipynb"))
        return _texts([bare_cell(cell) for lecture in lectures for cell in lecture.cells])


def _texts(cells: list[BareCell]) -> set[str]:
    return {cell.plain for cell in cells} - {""}
