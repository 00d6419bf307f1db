"""A note's names, tags and other lists: how they are parted, cleaned and bounded."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from notetui.sources.decoding import PLACEHOLDER, label, readable
from notetui.sources.source import Source

T = TypeVar("T")

MAX_TAGS = 1000
MAX_ITEMS = 20_000
MAX_TAG_LENGTH = 100

_AT_COMMAS = re.compile(r"#?\[\[[^\[\]]*+\]\]|#[^,，\s]+|[^,，\s](?:[^,，\s]|\s(?!#|\[\[))*")
DENOTE = re.compile(r"\d{8}T\d{6}(?:==[^-_]+)?(?:--(?P<title>.+?))?(?:__(?P<tags>.+))?")


def at_commas(value: str) -> list[str]:
    """The parts of `one, two words [[a, link]] #tag`."""
    return [part.strip() for part in _AT_COMMAS.findall(value)]


def keywords(lists: Iterable[str]) -> list[str]:
    """Of a document, which parts them by commas or semicolons."""
    return [word for words in lists for word in re.split("[,;]", words)]


def is_placeholder(text: str) -> bool:
    """Whether nothing is left of it once a template's variables are taken out."""
    rest, variables = PLACEHOLDER.subn("", text)
    return variables > 0 and not any(map(str.isalnum, rest))


def unlinked(value: str) -> str:
    inner = value.removeprefix("#")
    return inner[2:-2] if inner.startswith("[[") and inner.find("]]") == len(inner) - 2 else value


def name_title(stem: str) -> str:
    if (named := DENOTE.fullmatch(stem)) and named["title"]:
        stem = named["title"].replace("-", " ")
    return label(readable(stem)) or "Untitled"


def tags_of(names: Iterable[str], source: Source) -> tuple[str, ...]:
    return distinct((label(name.strip().lstrip("#"), MAX_TAG_LENGTH) for name in names), MAX_TAGS, "tags", source)


def distinct(names: Iterable[str], limit: int, what: str, source: Source) -> tuple[str, ...]:
    """The first spelling of each name, in order, without regard to case."""
    seen: dict[str, str] = {}
    for name in filter(None, names):
        seen.setdefault(name.casefold(), name)
        if len(seen) > limit:
            break
    return bounded(seen.values(), limit, what, source) if seen else ()


def bounded(things: Iterable[T], limit: int, what: str, source: Source) -> tuple[T, ...]:
    kept = tuple(islice(things, limit + 1))
    if len(kept) > limit:
        source.warn(f"more than {limit:,} {what}; the rest are searched as plain text")
    return kept[:limit]
