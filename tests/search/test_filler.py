"""Matches are told from filler, counted, and listed to the last."""

import pytest

from notetui.search.lexical.ranking import POOL
from notetui.search.results import MODES, Request

HERONS, WADERS = POOL + 30, POOL + 10


@pytest.fixture(scope="module")
def crowd(build):
    """More notes with the word, and more that are near it in meaning, than a pool holds."""
    texts = ["The heron waits."] * HERONS + ["Egrets and storks are wading birds."] * WADERS + ["Pay the rent."] * 5
    return build({f"{n}.md": f"# Note\n{text}" for n, text in enumerate(texts)}, vectors=True)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("sort", ["relevance", "newest"])
@pytest.mark.parametrize("query", ["sourdough", "water the tomatoes in summer", "how are church bells tuned"])
def test_matches_are_counted_and_keep_their_places(sample, ask, mode, sort, query):
    page, request = ask(sample, query, mode, sort=sort), Request(query, mode, sort=sort)
    matches = [hit for hit in page.hits if hit.is_match]
    assert page.matches == len(matches)
    assert sample.search(request).last_match(request.view) == max((hit.rank for hit in matches), default=0)
    assert ask(sample, query, mode, sort=sort, only_matches=True).ids == [hit.id for hit in matches]


def test_the_first_row_is_a_match_if_any_is(sample, ask):
    for query in ("water the tomatoes in summer", "cheap train to the coast", "rye flour oven spring"):
        page = ask(sample, query)
        assert page.top.is_match == (page.matches > 0)


def test_what_an_operator_or_a_filter_chose_is_no_filler(sample, ask):
    for query in ("kimchi OR mortgage", "path:garden"):
        page = ask(sample, query, "hybrid")
        assert page.matches == page.total > 1


@pytest.mark.parametrize(
    ("query", "mode", "count"),
    [
        ("heron", "text", HERONS),
        ('"heron"', "vector", HERONS),
        ("heron waits", "text", HERONS),
        ("wading birds like the heron", "vector", HERONS + WADERS),
        ("wading birds like the heron", "hybrid", HERONS + WADERS),
    ],
)
def test_every_match_is_listed_however_many_the_pools_hold(crowd, ask, query, mode, count):
    page = ask(crowd, query, mode, only_matches=True, page_size=1000)
    assert (len(set(page.ids)), page.total, page.matches) == (count, count, count)
    assert not any("rent" in hit.snippet for hit in page.hits)
    ranked = ask(crowd, query, mode)
    assert ranked.more_matches == (ranked.matches < count)


def test_a_floor_on_the_cosine_holds_past_the_pool(crowd, ask):
    every = ask(crowd, "wading birds like the heron", "vector", only_matches=True, page_size=1000)
    least = (every.hits[0].score + every.hits[-1].score) / 2
    page = ask(crowd, "wading birds like the heron", "vector", only_matches=True, page_size=1000, min_similarity=least)
    assert page.ids == [hit.id for hit in every.hits if hit.score >= least]
    assert POOL < page.total < every.total
