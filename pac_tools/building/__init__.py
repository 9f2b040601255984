"""`pac build`: generate the students' version, look for leaks, verify, and only then write."""

from autograder.building import refuse, register, student_version, verify
from autograder.core.course import Course, write_atomically
from autograder.core.versions import keep_versions, require_no_work
from autograder.engine.master import Master
from pac_tools.building.consistency import inconsistencies
from pac_tools.building.leaks import leaks
from pac_tools.references import require_sound


def build(course: Course, week: str) -> bool:
    """Write the week's verified student version. Return whether it differs from the old one."""
    with course.lock():
        require_sound(course, [week])
        text = student_version(course, week)
        master = Master.load(course, week, text)
        require_no_work(course, week, master.release)
        refuse(week, leaks(master))
        refuse(week, inconsistencies(master))
        verify(master)
        register(course, week)
        keep_versions(course, week)
        path = course.notebook("release", week)
        if path.exists() and path.read_bytes() == text:
            return False
        write_atomically(path, text)
        keep_versions(course, week)
        return True
