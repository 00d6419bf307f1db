"""The parser's events within a block: words, emphasis, code, links and HTML tags."""

import re
from collections.abc import Iterator
from typing import Any

from notetui.note import Inline, InlineKind
from notetui.sources import links
from notetui.sources.builder import Builder
from notetui.sources.markdown import html

SHIELD = "\ufdd0"
"""Put before a `<` so that it opens no HTML block. Unicode keeps this character for such private use."""

_KINDS: dict[str, InlineKind] = {"Emphasis": "emphasis", "Strong": "strong", "Strikethrough": "strike"}
_CONTAINER_MARKS = re.compile(r"\n[ \t>]*+")
# To CommonMark these are emphasis, but people mean them as written: 2*3*4, ~/a~, __init__.py.
_NOT_EMPHASIS = re.compile(
    rb"(?<=\d)\*\w|~(?!~)|__[a-z_]+__(?:\(|\.\w)|__[a-z]+_[a-z_]+__|__(?:init|main|name|file|all|str|repr|call|dict|class|proto)__"
)
_AFTER_PICTURE = re.compile(rb"\]?[.,;:?)']")
_PICTURE_SIZE = re.compile(r"\|\d+(?:x\d+)?$")


class InlineReader:
    """Reads one parsed text. Places in it are counted in bytes, as the parser counts them."""

    def __init__(self, out: Builder, text: str, line: int) -> None:
        self.out, self.text, self.data, self.line = out, text, text.encode(), line
        out.go_to(line)
        self.done = 0
        """Text before this place has been dealt with."""
        self._line_end = 0
        self._elements: dict[str, tuple[int, str]] = {}

    def go_to(self, place: int) -> None:
        if place > self._line_end:
            self.line += self.data.count(b"\n", self._line_end, place)
            self._line_end = end if (end := self.data.find(b"\n", place)) >= 0 else len(self.data)
            self.out.go_to(self.line)

    def source(self, start: int, end: int) -> str:
        """As written, without the indentation and quote marks of its later lines."""
        written = self.data[start:end].decode(errors="ignore")
        return _CONTAINER_MARKS.sub("\n", written) if "\n" in written else written

    def words(self, text: str, start: int, end: int) -> None:
        if start < self.done:
            if end <= self.done:
                return
            text, start = self.source(self.done, end), self.done
        self.go_to(start)
        at = self.out.write(text.replace("\n", " ").replace(SHIELD, ""))
        if start > self.done and self.data[start - 1] == ord("\\"):
            self.out.draft.literal.append((at, min(at + 1, self.out.size)))
        self.done = end

    def code(self, code: str, start: int, end: int) -> None:
        self.go_to(start)
        if self.data.find(b"\n", start, end) >= 0:
            code = self.source(start, end).strip("`").replace(SHIELD, "")
        self._mark("code", self.out.write_literal(code))

    def as_written(self, start: int, end: int) -> None:
        self.go_to(start)
        self.out.write_literal(self.source(start, end).replace(SHIELD, ""))
        self.done = end

    def styled(self, name: str, start: int, end: int) -> Iterator[None]:
        self.go_to(start)
        if _NOT_EMPHASIS.match(self.data, start, end + 2):
            self.out.write(sign := "__" if self.data[start] == ord("_") else chr(self.data[start]))
            yield
            self.out.write(sign)
        else:
            at = self.out.size
            yield
            self._mark(_KINDS[name], at)

    def link(self, kind: InlineKind, link: dict[str, Any], start: int, end: int) -> Iterator[None]:
        self.go_to(start)
        is_embed = self.data[start] == ord("!")
        if is_embed and self.data[start - 1 : start].strip(b" \t\n([|*_>"):
            self.out.write(" ")
        at, address = self.out.size, "" if link["link_type"] == "Email" else link["dest_url"]
        if isinstance(link["link_type"], dict):
            written = self.source(start, end).removeprefix("!")
            address = written if links.is_wiki_link(written) else ""
            if not address:
                self.words(self.source(start, end), start, end)
            elif is_embed and (size := _PICTURE_SIZE.search(address[2:-2])):
                self.words(address[2 : 2 + size.start()], start, end)
        self.out.aside(link["title"])
        yield
        self._link(kind, at, address)
        # A picture stands apart from its caption, though no space is typed between them.
        if kind == "embed" and not _AFTER_PICTURE.match(self.data, end):
            self.out.part_words()

    def _link(self, kind: InlineKind, start: int, address: str) -> None:
        if address:
            links.add(self.out.draft, kind, (start, self.out.size), address, self.out.path)

    def tag(self, start: int, end: int) -> None:
        self.go_to(start)
        written = self.source(start, end).replace(SHIELD, "")
        if (comment := html.comment_of(written)) is not None:
            self.out.part_words()
            self.out.write_literal(comment)
            self.out.part_words()
        elif not (name := html.name_of(written, self.text)):
            self.out.write_literal(written)
        elif name not in html.IN_A_WORD:
            self.out.part_words()
            self.out.aside(" ".join(html.attributes_of(written).values()))
        elif name in html.STYLES and not written.startswith("</"):
            self._elements[name] = self.out.size, html.attributes_of(written).get("href", "")
        elif (style := html.STYLES.get(name)) and name in self._elements:
            at, address = self._elements.pop(name)
            if style == "link":
                self._link("link", at, address)
            else:
                self._mark(style, at)
            if style == "code":
                self.out.draft.literal.append((at, self.out.size))
                self._forget_links(at)

    def _forget_links(self, start: int) -> None:
        draft = self.out.draft
        while draft.wiki_links and draft.wiki_links[-1].start >= start:
            link = draft.wiki_links.pop()
            del draft.inlines[next(at for at in reversed(range(len(draft.inlines))) if draft.inlines[at] is link)]

    def _mark(self, kind: InlineKind, start: int) -> None:
        self.out.draft.inlines.append(Inline(kind, start, self.out.size))
