"""How often the verdict keeps questions that the notes answer, and flags those that they don't.

Its weights were fitted on the first, third, fifth... question of each list; of `answers`, on the questions about
those articles. This reports on the others, unless it is asked to fit.
"""

import argparse
import math
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from benchmark.ranking import subject
from notetui.evaluation import unanswerable
from notetui.library import Library
from notetui.search.hybrid import near_miss, verdict
from notetui.search.results import Request
from notetui.settings import Settings

JUDGED, ASSETS = Path(__file__).parent / "judged", Path(__file__).parents[2] / "assets"
FOLDERS = ("til-jbranchaud", "til-simonw", "foam", "logseq")
MOST_REMOVED = 0.15
"""Of a folder's notes at one time, so that it stays the folder that it was."""
SHRINKING = 0.3
"""Holds the fitted weights near 0, as there are few questions."""


class Question(NamedTuple):
    text: str
    answered_by: frozenset[str] = frozenset()


def questions(name: str, tried: subject.Subject, half: int) -> dict[str, list[Question]]:
    """Half 0 is for tuning."""
    paths = {tried.workspace.judged_id(id): id for id, _ in tried.library.titles()}
    judged = [Question(q.text, frozenset(paths[id] for id, grade in q.grades.items() if grade)) for q in tried.queries]
    if name == "answers":
        articles = {paths[id] for id in sorted(paths, key=lambda id: (len(id), id))[half::2]}
        return {"answerable": [each for each in judged if each.answered_by <= articles]}
    reworded = [Question(text, frozenset([path])) for text, path in _rows(JUDGED / name / "answerable.tsv")]
    off_topic = unanswerable.OFF_TOPIC if name == "sample" else [text for [text] in _rows(JUDGED / "off-topic.txt")]
    return {
        "answerable": judged[half::2] + reworded[half::2],
        "mixed": [Question(text) for text, _ in _rows(JUDGED / name / "mixed.tsv")][half::2],
        "off-topic": list(map(Question, off_topic[half::2])),
    }


def _rows(file: Path) -> list[list[str]]:
    return [line.split("\t") for line in file.read_text("utf-8").splitlines()] if file.exists() else []


def is_kept(library: Library, question: Question) -> bool:
    request = Request(question.text, rerank=False)
    return library.search(request).ranking(request.view).verdict == "match"


def kept_without_their_notes(library: Library, asked: list[Question]) -> Iterator[bool]:
    answering = sorted({each.answered_by for each in asked}, key=sorted)
    rounds = math.ceil(len(frozenset[str]().union(*answering)) / (MOST_REMOVED * library.status().notes))
    for removed in (answering[n::rounds] for n in range(rounds)):
        with tempfile.TemporaryDirectory() as scratch:
            notes = Path(shutil.copytree(library.file(""), Path(scratch, "notes"), copy_function=shutil.copyfile))
            for id in frozenset[str]().union(*removed):
                (notes / library.note(id).path).unlink(missing_ok=True)
            with Library(notes, Path(scratch, "index"), settings=Settings()) as rest:
                rest.lenders = [library.index]
                rest.sync()
                yield from (is_kept(rest, each) for each in asked if each.answered_by in removed)


def signs(library: Library, question: Question) -> near_miss.Signs | bool:
    """Or, where the verdict does not come to weigh them, whether it flags the question."""
    seen: list[near_miss.Signs | None] = []
    with patch.object(verdict, "is_near_miss", seen.append):
        is_flagged = not is_kept(library, question)
    return seen[0] if seen and seen[0] else is_flagged


def fit(found: list[tuple[near_miss.Signs | bool, bool]]) -> None:
    """Logistic regression, of whether a question is mixed."""
    x = np.array([each for each, _ in found if not isinstance(each, bool)])
    y = np.array([is_mixed for each, is_mixed in found if not isinstance(each, bool)])
    penalty = np.diag(SHRINKING * x.var(axis=0))
    weights = np.zeros(x.shape[1])
    for _ in range(20):
        chance = 1 / (1 + np.exp(-x @ weights))
        slope = x.T @ (y - chance) - penalty @ weights
        weights += np.linalg.solve((x.T * chance * (1 - chance)) @ x + penalty, slope)
    scores = np.array([(each - 0.5) * math.inf if isinstance(each, bool) else weights @ each for each, _ in found])
    mixed = np.array([is_mixed for _, is_mixed in found])
    print(near_miss.Signs(*weights.round(2).tolist()))
    for shift in np.arange(-1.5, 2, 0.5):
        flagged = scores + shift > 0
        flags, keeps = flagged[mixed].mean(), 1 - flagged[~mixed].mean()
        print(f"constant {weights[-1] + shift:5.2f}: flags {flags:.1%}, keeps {keeps:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=Path, help=f"a folder that holds {', '.join(FOLDERS)}")
    parser.add_argument("answers", help="the set of that name")
    parser.add_argument("--indexes", type=Path, help="a folder of indexes, named as the sets, to copy vectors from")
    parser.add_argument("--without", action="append", default=[], metavar="SET")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--removed", action="store_true", help="also ask with the answering notes taken out")
    arguments = parser.parse_args()
    sets = {name: (str(JUDGED / name), str(arguments.notes / name)) for name in FOLDERS}
    sets |= {"sample": (str(ASSETS / "judged"), str(ASSETS / "notes")), "answers": (arguments.answers, "")}
    found: list[tuple[near_miss.Signs | bool, bool]] = []
    for name, (data, notes) in sets.items():
        if name in arguments.without:
            continue
        index = arguments.indexes and str(arguments.indexes / name)
        with subject.opened(argparse.Namespace(data=data, notes=notes, index=index)) as tried:
            library, asked = tried.library, questions(name, tried, 0 if arguments.fit else 1)
            if arguments.fit:
                asked.pop("off-topic", None)
                found += [(signs(library, each), kind == "mixed") for kind in asked for each in asked[kind]]
                continue
            kept = {kind: [is_kept(library, each) for each in asked[kind]] for kind in asked}
            if arguments.removed:
                kept["removed"] = list(kept_without_their_notes(library, asked["answerable"]))
        print(f"{name:16}keeps", ", ".join(f"{sum(each)} of {len(each)} {kind}" for kind, each in kept.items()))
    if arguments.fit:
        fit(found)


if __name__ == "__main__":
    main()
