"""AsciiDoc's markup within a paragraph, as runs."""

import re
from collections.abc import Iterator, Mapping
from html import unescape

from notetui.note import InlineKind
from notetui.sources.builder import TextRun

BUILT_IN = {"empty": "", "sp": " ", "nbsp": " ", "plus": "+", "vbar": "|", "startsb": "[", "endsb": "]", "cpp": "C++"}
_PLAIN = TextRun("")
_MAX_DEPTH = 4
_MAX_VALUE = 200
"""Of an attribute that is put in where it is named, so that a short text can't grow without bound."""

_INLINE = re.compile(
    r"\\(?P<escaped>[*_`#+{\[<|^~])"
    r"|\{(?P<attribute>[\w-]{1,50}+)\}"
    r"|(?<![\w:])(?P<url>(?:https?|ftp)://[^\s\[\]<>]{1,2000}+)(?:\[(?P<label>[^\[\]]{0,500}+)\])?"
    r"|(?P<macro>footnote|(?<!\w)(?:link|xref|mailto|image|kbd|btn|menu|pass|stem|latexmath|asciimath|anchor)):"
    r"(?P<target>[^\s\[\]:][^\s\[\]]{0,500}+)?\[(?P<words>(?:[^\[\]]|\[[^\[\]]{0,200}+\]){0,2000}+)\]"
    r"|<<(?P<reference>[^\s,<>][^,<>]{0,200}+)(?:, *+(?P<caption>[^<>]{1,500}+))?>>"
    r"|\[\[[\w:.-]{1,100}+\]\]"
    r"|(?:\[(?P<role>[\w. -]{1,50}+)\])?(?:(?P<twice>\*\*|__|``|##|(?<!\w)\+\+\+?)(?P<within>(?s:.){1,500}?)(?P=twice)"
    r"|(?<![\w;:}])(?P<once>[*_`#+])(?P<between>(?!\s|(?P=once))(?s:.){1,500}?)(?<!\s)(?P=once)(?!\w))"
    r"|(?P<shift>[~^])(?P<shifted>\w{1,20}+)(?P=shift)"
    r"|(?P<entity>&#?\w{1,10}+;)| \+$",
    re.MULTILINE,
)
_STYLES: dict[str, InlineKind] = {"*": "strong", "_": "emphasis", "`": "code", "#": "highlight"}


def runs_of(text: str, attributes: Mapping[str, str], outer: TextRun = _PLAIN, depth: int = 0) -> Iterator[TextRun]:
    """The runs hold as many line feeds as the text, so that its lines are kept."""
    at = 0
    for match in _INLINE.finditer(text) if depth < _MAX_DEPTH else ():
        if match.start() > at:
            yield outer._replace(text=text[at : match.start()])
        at = match.end()
        run, has_markup = _meaning(match, attributes, outer)
        yield from runs_of(run.text, attributes, run, depth + 1) if has_markup else [run]
        if lost := match[0].count("\n") - run.text.count("\n"):
            yield TextRun("\n" * lost)
    if at < len(text):
        yield outer._replace(text=text[at:])


def _meaning(match: re.Match[str], attributes: Mapping[str, str], outer: TextRun) -> tuple[TextRun, bool]:
    """What the match reads as, and whether that may hold more markup."""
    styles, link = outer.styles, outer.link
    if mark := match["twice"] or match["once"]:
        words = match["within"] or match["between"]
        if mark[0] == "+":
            return TextRun(words, styles, link), False
        if mark[0] == "`":
            return TextRun(words[1:-1] if words[0] == words[-1] == "+" else words, styles | {"code"}, link), False
        style = "strike" if "line-through" in (match["role"] or "") else _STYLES[mark[0]]
        return TextRun(words, styles | {style}, link), True
    if match["url"]:
        if match["label"]:
            return TextRun(match["label"].removesuffix("^"), styles, match["url"]), True
        return TextRun(match["url"], styles, link), False
    if match["macro"]:
        return _macro(match["macro"], match["target"] or "", match["words"], outer)
    if match["reference"]:
        file = match["reference"] if ".adoc" in match["reference"] else link
        return TextRun(match["caption"] or match["reference"], styles, file), False
    if match["attribute"]:
        value = attributes.get(match["attribute"].lower(), match[0])
        return TextRun(value if len(value) <= _MAX_VALUE else match[0], styles, link), False
    sign = match["escaped"] or match["shifted"] or unescape(match["entity"] or "").replace("\n", " ")
    return TextRun(sign, styles), False


def _macro(name: str, target: str, words: str, outer: TextRun) -> tuple[TextRun, bool]:
    if name in ("link", "xref", "mailto"):
        prefix = "mailto:" if name == "mailto" else "#" if name == "xref" and "." not in target else ""
        return TextRun(words.removesuffix("^") or target, outer.styles, prefix + target), bool(words)
    if name == "footnote":
        return TextRun(f" ({words})" if words else ""), True
    return outer._replace(text=f"{target} > {words}" if name == "menu" else words), False
