"""A machine on which hnswlib is of no use, and an index that can't be written."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from notetui.errors import NotetuiError
from notetui.library import Library
from notetui.store import hnsw

pytestmark = pytest.mark.usefixtures("one_model")
NOTES = {"bike.md": "Oil the chain and pump the tyres.", "tax.md": "File the return in January."}


@pytest.fixture
def spoil(monkeypatch, tmp_path, write):
    def spoil(source):
        monkeypatch.syspath_prepend(write(tmp_path / "site", {"hnswlib.py": source or ""}))
        monkeypatch.delitem(sys.modules, "hnswlib", raising=False)
        if source is None:
            monkeypatch.setitem(sys.modules, "hnswlib", None)
        hnsw._absence.cache_clear()

    yield spoil
    hnsw._absence.cache_clear()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "not installed"),
        ("raise ImportError('no libstdc++')", "libstdc++"),
        ("import os; os._exit(132)", "crashes"),
    ],
)
def test_without_hnswlib_vectors_are_scanned_exactly_and_that_is_said_once_it_is_slow(
    make_library, ask, write, cli, spoil, monkeypatch, source, cause
):
    library = make_library(NOTES, vectors=True)
    before = ask(library, "bicycle upkeep", "vector").hits
    spoil(source)
    page = ask(Library(index=library.index), "bicycle upkeep", "vector")
    assert (page.hits, page.warnings) == (before, [])
    write(library.notes, {"cat.md": "The kitten sleeps."})
    for command in ("index", "rebuild", "doctor"):
        done = cli(command, "--index", library.index)
        assert (done.status, "hnswlib" in done.err) == (0, False)
    assert cause in done.out
    monkeypatch.setattr(hnsw, "_SLOW_TO_SCAN", 3)
    assert cause in ask(Library(index=library.index), "bicycle upkeep", "vector").warnings[0]
    assert cause in cli("doctor", "--index", library.index).err
    assert json.loads(cli("search", "cat", "--mode", "text", "--json", "--index", library.index).out)["warnings"] == []


def test_threads_that_start_together_try_hnswlib_once(spoil, tmp_path):
    spoil(f"open({str(tmp_path / 'trials')!r}, 'a').write('x'); raise ImportError")
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: hnsw.absence(), range(4)))
    assert (tmp_path / "trials").read_text() == "x"


def test_an_index_whose_path_is_not_ascii_has_a_graph(write, tmp_path):
    library = Library(write(tmp_path / "Zoë", NOTES), tmp_path / "索引")
    library.sync()
    assert library.doctor().recall == 1


def test_an_index_that_cannot_be_written_can_be_searched(make_library, write, cli, monkeypatch, tmp_path):
    library = make_library(NOTES, vectors=True)
    # Permissions don't bind root, but nobody can open a folder as a lock file.
    for lock in [*library.index.glob("*.lock"), *(each / ".tantivy-meta.lock" for each in library.index.glob("*/*/"))]:
        lock.unlink(missing_ok=True)
        lock.mkdir()
    write(library.notes, {"new.md": "bicycle"})
    page = json.loads(cli("search", "chain tyres", "--json", "--index", library.index).out)
    assert (page["hits"][0]["id"], page["vector_coverage"]) == ("bike.md", 1)
    assert "as it stands" in page["warnings"][0]
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with pytest.raises(NotetuiError, match="TMPDIR"):
        Library(index=library.index).require_index()
