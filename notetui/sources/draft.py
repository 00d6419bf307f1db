"""A note's flow while a reader is still taking markup out of it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import itemgetter

from notetui.note import Aside, Block, Flow, Inline, Span

MASK = "\0"
"""Stands for a character that is not to be read as markup. No note's text holds it."""
MAX_MARKS = 200_000
"""How often one kind of markup is read in a note. It bounds the memory that a note takes."""

Edit = tuple[int, int, str]
"""A span of the prose, and what takes its place."""


@dataclass
class Draft:
    prose: str
    blocks: list[Block] = field(default_factory=list)
    inlines: list[Inline] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    literal: list[Span] = field(default_factory=list)
    """Code, formulas, labels and escaped signs, in which nothing is markup."""
    wiki_links: list[Inline] = field(default_factory=list)
    """Those of the links that state a relation."""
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

    def edit(self, edits: Iterable[Edit]) -> Callable[[int], int]:
        """Make the edits, keeping every line. Returns what says where an offset has moved to."""
        pieces, size, at = [], 0, 0
        starts, moves = [-1], [(0, 0)]
        for start, end, new in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
            if start >= at:
                pieces.append(self.prose[at:start] + new + "\n" * self.prose.count("\n", start, end))
                size += len(pieces[-1])
                starts.append(start)
                moves.append((end, size))
                at = end

        last, shift = at, size - at

        def moved(offset: int) -> int:
            if offset > last:
                return offset + shift
            # What starts or ends where an edit starts stays before it; what lies inside goes to its end.
            old_end, new_end = moves[bisect_right(starts, offset - 1) - 1]
            return new_end + max(offset - old_end, 0)

        if len(starts) > 1:
            self.prose = "".join([*pieces, self.prose[at:]])
            # Most often only the title goes, and all that follows just moves up.
            cut = bisect_right(self.blocks, last, key=itemgetter(1))
            touched = (Block(each[0], moved(each[1]), moved(each[2]), *each[3:]) for each in self.blocks[:cut])
            later = [Block(each[0], each[1] + shift, each[2] + shift, *each[3:]) for each in self.blocks[cut:]]
            self.blocks = [*filter(None, map(self._trimmed, touched)), *later]
            self.inlines, self.wiki_links = (
                [Inline(kind, moved(start), moved(end), target) for kind, start, end, target in inlines]
                for inlines in (self.inlines, self.wiki_links)
            )
            self.asides = [Aside(moved(offset), text) for offset, text in self.asides]
            self.literal = [(moved(start), moved(end)) for start, end in self.literal]
        return moved

    def _trimmed(self, block: Block) -> Block | None:
        """Without the lines at its edges that an edit has emptied."""
        kind, start, end = block[:3]
        if kind in ("rule", "callout") and start == end:
            return block
        while end > start and self.prose[end - 1] == "\n":
            end -= 1
        while start < end and self.prose[start] == "\n":
            start += 1
        if start == end and kind != "task":
            return None
        return block if end - start == block.end - block.start else block._replace(start=start, end=end)

    def flow(self) -> Flow:
        # A picture without a caption has no words, but the note still shows it.
        kept = (i for i in self.inlines if i.start < i.end or (i.kind == "embed" and i.target.startswith("file:")))
        inlines = sorted(kept, key=lambda i: (i.start, -i.end))
        return Flow(self.prose, tuple(self.blocks), tuple(inlines), tuple(sorted(self.asides, key=itemgetter(0))))


def marks_round(match: re.Match[str], words: int) -> list[Edit]:
    """What leaves of a match only its group `words`."""
    return [(match.start(), match.start(words), ""), (match.end(words), match.end(), "")]
