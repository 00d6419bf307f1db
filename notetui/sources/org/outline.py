"""Org's lines: headlines, keywords, drawers, blocks and tables, and the text between them."""

import re
from itertools import islice

from notetui.note import Aside, Block
from notetui.sources import flows
from notetui.sources.draft import MAX_MARKS, Draft, Edit
from notetui.sources.org.inlines import read_inlines

_STRUCTURE = re.compile(
    r"^(?:(?P<stars>\*++)[ \t]++(?P<headline>.*+)"
    r"|[ \t]*+(?:\#\+(?P<edge>begin|end)_(?P<block>\w++)[ \t]*+(?P<language>\S*+).*+"
    r"|\#\+(?P<keyword>[\w-]{1,100}+):[ \t]*+(?P<value>.*+)"
    r"|(?P<drawer>:[\w-]{1,100}+:[ \t]*+$)"
    r"|(?P<table>\|.*+(?:\n[ \t]*+\|.*+){0,5000}+)|(?P<fixed>:[ ].*+(?:\n[ \t]*+:(?:[ ].*+|$)){0,5000}+)"
    r"|(?P<rule>-{5,}+[ \t]*+$)|(?P<clock>CLOCK:[ ]\[.*+)))",
    re.MULTILINE | re.IGNORECASE,
)
_DRAWER_END = re.compile(r"^(?:[ \t]*+:(?:(END)|PROPERTIES|LOGBOOK):[ \t]*+$|\*++ )", re.MULTILINE | re.IGNORECASE)
_CODE_BLOCKS = ("src", "example", "export", "query")
_FIELD = re.compile(r"[ \t]*+:([\w-]{1,100}+)\+?:(?:[ \t]++(.*+))?")
_LOGGED = re.compile(r'[ \t]*+(?:CLOCK: .*+|- (?:State "|Note taken on|CLOSING NOTE)[^\]]*+\][ \\]*+)?')
_TAGS = re.compile(r"(?:^|(?<![ \t])[ \t]++)(:(?:[^\s:]++:)++)[ \t]*+$")
_STATE = re.compile(r"(\S++)(?:[ \t]++|$)")
_COOKIE = re.compile(r"\[#\w\][ \t]*+|[ \t]?\[(?:\d*+/\d*+|\d*+%)\]")
_STATES_LINE = re.compile(r"^[ \t]*+#\+(?:seq_|typ_)?todo:(.*+)", re.MULTILINE | re.IGNORECASE)
_CELL_EDGE = re.compile(r"^[ \t]*+\|-[-+|]*+[ \t]*+$|^[ \t]*+\|[ ]*+|(?<![ ])[ ]*+\|[ ]*+", re.MULTILINE)
_FIXED_MARK = re.compile(r"^[ \t]*+: ?", re.MULTILINE)
_SHOWN_KEYWORDS = ("caption",)


class Outline:
    """Reads the blocks of a text."""

    def __init__(self, text: str, path: str) -> None:
        self.draft = Draft(text)
        self._edits: list[Edit] = []
        self.fields: list[tuple[str, str]] = []
        """Keywords, and the properties above the first headline."""
        self.ids: list[str] = []
        self.aliases: list[str] = []
        """`ROAM_ALIASES` of headlines, as written."""
        self.tags: list[str] = []
        self._text = text
        self._states = _states(text)
        self._in_preamble = True
        self._quoted = 0
        self._unclosed: set[str] = set()
        self._read()
        self.draft.edit([*self._edits, *read_inlines(self.draft, path)])

    def _read(self) -> None:
        at = start = 0
        stop = _DRAWER_END.search(self._text)
        for _ in range(MAX_MARKS):
            if not (match := _STRUCTURE.search(self._text, start)):
                break
            start = match.end()
            if match["drawer"]:
                # Lines that only look like a drawer's first share one search for an end.
                stop = stop and (stop if stop.start() > start else _DRAWER_END.search(self._text, start))
                if not (stop and stop[1]):
                    continue
                start = stop.end()
            self._between(at, match.start())
            at = start = self._element(match, start)
        else:
            self.draft.is_partial = True
        self._between(at, len(self._text))

    def _between(self, start: int, end: int) -> None:
        if end - start > 1 or self._text[start:end].strip():
            known = len(self.draft.blocks)
            self._edits += flows.add_blocks(self.draft, start, end)
            if self._quoted:
                self.draft.blocks[known:] = [
                    each._replace(kind="quote" if each.kind == "paragraph" else each.kind, quoted=self._quoted)
                    for each in self.draft.blocks[known:]
                ]

    def _element(self, match: re.Match[str], end: int) -> int:
        """Returns where it ends, which for code is past `end`."""
        start = match.start()
        if match["stars"]:
            self._headline(match)
        elif match["table"] or match["fixed"]:
            self._lines(match)
        elif match["keyword"] and match["keyword"].lower() in _SHOWN_KEYWORDS:
            self._hide(start, match.start("value"))
            self._between(*match.span("value"))
        else:
            self._hide(start, end)
            if match["edge"]:
                return self._edge(match)
            if match["keyword"]:
                self.fields.append((match["keyword"], match["value"]))
            elif match["drawer"]:
                self._drawer(start, end)
            elif match["rule"]:
                self.draft.blocks.append(Block("rule", start, start))
        return end

    def _hide(self, start: int, end: int) -> None:
        # A line at a time, so that what stood on each line keeps its place.
        for line in self._text[start:end].split("\n"):
            self._edits.append((start, start + len(line), ""))
            start += len(line) + 1

    def _headline(self, match: re.Match[str]) -> None:
        self._in_preamble, self._quoted = False, 0
        (start, end), text = match.span("headline"), self._text
        self._hide(match.start(), start)
        if tags := _TAGS.search(match["headline"][-2000:]):
            end -= len(tags[0])
            self._hide(end, match.end())
            self.tags += tags[1].split(":")
            self.draft.asides.append(Aside(end, tags[1].replace(":", " ").strip()))
        state = _STATE.match(text, start, end)
        keyword = self._states.get(state[1], "") if state else ""
        start = state.end() if state and keyword else start
        self._edits += [(*cookie.span(), "") for cookie in islice(_COOKIE.finditer(text, start, end), 10)]
        # A headline that is a task is still a heading to what stands under it.
        self.draft.blocks.append(Block("task" if keyword else "heading", start, end, len(match["stars"]), 0, keyword))

    def _lines(self, match: re.Match[str]) -> None:
        start, end = match.span()
        self.draft.blocks.append(Block("table" if match["table"] else "code", start, end))
        if match["fixed"]:
            self.draft.literal.append((start, end))
        marks = (_CELL_EDGE if match["table"] else _FIXED_MARK).finditer(self._text, start, end)
        for mark in islice(marks, max(MAX_MARKS - len(self._edits), 0)):
            is_inner = mark.start() > start and self._text[mark.start() - 1] != "\n"
            is_between = is_inner and mark.end() < end and self._text[mark.end()] != "\n"
            self._edits.append((*mark.span(), "\t" if is_between else ""))

    def _edge(self, match: re.Match[str]) -> int:
        name, opens = match["block"].lower(), match["edge"].lower() == "begin"
        if name == "quote":
            self._quoted = max(self._quoted + (1 if opens else -1), 0)
        elif opens and name in _CODE_BLOCKS and name not in self._unclosed:
            if closing := re.compile(rf"\n[ \t]*+#\+end_{name}\b", re.IGNORECASE).search(self._text, match.end()):
                code = match.end() + 1, max(closing.start(), match.end() + 1)
                self.draft.blocks.append(Block("code", *code, detail=match["language"][:40] if name == "src" else ""))
                self.draft.literal.append(code)
                return closing.start()
            self._unclosed.add(name)
        return match.end()

    def _drawer(self, start: int, end: int) -> None:
        """Its keys and clock lines are not searched; its values and logged notes are."""
        at = start
        for line in self._text[start:end].split("\n"):
            field = _FIELD.fullmatch(line)
            key, value = (field[1].lower(), field[2] or "") if field else ("", _LOGGED.sub("", line, 1))
            if key == "id":
                self.ids.append(value)
            if key and self._in_preamble and at not in (start, end - len(line)):
                self.fields.append((key, value))
            elif key == "roam_aliases":
                self.aliases.append(value)
            if value and key != "id" and not (key and self._in_preamble):
                self.draft.asides.append(Aside(at, value.strip()))
            at += len(line) + 1


def _states(text: str) -> dict[str, str]:
    """Each keyword that makes a headline a task, and the task's detail: a file's own word for done is `DONE`."""
    states = {keyword: keyword for keyword in flows.TASK_KEYWORDS}
    for line in islice(_STATES_LINE.finditer(text), 100):
        words = [word.partition("(")[0] for word in line[1].split()]
        last_open = words.index("|") if "|" in words else len(words) - 1
        states |= {
            word: word if n < last_open or Block("task", 0, 0, detail=word).done else "DONE"
            for n, word in enumerate(words)
        }
    states.pop("|", None)
    return states
