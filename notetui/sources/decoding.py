"""Bytes to text that is safe to store and show."""

import codecs
import re
from unicodedata import normalize

from notetui.sources.blobs import without_blobs
from notetui.sources.source import Source, Unreadable

MAX_LABEL = 500

# The little-endian UTF-32 mark starts with the UTF-16 one, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 8192
_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f]")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;:]{0,40}+[mK]")
_UNDECODED_WORD = re.compile("[\udc80-\udcff]{4,}")
_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}


def text_of(source: Source) -> str:
    return tidy(decode(source.note_bytes(), source))


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if a file that starts so is in one of them."""
    if head.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0")):
        return next((encoding for mark, encoding in _MARKS if head.startswith(mark)), None)
    if b"\0" in head:
        # Without a mark, UTF-16 shows by the zero that goes with each Latin letter.
        even, odd = head[:_SAMPLE:2].count(0), head[1:_SAMPLE:2].count(0)
        if max(even, odd) > min(len(head), _SAMPLE) / 4 + 10 * min(even, odd):
            return "utf-16-le" if odd > even else "utf-16-be"
    return None


def decode(data: bytes, source: Source) -> str:
    if encoding := wide_encoding(data[:_SAMPLE]):
        text = data.decode(encoding, "replace")
        if "\ufffd" in text:
            source.warn(f"some bytes are not valid {encoding[:6].upper()} and were replaced")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode("utf-8", "surrogateescape")
            _refuse_binary(text)
            # Western words have an accent here and there; whole words of high bytes are another code page.
            if len(_UNDECODED_WORD.findall(text, 0, _SAMPLE)) >= 2:
                source.warn("not UTF-8, UTF-16 or Windows-1252, so some letters are wrong; save it as UTF-8")
            return as_windows(text)
    if "\0" in text:
        _refuse_binary(text)
    return text


def as_windows(text: str) -> str:
    """Read the bytes that were not UTF-8 as Windows-1252, which also mends a file edited in both."""
    return text.translate(_WINDOWS)


def _refuse_binary(text: str) -> None:
    # A crash can leave zeros after good text.
    sample = text[:_SAMPLE].rstrip("\0")
    if not sample or len(_CONTROL.findall(sample)) > 2 + len(sample) / 20:
        raise Unreadable("binary data, not text")


def tidy(text: str) -> str:
    """With LF line ends, and without a byte order mark, NULs, colour codes, lone surrogates or encoded runs."""
    if "\0" in text:
        text = text.replace("\0", "")
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return without_blobs(_encodable(text.lstrip("\ufeff")))


def label(text: str, limit: int = MAX_LABEL) -> str:
    """One composed line of bounded length, as a title, tag or link target should be."""
    text = " ".join(text[: limit * 2].replace("\0", "").split())
    if not text.isascii():
        text = normalize("NFC", _encodable(text))
    return text[:limit].rstrip()


def _encodable(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text
