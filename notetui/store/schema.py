"""The fields of the text index. Notes and items have a tantivy index each, so that neither bends the other's BM25."""

import unicodedata
from binascii import b2a_base64
from collections.abc import Sequence
from datetime import date, datetime
from hashlib import blake2b
from typing import Literal

from tantivy import Schema, SchemaBuilder

from notetui.text.analyzer import analyze
from notetui.text.tokens import fold

Positional = Literal["content", "title", "headings", "tags", "properties", "initials"]
TextField = Literal[Positional, "all", "words", "joints", "facets", "symbols", "names", "foreign"]
Facet = Literal[
    "tag",
    "tagged",
    "kind",
    "type",
    "path",
    "in",
    "platform",
    "category",
    "has",
    "titled",
    "name",
    "like",
    "file link",
    "key",
    "task",
    "language",
]

BASIC = frozenset(("words", "joints", "facets", "symbols", "names", "foreign"))
"""The fields that know only whether a row has a term."""
ANY_NAME = "^"
"""A term that every note has in `names`, and how each whole name there begins."""
_LONGEST_NAME = 64

PART = "^"
"""Marks a part of a word in a positional field, so that no phrase takes it for a word."""

NAME_END = "$"
"""Stands before and after the letters of each name in `initials`."""

DEFINES = "defines:"
"""Begins the facets of an abbreviation that a note defines: the terms of one form, `=`, and the words of the other."""

CUT = "cut"
"""The facet of a note that has too many different terms, and so lacks some of its joints and parts."""

DAY = 86_400
"""In seconds."""

_LISTED = frozenset(("tag", "kind", "type", "platform", "category", "key", "language"))
_LONGEST_FACET = 2000


def _schema() -> Schema:
    builder = SchemaBuilder()
    for name in ("row", "note", "time"):
        builder.add_integer_field(name, indexed=name != "time", fast=name != "note")
    # Our analyzer has already made the terms. tantivy only splits them at the spaces.
    for name in ("content", "title", "headings", "tags", "properties", "initials"):
        builder.add_text_field(name, tokenizer_name="whitespace")
    builder.add_text_field("all", tokenizer_name="whitespace", index_option="freq")
    for name in sorted(BASIC - {"facets"}):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="basic")
    builder.add_text_field("facets", tokenizer_name="raw", index_option="basic")
    builder.add_bytes_field("stored", stored=True)
    return builder.build()


SCHEMA = _schema()


def facet(name: Facet, value: str) -> str:
    """The term that says that a row has this value, in any case and with accents composed or not."""
    if name == "titled":
        value = analyze(value).terms
    elif name == "tagged":  # for matching; `tag` keeps its accents, for listing
        value = fold(value)
    term = f"{name}:{caseless(value)}"
    if name in _LISTED:
        return term[:_LONGEST_FACET]
    # Paths and titles would be a tenth of the index, and nothing reads them back.
    return b2a_base64(blake2b(term.encode(), digest_size=6).digest(), newline=False).decode()


def whole_name(words: Sequence[str]) -> str:
    """A title, alias or file name as one term, which begins with the term of any of its beginnings."""
    return f"{ANY_NAME}{'_'.join(words)}"[:_LONGEST_NAME] + "_"


def caseless(text: str) -> str:
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text.encode("utf-8", "backslashreplace").decode()).lower()


def day_at(time: int) -> date:
    """The day of a time that `seconds` gave."""
    return date.fromordinal(time // DAY)


def seconds(time: date) -> int:
    """Local time as a number, without regard to the zone. A day stands for its start."""
    within = time.hour * 3600 + time.minute * 60 + time.second if isinstance(time, datetime) else 0
    return time.toordinal() * DAY + within
