"""Read the times that staff type and that the exchange writes."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

CLOCK = r"\d\d?((:\d\d){1,2}|(:\d\d){0,2}\s*[AP]M)"
# Year first only: 03/04/2027 is March to some readers and April to others.
DAY = rf"\d{{4}}([-/.]\d\d?){{2}}(?P<time>[T,\s]+{CLOCK}(\.\d+)?(Z|[+-]\d\d(:?\d\d)?)?)?"
ISO = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?")
WITH_ZONE_NAME = re.compile(r"(.*\d)\s+(?![AP]M$)([A-Z][A-Za-z]{1,4}|[A-Z][A-Za-z]+/[\w/+-]+)")
YEARS = range(1971, 3000)  # any other is a slip of the hand
all_zones = cache(available_timezones)
_zone = cache(ZoneInfo)  # ZoneInfo itself keeps only the last eight


def read_clock(value: object) -> time:
    """A time of day, such as 17:30 or "5:30 pm"."""
    if found := _written_as(CLOCK, value):
        with suppress(ValueError):
            return parser.parse(found[0]).time()
    raise ValueError(f'"{value}" is not a time of day; write it as "17:00", from 00:00 to 23:59')


def read_date(value: object) -> date:
    """A day, or a datetime if the value gives the time too."""
    if not (found := _written_as(DAY, value)):
        raise ValueError(f'"{value}" is not a date; write year, month and day: 2027-03-05 17:00')
    when = parser.parse(re.sub(r"^(\d+)\D(\d+)\D", r"\1-\2-", found[0]))
    return when if found["time"] else when.date()


def _written_as(form: str, value: object) -> re.Match[str] | None:
    """dateutil would guess at any text, so it is given only these forms."""
    return re.fullmatch(form, re.sub(r"\.?M\.?$", "M", str(value).strip().upper()))


def read_timestamp(timestamp: str, own_zones: set[str]) -> datetime:
    """A submission's time in UTC, with no zone, as in the gradebook. Raises ValueError.

    nbgrader writes a zone as its abbreviation, and then reads most abbreviations as UTC. Here one
    is looked up in the course's own zones, and then in all.
    """
    named = WITH_ZONE_NAME.fullmatch(timestamp.strip())
    text, name = named.groups() if named else (timestamp, "UTC")
    try:  # dateutil reads any c.Exchange.timestamp_format, but is slow for a whole term's
        when = datetime.fromisoformat(text) if ISO.fullmatch(text) else parser.parse(text)
    except (ValueError, OverflowError):
        raise ValueError(f"{timestamp[:50]!r} is not a time") from None
    if when.year not in YEARS:
        raise ValueError(f"the year {when.year} cannot be right")
    if when.tzinfo or name == "UTC":
        return in_utc(when)
    for zones in (own_zones & all_zones(), all_zones()):
        # When the clocks go back, an hour comes twice, under two abbreviations.
        times = [when.replace(tzinfo=_zone(z), fold=fold) for z in zones for fold in (0, 1)]
        meant = [t for t in times if t.tzname() == name or str(t.tzinfo) == name and not t.fold]
        if len(set(map(in_utc, meant))) == 1:
            return in_utc(meant[0])
    raise ValueError(f"it is not clear which zone {name} is; set c.Exchange.timezone")


def in_utc(when: datetime) -> datetime:
    """The instant in UTC, with no zone. One that has no zone is in UTC already."""
    return when.astimezone(UTC).replace(tzinfo=None) if when.tzinfo else when


def moment(when: date, usual: time, zone: ZoneInfo) -> datetime:
    """The instant, in UTC, of a day at the usual time or of a datetime on the zone's clock."""
    if when.year not in YEARS:
        raise ValueError(f"the year {when.year} cannot be right")
    if not isinstance(when, datetime):
        when = datetime.combine(when, usual)
    if when.tzinfo is None:
        when = when.replace(tzinfo=zone)
        if when.utcoffset() != when.replace(fold=1).utcoffset():
            raise ValueError(
                f"the clocks in {zone} change at {when:%Y-%m-%d %H:%M}, so that time comes "
                "twice or never; choose another"
            )
    return when.astimezone(UTC)
