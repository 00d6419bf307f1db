"""An Excalidraw note: the words of a drawing, among the data from which it is drawn."""

import re

_NOTICE = re.compile(r"\A\s*+==.*+")
_PART = re.compile(r"^#{1,2} (Excalidraw Data|Text Elements|Element Links|Embedded [Ff]iles|Drawing)[ \t]*+$", re.M)
# An element's id follows its words, and stands before its link or its file.
_NOT_WORDS = {"Text Elements": r"\^[\w-]{8,21}[ \t]*+$", "Drawing": r".+"}
_ID_FIRST = r"^[\w-]{8,64}: "


def words_only(body: str) -> str:
    """The same lines, with only what the person wrote on them."""
    own, *parts = _PART.split(_NOTICE.sub(_emptied, body))
    kept = (
        re.sub(_NOT_WORDS.get(name, _ID_FIRST), "", text, flags=re.MULTILINE)
        for name, text in zip(parts[::2], parts[1::2], strict=True)
    )
    return re.sub(r"(?m)^%%[ \t]*+$", "", "".join([own, *kept]))


def _emptied(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
