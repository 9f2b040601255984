"""Move an old course's files to today's folders, and mend the links and imports that name them."""

import ast
import json
import posixpath
import re
import zipfile
from importlib.util import resolve_name
from pathlib import Path

from autograder.core.course import Course, write_atomically
from autograder.core.versions import keep_versions
from pac_tools import shipped_folder
from pac_tools.new_course import fingerprint, made_with_file, read_made_with
from pac_tools.release.links import Notebook, edit_markdown, notebook_file, path_between, retarget
from pac_tools.starter.files import contents

FOLDERS = ("autograder", "problems", "rubrics")
MOVED = (*FOLDERS, "docs/teaching")
BACKUP = "upgrade/old-layout"
WEEK_FILES = {
    "autograder/exercises/(.*).py": "checks.py",
    "autograder/probes/(.*).py": "probes.py",
    "rubrics/(.*).toml": "rubric.toml",
    "problems/(.*).md": "problems.md",
    "problems/(.*)-problems.ipynb": r"\1-problems.ipynb",  # the sheet as it goes out
    "problems/bank/(.*).md": "bank.md",
    "docs/teaching/(.*).md": "notes.md",
}
CODE = re.compile(r"autograder/(exercises|probes)/([^/]+)\.py")
FULL_NAME = re.compile(r"\bautograder\.(?:exercises|probes)\.\w+")


class Layout:
    """An old course. `files` holds what it has in the folders that move, by its old path."""

    def __init__(self, course: Course) -> None:
        self.course, self.shipped = course, read_made_with(course.root)
        # An old course took the checks and helpers that it lacked from the installed package.
        with zipfile.ZipFile(Path(__file__).with_name("checks-2.0.0.zip")) as archive:
            self.installed = {name: archive.read(name) for name in archive.namelist()}
        own = contents(course.root / BACKUP, MOVED)  # a killed run has moved some already
        own |= contents(course.root, MOVED)
        self.own = {name: data for name, data in own.items() if not name.endswith("__init__.py")}
        self.files = self.installed | self.own

    def is_as_shipped(self, name: str, data: bytes) -> bool:
        """Whether the instructor has left the file alone."""
        as_made = fingerprint(name, data) == self.shipped.get(name)
        return as_made or data == self.installed.get(name)

    def place(self, name: str) -> str:
        """Today's path for an old one."""
        for pattern, file in WEEK_FILES.items():
            found = re.fullmatch(pattern, name)
            if found and (found[1] in self.course.weeks or re.fullmatch(r"week\d+", found[1])):
                return f"staff/{found[1]}/{found.expand(file)}"
        if code := CODE.fullmatch(name):
            # The shipped helpers change, and checks that have graded a class must keep theirs.
            if name in self.installed and self.is_as_shipped(name, self.files[name]):
                return f"staff/helpers/{code[2]}_v2.py"
            is_taken = code[1] == "probes" and f"autograder/exercises/{code[2]}.py" in self.files
            return f"staff/helpers/{code[2]}{'_probes' * is_taken}.py"
        name = re.sub(r"^autograder/(exercises|probes)/", "staff/helpers/", name)
        return re.sub(r"^docs/teaching/|^(?=(autograder|problems|rubrics)/)", "staff/", name)

    def new_files(self) -> dict[str, bytes]:
        """The files of staff/, by today's path."""
        modules = {_module(n): _module(self.place(n)) for n in self.files if CODE.fullmatch(n)}
        files = {}
        for name, data in self.files.items():
            place = self.place(name)
            if name not in self.own and place.split("/")[1] not in (*self.course.weeks, "helpers"):
                continue
            if CODE.fullmatch(name):
                files[place] = rewrite_imports(data, _module(name).rpartition(".")[0], modules)
            elif name.endswith(".md"):
                text = self.relink(data.decode(errors="surrogateescape"), name)
                files[place] = text.encode(errors="surrogateescape")
            else:
                files |= dict.fromkeys(self._beside_its_readers(name) or [place], data)
        return files

    def new_made_with(self, files: dict[str, bytes]) -> bytes:
        """The record of shipped files, in which moving a file does not count as editing it."""
        prints = {self.place(name): old for name, old in self.shipped.items()}
        for name, data in self.files.items():
            if self.is_as_shipped(name, data) and (place := self.place(name)) in files:
                prints[place] = fingerprint(place, files[place])
        prints[".gitignore"] = fingerprint("", (shipped_folder() / ".gitignore").read_bytes())
        return made_with_file(prints)

    def relink(self, text: str, name: str) -> str:
        """The Markdown of the file that was at `name`, with links that lead where they did."""

        def follow(path: str, _: bool) -> str:
            target = posixpath.normpath(f"{name}/../{path}")
            after = (self.place(name), self.place(target))
            # f[i](x) is no link, and a sheet's notebook is made only when it goes out.
            is_file = target in self.files or (self.course.root / target).exists()
            has_moved = after != (name, target) and (is_file or target.endswith(".ipynb"))
            return path_between(*after) if has_moved else path

        return retarget(text, follow)

    def relink_cells(self, notebook: Notebook, name: str) -> Notebook:
        """The notebook that was at `name`, likewise."""
        return edit_markdown(notebook, lambda text: self.relink(text, name))

    def relink_notebooks(self) -> None:
        """Mend the links that lectures and assignments have to files that move."""
        root = self.course.root
        folders = ("course", "release/*", "source/*")
        for path in [path for folder in folders for path in root.glob(f"{folder}/*.ipynb")]:
            name, data = path.relative_to(root).as_posix(), path.read_bytes()
            old = json.loads(data) if re.search(rb"/(problems|rubrics|teaching)/", data) else {}
            if old and self.relink_cells(old, name) != edit_markdown(old, str):
                if name.startswith("release/"):
                    keep_versions(self.course, path.parent.name)
                write_atomically(root / BACKUP / name, data)
                write_atomically(path, notebook_file(self.relink_cells(old, name)))

    def extend_gitignore(self) -> None:
        """The old file let class lists into git, so even an edited one must begin with today's."""
        path, new = self.course.root / ".gitignore", (shipped_folder() / ".gitignore").read_bytes()
        if path.is_file() and not (old := path.read_bytes()).startswith(new):
            write_atomically(self.course.root / BACKUP / path.name, old)
            own = b"" if self.is_as_shipped(path.name, old) else b"\n# Your earlier file\n" + old
            write_atomically(path, new + own)

    def _beside_its_readers(self, name: str) -> list[str]:
        """A data file's paths beside each module that looks for files in its own folder."""
        found = re.fullmatch(r"(autograder/(?:exercises|probes)/)(.*)", name)
        return [
            posixpath.join(posixpath.dirname(self.place(module)), found[2])
            for module, code in self.own.items()
            if found and module.startswith(found[1]) and b"__file__" in code
        ]


def _module(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".")


def rewrite_imports(code: bytes, package: str, moved: dict[str, str]) -> bytes:
    """The code of a module in `package`. `moved` has each module's new name, by its old one."""
    moved = moved | {"autograder.probes.runner": "autograder.checks.runner"}
    code = code.removeprefix(b"\xef\xbb\xbf")
    try:
        nodes = [n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.Import | ast.ImportFrom)]
    except (SyntaxError, ValueError):  # it did not load before either
        nodes = []
    lines = code.splitlines(keepends=True)
    for node in sorted(nodes, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        if new := _rewritten(node, package, moved):
            first, last = node.lineno - 1, (node.end_lineno or 0) - 1
            before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
            lines[first : last + 1] = [before + new.encode() + after]
    text = b"".join(lines).decode(errors="surrogateescape")
    text = FULL_NAME.sub(lambda found: moved.get(found[0], found[0]), text)
    return text.encode(errors="surrogateescape")


def _rewritten(node: ast.Import | ast.ImportFrom, package: str, moved: dict[str, str]) -> str:
    """A statement that names a module by less than its full name, anew; for any other, nothing."""
    if isinstance(node, ast.Import):
        start, home = "import", package
    else:
        home = resolve_name("." * node.level + (node.module or ""), package)
        start = f"from {home} import"
        if new := moved.get(f"{package}.{home}") or (node.level and moved.get(home)):
            return f"from {new} import {', '.join(map(ast.unparse, node.names))}"
    found = [moved.get(f"{home}.{alias.name}") for alias in node.names]
    statements = [
        f"import {new} as {alias.asname or alias.name}" if new else f"{start} {ast.unparse(alias)}"
        for alias, new in zip(node.names, found, strict=True)
    ]
    is_relative = isinstance(node, ast.ImportFrom) and node.level
    return "; ".join(statements) if any(found) or is_relative else ""
