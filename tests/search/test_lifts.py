import os
import time
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notetui.errors import NotetuiError
from notetui.search.lexical.ranking import POOL
from notetui.search.lifts import Lift
from notetui.search.lifts.ranking import Scale, lifted
from notetui.search.results import MODES, Request
from notetui.search.rows import Ranking, Row
from notetui.settings import Settings

pytestmark = pytest.mark.usefixtures("one_model")
TODAY = date.today()
MARCH = date(TODAY.year - 3, 3, 12)
ANY_MODE = pytest.mark.parametrize("mode", MODES)


def ago(days):
    return TODAY - timedelta(days)


def library_of(build, notes, vectors=True, **tables):
    """`notes` are {name: (date, text)}, or with a day of last change after those."""
    library = build({name: f"---\ndate: {day}\n---\n{text}\n" for name, (day, text, *_) in notes.items()}, **tables)
    for name, (day, _, *changed) in notes.items():
        moment = time.mktime((changed[0] if changed else day).timetuple()) + 3600
        os.utime(library.file(name), (moment, moment))
    library.sync(vectors=vectors)
    return library


def with_settings(library, **tables):
    other = library.tuned(Settings().changed(tables, "test").ranking)
    other.settings = Settings().changed(tables, "test")
    return other


@pytest.fixture(scope="module")
def house(build):
    return library_of(
        build,
        {
            "Archive/Plumber.md": (ago(400), "The plumber came last week. A good plumber, and cheap. Part PX-7731."),
            "leak.md": (ago(7), "The plumber fixed the leak under the sink."),
            "quote.md": (MARCH, "A plumber gave a quote for the bathroom and the kitchen."),
            "walk.md": (ago(7), "A long walk by the river."),
            "saying.md": (ago(500), "It rained all last week."),
            "bread.md": (ago(600), "Rye bread needs a sour starter.", ago(7)),
            "cake.md": (ago(700), "Rye cake, with rye flakes."),
            "Last Week Tonight.md": (ago(800), "A show."),
            "parts.md": (ago(40), "Spare parts for the boiler: PX and 7731 are in the catalogue."),
        },
    )


@ANY_MODE
@pytest.mark.parametrize("query", ["what did I write last week about the plumber", "plumber last week"])
def test_a_time_in_plain_words_lifts_the_notes_of_then_and_shuts_none_out(house, ask, mode, query):
    page = ask(house, query, mode)
    assert page.top.id == "leak.md"
    assert page.top.components.shares["time"] > 0
    assert {"Archive/Plumber.md", "quote.md"} <= set(page.ids)
    monday = ago(7 + TODAY.weekday())
    assert f"lift last week ({monday}..{monday + timedelta(6)})" in page.understood
    assert (page.warnings, page.verdict) == ([], "unchecked" if mode == "text" else "match")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("in Febuary", "in february"),
        ("yesteday?", "yesterday"),
        ("last-week", "last week"),
        ("mid-May 2024", "May 2024"),
    ],
)
def test_a_time_may_have_a_slip_or_a_hyphen(house, typed, meant):
    one, other = (house.search(Request(f"plumber {each}", "text")).query.time for each in (typed, meant))
    assert one.period == other.period


def test_a_real_word_is_no_slip_for_a_time(house, ask):
    assert "lift" not in ask(house, "plumber on sundae").understood


def test_literal_turns_it_off(house, ask):
    page = ask(house, "plumber last week", literal=True)
    assert (page.top.id, "lift" in page.understood) == ("Archive/Plumber.md", False)
    assert not any("time" in hit.components.shares for hit in page.hits)


def test_the_words_of_a_time_are_not_scored_but_a_note_that_has_them_is_found(house, ask):
    page = ask(house, "plumber last week")
    assert "walk.md" not in page.ids
    assert page.hits[page.ids.index("saying.md")].components.text == 0


def test_a_month_that_no_note_names_is_not_corrected_or_missed(house, ask):
    page = ask(house, f"plumber in March {MARCH.year}")
    assert (page.top.id, page.warnings) == ("quote.md", [])


def test_a_month_without_a_year_may_be_of_any_year(house, ask):
    page = ask(house, "plumber in March")
    assert page.hits[page.ids.index("quote.md")].components.shares["time"] > 0


def test_a_note_that_was_only_changed_then_is_lifted_too(house, ask):
    assert (ask(house, "rye").ids, ask(house, "rye last week").ids[:2]) == (
        ["cake.md", "bread.md"],
        ["bread.md", "cake.md"],
    )


@ANY_MODE
@pytest.mark.parametrize("query", ["last week", "what did I write last week"])
def test_a_time_alone_gives_the_notes_of_then(house, ask, mode, query):
    page = ask(house, query, mode)
    assert set(page.ids[:3]) == {"leak.md", "walk.md", "bread.md"}
    assert "saying.md" in page.ids
    assert (page.warnings, page.verdict) == ([], "unchecked" if mode == "text" else "match")


@pytest.mark.parametrize("mode", ["text", "hybrid"])
def test_a_title_keeps_its_words_of_time(house, ask, mode):
    assert ask(house, "last week tonight", mode).top.id == "Last Week Tonight.md"
    assert ask(house, "last week ton", mode, typing=True).top.id == "Last Week Tonight.md"


def test_a_time_that_no_note_names_is_not_said_to_be_lacking(house, ask):
    assert ask(house, "yesterday").warnings == []


def test_what_looks_like_a_filter_is_text_where_a_note_has_it(make_library, ask):
    library = make_library({"svelte.md": "Use `on:click` on the button.", "other.md": "Click on it."})
    assert ask(library, "on:click").top.id == "svelte.md"
    assert "svelte.md" in ask(library, "on:cli", typing=True).ids
    with pytest.raises(NotetuiError, match="on:junk is not a date"):
        ask(library, "on:junk")


@pytest.mark.parametrize("mode", ["text", "hybrid"])
@pytest.mark.parametrize(("typed", "first"), [("pl", "quote.md"), ("plumber", "Archive/Plumber.md")])
def test_a_habit_passes_a_title_that_begins_like_the_query_but_not_one_that_is_it(house, ask, mode, typed, first):
    assert ask(house, typed, mode, typing=True).top.id == "Archive/Plumber.md"
    page = ask(house, typed, mode, typing=True, habits=(("quote.md", 0.5),))
    assert (page.top.id, "quote.md" in page.ids[:2]) == (first, True)


def test_a_pasted_sentence_names_no_time(house, ask):
    page = ask(house, "the plumber came last week")
    assert (page.top.id, "lift" in page.understood) == ("Archive/Plumber.md", False)


def test_filters_still_bind(house, ask):
    assert ask(house, "last week path:Archive").ids == ["Archive/Plumber.md"]


@pytest.mark.parametrize("mode", ["text", "hybrid"])
def test_an_exact_match_keeps_its_lead_over_every_lift(house, ask, mode):
    library = with_settings(house, ranking={"recency": 5}, folder_weights={"Archive/": 0.01, "parts.md": 50})
    page = ask(library, "PX-7731", mode, habits=(("parts.md", 1.0),))
    assert page.ids[:2] == ["Archive/Plumber.md", "parts.md"]
    assert {"habit", "recency", "folder"} <= page.hits[1].components.shares.keys()


@ANY_MODE
def test_a_weight_under_one_sinks_a_note_in_every_ranking(house, ask, mode):
    assert ask(house, "cheap plumber", mode).top.id == "Archive/Plumber.md"
    page = ask(with_settings(house, folder_weights={"Archive/": 0.1}), "cheap plumber", mode)
    assert page.top.id != "Archive/Plumber.md"
    assert page.hits[page.ids.index("Archive/Plumber.md")].components.shares["folder"] < 0
    assert "folder" not in page.top.components.shares


def test_a_weight_that_fits_no_note_is_named_in_a_warning(house, ask):
    weights = {"Archive/": 0.1, "Archiv/": 0.1, "[Draft*": 0.1}
    [warning] = ask(with_settings(house, folder_weights=weights), "plumber").warnings
    assert "no note fits 'Archiv/', '[Draft*'." in warning
    for notes, count in ((house.notes, 1), (house.notes / "elsewhere", 0)):
        library = with_settings(house, notes=str(notes), folder_weights={"Archiv/": 0.1})
        assert len(ask(library, "plumber").warnings) == count


def test_the_longest_pattern_that_fits_gives_the_weight(house, ask):
    page = ask(with_settings(house, folder_weights={"cake.md": 0.5, "*.md": 2}), "rye flour")
    ratios = {hit.id: hit.score / hit.components.text for hit in page.hits}
    assert ratios == pytest.approx({"bread.md": 2, "cake.md": 0.5}, abs=1e-4)


@pytest.mark.parametrize("weights", [{"a/": -1}, {"a/": "low"}, {"a": {"md": 2}}, 3])
def test_a_weight_must_be_a_number(weights):
    with pytest.raises(NotetuiError, match="folder_weights must be a table of paths in quotes and numbers"):
        Settings().changed({"folder_weights": weights}, "config")


@ANY_MODE
def test_recency_gives_newer_notes_more(house, ask, mode):
    page = ask(with_settings(house, ranking={"recency": 0.5}), "cheap plumber", mode)
    shares = {hit.id: hit.components.shares for hit in page.hits}
    gains = [shares[id]["recency"] / sum(shares[id].values()) for id in ("leak.md", "Archive/Plumber.md", "quote.md")]
    assert 1 / 3 > gains[0] > gains[1] > gains[2] > 0


def test_a_title_in_a_sunk_folder_loses_to_a_note_that_has_the_word_too(house, ask):
    library = with_settings(house, folder_weights={"Archive/": 0.1})
    assert [ask(library, "plumber", mode).ids.index("Archive/Plumber.md") for mode in ("text", "hybrid")] == [2, 2]


def test_without_a_lift_the_ranking_is_the_very_same(house):
    search = house.search(Request("plumber", "text"))
    assert search.ranking(search.request.view) is search.by_words.ranking


def test_an_explanation_gives_each_lift_and_its_reason(house, explain):
    lines = "\n".join(explain(house, Request("plumber last week"), "leak.md").lines())
    assert lines.count("for its date = 3.00 × its score, since its date is in") == 3


@pytest.fixture(scope="module")
def crowd(build):
    """One note on the subject, behind more than a pool of better ones."""
    notes = {f"Old/{n}.md": (ago(300 + n), f"Boiler pressure {n}") for n in range(POOL + 30)}
    return library_of(build, notes | {"new.md": (ago(7), "A busy day. Looked at the boiler, then at its pressure.")})


@ANY_MODE
@pytest.mark.parametrize(
    ("query", "tables", "habits"),
    [
        ("boiler pressure last week", {}, ()),
        ("boiler pressure", {"folder_weights": {"Old": 0.1}}, ()),
        ("boiler pressure", {"folder_weights": {"new.md": 9}}, ()),
        ("boiler pressure", {"ranking": {"recency": 100}}, ()),
        ("boiler pressure", {}, (("new.md", 0.9), ("gone.md", 0.5))),
    ],
)
def test_a_lifted_note_is_found_beyond_the_pool_and_pages_make_one_order(crowd, ask, mode, query, tables, habits):
    assert "new.md" not in dict(crowd.order(Request("boiler pressure", mode), POOL))
    library = with_settings(crowd, **tables)
    pages = [ask(library, query, mode, habits=habits, page=number, page_size=3) for number in (2, 1)]
    whole = with_settings(crowd, **tables).order(Request(query, mode, habits=habits), 1000)
    assert [id for id, _ in whole[:6]] == pages[1].ids + pages[0].ids
    assert [score for _, score in whole] == sorted(dict(whole).values(), reverse=True)
    assert len(whole) == pages[0].total
    assert "new.md" in dict(whole[: POOL // 2] if "ranking" in tables else whole[:1])


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(0, 2), *[st.floats(0, 0.99)] * 3, st.floats(-1, 3)), min_size=1, max_size=25),
    st.booleans(),
)
def test_any_lifts_give_each_row_once_in_order_with_exact_matches_first(crowd, drawn, can_look_up):
    catalogue = crowd.search(Request("", "text")).text.catalogue
    notes = {catalogue.row(position): each for position, each in enumerate(drawn)}
    rows = {note: Row(note, 0.0, {}).with_shares(exact=each[0], text=each[1]) for note, each in notes.items()}

    def lift(name, basis, column):
        gains = {note: each[column] for note, each in notes.items() if abs(each[column]) > 0.3}
        return Lift(name, basis, lambda note: gains.get(note, 0.0), max([0, *gains.values()]), gains, str, True)

    look_up = (lambda wanted: {note: rows[note] for note in wanted}) if can_look_up else None
    ranking = Ranking(sorted(rows.values(), key=lambda row: -row.score), len(rows))
    lifts = [lift("folder", "all", 4), lift("time", "own", 2), lift("habit", "best", 3)]
    found = list(lifted(ranking, lifts, Scale(lambda row: row.shares["exact"], 1.0, 1.0, look_up=look_up), catalogue))
    assert sorted(row.address for row in found) == sorted(rows)
    for order in ([row.score for row in found], [notes[row.address][0] > 0 for row in found]):
        assert order == sorted(order, reverse=True)


def test_rows_of_items_take_the_lifts_of_their_notes(build, ask):
    notes = {"a.md": (ago(400), "- [idea] new taps"), "b.md": (ago(7), "- [idea] new taps for the bath")}
    page = ask(library_of(build, notes, vectors=False), "kind:observation taps last week")
    assert [hit.path for hit in page.hits] == ["b.md", "a.md"]


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("on:last-week", ["leak.md", "walk.md"]),
        (f"date:{MARCH:%Y-%m}", ["quote.md"]),
        (f"on:{MARCH}", ["quote.md"]),
        (f"on:{MARCH + timedelta(1)}", []),
        ("modified:7d", ["leak.md", "walk.md", "bread.md"]),
        ("modified:6d", []),
        ("modified:41d..8d", ["parts.md"]),
        ("rye -modified:30d", ["cake.md"]),
    ],
)
def test_filters_keep_to_a_date_or_a_last_change(house, ask, query, ids):
    assert ask(house, query).ids == ids


def test_the_last_changed_come_first_by_that_sort_and_on_the_empty_prompt(house, ask):
    page = ask(house, "rye OR boiler", sort="modified")
    assert [(hit.id, hit.modified) for hit in page.hits][:2] == [("bread.md", str(ago(7))), ("parts.md", str(ago(40)))]
    page = ask(house, "", typing=True)
    assert (page.ids[:4], page.understood) == (["leak.md", "walk.md", "bread.md", "parts.md"], "last changed first")
    assert ask(house, "", typing=True, filters="path:Archive").ids == ["Archive/Plumber.md"]


def test_a_date_in_the_text_is_found_by_its_words_however_it_is_written(build, ask):
    written = ["2024-06-30", "June 30th, 2024", "30 Jun 2024", "30.06.2024", "2024-06-03", "30 June 2023"]
    notes = {f"{n}.md": (date(2021, 1, 10), f"The lease ends on {day}.") for n, day in enumerate(written)}
    library, found = library_of(build, notes, vectors=False), {"0.md", "1.md", "2.md", "3.md"}
    assert set(ask(library, "30 June 2024").ids) == found
    assert set(ask(library, "lease on June 30 2024").ids[:4]) == found
