"""What a row shows: its snippet, its line, and what kind of thing it is."""

import pytest

from notetui.search.results import MODES, Request

TEA = """---
title: Tea
see: "[[Kettle]]"
origin: Assam
---
Unlike [[Coffee|the other drink]], it forgives. Not a link: `[[Code]]`.

- [method] Steep green leaves for two minutes #brewing (from the tin)
- [fact] The timer calls ring()
- [ ] Buy more
- needs [[Teapot]] (any size)
"""
FILLER = "Nothing of interest stands on this line.\n"


@pytest.fixture(scope="module")
def library(build):
    notes = {
        "Tea.md": TEA,
        "Oven.md": "---\ntags: kitchen\n---\n- [fact] It runs hot\n",
        "log.md": f"# Log\n\nA fox.\n{FILLER * 30}## Night\n\nThe   fox\tchased a hare.\n{FILLER * 30}A hare.\n",
        "wide.md": f"{'padding ' * 200}the lynx slept {'padding ' * 200}",
        "Emptiness.md": "",
    }
    return build(notes, vectors=True)


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


def test_the_snippet_is_where_most_of_the_query_is(library, ask):
    hit = ask(library, "hares foxes").top
    assert (hit.line, hit.heading, marked(hit)) == (36, "Night", ["fox", "hare"])
    assert hit.snippet.startswith("The fox chased a hare.")


def test_a_long_line_is_cut_at_words_on_both_sides(library, ask):
    hit = ask(library, "lynx").top
    assert marked(hit) == ["lynx"]
    assert hit.snippet.startswith("…padding ")
    assert hit.snippet.endswith(" padding…")
    assert len(hit.snippet) < 320


def test_a_match_in_the_front_matter_is_shown_there(library, ask):
    hit = ask(library, "assam").top
    assert (hit.line, marked(hit)) == (4, ["Assam"])


def test_a_note_that_is_only_front_matter_shows_its_properties(make_library, ask):
    library = make_library({"Dune.md": "---\nrating: 7\ngenre:\n  - '[[sand]]'\n  - '[[Melange|spice]]'\n---\n"})
    assert ask(library, "dune").top.snippet == "rating: 7 · genre: sand, spice"


def test_a_common_word_is_still_seen_beside_a_rare_one_far_down(make_library, ask):
    hit = ask(make_library({"a.md": "cache filler line\n" * 500 + "cache eviction policy"}), "cache eviction").top
    assert (hit.line, marked(hit)) == (501, ["cache", "eviction"])


def test_a_match_in_the_title_shows_how_the_note_begins(library, ask):
    hit = ask(library, "log").top
    assert (hit.line, hit.snippet[:6]) == (3, "A fox.")
    assert ask(library, "emptiness").top.snippet == ""


def test_the_words_of_a_phrase_are_marked_only_where_they_form_it(library):
    text = "the fox, the hare; the fox chased"
    assert library.search(Request('"the hare"')).highlights(text) == [(9, 17)]
    assert library.search(Request("fox -hare cha*")).highlights(text) == [(4, 7), (23, 26), (27, 33)]


def test_a_note_is_one_row_and_says_which_observation_matched(library, ask):
    page = ask(library, "steep timer")
    assert (page.ids, page.top.kind) == (["Tea.md"], "note")
    assert ask(library, "steep").top.category == "method"


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("kind:observation", 3),
        ("category:FACT", 2),
        ("-category:fact", 1),
        ("category:fact tag:kitchen", 1),
        ("kind:relation", 3),
        ("kind:note,relation path:Tea.md", 4),
        ("kind:observation -timer", 2),
        ("kind:note", 5),
        ("kind:observation title:tea", 2),
        ("kind:observation -title:tea", 1),
    ],
)
def test_how_many_rows_each_kind_has(library, ask, query, count):
    assert ask(library, query).total == count


@pytest.mark.parametrize("mode", MODES)
def test_an_observation_is_a_row_matched_by_its_own_words(library, ask, mode):
    hit = ask(library, "steep leaves kind:observation", mode).top.to_dict()
    assert {name: hit[name] for name in ("kind", "category", "context", "line", "path", "title")} == {
        "kind": "observation",
        "category": "method",
        "context": "from the tin",
        "line": 8,
        "path": "Tea.md",
        "title": "Tea",
    }
    assert library.note(hit["id"]).id == "Tea.md"


def test_an_observation_is_found_by_meaning_and_can_be_reranked(library, ask):
    assert ask(library, "how long to infuse kind:observation", "hybrid", rerank=True).top.category == "method"


@pytest.mark.parametrize(
    ("word", "relation", "shown"),
    [("Teapot", "needs", "(any size)"), ("Coffee", "links_to", "Unlike"), ("Kettle", "links_to", "see:")],
)
def test_a_relation_is_a_row_with_its_type_and_target(library, ask, word, relation, shown):
    [hit] = ask(library, f"kind:relation {word}").hits
    assert (hit.relation, hit.target) == (relation, word)
    assert shown in hit.snippet
