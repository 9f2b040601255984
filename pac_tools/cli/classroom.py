"""The commands that import rosters and submissions, and export grades."""

from pathlib import Path
from typing import Any

import click

from autograder.core.course import Course, CourseError
from pac_tools.cli.group import FILE, InCourse, main, say

NEW_FILE = click.Path(dir_okay=False, path_type=Path)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The table's encoding, if not Unicode or Windows-1252."
)
match_option = click.option(
    "--match",
    "pairs",
    multiple=True,
    metavar="NAME_OR_ID=STUDENT",
    help="Say who is who on the roster, or =nobody. Remembered; may be repeated.",
)


@main.command(cls=InCourse)
@click.argument("file", type=FILE)
@click.option("--id-column", metavar="TITLE", help="The column that holds the students' ids.")
@encoding_option
def roster(course: Course, file: Path, id_column: str | None, encoding: str | None) -> None:
    """Add or update students from a CSV file.

    FILE is a class list with a header row, Canvas's gradebook or Moodle's grading worksheet.
    Nobody is removed, and a file with a mistake changes nothing.
    """
    from autograder.classroom.roster import import_roster

    say(import_roster(course, file, encoding, id_column))


@main.command(cls=InCourse)
@click.argument("week")
@click.argument("download", metavar="[ZIP]", type=FILE, required=False)
@match_option
@click.option("--worksheet", type=FILE, help="Moodle's worksheet: emails, times and extensions.")
@click.option("--on-time", is_flag=True, help="With no worksheet, take Moodle's work as on time.")
@encoding_option
@click.option("--force", is_flag=True, help="Take this work even if it seems older or misplaced.")
def collect(
    course: Course, download: Path | None, worksheet: Path | None, encoding: str | None, **rest: Any
) -> None:
    """Bring a week's submissions into submitted/.

    They come from the exchange, or from ZIP, a download from Canvas or Moodle. It is safe to
    repeat: earlier attempts are kept in attempts/.
    """
    if worksheet and not download:
        raise click.UsageError("--worksheet goes with Moodle's ZIP.")
    from autograder.classroom.collecting import Collector
    from autograder.classroom.moodle import Worksheet

    table = Worksheet(worksheet, encoding) if worksheet else None
    collector = Collector(course, worksheet=table, **rest)
    with course.lock():
        if download:
            collector.from_download(download)
        else:
            collector.from_exchange()
    say(collector.lines)


@main.command(cls=InCourse)
@click.argument("weeks", metavar="[WEEK]...", nargs=-1)
@click.option("--format", "form", type=click.Choice(["csv", "canvas", "moodle"]), default="csv")
@click.option("--fill", type=FILE, help="Canvas's gradebook or Moodle's worksheet, as downloaded.")
@click.option("--column", metavar="TITLE", help="The week's column in Canvas. Remembered.")
@click.option("--output", "-o", type=NEW_FILE, help="Where to write, instead of grades*.csv.")
@match_option
@encoding_option
def export(course: Course, weeks: tuple[str, ...], form: str, **options: Any) -> None:
    """Write grades as plain CSV or, with --format, for Canvas or Moodle.

    With no WEEK, all that are released or collected. A grade that does not exist is never
    written as 0, and an LMS is given only final grades.
    """
    fill, column, output, pairs = (options[name] for name in ("fill", "column", "output", "pairs"))
    if form == "moodle" and not (fill and len(weeks) == 1):
        raise click.UsageError("Moodle takes one WEEK, and its worksheet as --fill FILE.")
    if fill and form == "csv":
        raise click.UsageError("--fill needs --format canvas or --format moodle.")
    if column and not (fill and form == "canvas" and len(weeks) == 1):
        raise click.UsageError("--column needs one WEEK, --format canvas and --fill FILE.")
    if pairs and not fill:
        raise click.UsageError("--match needs --fill FILE.")
    if output and output.exists() and output.suffix.lower() not in (".csv", ".txt"):
        raise CourseError(f"{output} exists and is no CSV file, so it is left alone.")
    from autograder.classroom import export
    from autograder.classroom.collecting import Collector
    from autograder.classroom.moodle import Worksheet
    from autograder.classroom.tables import write_table
    from autograder.feedback.sent import outdated_feedback
    from autograder.grading.results import results
    from autograder.grading.summary import altered_grades

    lms = export.LMS_TABLES.get(form)
    table = lms(fill, options["encoding"]) if lms and fill else None
    with course.lock():
        chosen = sorted(set(map(course.week, weeks))) or export.begun_weeks(course)
        if isinstance(table, Worksheet):
            collector = Collector(course, chosen[0], pairs)
            collector.from_worksheet(table)
            say(collector.lines)
        graded = {week: results(course, week) for week in chosen}
        if not any(graded.values()):
            raise CourseError("Nothing to export: no released or collected week has students.")
        if table:
            rows, lines = export.fill_table(course, graded, table, column, pairs)
        else:
            rows, lines = export.new_gradebook(course, graded) if lms else export.plain_csv(graded)
        suffix = {"csv": "", "canvas": "-canvas", "moodle": f"-{chosen[0]}-moodle"}[form]
        output = output or course.root / f"grades{suffix}.csv"
        write_table(output, rows, lms.ENCODING if lms else "utf-8-sig")
    say([f"Wrote {', '.join(chosen)} to {output}.", *lines])
    for week, found in graded.items():
        say(altered_grades(week, found) + outdated_feedback(course, week, found))
    if lms:
        say([lms.UPLOADING])
