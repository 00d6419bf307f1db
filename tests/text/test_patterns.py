import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notetui.errors import QueryError
from notetui.text.patterns import Pattern


def matched(source, line, case="match", **options):
    pattern = Pattern(source, case, **options)
    found = [line[start:end] for start, end in pattern.spans(line)]
    assert pattern.among(["", line]) == ([1] if found else [])
    return found


@pytest.mark.parametrize(
    ("source", "line", "found"),
    [
        (r"\w+", "naïve 東京 x_1", ["naïve", "東京", "x_1"]),
        (r"[^\W\d]+", "ab1é", ["ab", "é"]),
        (r"\d+", "٤٢ 42", ["٤٢", "42"]),
        (r"a\sb", "a\xa0b", ["a\xa0b"]),
        (r"\bcafé\b", "un café, deux cafés", ["café"]),
        (r"\bcaf\b", "café", []),
        (r"\<на\>", "она на нас", ["на"]),
        (r"a\Bé", "aé a é", ["aé"]),
        (r"\u00e9", "é", ["é"]),
        (r"\<.", "a-bc é", ["a", "b", "é"]),
        (r"\b{start}\w|\w\b{end}", "abc", ["a", "c"]),
        (r"\<-|-\>|a\<", "a-b", []),
        (r"\Bb|é\B", "é b", []),
        (r"ab{,2}c", "ac abbc abbbc ab{,2}c", ["ac", "abbc"]),
        (r"a{ 02, 3 }", "a aa", ["aa"]),
        (r"{{date}} x{}", "{{date}} x{}", ["{{date}} x{}"]),
        (r"[[:upper:]][[:alpha:]]+", "École Ёж", ["École", "Ёж"]),
        (r"\bcafé\b", "un cafe\u0301", ["cafe\u0301"]),
        (r"(?P<x>a)(?i)b", "aB", ["aB"]),
    ],
)
def test_classes_and_word_boundaries_know_every_script(source, line, found):
    assert matched(source, line) == found


def test_case_is_matched_ignored_or_matched_once_there_is_a_capital():
    line = "École école"
    assert [matched("école", line, case) for case in ("match", "ignore", "smart")] == [["école"], *[line.split()] * 2]
    assert matched("École", line, "smart") == ["École"]
    assert matched(r"\Scole", line.upper(), "smart") == ["ÉCOLE"] * 2


def test_a_fixed_string_as_whole_words():
    assert matched("a.", "a. a. ab éa. a.é", fixed=True, words=True) == ["a.", "a."]


@pytest.mark.parametrize("text", ["<div>", "a -> b", r"C:\new\Quay", "b{,2}", "[:alpha:]", r"\b", "é€"])
def test_a_fixed_string_is_only_text(text):
    assert matched(text, f"div {text} b", fixed=True) == [text]


def test_each_of_several_patterns_keeps_its_flags_to_itself():
    assert matched(["(?i)a", "b"], "A B b") == ["A", "b"]


def test_no_match_runs_from_one_line_into_the_next():
    assert list(Pattern(r"a\s*[^x]*b|^$", "match").lines(b"a\nb\n\na b\n")) == [2, 3]


def test_a_pattern_that_would_backtrack_for_ever_is_answered():
    assert matched("(a+)+$", "a" * 50_000 + "!") == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("a(b)(open", r"character 5: this \( is never closed"),
        ("(a))", r"character 4: this \) closes nothing"),
        ("ab[c", r"character 3: this \[ is never closed"),
        ("a(?=b)", "character 2: look-ahead"),
        (r"(a)\1", "character 4: back-references"),
        (r"a\nb", "within one line"),
        ("a[:digit:]", "character 2: a named class"),
        ("[a-z&&[^aeiou]]", "can't be combined"),
        (r"[\w--\d]", "can't be combined"),
        ("[[=e=]]", "can't be combined"),
        (r"\b{start-half}a", "not supported"),
        ("a{99999999999}", "1,000 is the most"),
        (r"\w{1000}\w{1000}\w{1000}", "too large"),
    ],
)
def test_a_wrong_pattern_is_an_error_that_says_where_and_why(source, message):
    with pytest.raises(QueryError, match=message):
        Pattern(source, "match")


PIECES = ["a", "é", " ", ".", r"\b", r"\W", "a*", "[^a]", "(é|a )", "^", "$", r"\<", r"\>", "a{,1}", ",", "0"]


@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join),
    st.lists(st.text("aé -,0", max_size=5), max_size=6),
)
def test_lines_agree_with_pythons_own_patterns(source, lines):
    theirs = re.compile(source.replace(r"\<", r"\b(?=\w)").replace(r"\>", r"\b(?<=\w)"))
    assert Pattern(source, "match").among(lines) == [n for n, line in enumerate(lines) if theirs.search(line)]
