"""Dates are checked against instants worked out from the zones' published rules."""

import shutil
from datetime import datetime

import pytest

from autograder.core.course import CourseError
from autograder.schedule.calendar import FILE, Dates, load_schedule, read_week_settings, unmet_needs
from tests.tiny_course import set_schedule


def utc(text):
    return datetime.fromisoformat(text + "Z")


def days(course, key):
    return [f"{getattr(dates, key):%m-%d}" for dates in load_schedule(course).weeks.values()]


def test_the_shipped_schedule_has_no_dates(term):
    assert set(load_schedule(term).weeks.values()) == {Dates(None, None)}


def test_the_shipped_examples_work_when_uncommented(term):
    text = (term.root / FILE).read_text()
    for start in ("first_day =", "[weeks", "release =", "due ="):
        text = text.replace(f"# {start}", start)
    (term.root / FILE).write_text(text)
    assert load_schedule(term).weeks["week03"] == Dates(
        utc("2027-03-03 08:00"), utc("2027-03-12 17:00")
    )


@pytest.mark.parametrize(
    ("zone", "first_day", "before", "after"),
    [
        ("Europe/Prague", "2027-03-15", "2027-03-22 22:59", "2027-03-29 21:59"),
        ("America/New_York", "2027-10-25", "2027-11-02 03:59", "2027-11-09 04:59"),
    ],
)
def test_deadlines_keep_their_time_when_the_clocks_change(term, zone, first_day, before, after):
    set_schedule(term, f"first_day = {first_day}", zone)
    weeks = load_schedule(term).weeks
    assert (weeks["week01"].due, weeks["week02"].due) == (utc(before), utc(after))


def test_breaks_move_later_weeks_and_deadlines_that_fall_in_them(term):
    set_schedule(term, "first_day = 2027-02-01\nbreaks = [2027-02-22, 2027-02-15]")
    assert days(term, "release") == ["02-01", "02-08", "03-01", "03-08"]
    assert days(term, "due") == ["02-08", "03-01", "03-08", "03-15"]


def test_an_override_changes_one_date_alone(term):
    set_schedule(term, "first_day = 2027-02-01\n[weeks.week02]\nrelease = 2027-02-05")
    assert days(term, "release") == ["02-01", "02-05", "02-15", "02-22"]
    assert days(term, "due") == ["02-08", "02-15", "02-22", "03-01"]


def test_removing_a_week_moves_the_others_only_when_it_is_listed_as_dropped(term):
    shutil.rmtree(term.root / "source/week02")
    set_schedule(term, "first_day = 2027-02-01")
    assert days(term, "release") == ["02-01", "02-15", "02-22"]
    set_schedule(term, 'first_day = 2027-02-01\ndropped = ["week02"]')
    assert days(term, "release") == ["02-01", "02-08", "02-15"]


@pytest.mark.parametrize(
    "written",
    [
        "2027-03-05 17:00:00",
        "2027-03-05T16:00:00Z",
        '"2027-03-05 17:00"',
        '"2027-03-05T11:00-05:00"',
        '" 2027/3/5 5pm "',
        '"2027-03-05, 5:00 P.M."',
    ],
)
def test_spellings_of_one_deadline(term, written):
    set_schedule(term, f"[weeks.week01]\ndue = {written}")
    assert load_schedule(term).weeks["week01"].due == utc("2027-03-05 16:00")


def test_a_file_saved_on_windows(term):
    set_schedule(term, "first_day = 2027-02-01\n")
    clean, path = load_schedule(term), term.root / FILE
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_schedule(term) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("frist_day = 2027-02-01", "there is no key .frist_day. here; try first_day"),
        ('first_day = "01/02/2027"', "first_day: .*year, month and day"),
        ('first_day = "2027-02-30"', "first_day: .*out of range|first_day: .*must be in range"),
        ("first_day = 1.2.2027", "first_day = 1.2.2027\n.*line 3"),
        ("first_day = 0027-02-01", "first_day: expected a day"),
        ('due_time = "24:00"', "due_time: .*from 00:00 to 23:59"),
        ('due_time = "13:00 am"', "due_time: .*not a time of day"),
        ("due_time = 5", "due_time: .*not a time of day"),
        ("due_after_days = -1", "due_after_days: .*greater than or equal to 0, and is -1"),
        ("due_after_days = true", "due_after_days: .*integer, and is True"),
        ("format = 2", "format: it should be 1, and is 2"),
        ("late = 10", r"late: expected a \[table\]"),
        ("[late]\npercent_per_day = 0.1", "late.percent_per_day: .*write 10% as 10"),
        ("[late]\npercent_per_day = nan", "late.percent_per_day: .*and is nan"),
        ("[late]\nfirst_day = 2027-02-01", "late: there is no key .first_day.*last .table. above"),
        ("[weeks.week3]\ndue = 2027-03-01", "weeks: .*week3.*try week03"),
        ("syllabus = [1, 2, 1]", "syllabus: it lists week01 twice"),
        ("syllabus = [1, 7]", "syllabus: the course has no week07"),
        ('syllabus = "long"\n[syllabi]\nshort = [1]', "syllabus: .syllabi. has short"),
        ('dropped = ["exam"]', r"dropped\[1\]: expected a week"),
        ("first_day = 2027-02-01\nbreaks = [2027-02-17]", "breaks: .*Wednesday; give the Monday"),
        ("first_day = 2027-02-01\nbreaks = [2026-02-16]", "breaks: .*not after first_day"),
        (
            "first_day = 2027-02-01\n[weeks.week02]\ndue = 2026-02-15",
            "weeks.week02.due: .*goes out",
        ),
        ("[weeks.week01]\ndue = 2027-03-28 02:30:00", "weeks.week01.due: .*twice or never"),
        ("[weeks.week01]\ndue = 2027-10-31 02:30:00", "weeks.week01.due: .*twice or never"),
    ],
)
def test_a_mistake_names_the_key_and_the_cause(term, text, message):
    set_schedule(term, text)
    with pytest.raises(CourseError, match=f"^{FILE}: ({message})"):
        load_schedule(term)


@pytest.mark.parametrize(("zone", "hint"), [("london", "Europe/London"), ("EST", "/")])
def test_a_zone_must_be_a_place(term, zone, hint):
    set_schedule(term, "", zone)
    with pytest.raises(CourseError, match=f'timezone: "{zone}" is not .*{hint}'):
        load_schedule(term)


def set_needs(course, week, text):
    course.staff(week).mkdir(parents=True, exist_ok=True)
    (course.staff(week) / "week.toml").write_text(text)


@pytest.mark.parametrize(
    "text",
    [
        'syllabus = [1, "week04", "Week 2"]',
        'syllabus = "mine"\n[syllabi]\nmine = [1, 4, 2]',
        "syllabus = [1, 3, 4, 2]\ndropped = 3",
    ],
)
def test_a_syllabus_gives_the_weeks_their_order_and_dates(term, text):
    set_schedule(term, f"first_day = 2027-02-01\n{text}")
    schedule = load_schedule(term)
    assert (schedule.order, schedule.left_out) == (["week01", "week04", "week02"], ["week03"])
    assert [dates.release and dates.release.day for dates in schedule.weeks.values()] == [
        *(1, 8, 15, None)
    ]


def test_a_week_with_a_lecture_alone_is_taught_and_an_exam_is_no_week(term):
    (term.root / "source/week02").rename(term.root / "source/exam")
    schedule = load_schedule(term)
    assert schedule.order == ["week01", "week02", "week03", "week04"]
    assert list(schedule.weeks) == ["week01", "week03", "week04", "exam"]


SWAPPED = "[weeks.week02]\nrelease = 2027-02-15\ndue = 2027-02-22\n"
SWAPPED += "[weeks.week03]\nrelease = 2027-02-08\ndue = 2027-02-15"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("syllabus = [1, 3, 2, 4]", "comes later"),
        (SWAPPED, "comes later"),
        (f"first_day = 2027-02-01\n{SWAPPED}", "comes later"),
        ("dropped = [2]", "is left out"),
    ],
)
def test_a_broken_order_is_named(term, text, fault):
    set_needs(term, "week03", "needs = [1, 2]")
    assert unmet_needs(term, load_schedule(term)) == {}
    set_schedule(term, text)
    (message,) = unmet_needs(term, load_schedule(term)).values()
    assert message.startswith(f"week03 needs week02, which {fault}.")


def test_a_week_names_packages_as_pip_does(term):
    set_needs(term, "week01", 'packages = ["pandas >= 2"]')
    assert read_week_settings(term, "week01").packages == ["pandas>=2"]
    set_needs(term, "week01", 'packages = "pandas, seaborn"')
    with pytest.raises(CourseError, match=r"week01/week.toml: packages\[1\]: expected a package"):
        read_week_settings(term, "week01")
