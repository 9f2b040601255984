"""Make and list decisions about one student's week: `pac extend`, `adjust` and `history`."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from autograder.core.course import Course, CourseError, explained
from autograder.core.decisions import ADJUSTMENT, EXTENSION, LATE_DAYS, Decision
from autograder.grading.marks import DISAGREEMENT, in_words
from autograder.grading.results import Status, lateness_evidence, results_in
from autograder.grading.saving import edit_week
from autograder.grading.week import read_week
from autograder.schedule.calendar import FILE, Schedule
from autograder.schedule.dates import moment, read_date


def extend(course: Course, week: str, student: str, until: str | int) -> str:
    """Set the student's deadline to a date, or to some days after the class's (0 restores it)."""
    with edit_week(course, week, [student]) as grades:
        schedule = grades.lateness.schedule
        due, zone = schedule.weeks[week].due, schedule.timezone
        if due is None:
            raise CourseError(f"{week} has no due date to extend. Set first_day in {FILE}.")
        work, local = grades.require(student), due.astimezone(zone).replace(tzinfo=None)
        with explained("No extension was given", ValueError):
            when = local + timedelta(days=until) if isinstance(until, int) else read_date(until)
            new = moment(when, local.time(), zone) if until != 0 else due
        if until != 0 and new <= due:
            raise CourseError(
                f"{schedule.show(new)} is not after {week}'s deadline, {schedule.show(due)}. "
                "Give a later date, or --days 0 to take an extension back."
            )
        work.log.add(EXTENSION, {"until": new.isoformat()} if new > due else {})
    done = f"{week} is due {schedule.show(grades.lateness.due(student) or new)} for {student}."
    if new > due and (course.root / "handouts" / f"{week}-solutions.zip").exists():
        return f"{done} Warning: its solutions have gone out already."
    return done


def adjust(
    course: Course, week: str, student: str, about: str, value: dict[str, Any], reason: str
) -> None:
    """Decide an ADJUSTMENT, the LATE_DAYS or the ATTEMPT, for the work and deadline as they are."""
    with edit_week(course, week, [student]) as grades:
        work = grades.require(student)
        if about != ADJUSTMENT and not work.submission:
            raise CourseError(f"Nothing of {student}'s is collected for {week}, so it is not late.")
        work.log.add(about, value, reason=reason, evidence=lateness_evidence(grades.lateness, work))


def take_back(course: Course, week: str, student: str, reason: str) -> None:
    """Undo the student's latest adjustment, so that the one it replaced is in force again."""

    def first_made(decision: Decision) -> str:
        return decision.evidence.get("restores", decision.at)

    with edit_week(course, week, [student]) as grades:
        log = grades.require(student).log
        in_force = [d for d in map(log.latest, (ADJUSTMENT, LATE_DAYS)) if d.value]
        if not in_force:
            raise CourseError(f"{student} has no adjustment in {week} to take back.")
        undone = max(in_force, key=first_made)
        log.add(undone.about, {}, reason=reason)
        earlier = [
            d for d in log.decisions if d.about == undone.about and d.at < first_made(undone)
        ]
        if earlier and (before := earlier[-1]).value:
            evidence = before.evidence | {"restores": first_made(before)}
            log.add(before.about, before.value, reason=before.reason, evidence=evidence)


def zero_missing(course: Course, week: str, reason: str) -> list[str]:
    """Give zero to all who have handed in nothing and can no longer do so on time.

    Returns lines that name them, and those who are left open, with the reason.
    """
    zeroed, spared = [], defaultdict(list)
    with edit_week(course, week) as grades:
        for result in results_in(grades):
            student = result.student
            if result.status is not Status.MISSING:
                continue
            if result.notes:
                spared[result.notes[0]].append(student)
            elif grades.lateness.has_time_left(student):
                spared["their deadline is still to come"].append(student)
            else:
                work = grades.reload(student)
                evidence = lateness_evidence(grades.lateness, work)
                work.log.add(ADJUSTMENT, {"kind": "zero"}, reason=reason, evidence=evidence)
                zeroed.append(student)
    lines = [f"Left open: {', '.join(students)}, since {why}." for why, students in spared.items()]
    return [f"{week}: zero for {', '.join(zeroed) or 'nobody'}.", *lines]


def history(course: Course, week: str, student: str) -> list[str]:
    """A line for each attempt and decision, oldest first: when, who, what, and in place of what."""
    with read_week(course, week, [student]) as grades:
        work, schedule = grades.require(student), grades.lateness.schedule
    events = [
        (grades.timestamp(path)[0], f"handed in: set aside in {path.relative_to(course.root)}")
        for path in sorted(course.folder("attempts", student, week).glob("[0-9]*"))
    ]
    events += [(work.handed_in, "handed in: the attempt that counts")] if work.submission else []
    in_force: dict[str, str] = {}
    for decision in work.log.decisions:
        about, value = decision.about, _in_words(decision, schedule)
        before, in_force[about] = in_force.get(about), value
        if about.startswith(DISAGREEMENT):
            value = f"asked for {value}" if decision.value else "settled"
        elif before:
            value += ", confirmed" if before == value else f", in place of {before}"
        line = f"{about}: {value}" + (f" ({decision.reason})" if decision.reason else "")
        when = datetime.fromisoformat(decision.at).replace(tzinfo=None)
        # A decision in nobody's name was made before the course kept a log.
        events.append((when, f"{decision.by}: {line}") if decision.by else (None, line))
    events.sort(key=lambda event: event[0] or datetime.min)
    return [f"{schedule.show(at) if at else 'At an unknown time'}, {what}" for at, what in events]


def _in_words(decision: Decision, schedule: Schedule) -> str:
    if decision.about.startswith(("mark ", "comment ", DISAGREEMENT)):
        return in_words(decision.value.get("wanted", decision.value))
    if "until" in decision.value:
        return f"until {schedule.show(datetime.fromisoformat(decision.value['until']))}"
    return " ".join(map(str, decision.value.values())) or "none"
