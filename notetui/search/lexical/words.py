"""A query's words, read against one index: each as it was typed, and what it may have meant."""

from collections.abc import Container
from dataclasses import replace
from functools import cached_property, reduce
from itertools import pairwise
from operator import and_

from notetui.query.tree import Query, Words
from notetui.search.lexical import guesses, wildcards, word_clauses
from notetui.search.lexical.guesses import Guess
from notetui.search.lexical.labels import Labels
from notetui.search.lexical.name_guess import NameGuess
from notetui.search.lexical.reading import Reading
from notetui.search.lexical.word_guesser import WordGuesser
from notetui.store import clauses, vocabulary
from notetui.store.schema import CUT
from notetui.store.text import TermTable, TextIndex
from notetui.text.tokens import symbols

_MOST_GUESSED = 40
_TOGETHER = 30
"""The most words between two of the query that still stand together."""


def are_all_known(query: Query, notes: TermTable) -> bool:
    """A quick look. If they are, it is unlikely that any will be corrected."""
    return all(notes.frequency("all", term) for words in query.ranked for term in Reading.as_typed(words).terms)


class QueryWords:
    def __init__(self, text: TextIndex, query: Query, *, guess: bool) -> None:
        """Without `guess` there are no slips, beginnings or other spellings, but there are still word endings."""
        self._text = text
        self._notes = text.notes
        self._query = query
        self._plain = set(query.loose.children) if query.loose else set()
        self.is_abridged = query.is_abridged
        self.optional = query.also
        self._readings = {words: self._as_typed(words) for words in query.ranked}
        guesser = WordGuesser(text.notes, query, self._readings.values(), guess=guess)
        for words in list(self._readings)[:_MOST_GUESSED]:
            self._readings[words] = guesser.guessed(self._readings[words])
        if guess:
            self._join_neighbours()
        self.name = NameGuess(text, query, guess=guess)
        if self.name.is_sure and not self.as_typed:
            self._readings |= {reading.words: reading for reading in self.name.applied(self._readings)}
        self._add_labels()
        self.ranked = [each for each in map(self.read, query.ranked) if each.tokens or symbols(each.words.text)]

    def read(self, words: Words) -> Reading:
        return self._readings.get(words) or self._readings.setdefault(words, self._as_typed(words))

    @property
    def are_absent_symbols(self) -> bool:
        """Such as `???`. They mean nothing to the model either."""
        return bool(self.ranked) and all(not each.tokens and each.is_unknown for each in self.ranked)

    @property
    def has_flag(self) -> bool:
        return any(each.is_flag for each in self.ranked)

    @property
    def unknown(self) -> list[Reading]:
        """The single words that no note has, and that no sure guess replaces."""
        single = (
            each for each in self.ranked if len(each.tokens) == 1 and not (each.tokens[0].unspaced or each.joints)
        )
        return [each for each in single if each.is_unknown and not each.meant]

    @property
    def unmatched(self) -> set[Words]:
        """Those of the unknown words that are not taken for a slip or a beginning either."""
        return {each.words for each in self.unknown if not (each.expansions or each.corrected)}

    @cached_property
    def meaning(self) -> str:
        """What the vector side embeds. A slip would ruin the query's vector, so the sure guesses are put in."""
        return self.meaning_without(())

    def meaning_without(self, left_out: Container[Words]) -> str:
        kept = (words for words in self._query.ranked if words not in left_out)
        meant = (replace(words, text=word) if (word := self.read(words).meant) else words for words in kept)
        return replace(self._query, ranked=tuple(meant)).meaning

    @cached_property
    def are_foreign(self) -> bool:
        """Whether the query is in another language than English, going by the notes in which its words stand."""
        notes, votes = self._notes, 0
        for reading in self.ranked if vocabulary.languages(self._notes) else ():
            for token in reading.tokens:
                if everywhere := notes.frequency("words", token.word):
                    votes += 1 if 2 * notes.frequency("foreign", token.word) > everywhere else -1
                elif any(guess.among == "foreign" for guess in reading.guesses):
                    votes += 1
        return votes > 0

    @cached_property
    def as_typed(self) -> clauses.Clause | None:
        """The notes that have every word as it was typed, if there are any. Far apart in a long note won't do."""
        if any(self.read(words).is_unknown for words in self._query.ranked):
            return None
        tokens = [token for words in self._query.ranked for token in Reading.as_typed(words).tokens]
        terms = [token.term for token in tokens]
        near = clauses.all_of(clauses.phrase("content", pair, _TOGETHER) for pair in pairwise(terms))
        together = clauses.any_of([near, clauses.one_of("title", terms)])
        holders = clauses.all_of([together, *(clauses.term("words", token.word) for token in tokens)])
        return holders if self._notes.count(holders) else None

    def _as_typed(self, words: Words) -> Reading:
        reading = Reading.as_typed(words)
        if not reading.tokens:
            typed = max(symbols(words.text), key=len, default=None)
            runs = tuple(run for run, _ in self._notes.terms("symbols", "", live=True) if typed and typed in run)
            return replace(reading, symbols=runs, is_unknown=not runs)
        if words.form == "wildcard":
            return wildcards.expanded(reading, self._notes)
        if self._notes.frequency("facets", CUT) and (reading.firm_joints or reading.tokens[-1].unspaced):
            # Such a note may lack the joints and the pairs of characters, but it has the words in a row.
            in_a_row = Guess("spelling", tuple(token.word for token in reading.tokens), 1.0, "cut")
            if self._notes.count(word_clauses.guessed(in_a_row)):
                return replace(reading, guesses=(in_a_row,))
        return reading if self._is_known(reading) else replace(reading, is_unknown=True)

    def _is_known(self, reading: Reading) -> bool:
        terms = reading.keywords(stop_words=False)
        held = (self._notes.has("all", term) or self._text.items.has("all", term) for term in terms)
        return any(held) if reading.tokens[0].unspaced else all(held)

    def _add_labels(self) -> None:
        labels = Labels(self._text)
        for words, reading in list(self._readings.items())[:_MOST_GUESSED]:
            if words.form in ("word", "prefix") and not words.field and (terms := reading.keywords(stop_words=False)):
                called = reduce(and_, map(labels.notes_called, terms))
                self._readings[words] = replace(reading, labelled=tuple(called.items())) if called else reading

    def _join_neighbours(self) -> None:
        for pair in pairwise(self._query.ranked[:_MOST_GUESSED]):
            first, second = map(self.read, pair)
            if not (self._plain.issuperset(pair) and first.is_plain_word and second.is_plain_word):
                continue
            words = [Reading.as_typed(each).tokens[0].word for each in pair]
            if guesses.may_be_one_word(*words) and (whole := guesses.joined(words, self._notes)):
                for words_typed in pair:
                    reading = self.read(words_typed)
                    if reading.corrected:  # half of a word is no slip
                        reading = replace(Reading.as_typed(words_typed), is_unknown=True)
                    self._readings[words_typed] = replace(reading, guesses=(*reading.guesses, whole), meant=None)
