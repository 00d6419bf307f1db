from datetime import date

import pytest

from notetui.errors import QueryError
from notetui.query import parse, times

TODAY = date(2026, 2, 18)  # a Wednesday


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("on:2026-02-10", "on:2026-02-10"),
        ("date:2024-2", "on:2024-02"),
        ("on:2025", "on:2025"),
        ("on:2026-W01", "on:2025-12-29..2026-01-04"),
        ("on:Monday", "on:2026-02-16"),
        ("on:wed", "on:2026-02-18"),
        ("on:last-wednesday", "on:2026-02-11"),
        ("on:yesterday", "on:2026-02-17"),
        ("before:tomorrow", "before:2026-02-19"),
        ("on:next-month", "on:2026-03"),
        ("on:3d", "on:2026-02-15"),
        ('on:"last week"', "on:2026-02-09..2026-02-15"),
        ("on:this-week", "on:2026-02-16..2026-02-22"),
        ("on:last-month", "on:2026-01"),
        ("on:last-year", "on:2025"),
        ("on:december", "on:2025-12"),
        ("on:2025-11..monday", "on:2025-11-01..2026-02-16"),
        ("after:last-week", "after:2026-02-11"),
        ("after:this-month", "after:2026-02-01"),
        ("before:friday", "before:2026-02-13"),
        ("modified:this-year", "modified:2026-01-01"),
        ("modified:7d", "modified:2026-02-11"),
        ("modified:monday..yesterday", "modified:2026-02-16..2026-02-17"),
    ],
)
def test_a_filter_names_its_days_in_a_form_that_can_be_typed_again(typed, understood):
    [node] = parse(typed, today=TODAY).required
    assert (str(node), parse(understood, today=TODAY).required) == (understood, (node,))


@pytest.mark.parametrize(
    "typed", ["on:2026-02-30", "on:2026..2025", "modified:junk", "after:2025..2026", "on:2026-w60"]
)
def test_a_value_that_names_no_days_is_an_error(typed):
    with pytest.raises(QueryError, match="is not a date"):
        parse(typed, today=TODAY)


@pytest.mark.parametrize(
    "typed", ["on:this-week", "on:2026-W07", "modified:thursday", "on:2025-11..2026-01-05", "on:may..today"]
)
def test_no_beginning_of_a_filter_is_an_error_while_it_is_typed(typed):
    assert [parse(typed[:end], typing=True, today=TODAY) for end in range(len(typed) + 1)][-1].required


@pytest.mark.parametrize(
    ("said", "period"),
    [
        ("last week", "2026-02-09..2026-02-15"),
        ("Last week’s", "2026-02-09..2026-02-15"),
        ("earlier this month", "2026-02"),
        ("from last year", "2025"),
        ("last weekend", "2026-02-14..2026-02-15"),
        ("in the last week", "2026-02-11..2026-02-18"),
        ("the past three days", "2026-02-15..2026-02-18"),
        ("last 2 weeks", "2026-02-04..2026-02-18"),
        ("two months ago", "2025-12"),
        ("a few days ago", "2026-02-14..2026-02-16"),
        ("yesterday", "2026-02-17"),
        ("last night", "2026-02-17"),
        ("the day before yesterday", "2026-02-16"),
        ("this morning", "2026-02-18"),
        ("on Monday", "2026-02-16"),
        ("last Wednesday", "2026-02-11"),
        ("this Friday", "2026-02-20"),
        ("in March", "2025-03"),
        ("in may", "2025-05"),
        ("in early February", "2026-02"),
        ("last February", "2025-02"),
        ("this April", "2026-04"),
        ("March 2024", "2024-03"),
        ("since January", "2026-01-01..2026-02-18"),
        ("on February 10", "2026-02-10"),
        ("December 24", "2025-12-24"),
        ("on Feb 29", "2024-02-29"),
        ("May 3rd", "2025-05-03"),
        ("on the 8th of December, 2023?", "2023-12-08"),
        ("October 13, 2023", "2023-10-13"),
        ("on 2025-06-09", "2025-06-09"),
        ("in 2024", "2024"),
    ],
)
def test_a_time_in_plain_words_is_read_whole(said, period):
    found = times.find(f"plumber {said} bill".split(), TODAY)
    assert (str(found.time.period), found.start, found.stop) == (period, 1, 1 + len(said.split()))


def test_a_month_and_a_day_at_the_end_are_a_date():
    assert str(times.find(["dentist", "march", "10"], TODAY).time) == "march 10 (2025-03-10)"


@pytest.mark.parametrize(
    "text",
    [
        *("may I delete a branch", "it may 10 times fail", "march of the penguins", "long march", "this may fail"),
        *("upgrade to v2.10", "in v2.10", "python 3.12", "on 10.2", "port 8080", "rfc 2045", "in 2048 bits"),
        *("sat solver", "on sun hats", "august wilson plays", "black friday", "call April"),
        *("the last week of term", "the last day", "get the last month", "last day of the month", "today I learned"),
        *("2026-02-10", "2024 tax return", "on February 30", "dec 10 to hex", "second brain", "day of the week"),
    ],
)
def test_words_that_only_look_like_a_time_are_left_alone(text):
    assert times.find(text.split(), TODAY) is None


@pytest.mark.parametrize(
    ("said", "period"),
    [
        ("vet between January and March 2024", "2024-01-01..2024-03-31"),
        ("from nov to feb 2024", "2023-11-01..2024-02-29"),
        ("between November 2022 and February 2024", "2022-11-01..2024-02-29"),
        ("from November 2022 until February", "2022-11-01..2023-02-28"),
        ("June-August 2025 trips", "2025-06-01..2025-08-31"),
        ("between June and August", "2025-06-01..2025-08-31"),
        ("between March 2024 and January 2024", "2024-03"),
    ],
)
def test_a_span_of_months_in_plain_words(said, period):
    assert str(times.find(said.split(), TODAY).time.period) == period
