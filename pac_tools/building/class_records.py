"""Detect students' names, addresses or grades in a text that is about to go out.

An address always counts. A name may also be a cited author's, and an id an ordinary word or
number, so these count only where they stand as data: in a table, in a list, or beside a grade.
"""

import re
import unicodedata
from collections import Counter

from autograder.classroom.matching import Person, enrolled
from autograder.core.course import Course, gradebook_url
from autograder.grading.summary import some_of
from autograder.schedule.calendar import load_schedule

A_LIST = 3  # so many students in one text are no coincidence
ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
BETWEEN_NAMES = r"[\W_]{1,9}(?:(?:first|last|given|family|sur)[ _]?name[\W_]{1,9})?"
GRADE = re.compile(
    r"""[ \t,;:|="'*)–—-]+((scored|got|earned|has|grade|score)\W+)?"""
    r"""(\d{1,3}([.,]\d+)?|[a-f][+-]?)(\.?$|[\t%"'|)}\]]|[,;]| ?/| out of| points)""",
    re.MULTILINE,
)
CELL_BEGINS = re.compile(r"""(^|\n|[\t|] ?|[,;"'])\Z""")
CELL_ENDS = re.compile(r"""\Z| ?[\n\t|]|["'](?!s\b)|[,;]\S""")
CITATION = re.compile(r"(?<![\d/.@-])(19|20)\d\d(?![\d/@-])|\bet al\b")
NEARBY = 150  # characters, in which a citation gives its year


class ClassRecords:
    """The students on the roster. The lecturer, whom an LMS may list too, is not one."""

    def __init__(self, course: Course) -> None:
        moved = course.coursedir().db_url != gradebook_url(course.root)
        # Asking would make a gradebook.
        people = enrolled(course) if moved or (course.root / "gradebook.db").exists() else []
        author = set(_words(_folded(load_schedule(course).author))) if people else set()
        names = {p: set(_words(_folded(f"{p.first_name} {p.last_name}"))) for p in people}
        self.people = [p for p, name in names.items() if not (name and name <= author)]

    def leaks_in_text(self, text: str) -> list[str]:
        """Whose records the text shows, as the rest of a sentence that begins with its name."""
        text = _folded(text) if self.people else ""
        words, addresses = set(_words(text)), set(ADDRESS.findall(text))
        lengths = Counter(len(word) for word in words if word.isdigit())
        sure = {p.id for p in self.people if p.email.casefold() in addresses}
        named, doubtful_ids = set(), set()
        for person in self.people:
            for place in _names_in(text, words, person):
                start, end = place.span()
                cited = CITATION.search(text, max(start - NEARBY, 0), end + NEARBY)
                in_cell = CELL_BEGINS.search(text[max(start - 2, 0) : start])
                if GRADE.match(text, end) or (in_cell and CELL_ENDS.match(text, end) and not cited):
                    sure.add(person.id)
                elif not cited:
                    named.add(person.id)
            key = _folded(person.id)
            if not words.issuperset(_words(key)):
                continue
            places = list(re.finditer(rf"(?<![\w.]){re.escape(key)}(?![^\W_])", text))
            graded = any(GRADE.match(text, place.end()) for place in places)
            if key.isdigit():  # among a data set's many numbers, some are ids by chance
                if places and len(key) > 4 and lengths[len(key)] <= 2 * len(self.people):
                    doubtful_ids.add(person.id)
            elif key.isalpha() or len(key) < 5:  # such as max, or x1
                doubtful_ids.update([person.id] if graded else [])
            elif places:
                (sure if graded else named).add(person.id)
        enough = max(2, min(A_LIST, len(self.people)))
        sure.update(*(ids for ids in (named, doubtful_ids) if len(ids) >= enough))
        return [f"shows the name, address or grade of {some_of(sorted(sure))}"] if sure else []


def _names_in(text: str, words: set[str], person: Person) -> list[re.Match[str]]:
    """Where the full name stands, in either order, and with or without a middle name."""
    first, last = _words(_folded(person.first_name)), _words(_folded(person.last_name))
    joined = "".join(last + first)  # as in Chinese
    if len(first + last) < 2 or not (joined in words or words >= {*first[:1], *last}):
        return []
    orders = (first + last, last + first, first[:1] + last, last + first[:1])
    spellings = "|".join([*(BETWEEN_NAMES.join(order) for order in orders if order[1:]), joined])
    return list(re.finditer(rf"(?<![^\W_])(?:{spellings})(?![^\W_])", text))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def _folded(text: str) -> str:
    """Without capitals or accents, and with a tab for the spaces that pad a printed table."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.sub(r"[ \t]{2,}", "\t", bare)
