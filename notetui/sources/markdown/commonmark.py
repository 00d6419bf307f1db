"""The parser's events, turned into prose and blocks."""

import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from pyromark import Markdown, Options

from notetui.note import Aside, Inline
from notetui.sources import links
from notetui.sources.builder import Builder
from notetui.sources.draft import Draft
from notetui.sources.flows import paragraphs
from notetui.sources.markdown import html
from notetui.sources.markdown.inlines import SHIELD, InlineReader

MAX_EVENTS = 400_000
"""A list item or a paragraph is three or more. It bounds the time and memory that a note takes."""
_MAX_NESTING = 8
_PIECE = 512 * 1024
"""Characters that are parsed at once, since their events can take 100 times their memory."""

_PARSER = Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
    | Options.ENABLE_WIKILINKS
)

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
    out, events, rest = Builder(path), 0, ""
    out.go_to(line)
    for start, first, piece in _pieces(text):
        if events > MAX_EVENTS:
            rest = text[start:]
            break
        if text[start - 1 : start] == " ":
            out.part_words()
        events += _BlockReader(out, piece, line + first).read()
    draft = out.finished(line + text.count("\n", 0, len(text) - len(rest)))
    if rest:
        start = len(draft.prose)
        draft.prose += rest if draft.prose.endswith("\n") else f" {rest}"
        draft.blocks += paragraphs(draft.prose, start)
        draft.literal.append((start, len(draft.prose)))
        draft.is_partial = True
    return draft


def _pieces(text: str) -> Iterator[tuple[int, int, str]]:
    """Each with its start and its line. It ends where a block does, unless one block fills it."""
    start, line, fence = 0, 0, ""
    while len(text) - start > _PIECE:
        limit = start + _PIECE
        end = text.rfind("\n", start, limit) + 1 or text.rfind(" ", start, limit) + 1 or limit
        piece = fence + text[start:end]
        events: deque[Any] = deque(_PARSER.events_with_range(piece), 2)
        last = _last_block(piece, events)
        if last > len(piece) // 8 + len(fence):
            piece, end, reopened = piece[:last], start + last - len(fence), ""
        else:
            reopened = _open_fence(piece[last:], events)
        yield start, line - bool(fence), piece
        start, line, fence = end, line + text.count("\n", start, end), reopened
    yield start, line - bool(fence), fence + text[start:]


def _last_block(piece: str, events: deque[Any]) -> int:
    """Where the line starts that opens the last outermost block, or the last item if that is a list."""
    if not events:
        return 0
    _, span = events[-2] if len(events) > 1 and events[-2][0] == {"End": "Item"} else events[-1]
    return piece.rfind("\n", 0, len(piece.encode()[: span["start"]].decode())) + 1


def _open_fence(block: str, events: deque[Any]) -> str:
    """The line with which the next piece must begin to go on with this one's code."""
    opening = block.partition("\n")[0][:100]
    is_code = events and events[-1][0] == {"End": "CodeBlock"} and opening.startswith(("```", "~~~"))
    is_open = is_code and events[-2][1]["end"] == events[-1][1]["end"]
    return f"{opening}\n" if is_open else ""


class _BlockReader(InlineReader):
    def __init__(self, out: Builder, text: str, line: int, nesting: int = 0) -> None:
        super().__init__(out, text, line)
        self._nesting = nesting
        self._count = 0
        self._lines: list[str] | None = None
        """Of the code or HTML block that is open."""
        self._first = 0
        self._language: str | None = None
        self._cells = 0

    def read(self) -> int:
        """Returns how many events there were, with those of the blocks that were parsed again."""
        event: Any
        for event, span in _PARSER.events_with_range(self.text):
            self._count += 1
            if "Text" in event and self._lines is None:
                self.words(event["Text"], span["start"], span["end"])
                continue
            name, value = (event, event) if isinstance(event, str) else event.popitem()
            handle = self._start if name == "Start" else self._end if name == "End" else self._leaf
            if name in ("Start", "End"):
                name, value = value.popitem() if isinstance(value, dict) else (value, value)
            handle(name, value, span["start"], span["end"])
        if "]:" in self.text:
            self._definitions()
        return self._count

    def _start(self, name: str, value: Any, start: int, end: int) -> None:
        out = self.out
        match name:
            case "Item":
                marker = found[1].decode() if (found := _MARKER.search(self.data, start)) else "-"
                self._open_item(marker, start)
                out.aside(marker if len(marker) > 3 else "")  # more likely a year that opens a sentence
            case "FootnoteDefinition":
                self._open_item(f"[{value}]", start)
            case "Link" | "Image":
                self.open_link(value, start, end)
            case "Emphasis" | "Strong" | "Strikethrough":
                self.open_style(start, end)
            case "Heading":
                out.close()
                if _ATX.match(self.data, start) or _UNDERLINED.match(self.data, start, end):
                    self.go_to(start)
                    out.open("heading", out.marker[1] if out.marker else "", int(value["level"][1]))
            case "CodeBlock" | "HtmlBlock":
                self._open_raw(value, start)
            case "BlockQuote":
                out.close()
                out.quoted, out.marker = out.quoted + 1, None
            case "Table":
                self.go_to(start)
                out.open("table")
            case "TableHead" | "TableRow":
                self.go_to(start)
                self._cells = 0
            case "TableCell":
                out.write("\t" if self._cells else "")
                self._cells, self._first = self._cells + 1, end

    def _end(self, name: str, _: object, __: int, end: int) -> None:
        out = self.out
        match name:
            case "Paragraph" | "Heading" | "Table":
                out.close()
            case "Item" | "FootnoteDefinition":
                out.close()
                out.level, out.marker = out.level - 1, None
            case "Link" | "Image":
                self.close_link(name, end)
            case "Emphasis" | "Strong" | "Strikethrough":
                self.close_style(name)
            case "CodeBlock":
                self._close_code(self._raw())
            case "HtmlBlock":
                self._close_html(self._raw())
            case "BlockQuote":
                out.close()
                out.quoted -= 1
            # The parser drops the cells that the head has no column for.
            case "TableHead" | "TableRow" if extra := self.source(self._first, end).strip("| \t\n"):
                out.write("".join(f"\t{cell.strip()}" for cell in extra.split("|")))

    def _leaf(self, name: str, value: Any, start: int, end: int) -> None:
        out = self.out
        match name:
            case "Text" | "Html" if self._lines is not None:
                self._first = self._first if self._lines else start
                self._lines.append(value)
            # An outline's child that is indented too far is, to CommonMark, more of its parent's words.
            case "SoftBreak" | "HardBreak" if bullet := _BULLET.match(self.data, end):
                self.go_to(end)
                out.open("item", bullet[1].decode(), out.level + 1)
                self.done = bullet.end()
            case "Code":
                self.code(value, start, end)
            case "InlineMath" | "DisplayMath":
                self.as_written(start, end)
            case "InlineHtml":
                self.tag(start, end)
            case "FootnoteReference":
                self.go_to(start)
                out.aside("" if value.isdigit() else value)
            case "TaskListMarker":
                self.go_to(start)
                out.open("task", "x" if value else " ")
            case "Rule":
                self.go_to(start)
                out.open("rule")
                out.close()

    def _definitions(self) -> None:
        """A `[label]: address` that no link uses still leads somewhere."""
        draft, at = self.out.draft, self.out.size
        used = {aside.text for aside in draft.asides[-10_000:]}
        for name, definition in _PARSER.reference_definitions(self.text).items():
            if definition["dest"] not in used:
                words = " ".join(filter(None, (name, definition["dest"], definition["title"])))
                draft.asides.append(Aside(at, words))
                draft.inlines.append(Inline("link", at, at, links.address_target(definition["dest"], self.out.path)))

    def _open_item(self, marker: str, start: int) -> None:
        self.out.close()
        self.go_to(start)
        self.out.level += 1
        self.out.marker = "item", marker

    def _open_raw(self, kind: str | dict[str, str], start: int) -> None:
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

    def _close_code(self, code: str) -> None:
        if self._language is None and _OUTLINE.match(code) and self._nesting < _MAX_NESTING:
            self._read_again(code)
        else:
            self._write_code(code, self._language or "")

    def _write_code(self, code: str, language: str) -> None:
        self.out.open("code", language)
        self.out.write_literal(code.removesuffix("\n").replace(SHIELD, ""))
        self.out.close()

    def _close_html(self, block: str) -> None:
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
        self._count += _BlockReader(self.out, text, self.line, self._nesting + 1).read()
