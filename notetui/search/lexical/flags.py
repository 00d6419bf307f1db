"""Telling a command's flag from an exclusion: `rm -rf` from `python -django`."""

import re
from collections.abc import Iterator
from datetime import date

from notetui.query import dates, parse
from notetui.query.parser import MAX_LENGTH
from notetui.query.tree import Query
from notetui.search.lexical.alternatives import in_a_row
from notetui.search.results import Request
from notetui.store import clauses
from notetui.store.text import TermTable
from notetui.text.tokens import Token, tokens

_PHRASE_OR_DASH = r'["“”„][^"“”„]*["“”„]|(?<!\S)(-)(?=[^\W_])'
_MOST_DASHES = 32


def parsed(request: Request, notes: TermTable) -> Query:
    """A dash is a flag's if some note holds it so, beside a neighbouring word of the query.

    A query that has flags and stands in a note word for word is a pasted command. Its quotes, stars and brackets are
    then text too.
    """
    typed = request.query
    may_have = not request.literal and len(typed) <= MAX_LENGTH and "-" in typed
    found = re.finditer(_PHRASE_OR_DASH, typed) if may_have else ()
    dashes = [match.start() for match in found if match[1]]
    words = list(tokens(typed)) if dashes else []
    flags = set(_flags(dashes[:_MOST_DASHES], words, notes))
    is_pasted = bool(flags) and len(flags) == len(dashes) and stand_together(words, notes)
    flags.update(_no_dates(typed, notes))
    literal, known = request.literal or is_pasted, notes.has_property
    return parse(typed, request.filters, literal=literal, typing=request.typing, flags=flags, is_property=known)


def _no_dates(typed: str, notes: TermTable) -> Iterator[int]:
    """Where the query has something like `on:click`, which names no date and stands in some note."""
    for match in re.finditer(r"(?i)\b(?:on|date|modified):([a-z]+)", typed) if ":" in typed else ():
        is_date = dates.period_of(match[1], date.today()) or dates.is_unfinished(match[1])
        if not is_date and notes.terms("joints", match[0].lower(), 1):
            yield match.start()


def _flags(dashes: list[int], words: list[Token], notes: TermTable) -> Iterator[int]:
    for at, word in enumerate(words):
        if word.start - 1 in dashes and notes.frequency("joints", joint := f"-{word.word}"):
            pairs = (words[max(at - 1, 0) : at + 1], words[at : at + 2])
            if any(len(pair) == 2 and stand_together(pair, notes, joint) for pair in pairs):
                yield word.start - 1


def stand_together(words: list[Token], notes: TermTable, *joints: str) -> bool:
    together = in_a_row([word.term for word in words])
    return notes.count(clauses.all_of([together, *(clauses.term("joints", joint) for joint in joints)])) > 0
