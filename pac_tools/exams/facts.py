"""An exam's sheet of facts, made of the lectures' own statements."""

import re

from autograder.core.course import Course
from autograder.core.notebooks import read_notebook
from pac_tools.references.reading import mentions, numbered_results
from pac_tools.release.lectures import numbered


def sheet_of_facts(course: Course, weeks: list[int], questions: str) -> str:
    """For each week, its facts.md and the results that it or the `questions` cite.

    facts.md has the notation, and then "Results:" and their names.
    A week without the file gives its theorems.
    """
    cited = {mention.name for mention in mentions(questions)}
    paragraphs = []
    for week in weeks:
        lectures = map(read_notebook, numbered(course, week))
        results = [result for lecture in lectures for result in numbered_results(lecture)]
        path = course.staff(f"week{week:02}") / "facts.md"
        if path.exists():
            text, _, listed = path.read_text("utf-8-sig").partition("Results:")
            paragraphs.append(text)
            wanted = {mention.name for mention in mentions(listed)}
        else:
            wanted = {result.name for result in results if result.kind in ("Theorem", "Definition")}
        paragraphs += [result.text for result in results if result.name in wanted | cited]
    return re.sub(r"(?m)^ *> ?", "", "\n\n".join(paragraphs))
