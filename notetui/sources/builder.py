"""The one builder of documents: prose as it is written out, with the blocks that it falls into."""

import re
from io import StringIO
from typing import NamedTuple

from notetui.note import Aside, Block, BlockKind, Inline, InlineKind
from notetui.sources import flows, links
from notetui.sources.draft import Draft
from notetui.sources.source import MAX_NOTE_BYTES, too_large

OPEN_BOX, TICKED_BOX = "☐", "☒"
_BOX = re.compile(rf"\s*+(?:([☐☒☑])\s*+|{flows.CHECKBOX.pattern})")


class TextRun(NamedTuple):
    """Words in one style. A line feed in them breaks the line."""

    text: str
    styles: frozenset[InlineKind] = frozenset()
    link: str = ""


class Paragraph(NamedTuple):
    """A block whose words are known at once. The other fields are those of a `Block`."""

    kind: BlockKind
    runs: list[TextRun]
    level: int = 0
    quoted: int = 0
    detail: str = ""

    def boxed(self) -> "Paragraph":
        """As a task, if it opens with a checkbox. Only a list item's may be typed in brackets."""
        box = _BOX.match(self.runs[0].text) if self.runs and self.kind in ("item", "paragraph") else None
        if not box or not (box[1] or self.kind == "item"):
            return self
        runs = [self.runs[0]._replace(text=box.string[box.end() :]), *self.runs[1:]]
        mark = "x" if (sign := box[1] or box[2]) in "☒☑*X" else sign.replace(OPEN_BOX, " ")
        return Paragraph("task", runs, self.level + (self.kind != "item"), self.quoted, mark)


class Builder:
    """Keeps each word on the line that it has in the source."""

    def __init__(self, path: str) -> None:
        self.path = path
        """The note's own, from which its links lead."""
        self.draft = Draft("")
        self.size = 0
        self.level = 0
        self.quoted = 0
        self.marker: tuple[BlockKind, str] | None = None
        """The kind and detail that the next paragraph gets, as the first of a list item."""
        self._prose = StringIO()
        self.line = 0
        """The last that has been reached, from 0."""
        self._last = "\n"
        self._wants_space = False
        self._block: tuple[BlockKind, int, int, int, str] | None = None
        self._end = 0

    def go_to(self, line: int) -> None:
        if line > self.line:
            self.size += self._prose.write("\n" * (line - self.line))
            self.line, self._last = line, "\n"

    def write(self, text: str) -> int:
        """Returns where the text starts. A paragraph begins if no block is open."""
        if not text:
            return self.size
        if self._wants_space:
            self._wants_space = False
            if not self._last.isspace() and not text[0].isspace():
                self.size += self._prose.write(" ")
        if not self._block:
            self.open(*self.marker or ("quote" if self.quoted else "paragraph", ""))
        start = self.size
        self._end = self.size = start + self._prose.write(text)
        if "\n" in text:
            self.line += text.count("\n")
        self._last = text[-1]
        return start

    def write_literal(self, text: str) -> int:
        start = self.write(text)
        self.draft.literal.append((start, self.size))
        return start

    def part_words(self) -> None:
        self._wants_space = True

    def aside(self, text: str) -> None:
        if text:
            self.draft.asides.append(Aside(self.size, text))

    def open(self, kind: BlockKind, detail: str = "", level: int | None = None) -> None:
        self.close()
        self._block = kind, self.size, self.level if level is None else level, self.quoted, detail
        self._end, self.marker = self.size, None

    def close(self) -> None:
        if self._block:
            kind, start, level, quoted, detail = self._block
            if start < self._end or kind in ("rule", "task"):
                self.draft.blocks.append(Block(kind, start, self._end, level, quoted, detail))
            self._block = None

    def put(self, line: int, paragraph: Paragraph) -> None:
        """A whole block."""
        kind, runs, level, self.quoted, detail = paragraph.boxed()
        if kind != "rule" and not any(run.text.strip() for run in runs):
            return
        self.go_to(line)
        if self._last != "\n":  # Two blocks may share a line, as a term and its meaning do.
            self.size += self._prose.write(" ")
        self.open(kind, detail, level)
        for text, styles, link in runs:
            start = self.write(text)
            self.draft.inlines += [Inline(style, start, self.size) for style in sorted(styles)]
            if link:
                links.add(self.draft, "link", (start, self.size), link, self.path)
            if self.size > MAX_NOTE_BYTES:
                raise too_large(MAX_NOTE_BYTES, "a note, once its text is expanded")
        self.close()

    def finished(self, lines: int) -> Draft:
        self.close()
        self.go_to(lines)
        # A block that was put too low must not give the prose more lines than its source has.
        self.draft.prose = " ".join(self._prose.getvalue().rsplit("\n", self.line - lines))
        return self.draft
