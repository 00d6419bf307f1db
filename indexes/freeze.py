"""Freeze an index in today's format, for every later release to open: `python indexes/freeze.py`."""

import shutil
from pathlib import Path

from msgspec.structs import replace

from notetui.library import Library
from notetui.settings import Settings
from notetui.store import manifest

HERE = Path(__file__).resolve().parent


def freeze(target: Path) -> None:
    """Of the same notes as the first format's, so that one test can ask every format the same."""
    shutil.rmtree(target, ignore_errors=True)
    notes, index = shutil.copytree(HERE / "format-1" / "notes", target / "notes"), target / "index"
    with Library(notes, index, settings=Settings()) as library:
        library.sync()
    file = index / manifest.NAME
    made = manifest.decoded(file.read_bytes(), str(index))
    # The index must name no folder of the computer that made it.
    file.write_bytes(replace(made, notes="/notes").encoded())
    kept = {file, *(index / each.name for each in (*made.text, *made.vector_files()))}
    for other in [path for path in index.rglob("*") if path.is_file() and path not in kept]:
        other.unlink()


if __name__ == "__main__":
    freeze(HERE / f"format-{manifest.FORMAT}")
