"""Proof that each ranking works, by using it. Nothing is changed."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from notetui.errors import DamageError, NotetuiError
from notetui.indexing.text import TextIndexer
from notetui.library.status import Status, census, status
from notetui.library.vector_gate import VectorGate
from notetui.notices import Notice
from notetui.query.lexer import has_token
from notetui.query.parser import MAX_LENGTH
from notetui.search.results import Mode, Request
from notetui.search.search import Search
from notetui.store import files, hnsw
from notetui.store.manifest import Manifest
from notetui.store.reader import Snapshot

_SAMPLES = 12
_VECTOR_SAMPLES = 48
_RECALL_QUERIES = 50
_LEAST_RECALL = 0.95
_SAME_TEXT = 0.5
"""The least relatedness of a passage with itself as a query. A model with prefixes gives less than 1."""


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str
    """Of a fault, with its remedy."""


class Checkup(Struct):
    status: Status
    checks: list[Check] = []
    stale: list[str] = []
    recall: float | None = None
    warnings: list[Notice] = []

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)

    def to_dict(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            **self.status.to_dict(),
            "stale": self.stale,
            "recall": self.recall,
            "checks": [check._asdict() for check in self.checks],
            "warnings": list(map(str, self.warnings)),
        }


class Doctor:
    def __init__(self, indexer: TextIndexer, gate: VectorGate) -> None:
        self._indexer = indexer
        self._gate = gate
        self._snapshot = gate.reader.required
        self._found = Checkup(status(indexer, None))

    def examine(self) -> Checkup:
        if self._check("text index", self._text_files):
            self._check("freshness", self._freshness)
            self._check("text ranking", lambda: self._round_trip("text"))
            intact = self._check("vector files", lambda: self._verified(Manifest.vector_files))
            if self._check("model", self._model) and intact and self._check("vectors", self._vectors):
                self._check("coverage", self._coverage)
                self._check("graph", self._graph)
                self._check("vector ranking", lambda: self._round_trip("vector"))
                self._check("hybrid ranking", lambda: self._round_trip("hybrid"))
        else:
            self._check("model", self._model)
        return self._found

    def _check(self, name: str, prove: Callable[[], str]) -> bool:
        try:
            self._found.checks.append(Check(name, True, prove()))
        except NotetuiError as error:
            self._found.checks.append(Check(name, False, str(error)))
        return self._found.checks[-1].ok

    def _verified(self, listed: Callable[[Manifest], Sequence[files.File]]) -> str:
        def verify() -> int:
            found = listed(self._snapshot().manifest)
            for file in found:
                files.verify(self._gate.reader.folder.path, file, again=True)
            return len(found)

        return f"{self._gate.reader.retrying(verify)} files match their checksums"

    def _text_files(self) -> str:
        detail = self._verified(lambda manifest: manifest.text)
        self._found.status = status(self._indexer, self._snapshot())
        return detail

    def _freshness(self) -> str:
        found = census(self._indexer, self._snapshot())
        self._found.stale = stale = found.stale
        self._found.warnings += found.warnings
        if stale:
            raise NotetuiError(f"Files that have changed since they were indexed: {len(stale):,}. Run `notetui index`.")
        return "no file has changed since it was indexed"

    def _model(self) -> str:
        embedder = self._gate.models.embedder()
        return f"{embedder.name} gives {embedder.prove()}"

    def _vectors(self) -> str:
        from notetui.indexing import probe

        snapshot, note_vectors = self._gate.current()
        try:
            sampled = probe.check(snapshot, note_vectors, self._gate.models.embedder(), _VECTOR_SAMPLES)
        except DamageError as error:
            raise NotetuiError(f"The index is damaged: {error.fault}. Run `notetui rebuild --reembed`.") from error
        return f"sampled passages embed to their stored vectors ({len(sampled)})"

    def _coverage(self) -> str:
        note_vectors = self._gate.current()[1]
        if missing := len(note_vectors.missing):
            raise NotetuiError(
                f"{missing:,} of {len(note_vectors.needed):,} passages have no vector. Run `notetui index`."
            )
        return f"every passage has a vector ({len(note_vectors.needed):,})"

    def _graph(self) -> str:
        snapshot, note_vectors = self._gate.current()
        if absence := hnsw.absence():
            if slowness := hnsw.slowness(snapshot.manifest.passages):
                self._found.warnings.append(slowness)
            return f"vectors are scanned exactly, without hnswlib: {absence}"
        if not note_vectors.graph:
            return "not built yet, so vectors are scanned exactly; `notetui index` builds it"
        titles = (snapshot.text.load(row).note.title for row in _spread(snapshot, _RECALL_QUERIES))
        self._found.recall = recall = note_vectors.recall(list(map(self._gate.models.embedder().query, titles)))
        if recall < _LEAST_RECALL:
            raise DamageError(f"its graph finds only {recall:.0%} of the nearest vectors")
        return f"recall of the top 10 against an exact scan is {recall:.3f}"

    def _round_trip(self, mode: Mode) -> str:
        tried = 0
        for row, words in _sampled_passages(self._snapshot()):
            request = Request(words, mode, literal=True, rerank=False)
            search = Search(request, self._snapshot(), self._indexer.settings, self._gate)
            if (address := search.text.catalogue.row_of(row)) is None:
                continue
            ranking = search.ranking(request.view)
            is_back = ranking.find(address) is not None
            if mode != "text":
                by_meaning = search.by_meaning()
                near = by_meaning.measure([address]).row(0)
                is_same = bool(near and near.similarity and by_meaning.relatedness(near.similarity.best) >= _SAME_TEXT)
                if by_meaning.note_vectors.coverage < 1 and not is_same:
                    continue
                # Hundreds of notes may be as near as this one.
                is_crowded_out = near and mode == "vector" and all(each.score >= near.score for each in ranking)
                is_back = bool(is_back or is_crowded_out) and is_same
            if not is_back:
                raise DamageError(f"a passage of {row} does not find its own note")
            tried += 1
        return f"sampled passages find their own notes ({tried})"


def _spread(snapshot: Snapshot, count: int) -> list[int]:
    catalogue = snapshot.text.catalogue
    count = min(count, len(catalogue))
    return [catalogue.row(n * len(catalogue) // count) for n in range(count)]


def _sampled_passages(snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """Ids, each with the middle passage of its note."""
    from notetui.indexing.probe import passages_of

    catalogue = snapshot.text.catalogue
    for row in _spread(snapshot, _SAMPLES):
        position = catalogue.position(row)
        key = catalogue.keys[catalogue.starts[position] + 1 + catalogue.passages[position] // 2]
        # An index that is yet to be converted has passages that are no longer cut so.
        middle = next((passage.text for passage in passages_of(snapshot, position) if passage.key == key), "")
        if has_token(words := middle[:MAX_LENGTH]):
            yield catalogue.id_of(row), words
