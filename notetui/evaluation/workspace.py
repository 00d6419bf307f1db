"""The indexes of an evaluation: its own, so that the user's is never written."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from msgspec.structs import replace

from notetui import locations
from notetui.errors import NotetuiError
from notetui.evaluation import beir, files
from notetui.evaluation.arms import Arm, admit
from notetui.evaluation.datasets import DataSet, JudgedQuery
from notetui.indexing.events import Listener
from notetui.library import Library
from notetui.settings import Settings


class Workspace:
    def __init__(self, data: DataSet, root: Path, listener: Listener) -> None:
        self.data = data
        self._listener = listener
        self.folder = root / locations.label(data.folder)
        with files.writing(self.folder):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        written = self.folder / "notes"
        self._notes = data.notes.plain() if data.notes else written if data.is_corpus else data.folder
        self._documents = beir.write_notes(data.folder / beir.CORPUS, written) if data.is_corpus else {}
        self.ids: set[str] = set()
        """Every note that an arm could have found, as the judgements call it."""

    def judged_id(self, row: str) -> str:
        """What the judgements call a row."""
        return self._documents.get(row, row)

    @contextmanager
    def library(self, settings: Settings, *, vectors: bool) -> Iterator[Library]:
        """A library with these settings, up to date."""
        if self.data.is_corpus:  # the patterns are about the user's notes, and would drop or sink documents
            settings = replace(settings, ignore=(), folder_weights={})
        index = self.folder / _index_name(settings)
        with Library(self._notes, index, settings=settings, listener=self._listener) as library:
            others = [self.data.index, *sorted(self.folder.glob("index-*"))]
            library.lenders = [each for each in others if each and each != index]
            library.sync(vectors=vectors)
            yield library

    @contextmanager
    def admitted(self, arms: Sequence[Arm], queries: Sequence[JudgedQuery]) -> Iterator[list[tuple[Arm, Library]]]:
        """A library for each of some arms that differ only in the ranking's settings. Raises unless each is whole."""
        with self.library(arms[0].settings, vectors=any(arm.uses_vectors for arm in arms)) as library:
            self.ids.update(self.judged_id(id) for id, _ in library.titles())
            if not self.ids:
                raise NotetuiError(f"There are no notes in {library.folders}. Name their folder with --notes.")
            if (relevant := {id for query in queries for id in query.relevant}) and self.absent(relevant) == relevant:
                raise NotetuiError(
                    f"None of the judged notes, such as {min(relevant)!r}, is in {library.folders}. "
                    "Name their folder with --notes, or correct the judgements."
                )
            tuned = [(arm, library.tuned(arm.settings.ranking)) for arm in arms]
            for arm, each in tuned:
                admit(arm, each)
            yield tuned
            # Hybrid falls back on text without raising, so a side that died on the way would go unseen.
            for arm, each in tuned:
                admit(arm, each)

    def absent(self, judged: set[str]) -> set[str]:
        """Those that name no note, nor an item of one."""
        return {id for id in judged - self.ids if id.rpartition("#^")[0] not in self.ids}


def _index_name(settings: Settings) -> str:
    model = settings.model
    recipe = (model.name, model.query_prefix, model.passage_prefix, model.passage_size, model.passage_context)
    return "index-" + hashlib.sha256(ascii((recipe, settings.ignore)).encode()).hexdigest()[:12]


@contextmanager
def workspace_of(data: DataSet, named: Path | None, listener: Listener) -> Iterator[Workspace]:
    """An index of the user's notes holds their text, so it is kept only in a folder that they named for that."""
    work = named or locations.evaluations()
    keep_out(data, {"--work": work})
    if named or data.is_corpus:
        yield Workspace(data, work, listener)
        return
    own = work / locations.label(data.folder)
    with FileLock(own.with_suffix(".lock"), mode=0o600):  # another run would find its index gone
        try:
            yield Workspace(data, work, listener)
        finally:
            shutil.rmtree(own, ignore_errors=True)


def keep_out(data: DataSet, written: dict[str, Path | None]) -> None:
    """A corpus is not searched in place, so only notes and the user's index need this."""
    guarded = [*(("notes folder", root) for root in (data.notes.roots if data.notes else ())), ("index", data.index)]
    for flag, path in written.items():
        for what, folder in guarded:
            if path and folder and path.resolve().is_relative_to(folder.resolve()):
                raise NotetuiError(f"{path} is inside the {what} {folder}. Name a place outside it with {flag}.")
