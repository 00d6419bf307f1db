"""Which notes and which index: an argument beats the environment, which beats the config."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from notetui import locations, operating_system
from notetui.errors import DamageError, NotetuiError, reason
from notetui.folders import Folders, Named, Place
from notetui.settings import Settings
from notetui.store.folder import IndexFolder

_ARGUMENT, _ENVIRONMENT, _CONFIG, _NOWHERE = range(4)


class Whereabouts(NamedTuple):
    folders: Folders
    as_named: Folders
    """The same folders, by way of any links through which the user named them."""
    index_folder: Path
    former: Folders | None
    """What the index is of so far."""


def resolve(notes: Named | None, index: Place | None, settings: Settings, *, moving: bool) -> Whereabouts:
    """`moving` lets an index be pointed at wholly other notes."""
    if isinstance(notes, Mapping) and not notes:
        raise NotetuiError("No folder is named. Give at least one, as in {'work': '~/work'}.")
    if "" in (notes, index):  # as from a variable that is not set, and no way to name the current folder
        raise NotetuiError("The name of a folder is empty. Give its path, or . for the current folder.")
    configured = settings.folders or settings.notes
    given = (notes, os.environ.get("NOTETUI_NOTES"), configured)
    notes_from, named = next(((n, _absolute(each)) for n, each in enumerate(given) if each), (_NOWHERE, None))
    wanted = (index, os.environ.get("NOTETUI_INDEX"), settings.index)
    index_from, place = next(((n, _resolved(each)) for n, each in enumerate(wanted) if each), (_NOWHERE, None))

    former = _remembered(place, needed=named is None) if place and index_from < notes_from else None
    if former and not (named and named.names and former.overlaps(_true(named))):
        named = former
    named = named or _current()
    folders = _true(named)
    is_configured = bool(configured and folders == _true(_absolute(configured)))
    if place is None or (index_from == _CONFIG and configured and not is_configured):  # that is for the config's notes
        place = _default_index(folders, is_configured)
        moving = moving or bool(folders.names)
        # The cache lies in the home folder, so with that as a notes folder there is nowhere else.
        around = [root for root in folders.roots if not _is_home(root)]
    else:
        around = list(folders.roots)

    former = _remembered(place, needed=False)
    # Folders with names come and go, so long as one stays.
    if former and former != folders and not (moving or (folders.names and folders.overlaps(former))):
        raise IndexFolder(place).of_other_notes(former, folders)
    for root in folders.roots:
        may_be_away = (former and root in former.roots) or (folders.names and is_configured)
        if not may_be_away and not os.path.isdir(root):  # noqa: PTH112
            raise NotetuiError(f"There is no folder {root}. Name the folder that holds your notes.")
    if any(map(place.resolve().is_relative_to, around)):
        raise NotetuiError(f"The index {place} would lie inside the notes folder. Name a place outside with --index.")
    return Whereabouts(folders, named, place, former)


def _default_index(folders: Folders, is_configured: bool) -> Path:
    if not folders.names:
        return locations.indexes() / locations.label(folders.roots[0])
    # The config keeps one index, whatever its folders become.
    key = _resolved(locations.config_file()) if is_configured else Path(repr(sorted(folders)), "folders")
    return locations.indexes() / locations.label(key)


def _absolute(notes: Named) -> Folders:
    if not isinstance(notes, Mapping):
        return Folders(_spelt_out(notes))
    for name, place in notes.items():
        if not name.strip(". ") or not name.isprintable() or not set(name).isdisjoint("/\\"):
            raise NotetuiError(f"{name!r} can't name a folder, as it begins its notes' paths. Use a word, like work.")
        if not os.fspath(place):
            raise NotetuiError(f"The folder {name} has no path. Give one.")
    if len({name.casefold() for name in notes}) < len(notes):
        raise NotetuiError(f"Two of the folders {', '.join(notes)} differ only in case. Give each its own name.")
    return Folders({name: _spelt_out(place) for name, place in notes.items()})


def _spelt_out(place: Place) -> Path:
    """Absolute, with its links kept. The shell knows by which links the current folder was reached."""
    true = _resolved(place)
    spelt = Path(os.path.normpath(Path(os.environ.get("PWD", ""), locations.expanded(place))))
    return spelt if spelt.is_absolute() and _resolved(spelt) == true else true


def _true(named: Folders) -> Folders:
    folders = Folders({top[:-1]: _resolved(root) for top, root in named})
    if len(set(folders.roots)) < len(folders.roots):
        raise NotetuiError(f"A folder is named twice among {folders}. Give each once.")
    return folders


def _resolved(path: Place) -> Path:
    try:
        return operating_system.true_path(locations.expanded(path))
    except (OSError, ValueError) as error:
        raise NotetuiError(f"Can't find the folder {path} ({reason(error)}). Give its full path.") from error


def _remembered(index: Path, *, needed: bool) -> Folders | None:
    folder = IndexFolder(index)
    folder.check()
    try:
        manifest = folder.manifest()
    except DamageError:
        manifest = None
    if manifest is None and needed and folder.has_content():
        raise NotetuiError(
            f"The index in {index} is damaged and no longer says where its notes are. "
            "Run `notetui rebuild` with both --notes and --index."
        )
    return Folders(manifest.notes) if manifest else None


def _current() -> Folders:
    if _is_home(folder := _resolved(".")):
        raise NotetuiError(
            f"Name your notes folder, as in `notetui ~/notes`, or set `notes` in {locations.config_file()}. "
            f"All of {folder} is indexed only if it is named outright."
        )
    return _absolute(".")


def _is_home(folder: Path) -> bool:
    return _resolved("~").is_relative_to(folder)
