"""The Markdown that reads as exactly the words of some runs or paragraphs."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from notetui.sources.builder import Paragraph, TextRun
from notetui.sources.dates import date_of
from notetui.sources.decoding import label, tidy

BY_LABEL = "[[]]"
"""The link of a run whose words name the note that it leads to."""
_QUOTE = "> "
_ALWAYS_MARKUP = "\\`*[]<~$|^#"
_MAYBE_MARKUP = re.compile(r"_(?:(?<![^\W_]_)|(?![^\W_]))|&(?=#?\w*+(?:;|$))|!$|[=%:({](?<===|%%|::|\(\(|\{\{)")
_OPENS_BLOCK = re.compile(r"^(?:\d{1,9}(?=[.)])|(?=[-+>=:]))", re.MULTILINE)
_SPACES = re.compile(r"[^\S\n]+")
_BREAK = re.compile(r" ?\n\s*")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_WORDS = re.compile(r"[^\W_](?:.*[^\W_])?")
_BACKTICKS = re.compile("`+")
_NO_NAME = re.compile(r"[\[\]|]|://")
_UNSAFE_IN_ADDRESS = re.compile(r"[\s<>()\\|]")


def plain(text: str) -> str:
    """Plain text as Markdown paragraphs."""
    return "\n\n".join(filter(None, (markdown_of([TextRun(each)]) for each in _BLANK_LINE.split(tidy(text)))))


def markdown_of(runs: Iterable[TextRun]) -> str:
    """The runs as the lines of one paragraph."""
    pieces = []
    for link, group in groupby(_merged(runs), key=lambda run: run.link):
        linked = list(group)
        words = _styled(linked)
        shown = words.strip() if link else ""
        if shown and link == BY_LABEL:
            name = " ".join("".join(run.text for run in linked).split())
            words = words if _NO_NAME.search(name) else words.replace(shown, f"[[{name}]]", 1)
        elif shown:
            address = _UNSAFE_IN_ADDRESS.sub(lambda match: f"%{ord(match[0]):02X}", link)
            words = words.replace(shown, f"[{shown}]({address})", 1)
        pieces.append(words)
    return _OPENS_BLOCK.sub(r"\g<0>\\", _BREAK.sub("\n", "".join(pieces)).strip())


def document_of(paragraphs: Iterable[Paragraph]) -> str:
    """A table's one run is its Markdown."""
    lines: list[str] = []
    indents: list[str] = []  # What each quote and list item that is open puts before a line.
    in_list = False
    for paragraph in map(Paragraph.boxed, paragraphs):
        kind, _, level, quoted, detail = paragraph
        marker = {"item": f"{detail} ", "task": "- "}.get(kind, "")
        before = len(indents)
        items = 0 if kind == "heading" else level - bool(marker)
        while indents.count(_QUOTE) > quoted or len(indents) - indents.count(_QUOTE) > items:
            indents.pop()
        # Only these markers can open a list right under a line of words.
        if lines and not (in_list and marker and (len(indents) < before or marker in ("- ", "1. "))):
            lines.append("".join(indents).rstrip())
        indents += [_QUOTE] * (quoted - indents.count(_QUOTE))
        first, *others = _block(paragraph).split("\n")
        lines.append("".join(indents) + marker + first)
        indents += [" " * len(marker)] if marker else []
        lines += ["".join(indents) + line for line in others]
        in_list = bool(marker)
    return "\n".join(lines)


def _block(paragraph: Paragraph) -> str:
    kind, runs, level, _, detail = paragraph
    if kind in ("code", "table"):
        text = "".join(run.text for run in runs)
        return fenced(text.replace("\xa0", " ").rstrip(), detail) if kind == "code" else text
    if kind == "heading":
        return f"{'#' * level} " + markdown_of(runs).replace("\n", " ")
    return "***" if kind == "rule" else f"[{detail}] " * (kind == "task") + markdown_of(runs)


def table_of(rows: Iterable[list[str]]) -> str:
    """Of cells that are Markdown. The first row is the head."""
    head, *body = rows
    width = max(map(len, [head, *body]))
    lines = ("| " + " | ".join(row) + " |" for row in (head + [""] * (width - len(head)), ["---"] * width, *body))
    return "\n".join(line.replace("\n", " ") for line in lines)


def task(words: str, *, is_done: bool, due: str = "") -> str:
    """`due` is a time as a program writes it."""
    day = f" 📅 {date:%Y-%m-%d}" if (date := date_of(due)) else ""
    return f"- [{'x' if is_done else ' '}] {plain(' '.join(words.split()))}{day}"


def fenced(code: str, language: str = "") -> str:
    fence = "`" * (max(map(len, ["``", *_BACKTICKS.findall(code)])) + 1)
    return "\n".join([fence + re.sub(r"[^\w+#.-]", "", language), code.strip("\n"), fence])


def titled(name: str, markdown: str) -> str:
    """A document that an assistant wrote, or a change to one, as a part of its turn."""
    return f"[{label(name)}]\n\n{markdown}" if name and markdown else markdown


def _merged(runs: Iterable[TextRun]) -> Iterator[TextRun]:
    """Neighbours of one style as one run, with white space collapsed as a browser does."""
    after_space = True
    for (styles, link), alike in groupby(runs, key=lambda run: ({"code"} & run.styles or run.styles, run.link)):
        text = _SPACES.sub(" ", "".join(run.text for run in alike))
        if text := text.removeprefix(" ") if after_space else text:
            after_space = text[-1].isspace()
            yield TextRun(text, frozenset(styles), link)


def _styled(runs: Iterable[TextRun]) -> str:
    pieces = [""]
    for text, styles, _ in runs:
        if "code" in styles and not pieces[-1].endswith("`"):
            pieces.append("\n".join(map(_code, text.split("\n"))))
            continue
        mark = "~~" if "strike" in styles else "**" * ("strong" in styles) + "*" * ("emphasis" in styles)
        # Marks count only against a letter, and those that touch other marks may be misread.
        words = _WORDS.search(text) if mark and "\n" not in text.strip() else None
        if words and (words.start() or not pieces[-1].endswith(("*", "~"))):
            before, after = text[: words.start()], text[words.end() :]
            pieces.append(f"{_plain(before)}{mark}{_plain(words[0])}{mark}{_plain(after)}")
        else:
            pieces.append(_plain(text))
    return "".join(pieces)


def _plain(text: str) -> str:
    for sign in _ALWAYS_MARKUP:
        text = text.replace(sign, f"\\{sign}")
    return _MAYBE_MARKUP.sub(r"\\\g<0>", text)


def _code(line: str) -> str:
    code = line.strip()
    # A bar would end a table's cell, and a long row of backticks would open a fence.
    if not code or "|" in code or "`" in code:
        return _plain(line)
    return line.replace(code, f"`{code}`", 1)
