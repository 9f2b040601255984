"""Count what the class got wrong in each week, and compare its markers, answers and students."""

import json
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import fmean, median, pstdev

from autograder.core.course import Course
from autograder.engine.master import Part
from autograder.grading.results import Item, Result, Status, results_in
from autograder.grading.week import WeekGrades, read_week
from pac_tools.references.reading import lecture_sections

FEWEST_WORDS = 12  # shorter answers may be the same by chance
STANDARD_ERRORS = 3  # by which a marker's mean must differ from the others', to be pointed out
RECENT = 2  # weeks
FALL = 15  # percentage points, measured from each week's median so that a hard week hurts nobody
LOW = 50  # percent


@dataclass
class Finding:
    """A mistake that a check named, or a rubric item that was missed, and how many it concerns."""

    week: str
    part: str
    text: str
    count: int
    out_of: int
    kind: str = "mistake"  # or "blank"; or "missed" and "deduction", for rubric items
    detail: str = ""  # an example of the check's message, or the lecture's section

    @property
    def share(self) -> float:
        return self.count / self.out_of


@dataclass
class PartSummary:
    """The class's scores on one exercise or written answer. `by_marker` has those given by hand."""

    part: Part
    scores: list[float] = field(default_factory=list)
    by_marker: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    findings: list[Finding] = field(default_factory=list)
    blank: int = 0

    def stands_out(self, marker: str) -> bool:
        """Whether the marker differs from the others by more than their luck of the draw."""
        own = self.by_marker[marker]
        rest = [score for who, given in self.by_marker.items() if who != marker for score in given]
        error = pstdev(own + rest) * math.sqrt(1 / len(own) + 1 / len(rest))
        return abs(fmean(own) - fmean(rest)) > STANDARD_ERRORS * error + 1e-9


@dataclass
class WeekSummary:
    """One week's results. `percents` are of the parts scored so far, before any late penalty."""

    course: Course
    week: str
    results: list[Result]
    percents: dict[str, float]
    absent: list[str]  # those who have nothing that counts, and no time left to hand it in
    parts: list[PartSummary]

    def same_answers(self) -> list[tuple[str, str, list[str]]]:
        """Each written answer that several students gave: its part, its text and their ids."""
        names = {each.part.answer_id: each.part.name for each in self.parts}
        groups, texts = defaultdict(list), {}
        for student in self.percents:
            path = self.course.folder("autograded", student, self.week) / f"{self.week}.ipynb"
            notebook = json.loads(path.read_bytes())  # nbformat would take ten times as long
            for cell in notebook["cells"]:
                roles, text = cell["metadata"].get("nbgrader", {}), "".join(cell["source"])
                is_written = cell["cell_type"] == "markdown" and roles.get("grade_id") in names
                if is_written and len(words := text.casefold().split()) >= FEWEST_WORDS:
                    key = names[roles["grade_id"]], " ".join(words)
                    groups[key].append(student)
                    texts[key] = text
        return [(key[0], texts[key], ids) for key, ids in groups.items() if len(ids) > 1]


def summarise(course: Course, week: str) -> WeekSummary:
    """Read the week's grades. Work that was excused or given zero is left out of every count."""
    with read_week(course, week) as grades:
        found = results_in(grades)
    percents, absent = {}, []
    items: dict[str, dict[str, Item]] = defaultdict(dict)
    for result in found:
        scored = [item for item in result.items if item.score is not None]
        if points := sum(item.points for item in scored):
            percents[result.student] = 100 * (result.raw or 0) / points
        elif result.status in (Status.MISSING, Status.ZERO):
            absent += [] if grades.lateness.has_time_left(result.student) else [result.student]
        for item in scored:
            items[item.grade_id][result.student] = item
    places = lecture_sections(course, week)
    parts = [
        _part(grades, part, items[part.grade_id], places) for part in grades.parts if part.points
    ]
    return WeekSummary(course, week, found, percents, absent, parts)


def _part(
    grades: WeekGrades, part: Part, items: dict[str, Item], places: dict[str, str]
) -> PartSummary:
    summary, rubric = PartSummary(part), grades.rubrics.get(part.grade_id, [])
    mistakes, ticks = defaultdict(list), []
    for student, item in items.items():
        marks, score = grades.students[student].marks[part.grade_id], item.score or 0
        mark = marks.latest("score").value
        summary.scores.append(score)
        if not marks.now["answer"] and not score:
            summary.blank += 1
        elif item.mistake and score < part.points:
            mistakes[item.mistake].append(item.message)
        if "score" in mark:
            summary.by_marker[marks.author("score")].append(mark["score"])
        if "ticked" in mark:
            ticks.append(mark["ticked"])
        elif mark.get("score") in (0, part.points):  # typed points say only all or nothing
            ticks.append([each.id for each in rubric if mark["score"] and each.points > 0])
    where = grades.week, part.name
    if summary.blank:
        summary.findings.append(Finding(*where, "left blank", summary.blank, len(items), "blank"))
    for name, messages in sorted(mistakes.items(), key=lambda pair: -len(pair[1])):
        example = Counter(messages).most_common(1)[0][0]
        summary.findings.append(Finding(*where, name, len(messages), len(items), detail=example))
    for each in rubric if ticks else []:
        kind = "deduction" if each.points < 0 else "missed"
        count = sum((each.id in ticked) == (each.points < 0) for ticked in ticks)
        section = ": ".join(filter(None, [places.get(each.section), each.section]))
        summary.findings.append(Finding(*where, each.text, count, len(ticks), kind, section))
    return summary


def most_common(weeks: list[WeekSummary], most: int = 5) -> list[Finding]:
    """The findings that concern most students, with at most two from any one question."""
    chosen = []
    for part in (part for week in weeks for part in week.parts):
        chosen += sorted(part.findings, key=lambda finding: -finding.share)[:2]
    chosen.sort(key=lambda finding: -finding.share)
    return [finding for finding in chosen if finding.count][:most]


def slipping(weeks: list[WeekSummary]) -> list[tuple[Result, str]]:
    """Each student whose last two weeks give cause for a word with them, and the cause."""
    medians = {week.week: median(week.percents.values()) for week in weeks}

    def leads(student: str, some: list[WeekSummary]) -> list[float]:
        return [w.percents[student] - medians[w.week] for w in some if student in w.percents]

    found, earlier, recent = [], weeks[:-RECENT], weeks[-RECENT:]
    for result in weeks[-1].results:
        student = result.student
        before, now = leads(student, earlier), leads(student, recent)
        if missed := [week.week for week in recent if student in week.absent]:
            found.append((result, f"has no work that counts in {' or '.join(missed)}"))
        elif before and now and (fall := fmean(before) - fmean(now)) >= FALL:
            found.append((result, f"fell by {fall:.0f} points against the class"))
        elif now and max(now) < 0 and all(w.percents.get(student, 0) < LOW for w in recent):
            found.append((result, f"is below {LOW}%, and below the median"))
    return found
