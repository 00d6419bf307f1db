"""AsciiDoc, read line by line. Its parsers for Python keep no line numbers, and run a file's `include` and `sys`."""

import re
from collections.abc import Iterator

from notetui.note import BlockKind
from notetui.sources.builder import Builder, Paragraph, TextRun
from notetui.sources.dates import date_of
from notetui.sources.documents.asciidoc_inlines import BUILT_IN, runs_of
from notetui.sources.documents.markup import record_of, table_row
from notetui.sources.records import Record
from notetui.sources.source import Source

_LINE = re.compile(
    r"(?P<verbatim>-{4,}|\.{4,}|\+{4,}|/{4,}|[|,:]={3,})|```(?P<fence>[\w+#-]*)|(?P<delimiter>_{4,}|={4,}|\*{4,}|--)"
    r"|(?P<level>={1,6}|#{1,6})[ \t]++(?P<heading>.+)"
    r"|:(?P<name>!?\w[\w-]*+!?):(?:[ \t]++(?P<value>.*))?"
    r"|\[(?P<attributes>(?:[\w.#%\"\[][^\]]*+\]?)?)\]"
    r"|(?P<rule>'{3,}|---|\*\*\*|<<<)|(?P<joins>\+)|//(?P<comment>.*)"
    r"|(?P<macro>[a-z]++)::(?P<target>[^\s\[][^\[]*+)?\[(?P<words>.*)\]"
    r"|[ \t]*+(?P<marker>\*{1,5}|-|\.{1,5}|\d{1,9}\.|<\d{1,3}>)[ \t]++(?P<item>.+)"
    r"|\.(?P<caption>[^\s.].*)"
    r"|(?P<term>\S.{0,200}?)(?:::{1,3}|;;)(?:[ \t]++(?P<meaning>.+))?"
)
_ADMONITIONS = ("NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION")
_UNDERLINES = "=-~^+"
_CELL = re.compile(r"(?:(?:^|(?<=\s))[\d.+*<>^]{0,9}[adehlmsv]?)?(?<!\\)\|")
_REVISION = re.compile(r"(?:v?[\d.]++, *+)?([^:]*+).*")
# These say how to publish the file, not what it is about.
_SETTINGS = re.compile(r"!.*|.*!|toc.*|sect.*|icons|stem|doctype|experimental|source-.*|.*dir|lang|numbered")


def read(source: Source) -> Iterator[Record]:
    yield record_of(source, _LineWalk)


class _LineWalk:
    def __init__(self, text: str, out: Builder, fields: list[tuple[str, str]]) -> None:
        self.out, self.fields = out, fields
        self._lines = [line.rstrip() for line in text.split("\n")]
        self._at = 0
        """The line that is read next."""
        self._attributes = dict(BUILT_IN)
        self._style: list[str] = []
        """The `[source,python]` above the next block."""
        self._lists: list[tuple[str, int]] = []
        """Of each list that is open: its kind of marker, and how many items it has had."""
        self._delimiters: list[str] = []
        self._is_joined = False
        while self._at < len(self._lines):
            number, line = self._at, self._lines[self._at]
            self._at += 1
            if match := _LINE.fullmatch(line):
                self._marked(match, number)
            elif line:
                self._plain(line, number)

    def _marked(self, match: re.Match[str], number: int) -> None:
        if match["verbatim"] or match["fence"] is not None:
            self._verbatim(match["verbatim"] or "```", match["fence"], number + 1)
        elif delimiter := match["delimiter"]:
            is_closing = self._delimiters[-1:] == [delimiter]
            self._delimiters = self._delimiters[:-1] if is_closing else [*self._delimiters[-9:], delimiter]
        elif match["heading"]:
            self._heading(match["heading"].removesuffix(f" {match['level']}"), len(match["level"]), number)
        elif match["name"]:
            self._attribute(match["name"].lower(), match["value"] or "")
        elif match["attributes"] is not None:
            if not self._lines[number - 1]:
                self._lists = []
            self._style = [part.strip(' "') for part in match["attributes"].split(",")]
            self.out.aside(" ".join(self._style[1:]) if self._style[0] in ("quote", "verse") else "")
        elif match["joins"]:
            self._is_joined = True
        elif match["rule"]:
            self.out.put(number, Paragraph("rule", []))
        elif match["comment"] is not None:
            self.out.put(number, Paragraph("paragraph", [TextRun(match["comment"].strip())], detail="comment"))
        elif match["macro"]:
            self._put("paragraph", number, match["words"].partition(",")[0] if match["macro"] == "image" else "")
            self.out.aside(match["target"] or "")
        elif match["item"]:
            self._item(match["marker"], self._paragraph(match["item"]), number)
        elif match["caption"]:
            self.out.put(number, Paragraph("paragraph", self._runs(match["caption"]), quoted=self._quotes))
        else:
            self._put("paragraph", number, self._paragraph(f"{match['term']}: {match['meaning'] or ''}".rstrip()))

    def _plain(self, line: str, number: int) -> None:
        below = "".join(self._lines[self._at : self._at + 1])
        style, (name, _, words) = "".join(self._style[:1]), line.partition(": ")
        if len(set(below)) == 1 and below[0] in _UNDERLINES and len(below) > 2 and abs(len(below) - len(line)) <= 1:
            self._at += 1
            self._heading(line, _UNDERLINES.index(below[0]) + 1, number)
        elif line[0].isspace() or style in ("source", "literal", "listing"):
            code = "\n".join([line, *self._until("")])
            self._put("code", number, code, "".join(self._style[1:2]))
        elif name in _ADMONITIONS and words:
            self._put("callout", number, self._paragraph(words), name.lower())
        elif style in _ADMONITIONS:
            self._put("callout", number, self._paragraph(line), style.lower())
        else:
            self._put("quote" if self._quotes else "paragraph", number, self._paragraph(line))

    def _heading(self, words: str, level: int, number: int) -> None:
        self._lists = []
        self.out.put(number, Paragraph("heading", self._runs(words), level))
        if level == 1:
            self._byline()

    def _byline(self) -> None:
        """Right under the title stand the author, then the revision and its date."""
        lines = self._paragraph("").split("\n")[1:]
        revision = _REVISION.fullmatch(lines[-1]) if 0 < len(lines) < 3 else None
        if revision:
            self.fields.append(("author", lines[0]))
        if revision and date_of(revision[1]):
            self.fields.append(("revdate", revision[1]))
        self._put("paragraph", self._at - len(lines), "\n".join(lines))

    def _attribute(self, name: str, value: str) -> None:
        self._attributes[name] = value
        if not _SETTINGS.fullmatch(name):
            self.fields.append((name, value))

    def _item(self, marker: str, words: str, number: int) -> None:
        kind = "1." if marker[0].isdigit() else "<1>" if marker[0] == "<" else marker
        depth = next((depth for depth, (each, _) in enumerate(self._lists) if each == kind), len(self._lists))
        count = 1 + sum(count for _, count in self._lists[depth : depth + 1])
        self._lists[depth:] = [(kind, count)]
        shown = "-" if marker[0] in "*-" else f"{count}." if marker[0] == "." else marker
        self._is_joined = True
        self._put("item", number, words, shown)

    def _verbatim(self, delimiter: str, language: str | None, number: int) -> None:
        lines = self._until(delimiter)
        if delimiter[0] == "/":
            self.out.put(number, Paragraph("paragraph", [TextRun("\n".join(lines))], detail="comment"))
        elif delimiter[1] == "=":
            runs: list[TextRun] = []
            for line in lines:
                cells = _CELL.split(line) if delimiter[0] == "|" else line.split(delimiter[0])
                runs += [TextRun("\n"), *table_row(self._runs(cell.strip()) for cell in cells[not cells[0] :])]
            self.out.put(number, Paragraph("table", runs[1:], quoted=self._quotes))
            self._style = []
        else:
            self._put("code", number, "\n".join(lines), language or "".join(self._style[1:2]))

    def _until(self, closing: str) -> list[str]:
        """Take the lines up to that one, and pass it."""
        start = self._at
        while self._at < len(self._lines) and self._lines[self._at] != closing:
            self._at += 1
        self._at += 1
        return self._lines[start : self._at - 1]

    def _paragraph(self, first: str) -> str:
        """Take the lines that go on from the first."""
        lines = [first]
        while self._at < len(self._lines) and (line := self._lines[self._at]):
            if (match := _LINE.fullmatch(line)) and not match["caption"]:
                break
            lines.append(line.lstrip())
            self._at += 1
        return "\n".join(lines)

    def _put(self, kind: BlockKind, number: int, text: str, detail: str = "") -> None:
        if not self._is_joined:
            self._lists = []
        runs = [TextRun(text)] if kind == "code" else self._runs(text)
        self.out.put(number, Paragraph(kind, runs, len(self._lists), self._quotes + (kind == "callout"), detail))
        self._style, self._is_joined = [], False

    def _runs(self, text: str) -> list[TextRun]:
        return list(runs_of(text, self._attributes))

    @property
    def _quotes(self) -> int:
        return sum(delimiter[0] == "_" for delimiter in self._delimiters)
