"""An arm is one way of ranking: a mode and settings, under a name. It is measured only if it is whole."""

import math
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from notetui import locations
from notetui.errors import NotetuiError, QueryError, reason
from notetui.evaluation import files
from notetui.library import Library
from notetui.search.results import Mode, Page, Request, mode_named
from notetui.settings import Settings

BUILT_IN: dict[str, dict[str, Any]] = {
    "text": {"mode": "text"},
    "vector": {"mode": "vector"},
    "hybrid": {},
    "rrf": {"ranking": {"fusion": "rank"}},
    "rerank": {"ranking": {"rerank": True}},
    "mmr": {"ranking": {"mmr": 0.3}},
}
_DEFAULT = ("text", "vector", "hybrid")

# A name is also a file's name, and a column of a TREC run.
_NAME = re.compile(r"\w[\w.+-]{0,59}")
_ASSIGNMENT = re.compile(r"""\s*([\w.]+)=("[^"]*"|'[^']*'|\[[^\]]*\]|\S+)""")
_EXAMPLE = "'heavy: ranking.title=1 mode=text'"
_PROBE = "notes about work, health, travel and software"


class Arm(Struct, frozen=True):
    name: str
    mode: Mode
    settings: Settings

    @property
    def uses_vectors(self) -> bool:
        return self.mode != "text"

    @property
    def reranks(self) -> bool:
        return self.mode == "hybrid" and self.settings.ranking.rerank


def parse(specs: Sequence[str], settings: Settings) -> list[Arm]:
    """Each spec is a built-in name, `name: key=value ...`, or a TOML file with a table for each arm."""
    arms: dict[str, Arm] = {}
    for spec in specs or _DEFAULT:
        for arm in _arms_of(spec.strip(), settings):
            if arm.name.lower() in arms:
                raise NotetuiError(f"Two arms are named {arm.name}. Give each its own name.")
            arms[arm.name.lower()] = arm
    return list(arms.values())


def _arms_of(spec: str, settings: Settings) -> Iterator[Arm]:
    if spec.lower().endswith(".toml"):
        file = locations.expanded(spec)
        for name, values in _tables(file).items():
            yield _arm(name, values, settings, f"{file}, arm {name}")
        return
    name, colon, rest = spec.partition(":")
    if not colon and name not in BUILT_IN:
        raise NotetuiError(
            f"There is no arm {name!r}. Use {', '.join(BUILT_IN)}, a .toml file of arms, or your own, like {_EXAMPLE}."
        )
    yield _arm(name.strip(), _assignments(rest, f"Arm {name}"), settings, f"Arm {name}")


def _tables(file: Path) -> dict[str, Any]:
    try:
        tables = tomllib.loads("".join(files.lines(file)))
    except tomllib.TOMLDecodeError as error:
        raise NotetuiError(f"{file} is not valid TOML ({reason(error)}). Correct it.") from error
    if not tables or not all(isinstance(values, dict) for values in tables.values()):
        raise NotetuiError(f"{file} must hold only arms. Begin each with its name in brackets, like [hybrid].")
    return tables


def _assignments(text: str, origin: str) -> dict[str, Any]:
    toml, at = [], 0
    while match := _ASSIGNMENT.match(text, at):
        toml.append(f"{match[1]} = {_as_toml(match[2])}")
        at = match.end()
    if text[at:].strip():
        raise NotetuiError(f"{origin}: {text[at:].strip()!r} is not key=value. Write an arm like {_EXAMPLE}.")
    try:
        return tomllib.loads("\n".join(toml))
    except tomllib.TOMLDecodeError as error:
        raise NotetuiError(f"{origin}: a key is malformed or set twice. Write an arm like {_EXAMPLE}.") from error


def _as_toml(value: str) -> str:
    """A bare word is a string, so that nobody has to nest quotes in a shell."""
    try:
        tomllib.loads(f"value = {value}")
    except tomllib.TOMLDecodeError:
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return value


def _arm(name: str, values: Mapping[str, Any], settings: Settings, origin: str) -> Arm:
    if not _NAME.fullmatch(name):
        raise NotetuiError(f"{name!r} can't name an arm. Use up to 60 letters, digits and . + - _")
    if folder := next((key for key in ("notes", "index") if key in values), None):
        raise NotetuiError(f"{origin}: all arms search the same notes, so none can set {folder}. Use --{folder}.")
    mode: Mode = "hybrid"
    for layer in (BUILT_IN.get(name, {}), values):
        try:
            mode = mode_named(str(layer.get("mode", mode)))
        except QueryError as error:
            raise NotetuiError(f"{origin}: {error}") from error
        settings = settings.changed({key: value for key, value in layer.items() if key != "mode"}, origin)
    return Arm(name, mode, settings)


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
