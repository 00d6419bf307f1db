import json
from datetime import date, timedelta

import pytest

from notetui.library.history import History, OpenedNote, SearchTerms, strengths

TODAY = date(2026, 2, 18)
NOTES = {"a.md": "The boiler, the old boiler.", "b.md": "Booked a man to look at the boiler on the landing."}


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "notes", enabled=True)


def strength(typed, past="boiler service", days=0, times=1):
    return dict(strengths([OpenedNote(past, "a", TODAY - timedelta(days))] * times, typed, TODAY)).get("a", 0)


def test_a_habit_grows_as_more_of_its_query_is_typed():
    assert 0 < strength("b") < strength("boiler") < strength(" Boiler  service") == 0.5
    assert strength("") == strength("service") == strength("boiler service cost") == 0


def test_a_query_that_stopped_within_a_word_counts_for_the_whole_word():
    assert 0 < strength("boiler", past="boil") < 0.5


def test_a_habit_grows_with_use_and_fades_with_time():
    assert strength("boiler service", times=2) == 0.75
    assert strength("boiler service", times=2, days=30) == 0.5
    assert strength("boiler service", days=365) == 0


def test_the_opened_note_comes_higher_as_its_query_is_begun_again(history, make_library, ask):
    library = make_library(NOTES)
    assert ask(library, "boi", typing=True, habits=history.habits("boi")).ids == ["a.md", "b.md"]
    history.opened(SearchTerms("boiler"), "b.md")
    page = ask(library, "boi", typing=True, habits=history.habits("boi"))
    assert page.ids == ["b.md", "a.md"]
    assert page.top.components.shares["habit"] > 0


def test_scripts_get_no_habits(history, make_library, cli, tmp_path):
    make_library(NOTES)
    history.opened(SearchTerms("boiler"), "b.md")
    found = cli("search", "boiler", "--mode", "text", "--json", "--notes", tmp_path / "notes")
    assert [list(hit["components"]["shares"]) for hit in json.loads(found.out)["hits"]] == [["text"], ["text"]]


def test_with_the_history_off_nothing_is_recorded_or_recalled(history, tmp_path):
    off = History(tmp_path / "notes", enabled=False)
    off.opened(SearchTerms("boiler"), "a.md")
    assert not history.opened_file.exists()
    history.opened(SearchTerms("boiler"), "b.md")
    assert (off.habits("boiler"), history.habits("boiler")) == ((), (("b.md", 0.5),))


def test_a_forgotten_search_takes_its_habits_along(history):
    history.opened(SearchTerms("Boiler", (("tag", ("house",)),)), "b.md")
    history.opened(SearchTerms("books"), "c.md")
    assert len(history.habits("bo")) == 2
    history.forget(SearchTerms("boiler"))
    assert [id for id, _ in history.habits("bo")] == ["c.md"]
    assert "b.md" not in history.opened_file.read_text()


def test_a_damaged_line_is_passed_over(history):
    history.opened(SearchTerms("boiler"), "b.md")
    with history.opened_file.open("a") as file:
        file.write('{"format": 1, "query": "boiler", "id": "x", "at": 3}\n{"format": 1, "query": "boiler"}\n{"for')
    assert history.habits("boiler") == (("b.md", 0.5),)
