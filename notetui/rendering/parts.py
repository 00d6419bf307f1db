"""A part of a note, chosen by its lines or its heading, and how it prints without a terminal."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from notetui.errors import NotetuiError
from notetui.note import Flow, Note
from notetui.rendering.note import HeadLine, as_drawn, head_of, indent_of, written_marker
from notetui.sources.flows import sections_of
from notetui.text.tokens import fold

_MOST_LISTED = 30
_BELOW_ANY_HEADING = 99


class NotePart(NamedTuple):
    note: Note
    """With only the part's blocks."""
    head: list[HeadLine]


def whole(note: Note) -> NotePart:
    return NotePart(note, head_of(note))


def lines_of(note: Note, first: int, last: int | None) -> NotePart:
    """By the lines of the note's text, from 1, with both ends included."""
    (note, head), count = whole(note), note.text.removesuffix("\n").count("\n") + 1
    if first > count:
        raise NotetuiError(f"{note.id} ends at line {count:,}, so it has no line {first:,}.")
    last = min(last or count, count)
    lines = note.prose.split("\n", last)[:last]
    start, end = (sum(len(line) + 1 for line in each) for each in (lines[: first - 1], lines))
    return NotePart(_between(note, start, end - 1), [each for each in head if each.line and first <= each.line <= last])


def under_heading(note: Note, wanted: str) -> list[NotePart]:
    """Each section with that heading, and its subsections. A part of the heading will do, if it fits no other."""
    levels = {block.start: block.level for block in note.blocks if as_drawn(note, block).kind == "heading"}
    # The headings in a chat's turns are not its sections, and each ends with its turn.
    headings = note.sections or sections_of(Flow(note.prose, note.blocks))
    sections = [(start, _folded(heading), levels.get(start, _BELOW_ANY_HEADING)) for start, heading in headings]
    sections = sorted([*sections, *((block.start, "", 0) for block in note.blocks if block.kind == "speaker")])
    names = {_folded(heading): heading for _, heading in headings}
    name = _folded(wanted)
    if name not in names and name == _folded(note.title):
        return [whole(note)]
    fitting = [name] if name in names else [each for each in names if name and name in each]
    if len(fitting) != 1:
        listed = [names[each] for each in fitting or names]
        choice = "; ".join([*listed[:_MOST_LISTED], *["…"] * (len(listed) > _MOST_LISTED)])
        fault = f'several headings that hold "{wanted}"' if fitting else f'no heading "{wanted}"'
        raise NotetuiError(f"{note.id} has {fault}. " + (f"Choose from: {choice}." if choice else "It has none."))
    parts, end = [], 0
    for index, (start, heading, level) in enumerate(sections):
        if heading == fitting[0] and start >= end:
            later = (sections[n] for n in range(index + 1, len(sections)))
            end = next((at for at, _, other in later if other <= level), len(note.prose) + 1)
            parts.append(NotePart(_between(note, start, end - 1), []))
    return parts


def _folded(heading: str) -> str:
    return " ".join(fold(heading).lstrip("# ").split())


def _between(note: Note, start: int, end: int) -> Note:
    assert note.flow
    kept = (each for each in note.blocks if each.start <= end and (each.end > start or each.start == start))
    blocks = [each._replace(start=max(each.start, start), end=min(each.end, end)) for each in kept]
    return replace(note, flow=note.flow._replace(blocks=blocks))


def plain_lines(part: NotePart) -> Iterator[str]:
    """Nothing is wrapped or joined, code is as written, and a table has tabs between its cells."""
    note, head = part
    yield from (f"{key}: " * bool(key) + value.prose for key, value, _ in head)
    before = None
    for block in (as_drawn(note, each) for each in note.blocks):
        if note.prose.count("\n", before.end, block.start) > 1 if before else head:
            yield ""
        margin, marker = "> " * block.quoted + " " * indent_of(block), written_marker(block)
        for line in note.prose[block.start : block.end].split("\n"):
            if line or block.kind != "table":
                yield margin + marker + ("---" if block.kind == "rule" else line)
            marker = " " * len(marker) * (block.kind != "callout")
        before = block
