"""tantivy's queries, with their traps taken out. To the rest of notetui a `Clause` is opaque."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Literal

from tantivy import FieldType, Occur, Query

from notetui.store.schema import BASIC, SCHEMA, Positional, TextField

Clause = Query
_MUST, _SHOULD, _MUST_NOT = Occur.Must, Occur.Should, Occur.MustNot
_FEW, _FEW_ROWS = 32, 500


def everything() -> Clause:
    return Query.all_query()


def term(field: TextField, text: str) -> Clause:
    return Query.term_query(SCHEMA, field, text, "basic" if field in BASIC else "freq")


def one_of(field: TextField | Literal["row", "note"], values: Iterable[str] | Iterable[int]) -> Clause:
    """Scores 1."""
    found = list(values)
    # A set of terms is compiled to an automaton, which for a few costs more than the search.
    if 0 < len(found) <= (_FEW_ROWS if field == "row" else _FEW):
        return worth(any_of([Query.term_query(SCHEMA, field, each, "basic") for each in found]), 1)
    return Query.term_set_query(SCHEMA, field, found)


def rows(keys: Sequence[int]) -> Clause:
    return one_of("row", keys)


def numbered(numbers: range) -> Clause:
    """The notes whose numbers lie in a range."""
    return Query.range_query(SCHEMA, "note", FieldType.Integer, numbers.start, numbers.stop, True, False)


def phrase(field: Positional, terms: Sequence[str], slop: int = 0) -> Clause:
    return Query.phrase_query(SCHEMA, field, list(terms), slop) if len(terms) > 1 else term(field, terms[0])


def apart(field: Positional, first: Sequence[str], gap: int, second: Sequence[str]) -> Clause:
    """One phrase, exactly `gap` words, and the other."""
    return Query.phrase_query(SCHEMA, field, [*enumerate(first), *enumerate(second, len(first) + gap)])


def between(start: int | None, stop: int | None) -> Clause:
    return Query.range_query(SCHEMA, "time", FieldType.Integer, start, stop, True, stop is None)


def any_of(clauses: Iterable[Clause]) -> Clause:
    """Scores their sum."""
    found = list(clauses)
    return found[0] if len(found) == 1 else Query.boolean_query([(_SHOULD, each) for each in found])


def best_of(clauses: Iterable[Clause]) -> Clause:
    return Query.disjunction_max_query(list(clauses))


def all_of(clauses: Iterable[Clause]) -> Clause:
    found = list(clauses) or [everything()]
    return found[0] if len(found) == 1 else Query.boolean_query([(_MUST, each) for each in found])


def without(clause: Clause) -> Clause:
    return unless(everything(), clause)


def unless(clause: Clause, excluded: Clause) -> Clause:
    return Query.boolean_query([(_MUST, clause), (_MUST_NOT, excluded)])


def weighted(clause: Clause, weight: float) -> Clause:
    return clause if weight == 1 else Query.boost_query(clause, weight)


def weighted_in(clause: Clause, rows: Clause, weight: float) -> Clause:
    """The weight holds only in some rows."""
    return any_of([unless(clause, rows), weighted(all_of([clause, worth(rows, 0)]), weight)])


def worth(clause: Clause, score: float) -> Clause:
    return Query.const_score_query(clause, score)


def scored(rows: Clause, scores: Iterable[Clause]) -> Clause:
    """Matches `rows`, which adds nothing to the sum of `scores`."""
    return summed([worth(rows, 0)], scores)


def summed(needed: Iterable[Clause], optional: Iterable[Clause]) -> Clause:
    return Query.boolean_query([*zip(repeat(_MUST), needed), *zip(repeat(_SHOULD), optional)])
