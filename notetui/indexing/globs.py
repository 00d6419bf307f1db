"""The lines of an ignore file as regular expressions: as git reads them, and as they may have been meant.

The expressions are for a path below the file's folder, in which a folder's ends with `/`. The libraries that were tried
differ from git over classes, ranges and trailing blanks, and `tests/indexing/test_exclusions.py` holds this to git.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from notetui import locations
from notetui.notices import Notice
from notetui.operating_system import true_path

_MEMBER = r"\[:([^\]]*):\]|(\\.|[^\\])(?:-(\\.|[^\]\\]))?"
_PIECE = rf"(?s)\*+|\[[!^]?+(?>{_MEMBER})(?:(?!\])(?>{_MEMBER}))*+\]|\\?."
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "digit": "0-9",
    "xdigit": "0-9A-Fa-f",
    "lower": "a-z",
    "upper": "A-Z",
    "blank": r" \t",
    "space": r" \t\n\r",
    "cntrl": r"\0-\x1f\x7f",
    "graph": "!-~",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
}


class Rule(NamedTuple):
    origin: str
    line: str
    exact: str
    meant: str
    """Those two are regular expressions."""


class Patterns:
    """Those of one file, or those of the config for one folder."""

    def __init__(self, folder: str, lines: tuple[tuple[str, str], ...]) -> None:
        self._start = len(normalize("NFC", folder))
        self._rules: list[Rule] = []
        self.warnings: list[Notice] = []
        for where, written in lines:
            if not (line := normalize("NFC", written)).strip(" ") or line[0] == "#":
                continue
            origin, exact, meant = f"{where}: the pattern {line}", "(?!)", []
            try:
                exact = _expression(_as_bytes(line.removeprefix("!")))
            except ValueError as error:
                remedy = "Write \\[ for a bracket and \\\\ for a backslash."
                self.warnings.append(Notice(f"{origin} is not valid ({error}). {remedy}"))
            for glob in () if line[0] == "!" else _meanings(line, folder):
                with suppress(ValueError):
                    meant.append(_expression(glob))
            self._rules.append(Rule(origin, line, exact, f"(?i:{'|'.join(dict.fromkeys(meant)) or '(?!)'})"))

    @cached_property
    def _any(self) -> re.Pattern[str]:
        """Most paths match no pattern, and this tells so in one call."""
        return re.compile("|".join(each for rule in self._rules for each in (rule.exact, rule.meant)))

    def may_match(self, folder: str, names: Iterable[str]) -> list[str]:
        """Of the names of some files in one folder."""
        start, matches = normalize("NFC", folder)[self._start :], self._any.fullmatch
        return [name for name in names if not (path := start + name).isascii() or matches(path)]

    def matching(self, path: str) -> list[tuple[Rule, bool]]:
        """The rules that match, each with whether it does so as it is written."""
        path = path[self._start :]
        if path.isascii() and not self._any.fullmatch(path):
            return []
        found = ((rule, bool(re.fullmatch(rule.exact, _as_bytes(path)))) for rule in self._rules)
        return [(rule, is_exact) for rule, is_exact in found if is_exact or re.fullmatch(rule.meant, path)]


patterns_of = lru_cache(256)(Patterns)
"""Each scan meets the same files again."""


def _as_bytes(text: str) -> str:
    """A character for each byte, since `?` and `[…]` are one byte to git."""
    return text if text.isascii() else text.encode("utf-8", "surrogateescape").decode("latin-1")


def _expression(glob: str) -> str:
    """Of a line without its `!`. ValueError where git would match nothing with it, whatever the files."""
    pieces = [found[0] for found in re.finditer(_PIECE, glob)]
    while pieces[-1:] == [" "]:
        pieces.pop()
    if only_folders := pieces[-1:] == ["/"]:
        pieces.pop()
    if not pieces:
        raise ValueError("it names nothing")
    if not any("/" in piece for piece in pieces):
        pieces[:0] = "**", "/"
    names: list[list[str]] = [[]]
    for piece in pieces[pieces[0] == "/" :]:
        names.append([]) if piece in ("/", "\\/") else names[-1].append(piece)
    runs = [""]
    for at, name in enumerate(names, 1):
        if len(name) == 1 and name[0].startswith("**"):
            runs.append("[^/]+" if at == len(names) else "")
        else:
            runs[-1] += _name(name) + ("" if at == len(names) else "/")
    return _joined(runs, "(?:[^/]+/)*") + ("/" if only_folders else "/?")


def _name(pieces: list[str]) -> str:
    runs = [""]
    for piece in pieces:
        if piece[0] == "*":
            runs.append("")
        else:
            runs[-1] += _character(piece)
    return f"(?=[^/]){_joined(runs, '[^/]*')}"


def _joined(runs: list[str], star: str) -> str:
    """Each run but the last takes the first place that fits, so that many stars can't take exponential time."""
    return runs[0] + "".join(f"(?>{star}?{run})" for run in runs[1:-1]) + (star + runs[-1] if runs[1:] else "")


def _character(piece: str) -> str:
    if piece in ("[", "\\"):
        raise ValueError("a bracket is not closed" if piece == "[" else "it ends with a backslash")
    if piece[0] != "[":
        return "[^/]" if piece == "?" else re.escape(piece[-1])
    is_negated, members = piece[1] in "!^", ""
    for found in re.finditer(_MEMBER, piece[1 + is_negated : -1], re.DOTALL):
        named, first, last = found.groups()
        if named is None:
            members += re.escape(first[-1]) + (f"-{re.escape(last[-1])}" if last and last[-1] > first[-1] else "")
        elif named in _CLASSES:
            members += _CLASSES[named]
        else:
            raise ValueError(f"there is no class [:{named}:]")
    return f"(?!/)[{'^' * is_negated}{members}]"


def _meanings(line: str, folder: str) -> Iterator[str]:
    """Globs that a line in this folder may stand for, in any case."""
    bare = re.sub(r"\s+#.*", "", line).strip().strip("\"'")
    for glob in dict.fromkeys((bare, bare.replace("\\", "/"), re.sub(r"([\[\]])", r"\\\1", bare))):
        glob = re.sub("/+", "/", glob)
        yield glob[1:] if glob.startswith("./") else glob
        if os.path.isabs(place := locations.expanded(glob)) and glob.count("/") > 1:  # noqa: PTH117
            whole = true_path(place.parent) / place.name
            if Path(folder).is_relative_to(whole) and len(whole.parts) > 2:
                yield "*"
            elif whole.is_relative_to(folder):
                yield f"/{whole.relative_to(folder).as_posix()}"
