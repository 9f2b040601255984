"""The commands that make the book and the slides."""

import re

import click

from autograder.core.course import Course
from pac_tools.cli.group import InCourse, main

# It goes into a notebook's pip command, so it has nothing that a shell would read.
ADDRESS = re.compile(r"https?://[\w.:-]+(/[\w.~%+@/-]*)?")


@main.command(cls=InCourse)
@click.option("--all", "everything", is_flag=True, help="Also the weeks that are not released.")
@click.option("--url", help="The site's address, where its notebooks get pac_lib. It is kept.")
def publish(course: Course, everything: bool, url: str | None) -> None:
    """Write the web book, slides and PDF to site/.

    It holds the released weeks as they went out, and never a solution or a class record. Copy
    the folder to any web host. This command needs Quarto, and Chrome, Edge or Chromium.
    """
    if url and not ADDRESS.fullmatch(url):
        raise click.BadParameter(
            "give the address of the site's folder, as in https://example.edu/pac",
            param_hint="--url",
        )
    from pac_tools.publishing.site import Site

    with course.lock():
        url = url and url.removesuffix("index.html").rstrip("/")
        Site(course, everything, url, click.echo).publish()


@main.command(cls=InCourse)
@click.argument("lecture")
def slides(course: Course, lecture: str) -> None:
    """Build one lecture's deck, and check that its slides fit.

    slides/NN-name/ gets the deck, its PDF and a picture of each slide, from the lecture and its
    .qmd as they stand. Controls are still pictures here; `pac publish` makes them move.
    """
    from pac_tools.publishing.browser import preview

    name, problems = preview(course, lecture)
    click.echo(f"slides/{name}/ has index.html, slides.pdf, a picture of each slide and overviews.")
    if problems:
        raise click.ClickException("\n".join(["Some slides need mending.", *problems]))
