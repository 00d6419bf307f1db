"""A query's words, read against one index: each with its alternatives, and what is to be said of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import TypeVar

from msgspec.structs import replace

from notetui.notices import Notice
from notetui.query.tree import Query, Words
from notetui.search.lexical import names
from notetui.search.lexical.alternatives import Alternative, QueryWord, as_typed, unstemmed
from notetui.search.lexical.guesses import (
    FEW_WORDS,
    Asked,
    RunGuesser,
    WordGuesser,
    endings,
    numbers,
    scripts,
    short_forms,
    slips,
    spellings,
)
from notetui.store import clauses, vocabulary
from notetui.store.schema import CUT
from notetui.store.text import TermTable, TextIndex
from notetui.text.languages import ALSO_NAMES

_G = TypeVar("_G", WordGuesser, RunGuesser)

# In the order in which their guesses are preferred.
_OF_RUNS: Sequence[RunGuesser] = (
    short_forms.synonyms,
    short_forms.abbreviations,
    short_forms.spelt_out,
    numbers.numbers,
    spellings.joined,
)
_OF_WORDS: Sequence[WordGuesser] = (
    spellings.in_pieces,
    spellings.unhyphenated,
    spellings.other_letters,
    short_forms.acronym_plurals,
    short_forms.initials,
    endings.other_forms,
    slips.beginnings,
)
_OF_COMMON_WORDS: Sequence[WordGuesser] = (spellings.other_letters, endings.other_forms)
"""All that is tried for a word of a sentence that many notes have."""
_OF_UNSPACED: Sequence[WordGuesser] = (scripts.other_scripts,)
_LAST_RESORTS: Sequence[WordGuesser] = (endings.compounds_with, slips.slips)
"""For a word that no note has, as long as nothing else has been found for it."""
_LITERAL: Container[object] = (endings.other_forms, endings.compounds_with)
"""These are no more guesses than English's endings are."""
_QUOTED: Container[object] = (numbers.numbers, short_forms.acronym_plurals)
"""These hold for quoted and excluded words too."""

_MOST_GUESSED = 40
_TOGETHER = 30
"""The most words between two of the query that still stand together."""
_SHOWN, _MOST_NAMED = 2, 5


def are_all_known(query: Query, notes: TermTable) -> bool:
    """A quick look. If they are, it is unlikely that any will be corrected."""
    return all(notes.frequency("all", term) for words in query.ranked for term in as_typed(words).terms)


class QueryWords:
    def __init__(
        self, text: TextIndex, query: Query, synonyms: tuple[tuple[str, ...], ...] = (), *, guess: bool
    ) -> None:
        self._text = text
        self._notes = text.notes
        self.query = query
        self._guess = guess
        self._typed = self._with_names([self._looked_up(source) for source in query.ranked])
        self._read = {word.source: word for word in self._typed}
        self._taken: dict[tuple[Words, ...], list[Alternative]] = {}
        """The guesses, by the word or the run of words that they were made for."""
        self._asked = Asked(text, text.notes, query, self._typed, len(query.ranked) <= FEW_WORDS, synonyms)
        self.name = names.guessed(self._asked) if guess else names.NameGuess([], [], is_sure=False)
        if self.name.is_sure and not self.held_as_typed:
            for word, alternative in self.name.changes:
                self._add([word], [alternative])
        guessable = [word for word in self._typed[:_MOST_GUESSED] if word.source.form != "wildcard" and word.tokens]
        loose = set(query.loose.children) if query.loose else set()
        # Plain words run on into each other, and any other stands alone.
        for _, run in groupby(guessable, lambda word: word.source in loose or word.source):
            self._guess_at_run(list(run))
        for word in {word.source: word for word in guessable}.values():
            self._guess_at_word(word)
        self.ranked = [word for word in map(self._read.__getitem__, query.ranked) if word.tokens or word.symbols]

    def read(self, source: Words) -> QueryWord:
        """One that is not ranked is excluded, or belongs to a filter, and is taken as if it were quoted."""
        if source not in self._read:
            word = self._looked_up(Words(source.text, "phrase", source.field) if source.form == "word" else source)
            is_quoted = word.source.form == "phrase" and word.tokens
            plurals = short_forms.acronym_plurals(word, self._asked) if is_quoted else ()
            self._read[source] = replace(word, guesses=(*word.guesses, *plurals))
        return self._read[source]

    # Finding the alternatives

    def _looked_up(self, source: Words) -> QueryWord:
        word, notes = as_typed(source), self._notes
        if not word.tokens:
            typed = word.symbols
            runs = tuple(run for run, _ in notes.terms("symbols", "", live=True) if typed and typed in run)
            return replace(word, typed=Alternative("content", runs, among="symbols"), is_known=bool(runs))
        if source.form == "wildcard":
            if word.tokens[0].unspaced:  # any part of a run is found as it is
                return replace(as_typed(Words(source.text.replace("*", ""))), source=source)
            return replace(word, typed=slips.wildcard(source.text, notes), keywords=())
        if word.typed.needs and notes.frequency("facets", CUT):
            # Such a note may lack the joints and the pairs of characters, but it has the words in a row.
            cut = Alternative("spelling", word.typed.words, needs=(("facets", (CUT,)),))
            word = replace(word, guesses=(cut,)) if notes.count(cut.clause()) else word
        if source.form == "phrase":
            word = replace(word, typed=unstemmed(word.typed))
        held = [notes.has("all", term) or self._text.items.has("all", term) for term in word.keywords]
        is_known = word.guesses or (any(held) if word.tokens[0].unspaced else all(held))
        return word if is_known else replace(word, is_known=False)

    def _with_names(self, words: list[QueryWord]) -> list[QueryWord]:
        """A stop word counts where it looks like a name: `Will ladder`, `lunch with An`."""
        is_short = len(words) <= FEW_WORDS
        is_title = not any(word.keywords and word.source.text.islower() for word in words)
        for n, word in enumerate(words):
            if word.keywords or not word.is_plain or len(word.terms[0]) < 2 or word.source.form == "phrase":
                continue
            name, is_capital = word.tokens[0].word.capitalize(), word.source.text.istitle()
            is_inside = is_short and n > 0 and not is_title and words[n - 1].source.text[-1] not in ".?!:"
            neighbours = (*words[max(n - 1, 0) : n], *words[n + 1 : n + 2])
            is_listed = name in ALSO_NAMES and all(each.keywords for each in neighbours)
            if (is_inside or is_listed) if is_capital else (is_listed and is_short):
                is_own_term = is_capital and self._notes.has("all", name)
                words[n] = replace(word, keywords=(name,) if is_own_term else word.terms)
        return words

    def _add(self, words: Sequence[QueryWord], found: list[Alternative]) -> None:
        """A guess at a run of words is an alternative to each of them. Beside a sure guess there is no doubtful one."""
        if self._read[words[0].source].meant or any(each.trust == "meant" and each.kind != "slip" for each in found):
            found = [each for each in found if each.trust != "doubtful"]
        self._taken.setdefault(tuple(word.source for word in words), []).extend(found)
        for word in words:
            known = self._read[word.source]
            new = [each for each in found if all(each.words != old.words for old in known.guesses)]
            self._read[word.source] = replace(known, guesses=(*known.guesses, *new))

    def _allowed(self, guessers: Sequence[_G], word: QueryWord) -> Sequence[_G]:
        only = _LITERAL if not self._guess else _QUOTED if word.source.form == "phrase" else None
        return guessers if only is None else [each for each in guessers if each in only]

    def _guess_at_run(self, run: list[QueryWord]) -> None:
        """A guess at some of a word's tokens keeps the others round it, if a note has them so."""
        owners = [n for n, word in enumerate(run) for _ in word.tokens]
        typed = [token.word for word in run for token in word.tokens]
        for guesser in self._allowed(_OF_RUNS, run[0]):
            for start, stop, found in guesser(typed, self._asked):
                first, last = owners[start], owners[stop - 1]
                before, after = typed[bisect_left(owners, first) : start], typed[stop : bisect_right(owners, last)]
                whole = replace(found, words=(*before, *found.words, *after))
                if not (before or after) or self._notes.count(whole.clause()):
                    self._add(run[first : last + 1], [whole])

    def _guess_at_word(self, word: QueryWord) -> None:
        asked, source = self._asked, word.source
        if not (word.keywords or asked.is_short or source.form == "prefix"):
            return
        is_unspaced = any(token.unspaced for token in word.tokens)
        is_settled = not (
            source.form == "prefix" or len(word.tokens) > 1 or asked.is_worth_a_guess(word.tokens[0].word)
        )
        guessers = _OF_UNSPACED if is_unspaced else _OF_COMMON_WORDS if is_settled else _OF_WORDS
        if found := [each for guesser in self._allowed(guessers, word) for each in guesser(word, asked)]:
            self._add([word], found)
        for guesser in () if word.is_known or is_unspaced else self._allowed(_LAST_RESORTS, word):
            if self._is_lost(self._read[source]) and (found := list(guesser(word, asked))):
                self._add([word], found)
        if is_settled:
            return
        if source.form != "phrase" and not source.field and (labelled := names.labelled(self._read[source], asked)):
            self._read[source] = replace(self._read[source], labelled=labelled)

    def _is_lost(self, word: QueryWord) -> bool:
        """Among English notes, a form from another language is too little to stop at."""
        is_english = not self._notes.derived(vocabulary.is_mostly_foreign)
        return all(is_english and each.kind == "ending" for each in word.guesses)

    # What follows from them

    @cached_property
    def held_as_typed(self) -> clauses.Clause | None:
        """The notes that have every word as it was typed, if there are any. Far apart in a long note won't do."""
        if not all(word.is_known for word in self._typed):
            return None
        tokens = [token for word in self._typed for token in word.tokens]
        terms = [token.term for token in tokens]
        near = clauses.all_of(clauses.phrase("content", pair, _TOGETHER) for pair in pairwise(terms))
        together = clauses.any_of([near, clauses.one_of("title", terms)])
        holders = clauses.all_of([together, *(clauses.term("words", token.word) for token in tokens)])
        return holders if self._notes.count(holders) else None

    @property
    def rewordings(self) -> list[tuple[str, ...]]:
        """The query's words, each time with one run of them as it may also be named."""
        found = []
        for run, guesses in self._taken.items():
            start = self.query.ranked.index(run[0])
            before = [each for word in self._typed[:start] for each in word.typed.words]
            after = [each for word in self._typed[start + len(run) :] for each in word.typed.words]
            found += [(*before, *each.words, *after) for each in guesses if each.is_another_name]
        return found

    @property
    def are_absent_symbols(self) -> bool:
        """Such as `???`. They mean nothing to the model either."""
        return bool(self.ranked) and not any(word.tokens or word.is_known for word in self.ranked)

    @property
    def has_flag(self) -> bool:
        return any(word.is_flag for word in self.ranked)

    @property
    def unknown(self) -> list[QueryWord]:
        """The single words that no note has, and that no sure guess replaces."""
        lacking = (word for word in self.ranked if not word.is_known and not word.meant and not word.joints)
        return [word for word in lacking if len(word.tokens) == 1 and not word.tokens[0].unspaced]

    @property
    def unmatched(self) -> set[Words]:
        """Those of the unknown words at which there is no guess at all."""
        return {word.source for word in self.unknown if not word.guesses}

    @cached_property
    def meaning(self) -> str:
        """What the vector side embeds. A slip would ruin the query's vector, so the sure guesses are put in."""
        return self.meaning_without(())

    def meaning_without(self, left_out: Container[Words]) -> str:
        kept = (self._read[source] for source in self.query.ranked if source not in left_out)
        meant = (Words(word.meant) if word.guesses and word.meant else word.source for word in kept)
        return Query(ranked=tuple(meant)).meaning

    @cached_property
    def are_foreign(self) -> bool:
        """Whether the query is in another language than English, going by the notes in which its words stand."""
        notes, votes = self._notes, 0
        for word in self.ranked if notes.derived(vocabulary.languages) else ():
            for token in word.tokens:
                if everywhere := notes.frequency("words", token.word):
                    votes += 1 if 2 * notes.frequency("foreign", token.word) > everywhere else -1
                elif any(each.kind == "ending" and notes.frequency("foreign", each.words[0]) for each in word.guesses):
                    votes += 1
        return votes > 0

    # Saying what was taken for what

    @property
    def guessed(self) -> str:
        """Such as "taking sourdogh as sourdough". Empty if nothing was guessed."""
        flags = dict.fromkeys(w.source.text for w in self.ranked if w.is_flag and not w.source.text.startswith("--"))
        said = [f"{' and '.join(flags)} as {'a flag' if len(flags) == 1 else 'flags'}"] if flags else []
        for run, guesses in self._taken.items():
            if taken := list(dict.fromkeys(_shown(guesses, is_being_typed=run[-1].form == "prefix"))):
                typed = " ".join(source.text for source in run)
                said.append(f"{typed} as {', '.join([*taken[:_SHOWN], *['…'][: len(taken) > _SHOWN]])}")
        if self.name.fits and not any(word.meant for word in self.ranked):
            said.append(f"the name {' '.join(self.name.fits[0].meant)}")
        return f"taking {'; '.join(said)}" if said else ""

    def notices(self) -> list[Notice]:
        found, lacking = [], []
        for word in {word.source: word for word in self.ranked if word.guesses or not word.is_known}.values():
            typed = word.source.text
            if slip := word.slip_for:
                why = f"{typed!r} looks like a slip" if word.is_known else f"No note has {typed!r}"
                found.append(Notice(f"{why}, so the text ranking looked for {slip.words[0]!r}.", "guess"))
            elif not word.guesses and word.source not in self.query.also:
                lacking.append(repr(typed.strip("?!,;:.") or typed))
            elif not word.is_known and word.source.form == "word" and {"beginning"} == {g.kind for g in word.guesses}:
                longer = word.guesses[0].words[0]
                found.append(Notice(f"No note has {typed!r}, so it was taken to begin {longer!r}.", "guess"))
        if lacking:
            more = f" or {len(lacking) - _MOST_NAMED} more of the words" if len(lacking) > _MOST_NAMED else ""
            found.append(Notice(f"No note has {' or '.join(lacking[:_MOST_NAMED])}{more}.", "advice"))
        return found


def _shown(guesses: list[Alternative], *, is_being_typed: bool) -> Iterator[str]:
    """What is surely meant is all that is said of its kind, and that a word being typed may go on needs no saying."""
    sure = {each.kind for each in guesses if each.trust == "meant" and each.among}
    for each in guesses:
        if not each.among:
            yield ("" if max(each.words) > "\u3000" else " ").join(each.words)
        elif each.trust == "meant":
            yield each.words[0]
        elif not is_being_typed and each.kind not in sure:
            yield from each.words[: _SHOWN + 1]
