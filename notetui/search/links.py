"""Which note a link leads to, and which notes link to one. All of it comes from the index's terms, not the notes."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from notetui.search.names import note_named
from notetui.store import clauses
from notetui.store.addresses import note_of
from notetui.store.facets import FOLDER_NOTES, link_names, link_prefix, loosely
from notetui.store.schema import caseless, facet
from notetui.store.text import TermTable, TextIndex

_BY_FILE_NAME, _BY_FOLDER, _BY_TITLE, _BY_OTHER_NAME, _LOOSELY = range(3, 8)
"""How well a note fits a link, the best first. Those before are the three ways to read it as a whole path."""


class Links:
    """Remembers each name that it has looked up, so one of these serves all the links of a vault."""

    def __init__(self, text: TextIndex) -> None:
        self._text = text
        self.having = cache(partial(_having, text.notes))
        """The notes that have a facet."""

    def resolve(self, link: str, origin: str) -> int | None:
        """`link` is one of the `Note.links` of the note at the path `origin`."""
        top, folder = self._text.folders.top(origin), posixpath.dirname(origin)
        readings = [link]
        if self.is_path(link):
            # It was read from its note's folder. Failing that, it counts from the top, and then by its name alone.
            readings += [link.removeprefix(f"{folder}/"), link.rpartition("/")[2]]
        fits = (
            (not id.startswith(top), nth, fit, _distance(id, folder), row)
            for nth, reading in enumerate(dict.fromkeys(readings))
            for fit, id, row in self._fits(reading, caseless(top), caseless(folder))
        )
        return min(fits, default=(None,))[-1]

    def _fits(self, link: str, top: str, folder: str) -> Iterator[tuple[int, str, int]]:
        """Each note that the link may mean: how well it fits, its id and its row."""
        catalogue, wanted, last = self._text.catalogue, caseless(link), link.rpartition("/")[2]
        named, alike = self.having(facet("name", link)), self.having(facet("like", loosely(link)))
        exact = [top + wanted, wanted, posixpath.join(folder, wanted)][:: 1 if "/" in link else -1]
        for row in named | alike | self.having(facet("name", last)) | self.having(facet("like", loosely(last))):
            position, id = catalogue.position(row), catalogue.id_of(row)
            path = "" if catalogue.suffixes[position] else caseless(id).rpartition(".")[0]
            if path in exact:
                yield exact.index(path), id, row
            elif path.endswith(f"/{wanted}"):
                yield _BY_FILE_NAME, id, row
            elif posixpath.basename(path) in FOLDER_NOTES and posixpath.dirname(path) in exact:
                yield _BY_FOLDER, id, row
            elif row in named:
                yield _BY_TITLE if caseless(catalogue.names_at(position)[0]) == wanted else _BY_OTHER_NAME, id, row
            elif row in alike or loosely("/".join(path.split("/")[-1 - link.count("/") :])) == loosely(link):
                yield _LOOSELY, id, row

    def to(self, row: int) -> dict[int, str]:
        """The notes that link to this one, each with one such link."""
        names = link_names(self._text.cached(row).note)
        return self._sources([*names, *(name.rpartition("/")[2] for name in names)], lambda _, target: target == row)

    def to_named(self, name: str) -> dict[int, str]:
        """The same for a path, an id, a title or a link, also of a note that is not written yet."""
        text = self._text
        link = re.split(r"[#|]", name.removeprefix("./").removeprefix("[[").removesuffix("]]"))[0].strip()
        # The one file of that name is what a link means, even if other notes have it as their title.
        files = [row for fit, _, row in self._fits(link, "", "") if fit <= _BY_FILE_NAME]
        row = text.catalogue.row_of(name) or (files[0] if len(files) == 1 else None)
        row = row or note_named(text, name) or note_named(text, link)
        link = link.removesuffix(".md")
        if row := row or self.resolve(link, ""):
            return self.to(note_of(row))
        return self.to_unwritten(link)

    def to_unwritten(self, link: str) -> dict[int, str]:
        return self._sources(
            [link.rpartition("/")[2]], lambda each, target: not target and loosely(each).endswith(loosely(link))
        )

    def every(self) -> Iterator[tuple[int, str, int | None]]:
        """Each link of each note: where it is, how it is written, and where it leads."""
        return self._under(["to:"])

    def _sources(self, names: list[str], is_wanted: Callable[[str, int | None], bool]) -> dict[int, str]:
        found = self._under(sorted(set(map(link_prefix, names))))
        return {source: link for source, link, target in found if is_wanted(link, target)}

    def _under(self, prefixes: list[str]) -> Iterator[tuple[int, str, int | None]]:
        catalogue = self._text.catalogue
        terms = {
            term.partition("\n")[2]: term for each in prefixes for term, _ in self._text.notes.terms("facets", each)
        }
        for link, term in terms.items():
            # Notes of one folder agree on where a link leads.
            targets: dict[str, int | None] = {}
            for source in self.having(term):
                origin = catalogue.paths[catalogue.position(source)]
                if (folder := origin.rpartition("/")[0]) not in targets:
                    targets[folder] = self.resolve(link, origin)
                yield source, link, targets[folder]

    def is_path(self, link: str) -> bool:
        """Whether it was written as a file's path, and not as a wiki link."""
        return bool(self.having(facet("file link", link)))


def _having(notes: TermTable, term: str) -> frozenset[int]:
    frequency = notes.frequency("facets", term)
    return frozenset(notes.rows(clauses.term("facets", term), frequency) if frequency else ())


def _distance(id: str, folder: str) -> tuple[bool, int, bool, str]:
    """Among notes that fit alike: one in the link's own folder, then the nearest to the top, then Markdown."""
    return posixpath.dirname(id) != folder, id.count("/"), not id.endswith(".md"), id
