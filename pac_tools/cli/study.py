"""The commands for a learner who has no class: `pac study` and `pac check`."""

from pathlib import Path

import click

from autograder.core.course import Course, CourseError
from pac_tools import shipped_folder
from pac_tools.cli.group import main
from pac_tools.starter.files import read_json, write_json
from pac_tools.starter.jupyter import open_lab

RECORD = ".pac/study.json"  # marks a study folder, and names the course that it was made from


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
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
    root, course = _find(folder.expanduser().resolve())
    page = fill_folder(course, root, solutions and course.week(solutions))
    write_json(root / RECORD, {"course": str(course.root)})
    if not no_lab:
        open_lab(root, page, arguments)


@main.command()
@click.argument("notebook", type=click.Path(exists=True, resolve_path=True, path_type=Path))
def check(notebook: Path) -> None:
    """Grade your own notebook, or every week of a study folder.

    Nothing is recorded. The code runs with no sandbox, so this is not for other people's work.
    """
    from pac_tools.study.scores import progress, score_lines

    root, course = _find(notebook)
    if notebook.is_dir() and not (root / RECORD).exists():
        raise CourseError(f"{notebook} is neither a notebook nor a folder that `pac study` made.")
    for line in progress(course, root) if notebook.is_dir() else score_lines(course, notebook):
        click.echo(line)


def _find(path: Path) -> tuple[Path, Course]:
    """The study folder around `path`, or else `path`; and the course to study there."""
    root = next((place for place in (path, *path.parents) if (place / RECORD).is_file()), None)
    if root and (source := Path(read_json(root / RECORD).get("course", ""), "source")).is_dir():
        return root, Course(source.parent)
    return root or path, Course.find(default=shipped_folder())
