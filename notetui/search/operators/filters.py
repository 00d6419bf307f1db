"""The filters that look at a whole note: its tags, path, dates, links and state."""

from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import cast

from notetui.note import is_logseq_page
from notetui.query.tree import Dated, Filter, Regex
from notetui.search import upkeep
from notetui.search.lexical.dated import dated
from notetui.search.links import Links
from notetui.search.operators import paths, properties
from notetui.store import boilerplate, clauses
from notetui.store.clauses import Clause
from notetui.store.schema import Facet, facet
from notetui.store.text import TextIndex
from notetui.text.tokens import fold


class NoteFilters:
    """For one search, which works each filter out once."""

    def __init__(self, text: TextIndex) -> None:
        self.linking = linking = cache(lambda name: Links(text).to_named(name))
        """The notes that link to a name, each with its link."""
        self.broken = broken = cache(partial(upkeep.broken_links, text))
        self.clause = cache(partial(_clause, text, linking, broken))
        self.property = cache(partial(properties.clause, text))


def _clause(
    text: TextIndex,
    linking: Callable[[str], Iterable[int]],
    broken: Callable[[], Iterable[int]],
    node: Filter | Dated | Regex,
) -> Clause:
    match node:
        case Dated():
            return dated(node, text.catalogue)
        case Regex():
            return _by_pattern(text, node)
        case Filter("path", values):
            return clauses.any_of(paths.path(text.catalogue, value) for value in values)
        case Filter("file", values):
            return clauses.any_of(paths.file(text.catalogue, value) for value in values)
        case Filter("links", values):
            return clauses.rows(list({row for value in values for row in linking(value)}))
        case Filter("is", values):
            return clauses.any_of(
                clauses.rows([*broken()]) if each == "broken" else _state(text, each) for each in values
            )
        case Filter("tag", values):
            tags = [tag for value in values for tag in _tags(text, value.lstrip("#").rstrip("/"))]
            return clauses.one_of("facets", [facet("tagged", tag) for tag in tags])
        case Filter(name, values):
            return clauses.one_of("facets", [facet(cast(Facet, name), value) for value in values])


def _state(text: TextIndex, state: str) -> Clause:
    match state:
        case "empty":
            return boilerplate.empty()
        case "template":
            return text.boilerplate.templates
        case "untagged":
            return clauses.without(clauses.one_of("facets", [term for term, _ in text.notes.terms("facets", "tag:")]))
        case "orphan":
            return clauses.without(clauses.rows(list(text.derived(upkeep.link_census).linked)))
    return clauses.rows(list(text.derived(upkeep.twins)))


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
    table = text.items if node.of == "category" else text.notes
    terms = [term for term, _ in table.terms("facets", "to:" if node.of == "links" else f"{node.of}:")]
    values = [term.partition("\n" if node.of == "links" else ":")[2] for term in terms]
    return clauses.one_of("facets", [terms[n] for n in among(values)])
