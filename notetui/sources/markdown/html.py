"""HTML among Markdown: which angle brackets are tags, and what a tag leaves to be read."""

import re
from functools import lru_cache
from html import unescape

from notetui.note import InlineKind

STYLES: dict[str, InlineKind] = {
    **dict.fromkeys(("b", "strong"), "strong"),
    **dict.fromkeys(("i", "em", "cite", "u", "ins"), "emphasis"),
    **dict.fromkeys(("s", "del", "strike"), "strike"),
    **dict.fromkeys(("code", "kbd", "samp", "tt", "pre", "script", "style"), "code"),
    "mark": "highlight",
    "a": "link",
}
IN_A_WORD = frozenset((*STYLES, "span", "font", "sub", "sup", "small", "big", "abbr", "q", "var", "time", "wbr"))
_NEVER_CLOSED = frozenset(("br", "hr", "wbr", "p", "li", "td", "tr", "div"))
_ELEMENTS = re.compile(
    r"h[1-6r]|t(?:able|head|body|foot|[dhr])|[uod]l|d[td]|p|li|br|div|img|details|summary|center|blockquote|section"
    r"|article|aside|header|footer|nav|main|figure|(?:fig)?caption|col(?:group)?|iframe|video|audio|source|picture"
    r"|embed|object|input|label|button|form|select|option|svg|path|g|rect|circle|line|poly(?:line|gon)|ruby|r[tp]"
    r"|html|head|body|meta|link|title"
)
_NAME = re.compile(r"<(/?)([a-zA-Z][a-zA-Z\d]*+)(?=[\s/>])")
_ATTRIBUTE = re.compile(r"""\s(href|src|alt|title)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]++))""", re.IGNORECASE)
_RAW_START = re.compile(r"\s*+<(pre|script|style|textarea)\b[^<>]*+>(?:<code\b[^<>]*+>)?", re.IGNORECASE)
_INNER_TAG = re.compile(r"</?(?:code|span|b|i|em|strong|a|samp|kbd)\b[^<>\n]*+>", re.IGNORECASE)


def name_of(written: str, text: str) -> str:
    """Of a tag's element. Empty for what only looks like a tag of `text`, as in `List<String>` or `<path>`."""
    if not (match := _NAME.match(written)):
        return ""
    name = match[2].lower()
    is_known = name in IN_A_WORD or _ELEMENTS.fullmatch(name)
    return name if is_known and (match[1] or "=" in written or name in _NEVER_CLOSED or name in _closed(text)) else ""


def attributes_of(tag: str) -> dict[str, str]:
    """Those that hold words or an address."""
    return {each[1].lower(): _unescaped(each[2] or each[3] or each[4] or "") for each in _ATTRIBUTE.finditer(tag)}


@lru_cache(1)
def _closed(text: str) -> frozenset[str]:
    return frozenset(name.lower() for name in re.findall(r"</(\w+)", text))


def code_of(block: str) -> str | None:
    """The content of a block that is one `pre`, `script` or `style` element, on the lines that it had."""
    opening = _RAW_START.match(block)
    if not opening or not block.rstrip().lower().endswith(closing := f"</{opening[1].lower()}>"):
        return None
    code = "\n" * opening[0].count("\n") + block.rstrip()[opening.end() : -len(closing)]
    return _unescaped(_INNER_TAG.sub("", code)) if closing == "</pre>" else code


def comment_of(written: str) -> str | None:
    whole = written.strip()
    is_one = whole.startswith("<!--") and whole.find("-->") == len(whole) - 3
    return whole[4:-3].strip(" ") if is_one else None


def _unescaped(text: str) -> str:
    return "\n".join(unescape(line).replace("\n", " ") for line in text.split("\n"))
