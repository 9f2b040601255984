"""Right and wrong answers to every exercise, a module per week.

`cold/` holds right answers that a model wrote from the released notebooks alone.
`fresh/` is for a set that is written without sight of the checks; docs/checks.md says how.
"""

import importlib
import sys
import traceback
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
_registered = []


class Answer(NamedTuple):
    week: str
    exercise: str
    function: object
    mistake: str
    credit: float
    slow: bool = False  # it runs into a time limit
    folder: str = ""


def wrong(exercise, mistake, credit=0, slow=False):
    """Register an answer that must earn `credit`, with its mistake named so."""

    def register(function):
        path = next(
            Path(code.co_filename)
            for code in (frame.f_code for frame, _ in traceback.walk_stack(sys._getframe()))
            if code.co_name == "<module>" and Path(code.co_filename).is_relative_to(HERE)
        )
        folder = "" if path.parent == HERE else path.parent.name
        _registered.append(Answer(path.stem, exercise, function, mistake, credit, slow, folder))
        return function

    return register


def right(exercise):
    """Register an answer that must earn full credit."""
    return wrong(exercise, "", credit=1)


def modules(folder=""):
    package = f"{__name__}.{folder}".rstrip(".")
    paths = sorted((HERE / folder).glob("week*.py"))
    return {path.stem: importlib.import_module(f"{package}.{path.stem}") for path in paths}


def answers(folder=""):
    modules(folder)
    return [answer for answer in _registered if answer.folder == folder]
