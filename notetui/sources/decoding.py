"""Bytes to text that is safe to store and show."""

import logging
import os
import re
import string
from typing import TYPE_CHECKING
from unicodedata import normalize

from notetui.sources.source import Source, Unreadable

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

MAX_LABEL = 500
PLACEHOLDER = re.compile(
    r"\{\{[^{}]*+\}\}|<%(?:[^%<]|%(?!>)|<(?!%))*+%>|\{%[^%]*+%\}|\$\{[^{}]*+\}|\$(?:FOAM|CURRENT)_\w+"
)
"""A template's variable."""

# One short note in seven with a Windows curly quote would be taken for one of these, which are long out of use.
_UNLIKELY = ("macroman", "maclatin2", "maciceland", "cp437", "cp850", "cp852", "cp862", "cp864", "iso8859-3")
_SURROGATE = re.compile("[\ud800-\udfff]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;:]{0,40}+[mK]")

_LONG_RUN = 200  # A SHA-512 digest in hex is 128 long, and stays.
_WRAPPED_LINE = 60
_LONGEST_URL = 2000

_ALPHABET = (string.ascii_letters + string.digits + "+/=_-").encode()
_SHAPES = bytes(ord("a") if byte in _ALPHABET else ord(" ") for byte in range(256))
_DATA_URI = re.compile(
    r"data:(?:[\w.+-]{1,40}/[\w.+-]{1,80})?(?:;[\w=.-]{1,40}){0,4};base64,[A-Za-z0-9+/=%_-]+"
    r"|data:[\w.+-]{1,40}/[\w.+-]{1,80}(?:;[\w=.-]{1,40}){0,4},[!#-&*-;=?-~]{100,}"
)
_RUN = re.compile(rf"(?<![\w+/=-])[\w+/=-]{{{_LONG_RUN},}}", re.ASCII)
_URL_SO_FAR = re.compile(r"://[!-~]*")
_WRAPPED = re.compile(
    r"^[ \t]*+[A-Za-z0-9+/]{60,199}+\n(?:[ \t]*+[A-Za-z0-9+/]{60,199}+={0,2}$\n?){2,1000}"
    r"(?:[ \t]*+[A-Za-z0-9+/]++={1,2}$)?",
    re.MULTILINE,
)

# What the library would log is reported as the file's problem.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def text_of(source: Source) -> str:
    return tidy(decode(source.note_bytes(), source))


def decode(data: bytes, source: Source | None = None) -> str:
    """`source` is told if the encoding had to be guessed."""
    found = _decoded(data)
    text = found.unicode_markup or ""
    # A crash can leave zeros after good text, but no text is full of them.
    kept = text.rstrip("\0")
    if text and (found.contains_replacement_characters or not kept or kept.count("\0") > 1 + len(kept) / 100):
        raise Unreadable("not text in any known encoding; save it as UTF-8")
    if source and found.original_encoding not in ("utf-8", found.detector.sniffed_encoding):
        source.warn(f"not valid UTF-8, so it was read as {found.original_encoding}, which is a guess; save it as UTF-8")
    return text


def readable(name: str) -> str:
    """A file's name that is not UTF-8 arrives with its bytes escaped."""
    is_escaped = not name.isascii() and _SURROGATE.search(name)
    return _decoded(os.fsencode(name)).unicode_markup or name if is_escaped else name


def _decoded(data: bytes) -> "UnicodeDammit":
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8"], exclude_encodings=_UNLIKELY)


def tidy(text: str) -> str:
    """With LF line ends, and without a byte order mark, NULs, colour codes, lone surrogates or encoded runs."""
    text = _showable(text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _without_blobs(text.lstrip("\ufeff"))


def label(text: str, limit: int = MAX_LABEL) -> str:
    """One composed line of bounded length, as a title, tag or link target should be."""
    return normalize("NFC", " ".join(_showable(text[: limit * 2]).split()))[:limit].rstrip()


def _showable(text: str) -> str:
    text = text.replace("\0", "")
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def _without_blobs(text: str) -> str:
    """Nobody searches for encoded runs. The lines round them stay where they are."""
    if "data:" in text:
        text = _DATA_URI.sub("", text)
    # Far quicker than a pattern at telling that an ordinary note has no long run.
    shapes = text.encode().translate(_SHAPES)
    if b"a" * _WRAPPED_LINE not in shapes:
        return text
    if b"a" * _WRAPPED_LINE + b" " + b"a" * _WRAPPED_LINE in shapes or b"a" * _WRAPPED_LINE + b"  " in shapes:
        text = _WRAPPED.sub(_drop_lines, text)
    if b"a" * _LONG_RUN in shapes:
        text = _RUN.sub(_drop_run, text)
    return text


def _drop_lines(match: re.Match[str]) -> str:
    block = match[0]
    first, second, _ = block.split(None, 2)
    # A column of hashes has one case, and a column of paths is ragged.
    is_base64 = len(first) == len(second) and first not in (first.lower(), first.upper())
    return "\n" * block.count("\n") if is_base64 else block


def _drop_run(match: re.Match[str]) -> str:
    run = match[0]
    is_words_or_rule = sum(map(run.count, "-_/=+")) > len(run) / 10
    return run if is_words_or_rule or _is_in_url(match) else ""


def _is_in_url(match: re.Match[str]) -> bool:
    scheme = match.string.rfind("://", max(0, match.end() - _LONGEST_URL), match.end())
    return scheme >= 0 and _URL_SO_FAR.fullmatch(match.string, scheme, match.end()) is not None
