"""One revision of the text index: files in, the next generation out."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from itertools import chain

from notetui.errors import reason
from notetui.indexing.drafts import Drafter, FileDrafts, FileToRead, NoteDraft
from notetui.indexing.job import Job
from notetui.indexing.scan import UNSURE, Scan
from notetui.note import Problem
from notetui.sources.dates import time_of_change
from notetui.sources.references import BlockIds
from notetui.sources.source import BLOCK, EXCLUSIONS
from notetui.store.catalogue import Catalogue, Entry
from notetui.store.schema import seconds
from notetui.store.text import TextIndex
from notetui.store.text_writer import TextWriter

_Copy = tuple[float, str, str]
"""A copy of a chat: when it was revised, its file, and its id's suffix. The greatest is the note."""
_CUT = "too many different words and identifiers to index them all; `notetui grep` finds those that a search misses"


class Revision:
    """`afresh` says that `writer` starts from nothing, so that even unchanged notes must be written."""

    def __init__(
        self, old: TextIndex | None, scan: Scan, writer: TextWriter, drafter: Drafter, job: Job, *, afresh: bool
    ) -> None:
        self._text = old
        self._scan = scan
        self._old = old.catalogue if old else Catalogue()
        self._writer = writer
        self._drafter = drafter
        self._afresh = afresh
        self._job = job
        self._files = self._old.files.copy()
        self._next = self._old.numbers[-1] + 1 if len(self._old) else 1
        self._dropped: set[int] = set()
        self._added: dict[str, Entry] = {}
        self._newest: dict[str, _Copy] = {}
        folders = drafter.recipe.folders
        self._graph_of = cache(lambda top: BlockIds(folders.root(top), scan.readable(top), top))

    def to_read(self, changed: set[str]) -> list[str]:
        """The changed files, after those that refer to a block whose id is in one of them."""
        needs, referring = self._old.files.needs, set()
        if any(each.startswith(BLOCK) for each in chain(*needs.values())):
            ids = {BLOCK + id for path in changed for id in self._graph(path).ids_in(path)}
            referring = {path for path in needs if path in self._scan.stamps and not ids.isdisjoint(needs[path])}
        return [*sorted(referring - changed), *sorted(changed)]

    def _graph(self, path: str) -> BlockIds:
        return self._graph_of(self._drafter.recipe.folders.top(path))

    def apply(self, changed: list[str], gone: list[str], told: Callable[[int], None]) -> None:
        scan = self._scan
        self._files.needs[EXCLUSIONS] = scan.exclusions
        for path in gone:
            self._remove(path)
        self._newest = self._newest_copies(without=set(changed))
        ahead = self._drafter.ahead([self._file(path) for path in changed if path not in scan.unread])
        for done, path in enumerate(changed):
            told(done)
            if not (unread := scan.unread.get(path)):
                self._read(path, next(ahead))
                continue
            if unread.is_lost:
                self._remove(path)
            self._files.stamps[path] = scan.stamps[path]
            self._files.problems.pop(path, None)
            if unread.why:
                self._files.problems[path] = [(unread.why, True)]
        self._settle_chats()
        self._count()

    @property
    def is_empty(self) -> bool:
        return not (self._added or self._dropped) and self._files == self._old.files

    def _count(self) -> None:
        old, changes, problems = self._old, self._job.changes, self._files.problems
        before = {old.paths[at] + old.suffixes[at]: old.digests[at] for at in self._dropped}
        changes.added += len(self._added.keys() - before.keys())
        changes.updated += sum(before.get(id, entry.digest) != entry.digest for id, entry in self._added.items())
        changes.removed += len(before.keys() - self._added.keys())
        new = [Problem(path, *found[0]) for path, found in problems.items() if found != old.files.problems.get(path)]
        changes.unread += len(new)
        self._job.problems += new

    def catalogue(self) -> Catalogue:
        if self._afresh and self._text:
            rows = [self._old.row(position) for position in range(len(self._old)) if position not in self._dropped]
            for draft in self._drafter.drafts((each.note for each in map(self._text.load, rows)), {}):
                self._job.give_way()
                self._put(draft)
        new = Catalogue(self._files)
        new.extend(self._old, without=self._dropped)
        for entry in self._added.values():
            new.append(entry)
        return new

    def _file(self, path: str) -> FileToRead:
        held = [] if self._afresh else [id for id in (path, *self._parts.get(path, ())) if self._has_old(id)]
        return FileToRead(path, {id: self._old.digests[self._old.positions[id]] for id in held})

    def _read(self, path: str, ahead: FileDrafts | None = None) -> None:
        files = self._files
        chats: dict[str, tuple[float, str]] = {}
        found: set[str] = set()
        try:
            source, stamp, drafts = ahead or self._drafter.read(self._file(path), self._graph(path))
            for draft in drafts:
                self._job.give_way()
                if not draft.identity or self._is_newest(draft, path, chats):
                    found.add(draft.id)
                    self._put(draft)
                    if self._is_cut(draft, path):
                        source.warn(_CUT)
        except FileNotFoundError:
            self._remove(path)
            return
        except OSError as error:
            # Not a deletion: what was last read of it stays.
            files.stamps[path] = UNSURE
            files.problems[path] = [(f"can't be read ({reason(error)}); check its permissions", True)]
            return
        self._remove(path, but=found)
        files.stamps[path] = stamp
        files.modified[path] = seconds(time_of_change(source))
        if source.problems:
            files.problems[path] = [(problem.reason, problem.skipped) for problem in source.problems]
        if source.depends_on:
            files.needs[path] = {need: self._scan.stamp_of(need) for need in source.depends_on}
        if chats:
            files.chats[path] = chats

    def _is_cut(self, draft: NoteDraft, path: str) -> bool:
        if draft.content:
            return draft.content.rows.are_cut
        return (_CUT, False) in self._old.files.problems.get(path, ())

    def _is_newest(self, draft: NoteDraft, path: str, chats: dict[str, tuple[float, str]]) -> bool:
        identity, suffix = draft.identity or "", draft.id[len(path) :]
        chats[identity] = max(chats.get(identity, (draft.revised, suffix)), (draft.revised, suffix))
        copy = (draft.revised, path, suffix)
        newest = self._newest.get(identity, copy)
        if copy < newest:
            return False
        if newest != copy:
            self._drop(newest[1] + newest[2])
        self._newest[identity] = copy
        return True

    def _newest_copies(self, without: Iterable[str] = ()) -> dict[str, _Copy]:
        newest: dict[str, _Copy] = {}
        for path in self._files.chats.keys() - without:
            for identity, (revised, suffix) in self._files.chats[path].items():
                copy = (revised, path, suffix)
                newest[identity] = max(newest.get(identity, copy), copy)
        return newest

    def _settle_chats(self) -> None:
        """An older copy of a chat comes back when the newer one goes."""
        self._newest = self._newest_copies()
        for path in sorted({path for _, path, suffix in self._newest.values() if not self._has(path + suffix)}):
            self._read(path)

    def _has(self, id: str) -> bool:
        return id in self._added or self._has_old(id)

    def _has_old(self, id: str) -> bool:
        position = self._old.positions.get(id)
        return position is not None and position not in self._dropped

    @cached_property
    def _parts(self) -> dict[str, list[str]]:
        """The ids of the notes of each file that had several."""
        parts: dict[str, list[str]] = {}
        for path, suffix in zip(self._old.paths, self._old.suffixes, strict=True):
            if suffix:
                parts.setdefault(path, []).append(path + suffix)
        return parts

    def _remove(self, path: str, but: Iterable[str] = ()) -> None:
        self._files.forget(path)
        for id in {path, *self._parts.get(path, ())}.difference(but):
            self._drop(id)

    def _drop(self, id: str) -> None:
        position = self._old.positions.get(id)
        if entry := self._added.pop(id, None):
            self._writer.delete(entry.number, has_items=entry.items > 0)
        elif position is not None and position not in self._dropped:
            self._dropped.add(position)
            if not self._afresh:
                self._writer.delete(self._old.numbers[position], has_items=self._old.items[position] > 0)

    def _put(self, draft: NoteDraft) -> None:
        earlier = self._added.get(draft.id)
        if draft.content is None or (earlier and earlier.digest == draft.digest):
            return
        self._drop(draft.id)
        entry = draft.content.entry._replace(number=self._next)
        self._writer.add(entry, draft.content.rows.terms, draft.content.stored)
        self._added[draft.id] = entry
        self._next += 1
