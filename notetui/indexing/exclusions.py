"""What may be let in: by `.notetuiignore` files, the config, Obsidian's excluded files, and the rule on dot files.

Paths here are absolute and written with `/`, and a folder's ends with one.
"""

import errno
import json
import os
import re
import zlib
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from msgspec import Struct

from notetui import locations
from notetui.errors import NotetuiError, reason
from notetui.folders import Folders
from notetui.indexing.ignore_rules import Patterns, Rule, patterns_of
from notetui.notices import Notice
from notetui.operating_system import true_path
from notetui.settings import Settings

IGNORE_FILE = ".notetuiignore"
OBSIDIAN_FILE = ".obsidian/app.json"
_CONFIG = ""
"""Stands for the config among the files of exclusions."""
_SIGNS = frozenset((IGNORE_FILE, f".{IGNORE_FILE}.icloud", ".obsidian"))
LEFT_OUT = ("/node_modules/", "/logseq/bak/", "/logseq/version-files/")
_MAX_BYTES = 1024 * 1024
_PATTERN_SECONDS = 0.1

_Read = Callable[[str], bytes | None]
"""None if there is no such file."""


def _is_left_out(path: str) -> bool:
    """Whether a path below a notes folder is one of those that no setting lets in."""
    return "/." in f"/{path}" or any(each in f"/{path}" for each in LEFT_OUT)


def folder_path(place: Path) -> str:
    return place.as_posix().removesuffix("/") + "/"


class Policy(Struct, frozen=True):
    """The config's part. It is plain data, so that a reader in any process can ask it."""

    roots: tuple[str, ...]
    allowed: tuple[str, ...]
    """Where else links may lead."""
    patterns: tuple[tuple[str, str], ...]
    """Each with the folder that it counts from."""
    also_read: tuple[str, ...]
    """More endings, each with its dot and in lower case."""
    fault: str = ""
    """Why the config can no longer be read."""

    @classmethod
    def of(cls, folders: Folders, settings: Settings) -> "Policy":
        configured = Folders(settings.folders or settings.notes or {})
        named = [*((top, true_path(root)) for top, root in configured), *folders]
        allowed = [true_path(Path(each)) for each in settings.follow_links]
        # The config's own folders count too, since this search may begin above or below them, or rename them.
        places = [(top, folder_path(root)) for top, root in (*named, *(("", each) for each in allowed))]
        patterns = (
            (folder, each) for line in settings.ignore for top, folder in places for each in _from_top(top, line)
        )
        endings = tuple(f".{each.lower().lstrip('*.')}" for each in settings.also_read)
        return cls(tuple(map(folder_path, folders.roots)), tuple(map(folder_path, allowed)), tuple(patterns), endings)

    def place_of(self, target: str) -> str | None:
        """The notes folder or allowed path by which a link may lead to this."""
        place = max(filter(f"{target}/".startswith, (*self.roots, *self.allowed)), key=len, default=None)
        return None if place is None or _is_left_out(f"{target}/"[len(place) :]) else place

    def may_read(self, file: str) -> bool:
        """For a reader that wants a second file."""
        exclusions, target = Exclusions(self), true_path(Path(file)).as_posix()
        paths = (Path(file).as_posix(), target)
        return bool(self.place_of(target)) and all(exclusions.admits(exclusions.top, path) for path in paths)

    def admitted(self, archive: str, members: list[str], read: Callable[[str], bytes]) -> list[str]:
        """As if it were a folder, and as if it were unpacked where it lies, or at the top of the notes."""
        exclusions, file, listed = Exclusions(self), Path(archive), set(members)
        members = [member for member in members if not _is_left_out(member)]

        def member_at(folder: str, path: str) -> bytes | None:
            return read(name) if (name := path[len(folder) :]) in listed else None

        places = (*map(folder_path, (file, file.parent, true_path(file).parent)), self.place_of(file.as_posix()))
        for place in set(filter(None, places)):
            if scope := exclusions.at(place):
                if scope.is_closed:
                    raise OSError(errno.EIO, "the exclusions that hold for it can't be read")
                inside = partial(member_at, place)
                scope = exclusions.opened(scope, read=inside)
                members = [each for each in members if exclusions.admits(scope, each, inside)]
        return members

    def stamps(self, files: Iterable[str]) -> dict[str, int]:
        """Of the config, and of those of the files that are there."""
        found = {_CONFIG: zlib.crc32(ascii((self.allowed, self.patterns, self.also_read)).encode())}
        for file in files:
            try:
                if (data := _from_disk(file)) is not None:
                    found[file] = zlib.crc32(data)
            except OSError:
                found[file] = -1
        return found

    def differs(self, stamps: Mapping[str, int], possible: Iterable[str]) -> bool:
        """Whether any exclusion has changed since the stamps were taken, or one of the possible files is new."""
        return self.stamps({*filter(None, stamps), *(each for each in possible if os.access(each, os.F_OK))}) != stamps


def _from_top(top: str, pattern: str) -> Iterator[str]:
    """A pattern of the config counts from each folder. One that begins with a folder's name counts from that too."""
    yield pattern
    sign = "!" if pattern.startswith("!") else ""
    if top and (bare := pattern.removeprefix(sign).removeprefix("/")).startswith(top):
        yield f"{sign}/{bare.removeprefix(top) or '*'}"


class Scope(NamedTuple):
    """The exclusions that hold in one folder."""

    folder: str
    configured: tuple[Patterns, ...] = ()
    patterns: tuple[Patterns, ...] = ()
    """From the outermost file inwards. The last that matches decides."""
    filters: tuple[tuple[str, Callable[[str], object]], ...] = ()
    """Obsidian's, each with its vault. They decide where no pattern does."""
    is_closed: bool = False
    """Some can't be read, so nothing new may be let in."""

    def in_doubt(self, names: Collection[str]) -> Iterable[str]:
        """The folder's other files are let in, without a closer look at each."""
        if self.is_closed or self.filters:
            return names
        return (name for each in (*self.configured, *self.patterns) for name in each.may_match(self.folder, names))


class Exclusions:
    """Reads them as it meets them, and learns which patterns match."""

    def __init__(self, policy: Policy, exact: Iterable[str] = ()) -> None:
        self.policy = policy
        self.exact = set(exact)
        """Where the patterns stand that match something as git reads them. Those are not guessed at."""
        self.guessed: set[str] = set()
        self.warnings: list[Notice] = []
        self.stamps = policy.stamps(())
        """Of the files that were read."""
        self.top = Scope("", is_closed=bool(policy.fault))
        """Above every absolute path."""
        self._within = cache(self._descend)
        if policy.fault:
            self._warn(f"No new note is let in until the config can be read. {policy.fault}")

    def at(self, folder: str) -> Scope | None:
        """None if the folder is excluded, or one above it."""
        return self._within(self.top, folder, None)

    def admits(self, scope: Scope, path: str, read: _Read | None = None) -> bool:
        """For a path at any depth below the scope's folder."""
        folder, slash, name = path.rpartition("/")
        inner = self._within(scope, folder + slash, read)
        # `read` is for what is not on the disk, where a closed scope is the caller's own concern.
        return bool(inner and inner.is_closed <= scope.is_closed and not (name and self.excludes(inner, name)))

    def _descend(self, scope: Scope, folder: str, read: _Read | None) -> Scope | None:
        if not folder:
            return scope
        above, slash, name = folder[:-1].rpartition("/")
        outer = self._within(scope, above + slash, read)
        inner = outer and self.below(outer, name)
        return inner and self.opened(inner, read=read)

    def excludes(self, scope: Scope, name: str) -> bool:
        return self._verdict(scope, name) is False

    def below(self, scope: Scope, name: str) -> Scope | None:
        """A folder's scope, short of its own files. None if it is excluded: as with git, no `!` reaches into it."""
        if (verdict := self._verdict(scope, f"{name}/")) is False:
            return None
        return scope._replace(folder=f"{scope.folder}{name}/", filters=() if verdict else scope.filters)

    def _verdict(self, scope: Scope, name: str) -> bool | None:
        """False if it is excluded, True if a `!` asks for it by name, which overrules Obsidian."""
        path = normalize("NFC", scope.folder + name)
        configured, written = self._last_match(scope.configured, path), self._last_match(scope.patterns, path)
        # An ignore file may have come with a clone, so it can't let in what the config keeps out.
        last = configured if configured and configured.line[0] != "!" else written or configured
        if last and last.origin not in self.exact and last.origin not in self.guessed:
            self.guessed.add(last.origin)
            self._warn(
                f"{last.origin} matches nothing as it is written, so it is taken to mean what it nearly matches, "
                "and that is left out. Write the path from that folder, in its own case, with no comment after it."
            )
        if last and not last.line.startswith("!*"):
            return last.line.startswith("!")
        hidden = scope.filters and any(matches(path[len(vault) :]) for vault, matches in scope.filters)
        return False if hidden else None

    def _last_match(self, layers: tuple[Patterns, ...], path: str) -> Rule | None:
        last = None
        for patterns in layers:
            for rule, is_exact in patterns.matching(path):
                if is_exact:
                    self.exact.add(rule.origin)
                if is_exact or rule.origin not in self.exact:
                    last = rule
        return last

    def opened(self, scope: Scope, names: Container[str] = _SIGNS, read: _Read | None = None) -> Scope:
        """With what the folder itself adds. `names` are those in it, where they are known."""
        if lines := [line for folder, line in self.policy.patterns if folder == scope.folder]:
            written = tuple((f"{locations.config_file()}, ignore", line) for line in lines)
            scope = scope._replace(configured=(*scope.configured, self._patterns(scope.folder, written)))
        if not any(map(names.__contains__, _SIGNS)):
            return scope
        for name, add in ((IGNORE_FILE, self._with_patterns), (OBSIDIAN_FILE, self._with_filters)):
            file = scope.folder + name
            try:
                self.stamps |= {} if read else self.policy.stamps([file])  # first, so that no edit is missed
                if (data := (read or _from_disk)(file)) is not None:
                    scope = add(scope, file, data)
            except (OSError, NotetuiError, ValueError, AttributeError, TypeError, RecursionError) as error:
                scope = scope._replace(is_closed=True)
                self._warn(
                    f"Can't read the exclusions in {file} ({reason(error)}), so no new note is let in from under it. "
                    "Correct it, or move it away."
                )
        return scope

    def _with_patterns(self, scope: Scope, file: str, data: bytes) -> Scope:
        lines = tuple((f"{file}, line {n}", line) for n, line in enumerate(re.split("\r\n?|\n", _text(data)), 1))
        return scope._replace(patterns=(*scope.patterns, self._patterns(scope.folder, lines)))

    def _patterns(self, folder: str, lines: tuple[tuple[str, str], ...]) -> Patterns:
        patterns = patterns_of(folder, lines)
        self.warnings += patterns.warnings
        return patterns

    def _with_filters(self, scope: Scope, file: str, data: bytes) -> Scope:
        written = json.loads(data).get("userIgnoreFilters") or []
        if not isinstance(written, list):
            raise ValueError("userIgnoreFilters is no list")
        vault = normalize("NFC", scope.folder)
        filters = (self._filter(normalize("NFC", each.strip()), file) for each in written if each.strip())
        return scope._replace(filters=(*scope.filters, *((vault, each) for each in filters)))

    def _filter(self, written: str, file: str) -> Callable[[str], object]:
        """As Obsidian reads it: the beginning of a path, or a pattern between slashes; in any case."""
        if not (len(written) > 2 and written[0] == written[-1] == "/"):
            return lambda path: path.lower().startswith(written.lower())
        import regex

        try:
            pattern = regex.compile(_from_javascript(written[1:-1]), regex.IGNORECASE)
        except regex.error as error:
            self._warn(f"{file}: the pattern {written} is not used ({reason(error)}). Correct it in Obsidian.")
            return lambda _: False

        def matches(path: str) -> object:
            try:
                # What a pattern says of a folder's name need not hold for the files in it.
                return not path.endswith("/") and pattern.search(path, timeout=_PATTERN_SECONDS)
            except TimeoutError:
                self._warn(f"{file}: the pattern {written} is too slow for some notes, which are left out. Correct it.")
                return True

        return matches

    def _warn(self, text: str) -> None:
        self.warnings.append(Notice(text))


def _from_javascript(pattern: str) -> str:
    """There `[^]` is any character, and a letter that begins no escape stands for itself."""

    def ours(found: re.Match[str]) -> str:
        return "[\\s\\S]" if found[0] == "[^]" else found[1] or found[0]

    return re.sub(r"\[\^\]|\\(?![bBdDsSwWfnrtv]|[ux][0-9a-fA-F]{2})([A-Za-z])|\\.", ours, pattern)


def _from_disk(file: str) -> bytes | None:
    if not os.path.isfile(file):  # noqa: PTH113
        folder, _, name = file.rpartition("/")
        for each in (file, f"{folder}/.{name}.icloud"):
            with suppress(FileNotFoundError, NotADirectoryError):
                os.lstat(each)
                raise OSError(errno.EINVAL, "it is no file on this disk")
        return None
    with open(file, "rb") as opened:  # noqa: PTH123
        if len(data := opened.read(_MAX_BYTES + 1)) > _MAX_BYTES:
            raise OSError(errno.EFBIG, "it is over the limit of 1 MB")
        return data


def _text(data: bytes) -> str:
    # Every search reads this file, and importing the decoder takes about as long as the search.
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    from notetui.sources.decoding import decode

    return decode(data)
