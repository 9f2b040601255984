"""Open nbgrader's gradebook, and turn its database errors into messages that name the cause."""

import os
import sysconfig
from typing import Any

from nbgrader import api
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from autograder.core.course import CourseError

REMEDIES = {
    "locked": "Another program is writing to it. Close that, or wait, and try again.",
    "readonly": "It, or its folder, is read-only. Ask its owner for the right to write.",
    "unable to open": "Check that its folder exists, and that you may read and write there.",
    "full": "Free some disk space, and try again.",
}
DAMAGED = (
    "It is damaged. Restore it from a backup, or move it away and run `pac roster FILE` and "
    "`pac grade WEEK`: marks come back from records/."
)


class Gradebook(api.Gradebook):
    """nbgrader's gradebook, which raises CourseError when it fails. Use it in a `with` block."""

    def __init__(self, url: str, course_id: str) -> None:
        # A new gradebook runs `alembic`, which cron and `.venv/bin/pac` do not have on PATH.
        scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
        if scripts not in path.split(os.pathsep):
            os.environ["PATH"] = scripts + os.pathsep + path
        try:
            super().__init__(url, course_id)
        except (ArgumentError, ImportError) as error:
            raise CourseError(f"c.CourseDirectory.db_url cannot be used: {error}") from error
        except (SQLAlchemyError, api.InvalidEntry) as error:
            raise CourseError(explain(error) or str(error)) from error

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self.close()
        if message := explain(error):
            raise CourseError(message) from error


def explain(error: BaseException | None) -> str:
    """The cause and the remedy, if the database is behind this error, or else nothing."""
    while error and not isinstance(error, DBAPIError | CourseError):
        error = error.__context__  # nbgrader reports a failed commit as an invalid entry
    if not isinstance(error, DBAPIError):
        return ""
    cause = str(error.orig)
    remedy = next((remedy for word, remedy in REMEDIES.items() if word in cause), DAMAGED)
    return f"The gradebook cannot be used ({cause}). {remedy}"
