"""Going through the notes folders: which files are let in, and which links are followed."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from notetui.errors import NotetuiError, reason
from notetui.folders import Folders
from notetui.indexing.exclusions import LEFT_OUT, Exclusions, Policy, Scope, folder_path
from notetui.indexing.scan import Scan, Unread, ending_of, stamp
from notetui.notices import Notice
from notetui.operating_system import is_in_the_cloud, true_path
from notetui.sources.source import DENDRON_FILE, EXCLUSIONS
from notetui.store.catalogue import Files

_HIDDEN = (".", "~$")
"""The second is Word's mark on a document that it has open."""
_ICLOUD = ".icloud"
_NOWHERE = "is a link that leads nowhere; mend or remove it"
_IN_THE_CLOUD = "is only in the cloud, and reading it would download it; have it kept on this device"
_TEMPLATE_SETTINGS = {"templates.json": "folder", "plugins/templater-obsidian/data.json": "templates_folder"}

_Scopes = tuple[Scope, ...]
"""Those of one folder: by its path among the notes, and by way of each link's target on that path."""


def scan(folders: Folders, policy: Policy, endings: tuple[str, ...], index: Path, known: Files) -> Scan:
    """Never looks into `index`, which lies among the notes when they are a home folder."""
    exact: set[str] = set()
    while True:
        exclusions = Exclusions(policy, exact)
        walk = _Walk(exclusions, endings, known, (index, *folders.roots))
        for top, root in folders:
            walk.run(top, root)
        # A pattern that was taken as meant may since have matched something as it is written.
        if (exact := exclusions.exact).isdisjoint(exclusions.guessed):
            walk.found.warnings += dict.fromkeys(exclusions.warnings)
            walk.found.exclusions |= exclusions.stamps
            return walk.found


class _Walk:
    def __init__(self, exclusions: Exclusions, endings: tuple[str, ...], known: Files, own: tuple[Path, ...]) -> None:
        self.found = Scan()
        self._exclusions = exclusions
        self._endings = endings
        self._known = known
        # One notes folder may lie in another, or be linked from it. Its notes are its own.
        self._seen = {_identity(place) for place in own if os.path.isdir(place)}  # noqa: PTH112
        self._folders: list[tuple[str, _Scopes]] = []
        self._linked: dict[str, _Scopes] = {}

    def run(self, top: str, root: Path) -> None:
        scope = self._exclusions.at(folder_path(root))
        if why := self._absence(top, root, holds=top):
            self._away(top, root, scope, why)
        elif not scope:
            self.found.excluded.append(top or "./")
            self._warn(f"{root} is left out by the config's `ignore`, or by the exclusions of a folder above it.")
        else:
            self.found.dendron += [f"{top}../"] * os.path.exists(root.parent / DENDRON_FILE)  # noqa: PTH110
            self._list(top, (scope,), is_open=True)
        # Links wait for the real folders, so that a folder keeps its own name.
        while self._folders or self._linked:
            if not self._folders:
                self._folders.append((first := min(self._linked), self._linked.pop(first)))
            self._list(*self._folders.pop())

    def _away(self, top: str, root: Path, scope: Scope | None, why: str) -> None:
        if scope:
            self._keep(top, (scope,))
        else:
            self.found.excluded.append(top or "./")
        if top:
            self.found.fault(top, f"is away ({why}); mount it, or take it out of the folders")
        elif len(self.found.kept) == len(self._known.stamps):  # or else those that are now excluded must go
            raise NotetuiError(f"Can't read the notes folder {root} ({why}). Mount it, or name the right one.")
        self._warn(f"The folder {top[:-1] or root.name} is away ({root}: {why}). Its notes are as they were last read.")

    def _absence(self, path: str, folder: Path, *, holds: str) -> str | None:
        """Why a folder is away. Its identity is kept under `path`, and `holds` begins the paths of its notes."""
        try:
            with os.scandir(folder) as entries:
                is_empty, identity = not any(entries), hash(_identity(folder)[:2])
        except OSError as error:
            return reason(error)
        is_replaced = path and is_empty and self._known.stamps.get(path) != identity
        if is_replaced and any(each.startswith(holds) and each != path for each in self._known.stamps):
            return "an empty folder is in its place"
        if path:
            self.found.unread[path], self.found.stamps[path] = Unread(None), identity
        return None

    def _list(self, folder: str, scopes: _Scopes, *, is_open: bool = False) -> None:
        """`is_open` says that it is a notes folder, whose own exclusions have been read."""
        try:
            if (identity := _identity(scopes[0].folder)) in self._seen and not is_open:
                return
            self._seen.add(identity)
            with os.scandir(scopes[0].folder) as listing:
                entries = {entry.name: entry for entry in listing}
            scopes = scopes if is_open else tuple(self._exclusions.opened(each, entries) for each in scopes)
            if DENDRON_FILE in entries:
                self.found.dendron.append(folder)
            if ".obsidian" in entries:
                self.found.templates.update(folder + each for each in _folders_of_templates(scopes[0].folder))
            if not is_open and f"/{folder}".lower().endswith("/templates/"):
                self.found.templates.add(folder)
            self._look(folder, entries, scopes)
        except FileNotFoundError:
            return
        except OSError as error:
            self.found.fault(folder, f"can't be read ({reason(error)}); check its permissions")
            self._keep(folder, scopes)

    def _look(self, folder: str, entries: dict[str, os.DirEntry[str]], scopes: _Scopes) -> None:
        """Every search waits for this loop, so a plain note takes as few calls as it can."""
        in_doubt = {name for each in scopes for name in each.in_doubt(entries)}
        for name, entry in entries.items():
            path = folder + name
            try:
                if name.startswith(_HIDDEN):
                    if name.endswith(_ICLOUD) and (meant := name[1:].removesuffix(_ICLOUD)) not in entries:
                        self._stand_for(folder + meant, meant, scopes)
                elif entry.is_symlink():
                    self._follow(path, entry, scopes)
                elif entry.is_dir():
                    if inner := self._below(path, name, scopes):
                        self._folders.append((f"{path}/", inner))
                elif not name.lower().endswith(self._endings):
                    if name not in in_doubt or not self._excludes(name, scopes):
                        self.found.passed_over[ending_of(name)] += 1
                elif name not in in_doubt or self._admits(path, name, scopes):
                    self._take(path, entry)
            except FileNotFoundError:
                continue

    def _stand_for(self, path: str, name: str, scopes: _Scopes) -> None:
        if self._is_note(name) and self._admits(path, name, scopes):
            self.found.fault(path, _IN_THE_CLOUD)

    def _take(self, path: str, entry: os.DirEntry[str]) -> None:
        if not entry.is_file():
            self.found.fault(path, "is a pipe or a device, not a file", is_lost=True)
        elif is_in_the_cloud(status := entry.stat()):
            self.found.fault(path, _IN_THE_CLOUD)
        else:
            self.found.stamps[path] = stamp(status)

    def _follow(self, path: str, entry: os.DirEntry[str], scopes: _Scopes) -> None:
        target = true_path(Path(entry.path))
        # What leads nowhere may be a folder on a drive that is not mounted.
        if os.path.isdir(target) or not (self._is_note(path) or os.path.exists(target)):  # noqa: PTH110, PTH112
            if inner := self._below(path, entry.name, scopes):
                self._follow_to_folder(f"{path}/", target, inner)
        elif not self._is_note(path):
            self.found.passed_over[ending_of(entry.name)] += 1
        elif self._admits(path, entry.name, scopes) and (place := self._place_of(path, target)):
            there = self._exclusions.at(folder_path(target.parent))
            if not there:
                self.found.excluded.append(path)
            elif self._admits(path, target.name, (there,)):
                self._follow_to_note(path, entry, target, place)

    def _follow_to_note(self, path: str, entry: os.DirEntry[str], target: Path, place: str) -> None:
        is_own = place in self._exclusions.policy.roots
        # It has been deleted only if the folder that held it is there.
        is_away = self._absence(f"{path}/", Path(place) if is_own else target.parent, holds=path)
        try:
            entry.stat()
            self._take(path, entry)
        except OSError as error:
            is_lost = not is_away and not isinstance(error, PermissionError)
            self.found.fault(path, _NOWHERE, is_lost=is_lost)

    def _follow_to_folder(self, path: str, target: Path, scopes: _Scopes) -> None:
        if not (place := self._place_of(path, target)):
            return
        if not (there := self._exclusions.at(folder_path(target))):
            self.found.excluded.append(path)
        elif place in self._exclusions.policy.roots:  # its notes are found by their own paths
            if not os.path.isdir(target):  # noqa: PTH112
                self.found.fault(path, _NOWHERE, is_lost=True)
        elif self._absence(path, target, holds=path):
            self.found.fault(path, _NOWHERE)
            self._keep(path, (*scopes, there))
        else:
            self._linked[path] = (*scopes, there)

    def _place_of(self, path: str, target: Path) -> str | None:
        if not (place := self._exclusions.policy.place_of(target.as_posix())):
            line = f"follow_links = [{json.dumps(str(target), ensure_ascii=False)}]"
            why = f"is a link to what is not among the notes; to follow it, add to the config: {line}"
            self.found.fault(path, why, is_lost=True)
        return place

    def _below(self, path: str, name: str, scopes: _Scopes) -> _Scopes | None:
        if f"{scopes[-1].folder}{name}/".endswith(LEFT_OUT):
            return None
        inner = tuple(filter(None, (self._exclusions.below(each, name) for each in scopes)))
        if len(inner) < len(scopes):
            self.found.excluded.append(f"{path}/")
            return None
        return inner

    def _admits(self, path: str, name: str, scopes: _Scopes) -> bool:
        if self._excludes(name, scopes):
            self.found.excluded.append(path)
        elif path not in self._known.stamps and any(each.is_closed for each in scopes):
            self.found.held_back.append(path)
        else:
            return True
        return False

    def _excludes(self, name: str, scopes: _Scopes) -> bool:
        return any(self._exclusions.excludes(each, name) for each in scopes)

    def _keep(self, folder: str, scopes: _Scopes) -> None:
        """What was last read from a folder that is out of reach stays, unless it has since been excluded."""
        for path in self._known.stamps:
            if path.startswith(folder):
                is_kept = all(self._exclusions.admits(each, path[len(folder) :], _nothing) for each in scopes)
                self.found.kept.add(path) if is_kept else self.found.excluded.append(path)
        places = tuple(each.folder for each in scopes)
        before = self._known.needs.get(EXCLUSIONS, {})
        self.found.exclusions |= {file: each for file, each in before.items() if file.startswith(places)}

    def _is_note(self, name: str) -> bool:
        return name.lower().endswith(self._endings)

    def _warn(self, text: str) -> None:
        self.found.warnings.append(Notice(text))


def _nothing(_: str) -> None:
    return None


def _folders_of_templates(vault: str) -> Iterator[str]:
    """Those that Obsidian and Templater are told of. A setting that can't be read names none to them either."""
    for file, key in _TEMPLATE_SETTINGS.items():
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            if (path := Path(vault, ".obsidian", file)).is_file() and (
                named := json.loads(path.read_bytes())[key].strip("/ ")
            ):
                yield f"{named}/"


def _identity(folder: Path | str) -> tuple[int, int, str]:
    status = os.stat(folder)  # noqa: PTH116
    # Some network and cloud drives give every folder the number 0.
    return status.st_dev, status.st_ino, "" if status.st_ino else os.path.realpath(folder)
