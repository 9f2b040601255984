"""Find the lectures that a text cites, and tell students which of them the course leaves out."""

import re

from autograder.schedule.calendar import week_number
from pac_tools.references.reading import lecture_of, mentions

ROW = re.compile(r"(?m)^(?:\||[-*] ).*?\]\((\d\d)[a-z]?-[^()]*\.ipynb[#)].*\n?")
# "Lecture 6" and "weeks 6 to 8", but not "lecture 6 of" another course.
LECTURES = re.compile(
    r"\b(?:[Ll]ecture|[Ww]eek)s?\s(\d\d?(?:(?:,? and |, | or | to |–)\d\d?)*)\b(?!\.\d|\sof\b)"
)


def lectures_cited(text: str) -> set[int]:
    """The numbers of the lectures that the text names, links to or takes a result from."""
    cited = {lecture_of(mention.name) for mention in mentions(text)}
    for listed in LECTURES.findall(text) + re.findall(r"[(/](\d\d)[a-z]?-[^()]*\.ipynb", text):
        for first, last in re.findall(r"(\d+)(?:(?: to |–)(\d+))?", listed):
            cited.update(range(int(first), int(last or first) + 1))
    return cited


def without_left_out(text: str, taught: list[str], is_start_page: bool = False) -> str:
    """The Markdown, with a last line that names the lectures it cites and students will not get.

    The start page and the others numbered 00 also lose those lectures' rows.
    """
    numbers = {0, *map(week_number, taught)}
    if is_start_page:
        text = ROW.sub(lambda row: row[0] if int(row[1]) in numbers else "", text)
    if not (absent := [str(number) for number in sorted(lectures_cited(text) - numbers)]):
        return text
    names = f"Lectures {', '.join(absent[:-1])} and {absent[-1]} are"
    names = names if absent[1:] else f"Lecture {absent[0]} is"
    return f"{text.rstrip()}\n\n*{names} not part of this course.*\n"
