"""Notebooks that need no handout: a first cell fetches pac_lib from the site if it is missing."""

import base64
import hashlib
import json
import tomllib
from pathlib import PurePosixPath

from nbformat.v4 import new_code_cell
from packaging.requirements import Requirement

from autograder.classroom.uploads import pack
from pac_tools.publishing.chapters import Chapter
from pac_tools.publishing.files import Files
from pac_tools.publishing.markup import fill
from pac_tools.release.delivery import library_files
from pac_tools.release.edition import Edition
from pac_tools.release.links import Notebook, relinked

FOLDER = "notebooks"
INSTALL = "pac-install"
# Whatever shows the notebook has these already, and a newer version could break it.
HOSTS_OWN = ("ipykernel", "ipython", "ipywidgets", "nbclient", "nbformat")
NOT_IMPORTED = ("jupyterlab", "notebook")

INSTALL_CELL = """\
# Installs the course's library where it is missing, as on Colab. Run it first, and leave it in.
import importlib.util
import os

wheel = {wheel!r}
site = {site!r}  # the address of the course's website
if importlib.util.find_spec("pac_lib") is None:
    if os.path.exists(wheel):
        %pip install --quiet {{wheel}}
    elif site:
        %pip install --quiet {{site}}/{folder}/{{wheel}}
    importlib.invalidate_caches()
if importlib.util.find_spec("pac_lib") is None:
    raise RuntimeError(
        f"Download {{wheel}} from the course's website, put it beside this notebook, "
        "and run this cell again."
    )"""


def standalone_files(editions: list[Edition], chapters: list[Chapter], url: str) -> Files:
    """The wheel, the notebooks and the files that go with them, by their path in the site."""
    wheel_name, wheel = _wheel(library_files({p for e in editions for p in e.packages}))
    notebooks = {c.path: c.notebook for c in chapters if c.kind in ("lecture", "reference")}
    notebooks |= {f"release/{e.week}/{e.week}.ipynb": json.loads(e.assignment) for e in editions}
    # Such a notebook has no neighbours, so its links lead to the site or nowhere.
    code = INSTALL_CELL.format(wheel=wheel_name, site=url, folder=FOLDER)
    files = {wheel_name: wheel}
    for path, notebook in notebooks.items():
        name = PurePosixPath(path).name
        files[name] = relinked(_with_first_cell(notebook, code), path, {path: name})
    for edition in editions:
        files |= {file_name(edition, path): data for path, data in edition.other_files().items()}
    return {f"{FOLDER}/{name}": data for name, data in files.items()}


def file_name(edition: Edition, path: str) -> str:
    """Where one of an edition's files goes, below FOLDER. Two weeks may each have a data.csv."""
    return f"{edition.week}/" + path.removeprefix(f"source/{edition.week}/").removeprefix("course/")


def _with_first_cell(notebook: Notebook, code: str) -> Notebook:
    cell = new_code_cell(code, id=INSTALL, metadata={"tags": [INSTALL]})
    if notebook.get("nbformat_minor", 0) < 5:  # cells had no ids then
        del cell["id"]
    return notebook | {"cells": [cell, *notebook["cells"]]}


def _wheel(project_files: Files) -> tuple[str, bytes]:
    """The name and bytes of a wheel of the handout's pac_lib. Staff have no build backend."""
    project = tomllib.loads(project_files["pyproject.toml"].decode())["project"]
    info = f"pac_lib-{project['version']}.dist-info"
    needed = [r for r in map(Requirement, project["dependencies"]) if r.name not in NOT_IMPORTED]
    needs = [each.name if each.name in HOSTS_OWN else each for each in needed]
    files = {name: data for name, data in project_files.items() if name.startswith("pac_lib/")}
    files[f"{info}/METADATA"] = fill("METADATA", about=project, needs=needs).encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = [f"{name},sha256={_hash(data)},{len(data)}\n" for name, data in sorted(files.items())]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return info.replace(".dist-info", "-py3-none-any.whl"), pack(files)


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
