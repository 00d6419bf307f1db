"""Files too large to hold: their text in pieces, and the entries of JSON one at a time.

Any field of an entry may be missing or of another type, so the `as_` functions give an empty value instead.
"""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from notetui.sources.source import MB, Source, Unreadable, too_large

Fields = dict[str, Any]
"""A JSON object, with its keys in lower case."""

CHUNK = MB // 2
MAX_ENTRY = 64 * MB
MAX_VALUES = 2_000_000
_HEAD = 64 * 1024
_MAX_FALSE_STARTS = 100

_STRAY_BYTES = re.compile("[\udc80-\udcff]+")
_WRAPPER = re.compile(r'\{[^\[]*?"conversations"\s*+:\s*+\[', re.IGNORECASE)
_NEXT = re.compile(r"[^\s,]")
_END = re.compile(r"\]\s*+\Z")
_OBJECT = re.compile(r'\{\s*+"\w++"\s*+:')
_PICTURE = re.compile(r"(?<![A-Za-z\d+/])([A-Za-z\d+/]{250})[A-Za-z\d+/]{750,}+")


def as_text(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def as_number(value: object) -> float:
    with suppress(ValueError):
        return float(as_text(value))
    return 0.0


def as_dict(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_dicts(value: object) -> list[Fields]:
    """The objects of a list."""
    return [entry for entry in as_list(value) if isinstance(entry, dict)]


def head_of(source: Source) -> str:
    """The opening of a file, from which its shape is told."""
    with source.open() as file:
        head = file.read(_HEAD)
    return head.decode(json.detect_encoding(head), "replace").lstrip("\ufeff").lstrip()


def pieces_of(source: Source) -> Iterator[str]:
    def guessed(stray: re.Match[str]) -> str:
        source.warn("not valid UTF-8, so some bytes were read as Windows-1252, which is a guess; save it as UTF-8")
        return stray[0].encode(errors="surrogateescape").decode("cp1252", "replace")

    with source.open() as file:
        data = file.read(CHUNK)
        encoding = json.detect_encoding(data)
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape" if "-8" in encoding else "replace")
        while data:
            text = decoder.decode(data)
            yield text if text.isascii() else _STRAY_BYTES.sub(guessed, text.lstrip("\ufeff"))
            data = file.read(CHUNK)


def entries(source: Source, is_entry: Callable[[object], object]) -> Iterator[object]:
    """Each entry of a list, or each object. After damage, it goes on at the next object that `is_entry`."""
    json_text = _JsonText(pieces_of(source))
    is_list = json_text.find(_NEXT) in ("[", "")  # An empty file is a list that was cut short.
    wrapper = _WRAPPER.match(json_text.text, json_text.at, _HEAD)
    json_text.at = wrapper.end() if wrapper else json_text.at + is_list
    while (sign := json_text.find(_NEXT)) or is_list or wrapper:
        if sign == "]" and (wrapper or _END.match(json_text.text, json_text.at)):
            return
        try:
            entry = json_text.value()
        except Unreadable as error:
            source.warn(str(error))
            if not (entry := json_text.next_whole(is_entry)):
                return
        yield entry


def file_object(source: Source, limit: int, what: str) -> Fields:
    """The one object of a file of at most `limit` bytes, with its pictures cut short."""
    source.check_size(limit, what)
    json_text = _JsonText(_PICTURE.sub(r"\1", piece) for piece in pieces_of(source))
    if json_text.find(_NEXT) != "{":
        raise Unreadable(f"not {what}")
    return as_dict(json_text.value())


def _lowered(fields: Fields) -> Fields:
    return fields if "".join(fields).islower() else {key.lower(): value for key, value in fields.items()}


# Not strict, since people who edit these files leave line breaks inside strings.
DECODER = json.JSONDecoder(strict=False, object_hook=_lowered)


def parsed(text: str) -> object:
    """None if it is not whole JSON."""
    with suppress(ValueError, RecursionError):
        return DECODER.decode(text)
    return None


class _JsonText:
    """As much of a file as the value at hand needs."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self.text, self.at = "", 0
        self._pieces, self._lines = pieces, 0

    def find(self, pattern: re.Pattern[str]) -> str:
        """Go to the next match. Empty at the end of the file."""
        while not (match := pattern.search(self.text, self.at)):
            self.at = max(self.at, len(self.text) - 200)
            if not self._read_on():
                return ""
        self.at = match.start()
        return match[0]

    def value(self) -> object:
        while True:
            try:
                value, self.at = DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                is_short = error.pos > len(self.text) - 20 or error.msg.startswith("Unterminated")
                if is_short and (len(self.text) - self.at >= MAX_ENTRY or self.text.count(",", self.at) > MAX_VALUES):
                    raise too_large(MAX_ENTRY, f"one entry, or of {MAX_VALUES:,} values") from error
                line = self._lines + error.lineno
                if not (is_short and self._read_on()):
                    raise Unreadable(f"the JSON is cut short or damaged at line {line}; export it again") from error
            except (ValueError, RecursionError) as error:
                raise Unreadable("the JSON is nested too deeply, or holds an enormous number") from error
            else:
                return value

    def next_whole(self, is_entry: Callable[[object], object]) -> object:
        """Past the parts of a damaged entry. None if no other follows."""
        for _ in range(_MAX_FALSE_STARTS):
            self.at += 1
            with suppress(Unreadable):
                while self.find(_OBJECT):
                    if is_entry(value := self.value()):
                        return value
                return None
        return None

    def _read_on(self) -> bool:
        """What is held doubles, so that a long value is parsed only a few times over."""
        self._lines += self.text.count("\n", 0, self.at)
        held = self.text[self.at :]
        self.text, self.at = "".join([held, *islice(self._pieces, max(len(held) // CHUNK, 1))]), 0
        return len(self.text) > len(held)
