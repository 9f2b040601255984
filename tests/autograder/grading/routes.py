"""Work for the small course, as the exchange, Moodle and Canvas deliver it."""

import shutil
from datetime import timedelta

import nbformat

from tests.autograder.classroom.files import collect, save
from tests.autograder.grading.small import DUE, WEEK
from tests.support import pac

HEADER = (
    "Identifier,Full name,Username,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade)\n"
)


def by_exchange(course, student, notebook, hours_late):
    time = f"{DUE + timedelta(hours=hours_late)}.000000 UTC"
    entry = course.exchange_folder / "inbound" / f"{student}+{WEEK}+{time}+abc"
    entry.mkdir(parents=True)
    nbformat.write(notebook, entry / f"{WEEK}.ipynb")
    (entry / "submission_secret.txt").write_text(time)
    pac(course, "collect", WEEK)
    shutil.rmtree(entry)


def moodle_date(hours_late):
    when = DUE + timedelta(hours=hours_late)
    return f"{when:%A}, {when.day} {when:%B %Y, %I:%M %p}"


def worksheet(course, rows):
    """`rows` has each student's status and time of submission. Ids are single letters."""
    lines = [
        f'Participant {ord(student)},Demo,{student},"{status}",,20.00,Yes,"{time}",-\n'
        for student, (status, time) in rows.items()
    ]
    return save(course, HEADER + "".join(lines), "worksheet.csv")


def by_moodle(course, notebook, rows, day=1):
    """Student a's notebook, with a worksheet."""
    files = {f"Demo_{ord('a')}_assignsubmission_file/{WEEK}.ipynb": nbformat.writes(notebook)}
    return collect(course, files, "--worksheet", worksheet(course, rows), day=day)


def by_canvas(course, notebook, attachment, late=False):
    name = f"demoa_{'LATE_' * late}11_{attachment}_{WEEK}.ipynb"
    return collect(course, {name: nbformat.writes(notebook)})
