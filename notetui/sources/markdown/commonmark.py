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


def _named(event: Any) -> tuple[str, Any]:
    """The parser gives a name alone, or a dict of one name and its value."""
    return (event, event) if isinstance(event, str) else event.popitem()


class _BlockReader(InlineReader):
    def __init__(self, out: Builder, text: str, line: int, nesting: int = 0) -> None:
        super().__init__(out, text, line)
        self._nesting = nesting
        self._events: Iterator[tuple[Any, Any]] = _PARSER.events_with_range(text)
        self._count = 0
        self._cells = self._cell_end = 0
        """Of the table's row that is open."""

    def read(self) -> int:
        """Returns how many events there were, with those of the blocks that were parsed again."""
        # A stack of its own, since elements may be nested deeper than calls can be.
        opened: list[Iterator[None]] = []
        for event, span in self._events:
            self._count += 1
            if "Text" in event:
                self.words(event["Text"], span["start"], span["end"])
            elif "End" in event:
                next(opened.pop(), None)
            elif "Start" in event:
                name, value = _named(event["Start"])
                if name in ("CodeBlock", "HtmlBlock"):
                    self._raw_block(name, value, span["start"])
                else:
                    opened.append(element := self._element(name, value, span["start"], span["end"]))
                    next(element)
            else:
                self._leaf(*_named(event), span["start"], span["end"])
        if "]:" in self.text:
            self._definitions()
        return self._count

    def _element(self, name: str, value: Any, start: int, end: int) -> Iterator[None]:
        """What it holds is read at the `yield`."""
        out = self.out
        match name:
            case "Paragraph":
                yield
                out.close()
            case "Heading":
                out.close()
                if _ATX.match(self.data, start) or _UNDERLINED.match(self.data, start, end):
                    self.go_to(start)
                    out.open("heading", out.marker[1] if out.marker else "", int(value["level"][1]))
                yield
                out.close()
            case "Item" | "FootnoteDefinition":
                out.close()
                self.go_to(start)
                marker = self._marker(start) if name == "Item" else f"[{value}]"
                out.level, out.marker = out.level + 1, ("item", marker)
                yield
                out.close()
                out.level, out.marker = out.level - 1, None
            case "Link" | "Image":
                yield from self.link("embed" if name == "Image" else "link", value, start, end)
            case "Emphasis" | "Strong" | "Strikethrough":
                yield from self.styled(name, start, end)
            case "BlockQuote":
                out.close()
                out.quoted, out.marker = out.quoted + 1, None
                yield
                out.close()
                out.quoted -= 1
            case "Table":
                self.go_to(start)
                out.open("table")
                yield
                out.close()
            case "TableHead" | "TableRow":
                self.go_to(start)
                self._cells = 0
                yield
                # The parser drops the cells that the head has no column for.
                if extra := self.source(self._cell_end, end).strip("| \t\n"):
                    out.write("".join(f"\t{cell.strip()}" for cell in extra.split("|")))
            case "TableCell":
                out.write("\t" if self._cells else "")
                self._cells, self._cell_end = self._cells + 1, end
                yield
            case _:
                yield

    def _leaf(self, name: str, value: Any, start: int, end: int) -> None:
        out = self.out
        match name:
            case "SoftBreak" | "HardBreak":
                # An outline's child that is indented too far is, to CommonMark, more of its parent's words.
                if bullet := _BULLET.match(self.data, end):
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

    def _marker(self, start: int) -> str:
        marker = found[1].decode() if (found := _MARKER.search(self.data, start)) else "-"
        self.out.aside(marker if len(marker) > 3 else "")  # more likely a year that opens a sentence
        return marker

    def _raw_block(self, name: str, kind: str | dict[str, str], start: int) -> None:
        self.out.close()
        self.go_to(start)
        if isinstance(kind, dict):
            words = kind["Fenced"].split()
            self.out.aside(kind["Fenced"] if len(words) > 1 else "")
            self._write_code(self._raw_text(), words[0][:40].strip("{},.") if words else "")
        elif name == "HtmlBlock":
            self._html(self._raw_text())
        elif _OUTLINE.match(code := self._raw_text()) and self._nesting < _MAX_NESTING:
            self._read_again(code)
        else:
            self._write_code(code)

    def _raw_text(self) -> str:
        """Take the events of the block that has just begun, and go to its first line."""
        lines: list[str] = []
        for event, span in self._events:
            self._count += 1
            if "End" in event:
                break
            if not lines:
                self.go_to(span["start"])
            lines += event.values()
        return "".join(lines)

    def _write_code(self, code: str, language: str = "") -> None:
        self.out.open("code", language)
        self.out.write_literal(code.removesuffix("\n").replace(SHIELD, ""))
        self.out.close()

    def _html(self, block: str) -> None:
        if (comment := html.comment_of(block)) is not None:
            self.out.open("paragraph", "comment")
            self.out.write_literal(comment.rstrip())
            self.out.close()
        elif (code := html.code_of(block)) is not None or self._nesting >= _MAX_NESTING:
            self._write_code(block if code is None else code)
        else:
            # People write Markdown between tags, and indent it as they would HTML.
            unindented = block if "\n\n" in block else _INDENT.sub("", block)
            self._read_again(_LINE_OF_HTML.sub(rf"\1{SHIELD}", unindented))

    def _read_again(self, text: str) -> None:
        self._count += _BlockReader(self.out, text, self.line, self._nesting + 1).read()
