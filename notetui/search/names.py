"""The note that a title, an alias or a file name stands for."""

import posixpath

from notetui.errors import QueryError
from notetui.store import clauses
from notetui.store.schema import caseless, facet
from notetui.store.text import TextIndex

_MOST_LISTED = 20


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
