"""The matcher finds just the words that the analyzer gives the index."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notetui.text import languages
from notetui.text.matcher import Target, WordMatcher
from notetui.text.tokens import beginnings, stem, tokens

PIECES = [*" .-_'’+#\n(aTOC4éßİﬁй租🔥→", "Reilly", "dying", "getX", "v1", "e\u0301", "ｶﾞ", "Will"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def marked(text, *targets):
    return [text[each.start : each.end] for each in WordMatcher(targets).highlights(text)]


@settings(max_examples=400)
@given(TEXTS)
def test_each_word_that_the_analyzer_sees_is_found_where_it_stands(text):
    for token in tokens(text):
        assert (token.start, token.end) in WordMatcher([Target((token.term,))]).spans(text)
        for part in token.parts:
            assert token.end in [end for _, end in WordMatcher([Target((part,))]).spans(text)]


@settings(max_examples=400)
@given(TEXTS, st.integers(0, 5))
def test_so_is_each_run_of_words(text, skipped):
    if len(run := list(tokens(text))[skipped : skipped + 3]) > 1:
        assert (run[0].start, run[-1].end) in WordMatcher([Target(tuple(each.term for each in run))]).spans(text)


def test_every_english_word_begins_as_its_stem_says():
    words = [word for word in json.loads(languages._word_list("en")) if word.isascii() and word.isalpha()]
    assert [word for word in words[::3] if not word.startswith(beginnings(stem(word)))] == []


@pytest.mark.parametrize(
    ("text", "target", "found"),
    [
        ("From O'Reilly.", Target(("oreilli",)), ["O'Reilly"]),
        ("a cat in concatenation, a CatFlap", Target(("cat",)), ["cat", "CatFlap"]),
        ("markets and marketing", Target(("market",), frozenset(("market", "markets"))), ["markets"]),
        ("app py, app.py", Target(("app", "py"), joints=frozenset(["app.py"])), ["app.py"]),
        ("sourdough, doughnut", Target(words=frozenset(["sourdough"]), literal="dough"), ["sourdough"]),
        ("(src/a.py) src/b.c", Target(joints=frozenset(["=src/a.py"]), literal="src"), ["src/a.py"]),
        ("a |> b", Target(literal="|>"), ["|>"]),
        ("駅のｶﾞｲﾄﾞ", Target(("ガイ",)), ["ｶﾞｲ"]),
    ],
)
def test_what_is_marked(text, target, found):
    assert marked(text, target) == found
