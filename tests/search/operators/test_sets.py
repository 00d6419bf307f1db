"""Which rows each operator chooses."""

from contextlib import suppress
from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notetui.errors import Abandoned, QueryError
from notetui.query import FILTER_NAMES
from notetui.search.operators import confirming
from notetui.search.results import MODES, Request

SETS = [
    ("task-todo:plumber", "open agenda outline"),
    ("task-done:plumber", "done"),
    ("task:(plumber -ring -pay)", "agenda outline"),
    ("task:(sweep OR receipt)", "agenda done"),
    ("task:(plumber gutter)", ""),
    ('task-done:""', "done agenda"),
    ('task-todo:"" tag:home', "open"),
    ("task:#urgent", "open"),
    ("task:(#urgent plumber)", ""),
    (r"task-todo:/\d:\d\d/", "open"),
    ("task:dune", "open"),
    ('+plumber -task:""', "prose"),
    ("line:(flour sugar)", "Cake"),
    ("line:(flour yeast)", ""),
    ('line:"flour and sugar"', "Cake"),
    ("line:(mixing sug*)", "Cake"),
    ("line:(flour -sugar -sift)", "recipe"),
    ("line:(sugar NEAR/1 flour)", "Cake"),
    ("line:(sugar NEAR/0 flour)", ""),
    ("line:(sugar NEAR/0 mix)", ""),
    ("line:((yeast OR beat) eggs)", "Cake"),
    ("line:(dune read)", "open"),
    ("line:(status draft)", "Emma"),
    ("line:(flour file:cake)", "Cake"),
    ("+flour -line:(flour sugar)", "recipe"),
    ("block:(flour yeast)", "recipe"),
    ("block:(plumber gutter)", ""),
    ("section:(flour eggs)", "Cake"),
    ("section:(dough yeast)", "recipe"),
    ("section:(glaze eggs)", "recipe"),
    ("section:(line:(flour sugar) eggs)", "Cake"),
    ("section:(block:(flour yeast) eggs)", ""),
    ("file:RECIPE", "recipe"),
    ("file:.org", "agenda"),
    ("file:pages", ""),
    ("file:(bread -cake OR c*.md)", "recipe"),
    ("file:c*.md", "Cake"),
    ("match-case:Turkey", "trip"),
    ("match-case:turkey", "trip lunch"),
    ("match-case:IT", ""),
    ('match-case:"New York"', "trip"),
    ("match-case:Tur*", "trip"),
    ("match-case:Batter", "Cake"),
    ("title:match-case:batter", ""),
    ("line:(match-case:turkey flew)", ""),
    ("ignore-case:TURKEY", "trip lunch"),
    (r"/\d{3}-\d{4}/", "call"),
    ('regex:"colou?r"', "call"),
    ('match-case:regex:"colou?r"', ""),
    ("regex:COLOU?R", ""),
    ("ignore-case:/COLOU?R/ /COLOU?R/i", "call"),
    ("/^## /", "recipe"),
    (r"/flour\.\s+Add/", ""),
    ("path:(pages OR done.md) -/^- todo /", "done"),
    (r"path:/\d{4}-\d{2}-\d{2}/", "call"),
    ("file:/^(cake|emma)/ title:/^bat+/", "Cake"),
    ("tag:/^wor/", "Emma"),
    ("links:/^du/", "open"),
    ("tag:(#work OR #home)", "open Emma"),
    ("tag:(home urgent) path:(pages OR open.md)", "open"),
    ("tag:(work home)", ""),
    ("path:/e*.md", ""),
    ("path:e*.md", "Emma"),
    ("path:*/genre/", "Emma"),
    ("[rating:>7]", "Dune"),
    ("[rating:<=7]", "Emma"),
    ("[rating:7]", "Emma"),
    ("[rating:>5 <8]", "Emma"),
    ("[finished:<2025-01-01]", "Emma"),
    ("[finished:<=2025-03-01]", "Dune Emma"),
    ("[finished:>2025-03-01]", ""),
    ("[finished:>2025-03-01T12:00]", "Dune"),
    ("[finished:>2024]", "Dune"),
    ("[finished:2025-03-01] OR [finished:2024-11-20]", "Dune Emma"),
    ("[Status]", "Dune Emma"),
    ("[by:null]", "Emma"),
    ("[by:herbert]", "Dune"),
    ("[by:herb]", ""),
    ("[status:draft OR in review]", "Dune Emma"),
    ("[status:(review NOT draft)]", "Dune"),
    ('[status:"review"]', ""),
    ("[status:-draft]", "Dune"),
    ("[status:review -in]", ""),
    ("task-done:/./", "done agenda"),
    ("[status:/^dra/]", "Emma"),
    ("[by OR status:draft]", "Emma"),
    ("links:Dune", "open"),
    ('links:"frank-herbert"', "Dune"),
]


def names(ids):
    return sorted(PurePosixPath(id).stem.split()[-1] for id in ids)


@pytest.mark.parametrize(("query", "found"), SETS)
def test_the_notes_that_an_operator_chooses(library, ask, query, found):
    assert names(ask(library, query).ids) == sorted(found.split())


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "query", ["task-todo:plumber", "line:(flour sugar)", "match-case:Turkey", r"/\d{4}$/ OR sand", "kind:task task:pay"]
)
def test_every_ranking_keeps_to_the_same_set(library, ask, query, mode):
    assert set(ask(library, f"{query} weather", mode).ids) == set(ask(library, query).ids) != set()


@pytest.mark.parametrize(
    ("query", "first"), [("/usr/bin/", "lunch.md"), ("[sic]", "lunch.md"), ("line: yeast", "Bread recipe.md")]
)
def test_what_only_looks_like_an_operator_is_text(library, ask, query, first):
    page = ask(library, query)
    assert (page.ids[0], "only" in page.understood) == (first, False)


def test_each_task_is_a_row_that_says_whether_it_is_done(library, ask):
    assert ask(library, "kind:task").total == 8
    top = ask(library, "kind:task gutter").top
    assert (top.kind, top.done, top.path, top.line) == ("task", False, "open.md", 4)
    assert [hit.to_dict()["done"] for hit in ask(library, 'kind:task task-done:""').hits] == [True, True]
    assert "done" not in ask(library, "sand").top.to_dict()


@pytest.mark.parametrize(
    ("query", "lines"),
    [
        ("kind:task task-todo:plumber tag:home", [3]),
        (r"kind:task /\d/ path:open.md", [5]),
        ("kind:task task:#urgent", [4]),
        ("kind:task title:outline", [1]),
        ("kind:task match-case:Ring", [3]),
        ("kind:observation task-done:plumber", [2]),
        ("-kind:note -kind:relation path:done.md", [2]),
        ("category:/^fa/", [2]),
    ],
)
def test_operators_choose_among_rows_that_are_not_notes(library, ask, query, lines):
    assert [hit.line for hit in ask(library, query).hits] == lines


def test_tasks_leave_the_ids_of_observations_alone(library, ask):
    assert ask(library, "category:fact").ids == ["done.md#^1"]


def test_a_task_is_found_by_its_own_meaning(library, ask):
    assert ask(library, "kind:task leaves blocking the roof drain", "vector").top.line == 4


@pytest.mark.parametrize(
    ("query", "warning"),
    [
        ("path:genre", "The nearest: path:shelf/genre/"),
        ("path:shelf/genre/Em", "path:shelf/genre/Emma.md"),
        ("tag:wrok", "The nearest: tag:work"),
        ("type:zebra", "The commonest: type:note"),
        ("file:recipie", "Nothing has file:recipie"),
        ("[status:drat]", "The nearest: [status:Draft]"),
        ("[ratng:>7]", "no note has that property. The nearest: [rating]"),
        ("path:*.pdf", "Nothing has path:*.pdf"),
        ("path:[a", "Nothing has path:"),
        ("links:Nowhere", "No note links to Nowhere"),
        ("[/^stat/:draft]", "can't be a pattern"),
        ("/sand/", 'regex:"sand"'),
    ],
)
def test_what_finds_nothing_says_what_would(library, ask, query, warning):
    assert warning in " ".join(ask(library, query).warnings)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('regex:"(open"', r"character 1: this \( is never closed"),
        ("[rating:>high]", "numbers or dates"),
        (" ".join(f"*a{n}*" for n in range(300)), "300 wildcards"),
        (" AND ".join(f"the NEAR/{200 - n} the" for n in range(100)), "too slow"),
    ],
    ids=["pattern", "comparison", "wildcards", "near"],
)
def test_what_cannot_be_answered_is_refused_with_the_reason(library, ask, query, message):
    with pytest.raises(QueryError, match=message):
        ask(library, query)


def test_one_near_chained_a_hundred_times_is_answered(library, ask):
    assert ask(library, " NEAR/200 ".join(["the"] * 100)).ids == ask(library, "the NEAR/200 the").ids != []


@pytest.mark.parametrize(
    "query",
    [r'regex:"(\d{3}|[a-z]+)"', r"line:(/(\d+)/ regex:(a|b)c)", "[rating:>=7] task-todo:(a OR b) links:[[Dune]]"],
)
def test_an_operator_that_is_half_typed_is_no_error(library, ask, query):
    assert all(ask(library, query[:length], typing=True).total >= 0 for length in range(len(query) + 1))


PIECES = [
    *'"()[]*-:,/\\ +?^<é\0',
    *(f"{name}:" for name in FILTER_NAMES),
    *("[status", "[rating:", "null", " OR ", " NOT ", " NEAR ", "flour", "7", "kind:task ", "&&", "租", "\ud800"),
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), st.booleans())
def test_any_mix_of_operators_gives_an_answer_or_an_error_that_is_ours(library, ask, query, typing):
    with suppress(QueryError):
        for hit in ask(library, query, typing=typing).hits:
            assert all(0 <= start < end <= len(hit.snippet) for start, end in hit.highlights)


def test_a_pattern_that_runs_too_long_is_an_error(library, ask, monkeypatch):
    monkeypatch.setattr(confirming, "_SECONDS", -1)
    with pytest.raises(QueryError, match="runs too long"):
        ask(library, "/slow+/")


@pytest.mark.parametrize("query", ["/past+/", "line:(the plumber)"])
def test_a_search_that_was_typed_past_stops_and_leaves_nothing_behind(library, query):
    calls = iter([False, False])
    with pytest.raises(Abandoned):
        library.search(Request(query, "text"), lambda: next(calls, True))
    assert library.page(Request(query, "text")).understood


def test_why_not_names_the_operator_that_shut_a_note_out(library, explain):
    found = explain(library, Request(r"line:(flour sugar) /\w/ [rating]"), "Bread recipe.md")
    assert found.absent["hybrid"] == "shut out by line:(flour AND sugar), and by [rating]"


def test_patterns_and_scopes_see_an_edit(make_library, write, ask, monkeypatch):
    monkeypatch.setattr("notetui.search.operators.scanning._BYTES", 16)
    library = make_library({"a.md": "one two\n" + "filler\n" * 9 + "last 1", "b.md": "one\ntwo", "c.md": ""})
    assert (ask(library, r"/t \d$/").ids, ask(library, "line:(one two)").ids) == (["a.md"], ["a.md"])
    write(library.notes, {"a.md": "one", "b.md": "two one\nlast 2"})
    library.sync(vectors=False)
    assert (ask(library, r"/t \d$/").ids, ask(library, "line:(one two)").ids) == (["b.md"], ["b.md"])


@pytest.mark.parametrize("query", ['regex:"master paid 5 \\* 3"', 'line:(regex:"master paid")'])
def test_a_pattern_matches_a_document_as_it_reads(make_library, ask, query):
    library = make_library({"a.html": "<p>First.</p><p>The <b>master</b> paid 5 * 3.</p>", "b.md": "**master** paid"})
    page = ask(library, query)
    assert (page.ids, page.top.line, page.top.snippet) == (["a.html"], 3, "The master paid 5 * 3.")


def test_a_number_may_have_commas_between_its_thousands(make_library, ask):
    library = make_library({"dear.md": '---\nprice: "1,200"\n---\nOak.', "cheap.md": "---\nprice: 90\n---\nPine."})
    assert ask(library, "[price:>1000]").ids == ask(library, "[price:1200]").ids == ["dear.md"]
