"""The filters that look at a whole note: its tags, path, dates, properties and links."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import cast

from notetui.note import is_logseq_page
from notetui.query.tree import Dated, Filter, Property, Regex
from notetui.search.lexical.dated import dated
from notetui.search.operators import paths, properties
from notetui.store import clauses
from notetui.store.clauses import Clause
from notetui.store.schema import Facet, facet
from notetui.store.text import TextIndex
from notetui.text.tokens import fold


def note_clause(text: TextIndex, node: Filter | Property | Dated | Regex) -> Clause:
    match node:
        case Dated():
            return dated(node, text.catalogue)
        case Property():
            return properties.clause(text.notes, node)
        case Regex():
            return _by_pattern(text, node)
        case Filter("path", values):
            return clauses.any_of(paths.path(text.catalogue, value) for value in values)
        case Filter("file", values):
            return clauses.any_of(paths.file(text.catalogue, value) for value in values)
        case Filter("links", values):
            from notetui.search.links import Links

            return clauses.rows(list({row for value in values for row in Links(text).to_named(value)}))
        case Filter("tag", values):
            tags = [tag for value in values for tag in _tags(text, value.lstrip("#").rstrip("/"))]
            return clauses.one_of("facets", [facet("tagged", tag) for tag in tags])
        case Filter(name, values):
            return clauses.one_of("facets", [facet(cast(Facet, name), value) for value in values])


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
        positions = [n for n, names in enumerate(catalogue.names) for _ in names]
        found = among([name for names in catalogue.names for name in names])
        return paths.at_positions(catalogue, list({positions[n] for n in found}))
    if node.of.startswith("["):
        values = properties.values_of(text.notes, node.of[1:-1])
        return properties.with_values(node.of[1:-1], [values[n] for n in among(values)])
    table = text.items if node.of == "category" else text.notes
    terms = [term for term, _ in table.terms("facets", "to:" if node.of == "links" else f"{node.of}:")]
    values = [term.partition("\n" if node.of == "links" else ":")[2] for term in terms]
    return clauses.one_of("facets", [terms[n] for n in among(values)])
