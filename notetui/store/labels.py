"""The labels of a note's links, as facets. They lie with the note that links, so an edit rewrites only that one."""

from collections.abc import Iterator

from notetui.note import Note
from notetui.text.analyzer import analyze

_LONGEST = 100


def prefix(term: str) -> str:
    """What each facet of a label with this term begins with. The link follows it. Alone, it is quicker to ask for."""
    return f"label:{term}\n"


def of_note(note: Note) -> Iterator[str]:
    """The words that the link itself has are left out, since they name its note already."""
    from notetui.sources.links import note_of  # a search, which asks only for `prefix`, loads no reader

    for inline in note.inlines if note.links else ():
        label = note.prose[inline.start : min(inline.end, inline.start + _LONGEST)]
        if (link := note_of(inline)) and label != link:
            terms = set(analyze(label).terms.split()).difference(analyze(link).terms.split())
            yield from (prefix(term) + end for term in terms for end in ("", link))
