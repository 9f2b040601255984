from datetime import datetime, timedelta

import pytest

from autograder.schedule.dates import read_timestamp
from autograder.schedule.lateness import Lateness, still_open
from tests.support import pac
from tests.tiny_course import set_schedule

POLICY = "\n[late]\ngrace_minutes = 15\npercent_per_day = 10\nmax_days = 5"
DUE = datetime(2027, 3, 26, 22, 59)  # 23:59 in Prague, two days before summer time


@pytest.fixture
def term(term):
    set_schedule(term, "first_day = 2027-03-19" + POLICY)
    return term


@pytest.mark.parametrize(
    ("handed_in", "score", "points"),
    [
        ("2027-03-26 23:14:59", 80, 0),
        ("2027-03-26 23:15:00", 80, 10),
        ("2027-03-27 23:14:00", 80, 10),
        ("2027-03-27 23:15:00", 80, 20),
        ("2027-03-28 22:14:00", 80, 20),  # the day of 23 hours
        ("2027-03-28 22:15:00", 80, 30),
        ("2027-03-28 22:15:00", 12, 12),
        ("2027-03-31 22:14:00", 80, 50),
        ("2027-03-31 22:15:00", 80, 80),
    ],
)
def test_penalties(term, handed_in, score, points):
    lost, why = Lateness(term, "week01").penalty("a", datetime.fromisoformat(handed_in), score, 100)
    assert lost == points
    assert (f"Penalty {points} " in why) if points else why == ""


def test_the_day_of_25_hours_is_one_day(term):
    set_schedule(term, "first_day = 2027-10-23" + POLICY)
    sunday_night = datetime(2027, 10, 31, 22, 50)
    assert Lateness(term, "week01").penalty("a", sunday_night, 80, 100)[0] == 10


def test_no_penalty_without_a_time_a_deadline_or_a_policy(term):
    late = DUE + timedelta(days=30)
    assert Lateness(term, "week01").penalty("a", None, 80, 100) == (0, "")
    set_schedule(term, POLICY)
    assert Lateness(term, "week01").penalty("a", late, 80, 100) == (0, "")
    set_schedule(term, "first_day = 2027-03-19")
    points, reason = Lateness(term, "week01").penalty("a", late, 80, 100)
    assert points == 0 and reason.endswith("No penalty.")


@pytest.mark.parametrize("until", ["--days 3", "2027-03-29", "2027/3/29 11:59 pm"])
def test_an_extension_is_for_one_student_and_keeps_the_time_of_day(enrolled, until):
    output = pac(enrolled, "extend", "1", "student01", *until.split())
    assert "Mon 2027-03-29 23:59 CEST" in output
    lateness, monday = Lateness(enrolled, "week01"), datetime(2027, 3, 29, 21, 59)
    assert (lateness.due("student01"), lateness.due("student02")) == (monday, DUE)
    assert lateness.penalty("student01", monday, 80, 100) == (
        0,
        "Extension until Mon 2027-03-29 23:59 CEST.",
    )
    assert lateness.penalty("student01", monday + timedelta(hours=1), 80, 100)[0] == 10


def test_an_extension_never_shortens_the_time(enrolled):
    pac(enrolled, "extend", "week01", "student01", "--days", 1)
    set_schedule(enrolled, "[weeks.week01]\ndue = 2027-04-09")
    assert Lateness(enrolled, "week01").due("student01") == datetime(2027, 4, 9, 21, 59)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("studnet01 2027-04-01", "Did you mean student01"),
        ("student01 01/04/2027", "write year, month and day"),
        ("student01 2027-03-20", "is not after week01's deadline"),
        ("student01 2027-03-28 02:30", "twice or never"),
        ("student01 9999-12-31", "cannot be right"),
    ],
)
def test_a_refused_extension_keeps_the_one_before(enrolled, arguments, message):
    pac(enrolled, "extend", "week01", "student01", "--days", 1)
    assert message in pac(enrolled, "extend", "week01", *arguments.split(), status=1)
    assert Lateness(enrolled, "week01").due("student01") == DUE + timedelta(days=1)


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": 1, "unt', "is damaged"), ('{"format": 2}', "newer")]
)
def test_an_unreadable_record_is_not_taken_for_an_empty_one(enrolled, content, message):
    pac(enrolled, "extend", "week01", "student01", "--days", 1)
    (enrolled.root / "records/decisions/week01/student01.json").write_text(content)
    assert message in pac(enrolled, "extend", "week01", "student01", "--days", 1, status=1)


def test_a_week_is_open_without_dates_and_during_an_extension(enrolled):
    set_schedule(enrolled, POLICY)
    assert "no deadline" in still_open(enrolled, "week01")[0]
    set_schedule(enrolled, "first_day = 2021-03-19" + POLICY)
    assert still_open(enrolled, "week01") == []
    pac(enrolled, "extend", "week01", "student01", "2999-01-01")
    assert still_open(enrolled, "week01") == ["student01 (due Tue 2999-01-01 23:59 CET)"]


@pytest.mark.parametrize(
    ("timestamp", "utc"),
    [
        ("2027-03-26 23:59:00.000000 Europe/Prague", "2027-03-26 22:59"),
        ("2027-07-01 12:00:00 Europe/Prague", "2027-07-01 10:00"),
        ("2027-07-01 12:00:00 America/Argentina/Buenos_Aires", "2027-07-01 15:00"),
    ],
)
def test_a_timestamp_may_name_a_place(timestamp, utc):
    assert read_timestamp(timestamp, {"UTC"}) == datetime.fromisoformat(utc)
    with pytest.raises(ValueError, match="which zone Europe/Praha is"):
        read_timestamp("2027-07-01 12:00:00 Europe/Praha", {"UTC"})
