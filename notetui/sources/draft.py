"""A note's flow while a reader is still taking markup out of it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter

from msgspec import Struct

from notetui.note import Aside, Block, BlockKind, Flow, Inline, Item, Span

MASK = "\0"
"""Stands for a character that is not to be read as markup. No note's text holds it."""
MAX_MARKS = 200_000
"""How often one kind of markup is read in a note. It bounds the memory that a note takes."""

Edit = tuple[int, int, str]
"""A span of the prose, and what takes its place."""


class Draft(Struct):
    prose: str
    blocks: list[Block] = []
    inlines: list[Inline] = []
    asides: list[Aside] = []
    literal: list[Span] = []
    """Code, formulas, labels and escaped signs, in which nothing is markup."""
    wiki_links: list[Inline] = []
    """Those of the links that state a relation."""
    items: Sequence[Item] = ()
    """Its observations and relations."""
    is_partial: bool = False
    """Whether there was too much markup, so that the end is as it was written."""

    def masked(self) -> str:
        """The prose with what is literal masked, so that offsets hold."""
        if not self.literal:
            return self.prose
        pieces, at = [], 0
        for start, end in sorted(self.literal):
            if end > at:
                pieces.append(self.prose[at:start] + MASK * (end - max(start, at)))
                at = end
        return "".join([*pieces, self.prose[at:]])

    def edit(self, edits: Iterable[Edit]) -> None:
        """Make the edits, keeping every line."""
        pieces, size, at = [], 0, 0
        starts, moves = [-1], [(0, 0)]
        for start, end, new in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
            if start >= at:
                pieces.append(self.prose[at:start] + new + "\n" * self.prose.count("\n", start, end))
                size += len(pieces[-1])
                starts.append(start)
                moves.append((end, size))
                at = end
        if not pieces:
            return
        last, shift = at, size - at

        def moved(offset: int) -> int:
            if offset > last:
                return offset + shift
            # What starts or ends where an edit starts stays before it; what lies inside goes to its end.
            old_end, new_end = moves[bisect_right(starts, offset - 1) - 1]
            return new_end + max(offset - old_end, 0)

        self.prose = "".join([*pieces, self.prose[at:]])
        blocks = []
        for kind, start, end, level, quoted, detail in self.blocks:
            if start > last:  # Most often only the title goes, and all that follows just moves up.
                blocks.append(Block(kind, start + shift, end + shift, level, quoted, detail))
            elif span := self._trimmed(kind, moved(start), moved(end)):
                blocks.append(Block(kind, *span, level, quoted, detail))
        self.blocks = blocks
        self.inlines = [Inline(kind, moved(start), moved(end), to) for kind, start, end, to in self.inlines]
        self.wiki_links = [Inline(kind, moved(start), moved(end), to) for kind, start, end, to in self.wiki_links]
        self.asides = [Aside(moved(offset), text) for offset, text in self.asides]
        self.literal = [(moved(start), moved(end)) for start, end in self.literal]
        self.items = [item._replace(start=moved(item.start), end=moved(item.end)) for item in self.items]

    def _trimmed(self, kind: BlockKind, start: int, end: int) -> Span | None:
        """A block's span without the lines at its edges that an edit has emptied. None if it is gone."""
        if kind in ("rule", "callout") and start == end:
            return start, end
        while end > start and self.prose[end - 1] == "\n":
            end -= 1
        while start < end and self.prose[start] == "\n":
            start += 1
        return (start, end) if start < end or kind == "task" else None

    def flow(self, last_edits: Iterable[Edit] = ()) -> Flow:
        """No more markup is read after this."""
        self.literal, self.wiki_links = [], []
        self.edit(last_edits)
        # A picture without a caption has no words, but the note still shows it.
        kept = [i for i in self.inlines if i.start < i.end or (i.kind == "embed" and i.target.startswith("file:"))]
        inlines = sorted(kept, key=lambda i: (i.start, -i.end))
        return Flow(self.prose, tuple(self.blocks), tuple(inlines), tuple(sorted(self.asides, key=itemgetter(0))))


def joined(drafts: Iterable[Draft], between: str) -> Draft:
    """The draft of the texts, joined, once their markup has been read."""
    whole, proses, at = Draft(""), [], 0
    for draft in drafts:
        proses.append(draft.prose)
        whole.blocks += [Block(each.kind, each.start + at, each.end + at, *each[3:]) for each in draft.blocks]
        whole.inlines += [Inline(kind, start + at, end + at, to) for kind, start, end, to in draft.inlines]
        whole.asides += [Aside(offset + at, text) for offset, text in draft.asides]
        whole.is_partial |= draft.is_partial
        at += len(draft.prose) + len(between)
    whole.prose = between.join(proses)
    return whole


def marks_round(match: re.Match[str], words: int) -> list[Edit]:
    """What leaves of a match only its group `words`."""
    return [(match.start(), match.start(words), ""), (match.end(words), match.end(), "")]
