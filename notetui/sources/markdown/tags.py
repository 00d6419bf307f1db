"""Inline #tags."""

import re
from collections.abc import Iterator

from notetui.note import Inline

# `\w` leaves out emoji, joiners, and the combining marks that decomposed accents and many scripts need.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0eff\u3099\u309a"
_EMOJI = "\u200c\u200d\u20e3\u231a-\u23ff\u25aa-\u27bf\u2b05-\u2b55\ufe0f\U0001f000-\U0001faff\U000e0020-\U000e007f"
_BEFORE = r"\s(*,，（。！？、；：「『」』）\u060c\u061b\u061f"
_TAG = re.compile(rf"#(?<![^{_BEFORE}]#)(?<!\]\(#)(?!\ufe0f)([\w/{_MARKS}{_EMOJI}-]{{1,100}}+)(?![\w(=])")
# Only the long forms: `#b12` and `#d20` are likelier tags than colours.
_COLOUR = re.compile(r"(?=[a-f]*\d)(?:[\da-f]{6}|[\da-f]{8})|(?:([a-f])\1){3,4}", re.IGNORECASE)


def inline_tags(masked: str) -> Iterator[Inline]:
    """The tags of a prose whose code and links are masked."""
    for match in _TAG.finditer(masked) if "#" in masked else ():
        word = match[1].rstrip("/-")
        if word.strip("/_-") and not word.isdigit() and not _COLOUR.fullmatch(word):
            yield Inline("tag", match.start(), match.start(1) + len(word), word)
