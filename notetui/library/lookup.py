"""The note that a user means by an id or a path."""

import os
from pathlib import Path

from notetui import locations
from notetui.errors import NotetuiError
from notetui.store import clauses
from notetui.store.schema import facet
from notetui.store.text import Text


def row_of(text: Text, name: str, root: Path) -> int:
    """Takes an id, or a path from the notes folder, from the current folder or from the root."""
    catalogue = text.catalogue
    if (row := catalogue.row_of(name)) is not None:
        return row
    paths = [os.path.normpath(name)]
    if "\0" not in name:
        whole = locations.expanded(name)
        paths += [os.path.relpath(each, root) for each in (os.path.abspath(whole), os.path.realpath(whole))]  # noqa: PTH100
    for path in paths:
        if (row := catalogue.row_of(path)) is not None:
            return row
        rows = sorted(text.notes.rows(clauses.term("facets", facet("path", path))))
        if len(rows) == 1:
            return rows[0]
        if rows:
            raise NotetuiError(
                f"{path} holds {len(rows):,} notes. Name one by its id, as in {catalogue.id_of(rows[0])}."
            )
        if problems := catalogue.files.problems.get(path):
            raise NotetuiError(f"{path} is not indexed: {problems[0][0]}.")
    raise NotetuiError(
        f"No indexed note has the id or path {name}. Give its path below {root}, and check it is not ignored."
    )
