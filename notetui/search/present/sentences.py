"""A note's sentences, and how well each answers the query. A line of code or a row of a table counts as one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain
from math import fsum
from operator import attrgetter, itemgetter
from typing import NamedTuple

from notetui.note import Block, Note, Span
from notetui.search.present.word_finder import WordFinder
from notetui.text.matcher import Highlight

# Chosen by the `answers` experiment.
_RARITY = 0.5
"""A word counts by this power of its rarity among the notes."""
_REPEATED = 0.4
"""A word counts for less by this power of the number of sentences that have it."""
_CARRIED = 0.5
"""What a word of the sentence before counts for, since a pronoun may stand for it."""
_WORDING = 0.3
"""The gain for having every two neighbouring words of the query side by side, stop words too."""
_LENGTH = 0.001
"""The loss for each character past `_USUAL`: a long sentence has more words by chance."""
_USUAL, LONGEST = 60, 280
_NEAREST, _NEAREST_WITHOUT_WORDS = 0.06, 3.0
"""The gain in the passage that is nearest in meaning. It grows as the note has less of the query's words."""
_HEADING = 1.2
"""A section about the words beats a passing mention of them."""
_CODE = 0.05
"""The loss for a line of code, so that a sentence with the same words wins."""
_RIVAL = 0.17
"""A second sentence is shown if it scores within this of the best."""
_MEASURED = 4
"""Length and wording are weighed only for so many of the best by their words."""

_REACH, _WINDOW = 400, 4000
"""How far a sentence may reach from a word in it, and how much of a long block is divided at once."""
_BY_LINE = ("code", "table")
_END = re.compile(
    r"""[.!?。！？\n](?:
      (?<=[。！？])
    | (?<=\n)(?:(?<![^\n]{50}\n)|(?<=[^\n]{121}\n)(?![a-z]))  # a line too short or too long to have been wrapped
    | (?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs|No)\.)(?<!\b(?:Mrs|e\.g|i\.e)\.)["'”’)\]]*+(?=\s++[^a-z])
    )""",
    re.VERBOSE,
)
# A page's lines are all wrapped, however narrow its columns are.
_END_ON_PAGE = rf"(?x)(?!\n[a-z]){_END.pattern}"
_LINE_END = re.compile(r"\n")
_LABEL, _START, _BLOCK_END, _END_OF = itemgetter(2), itemgetter(0), attrgetter("end"), re.Match.end
_VISIBLE = re.compile(r"\S")


class Sentence(NamedTuple):
    start: int
    end: int
    block: Block


class Candidate(NamedTuple):
    score: float
    sentence: Sentence
    marks: list[Highlight]


_Group = tuple[int, int, Block, list[Highlight]]
"""A sentence with its white space, and the marks in it."""


class Sentences:
    """Finds each sentence only when it is asked for, so that the length of the note costs nothing."""

    def __init__(self, note: Note) -> None:
        self.prose = note.prose
        self._blocks = note.blocks
        self._end = re.compile(_END_ON_PAGE) if note.format == "pdf" else _END
        self._block = Block("paragraph", 0, 0)
        self._divided = range(0)
        self._bounds: list[int] = []
        """Where the sentences round the offsets of `_divided` start and end."""

    def at(self, offset: int, after: int = 0) -> Sentence:
        """The sentence that holds the offset, and that starts at `after` or later."""
        start, end = self._round(offset)
        return self._trimmed(max(start, after), end, self._block)

    def _round(self, offset: int) -> Span:
        """With its white space. It leaves `_block` at its block."""
        if offset not in self._divided:
            self._block = block = self._block_at(offset)
            ends = (_LINE_END if block.kind in _BY_LINE else self._end).finditer
            start, end = max(block.start, offset - _REACH), min(block.end, offset + _WINDOW + _REACH)
            self._bounds = [start, *map(_END_OF, ends(self.prose, start, end)), end]
            self._divided = range(offset, min(block.end, offset + _WINDOW))
        n = min(bisect_right(self._bounds, offset), len(self._bounds) - 1)
        start, end = self._bounds[n - 1], self._bounds[n]
        if end - start > _REACH:
            start = max(start, offset - _REACH)
            if end > offset + _REACH:  # it runs on, but its last word stays whole
                end = max(self.prose.rfind(" ", offset, offset + _REACH + 1), 0) or offset + _REACH
        return start, end

    def _trimmed(self, start: int, end: int, block: Block) -> Sentence:
        words = self.prose[start:end]
        return Sentence(end - len(words.lstrip()), start + len(words.rstrip()), block)

    def following(self, offset: int) -> Sentence | None:
        """The first that starts at the offset or later."""
        visible = _VISIBLE.search(self.prose, offset)
        return self.at(visible.start(), visible.start()) if visible else None

    def speaker_of(self, sentence: Sentence) -> Sentence | None:
        """The label of the turn that the sentence opens, in a chat."""
        n = bisect_right(self._blocks, sentence.start, key=_BLOCK_END)
        if n and (block := self._blocks[n - 1]).kind == "speaker" and sentence.start == block.end + 1:
            return Sentence(block.start, block.end, block)
        return None

    def _block_at(self, offset: int) -> Block:
        blocks = self._blocks
        n = bisect_right(blocks, offset, key=_BLOCK_END)
        block = blocks[n] if n < len(blocks) else None
        if block and block.start <= offset:
            return block
        return Block("paragraph", blocks[n - 1].end if n else 0, block.start if block else len(self.prose))

    def best(self, marks: Sequence[Highlight], finder: WordFinder, nearest: Span | None = None) -> list[Candidate]:
        """The one that answers best, and its rival if it has one."""
        groups, weights = self._groups(marks), {label: weight for _, _, label, weight in marks}
        scores = self._by_words(groups, weights)
        if nearest:
            lacking = max(1 - sum(weights.values()) / finder.weight, 0) if finder.weight else 0
            gain = _NEAREST + _NEAREST_WITHOUT_WORDS * lacking**4
            for n, (_, _, _, own) in enumerate(groups):
                scores[n] += gain * (nearest[0] <= own[0].start < nearest[1])
            if max(scores) < gain and (first := self.following(nearest[0])):
                return [Candidate(gain, first, [])]
        # Where the note has just one of the words, a second sentence would say nothing more of the query.
        margin = _RIVAL if len(weights) > 1 else 0
        found: list[Candidate] = []
        for n in sorted(range(len(groups)), key=scores.__getitem__, reverse=True)[:_MEASURED]:
            # The wording seldom adds more than half of the margin.
            if found and scores[n] <= found[0].score - 1.5 * margin:
                break
            start, end, block, own = groups[n]
            loss = _LENGTH * min(max(end - start - _USUAL, 0), LONGEST - _USUAL) + _CODE * (block.kind == "code")
            loss -= _WORDING * finder.wording_held(self.prose[start:end])
            found.append(Candidate(scores[n] - loss, self._trimmed(start, end, block), own))
            found.sort(key=itemgetter(0), reverse=True)
        return found[:2] if found[1:] and found[1].score > found[0].score - margin else found[:1]

    def _by_words(self, groups: list[_Group], weights: dict[str, float]) -> list[float]:
        """About the share that each sentence has of the query's words in the note."""
        held = [set(map(_LABEL, group[3])) for group in groups]
        times = list(chain(*held)).count
        shares = {label: _worth(label, weight) / times(label) ** _REPEATED for label, weight in weights.items()}
        total, share, scores = sum(shares.values()) or 1.0, shares.__getitem__, []
        for n, (start, _, block, _) in enumerate(groups):
            score = fsum(map(share, held[n]))
            if block.kind == "heading":
                score *= _HEADING
            elif n and self._leads_to(groups[n - 1], start):
                score += _CARRIED * fsum(map(share, held[n - 1] - held[n]))
            scores.append(score / total)
        return scores

    def grouped(self, marks: Sequence[Highlight]) -> list[list[Highlight]]:
        """By sentence."""
        return [group[3] for group in self._groups(marks)]

    def _groups(self, marks: Sequence[Highlight]) -> list[_Group]:
        groups, n, end = [], 0, 0
        while n < len(marks):
            before, (start, end) = end, self._round(marks[n].start)
            after = bisect_left(marks, end, n + 1, key=_START)
            end = max(end, marks[after - 1].end)  # a phrase may run on into the next sentence
            groups.append((max(start, before), end, self._block, list(marks[n:after])))
            n = after
        return groups

    def _leads_to(self, earlier: _Group, start: int) -> bool:
        """Whether a sentence stands just before another in one paragraph or list, or is a heading close above it."""
        _, end, block, _ = earlier
        if end == start or start - end > _REACH:
            return end == start
        return block.kind == "heading" or ((between := self.prose[end:start]).isspace() and "\n\n" not in between)


def _worth(label: str, weight: float) -> float:
    """A phrase has the worth of its words together."""
    words = label.count(" ") + 1
    return float(words * (weight / words) ** _RARITY)
