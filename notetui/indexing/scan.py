"""Which files the notes folders hold, and a stamp of each that changes when the file does."""

import os
import time
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from notetui.errors import NotetuiError, reason
from notetui.folders import Folders
from notetui.indexing.exclusions import Exclusions
from notetui.operating_system import is_in_the_cloud, last_change
from notetui.sources import ENDINGS
from notetui.sources.source import EVERY_FILE
from notetui.store.catalogue import Files

UNSURE = 0
"""The stamp of a file that must be read again."""

_TICK = 0.01
_LEFT_OUT = ("/node_modules/", "/logseq/bak/", "/logseq/version-files/")
_ICLOUD = ".icloud"
_IN_THE_CLOUD = "is only in the cloud, and reading it would download it; have it kept on this device"


class Unread(NamedTuple):
    why: str | None
    """None for a named folder that is in order. Its stamp tells it from the empty place where it is mounted."""
    is_lost: bool = False
    """Otherwise it is only out of reach, and what was last read of it stays."""


@dataclass
class Scan:
    stamps: dict[str, int] = field(default_factory=dict)
    unread: dict[str, Unread] = field(default_factory=dict)
    """What has a stamp but is not to be read. A folder's path ends with `/`."""
    warnings: list[str] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)
    """The files that no reader takes, by their endings."""
    excluded: list[str] = field(default_factory=list)
    """The notes and folders that the user keeps out."""

    def stamp_of(self, need: str) -> int:
        """Of something that a file depends on."""
        return self._of_every_file if need == EVERY_FILE else self.stamps.get(need, UNSURE)

    @cached_property
    def _of_every_file(self) -> int:
        return _stamp_of_all(self.stamps)

    def only_waiting(self, known: Files) -> set[str]:
        """The files that were up to date, and that count as changed only because they depend on every file."""
        waiting = {path: needs for path, needs in known.needs.items() if EVERY_FILE in needs}
        before = _stamp_of_all(known.stamps) if waiting else None
        return {
            path
            for path, needs in waiting.items()
            if self.stamps.get(path) == known.stamps.get(path)
            and all(stamp == (before if need == EVERY_FILE else self.stamp_of(need)) for need, stamp in needs.items())
        }

    def readable(self, top: str) -> dict[str, int]:
        """The stamps of the files in one notes folder that may be opened."""
        if not top and not self.unread:
            return self.stamps
        return {path: stamp for path, stamp in self.stamps.items() if path.startswith(top) and path not in self.unread}

    def differences(self, known: Files) -> tuple[list[str], list[str]]:
        """The files that are new or changed, and those that are gone."""
        is_same = self.stamps == known.stamps  # as it is before most searches, and far quicker to tell
        changed = set() if is_same else {path for path, stamp in self.stamps.items() if known.stamps.get(path) != stamp}
        is_any_gone = len(known.stamps) > len(self.stamps) - len(changed.difference(known.stamps))
        for path, needs in known.needs.items():
            is_readable = path in self.stamps and path not in self.unread
            if is_readable and any(self.stamp_of(need) != stamp for need, stamp in needs.items()):
                changed.add(path)
        # What lies in a folder that can't be read is not known to be gone.
        closed = tuple(path for path, (why, _) in self.unread.items() if why and path.endswith("/"))
        absent = filterfalse(self.stamps.__contains__, known.stamps) if is_any_gone else ()
        return sorted(changed), [path for path in absent if not path.startswith(closed)]

    def stale(self, known: Files) -> list[str]:
        """The files that are new, changed or gone. One that could not be read is listed as skipped instead."""
        changed, gone = self.differences(known)
        paths = (*(path for path in changed if known.stamps.get(path) != UNSURE), *gone)
        return sorted(path for path in paths if not path.endswith("/"))

    def record(self, path: str, files: Files) -> None:
        """Enter in the catalogue's files what is not read."""
        files.stamps[path] = self.stamps[path]
        files.problems.pop(path, None)
        if why := self.unread[path].why:
            files.problems[path] = [(why, True)]

    def fault(self, path: str, why: str, *, is_lost: bool = False) -> None:
        self.unread[path] = Unread(why, is_lost)
        self.stamps[path] = zlib.crc32(why.encode())


def _stamp_of_all(stamps: dict[str, int]) -> int:
    return hash(sum(stamps.values()))


def stamp(status: os.stat_result) -> int:
    # The time of the last change of status catches an edit that restores the time of modification.
    return hash((status.st_size, status.st_mtime_ns, last_change(status)))


def settled(file: str) -> tuple[os.stat_result, int]:
    """A file's status and stamp. A second write within one tick of the file system's clock would not change them."""
    for last in (False, True):
        status = os.stat(file)  # noqa: PTH116
        tick = 2.0 if last_change(status) % 1_000_000_000 == 0 else _TICK
        if not 0 <= time.time() - last_change(status) / 1e9 < tick:
            return status, stamp(status)
        if tick == _TICK and not last:
            time.sleep(tick)
    return status, UNSURE


def ending_of(name: str) -> str:
    return os.path.splitext(name)[1].lower()  # noqa: PTH122


def scan(folders: Folders, patterns: Sequence[str], index: Path, known: Files) -> Scan:
    """Never looks into `index`, which lies among the notes when they are a home folder."""
    found = Scan()
    # One notes folder may lie in another, or be linked from it. Its notes are its own.
    seen = {_identity(place) for place in (index, *folders.roots) if os.path.isdir(place)}  # noqa: PTH112
    for top, root in folders:
        if why := _absence(top, root, known):
            if not top:
                raise NotetuiError(f"Can't read the notes folder {root} ({why}). Mount it, or name the right one.")
            found.fault(top, f"is away ({why}); mount it, or take it out of the folders")
            found.warnings.append(
                f"The folder {top[:-1]} is away ({root}: {why}). Its notes are as they were last read."
            )
            continue
        if top:
            found.unread[top], found.stamps[top] = Unread(None), _stamp_of_folder(root)
        _Walk(top, root, Exclusions(root, top, patterns, found.warnings.append), found, seen).run()
    return found


def _absence(top: str, root: Path, known: Files) -> str | None:
    try:
        with os.scandir(root) as entries:
            is_replaced = top and not any(entries) and known.stamps.get(top) != _stamp_of_folder(root)
    except OSError as error:
        return reason(error)
    if is_replaced and any(path.startswith(top) and path != top for path in known.stamps):
        return "an empty folder is in its place"
    return None


def _stamp_of_folder(root: Path) -> int:
    return hash(_identity(root)[:2])


def _identity(folder: Path | str) -> tuple[int, int, str]:
    status = os.stat(folder)  # noqa: PTH116
    # Some network and cloud drives give every folder the number 0.
    return status.st_dev, status.st_ino, "" if status.st_ino else os.path.realpath(folder)


class _Walk:
    """Through one notes folder. Paths here count from it, and get its `top` as they are entered in the scan."""

    def __init__(
        self, top: str, root: Path, excluded: Exclusions, found: Scan, seen: set[tuple[int, int, str]]
    ) -> None:
        self._top, self._root = top, str(root)
        self._excluded = excluded
        self._found = found
        self._seen = seen
        self._folders = [""]
        self._linked: list[str] = []

    def run(self) -> None:
        # Links wait for the real folders, so that a folder keeps its own name.
        while self._folders or self._linked:
            folder = self._folders.pop() if self._folders else self._linked.pop(self._linked.index(min(self._linked)))
            try:
                self._list(folder)
            except FileNotFoundError:
                continue
            except OSError as error:
                self._fault(folder, f"can't be read ({reason(error)}); check its permissions")

    def _list(self, folder: str) -> None:
        where = f"{self._root}/{folder}"
        if (identity := _identity(where)) in self._seen and folder:
            return
        self._seen.add(identity)
        with os.scandir(where) as listing:
            entries = {entry.name: entry for entry in listing}
        if ".obsidian" in entries:
            self._excluded.add_vault(folder)
        for name, entry in entries.items():
            if name[0] == ".":
                meant = name[1:].removesuffix(_ICLOUD)
                if name.endswith(_ICLOUD) and meant.lower().endswith(ENDINGS) and meant not in entries:
                    self._fault(folder + meant, _IN_THE_CLOUD)
            elif name[:2] != "~$":  # Word's mark on a document that it has open
                self._look(folder + name, entry)

    def _look(self, path: str, entry: os.DirEntry[str]) -> None:
        is_note = path.lower().endswith(ENDINGS)
        try:
            if entry.is_dir():
                if not f"/{path}/".endswith(_LEFT_OUT) and not self._is_excluded(f"{path}/"):
                    (self._linked if entry.is_symlink() else self._folders).append(f"{path}/")
            elif entry.is_file():
                if not is_note:
                    self._found.passed_over[ending_of(entry.name)] += 1
                elif is_in_the_cloud(status := entry.stat()):
                    self._fault(path, _IN_THE_CLOUD)
                elif self._excluded.is_empty or not self._is_excluded(path):
                    self._found.stamps[self._top + path] = stamp(status)
            elif entry.is_symlink() and not os.path.exists(entry.path):  # noqa: PTH110
                # It may be a folder on a drive that is not mounted.
                self._fault(path if is_note else f"{path}/", "is a link that leads nowhere; mend or remove it")
            elif is_note:
                self._fault(path, "is a pipe or a device, not a file", is_lost=True)
        except FileNotFoundError:
            return
        except OSError as error:
            if not entry.is_symlink():
                raise
            why = f"is a link that can't be followed ({reason(error)}); mend or remove it"
            self._fault(path if is_note else f"{path}/", why)

    def _is_excluded(self, path: str) -> bool:
        if self._excluded.is_empty or path not in self._excluded:
            return False
        self._found.excluded.append(self._top + path)
        return True

    def _fault(self, path: str, why: str, *, is_lost: bool = False) -> None:
        if not self._is_excluded(path):
            self._found.fault(self._top + path, why, is_lost=is_lost)
