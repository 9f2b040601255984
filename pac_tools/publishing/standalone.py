"""Notebooks that need no handout: a first cell fetches pac_lib from the site if it is missing."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.wheel import WheelBuilder
from nbformat.v4 import new_code_cell

from autograder.engine.rebuild import INSTALLER
from pac_tools.publishing.chapters import Chapter
from pac_tools.publishing.files import Files
from pac_tools.publishing.markup import fill
from pac_tools.release.delivery import TOOLS, pyproject
from pac_tools.release.edition import HEAVY, NEEDED, Edition, requirements
from pac_tools.release.links import Notebook, relinked
from pac_tools.starter.files import mirror

FOLDER = "notebooks"
# Whatever shows the notebook has these already, and a newer version could break it.
HOSTS_OWN = ("ipykernel", "ipython", "ipywidgets", "nbclient", "nbformat")


def standalone_files(editions: list[Edition], chapters: list[Chapter], url: str) -> Files:
    """The wheel, the notebooks and the files that go with them, by their path in the site."""
    wheel_name, wheel = _wheel([line for e in editions for line in e.packages])
    notebooks = {c.path: c.notebook for c in chapters if c.kind in ("lecture", "reference")}
    notebooks |= {f"release/{e.week}/{e.week}.ipynb": json.loads(e.assignment) for e in editions}
    # Such a notebook has no neighbours, so its links lead to the site or nowhere.
    code = fill("install-cell.txt", wheel=wheel_name, site=url)
    files = {wheel_name: wheel}
    for path, notebook in notebooks.items():
        name = Path(path).name
        files[name] = relinked(_with_first_cell(notebook, code), path, {path: name})
    for edition in editions:
        files |= {file_name(edition, path): data for path, data in edition.other_files().items()}
    return {f"{FOLDER}/{name}": data for name, data in files.items()}


def file_name(edition: Edition, path: str) -> str:
    """Where one of an edition's files goes, below FOLDER. Two weeks may each have a data.csv."""
    return f"{edition.week}/" + path.removeprefix(f"source/{edition.week}/").removeprefix("course/")


def _with_first_cell(notebook: Notebook, code: str) -> Notebook:
    cell = new_code_cell(code, id=INSTALLER, metadata={"tags": [INSTALLER]})
    if notebook.get("nbformat_minor", 0) < 5:  # cells had no ids then
        del cell["id"]
    return notebook | {"cells": [cell, *notebook["cells"]]}


def _wheel(packages: list[str]) -> tuple[str, bytes]:
    """The name and bytes of a wheel of the handout's pac_lib."""
    needed = requirements([name for name in [*NEEDED, *HEAVY] if name != "jupyterlab"], packages)
    needed |= {name: name for name in HOSTS_OWN}
    with TemporaryDirectory() as folder:
        mirror(TOOLS.parent, Path(folder), ["pac_lib"])
        Path(folder, "pyproject.toml").write_bytes(pyproject(needed, []))
        [wheel] = map(Path, WheelBuilder(folder).build(directory=folder, versions=["standard"]))
        return wheel.name, wheel.read_bytes()
