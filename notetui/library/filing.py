"""Under which path history and judgements are filed, and how they follow a notes folder that has moved.

Nothing may be written among the notes, so a folder is known again by its files: `folder.json`, beside the history,
has checksums of the names and sizes of its first few.
"""

import json
import os
import shutil
import time
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from notetui import locations
from notetui.errors import NotetuiError
from notetui.folders import Folders
from notetui.library import indexes, user_files
from notetui.library.indexes import CachedIndex
from notetui.store import conversion
from notetui.store.folder import IndexFolder
from notetui.store.manifest import FORMAT

_RECORD = "folder.json"
_FILES = 100
_FRESH_SECONDS = 24 * 3600


def identity(folders: Folders, index: Path) -> Path:
    """The path under which they are filed. It stays when a folder is added or taken out, or the order changes."""
    keys = _keys(folders)
    for key in keys.values():
        if locations.data_folder(key).exists():
            return key
    for root, key in keys.items():
        with suppress(OSError):
            if _take_over(root, key) or _take_over_unrecorded(folders, index, key):
                return key
    for each in _records(next(iter(keys.values()))).values() if folders.names else ():
        if not set(each["among"]).isdisjoint(map(str, keys)):  # filed with a folder that has been taken out
            return _key(Path(each["root"]))
    return next(iter(keys.values()))


def record(folders: Folders) -> None:
    """Note what the folders look like, now and then, if anything is filed for them."""
    for root, key in _keys(folders).items():
        file = locations.data_folder(key) / _RECORD
        with suppress(OSError):
            former = _read(file)
            among = sorted({*former.get("among", ()), *map(str, folders.roots)}) if folders.names else []
            is_same = (former.get("root"), former.get("among")) == (str(root), among)
            is_fresh = is_same and time.time() - file.stat().st_mtime < _FRESH_SECONDS
            if file.parent.exists() and not is_fresh and (marks := _marks(root, _FILES)):
                roots = sorted({*former.get("roots", ()), str(root)})
                found = {"root": str(root), "roots": roots, "among": among, "marks": sorted(marks)}
                user_files.rewrite(file, json.dumps(found).encode())


def _keys(folders: Folders) -> dict[Path, Path]:
    return {root: _key(root) if folders.names else root for root in sorted(folders.roots)}


def _key(root: Path) -> Path:
    return Path(f"{root} and others")


def _records(key: Path) -> dict[Path, dict[str, Any]]:
    """By their data folders, which lie beside that of `key`."""
    files = sorted(locations.data_folder(key).parent.glob(f"*/{_RECORD}"))
    return {file.parent: found for file in files if (found := _read(file))}


def _take_over(root: Path, key: Path) -> bool:
    """From the folder that is most like this one, and that is no longer where it was."""
    records = {place: each for place, each in _records(key).items() if bool(each["among"]) == (key != root)}
    here = _marks(root, 5 * _FILES) if records else set()
    records = {place: each for place, each in records.items() if _likeness(each, here) > 0.5}
    for place, each in sorted(records.items(), key=lambda pair: -_likeness(pair[1], here)):
        # Other notes may have taken its place.
        if indexes.is_gone(former := Path(each["root"])) or _likeness(each, _marks(former, 5 * _FILES)) < 0.25:
            place.rename(locations.data_folder(key))
            return True
        if str(root) in each["roots"]:  # it was only away while a copy of it was opened, so now both have them
            shutil.copytree(place, locations.data_folder(key))
            return True
    return False


def _take_over_unrecorded(folders: Folders, index: Path, key: Path) -> bool:
    """Releases before 2.0 kept no record, but their indexes say which notes were where."""
    for other in (CachedIndex.at(index), *indexes.cached()):
        places = (locations.data_folder(each) for root, each in _keys(other.folders).items() if indexes.is_gone(root))
        for place in (each for each in places if each.exists() and not (each / _RECORD).exists()):
            ids = _ids_in(other.path) if other.folders.names == folders.names else []
            if 2 * sum(os.path.lexists(folders.file_name(id.partition("#")[0])) for id in ids) > len(ids):
                place.rename(locations.data_folder(key))
                return True
    return False


def _ids_in(index: Path) -> list[str]:
    with suppress(NotetuiError):
        if (manifest := IndexFolder(index).manifest()) and manifest.format < FORMAT:
            return list(conversion.keys_by_id(index, manifest))[:_FILES]
    return []


def _likeness(found: dict[str, Any], marks: set[int]) -> float:
    """A half for the same names, and more for each that has the same size too."""
    return len(marks.intersection(found["marks"])) / len(found["marks"])


def _marks(root: Path, most: int) -> set[int]:
    marks: set[int] = set()
    for path, entry in _files(root):
        if len(marks) >= 2 * most:
            break
        with suppress(OSError):
            marks.update(zlib.crc32(os.fsencode(each)) for each in (path, f"{path}/{entry.stat().st_size}"))
    return marks


def _files(root: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """From the top down, in the order of their names."""
    folders = deque([""])
    while folders:
        folder, entries = folders.popleft(), []
        with suppress(OSError), os.scandir(root / folder) as listing:
            entries = sorted((each for each in listing if each.name[0] != "."), key=lambda each: each.name)
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                folders.append(f"{folder}{entry.name}/")
            else:
                yield folder + entry.name, entry


def _read(file: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError, KeyError):
        found = dict(json.loads(file.read_bytes()))
        if found["root"] and found["roots"] and found["marks"] and "among" in found:
            return found
    return {}
