"""Grade a class: kernels run side by side, and one thread writes to the gradebook."""

from concurrent.futures import ThreadPoolExecutor, as_completed

from nbformat import NotebookNode
from tqdm import tqdm

from autograder.building import register, require_verified
from autograder.confinement import Confinement, require_confinement
from autograder.core.collected import origin
from autograder.core.course import Course, CourseError
from autograder.engine.choosing import Chooser
from autograder.engine.master import parts
from autograder.engine.reading import Ungradable
from autograder.engine.running import run_notebook
from autograder.engine.sandbox import Sandbox
from autograder.grading.evidence import Report, gather
from autograder.grading.saving import edit_week, save_grading, update_gradebook
from autograder.grading.week import SCORED, WeekGrades

UNCONFINED = Confinement(why_none="--no-sandbox was given")
Graded = tuple[str, Report, NotebookNode | None]  # a student, and no notebook if grading failed


def grade(
    course: Course, week: str, students: tuple[str, ...], jobs: int, force: bool, no_sandbox: bool
) -> int:
    """Grade what has changed since the last run, and return how many submissions that was."""
    with course.lock():
        with edit_week(course, week, students) as grades:
            for student in students:
                if not grades.students[student].submission:
                    raise CourseError(f"There is no submitted/{student}/{week}/. Check the id.")
            due = {
                student: Report(work.submission, grades.checks)
                for student, work in grades.students.items()
                if work.submission and (force or grades.status(work)[0] not in SCORED)
            }
        if not due:
            return 0
        confinement = UNCONFINED if no_sandbox else require_confinement(course, week)
        master = require_verified(course, week)
        register(course, week)
        # The grades are not locked for the whole run, so that TAs can go on marking.
        with course.gradebook() as gradebook:
            grades = WeekGrades(course, gradebook, week, [min(due)])
            sandbox, chooser = Sandbox(master, confinement), Chooser(master)
            pool = ThreadPoolExecutor(jobs)
            try:
                # Nothing else holds the futures, so each notebook is freed once it is stored.
                finished = as_completed(
                    pool.submit(_grade_one, *each, chooser, sandbox) for each in due.items()
                )
                for future in tqdm(finished, week, len(due), leave=False, disable=None):
                    save_grading(grades, *future.result())
            finally:
                sandbox.stop.set()
                pool.shutdown(cancel_futures=True)
        update_gradebook(course, week, students)
        return len(due)


def _grade_one(student: str, report: Report, chooser: Chooser, sandbox: Sandbox) -> Graded:
    course, week = sandbox.master.course, sandbox.master.week
    try:
        if refused := origin(course, week, student).refused:
            raise Ungradable(refused)
        report.file, rebuilt = chooser.choose(course.folder("submitted", student, week))
        verdicts = run_notebook(rebuilt.notebook, sandbox)
    except Exception as error:  # one submission never stops the batch
        is_known = isinstance(error, Ungradable)
        report.failure = str(error) if is_known else f"grading failed: {error!r:.200}"
        return student, report, None
    report.unsandboxed = sandbox.confinement.why_none
    report.repairs, report.doubts = rebuilt.repairs, rebuilt.doubts
    for name, verdict in verdicts.items():
        report.mistakes[name], report.messages[name] = verdict.mistake, verdict.message
        if verdict.doubt:
            report.doubts[name] = verdict.doubt
    for part in parts(sandbox.master.source):
        report.evidence[part.grade_id] = gather(part, rebuilt.notebook, rebuilt.answers, report)
    return student, report, rebuilt.notebook
