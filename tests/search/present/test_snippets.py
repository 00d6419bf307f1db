"""Which sentences of a note are shown."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from notetui.search.present.snippets import snippet
from notetui.search.results import Request
from notetui.sources.flows import sections_of
from notetui.sources.markdown.flow import flow_of

FILLER = "Nothing of interest is said in this sentence, which only takes up room. "
NOTES = {
    "mill.md": f"{FILLER * 3}The mill stands by the weir. {FILLER * 3}"
    "In the hard winter of 1843, after Dr. A. Finch had bought it for e.g. Storage, the mill\nburned down and was "
    f"never built again. {FILLER * 3}",
    "pronoun.md": f"Grebes are born in the reeds. {FILLER * 3}Otters live in holts under the roots of old trees along "
    f"the whole bank of the river. They are born in early spring, mostly two or three at a time. {FILLER * 3}",
    "house.md": f"The keys hang by the thermostat.\n\n## Bins\n\n{FILLER * 9}\n\n## Thermostat\n\n"
    "Hold the left button.",
    "howto.md": f"{FILLER}\n\nTo see which ports are open on the machine, whoever has opened them, run this:\n\n"
    "```sh\nlsof -i -P\n```\n",
    "list.md": "- tent pegs\n- a mallet\n\n## Food\n\noats",
    "two.md": f"A heron may eat a vole now and then. {FILLER * 5}Each heron will eat a pound of fish a day, in summer.",
    "link.md": "Ask the [harbour office](https://moorings.example.org/desk) for a berth.",
    "code.md": f"{FILLER}Call getUserMedia first. {FILLER}Her résumé is here.",
    "huge.md": f"{FILLER * 4000}Quinces ripen in October. {FILLER * 40}This room takes interest. "
    "Мы едим айву. Crème is added.",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES)


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


def test_the_sentence_is_whole_though_it_is_wrapped_and_has_abbreviations(library, ask):
    hit = ask(library, "when did the mill burn down").top
    assert hit.snippet.startswith("In the hard winter of 1843")
    assert hit.snippet.endswith("the mill burned down and was never built again.")
    assert (ask(library, "burned").top.line, marked(hit)) == (2, ["mill", "burned", "down"])


def test_a_sentence_gains_by_the_words_of_the_one_before(library, ask):
    shown = ask(library, "when are otters born").top.snippet
    assert "They are born in early spring" in shown
    assert "Grebes" not in shown


def test_a_heading_beats_a_passing_mention_and_is_shown_with_what_follows(library, ask):
    hit = ask(library, "thermostat").top
    assert (hit.heading, hit.snippet) == ("Thermostat", "Thermostat · Hold the left button.")


def test_a_sentence_that_ends_in_a_colon_brings_what_it_announces(library, ask):
    assert ask(library, "open ports").top.snippet.endswith("run this: lsof -i -P")


def test_a_short_item_goes_on_into_the_next_but_not_into_another_section(library, ask):
    assert ask(library, "pegs").top.snippet == "tent pegs · a mallet"


def test_two_sentences_that_answer_equally_well_are_both_shown(library, ask):
    shown = ask(library, "what does a heron eat").top.snippet
    assert ("a vole" in shown, " … " in shown, "pound of fish" in shown) == (True, True, True)


def test_a_word_behind_a_link_is_shown_after_its_sentence(library, ask):
    hit = ask(library, "moorings").top
    assert hit.snippet.startswith("Ask the harbour office for a berth. (https://moorings")
    assert marked(hit) == ["moorings"]


@pytest.mark.parametrize(("query", "word"), [("media", "getUserMedia"), ("resume", "résumé")])
def test_a_part_of_a_word_and_a_word_with_accents_are_marked(library, ask, query, word):
    assert marked(ask(library, query).top) == [word]


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("interest in quinces", "Quinces ripen"),
        ('"room takes interest"', "This room takes"),
        ("айву", "Мы едим айву"),
        ("creme", "Crème is"),
    ],
)
def test_the_match_is_found_at_the_end_of_a_huge_note(library, ask, query, shown):
    assert shown in ask(library, f"{query} path:huge.md").top.snippet


def test_little_of_a_huge_note_is_read(library):
    marks = library.search(Request("interest in quinces")).finder.roughly(library.note("huge.md").prose)
    assert len(marks) < 200


def test_the_nearest_passage_is_shown_where_the_note_has_little_of_the_query(library):
    note, finder = library.note("house.md"), library.search(Request("keys for adjusting central heating")).finder
    nearest = (note.prose.index("Thermostat"), len(note.prose))
    assert snippet(note, finder).text.startswith("The keys hang")
    assert snippet(note, finder, nearest).text.startswith("Thermostat")


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["mill", "heron eat", ". ", "A", "\n", "\n\n", "- ", "# ", " ", ":", "x" * 150, "。"])))
def test_any_note_gives_one_bounded_line_with_its_marks_on_the_words(library, pieces):
    flow = flow_of(text := "".join(pieces))
    note = replace(library.note("mill.md"), text=text, flow=flow, sections=sections_of(flow))
    search = library.search(Request("mill heron"))
    found = snippet(note, search.finder)
    assert (found.text == " ".join(found.text.split()), len(found.text) < 700) == (True, True)
    assert bool(found.highlights) == bool(search.highlights(flow.prose))
    assert all(search.highlights(found.text[start:end]) for start, end in found.highlights)


def test_a_snippet_of_a_chat_begins_with_its_speaker_and_never_ends_in_one(make_library, ask):
    chat = r'{"id": "c", "title": "Help", "content": "User: My boiler leaks.\n\nAssistant: ## Steps\n\nShut it."}'
    hit = ask(make_library({"conv_c.json": chat}), "boiler").top
    assert (hit.snippet, marked(hit)) == ("User: My boiler leaks.", ["boiler"])


def test_a_sentence_runs_on_across_the_short_lines_of_a_pdf(library):
    text = f"{FILLER}\nBy the weir, where the\nriver is wide, the\nmill stands among old\nwillows and some poplars.\n"
    note = replace(library.note("mill.md"), text=text, flow=None, format="pdf")
    found = snippet(note, library.search(Request("mill")).finder)
    assert found.text == "By the weir, where the river is wide, the mill stands among old willows and some poplars."


@pytest.mark.parametrize("words", [*range(28, 36), 120])
def test_no_word_is_cut_in_two(make_library, ask, words):
    text = f"the valve {'controls ' * words}photosynthesis"
    assert set(ask(make_library({"a.md": text}), "valve").top.snippet.rstrip("…").split()) <= set(text.split())


def test_a_word_of_one_letter_is_marked_only_where_it_stands_alone(make_library, ask):
    library = make_library({"a.md": f"{FILLER * 30}The T-cells attack, and T helps."})
    assert marked(ask(library, "T cells").top) == ["T", "cells", "T"]
    assert marked(ask(library, "t-cells").top) == ["T-cells", "T"]
