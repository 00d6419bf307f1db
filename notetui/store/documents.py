"""The terms of a note and of its items, by field. They are plain data, so that any process can make them."""

from collections.abc import Iterable, Iterator
from itertools import chain, compress, permutations
from operator import itemgetter
from typing import NamedTuple

from notetui.note import Item, Note
from notetui.sources.values import value_flow
from notetui.store import boilerplate, facets
from notetui.store.schema import ANY_NAME, CUT, DEFINES, NAME_END, PART, Positional, TextField, facet, whole_name
from notetui.text.allowance import MOST_TERMS, Allowance
from notetui.text.analyzer import Analysis, analyze, windows
from notetui.text.languages import ENGLISH, language_of
from notetui.text.short_forms import definitions, initials_of
from notetui.text.tokens import stem, words_of

Terms = list[tuple[TextField, str]]
"""Values of fields. Each value but a facet is terms with spaces between."""

_SHORT = 200
"""Characters of prose, under which the title helps to tell the language."""
_BIG = 500_000
"""Characters of text. A shorter note can't have too many terms, so they are not counted."""
_FOR_HEADINGS = 4
_MOST_HEADINGS = 500
"""Of those whose initials are kept."""
_OF_ALL: tuple[TextField, ...] = ("all", "all", "words", "joints", "symbols", "foreign")
_SAID_ELSEWHERE = frozenset(("title", "tag", "tags", "alias", "aliases", "filetags"))


class Rows(NamedTuple):
    terms: list[Terms]
    """Of the note, then of each item."""
    are_cut: bool
    """Whether the note has more different terms than it may."""


def rows_of(note: Note) -> Rows:
    is_big = len(note.text) > _BIG
    content, headings = (Allowance(most) if is_big else None for most in (MOST_TERMS, MOST_TERMS // _FOR_HEADINGS))
    language = language_of(note.prose if len(note.prose) > _SHORT else f"{note.title} {note.prose}")
    terms = [_note_terms(note, language, content, headings), *(_item_terms(item, language) for item in note.items)]
    if are_cut := any(each and each.is_spent for each in (content, headings)):
        terms[0].append(("facets", CUT))
    return Rows(terms, are_cut)


def _note_terms(note: Note, language: str, for_content: Allowance | None, for_headings: Allowance | None) -> Terms:
    document: Terms = []
    titles = _add(document, "title", (note.title, *note.aliases))
    searched = [*titles, *_add(document, "tags", note.tags), *_add(document, "content", _content(note), for_content)]
    _add(document, "headings", [section.heading for section in note.sections if note.format != "pdf"], for_headings)
    if note.format != "conversation":
        # A key of several words is more likely a sentence with a colon in it.
        pairs = ((key, value) for key, value in note.properties if key not in _SAID_ELSEWHERE)
        values = [text for key, value in pairs for text in _as_read(f"{key} {value}" if " " in key else value)]
        searched += _add(document, "properties", values)
    known = set(titles[0].terms.split())
    for name in _add(document, "properties", _surroundings(note, titles[0])):
        # A name that repeats the title's words must not count them twice.
        searched.append(name._replace(terms=" ".join(term for term in name.terms.split() if term not in known)))
    _add_all(document, searched, language)
    document.append(("names", " ".join(dict.fromkeys(_names(note)))))
    document += _short_forms(note)
    if language != ENGLISH:
        document.append(("facets", facet("language", language)))
    of_boilerplate = boilerplate.facets_of(note, (each.terms for each in searched))
    found = {*facets.of_note(note), *facets.of_labels(note), *of_boilerplate}
    return [*document, *(("facets", term) for term in sorted(found))]


def _as_read(value: str) -> list[str]:
    """A property's value may hold links, and a phrase runs across them as it does in the prose."""
    flow = value_flow(value, "")
    return [flow.prose, *(aside.text for aside in flow.asides)]


def _surroundings(note: Note, title: Analysis) -> Iterator[str]:
    """The names of its file, its folders and its properties."""
    if note.stem and analyze(note.stem).terms != title.terms:
        yield note.stem
    yield from note.path.split("/")[:-1]
    if note.format in ("markdown", "text"):
        yield from dict.fromkeys(key for key, _ in note.properties if key not in _SAID_ELSEWHERE and " " not in key)


def _names(note: Note) -> Iterator[str]:
    yield ANY_NAME
    for name in (note.title, *note.aliases, note.stem):
        if words := words_of(name):
            yield from (whole_name(words), *words)
    yield from words_of(note.path.rpartition("/")[0])


def _short_forms(note: Note) -> Iterator[tuple[TextField, str]]:
    names = list(dict.fromkeys(filter(None, (note.title, *note.aliases, note.stem))))
    headings = (section.heading for section in note.sections[:_MOST_HEADINGS] if note.format != "pdf")
    letters = (each for name in (*names, *headings) for each in initials_of(words_of(name)))
    for each in {" ".join(map(itemgetter(1), each)): None for each in letters}:
        yield "initials", f"{NAME_END} {each} {NAME_END}"
    for short, words in definitions(note.prose, names):
        for one, other in permutations(([short], words)):
            yield "facets", f"{DEFINES}{' '.join(map(stem, one))} = {' '.join(other)}"


def _content(note: Note) -> list[str]:
    languages = dict.fromkeys(block.detail for block in note.blocks if block.kind == "code" and block.detail)
    beside = "\n".join([*(aside.text for aside in note.asides), *languages])
    return [note.prose, beside] if beside else [note.prose]


def _item_terms(item: Item, language: str) -> Terms:
    document: Terms = []
    content = _add(document, "content", filter(None, (item.text, item.context)))
    _add_all(document, [*content, *_add(document, "properties", filter(None, [item.category]))], language)
    return [*document, *(("facets", term) for term in facets.of_item(item))]


def _add(
    document: Terms, field: Positional, values: Iterable[str], allowance: Allowance | None = None
) -> list[Analysis]:
    """Each value apart, so that no phrase runs from one into the next."""
    analyses = list(chain.from_iterable(map(allowance.analyze, values)) if allowance else map(analyze, values))
    parts: set[str] = set()
    for analysis in analyses:
        if analysis.terms:
            document.append((field, analysis.terms))
        for window in windows(analysis.parts) if analysis.parts else ():
            parts.update(window.split())
    if parts:
        document.append((field, PART + f" {PART}".join(sorted(parts))))
    return analyses


def _add_all(document: Terms, analyses: list[Analysis], language: str) -> None:
    """As values of their own, since joining them would copy a big note's terms."""
    for terms, parts, words, joints, symbols, accented in analyses:
        values = terms, parts, words, joints, symbols, accented if language == ENGLISH else words
        document += compress(zip(_OF_ALL, values, strict=True), values)
