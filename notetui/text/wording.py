"""A stretch of a note's prose as a model should read it. Every token saved is time saved."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from notetui.note import Item, Note, Span
from notetui.text.boilerplate import blanked

_TAG = r"#(?!\d+\b)[\w/-]+"
_NOISE = re.compile(
    r"(?=[-h=_~*#])(?:https?://[^\s>)\]]+"
    r"|[-=_~*]{4,}|(?<!-)---(?![->])"  # a drawn line
    # Tags that close a line label it rather than say something, so changing them changes no vector.
    rf"|(?P<tags>(?<!\S)(?=#\w)(?:(?>{_TAG})[ \t]*){{1,30}}+(?=$|\()))",
    re.MULTILINE,
)
_SIGNS = ("://", "#", "---", "====", "____", "~~~~", "****")


class Wording:
    def __init__(self, note: Note, without: Sequence[Span] = ()) -> None:
        self._note = note
        self.prose = blanked(note.prose, without) if without else note.prose
        self._is_noisy = _has_sign(self.prose)

    def of(self, start: int, end: int) -> str:
        """On one line, without bare addresses, drawn lines and closing tags. Inline code stays as it is written."""
        text = self.prose[start:end]
        if self._is_noisy and _has_sign(text):
            text = _NOISE.sub(lambda match: match[0] if self._is_kept(match, start + match.start()) else " ", text)
        text = text.strip()
        return text if text.isprintable() and "  " not in text else " ".join(text.split())

    def of_item(self, item: Item) -> str:
        return " ".join(_NOISE.sub(" ", item.text).split()) if item.kind != "relation" else item.text.replace("_", " ")

    def _is_kept(self, noise: re.Match[str], offset: int) -> bool:
        inlines = self._note.inlines
        at = bisect_right(inlines, offset, key=lambda inline: inline.start)
        kind = inlines[at - 1].kind if at and offset < inlines[at - 1].end else None
        return kind != "tag" if noise["tags"] else kind == "code"


def _has_sign(text: str) -> bool:
    # Most prose has none, and looking for one is ten times quicker than matching.
    return any(map(text.__contains__, _SIGNS))
