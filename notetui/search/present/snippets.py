"""The sentences of a note that best answer the query."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from notetui.note import Note, Span
from notetui.search.present.excerpts import Piece, Snippet, clipped, on_one_line
from notetui.search.present.sentences import LONGEST, Candidate, Sentence, Sentences
from notetui.search.present.word_finder import WordFinder
from notetui.sources.values import value_flow
from notetui.text.matcher import Highlight

# Chosen by the `answers` experiment in benchmark/ranking/README.md.
_BOTH, _LEAST_RIVAL = 400, 70
"""The most characters for a sentence and its rival, and the fewest that are worth showing of the rival."""
_SHORTEST, _FILLED = 70, 160
"""A snippet that is shorter than the first goes on, up to the second."""

_WIDTH = 200
_HEAD = 20_000
"""The most of a note's front matter that is looked at."""
_MOST_ASIDES = 2000


def snippet(note: Note, finder: WordFinder | None, nearest: Span | None = None) -> Snippet:
    """By the query's words, and by the passage that is `nearest` in meaning. Failing both, how the note begins."""
    prose, sentences = note.prose, Sentences(note)
    marks = finder.roughly(prose, nearest) if finder else []
    if not finder or not marks:
        return _without_words(note, finder, sentences, nearest)
    best, *rivals = sentences.best(marks, finder, nearest)
    pieces = _pieces(sentences, best, rivals[0] if rivals else None, _SHORTEST)
    offset = max(best.marks, key=attrgetter("weight")).start if best.marks else best.sentence.start
    return on_one_line(prose, pieces, marks, offset)


def opening(note: Note, finder: WordFinder | None, start: int = 0) -> Snippet:
    """How a note begins, or a passage of it, with the query's words marked."""
    sentences = Sentences(note)
    if not (first := sentences.following(start) or sentences.following(0)):
        return of_properties(note, finder)._replace(offset=0)
    pieces = _pieces(sentences, Candidate(0, first, []), None, _FILLED)
    marks = finder.exactly(note.prose, pieces[0].start, pieces[-1].end) if finder else []
    return on_one_line(note.prose, pieces, marks, first.start)


def excerpt(text: str, span: Span, finder: WordFinder | None, more: Sequence[Span] = ()) -> Snippet:
    """Of a span that is already chosen, in any text. `more` is marked too, and before the query's words."""
    start, end = span
    words = text[start:end]
    start, end = end - len(words.lstrip()), start + len(words.rstrip())
    marks = [Highlight(low, high, "", 1000.0) for low, high in more if start <= low < min(high, end)]
    end = min(end, (marks[0].start if marks else start) + _HEAD)
    found = finder.exactly(text, start, end) if finder else []
    marks += [each for each in found if all(each.end <= low or high <= each.start for low, high in more)]
    marks.sort()
    offset = max(marks, key=attrgetter("weight")).start if marks else span[0]
    return on_one_line(text, [clipped(text, start, max(start, end), marks, _WIDTH)], marks, offset)


def _pieces(sentences: Sentences, best: Candidate, rival: Candidate | None, shortest: int) -> list[Piece]:
    """The best sentence; its rival, if there is room; and what follows, if they say little."""
    prose = sentences.prose
    chosen = [(best.sentence, clipped(prose, *best.sentence[:2], best.marks, LONGEST))]
    room = _BOTH - _size(chosen)
    if rival and room >= min(_LEAST_RIVAL, rival.sentence.end - rival.sentence.start):
        chosen.append((rival.sentence, clipped(prose, *rival.sentence[:2], rival.marks, min(room, LONGEST))))
    last, piece = chosen[0]
    # A heading, or a sentence that ends in a colon, only announces the answer.
    while not piece.closing and (
        _size(chosen) < shortest or last.block.kind == "heading" or prose[last.end - 1] == ":"
    ):
        following = sentences.following(last.end)
        if not following or (following.block.kind == "heading" and last.block.kind != "heading"):
            break
        last, piece = following, clipped(prose, *following[:2], (), max(_FILLED - _size(chosen), _SHORTEST))
        if all(each.end <= last.start or last.end <= each.start for each, _ in chosen):
            chosen.append((last, piece))
        if _size(chosen) > _BOTH:
            break
    if len(chosen) > 1 and chosen[-1][0].block.kind == "speaker":
        chosen.pop()  # there was no room for what they said
    speaker = sentences.speaker_of(best.sentence)
    if speaker and not chosen[0][1].opening and all(each != speaker for each, _ in chosen):
        chosen[0] = best.sentence, chosen[0][1]._replace(start=speaker.start)
    return list(_joined(prose, chosen))


def _size(chosen: list[tuple[Sentence, Piece]]) -> int:
    return sum(piece.end - piece.start for _, piece in chosen)


def _joined(prose: str, chosen: list[tuple[Sentence, Piece]]) -> Iterator[Piece]:
    """In the note's order, but that the best is not put after a gap, where a narrow pane would never reach it."""
    ordered = sorted(chosen)
    if ordered[0] is not chosen[0] and not _touch(prose, ordered[0][1], ordered[1][1]):
        ordered.append(ordered.pop(0))
    yield ordered[0][1]
    for (before, earlier), (sentence, piece) in pairwise(ordered):
        if not _touch(prose, earlier, piece):
            between = " " if earlier.closing else " … "
        else:
            runs_on = before.block.start == sentence.block.start or prose[before.end - 1] in ".:!?"
            between = " " * (earlier.end < piece.start) if runs_on else " · "
        yield piece._replace(opening=between)


def _touch(prose: str, earlier: Piece, later: Piece) -> bool:
    return 0 <= later.start - earlier.end < _WIDTH and not prose[earlier.end : later.start].strip()


def _without_words(note: Note, finder: WordFinder | None, sentences: Sentences, nearest: Span | None) -> Snippet:
    """The words may be in the title, which is shown anyway, or among the properties, or behind a link."""
    prose, top = note.prose, sentences.following(0)
    head = "\n".join(note.text[:_HEAD].split("\n")[: note.line_at(top.start) - 1 if top else None])
    marks = finder.exactly(head) if finder else []
    if unseen := [mark for mark in marks if head[mark.start : mark.end] not in note.title]:
        found = of_properties(note, finder)
        if found.highlights:
            return found._replace(offset=line_start(prose, head.count("\n", 0, unseen[0].start)))
    if finder and not marks and (aside := _of_asides(note, finder, sentences)):
        return aside
    return opening(note, None, nearest[0] if nearest else 0)


def of_properties(note: Note, finder: WordFinder | None) -> Snippet:
    line = " · ".join(properties_as_read(note))
    return excerpt(line, (0, len(line)), finder)


def properties_as_read(note: Note) -> list[str]:
    """Each that has a value, with a link's label in place of the link."""
    values: dict[str, list[str]] = {}
    for key, value in note.properties:
        values.setdefault(key, []).append(value_flow(value, note.path).prose)
    return [f"{key}: {', '.join(each)}" for key, each in values.items() if any(each)]


def _of_asides(note: Note, finder: WordFinder, sentences: Sentences) -> Snippet | None:
    """The sentence, and after it the address or the like that has the words."""
    asides = note.asides[:_MOST_ASIDES]
    texts = "\n".join(aside.text.replace("\n", " ") for aside in asides)
    if not (marks := finder.roughly(texts)):
        return None
    offset, words = asides[texts.count("\n", 0, max(marks, key=attrgetter("weight")).start)]
    start, end, _ = sentences.at(offset)
    line = f"{sentences.prose[start:end]} ({words})" if start < end else words
    return excerpt(line, (0, len(line)), finder)._replace(offset=offset)


def line_start(text: str, lines_before: int) -> int:
    """The prose has the lines of the text, so a place in one is found in the other by its line."""
    return len(text) - len(text.split("\n", lines_before)[-1])
