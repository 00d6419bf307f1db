"""What makes a match exact. A tier lifts the rows that meet it above all that meet fewer, whatever their BM25."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from notetui.search.lexical import names
from notetui.search.lexical.alternatives import QueryWord, in_a_row, unstemmed
from notetui.search.lexical.guesses import as_written
from notetui.search.lexical.words import QueryWords
from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.schema import facet, whole_name
from notetui.store.text import TermTable, TextIndex
from notetui.text.tokens import accented, plurals

SENTENCE = 5
"""So many words in a row are remembered or pasted, and not merely a subject."""
_FEW_HOLDERS = 20
_LONGEST_NAME = 8


class Tier(Struct, frozen=True):
    label: str
    clause: Clause
    steps: int = 1
    component: str = "exact"
    is_name: bool = False
    """Whether the rows have the very query as a name."""


class Tiers:
    def __init__(
        self,
        text: TextIndex,
        table: TermTable,
        words: QueryWords,
        matching: Callable[[], Clause],
        *,
        titles_count: bool,
    ) -> None:
        self._text = text
        self._table = table
        self._words = words
        self._ranked = ranked = words.ranked
        self._matching = matching
        self._titles_count = titles_count
        self.sole = self._sole()
        """The query's one word or identifier, if that is all it is."""
        self.all: list[Tier] = list(self._holding(self.sole)) if self.sole and not self.all_are_exact else []
        self._is_verbatim = bool(self.sole and self.sole.is_identifier)
        if ranked and all(word.source.form != "wildcard" for word in ranked):
            self.all += (verbatim := list(self._word_for_word()))
            self._is_verbatim |= bool(verbatim)
            if table is text.notes and not words.query.is_abridged:
                self.all += [*self._named(), *self._named_otherwise(), *self._guessed_name()]

    @property
    def open_to_habit(self) -> list[Tier]:
        """These only guess which note is meant, and the user's own choice knows better."""
        implied = [Tier("holds the word", self._matching())] if self.all_are_exact else []
        return [] if self._is_verbatim else [*implied, *(tier for tier in self.all if not tier.is_name)]

    def _sole(self) -> QueryWord | None:
        if len(self._ranked) != 1 or (word := self._ranked[0]).slip_for:
            return None
        is_whole = word.is_identifier or not self._words.query.is_abridged
        return word if is_whole and word.source.form != "wildcard" and " " not in word.source.text else None

    @cached_property
    def all_are_exact(self) -> bool:
        """Whether the query is one plain word that each match holds as written, so that no tier is needed to say so."""
        sole = self.sole
        if not sole or not sole.is_plain or sole.guesses or self._words.name.fits or self._with_accents(sole):
            return False
        return self._table.count(self._as_written(sole)) == self._table.count(sole.clause())

    def _as_written(self, sole: QueryWord) -> Clause:
        return replace(sole, typed=unstemmed(sole.typed), guesses=()).clause()

    def _with_accents(self, sole: QueryWord) -> Clause | None:
        joint = accented(as_written(sole), sole.tokens[0].word)
        return clauses.term("joints", joint) if joint and self._table.frequency("joints", joint) else None

    def _holding(self, sole: QueryWord) -> Iterator[Tier]:
        label, whole = f"holds {sole.source.text}", sole.whole(joined=True)
        others = (each for each in sole.guesses if each.is_another_name and each.kind != "initials")
        if spelt := [each.clause(sole.source.field) for each in others]:
            yield Tier(f"{label}, however it is written", clauses.any_of([whole, *spelt]))
        if sole.is_plain:
            if self._table.count(written := self._as_written(sole)):
                yield Tier(label, written)
            if accents := self._with_accents(sole):
                yield Tier("with its accents", accents)
            return
        holds = clauses.all_of([whole, *(clauses.term("words", t.word) for t in sole.tokens if sole.is_identifier)])
        yield Tier(label, holds)
        if sole.alone:
            holds = clauses.all_of([holds, clauses.term("joints", sole.alone)])
            yield Tier("not as a part of something longer", holds)
        if sole.is_identifier and self._table.count(titled := clauses.all_of([holds, sole.typed.clause("title")])):
            yield Tier("in its title", titled)

    def _named(self) -> Iterator[Tier]:
        ranked, sole = self._ranked, self.sole
        words = [token.word for word in ranked for token in word.tokens]
        if not words or any(word.slip_for for word in ranked):
            return
        if len(words) >= SENTENCE and not self._table.may_have_all(term for word in ranked for term in word.terms):
            return
        # A title may have an identifier's words without being it.
        holds = [sole.whole(joined=True)] if sole and sole.is_identifier else []
        name, titled = facet("titled", " ".join(word.source.text for word in ranked)), []
        if self._table.frequency("facets", name):
            # "Hospitality" is no name for `hospital`, as long as some note has that.
            written = (clauses.one_of("names", plurals(word)) for word in words if self._words.held_as_typed)
            titled = [clauses.all_of([clauses.term("facets", name), *written])]
            label = "has the query as its title, alias or file name"
            yield Tier(label, clauses.all_of([*titled, *holds]), is_name=True)
        if self._titles_count and (begun := names.beginning_with(words, self._table)):
            # "Property" ranks with the names that begin with `properties`, unless a note has just that name.
            alike = [] if self._table.frequency("names", whole_name(words)) else titled
            begins = clauses.all_of([clauses.any_of([begun, *alike]), *holds])
            yield Tier("its title, alias or file name begins with the query", begins)

    def _named_otherwise(self) -> Iterator[Tier]:
        """As `_named`, so that the note on a subject stands above a mention, and below a note with the very name."""
        table, words = self._table, [token.word for word in self._ranked for token in word.tokens]
        if len(self._ranked) > _LONGEST_NAME:
            return
        rewordings = self._words.rewordings
        titled = [name for each in rewordings if table.frequency("facets", name := facet("titled", " ".join(each)))]
        whole = [clauses.one_of("facets", titled)] if titled else []
        if whole:
            yield Tier("has another form of the query as its title, alias or file name", whole[0], 1, "name")
        if begun := [*whole, *filter(None, (names.beginning_with(each, table) for each in rewordings))]:
            yield Tier("its title, alias or file name begins with another form of the query", clauses.any_of(begun))
        in_folders = [
            clauses.all_of([clauses.term("facets", name), *(clauses.one_of("names", plurals(word)) for word in rest)])
            for cut in range(1, len(words) if len(words) < SENTENCE else 0)
            for own, rest in ((words[cut:], words[:cut]), (words[:cut], words[cut:]))
            if table.frequency("facets", name := facet("titled", " ".join(own)))
        ]
        if in_folders and table.count(found := clauses.any_of(in_folders)):
            yield Tier("has the query as its folder and its name", found, is_name=True)

    def _guessed_name(self) -> Iterator[Tier]:
        words = self._words
        if not words.name.is_sure:
            return
        allowed = self._table.scores([fit.address for fit in words.name.fits], [self._matching()])[0]
        fits = [fit for fit in words.name.fits if fit.address in allowed]
        if best := [fit.address for fit in fits if fit.fit == fits[0].fit]:
            yield Tier(f"its name fits the query best: {' '.join(fits[0].meant)}", clauses.rows(best), 1, "name")
        # The last letters typed are no word yet, whatever note happens to have them.
        is_begun = self._ranked[-1].source.form == "prefix" and not self.sole
        if best and words.held_as_typed and not is_begun:
            yield Tier("has every word as it was typed", words.held_as_typed, 2)

    def _word_for_word(self) -> Iterator[Tier]:
        ranked, last = self._ranked, self._ranked[-1]
        if last.source.form == "prefix" and any(each.kind == "beginning" for each in last.guesses) and not last.is_flag:
            ranked = ranked[:-1]
        terms = [term for word in ranked for term in (word.slip_for or word).terms]
        flags = [clauses.term("joints", word.joints[0]) for word in ranked if word.is_flag]
        if len(ranked) < 2 or len(terms) < (2 if flags else SENTENCE) or not self._table.may_have_all(terms):
            return
        together = clauses.all_of([in_a_row(terms), *flags])
        found, count = self._table.top(together, _FEW_HOLDERS)
        if count and (flags or count <= _FEW_HOLDERS):
            yield Tier("has the query word for word", together)
        if count > 1 and self._table is self._text.notes:
            # Terms know nothing of endings, punctuation or the case of a flag.
            cased = (lambda text: text) if flags else str.lower
            pattern = re.compile(r"\W+".join(re.escape(cased(word.source.text)) for word in ranked))
            holders = [row for _, row in found if pattern.search(cased(self._text.cached(row).note.prose))]
            if 0 < len(holders) < count:
                yield Tier("letter for letter", clauses.rows(holders))
