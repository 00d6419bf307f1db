"""What an index holds, and what its folders hold besides."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypedDict

from notetui.folders import Folders
from notetui.indexing.scan import ending_of
from notetui.indexing.text import TextIndexer
from notetui.note import KINDS, Problem
from notetui.notices import Notice
from notetui.search.operators.paths import folder_counts
from notetui.sources.pictures import PICTURES, has_ocr, waiting
from notetui.store import clauses
from notetui.store.catalogue import Catalogue
from notetui.store.reader import Snapshot
from notetui.store.text import TextIndex

FacetName = Literal["tag", "type", "platform", "category", "path", "kind"]


class Folder(TypedDict):
    name: str
    path: str
    notes: int


@dataclass(frozen=True)
class Status:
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
    problems: list[Problem] = field(default_factory=list)
    folders: list[Folder] = field(default_factory=list)
    """Those that have names."""

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "problems": [problem._asdict() for problem in self.problems]}


@dataclass(frozen=True)
class Census:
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


def status(snapshot: Snapshot | None, notes: Folders, index: Path, model: str) -> Status:
    counts = Counter(map(notes.top, snapshot.text.catalogue.paths) if snapshot and notes.names else ())
    named = [Folder(name=top[:-1], path=str(root), notes=counts[top]) for top, root in notes if top]
    if snapshot is None:
        return Status(str(notes), str(index), model, folders=named)
    manifest, text = snapshot
    kinds = dict(facets(text, "kind"))
    return Status(
        str(notes),
        str(index),
        model,
        notes=len(text.catalogue),
        observations=kinds.get("observation", 0),
        relations=kinds.get("relation", 0),
        passages=manifest.passages,
        vector_coverage=manifest.coverage_by(model),
        text_bytes=sum(file.size for file in manifest.text),
        vector_bytes=sum(file.size for file in manifest.vector_files()),
        problems=text.catalogue.problems(),
        folders=named,
    )


def facets(text: TextIndex, name: FacetName, notes: list[int] | None = None) -> list[tuple[str, int]]:
    """The values that a filter can take, and how many rows have each; the commonest first. Of some `notes`, or all."""
    counts: Counter[str] = Counter()
    if name == "path":
        paths = text.catalogue.paths
        chosen = paths if notes is None else [paths[text.catalogue.position(row)] for row in notes]
        counts = folder_counts(chosen)
    elif name == "kind":
        counts.update({kind: text.items.count(clauses.term("facets", f"kind:{kind}")) for kind in KINDS[1:]})
        counts["note"] = text.notes.size
    else:
        table, among = text.items if name == "category" else text.notes, None if notes is None else clauses.rows(notes)
        terms = table.terms("facets", f"{name}:", live=True, among=among)
        counts.update({term.partition(":")[2]: n for term, n in terms})
    return commonest(counts)


def commonest(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    return sorted(((value, count) for value, count in counts.items() if count), key=lambda each: (-each[1], each[0]))
