"""The note that a user means by an id, a path, a title or an alias."""

import os
from pathlib import PurePath

from notetui import locations
from notetui.errors import NotetuiError
from notetui.folders import Folders
from notetui.search.names import note_named
from notetui.store import clauses
from notetui.store.schema import facet
from notetui.store.text import TextIndex


def row_of(text: TextIndex, name: str) -> int:
    """An id or a path wins over a title. A path may start at the notes folder, the current folder or the root."""
    if (row := text.catalogue.row_of(name)) is not None:
        return row
    for path in _paths(name, text.folders):
        if (row := _at_path(text, path)) is not None:
            return row
    if (row := note_named(text, name)) is not None:
        return row
    raise NotetuiError(
        f"No indexed note has the path, id, title or alias {name}. "
        f"Give its path below {text.folders}, and check it is not ignored."
    )


def _paths(name: str, folders: Folders) -> list[str]:
    paths: list[str | None] = [PurePath(os.path.normpath(name)).as_posix()]
    if "\0" not in name:
        whole = locations.expanded(name)
        paths += map(folders.path_of, (os.path.abspath(whole), os.path.realpath(whole)))  # noqa: PTH100
    return list(filter(None, paths))


def _at_path(text: TextIndex, path: str) -> int | None:
    catalogue = text.catalogue
    if (row := catalogue.row_of(path)) is not None:
        return row
    rows = sorted(text.notes.rows(clauses.term("facets", facet("path", path))))
    if len(rows) > 1:
        raise NotetuiError(
            f"{path} holds {len(rows):,} notes. Name one by its title or its id, as in {catalogue.id_of(rows[0])}."
        )
    if not rows and (problems := catalogue.files.problems.get(path)):
        raise NotetuiError(f"{path} is not indexed: {problems[0][0]}.")
    return rows[0] if rows else None
