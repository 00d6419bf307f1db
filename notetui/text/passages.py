"""A note cut into the pieces that get a vector each."""

import hashlib
import math
import re
import string
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from heapq import merge
from itertools import accumulate, chain, pairwise
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from notetui.note import LINKS_TO, Note
from notetui.text import boilerplate
from notetui.text.languages import STOP_WORDS
from notetui.text.wording import Wording

VERSION = 4
"""Named in the manifest. Raise it when the same note would give other passages."""

NO_VECTOR = 0
"""The key of a passage that is all a template's."""

_CONTEXT_CHARACTERS = 200
_LEAST = 6
"""Tokens. A shorter passage is little but its note's title, and so is nearer to a short query than any real one."""
_TEMPLATED = 0.2
"""The share of a passage that a template's lines may have before it is embedded without them."""
_OPENING_BYTES = 130
"""Chosen by benchmark/ranking/first_vectors.py, as was the leaving out of words."""
_DAY = (
    r"(?i)(?=.*\d{4})(?=.*\d\D+\d|\d{8})(?:[\W\d_]|(?<=\d)(?:st|nd|rd|th)|w(?=\d)"
    r"|(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]{0,3}day)?|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may"
    r"|june?|july?|aug(?:ust)?|(?:sep|sept|oct|nov|dec)(?:[eo]m?ber)?)++"
)
"""The title of a daily note, which would make it like every other."""

# From the most natural place to cut to the least: turns, paragraphs, sentences, lines, words, anywhere.
_CUTS = [
    r"\n(?=(?:User|Human): )|\n[ \t]*\n",
    r"[.!?]\s|[。！？]",
    r"\n",
    r"(?s).{1,120}(?:\s|$)|.{120}",
]
_SENTENCES = 1
"""The cut that also parts list items."""
_DENSE = (string.punctuation + string.digits).encode()


class Splitting(Struct, frozen=True, gc=False):
    """How notes are cut."""

    size: int
    """Estimated tokens in a passage, its context included."""
    context: bool
    """Whether each passage begins with the note's title and its heading."""


class Chunk(Struct, frozen=True, gc=False):
    start: int
    end: int
    text: str
    """Exactly what is embedded."""

    @property
    def key(self) -> int:
        """The address of its vector: 63 bits of the text's hash."""
        if not self.text:
            return NO_VECTOR
        digest = hashlib.blake2b(self.text.encode("utf-8", "replace"), digest_size=8).digest()
        return int.from_bytes(digest, "little") >> 1


class Split(Struct, frozen=True, gc=False):
    opening: Chunk
    """The first few words, which stand in for the note until its passages are embedded."""
    passages: list[Chunk]
    items: list[Chunk]
    """One for each observation and relation. A bare link has the passage that it stands in."""
    is_hollow: bool
    """Whether the note says nothing of its own beyond its title."""

    @property
    def all(self) -> list[Chunk]:
        return [self.opening, *self.passages, *self.items]


class _Group(Struct, frozen=True, gc=False):
    start: int
    end: int
    heading: str
    """Of its section, unless the body begins with that."""
    body: str
    properties: str = ""


class _Stretch(Struct, frozen=True, gc=False):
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


def split(note: Note, how: Splitting, templated: Collection[str] = ()) -> Split:
    """`templated` has the terms of the lines that are a template's. They change some texts, but no span."""
    title = "" if re.fullmatch(_DAY, name := note.title[:_CONTEXT_CHARACTERS]) else name
    idle = boilerplate.idle_spans(note)
    wording = Wording(note, idle)
    groups = _with_properties(note, _merged(_Cutter(note, wording).groups(title, how), how), how)
    theirs = [span for span, terms in boilerplate.prompts(note).items() if terms in templated] if templated else []
    rest = Wording(note, [*idle, *theirs]) if theirs else None
    own = [_without(group, rest, title) for group in groups] if rest else groups
    is_hollow = not any(group.body or group.properties for group in own)
    if is_hollow:
        own = groups or [_Group(0, len(note.prose), "", Wording(note).of(0, len(note.prose))[: how.size * 4])]
    passages = []
    for group in own:
        text = _joined(group.properties, group.body)
        passages.append(
            Chunk(group.start, group.end, _joined(title, group.heading, text) if text and how.context else text)
        )
    passages[0] = replace(passages[0], text=passages[0].text or name * is_hollow)
    items = []
    for item in note.items:
        if item.relation == LINKS_TO or any(start < item.end and item.start < end for start, end in theirs):
            around = passages[max(bisect_right(passages, item.start, key=attrgetter("start")) - 1, 0)]
            items.append(around if around.text else next((each for each in passages if each.text), around))
        else:
            items.append(Chunk(item.start, item.end, _joined(title, wording.of_item(item), item.context or "") or name))
    return Split(replace(passages[0], text=opening(note)), passages, items, is_hollow)


def opening(note: Note, size: int = _OPENING_BYTES) -> str:
    """The title and the first words, each once, without stop words and the marks around them: every token costs."""
    kept: dict[str, str] = {}
    room = size
    for word in f"{note.title[: 10 * size]} {note.prose[: 20 * size]}".split(maxsplit=size)[:size]:
        word = word.strip(string.punctuation)
        if (lowered := word.lower()) and lowered not in STOP_WORDS and lowered not in kept:
            kept[lowered] = word
            if (room := room - len(word) - 1) < 0:
                break
    data = (" ".join(kept.values()) or note.title).encode("utf-8", "replace")
    # A script without spaces is cut where it must be.
    end = size if len(data) <= size else max(data.rfind(b" ", size // 2, size + 1), 0) or size
    return data[:end].decode("utf-8", "ignore")


def _merged(groups: Iterable[_Group], how: Splitting) -> list[_Group]:
    """A short one goes with the one before it, while there is room."""
    found: list[_Group] = []
    before = math.inf
    for group in groups:
        cost = estimate_tokens(group.body)
        if min(before, cost) < _LEAST and before < how.size:
            found[-1] = replace(found[-1], end=group.end, body=f"{found[-1].body} {group.body}")
            before += cost
        else:
            found.append(group)
            before = cost
    return found


def _with_properties(note: Note, groups: list[_Group], how: Splitting) -> list[_Group]:
    """They begin the first passage, unless they would crowd it."""
    if not (properties := boilerplate.worded_properties(note)[: how.size * 4]):
        return groups
    own = estimate_tokens(properties)
    if groups and (own < 2 * _LEAST or own + estimate_tokens(groups[0].body) < how.size / 2):
        return [replace(groups[0], properties=properties), *groups[1:]]
    return [_Group(0, 0, "", "", properties), *groups]


def _without(group: _Group, own: Wording, title: str) -> _Group:
    """It stays as it is if it has only a little of a template, or if the rest would be little but the title."""
    body = own.of(group.start, group.end)
    if len(body) >= (1 - _TEMPLATED) * len(group.body) or (title and 0 < estimate_tokens(body) < _LEAST):
        return group
    return replace(group, body=body)


class _Cutter:
    def __init__(self, note: Note, wording: Wording) -> None:
        self._note, self._prose, self._wording = note, wording.prose, wording

    def groups(self, title: str, how: Splitting) -> Iterator[_Group]:
        starts = [(0, ""), *self._note.sections, (len(self._prose), "")]
        carried: int | None = None
        for (start, heading), (end, _) in pairwise(starts):
            heading = heading[:_CONTEXT_CHARACTERS]
            context = estimate_tokens(_joined(title, heading)) if how.context else 0
            room = max(how.size - context, how.size / 2)
            start, carried = (start if carried is None else carried), None
            for n, group in enumerate(_packed(self._pieces(start, end, room, 0, 0), room)):
                # A heading with next to nothing under it goes with what follows.
                is_bare = not n and sum(piece.cost for piece in group) < estimate_tokens(heading) + 3 < room / 4
                if is_bare and end < len(self._prose) and not self._wording.of(group[-1].end, end):
                    carried = start
                    break
                yield _Group(group[0].start, group[-1].end, heading if n else "", " ".join(each.text for each in group))

    def _pieces(self, start: int, end: int, room: float, depth: int, level: int) -> Iterator[_Stretch]:
        """The span as pieces that each fit, cut no finer than is needed."""
        if end - start < room * 8 or depth == len(_CUTS):
            text = self._wording.of(start, end)
            cost = estimate_tokens(text)
            if cost <= room or depth == len(_CUTS):
                if text:
                    yield _Stretch(start, end, text, cost, level)
                return
        for low, high in pairwise(chain([start], self._cuts(depth, start, end), [end])):
            if low < high:
                yield from self._pieces(low, high, room, depth + 1, level if low == start else depth)

    def _cuts(self, depth: int, start: int, end: int) -> Iterable[int]:
        cuts = map(re.Match.end, re.compile(_CUTS[depth]).finditer(self._prose, start, end))
        if depth != _SENTENCES or not (items := self._item_starts):
            return cuts
        return merge(cuts, items[bisect_right(items, start) : bisect_left(items, end)])

    @cached_property
    def _item_starts(self) -> list[int]:
        listed = (block for block in self._note.blocks if block.kind in ("item", "task"))
        return [self._prose.rfind("\n", 0, block.start) + 1 for block in listed]


def _packed(pieces: Iterable[_Stretch], room: float) -> Iterator[list[_Stretch]]:
    """Pieces in groups that fit.

    Of the cuts that leave a group over half full, the most natural wins, and among equals a hash of the text there.
    So after an edit the cuts fall back into their old places, and the rest of the note keeps its vectors.
    """
    group: list[_Stretch] = []
    cost = 0.0
    for piece in pieces:
        group.append(piece)
        cost += piece.cost
        while cost > room and len(group) > 1:
            costs = list(accumulate(each.cost for each in group))
            cuts = range(min(bisect_right(costs, room * 0.6) + 1, len(group) - 1), len(group))
            stop = min(cuts, key=lambda at: (group[at].level, zlib.crc32(group[at].text.encode())))
            yield group[:stop]
            group = group[stop:]
            cost = sum(each.cost for each in group)
    if group:
        yield group


def _joined(*parts: str) -> str:
    return "\n".join(filter(None, parts))
