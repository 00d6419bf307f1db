"""The passages that answer a question."""

import pytest

from notetui.errors import QueryError
from notetui.search.passages import find_passages
from notetui.search.results import Request

ROUTINE = "Prune the pear tree in February, while it is dormant, and take out any branches that cross."
NOTES = {
    "orchard.md": f"# Orchard\n\n## Planting\n\nDig a wide hole in autumn.\n\n## Pruning\n\n{ROUTINE}\n",
    "copy.md": f"Pruning\n\n{ROUTINE}\n",
    "index.md": "- [[Prune pear]]\n- [[Pear tree]]\n- [Prune a pear tree](https://example.org)\n- https://a.b/pear\n",
    "jobs.md": "1. Oil the shears\n   - [x] Sharpen the saw\n   - [ ] Burn the \x1b[31m clippings\n",
    "Dune.md": "---\nrating: 9\nauthor: Herbert\n---\nSand, and more sand.\n",
    "long.md": "The path goes on. " * 30 + "The lantern hangs by the gate. " + "The path goes on. " * 15,
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES)


def passages(library, query, budget=4000, mode="text"):
    request = Request(query, mode)
    return find_passages(library.search(request), request.view, budget)


def test_a_passage_is_whole_and_comes_once_with_its_source_and_without_lists_of_links(library):
    [found] = passages(library, "prune pear tree").passages
    assert found.text.endswith(ROUTINE)
    [found] = passages(library, "prune pear tree path:orchard.md").passages
    assert str(found) == f"orchard.md:7-9 · Orchard › Pruning · modified {found.date}\nPruning\n\n{ROUTINE}"


def test_lists_keep_their_signs_and_nothing_drives_the_terminal(library):
    printed = str(passages(library, "sharpen saw"))
    assert "1. Oil the shears\n  - [x] Sharpen the saw\n  - [ ] Burn" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize("query", ["herbert", "[rating:>7]"])
def test_properties_are_a_passage(library, query):
    found = passages(library, query).passages[0]
    assert (found.text, found.start_line, found.end_line) == ("rating: 9\nauthor: Herbert", 1, 4)


@pytest.mark.parametrize("query", ['task-done:""', "kind:task saw"])
def test_an_operator_chooses_the_passage(library, query):
    assert [each.path for each in passages(library, query).passages] == ["jobs.md"]


def test_a_budget_too_small_for_the_best_passage_gets_the_words_round_the_match(library):
    found = passages(library, "lantern", 200)
    assert len(str(found)) < 200
    assert (found.passages[0].text[0], found.passages[0].text[-1]) == ("…", "…")
    assert "The lantern hangs by the gate." in str(found)
    with pytest.raises(QueryError, match="200 or more"):
        passages(library, "lantern", 199)


@pytest.mark.parametrize("budget", [200, 333, 1000, 2500])
def test_everything_that_is_printed_is_within_the_budget(sample, budget):
    for query in ("how are refresh tokens rotated", "what should I pack", "bread"):
        assert 100 < len(str(passages(sample, query, budget, "hybrid"))) < budget


def test_a_passage_is_found_by_meaning_alone_and_nothing_where_nothing_answers(sample):
    assert passages(sample, "molluscs eating my seedlings", mode="hybrid").passages[0].path == "garden/Slugs.md"
    found = passages(sample, "who succeeded the pharaoh Akhenaten", mode="hybrid")
    assert (found.verdict, found.passages, "Nothing" in str(found)) == ("weak", [], True)


@pytest.mark.parametrize("budget", [300, 4000])
def test_a_passage_of_a_long_table_carries_its_header(make_library, budget):
    rows = "".join(f"| part{n} | {n * 7} | shelf {n} |\n" for n in range(300))
    library = make_library({"stock.md": f"| Name | Count | Where |\n|---|---|---|\n{rows}"})
    for word in ("part0", "part250"):
        [found] = passages(library, word, budget).passages
        assert (found.text.startswith("Name\tCount\tWhere\n"), found.text.count("Where"), word in found.text) == (
            True,
            1,
            True,
        )
