"""The passages of a search's first notes, in the order in which they are likely to answer."""

from bisect import bisect_right
from collections import Counter
from heapq import nlargest
from itertools import chain
from math import fsum
from operator import attrgetter, itemgetter
from typing import NamedTuple

from notetui.note import Note, Span
from notetui.search.present.sentences import Sentences
from notetui.search.present.snippets import properties_as_read
from notetui.search.results import View
from notetui.search.rows import Row
from notetui.search.search import Search
from notetui.store.addresses import item_of, note_of
from notetui.text.matcher import Highlight

# Chosen by the `answers` experiment in benchmark/ranking/README.md.
_SENTENCE = 0.5
"""The part of the words' score that comes from the passage's best sentence, and not from all of it."""
_MEANING, _NOTE = 1.0, 0.6
"""Beside the words: the weights of the passage's cosine, and of its note's score in the ranking."""
_REPEATED = 0.3
"""A word counts for less by this power of the number of passages that have it."""
_NEAREST = 12
"""Passages of one note that are considered for their meaning alone."""


class Scored(NamedTuple):
    note: Note
    span: Span
    """In the prose. It is empty for the note's properties."""
    marks: list[Highlight]
    sentences: list[list[Highlight]]
    """The marks, by sentence."""
    title: list[Highlight]
    """The marks in the note's title, which goes for each of its passages."""
    score: float


def scored(search: Search, view: View, rows: list[Row]) -> list[Scored]:
    best = max((row.score for row in rows), default=0) or 1
    found = [each for row in rows for each in _of_row(search, view, row, _NOTE * row.score / best)]
    holding = [{mark.label: mark.weight for mark in (*each.title, *each.marks)} for each in found]
    counts = Counter(chain(*holding))
    worth = {label: weight / counts[label] ** _REPEATED for each in holding for label, weight in each.items()}

    def held(marks: list[Highlight]) -> float:
        return fsum(worth[label] for label in {mark.label for mark in marks})

    words = [
        (1 - _SENTENCE) * held(title + marks) + _SENTENCE * max(held(title + each) for each in [[], *sentences])
        for _, _, marks, sentences, title, _ in found
    ]
    # Where no passage has much of the query, the few words that one has say little.
    most = max((fsum(each.values()) for each in holding), default=0)
    scale = min(most / (search.finder.weight or 1), 1) / max(words) if search.finder and any(words) else 0
    ranked = (each._replace(score=each.score + scale * own) for each, own in zip(found, words, strict=True))
    return sorted(ranked, key=attrgetter("score"), reverse=True)


def _of_row(search: Search, view: View, row: Row, score: float) -> list[Scored]:
    """Those that have a word of the query or are among the nearest; or the one that an operator or a filter chose.

    Their scores lack the words so far.
    """
    note, spans = search.text.cached(row.address)
    cosines = search.by_meaning().of_passages(note_of(row.address)) if view.mode != "text" else {}
    marks: dict[int, list[Highlight]] = {}
    for mark in search.finder.roughly(note.prose) if search.finder else ():
        marks.setdefault(_holding(spans, mark.start), []).append(mark)
    chosen = {*marks, *nlargest(_NEAREST, cosines, key=cosines.__getitem__)} or {0}
    place = search.place(row.address)
    if (item := item_of(row.address)) is not None:
        chosen = {_holding(spans, note.items[item].start)}
    elif place:
        chosen = {_holding(spans, place.start)}
    sentences, title = Sentences(note), search.finder.roughly(note.title) if search.finder else []
    found = []
    for n in sorted(n for n in chosen if spans[n][0] < spans[n][1]):
        own = marks.get(n, [])
        by_sentence = [each.marks for each in sentences.marked(own)]
        found.append(Scored(note, spans[n], own, by_sentence, title, score + _MEANING * cosines.get(n, 0)))
    if note.properties:
        own = search.finder.roughly("\n".join(properties_as_read(note))) if search.finder else []
        # The title's words are among the properties of many a note, and say nothing there.
        own = own if {mark.label for mark in own} - {mark.label for mark in title} else []
        if own or not found or (place and not place.is_prose):
            found.insert(
                0, Scored(note, (0, 0), own, [own], title, score + _MEANING * min(cosines.values(), default=0))
            )
    return found


def _holding(spans: list[Span], offset: int) -> int:
    return max(bisect_right(spans, offset, key=itemgetter(0)) - 1, 0)
