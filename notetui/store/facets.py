"""What filters and links can ask of a row, as terms of the field `facets`."""

import re
from collections.abc import Iterator
from importlib import import_module

from notetui.note import Item, Note, Pairs
from notetui.store.schema import caseless, facet
from notetui.text import likeness
from notetui.text.analyzer import analyze
from notetui.text.tokens import fold

ATTACHED, SKETCH = "attached:", "sketch:"
FOLDER_NOTES = ("readme", "index", "_index")
"""A link to a folder leads to its note of such a name."""
_LONGEST_VALUE, _LONGEST_LABEL = 4000, 100
# `1.10` is not `11.0`, and `C++` is not `C`.
_BETWEEN_DIGITS = r"(?<=\d)[\W_]+(?=\d)"
_PUNCTUATION = r"[^\w+]|_"


def of_item(item: Item) -> Iterator[str]:
    yield facet("kind", item.kind)
    if item.category:
        yield facet("category", item.category)
    if item.kind == "task":
        yield facet("task", "done" if item.done else "todo")
    yield from _of_properties(item.properties)


def _of_properties(pairs: Pairs) -> Iterator[str]:
    for key, value in pairs:
        yield from (facet("has", key), value_term(key, value))


def of_note(note: Note) -> Iterator[str]:
    from notetui.sources.links import attachment_of  # a search loads no reader

    yield from (facet("kind", "note"), facet("type", note.type))
    if note.platform:
        yield facet("platform", note.platform)
    for tag in note.tags:
        yield from (facet(name, each) for each in (tag, *_above(tag)) for name in ("tag", "tagged"))
    yield facet("path", note.path)
    yield from (facet("in", folder) for folder in _above(note.path))
    yield from _of_properties(note.properties + note.fields)
    yield from (facet("key", key) for key in note.properties_of())
    yield from (ATTACHED + name for inline in note.inlines if (name := attachment_of(inline, note.path)))
    if pairs := likeness.word_pairs(note, note.prose):
        yield SKETCH + likeness.sketch(pairs)
    yield from (facet("titled", name) for name in {note.title, note.stem, *note.aliases} if name)
    yield from (facet("name", name) for name in note.names)
    yield from (facet("like", name) for name in set(map(loosely, link_names(note))))
    by_name = {item.target for item in note.items} if note.links else ()
    for link in note.links:
        yield link_prefix(link.rpartition("/")[2]) + link
        # A wiki link's slash may be part of a title. Any other link is a path from its note's folder.
        yield link_prefix(link) + link if link in by_name else facet("file link", link)


def label_prefix(term: str) -> str:
    """What each facet of a label with this term begins with. The link follows it. Alone, it is quicker to ask for."""
    return f"label:{term}\n"


def of_labels(note: Note) -> Iterator[str]:
    """Of its links. They lie with the note that links, so an edit rewrites only that one.

    The words that the link itself has are left out, since they name its note already.
    """
    from notetui.sources.links import note_of  # a search, which asks only for `label_prefix`, loads no reader

    for inline in note.inlines if note.links else ():
        label = note.prose[inline.start : min(inline.end, inline.start + _LONGEST_LABEL)]
        if (link := note_of(inline)) and label != link:
            terms = set(analyze(label).terms.split()).difference(analyze(link).terms.split())
            yield from (label_prefix(term) + end for term in terms for end in ("", link))


def value_term(key: str, value: str) -> str:
    """Unlike other facets it keeps its case, so that patterns and messages have the value as it was written."""
    return f"value:{caseless(key)}={value}"[:_LONGEST_VALUE].encode("utf-8", "replace").decode()


def link_prefix(name: str) -> str:
    """What the term of each link that may mean this name begins with. The link follows it."""
    return f"to:{loosely(name)}\n"


def link_names(note: Note) -> list[str]:
    """Its names, and what a link means failing those: its first heading, its bare id, the folder that it presents."""
    names = [*note.names, *(name.removeprefix("id:") for name in note.handles if name.startswith("id:"))]
    if note.sections and not note.titled_by_heading and note.format != "pdf":
        names.append(note.sections[0].heading)
    return [*names, *note.path.split("/")[-2:-1]] if note.stem.lower() in FOLDER_NOTES else names


def loosely(name: str) -> str:
    """The same for names that differ only in case, accents, spaces and punctuation."""
    folded = fold(name)
    # Only `regex` takes a vowel sign for part of a word, but it is slow to import.
    sub = (re if folded.isascii() else import_module("regex")).sub
    return str(sub(_PUNCTUATION, "", sub(_BETWEEN_DIGITS, "+", folded))) or caseless(name)


def _above(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path
