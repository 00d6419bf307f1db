"""Whether a query is the name of a note, begun or mistyped, and if so which words it meant."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from notetui.query.tree import Query, Words
from notetui.search.lexical import guesses, name_fits
from notetui.search.lexical.reading import Reading
from notetui.search.lexical.word_guesser import FEW_WORDS, begin_alike, corrected, is_real
from notetui.store.text import TextIndex
from notetui.text.tokens import stem

_MOST_NAME_WORDS = 12
_SURE_ALONE = 5
_RARE = 2
"""A slip may stand in this many notes, since notes have slips too."""


class NameGuess:
    def __init__(self, text: TextIndex, query: Query, *, guess: bool) -> None:
        self._notes = text.notes
        self._query = query
        self._readings = [Reading.as_typed(words) for words in query.ranked] if guess else []
        self.fits: list[name_fits.Fit] = []
        """The notes of which the query may be a name, the best first."""
        if guess and self._may_be_one():
            self.fits = name_fits.fits(
                [each for reading in self._readings for each in self._as_name_words(reading)], text
            )

    @cached_property
    def is_sure(self) -> bool:
        """Whether the best fit should come first.

        A word that is no word shows that the query is abridged or mistyped. Real words must fit the name well.
        """
        if not self.fits:
            return False
        best, is_being_typed = self.fits[0], self._readings[-1].words.form == "prefix"
        is_odd = any(not is_real(reading, self._notes) for reading, _ in self._changes())
        fits_well = best.is_from_the_start and (is_being_typed or len(best.meant) > 1)
        return is_odd or fits_well or (len(best.meant) > 1 and best.fit >= 0.5)

    def applied(self, guessed: Mapping[Words, Reading]) -> Iterator[Reading]:
        """The readings that the best fit changes."""
        for typed, word in self._changes():
            old = guessed[typed.words]
            if word.startswith(typed.tokens[0].word):
                yield replace(old, compounds=typed.compounds, corrected=False, meant=word)
            else:
                yield corrected(replace(old, expansions=(), guesses=()), word, is_sure=True)

    def _changes(self) -> Iterator[tuple[Reading, str]]:
        meant = iter(self.fits[0].meant)
        for reading in self._readings:
            words = [next(meant) for _ in reading.tokens]
            if reading.is_plain_word and stem(words[0]) != reading.terms[0]:
                yield reading, words[0]

    def _may_be_one(self) -> bool:
        query, tokens = self._query, [token for reading in self._readings for token in reading.tokens]
        words = [token.word for token in tokens]
        is_plain = query.loose is not None and set(query.loose.children).issuperset(query.ranked)
        if query.is_abridged or not is_plain or len(words) > _MOST_NAME_WORDS:
            return False
        if any(token.unspaced for token in tokens) or len("".join(words)) < 2:
            return False
        # Most sentences are no name, and their longest words show that at a fraction of the cost.
        longest = sorted((word for word in words if self._notes.frequency("words", word) > _RARE), key=len)[-3:]
        if len(words) > FEW_WORDS and not name_fits.may_hold(longest, self._notes):
            return False
        return not name_fits.has_them_as_typed(words, self._notes)

    def _as_name_words(self, reading: Reading) -> list[name_fits.Typed]:
        found, shortest = [], 3 if len(self._readings) == 1 else 2
        for token in reading.tokens:
            is_being_typed = reading.words.form == "prefix" and token is reading.tokens[-1]
            may_go_on = is_being_typed or (token.word.isalpha() and len(token.word) >= shortest)
            may_slip = reading.is_plain_word and self._notes.frequency("words", token.word) <= _RARE
            if may_slip and not is_real(reading, self._notes):
                found.append(name_fits.Typed(token.word, may_go_on, self._name_slips(token.word, begun=is_being_typed)))
            else:
                found.append(name_fits.Typed(token.word, may_go_on, ()))
        return found

    def _name_slips(self, word: str, *, begun: bool) -> list[str]:
        found = guesses.slips(word, self._notes, "names", farther=True)
        if len(self._readings) == 1:  # no other word bears the guess out
            found = [other for other in found if len(word) >= _SURE_ALONE and begin_alike(word, other)]
        is_a_beginning = bool(self._notes.terms("names", word, 1))
        return found if is_a_beginning or (found and not begun) else [*found, *guesses.begun(word, self._notes)]
