"""What notes are called: their titles, aliases and paths, and the labels of the links to them.

A name is matched as a whole, so `bas form syn` and `basc formating` find "Basic formatting syntax".
"""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import and_

from msgspec import Struct
from msgspec.structs import replace

from notetui.search.lexical.alternatives import Alternative, QueryWord
from notetui.search.lexical.guesses import Asked, slips
from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.facets import label_prefix
from notetui.store.schema import ANY_NAME, TextField, whole_name
from notetui.store.text import TermTable, TextIndex
from notetui.text.languages import STOP_WORDS
from notetui.text.tokens import stem, words_of

_MOST_NAME_WORDS = 12
_SURE_ALONE = 5
_RARE = 2
"""A slip may stand in this many notes, since notes have slips too."""
_MOST_LINKS, _MOST_FOLDERS = 20, 5
_CANDIDATES = 60
_MOST_COMPLETIONS = 2000
# What is left of a fit for each way in which the name is less like the query. `notetui eval --checks` measures them.
_OUT_OF_ORDER, _LATE_START, _A_SLIP, _A_PATH = 0.7, 0.85, 0.95, 0.9
_SMALL_WORD = 0.2
"""How much a short or common word of the name counts when the query leaves it out."""


class Typed(Struct, frozen=True):
    word: str
    may_go_on: bool
    """Whether it may be the beginning of a longer word."""
    slips: Sequence[str]


class Fit(Struct, frozen=True):
    address: int
    fit: float
    """From 0 to 1, where the query has each word of the name, in order."""
    meant: tuple[str, ...]
    """The name's word for each typed one."""
    is_from_the_start: bool


class NameGuess(Struct, frozen=True):
    fits: list[Fit]
    """The notes of which the query may be a name, the best first."""
    changes: list[tuple[QueryWord, Alternative]]
    """The words that the best fit has otherwise."""
    is_sure: bool
    """Whether the best fit should come first."""


def guessed(asked: Asked) -> NameGuess:
    """Whether the query is the name of a note, begun or mistyped."""
    typed = [each for word in asked.words for each in _as_name_words(word, asked)] if _may_be_one(asked) else []
    if not (found := _fits(typed, asked.text) if typed else []):
        return NameGuess([], [], is_sure=False)
    best, changes = found[0], []
    meant = iter(best.meant)
    for word in asked.words:
        others = tuple(next(meant) for _ in word.tokens)
        if word.is_plain and stem(others[0]) != word.terms[0]:
            is_begun = others[0].startswith(word.tokens[0].word)
            changes.append((word, slips.completed(others) if is_begun else Alternative("slip", others)))
    # A word that is no word shows that the query is abridged or mistyped. Real words must fit the name well.
    is_odd = any(not asked.is_real(word) for word, _ in changes)
    fits_well = best.is_from_the_start and (asked.words[-1].source.form == "prefix" or len(best.meant) > 1)
    is_sure = is_odd or fits_well or (len(best.meant) > 1 and best.fit >= 0.5)
    return NameGuess(found, [(word, replace(each, trust="meant")) for word, each in changes], is_sure)


def _may_be_one(asked: Asked) -> bool:
    query, notes, tokens = asked.query, asked.notes, [token for word in asked.words for token in word.tokens]
    words = [token.word for token in tokens]
    if query.is_abridged or not query.loose or len(words) > _MOST_NAME_WORDS or len("".join(words)) < 2:
        return False
    # Most sentences are no name. One of common words needs no guess, and the longest words of the others show it.
    if not asked.is_short:
        common = sorted((word for word in words if notes.frequency("words", word) > _RARE), key=len)
        is_plain = len(common) == len(words) and asked.words[-1].source.form != "prefix"
        if is_plain or not _may_hold(common[-3:], notes):
            return False
    if any(token.unspaced for token in tokens) or not set(query.loose.children).issuperset(query.ranked):
        return False
    return not (_all_in("names", words, notes) or _all_in("title", [stem(word) for word in words], notes))


def _as_name_words(word: QueryWord, asked: Asked) -> list[Typed]:
    found, notes, is_alone = [], asked.notes, len(asked.words) == 1
    for token in word.tokens:
        is_being_typed = word.source.form == "prefix" and token is word.tokens[-1]
        may_go_on = is_being_typed or (token.word.isalpha() and len(token.word) >= (3 if is_alone else 2))
        near: list[str] = []
        if word.is_plain and notes.frequency("words", token.word) <= _RARE and not asked.is_real(word):
            near = [other for _, other in slips.within_reach(token.word, notes) if notes.has("names", other)]
            if is_alone:  # no other word bears the guess out
                near = [each for each in near if len(token.word) >= _SURE_ALONE and slips.begin_alike(token.word, each)]
            if (is_being_typed or not near) and not notes.terms("names", token.word, 1):
                near += _begun_with_a_slip(token.word, notes)
        found.append(Typed(token.word, may_go_on, near))
    return found


def _begun_with_a_slip(word: str, notes: TermTable) -> list[str]:
    """The words of names that begin with this one, but for a slip after its first letter."""
    if len(word) <= slips.SHORTEST_SLIP:
        return []
    from rapidfuzz.distance import OSA

    lengths = range(len(word) - 1, len(word) + 2)
    others = (other for other, _ in notes.terms("names", word[0]) if len(other) > len(word))
    return [other for other in others if any(OSA.distance(word, other[:n], score_cutoff=1) <= 1 for n in lengths)]


def beginning_with(words: Sequence[str], notes: TermTable, *, unfinished: bool = False) -> Clause | None:
    """The notes that have a name which begins with just these words. None if there are none."""
    opening = whole_name(words)
    found = notes.terms("names", opening[:-1] if unfinished else opening, _MOST_COMPLETIONS)
    return clauses.one_of("names", [name for name, _ in found]) if found else None


def _all_in(field: TextField, terms: Sequence[str], notes: TermTable) -> bool:
    each_is = all(notes.frequency(field, term) for term in terms)
    return each_is and notes.count(clauses.all_of(clauses.term(field, term) for term in terms)) > 0


def _may_hold(words: Sequence[str], notes: TermTable) -> bool:
    """Whether some note's names have each of the words, or a word that begins with it."""
    needed = (clauses.one_of("names", _standing_for(Typed(word, True, ()), notes)) for word in words)
    return notes.count(clauses.all_of(needed)) > 0


def _standing_for(typed: Typed, notes: TermTable) -> list[str]:
    found = [word for word, _ in notes.terms("names", typed.word, _MOST_COMPLETIONS)] if typed.may_go_on else []
    return found + [word for word in (typed.word, stem(typed.word), *typed.slips) if notes.frequency("names", word)]


def _fits(typed: Sequence[Typed], text: TextIndex) -> list[Fit]:
    """The notes of which a name has a word for each typed one, the best fit first."""
    notes, needed = text.notes, []
    for each in typed:
        if not (found := _standing_for(each, notes)):
            return []
        needed.append(clauses.one_of("names", found))
    # BM25 of a term that every note has puts short names first, and they fit best.
    preferred = [clauses.term("names", ANY_NAME)]
    if opening := beginning_with([each.word for each in typed], notes, unfinished=True):
        preferred.append(clauses.worth(opening, 1))
    candidates = notes.top(clauses.scored(clauses.all_of(needed), preferred), _CANDIDATES)[0]
    best = (max(_fits_of(address, typed, text), default=None, key=lambda each: each.fit) for _, address in candidates)
    return sorted(filter(None, best), key=lambda each: (-each.fit, text.catalogue.sort_key(each.address)))


def _fits_of(address: int, typed: Sequence[Typed], text: TextIndex) -> list[Fit]:
    position = text.catalogue.position(address)
    names, path = text.catalogue.names_at(position), text.catalogue.paths[position].rpartition(".")[0]
    folder, _, file = path.rpartition("/")
    found = [fit for name in names if (fit := _fit(address, typed, words_of(name)))]
    for name in () if found else (file, path, f"{folder} {names[0]}"):
        if fit := _fit(address, typed, words_of(name)):
            found.append(replace(fit, fit=fit.fit * _A_PATH))
    return found


def _fit(address: int, typed: Sequence[Typed], name: Sequence[str]) -> Fit | None:
    choices = [[at for at, word in enumerate(name) if _stands_for(each, word)] for each in typed]
    places = _in_order(choices) or _in_any_order(choices)
    if not places:
        return None
    left_out = [_SMALL_WORD if len(word) < 4 or word in STOP_WORDS else 1.0 for word in name]
    for at in places:
        left_out[at] = 0.0
    is_ordered, starts_late = places == sorted(places), sum(left_out[: min(places)]) >= 1
    slips = sum(name[at] in each.slips for each, at in zip(typed, places, strict=True))
    fit = len(places) / (len(places) + sum(left_out)) * _A_SLIP**slips
    fit *= (1 if is_ordered else _OUT_OF_ORDER) * (_LATE_START if starts_late else 1)
    return Fit(address, round(fit, 4), tuple(name[at] for at in places), is_ordered and not starts_late)


def _stands_for(typed: Typed, word: str) -> bool:
    if word.startswith(typed.word) if typed.may_go_on else word == typed.word:
        return True
    return word in typed.slips or word == stem(typed.word)


def _in_order(choices: list[list[int]]) -> list[int] | None:
    places = [-1]
    for each in choices:
        if (at := next((at for at in each if at > places[-1]), None)) is None:
            return None
        places.append(at)
    return places[1:]


def _in_any_order(choices: list[list[int]]) -> list[int] | None:
    places: dict[int, int] = {}
    for n in sorted(range(len(choices)), key=lambda n: len(choices[n])):
        if (at := next((at for at in choices[n] if at not in places.values()), None)) is None:
            return None
        places[n] = at
    return [places[n] for n in range(len(choices))]


def labelled(word: QueryWord, asked: Asked) -> tuple[tuple[int, int], ...]:
    """The notes that others link to by a label with this word, each with the number of those others."""
    terms = word.slip_for.terms if word.slip_for else word.keywords
    if not terms or not all(asked.notes.frequency("facets", label_prefix(term)) for term in terms):
        return ()
    return tuple(reduce(and_, (_notes_labelled(asked.text, term) for term in terms)).items())


def _notes_labelled(text: TextIndex, term: str) -> Counter[int]:
    from notetui.search.links import Links

    notes, catalogue, prefix, links = text.notes, text.catalogue, label_prefix(term), Links(text)
    found: Counter[int] = Counter()
    for facet, frequency in notes.terms("facets", prefix, _MOST_LINKS + 1):
        sources = notes.rows(clauses.term("facets", facet), frequency) if facet != prefix else []
        paths = [catalogue.paths[catalogue.position(source)] for source in sorted(sources, key=catalogue.sort_key)]
        # Notes of one folder agree on where a link leads.
        for folder, count in Counter(path[: path.rfind("/") + 1] for path in paths).most_common(_MOST_FOLDERS):
            if target := links.resolve(facet.removeprefix(prefix), folder):
                found[target] += count
    return found
