"""Run `pac`, or refuse, in place of each nbgrader command that changes a grade or sends a file."""

import logging
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE, STDOUT
from typing import Any, NoReturn

from nbgrader import apps, converters
from nbgrader.converters import NbGraderException
from nbgrader.exchange import ExchangeError, default
from nbgrader.plugins import CsvExportPlugin

from autograder.classroom.export import begun_weeks, in_nbgraders_columns
from autograder.classroom.tables import write_table
from autograder.core.course import NEEDS_UPGRADE, Course, CourseError, load_config
from autograder.extensions import Method, replaces
from autograder.grading.results import results
from autograder.grading.saving import update_gradebook
from autograder.schedule.calendar import FILE

# Options of nbgrader's command line that `pac` follows, or that change nothing.
HARMLESS = {"assignment_id", "student_id", "root", "force", "update", "log_level"}
HARMLESS |= {"create_assignment", "create_student"}
SET_ELSEWHERE = (
    f"Deadlines are set in {FILE}, and one student's with `pac extend`. "
    "To add an assignment, save its master as source/NAME/NAME.ipynb and run `pac build NAME`."
)
BUTTONS = ["generate_assignment", "release_assignment", "unrelease", "collect", "autograde"]


class Refused(NbGraderException, ExchangeError):
    """An error that both nbgrader's commands and its exchange print without a traceback."""


def decline(caller: Any, message: str) -> NoReturn:
    caller.log.error("Nothing was changed. %s", message)
    raise Refused(message)


def run_pac(caller: Any, verb: str, *options: str) -> None:
    """Run `pac VERB WEEK` for nbgrader's converter or exchange, and log what it prints."""
    coursedir, course = caller.coursedir, Course(Path(caller.coursedir.root))
    command = [verb, coursedir.assignment_id, *options]
    advice = f"Run `pac {' '.join(command)}`."
    if coursedir.student_id not in ("*", ".", ""):
        if verb not in ("grade", "feedback"):
            decline(caller, f"This is done for the whole class at once. {advice}")
        command.append(f"--student={coursedir.student_id}")
    unknown = ["the students to grade"] if coursedir.student_id_exclude else []
    for section, typed in getattr(caller.parent, "cli_config", {}).items():
        differing = {name for name in typed if typed[name] != course.config[section].get(name)}
        unknown += [f"{section}.{name}" for name in sorted(differing - HARMLESS)]
    if unknown:
        decline(caller, f"This course takes {', '.join(unknown)} from its own files. {advice}")
    # Formgrader's server stands still while it waits, and with it any `pac` in its terminals.
    if course.is_locked():
        decline(caller, "Another pac command is at work in this course. Try again after it.")
    pac = [sys.executable, "-P", "-m", "pac_tools"]
    done = subprocess.run([*pac, *command], cwd=course.root, stdout=PIPE, stderr=STDOUT, text=True)
    report = f"pac {' '.join(command)}\n{done.stdout.rstrip()}"
    caller.log.log(logging.ERROR if done.returncode else logging.INFO, "%s", report)
    if done.returncode:
        raise Refused(report)


@replaces(apps.NbGraderAPI, *BUTTONS, "generate_feedback", "release_feedback")
def _press(api: Any, course: Course, theirs: Method, *given: Any, **options: Any) -> Any:
    """Formgrader's log says why `pac` refused. A traceback beside it would only hide that."""
    outcome = theirs(*given, **options)
    if f"{__name__}.Refused" in outcome.get("error", ""):
        del outcome["error"]
    return outcome


def _obstacle(course: Course) -> str:
    """Why nothing may run, if so. nbgrader only logs a mistake in its settings, and goes on."""
    try:
        load_config(course.root)
    except CourseError as mistake:
        return str(mistake)
    return NEEDS_UPGRADE if course.needs_upgrade() else ""


@replaces(apps.NbGrader, "start")
def _start_command(app: Any, course: Course, theirs: Method) -> None:
    obstacle = _obstacle(course)
    match app:
        case apps.ZipCollectApp():
            obstacle = "Run `pac collect WEEK FILE.zip`."
        case apps.DbAssignmentImportApp() | apps.DbAssignmentAddApp():
            obstacle = SET_ELSEWHERE
        case apps.DbStudentAddApp() if not obstacle:  # it would erase whatever was not typed
            with course.gradebook() as gradebook:
                for known in (s for s in gradebook.students if [s.id] == app.extra_args):
                    for key in ("first_name", "last_name", "email", "lms_user_id"):
                        setattr(app, key, getattr(app, key) or getattr(known, key))
    if obstacle:
        app.fail("Nothing was changed. %s", obstacle)
    theirs()


@replaces(default.Exchange, "start")
@replaces(converters.BaseConverter, "start")
def _start_step(step: Any, course: Course, theirs: Method) -> Any:
    if obstacle := _obstacle(course):
        decline(step, obstacle)
    match step:
        case converters.GenerateAssignment():
            run_pac(step, "build")
        case converters.Autograde():
            run_pac(step, "grade", *(["--force"] if step.force else []))
        case converters.GenerateFeedback():
            run_pac(step, "feedback", "--no-send")
        case default.ExchangeReleaseAssignment():
            run_pac(step, "release")
        case default.ExchangeCollect():
            run_pac(step, "collect")
        case default.ExchangeReleaseFeedback():
            run_pac(step, "feedback")
        case converters.GenerateSolution():
            decline(step, "It would hold the hidden checks. Run `pac release WEEK --solutions`.")
        case default.ExchangeList(remove=True, inbound=True):
            decline(step, "Submissions stay in the exchange. `pac adjust` decides what one earns.")
        case default.ExchangeList(remove=True, cached=False):
            advice = f"Correct it, and run `pac release {step.coursedir.assignment_id or 'WEEK'}`."
            decline(step, f"Students may hold copies, so a week cannot be called back. {advice}")
        case _:
            return theirs()


@replaces(apps.ExportApp, "start")
def _export(app: Any, course: Course, theirs: Method) -> None:
    plugin = CsvExportPlugin(parent=app)
    try:
        weeks = [course.week(str(name)) for name in plugin.assignment] or begun_weeks(course)
        graded = {week: results(course, week) for week in weeks}
        if app.plugin_class is not CsvExportPlugin:  # it reads the gradebook itself
            for week in weeks:
                update_gradebook(course, week)
            return theirs()
        if chosen := set(map(str, plugin.student)):
            graded = {week: [r for r in graded[week] if r.student in chosen] for week in weeks}
        if not any(graded.values()):
            raise CourseError("Nothing to export: no released or collected week has students.")
        write_table(Path(plugin.to or "grades.csv"), in_nbgraders_columns(course, graded), "utf-8")
    except (CourseError, OSError) as error:
        app.fail("%s", error)
    app.log.info("Exported grades to %s", plugin.to or "grades.csv")
