"""A note's sentences, and how well each answers the query. A line of code or a row of a table counts as one."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter

from msgspec import Struct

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
_BLOCK_END, _SCORE, _END_OF = attrgetter("end"), attrgetter("score"), re.Match.end
_VISIBLE = re.compile(r"\S")


class Sentence(Struct, gc=False):
    start: int
    end: int
    block: Block
    marks: list[Highlight] = []
    score: float = 0.0
    """How well it answers."""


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
        return self._trimmed(self._round(offset, after))

    def _round(self, offset: int, after: int) -> Sentence:
        """With its white space."""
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
        return Sentence(max(start, after), end, self._block)

    def _trimmed(self, sentence: Sentence) -> Sentence:
        words = self.prose[sentence.start : sentence.end]
        sentence.start, sentence.end = sentence.end - len(words.lstrip()), sentence.start + len(words.rstrip())
        return sentence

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

    def best(self, marks: Sequence[Highlight], finder: WordFinder, nearest: Span | None = None) -> list[Sentence]:
        """The one that answers best, and its rival if it has one."""
        marked, weights = self.marked(marks), {mark.label: mark.weight for mark in marks}
        self._score_words(marked, weights)
        if nearest:
            lacking = max(1 - sum(weights.values()) / finder.weight, 0) if finder.weight else 0
            gain = _NEAREST + _NEAREST_WITHOUT_WORDS * lacking**4
            for each in marked:
                each.score += gain * (nearest[0] <= each.marks[0].start < nearest[1])
            if max(map(_SCORE, marked)) < gain and (first := self.following(nearest[0])):
                return [first]
        # Where the note has just one of the words, a second sentence would say nothing more of the query.
        margin = _RIVAL if len(weights) > 1 else 0
        found: list[Sentence] = []
        for each in sorted(marked, key=_SCORE, reverse=True)[:_MEASURED]:
            # The wording seldom adds more than half of the margin.
            if found and each.score <= found[0].score - 1.5 * margin:
                break
            words = self.prose[each.start : each.end]
            loss = _LENGTH * min(max(len(words) - _USUAL, 0), LONGEST - _USUAL) + _CODE * (each.block.kind == "code")
            each.score -= loss - _WORDING * finder.wording_held(words)
            found.append(each)
            found.sort(key=_SCORE, reverse=True)
        has_rival = len(found) > 1 and found[1].score > found[0].score - margin
        return list(map(self._trimmed, found[: 1 + has_rival]))

    def marked(self, marks: Sequence[Highlight]) -> list[Sentence]:
        """Those that have any of the marks, each with its white space."""
        found, end = [], 0
        for mark in marks:
            if mark.start >= end:
                found.append(sentence := self._round(mark.start, end))
                end = sentence.end
            sentence.marks.append(mark)
            if mark.end > end:  # a phrase may run on into the next sentence
                sentence.end = end = mark.end
        return found

    def _score_words(self, marked: list[Sentence], weights: dict[str, float]) -> None:
        """About the share that each sentence has of the query's words in the note."""
        holders: dict[str, set[int]] = {label: set() for label in weights}
        for n, sentence in enumerate(marked):
            for mark in sentence.marks:
                holders[mark.label].add(n)
        shares = [_worth(label, weight) / len(holders[label]) ** _REPEATED for label, weight in weights.items()]
        total, own, carried = sum(shares) or 1.0, [0.0] * len(marked), [0.0] * (len(marked) + 1)
        for share, holding in zip(shares, holders.values(), strict=True):
            for n in holding:
                own[n] += share
                if n + 1 not in holding:
                    carried[n + 1] += share
        for n, sentence in enumerate(marked):
            if sentence.block.kind == "heading":
                own[n] *= _HEADING
            elif carried[n] and self._leads_to(marked[n - 1], sentence.start):
                own[n] += _CARRIED * carried[n]
            sentence.score = own[n] / total

    def _leads_to(self, earlier: Sentence, start: int) -> bool:
        """Whether a sentence stands just before another in one paragraph or list, or is a heading close above it."""
        if earlier.end == start or start - earlier.end > _REACH:
            return earlier.end == start
        between = self.prose[earlier.end : start]
        return earlier.block.kind == "heading" or (between.isspace() and "\n\n" not in between)


def _worth(label: str, weight: float) -> float:
    """A phrase has the worth of its words together."""
    words = label.count(" ") + 1
    return float(words * (weight / words) ** _RARITY)
