"""A query's text score as a sum of named parts, so that the sum can be shown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, pairwise
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from notetui.query.tree import Words
from notetui.search.lexical.alternatives import Alternative, QueryWord, keywords_of
from notetui.search.lexical.words import QueryWords
from notetui.settings import RankingSettings
from notetui.store import clauses
from notetui.store.boilerplate import Boilerplate
from notetui.store.clauses import Clause
from notetui.store.schema import PART, TextField
from notetui.store.text import TermTable
from notetui.text.tokens import stem

_CHOICES = 48
"""Of the words that a wildcard or a beginning stands for, the commonest get BM25, and the rest a weak match's score."""
_WEAK_MATCH = 0.1
_BY_PARTS = 0.3
_PAIRS = 24
_HEADING_WORDS = 3
_SUBJECT = 1.2
"""Of the words' rarity, for a heading that has them all: the note has a section on the subject."""
_FEW_FITS = 10
LABELS = 1.5  # chosen by the `constants` experiment
FAINT = 0.3  # chosen by the `own_words` experiment
_WINDOW = 8  # chosen by the `nearness` experiment

_Fields = tuple[tuple[str, TextField, float], ...]
"""Each with its component and its boost."""


class Summand(Struct, frozen=True):
    component: str
    label: str
    boost: float
    clause: Clause
    """With its boost."""
    finds: bool = False
    """Whether it is among those that together match each row that has anything of a word."""


def _boosted(component: str, label: str, boost: float, clause: Clause, *, finds: bool = False) -> Summand:
    return Summand(component, label, boost, clauses.weighted(clause, boost), finds)


class Scoring:
    def __init__(
        self, table: TermTable, query_words: QueryWords, settings: RankingSettings, boilerplate: Boilerplate
    ) -> None:
        self._table = table
        self._boilerplate = boilerplate
        self._settings = settings
        self._words = query_words.ranked
        self._name_fits = query_words.name.fits[:_FEW_FITS]
        self._keywords = keywords_of(self._words, stop_words=not settings.stop_words)
        self.rarities = {term: table.rarity(self._holders(word, term)) for word, term in self._keywords}
        found = (self._typed(), self._subject(), self._alternatives(), self._names(), self._nearness())
        self.summands = [each for each in chain(*found) if each.boost]

    def _holders(self, word: QueryWord, term: str) -> int:
        """The first letters of a word that is being typed are as common as the commonest word that they begin."""
        begun = (each.words[0] for each in word.guesses if each.kind == "beginning" and word.source.form == "prefix")
        terms = [term, *map(stem, begun)] if word.guesses and term == word.terms[-1] else [term]
        return max(self._table.frequency("all", each) for each in terms)

    def _typed(self) -> Iterator[Summand]:
        """A note is scored as one text, and then again by the fields that say what it is about."""
        settings = self._settings
        usual: _Fields = (
            ("content", "all", settings.content),
            ("title", "title", settings.title),
            ("headings", "headings", settings.headings),
            ("tags", "tags", settings.tags),
        )
        typed = ((term, word.source.field) for word, term in self._keywords if not word.slip_for)
        for (term, field), times in Counter(typed).items():
            summands = self._table.recalled(_of_term, term, ((field, field, 1.0),) if field else usual, times)
            yield from summands if field else self._dimmed([term], *summands)
        for word in self._words:
            if word.slip_for and word.is_known:
                yield from self._dimmed(word.terms[:1], *self._table.recalled(_of_term, word.terms[0], usual[:1], 1))
            elif word.is_identifier:
                if not word.source.field and (parted := word.by_parts()):
                    label = " ".join(word.tokens[0].parts)
                    yield _boosted("content", label, _BY_PARTS * settings.content, parted, finds=True)
                if word.is_flag:
                    yield _boosted("content", word.source.text, settings.phrase, clauses.term("joints", word.joints[0]))

    def _dimmed(self, terms: Sequence[str], *summands: Summand) -> Iterable[Summand]:
        """They count for little in a note where each of the terms is faint."""
        faint = [self._table.recalled(_faint, term, self._boilerplate) for term in terms]
        if not faint or None in faint:
            return summands
        where = clauses.all_of(filter(None, faint))
        return (replace(each, clause=clauses.weighted_in(each.clause, where, FAINT)) for each in summands)

    def _subject(self) -> Iterator[Summand]:
        """BM25 gives a heading next to nothing in a long note, though a whole section may answer."""
        terms = list(self.rarities)
        is_short = 0 < len(terms) <= _HEADING_WORDS and not any(word.source.field for word in self._words)
        if is_short and self._settings.headings and all(self._table.frequency("headings", term) for term in terms):
            whole = clauses.worth(clauses.phrase("headings", terms), sum(self.rarities.values()))
            yield from self._dimmed(terms, _boosted("headings", f"all of {' '.join(terms)}", _SUBJECT, whole))

    def _alternatives(self) -> Iterator[Summand]:
        """Each counts only in a row that lacks the likelier ones, and is never rarer than they are together."""
        for word in self._words:
            if not word.guesses and not word.typed.among:
                continue
            is_scored = any(each is word for each, _ in self._keywords)
            if not is_scored and word.source.form == "word" and not word.typed.among:
                continue  # a stop word in a run that has an alternative
            is_scored &= word.is_known
            likelier = [word.whole(joined=False)] if is_scored else []
            holders = min(self._table.frequency("all", term) for term in word.terms) if is_scored else 0
            for kind, alike in groupby([word.typed] if word.typed.among else word.guesses, attrgetter("kind")):
                best = clauses.best_of(self._weighed(list(alike), word.source, holders))
                clause = clauses.unless(best, clauses.any_of(likelier)) if likelier else best
                yield Summand(kind, word.source.text, 1.0, clause, finds=True)
                likelier.append(best)

    def _weighed(self, alternatives: Sequence[Alternative], source: Words, holders: int) -> Iterator[Clause]:
        table, field, title = self._table, source.field, self._settings.title
        for each in chain(*(_one_by_one(each) for each in alternatives)):
            clause = each.clause(field)
            if each.among == "all":
                yield clauses.weighted(clause, each.weight)
                continue
            if each.among:
                worth = _WEAK_MATCH if each.among == "words" else table.rarity(table.count(clause))
                yield clauses.worth(clause, worth * each.weight)
                continue
            frequencies = [table.frequency("all", term) for term in each.terms]
            holders += frequencies[0] if len(frequencies) == 1 else table.count(clause)
            if not field and title and all(table.frequency("title", term) for term in each.terms):
                clause = clauses.any_of([clause, clauses.weighted(each.clause("title"), title)])
            yield clauses.weighted(clause, each.weight * table.rarity(holders) / sum(map(table.rarity, frequencies)))

    def _names(self) -> Iterator[Summand]:
        """What a note is called: by its own names, and by the links to it. Like BM25, each further link adds less."""
        for fit in self._name_fits:
            rarity = sum(self._table.rarity(self._table.frequency("words", word)) for word in fit.meant)
            yield _boosted("name", " ".join(fit.meant), fit.fit, clauses.worth(clauses.rows([fit.address]), rarity))
        for word in (word for word in self._words if word.labelled):
            rarity = sum(self.rarities[term] for each, term in self._keywords if each is word)
            each = (clauses.worth(clauses.rows([note]), rarity * links / (links + 1)) for note, links in word.labelled)
            yield _boosted("labels", word.source.text, LABELS, clauses.any_of(each), finds=True)

    def _nearness(self) -> Iterator[Summand]:
        settings, table = self._settings, self._table
        terms = [term for word, term in self._keywords if not word.tokens[0].unspaced]
        for pair in list(dict.fromkeys(pairwise(terms)))[:_PAIRS]:
            if pair[0] != pair[1] and table.frequency("all", pair[0]) and table.frequency("all", pair[1]):
                yield from self._dimmed(
                    pair,
                    _boosted("nearness", " ".join(pair), settings.nearness, clauses.phrase("content", pair)),
                    _boosted("nearness", " … ".join(pair), settings.nearness, clauses.phrase("content", pair, _WINDOW)),
                )
        if len(self._words) < 2:
            return
        plain = [word for word in self._words if not word.typed.among]
        every = [term for word in plain for term in (word.slip_for or word).terms]
        if len(every) > 1 and table.may_have_all(every):
            whole = clauses.best_of([clauses.phrase("content", every), clauses.phrase("title", every)])
            yield from self._dimmed(
                list(self.rarities), _boosted("nearness", "the whole query", settings.phrase, whole)
            )
        for word in plain:
            if word.is_identifier and (word.joints or len(word.tokens) > 1):
                yield _boosted("nearness", word.source.text, settings.phrase, word.whole(joined=True))

    @cached_property
    def doubtful_share(self) -> float:
        """How much of the query's weight lies on guesses that may well be wrong."""
        doubtful = {term for word, term in self._keywords if word.is_doubtful}
        return sum(map(self.rarities.__getitem__, doubtful)) / sum(self.rarities.values()) if doubtful else 0.0

    def words_held(self, *, doubtful: bool) -> Clause:
        """Scores the share of the query's words, by their rarity, that a row holds."""
        if not self._keywords:
            return clauses.worth(clauses.everything(), 1)
        return clauses.any_of(clause for word, clause in self._held if doubtful or not word.is_doubtful)

    @cached_property
    def _held(self) -> list[tuple[QueryWord, Clause]]:
        total, words = sum(self.rarities.values()), {term: word for word, term in self._keywords}
        return [
            (word, clauses.worth(clauses.any_of([clauses.term("all", term), *word.stand_ins()]), rarity / total))
            for term, rarity in self.rarities.items()
            for word in [words[term]]
        ]


def _faint(table: TermTable, term: str, boilerplate: Boilerplate) -> Clause | None:
    """The notes that have the term only in boilerplate, and those that give way. None if no such note has it."""
    where = clauses.any_of([boilerplate.faint(term), boilerplate.giving_way])
    return where if table.count(clauses.all_of([where, clauses.term("all", term)])) else None


def _of_term(table: TermTable, term: str, fields: _Fields, times: int) -> list[Summand]:
    found = []
    for component, field, boost in fields:
        as_word, as_part = table.frequency(field, term), field != "all" and table.frequency(field, PART + term)
        if not as_word and not as_part:
            if field == "all":  # which has the title and the tags too
                break
            continue
        clause = clauses.term(field, term if as_word else PART + term)
        if as_word and as_part:  # as a part of longer words it is rare, but it means no more for that
            weight = min(1, table.rarity(as_word) / table.rarity(as_part))
            clause = clauses.best_of([clause, clauses.weighted(clauses.term(field, PART + term), weight)])
        found.append(_boosted(component, term, boost * times, clause, finds=field == "all"))
    return found


def _one_by_one(alternative: Alternative) -> Iterator[Alternative]:
    """A choice among words as the commonest of them, each with a BM25 of its own, and then what is left of it."""
    if alternative.among == "words":
        for word in {stem(word): word for word in alternative.words[:_CHOICES]}.values():
            yield replace(alternative, words=(word,), among=None)
    if alternative.among != "words" or len(alternative.words) > _CHOICES:
        yield alternative
