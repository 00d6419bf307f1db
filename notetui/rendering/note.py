"""A note as it reads: its title and properties, and then its blocks, each drawn as what it is."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import dropwhile, groupby, islice, pairwise, takewhile
from operator import attrgetter
from typing import NamedTuple

from notetui.note import Block, Flow, Inline, Note, Span
from notetui.rendering.blocks import coloured, table_rows
from notetui.rendering.document import Document, indentation
from notetui.rendering.rows import InkedText, Styled, TextRow, lines_in, width_of, wrapped
from notetui.sources.values import value_flow

_INLINE_INKS = {"emphasis": "italic", "strong": "bold", "embed": "link italic", "tag": "accent"}
_CALLOUT_INKS = {
    **dict.fromkeys(("tip", "hint", "success", "check", "done"), "good"),
    **dict.fromkeys(("warning", "caution", "attention", "important"), "warning"),
    **dict.fromkeys(("danger", "error", "bug", "failure", "fail", "missing"), "error"),
}
_LISTED = ("item", "task")
_BULLETS = "•◦"
_LONGEST_KEY = 16
# A line that had no room for its next word in this many columns was broken by an editor, not by its writer.
_FULL_LINE = 56
_LONGEST_INLINE = 4000
_ADDRESS = re.compile(r"""https?://(?:[^\s<>()"'`]|\([^\s()]{0,200}\)){1,2000}(?<![.,;:!?\]])""")
_start = attrgetter("start")
_MOST_PROPERTIES = 100
_LONGEST_VALUE = 2000


class HeadLine(NamedTuple):
    key: str
    """Empty for the title."""
    value: Flow
    """On one line."""
    line: int | None
    """Where the note's text states it, if it does."""


def head_of(note: Note) -> list[HeadLine]:
    end = note.blocks[0].start if note.blocks else len(note.prose)
    count = note.prose.count("\n", 0, end) + (not note.blocks)
    opening = list(enumerate((line.casefold() for line in note.text.split("\n", count)[:count]), 1))
    title = " ".join(note.title.split())
    # A heading may have markup within the title's words, and it comes after any front matter.
    words = title.casefold().split()
    entries = [HeadLine("", Flow(title), next((n for n, line in opening[::-1] if all(w in line for w in words)), None))]
    # A chat's or a document's tags are nowhere in its text.
    has_tags = note.is_file_text or any(key == "tags" for key, _ in note.properties)
    properties = [*note.properties, *(("tags", tag) for tag in note.tags if not has_tags)]
    for key, pairs in islice(groupby(properties, lambda pair: pair[0]), _MOST_PROPERTIES):
        value = " ".join(", ".join(value for _, value in pairs if value)[:_LONGEST_VALUE].split())
        if value and (key, value) != ("title", title):
            line = next((n for n, line in opening if line.lstrip(' \t-"#+:').startswith(key)), None)
            entries.append(HeadLine(" ".join(key.split()), value_flow(value, note.path), line))
    return entries


class RenderedNote(Document):
    """Its text is the head's lines and then the note's prose."""

    def __init__(self, note: Note, head: list[HeadLine] | None = None) -> None:
        head = head_of(note) if head is None else head
        self._note, self._head, self._blocks = note, head, note.blocks
        self._key_width = min(max((len(entry.key) for entry in head), default=0), _LONGEST_KEY) + 2
        lines = [f"{entry.key:<{self._key_width - 2}}  " * bool(entry.key) + entry.value.prose for entry in head]
        opening = "".join(f"{line}\n" for line in lines)
        self._head_spans = list(lines_in(opening, (0, len(opening))))[:-1]
        self._shift = len(opening)
        super().__init__(opening + note.prose, note)

    @property
    def block_count(self) -> int:
        return len(self._head) + len(self._blocks)

    def _span(self, block: int) -> Span:
        if block < len(self._head):
            return self._head_spans[block]
        _, start, end, *_ = self._blocks[block - len(self._head)]
        return start + self._shift, end + self._shift

    def line_at(self, offset: int) -> int:
        line = super().line_at(offset)
        return line - len(self._head) if line > len(self._head) else self._head[line - 1].line or 1

    def offset_of(self, line: int) -> int:
        if self._blocks and line >= self.line_at(self._shift + self._blocks[0].start):
            return super().offset_of(line + len(self._head))
        stated = [(entry.line, n) for n, entry in enumerate(self._head) if entry.line and entry.line <= line]
        return self._head_spans[max(stated)[1]][0] if stated else 0

    @cached_property
    def links(self) -> list[Styled]:
        head = (style for index in range(len(self._head)) for style in self._head_styles(index))
        labelled = [style for style in (*head, *_styles(self._note.inlines, self._shift)) if style.link]
        return sorted({link.start: link for link in (*self._addresses((0, len(self.text))), *labelled)}.values())

    def _addresses(self, span: Span) -> Iterator[Styled]:
        """Those that are written out, with no markup."""
        return (Styled(*found.span(), "link", found[0]) for found in _ADDRESS.finditer(self.text, *span))

    def _head_styles(self, index: int) -> list[Styled]:
        (key, value, _), (start, end) = self._head[index], self._head_spans[index]
        own = Styled(start, start + len(key), "dim") if key else Styled(start, end, "title")
        return [own, *_styles(value.inlines, end - len(value.prose))]

    def _lay_out(self, block: int, piece: Span, width: int) -> list[TextRow]:
        if block < len(self._head):
            styles = [*self._head_styles(block), *self._addresses(piece)]
            hanging = self._key_width * bool(self._head[block].key)
            return [TextRow(parts, styles) for parts in wrapped(self.text, piece, width, hanging)]
        own, span = as_drawn(self._note, self._blocks[block - len(self._head)]), self._span(block)
        bars = InkedText("┃ " * min(own.quoted, width // 8), "quote")
        indent, marker = InkedText(" " * min(indent_of(own), width // 2)), _marker(own)
        under = InkedText(" " * min(width_of(marker.text), 4))
        room = max(width - len(bars.text) - len(indent.text), 1)
        styles = coloured(self.text, piece, own.detail) if own.kind == "code" else self._styles_in(piece)
        opens = piece[0] == span[0]
        rows = list(self._gap(block, width)) if opens else []
        # A long marker, such as a callout's type, takes room from every row but is not lined up with.
        for n, parts in enumerate(self._body(own, span, piece, max(room - width_of(marker.text), 1))):
            rows.append(TextRow([bars, indent, marker if opens and not n else under, *parts], styles))
        return rows

    def _gap(self, block: int, width: int) -> Iterator[TextRow]:
        """What parts a block from the one before: an empty row, and in a PDF the number of a new page."""
        note, index = self._note, block - len(self._head)
        own, before = as_drawn(note, self._blocks[index]), as_drawn(note, self._blocks[index - 1]) if index else None
        if self._is_apart(before, own) if before else self._head:
            depth = min(own.quoted, before.quoted if before else 0, width // 8)
            is_one_quote = depth and self._source[self.line_at(own.start + self._shift) - 2].strip()
            yield TextRow([InkedText("┃ " * depth, "quote")] if is_one_quote else [])
        page = note.heading_at(own.start) if note.format == "pdf" else None
        if page and (not before or page != note.heading_at(before.start)):
            yield TextRow([InkedText(f"── {page} ".ljust(width, "─")[:width], "rule")])

    def _is_apart(self, before: Block, own: Block) -> bool:
        if own.kind in ("heading", "speaker"):
            return True
        is_opened = before.kind in ("heading", "speaker") or (before.kind == "callout" and own.kind == "quote")
        is_one_list = own.level and before.level and own.kind in (*_LISTED, "code")
        return not (is_opened or is_one_list) and self._note.prose.count("\n", before.end, own.start) > 1

    def _body(self, block: Block, span: Span, piece: Span, width: int) -> Iterator[list[InkedText]]:
        if block.kind == "rule":
            yield [InkedText("─" * width, "rule")]
        elif block.kind == "table":
            yield from table_rows(self.text, span, piece, width)
        elif block.kind == "speaker":
            name = self.text[piece[0] : piece[1]].rstrip(": ")[:width]
            yield [
                InkedText(name, _ink(block), piece[0]),
                InkedText(f" {'─' * width}"[: max(width - width_of(name), 0)], "rule"),
            ]
        else:
            is_fixed = block.kind == "code" or self._note.format == "text"
            for line in lines_in(self.text, piece) if is_fixed else self._flowing(piece):
                hanging = indentation(self.text, line) + 2 * (block.kind == "code")
                yield from wrapped(self.text, line, width, hanging, _ink(block))

    def _flowing(self, piece: Span) -> Iterator[Span]:
        """The lines, with those joined that were only broken to fit an editor's window."""
        start, line = piece[0], self.line_at(piece[0])
        lines = list(lines_in(self.text, piece))
        for number, ((at, end), (next_at, next_end)) in enumerate(pairwise(lines), line):
            source, next_source = self._source[number - 1 : number + 1]
            markup = max(len(next_source) - (next_end - next_at), 0)
            needed = len(source) + markup + len(self.text[next_at:next_end].partition(" ")[0])
            if needed < _FULL_LINE or source.endswith(("  ", "\\")) or at == end or next_at == next_end:
                yield from [(start, end)] * (start < end)
                start = next_at
        yield start, piece[1]

    @cached_property
    def _source(self) -> list[str]:
        return self._note.text.split("\n")

    def _styles_in(self, piece: Span) -> list[Styled]:
        inlines, (start, end) = self._note.inlines, (offset - self._shift for offset in piece)
        near = range(bisect_left(inlines, start - _LONGEST_INLINE, key=_start), bisect_right(inlines, end, key=_start))
        marked_up = (each for n in near if (each := inlines[n]).end > start)
        return [*_styles(marked_up, self._shift), *self._addresses(piece)]


def _styles(inlines: Iterable[Inline], shift: int) -> Iterator[Styled]:
    for kind, start, end, target in inlines:
        yield Styled(start + shift, end + shift, _INLINE_INKS.get(kind, kind), target * (kind in ("link", "embed")))


def as_drawn(note: Note, block: Block) -> Block:
    """An Org headline with a keyword is a task to a search, but a heading to the eye."""
    is_headline = note.format == "org" and block.kind == "task" and len(block.detail) > 1
    return block._replace(kind="heading") if is_headline else block


def block_at(note: Note, line: int, *, code: bool = False) -> Block | None:
    """The block at a line or after it. A title or a heading stands for its section's first code, or its first block.

    With `code`, the first code from there on.
    """
    start = note.line_start(line)
    blocks = [block for block in note.blocks if block.end >= start and block.start < block.end]
    if code:
        return next((block for block in blocks if block.kind == "code"), None)
    body = list(takewhile(_is_body, dropwhile(lambda block: not _is_body(block), blocks)))
    if body and note.line_at(body[0].start) > line:
        return next((block for block in body if block.kind == "code"), body[0])
    return body[0] if body else None


def _is_body(block: Block) -> bool:
    return block.kind not in ("heading", "speaker")


def indent_of(block: Block) -> int:
    """The columns before a block, or before its marker."""
    if block.kind == "heading":
        return 0
    return 2 * max(block.level - (block.kind in _LISTED), 0)


def written_marker(block: Block) -> str:
    """What makes a block an item, a task or a callout, in plain characters."""
    match block.kind:
        case "item":
            return "- " if block.detail in ("", "*", "+") else f"{block.detail} "
        case "task":
            return f"[{block.detail}] " if len(block.detail) == 1 else f"{block.detail} "
        case "heading" if block.detail.isalpha():
            return f"{block.detail} "
        case "callout":
            return block.detail.upper() + ": " * (block.start < block.end)
    return ""


def _marker(block: Block) -> InkedText:
    text = written_marker(block)
    match block.kind:
        case "item":
            return InkedText(f"{_BULLETS[(block.level - 1) % 2]} " if text == "- " else text, "accent")
        case "task":
            return InkedText(text, "good" if block.done else "accent bold")
        case "callout" | "heading":
            return InkedText(text, _ink(block))
    return InkedText("  " * (block.kind == "code"))


def _ink(block: Block) -> str:
    match block.kind:
        case "heading":
            return "heading" if block.level <= 2 else "subheading"
        case "callout":
            return f"bold {_CALLOUT_INKS.get(block.detail, 'accent')}"
        case "speaker":
            return "bold accent" if block.detail == "user" else "bold good"
        case "task":
            return "dim" * block.done
    return "dim italic" * (block.detail == "comment")
