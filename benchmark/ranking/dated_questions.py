"""What does reading a time in plain words gain? Measured on LoCoMo's questions that name a date.

Each chat becomes a note with the day of its title as its date. In the published corpus that day is also in the chat's
words, where plain search can match it; a note of one's own seldom spells out its date, so both forms are measured.
"""

import argparse
import os
import re
from datetime import date, datetime
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from notetui import locations
from notetui.evaluation import beir, datasets
from notetui.evaluation.metrics import ndcg, paired
from notetui.library import Library
from notetui.query import times
from notetui.search import search
from notetui.search.lifts import time_words
from notetui.search.results import Mode, Request
from notetui.settings import Settings

_WRITTEN = re.compile(r"(?:, |Date: )\d+:\d+ [ap]m on (\d+ \w+, \d{4})")
_VARIED = [("GAIN", 1.0), ("GAIN", 2.0), ("GAIN", 5.0), ("MARGIN_DAYS", 0), ("MARGIN_DAYS", 3), ("MARGIN_DAYS", 14)]


def write_notes(corpus: Path, folder: Path, *, spelled_out: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for id, text in beir.documents(corpus):
        day = datetime.strptime(_WRITTEN.findall(text)[0], "%d %B, %Y").replace(hour=12)
        file = folder / f"{id}.md"
        file.write_text(text if spelled_out else _WRITTEN.sub("", text), "utf-8")
        os.utime(file, (day.timestamp(), day.timestamp()))  # a note that names no date is dated by its file


def names_a_date(query: datasets.JudgedQuery) -> bool:
    """`last year` counts from the day of a chat, which the question does not give."""
    found = times.find(query.text.split(), date.today())
    return found is not None and not found.time.relative


def scores(library: Library, queries: list[datasets.JudgedQuery], mode: Mode) -> list[float]:
    fresh = library.tuned(library.settings.ranking)
    ranked = ([id.removesuffix(".md") for id, _ in fresh.order(Request(query.text, mode), 10)] for query in queries)
    return [ndcg(ids, query.grades) for ids, query in zip(ranked, queries, strict=True)]


def report(label: str, found: list[float], baseline: list[float]) -> None:
    mean, low, high = paired(found, baseline)
    print(
        f"  {label:22} {fmean(baseline):.3f} to {fmean(found):.3f}: {mean:+.3f} [{low:+.3f}, {high:+.3f}]", flush=True
    )


def measure(library: Library, queries: list[datasets.JudgedQuery], mode: Mode, *, vary: bool) -> None:
    with patch.object(search, "with_time", lambda query, *_: query):
        baseline = scores(library, queries, mode)
    default = scores(library, queries, mode)
    report(mode, default, baseline)
    for name, value in _VARIED if vary else ():
        with patch.object(time_words, name, value):
            report(f"  {name} = {value:g}", scores(library, queries, mode), default)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="LoCoMo, in BEIR layout")
    parser.add_argument("--index", type=Path, help="an index to copy vectors from")
    parser.add_argument("--text-only", action="store_true")
    parser.add_argument("--vary", action="store_true", help="also try other constants, against the defaults")
    arguments = parser.parse_args()
    data = datasets.locate(arguments.data, None, None, Settings())
    answerable = [query for query in data.queries() if query.answerable]
    queries = list(filter(names_a_date, answerable))
    print(f"nDCG@10 without and with time, on the {len(queries)} of {len(answerable)} questions that name a date")
    for form in ("spelled-out", "unwritten"):
        print(f"Dates {form}:")
        folder = locations.cache_folder() / "evaluation" / f"locomo-{form}"
        write_notes(data.folder / beir.CORPUS, folder / "notes", spelled_out=form == "spelled-out")
        with Library(folder / "notes", folder / "index", settings=Settings()) as library:
            library.sync(vectors=False)
            measure(library, queries, "text", vary=arguments.vary)
            if not arguments.text_only:
                if arguments.index:
                    library.lenders = [arguments.index]
                library.sync()
                measure(library, queries, "hybrid", vary=arguments.vary)


if __name__ == "__main__":
    main()
