"""The parser's events, turned into prose and blocks."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from notetui.note import Aside
from notetui.sources import links
from notetui.sources.builder import Builder
from notetui.sources.draft import Draft
from notetui.sources.flows import paragraphs
from notetui.sources.markdown import html
from notetui.sources.markdown.inlines import SHIELD, InlineReader
from notetui.sources.markdown.pieces import PARSER, pieces

MAX_EVENTS = 400_000
"""A list item or a paragraph is three or more. It bounds the time and memory that a note takes."""
_MAX_NESTING = 8

_MARKER = re.compile(rb"\s*+([-*+]|\d+[.)])")
_BULLET = re.compile(rb"[ \t]*+([-*+])(?:[ \t]++|(?![^\n]))")
_OUTLINE = re.compile(r"\s*+(?:[-*+]|\d{1,9}[.)])(?:\s|$)")
_ATX = re.compile(rb"#{1,6}(?:\s|$)")
# Under several lines, or drawn with a dash or two, a line is meant as a rule or an empty bullet.
_UNDERLINED = re.compile(rb"[^\n]{1,1500}+\n[ \t>]*+(?:==|---)")
_LINE_OF_HTML = re.compile(r"^([ \t]*+)(?=<)", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]++", re.MULTILINE)


def parsed(text: str, path: str, line: int = 0) -> Draft:
    """`line` empty lines are put first."""
    out, events, rest = Builder(), 0, ""
    out.go_to(line)
    for piece in pieces(text):
        if events > MAX_EVENTS:
            rest = text[piece.start :]
            break
        if text[piece.start - 1 : piece.start] == " ":
            out.part_words()
        events += _BlockReader(out, piece.text, line + piece.line, path).read(piece.events)
    draft = out.finished(line + text.count("\n", 0, len(text) - len(rest)))
    if rest:
        start = len(draft.prose)
        draft.prose += rest if draft.prose.endswith("\n") else f" {rest}"
        draft.blocks += paragraphs(draft.prose, start)
        draft.literal.append((start, len(draft.prose)))
        draft.is_partial = True
    return draft


class _BlockReader(InlineReader):
    def __init__(self, out: Builder, text: str, line: int, path: str, nesting: int = 0) -> None:
        super().__init__(out, text, line, path)
        self._nesting = nesting
        self._count = 0
        self._lines: list[str] | None = None
        """Of the code or HTML block that is open."""
        self._first = 0
        self._language: str | None = None
        self._cells = 0

    def read(self, events: Iterable[Any]) -> int:
        """Returns how many events there were, with those of the blocks that were parsed again."""
        count = 0
        for event, span in events:
            count += 1
            if "Text" in event and self._lines is None:
                self.words(event["Text"], span["start"], span["end"])
                continue
            name, value = (event, event) if isinstance(event, str) else event.popitem()
            table = _STARTS if name == "Start" else _ENDS if name == "End" else _LEAVES
            if table is not _LEAVES:
                name, value = value.popitem() if isinstance(value, dict) else (value, value)
            if name in table:
                table[name](self, value, span["start"], span["end"])
        if "]:" in self.text:
            self._definitions()
        return self._count + count

    def _definitions(self) -> None:
        """A `[label]: address` that no link uses still leads somewhere."""
        draft = self.out.draft
        used = {aside.text for aside in draft.asides[-10_000:]}
        for name, definition in PARSER.reference_definitions(self.text).items():
            if definition["dest"] not in used:
                words = " ".join(filter(None, (name, definition["dest"], definition["title"])))
                draft.asides.append(Aside(self.out.size, words))
                draft.inlines.append(links.defined(definition["dest"], self.out.size, self.path))

    def _raw_line(self, text: str, start: int, _: int) -> None:
        if self._lines is not None:
            self._first = self._first if self._lines else start
            self._lines.append(text)

    def _line_break(self, _: None, __: int, end: int) -> None:
        # An outline's child that is indented too far is, to CommonMark, more of its parent's words.
        if bullet := _BULLET.match(self.data, end):
            self.out.close()
            self.go_to(end)
            self.out.open("item", bullet[1].decode(), self.out.level + 1)
            self.done = bullet.end()

    def _close(self, *_: object) -> None:
        self.out.close()

    def _heading(self, heading: dict[str, Any], start: int, end: int) -> None:
        self.out.close()
        if _ATX.match(self.data, start) or _UNDERLINED.match(self.data, start, end):
            self.go_to(start)
            self.out.open("heading", self.out.marker[1] if self.out.marker else "", int(heading["level"][1]))

    def _rule(self, _: None, start: int, __: int) -> None:
        self.go_to(start)
        self.out.open("rule")
        self.out.close()

    def _open_quote(self, *_: object) -> None:
        self.out.close()
        self.out.quoted += 1
        self.out.marker = None

    def _close_quote(self, *_: object) -> None:
        self.out.close()
        self.out.quoted -= 1

    def _open_item(self, _: str, start: int, __: int) -> None:
        marker = found[1].decode() if (found := _MARKER.search(self.data, start)) else "-"
        self._begin_item(marker, start)
        if len(marker) > 3:  # more likely a year that opens a sentence
            self.out.aside(marker)

    def _open_footnote(self, name: str, start: int, _: int) -> None:
        self._begin_item(f"[{name}]", start)

    def _begin_item(self, marker: str, start: int) -> None:
        self.out.close()
        self.go_to(start)
        self.out.level += 1
        self.out.marker = "item", marker

    def _close_item(self, *_: object) -> None:
        self.out.close()
        self.out.level -= 1
        self.out.marker = None

    def _checkbox(self, is_done: bool, start: int, _: int) -> None:
        self.go_to(start)
        self.out.open("task", "x" if is_done else " ")

    def _open_table(self, _: object, start: int, __: int) -> None:
        self.go_to(start)
        self.out.open("table")

    def _open_row(self, _: str, start: int, __: int) -> None:
        self.go_to(start)
        self._cells = 0

    def _open_cell(self, _: str, __: int, end: int) -> None:
        self.out.write("\t" if self._cells else "")
        self._cells, self._first = self._cells + 1, end

    def _close_row(self, _: str, __: int, end: int) -> None:
        # The parser drops the cells that the head has no column for.
        if extra := self.source(self._first, end).strip("| \t\n"):
            self.out.write("".join(f"\t{cell.strip()}" for cell in extra.split("|")))

    def _open_raw(self, kind: str | dict[str, str], start: int, _: int) -> None:
        self.out.close()
        self.go_to(start)
        self._lines, self._language = [], None
        if isinstance(kind, dict):
            words = kind["Fenced"].split()
            self._language = words[0][:40].strip("{},.") if words else ""
            self.out.aside(kind["Fenced"] if len(words) > 1 else "")

    def _raw(self) -> str:
        lines, self._lines = self._lines, None
        self.go_to(self._first)
        return "".join(lines or ())

    def _close_code(self, *_: object) -> None:
        code = self._raw()
        if self._language is None and _OUTLINE.match(code) and self._nesting < _MAX_NESTING:
            self._read_again(code)
        else:
            self._write_code(code, self._language or "")

    def _write_code(self, code: str, language: str) -> None:
        self.out.open("code", language)
        self.out.write_literal(code.removesuffix("\n").replace(SHIELD, ""))
        self.out.close()

    def _close_html(self, *_: object) -> None:
        block = self._raw()
        if (comment := html.comment_of(block)) is not None:
            self.out.open("paragraph", "comment")
            self.out.write_literal(comment.rstrip())
            self.out.close()
        elif (code := html.code_of(block)) is not None or self._nesting >= _MAX_NESTING:
            self._write_code(block if code is None else code, "")
        else:
            # People write Markdown between tags, and indent it as they would HTML.
            unindented = block if "\n\n" in block else _INDENT.sub("", block)
            self._read_again(_LINE_OF_HTML.sub(rf"\1{SHIELD}", unindented))

    def _read_again(self, text: str) -> None:
        inner = _BlockReader(self.out, text, self.line, self.path, self._nesting + 1)
        self._count += inner.read(PARSER.events_with_range(text))


_Handlers = dict[str, Callable[[_BlockReader, Any, int, int], None]]
_STYLES = ("Emphasis", "Strong", "Strikethrough")
_LEAVES: _Handlers = {
    **dict.fromkeys(("Text", "Html"), _BlockReader._raw_line),
    **dict.fromkeys(("SoftBreak", "HardBreak"), _BlockReader._line_break),
    **dict.fromkeys(("InlineMath", "DisplayMath"), _BlockReader.as_written),
    "Code": _BlockReader.code,
    "InlineHtml": _BlockReader.tag,
    "FootnoteReference": _BlockReader.footnote,
    "TaskListMarker": _BlockReader._checkbox,
    "Rule": _BlockReader._rule,
}
_STARTS: _Handlers = {
    **dict.fromkeys(_STYLES, _BlockReader.open_style),
    **dict.fromkeys(("Link", "Image"), _BlockReader.open_link),
    **dict.fromkeys(("CodeBlock", "HtmlBlock"), _BlockReader._open_raw),
    **dict.fromkeys(("TableHead", "TableRow"), _BlockReader._open_row),
    "Heading": _BlockReader._heading,
    "BlockQuote": _BlockReader._open_quote,
    "Item": _BlockReader._open_item,
    "FootnoteDefinition": _BlockReader._open_footnote,
    "Table": _BlockReader._open_table,
    "TableCell": _BlockReader._open_cell,
}
_ENDS: _Handlers = {
    **dict.fromkeys(_STYLES, _BlockReader.close_style),
    **dict.fromkeys(("Link", "Image"), _BlockReader.close_link),
    **dict.fromkeys(("Paragraph", "Heading", "Table"), _BlockReader._close),
    **dict.fromkeys(("Item", "FootnoteDefinition"), _BlockReader._close_item),
    **dict.fromkeys(("TableHead", "TableRow"), _BlockReader._close_row),
    "BlockQuote": _BlockReader._close_quote,
    "CodeBlock": _BlockReader._close_code,
    "HtmlBlock": _BlockReader._close_html,
}
