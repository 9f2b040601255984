"""Send feedback back by the route that the work came in, under the name that was submitted."""

import html
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from nbformat import v4
from nbgrader.exchange import ExchangeError, default
from nbgrader.utils import notebook_hash

from autograder.classroom.uploads import is_notebook, pack
from autograder.core.collected import origin
from autograder.core.course import QUIET_LOG, Course, explained, write_atomically
from autograder.core.submissions import submitted_students

UPLOADING = {
    "canvas": 'upload it in Canvas with "Re-Upload Submissions"',
    "moodle": 'upload it in Moodle with "Upload multiple feedback files in a zip"',
    "by-hand": "these have no way back, so send each student their own page",
}
POINTER = (
    '<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Feedback</title>'
    "<p>Your feedback is in {name}.html, in this folder.</p></html>"
)


def return_feedback(
    course: Course, week: str, pages: dict[str, Path], only: Collection[str] = ()
) -> list[str]:
    """Send each student's page back, and write the zips for staff. Returns lines for the TA.

    The zips hold these pages and no others, and anyone else's leaves the exchange. With `only`,
    the exchange gets new pages for just those students. The caller holds the course's lock.
    """
    zips: dict[str, dict[str, bytes]] = {route: {} for route in UPLOADING}
    released = 0
    for student in sorted({*submitted_students(course, week), *pages}):
        came, fetched = origin(course, week, student), _fetched_from(course, week, student)
        if student not in pages:
            for path in fetched.values():
                path.unlink(missing_ok=True)
            continue
        page, name = pages[student].read_bytes(), PurePosixPath(_likeliest(came.names, week))
        if came.route == "moodle" and came.names:
            stem = name.stem.lstrip(".~") or week  # Moodle takes a file that starts so for hidden
            zips["moodle"][f"{name.parts[0]}/{stem}.html"] = page
        # Canvas gives a re-uploaded file the name of the student's own, so it must open as one.
        elif came.route == "canvas" and is_notebook(name.name):
            zips["canvas"][name.name] = _as_notebook(page.decode())
        elif came.route == "canvas" and name.suffix.lower() == ".zip":
            zips["canvas"][name.name] = pack({f"{week}.html": page})
        elif came.route == "canvas" or not fetched:
            zips["by-hand"][f"{student}/{week}.html"] = page
        elif not only or student in only:
            _release(course, week, fetched, page)
            released += 1
    lines = [f"Returned {released} through the exchange."] if released else []
    for route, files in zips.items():
        target = course.root / "feedback" / f"{week}-{route}.zip"
        if files:
            write_atomically(target, pack(files))
            lines.append(f"feedback/{target.name} holds {len(files)}: {UPLOADING[route]}.")
        else:
            target.unlink(missing_ok=True)
    return lines


def _likeliest(names: list[str], week: str) -> str:
    """Return the file under whose name a student would look for feedback: not Untitled.ipynb."""
    notebooks = list(filter(is_notebook, names))
    exact = [name for name in notebooks if PurePosixPath(name).stem == week]
    near = [name for name in notebooks if week in PurePosixPath(name).stem.lower()]
    return (exact or near or notebooks or names or [""])[0]


def _as_notebook(page: str) -> bytes:
    data, metadata = {"text/html": page}, {"text/html": {"isolated": True}}
    # Jupyter strips the styles from an output until its cell has been run.
    advice = v4.new_markdown_cell("**Your feedback.** Run all cells to see it properly laid out.")
    shown = v4.new_code_cell(
        f"# Shows the page\ndisplay({data!r}, raw=True, metadata={metadata!r})",
        metadata={"jupyter": {"source_hidden": True}},
        outputs=[v4.new_output("display_data", data, metadata=metadata)],
    )
    advice.id, shown.id = "advice", "feedback"  # not random, so the bytes are stable
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = v4.new_notebook(cells=[advice, shown], metadata={"kernelspec": kernel})
    return v4.writes(notebook).encode()


def _fetched_from(course: Course, week: str, student: str) -> dict[str, Path]:
    """Where `nbgrader fetch_feedback` looks for each notebook, if the work came by the exchange."""
    folder = course.folder("submitted", student, week)
    secret_file = folder / "submission_secret.txt"
    if not (secret_file.is_file() and (secret := secret_file.read_text(errors="replace"))):
        return {}
    # The folder is asked too, since plain `nbgrader collect` leaves no record of the names.
    names = origin(course, week, student).names + sorted(p.name for p in folder.glob("*.ipynb"))
    # A file's name need not be valid Unicode, and the hash would stop at one that is not.
    stems = [Path(name).stem.encode(errors="replace").decode() for name in names]
    hashes = {f"{stem}.ipynb": notebook_hash(secret=secret, notebook_id=stem) for stem in stems}
    return {name: course.exchange_folder / f"feedback/{h}.html" for name, h in hashes.items()}


def _release(course: Course, week: str, targets: dict[str, Path], page: bytes) -> None:
    """The Assignment List offers feedback only when every submitted notebook has some, so each of
    the others gets a line that points to the page."""
    settings = {"config": course.config, "log": QUIET_LOG}
    with explained("Feedback cannot go into the exchange", ExchangeError):
        default.ExchangeReleaseFeedback(course.coursedir(week), **settings).init_dest()
    main = _likeliest(list(targets), week)
    pointer = POINTER.format(name=html.escape(Path(main).stem)).encode()
    for name, target in targets.items():
        write_atomically(target, page if name == main else pointer)
        target.chmod(0o644)  # whatever the TA's umask; only the name keeps classmates out
