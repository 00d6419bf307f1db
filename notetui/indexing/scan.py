"""What a look at the notes folders has found, and a stamp of each file that changes when the file does."""

import os
import time
import zlib
from collections import Counter
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from notetui.notices import Notice
from notetui.operating_system import last_change
from notetui.sources.source import DENDRON_FILE, EXCLUSIONS
from notetui.store.catalogue import Files

UNSURE = 0
"""The stamp of a file that must be read again."""

_TICK = 0.01


class Unread(NamedTuple):
    why: str | None
    """None for a folder that is in order. Its stamp tells it from the empty place where it is mounted."""
    is_lost: bool = False
    """Otherwise it is only out of reach, and what was last read of it stays."""


class Scan:
    def __init__(self) -> None:
        self.stamps: dict[str, int] = {}
        self.unread: dict[str, Unread] = {}
        """What has a stamp but is not to be read. A folder's path ends with `/`."""
        self.kept: set[str] = set()
        """What lies in a folder that is out of reach, and so is not known to be gone."""
        self.held_back: list[str] = []
        """New notes whose exclusions can't be read."""
        self.exclusions: dict[str, int] = {}
        """The stamps of the files that hold them. The catalogue has those under which it was made, as a need."""
        self.templates: set[str] = set()
        """The folders that hold templates."""
        self.dendron: list[str] = []
        """The folders that are marked as Dendron's."""
        self.warnings: list[Notice] = []
        self.passed_over: Counter[str] = Counter()
        """The files that no reader takes, by their endings."""
        self.excluded: list[str] = []
        """The notes and folders that the user keeps out."""

    def stamp_of(self, need: str) -> int:
        """Of something that a file depends on."""
        return self._of_markers.get(need) or self.stamps.get(need, UNSURE)

    @cached_property
    def _of_markers(self) -> dict[str, int]:
        found = {EXCLUSIONS: ascii(sorted(self.exclusions.items())), DENDRON_FILE: ascii(sorted(self.dendron))}
        return {need: zlib.crc32(each.encode()) for need, each in found.items()}

    def has_other_exclusions(self, known: Files) -> bool:
        return self.exclusions != known.needs.get(EXCLUSIONS)

    def shuts_out(self, known: Files) -> bool:
        """Whether the index may hold words that the exclusions have since come to keep out."""
        if not self.has_other_exclusions(known):
            return False
        changed, gone = self.differences(known)
        # What is merely gone is not: an empty folder may be a drive that is not mounted.
        excluded = tuple(each.removeprefix("./") for each in self.excluded)
        lost = (path for path in changed if path in known.stamps and self.unread.get(path, Unread(None)).is_lost)
        return (
            any(path.startswith(excluded) for path in gone) or any(lost) or not known.needs.keys().isdisjoint(changed)
        )

    def readable(self, top: str) -> dict[str, int]:
        """The stamps of the files in one notes folder that may be opened."""
        if not top and not self.unread:
            return self.stamps
        return {path: stamp for path, stamp in self.stamps.items() if path.startswith(top) and path not in self.unread}

    def differences(self, known: Files) -> tuple[list[str], list[str]]:
        """The files that are new or changed, and those that are gone."""
        is_same = self.stamps == known.stamps  # as it is before most searches, and far quicker to tell
        changed = set() if is_same else {path for path, stamp in self.stamps.items() if known.stamps.get(path) != stamp}
        for path, needs in known.needs.items():
            is_readable = path in self.stamps and path not in self.unread
            if is_readable and any(self.stamp_of(need) != stamp for need, stamp in needs.items()):
                changed.add(path)
        absent = () if is_same else filterfalse(self.stamps.__contains__, known.stamps)
        return sorted(changed), [path for path in absent if path not in self.kept]

    def stale(self, known: Files) -> list[str]:
        """The files that are new, changed or gone. One that could not be read is listed as skipped instead."""
        changed, gone = self.differences(known)
        paths = (*(path for path in changed if known.stamps.get(path) != UNSURE), *gone)
        return sorted(path for path in paths if not path.endswith("/"))

    def fault(self, path: str, why: str, *, is_lost: bool = False) -> None:
        self.unread[path] = Unread(why, is_lost)
        self.stamps[path] = zlib.crc32(os.fsencode(why))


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
