"""What a note's properties say about it, in whatever syntax they were written."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import TypeVar

from notetui.sources.decoding import PLACEHOLDER, label, readable
from notetui.sources.markdown.front_matter import ListedValue, Properties
from notetui.sources.source import Source

T = TypeVar("T")

MAX_TAGS = 1000
MAX_ITEMS = 20_000
MAX_TAG_LENGTH = 100

_AT_COMMAS = re.compile(r"#?\[\[[^\[\]]*+\]\]|#[^,，\s]+|[^,，\s](?:[^,，\s]|\s(?!#|\[\[))*")
_AT_SPACES = re.compile(r"(?:\[\[[^\[\]]*+\]\]|[^,，;\s])+")
_QUOTED = re.compile(r"""(["'])(.{1,500}?)\1(?=\s*+[,\]])""")
_DATE_KEYS = (
    *("date", "created", "datecreated", "createdat", "creationdate", "createddate", "createdon", "createdtime"),
    *("publishdate", "pubdate"),
)
_WORD_BREAK = re.compile("[-_ ]")
# Zettlr's and The Archive's, Denote's, and obsidian.nvim's.
_ID_IN_NAME = re.compile(r"(?:\d{8}T\d{6}|\d{10}-[A-Z]{4}|\d{10,14})(?![^\W_])")
_DENOTE = re.compile(r"\d{8}T\d{6}(?:==[^-_]+)?(?:--(?P<title>.+?))?(?:__(?P<tags>.+))?")


class Metadata:
    def __init__(self, properties: Properties, meant: Properties | None = None) -> None:
        """`meant` is what they say in the keys of front matter, where a format has keys of its own."""
        self.properties = tuple((key, str(value)) for key, values in _by_key(properties).items() for value in values)
        self._values = _by_key(properties if meant is None else meant)

    def all(self, *keys: str) -> list[str]:
        return [value for key in keys for value in self._values.get(key, ())] if self._values else []

    def first(self, key: str) -> str:
        """Empty if there is none, or only a template's placeholder."""
        value = self._values.get(key, [""])[0]
        return "" if not value or is_placeholder(value) else label(unlinked(value))

    def names(self, *keys: str, split_at_spaces: bool = False) -> list[str]:
        """The values of a list, or the parts of a single string."""
        names, values = [], self.all(*keys)
        # Some programs save a list as JSON in a string, and others then split that at its commas.
        if values and values[0].startswith(('["', "['")):
            return [name for _, name in _QUOTED.findall(",".join(values))]
        for value in values:
            parts = [value]
            if not isinstance(value, ListedValue):
                string = PLACEHOLDER.sub("", value)
                parts = _AT_SPACES.findall(string) if split_at_spaces else at_commas(string)
            names += [unlinked(part.strip()) for part in parts if not is_placeholder(part)]
        return names

    def dates(self) -> list[str]:
        """The likeliest to be the note's date first."""
        keys = {_WORD_BREAK.sub("", key): key for key in reversed(self._values)}
        return self.all(*(keys[key] for key in _DATE_KEYS if key in keys))

    def tags(self, stem: str) -> list[str]:
        """With pandoc's keywords, and those that Denote puts in a file's name."""
        in_name = named["tags"] if (named := _DENOTE.fullmatch(stem)) else None
        return [*self.names("tags", "tag", split_at_spaces=True), *self.names("keywords"), *(in_name or "").split("_")]

    def ids(self, stem: str) -> list[str]:
        """As in `Note.handles`."""
        in_name = _ID_IN_NAME.match(stem)
        ids = [
            *(label(each) for each in self.all("id", "identifier", "uid") if not is_placeholder(each)),
            in_name and in_name[0],
        ]
        return [f"id:{each}" for each in dict.fromkeys(ids) if each]


def _by_key(properties: Properties) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for key, value in properties:
        found.setdefault(key, []).append(value)
    return found


def at_commas(value: str) -> list[str]:
    """The parts of `one, two words [[a, link]] #tag`."""
    return [part.strip() for part in _AT_COMMAS.findall(value)]


def is_placeholder(text: str) -> bool:
    """Whether nothing is left of it once a template's variables are taken out."""
    rest, variables = PLACEHOLDER.subn("", text)
    return variables > 0 and not any(map(str.isalnum, rest))


def unlinked(value: str) -> str:
    inner = value.removeprefix("#")
    return inner[2:-2] if inner.startswith("[[") and inner.find("]]") == len(inner) - 2 else value


def name_title(stem: str) -> str:
    if (named := _DENOTE.fullmatch(stem)) and named["title"]:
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
