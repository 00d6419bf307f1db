"""A note as tantivy's documents, and back."""

import json
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from tantivy import Document

from notetui.note import Item, Note, Section, Span
from notetui.store.catalogue import ITEM_BITS
from notetui.store.schema import PART, Positional, facet, seconds
from notetui.text.analyzer import Analysis, analyze

_SAID_ELSEWHERE = frozenset(("title", "tag", "tags", "alias", "aliases", "filetags"))
_RAW = -15
"""Deflate without a header. It packs prose tighter than tantivy's own LZ4."""
_LISTS = ("tags", "aliases", "links", "handles")
_FIELDS = tuple(Note.__dataclass_fields__)
_PAIRS = ("properties", "hidden")


class Stored(NamedTuple):
    note: Note
    passages: list[Span]


def encoded(note: Note) -> bytes:
    """The note's fields that are set, as a line of JSON, then its text."""
    implied = {"text": note.text, "id": note.path, "format": "markdown", "type": "note"}
    fields = {name: value for name in _FIELDS if (value := getattr(note, name)) and value != implied.get(name)}
    head = json.dumps({**fields, "date": note.date.isoformat()}, ensure_ascii=False, separators=(",", ":"))
    return f"{head}\n{note.text}".encode("utf-8", "surrogatepass")


def decoded(data: bytes) -> Stored:
    spans, head, text = zlib.decompress(data, _RAW).decode("utf-8", "surrogatepass").split("\n", 2)
    fields = {"title": "", **json.loads(head), "text": text}
    fields.setdefault("id", fields["path"])
    fields["date"] = datetime.fromisoformat(fields["date"])
    fields |= {name: tuple(fields[name]) for name in _LISTS if name in fields}
    fields |= {name: tuple(map(tuple, fields[name])) for name in _PAIRS if name in fields}
    fields["sections"] = tuple(Section(*each) for each in fields.get("sections", ()))
    fields["items"] = tuple(Item(*each)._replace(tags=tuple(each[6])) for each in fields.get("items", ()))
    return Stored(Note(**fields), [(start, end) for start, end in json.loads(spans)])


def note_document(number: int, note: Note, data: bytes, passages: list[Span]) -> Document:
    document = _document(number, 0, note)
    spans = json.dumps(passages, separators=(",", ":")).encode()
    document.add_bytes("stored", zlib.compress(b"%s\n%s" % (spans, data), 4, _RAW))
    titles = _add(document, "title", (note.title, *note.aliases))
    searched = [*titles, *_add(document, "tags", note.tags), *_add(document, "content", [note.prose])]
    _add(document, "headings", [section.heading for section in note.sections if note.format != "pdf"])
    if note.format != "conversation":
        # A key of several words is more likely a sentence with a colon in it.
        pairs = ((key, value) for key, value in note.properties if key not in _SAID_ELSEWHERE)
        values = [f"{key} {value}" if " " in key else value for key, value in pairs]
        searched += _add(document, "properties", values)
    if note.stem and analyze(note.stem).terms != titles[0].terms:
        [name] = _add(document, "properties", [note.stem])
        # A name that repeats the title's words must not count them twice.
        known = set(titles[0].terms.split())
        searched.append(name._replace(terms=" ".join(term for term in name.terms.split() if term not in known)))
    _add_all(document, searched)
    for term in set(_facets(note)):
        document.add_text("facets", term)
    return document


def item_documents(number: int, note: Note) -> Iterator[Document]:
    for n, item in enumerate(note.items, 1):
        document = _document(number, n, note)
        content = _add(document, "content", filter(None, (item.text, item.context)))
        _add_all(document, [*content, *_add(document, "properties", filter(None, [item.category]))])
        document.add_text("facets", facet("kind", item.kind))
        if item.category:
            document.add_text("facets", facet("category", item.category))
        yield document


def _document(number: int, item: int, note: Note) -> Document:
    document = Document()
    document.add_integer("row", (number << ITEM_BITS) + item)
    document.add_integer("note", number)
    document.add_integer("time", seconds(note.date))
    return document


def _add(document: Document, field: Positional, values: Iterable[str]) -> list[Analysis]:
    """Each value apart, so that no phrase runs from one into the next."""
    analyses = [analyze(value) for value in values]
    for analysis in analyses:
        document.add_text(field, analysis.terms)
    if parts := {part for analysis in analyses for part in analysis.parts.split()}:
        document.add_text(field, PART + f" {PART}".join(sorted(parts)))
    return analyses


def _add_all(document: Document, analyses: list[Analysis]) -> None:
    document.add_text("all", " ".join(text for analysis in analyses for text in (analysis.terms, analysis.parts)))
    document.add_text("words", " ".join(analysis.words for analysis in analyses))
    document.add_text("joints", " ".join(analysis.joints for analysis in analyses))


def _facets(note: Note) -> Iterator[str]:
    yield from (facet("kind", "note"), facet("type", note.type))
    if note.platform:
        yield facet("platform", note.platform)
    for tag in note.tags:
        yield from (facet(name, each) for each in (tag, *_above(tag)) for name in ("tag", "tagged"))
    yield facet("path", note.path)
    yield from (facet("in", folder) for folder in _above(note.path))
    for key, value in note.properties:
        yield from (facet("has", key), facet("is", f"{key}={value}"))
    yield from (facet("titled", name) for name in {note.title, note.stem, *note.aliases} if name)
    yield from (facet("name", name) for name in note.names)
    yield from (facet("link", link.rpartition("/")[2]) for link in note.links)


def _above(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
