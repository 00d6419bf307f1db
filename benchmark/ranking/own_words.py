"""How often the note that an owner wants comes first, and among the first three; also with other constants.

A line of a file of queries is a query, its kind, and the paths that answer it, joined by `|`.
As in `own_words.py INDEX:judged/foam/own-words.tsv --try search.semantic.ranking.GIVING_WAY=0.3,1`.
"""

import argparse
from pathlib import Path

from benchmark.ranking.constants import each_in_force
from notetui.library import Library
from notetui.search.results import Mode, Request, mode_named
from notetui.settings import Settings


def ranks(library: Library, queries: Path, mode: Mode) -> dict[str, int]:
    """Of the wanted note, by query. 4 stands for any lower."""
    library, found = library.tuned(library.settings.ranking), {}  # with no search in its cache
    for query, _, wanted in (line.split("\t") for line in queries.read_text("utf-8").splitlines()):
        first = [id for id, _ in library.order(Request(query, mode), 3)]
        found[query] = next((rank for rank, id in enumerate(first, 1) if id in wanted.split("|")), 4)
    return found


def summary(each: list[dict[str, int]]) -> str:
    every = [rank for found in each for rank in found.values()]
    counts = (
        (sum(rank == 1 for rank in found), sum(rank < 4 for rank in found), len(found))
        for found in map(dict.values, each)
    )
    shares = f"{every.count(1) / len(every):.1%} first, {1 - every.count(4) / len(every):.1%} in three"
    return f"{shares}; {'  '.join('/'.join(map(str, one)) for one in counts)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", metavar="INDEX:QUERIES")
    parser.add_argument("--mode", type=mode_named, default="hybrid")
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--try", dest="trials", action="append", default=[])
    arguments = parser.parse_args()
    named = [each.rpartition(":") for each in arguments.sets]
    libraries = {index: Library(index=index, settings=Settings()) for index, _, _ in named}

    def measured() -> list[dict[str, int]]:
        return [ranks(libraries[index], Path(queries), arguments.mode) for index, _, queries in named]

    print("first/in three/asked, for", *arguments.sets)
    print("today:", summary(today := measured()))
    for (index, _, _), found in zip(named, today, strict=True) if arguments.misses else ():
        for query in (query for query, rank in found.items() if rank > 1):
            print(f"  {query!r} at {found[query]}, after {libraries[index].order(Request(query, arguments.mode), 1)}")
    for name, value, _ in each_in_force(arguments.trials):
        print(f"{name} {value}:", summary(measured()))


if __name__ == "__main__":
    main()
