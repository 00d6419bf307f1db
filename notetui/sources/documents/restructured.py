"""reStructuredText. docutils parses it, and each block is put back on the line where it was written."""

import re
import textwrap
import time
from collections.abc import Iterator
from typing import NamedTuple

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from notetui.note import BlockKind, InlineKind
from notetui.sources.builder import Builder, Paragraph, TextRun
from notetui.sources.documents.markup import TooComplex, record_of, table_row
from notetui.sources.records import Record
from notetui.sources.source import Source

MAX_SECONDS = 10.0
_MAX_NESTED_DIRECTIVES = 8
_MAX_BLOCK = 100_000
_MAX_WORD_COST = 3000**2
_LINES_SEARCHED = 200

_SETTINGS = frontend.get_default_settings(Parser)
_SETTINGS.file_insertion_enabled = _SETTINGS.raw_enabled = False
_SETTINGS.report_level = _SETTINGS.halt_level = 5
_SETTINGS.syntax_highlight = "none"

_STYLES: dict[str, InlineKind] = {"emphasis": "emphasis", "strong": "strong", "literal": "code", "math": "code"}
_CODE = ("literal_block", "doctest_block", "math_block")
_CODE_DIRECTIVES = ("code", "code-block", "sourcecode", "math", "raw")
_DIRECTIVE = re.compile(r"\.\. +([\w:.+-]+?) ?::(.*)((?:\n +:[\w-]+:.*)*)")
_ROLE = re.compile(r":[\w:.+-]+:`[~!]?([^`]+?)(?:\s<([^<>`]+)>)?`")
# docutils ends a line at these too, and an editor does not.
_NOT_LINE_ENDS = dict.fromkeys(map(ord, "\v\f\x1c\x1d\x1e\x85\u2028\u2029"), " ")


class _Nesting(NamedTuple):
    """What a node lies in."""

    offset: int = 0
    """The file's line at which the text that was parsed begins."""
    directives: int = 0
    sections: int = 0
    lists: int = 0
    quotes: int = 0


def read(source: Source) -> Iterator[Record]:
    yield record_of(source, _RstWalk)


class _RstWalk:
    def __init__(self, text: str, out: Builder, fields: list[tuple[str, str]]) -> None:
        self.out, self.fields = out, fields
        text = text.translate(_NOT_LINE_ENDS)
        self._lines = text.split("\n")
        if _is_beyond_parser(text, self._lines):
            raise TooComplex
        self._deadline = time.thread_time() + MAX_SECONDS
        self._next_line = 0
        self._opens: tuple[BlockKind, str] | None = None
        """What the next paragraph is, if it is the first of an item or an admonition."""
        self._in_header = True
        self._parse(text, _Nesting())

    def _parse(self, text: str, place: _Nesting) -> None:
        document = utils.new_document("", _SETTINGS.copy())
        # Markup left open is what makes the parser slow, and it reports each case.
        document.reporter.attach_observer(self._watch_clock)
        Parser().parse(text, document)
        self._children(document, place)

    def _watch_clock(self, _: object) -> None:
        if time.thread_time() > self._deadline:
            raise TooComplex

    def _children(self, parent: nodes.Element, place: _Nesting) -> None:
        for number, node in enumerate(parent.children):
            if isinstance(node, nodes.list_item):
                self._opens = "item", parent.get("bullet") or f"{number + parent.get('start', 1)}."
                self._children(node, place._replace(lists=place.lists + 1))
                self._opens = None
            elif isinstance(node, nodes.Element):
                self._node(node, place)

    def _node(self, node: nodes.Element, place: _Nesting) -> None:
        name = node.tagname
        if name == "system_message":
            self._unparsed(node, place)
        elif name == "field" and self._in_header:
            self.fields.append((node[0].astext().lower(), node[1].astext()))
        elif name in ("target", "image"):
            self.out.aside(node.get("refuri") or node.get("alt", ""))
        elif name == "transition":
            self._put("rule", place.offset + (node.line or 1) - 1, [], _Nesting())
        elif name == "tgroup":
            self._table(node, place)
        elif isinstance(node, nodes.TextElement):
            self._text(node, place)
        elif isinstance(node, nodes.Admonition):
            self._opens = "callout", name
            self._children(node, place._replace(quotes=place.quotes + 1))
            self._opens = None
        else:
            sections, quotes = place.sections + (name == "section"), place.quotes + (name == "block_quote")
            self._children(node, place._replace(sections=sections, quotes=quotes))

    def _text(self, node: nodes.TextElement, place: _Nesting) -> None:
        line, runs = self._line_of(node, place), list(_runs(node))
        if node.tagname == "title" and node.parent.tagname == "section":
            self.out.put(line, Paragraph("heading", runs, min(place.sections, 6)))
        elif node.tagname in _CODE:
            language = "".join(node["classes"][1:2])
            self._put("code", line, [TextRun(node.astext())], place, language)
        else:
            plain: BlockKind = "quote" if place.quotes else "paragraph"
            kind, detail = self._opens or (plain, "comment" * (node.tagname == "comment"))
            self._put(kind, line, runs, place, detail)
            self._in_header &= node.tagname == "comment"
        self._opens = None
        # A term, a field's name or a footnote's number may have its text on the same line.
        self._next_line = self.out.line + (node.tagname in ("paragraph", "title", "line", *_CODE))

    def _table(self, table: nodes.Element, place: _Nesting) -> None:
        runs: list[TextRun] = []
        start = last = -1
        for row in (row for part in table.children if part.tagname != "colspec" for row in part.children):  # type: ignore[attr-defined]
            cells = [list(_paragraphs(cell)) for cell in row.children]
            if first := next((cell[0] for cell in cells if cell), None):
                line = self._line_of(first, place)
                start = line if start < 0 else start
                runs.append(TextRun("\n" * (line - last) if runs else ""))
                runs += table_row([run for each in cell for run in (TextRun(" "), *_runs(each))][1:] for cell in cells)
                last, self._next_line = line, line + 1
        self._put("table", start, runs, place)

    def _unparsed(self, message: nodes.Element, place: _Nesting) -> None:
        """Keep the words of what docutils refused: Sphinx's directives, `include`, or a crooked table."""
        for block in message.findall(nodes.literal_block):
            text = block.astext()
            directive = _DIRECTIVE.match(text) if place.directives < _MAX_NESTED_DIRECTIVES else None
            if directive:
                self._directive(directive, self._find(text, place.offset + message.get("line", 1) - 1), place)
            elif message["level"] > 2:
                self._text(nodes.paragraph(text, text), place)

    def _directive(self, directive: re.Match[str], line: int, place: _Nesting) -> None:
        name, argument, options = directive[1].lower(), directive[2].strip(), directive[3]
        body = textwrap.dedent(directive.string[directive.end() :])
        below = line + options.count("\n")
        if name in _CODE_DIRECTIVES:
            start = below + len(body) - len(body.lstrip("\n"))
            self._put("code", start, [TextRun(body.strip("\n"))], place, argument[:40])
        else:
            self._put("paragraph", line, [TextRun(argument)], place)
            self._next_line = below + 1
            self._parse(body, place._replace(offset=below, directives=place.directives + 1))
        self.out.aside(" ".join(re.sub(r":[\w-]+:", "", options).split()))
        self._next_line = max(self.out.line, below) + 1

    def _put(self, kind: BlockKind, line: int, runs: list[TextRun], place: _Nesting, detail: str = "") -> None:
        self.out.put(line, Paragraph(kind, runs, place.lists, place.quotes, detail))

    def _line_of(self, node: nodes.Element, place: _Nesting) -> int:
        return self._find(node.rawsource or node.astext(), place.offset + (node.line or 0) - 1)

    def _find(self, text: str, likely: int) -> int:
        """The line where this text begins. docutils is exact for a paragraph, and only near for the rest."""
        opening, first = text.strip().partition("\n")[0].split(), self._next_line
        lines = (likely, *range(first, max(first, likely) + _LINES_SEARCHED))
        words = " ".join(opening)
        found = (n for n in lines if first <= n < len(self._lines) and words in " ".join(self._lines[n].split()))
        return next(found, first)


def _is_beyond_parser(text: str, lines: list[str]) -> bool:
    """docutils refuses a long line, and its time grows with the square of a block's length, and of a word's."""
    return (
        max(map(len, lines)) > _SETTINGS.line_length_limit
        or max(map(len, re.split(r"\n\s*\n", text))) > _MAX_BLOCK
        or sum(len(word) ** 2 for word in text.split() if len(word) > 300) > _MAX_WORD_COST
    )


def _paragraphs(parent: nodes.Node) -> Iterator[nodes.TextElement]:
    for node in parent.children:
        if isinstance(node, nodes.TextElement):
            yield node
        elif not isinstance(node, nodes.system_message):
            yield from _paragraphs(node)


def _runs(node: nodes.Node, styles: frozenset[InlineKind] = frozenset(), link: str = "") -> Iterator[TextRun]:
    if not isinstance(node, nodes.Element):
        yield TextRun(node.astext(), styles, link)
    elif node.tagname == "problematic" and (role := _ROLE.fullmatch(node.astext())):
        # A role of Sphinx's. Only `:doc:` leads to a file.
        yield TextRun(role[1], styles, (role[2] or role[1]) if role[0].startswith(":doc:") else link)
    elif node.tagname in ("citation_reference", "label"):
        yield TextRun(f"[{node.astext() or '*'}]")
    elif node.tagname != "footnote_reference":  # Its mark would part a phrase.
        styles |= {_STYLES[node.tagname]} if node.tagname in _STYLES else set()
        for child in node.children:
            yield from _runs(child, styles, node.get("refuri", link))
