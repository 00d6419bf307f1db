from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notetui.errors import QueryError
from notetui.query import filter_flag, filter_text, parse
from notetui.query.tree import Dated, Filter


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("a b OR c", "rank by a b c · only b OR c"),
        ("a OR b AND c", "rank by a b c · only a OR (b AND c)"),
        ("a NOT b", "rank by a · only a AND NOT b"),
        ("a and not b", "rank by a and not b"),
        ('+a -"b c"', 'rank by a · only a AND NOT "b c"'),
        ("“a OR b”", 'rank by "a OR b" · only "a OR b"'),
        ("--force a-b", "rank by --force a-b"),
        ("NOT NOT a", "rank by a"),
        ("-(a b)", "newest first · only NOT (a b)"),
        ("title:(a OR b)", "rank by title:a title:b · only title:a OR title:b"),
        ("a NEAR/2 b NEAR c", "rank by a b c · only a NEAR/2 b AND b NEAR/10 c"),
        ("(a tag:x) OR b", "rank by a b · only (tag:x AND a) OR b"),
        (
            '#Work topic:a,"b c" [status: in review]',
            'newest first · only tag:Work AND tag:a,"b c" AND [status:in review]',
        ),
        ("kind:Relations", "newest first · only kind:relation"),
        ("print(x) (a AND", "rank by print(x) a"),
        ("a) OR OR b", "rank by a b"),
        ('"open quote', "rank by open quote"),
        (
            "note: type: 10:30 [[link]] [10:30] #1984 **bold**",
            "rank by note: type: 10:30 [[link]] [10:30] #1984 **bold**",
        ),
    ],
)
def test_how_a_query_is_understood(typed, understood):
    assert str(parse(typed)) == understood


@pytest.mark.parametrize(
    ("value", "day"),
    [
        ("2025-06-09", "2025-06-09"),
        ("2025/6", "2025-06-01"),
        ("2025", "2025-01-01"),
        ("7d", "2026-03-24"),
        ("2weeks", "2026-03-17"),
        ("yesterday", "2026-03-30"),
        ("last-month", "2026-03-01"),
        ("LAST-YEAR", "2025-03-31"),
    ],
)
def test_dates(value, day):
    assert parse(f"after:{value}", today=date(2026, 3, 31)).required == (Dated("after", date.fromisoformat(day)),)


@pytest.mark.parametrize(
    ("typed", "help"),
    [
        ("kind:person", "type:person"),
        ("after:junk", "last-month"),
        ("before:2025-02-30", "not a date"),
        ("after:999999y", "not a date"),
        ("x" * 4001, "4,000"),
        ("(" * 33 + "a", "32 brackets"),
    ],
)
def test_a_wrong_value_is_an_error_that_helps(typed, help):
    with pytest.raises(QueryError, match=help):
        parse(typed)


@pytest.mark.parametrize("typed", ["kind:obs", "after:2025-0", "before:last-"])
def test_a_value_that_is_still_being_typed_is_no_error(typed):
    assert parse(typed, typing=True).required == ()
    with pytest.raises(QueryError):
        parse(typed)


def test_a_literal_query_has_no_operators_but_keeps_the_filters_given_beside_it():
    assert str(parse('a -b "c" tag:d', "tag:e", literal=True)) == 'rank by a -b "c" tag:d · only tag:e'


def test_filters_given_beside_a_query_bind_all_of_it():
    assert str(parse('a OR "b', "tag:e")) == "rank by a b · only (a OR b) AND tag:e"


def test_a_flag_splits_at_commas_but_a_path_may_hold_one():
    assert filter_flag("tag", "a, b") == "tag:a,b"
    assert parse(filter_flag("path", "Smith, J.md")).required[0].values[-1] == "Smith, J.md"


@given(st.lists(st.text(st.sampled_from('ab "“,()[]:-#'), min_size=1).filter(str.strip), min_size=1, max_size=3))
def test_any_value_survives_being_written_as_a_filter(values):
    assert parse("", filter_text("tag", values)).required == (Filter("tag", tuple(values)),)


@pytest.mark.parametrize("label", ["date:", "Task:", "links:"])
def test_a_label_with_nothing_after_it_is_text_unless_it_is_being_typed(label):
    assert [words.text for words in parse(f"due {label}").ranked] == ["due", label]
    assert [words.text for words in parse(f"due {label}", typing=True).ranked] == ["due"]


def test_a_slash_inside_a_class_does_not_end_a_pattern_that_is_being_typed():
    typed = "/[^/]+/"
    assert [parse(typed[:end], typing=True).required for end in (4, 5, 6)] == [(), (), ()]
    assert parse(typed, typing=True).required == parse(typed).required != ()


PARTS = [*'()[]"-+:/*,#<> ', " ", " OR ", " AND ", "NOT ", " NEAR/2 ", "tea", "2024", "null"]
NAMES = ["tag:", "title:", "line:", "task:", "regex:", "after:", "kind:", "is:", "match-case:", "[due:"]


@given(st.lists(st.sampled_from(PARTS + NAMES), max_size=14).map("".join), st.booleans())
def test_any_query_is_read_or_refused_with_a_message(typed, typing):
    with suppress(QueryError):
        query = parse(typed, typing=typing)
        assert all(words.text.split()[0] in typed for words in query.ranked)
        assert str(query)


LEAVES = st.sampled_from(["tea", '"a b"', "tag:x", 'path:"a b"', "[due:<7]", "after:2024-01-01", "title:tea", "te*"])


@given(
    st.recursive(
        LEAVES,
        lambda of: st.builds(
            str.format, st.sampled_from(["({} OR {})", "({} AND NOT {})", "line:({} AND {})"]), of, of
        ),
        max_leaves=6,
    )
)
def test_a_query_means_what_its_understood_form_means(typed):
    [node] = parse(f"+{typed}").required
    [again] = parse(f"+({node})").required
    assert str(again) == str(node)
