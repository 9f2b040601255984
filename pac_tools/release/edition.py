"""The stored copy of a week as it was released, with the Python packages that it needs.

Handouts and the exchange are filled from it, so that what staff later type into a lecture or a
master never goes out with another week.
"""

import ast
import json
import sys
from base64 import b64decode, b64encode
from collections.abc import Collection, Container, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Self

from IPython.core.inputtransformer2 import TransformerManager
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.core.course import Course, CourseError
from autograder.core.digests import digest, file_digest
from autograder.core.notebooks import read_notebook
from autograder.core.records import Record, record_names
from autograder.schedule.calendar import load_schedule, read_week_settings
from pac_lib.handin.corrections import cell_text
from pac_tools.building import build
from pac_tools.building.file_text import notebook_text
from pac_tools.building.leaks import Secrets, file_leaks
from pac_tools.references.reading import mentions, week_of_result
from pac_tools.release.lectures import read_lectures, week_extras, week_paths, weeks_before
from pac_tools.release.links import Notebook, notebook_file, pictures_in

NEEDED = ["ipykernel", "ipython", "ipywidgets", "jupyterlab", "nbclient", "nbformat"]
NEEDED += ["joblib", "matplotlib", "numpy", "scipy", "tqdm"]
# These arrive with the first week whose code has the pattern.
HEAVY = {"dask": r"\bdask\b|\b(from|import) distributed\b", "scikit-learn": r"\bsklearn\b"}

_providers = cache(metadata.packages_distributions)


@dataclass
class Edition(Record):
    """One week's notebooks and files for students, as records/editions/ stores them."""

    FOLDER = "editions"

    week: str
    released: str | None  # when it first went out; None if only a later handout carries it
    fingerprint: str  # its `content_hash`
    assignment: str
    lectures: dict[str, Notebook]
    files: dict[str, str] = field(default_factory=dict)  # in base64, by their path in the course
    packages: list[str] = field(default_factory=list)  # what it and earlier weeks ask pip for
    renumbered: bool = False  # `pac renumber` has since changed a number that it mentions

    @classmethod
    def make(cls, course: Course, week: str) -> Self:
        """The week as it stands, built, verified and put through the leak check. Not saved."""
        build(course, week)
        made = cls.unverified(course, week, course.notebook("release", week).read_text("utf-8"))
        secrets, pages = Secrets(course), {n: notebook_file(nb) for n, nb in made.lectures.items()}
        if leaks := file_leaks(week_extras(course, week), secrets) + secrets.leaks_in(pages):
            raise CourseError(f"{'; '.join(leaks)}. Take it out.")
        made._require_complete(course)
        made._require_packages()
        return made

    @classmethod
    def unverified(cls, course: Course, week: str, assignment: str) -> Self:
        """The week as it stands, with this assignment, and checked for nothing."""
        paths = _files(course, week)
        files = {name: b64encode(path.read_bytes()).decode() for name, path in paths.items()}
        lectures, packages = read_lectures(course, week), packages_so_far(course, week)
        return cls(week, None, content_hash(course, week), assignment, lectures, files, packages)

    @classmethod
    def load_all(cls, course: Course) -> dict[str, Self]:
        """The saved editions, by week, in the order of teaching."""
        saved = record_names(course, cls.FOLDER)
        return {w: cls.load(course, w) for w in load_schedule(course).weeks if w in saved}

    def is_stale(self, course: Course) -> bool:
        """Whether the week was edited since."""
        return self.fingerprint != content_hash(course, self.week)

    def notebooks(self) -> dict[str, Notebook]:
        """The lectures and the assignment, by their path in the course."""
        name = f"source/{self.week}/{self.week}.ipynb"
        return self.lectures | {name: json.loads(self.assignment)}

    def other_files(self) -> dict[str, bytes]:
        """The rest of what goes out, by its path in the course."""
        return {name: b64decode(text) for name, text in self.files.items()}

    def code(self) -> list[tuple[str, str]]:
        """Each code cell and each module, after the path of its file."""
        cells = [(name, cell) for name, nb in self.notebooks().items() for cell in nb["cells"]]
        code = [(name, cell_text(cell)) for name, cell in cells if cell["cell_type"] == "code"]
        files = self.other_files()
        return code + [(n, files[n].decode(errors="replace")) for n in files if n.endswith(".py")]

    def results(self, out: Container[str] = ()) -> set[str]:
        """The names of the results that the week states or mentions.

        The pages numbered 00 cite the whole term, so they count only for the weeks that are `out`.
        """
        return {
            mention.name
            for path, notebook in self.notebooks().items()
            for mention in mentions(notebook_text(notebook))
            if "course/00" not in path or week_of_result(mention.name) in out
        }

    def _require_complete(self, course: Course) -> None:
        """Refuse an assignment that cites a result or shows a picture that students would lack."""
        for mention in mentions(notebook_text(assignment := json.loads(self.assignment))):
            if (week := week_of_result(mention.name)) in load_schedule(course).left_out:
                raise CourseError(f"The assignment cites {mention.name}, but {week} is left out.")
        for picture in pictures_in(assignment):
            if f"source/{self.week}/{picture}" not in self.files:
                raise CourseError(f"The assignment shows {picture}: put it in source/{self.week}/.")

    def _require_packages(self) -> None:
        """Refuse an import that no named package provides. What one of them needs may change."""
        lines = map(Requirement, requirements([*NEEDED, *HEAVY], self.packages).values())
        named = {canonicalize_name(name) for line in lines for name in (line.name, *line.extras)}
        own = {Path(part).stem for name in self.files for part in Path(name).parts}
        for path, text in self.code():
            for module in sorted(set(_imports(text)) - {*own, *sys.stdlib_module_names, "pac_lib"}):
                if named.isdisjoint(map(canonicalize_name, _providers().get(module, [module]))):
                    raise CourseError(
                        f"{path} imports {module}, which students may lack. Install its package, "
                        f'and name it in staff/{self.week}/week.toml: packages = ["pandas>=2"].'
                    )


def mark_renumbered(course: Course, changed: set[str]) -> None:
    """Note which editions mention a result whose name has `changed` its meaning."""
    for edition in (editions := Edition.load_all(course)).values():
        if changed and changed & edition.results(out=editions):
            replace(edition, renumbered=True).save(course, edition.week)


def require_same_numbers(editions: Collection[Edition]) -> None:
    """Raise a CourseError unless these weeks, as they went out, agree on the results' numbers."""
    weeks = {edition.week for edition in editions if edition.renumbered}
    names = {edition.week: edition.results() for edition in editions}
    for name in set().union(*names.values()):  # a result may have been added after its week
        week = week_of_result(name)
        if week in map(week_of_result, names.get(week, ())) and name not in names[week]:
            weeks.add(week)
    if commands := ", ".join(f"`pac release {week}`" for week in sorted(weeks)):
        raise CourseError(f"Students have an older numbering of results. First run {commands}.")


def content_hash(course: Course, week: str) -> str:
    """A hash that changes when anything that goes out with the week is edited, but not run."""
    paths = [path for path in week_paths(course, week) if path.name[:2] != "00"]
    notebooks = [course.notebook("source", week), *(p for p in paths if p.suffix == ".ipynb")]
    texts = [cell_text(cell) for path in notebooks for cell in read_notebook(path)["cells"]]
    sheets = [path for path in paths if path.name == "problems.md"]
    texts += map(file_digest, [*sheets, *_files(course, week).values()])
    texts += read_week_settings(course, week).packages
    return digest(json.dumps([text for text in texts if text]).encode())


def _files(course: Course, week: str) -> dict[str, Path]:
    own = {f"source/{week}/{name}": path for name, path in course.week_files(week).items()}
    return own | week_extras(course, week)


def packages_so_far(course: Course, week: str) -> list[str]:
    """What the week.toml of this week, and of those before it, ask for."""
    weeks = [*weeks_before(course, week), week]
    return [line for each in weeks for line in read_week_settings(course, each).packages]


def requirements(names: Iterable[str], asked: Iterable[str]) -> dict[str, str]:
    """What pip is told, by package: the staff's versions of `names`, and what weeks asked for."""
    ours = [line.partition(";")[0].strip() for line in metadata.requires("pac-course") or []]
    ranges = {Requirement(line).name: line for line in ours}
    return {n: ranges.get(n, n) for n in names} | {Requirement(line).name: line for line in asked}


def _imports(cell: str) -> Iterator[str]:
    """An import inside `try` is left out: the code expects that it may fail."""
    with suppress(SyntaxError):
        nodes: list[ast.AST] = [ast.parse(TransformerManager().transform_cell(cell))]
        for node in nodes:
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]
            elif not (isinstance(node, ast.Try) and node.handlers):
                nodes += ast.iter_child_nodes(node)
