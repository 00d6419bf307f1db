"""Which guesses to make for one word of a query: spellings and endings, then beginnings, and last slips."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from unicodedata import normalize

from notetui.query.tree import Query
from notetui.search.lexical import guesses, wildcards
from notetui.search.lexical.endings import compounds_with, other_forms
from notetui.search.lexical.guesses import Guess
from notetui.search.lexical.reading import Reading
from notetui.store import clauses, vocabulary
from notetui.store.text import TermTable
from notetui.text import dictionary
from notetui.text.languages import UNINFLECTED
from notetui.text.stop_words import STOP_WORDS
from notetui.text.tokens import compounds, stem

_COMPLETIONS = {1: 16, 2: 48}
"""One or two letters begin thousands of words, and stand for only the commonest until more is typed."""
_SHORTEST_BEGINNING = 3
FEW_WORDS = 4
"""In a longer query, a word that some note has is taken as it stands."""
_SURE_LENGTH = 6
"""A shorter word that is in no word list is as likely a name as a slip."""
_OTHER_SLIPS, _OTHER_SLIP = 3, 0.7


class WordGuesser:
    def __init__(self, notes: TermTable, query: Query, as_typed: Iterable[Reading], *, guess: bool) -> None:
        """Without `guess` there are no slips, beginnings or other spellings, but there are still word endings."""
        self._notes = notes
        self._query = query
        self._as_typed = list(as_typed)
        self._guess = guess
        self._plain = query.loose.children if query.loose else ()

    def guessed(self, reading: Reading) -> Reading:
        if reading.words.form not in ("word", "prefix") or not reading.tokens or reading.tokens[-1].unspaced:
            return reading
        if found := self._notes.remembered(
            ("guesses", reading.words.text, self._guess), lambda: (*self._spellings(reading), *self._endings(reading))
        ):
            reading = replace(reading, guesses=(*reading.guesses, *found))
        reading = self._with_beginnings(reading)
        if reading.is_unknown and reading.is_plain_word and not (found or reading.expansions):
            reading = replace(reading, guesses=compounds_with(reading.tokens[0].word, self._notes))
        is_lost = reading.is_unknown and not any(guess.kind == "spelling" for guess in reading.guesses)
        if not (self._guess and is_lost and reading.is_plain_word) or is_real(reading, self._notes):
            return reading
        if reading.expansions:
            # In a whole sentence, nobody cuts a word short.
            is_short = reading.words.form == "prefix" or len(self._query.ranked) <= FEW_WORDS
            return replace(reading, meant=reading.expansions[0] if is_short else None)
        near = [word for word in guesses.slips(reading.tokens[0].word, self._notes, "words") if word not in STOP_WORDS]
        slips = [Guess("slip", (word,), _OTHER_SLIP) for word in near[: _OTHER_SLIPS + 1]]
        if not near or reading.guesses:
            return replace(reading, guesses=(*reading.guesses, *slips))
        reading = replace(reading, guesses=tuple(slips[1:]))
        is_likely = len(near[0]) >= _SURE_LENGTH or self._fits_the_rest(near[0])
        return corrected(reading, near[0], is_sure=is_likely and begin_alike(reading.tokens[0].word, near[0]))

    def _fits_the_rest(self, word: str) -> bool:
        """Whether some note has this word and the query's other words."""
        rest = [term for each in self._as_typed if not each.is_unknown for term in each.keywords(stop_words=False)]
        return bool(rest) and self._notes.count(clauses.all_of(clauses.term("all", t) for t in (stem(word), *rest))) > 0

    def _spellings(self, reading: Reading) -> list[Guess]:
        words = [token.word for token in reading.tokens]
        if not self._guess or (len(words) == 1 and words[0] in STOP_WORDS):
            return []
        if len(words) == 1:
            return list(guesses.spellings(normalize("NFC", reading.words.text).lower(), words[0], self._notes))
        gaps = [reading.words.text[a.end : b.start] for a, b in pairwise(reading.tokens)]
        is_joined = bool(reading.joints) and (not reading.firm_joints or set(gaps) <= set(guesses.WORD_JOINERS))
        is_one_word = words[0].isdigit() or is_joined
        return [whole] if is_one_word and (whole := guesses.joined(words, self._notes)) else []

    def _endings(self, reading: Reading) -> list[Guess]:
        commonest = next(iter(vocabulary.languages(self._notes)), None)
        if not vocabulary.foreign_words(self._notes) or commonest == UNINFLECTED:
            return []
        # An apostrophe joins an article in French, and an ending in Turkish.
        typed = [each for token in reading.tokens for each in (token.word, *token.parts) if each not in STOP_WORDS]
        words = dict.fromkeys(each for word in typed for each in (word, guesses.without_umlauts(word)))
        known = {*reading.terms}
        return [form for word in words for form in other_forms(word, self._notes) if form.terms[0] not in known]

    def _with_beginnings(self, reading: Reading) -> Reading:
        last, is_being_typed = reading.tokens[-1], reading.words.form == "prefix"
        may_be_short = self._guess and reading.is_plain_word and len(last.word) >= _SHORTEST_BEGINNING
        is_abbreviation = len(self._query.ranked) <= FEW_WORDS and reading.words in self._plain
        if not is_being_typed and not (may_be_short and (reading.is_unknown or is_abbreviation)):
            return reading
        # A required word must keep all its completions, or `line:(kale p` would empty the list for a key press.
        most = None if reading.words in self._query.nodes() else _COMPLETIONS.get(len(last.word))
        found = wildcards.matching(self._notes, "words", f"{last.word}*", most)
        longer = tuple(word for word in found if word != last.word)
        if all(stem(word) == last.term for word in longer[:20]):
            return reading
        # `plan` means plan where some note has it, but `conf` may still mean configuration.
        if not is_being_typed and not reading.is_unknown and is_real(reading, self._notes):
            return reading
        return replace(reading, expansions=longer)


def is_real(reading: Reading, notes: TermTable) -> bool:
    written = normalize("NFC", reading.words.text[reading.tokens[0].start : reading.tokens[0].end]).lower()
    return written in STOP_WORDS or dictionary.is_real(written, vocabulary.languages(notes))


def begin_alike(typed: str, word: str) -> bool:
    """People seldom miss a first letter: `gmail` is no slip for `mail`. They do swap the first two."""
    return typed[0] == word[0] or typed[:2] == word[1::-1]


def corrected(reading: Reading, word: str, *, is_sure: bool) -> Reading:
    return replace(reading, compounds=tuple(compounds(word)), corrected=True, meant=word if is_sure else None)
