"""Work out when a student's work counts as handed in, or why a person must decide that."""

from datetime import datetime, timedelta
from typing import NamedTuple

from autograder.core.collected import Origin
from autograder.core.submissions import same_contents
from autograder.grading.week import StudentWork, WeekGrades
from autograder.schedule.dates import in_utc
from autograder.schedule.lateness import LMS_EXTENSION, Lateness

ATTEMPT = "attempt"  # the decision that says which attempt counts


class Arrival(NamedTuple):
    """The time at which work counts as handed in, if known, and any reason to doubt it."""

    time: datetime | None
    doubt: str = ""


def arrival(grades: WeekGrades, lateness: Lateness, work: StudentWork) -> Arrival:
    """The arrival of the work in submitted/. Handing it in again never makes it later."""
    student, week, collected = work.student, grades.week, work.collected

    def cost(attempt: Arrival) -> float:
        """The percentage that lateness takes, at the most."""
        return lateness.percent_lost(
            10**6 if attempt.doubt else lateness.days_late(student, attempt.time)
        )

    now = _dated(lateness, student, work.handed_in, collected.origin)
    if not (cost(now) or collected.earlier):
        return Arrival(now.time)
    submitted, others = grades.course.folder("submitted", student, week), {}
    for folder in sorted(grades.course.folder("attempts", student, week).glob("*[0-9]")):
        origin = collected.earlier.get(folder.name, Origin(collected.origin.route))
        then = _dated(lateness, student, grades.timestamp(folder)[0], origin)
        is_dated = then.time or origin.late_minutes is not None
        is_in_order = then.time and now.time and then.time <= now.time
        is_other_route = origin.route != collected.origin.route and not is_in_order
        if not (cost(now) or is_other_route):
            continue
        if not same_contents(folder, submitted):
            others[folder.name] = then, is_other_route
        elif is_dated:
            now = min(now, then, key=cost)
        else:
            others[folder.name] = then, False

    adjust = f"pac adjust {week} {student}"
    settle = f"`{adjust} --late-days N --reason TEXT`"
    doubts = [f"{now.doubt}: {settle}"] if now.doubt and cost(now) else []
    if cost(now) and student in lateness.undated:
        doubts.append(lateness.undated[student])
    # An attempt whose time is in doubt may have been on time.
    choices = [
        number
        for number, (then, is_other_route) in others.items()
        if is_other_route or (0 if then.doubt else cost(then)) < cost(now)
    ]
    if choices and work.log.latest(ATTEMPT).evidence.get("submission") != work.submission:
        doubts.append(
            f"it {'is late' if cost(now) else 'came by another route'}, and replaced "
            f"attempts/{student}/{week}/{choices[-1]}/. Say which counts: "
            f"`{adjust} --attempt {choices[-1].lstrip('0')}`, or `--attempt latest`"
        )
    return Arrival(now.time, "; ".join(doubts))


def _dated(lateness: Lateness, student: str, stamp: datetime | None, origin: Origin) -> Arrival:
    """One attempt's arrival, from its timestamp or else from what the LMS said.

    Moodle gives the time on the TA's clock, and the lateness by its own deadline. Either may
    differ from the schedule's, so where it gives both they must lead to the same late days.
    """

    def read(text: str) -> datetime:
        when = datetime.fromisoformat(text)
        return in_utc(when.replace(tzinfo=when.tzinfo or lateness.schedule.timezone))

    def days(time: datetime) -> int:
        return lateness.days_late(student, time)

    if not lateness.rules.due:
        return Arrival(stamp)
    time, show = read(origin.time) if origin.time else None, lateness.schedule.show
    if stamp and time and days(time) > days(stamp):
        return Arrival(stamp, f"it is dated {show(stamp)}, but its files changed {show(time)}")
    if stamp or not (time or origin.late):
        return Arrival(stamp)
    until = lateness.logs[student].latest(LMS_EXTENSION).value.get("until")
    lms_due, minutes = read(until) if until else lateness.rules.due, origin.late_minutes
    if minutes is None:
        if time and (time >= lms_due or not origin.late):
            return Arrival(time)
        return Arrival(time, "the LMS calls it late, but does not say how late")
    by_lateness = lms_due + timedelta(minutes=minutes)
    dropped = timedelta(minutes=59 if minutes >= 24 * 60 else 0)  # as in "1 day 2 hours late"
    if not time or days(time) in (days(by_lateness), days(by_lateness + dropped)):
        return Arrival(time or by_lateness)
    return Arrival(
        time,
        f"Moodle dates it {show(time)}, but counts its lateness from another deadline or time zone "
        f"than {show(lms_due)}. Mend the schedule, or decide",
    )
