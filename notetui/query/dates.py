"""The days that `after:` and `before:` can name."""

import re
from contextlib import suppress
from datetime import date, timedelta

FORMS = "2025-06-01, 2025-06, 2025, 7d, 2w, 3m, 1y, today, yesterday, last-week, last-month or last-year"

_NAMED = {"today": 0, "yesterday": 1, "last-week": 7, "last-month": 30, "last-year": 365}
_UNITS = {"d": 1, "w": 7, "m": 30, "y": 365}
_AGO = re.compile(r"([0-9]{1,6})-?(d|w|m|y|days?|weeks?|months?|years?)(?:-ago)?")
_CALENDAR = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?")
_UNFINISHED = re.compile(r"[0-9]{1,3}|[0-9]{4}[-/.](?:0|[0-9]{1,2}[-/.]0?)?")


def day_of(value: str, today: date) -> date | None:
    """The first day of the time named, or None if it names none."""
    value = re.sub(r"[ _]", "-", value.lower())
    with suppress(ValueError, OverflowError):
        if value in _NAMED:
            return today - timedelta(_NAMED[value])
        if ago := _AGO.fullmatch(value):
            return today - timedelta(int(ago[1]) * _UNITS[ago[2][0]])
        if written := _CALENDAR.fullmatch(value):
            return date(*(int(number or 1) for number in written.groups()))
    return None


def is_unfinished(value: str) -> bool:
    """Whether more typing could make a date of it."""
    return bool(_UNFINISHED.fullmatch(value)) or any(name.startswith(value.lower()) for name in _NAMED)
