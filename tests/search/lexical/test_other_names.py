"""What an owner calls a thing: initials, abbreviations, numbers, synonyms, folders and other scripts."""

import pytest

from notetui.search.results import Request

NOTES = {
    "Hidden Markov Model.md": "States that can't be seen emit what can.",
    "Reinforcement Learning.md": "An agent learns from rewards.",
    "atari.md": "Deep RL plays old games. RL needs many frames.",
    "Lowest common ancestor of a binary search tree.md": "Walk down until the paths part.",
    "course.md": "Week one.\n\n## Software development life cycle\n\nPlan, build, ship.",
    "Computer aided translation.md": "Memories of phrases.",
    "PMOG.md": "Browsing earns points.",
    "pets.md": "The cat sleeps.",
    "terms.md": "A content delivery network (CDN) keeps copies. TTL (time to live) ends them.",
    "edge.md": "Purge the CDN after each release.",
    "dns.md": "Lower the time to live first.",
    "Magnetic resonance imaging.md": "---\naliases: [MRI]\n---\nLoud.",
    "knee.md": "Booked for magnetic resonance imaging.",
    "ADR-007 Storage.md": "Keep files on disk.",
    "ADR-070 Fonts.md": "Use one font.",
    "review.md": "We read each ADR, all 7 of them.",
    "Colour.md": "Hue and lightness.",
    "sound.md": "An overtone gives a note its color.",
    "one.md": "Send a PDF over http. Tea is at 4 pm. Ring (555) 010-4477. She has a Ph.D. in it.",
    "many.md": "Three PDFs came by https. It has 16GB. Ring 02079460958. His PhD is done.",
    "lent.md": "Lent the long ladder to Will until the weekend.",
    "shed.md": "The ladder will rust.",
    "RLHF/Overview.md": "Reward models, " + "and much else, " * 30,
    "talk.md": "# An overview of RLHF\n\nThis RLHF overview is an overview of RLHF.",
    "cluster.md": "Kubernetes is upgraded. Margaret Hale rang.",
    "pods.md": "On k8s, says mum.",
    "cn.md": "每天学习一个小时。",
    "tw.md": "每天學習一個小時。",
    "list.md": "リンゴを三つ買う。",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES, synonyms=[["k8s", "kubernetes"], ["mum", "Margaret Hale"]])


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("hmm", "Hidden Markov Model.md"),
        ("RL", "Reinforcement Learning.md"),
        ("lca bst", "Lowest common ancestor of a binary search tree.md"),
        ("passively multiplayer online game", "PMOG.md"),
        ("CAT", "Computer aided translation.md"),
        ("adr 7", "ADR-007 Storage.md"),
        ("ADR-7", "ADR-007 Storage.md"),
        ("adr7", "ADR-007 Storage.md"),
        ("color", "Colour.md"),
        ("Will ladder", "lent.md"),
        ("rlhf overview", "RLHF/Overview.md"),
        ("学习", "cn.md"),
        ("學習", "tw.md"),
    ],
)
def test_what_comes_first(library, ask, query, first):
    assert ask(library, query).top.path == first


@pytest.mark.parametrize(
    ("query", "note", "marked", "component"),
    [
        ("sdlc", "course.md", "Software development life cycle", "initials"),
        ("content delivery network", "edge.md", "CDN", "abbreviation"),
        ("ttl", "dns.md", "time to live", "abbreviation"),
        ("mri", "knee.md", "magnetic resonance imaging", "abbreviation"),
        ("pdfs", "one.md", "PDF", "spelling"),
        ("PDF", "many.md", "PDFs", "spelling"),
        ("PhD", "one.md", "Ph.D", "spelling"),
        ("Ph.D.", "many.md", "PhD", "spelling"),
        ("4pm", "one.md", "4 pm", "number"),
        ('"has 16 GB"', "many.md", "has 16GB", "number"),
        ("5550104477", "one.md", "555) 010-4477", "number"),
        ("020 7946 0958", "many.md", "02079460958", "number"),
        ("k8s", "cluster.md", "Kubernetes", "synonym"),
        ("kubernetes", "pods.md", "k8s", "synonym"),
        ("margaret hale", "pods.md", "mum", "synonym"),
        ("+mum", "cluster.md", "Margaret Hale", "synonym"),
        ("学习", "tw.md", "學習", "spelling"),
        ("怎么学习", "tw.md", "學習", "spelling"),
        ("りんご", "list.md", "リンゴ", "spelling"),
    ],
)
def test_each_is_marked_said_and_scored_and_literal_turns_it_off(library, ask, query, note, marked, component):
    page = ask(library, query)
    [hit] = [hit for hit in page.hits if hit.path == note]
    assert marked in [hit.snippet[start:end] for start, end in hit.highlights]
    assert (component in hit.components.fields, "taking" in page.understood) == (True, True)
    assert all(component not in hit.components.fields for hit in ask(library, query, literal=True).hits)


@pytest.mark.parametrize(("query", "ids"), [("cat", ["pets.md"]), ('"http"', ["one.md"]), ('"k8s"', ["pods.md"])])
def test_no_foolish_guess(library, ask, query, ids):
    assert ask(library, query).ids == ids


def test_an_excluded_acronym_takes_its_plural_with_it(library, ask):
    assert ask(library, "ring -PDF").ids == []


def test_a_note_named_by_the_letters_beats_one_with_those_initials(make_library, ask):
    library = make_library(dict.fromkeys(("Reinforcement Learning.md", "RL.md"), "Words.") | {"a.md": "RL, RL."})
    assert ask(library, "rl").ids == ["RL.md", "Reinforcement Learning.md", "a.md"]


def test_a_mistyped_name_is_not_taken_for_its_initials(make_library, ask):
    library = make_library({"Direct Nitrate Supply.md": "Feed the beds.", "DNS.md": "Names become addresses."})
    assert ask(library, "dirwct nitrtae suply").ids == ["Direct Nitrate Supply.md"]


def test_the_vector_side_gets_the_words_for_letters_that_no_note_has(library):
    assert library.search(Request("hmm states", "text")).words.meaning == "hidden markov model states"
