"""Notes chosen by their paths and file names, which the catalogue has."""

import re
from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase

from notetui.store import clauses
from notetui.store.catalogue import Catalogue
from notetui.store.clauses import Clause
from notetui.store.schema import caseless, facet
from notetui.text.globs import expression
from notetui.text.tokens import fold


def path(catalogue: Catalogue, value: str) -> Clause:
    """A file or folder from the top, or a glob as in `.gitignore`."""
    name = value.removeprefix("./").strip("/")
    if name in ("", "."):
        return clauses.everything()
    exact = clauses.one_of("facets", [facet("path", name), facet("in", name)])
    if set(name).isdisjoint("*?["):
        return exact
    # A glob that fits a folder takes all below it, but `job/*` is just what lies in job itself.
    end = r"\Z" if value.endswith("/*") else r"(?:(?<=/)|\Z)"
    try:
        fits = re.compile(expression(caseless(value[1:] if value.startswith("./") else value)) + end).match
    except ValueError:  # as while a bracket is still open
        return exact
    matching = [n for n, each in enumerate(all_caseless(catalogue.paths)) if fits(each)]
    return clauses.any_of([exact, at_positions(catalogue, matching)])


def file(catalogue: Catalogue, value: str) -> Clause:
    """Any part of the file's name, ending included; or with a star, the whole of it."""
    wanted, names = fold(value), enumerate(map(fold, file_names(catalogue)))
    if "*" in wanted:
        return at_positions(catalogue, [n for n, name in names if fnmatchcase(name, wanted)])
    return at_positions(catalogue, [n for n, name in names if wanted in name])


def all_caseless(names: list[str]) -> list[str]:
    """In one call, which is several times quicker. No name has a NUL."""
    return caseless("\0".join(names)).split("\0") if names else []


def folder_counts(paths: Iterable[str]) -> Counter[str]:
    """How many of them lie in or below each folder, whose name ends in `/`."""
    found: Counter[str] = Counter()
    for folder, count in Counter(path.rpartition("/")[0] for path in paths).items():
        while folder:
            found[f"{folder}/"] += count
            folder = folder.rpartition("/")[0]
    return found


def file_names(catalogue: Catalogue) -> list[str]:
    return [each.rpartition("/")[2] for each in catalogue.paths]


def at_positions(catalogue: Catalogue, positions: list[int]) -> Clause:
    """The notes at these places in the catalogue."""
    if len(positions) * 2 <= len(catalogue):
        return clauses.rows([catalogue.row(n) for n in positions])
    # A set costs by its size each time that a ranking runs it.
    return clauses.without(at_positions(catalogue, sorted(set(range(len(catalogue))).difference(positions))))
