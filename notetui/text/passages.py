"""A note cut into the pieces that get a vector each."""

import hashlib
import re
import string
import zlib
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from notetui.note import LINKS_TO, Note
from notetui.text.markup import plain

VERSION = 1
"""Named in the manifest. Raise it when the same note would give other passages."""

_OPENING_WORDS = 20
_CONTEXT_CHARACTERS = 200

# From the most natural place to cut to the least: turns, paragraphs, sentences, lines, words, anywhere.
_CUTS = [
    re.compile(r"\n(?=(?:User|Human): )|\n[ \t]*\n"),
    re.compile(r"[.!?]\s|[。！？]|\n(?=[ \t]{0,40}(?:[-*+]|\d+\.) )"),
    re.compile(r"\n"),
    re.compile(r"(?s).{1,120}(?:\s|$)|.{120}"),
]
_DENSE = (string.punctuation + string.digits).encode()


class Splitting(NamedTuple):
    """How notes are cut."""

    size: int
    """Estimated tokens in a passage, its context included."""
    context: bool
    """Whether each passage begins with the note's title and its heading."""


class Passage(NamedTuple):
    start: int
    end: int
    text: str
    """Exactly what is embedded."""

    @property
    def key(self) -> int:
        """The address of its vector: 63 bits of the text's hash."""
        digest = hashlib.blake2b(self.text.encode("utf-8", "replace"), digest_size=8).digest()
        return int.from_bytes(digest, "little") >> 1


class Split(NamedTuple):
    opening: Passage
    """The first few words, which stand in for the note until its passages are embedded."""
    passages: list[Passage]
    items: list[Passage]
    """One for each observation and relation. A bare link has the passage that it stands in."""


class _Piece(NamedTuple):
    start: int
    end: int
    text: str
    cost: float
    level: int
    """Which of the cuts made its start."""


def estimate_tokens(text: str) -> float:
    """Close enough to cut by without loading a tokenizer. The embedder reads any overflow in a second window."""
    data = text.encode("utf-8", "replace")
    dense = len(data) - len(data.translate(None, _DENSE))
    return len(data) / 5 + dense * 0.7 + (len(data) - len(text)) * 0.25


def split(note: Note, how: Splitting) -> Split:
    title = note.title[:_CONTEXT_CHARACTERS]
    passages = list(_passages(note, title, how)) or [Passage(0, 0, title)]
    first = passages[0]
    words = first.text.split(" ")
    kept = title.count(" ") + 1 + _OPENING_WORDS
    opening = first if len(words) <= 2 * kept else first._replace(text=" ".join(words[:kept]))
    items, at = [], 0
    for item in note.items:
        if item.relation == LINKS_TO:
            at = at if passages[at].start <= item.start else 0
            while at + 1 < len(passages) and passages[at + 1].start <= item.start:
                at += 1
            items.append(passages[at])
        else:
            words_of_item = plain(item.text) if item.kind == "observation" else item.text.replace("_", " ")
            items.append(Passage(item.start, item.end, _joined(title, words_of_item, item.context or "")))
    return Split(opening, passages, items)


def _passages(note: Note, title: str, how: Splitting) -> Iterator[Passage]:
    starts = [(0, ""), *note.sections, (len(note.text), "")]
    carried: int | None = None
    for (start, heading), (end, _) in pairwise(starts):
        heading = heading[:_CONTEXT_CHARACTERS]
        context = estimate_tokens(_joined(title, heading)) if how.context else 0
        room = max(how.size - context, how.size / 2)
        start, carried = (start if carried is None else carried), None
        pieces = list(_pieces(note.prose, start, end, room, 0, 0))
        # A heading with next to nothing under it goes with what follows.
        if end < len(note.text) and sum(piece.cost for piece in pieces) < estimate_tokens(heading) + 3 < room / 4:
            carried = start
            continue
        for n, group in enumerate(_packed(pieces, room)):
            body = " ".join(piece.text for piece in group)
            text = _joined(title, heading if n else "", body) if how.context else body
            yield Passage(group[0].start, group[-1].end, text)


def _pieces(prose: str, start: int, end: int, room: float, depth: int, level: int) -> Iterator[_Piece]:
    """The span as pieces that each fit, cut no finer than is needed."""
    if end - start < room * 8 or depth == len(_CUTS):
        text = plain(prose[start:end])
        cost = estimate_tokens(text)
        if cost <= room or depth == len(_CUTS):
            if text:
                yield _Piece(start, end, text, cost, level)
            return
    cuts = [start, *(match.end() for match in _CUTS[depth].finditer(prose, start, end)), end]
    for low, high in pairwise(cuts):
        if low < high:
            yield from _pieces(prose, low, high, room, depth + 1, level if low == start else depth)


def _packed(pieces: list[_Piece], room: float) -> Iterator[list[_Piece]]:
    """Pieces in groups that fit.

    Of the cuts that leave a group over half full, the most natural wins, and among equals a hash of the text there.
    So after an edit the cuts fall back into their old places, and the rest of the note keeps its vectors.
    """
    first = 0
    while first < len(pieces):
        stop, cost, cuts = first + 1, pieces[first].cost, []
        while stop < len(pieces):
            if cost > room * 0.6:
                cuts.append(stop)
            cost += pieces[stop].cost
            if cost > room:
                stop = min(cuts or [stop], key=lambda at: (pieces[at].level, zlib.crc32(pieces[at].text.encode())))
                break
            stop += 1
        yield pieces[first:stop]
        first = stop


def _joined(*parts: str) -> str:
    return "\n".join(filter(None, parts))
