from datetime import datetime

import pytest

from notetui import sources


def dated(value):
    return f"---\ndate: {value}\n---\n"


@pytest.mark.parametrize(
    "spelling",
    [
        *("2025-03-04", "2025/03/04", "2025.3.4", "20250304", "2025年3月4日", "2025-Mar-04"),
        *("4 March 2025", "4th of MARCH, 2025", "04-Mar-2025", "March 4, 2025", "Tuesday, Mar 4th, 2025"),
        *("[[2025-03-04]]", '"[[2025-03-04]]"', "[[March 4, 2025]]", "<2025-03-04 Tue>", "2025-03-04 25:61"),
    ],
)
def test_spellings_of_one_day(folder, spelling):
    assert folder.note(dated(spelling)).date == datetime(2025, 3, 4)


@pytest.mark.parametrize(
    "spelling",
    [
        *("2025-03-04T15:30", "2025-03-04 15:30:00.123", "202503041530", "March 4, 2025 at 3:30 PM"),
        *("2025-03-04T15:30:00Z", "2025-03-04T10:30:00-05:00", "Tue, 04 Mar 2025 16:30:00 +0100"),
        *("Tue Mar  4 15:30:00 UTC 2025", "Tue Mar 4 09:30:00 2025 -0600", "1741102200", "1741102200000"),
    ],
)
def test_spellings_of_one_moment(folder, spelling):
    assert folder.note(dated(spelling)).date == datetime(2025, 3, 4, 15, 30)


@pytest.mark.parametrize(("spelling", "date"), [("March 2025", datetime(2025, 3, 1)), ("2025", datetime(2025, 1, 1))])
def test_a_month_or_a_year_stands_for_its_first_day(folder, spelling, date):
    assert folder.note(dated(spelling)).date == date


def test_only_a_time_with_a_zone_is_moved_to_local_time(folder, set_zone):
    set_zone("EST5")
    assert folder.note(dated("2025-03-04T02:00:00Z")).date == datetime(2025, 3, 3, 21)
    assert folder.note(dated("2025-03-04T02:00:00")).date == datetime(2025, 3, 4, 2)


@pytest.mark.parametrize("time", ["T00:00:00Z", "T00:00:00.000Z", " 00:00:00 +0000", "T00:00:00+00:00"])
def test_midnight_utc_is_a_plain_day(folder, set_zone, time):
    set_zone("PST8")
    assert folder.note(dated(f"2025-03-04{time}")).date == datetime(2025, 3, 4)


@pytest.mark.parametrize("spelling", ["24/03/2025", "03/24/2025", "24.3.2025"])
def test_a_day_past_the_twelfth_settles_the_order(folder, spelling):
    assert folder.note(dated(spelling)).date == datetime(2025, 3, 24)


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("03/04/2025", "ambiguous"),
        ("soon", "not understood"),
        ("2025-02-30", "not understood"),
        ("0001-01-01", "not understood"),
    ],
)
def test_a_doubtful_date_is_named_and_the_next_source_is_used(folder, spelling, cause):
    reading = folder.read(f"---\ndate: {spelling}\ncreated: 2020-01-02\n---\n")
    assert reading.note.date == datetime(2020, 1, 2)
    assert f"'{spelling}'" in reading.warning
    assert cause in reading.warning


def test_date_comes_before_created_before_the_name_before_the_last_change(folder):
    assert folder.note("---\ncreated: 2022-01-01\ndate: 2023-01-01\n---\n", "2021-01-01.md").date.year == 2023
    assert folder.note("---\ncreated: 2022-01-01\n---\n", "2021-01-01.md").date.year == 2022
    assert folder.note(dated('"{{date}}"'), "2021-01-01.md").date.year == 2021
    assert folder.note("").date == folder.modified


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("daily/2023-11-05.md", datetime(2023, 11, 5)),
        ("journals/2024_04_02.md", datetime(2024, 4, 2)),
        ("Meeting 20250304.txt", datetime(2025, 3, 4)),
        ("202503041530 Idea.md", datetime(2025, 3, 4, 15, 30)),
        ("20250304153010-idea.org", datetime(2025, 3, 4, 15, 30, 10)),
        ("20250304T153010--idea.org", datetime(2025, 3, 4, 15, 30, 10)),
        ("Mar 4th, 2025.md", datetime(2025, 3, 4)),
        *((name, datetime(2024, 3, 24)) for name in ("24-03-2024.md", "Call 24.03.2024.md", "03_24_2024 call.md")),
        *((name, datetime(2024, 4, 19)) for name in ("19-Apr-2024.md", "2024-Apr-19.md", "Day 2 April 19, 2024.md")),
        *((name, datetime(2024, 5, 6)) for name in ("2024年5月6日.md", "2024년 5월 6일.md", "2024-5-6.md")),
        *((name, datetime(2024, 6, 11)) for name in ("2024-06-11/Standup.md", "2024-06-11 Rome/food/Pizza.md")),
        ("2020-01-01/2024-06-11.md", datetime(2024, 6, 11)),
    ],
)
def test_a_date_in_the_name(folder, name, date):
    note = folder.note("lynx", name)
    assert (note.date, note.date_source) == (date, "name")


def test_a_name_with_day_and_month_either_way_round_is_named(folder):
    reading = folder.read("", "03-04-2024.md")
    assert (reading.note.date_source, "ambiguous" in reading.warning) == ("file", True)


@pytest.mark.parametrize("key", ["date created", "created_at", "Creation Date", "dateCreated", "date-created"])
def test_a_creation_date_under_another_key(folder, key):
    note = folder.note(f"---\n{key}: Thursday, September 14th 2023, 9:05:00 am\n---\n")
    assert (note.date, note.date_source) == (datetime(2023, 9, 14, 9, 5), "property")


@pytest.mark.parametrize(
    "name", ["invoice 20259999.md", "order 1202503041.md", "v1.20.2025/plan.md", "12 steps 2024.md"]
)
def test_other_numbers_in_a_path_are_not_dates(folder, name):
    assert folder.note("", name).date == folder.modified


def test_an_absurd_time_of_last_change_still_gives_a_date(folder):
    (note,) = sources.read(sources.Source(folder.root, "a.md", folder.write("a.md", ""), 1e18))
    assert note.date.year == 1970


@pytest.mark.parametrize(
    "path", ["2024/03/07.md", "Log/2024/03-March/07.md", "2024/March/7th.md", "2024-03/07 Thursday.md", "2024/03-07.md"]
)
def test_a_daily_note_may_spell_its_date_in_folders(folder, path):
    assert folder.note("words", path).date == datetime(2024, 3, 7)


@pytest.mark.parametrize("path", ["2024/13/07.md", "2024/Drafts/07.md", "2024/03/07 ways to cook.md"])
def test_other_numbered_folders_are_no_date(folder, path):
    assert folder.note("words", path).date == folder.modified
