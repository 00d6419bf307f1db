"""Short forms and what they stand for: initials, abbreviations that some note defines, and the user's synonyms."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations

from msgspec.structs import replace

from notetui.search.lexical.alternatives import Alternative, GuessKind, QueryWord, in_a_row
from notetui.search.lexical.guesses import Asked
from notetui.search.lexical.guesses.slips import within_reach
from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.schema import DEFINES, NAME_END
from notetui.store.text import TermTable, TextIndex
from notetui.text import languages
from notetui.text.languages import STOP_WORDS
from notetui.text.short_forms import MOST_LETTERS, initials_of
from notetui.text.tokens import stem, words_of

_SAME, _LIKE_INITIALS = 0.9, 0.6
_SPELT_OUT = 0.25
"""Of the notes that have the letters, so many must have the words too, to show that they mean them."""
_MOST_MEANINGS, _CANDIDATES, _FEW_NOTES = 3, 12, 5
_VOWELS = frozenset("aeiouy")

_Words = tuple[str, ...]
_Meanings = dict[str, list[tuple[_Words, _Words]]]
"""Terms, and the words that they may also be said as, by the first term."""


def synonyms(words: Sequence[str], asked: Asked) -> Iterator[tuple[int, int, Alternative]]:
    return _replaced(words, _of_groups(asked.synonyms), "synonym", asked)


@lru_cache(1)
def _of_groups(groups: tuple[_Words, ...]) -> _Meanings:
    found: _Meanings = {}
    for group in groups:
        for words, others in permutations(dict.fromkeys(filter(None, (tuple(words_of(each)) for each in group))), 2):
            found.setdefault(stem(words[0]), []).append((tuple(map(stem, words)), others))
    return found


def abbreviations(words: Sequence[str], asked: Asked) -> Iterator[tuple[int, int, Alternative]]:
    is_worth = [*map(asked.is_worth_a_guess, words), False]
    first = (stem(word) for at, word in enumerate(words) if is_worth[at] or is_worth[at + 1])
    meanings = {term: forms for term in first if (forms := asked.notes.recalled(_defined, term))}
    for start, stop, found in _replaced(words, meanings, "abbreviation", asked):
        is_shorter = len("".join(found.words)) < len("".join(words[start:stop]))
        # "AGE" may be defined, but most notes that have the word mean something else.
        if not _is_a_word(found.words[0]) if is_shorter else _may_be_letters(words[start], asked):
            yield start, stop, found


def _defined(notes: TermTable, term: str) -> list[tuple[_Words, _Words]]:
    """The forms that begin with the term, the commonest first."""
    found = notes.terms("facets", f"{DEFINES}{term} ", live=True)
    pairs = (each.removeprefix(DEFINES).partition(" = ") for each, _ in found)
    return [(tuple(terms.split()), tuple(others.split())) for terms, _, others in pairs]


def _replaced(
    words: Sequence[str], meanings: _Meanings, kind: GuessKind, asked: Asked
) -> Iterator[tuple[int, int, Alternative]]:
    terms, notes = tuple(map(stem, words)) if meanings else (), asked.notes
    for start, term in enumerate(terms):
        met: set[tuple[str, ...]] = set()
        for own, others in meanings.get(term, ()):
            stop = start + len(own)
            if terms[start:stop] != own or (found := Alternative(kind, others, _SAME)).terms in met:
                continue
            met.add(found.terms)
            if (len(met) <= _MOST_MEANINGS or kind == "synonym") and notes.count(found.clause()):
                is_meant = len(own) == 1 and not notes.frequency("all", term)
                yield start, stop, replace(found, trust="meant") if is_meant else found


def _is_a_word(letters: str) -> bool:
    """The word list has `hmm` and `tv` too."""
    return len(letters) > 1 and not _VOWELS.isdisjoint(letters) and languages.is_real(letters)


def _may_be_letters(letters: str, asked: Asked) -> bool:
    return any(letters.upper() in word.source.text for word in asked.words) or not _is_a_word(letters)


def initials(word: QueryWord, asked: Asked) -> Iterator[Alternative]:
    """The words of a title, an alias or a heading that have these letters as their first."""
    notes, letters = asked.notes, word.tokens[0].word
    if not (
        word.is_plain and word.keywords and 1 < len(letters) <= MOST_LETTERS and (asked.is_short or not word.is_known)
    ):
        return
    is_capitals = word.source.text.isupper()
    if word.source.form == "prefix" and not is_capitals and notes.terms("names", letters, 1):
        return  # it is on its way to a name
    whole = clauses.phrase("initials", [NAME_END, *letters, NAME_END])
    others = [each for each in asked.words if each is not word and each.keywords]
    context = [clauses.worth(clauses.all_of(map(_in_any_form, others)), 10)] if others else []
    clause = clauses.summed([clauses.phrase("initials", list(letters))], [whole, *context])
    found = notes.top(clause, _CANDIDATES)[0]
    if not found or not _may_be_letters(letters, asked):
        return
    in_context = notes.scores([row for _, row in found], context)[0] if context else {}
    fits: dict[_Words, float] = {}
    for _, row in found:
        for words, fit in _spelt_out(letters, row, asked.text):
            fits[words] = max(fits.get(words, 0), fit + (row in in_context) * (len(letters) > 2))
    mentions = notes.frequency("all", word.terms[0])
    # Any few letters are the initials of something. Longer ones that can be spoken are likelier a slip.
    looks_like_it = is_capitals or len(letters) < 4 or _VOWELS.isdisjoint(letters)
    kept = []
    for words in sorted(fits, key=lambda words: (-fits[words], words)):
        both = clauses.all_of([in_a_row(list(map(stem, words))), word.typed.clause()])
        if mentions and notes.count(both) >= mentions * _SPELT_OUT:
            kept.append(Alternative("initials", words, _SAME))
        elif fits[words] >= 1 and mentions <= _FEW_NOTES:
            kept.append(Alternative("initials", words, _SAME, "fair" if mentions else "meant"))
        elif looks_like_it and not mentions:
            kept.append(Alternative("initials", words, _LIKE_INITIALS, "doubtful"))
    yield from (each for each in kept[:_MOST_MEANINGS] if fits[each.words] >= min(fits[kept[0].words], 1))


def spelt_out(words: Sequence[str], asked: Asked) -> Iterator[tuple[int, int, Alternative]]:
    """The other way round: a title has the initials of all the words in capitals, and its note bears them out."""
    notes = asked.notes
    for letters in ("".join(letter for _, letter in each) for each in initials_of(words) if len(each) > 2):
        if notes.frequency("title", stem(letters)) and not _is_a_word(letters):
            odd = (word for word in words if not notes.frequency("words", word) and not languages.is_real(word))
            if any(within_reach(word, notes) for word in odd):
                return  # the first letters of slips are no evidence
            keywords = [each for each in map(stem, words) if each not in STOP_WORDS]
            rarest = min(keywords, key=lambda term: notes.frequency("all", term), default="")
            shared = [clauses.term("all", rarest)] if notes.frequency("all", rarest) and len(letters) < 4 else []
            rows = notes.rows(clauses.all_of([clauses.term("title", stem(letters)), *shared]), _FEW_NOTES)
            if any(letters.upper() in each.note.title for each in asked.text.all_cached(rows)):
                yield 0, len(words), Alternative("initials", (letters,), _SAME)


def _in_any_form(word: QueryWord) -> Clause:
    found = [clauses.term("all", term) for term in word.keywords]
    return clauses.any_of([*found, clauses.phrase("initials", list(word.tokens[0].word[:MOST_LETTERS]))])


def _spelt_out(letters: str, row: int, text: TextIndex) -> Iterator[tuple[_Words, float]]:
    """Each with the share of its name that it is. A whole heading counts as all only if chance is unlikely."""
    note = text.cached(row).note
    headings = ((section.heading, 1.0 if len(letters) > 2 else 0.9) for section in note.sections)
    for name, worth in (*((name, 1.1) for name in (note.title, note.stem, *note.aliases)), *headings):
        for firsts in initials_of(words := words_of(name)):
            if (at := "".join(letter for _, letter in firsts).find(letters)) >= 0:
                run = tuple(words[firsts[at][0] : firsts[at + len(letters) - 1][0] + 1])
                if len(letters) == len(firsts):
                    yield run, worth
                elif STOP_WORDS.isdisjoint((run[0], run[-1])):
                    yield run, 0.9 * len(letters) / len(firsts)


def acronym_plurals(word: QueryWord, asked: Asked) -> Iterator[Alternative]:
    """The stemmer leaves the s on "PDFs". That some note writes it so keeps `http` from "https"."""
    typed, notes = word.tokens[0].word, asked.notes
    for other in (f"{typed}s", typed.removesuffix("s")) if len(word.tokens) == 1 and len(typed) <= MOST_LETTERS else ():
        if min(len(other), len(typed)) > 1 and stem(other) != word.terms[0] and notes.frequency("words", other):
            plural = max(typed, other, key=len)
            written = f"{plural[:-1].upper()}s"
            holders = notes.rows(clauses.term("words", plural), _FEW_NOTES)
            if written in word.source.text or any(written in each.note.text for each in asked.text.all_cached(holders)):
                yield Alternative("spelling", (other,), _SAME)
