"""Dates as people and programs write them. Every result is local time, without a zone."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from unicodedata import normalize

from notetui.note import DateSource
from notetui.query.dates import MONTHS
from notetui.sources.decoding import PLACEHOLDER
from notetui.sources.source import Source

# Outside these years a date is a placeholder or a slip, and converting it may overflow.
_YEARS = range(1000, 3000)
_WEEKDAY = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[.,]?")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_SPELLINGS = (
    r"(?P<year>\d{4})[-/._ 年년] ?(?P<month>\d\d?)[-/._ 月월] ?(?P<day>\d\d?)(?!\d)",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?=\D|$|\d{4}$|\d{6}$)",
    _DAY + r"[-./ ]*(?:of )?(?P<month>[a-z]{3,9})[-.,/ ]*(?P<year>\d{4})(?!\d)",
    r"(?P<month>[a-z]{3,9})[-./ ]*" + _DAY + r"[-,/ ]+(?P<year>\d{4})(?!\d)",
    r"(?P<year>\d{4})[-/ ](?P<month>[a-z]{3,9})[-/ ]" + _DAY,
    r"(?P<month>[a-z]{3,9})[.,]? (?P<year>\d{4})$",
    r"(?P<year>\d{4})(?:[-/](?P<month>\d\d?))?$",
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})(?!\d)")
_TIME = re.compile(
    r"[\s,t_日-]*(?:at )?(\d\d?)[:.]?(\d\d)(?:[:.]?(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\b\.?)?"
    r" ?(z|utc|gmt)?(?:([+-])(\d\d):?(\d\d)?(?![:\d]))?"
)
_TIME_BEFORE_YEAR = re.compile(r"([a-z]{3} \d\d?) (\d\d:\d\d:\d\d(?: [a-z]{2,5}){0,2}) (\d{4})")
_WHEN_RENDERED = re.compile(r"today|now|last-modified|\\today|.*`(?:r|\{\w+\}) .*")
"""What Quarto and R Markdown turn into a date."""
_EPOCH = re.compile(r"\d{9,10}(?:\.\d+)?|\d{13}")
_CENTURY = re.compile("19|20")
_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?:[T_]?(\d\d)(\d\d)(\d\d)?)?(?!\d)")
_SPELT_IN_NAME = re.compile(
    r"(?<![a-z\d])(?=((?:\d\d?(?:st|nd|rd|th)?[-. ]{0,2}[a-z]{3,9}|[a-z]{3,9}[-. ]{1,2}\d\d?(?:st|nd|rd|th)?)"
    r"[-., ]{1,2}\d{4}|\d{4}[- ][a-z]{3,9}[- ]\d\d?|\d\d?[-.]\d\d?[-.]\d{4}"
    r"|\d\d?[a-z]{3}\d{4}|\d{4}(?:-\d\d?-|[年년] ?\d\d?[月월] ?)\d\d?)(?!\d))",
    re.IGNORECASE,
)
# 2024/03/07.md, 2024/03-March/07 Thursday.md, 2024/March/07.md, 2024/2024-03/07.md, 2024/03-07.md
_IN_FOLDERS = re.compile(
    r"(?<![^/])(?P<year>(?:19|20)\d\d)[-_/](?:(?P<month>\d\d?)(?:[-_. ]{1,3}[^\W\d]{3,12})?|(?P<name>[a-zA-Z]{3,9}))"
    r"(?:/|-(?=\d\d\.))(?P<day>\d\d?)(?:st|nd|rd|th)?"
    r"(?:[-_, ]{1,3}(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*)?(?:\.\w+|/[^/]+)$"
)


class AmbiguousDate(ValueError):
    """The day and the month could be either way round."""


def dated(declared: Iterable[str], source: Source) -> tuple[datetime, DateSource]:
    """The first declared date that can be read, else the one in its path, else the time of last change."""
    if date := _first_date(declared, source):
        return date, "property"
    return (date, "name") if (date := _in_path(source)) else (time_of_change(source), "file")


def time_of_change(source: Source) -> datetime:
    return _from_epoch(source.modified) or datetime(1970, 1, 2)


def _first_date(values: Iterable[str], source: Source) -> datetime | None:
    for value in values:
        if not value or PLACEHOLDER.search(value) or _WHEN_RENDERED.fullmatch(value):  # Neither is a mistake.
            continue
        try:
            if date := parse_date(value):
                return date
            source.warn(f"the date {value[:40]!r} was not understood; write it as YYYY-MM-DD")
        except AmbiguousDate:
            source.warn(f"the date {value[:40]!r} is ambiguous (day or month first?); write it as YYYY-MM-DD")
    return None


def parse_date(value: str) -> datetime | None:
    text = " ".join(_WEEKDAY.sub(" ", value[:100].lower()).split()).strip("[]<>\"' ")
    if _EPOCH.fullmatch(text):
        return _from_epoch(int(text) / 1000 if len(text) == 13 and text.isdigit() else float(text))
    if match := _TIME_BEFORE_YEAR.match(text):  # As `date` and `git log` print it.
        text = f"{match[1]} {match[3]} {match[2]}{text[match.end() :]}"
    if match := _YEAR_LAST.match(text):
        first, second, year = map(int, match.groups())
        if first != second and max(first, second) <= 12:
            raise AmbiguousDate(value)
        return _moment(year, min(first, second), max(first, second), text[match.end() :])
    for spelling in _SPELLINGS:
        if match := re.match(spelling, text):
            month = _month(match["month"] or "1")
            return _moment(int(match["year"]), month, int(match.groupdict().get("day", 1)), text[match.end() :])
    return None


def date_of(value: str) -> datetime | None:
    """None also if it is ambiguous."""
    with suppress(AmbiguousDate):
        return parse_date(value)
    return None


def _month(name: str) -> int:
    return int(name) if name.isdigit() else MONTHS.get(name.lower(), 0)


def _moment(year: int, month: int, day: int, rest: str) -> datetime | None:
    if year not in _YEARS:
        return None
    try:
        date = datetime(year, month, day)
    except ValueError:
        return None
    if time := _TIME.match(rest):
        hour, minute, second, half, utc, sign, zone_hours, zone_minutes = time.groups()
        with suppress(ValueError, OverflowError, OSError):  # The day stands even if the time is wrong.
            hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
            date = date.replace(hour=hours, minute=int(minute), second=int(second or 0))
            offset = timedelta(hours=int(zone_hours or 0), minutes=int(zone_minutes or 0))
            # Site generators write a plain day as midnight UTC.
            if offset or ((utc or sign) and date.time() != datetime.min.time()):
                zone = timezone(-offset if sign == "-" else offset)
                date = date.replace(tzinfo=zone).astimezone().replace(tzinfo=None)
    return date


def _from_epoch(seconds: float) -> datetime | None:
    try:
        date = datetime.fromtimestamp(seconds)
    except (ValueError, OverflowError, OSError):
        return None
    return date if date.year in _YEARS else None


def _in_path(source: Source) -> datetime | None:
    """In its name, else spelt across its folders, else in the name of the nearest folder that has one."""
    if not _CENTURY.search(source.path):
        return None
    if date := _in_name(source.stem, source):
        return date
    spelt = _IN_FOLDERS.search(source.path)
    if spelt and (date := _moment(int(spelt["year"]), _month(spelt["month"] or spelt["name"]), int(spelt["day"]), "")):
        return date
    *folders, _ = source.path.removeprefix(source.top).split("/")
    return next(filter(None, (_in_name(folder, source) for folder in reversed(folders))), None)


def _in_name(stem: str, source: Source) -> datetime | None:
    if not _CENTURY.search(stem):
        return None
    for year, _, month, day, hour, minute, second in _IN_NAME.findall(stem):
        if date := _moment(int(year), int(month), int(day), hour + minute + second):
            return date
    for spelt in _SPELT_IN_NAME.findall(normalize("NFKC", stem).replace("_", "-")):
        try:
            if (date := parse_date(spelt)) and date.year in range(1900, 2100):
                return date
        except AmbiguousDate:
            source.warn(f"the date {spelt!r} in its path is ambiguous (day or month first?); write it as YYYY-MM-DD")
    return None
