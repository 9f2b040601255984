"""Read staff/WEEK/rubric.toml: the items that a marker can tick for each answer."""

import re

from pydantic import BaseModel, ConfigDict, Field, RootModel

from autograder.core.course import Course, CourseError
from autograder.core.validation import read_toml, validate

# TOML's comments and its four kinds of text. Only the last group gives a backslash a meaning.
TOKEN = re.compile(r"""#[^\n]*|'''.*?'{3,5}|'[^'\n]*'|("{3}.*?"{3,5}|"(?:\\.|[^"\\\n])*")""", re.S)
FORMULA = re.compile(r"\$\$?[^$]+\$\$?")
ESCAPE = re.compile(r'(\\[\\"\n]|\\u[0-9a-fA-F]{4})|\\')  # the group is meant for TOML


class RubricItem(BaseModel):
    """Something that a marker can tick. Negative points are a deduction."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)
    id: str
    points: float
    text: str = Field(min_length=1)
    section: str = ""  # the title of the lecture's section that teaches it


def read_rubrics(course: Course, week: str) -> dict[str, list[RubricItem]]:
    """Each question's items, by its grade id. A week need not have any."""
    name = f"staff/{week}/rubric.toml"
    tables = read_toml(course, name, prepare=_keep_tex)
    if (version := tables.pop("format", 1)) != 1:
        raise CourseError(f"{name} has format = {version!r}; this version of pac reads format = 1.")
    rubrics = validate(RootModel[dict[str, list[RubricItem]]], tables, name).root
    for question, items in rubrics.items():
        if len({item.id for item in items}) < len(items):
            raise CourseError(f"{name}: two items of {question} have the same id.")
    return rubrics


def rubric_faults(
    week: str, rubrics: dict[str, list[RubricItem]], points: dict[str, float]
) -> dict[str, str]:
    """A message for each question whose rubric does not add up to its `points`, by grade id."""
    name, faults = f"staff/{week}/rubric.toml", {}
    for question, items in rubrics.items():
        total = round(sum(max(item.points, 0) for item in items), 6)
        if question not in points:
            faults[question] = f"{name} has {question!r}, which is no cell with points"
        elif total != points[question]:
            faults[question] = f"in {name}, {question} sums to {total:g}, not {points[question]:g}"
    return faults


def rubric_texts(course: Course) -> dict[str, str]:
    """The words of every rubric, by a name fit for a message."""
    texts = {}
    for path in sorted(course.root.glob("staff/[!.]*/rubric.toml")):
        week = path.parent.name
        try:
            for question, items in read_rubrics(course, week).items():
                texts[f"the rubric of {week}'s {question}"] = "\n".join(i.text for i in items)
        except CourseError:  # a draft for a later week must not hold this week back
            texts[f"staff/{week}/rubric.toml"] = path.read_text("utf-8", errors="replace")
    return texts


def _keep_tex(toml: str) -> str:
    r"""Double TeX's backslashes in double quotes, where TOML would read \tau as a tab and "au"."""

    def formula(found: re.Match[str]) -> str:
        return ESCAPE.sub(lambda escape: escape[1] or "\\\\", found[0])

    return TOKEN.sub(lambda token: FORMULA.sub(formula, token[1]) if token[1] else token[0], toml)
