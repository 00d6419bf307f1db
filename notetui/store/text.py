"""Reading one generation of the text index."""

import json
import math
import threading
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from operator import itemgetter
from pathlib import Path
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from cachetools import LRUCache
from tantivy import Index, Searcher

from notetui.errors import DamageError, NotetuiError, reason
from notetui.folders import Folders
from notetui.store import boilerplate, catalogue, clauses, files
from notetui.store.addresses import ITEM_BITS, ITEM_MASK
from notetui.store.boilerplate import Boilerplate
from notetui.store.clauses import Clause
from notetui.store.manifest import Manifest
from notetui.store.schema import TextField, facet
from notetui.store.stored import Stored, decoded, unpack

_T = TypeVar("_T")
_P = ParamSpec("_P")

TABLES = ("notes", "items")
_CACHED_CHARACTERS = 1_500_000
_FREQUENCIES, _RECALLED = 8192, 2048
_RAREST = 4
_DERIVED = 32
_BIG = 250_000
_BESIDE_TEXT = 2000
"""What any loaded note takes, as characters."""
_UNPACKED_BYTES = 200_000_000
_CACHED_IN_BIG_NOTES = 8_000_000
_VALUE, _ADDRESS = itemgetter(0), itemgetter(1)


def _searcher(folder: Path) -> Searcher:
    index = Index.open(str(folder))
    index.config_reader("manual")
    return index.searcher()


def _searcher_of_read_only(folder: Path) -> Searcher:
    """tantivy writes a lock file even to read. It opens every file at once, so links to them can go straight after."""
    import shutil
    import tempfile

    try:
        with tempfile.TemporaryDirectory(prefix="notetui-", ignore_cleanup_errors=True) as links:
            for file in (file for file in folder.iterdir() if file.suffix != ".lock"):
                try:
                    Path(links, file.name).symlink_to(file)
                except OSError:  # Windows lets few users make links
                    shutil.copyfile(file, Path(links, file.name))
            return _searcher(Path(links))
    except OSError as error:
        if not folder.exists():
            raise
        raise NotetuiError(
            f"The index can't be written, so reading it needs a temporary folder ({reason(error)}). Check $TMPDIR."
        ) from error


class TermTable:
    """The notes, or their observations, relations and tasks."""

    def __init__(self, folder: Path) -> None:
        try:
            self._searcher = _searcher(folder)
        except ValueError as error:
            # tantivy has one type for all its errors.
            if "Lockfile" not in str(error) or "NotFound" in str(error):
                raise
            self._searcher = _searcher_of_read_only(folder)
        self.size = self._searcher.num_docs
        segments = json.loads((folder / "meta.json").read_bytes())["segments"]
        self.frequency: Callable[[TextField, str], int] = lru_cache(_FREQUENCIES)(self._searcher.doc_freq)
        """In how many rows the term is, as BM25 counts them."""
        made = partial(_derived, weakref.proxy(self))
        self._recalled: Callable[..., Any] = lru_cache(_RECALLED)(made)
        self._derived: Callable[..., Any] = lru_cache(_DERIVED)(made)
        self.dead: int = sum(segment["max_doc"] for segment in segments) - self.size
        """Deleted documents, which BM25 still counts."""

    def _search(self, clause: Clause, limit: int, **options: Any) -> Any:
        return self._searcher.search(clause, min(limit, self.size) or 1, **options)

    def _rows(self, hits: list[tuple[Any, Any]]) -> list[Any]:
        return self._searcher.fast_field_values("row", list(map(_ADDRESS, hits))) if hits else []

    def top(self, clause: Clause, limit: int, *, by_date: bool = False) -> tuple[list[tuple[float, int]], int]:
        """(score or date, row) from the highest down, ties in no order; and how many rows match in all."""
        found = self._search(clause, limit, order_by_field="time" if by_date else None)
        hits = found.hits
        return list(zip(map(_VALUE, hits), self._rows(hits), strict=True)), found.count

    def count(self, clause: Clause) -> int:
        return int(self._search(clauses.worth(clause, 0), 1).count)

    def rows(self, clause: Clause | None = None, most: int | None = None) -> list[int]:
        """It is quicker if told how many there can be."""
        return self._rows(self._unscored(clause or clauses.everything(), most or self.size))

    def _unscored(self, clause: Clause, most: int) -> Any:
        return self._search(clauses.worth(clause, 0), most, count=False).hits

    def scores(self, rows: list[int], scorers: Iterable[Clause]) -> list[dict[int, float]]:
        """For each clause, those of the rows that match it, and their scores."""
        among = clauses.worth(clauses.rows(rows), 0)
        found = (self._search(clauses.all_of([among, each]), len(rows), count=False).hits for each in scorers)
        return [dict(zip(self._rows(hits), map(_VALUE, hits), strict=True)) for hits in found]

    def recalled(self, make: Callable[Concatenate["TermTable", _P], _T], *args: _P.args, **named: _P.kwargs) -> _T:
        """`make(self, ...)`, for what is learnt about a word. Each key press asks again about the words before it."""
        found: _T = self._recalled(make, *args, **named)
        return found

    def derived(self, make: Callable[Concatenate["TermTable", _P], _T], *args: _P.args, **named: _P.kwargs) -> _T:
        """As `recalled`, for the few things that are made from the whole table, which no words may crowd out."""
        found: _T = self._derived(make, *args, **named)
        return found

    def has(self, field: TextField, term: str) -> bool:
        frequency = self.frequency(field, term)
        return frequency > self.dead or (frequency > 0 and self.count(clauses.term(field, term)) > 0)

    def has_property(self, key: str) -> bool:
        """In a note, or in one of its tasks."""
        return self.has("facets", facet("key", key))

    def may_have_all(self, terms: Iterable[str]) -> bool:
        """False if no row has them all. Asking for the rarest costs a fraction of a search for them in a row."""
        rarest = sorted(set(terms), key=partial(self.frequency, "all"))[:_RAREST]
        return self.frequency("all", rarest[0]) > 0 and self.recalled(TermTable._has_all, *rarest)

    def _has_all(self, *terms: str) -> bool:
        return self.count(clauses.all_of(clauses.term("all", term) for term in terms)) > 0

    def rarity(self, frequency: int) -> float:
        """BM25's inverse document frequency."""
        return math.log(1 + (max(self.size + self.dead - frequency, 0) + 0.5) / (frequency + 0.5))

    def terms(
        self, field: TextField, prefix: str, most: int | None = None, *, live: bool = False, among: Clause | None = None
    ) -> list[tuple[str, int]]:
        """With their frequencies, the commonest first. Unless `live`, those of deleted rows too, which is quicker."""
        among = clauses.everything() if among is None and live and self.dead else among
        return self._searcher.terms_with_prefix(field, prefix, among, most)

    def stored(self, row: int) -> bytes:
        [(_, address)] = self._search(clauses.rows([row]), 1, count=False).hits
        data: bytes = self._searcher.doc(address)["stored"][0]
        return data

    def all_stored(self, clause: Clause, most: int) -> Iterator[tuple[int, bytes]]:
        """As `stored`, for many rows in the order of the disk, at a third of the cost."""
        hits = self._unscored(clause, most)
        return zip(self._rows(hits), (self._searcher.doc(address)["stored"][0] for _, address in hits), strict=True)


class SizedCache(Generic[_T]):
    """For any thread. A thing that is too big fills it alone, since a preview asks for its note again and again."""

    def __init__(self, room: int) -> None:
        self._things: LRUCache[Hashable, tuple[_T, int]] = LRUCache(room, lambda entry: min(entry[1], room))
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> _T | None:
        with self._lock:
            entry = self._things.get(key)
        return entry[0] if entry else None

    def put(self, key: Hashable, thing: _T, size: int) -> None:
        with self._lock:
            self._things[key] = thing, size


class TextIndex:
    """Stays as it was opened, whatever is published later."""

    def __init__(self, folder: Path, manifest: Manifest, earlier: "TextIndex | None" = None) -> None:
        self.unpacked: SizedCache[Any] = earlier.unpacked if earlier else SizedCache(_UNPACKED_BYTES)
        """What is slow to make from stored notes. It outlives the generation, so its keys hold the notes' digests."""
        self.generation = manifest.generation
        self.files = manifest.text
        self.folders = Folders(manifest.notes)
        self._folder = folder
        self.verify()
        self.catalogue = catalogue.decoded(files.read(folder, manifest.catalogue))
        self.boilerplate = unpack(files.read(folder, manifest.file(boilerplate.FILE)), Boilerplate)
        try:
            self.notes, self.items = (TermTable(folder / self.generation / name) for name in TABLES)
        except (OSError, ValueError) as error:
            raise DamageError(f"{self.generation} can't be opened ({reason(error)})") from error
        self._cache: SizedCache[Stored] = SizedCache(_CACHED_CHARACTERS)
        # Apart, so that the other hits of a page never push out the notes that are slow to load.
        self._big: SizedCache[Stored] = SizedCache(_CACHED_IN_BIG_NOTES)
        self._derived: Callable[..., Any] = lru_cache(_DERIVED)(partial(_derived, weakref.proxy(self)))

    def derived(self, make: Callable[Concatenate["TextIndex", _P], _T], *args: _P.args, **named: _P.kwargs) -> _T:
        """`make(self, ...)`, worked out once for this generation."""
        found: _T = self._derived(make, *args, **named)
        return found

    @cached_property
    def giving_way(self) -> set[int]:
        """The notes that are found by their names, and otherwise give way: templates, and those that say nothing."""
        unfilled = (number << ITEM_BITS for number in self.boilerplate.unfilled)
        return {*self.notes.rows(self.boilerplate.giving_way), *unfilled}

    def verify(self) -> None:
        for file in self.files:
            files.verify(self._folder, file)

    def table(self, row: int) -> TermTable:
        return self.items if row & ITEM_MASK else self.notes

    def load(self, row: int) -> Stored:
        """The note of any row."""
        return decoded(self.notes.stored(row & ~ITEM_MASK))

    def cached(self, row: int) -> Stored:
        """As `load`, for notes that are likely to be wanted again."""
        return self._cache.get(row & ~ITEM_MASK) or self.all_cached([row])[0]

    def all_cached(self, rows: Iterable[int]) -> list[Stored]:
        """One search finds all that must be loaded."""
        notes = [row & ~ITEM_MASK for row in rows]
        found = {note: stored for note in notes if (stored := self._cache.get(note) or self._big.get(note))}
        if missing := [note for note in notes if note not in found]:
            for note, data in self.notes.all_stored(clauses.rows(missing), len(missing)):
                found[note] = stored = decoded(data)
                size = len(stored.note.text)
                (self._big if size > _BIG else self._cache).put(note, stored, size + _BESIDE_TEXT)
        return list(map(found.__getitem__, notes))


def _derived(source: object, make: Callable[..., Any], *args: Any, **named: Any) -> Any:
    return make(source, *args, **named)
