"""What is measured on: documents, queries, and what is known to answer them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from notetui import locations
from notetui.errors import NotetuiError
from notetui.evaluation import beir, files
from notetui.folders import Folders, Named
from notetui.library import Library
from notetui.library.judgements import Judgements
from notetui.settings import Settings


class JudgedQuery(Struct, frozen=True):
    id: str
    text: str
    grades: dict[str, int]

    @property
    def relevant(self) -> set[str]:
        return {id for id, grade in self.grades.items() if grade > 0}

    @property
    def answerable(self) -> bool:
        return bool(self.relevant)


class DataSet(Struct, frozen=True):
    folder: Path
    """The notes folder, or the BEIR folder. It is only read."""
    is_corpus: bool
    index: Path | None
    """The user's index, from which vectors are copied."""
    source: Path | None
    """A folder of queries in BEIR layout, a file of queries, or None for those that the user has judged."""
    notes: Folders | None = None
    """The user's folders. Where there are several, `folder` only stands for them."""

    @property
    def is_fixed(self) -> bool:
        """Whether the queries are a folder's, to which the user can't add by judging."""
        return self.source is not None and self.source.is_dir()

    @property
    def judgements(self) -> Judgements:
        """The user's own. Those of a folder of queries are kept apart from those of the notes."""
        return Judgements(self.source if self.source and self.is_fixed else self.folder)

    def queries(self) -> list[JudgedQuery]:
        own = self.judgements.all()
        if self.source is None or not self.is_fixed:
            texts: Iterable[str] = files.queries_in(self.source) if self.source else own
            return [JudgedQuery(_id_of(text), text, own.get(text, {})) for text in texts]
        texts_by_id = beir.queries(self.source)
        qrels = beir.qrels(self.source, texts_by_id)
        return [
            JudgedQuery(id, text, own.get(" ".join(text.split()), {}) | qrels.get(id, {}))
            for id, text in texts_by_id.items()
            # A corpus comes with the queries of all its splits in one file.
            if id in qrels or not (self.is_corpus and qrels)
        ]


def locate(data: str | None, notes: Named | None, index: str | None, settings: Settings) -> DataSet:
    source = locations.expanded(data).resolve() if data else None
    if source and not source.exists():
        raise NotetuiError(f"There is no {source}. Name a folder in BEIR layout, or a file with a query on each line.")
    if source and source.suffix in (".jsonl", ".tsv") and source.is_file():
        raise NotetuiError(f"{source} is one file of a set. Name the folder that holds {beir.QUERIES} and qrels.")
    if source and source.is_dir():
        if not (source / beir.QUERIES).is_file():
            raise NotetuiError(f"{source} has no {beir.QUERIES}. If it is your notes folder, name it with --notes.")
        if (source / beir.CORPUS).is_file():
            return DataSet(source, True, locations.expanded(index) if index else None, source)
    with Library(notes, index, settings=settings) as library:
        return DataSet(library.notes, False, library.index, source, library.folders)


def _id_of(text: str) -> str:
    """The same in every run, whatever else has been judged since."""
    return "q" + hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:10]
