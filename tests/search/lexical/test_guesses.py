"""Slips, beginnings, other spellings and names: what was meant, and saying that it was a guess."""

import pytest

from notetui.search.results import Request

NOTES = {
    "Basic formatting syntax.md": "Stars make words bold.",
    "Annual insurance renewal.md": "Ring them in spring.",
    "alias.md": "---\naliases: [Greenhouse heating]\n---\nParaffin is dear.",
    "Trips/Porto/Packing.md": "Sandals, a light coat, a book for the train and a map of the town.",
    "Trips/Bergen/Packing.md": "Gloves.",
    "pods.md": "The Kubernetes upgrade is late, and its configuration is a mess.",
    "short.md": "Check the conf first.",
    "tidy.md": "Avoid duplication. The planets are in line.",
    "plan.md": "A plan.",
    "router.md": "The Wi-Fi code is on the fridge.",
    "party.md": "He brings his wife, who is notable.",
    "old.md": "Send it by e-mail, then log out. I am not able to.",
    "new.md": "Her email came after the logout.",
    "rent.md": "The rent is 1,450 and the deposit 2900.",
    "ADR-007 Use one queue.md": "We will.",
    "Review of ADR-007.md": "ADR-007 is sound. ADR-007 stands. Approve ADR-007.",
    "film.md": "---\nrating: 8\n---\nSlow.",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES, vectors=True)


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


@pytest.mark.parametrize("mode", ["text", "hybrid"])
@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("bas form syn", "Basic formatting syntax.md"),
        ("syn bas", "Basic formatting syntax.md"),
        ("basc formating sytnax", "Basic formatting syntax.md"),
        ("anual insu", "Annual insurance renewal.md"),
        ("green heat", "alias.md"),
        ("port pack", "Trips/Porto/Packing.md"),
        ("porto packing", "Trips/Porto/Packing.md"),
        ("kuber", "pods.md"),
        ("kuberntes upgarde", "pods.md"),
        ("wifi", "router.md"),
        ("ADR-007", "ADR-007 Use one queue.md"),
        ("rating", "film.md"),
    ],
)
def test_the_note_that_was_meant_comes_first(library, ask, mode, query, first):
    assert ask(library, query, mode).top.path == first


@pytest.mark.parametrize("title", ["Basic formatting syntax", "Annual insurance renewal", "Anual insurnce renewal"])
def test_a_title_is_first_at_each_key_press(library, ask, title):
    firsts = {ask(library, title[:length], "hybrid", typing=True).top.title[-7:] for length in range(5, len(title))}
    assert firsts == {title[-7:]}


def test_a_guess_is_said_marked_and_named_in_the_score(library, ask):
    for query, component, word in (("kuber", "beginning", "Kubernetes"), ("upgarde", "slip", "upgrade")):
        page = ask(library, query)
        assert f"{query} as {word.lower()}" in page.understood
        assert repr(query) in page.warnings[0]
        assert (marked(page.top), list(page.top.components.fields)) == ([word], [component])
    page = ask(library, "wifi")
    assert (page.ids, marked(page.top), page.warnings) == (["router.md"], ["Wi-Fi"], [])
    assert "spelling" in page.top.components.fields
    assert "name" in ask(library, "bas form syn").top.components.fields


def test_a_sure_guess_is_what_the_vector_side_embeds(library):
    assert library.search(Request("kuberntes upgr")).words.meaning == "kubernetes upgrade"


def test_a_new_word_is_not_surely_a_slip(make_library, ask):
    library = make_library({"Mail.md": "The deadline is near.", "b.md": "Alexander rang."})
    assert ask(library, "deadlift").ids == []
    for query in ("gmail", "mawl", "how do I ask alexa for the time"):
        assert library.search(Request(query, "text")).words.meaning == query


def test_the_word_as_typed_beats_a_guess(library, ask):
    assert ask(library, "conf").ids == ["short.md", "pods.md"]
    assert ask(library, "email").ids == ["new.md", "old.md"]
    assert ask(library, "e-mail").ids == ["old.md", "new.md"]


def test_a_beginning_adds_nothing_to_a_note_that_has_the_word_as_typed(make_library, ask):
    notes = {"a.md": "conf index", "b.md": "conf config configure index", "c.md": "config index"}
    page = ask(make_library(notes), "conf index")
    assert page.ids == ["a.md", "b.md", "c.md"]
    assert ["beginning" in hit.components.fields for hit in page.hits] == [False, False, True]


def test_words_far_apart_in_a_long_note_do_not_beat_a_name(make_library, ask):
    log = f"Fixed a link. {'More words here. ' * 40}Thanks to Matt."
    library = make_library({"Why linking matters.md": "It does.", "log.md": log, "near.md": "Matt sent a link."})
    assert ask(library, "link matt").ids == ["near.md", "Why linking matters.md", "log.md"]


def test_a_phrase_runs_across_a_link_in_a_property(make_library, ask):
    library = make_library({"a.md": "about:: We sail with [the club](https://example.org/sail) on Fridays\n\n- Ahoy"})
    assert ask(library, '"with the club on Fridays"').ids == ask(library, "example.org").ids == ["a.md"]


def test_a_real_word_is_never_replaced_and_one_that_no_note_has_is_named(library, ask):
    page = ask(library, "replication")
    assert (page.ids, page.warnings) == ([], ["No note has 'replication'."])
    assert ask(library, "the rent in Zanzibar?").warnings == ["No note has 'Zanzibar'."]
    assert ask(library, "plan").ids == ["plan.md"]


def test_a_word_is_one_word_however_it_is_joined(library, ask):
    assert set(ask(library, "logout").ids) == set(ask(library, "log out").ids) == {"old.md", "new.md"}
    assert ask(library, "1450").ids == ask(library, "2,900").ids == ["rent.md"]
    assert ask(library, "notable").ids == ["party.md"]


def test_a_word_is_not_parted_for_the_sake_of_a_longer_identifier(make_library, ask):
    library = make_library({"a.md": "Done within a day.", "b.md": "Call each_with_index, to begin with in any case."})
    assert ask(library, "within").ids == ["a.md"]


def test_literal_guesses_nothing(library, ask):
    assert [ask(library, query, literal=True).ids for query in ("kuber", "upgarde", "bas syn")] == [[], [], []]


def test_a_filter_holds_for_a_guessed_name(library, ask):
    assert ask(library, "pack path:Trips/Bergen").ids == ["Trips/Bergen/Packing.md"]
    assert ask(library, "bas form syn path:Trips").ids == []


def test_a_section_on_a_subject_beats_a_passing_mention(make_library, ask):
    notes = {f"{n}.md": "Nothing much." for n in range(6)}
    notes["van.md"] = "# Van\n\n" + "Check the oil and the tyres weekly. " * 12 + "\n\n## Brakes\n\nNew pads in May."
    notes["diary.md"] = "The bus brakes squealed on the hill."
    assert ask(make_library(notes), "brakes").ids == ["van.md", "diary.md"]


@pytest.fixture(scope="module")
def spelt(build):
    return build(
        {
            "one.md": "In the U.S.A. they organize Node.js meetups at a gray center, with color scoring each morning.",
            "two.md": "In the USA we organise nodejs talks at a grey centre, in colours.",
        }
    )


@pytest.mark.parametrize(
    ("one", "two"),
    [("U.S.A.", "USA"), ("node.js", "nodejs"), ("organize", "organise"), ("color", "colour"), ("center", "centre")],
)
def test_a_word_finds_its_other_spelling_after_its_own(spelt, ask, one, two):
    assert ask(spelt, one).ids == ["one.md", "two.md"]
    assert ask(spelt, two).ids == ["two.md", "one.md"]


@pytest.mark.parametrize("word", ["scouring", "mourning"])
def test_another_word_is_not_another_spelling(spelt, ask, word):
    assert ask(spelt, word).ids == []


def test_a_required_word_keeps_its_note_from_its_first_letter(sample):
    for typed in ("line:(kale p", "kale AND p"):
        assert sample.page(Request(typed, "text", typing=True)).hits[0].path == "garden/Allotment plan.org"
