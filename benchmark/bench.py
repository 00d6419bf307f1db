"""What the rows share: the set, its indexes and the queries. Each is made when a row first needs it."""

import random
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from benchmark import sets, targets
from benchmark.figures import Figure
from benchmark.versions import TODAY, Version, python
from notetui.errors import NotetuiError
from notetui.evaluation import beir, files
from notetui.library import Library
from notetui.models.files import find
from notetui.models.local import LocalEmbedder
from notetui.settings import Settings

DRIVER = Path(__file__).with_name("driver.py")
_MOST_QUERIES_WHEN_LARGE = 100
"""FTS5 takes a good part of a second for each."""


@dataclass
class Bench:
    set: sets.NoteSet
    origins: Sequence[Path]
    query_file: Path | None
    borrow: Sequence[Path]
    synthetic: bool
    samples: int
    settings: Settings
    scratch: Path
    closing: ExitStack
    earlier: Sequence[Version]
    foreign: Sequence[Path] = ()
    """BEIR folders in other languages than English."""
    first_runs: dict[str, Figure] = field(default_factory=dict)
    """By release. Set by the row that measures them, for the row that is held to one."""
    _prepared: dict[Version, bool] = field(default_factory=dict)
    """For each index that is up to date, whether its vectors are."""

    @property
    def versions(self) -> list[Version]:
        return [TODAY, *self.earlier]

    @property
    def vectors(self) -> str:
        return "synthetic" if self.synthetic else "real"

    @property
    def is_large(self) -> bool:
        return self.set.count >= targets.LARGE

    @property
    def targets(self) -> targets.Targets:
        return targets.of(self.set.count)

    def kept_index(self, version: Version) -> Path:
        """Where the version's index of the set is kept between runs."""
        return self.set.folder / _index_name(version, self.vectors)

    def index(self, version: Version = TODAY, *, vectors: bool = True) -> Path:
        """That index, brought up to date."""
        index = self.kept_index(version)
        if version not in self._prepared or vectors > self._prepared[version]:
            others = self.set.folder.parent.glob(f"*/{_index_name(version, 'real')}")
            lenders = [lender for lender in (*self.borrow, *sorted(others)) if lender != index]
            command = python(DRIVER, "prepare", self.vectors if vectors else "none", *lenders)
            if subprocess.run(command, env=version.environment(self.set.notes, index), check=False).returncode:
                raise NotetuiError(f"The index in {index} could not be prepared.")
            self._prepared[version] = vectors
        return index

    def empty_index(self, version: Version) -> Path:
        index = self.scratch / _index_name(version, "scratch")
        shutil.rmtree(index, ignore_errors=True)
        return index

    @cached_property
    def embedder(self) -> LocalEmbedder:
        return LocalEmbedder(find(self.settings.model.name, lambda *_: None), self.settings.model)

    @cached_property
    def library(self) -> Library:
        """To look at the checkout's index with, and not to time."""
        return self.closing.enter_context(Library(self.set.notes, self.index(), settings=self.settings))

    @cached_property
    def own_queries(self) -> list[str]:
        if self.query_file:
            return files.queries_in(self.query_file)
        judged = [origin for origin in self.origins if (origin / beir.QUERIES).is_file()]
        return [query for origin in judged for query in beir.queries(origin).values()]

    @cached_property
    def all_queries(self) -> list[str]:
        """In a fixed, shuffled order. Titles stand in where there are no queries."""
        found = self.own_queries or [note.title for note in sets.read(self.set.notes, self.set.count // 1000 + 1)]
        return random.Random(0).sample(sorted(set(found)), len(set(found)))

    @property
    def queries(self) -> list[str]:
        return self.all_queries[: min(self.samples, _MOST_QUERIES_WHEN_LARGE) if self.is_large else self.samples]

    def of_rounds(self, what: str, rounds: Sequence[Sequence[float]]) -> list[Figure]:
        """A figure for each version, from rounds that hold the seconds of each."""
        return [
            Figure.of_times(version.named(what), [each[n] for each in rounds])
            for n, version in enumerate(self.versions)
        ]

    def beside(self, ours: Figure, theirs: Sequence[Figure], no_slower_than: str = "") -> Iterator[Figure]:
        """Our figure, then those of the earlier versions, then ours against the release that it is held to."""
        yield ours
        for version, figure in zip(self.earlier, theirs, strict=True):
            yield figure if figure.ratio else figure.over(ours, "the checkout")
            if version.name == no_slower_than:
                yield replace(ours, what="the checkout against that").over(figure, version.name).held_to("ratio", 1)

    def in_other_languages(self) -> "Bench":
        """The same notes and the foreign ones, with the queries of the foreign ones."""
        joined = sets.build("notes", [*self.origins, *self.foreign], self.set.folder.parent)
        return replace(self, set=joined, origins=self.foreign, query_file=None, _prepared={})


def _index_name(version: Version, vectors: str) -> str:
    # Named apart, so that no other set borrows made-up vectors.
    return "-".join(filter(None, (vectors, "index", version.name)))
