"""What makes a match exact. A tier lifts the rows that meet it above all that meet fewer, whatever their BM25."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from notetui.search.lexical import name_fits, word_clauses
from notetui.search.lexical.reading import Reading
from notetui.search.lexical.words import QueryWords
from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.schema import facet
from notetui.store.text import TermTable, TextIndex
from notetui.text.tokens import stem

SENTENCE = 5
"""So many words in a row are remembered or pasted, and not merely a subject."""
_FEW_HOLDERS = 20


class Tier(NamedTuple):
    label: str
    clause: Clause
    steps: int = 1
    component: str = "exact"
    is_name: bool = False
    """Whether the rows have the very query as a name."""


class Tiers:
    def __init__(
        self, text: TextIndex, table: TermTable, query_words: QueryWords, matching: Clause, *, titles_count: bool
    ) -> None:
        self._text = text
        self._table = table
        self._words = query_words
        self._readings = readings = query_words.ranked
        self._matching = matching
        self._titles_count = titles_count
        self.all: list[Tier] = list(self._holding(self.sole)) if self.sole else []
        self._is_verbatim = bool(self.sole and self.sole.is_identifier)
        if readings and all(each.words.form != "wildcard" for each in readings):
            self.all += (verbatim := list(self._word_for_word()))
            self._is_verbatim |= bool(verbatim)
            if table is text.notes and not query_words.is_abridged:
                self.all += [*self._named(), *self._guessed_name()]

    @property
    def open_to_habit(self) -> list[Tier]:
        """These only guess which note is meant, and the user's own choice knows better."""
        implied = [Tier("holds the word", self._matching)] if self.all_are_exact else []
        return [] if self._is_verbatim else [*implied, *(tier for tier in self.all if not tier.is_name)]

    @cached_property
    def sole(self) -> Reading | None:
        """The query's one word or identifier, if that is all it is."""
        if len(self._readings) != 1 or self._readings[0].corrected:
            return None
        [reading] = self._readings
        if self._words.is_abridged and not reading.is_identifier:
            return None
        return None if reading.words.form == "wildcard" or " " in reading.words.text else reading

    @cached_property
    def all_are_exact(self) -> bool:
        """Whether the query is one plain word that each match holds as written, so that no tier is needed to say so."""
        sole = self.sole
        if not sole or not sole.is_plain_word or self._is_guessed_at(sole):
            return False
        return self._table.count(self._as_written(sole)) == self._table.count(word_clauses.required(sole))

    def _is_guessed_at(self, sole: Reading) -> bool:
        return bool(sole.expansions or sole.guesses or self._words.name.fits)

    def _as_written(self, sole: Reading) -> Clause:
        """`liter` and `literal` share a stem, but only a plural is the same word."""
        word = sole.tokens[0].word
        forms = {word, f"{word}s", f"{word}es", word.removesuffix("s"), word.removesuffix("es")}
        forms |= {re.sub("y$", "ies", word), re.sub("ies$", "y", word)}
        written = clauses.one_of("words", [form for form in forms if stem(form) == sole.terms[0]])
        return clauses.any_of(
            [clauses.all_of([word_clauses.whole(sole, sole.joints), written]), *word_clauses.labelled(sole)]
        )

    def _holding(self, sole: Reading) -> Iterator[Tier]:
        label, whole = f"holds {sole.words.text}", word_clauses.whole(sole, sole.joints)
        if spelt := [word_clauses.guessed(guess) for guess in sole.guesses if guess.kind == "spelling"]:
            yield Tier(f"{label}, however it is spelt", clauses.any_of([whole, *spelt]))
        if sole.is_plain_word:
            written = self._as_written(sole)
            if self._is_guessed_at(sole) or 0 < self._table.count(written) < self._table.count(
                word_clauses.required(sole)
            ):
                yield Tier(label, written)
            return
        as_written = [clauses.term("words", token.word) for token in sole.tokens if sole.is_identifier]
        holds = clauses.all_of([whole, *as_written])
        yield Tier(label, holds)
        if len(sole.compounds) == 1 and (alone := sole.compounds[0].alone):
            holds = clauses.all_of([holds, clauses.term("joints", alone)])
            yield Tier("not as a part of something longer", holds)
        if sole.is_identifier and self._table.count(
            titled := clauses.all_of([holds, clauses.phrase("title", sole.terms)])
        ):
            yield Tier("in its title", titled)

    def _named(self) -> Iterator[Tier]:
        readings, sole = self._readings, self.sole
        if any(each.corrected for each in readings) or not any(each.tokens for each in readings):
            return
        # A title may have an identifier's words without being it.
        holds = [word_clauses.whole(sole, sole.joints)] if sole and sole.is_identifier else []
        name, titled = facet("titled", " ".join(reading.words.text for reading in readings)), []
        if self._table.frequency("facets", name):
            titled = [clauses.term("facets", name)]
            yield Tier(
                "has the query as its title, alias or file name", clauses.all_of([*titled, *holds]), is_name=True
            )
        words = [token.word for each in readings for token in each.tokens]
        if self._titles_count and (begun := name_fits.beginning_with(words, self._table)):
            begins = clauses.all_of([clauses.any_of([begun, *titled]), *holds])
            yield Tier("its title, alias or file name begins with the query", begins)

    def _guessed_name(self) -> Iterator[Tier]:
        words = self._words
        if not words.name.is_sure:
            return
        allowed = self._table.scores([fit.address for fit in words.name.fits], [self._matching])[0]
        fits = [fit for fit in words.name.fits if fit.address in allowed]
        if best := [fit.address for fit in fits if fit.fit == fits[0].fit]:
            yield Tier(f"its name fits the query best: {' '.join(fits[0].meant)}", clauses.rows(best), 1, "name")
        # The last letters typed are no word yet, whatever note happens to have them.
        is_begun = self._readings[-1].words.form == "prefix" and not self.sole
        if best and words.as_typed and not is_begun:
            yield Tier("has every word as it was typed", words.as_typed, 2)

    def _word_for_word(self) -> Iterator[Tier]:
        readings = self._readings
        if readings[-1].words.form == "prefix" and readings[-1].expansions and not readings[-1].is_flag:
            readings = readings[:-1]
        terms = [term for reading in readings for term in reading.terms]
        is_command = any(reading.is_flag for reading in readings)
        if len(readings) < 2 or len(terms) < (2 if is_command else SENTENCE):
            return
        if not self._table.may_have_all(terms):
            return
        phrase = word_clauses.in_a_row(terms)
        flags = [clauses.term("joints", reading.joints[0]) for reading in readings if reading.is_flag]
        together = clauses.all_of([phrase, *flags])
        found, count = self._table.top(together, _FEW_HOLDERS)
        if count and (is_command or count <= _FEW_HOLDERS):
            yield Tier("has the query word for word", together)
        if count > 1 and self._table is self._text.notes:
            # Terms know nothing of endings, punctuation or the case of a flag.
            cased = (lambda text: text) if is_command else str.lower
            pattern = re.compile(r"\W+".join(re.escape(cased(each.words.text)) for each in readings))
            holders = [row for _, row in found if pattern.search(cased(self._text.cached(row).note.prose))]
            if 0 < len(holders) < count:
                yield Tier("letter for letter", clauses.rows(holders))
