"""A time in plain words, such as `last week`, `in March` or `on February 10`.

Only forms that can hardly mean anything else are read: a month or a weekday needs a word before it, a day or a year.
dateparser and parsedatetime take `may`, `sat` and `port 8080` for dates, so the forms are listed here.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from msgspec import Struct

from notetui.query import dates
from notetui.query.dates import MONTHS, WEEKDAYS, Period, Time, around, units_ago


class SaidTime(Struct, frozen=True):
    time: Time
    start: int
    stop: int
    """Which of the words say it, with the preposition."""


_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTS = {"a": 1, "a couple of": 2, "a few": 3, "few": 3} | {word: n for n, word in enumerate(_NUMBERS, 1)}
_MONTH = rf"(?P<month>{'|'.join(MONTHS)})"
_WEEKDAY = rf"(?P<weekday>{'|'.join(dates.WEEKDAY_NAMES)})"
_DAY = r"(?P<day>[0-3]?[0-9])(?P<th>st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)[0-9]{2})"
_COUNT = rf"(?P<count>[0-9]{{1,3}}|{'|'.join(_COUNTS)})"
_UNIT = r"(?P<unit>day|week|month|year)s?"
_PREPOSITION = r"(?P<preposition>(?:back )?in|on|during|from|since|around|as of|over|within|earlier)"
_PUNCTUATION = ",.;:!?"
_ALSO_WORDS = ("may", "march", "mar")
_SHORTEST_SLIP = 5
_LONG_NAMES = [name for name in (*dates.MONTH_NAMES, *dates.WEEKDAY_NAMES, "yesterday") if len(name) > _SHORTEST_SLIP]
_HINT = re.compile(rf"day|week|month|year|night|morning|noon|evening|19|20|\b(?:{'|'.join(MONTHS)})\b")
"""Most queries have none of these, and are spared compiling the forms."""

_Reader = Callable[[re.Match[str], date], Period | None]


def _count(match: re.Match[str]) -> int:
    count = match["count"] or "1"
    return _COUNTS.get(count) or int(count)


def _day_of_month(match: re.Match[str], today: date) -> Period | None:
    # In "march 10 miles" and "dec 10 to hex", a number beside it does not make a month of the word.
    is_name = match["month"] not in _ALSO_WORDS and match["month"] in dates.MONTH_NAMES
    if not (is_name or match["preposition"] or match["year"] or match["th"] or match.end() == match.endpos):
        return None
    month, day = MONTHS[match["month"]], int(match["day"])
    year = int(match["year"] or today.year - ((month, day) > (today.month, today.day)))
    while not match["year"] and (month, day) == (2, 29) and year % 4:
        year -= 1
    return around(date(year, month, day), "day")


def _month(match: re.Match[str], today: date) -> Period | None:
    month = MONTHS[match["month"]]
    if match["year"]:
        return around(date(int(match["year"]), month, 1), "month")
    if match["which"] == "this":
        return None if match["month"] in _ALSO_WORDS else around(date(today.year, month, 1), "month")
    if match["which"] == "last":
        return dates.latest_month(month, today.replace(day=1) - timedelta(1))
    return dates.latest_month(month, today) if match["preposition"] not in (None, "on", "over") else None


def _months(match: re.Match[str], today: date) -> Period | None:
    if not (match["between"] or match["preposition"] or match["year"]):
        return None
    first, last = MONTHS[match["first"]], MONTHS[match["month"]]
    by = date(int(match["year"]), last, 1) if match["year"] else today
    start = date(int(match["first_year"]), first, 1) if match["first_year"] else dates.latest_month(first, by).first
    end = around(date(int(match["year"] or start.year + (last < first)), last, 1), "month").last
    return Period(start, end) if start <= end else None


def _year(match: re.Match[str], today: date) -> Period | None:
    year = int(match["year"])
    is_year = match["preposition"] in ("in", "back in", "during", "since", "from") and year <= today.year
    return around(date(year, 1, 1), "year") if is_year else None


def _written(match: re.Match[str], today: date) -> Period | None:
    """By itself, `2026-02-10` is an identifier, and finds the note that has it."""
    return dates.period_of(match["date"], today) if match["preposition"] else None


def _weekday(match: re.Match[str], today: date) -> Period | None:
    if not match["which"] and not match["preposition"]:
        return None
    if match["which"] == "this":
        return around(around(today, "week").first + timedelta(WEEKDAYS[match["weekday"]]), "day")
    return dates.latest_weekday(WEEKDAYS[match["weekday"]], today - timedelta(match["which"] == "last"))


def _this_or_last(match: re.Match[str], today: date) -> Period:
    back = int(match["which"] == "last")
    if match["unit"] == "weekend":
        sunday = units_ago(back, "week", today).last
        return Period(sunday - timedelta(1), sunday)
    return units_ago(back, match["unit"], today)


def _up_to_today(match: re.Match[str], today: date) -> Period | None:
    # "in the last year" ends today, but "last year" ended in December, and "the last day" is of something else.
    if match["last"] and not match["count"] and not re.search(r"\S the last [wmy]", match[0]):
        return None
    first = dates.day_of(f"{_count(match)}{match['unit']}", today)
    return Period(first, today) if first else None


def _ago(match: re.Match[str], today: date) -> Period:
    spread = int(match["count"].endswith(("few", "couple of")))
    earliest, latest = (units_ago(_count(match) + more, match["unit"], today) for more in (spread, -spread))
    return Period(earliest.first, latest.last)


def _days_back(days: int) -> _Reader:
    return lambda _, today: units_ago(days, "day", today)


def _form(pattern: str, read: _Reader, *, relative: bool = False) -> tuple[re.Pattern[str], _Reader, bool]:
    # "the last week of term" is not last week.
    end = r"(?! of\b)" if relative else ""
    return re.compile(rf"(?<!\S)(?:{_PREPOSITION} )?(?P<words>{pattern})(?!\S){end}"), read, relative


@cache
def _forms() -> list[tuple[re.Pattern[str], _Reader, bool]]:
    """The most exact first."""
    first = rf"(?P<between>between )?(?P<first>{'|'.join(MONTHS)})(?: (?P<first_year>(?:19|20)[0-9]{{2}}))?"
    return [
        _form(rf"{first}(?: (?:and|to|through|until|till) | ?[-–] ?){_MONTH}(?: (?:of )?{_YEAR})?", _months),
        _form(rf"{_MONTH} (?:the )?{_DAY}(?: {_YEAR})?", _day_of_month),
        _form(rf"(?:the )?{_DAY} (?:of )?{_MONTH}(?: {_YEAR})?", _day_of_month),
        _form(r"(?P<date>(?:19|20)[0-9]{2}-[0-9]{2}(?:-[0-9]{2})?)", _written),
        _form(rf"(?:(?P<which>this|last) |(?:early|late|mid)[ -])?{_MONTH}(?: (?:of )?{_YEAR})?", _month),
        _form(rf"(?:the )?(?:past|(?P<last>last))(?: {_COUNT})? {_UNIT}", _up_to_today, relative=True),
        _form(rf"{_COUNT} {_UNIT} ago", _ago, relative=True),
        _form(r"(?:the )?day before yesterday", _days_back(2), relative=True),
        _form(r"yesterday(?:'s| morning| afternoon| evening)?|(?<!the )last night", _days_back(1), relative=True),
        _form(r"today(?:'s)?(?! i learn)|this (?:morning|afternoon|evening)", _days_back(0), relative=True),
        _form(rf"(?:(?<!the )(?P<which>this|last) )?{_WEEKDAY}(?:'s)?", _weekday, relative=True),
        _form(
            r"(?<!the )(?P<which>this|last)[ -](?P<unit>weekend|week|month|year)(?:'s)?", _this_or_last, relative=True
        ),
        _form(_YEAR, _year),
    ]


def meant(word: str) -> str:
    """The name of a month or a day that is one slip away, or else the word itself."""
    names = [name for name in _LONG_NAMES if name[0] == word[:1] and len({*name} ^ {*word}) <= 2]
    if not names or word in names or len(word) < _SHORTEST_SLIP:
        return word
    from rapidfuzz.distance import OSA

    return next((name for name in names if OSA.distance(word, name) == 1), word)


def find(words: Sequence[str], today: date) -> SaidTime | None:
    """The most exact time that some of the words say."""
    typed = [word.strip(_PUNCTUATION) or word for word in words]
    text = " ".join(word.lower().replace("’", "'") for word in typed)
    if not _HINT.search(text):
        return None
    for pattern, read, relative in _forms():
        for match in pattern.finditer(text):
            with suppress(ValueError, OverflowError):  # as for February 30
                if period := read(match, today):
                    start, core = (text.count(" ", 0, at) for at in (match.start(), match.start("words")))
                    stop = text.count(" ", 0, match.end()) + 1
                    since = match["preposition"] == "since" and period.first <= today
                    named = match.groupdict()
                    yearly = "month" in named and not (since or any(map(named.get, ("year", "first_year", "which"))))
                    period = Period(period.first, today) if since else period
                    return SaidTime(Time(period, " ".join(typed[core:stop]), yearly, relative), start, stop)
    return None
