"""Runs and judgements in the formats that trec_eval reads."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from notetui.evaluation import files
from notetui.evaluation.datasets import Query
from notetui.evaluation.runs import Ranking


def write(folder: Path, rankings: Mapping[str, Mapping[str, Ranking]], queries: Sequence[Query]) -> None:
    """`ARM.run` for each arm, and `judged.qrels` with the ids spelt alike."""
    for arm, of_arm in rankings.items():
        files.write(folder / f"{arm}.run", _run(arm, of_arm))
    judged = ((query.id, *pair) for query in queries if query.answerable for pair in query.grades.items())
    files.write(folder / "judged.qrels", (f"{_word(query)} 0 {_word(id)} {grade}\n" for query, id, grade in judged))


def _run(arm: str, rankings: Mapping[str, Ranking]) -> Iterator[str]:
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
