"""Markup out, words and code kept: what a model should read. Every token saved is time saved."""

import re

_TAG = r"#(?!\d+\b)[\w/-]+"
_MARKUP = re.compile(
    r"""(?=[`~!\[<h*#|=_{}-])(?:
      (?:```|~~~)[`~]*[\w+-]{0,20}                              # a fence and its language
    | `(?P<code>[^`\n]{1,500})`
    | !?\[\[(?:[^\[\]\n|]{1,2000}(?:\||\]\[))?(?P<page>[^\[\]\n]{1,300})\]\]
    | !?\[(?P<label>[^\[\]]{0,300})\]\([^\s()]{0,2000}(?:\([^\s()]{0,200}\)[^\s()]{0,200})?(?:\ "[^"\n]{0,200}")?\)
    | <?https?://[^\s>)\]]+>?
    | </?(?:a|b|i|p|br|hr|em|div|img|kbd|span|strong|details|summary|iframe|table|t[dhr])(?:\s[^<>]{0,1000})?/?>
    | (?<!\S)\#{1,6}(?=\s) | \#\+\w+:? | \*+ | \| | [-=_~]{3,} | ~~ | \{\{ | \}\}
    )""",
    re.VERBOSE,
)
_SIGN = re.compile(r"[`~\[<*#|=_{}]")
_LINE_MARK = re.compile(r"^[ \t]*(?:[-+>][ \t]+(?:\[[ xX]\] )?)+", re.MULTILINE)
# Tags that close a line label it rather than say something, so changing them changes no vector.
_CLOSING_TAGS = re.compile(rf"(?<!\S)(?=#\w)(?:(?>{_TAG})[ \t]*){{1,30}}+(?=$|\()", re.MULTILINE)


def plain(text: str) -> str:
    """The text on one line, without markup and link targets."""
    if "#" in text:
        text = _CLOSING_TAGS.sub("", text)
    # Most prose has no markup, and looking for a sign of it is ten times quicker than matching.
    if "- " in text or "+ " in text or "> " in text or "\t" in text:
        text = _LINE_MARK.sub("", text)
    if _SIGN.search(text) or "://" in text or "--" in text:
        text = _MARKUP.sub(_kept, text)
    return " ".join(text.split())


def _kept(match: re.Match[str]) -> str:
    if match.lastgroup == "label":
        return match["label"].replace("`", "")
    return match[match.lastgroup] if match.lastgroup else " "
