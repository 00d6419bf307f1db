"""Bringing the text index up to date."""

import os
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from notetui import settings as config
from notetui import sources
from notetui.errors import DamageError, NotetuiError
from notetui.folders import Folders
from notetui.indexing.events import Published
from notetui.indexing.exclusions import IGNORE_FILE, OBSIDIAN_FILE, Policy, folder_path
from notetui.indexing.job import Job
from notetui.indexing.scan import Scan
from notetui.indexing.walk import scan
from notetui.notices import Notice
from notetui.operating_system import last_change, true_path
from notetui.settings import Settings
from notetui.sources.pictures import PICTURES, Recognised, has_ocr
from notetui.sources.source import EXCLUSIONS
from notetui.store import conversion
from notetui.store.catalogue import Files
from notetui.store.manifest import FORMAT, Manifest, VectorSet
from notetui.store.reader import Reader, Snapshot
from notetui.store.text import TextIndex
from notetui.text import analyzer, passages

_DEAD = 0.02
"""The share of deleted rows that BM25 may go on counting."""
_DEAD_IN_A_HURRY = 0.25
_QUICK = 500
"""Rows that can be written again without anyone noticing."""


class TextIndexer:
    def __init__(
        self,
        folders: Folders,
        reader: Reader,
        settings: Settings,
        former: Folders | None = None,
        followed: Path | None = None,
    ) -> None:
        self.folders, self.reader, self.settings = folders, reader, settings
        self.former = former
        """The folders that the index may be turned from. If it is of any others, another process has turned it."""
        self.followed = followed
        """The config, if `settings` are its own. Its exclusions may change."""
        self.scan_seconds = 0.0
        """What the last look for edits cost."""
        self._policy = Policy.of(folders, settings)

    @property
    def _splitter(self) -> tuple[int, int, bool]:
        return passages.VERSION, self.settings.model.passage_size, self.settings.model.passage_context

    def scan(self, snapshot: Snapshot | None) -> Scan:
        started, known = time.thread_time(), snapshot.text.catalogue.files if snapshot else Files()
        policy = self._reloaded()
        endings = (*sources.ENDINGS, *policy.also_read, *PICTURES * has_ocr())
        found = scan(self.folders, policy, endings, self.reader.folder.path, known)
        self.scan_seconds = time.thread_time() - started
        return found

    def _reloaded(self) -> Policy:
        try:
            self._policy = Policy.of(self.folders, config.load(self.followed)) if self.followed else self._policy
        except NotetuiError as error:
            self._policy = replace(self._policy, fault=str(error))
        return self._policy

    def has_other_exclusions(self, snapshot: Snapshot) -> bool:
        """Than those under which the index was made. It looks at each folder, where a scan looks at each file."""
        stamps = snapshot.text.catalogue.files.needs.get(EXCLUSIONS, {})
        return self._reloaded().differs(stamps, snapshot.text.derived(_places_of_exclusions))

    def update(self, job: Job, *, rebuild: bool = False, at_most: int | None = None, again: Sequence[str] = ()) -> bool:
        """Publish what has changed, or up to `at_most` files of it, and some files `again`. True if more is left."""
        found = self.scan(seen := self.if_sound())
        job.warn_once(() if again else found.warnings)
        if seen and not (rebuild or again) and self._is_current(seen, found) and not self._is_littered(seen, job):
            return False
        must = not seen or job.patient or found.has_other_exclusions(seen.text.catalogue.files)
        with self.reader.folder.locked("writer", job.waiting(must=must)):
            old, vectors = self._mendable(job)
            if old is not seen:  # the scan may be older than what was published meanwhile
                found = self.scan(old)
            more = self._revise(job, old, vectors, found, rebuild=rebuild, at_most=at_most, again=again)
        return more or (self._is_littered(self.reader.required(), job) and self.update(job))

    def if_sound(self) -> Snapshot | None:
        with suppress(DamageError):
            return self.reader.snapshot()
        return None

    def may_stand(self) -> bool:
        """Whether an index that can't be updated may answer: there is one, and it holds nothing that is excluded."""
        if not (snapshot := self.reader.snapshot()):
            return False
        with suppress(NotetuiError):  # its folder is away
            return not self.scan(snapshot).shuts_out(snapshot.text.catalogue.files)
        return True

    def _is_current(self, snapshot: Snapshot, found: Scan) -> bool:
        manifest, files = snapshot.manifest, snapshot.text.catalogue.files
        return (
            (manifest.analyzer, manifest.splitter, manifest.reader) == (analyzer.VERSION, self._splitter, _reading())
            and self._has_layout(snapshot.text, found)
            and not found.has_other_exclusions(files)
            and not any(found.differences(files))
        )

    def _has_layout(self, text: TextIndex, found: Scan) -> bool:
        return text.folders == self.folders and text.boilerplate.folders == found.templates

    def _has_hidden(self, snapshot: Snapshot, found: Scan) -> bool:
        """Whether what is gone may have been moved to an excluded place, which changes it and its new folder."""
        made = (self.reader.folder.path / snapshot.manifest.catalogue.name).stat().st_mtime_ns
        for place in map(self.folders.file, found.excluded):
            with suppress(OSError):
                folders = (folder for folder, _, _ in os.walk(place)) if place.is_dir() else [place]
                if any(last_change(os.lstat(each)) >= made for each in folders):
                    return True
        return False

    def _is_littered(self, snapshot: Snapshot, job: Job) -> bool:
        notes, items = snapshot.text.notes, snapshot.text.items
        rows = notes.size + items.size
        return notes.dead + items.dead > rows * (_DEAD_IN_A_HURRY if job.hurried and rows > _QUICK else _DEAD)

    def _mendable(self, job: Job) -> tuple[Snapshot | None, dict[str, VectorSet]]:
        """The index as it stands; or, if its text is damaged or of an older format, just its vectors."""
        try:
            if old := self.reader.snapshot():
                return old, old.manifest.vectors
        except DamageError as error:
            job.listener(Notice(f"The index was damaged ({error.fault}), so its text is being made again."))
        with suppress(DamageError):
            if manifest := self.reader.folder.manifest():
                return None, conversion.vectors_of(manifest)
        return None, self.reader.folder.salvaged_vectors()

    def _unconverted(self, job: Job, found: Scan, *, rebuild: bool) -> dict[str, Sequence[int]]:
        """The vector keys of each note in an index of an older format. Raises if converting it now would lose notes."""
        folder = self.reader.folder
        with suppress(DamageError):  # then there is nothing to lose but the vectors, which stay
            if (manifest := folder.manifest()) and manifest.format < FORMAT:
                keys = conversion.keys_by_id(folder.path, manifest)
                # An empty folder may be where a drive is mounted.
                away = (top for top, _ in self.folders if not found.readable(top))
                unread = (path for path, each in found.unread.items() if each.why and not each.is_lost)
                closed = (*away, *unread, *found.held_back)
                if not rebuild and (lost := [id for id in keys if id.startswith(closed)]):
                    raise NotetuiError(
                        f"The index is of an older release, and can't be converted while {len(lost):,} of its notes "
                        f"can't be read, such as {min(lost)}. Bring them back and run `notetui index`, "
                        "or convert it without them by `notetui rebuild`."
                    )
                job.listener(Notice("Converting the index of an older release. It keeps its vectors."))
                return keys
        return {}

    def _turned(self, job: Job, old: Snapshot, *, rebuild: bool) -> Snapshot | None:
        """What an index of other folders can keep of its text. It keeps its vectors in any case."""
        theirs = old.text.folders
        if theirs != self.former and not rebuild:
            raise self.reader.folder.of_other_notes(theirs, self.folders)
        for root in theirs.roots if self.folders.names else ():
            if root not in self.folders.roots:
                job.say(f"{root} is no longer among the folders, so its notes leave the index.")
        return old if set(theirs.names) & set(self.folders.names) else None

    def _revise(
        self,
        job: Job,
        old: Snapshot | None,
        vectors: dict[str, VectorSet],
        found: Scan,
        *,
        rebuild: bool,
        at_most: int | None,
        again: Sequence[str],
    ) -> bool:
        from notetui.indexing.drafts import Drafter, Recipe
        from notetui.indexing.revision import Revision
        from notetui.store.text_writer import TextWriter

        folder = self.reader.folder
        former = {} if old else self._unconverted(job, found, rebuild=rebuild)
        if old and old.manifest.splitter != self._splitter:
            former = old.text.catalogue.keys_by_id()
        if old and old.text.folders != self.folders:
            old = self._turned(job, old, rebuild=rebuild)
        afresh = rebuild or not old or self._is_littered(old, job)
        if old and not rebuild and (old.manifest.analyzer, old.manifest.splitter) != (analyzer.VERSION, self._splitter):
            job.listener(Notice("The index was made with other passage settings or another analyzer; converting it."))
            afresh = True
        reread = rebuild or bool(old.manifest.reader != _reading() if old else former)
        changed, gone = found.differences(known := old.text.catalogue.files if old else Files())
        # A deleted row stays in its segment, so what is shut out leaves only if all the rest is written afresh.
        shuts_out = bool(old and (found.shuts_out(known) or (gone and self._has_hidden(old, found))))
        base = None if afresh or shuts_out or not old else old.text

        recipe = Recipe(self.folders, self._policy, folder.path, passages.Splitting(*self._splitter[1:]))
        with closing(TextWriter(folder, base, len(found.stamps))) as writer, closing(Drafter(recipe, job)) as drafter:
            revision = Revision(old.text if old else None, found, writer, drafter, job, afresh=not base)
            changed = sorted(found.stamps) if reread else revision.to_read({*changed, *(found.stamps.keys() & again)})
            batch = changed if reread or shuts_out else changed[:at_most]
            before = len(found.stamps) - len(changed) if at_most and len(changed) > _QUICK else 0
            revision.apply(batch, gone, lambda done: job.progress("text", before + done, before + len(changed)))
            # A file that can't be read is tried at each look, and mostly with the same result.
            if reread or not (base and revision.is_empty and self._has_layout(base, found)):
                catalogue = revision.catalogue()
                writer.commit(catalogue, found.templates, recipe.splitting)
                if former:
                    conversion.stand_in(catalogue, former, folder, vectors)
                if shuts_out or former.keys() - catalogue.positions.keys():
                    vectors = conversion.only(folder, vectors, catalogue)
                needed = catalogue.needed_keys()
                counted = {
                    key: each._replace(covered=len(folder.covered(each.shards, needed)))
                    for key, each in vectors.items()
                }
                made = (self.folders.plain(), analyzer.VERSION, self._splitter, _reading())
                folder.publish(Manifest(*made, writer.generation, writer.finish(catalogue), len(needed), counted))
                if shuts_out or (reread and has_ocr() and len(catalogue)):
                    Recognised(folder.path).keep_only(catalogue.files.needs)
                self.former = None
                job.listener(Published())
        if batch:
            job.progress("text", before + len(batch), before + len(changed))
        if len(batch) > _QUICK:
            analyzer.forget()
        return len(batch) < len(changed)


def _places_of_exclusions(text: TextIndex) -> list[str]:
    """Where a new file of them may appear. A folder that has since become a vault is left for a scan to find."""
    folders, files = text.folders, text.catalogue.files
    marks = (path for path in files.stamps if path.endswith("/") and path not in files.problems)  # of followed links
    starts = (*folders.roots, *(true_path(folders.file(path)) for path in marks))
    above = {folder_path(each) for start in starts for each in (start, *start.parents)}
    roots = {top: folder_path(root) for top, root in folders}
    below = [roots[top := folders.top(each)] + each[len(top) :] for each in text.catalogue.folders]
    vaults = [each for each in below if os.access(f"{each}.obsidian", os.F_OK)]
    return [*(each + OBSIDIAN_FILE for each in (*above, *vaults)), *(each + IGNORE_FILE for each in (*above, *below))]


def _reading() -> str:
    # Dates are kept in local time.
    return f"{sources.abilities()} {time.timezone} {time.altzone}"
