import pytest

from notetui.errors import QueryError
from notetui.search.operators.advice import on_names
from notetui.search.results import Request, sort_named

NOTES = {
    "a.md": "---\ntitle: Part 10\nrating: 10\nread: 3 March 2024\nby: [Zola, '[[Adams]]']\n---\nbook",
    "b.md": "# part 2\n\nbook [rating:: 7.5]\n\nread:: 2023-12-31\nby:: Émile",
    "c.md": "---\ntitle: Éclair\nrating: n/a\nread: '[[2024-01-15]]'\nby: Moss\n---\nbook",
    "d.md": "---\ntitle: Zest\nrating:\nread: {{date}}\n---\nbook",
    "home.md": "---\ndue: 2030-01-01\n---\n- [x] Paid 📅 2020-01-01\n- [ ] Paint 📅 2999-06-01\n- [ ] Sweep",
    "work.org": "* Plans\n* TODO Someday\n* TODO Send\nDEADLINE: <2024-04-03 Wed>",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES)


@pytest.mark.parametrize(
    ("sort", "order"),
    [
        ("rating", "bacd"),
        (" Rating:DESC", "abcd"),
        ("read:asc", "bcad"),
        ("read:desc", "acbd"),
        ("by", "abcd"),
        ("by:desc", "acbd"),
        ("title", "cbad"),
        ("title:desc", "dabc"),
    ],
)
def test_rows_are_ordered_as_numbers_dates_or_text_and_those_without_come_last(library, ask, sort, order):
    assert ask(library, "book", sort=sort_named(sort)).ids == [f"{name}.md" for name in order]


def test_by_date_a_note_has_its_own_from_wherever_and_a_released_order_can_be_reversed(build, ask):
    library = build({"2021-01-01.md": "a", "b.md": "---\ndate: 2020-01-01\n---\na", "undated.md": "a"})
    assert ask(library, "", sort="date:desc").ids == ["2021-01-01.md", "b.md", "undated.md"]
    assert ask(library, "", sort="newest:desc").ids == ask(library, "", sort="oldest").ids
    assert ask(library, "", sort="modified:desc").ids == ask(library, "", sort="modified").ids


def test_a_task_is_sorted_by_its_own_date_and_a_note_by_its_first(library, ask):
    tasks = ask(library, "kind:task", sort="due").hits
    assert [hit.properties.get("due") for hit in tasks] == [
        ["2020-01-01"],
        ["2024-04-03"],
        ["2030-01-01"],
        ["2999-06-01"],
        None,
    ]
    assert ask(library, "", sort="due").ids[:2] == ["home.md", "work.org"]


@pytest.mark.parametrize(
    ("query", "snippets"),
    [
        ("kind:task [due:<2025]", {"Paid", "Send"}),
        ("kind:task [due:2030-01-01]", {"Sweep"}),
        ("kind:task -[due]", {"Someday"}),
        ("kind:task task-todo:[due:<2025]", {"Send"}),
        ("task-todo:[due:<2025]", {"Send"}),
        ("[due:>2500]", {"Paint"}),
        ("[due:/^2999/]", {"Paint"}),
        ("[rating:7.5]", {"rating:"}),
    ],
)
def test_a_task_has_its_own_properties_or_its_notes_and_a_note_has_its_tasks(library, ask, query, snippets):
    assert {hit.snippet.removeprefix("TODO ").split()[0] for hit in ask(library, query).hits} == snippets


def test_a_property_that_no_note_has_is_named_with_the_nearest(library, ask):
    with pytest.raises(QueryError, match="The nearest: rating"):
        ask(library, "book", sort="ratng")
    assert "No note has the property" in ask(library, "book", sort="scheduled").warnings[0]
    [notice] = on_names(["due", "raed"], library.search(Request("book", "text")).text)
    assert "'raed'. The nearest: read" in notice.text


@pytest.mark.parametrize(
    ("query", "sort", "said"),
    [
        ("book", "rating", "as numbers. Its other values come after those: 'n/a'."),
        ("[rating:>1]", "relevance", "leaves out the other values of rating: 'n/a'."),
        ("[by:>1]", "relevance", "[rating]"),
    ],
)
def test_values_that_cannot_be_compared_are_named(library, ask, query, sort, said):
    [warning] = ask(library, query, sort=sort).warnings
    assert said in warning


@pytest.mark.parametrize(("sort", "said"), [("oldest", "oldest first"), ("rating:desc", "sorted by rating:desc")])
def test_a_listing_says_in_what_order_it_is(library, ask, sort, said):
    assert ask(library, "[rating]", sort=sort).understood == f"{said} · only [rating]"
