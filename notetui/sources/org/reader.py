"""An Org file as a note."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from notetui.note import Item
from notetui.sources import references
from notetui.sources.decoding import label, text_of
from notetui.sources.draft import Draft
from notetui.sources.markdown.front_matter import MAX_CHARACTERS, MAX_PROPERTIES, ListedValue
from notetui.sources.markdown.items import relation
from notetui.sources.metadata import MAX_ITEMS, bounded
from notetui.sources.org.inlines import plain
from notetui.sources.org.outline import Outline
from notetui.sources.records import Record
from notetui.sources.source import Source
from notetui.sources.text_note import Metadata

_QUOTED_OR_WORD = re.compile(r'"([^"]*)"|(\S+)')
# These describe the table or block below them, not the note.
_AFFILIATED = ("name", "results", "tblfm", "header", "attr_html", "attr_latex", "attr_org")


def read(source: Source) -> Iterator[Record]:
    text = text_of(source)
    outline = Outline(text, source.path)
    references.resolve(outline.draft, source)
    metadata = Metadata(list(bounded(_properties(outline.fields), MAX_PROPERTIES, "properties", source)))
    metadata.values |= _meant(metadata, outline)
    outline.draft.items = bounded(_relations(outline.draft), MAX_ITEMS, "links", source)
    yield metadata.record(text, outline.draft, "org", source)


def _meant(own: Metadata, outline: Outline) -> dict[str, list[str]]:
    # Logseq tags a page with `#+tags: a, b`. In Emacs the keyword offers a menu, as in `work(w) home(h)`.
    is_menu = any(sign in value for value in own.all("tags") for sign in "({@")
    meant: dict[str, Iterable[str]] = {
        "title": [plain(label(" ".join(own.all("title"))))],
        "tags": [*own.all("filetags", "roam_tags"), *([] if is_menu else own.names("tags")), *outline.tags],
        "aliases": chain(own.all("roam_aliases", "roam_alias"), *map(_words, outline.aliases)),
        "id": outline.ids,
    }
    return {key: list(map(ListedValue, values)) for key, values in meant.items()}


def _properties(fields: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for name, written in fields:
        key, value = label(name.lower()), label(written, MAX_CHARACTERS)
        if key == "filetags":
            yield from ((key, tag) for tag in value.replace(":", " ").split())
        elif key in ("roam_aliases", "roam_alias", "roam_tags"):
            yield from ((key, word) for word in _words(value))
        elif key not in _AFFILIATED:
            yield key, value


def _words(value: str) -> list[ListedValue]:
    return [ListedValue(quoted or word) for quoted, word in _QUOTED_OR_WORD.findall(value)]


def _relations(draft: Draft) -> Iterator[Item]:
    seen = set()
    for _, start, end, target in sorted(draft.wiki_links, key=lambda link: link.start):
        if target.casefold() not in seen:
            seen.add(target.casefold())
            item = relation(start, end, target)
            # An id says nothing to a reader or a search; the label does.
            words = label(draft.prose[start:end]) if target.startswith("id:") else ""
            yield item._replace(text=f"{item.relation} {words}") if words else item
