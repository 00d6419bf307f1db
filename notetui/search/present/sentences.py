"""A note's sentences, and how well each answers the query. A line of code or a row of a table counts as one."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain, pairwise
from math import fsum
from operator import attrgetter, itemgetter
from typing import NamedTuple

from notetui.note import Block, Note, Span
from notetui.search.present.word_finder import WordFinder
from notetui.text.matcher import Highlight

# Chosen by the `answers` experiment in docs/answers.md.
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
"""To find where a sentence starts and ends costs the most, so it is done only for this many."""

_REACH = 400
_LABEL = attrgetter("label")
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
_END_ON_PAGE = re.compile(rf"(?!\n[a-z]){_END.pattern}", re.VERBOSE)
_LINE_END = re.compile(r"\n")
_BLOCK_END = attrgetter("end")
_VISIBLE = re.compile(r"\S")


class Sentence(NamedTuple):
    start: int
    end: int
    block: Block


class Candidate(NamedTuple):
    score: float
    sentence: Sentence
    marks: list[Highlight]


class Sentences:
    """Finds each sentence only when it is asked for, so that the length of the note costs nothing."""

    def __init__(self, note: Note) -> None:
        self.prose = note.prose
        self._blocks = note.blocks
        self._headings = () if note.format == "pdf" else note.sections  # a page's number is not in its text
        self._end = _END_ON_PAGE if note.format == "pdf" else _END
        self._block = Block("paragraph", 0, 0)

    def at(self, offset: int, after: int = 0) -> Sentence:
        """The sentence that holds the offset, and that starts at `after` or later."""
        prose, block = self.prose, self._block_at(offset)
        ends = _LINE_END if block.kind in _BY_LINE else self._end
        start, end = max(block.start, after, offset - _REACH), min(block.end, offset + _REACH)
        for match in ends.finditer(prose, start, end):
            if match.end() > offset:
                end = match.end()
                break
            start = match.end()
        else:
            if end < block.end:  # it runs on, but its last word stays whole
                end = max(prose.rfind(" ", offset, end + 1), 0) or end
        words = prose[start:end]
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
        if not self._block.start <= offset < self._block.end:
            n = bisect_right(self._blocks, offset, key=_BLOCK_END)
            block = self._blocks[n] if n < len(self._blocks) else None
            if not block or offset < block.start:  # between blocks
                block = Block(
                    "paragraph", self._blocks[n - 1].end if n else 0, block.start if block else len(self.prose)
                )
            self._block = block
        return self._block

    def best(self, marks: Sequence[Highlight], finder: WordFinder, nearest: Span | None = None) -> list[Candidate]:
        """The one that answers best, and its rival if it has one."""
        groups = self.grouped(marks)
        weights = {mark.label: mark.weight for mark in marks}
        lacking = max(1 - sum(weights.values()) / finder.weight, 0) if finder.weight else 0
        gain = _NEAREST + _NEAREST_WITHOUT_WORDS * lacking**4
        scores = self._by_words(groups, weights)
        if nearest:
            scores = [
                score + gain * (nearest[0] <= group[0].start < nearest[1])
                for score, group in zip(scores, groups, strict=True)
            ]
            if max(scores) < gain and (first := self.following(nearest[0])):
                return [Candidate(gain, first, [])]
        # Where the note has just one of the words, a second sentence would say nothing more of the query.
        margin = _RIVAL if len(weights) > 1 else 0
        found: list[Candidate] = []
        for n in sorted(range(len(groups)), key=scores.__getitem__, reverse=True)[:_MEASURED]:
            # The wording seldom adds more than half of the margin.
            if found and scores[n] <= found[0].score - 1.5 * margin:
                break
            start, end, block = self.at(groups[n][0].start)
            end = max(end, groups[n][-1].end)  # a phrase may run on into the next sentence
            loss = _LENGTH * min(max(end - start - _USUAL, 0), LONGEST - _USUAL) + _CODE * (block.kind == "code")
            loss -= _WORDING * finder.wording_held(self.prose[start:end])
            if all(end <= each.sentence.start or each.sentence.end <= start for each in found):
                found.append(Candidate(scores[n] - loss, Sentence(start, end, block), groups[n]))
                found.sort(key=itemgetter(0), reverse=True)
        return found[:2] if found[1:] and found[1].score > found[0].score - margin else found[:1]

    def _by_words(self, groups: list[list[Highlight]], weights: dict[str, float]) -> list[float]:
        """About the share that each sentence has of the query's words in the note."""
        held = [set(map(_LABEL, group)) for group in groups]
        times = list(chain(*held)).count
        shares = {label: _worth(label, weight) / times(label) ** _REPEATED for label, weight in weights.items()}
        total, share, scores = sum(shares.values()) or 1.0, shares.__getitem__, []
        for n, group in enumerate(groups):
            score = fsum(map(share, held[n]))
            if self._headings and self._is_in_heading(group[0].start):
                score *= _HEADING
            elif n and (carried := held[n - 1] - held[n]) and self._are_neighbours(groups[n - 1][-1], group[0]):
                score += _CARRIED * fsum(map(share, carried))
            scores.append(score / total)
        return scores

    def grouped(self, marks: Sequence[Highlight]) -> list[list[Highlight]]:
        """By sentence."""
        prose, groups = self.prose, [[marks[0]]]
        group, has_end = groups[0], self._end.search
        for before, mark in pairwise(marks):
            start, after = mark.start, before.end
            is_apart = mark.end - group[0].start > _REACH or bool(has_end(prose, after, start + 1))
            if not is_apart and "\n" in prose[after:start]:
                block = self._block_at(start)
                is_apart = block.start > before.start or block.kind in _BY_LINE
            if is_apart:
                groups.append(group := [])
            group.append(mark)
        return groups

    def _is_in_heading(self, offset: int) -> bool:
        after = bisect_right(self._headings, offset, key=itemgetter(0))
        return after > 0 and offset < self._headings[after - 1].start + len(self._headings[after - 1].heading)

    def _are_neighbours(self, earlier: Highlight, later: Highlight) -> bool:
        if later.start - earlier.end > _REACH:
            return False
        between = self.prose[earlier.end : later.start + 1]
        return ("\n\n" not in between and len(self._end.findall(between)) < 2) or self._is_in_heading(earlier.start)


def _worth(label: str, weight: float) -> float:
    """A phrase has the worth of its words together."""
    words = label.count(" ") + 1
    return float(words * (weight / words) ** _RARITY)
