"""Summarise a week's results as lines for the terminal."""

from collections import Counter, defaultdict

from autograder.grading.results import Result, Status
from autograder.schedule.calendar import FILE

MOST_NAMED = 10


def summary(week: str, results: list[Result]) -> list[str]:
    """A table of scores, the commonest mistakes, and what waits for a person."""
    if not results:
        return [f"Nobody is on the roster and nothing is collected. Run `pac collect {week}`."]
    sections = [_table(results), _mistakes(results), _to_do(week, results)]
    return [line for lines in sections if lines for line in ["", *lines]]


def some_of(students: list[str]) -> str:
    """A list that stays on one line, since a long one ends as in "j and 2 more"."""
    more = len(students) - MOST_NAMED
    return ", ".join(students[:MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def altered_grades(week: str, results: list[Result]) -> list[str]:
    """A warning, while a change of the schedule is neither undone nor accepted."""
    if not (altered := [f"{r.student} ({r.if_accepted})" for r in results if r.if_accepted]):
        return []
    return [
        f"Warning: a change in {FILE} alters {len(altered)} of {week}'s final grades: "
        f"{some_of(altered)}. They stand as they were until you run `pac status --accept-dates`. "
        "For a new year, use `pac init DIR --from OLD`."
    ]


def _table(results: list[Result]) -> list[str]:
    width = max(len("student"), *(len(result.student) for result in results))
    lines = [f"{'student':{width}}  {'score':>9}  to mark  status"]
    lines += [_row(result, width) for result in results if result.status is not Status.MISSING]
    if missing := [result.student for result in results if result.status is Status.MISSING]:
        lines.append(f"Nothing from {some_of(missing)}.")
    counts = Counter(result.status for result in results)
    return [*lines, ", ".join(f"{status}: {counts[status]}" for status in Status if counts[status])]


def _row(result: Result, width: int) -> str:
    score = "-" if result.score is None else f"{result.score:g}/{result.max_score:g}"
    details = [result.lateness] if result.lateness else []
    if result.status is not Status.PERSON:  # theirs are listed at the end
        details += result.notes
    details = [detail.removesuffix(".") for detail in details]
    status = f"{result.status}: {'; '.join(details)}" if details else result.status
    return f"{result.student:{width}}  {score:>9}  {result.unmarked or '':>7}  {status}"


def _mistakes(results: list[Result]) -> list[str]:
    items, lines = [item for result in results for item in result.items], []
    for name in dict.fromkeys(item.name for item in items):
        if counts := Counter(item.mistake for item in items if item.name == name and item.mistake):
            lines.append(f"  {name}: {', '.join(f'{m} ({n})' for m, n in counts.most_common(3))}")
    return ["Commonest mistakes:", *lines] if lines else []


def for_a_person(results: list[Result]) -> list[str]:
    """A line for each reason why grades wait for a person, with the students concerned."""
    students = defaultdict(list)
    for result in results:
        if result.status in (Status.PERSON, Status.MISSING) and result.notes:
            students["; ".join(result.notes)].append(result.student)
    return [f"{some_of(ids)}: {notes}" for notes, ids in students.items()]


def _to_do(week: str, results: list[Result]) -> list[str]:
    lines = [f"  {line}" for line in for_a_person(results)]
    if unmarked := sum(result.unmarked for result in results):
        lines.append(f"  Answers to mark, with `pac mark {week}` or in Formgrader: {unmarked}")
    spellings = Counter(result.student.casefold() for result in results)
    if twins := [r.student for r in results if spellings[r.student.casefold()] > 1]:
        lines.append(f"  Ids that differ only in capitals, and count apart: {some_of(twins)}")
    if waiting := [result.student for result in results if result.status is Status.WAITING]:
        lines.append(f"  Not graded yet: {some_of(waiting)}")
    for reason, count in Counter(r.unsandboxed for r in results if r.unsandboxed).items():
        lines.append(
            f"  NO SANDBOX for {count} of these, because {reason}. Time, memory and output were "
            "limited, but their code could read your files, the solutions included."
        )
    return ["For you:", *lines] if lines else ["Nothing waits for you."]
