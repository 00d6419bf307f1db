"""Which notes are templates or say nothing, and which lines came from a template.

Whether a line did depends on the other notes. So a note's terms only list the lines that may have, each generation
counts them, and a search weighs the words. Passages are embedded without those lines, which costs a few vectors when a
line becomes a template's or ceases to be, since just a few notes have it then.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

import msgspec

from notetui.note import Note
from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.schema import facet
from notetui.text import boilerplate
from notetui.text.analyzer import analyze
from notetui.text.wording import Wording

FILE = "boilerplate"
REPEATED = 4
"""In so many notes, a line is a template's."""
_SHORT = 2000
"""Characters of prose, past which a note surely says something."""
_EMPTY, _HOLLOW, LINE, _IDLE, _LONE = "empty", "hollow", "line:", "idle:", "lone:"


def facets_of(note: Note, searched: Iterable[str]) -> Iterator[str]:
    """`searched` has all the note's terms, with spaces between."""
    idle, prompts = boilerplate.idle_spans(note), boilerplate.prompts(note)
    if boilerplate.is_empty(note):
        yield from (_EMPTY, _HOLLOW)
    elif len(note.prose) < _SHORT and not (Wording(note, idle).of(0, _SHORT) or boilerplate.worded_properties(note)):
        yield _HOLLOW
    if idle or prompts:
        counts = Counter(" ".join(searched).split())
        in_idle = Counter(term for start, end in idle for term in analyze(note.prose[start:end]).terms.split())
        in_prompts = Counter(term for span, line in prompts.items() if span not in idle for term in line.split())
        yield from (LINE + line for line in prompts.values())
        for term, count in (in_idle + in_prompts).items():
            if count >= counts[term]:
                yield (_LONE if term in in_prompts else _IDLE) + term


def empty() -> Clause:
    """The notes that have no text but their title, and no property but bookkeeping and tags."""
    return clauses.term("facets", _EMPTY)


class Boilerplate(msgspec.Struct, frozen=True, dict=True):
    """Of one generation."""

    folders: frozenset[str] = frozenset()
    """Those that hold templates. Each ends with `/`."""
    lines: frozenset[str] = frozenset()
    """The terms of each line that is a template's."""
    unfilled: frozenset[int] = frozenset()
    """The numbers of the notes that have such lines and nothing else."""

    @cached_property
    def templates(self) -> Clause:
        return clauses.one_of("facets", [facet("in", folder[:-1]) for folder in self.folders])

    @cached_property
    def giving_way(self) -> Clause:
        """The templates, and the notes that say nothing beyond their titles."""
        return clauses.any_of([clauses.term("facets", _HOLLOW), self.templates])

    def faint(self, term: str) -> Clause:
        """The notes in which the term stands only in a template's lines, an unfilled heading or a plugin's query."""
        idle = clauses.term("facets", _IDLE + term)
        if not (lines := self._lines_by_term.get(term)):
            return idle
        return clauses.any_of([idle, clauses.all_of([clauses.term("facets", _LONE + term), having(lines)])])

    @cached_property
    def _lines_by_term(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for line in self.lines:
            for term in set(line.split()):
                found.setdefault(term, []).append(line)
        return found


def having(lines: Iterable[str]) -> Clause:
    return clauses.one_of("facets", [LINE + line for line in lines])
