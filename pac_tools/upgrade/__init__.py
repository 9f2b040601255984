"""Bring a course up to the installed version: in place, or as a new course for next year."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.building import register
from autograder.core.course import CONFIG, Course, CourseError, gradebook_url, write_atomically
from autograder.core.records import record_names
from autograder.grading.saving import update_gradebook
from autograder.schedule.calendar import FILE as SCHEDULE
from autograder.schedule.calendar import load_schedule, unmet_needs
from autograder.schedule.lateness import copy_due_dates
from pac_tools import shipped_folder
from pac_tools.new_course import FOLDERS, LOOSE_FILES, MADE_WITH, write_course
from pac_tools.starter.files import contents
from pac_tools.upgrade import old
from pac_tools.upgrade.merging import Merge, merge_records

# Any file that is not named here may be about a student.
MATERIAL = (*FOLDERS, *old.layout.FOLDERS, *LOOSE_FILES, "README.md", MADE_WITH)
CLASS_RECORDS = re.compile(
    r"\..*|submitted|autograded|feedback|attempts|exchange|handouts|records|marking|site|exams"
    r"|upgrade|gradebook\.db.*|grades.*\.csv|__pycache__"
)
# A setting that holds dates, through to the end of its value.
DATED = re.compile(r"""(?m)^[ \t]*["']?(first_day|breaks|release|due)["']?\s*=\s*(\[[^\]]*\]|.*)""")


def upgrade(course: Course, named: Collection[str] = (), dry_run: bool = False) -> list[str]:
    """`pac upgrade`, which takes the `named` weeks too if they would wait. Return a report."""
    if course.root == shipped_folder():
        raise CourseError("This is the project's own clone, which `git pull` upgrades.")
    load_schedule(course)  # a mistake in it should be mended before anything is written
    if dry_run:
        with copy_of_material(course) as copy:
            return ["Nothing was changed. A real run says:", *upgrade_files(copy, named, course)]
    with course.lock():
        lines = upgrade_files(course, named, course)
        for week in course.weeks:
            try:
                if record_names(course, f"grading/{week}"):
                    update_gradebook(course, week)  # also records the deadline behind its grades
                elif course.notebook("source", week).is_file():
                    register(course, week)
            except CourseError as error:  # a week that is half written must not stop the rest
                lines.append(f"{week} needs mending: {error}")
        copy_due_dates(course)
    return [*lines, *unmet_needs(course, load_schedule(course)).values()]


def upgrade_files(course: Course, named: Collection[str], taught: Course) -> list[str]:
    """Move and merge the files. `taught` has the class records: `course` may be a copy of it."""
    lines = [old.migrate(course)] if course.needs_upgrade() else []
    merge = Merge(course, named, taught)
    merge.run()
    return lines + merge.report() + merge_records(course, shipped_folder())


@contextmanager
def copy_of_material(course: Course) -> Iterator[Course]:
    """A temporary course with this one's material, and none of its class records."""
    with TemporaryDirectory() as folder:
        for name, data in contents(course.root, MATERIAL).items():
            write_atomically(Path(folder, name), data)
        yield Course(Path(folder))


def roll_over(folder: Path, last_year: Path) -> list[str]:
    """`pac init --from`: last year's material, upgraded, with none of its class."""
    last = Course(last_year)
    if not (last.root / CONFIG).is_file():
        raise CourseError(f"{last_year} is not a course: it has no {CONFIG}.")
    if folder.resolve().is_relative_to(last.root):
        raise CourseError(f"{folder} lies inside {last_year}. Give next year a folder of its own.")
    load_schedule(last)  # a mistake in it should be mended there, before anything is written
    with copy_of_material(last) as copy:
        schedule = (copy.root / SCHEDULE).read_text("utf-8-sig")
        undated = DATED.sub(lambda found: re.sub(r"(?m)^", "# ", found[0]), schedule)
        (copy.root / SCHEDULE).write_text(undated, "utf-8")
        lines = _separate_stores(last, folder.resolve(), copy.root / CONFIG)
        lines += upgrade_files(copy, (), taught=copy)
        old.exam_history(last).for_next_year().save(copy)
        course = write_course(folder, contents(copy.root, [*MATERIAL, "upgrade", "records"]))
    if any(dates.due or dates.release for dates in load_schedule(course).weeks.values()):
        lines.append(f"{SCHEDULE} still has some of last year's dates. Change them first.")
    others = [p.name for p in sorted(last.root.iterdir()) if not CLASS_RECORDS.fullmatch(p.name)]
    if left := [name for name in others if name not in MATERIAL]:
        lines.append(f"Not copied, in case they are about students: {', '.join(left)}.")
    return lines


def _separate_stores(last: Course, root: Path, config: Path) -> list[str]:
    """A shared exchange or gradebook would bring last year's students into the new course."""
    lines, settings = [], []
    is_outside = not last.exchange_folder.is_relative_to(last.root)
    if is_outside or str(last.root).encode() in config.read_bytes():
        course_id = re.sub(r"[^A-Za-z0-9]+", "-", root.name).strip("-") or "pac"
        course_id += "-next" if course_id == last.coursedir().course_id else ""
        settings.append(f"c.CourseDirectory.course_id = {course_id!r}")
        lines.append(
            f"The exchange is shared with last year, so the course's id is now {course_id}. "
            "Give the students' nbgrader_config.py the same course_id."
        )
    if last.coursedir().db_url != gradebook_url(last.root):
        settings.append(f"c.CourseDirectory.db_url = {gradebook_url(root)!r}")
        lines.append(f"Last year's db_url is overridden at the end of {CONFIG}.")
    if settings:
        own = "\n".join(["\n# This year's own stores.", *settings, ""])
        config.write_bytes(config.read_bytes() + own.encode())
    return lines
