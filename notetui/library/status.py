"""What an index holds."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from notetui.note import KINDS, Problem
from notetui.store import clauses
from notetui.store.reader import Snapshot
from notetui.store.text import Text

FacetName = Literal["tag", "type", "platform", "category", "path", "kind"]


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

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "problems": [problem._asdict() for problem in self.problems]}


def status(snapshot: Snapshot | None, notes: Path, index: Path, model: str) -> Status:
    if snapshot is None:
        return Status(str(notes), str(index), model)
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
    )


def facets(text: Text, name: FacetName) -> list[tuple[str, int]]:
    """The values that a filter can take, and how many rows have each; the commonest first."""
    counts: Counter[str] = Counter()
    if name == "path":
        for folder, count in Counter(path.rpartition("/")[0] for path in text.catalogue.paths).items():
            while folder:
                counts[f"{folder}/"] += count
                folder = folder.rpartition("/")[0]
    elif name == "kind":
        counts.update({kind: text.items.count(clauses.term("facets", f"kind:{kind}")) for kind in KINDS[1:]})
        counts["note"] = text.notes.size
    else:
        table = text.items if name == "category" else text.notes
        counts.update({term.partition(":")[2]: n for term, n in table.terms("facets", f"{name}:", live=True)})
    return sorted(((value, count) for value, count in counts.items() if count), key=lambda each: (-each[1], each[0]))
