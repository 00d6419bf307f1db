"""NEAR as phrases. tantivy's slop is exact only for two different words; anything else takes a phrase for each gap."""

from itertools import product

from notetui.errors import QueryError
from notetui.query.tree import Near
from notetui.search.lexical.alternatives import QueryWord
from notetui.search.lexical.words import QueryWords
from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.schema import Positional
from notetui.store.text import TermTable
from notetui.text.tokens import stem

_FIELDS: tuple[Positional, ...] = ("content", "title")
_FARTHEST = 200
_EXPANSIONS = 50
# Work is counted in the rows that phrases read. These allow one `the NEAR/200 the` at any size, and about a second.
_ROWS_A_PHRASE = 150
_LEAST_WORK = 2_000_000
_WORK_A_ROW = 300


class Nearness:
    """Counts the work of all the NEARs of one query."""

    def __init__(self, table: TermTable, query_words: QueryWords) -> None:
        self._table = table
        self._query_words = query_words
        self._work_left = max(_LEAST_WORK, _WORK_A_ROW * table.size)
        self._found: dict[Near, Clause] = {}

    def clause(self, near: Near) -> Clause:
        if near not in self._found:
            # As rows, since a ranking runs its clause many times.
            self._found[near] = clauses.rows(self._table.rows(self._phrases(near)))
        return self._found[near]

    def _phrases(self, near: Near) -> Clause:
        sides = [self._query_words.read(words) for words in (near.left, near.right)]
        asked = near.left.field or near.right.field
        firsts, seconds = map(_runs, sides)
        found = []
        for field, first, second in product((asked,) if asked else _FIELDS, firsts, seconds):
            by_slop = len(first) == len(second) == 1 and first != second
            if not by_slop and near.distance > _FARTHEST:
                raise QueryError(f"NEAR reaches {_FARTHEST} words at most between phrases. Use AND instead.")
            if not (rows := min(self._table.frequency(field, term) for term in first + second)):
                continue
            for a, b in [(first, second), (second, first)][: 1 + (first != second)]:
                self._work_left -= (_ROWS_A_PHRASE + rows) * (1 if by_slop else near.distance + 1)
                if self._work_left < 0:
                    raise QueryError(f"{near} makes the query too slow. Use fewer NEARs, shorter ones, or AND.")
                if by_slop:
                    found.append(clauses.phrase(field, a + b, near.distance))
                else:
                    found += [clauses.apart(field, a, gap, b) for gap in range(near.distance + 1)]
        return clauses.all_of([clauses.any_of(found), *map(QueryWord.clause, sides)])


def _runs(word: QueryWord) -> list[tuple[str, ...]]:
    """The runs of terms that one side of a NEAR stands for."""
    found: list[tuple[str, ...]] = []
    for each in (word.typed, *word.guesses):
        if not each.among:
            found.append(each.terms)
        elif each.among == "words":
            found += [(stem(choice),) for choice in each.words[:_EXPANSIONS]]
    return list(dict.fromkeys(found))[:_EXPANSIONS]
