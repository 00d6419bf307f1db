"""The one file that says what the index is. Replacing it is the only commit."""

import json
import zlib
from typing import NamedTuple

import msgspec
from msgspec import Struct

from notetui.errors import DamageError, NotetuiError
from notetui.store.files import File

FORMAT = 3
NAME = "notetui-manifest.json"
CATALOGUE = "catalogue"


class VectorSet(NamedTuple):
    """The vectors of one model."""

    model: str
    shards: tuple[File, ...] = ()
    graph: File | None = None
    covered: int = 0
    """How many of the index's distinct passages have one."""


class Manifest(Struct, frozen=True):
    notes: str | dict[str, str]
    """The folder, or several by their names."""
    analyzer: str
    splitter: tuple[int, int, bool]
    """Version, passage size, and whether passages begin with their title."""
    reader: str
    """Changes when the same files would be read differently."""
    generation: str
    """The folder that holds the text index."""
    text: tuple[File, ...]
    passages: int
    vectors: dict[str, VectorSet]
    """By the fingerprint of the model, so that the vectors of two models never meet."""
    format: int = FORMAT

    @property
    def catalogue(self) -> File:
        return self.file(CATALOGUE)

    def file(self, name: str) -> File:
        """Of the text's generation."""
        if found := [file for file in self.text if file.name == f"{self.generation}/{name}"]:
            return found[0]
        raise DamageError(f"{NAME} does not list its {name}")

    def coverage_by(self, model: str) -> float:
        covered = max((each.covered for each in self.vectors.values() if each.model == model), default=0)
        return coverage(covered, self.passages)

    def vector_files(self) -> list[File]:
        return [file for each in self.vectors.values() for file in (*each.shards, each.graph) if file]

    def encoded(self) -> bytes:
        index = {**msgspec.structs.asdict(self), "vectors": {key: each._asdict() for key, each in self.vectors.items()}}
        return json.dumps({"format": index.pop("format"), "crc": _crc(index), "index": index}).encode() + b"\n"


def coverage(covered: int, passages: int) -> float:
    # Rounded down, so that 1.0 means all.
    return covered * 10_000 // passages / 10_000 if passages else 1.0


def decoded(data: bytes, where: str) -> Manifest:
    try:
        whole = json.loads(data)
        if whole["format"] > FORMAT:
            raise NotetuiError(
                f"The index in {where} has format {whole['format']}, from a newer notetui; this one reads {FORMAT}. "
                "Upgrade notetui, or name another folder with --index."
            )
        index = whole["index"]
        if whole["format"] < 1 or whole["crc"] != _crc(index):
            raise DamageError(f"{NAME} fails its checksum")
        vectors = {key: [each[name] for name in VectorSet._fields] for key, each in index["vectors"].items()}
        return msgspec.convert({**index, "vectors": vectors, "format": whole["format"]}, Manifest)
    except (ValueError, LookupError, TypeError) as error:
        raise DamageError(f"{NAME} can't be understood") from error


def _crc(index: object) -> int:
    return zlib.crc32(json.dumps(index).encode())
