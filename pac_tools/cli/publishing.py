"""The commands that typeset with Quarto: the book, the slides and the exams."""

import re
from collections import Counter
from typing import Any

import click

from autograder.core.course import Course, write_atomically
from pac_tools.cli.group import InCourse, main, say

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
        raise click.UsageError("--url is the site's folder, as in https://example.edu/pac.")
    from pac_tools.publishing.site import Site

    with course.lock():
        url = url and url.removesuffix("index.html").rstrip("/")
        Site(course, everything, url, click.echo).publish()


@main.command(cls=InCourse)
@click.argument("name", type=str.lower)
@click.option("--weeks", metavar="1-6", help="The weeks to ask about, such as 7 or 1-4,6.")
@click.option("--minutes", type=click.IntRange(5, 600), metavar="N", help="How long it lasts.")
@click.option("--variants", type=click.IntRange(1, 26), help="Papers with different numbers.")
@click.option("--seed", type=click.IntRange(0, 10**12), help="A new one gives a make-up exam.")
@click.option("--include", multiple=True, metavar="3.2", help="Set this proof. May be repeated.")
@click.option("--letter", is_flag=True, help="Lay the pages out for US Letter, not A4.")
@click.option("--discard", is_flag=True, help="Delete a draft, by its --seed, and forget it.")
def exam(course: Course, name: str, seed: int | None, discard: bool, **options: Any) -> None:
    """Write an exam's papers and keys into exams/. Needs Quarto.

    NAME is midterm, final, quiz or another exam in staff/exams/exams.toml. With --weeks or
    --minutes it may be any name. Questions that the course has set before are avoided.
    """
    from pac_tools.exams import printing, setting
    from pac_tools.exams.history import History
    from pac_tools.references import require_sound

    include = list(options.pop("include"))  # for this paper alone, so exams.toml has no such key
    chosen = setting.read_exam(course, name, {k: v for k, v in options.items() if v})
    wanted = setting.wanted_sitting(course, name, chosen)
    with course.lock():
        history = History.load(course)
        if discard:
            history.discard(course, f"{wanted.name}-seed{seed}")
            click.echo(f"{wanted.name}-seed{seed} is deleted, and its questions are free again.")
            return
        require_sound(course, [f"week{week:02}" for week in wanted.weeks], exams=True)
        sitting = setting.set_exam(course, history, wanted, chosen, include, seed)
        pdfs = printing.missing_pdfs(course, sitting, "us-letter" if chosen.letter else "a4")
        history.save(course)  # first, so that a run that is killed is finished by the next
        for path, pdf in pdfs.items():
            write_atomically(path, pdf)
    if sitting is not wanted:
        click.echo(
            f"{sitting.stem} was set on {sitting.day}, and keeps its questions. For another paper, "
            f"give a new --seed. If nobody has sat it, --seed {sitting.seed} --discard removes it."
        )
    points: Counter[int] = Counter()
    for question in sitting.variants[0] + sitting.proofs:
        points[question.week] += question.points
    click.echo(f"{sitting.title}: {sitting.minutes} minutes, {points.total()} points.")
    for week in filter(points.get, sitting.weeks):
        proofs = [f"{proof.name} {proof.title}" for proof in sitting.proofs if proof.week == week]
        click.echo(f"  week {week:2}: {points[week]:2} points  {'; '.join(proofs)}".rstrip())
    say(setting.repeats(sitting, history) + [f"Wrote exams/{path.name}" for path in pdfs])
