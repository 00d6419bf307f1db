"""The lines of an ignore file: as git reads them, and as they may have been meant."""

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
from notetui.text.globs import expression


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
                exact = expression(_as_bytes(line.removeprefix("!")))
            except ValueError as error:
                remedy = "Write \\[ for a bracket and \\\\ for a backslash."
                self.warnings.append(Notice(f"{origin} is not valid ({error}). {remedy}"))
            for glob in () if line[0] == "!" else _meanings(line, folder):
                with suppress(ValueError):
                    meant.append(expression(glob))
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
