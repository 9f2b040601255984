"""The commands that make a course or a study folder, and edit, build and release its weeks."""

from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import click

from autograder.core.course import Course, CourseError
from pac_tools import shipped_folder
from pac_tools.cli.group import InCourse, main, say
from pac_tools.starter.files import read_json, write_json
from pac_tools.starter.jupyter import open_lab, serve

FOLDER = click.Path(file_okay=False, path_type=Path)
STUDY = ".pac/study.json"  # marks a study folder, and names the course that it was made from


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--from", "old", type=FOLDER, help="Take this course's material, but not its class.")
def init(folder: Path, old: Path | None) -> None:
    """Make a new course in DIR. No file is overwritten."""
    from pac_tools.new_course import course_files, init_course
    from pac_tools.upgrade import roll_over

    there = {name: data for name, data in course_files().items() if (folder / name).is_file()}
    kept = [name for name, data in there.items() if (folder / name).read_bytes() != data]
    if old:
        say(roll_over(folder, old))
    else:
        init_course(folder)
    course = Course(folder)
    say([f"Kept your {name}; the course's own was not written." for name in kept])
    click.echo(
        f"{course.root} is a course of {len(course.weeks)} weeks. It holds the solutions, so "
        "keep it from students.\nNext, in that folder: set timezone and first_day in "
        "course/schedule.toml, then run `pac status`."
    )


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def demo(folder: Path) -> None:
    """Take an invented class through one week, in a new course in DIR."""
    from pac_tools.cli.demo import run_demo

    run_demo(folder)


@main.command()
@click.argument("weeks", metavar="[WEEK]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
def upgrade(weeks: tuple[str, ...], dry_run: bool) -> None:
    """Bring this course up to the installed version.

    Your edits stay, and no grade changes. A week that is out, or that would lengthen a running
    term, waits until you name it.
    """
    course = Course.find(upgrading=True)
    from pac_tools.upgrade import upgrade

    say(upgrade(course, weeks, dry_run))


@main.command(cls=InCourse, context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def lab(course: Course, arguments: tuple[str, ...]) -> None:
    """Open the course's own files in JupyterLab, to edit them.

    ARGUMENTS go to `jupyter lab`, as in `pac lab --no-browser --port 8890`.
    """
    from pac_tools.release.lectures import numbered

    pages = numbered(course, 0)
    serve(course.root, f"course/{pages[0].name}" if pages else "", arguments)


@main.command(cls=InCourse)
@click.argument("week", required=False)
def build(course: Course, week: str | None) -> None:
    """Make release/ from source/, verified. With no WEEK, every week."""
    from autograder.schedule.lateness import copy_due_dates
    from pac_tools import building

    refusals = []
    for name in [week] if week else course.weeks:
        try:
            changed = building.build(course, name)
            click.echo(f"{name}: verified, {'written' if changed else 'unchanged'}")
        except CourseError as refusal:
            refusals.append(str(refusal))
    copy_due_dates(course)
    if refusals:
        raise CourseError("\n".join(refusals))


@main.command(cls=InCourse)
@click.argument("week", required=False)
@click.option("--dry-run", is_flag=True, help="Say what would go out, and change nothing.")
@click.option("--solutions", is_flag=True, help="Send WEEK's worked solutions, once it is closed.")
def release(course: Course, week: str | None, dry_run: bool, solutions: bool) -> None:
    """Send a week to the exchange and handouts/.

    WEEK is verified and goes out whatever the date, and again if it was corrected. With no
    WEEK, each week that the schedule has reached goes out once; this is safe to run from cron.
    """
    if solutions and week is None:
        raise click.UsageError("Solutions go out only by name: pac release WEEK --solutions.")
    from pac_tools.release.sending import Release, release_solutions

    if solutions and week:
        with course.lock():
            click.echo(release_solutions(course, week, dry_run))
    elif dry_run:
        Release(course, week, datetime.now(UTC), click.echo).preview()
    else:
        with course.lock():
            Release(course, week, datetime.now(UTC), click.echo).run()


@main.command(cls=InCourse)
@click.option("--accept-dates", is_flag=True, help="Keep a change of dates that alters grades.")
def status(course: Course, accept_dates: bool) -> None:
    """Show each week's dates and how far its grading is."""
    from pac_tools.cli.status import status_lines

    say(status_lines(course, datetime.now(UTC), accept_dates))


@main.command(cls=InCourse)
@click.option("--as-typed", is_flag=True, help="A doubtful mention means what has its number now.")
def renumber(course: Course, as_typed: bool) -> None:
    """Number the lectures' results in order, and mend every mention.

    Run it after you insert, remove or move a result. Give a new one any number, such as 4.x.
    Save and close your notebooks first. Weeks that are out change only when you release them again.
    """
    from pac_tools import references
    from pac_tools.release.edition import Edition, mark_renumbered

    with course.lock():
        report = references.renumber(course, as_typed, partial(mark_renumbered, course))
        editions = Edition.load_all(course).values()
    click.echo("\n".join(report) or "Every number is right already.")
    if any(line.startswith("Mended source/") for line in report):
        click.echo("Run `pac build`, since assignments have changed.")
    for week in (edition.week for edition in editions if edition.renumbered and edition.released):
        click.echo(f"{week} is out with the old numbers. `pac release {week}` corrects it.")


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--no-lab", is_flag=True, help="Do not open JupyterLab.")
@click.option("--solutions", metavar="WEEK", help="Add this week's worked solutions and rubrics.")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def study(folder: Path, no_lab: bool, solutions: str | None, arguments: tuple[str, ...]) -> None:
    """Study alone: open a folder with every week and no solution.

    Run it again to come back. It never overwrites your work. ARGUMENTS go to `jupyter lab`.
    """
    from pac_tools.study.folder import fill_folder

    if str(folder).startswith("-"):
        raise click.UsageError(f"The folder comes first, as in: pac study ~/pac-study {folder}")
    root, course = _study_folder(folder.expanduser().resolve())
    page = fill_folder(course, root, solutions and course.week(solutions))
    write_json(root / STUDY, {"course": str(course.root)})
    if not no_lab:
        open_lab(root, page, arguments)


@main.command()
@click.argument("notebook", type=click.Path(exists=True, resolve_path=True, path_type=Path))
def check(notebook: Path) -> None:
    """Grade your own notebook, or every week of a study folder.

    Nothing is recorded. The code runs with no sandbox, so this is not for other people's work.
    """
    from pac_tools.study.scores import progress, score_lines

    root, course = _study_folder(notebook)
    if notebook.is_dir() and not (root / STUDY).exists():
        raise CourseError(f"{notebook} is neither a notebook nor a folder that `pac study` made.")
    for line in progress(course, root) if notebook.is_dir() else score_lines(course, notebook):
        click.echo(line)


def _study_folder(path: Path) -> tuple[Path, Course]:
    """The study folder around `path`, or else `path`; and the course to study there."""
    root = next((place for place in (path, *path.parents) if (place / STUDY).is_file()), None)
    if root and (source := Path(read_json(root / STUDY).get("course", ""), "source")).is_dir():
        return root, Course(source.parent)
    return root or path, Course.find(default=shipped_folder())
