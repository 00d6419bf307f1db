"""A word of the query, and its alternatives: each way in which a row may have it. Nothing here guesses or scores."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from notetui.query.tree import Words
from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.schema import PART, Positional, TextField
from notetui.text.languages import STOP_WORDS
from notetui.text.matcher import Target
from notetui.text.tokens import Token, compounds, plurals, stem, symbols

GuessKind = Literal[
    "content", "spelling", "ending", "beginning", "slip", "number", "initials", "abbreviation", "synonym"
]
"""Also the name of a component of the score. `content` is the word as typed."""

_HYPHENATED = re.compile(r"[^\W\d_]+-[^\W\d_]+")
_PHRASE_FIELDS: tuple[Positional, ...] = ("content", "title", "tags", "properties")
_Need = tuple[TextField, tuple[str, ...]]


class Alternative(Struct, frozen=True, gc=False):
    kind: GuessKind
    words: tuple[str, ...]
    """Folded. They stand in a row, with any ending."""
    weight: float = 1.0
    """Against the word as typed."""
    trust: Literal["meant", "fair", "doubtful"] = "fair"
    """What is surely meant takes the typed word's place for the vector side too."""
    among: Literal["words", "joints", "symbols", "all"] | None = None
    """If this is given, the words are no row but a choice among the terms of that field, the commonest first.

    Those of `all` are pairs of CJK characters, and each adds its BM25.
    """
    needs: tuple[_Need, ...] = ()
    """A row must also have one of the terms of each of these fields."""

    @property
    def terms(self) -> tuple[str, ...]:
        return tuple(map(stem, self.words))

    @property
    def is_another_name(self) -> bool:
        """Whether it says just what was typed, so that a note that has it is an exact match too."""
        return self.kind not in ("ending", "beginning", "slip") and self.trust != "doubtful" and not self.among

    def clause(self, field: Positional | None = None) -> Clause:
        """The rows that have it, in that field or anywhere. Words in a row score their BM25."""
        if self.among == "all":
            found = clauses.any_of(clauses.term("all", pair) for pair in self.words)
        elif self.among:
            found = clauses.one_of(self.among, self.words)
            if field and self.among == "words":
                found = clauses.all_of([found, clauses.one_of(field, set(self.terms))])
        elif len(terms := self.terms) > 1:
            found = clauses.phrase(field, terms) if field else in_a_row(terms)
        elif field:
            found = clauses.any_of([clauses.term(field, terms[0]), clauses.term(field, PART + terms[0])])
        else:
            found = clauses.term("all", terms[0])
        if not self.needs:
            return found
        return clauses.all_of([found, *(clauses.worth(clauses.one_of(*each), 0) for each in self.needs)])

    def needed(self, field: TextField) -> frozenset[str]:
        return frozenset(term for name, terms in self.needs if name == field for term in terms)


class QueryWord(Struct, frozen=True, gc=False):
    """A run without spaces, or a quoted phrase."""

    source: Words
    tokens: tuple[Token, ...]
    terms: tuple[str, ...]
    keywords: tuple[str, ...]
    """The terms that are scored: no stop words, and of a run of CJK each pair of neighbours."""
    joints: tuple[str, ...]
    alone: str | None
    """The joint that an identifier has where it is no part of a longer one."""
    is_identifier: bool
    typed: Alternative
    guesses: tuple[Alternative, ...] = ()
    """The likeliest first."""
    is_known: bool = True
    """Whether some note has it as it was typed."""
    labelled: tuple[tuple[int, int], ...] = ()
    """The notes that others link to by this word, each with the number of those others."""

    @property
    def is_plain(self) -> bool:
        return len(self.tokens) == 1 and not self.is_identifier and not self.typed.among

    @property
    def is_flag(self) -> bool:
        return self.source.text[0] == "-" and self.source.form != "phrase" and bool(self.joints)

    @property
    def slip_for(self) -> Alternative | None:
        """The word that it is most likely a slip for, if a slip is what it most likely is."""
        return self.guesses[0] if self.guesses and self.guesses[0].kind == "slip" else None

    @property
    def meant(self) -> str | None:
        for each in self.guesses:
            if each.trust == "meant":
                return each.words[0] if each.among else " ".join(each.words)
        return None

    @property
    def is_doubtful(self) -> bool:
        """Whether all that the notes have of it are guesses that may well be wrong."""
        return not self.is_known and bool(self.guesses) and all(each.trust == "doubtful" for each in self.guesses)

    def whole(self, *, joined: bool) -> Clause:
        """As typed: with all of its joints, or with none."""
        needs = [each for each in self.typed.needs if each[0] != "joints"]
        needs += [("joints", (joint,)) for joint in self.joints if joined]
        return replace(self.typed, needs=tuple(needs)).clause(self.source.field)

    def stand_ins(self) -> list[Clause]:
        """All that a row may have in place of the word as typed."""
        found = [each.clause(self.source.field) for each in self.guesses]
        return [*found, clauses.rows([note for note, _ in self.labelled])] if self.labelled else found

    def clause(self) -> Clause:
        """The rows that have any of its alternatives."""
        return clauses.any_of([self.typed.clause(self.source.field), *self.stand_ins()])

    def by_parts(self) -> Clause | None:
        """Finds `get_user_media` for `getUserMedia`."""
        if len(self.tokens) != 1 or len(parts := self.tokens[0].parts) < 2 or self.typed.among:
            return None
        inside = clauses.all_of(clauses.term("content", PART + part) for part in parts)
        return clauses.best_of([clauses.phrase("content", parts), clauses.phrase("title", parts), inside])

    def targets_of(self, alternative: Alternative, label: str = "", weight: float = 1.0) -> list[Target]:
        """What `Alternative.clause` asks of the index, to ask of a text."""
        match alternative.among:
            case None if not alternative.needs:
                return [Target(alternative.terms, label=label, weight=weight)]
            case None:
                words, joints = alternative.needed("words"), alternative.needed("joints")
                return [Target(alternative.terms, words, joints, "", label, weight)]
            case "all":
                return [Target((pair,), label=pair, weight=weight) for pair in alternative.words]
            case "symbols":
                return [Target(literal=self.symbols, label=label, weight=weight)]
        choice, is_wildcard = frozenset(alternative.words), self.source.form == "wildcard"
        literal = max((token.word for token in self.tokens), key=len) if is_wildcard else self.tokens[-1].word
        found = Target(literal=literal, label=label, weight=weight)
        return [replace(found, words=choice) if alternative.among == "words" else replace(found, joints=choice)]

    def targets(self) -> list[Target]:
        return [target for each in (self.typed, *self.guesses) if each.words for target in self.targets_of(each)]

    @property
    def symbols(self) -> str:
        return max(symbols(self.source.text), key=len, default="")


@lru_cache(1024)
def as_typed(source: Words) -> QueryWord:
    """Without asking an index."""
    found = [compound for chunk in source.text.split() for compound in compounds(chunk)]
    tokens: list[Token] = []
    joints: list[str] = []
    keywords: list[str] = []
    for compound in found:
        tokens += (run := compound.tokens)
        joints += compound.joints
        if run[0].unspaced and len(run) > 1:
            keywords += [pair for token in run for pair in token.parts]
        else:  # IT, WHO and CAN are no stop words.
            is_capitals = source.text.isupper()
            keywords += [each.term for each in run if each.word not in STOP_WORDS or (is_capitals and each.word[1:])]
    # People write a hyphen between words, or leave it out, as they please.
    needs: list[_Need] = [("joints", (joint,)) for joint in joints if not _HYPHENATED.fullmatch(joint)]
    is_identifier, terms, words = bool(needs), [], []
    for token in tokens:
        terms.append(token.term)
        words.append(token.word)
        is_identifier |= bool(token.parts and token.word not in STOP_WORDS) or not _is_letters(token.word)
        if token.unspaced:  # characters of CJK are neighbours in a phrase also across punctuation, but no pair is
            needs += [("all", (pair,)) for pair in token.parts]
    alone, typed = found[0].alone if len(found) == 1 else None, Alternative("content", (*words,), needs=(*needs,))
    return QueryWord(source, (*tokens,), (*terms,), (*keywords,), (*joints,), alone, is_identifier, typed)


def unstemmed(alternative: Alternative) -> Alternative:
    """Each of its words as it is written, or its plural. `liter` and `literal` share a stem, but are two words."""
    written: list[_Need] = [("words", plurals(word)) for word in dict.fromkeys(alternative.words)]
    return replace(alternative, needs=(*alternative.needs, *written))


def keywords_of(words: Iterable[QueryWord], *, stop_words: bool = False) -> list[tuple[QueryWord, str]]:
    """The terms that a query is ranked by. Stop words count if they are asked for, or if there is nothing else."""
    words = list(words)
    stop_words |= not any(word.keywords or word.source.form == "wildcard" for word in words)
    found: list[tuple[QueryWord, str]] = []
    for word in words:
        if word.guesses and (slip := word.slip_for):
            found += [(word, term) for term in slip.terms]
        elif not word.typed.among:
            for term in word.terms if stop_words and not word.tokens[0].unspaced else word.keywords:
                found.append((word, term))
    return found


def any_word(words: Sequence[QueryWord]) -> Clause:
    """The rows that have anything of any of them."""
    found = [clauses.term("all", term) for term in sorted({term for _, term in keywords_of(words)})]
    for word in words:
        found += filter(None, [word.typed.among and word.typed.clause(), word.by_parts(), *word.stand_ins()])
    return clauses.any_of(found)


def in_a_row(terms: Sequence[str]) -> Clause:
    return clauses.best_of(clauses.phrase(field, terms) for field in _PHRASE_FIELDS)


def _is_letters(word: str) -> bool:
    """The vowels of Hindi and its kin are marks, which `isalpha` does not count."""
    return word.isalpha() or (word[0].isalpha() and not word.isascii() and not any(map(str.isdigit, word)))
