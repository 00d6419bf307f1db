"""Meaning, fusion, reranking and the verdict."""

import numpy as np
import pytest

from notetui.errors import ModelError, QueryError
from notetui.indexing import embedding
from notetui.models.embedder import Embedder
from notetui.search.hybrid import fusion
from notetui.search.results import Request
from notetui.search.rows import Row

NOTES = {
    "bike.md": "# Shed\n\nOil the chain, pump the tyres and tighten the brakes each month.\n",
    "plants.md": "---\ncssclass: wide\n---\n# Balcony\n\nWater the basil every other evening in August.\n",
    "heating.md": "# Heating\n\nThe plumber fitted pump ZR-4410 and drained the pipes.\n",
    "stub.md": "---\nid: 77c1-02\npublish: false\n---\n",
    "diary.md": "# Diary\n\n"
    + "The train was late again.\n\n" * 300
    + "An owl hooted all night, hunting mice from the oak by the barn.\n",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES, vectors=True)


@pytest.mark.parametrize("mode", ["vector", "hybrid"])
def test_meaning_finds_a_note_that_has_none_of_the_words(library, ask, mode):
    page = ask(library, "bicycle maintenance", mode)
    assert (page.ids[0], page.verdict, page.vector_coverage) == ("bike.md", "match", 1)
    assert page.warnings == ["No note has 'bicycle' or 'maintenance'."] * (mode == "hybrid")


def test_the_end_of_a_long_note_is_found_and_shown(library, ask):
    assert ask(library, "hooted").top.line == 603
    page = ask(library, "nocturnal bird of prey in a tree", "vector")
    assert page.ids[0] == "diary.md"
    assert page.top.line > 550


def test_a_signal_is_null_only_where_it_was_not_computed(library, ask):
    text, vector, hybrid = (ask(library, "basil", mode) for mode in ("text", "vector", "hybrid"))
    assert (text.top.components.vector, vector.top.components.text, text.verdict) == (None, None, "unchecked")
    assert (hybrid.top.components.text, hybrid.top.components.vector) == (text.top.score, vector.top.score)
    assert {hit.components.text for hit in hybrid.hits[1:]} == {0}
    assert all(hit.components.vector is not None and hit.components.rerank is None for hit in hybrid.hits)


@pytest.mark.parametrize("rerank", [False, True])
@pytest.mark.parametrize(
    ("query", "verdict"),
    [
        ("medieval siege warfare", "weak"),
        ("vrxq snorble plim", "weak"),
        ("qzxv wubble frob", "weak"),
        ("ZR-4410", "match"),
        ('"drained the"', "match"),
        ("when do I water the basil", "match"),
    ],
)
def test_the_verdict(library, ask, query, verdict, rerank):
    assert ask(library, query, "hybrid", rerank=rerank).verdict == verdict


def test_a_word_that_only_shares_a_stem_is_no_exact_match(make_library, ask, one_model):
    page = ask(make_library({"a.md": "The cron job failed on Wed with exit code 3."}, True), "wedding", "hybrid")
    assert "exact" not in page.top.components.shares


@pytest.mark.parametrize("mode", ["vector", "hybrid"])
def test_a_sort_by_date_leaves_out_what_is_merely_the_least_far(library, ask, mode):
    assert ask(library, "bicycle maintenance", mode, sort="newest").ids == ["bike.md"]


def test_a_floor_on_similarity_drops_rows(library, ask):
    assert ask(library, "bicycle maintenance", "hybrid", min_similarity=0.3).ids == ["bike.md"]
    assert ask(library, "bicycle maintenance", "vector", min_similarity=0.99).verdict == "none"
    for wrong in ({"mode": "text", "min_similarity": 0.3}, {"min_similarity": 2}, {"page": 0}, {"page_size": 1001}):
        with pytest.raises(QueryError):
            Request("a", **wrong)


def test_the_reranker_weighs_a_fixed_number_of_hits_whatever_the_page(sample, ask):
    whole = ask(sample, "why were users logged out", "hybrid", rerank=True)
    assert [hit.components.rerank is not None for hit in whole.hits[:12]] == [True] * 10 + [False] * 2
    sample.forget()
    assert ask(sample, "why were users logged out", "hybrid", rerank=True, page=3, page_size=4).ids == whole.ids[8:12]
    assert "Only the hybrid" in ask(sample, "logged out", "text", rerank=True).warnings[0]


def test_a_reranker_that_is_missing_is_an_error_when_asked_for_and_else_a_warning(
    make_library, ask, one_model, explain
):
    library = make_library({"a.md": "apples"}, True, model={"reranker": "/no/such/folder"}, ranking={"rerank": True})
    assert ask(library, "apples", "hybrid").warnings[0].startswith("Not reranked")
    assert explain(library, Request("apples"), "a.md").ranks["hybrid"] == 1
    with pytest.raises(ModelError, match="/no/such/folder"):
        ask(library, "apples", "hybrid", rerank=True)


def test_no_weight_of_the_reranker_unseats_an_exact_match():
    exact, similar = Row(1, 0, {}).with_shares(text=0.1, exact=1.2), Row(2, 0, {}).with_shares(vector=0.7)
    assert [row.address for row in fusion.reranked([exact, similar], [-10, 10], weight=50)] == [1, 2]


def test_mmr_moves_a_repetition_down():
    rows = [Row(key, 0, {}).with_shares(text=score) for key, score in enumerate([0.9, 0.85, 0.8])]
    assert [row.address for row in fusion.diversified(rows, lambda a, b: float({a, b} == {0, 1}), 0.3)] == [0, 2, 1]


def test_a_missing_share_is_the_mean_of_its_neighbours():
    assert fusion.filled_in(np.array([0.4, np.nan, 0.2]), 9).tolist() == pytest.approx([0.4, 0.3, 0.2])
    assert fusion.filled_in(np.array([np.nan]), 9).tolist() == [9]


def test_a_note_without_a_vector_is_treated_fairly_and_the_page_says_so(make_library, write, ask, one_model):
    library = make_library({"old.md": "A list of winter jobs: gutters, fence, the ladder.", "b.md": "Soup."}, True)
    write(library.notes, {"new.md": "Winter ladder safety. Winter ladder checks."})
    library.sync(vectors=False)
    page = ask(library, "winter ladder", "hybrid")
    assert (page.ids[0], page.top.components.vector, page.vector_coverage) == ("new.md", None, 0.6666)
    assert page.top.components.shares["estimate"] > 0
    assert "66%" in page.warnings[0]
    assert ask(library, "medieval siege warfare", "hybrid").verdict == "unchecked"


def test_meaning_counts_for_little_until_nearly_all_notes_have_vectors(make_library, write, ask, one_model):
    library = make_library({"old.md": "A list of winter jobs: gutters, fence, the ladder."}, True)
    whole = ask(library, "winter ladder", "hybrid").top.components.shares["vector"]
    write(library.notes, {"new.md": "Soup."})
    library.sync(vectors=False)
    assert 0 < ask(library, "winter ladder", "hybrid").top.components.shares["vector"] < whole / 2


def test_without_vectors_hybrid_says_that_it_is_text_and_vector_is_an_error(make_library, ask, one_model):
    library = make_library({"a.md": "apples"})
    page = ask(library, "apples", "hybrid")
    assert (page.ids, page.verdict, page.vector_coverage, page.top.components.vector) == (
        ["a.md"],
        "unchecked",
        0,
        None,
    )
    assert page.warnings[0].startswith("Text ranking only")
    with pytest.raises(ModelError, match="notetui index"):
        ask(library, "apples", "vector")


def test_a_search_embeds_for_a_moment_only_and_the_next_takes_up_the_rest(make_library, ask, one_model, monkeypatch):
    library = make_library({f"{n}.md": f"note number {n}" for n in range(40)})
    monkeypatch.setattr(embedding, "BUDGET", 0.02)
    monkeypatch.setattr(embedding.time, "monotonic", iter(np.arange(0, 100, 0.001)).__next__)
    library.refresh(vectors=True)
    monkeypatch.undo()
    begun = ask(library, "note", "hybrid").vector_coverage
    assert 0 < begun < 1
    assert library.sync().embedded == 40 - round(begun * 40)


@pytest.mark.parametrize(
    ("query", "embedded"), [("flour for sourdough", "flour for sourdough"), ("sourdogh flour", "sourdough flour")]
)
def test_a_query_is_embedded_once_and_as_it_was_meant(sample, ask, monkeypatch, query, embedded):
    ask(sample, "loads the model", "hybrid")
    texts, embed = [], Embedder.query
    monkeypatch.setattr(Embedder, "query", lambda self, text: texts.append(text) or embed(self, text))
    ask(sample, query, "hybrid")
    assert [text for text in texts if "flour" in text] == [embedded]
