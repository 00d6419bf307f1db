"""A part of a note, chosen by its lines or its heading, and how it prints without a terminal."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from notetui.errors import NotetuiError
from notetui.note import Flow, Note
from notetui.rendering.note import HeadLine, as_drawn, head_of, indent_of, written_marker
from notetui.sources.flows import sections_of
from notetui.text.tokens import fold

_MOST_LISTED = 30
_MOST_BEFORE = 8
_BELOW_ANY_HEADING = 99


LineRange = tuple[int, int]
"""The first and the last, counted from 1."""


class Heading(NamedTuple):
    text: str
    level: int
    line: int
    end_line: int
    """Of its last subsection."""


class NotePart(NamedTuple):
    note: Note
    """With only the part's blocks."""
    head: list[HeadLine]


def whole(note: Note) -> NotePart:
    return NotePart(note, head_of(note))


def lines_of(note: Note, first: int, last: int) -> NotePart:
    """By the lines of the note's text, from 1, with both ends included."""
    head = head_of(note)
    lines = note.prose.split("\n", last)[:last]
    start, end = (sum(len(line) + 1 for line in each) for each in (lines[: first - 1], lines))
    return NotePart(_between(note, start, end - 1), [each for each in head if each.line and first <= each.line <= last])


def outline(note: Note, within: Sequence[LineRange] = ()) -> list[Heading]:
    """The headings, or a PDF's pages."""
    levels = {block.start: block.level for block in note.blocks if as_drawn(note, block).kind == "heading"}
    # The headings in a chat's turns are not its sections, and each ends with its turn.
    sections = note.sections or sections_of(Flow(note.prose, note.blocks))
    marks = [(start, levels.get(start, _BELOW_ANY_HEADING), text) for start, text in sections]
    marks = sorted([*marks, *((block.start, 0, "") for block in note.blocks if block.kind == "speaker")])
    found: list[Heading] = []
    unended: list[int] = []
    line, at, last = 1, 0, line_count(note)
    for start, level, text in marks:
        line, at = line + note.prose.count("\n", at, start), start
        while unended and found[unended[-1]].level >= level:
            found[unended[-1]] = found[unended[-1]]._replace(end_line=max(line - 1, found[unended[-1]].line))
            unended.pop()
        if text:
            unended.append(len(found))
            found.append(Heading(text, level, line, last))
    title = [
        Heading(note.title, 1, each.line, last) for each in head_of(note)[:1] if note.titled_by_heading and each.line
    ]
    found = [*title, *(each._replace(level=1) if each.level == _BELOW_ANY_HEADING else each for each in found)]
    return [each for each in found if not within or any(first <= each.line <= last for first, last in within)]


def under_heading(note: Note, wanted: str) -> list[LineRange]:
    """Each section with that heading, and its subsections. A part of the heading will do, if it fits no other.

    None for the title, which heads all. It may be written as a link has it:
    `refresh-tokens`, `Setup#Linux`, or `^id` for the block that ends in that.
    """
    headings, name = outline(note), _folded(wanted)
    if marked := wanted.startswith("^") and re.search(rf"(?:^| ){re.escape(wanted)} *$", note.text, re.MULTILINE):
        line = note.text.count("\n", 0, marked.start()) + 1
        return [(from_line(note, line)[0], line)]
    if name == _folded(note.title) and name not in (_folded(each.text) for each in headings[note.titled_by_heading :]):
        return []
    fitting = _named(headings, name)
    if not fitting and "#" in name.strip("#"):
        outer, _, name = wanted.rpartition("#")
        fitting = _named(outline(note, under_heading(note, outer)), _folded(name))
    if len({_folded(each.text) for each in fitting}) != 1:
        listed = list(dict.fromkeys(each.text for each in fitting or headings))
        choice = "; ".join([*listed[:_MOST_LISTED], *["…"] * (len(listed) > _MOST_LISTED)])
        fault = f'several headings that hold "{wanted}"' if fitting else f'no heading "{wanted}"'
        raise NotetuiError(f"{note.id} has {fault}. " + (f"Choose from: {choice}." if choice else "It has none."))
    found: list[LineRange] = []
    for each in fitting:
        if not found or each.line > found[-1][1]:
            found.append((each.line, each.end_line))
    return found


def from_line(note: Note, line: int) -> LineRange:
    """From the start of the paragraph or the like that holds a line, if that is near, up to the next heading."""
    line_range(note, line, line)
    start = note.line_start(line)
    holding = next((each for each in note.blocks if each.start <= start <= each.end), None)
    following = next((each.line for each in outline(note) if each.line > line), line_count(note) + 1)
    return max(note.line_at(holding.start), line - _MOST_BEFORE) if holding else line, following - 1


def line_range(note: Note, first: int, last: int | None) -> LineRange:
    """It ends with the note at the latest."""
    if not (count := line_count(note)) >= first >= 1:
        raise NotetuiError(f"{note.id} ends at line {count:,}, so it has no line {first:,}.")
    if last is not None and last < first:
        raise NotetuiError(f"{first}-{last} is no range of lines. Write the first one first.")
    return first, min(last or count, count)


def line_count(note: Note) -> int:
    return note.text.removesuffix("\n").count("\n") + 1


def _named(headings: list[Heading], name: str) -> list[Heading]:
    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, _folded(text)))

    return (
        [each for each in headings if _folded(each.text) == name]
        or [each for each in headings if letters(name) and letters(each.text) == letters(name) and "#" not in name]
        or [each for each in headings if name and name in _folded(each.text)]
    )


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
