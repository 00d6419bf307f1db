"""Operators and filters choose a set of notes, and all three rankings keep to it."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notetui.errors import QueryError
from notetui.search.results import MODES, Request

NOTES = {
    "job/spring.md": "---\ntags: [work]\ndate: 2025-02-10\n---\n# Python plans\n\nThe forecast needs deep learning.\n",
    "job/old/summer.md": '---\ntags: [work/plans]\ndate: 2025-06-01\nstatus: Draft\nby: "[[Ada]]"\n---\n'
    "A forecast for the Flask admin page.\n",
    "house.md": "---\ndate: 2024-12-31\n---\nLearning how deep the well is. Forecast: rain. #home #homework\n",
    "Ada.md": "---\ntype: Person\ndate: 2025-09-09\n---\nShe signs the forecast, in Python.\n",
    "[a] 50%.md": "---\ndate: 2020-01-01\n---\nClean up with rm -rf build, see OPS-512 and src/app.py.\n",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES, vectors=True)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("query", "found"),
    [
        ('"deep learning"', "spring"),
        ("“deep learning” rain", "spring"),
        ("+python rain", "spring Ada"),
        ("python AND learning", "spring"),
        ("python NOT learning", "Ada"),
        ("(flask OR rain) AND NOT well", "summer"),
        ('forecast -"deep learning" -clean', "summer house Ada"),
        ("title:python", "spring"),
        ("title:pyth*", "spring"),
        ("content:python", "Ada"),
        ('content:"admin page"', "summer"),
        ("deep NEAR/0 learning", "spring"),
        ("deep NEAR/1 learning", "spring house"),
        ('"admin page" NEAR/3 fore*', "summer"),
        ("*lask", "summer"),
        ("f*cast -python", "summer house"),
        ("OPS-5*", "50%"),
        ("src/*.py", "50%"),
        ("forecast tag:WORK", "spring summer"),
        ("forecast #home", "house"),
        ("forecast topic:home,work/plans", "house summer"),
        ("forecast -tag:work after:2024", "house Ada"),
        ("forecast (tag:home OR type:person)", "house Ada"),
        ("forecast path:job/", "spring summer"),
        ("forecast path:./JOB/old", "summer"),
        ("forecast path:job/*.md", "spring"),
        ("forecast path:job/*", "spring"),
        ("forecast path:j*/", "spring summer"),
        ("forecast path:[[:alpha:]]ouse.md", "house"),
        ("forecast path:s*.md", "spring summer"),
        ("forecast path:job/**/su?mer.md", "summer"),
        ('clean path:"[a] 50%.md"', "50%"),
        ("clean path:/ before:2021", "50%"),
        ("forecast after:2025-06-01", "summer Ada"),
        ("forecast after:2024 before:2025-06", "spring house"),
        ("[status:draft]", "summer"),
        ("[Status:]", "summer"),
        ("[by:ada]", "summer"),
        ("type:note tag:nothing", ""),
    ],
)
def test_the_set_that_a_query_chooses(library, ask, mode, query, found):
    names = [id.removesuffix(".md").rpartition("/")[2].split()[-1] for id in ask(library, query, mode).ids]
    assert sorted(names) == sorted(found.split())


@pytest.mark.parametrize("mode", MODES)
def test_filters_alone_list_their_notes_newest_first_with_no_score(library, ask, mode):
    page = ask(library, "-tag:home", mode)
    assert page.ids == ["Ada.md", "job/old/summer.md", "job/spring.md", "[a] 50%.md"]
    assert {hit.score for hit in page.hits} == {0}


def test_an_empty_prompt_lists_the_notes_only_while_typing(library, ask):
    assert ask(library, "", typing=True).total == len(NOTES)


@pytest.mark.parametrize("mode", MODES)
def test_sorting_by_date(library, ask, mode):
    newest = ["Ada.md", "job/old/summer.md", "job/spring.md", "house.md"]
    assert ask(library, "+forecast", mode, sort="newest").ids == newest
    assert ask(library, "+forecast", mode, sort="oldest").ids == newest[::-1]


@pytest.mark.parametrize(
    ("query", "warning"),
    [
        ("forecast type:observation", "kind:observation"),
        ("forecast tag:wrok", "tag:wrok"),
        ("category:fact", "category:fact"),
        ("&&", "No note has '&&'"),
        ("?", "no words"),
        ("(a OR b) NEAR c", "read as AND"),
    ],
)
def test_a_query_that_may_not_say_what_was_meant_gets_a_warning(library, ask, query, warning):
    assert warning in " ".join(ask(library, query).warnings)


def test_a_tag_is_found_with_or_without_its_accents_and_listed_with_them(make_library, ask):
    library = make_library({"a.md": "#Café/crème"})
    assert (ask(library, "tag:cafe").total, ask(library, "#CAFÉ/creme").total) == (1, 1)
    assert library.facets("tag")[0] == ("café", 1)


def test_an_ordinary_exclusion_gets_no_warning(library, ask):
    assert ask(library, "deep -learning").warnings == []


def test_near_between_phrases_has_a_limit(library, ask):
    with pytest.raises(QueryError, match="200 words"):
        ask(library, '"deep learning" NEAR/500 forecast')


WORDS = ["ant", "bee", "cow", "dog", "elk"]


@pytest.fixture(scope="module")
def zoo(build):
    chance = random.Random(7)
    texts = {f"n{n}.md": chance.choices(WORDS, k=chance.randint(1, 9)) for n in range(60)}
    return build({name: " ".join(words) for name, words in texts.items()}, vectors=True), texts


def spans(phrase, words):
    return [(at, at + len(phrase)) for at in range(len(words)) if words[at : at + len(phrase)] == phrase]


def near(left, distance, right):
    def holds(words):
        return any(
            0 <= c - b <= distance or 0 <= a - d <= distance
            for a, b in spans(left, words)
            for c, d in spans(right, words)
        )

    return f'("{" ".join(left)}" NEAR/{distance} "{" ".join(right)}")', holds


phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=2)
leaves = st.one_of(
    st.sampled_from(WORDS).map(lambda word: (word, lambda words: word in words)),
    phrases.map(lambda phrase: (f'"{" ".join(phrase)}"', lambda words: bool(spans(phrase, words)))),
    st.builds(near, phrases, st.integers(0, 4), phrases),
)
JOINS = {
    "AND": lambda a, b: a and b,
    "OR": lambda a, b: a or b,
    "NOT": lambda a, b: a and not b,
    "OR NOT": lambda a, b: a or not b,
}


def joined(left, name, right):
    return f"({left[0]} {name} {right[0]})", lambda words: JOINS[name](left[1](words), right[1](words))


@settings(max_examples=200)
@given(
    st.recursive(leaves, lambda inner: st.builds(joined, inner, st.sampled_from(list(JOINS)), inner), max_leaves=5),
    st.sampled_from(MODES),
)
def test_boolean_queries_and_near_agree_with_brute_force(zoo, expression, mode):
    (library, texts), (query, holds) = zoo, expression
    found = {id for id, _ in library.order(Request(f"+{query}", mode), 100)}
    assert found == {name for name, words in texts.items() if holds(words)}


PIECES = [
    *'"“()[]*-+#:,/\\ ',
    "AND",
    "OR",
    "NOT",
    "NEAR/2",
    "tag:",
    "title:",
    "kind:",
    "after:",
    "path:",
    "deep",
    "é",
    "租",
    "\ud800",
    "\0",
    "2025",
]
VALID = [
    '+forecast -"deep learning" (tag:work,home OR NOT path:"job/old") after:2025-06-01 kind:note',
    'title:pyth* deep NEAR/2 "the well" [status:draft] before:last-month category:fact',
]
DOCUMENTED = "is not a date|kind: is note"


def answers_or_helps(library, ask, query, **options):
    try:
        page = ask(library, query, **options)
    except QueryError as error:
        return any(words in str(error) for words in DOCUMENTED.split("|"))
    return all(0 <= start < end <= len(hit.snippet) for hit in page.hits for start, end in hit.highlights)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=30), st.booleans())
def test_any_text_gives_an_answer_or_a_documented_error(library, ask, query, typing):
    assert answers_or_helps(library, ask, query, mode="hybrid", typing=typing)


@pytest.mark.parametrize("query", VALID)
def test_each_prefix_of_a_valid_query_answers_while_it_is_typed(library, ask, query):
    for length in range(len(query) + 1):
        assert answers_or_helps(library, ask, query[:length])
        assert ask(library, query[:length], typing=True).total >= 0


def test_the_longest_and_deepest_queries_are_answered(library, ask):
    assert ask(library, "(" * 32 + "flask" + ")" * 32).total == 1
    assert ask(library, " OR ".join(["flask"] * 440), "hybrid").total == 1
    assert ask(library, "NOT " * 990 + "flask").total == 1
