"""The filters that look at a whole note: its tags, path, dates, links and state."""

import weakref
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import cast

from notetui.note import is_logseq_page
from notetui.query.tree import Dated, Filter, FilterName, Regex
from notetui.search import upkeep
from notetui.search.links import Links
from notetui.search.operators import paths, properties
from notetui.store import boilerplate, clauses
from notetui.store.catalogue import Catalogue
from notetui.store.clauses import Clause
from notetui.store.schema import DAY, Facet, facet, seconds
from notetui.store.text import TextIndex
from notetui.text.tokens import fold


class NoteFilters:
    """For one search, which works each filter out once."""

    def __init__(self, text: TextIndex) -> None:
        self._text = text
        self.clause = cache(partial(NoteFilters._clause, weakref.proxy(self)))  # no cycle, so it goes with its search
        self.linking = cache(lambda name: Links(text).to_named(name))
        """The notes that link to a name, each with its link."""
        self.broken = cache(partial(upkeep.broken_links, text))
        self.property = cache(partial(properties.clause, text))

    def _clause(self, node: Filter | Dated | Regex) -> Clause:
        if isinstance(node, Filter):
            return clauses.any_of(self._one(node.name, value) for value in node.values)
        return _dated(node, self._text.catalogue) if isinstance(node, Dated) else _by_pattern(self._text, node)

    def _one(self, name: FilterName, value: str) -> Clause:
        text = self._text
        match name, value:
            case "path", _:
                return paths.path(text.catalogue, value)
            case "file", _:
                return paths.file(text.catalogue, value)
            case "links", _:
                return clauses.rows(list(self.linking(value)))
            case "tag", _:
                tags = _tags(text, value.lstrip("#").rstrip("/"))
                return clauses.one_of("facets", [facet("tagged", tag) for tag in tags])
            case "is", "empty":
                return boilerplate.empty()
            case "is", "template":
                return text.boilerplate.templates
            case "is", "untagged":
                return clauses.without(self._one("tag", "*"))
            case "is", "orphan":
                return clauses.without(clauses.rows(list(text.derived(upkeep.link_census).linked)))
            case "is", _:
                return clauses.rows(list(self.broken() if value == "broken" else text.derived(upkeep.twins)))
        return clauses.term("facets", facet(cast(Facet, name), value))


def _dated(node: Dated, catalogue: Catalogue) -> Clause:
    start, stop = seconds(node.day), seconds(node.last) + DAY if node.last else None
    if node.name == "before":
        return clauses.between(None, start)
    if node.name != "modified":
        return clauses.between(start, stop)
    # Only the catalogue has these times, so that touching a file rewrites none of its terms.
    changes = zip(catalogue.numbers, map(catalogue.modified, range(len(catalogue))), strict=True)
    return clauses.one_of("note", [n for n, time in changes if start <= time and (stop is None or time < stop)])


def _tags(text: TextIndex, value: str) -> Iterator[str]:
    """A star stands for anything. In Logseq a tag names a page, so the page's other names are the same tag."""
    yield value
    if "*" in value:
        tags = (term.removeprefix("tag:") for term, _ in text.notes.terms("facets", "tag:"))
        yield from (tag for tag in tags if fnmatchcase(fold(tag), fold(value)))
    catalogue = text.catalogue
    if text.notes.frequency("facets", named := facet("name", value)):
        for position in map(catalogue.position, text.notes.rows(clauses.term("facets", named))):
            if is_logseq_page(catalogue.paths[position]):
                yield from catalogue.names_at(position)


def _by_pattern(text: TextIndex, node: Regex) -> Clause:
    from notetui.text.patterns import compiled

    among, catalogue = compiled(node.source, node.case).among, text.catalogue
    if node.of in ("path", "file"):
        return paths.at_positions(
            catalogue, among(catalogue.paths if node.of == "path" else paths.file_names(catalogue))
        )
    if node.of == "title":
        positions, names = [], []
        for position, own in enumerate(catalogue.names()):
            positions += [position] * len(own)
            names += own
        return paths.at_positions(catalogue, list({positions[n] for n in among(names)}))
    table = text.items if node.of == "category" else text.notes
    terms = [term for term, _ in table.terms("facets", "to:" if node.of == "links" else f"{node.of}:")]
    values = [term.partition("\n" if node.of == "links" else ":")[2] for term in terms]
    return clauses.one_of("facets", [terms[n] for n in among(values)])
