"""Which note a link or a name means, and which notes link to one. All of it comes from the index's terms."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple
from unicodedata import normalize

from notetui.errors import QueryError
from notetui.store import clauses
from notetui.store.addresses import note_of
from notetui.store.catalogue import Catalogue
from notetui.store.facets import ATTACHED, FOLDER_NOTES, link_names, link_prefix, loosely
from notetui.store.schema import caseless, facet
from notetui.store.text import TermTable, TextIndex

_MOST_LISTED = 20
_BY_FILE_NAME, _BY_FOLDER, _BY_TITLE, _BY_OTHER_NAME, _LOOSELY, _NOT_AT_ALL = range(3, 9)
"""How well a note fits a link, the best first. Those before are the three ways to read it as a whole path."""


class _Candidate(NamedTuple):
    """A note that a link may mean."""

    link: str
    row: int
    id: str
    path: str
    """In lower case, as `link` is, and without its ending."""
    by_name: int
    """How well it fits, wherever the link stands."""

    def fit(self, top: str, folder: str) -> int:
        exact = [caseless(top) + self.link, self.link, posixpath.join(caseless(folder), self.link)]
        if self.path in exact:
            return exact[:: 1 if "/" in self.link else -1].index(self.path)
        above, _, name = self.path.rpartition("/")
        return min(self.by_name, _BY_FOLDER) if name in FOLDER_NOTES and above in exact else self.by_name

    def distance(self, folder: str) -> tuple[bool, int, bool, str]:
        """Among notes that fit alike: one in the link's own folder, then the nearest to the top, then Markdown."""
        return posixpath.dirname(self.id) != folder, self.id.count("/"), not self.id.endswith(".md"), self.id


class Links:
    """Remembers each name that it has looked up, so one of these serves all the links of a vault."""

    def __init__(self, text: TextIndex) -> None:
        self._text = text
        self.having = cache(partial(_having, text.notes))
        """The notes that have a facet."""
        self._fits = cache(partial(_candidates, text.catalogue, self.having))

    def resolve(self, link: str, origin: str) -> int | None:
        """`link` is one of the `Note.links` of the note at the path `origin`."""
        top, folder = self._text.folders.top(origin), posixpath.dirname(origin)
        readings = [link]
        if self.is_path(link):
            # It was read from its note's folder. Failing that, it counts from the top, and then by its name alone.
            readings += [link.removeprefix(f"{folder}/"), link.rpartition("/")[2]]
        fits = [(nth, each) for nth, reading in enumerate(dict.fromkeys(readings)) for each in self._fits(reading)]
        if len(fits) == 1 and fits[0][1].by_name < _NOT_AT_ALL:
            return fits[0][1].row
        ranked = ((not each.id.startswith(top), nth, each.fit(top, folder), each) for nth, each in fits)
        best = min(
            (r for r in ranked if r[2] < _NOT_AT_ALL), key=lambda r: (*r[:3], r[3].distance(folder)), default=None
        )
        return best[3].row if best else None

    def to(self, row: int) -> dict[int, str]:
        """The notes that link to this one, each with one such link."""
        if (note := self._text.cached(row).note).is_picture:
            return self._to_picture(normalize("NFC", note.path), note.title)
        names = link_names(note)
        return self._sources([*names, *(name.rpartition("/")[2] for name in names)], lambda _, target: target == row)

    def _to_picture(self, path: str, name: str) -> dict[int, str]:
        """The index knows only its name, which many pictures may share."""
        from notetui.sources.links import attached_file

        def is_meant(file: str, folder: str) -> bool:
            beside = posixpath.normpath(posixpath.join(folder, file))
            return beside == path or (beside not in text.catalogue.files.stamps and f"/{path}".endswith(f"/{file}"))

        text = self._text
        notes = ((row, text.cached(row).note) for row in text.notes.rows(clauses.term("facets", ATTACHED + name)))
        return {
            row: name
            for row, note in notes
            if any(is_meant(attached_file(link), posixpath.dirname(note.path)) for link in note.inlines)
        }

    def to_named(self, name: str) -> dict[int, str]:
        """The same for a path, an id, a title or a link, also of a note that is not written yet."""
        text = self._text
        link = re.split(r"[#|]", name.removeprefix("./").removeprefix("[[").removesuffix("]]"))[0].strip()
        # The one file of that name is what a link means, even if other notes have it as their title.
        files = [each.row for each in self._fits(link) if each.by_name == _BY_FILE_NAME]
        row = text.catalogue.row_of(name) or (files[0] if len(files) == 1 else None)
        row = row or note_named(text, name) or note_named(text, link)
        link = link.removesuffix(".md")
        if row := row or self.resolve(link, ""):
            return self.to(note_of(row))
        return self.to_unwritten(link)

    def to_unwritten(self, *names: str) -> dict[int, str]:
        ends, last_parts = tuple(map(loosely, names)), [name.rpartition("/")[2] for name in names]
        return self._sources(last_parts, lambda link, target: not target and loosely(link).endswith(ends))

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


def _candidates(catalogue: Catalogue, having: Callable[[str], frozenset[int]], link: str) -> list[_Candidate]:
    wanted, loose, last = caseless(link), loosely(link), link.rpartition("/")[2]
    alike, found = having(facet("like", loose)), []
    for row in alike | having(facet("like", loosely(last))) if last != link else alike:
        position, id = catalogue.position(row), catalogue.id_of(row)
        path = "" if catalogue.suffixes[position] else caseless(id).rpartition(".")[0]
        if f"/{path}".endswith(f"/{wanted}"):
            fit = _BY_FILE_NAME
        elif row in having(facet("name", link)):
            fit = _BY_TITLE if caseless(catalogue.names_at(position)[0]) == wanted else _BY_OTHER_NAME
        else:
            is_alike = row in alike or loosely("/".join(path.split("/")[-1 - link.count("/") :])) == loose
            fit = _LOOSELY if is_alike else _NOT_AT_ALL
        found.append(_Candidate(wanted, row, id, path, fit))
    return found


def note_named(text: TextIndex, name: str) -> int | None:
    """In any case. The end of a path will do too, with or without its ending. A name that several share is an error."""
    name = name.strip().removeprefix("[[").removesuffix("]]")
    rows = _called(text, name) or _at_end_of_path(text, name)
    if len(rows) > 1:
        ids = sorted(map(text.catalogue.id_of, rows))
        more = f", and {len(ids) - _MOST_LISTED:,} more" if len(ids) > _MOST_LISTED else ""
        raise QueryError(
            f'"{name}" is ambiguous: {len(ids):,} notes have it. Give one of {", ".join(ids[:_MOST_LISTED])}{more}.'
        )
    return rows[0] if rows else None


def _called(text: TextIndex, *names: str) -> list[int]:
    return text.notes.rows(clauses.one_of("facets", [facet("name", name) for name in names]))


def _at_end_of_path(text: TextIndex, name: str) -> list[int]:
    def fits(row: int) -> bool:
        path = caseless(f"/{text.catalogue.id_of(row)}")
        return any(each.endswith(caseless(f"/{name}")) for each in (path, posixpath.splitext(path)[0]))

    file = posixpath.basename(name)
    return list(filter(fits, _called(text, file, posixpath.splitext(file)[0])))
