"""The note that a user means by an id, a path, a title or an alias."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING
from urllib.parse import unquote

from notetui import locations
from notetui.errors import NotetuiError, reason
from notetui.folders import Folders
from notetui.note import Note
from notetui.search.links import note_named
from notetui.sources.source import MAX_NOTE_BYTES, MB
from notetui.store import clauses
from notetui.store.schema import facet
from notetui.store.text import TextIndex

if TYPE_CHECKING:
    from notetui.search.related import Unsaved

_LINK = re.compile(r"!?\[\[(.*?)(?:\|.*)?\]\]")
_LINES = re.compile(r"(\d{1,9})(?:[-–](\d{1,9}))?(?::.*)?", re.DOTALL)
_MOST_CUTS = 20


class UnknownNoteError(NotetuiError):
    """No note has the name."""


def note_and_part(
    note_named: Callable[[str], Note], name: str, heading: str | None = None
) -> tuple[Note, list[tuple[int, int]]]:
    """The note and the lines that `Note#Heading`, `path:line` or `path:first-last` names; no lines for a whole note.

    A name may itself hold those signs, so the longest that is a note's counts. `heading` overrules the name's part.
    """
    from notetui.rendering import parts

    name = link[1] if (link := _LINK.fullmatch(name)) else name
    cuts = [
        at for at, sign in enumerate(name) if at and (sign == "#" or (sign == ":" and _LINES.fullmatch(name, at + 1)))
    ]
    faults = []
    ends = [len(name), *cuts[:_MOST_CUTS][::-1]]
    for cut, spelt in dict.fromkeys((end, each) for end in ends for each in (name[:end], unquote(name[:end]))):
        try:
            note = note_named(spelt)
        except NotetuiError as error:
            faults.append(error)
            continue
        if heading is None and name[cut : cut + 1] == ":" and (lines := _LINES.fullmatch(name, cut + 1)):
            first = int(lines[1])
            return note, [parts.line_range(note, first, int(lines[2])) if lines[2] else parts.from_line(note, first)]
        heading = (unquote(name[cut + 1 :]) or None) if heading is None else heading
        return note, [] if heading is None else parts.under_heading(note, heading)
    raise next((each for each in faults if not isinstance(each, UnknownNoteError)), faults[0])


def note_or_draft(note_named: Callable[[str], Note], file_of: Callable[[str], Path], name: str) -> "str | Unsaved":
    """The name if it is an indexed note's, and else what the file of that name holds."""
    file = locations.expanded(name)
    if not os.path.exists(file) or file.is_dir():  # noqa: PTH110
        return name
    with suppress(NotetuiError):
        # A path that says where it starts means that file, and no note that happens to be called the same.
        if file_of(note_named(name).path).resolve() == file.resolve() or not (file.is_absolute() or name[0] == "."):
            return name
    try:
        with file.open("rb") as opened:
            return draft_in(opened)._replace(path=os.fspath(file))
    except OSError as error:
        raise NotetuiError(f"{name} can't be read: {reason(error)}.") from error


def draft_in(stream: IO[bytes]) -> "Unsaved":
    from notetui.search.related import Unsaved

    if len(data := stream.read(MAX_NOTE_BYTES + 1)) > MAX_NOTE_BYTES:
        raise NotetuiError(f"The draft has more than {MAX_NOTE_BYTES // MB} MB. Give a part of it.")
    return Unsaved(data)


def row_of(text: TextIndex, name: str) -> int:
    """An id or a path wins over a title. A path may start at the notes folder, the current folder or the root."""
    if (row := text.catalogue.row_of(name)) is not None:
        return row
    for path in _paths(name, text.folders):
        if (row := _at_path(text, path)) is not None:
            return row
    if (row := note_named(text, name)) is not None:
        return row
    raise UnknownNoteError(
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
