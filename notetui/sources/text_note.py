"""What the properties and the file's name of a hand-written note say about it, in whatever syntax they were written."""

import re
from typing import Literal

from notetui.sources.decoding import PLACEHOLDER, label
from notetui.sources.draft import Draft
from notetui.sources.markdown import logseq
from notetui.sources.markdown.front_matter import ListedValue, Properties
from notetui.sources.metadata import DENOTE, at_commas, is_placeholder, unlinked
from notetui.sources.records import Record
from notetui.sources.source import Source

_Format = Literal["markdown", "org", "text"]

_AT_SPACES = re.compile(r"(?:\[\[[^\[\]]*+\]\]|[^,，;\s])+")
_QUOTED = re.compile(r"""(["'])(.{1,500}?)\1(?=\s*+[,\]])""")
_DATE_KEYS = (
    *("date", "created", "datecreated", "createdat", "creationdate", "createddate", "createdon", "createdtime"),
    *("publishdate", "pubdate"),
)
"""The likeliest to be the note's date first."""
_WORD_BREAK = re.compile("[-_ ]")
# Zettlr's and The Archive's, Denote's, and obsidian.nvim's.
_ID_IN_NAME = re.compile(r"(?:\d{8}T\d{6}|\d{10}-[A-Z]{4}|\d{10,14})(?![^\W_])")


class Metadata:
    def __init__(self, properties: Properties) -> None:
        self.values: dict[str, list[str]] = {}
        """By the keys of front matter. A format that has keys of its own adds what those mean."""
        for key, value in properties:
            self.values.setdefault(key, []).append(value)
        self._as_written = [(key, str(value)) for key, values in self.values.items() for value in values]

    def record(self, text: str, draft: Draft, format: _Format, source: Source) -> Record:
        record = _named(text, draft, format, source)
        if not self.values:
            return record
        ids = (label(each) for each in self.all("id", "identifier", "uid") if not is_placeholder(each))
        keys = {_WORD_BREAK.sub("", key): key for key in reversed(self.values)}
        return record._replace(
            title=self.first("title"),
            dates=self.all(*(keys[key] for key in _DATE_KEYS if key in keys)),
            tags=[*self.names("tags", "tag", split_at_spaces=True), *self.names("keywords"), *record.tags],
            aliases=self.names("aliases", "alias"),
            front_matter=self._as_written,
            handles=[self.first("permalink").strip("/"), *(f"id:{id}" for id in ids if id), *record.handles],
            type=self.first("type") or "note",
        )

    def all(self, *keys: str) -> list[str]:
        return [value for key in keys for value in self.values.get(key, ())]

    def first(self, key: str) -> str:
        """Empty if there is none, or only a template's placeholder."""
        value = self.values.get(key, [""])[0]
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


def _named(text: str, draft: Draft, format: _Format, source: Source) -> Record:
    """With what its file's name says: Denote's tags, an id, and what Logseq calls the page."""
    stem = source.stem
    name, denote, id = logseq.page_name(stem), DENOTE.fullmatch(stem), _ID_IN_NAME.match(stem)
    handles = [f"id:{id[0]}" if id else "", label(name) if name != stem else logseq.journal_name(stem, source.path)]
    tags = denote["tags"].split("_") if denote and denote["tags"] else ()
    name = name.removesuffix(".excalidraw")
    return Record(text=text, draft=draft, name=name, tags=tags, handles=handles, format=format)
