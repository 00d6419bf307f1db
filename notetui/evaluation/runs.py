"""What the arms have found, the proof that each is whole, and the runs as trec_eval reads them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from notetui.errors import NotetuiError
from notetui.evaluation import files
from notetui.evaluation.arms import Arm
from notetui.evaluation.checks import Checks
from notetui.evaluation.datasets import JudgedQuery
from notetui.library import Library
from notetui.search.results import Page, Request

Ranking = list[tuple[str, float]]
_PROBE = "notes about work, health, travel and software"


@dataclass
class Runs:
    rankings: dict[str, dict[str, Ranking]]
    """By arm, in the order given, and then by query id."""
    checks: dict[str, Checks] = field(default_factory=dict)
    descriptions: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The title and the opening of each row that could be pooled."""
    ids: set[str] = field(default_factory=set)
    """Every note that an arm could have found."""
    refused: dict[str, str] = field(default_factory=dict)
    """Queries that are errors, with the reason."""


def absent(queries: Sequence[JudgedQuery], ids: set[str]) -> tuple[set[str], set[str]]:
    """The ids that are judged relevant, and those of them that name no note."""
    relevant = {id for query in queries for id, grade in query.grades.items() if grade > 0}
    return relevant, {id for id in relevant if id not in ids and id.rpartition("#^")[0] not in ids}


def require_notes(ids: set[str], queries: Sequence[JudgedQuery], library: Library) -> None:
    if not ids:
        raise NotetuiError(f"There are no notes in {library.folders}. Name their folder with --notes.")
    relevant, missing = absent(queries, ids)
    if relevant and missing == relevant:
        raise NotetuiError(
            f"None of the judged notes, such as {min(missing)!r}, is in {library.folders}. "
            "Name their folder with --notes, or correct the judgements."
        )


def admit(arm: Arm, library: Library) -> None:
    """Raises unless each signal that the arm stands for reaches its results.

    A hybrid whose vector side is dead still ranks, and would be measured as if it were whole.
    """
    if not arm.uses_vectors:
        return
    library.forget()  # an answer from the cache would prove nothing
    try:
        fault = fault_in(library.page(Request(_PROBE, arm.mode, literal=True)), reranked=arm.reranks)
    except NotetuiError as error:
        fault = str(error)
    if fault:
        raise NotetuiError(
            f"Refusing to measure the arm {arm.name}. {fault} Check the arm's model, or delete {library.index}."
        )


def fault_in(page: Page, *, reranked: bool) -> str | None:
    cosines = [hit.components.vector for hit in page.hits]
    why = "".join(f" {warning}" for warning in page.warnings)
    if page.vector_coverage < 1:
        return f"Only {math.floor(page.vector_coverage * 100)}% of the passages have vectors.{why}"
    if not cosines or not all(cosine is not None and math.isfinite(cosine) for cosine in cosines) or not any(cosines):
        return f"A probe came back without a vector component.{why}"
    if reranked and page.hits[0].components.rerank is None:
        return f"A probe came back without the reranker's score.{why}"
    return None


def write_trec(folder: Path, rankings: Mapping[str, Mapping[str, Ranking]], queries: Sequence[JudgedQuery]) -> None:
    """`ARM.run` for each arm, and `judged.qrels` with the ids spelt alike."""
    for arm, of_arm in rankings.items():
        files.write(folder / f"{arm}.run", _trec_lines(arm, of_arm))
    judged = ((query.id, *pair) for query in queries if query.answerable for pair in query.grades.items())
    files.write(folder / "judged.qrels", (f"{_word(query)} 0 {_word(id)} {grade}\n" for query, id, grade in judged))


def _trec_lines(arm: str, rankings: Mapping[str, Ranking]) -> Iterator[str]:
    import numpy as np

    for query, ranking in rankings.items():
        last = np.float32(np.inf)
        for rank, (id, score) in enumerate(ranking, 1):
            # trec_eval sorts by score in single precision and breaks ties its own way, so leave it none.
            last = min(np.float32(score), np.nextafter(last, np.float32(-np.inf)))
            yield f"{_word(query)} Q0 {_word(id)} {rank} {float(last):.9g} {arm}\n"


def _word(id: str) -> str:
    """Columns are split at spaces, which the paths of notes often hold."""
    return re.sub(r"[\s%]", lambda match: quote(match[0]), id)
