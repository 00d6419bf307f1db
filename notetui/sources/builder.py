"""Prose as it is written out, with the blocks that it falls into."""

from io import StringIO

from notetui.note import Aside, Block, BlockKind
from notetui.sources.draft import Draft


class Builder:
    """Keeps each word on the line that it has in the source."""

    def __init__(self) -> None:
        self.draft = Draft("")
        self.size = 0
        self.level = 0
        self.quoted = 0
        self.marker: tuple[BlockKind, str] | None = None
        """The kind and detail that the next paragraph gets, as the first of a list item."""
        self._prose = StringIO()
        self._line = 0
        self._last = "\n"
        self._wants_space = False
        self._block: tuple[BlockKind, int, int, int, str] | None = None
        self._end = 0

    def go_to(self, line: int) -> None:
        if line > self._line:
            self.size += self._prose.write("\n" * (line - self._line))
            self._line, self._last = line, "\n"

    def write(self, text: str) -> int:
        """Returns where the text starts. A paragraph begins if no block is open."""
        if self._wants_space and text:
            self._wants_space = False
            if not self._last.isspace() and not text[0].isspace():
                self.size += self._prose.write(" ")
        start = self.size
        if text:
            if not self._block:
                kind, detail = self.marker or ("quote" if self.quoted else "paragraph", "")
                self.open(kind, detail)
            self._end = self.size = start + self._prose.write(text)
            self._line += text.count("\n")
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

    def finished(self, lines: int) -> Draft:
        self.close()
        self.go_to(lines)
        self.draft.prose = self._prose.getvalue()
        return self.draft
