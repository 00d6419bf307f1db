"""A page is a slice of one ranking."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notetui.library import Library
from notetui.search.lexical.ranking import POOL
from notetui.search.results import MODES, Request
from notetui.settings import RankingSettings
from notetui.store.graph import Graph
from notetui.store.text import TermTable

COUNT = 1200


@pytest.fixture(scope="module")
def library(build):
    chance = random.Random(3)
    words = ["tea", "rain", "hill", "boat", "lamp", "song", "wool", "salt"]
    # One title and few texts, so that there are many ties and few vectors to make.
    texts = [" ".join(chance.choices(words, k=chance.randint(1, 6))) for _ in range(700)]
    tags = {n: "rare" if n % 240 == 0 else "most" if n % 10 else "some" for n in range(COUNT)}
    return build({f"n{n}.md": f"---\ntags: {tags[n]}\n---\n# Day\n{chance.choice(texts)}" for n in tags}, vectors=True)


@settings(max_examples=12)
@given(
    st.sampled_from(MODES), st.integers(37, 400), st.sampled_from(["tea rain", "boat", "day", "tag:most"]), st.randoms()
)
def test_pages_of_any_size_in_any_order_join_up_to_one_ranking(library, ask, mode, size, query, chance):
    whole = library.order(Request(query, mode), COUNT)
    library.forget()
    numbers = list(range(1, len(whole) // size + 2))
    chance.shuffle(numbers)
    pages = {number: ask(library, query, mode, page=number, page_size=size) for number in numbers}
    hits = [hit for number in sorted(pages) for hit in pages[number].hits]
    assert [(hit.id, hit.score) for hit in hits] == whole
    assert [hit.rank for hit in hits] == list(range(1, pages[1].total + 1))
    assert len({hit.id for hit in hits}) == len(hits)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


@pytest.mark.parametrize("ranking", [{}, {"fusion": "rank"}, {"mmr": 0.3}, {"rerank": True}])
def test_every_text_match_can_be_reached_in_hybrid(library, ranking):
    text = {id for id, _ in library.order(Request("tea rain", "text"), COUNT)}
    hybrid = library.tuned(RankingSettings(**ranking)).order(Request("tea rain"), COUNT)
    assert len(text) > 2 * POOL
    assert text <= dict(hybrid).keys()
    assert [score for _, score in hybrid] == sorted(dict(hybrid).values(), reverse=True)


def test_ties_fall_the_same_way_after_edits_and_in_another_index(library, tmp_path, one_model):
    other = Library(library.notes, tmp_path / "index")
    other.lenders = [library.index]
    assert other.rebuild().embedded == 0
    for mode in MODES:
        assert other.order(Request("salt", mode), COUNT) == library.order(Request("salt", mode), COUNT)


def test_a_page_knows_where_its_neighbours_end_and_begin(library, ask):
    first, second, third = (ask(library, "tea wool", page=n, page_size=7) for n in (1, 2, 3))
    assert (second.score_before, second.score_after) == (first.hits[-1].score, third.hits[0].score)
    assert (first.score_before, first.has_more) == (None, True)
    past = ask(library, "tea wool", page=500)
    assert (past.hits, past.has_more, past.total) == ([], False, first.total)


def test_deep_rankings_are_not_hoarded(library, monkeypatch):
    monkeypatch.setattr("notetui.library.recent_searches._KEPT_ROWS", COUNT)
    for word in ("tea", "rain", "hill", "boat", "lamp"):
        library.order(Request(f"day {word}"), COUNT)
    assert len(library._recent._searches) <= 2


def test_turning_a_page_searches_nothing_again(library, ask, monkeypatch):
    ask(library, "lamp song", "hybrid", page_size=10)
    monkeypatch.delattr(TermTable, "top")
    monkeypatch.delattr(Graph, "nearest")
    assert ask(library, "lamp song", "hybrid", page=2, page_size=10).top.rank == 11


@pytest.mark.parametrize(("tag", "count"), [("rare", 5), ("some", 115), ("most", POOL)])
@pytest.mark.parametrize("by_graph", [False, True])
def test_a_filter_applies_before_the_cut_however_narrow(library, ask, monkeypatch, tag, count, by_graph):
    monkeypatch.setattr("notetui.search.semantic.ranking._CROSSOVER", 0 if by_graph else COUNT)
    library.forget()
    page = ask(library, f"a cup of something hot tag:{tag}", "vector", page_size=1000)
    assert [hit.tags for hit in page.hits] == [[tag]] * count


def test_the_graph_answers_and_agrees_with_an_exact_scan(library, ask, monkeypatch):
    asked, nearest = [], Graph.nearest
    monkeypatch.setattr(Graph, "nearest", lambda *given: asked.append(1) or nearest(*given))
    by_graph = ask(library, "sailing in a storm", "vector", page_size=10)
    assert asked
    scanned = [
        hit for tag in ("rare", "some", "most") for hit in ask(library, f"sailing in a storm tag:{tag}", "vector").hits
    ]
    assert by_graph.ids == [hit.id for hit in sorted(scanned, key=lambda hit: (-hit.score, hit.id))[:10]]
