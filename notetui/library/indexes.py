"""The indexes in the cache."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from notetui import locations
from notetui.errors import NotetuiError
from notetui.folders import Folders
from notetui.operating_system import true_path
from notetui.store.folder import IndexFolder


class CachedIndex(NamedTuple):
    path: Path
    folders: Folders
    """No folders, if it is damaged or of a later release."""

    @classmethod
    def at(cls, path: Path) -> "CachedIndex":
        with suppress(NotetuiError):
            if manifest := IndexFolder(path).manifest():
                return cls(path, Folders(manifest.notes))
        return cls(path, Folders({}))

    @property
    def is_orphan(self) -> bool:
        """Whether all its folders are gone. One that only can't be read is not."""
        return bool(self.folders.roots) and all(map(is_gone, self.folders.roots))

    def to_dict(self) -> dict[str, Any]:
        sizes = (file.stat().st_size for file in self.path.rglob("*") if file.is_file())
        return {
            "index": str(self.path),
            "folders": list(map(str, self.folders.roots)),
            "bytes": sum(sizes),
            "last_used": datetime.fromtimestamp(self.path.stat().st_mtime).isoformat(timespec="seconds"),
            "gone": self.is_orphan,
        }

    def remove(self) -> None:
        folder = IndexFolder(self.path)
        # Taking the locks refuses an index that is being written, and a folder that is no index.
        with folder.locked("embedder", lambda _: False), folder.locked("writer", lambda _: False):
            shutil.rmtree(self.path, ignore_errors=True)
        with suppress(FileNotFoundError):
            shutil.rmtree(self.path)  # Windows keeps a lock's file while it is held


def cached(*, evaluations: bool = False) -> Iterator[CachedIndex]:
    """`evaluations` adds those that `eval` keeps of a corpus, and those that it left when it was killed."""
    paths = [*locations.indexes().glob("*/"), *(locations.evaluations().glob("*/index-*/") if evaluations else ())]
    return map(CachedIndex.at, sorted(paths))


def lenders(folders: Folders, index: Path, *, is_new: bool) -> Iterator[Path]:
    """The others that have some of these folders, and so their vectors. A new folder may be one that has moved."""
    for other in cached():
        is_shared = other.folders.overlaps(folders) and (other.folders.names or folders.names)
        if other.path != index and (is_shared or (is_new and other.is_orphan)):
            yield other.path


def mark_used(index: Path) -> None:
    with suppress(OSError):
        os.utime(index)


def is_gone(folder: Path) -> bool:
    """Of a true path. It is gone too if a link has been left in its place, or in that of a folder above."""
    try:
        folder.stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return true_path(folder) != folder
