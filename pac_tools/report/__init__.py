"""Write `pac report`: a page for the staff on what a week, or the term, shows about the class."""

from pathlib import Path

from autograder.classroom.export import has_begun
from autograder.core.course import Course, CourseError
from autograder.feedback.page import write_html
from autograder.schedule.calendar import load_schedule
from pac_tools.report.summary import most_common, slipping, summarise


def write_report(course: Course, week: str | None) -> Path:
    """Write reports/WEEK.html or, with no week, reports/term.html, and return its path."""
    schedule = load_schedule(course)
    names = [week] if week else [name for name in schedule.weeks if has_begun(course, name)]
    weeks = [summarise(course, name) for name in names]
    if not (weeks := [each for each in weeks if each.percents]):
        raise CourseError(f"Nothing is graded yet. Run `pac grade {week or 'WEEK'}` first.")
    path = course.root / "reports" / f"{week or 'term'}.html"
    path.parent.mkdir(mode=0o770, exist_ok=True)  # it names students, and spells out answers
    shown = {"weeks": weeks, "go_over": most_common(weeks), "slipping": slipping(weeks)}
    template = "week.html.j2" if week else "term.html.j2"
    write_html(path, __package__, template, title=schedule.name, **shown)
    return path
