"""Find the newest blank copy of an assignment, and write the student's work into a copy of it."""

import itertools
import json
from pathlib import Path

from pac_lib.handin.cells import CannotCheck, read_notebook
from pac_lib.handin.corrections import Json, carried, cell_text, is_copy

DEFAULT_EXCHANGE = "/usr/local/share/nbgrader/exchange"


def newest_blank(path: Path, notebook: Json) -> Path | None:
    """The blank that start.py last received, or else the one in a course server's exchange."""
    received = [folder / ".pac/handout" for folder in path.parents]
    for folder in [folder for folder in received if folder.is_dir()] or _outbound(path):
        for blank in sorted(folder.glob("*/*.ipynb")):
            week = blank.parent.name
            if blank.stem == week and is_copy(notebook, read_notebook(blank), week):
                return blank
    return None


def write_copy(path: Path, blank: Path, label: str) -> str:
    """Put the work in `path` into a copy of `blank` beside it, and return that file's name."""
    data = carried(read_notebook(path), read_notebook(blank))
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    copies = (path.with_name(f"{blank.stem}-{label}{ending}.ipynb") for ending in endings)
    target = next(copy for copy in copies if not copy.exists() or _says_the_same(copy, data))
    if not target.exists():
        partial = target.with_name(f".{target.name}.partial")
        partial.write_bytes(data)
        partial.replace(target)
    return target.name


def _says_the_same(path: Path, data: bytes) -> bool:
    try:
        theirs = read_notebook(path)["cells"]
    except CannotCheck:
        return False
    return [*map(cell_text, theirs)] == [*map(cell_text, json.loads(data)["cells"])]


def _outbound(path: Path) -> list[Path]:
    """The folders from which nbgrader fetches, according to its configuration files."""
    from jupyter_core.paths import jupyter_config_path
    from traitlets.config import Config, PyFileConfigLoader

    config = Config()
    # Fetching puts the week's folder where JupyterLab was started, and reads the file there.
    for folder in map(Path, reversed([str(path.parent.parent), *jupyter_config_path()])):
        file = folder / "nbgrader_config.py"
        if file.is_file():
            config.merge(PyFileConfigLoader(str(file)).load_config())
    course = config.CourseDirectory.get("course_id", "*")
    return sorted(Path(config.Exchange.get("root", DEFAULT_EXCHANGE)).glob(f"{course}/outbound"))
