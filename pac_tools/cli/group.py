"""The group `pac`, to which each module here adds its subcommands, and what they all share."""

import gc
from pathlib import Path
from typing import Any

import click
from traitlets import TraitError

from autograder.core.course import CONFIG, Course, CourseError

ROLES = {
    "For learners": "study check",
    "For all staff": "lab demo status",
    "For instructors": "init build renumber release extend publish exam report upgrade",
    "For TAs": "roster collect grade mark adjust history feedback export",
}
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


class Pac(click.Group):
    """The group of subcommands, which prints a user's error as a message and not a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(50_000)  # a large class makes many small objects, and no cycles
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # as in `pac status | head`, which click ends quietly
            raise
        except (CourseError, OSError) as error:
            raise click.ClickException(str(error)) from error
        except TraitError as error:
            raise click.ClickException(f"{CONFIG}: {error}") from error

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in ROLES.items():
            rows = [(name, self.commands[name].get_short_help_str(66)) for name in names.split()]
            with formatter.section(title):
                formatter.write_dl(rows)


class InCourse(click.Command):
    """A subcommand that is given the current `course`, and any `week` by its folder's name."""

    def invoke(self, ctx: click.Context) -> Any:
        course = ctx.params["course"] = Course.find()
        if ctx.params.get("week") is not None:
            ctx.params["week"] = course.week(ctx.params["week"])
        return super().invoke(ctx)


@click.group(cls=Pac)
@click.version_option(package_name="pac-course")
def main() -> None:
    """Teach, release and grade the PAC learning course in the current folder."""


def say(lines: list[str]) -> None:
    """Print lines. Students choose names, so no control character may reach the terminal."""
    for line in lines:
        click.echo("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line))
