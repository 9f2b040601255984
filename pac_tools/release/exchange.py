"""Put a week into nbgrader's exchange, for students on a shared server."""

import sys
import tempfile
from pathlib import Path

from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeReleaseAssignment

from autograder.core.course import Course, CourseError, quiet_log, write_atomically
from pac_tools.release.edition import Edition
from pac_tools.release.layout import rendered, student_files


def send_to_exchange(course: Course, editions: list[Edition]) -> bool:
    """Put the last of `editions` in the exchange, and say whether anything there changed."""
    # Lectures lie in a subfolder, where Validate, autograde and feedback do not look. A submission
    # brings the whole folder back, so earlier lectures are linked and not repeated.
    files, week = student_files(course, editions, lectures="{week}/lecture"), editions[-1].week
    return send_files(course, week, {f.place: rendered(f, files) for f in files if f.week == week})


def send_files(course: Course, name: str, files: dict[str, bytes]) -> bool:
    """Make the files, given by their path from outbound/, the exchange's entry `name`."""
    outbound = course.exchange_folder / "outbound"
    paths = filter(Path.is_file, (outbound / name).rglob("*"))
    there = {path.relative_to(outbound).as_posix(): path.read_bytes() for path in paths}
    if there == files or sys.platform == "win32":  # nbgrader has no exchange on Windows
        return False
    coursedir = course.coursedir(name)
    exchange = ExchangeReleaseAssignment(
        coursedir=coursedir, config=course.config, log=quiet_log(), force=True
    )
    with tempfile.TemporaryDirectory() as staging:
        coursedir.root = staging
        for place, data in files.items():
            write_atomically(Path(staging, coursedir.release_directory, place), data)
        try:
            exchange.start()
        except (ExchangeError, OSError) as error:
            raise CourseError(
                f"The exchange at {exchange.root} cannot be written: {error} "
                "Check c.Exchange.root in nbgrader_config.py."
            ) from error
    return True
