"""`pac init --from`: a new course with last year's material, upgraded, and none of its class."""

import re
from pathlib import Path

from autograder.core.course import CONFIG, Course, CourseError, gradebook_url
from autograder.schedule.calendar import load_schedule
from autograder.schedule.settings import FILE as SCHEDULE
from pac_tools.new_course.init import write_course
from pac_tools.upgrade import MATERIAL, copy_of_material, old, read_files, upgrade_files

CLASS_RECORDS = re.compile(
    r"\..*|submitted|autograded|feedback|attempts|exchange|handouts|records|marking|site|exams"
    r"|upgrade|gradebook\.db.*|grades.*\.csv|__pycache__"
)
# A setting that holds dates, through to the end of its value.
DATED = re.compile(r"""(?m)^[ \t]*["']?(first_day|breaks|release|due)["']?\s*=\s*(\[[^\]]*\]|.*)""")


def roll_over(folder: Path, last_year: Path) -> list[str]:
    """Start a course in `folder` from the one in `last_year`. Return a report."""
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
        course = write_course(folder, read_files(copy, [*MATERIAL, "upgrade", "records"]))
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
