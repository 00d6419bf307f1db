"""A data set, opened as `notetui eval` opens it, for the experiments that no setting can express."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from notetui import locations
from notetui.cli.progress import reporting
from notetui.evaluation import datasets
from notetui.evaluation.workspace import Workspace
from notetui.library import Library
from notetui.search.hybrid import verdict
from notetui.search.results import Request
from notetui.search.rows import Row
from notetui.settings import Settings


@dataclass
class Subject:
    library: Library
    workspace: Workspace
    queries: list[datasets.JudgedQuery]
    literal: bool

    def request(self, text: str, *, rerank: bool = False) -> Request:
        return Request(text, literal=self.literal, rerank=rerank)


def parser(description: str | None) -> argparse.ArgumentParser:
    found = argparse.ArgumentParser(description=description)
    found.add_argument("data", help="as for notetui eval")
    found.add_argument("--notes")
    found.add_argument("--index", help="an index to copy vectors from")
    return found


@contextmanager
def opened(arguments: argparse.Namespace, settings: Settings | None = None) -> Iterator[Subject]:
    data = datasets.locate(arguments.data, arguments.notes, arguments.index, Settings())
    with reporting() as listener:
        workspace = Workspace(data, locations.cache_folder() / "evaluation", listener)
        with workspace.library(settings or Settings(), vectors=True) as library:
            yield Subject(library, workspace, [query for query in data.queries() if query.answerable], data.is_corpus)


def evidence(library: Library, request: Request) -> list[tuple[verdict.Evidence, Row]]:
    """What the verdict is made from."""
    search = library.search(request)
    rows = search.ranking(request.view).rows(0, verdict.ROWS)
    return list(zip(verdict.evidence(rows, search.by_words, search.by_meaning()), rows, strict=True))
