"""The days and periods that a filter can name."""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

FORMS = "2025-06-01, 2025-06, 2025, 7d, 2w, 3m, 1y, today, yesterday, monday, march, this-week or last-month"

WEEKDAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
WEEKDAYS = {name[:end]: n for n, name in enumerate(WEEKDAY_NAMES) for end in (3, None)}
MONTHS = {name[:end]: n for n, name in enumerate(MONTH_NAMES, 1) for end in (3, None)} | {"sept": 9}

_DAYS_AGO = {"today": 0, "yesterday": 1, "tomorrow": -1, "last-week": 7, "last-month": 30, "last-year": 365}
_UNITS = {"d": 1, "w": 7, "m": 30, "y": 365}
_BACK = {"last": 1, "this": 0, "next": -1}
_RELATIVE = re.compile(r"(this|last|next)-(week|month|year)")
_AGO = re.compile(r"([0-9]{1,6})-?(d|w|m|y|days?|weeks?|months?|years?)(?:-ago)?")
_CALENDAR = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?")
_NUMBERED_WEEK = re.compile(r"([0-9]{4})-w([0-9]{1,2})")
_UNFINISHED = re.compile(r"[0-9]{1,3}|[0-9]{4}[-/.](?:w?0?|[0-9]{1,2}[-/.]0?)")
NAMES = (
    *_DAYS_AGO,
    *("this-week", "this-month", "this-year", "next-week", "next-month", "next-year"),
    *WEEKDAY_NAMES,
    *MONTH_NAMES,
    *(f"last-{name}" for name in WEEKDAY_NAMES),
)
"""The values that are words."""


class Period(NamedTuple):
    first: date
    last: date

    def __str__(self) -> str:
        """As it can be typed after `on:`."""
        if self.first == self.last:
            return self.first.isoformat()
        if self == around(self.first, "month"):
            return self.first.isoformat()[:7]
        return self.first.isoformat()[:4] if self == around(self.first, "year") else f"{self.first}..{self.last}"


class Time(NamedTuple):
    """A period that was said in plain words."""

    period: Period
    words: str
    """As typed, less a preposition: what a note would hold if the words were not meant as a time."""
    yearly: bool = False
    """No year was named, so it may mean the same days of another year."""
    relative: bool = False
    """It counts from today, so a note that holds its words speaks of some other time."""

    def __str__(self) -> str:
        return f"{self.words} ({self.period})"

    @property
    def spellings(self) -> list[str]:
        """Its own words, and the other ways in which a note may write that day or month."""
        (first, last), year = self.period, "" if self.yearly else f" {self.period.first.year}"
        months = MONTH_NAMES[first.month - 1], MONTH_NAMES[first.month - 1][:3]
        if self.relative or self.period not in (around(first, "day"), around(first, "month")):
            return [self.words]
        if first != last:
            return [self.words, *([str(self.period), *(month + year for month in months)] if year else [])]
        days = first.day, ordinal(first.day)
        in_words = (f"{a} {b}{year}" for day in days for month in months for a, b in ((day, month), (month, day)))
        # With the year last, a number up to 12 could be the day or the month.
        is_plain = year and first.day > 12
        year_last = [f"{first:%d.%m.%Y}", f"{first:%m/%d/%Y}", f"{first.month}/{first.day}/{first.year}"]
        return [self.words, str(first)[0 if year else 5 :], *in_words, *(year_last if is_plain else [])]


def ordinal(day: int) -> str:
    return f"{day}{'th' if 10 < day < 20 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"


def around(day: date, unit: str) -> Period:
    """The day, week, month or year that holds the day. A week begins on Monday."""
    if unit == "week":
        monday = day - timedelta(day.weekday())
        return Period(monday, monday + timedelta(6))
    if unit == "month":
        last = day.replace(day=31) if day.month == 12 else date(day.year, day.month + 1, 1) - timedelta(1)
        return Period(day.replace(day=1), last)
    return Period(date(day.year, 1, 1), date(day.year, 12, 31)) if unit == "year" else Period(day, day)


def units_ago(count: int, unit: str, today: date) -> Period:
    """The whole day, week, month or year that lies so many before the present one."""
    if unit in ("day", "week"):
        return around(today - timedelta(count * _UNITS[unit[0]]), unit)
    year, month = divmod(today.year * 12 + today.month - 1 - count * (12 if unit == "year" else 1), 12)
    return around(date(year, month + 1, 1), unit)


def latest_weekday(weekday: int, by: date) -> Period:
    return around(by - timedelta((by.weekday() - weekday) % 7), "day")


def latest_month(month: int, by: date) -> Period:
    return units_ago((by.month - month) % 12, "month", by)


def period_of(value: str, today: date) -> Period | None:
    """The days named, or None if it names none. `a..b` is from the start of one to the end of the other."""
    first, dots, last = value.partition("..")
    start, end = _period(first, today), _period(last if dots else first, today)
    return Period(start.first, end.last) if start and end and start.first <= end.last else None


def day_of(value: str, today: date) -> date | None:
    """The day from which `after:` counts, or None if the value names none. Here `last-week` is a week ago."""
    if (ago := _DAYS_AGO.get(_tidy(value))) is not None:
        return today - timedelta(ago)
    period = _period(value, today)
    return period.first if period else None


def is_unfinished(value: str) -> bool:
    """Whether more typing could make a date of it."""
    value = _tidy(value).rpartition("..")[2]
    ends_a_first_date = value.endswith(".") and _period(value[:-1], date.today()) is not None
    return ends_a_first_date or bool(_UNFINISHED.fullmatch(value)) or any(name.startswith(value) for name in NAMES)


def _tidy(value: str) -> str:
    return re.sub(r"[ _]", "-", value.lower())


def _period(value: str, today: date) -> Period | None:
    value = _tidy(value)
    with suppress(ValueError, OverflowError):
        if named := _RELATIVE.fullmatch(value):
            return units_ago(_BACK[named[1]], named[2], today)
        if value in _DAYS_AGO:
            return units_ago(_DAYS_AGO[value], "day", today)
        if (weekday := WEEKDAYS.get(value.removeprefix("last-"))) is not None:
            return latest_weekday(weekday, today - timedelta(value.startswith("last-")))
        if value in MONTHS:
            return latest_month(MONTHS[value], today)
        if ago := _AGO.fullmatch(value):
            return units_ago(int(ago[1]) * _UNITS[ago[2][0]], "day", today)
        if week := _NUMBERED_WEEK.fullmatch(value):
            return around(date.fromisocalendar(int(week[1]), int(week[2]), 1), "week")
        if written := _CALENDAR.fullmatch(value):
            unit = "day" if written[3] else "month" if written[2] else "year"
            return around(date(*(int(number or 1) for number in written.groups())), unit)
    return None
