import pytest

from notetui.errors import NotetuiError
from notetui.search.results import MODES, Request
from notetui.settings import RankingSettings

NOTE = "work/auth/OAuth.md"


def test_the_explanation_adds_up_to_what_each_pane_shows(sample, ask, explain):
    why = explain(sample, Request("oauth refresh", rerank=True), NOTE)
    hits = {
        mode: next(h for h in ask(sample, "oauth refresh", mode, rerank=True).hits if h.id == NOTE) for mode in MODES
    }
    assert why.ranks == {mode: hit.rank for mode, hit in hits.items()}
    assert sum(term.score for term in why.terms) == pytest.approx(hits["text"].score, abs=0.01)
    assert (why.vector, why.shares) == (hits["vector"].score, hits["hybrid"].components.shares)
    assert ("title", "oauth", 0.3) in [term[:3] for term in why.terms]
    text = "\n".join(why.lines())
    assert f"{why.shares['text']:.2f}  for its words" in text
    assert "from the reranker (it was #" in text
    assert [word for word in ("BM25", "cosine", "sigmoid", "boost") if word in text] == []
    assert [text.count(f" {hit.score:.2f}\n") for hit in hits.values()] == [1, 1, 1]


@pytest.fixture(scope="module")
def birds(build):
    return build(
        {
            "Heron.md": "# Heron\n\nIt wades in the river. "
            + "It is grey. " * 20
            + "\n\n## Food\n\nA heron eats fish.",
            "Walk.md": "---\ndate: 2020-01-01\n---\nA heron, and another heron, stood by the weir.",
        },
        vectors=True,
    )


@pytest.mark.parametrize(
    ("asked", "name", "reason"),
    [
        (Request("heron"), "Heron", "It stands above “Walk” mainly because your query is its name."),
        (Request("weir heron", "text"), "Walk", "mainly because it has “weir”, which that note lacks."),
        (Request("wading heron", "text"), "Heron", "mainly because it has “wading”, which that note lacks."),
        (Request("what birds eat", "vector"), "Heron", "mainly because it is nearer in meaning."),
        (Request("heron", sort="oldest"), "Walk", "because of the order of the list, and not for its score."),
        (Request("heron"), "Walk", "It is the last hit."),
        (Request("weir", "text"), "Heron", "It is no hit: it has none of the query's words."),
    ],
)
def test_one_sentence_says_why_a_hit_stands_above_the_next(birds, explain, asked, name, reason):
    assert explain(birds, asked, name).reason.endswith(reason)


@pytest.mark.parametrize("mode", MODES)
def test_a_note_that_is_asked_for_by_its_name_is_shown_from_its_top(birds, ask, mode):
    hits = {hit.title: hit for hit in ask(birds, "heron", mode).hits}
    assert (hits["Heron"].line, hits["Heron"].heading, hits["Heron"].snippet[:8]) == (3, None, "It wades")
    assert hits["Walk"].highlights


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("oauth tag:nowhere", "shut out by tag:nowhere"),
        ("oauth -refresh after:2030", "shut out by NOT refresh, and by after:2030-01-01"),
        ("category:fact", "the rows are observations"),
    ],
)
def test_why_not_names_what_shut_a_note_out(sample, query, reason, explain):
    why = explain(sample, Request(query), NOTE)
    assert (why.ranks, why.absent) == (dict.fromkeys(MODES), dict.fromkeys(MODES, reason))


def test_a_note_without_the_words_still_has_its_cosine_and_passage(sample, explain):
    why = explain(sample, Request("sourdough", min_similarity=0.9), NOTE)
    assert why.absent["text"] == "it has none of the query's words"
    assert "under 0.9" in why.absent["vector"]
    assert why.passage.split()[0] in sample.note(NOTE).text.split("\n")[why.line - 1]


def test_a_listing_and_rank_fusion_are_explained_too(sample, explain):
    assert "order of the list" in explain(sample, Request("path:work/"), NOTE).reason
    assert "60 +" in explain(sample.tuned(RankingSettings(fusion="rank")), Request("oauth"), NOTE).sums["text"]


def test_with_the_vector_side_off_the_explanation_says_so(make_library, one_model, explain):
    why = explain(make_library({"a.md": "apples"}), Request("apples"), "a.md")
    assert why.ranks == {"text": 1, "vector": None, "hybrid": None}
    assert "No note has a vector" in why.absent["hybrid"]


def test_a_note_may_be_named_by_any_path_to_it(sample, monkeypatch):
    monkeypatch.chdir(sample.notes / "work")
    for name in ("auth/OAuth.md", str(sample.notes / NOTE), f"./{NOTE}", NOTE.upper()):
        assert sample.note(name).id == NOTE
    for name in ("/etc/passwd", "../index/notetui-manifest.json", f"{NOTE}#^999", "a\0b"):
        with pytest.raises(NotetuiError, match="No indexed note"):
            sample.note(name)
