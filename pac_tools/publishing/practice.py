"""Practice questions for the site, from a pool that is drawn in advance."""

import json

from autograder.core.course import explained
from pac_lib.practice import Question, draw, kinds, marking
from pac_tools.publishing.markup import to_html

POOL = 20  # draws of each kind of question


def questions(week: int, draws: int) -> dict[str, list[Question]]:
    """The different questions among so many draws of each kind, by the kind's title."""
    with explained(f"A lecture calls practice({week})", ValueError):
        titles = kinds(week)
    return {
        title: list(dict.fromkeys(draw(week, name, seed) for seed in range(draws)))
        for name, title in titles.items()
    }


def pool_script(week: int) -> bytes:
    """The pool and pac_lib's marking rule, as a script: JSON would not load from a folder."""
    rule = {
        "longest": marking.LONGEST,
        "close": marking.CLOSE,
        "fraction": marking.FRACTION.pattern,
        "integer": marking.INTEGER.pattern,
        "decimal": marking.DECIMAL.pattern,
        "replies": marking.REPLIES,
    }
    pool = {
        title: [[to_html(q.text), to_html(q.working), q.key, q.tolerance] for q in drawn]
        for title, drawn in questions(week, POOL).items()
    }
    data = json.dumps({"kinds": pool, "rule": rule})
    return f"showPractice(document.currentScript, {data});\n".encode()
