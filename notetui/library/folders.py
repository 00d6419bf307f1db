"""Which notes folder and which index: an argument beats the environment, which beats the config."""

import os
from pathlib import Path

from notetui import locations
from notetui.errors import DamageError, NotetuiError, reason
from notetui.settings import Settings
from notetui.store.folder import IndexFolder

Named = str | os.PathLike[str] | None
_ARGUMENT, _ENVIRONMENT, _CONFIG, _NOWHERE = range(4)


def resolve(notes: Named, index: Named, settings: Settings, *, moving: bool) -> tuple[Path, Path]:
    """`moving` lets an index be pointed at another notes folder."""
    notes_from, root = _first(notes, os.environ.get("NOTETUI_NOTES"), settings.notes)
    index_from, folder = _first(index, os.environ.get("NOTETUI_INDEX"), settings.index)
    if index_from == _CONFIG and settings.notes and root != _resolved(settings.notes):
        folder = None  # the config's index is for the config's notes

    remembered = _remembered(folder, needed=root is None) if folder else None
    if remembered and index_from < notes_from:
        root = remembered
    root = root or _current()
    if folder is None:
        folder = locations.default_index(root)
        # The cache lies in the home folder, so with that as the notes folder there is nowhere else.
        is_inside = folder.resolve().is_relative_to(root) and not _is_home(root)
        remembered = _remembered(folder, needed=False)
    else:
        is_inside = folder.is_relative_to(root)

    if remembered and remembered != root and not moving:
        raise IndexFolder(folder).of_other_notes(remembered, root)
    if remembered != root and not os.path.isdir(root):  # noqa: PTH112
        raise NotetuiError(f"There is no folder {root}. Name the folder that holds your notes.")
    if is_inside:
        raise NotetuiError(f"The index {folder} would lie inside the notes folder. Name a place outside with --index.")
    return root, folder


def _first(*candidates: Named) -> tuple[int, Path | None]:
    return next(((source, _resolved(path)) for source, path in enumerate(candidates) if path), (_NOWHERE, None))


def _resolved(path: str | os.PathLike[str]) -> Path:
    try:
        return Path(os.path.realpath(locations.expanded(path)))
    except (OSError, ValueError) as error:
        raise NotetuiError(f"Can't find the folder {path} ({reason(error)}). Give its full path.") from error


def _remembered(index: Path, *, needed: bool) -> Path | None:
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
    return Path(manifest.notes) if manifest else None


def _current() -> Path:
    folder = _resolved(".")
    if _is_home(folder):
        raise NotetuiError(
            f"Name your notes folder, as in `notetui ~/notes`, or set `notes` in {locations.config_file()}. "
            f"All of {folder} is indexed only if it is named outright."
        )
    return folder


def _is_home(folder: Path) -> bool:
    return _resolved("~").is_relative_to(folder)
