"""The sentences of a note that best answer the query."""

from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from msgspec.structs import replace

from notetui.note import Note, Span
from notetui.search.present.excerpts import Piece, Snippet, clipped, on_one_line
from notetui.search.present.sentences import LONGEST, Sentence, Sentences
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
    offset = max(best.marks, key=attrgetter("weight")).start if best.marks else best.start
    return on_one_line(prose, pieces, marks, offset)


def opening(note: Note, finder: WordFinder | None, start: int = 0) -> Snippet:
    """How a note begins, or a passage of it, with the query's words marked."""
    sentences = Sentences(note)
    if not (first := sentences.following(start) or sentences.following(0)):
        return replace(of_properties(note, finder), offset=0)
    pieces = _pieces(sentences, first, None, _FILLED)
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


def _pieces(sentences: Sentences, best: Sentence, rival: Sentence | None, shortest: int) -> list[Piece]:
    """The best sentence; its rival, if there is room; and what follows, if they say little."""
    prose, chosen, size = sentences.prose, list[tuple[Sentence, Piece]](), 0

    def choose(sentence: Sentence, piece: Piece) -> Piece:
        nonlocal size
        chosen.append((sentence, piece))
        size += piece.end - piece.start
        return piece

    last, piece = best, choose(best, clipped(prose, best.start, best.end, best.marks, LONGEST))
    if rival and _BOTH - size >= min(_LEAST_RIVAL, rival.end - rival.start):
        choose(rival, clipped(prose, rival.start, rival.end, rival.marks, min(_BOTH - size, LONGEST)))
    # A heading, or a sentence that ends in a colon, only announces the answer.
    while not piece.closing and (size < shortest or last.block.kind == "heading" or prose[last.end - 1] == ":"):
        following = sentences.following(last.end)
        if not following or (following.block.kind == "heading" and last.block.kind != "heading"):
            break
        last, piece = following, clipped(prose, following.start, following.end, (), max(_FILLED - size, _SHORTEST))
        if all(each.end <= last.start or last.end <= each.start for each, _ in chosen):
            choose(last, piece)
        if size > _BOTH:
            break
    if len(chosen) > 1 and chosen[-1][0].block.kind == "speaker":
        chosen.pop()  # there was no room for what they said
    speaker = sentences.speaker_of(best)
    if speaker and not chosen[0][1].opening and all(each.start != speaker.start for each, _ in chosen):
        chosen[0][1].start = speaker.start
    return _joined(prose, chosen)


def _joined(prose: str, chosen: list[tuple[Sentence, Piece]]) -> list[Piece]:
    """In the note's order, but that the best is not put after a gap, where a narrow pane would never reach it."""
    ordered = sorted(chosen, key=lambda each: each[0].start)
    if ordered[0] is not chosen[0] and not _touch(prose, ordered[0][1], ordered[1][1]):
        ordered.append(ordered.pop(0))
    for (before, earlier), (sentence, piece) in pairwise(ordered):
        if not _touch(prose, earlier, piece):
            piece.opening = " " if earlier.closing else " … "
        else:
            runs_on = before.block.start == sentence.block.start or prose[before.end - 1] in ".:!?"
            piece.opening = " " * (earlier.end < piece.start) if runs_on else " · "
    return [piece for _, piece in ordered]


def _touch(prose: str, earlier: Piece, later: Piece) -> bool:
    return 0 <= later.start - earlier.end < _WIDTH and not prose[earlier.end : later.start].strip()


def _without_words(note: Note, finder: WordFinder | None, sentences: Sentences, nearest: Span | None) -> Snippet:
    """The words may be in the title, which is shown anyway, or among the properties, or behind a link."""
    top = sentences.following(0)
    head = "\n".join(note.text[:_HEAD].split("\n")[: note.line_at(top.start) - 1 if top else None])
    marks = finder.exactly(head) if finder else []
    if unseen := [mark for mark in marks if head[mark.start : mark.end] not in note.title]:
        found = of_properties(note, finder)
        if found.highlights:
            return replace(found, offset=note.in_prose(unseen[0].start))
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
    sentence = sentences.at(offset)
    line = f"{said} ({words})" if (said := note.prose[sentence.start : sentence.end]) else words
    return replace(excerpt(line, (0, len(line)), finder), offset=offset)
