"""HTML's elements as Markdown. lxml's parser calls `start`, `data` and `end`, so no tree is ever built."""

import re
from collections.abc import Iterator, Mapping
from itertools import count, repeat

from lxml import etree
from msgspec import Struct
from msgspec.structs import replace

from notetui.note import BlockKind, InlineKind
from notetui.sources.builder import OPEN_BOX, TICKED_BOX, Paragraph, TextRun
from notetui.sources.documents.runs import BY_LABEL, document_of, markdown_of, table_of
from notetui.sources.source import MAX_NOTE_BYTES, Unreadable, too_large

MAX_ELEMENTS = 500_000
MAX_COLUMNS = 64
_MAX_DEPTH = 500
_MAX_INDENTS = 8
_BULLETS = repeat("-")
_PIECE = re.compile(r".{1,8000}[^<]*", re.DOTALL)

_UNSEEN = {
    *("script", "style", "template", "noscript", "title", "desc", "iframe", "select", "annotation", "en-crypt"),
    *("rt", "rp"),  # A reading above a word would part it.
}
_UNSEEN_STYLE = re.compile("display:none|--en-task-group:true")  # The last only holds the place of its tasks.
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_LISTS = {"ul", "ol", "menu"}
_BLOCKS = {
    *_HEADINGS,
    *_LISTS,
    *("p", "div", "li", "dl", "dt", "dd", "blockquote", "pre", "hr", "table", "caption", "tr", "td", "th", "body"),
    *("address", "article", "aside", "center", "details", "summary", "dialog", "fieldset", "legend", "figure"),
    *("figcaption", "footer", "form", "header", "main", "nav", "section", "textarea"),
}
_SPACED = {"button", "label", "img", "en-media", "text"}
_STYLES: dict[str, InlineKind] = {
    **dict.fromkeys(("b", "strong"), "strong"),
    **dict.fromkeys(("i", "em", "cite"), "emphasis"),
    **dict.fromkeys(("s", "strike", "del"), "strike"),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), "code"),
}
_LANGUAGE = re.compile(r"\b(?:lang(?:uage)?-|sourceCode )([\w+#-]+)")
_ADDRESS = re.compile(r"(?!javascript:|data:).{1,2000}", re.IGNORECASE)
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg")
_EVERNOTE = re.compile(r"evernote:|https://(?:share\.evernote\.com/note/|www\.evernote\.com/shard/\w+/nl/)")
_WAY_BACK = re.compile(r"\s*+[↑↩\ufe0e¶#§^]++\s*+")
_MARK = re.compile(r"\s*+(?:(?P<bare>\d{1,3}(?:[,–-] ?\d{1,3})*+)|[*†‡]++|(?:\[[\w ]{1,20}+\])++)\s*+")
_END_OF_WORD = re.compile(r"(?:[^\W\d]{3}|[.,;:!?”’\"。]|[\u2e80-\ud7ff])$")


class _Scope(Struct):
    """What holds inside an element."""

    is_unseen: bool = False
    is_code: bool = False
    styles: frozenset[InlineKind] = frozenset()
    link: str = ""
    heading: int = 0
    level: int = 0
    quoted: int = 0
    markers: Iterator[str] = _BULLETS
    """Of its list's items."""
    cells: list[list[int]] | None = None
    """For each cell of its table, row by row, how many paragraphs came before it."""
    mark: int | None = None
    """If it may be a footnote's mark, how many runs came before it. Inner elements don't inherit this."""


class Elements:
    """One or more pages of HTML on their way to one Markdown text."""

    def __init__(self, follows_links: bool = True) -> None:
        """Without `follows_links`, an address that has no scheme leads to another part of the same document."""
        self._follows_links = follows_links
        self.title = ""
        self.meta: dict[str, str] = {}
        self._paragraphs: list[Paragraph] = []
        self._runs: list[TextRun] = []
        self._open = [("", _Scope())]
        self._pieces: list[str] = []
        self.data = self._pieces.append
        """The parser hands over text in pieces, a new one at each entity."""
        self._marker = self._box = self._language = ""
        """Each waits for the words of its item, task or code."""
        self._count = self._length = 0
        self._last_unfit = -1
        """The last paragraph that a table's cell can't hold."""

    def read(self, html: str) -> "Elements":
        # Start and end tags, counted first so that a refusal is quick.
        if html.count("<") > 2 * MAX_ELEMENTS:
            raise Unreadable(f"past the limit of {MAX_ELEMENTS:,} elements")
        parser = etree.HTMLParser(target=self, huge_tree=True)  # type: ignore[arg-type]
        for piece in _PIECE.finditer(html):
            # Such depth is only tags that were never closed, and would slow the parser. Browsers flatten it too.
            if len(self._open) > _MAX_DEPTH and self._open[-1][0] not in ("script", "style"):
                parser.close()
            parser.feed(piece[0])
        if html:
            parser.close()
        return self

    def markdown(self) -> str:
        self._end_text()
        self._end_paragraph(self._open[-1][1])
        return document_of(self._paragraphs)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._end_text()
        self._count += 1
        if self._count > MAX_ELEMENTS:
            raise Unreadable(f"past the limit of {MAX_ELEMENTS:,} elements")
        outer = self._open[-1][1]
        scope = replace(outer, mark=None)
        self._open.append((tag, scope))
        style = attributes.get("style", "").replace(" ", "").lower()
        is_hidden = attributes.get("hidden", "until-found") != "until-found" or _UNSEEN_STYLE.search(style)
        if tag == "meta":
            name = attributes.get("name") or attributes.get("property", "")
            self.meta.setdefault(name.lower(), attributes.get("content", ""))
        elif outer.is_unseen or tag in _UNSEEN or is_hidden:
            # The parser puts what follows these inside them.
            scope.is_unseen = outer.is_unseen or tag not in ("embed", "source", "track", "wbr")
        elif tag == "br":
            self._runs.append(TextRun("\n"))
        elif outer.is_code:
            self._language = self._language or _language(attributes)
        elif tag in _BLOCKS:
            self._end_paragraph(outer)
            self._start_block(tag, attributes, style, scope)
        else:
            self._start_inline(tag, attributes, outer, scope)

    def end(self, _: str) -> None:
        self._end_text()
        tag, scope = self._open.pop()
        if scope.is_unseen:
            return
        if self._open[-1][1].is_code:
            self._runs += [TextRun("\n")] if tag in _BLOCKS else []
        elif tag in _BLOCKS:
            self._end_paragraph(scope)
            if tag == "table" and scope.cells:
                self._end_table([row for row in scope.cells if row], scope)
            self._marker, self._box = self._marker * (tag != "li"), ""
        elif tag in _SPACED:
            self._runs.append(TextRun(" "))
        elif scope.mark is not None:
            self._end_mark(scope.mark, is_link=tag == "a")

    def close(self) -> None:
        while len(self._open) > 1:
            self.end("")

    def _end_text(self) -> None:
        if not (text := "".join(self._pieces)):
            return
        self._pieces.clear()
        tag, scope = self._open[-1]
        if scope.is_unseen:
            if tag == "title" and self._open[-2][0] in ("head", "html", "body"):
                self.title = self.title or text
        elif scope.is_code:
            self._runs.append(TextRun(text))
            self._length += text.count("\n") * 2 * (scope.level + scope.quoted)
        elif self._runs or not text.isspace():
            self._runs.append(TextRun(text.replace("\n", " ").replace("\xad", ""), scope.styles, scope.link))
        # Each paragraph repeats the link that it lies in.
        self._length += 0 if scope.is_unseen else len(text) + len(scope.link)
        if self._length > MAX_NOTE_BYTES:
            raise too_large(MAX_NOTE_BYTES, "a note's text")

    def _end_mark(self, start: int, *, is_link: bool) -> None:
        """A footnote's mark is no part of a word or a phrase, as in Markdown. An exponent is."""
        text = "".join(run.text for run in self._runs[start : start + 9])
        before = "".join(run.text[-3:] for run in self._runs[max(start - 3, 0) : start])
        mark = _MARK.fullmatch(text)
        is_mark = mark and (not mark["bare"] or (before[-1:].strip() if is_link else _END_OF_WORD.search(before)))
        if is_mark or _WAY_BACK.fullmatch(text):
            self._runs[start:] = [TextRun(" ")] if text[-1].isspace() else []
        elif not is_link and before[-1:].isdigit() and text.lstrip("-−").isdigit():
            self._runs.insert(start, TextRun("^"))

    def _end_paragraph(self, scope: _Scope) -> None:
        runs, self._runs = self._runs, []
        if not any(run.text.strip() for run in runs):
            return
        if scope.is_code:
            self._put("code", runs, scope, self._language)
        elif scope.heading:
            self._put("heading", runs, scope)
        else:
            runs = [TextRun(self._box), *runs] if self._box else runs
            self._put("item" if self._marker else "paragraph", runs, scope, self._marker)

    def _put(self, kind: BlockKind, runs: list[TextRun], scope: _Scope, detail: str = "") -> None:
        if kind not in ("item", "paragraph"):
            self._last_unfit = len(self._paragraphs)
        level = scope.heading if kind == "heading" else min(scope.level, _MAX_INDENTS)
        self._paragraphs.append(Paragraph(kind, runs, level, min(scope.quoted, _MAX_INDENTS), detail))
        self._marker = self._box = ""

    def _end_table(self, rows: list[list[int]], scope: _Scope) -> None:
        """Join the cells' paragraphs into a table. One that only lays out a page is left as they are."""
        if not 1 < max(map(len, rows), default=0) <= MAX_COLUMNS or self._last_unfit >= rows[0][0]:
            return
        held = self._paragraphs
        ends = iter([*(start for row in rows for start in row), len(held)][1:])
        cells = [[" ".join(markdown_of(each.runs) for each in held[at : next(ends)]) for at in row] for row in rows]
        del held[rows[0][0] :]
        if cells := [row for row in cells if any(row)]:
            self._put("table", [TextRun(table_of(cells))], scope)

    def _start_block(self, tag: str, attributes: Mapping[str, str], style: str, scope: _Scope) -> None:
        if tag in _HEADINGS:
            scope.heading = _HEADINGS[tag]
        elif tag == "pre" or "-en-codeblock:true" in style:
            scope.is_code, self._language = True, _language(attributes)
        elif tag == "hr":
            self._put("rule", [], scope)
        elif tag == "blockquote":
            scope.quoted += 1
        elif tag in _LISTS:
            # Editors put an inner list beside the item that it belongs in.
            scope.level += self._open[-2][0] in _LISTS
            start = attributes.get("start", "")
            first = int(start) if start.isdecimal() and len(start) < 7 else 1
            scope.markers = map("{}.".format, count(first)) if tag == "ol" else _BULLETS
        elif tag == "li":
            scope.level, self._marker = scope.level + 1, next(scope.markers)
            if "--en-checked:" in style:
                self._box = TICKED_BOX if "--en-checked:true" in style else OPEN_BOX
        elif tag == "table":
            scope.cells = [[]]
        elif tag == "tr" and scope.cells:
            scope.cells.append([])
        elif tag in ("td", "th") and scope.cells:
            scope.cells[-1].append(len(self._paragraphs))

    def _start_inline(self, tag: str, attributes: Mapping[str, str], outer: _Scope, scope: _Scope) -> None:
        if tag in _STYLES:
            scope.styles |= {_STYLES[tag]}
        elif tag == "sup":
            scope.mark = len(self._runs)
        elif tag == "a" and _ADDRESS.fullmatch(address := attributes.get("href", "").strip()):
            if address.startswith("#") or not (self._follows_links or ":" in address):
                scope.mark = len(self._runs)
            else:
                # An export gives its notes no ids, so only the label says where such a link leads.
                scope.link = BY_LABEL if _EVERNOTE.match(address) else address
        elif tag == "en-todo" or (tag == "input" and attributes.get("type") == "checkbox"):
            self._end_paragraph(outer)
            self._box = OPEN_BOX if attributes.get("checked", "false") == "false" else TICKED_BOX
        elif tag in _SPACED:
            description = attributes.get("alt", "")
            self.data(" " if description.lower().endswith(_PICTURES) else f" {description}")


def _language(attributes: Mapping[str, str]) -> str:
    match = _LANGUAGE.search(attributes.get("class", ""))
    return match[1] if match else ""
