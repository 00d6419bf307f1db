"""Making the next generation of the text index. Nothing of it is seen until a manifest names it."""

import os
import shutil
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tantivy import Document, Index, IndexWriter

from notetui import operating_system
from notetui.store import boilerplate, clauses, files, stored
from notetui.store.addresses import ITEM_BITS, number_of
from notetui.store.boilerplate import Boilerplate
from notetui.store.catalogue import Catalogue, Entry
from notetui.store.documents import Terms
from notetui.store.files import File
from notetui.store.folder import IndexFolder
from notetui.store.manifest import CATALOGUE
from notetui.store.schema import SCHEMA
from notetui.store.text import TABLES, TermTable, TextIndex
from notetui.text import analyzer
from notetui.text.passages import Splitting, split

_HEAP, _HEAP_FOR_MANY, _MANY_FILES = 64_000_000, 192_000_000, 20_000
"""tantivy begins a new segment when its heap is full, and each look-up of a query is made in every segment."""
_BIG = 10_000_000
"""Characters of terms in one note."""


class TextWriter:
    """Starts from `base`, whose files it shares by hard links, or from nothing."""

    def __init__(self, folder: IndexFolder, base: TextIndex | None, file_count: int) -> None:
        """`file_count` is that of the notes folders."""
        self.generation = folder.new_generation()
        self._folder = folder
        self._base = base
        self._heap = _HEAP_FOR_MANY if file_count > _MANY_FILES else _HEAP
        self._shared: dict[str, File] = {}
        self._writers: dict[str, IndexWriter] = {}
        self._added = range(0)
        """The numbers of the new notes."""

    @property
    def _path(self) -> Path:
        return self._folder.path / self.generation

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:  # the second is tantivy's word for any failure
            raise self._folder.unwritable(error) from error

    def _begin(self) -> None:
        if self._path.exists():
            return
        for table in TABLES:
            (self._path / table).mkdir(parents=True)
        for file in self._base.files if self._base else ():
            name = f"{self.generation}/{file.name.partition('/')[2]}"
            if name.endswith((CATALOGUE, boilerplate.FILE)):
                continue
            try:
                os.link(self._folder.path / file.name, self._folder.path / name)
            except OSError:  # a file system without hard links
                shutil.copyfile(self._folder.path / file.name, self._folder.path / name)
                operating_system.flush(self._folder.path / name)
            if not name.endswith(".json"):  # tantivy replaces these, and no others
                self._shared[name] = file._replace(name=name)

    def _writer(self, table: str) -> IndexWriter:
        if table not in self._writers:
            self._begin()
            # One thread keeps the order of the documents, and so the last digits of the scores.
            self._writers[table] = Index(SCHEMA, str(self._path / table)).writer(self._heap, 1)
        return self._writers[table]

    def add(self, entry: Entry, rows: list[Terms], stored: bytes) -> None:
        """`rows` are the terms of the note, then of each of its items. They are used up, to free their memory."""
        self._added = range(self._added.start or entry.number, entry.number + 1)
        is_big = sum(len(value) for _, value in rows[0]) > _BIG
        with self._writing():
            for item, terms in enumerate(rows):
                document = _document(entry, item, terms)
                if not item:
                    document.add_bytes("stored", stored)
                    if is_big:
                        _make_room()
                self._writer("items" if item else "notes").add_document(document)

    def delete(self, number: int, *, has_items: bool) -> None:
        with self._writing():
            for table in TABLES[: 1 + has_items]:
                self._writer(table).delete_documents_by_term("note", number)

    def commit(self, catalogue: Catalogue, templates: Iterable[str], how: Splitting) -> None:
        """Only now can the lines of templates be counted, so it puts the catalogue's vector keys right too."""
        self._begin()
        with self._writing():
            for table in TABLES:
                if table in self._writers or not self._base:
                    self._writer(table).commit()
                    self._writers.pop(table).wait_merging_threads()
            notes = TermTable(self._path / TABLES[0])
        old = self._base.boilerplate if self._base else Boilerplate()
        counted = notes.terms("facets", boilerplate.LINE, live=True)
        lines = {term.removeprefix(boilerplate.LINE) for term, count in counted if count >= boilerplate.REPEATED}
        added = clauses.all_of([clauses.numbered(self._added), boilerplate.having(lines)])
        affected = clauses.any_of([added, boilerplate.having(lines.symmetric_difference(old.lines))])
        unfilled = {number for number in old.unfilled if number not in self._added}.intersection(catalogue.numbers)
        for row, data in notes.all_stored(affected, notes.size):
            position, cut = catalogue.position(row), split(stored.decoded(data).note, how, lines)
            keys = array("q", [chunk.key for chunk in cut.all[1:]])
            catalogue.keys[catalogue.starts[position] + 1 : catalogue.starts[position + 1]] = keys
            (unfilled.add if cut.is_hollow else unfilled.discard)(number_of(row))
        new = Boilerplate(frozenset(templates), frozenset(lines), frozenset(unfilled))
        files.write(self._path / boilerplate.FILE, stored.pack(new))

    def finish(self, catalogue: Catalogue) -> tuple[File, ...]:
        """After `commit`: the generation's files, safely on disk."""
        files.write(self._path / CATALOGUE, catalogue.encoded())
        for folder in (*TABLES, "."):
            operating_system.flush(self._path / folder)
        found = sorted(path for path in self._path.rglob("*") if path.is_file() and path.suffix != ".lock")
        names = [path.relative_to(self._folder.path).as_posix() for path in found]
        return tuple(self._shared.get(name) or files.described(self._folder.path, name) for name in names)

    def close(self) -> None:
        """Stop tantivy's threads, so that an unfinished generation can be swept away."""
        while self._writers:
            with suppress(ValueError):
                self._writers.popitem()[1].wait_merging_threads()


def _document(entry: Entry, item: int, terms: Terms) -> Document:
    document = Document()
    document.add_integer("row", (entry.number << ITEM_BITS) + item)
    document.add_integer("note", entry.number)
    document.add_integer("time", entry.time)
    terms.reverse()
    while terms:
        document.add_text(*terms.pop())
    return document


def _make_room() -> None:
    """tantivy holds each distinct term of a note at once, and its thread can't reuse what this one has freed."""
    analyzer.forget()
    if trim := operating_system.memory_trimmer():
        trim(0)
