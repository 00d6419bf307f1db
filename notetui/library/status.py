"""What an index holds, and what its folders hold besides."""

from collections import Counter
from typing import Any, TypedDict

from msgspec import Struct
from msgspec.structs import asdict, replace

from notetui.indexing.scan import ending_of
from notetui.indexing.text import TextIndexer
from notetui.library.narrowing import of_rows
from notetui.note import Problem
from notetui.notices import Notice
from notetui.sources.pictures import PICTURES, has_ocr, waiting
from notetui.store.catalogue import Catalogue
from notetui.store.reader import Snapshot


class Folder(TypedDict):
    name: str
    path: str
    notes: int


class Status(Struct, frozen=True):
    folder: str
    index: str
    model: str
    notes: int = 0
    observations: int = 0
    relations: int = 0
    passages: int = 0
    vector_coverage: float = 0.0
    text_bytes: int = 0
    vector_bytes: int = 0
    problems: list[Problem] = []
    folders: list[Folder] = []
    """Those that have names."""

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "problems": [problem._asdict() for problem in self.problems]}


class Census(Struct, frozen=True):
    """What is in the folders now, and not in the index."""

    passed_over: dict[str, int]
    """Files of a kind that is not read, by their endings; the commonest first."""
    excluded: list[str]
    stale: list[str]
    warnings: list[Notice]
    unread_pictures: int
    """Pictures and scanned pages that wait for OCR, or for its extra."""
    pictures_without_words: int


def census(indexer: TextIndexer, snapshot: Snapshot | None) -> Census:
    catalogue = snapshot.text.catalogue if snapshot else Catalogue()
    files, found = catalogue.files, indexer.scan(snapshot)
    # Only reading shows that a JSON file or a zip is no export of chats.
    without_notes = files.stamps.keys() - {*catalogue.paths, *files.problems, *files.chats, *found.unread}
    endings = found.passed_over + Counter(map(ending_of, without_notes & found.stamps.keys()))
    pending = waiting(files.needs)
    wordless = sum(ending_of(path) in PICTURES for path in without_notes.difference(pending) & found.stamps.keys())
    if has_ocr():
        new = sum(ending_of(path) in PICTURES for path in found.stamps.keys() - files.stamps.keys())
        endings = Counter({ending: count for ending, count in endings.items() if ending not in PICTURES})
    else:
        new = sum(endings[ending] for ending in PICTURES)
    ordered = dict(sorted(endings.items(), key=lambda each: (-each[1], each[0])))
    unread = new + sum(map(len, pending.values()))
    return Census(ordered, sorted(found.excluded), found.stale(files), found.warnings, unread, wordless)


def status(indexer: TextIndexer, snapshot: Snapshot | None) -> Status:
    notes, index, model = indexer.folders, indexer.reader.folder.path, indexer.settings.model.name
    counts = Counter(map(notes.top, snapshot.text.catalogue.paths) if snapshot and notes.names else ())
    named = [Folder(name=top[:-1], path=str(root), notes=counts[top]) for top, root in notes if top]
    empty = Status(str(notes), str(index), model, folders=named)
    if snapshot is None:
        return empty
    manifest, text = snapshot
    kinds = dict(of_rows(text, "kind"))
    return replace(
        empty,
        notes=len(text.catalogue),
        observations=kinds.get("observation", 0),
        relations=kinds.get("relation", 0),
        passages=manifest.passages,
        vector_coverage=manifest.coverage_by(model),
        text_bytes=sum(file.size for file in manifest.text),
        vector_bytes=sum(file.size for file in manifest.vector_files()),
        problems=text.catalogue.problems(),
    )
