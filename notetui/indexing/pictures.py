"""Putting pictures and scanned pages through OCR. Each page is kept as it is read, so a run can stop anywhere."""

import io
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from notetui import operating_system
from notetui.indexing.job import Job
from notetui.indexing.scan import UNSURE, stamp
from notetui.indexing.text import TextIndexer
from notetui.sources.pictures import FAULT, Recognised, has_ocr, key_of, waiting
from notetui.store.catalogue import Files

_BATCH_SECONDS = 15.0


class PictureReader:
    def __init__(self, text: TextIndexer, lenders: Callable[[], Iterable[Path]]) -> None:
        """`lenders` gives other indexes, whose words for the same content are taken over."""
        self._text = text
        self._lenders = lenders
        self._store = Recognised(text.reader.folder.path)
        self._recognise: Callable[[bytes, int | None], str] | None = None
        self._done = 0

    def waiting(self) -> dict[str, list[int]]:
        return waiting(self._files().needs) if has_ocr() else {}

    def read_all(self, job: Job) -> bool:
        """False if there was nothing to read."""
        return bool(list(iter(partial(self.read_some, job), False)))

    def read_some(self, job: Job) -> bool:
        """Publish a batch. False if there was nothing to read."""
        if not self.waiting():
            return False
        # Its lock keeps two processes from reading the same pictures, and is free for new notes between batches.
        with self._text.reader.folder.locked("embedder", job.waiting()):
            files, read = self._files(), []
            wanted, deadline = waiting(files.needs), time.monotonic() + _BATCH_SECONDS
            total = self._done + sum(map(len, wanted.values()))
            job.progress("pictures", self._done, total)
            stores = [self._store, *map(Recognised, self._lenders())]
            for path in sorted(wanted, key=lambda path: -files.modified.get(path, 0)):
                read.append(path)
                for _ in self._read(job, path, files.stamps[path], wanted[path], stores):
                    self._done += 1
                    job.progress("pictures", self._done, total)
                    if time.monotonic() > deadline:
                        break
                if time.monotonic() > deadline:
                    break
            self._text.update(job, again=read)
            if not (left := waiting((files := self._files()).needs)):
                self._store.keep_only(files.needs)
                self._recognise, self._done = None, 0
                job.progress("pictures", total, total)
        return left != wanted

    def _files(self) -> Files:
        return self._text.reader.required().text.catalogue.files

    def _read(self, job: Job, path: str, known: int, pages: list[int], stores: list[Recognised]) -> Iterator[None]:
        """Page by page. A file that has changed or can't be read is left to the next look at the notes."""
        from notetui.models.ocr import Recogniser

        file = self._text.folders.file(path)
        try:
            if known not in (stamp(file.stat()), UNSURE):
                return
            data = file.read_bytes()
        except OSError:
            return
        key = key_of(io.BytesIO(data), len(data))
        for page in pages:
            text = next((text for store in stores if (text := store.get(key, page)) is not None), None)
            if text is None:
                self._recognise = self._recognise or Recogniser(1 if job.polite else operating_system.cores()).words
                try:
                    text = self._recognise(data, page if file.suffix.lower() == ".pdf" else None)
                except ValueError as error:
                    text = f"{FAULT}{error}"
            self._store.put(key, page, text)
            yield
