"""Make nbgrader's commands and Formgrader's buttons run `pac`, so there is one path to a grade."""

import logging
import sys
from pathlib import Path

from traitlets.config import Config

from autograder.core.course import gradebook_url

STUB = '# YOUR CODE HERE\nraise NotImplementedError("not implemented yet")'
OURS, THEIRS = "autograder.building.generate.", "nbgrader.preprocessors."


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
    c.ExchangeFactory.release_assignment = "autograder.extensions.commands.PacRelease"
    c.ExchangeFactory.release_feedback = "autograder.extensions.commands.PacReleaseFeedback"
    c.ExchangeFactory.collect = "autograder.extensions.commands.PacCollect"
    # Formgrader shows a student's text to someone else.
    c.HTMLExporter.filters = {
        "markdown2html": "autograder.extensions.formgrader.markdown2html",
        "page_additions": "autograder.extensions.formgrader.page_additions",
    }
    c.HTMLExporter.template_file = str(Path(__file__).parent / "templates/marking.html.j2")
    if "nbgrader" in sys.modules:
        from autograder.extensions import replacing

        load_guards()
        replacing.CONFIGURED.add(root)


def load_guards() -> logging.Filter:
    """Put the course's methods in the place of nbgrader's.

    nbgrader_config.json names this function as a log filter's factory, since that is the one
    setting by which a JSON file can run code in every command. The filter itself is never used.
    """
    from autograder.extensions import commands, marking, views  # noqa: F401

    return logging.Filter()
