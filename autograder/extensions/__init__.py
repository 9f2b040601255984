"""Make nbgrader's commands and Formgrader's buttons run `pac`, so there is one path to a grade.

Only a course that has called `configure`, or has our nbgrader_config.json, is affected. Any other
course on the same server keeps nbgrader's own methods.
"""

import functools
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from traitlets.config import Config

from autograder.core.course import Course, gradebook_url, is_guarded

STUB = '# YOUR CODE HERE\nraise NotImplementedError("not implemented yet")'
OURS, THEIRS = "autograder.building.", "nbgrader.preprocessors."
CONFIGURED: set[Path] = set()
Method = Callable[..., Any]


def configure(c: Config) -> None:
    """Called by nbgrader_config.py. Classes are named, not imported, to keep `pac` quick."""
    root = Path(c.CourseDirectory.get("root", ".")).resolve()
    c.CourseDirectory.setdefault("db_url", gradebook_url(root))
    c.ClearSolutions.code_stub = {"python": STUB}
    c.GenerateAssignment.preprocessors = [
        THEIRS + "LockCells",
        THEIRS + "ClearSolutions",
        THEIRS + "ClearOutput",
        THEIRS + "CheckCellMetadata",
        THEIRS + "ComputeChecksums",
        OURS + "SaveCells",
        THEIRS + "ClearHiddenTests",
        THEIRS + "ClearMarkScheme",
        THEIRS + "ComputeChecksums",
        OURS + "ListCells",
    ]
    c.Execute.timeout = 180  # Validate, on a master, runs the hidden checks too
    c.pop("ExchangeFactory", None)  # another exchange's classes would go round `pac`
    # Formgrader shows a student's text to someone else.
    c.HTMLExporter.filters = {
        "markdown2html": "autograder.extensions.formgrader.markdown2html",
        "page_additions": "autograder.extensions.formgrader.page_additions",
    }
    c.HTMLExporter.template_file = str(Path(__file__).parent / "templates/marking.html.j2")
    if "nbgrader" in sys.modules:
        load_guards()
        CONFIGURED.add(root)


def load_guards() -> logging.Filter:
    """Put the course's methods in the place of nbgrader's.

    nbgrader_config.json names this function as a log filter's factory, since that is the one
    setting by which a JSON file can run code in every command. The filter itself is never used.
    """
    from autograder.extensions import commands, formgrader, views  # noqa: F401

    return logging.Filter()


def replaces(owner: type, *names: str) -> Callable[[Method], Method]:
    """Put the decorated function in the place of these methods of nbgrader's class `owner`.

    It gets nbgrader's object, the course, nbgrader's own method and then the method's arguments.
    """

    def dispatch(self: Any, ours: Method, original: Method, *given: Any, **options: Any) -> Any:
        theirs, root = functools.partial(original, self), Path(self.coursedir.root).resolve()
        if root in CONFIGURED or is_guarded(root):
            return ours(self, Course(root), theirs, *given, **options)
        return theirs(*given, **options)

    def install(ours: Method) -> Method:
        for name in names:
            setattr(owner, name, functools.partialmethod(dispatch, ours, getattr(owner, name)))
        return ours

    return install
