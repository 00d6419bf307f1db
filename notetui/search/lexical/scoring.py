"""A query's text score as a sum of named parts, so that the sum can be shown."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, groupby, pairwise
from math import inf
from typing import NamedTuple

from notetui.search.lexical import word_clauses
from notetui.search.lexical.guesses import Guess
from notetui.search.lexical.reading import Reading
from notetui.search.lexical.word_clauses import by_parts
from notetui.search.lexical.words import QueryWords
from notetui.settings import RankingSettings
from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.schema import PART, TextField
from notetui.store.text import TermTable

_EXPANSIONS = 48
"""The commonest expansions of a wildcard get BM25. The rest get what a weak match gets."""
_WEAK_MATCH = 0.1
_COMPLETION = 0.8
_BY_PARTS = 0.3
_PAIRS = 24
_HEADING_WORDS = 3
_SUBJECT = 1.2
"""Of the words' rarity, for a heading that has them all: the note has a section on the subject."""
_FEW_FITS = 10
LABELS = 1.5  # chosen by the `constants` experiment
_WINDOW = 8  # chosen by the `nearness` experiment


class Part(NamedTuple):
    component: str
    label: str
    boost: float
    clause: Clause
    """With its boost."""
    is_term: bool = False
    """Whether it is a word's own term, anywhere in a row."""


class Scoring:
    def __init__(self, table: TermTable, query_words: QueryWords, settings: RankingSettings) -> None:
        self._table = table
        self._name_fits = query_words.name.fits[:_FEW_FITS]
        self._settings = settings
        self._usual_fields: list[tuple[str, TextField, float]] = [
            ("content", "all", settings.content),
            ("title", "title", settings.title),
            ("headings", "headings", settings.headings),
            ("tags", "tags", settings.tags),
        ]
        self._readings = query_words.ranked
        self._plain = [reading for reading in self._readings if reading.words.form != "wildcard"]
        self.keywords = self._keywords()
        parts = (
            self._terms(),
            self._symbols(),
            self._expansions(),
            self._guesses(),
            self._names(),
            self._labels(),
            self._nearness(),
        )
        self.parts = [
            Part(component, label, boost, clauses.weighted(clause, boost), is_term)
            for component, label, boost, clause, is_term in chain(*parts)
            if boost
        ]

    def _keywords(self) -> list[tuple[Reading, str]]:
        for stop_words in (not self._settings.stop_words, True):
            found = [(reading, term) for reading in self._plain for term in reading.keywords(stop_words=stop_words)]
            if found or len(self._plain) < len(self._readings):
                break
        return found

    def _fields(self, reading: Reading) -> list[tuple[str, TextField, float]]:
        """A note is scored as one text, and then again by the fields that say what it is about."""
        return [(field, field, 1.0)] if (field := reading.words.field) else self._usual_fields

    def _terms(self) -> Iterator[Part]:
        counted = Counter(
            (term, "slip" if reading.corrected else component, field, boost)
            for reading, term in self.keywords
            for component, field, boost in self._fields(reading)
        )
        frequency, rarity = self._table.frequency, self._table.rarity
        for (term, component, field, boost), times in counted.items():
            as_word, as_part = frequency(field, term), field != "all" and frequency(field, PART + term)
            if as_word and as_part:  # as a part of longer words it is rare, but it means no more for that
                inside = clauses.weighted(clauses.term(field, PART + term), min(1, rarity(as_word) / rarity(as_part)))
                yield Part(component, term, boost * times, clauses.best_of([clauses.term(field, term), inside]))
            elif as_word or as_part:
                clause = clauses.term(field, term if as_word else PART + term)
                yield Part(component, term, boost * times, clause, field == "all")
        for reading in self._plain:
            if not reading.words.field and (parted := by_parts(reading)):
                yield Part("content", " ".join(reading.tokens[0].parts), _BY_PARTS * self._settings.content, parted)

        yield from self._subject()

    def _subject(self) -> Iterator[Part]:
        """BM25 gives a heading next to nothing in a long note, though a whole section may answer."""
        terms = list(self.rarities)
        is_short = 0 < len(terms) <= _HEADING_WORDS and not any(each.words.field for each in self._readings)
        if is_short and self._settings.headings and all(self._table.frequency("headings", term) for term in terms):
            worth = sum(self.rarities.values())
            yield Part(
                "headings",
                f"all of {' '.join(terms)}",
                _SUBJECT,
                clauses.worth(clauses.phrase("headings", terms), worth),
            )

    def _symbols(self) -> Iterator[Part]:
        for reading in self._plain:
            if reading.symbols:
                holding = clauses.one_of("symbols", reading.symbols)
                rarity = self._table.rarity(self._table.count(holding))
                yield Part("content", reading.words.text, self._settings.content, clauses.worth(holding, rarity))
            elif reading.is_flag:
                yield Part(
                    "content", reading.words.text, self._settings.phrase, clauses.term("joints", reading.joints[0])
                )

    def _guesses(self) -> Iterator[Part]:
        """A guess counts only in a row that lacks the word as typed, and is never rarer than that word."""
        for reading in self._plain:
            if not reading.guesses:
                continue
            typed = word_clauses.whole(reading, [])
            for kind, alike in groupby(reading.guesses, lambda guess: guess.kind):
                found = list(self._weighed(list(alike), reading))
                yield Part(kind, reading.words.text, 1.0, clauses.unless(clauses.best_of(found), typed))

    def _weighed(self, guesses: list[Guess], reading: Reading) -> Iterator[Clause]:
        table, title = self._table, self._settings.title
        holders = min(table.frequency("all", term) for term in reading.terms)
        for guess in guesses:
            clause = word_clauses.guessed(guess, reading.words.field)
            frequencies = [table.frequency("all", term) for term in guess.terms]
            holders += frequencies[0] if len(frequencies) == 1 else table.count(clause)
            weight = guess.weight * table.rarity(holders) / sum(map(table.rarity, frequencies))
            if not reading.words.field and title and all(table.frequency("title", term) for term in guess.terms):
                clause = clauses.any_of([clause, clauses.weighted(word_clauses.guessed(guess, "title"), title)])
            yield clauses.weighted(clause, weight)

    def _labels(self) -> Iterator[Part]:
        """Like BM25, each further link adds less."""
        for reading in (each for each in self._plain if each.labelled):
            rarity = sum(self.rarities.get(term, 0.0) for term in reading.keywords(stop_words=False))
            each = (
                clauses.worth(clauses.rows([note]), rarity * links / (links + 1)) for note, links in reading.labelled
            )
            yield Part("labels", reading.words.text, LABELS, clauses.any_of(each))

    def _names(self) -> Iterator[Part]:
        for fit in self._name_fits:
            rarity = sum(self._table.rarity(self._table.frequency("words", word)) for word in fit.meant)
            yield Part("name", " ".join(fit.meant), fit.fit, clauses.worth(clauses.rows([fit.address]), rarity))

    def _expansions(self) -> Iterator[Part]:
        for reading in self._readings:
            if not reading.expansions:
                continue
            label, typed = str(reading.words), reading.words.form != "wildcard"
            if reading.expanded_in == "joints":
                terms = (clauses.term("joints", joint) for joint in reading.expansions[:_EXPANSIONS])
                rest = clauses.worth(clauses.one_of("joints", reading.expansions), _WEAK_MATCH)
                yield Part("content", label, 1.0, clauses.best_of([*terms, rest]))
                continue
            # Like any guess, it counts only in a row that lacks the word as typed, and never for more than that word.
            is_known = reading.words.form == "word" and not reading.is_unknown
            stems = [each for each in reading.stems(_EXPANSIONS) if not typed or each != reading.terms[-1]]
            for n, (component, field, boost) in enumerate(self._fields(reading)):
                rarity = {term: self._table.rarity(f) for term in stems if (f := self._table.frequency(field, term))}
                # All count as the commonest does, or the oddest word that fits would win.
                least = min([*rarity.values(), self.rarities.get(reading.terms[-1], inf) if is_known else inf])
                least *= _COMPLETION if typed else 1
                found = [clauses.weighted(clauses.term(field, term), least / own) for term, own in rarity.items()]
                if n == 0 and len(reading.expansions) > _EXPANSIONS:
                    found.append(clauses.worth(clauses.one_of("words", reading.expansions), _WEAK_MATCH))
                if found:
                    best = clauses.best_of(found)
                    best = clauses.unless(best, word_clauses.whole(reading, [])) if is_known else best
                    yield Part("beginning" if typed else component, label, boost, best)

    def _nearness(self) -> Iterator[Part]:
        settings = self._settings
        terms = [term for reading, term in self.keywords if not reading.tokens[0].unspaced]
        for pair in list(dict.fromkeys(pair for pair in pairwise(terms) if pair[0] != pair[1]))[:_PAIRS]:
            yield Part("nearness", " ".join(pair), settings.nearness, clauses.phrase("content", pair))
            yield Part("nearness", " … ".join(pair), settings.nearness, clauses.phrase("content", pair, _WINDOW))
        every = [term for reading in self._plain for term in reading.terms]
        if len(every) > 1 and len(self._readings) > 1 and self._table.may_have_all(every):
            whole = clauses.best_of([clauses.phrase("content", every), clauses.phrase("title", every)])
            yield Part("nearness", "the whole query", settings.phrase, whole)
        for reading in self._plain:
            if len(self._readings) > 1 and reading.is_identifier and (reading.joints or len(reading.tokens) > 1):
                clause = word_clauses.whole(reading, reading.joints)
                yield Part("nearness", reading.words.text, settings.phrase, clause)

    @cached_property
    def rarities(self) -> dict[str, float]:
        return {term: self._table.rarity(self._table.frequency("all", term)) for _, term in self.keywords}

    def doubtful_share(self) -> float:
        """How much of the query's weight lies on guesses that may well be wrong."""
        rarities = self.rarities
        doubtful = {term for reading, term in self.keywords if reading.is_doubtful}
        return sum(rarities[term] for term in doubtful) / sum(rarities.values()) if doubtful else 0.0

    def words_held(self, *, doubtful: bool) -> Clause:
        """Scores the share of the query's words, by their rarity, that a row holds."""
        rarities = self.rarities
        total = sum(rarities.values())
        found: dict[str, Clause] = {}
        for reading, term in self.keywords:
            if doubtful or not reading.is_doubtful:
                longer = [*reading.expansions, *filter(None, [reading.meant])]
                completions = [clauses.one_of("words", longer)] if longer else []
                guessed = map(word_clauses.guessed, reading.guesses)
                found[term] = clauses.any_of(
                    [clauses.term("all", term), *completions, *guessed, *word_clauses.labelled(reading)]
                )
        if not self.keywords:
            return clauses.worth(clauses.everything(), 1)
        return clauses.any_of(clauses.worth(clause, rarities[term] / total) for term, clause in found.items())
