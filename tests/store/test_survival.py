"""Whatever befalls the writer or the files, the index answers rightly or names the fault, and then recovers."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from notetui.errors import DamageError, NotetuiError
from notetui.library import Library
from notetui.models.network import Network
from notetui.notices import Notice
from notetui.search.results import MODES, Request
from notetui.store.folder import IndexFolder
from notetui.store.graph import Graph
from notetui.store.manifest import NAME
from notetui.store.reader import Reader
from notetui.store.vectors import Shard, Vectors

pytestmark = pytest.mark.usefixtures("one_model")

TOPICS = ["apples", "taxes", "sailing", "chess", "violins", "glaciers"]
NOTES = {
    f"{topic}.md": f"---\ndate: 2025-01-01\n---\nA note on {topic}.\n\n- [fact] {topic} matter" for topic in TOPICS
}


def answers(library, modes=MODES):
    return [
        library.order(Request(query, mode), 20) for mode in modes for query in ("note fruit", "kind:observation chess")
    ]


@pytest.fixture
def tmp_path():
    """In memory where that can be had. These tests commit thousands of times, and no kill of a process tests a disk."""
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as folder:
        yield Path(folder).resolve()


@pytest.fixture(scope="module", autouse=True)
def _each_text_once():
    """Hundreds of copies of an index are probed and mended with the same few texts, so the model's answers are kept."""
    compute = Network.run
    output = cache(lambda network, sequences: compute(network, list(map(list, sequences))))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Network, "run", lambda self, sequences: output(self, tuple(map(tuple, sequences))))
        yield


@pytest.fixture(scope="module")
def sound(build):
    library = build(NOTES, vectors=True)
    library.rebuild()
    return library


@pytest.fixture
def copy(sound, tmp_path):
    return Library(sound.notes, shutil.copytree(sound.index, tmp_path / "index"))


@pytest.mark.parametrize(
    ("how", "command"),
    [
        ("kill", "sync"),
        ("kill", "reembed"),  # every step of a rebuild, and more
        ("fail", "sync"),
        ("fail", "rebuild"),
        ("full", "sync"),
        ("full", "rebuild"),
    ],
)
def test_a_writer_that_dies_at_any_step_leaves_the_old_index_or_the_new(make_library, write, tmp_path, how, command):
    library = make_library(NOTES, True)
    old = answers(library, ["text"])
    (library.notes / "taxes.md").unlink()
    write(library.notes, {"pears.md": "A note on fruit.\n\n- [fact] chess is slow"})
    clean = Library(library.notes, tmp_path / "clean")
    clean.sync()
    saboteur = [sys.executable, Path(__file__).with_name("saboteur.py"), how, command]
    done = subprocess.run([*saboteur, library.notes, library.index, tmp_path / "out"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    def ids(found):
        return [[id for id, _ in each] for each in found]

    outcomes = set()
    for index in done.stdout.splitlines():
        left = Library(library.notes, index)
        outcomes.add([ids(old), ids(answers(clean, ["text"]))].index(ids(answers(left, ["text"]))))
        page = left.page(Request("apples"))
        assert page.hits[0].components.vector
        assert bool(page.warnings) == (page.vector_coverage < 1)
        left.sync()
        assert answers(left) == answers(clean)
    assert outcomes == {0, 1}


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def overwrite(path):
    data = bytearray(path.read_bytes() or b"\0")
    data[len(data) // 2] ^= 0x04
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("harm", "remedy"), [(truncate, "sync"), (overwrite, "sync"), (Path.unlink, "sync"), (overwrite, "rebuild")]
)
def test_damage_to_each_file_is_named_and_mended(sound, tmp_path, harm, remedy):
    right = answers(sound)
    files = [path.relative_to(sound.index) for path in sound.index.rglob("*") if path.is_file()]
    assert len(files) > 20
    for n, name in enumerate(files):
        index = shutil.copytree(sound.index, tmp_path / str(n))
        harm(index / name)
        heard = []
        library = Library(sound.notes, index, listener=heard.append)
        matters = name.suffix not in (".lock", ".who")
        if matters and remedy == "sync":  # what is said of the damage does not depend on the remedy
            with pytest.raises(DamageError, match="notetui rebuild"):
                answers(library)
            assert any(name.name in check.detail for check in library.doctor().checks if not check.ok)
        changes = getattr(library, remedy)()
        assert any(isinstance(event, Notice) and "damaged" in event.text for event in heard) == matters
        assert (changes.embedded > 0) == (name.suffix == ".vectors")
        assert answers(library) == right


def test_a_file_cut_short_under_an_open_index_is_an_error_and_no_crash(copy):
    assert answers(copy, ["text"])[0]
    max(copy.index.glob("text-*/notes/*.idx")).write_bytes(b"")
    with pytest.raises(DamageError):
        copy.page(Request("glaciers", "text"))


def zeroed(keys, vectors):
    return keys, vectors * 0


def shuffled(keys, vectors):
    return np.roll(keys, 1), vectors


def of_another_model(keys, vectors):
    return keys, np.roll(vectors, 7, axis=1)


@pytest.mark.parametrize("spoil", [zeroed, shuffled, of_another_model])
def test_wrong_vectors_are_caught_though_every_count_and_checksum_matches(sound, copy, spoil):
    folder = IndexFolder(copy.index)
    manifest = folder.manifest()
    [(fingerprint, listed)] = manifest.vectors.items()
    stored = Vectors([Shard.load(copy.index, file) for file in listed.shards])
    keys, vectors = spoil(stored.keys, stored.take(np.arange(len(stored.keys))))
    listed = listed._replace(shards=(Shard.of(keys, vectors).save(folder, fingerprint),))
    folder.publish(replace(manifest, vectors={fingerprint: listed}))

    assert copy.status().vector_coverage == 1
    [fault] = [check for check in copy.doctor().checks if not check.ok]
    assert (fault.name, "notetui rebuild" in fault.detail) == ("vectors", True)
    assert copy.page(Request("apples")).warnings[0].startswith("Text ranking only")
    with pytest.raises(DamageError):
        copy.page(Request("apples", "vector"))
    assert "made again" in copy.refresh(vectors=True)[0].text
    assert answers(copy) == answers(sound)


def test_doctor_catches_a_search_that_has_lost_its_vector_side(copy, monkeypatch):
    monkeypatch.setattr(copy._models, "query_vector", lambda text: np.eye(384, dtype=np.float32)[0])
    assert [check.name for check in copy.doctor().checks if not check.ok] == ["vector ranking", "hybrid ranking"]


def test_doctor_catches_a_graph_that_misses_neighbours(copy, monkeypatch):
    nearest = Graph.nearest
    monkeypatch.setattr(Graph, "nearest", lambda self, query, count: nearest(self, query, 3))
    found = copy.doctor()
    assert (found.recall, [check.name for check in found.checks if not check.ok]) == (0.3, ["graph"])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_index_from_a_newer_release_is_refused_and_left_untouched(copy):
    manifest = copy.index / NAME
    manifest.write_text(manifest.read_text().replace('"format": ', '"format": 99'))
    before = contents(copy.index)
    for attempt in (copy.sync, copy.rebuild, copy.status, lambda: Library(copy.notes, copy.index)):
        with pytest.raises(NotetuiError, match="newer notetui"):
            attempt()
    assert contents(copy.index) == before


def test_doctor_changes_nothing(copy):
    before = contents(copy.index)
    assert copy.doctor().ok
    assert contents(copy.index) == before


def test_the_index_is_private_and_a_deleted_note_leaves_it(make_library):
    library = make_library({"secret.md": "xylographic", **{f"{n}.md": "plain" for n in range(80)}}, True)
    assert library.index.stat().st_mode & 0o777 == 0o700
    library.index.chmod(0o755)
    (library.notes / "secret.md").unlink()

    def traces():
        """Terms, deleted documents and spare vectors, which are all that could hold it."""
        snapshot = Reader(IndexFolder(library.index)).snapshot()
        [vectors] = snapshot.manifest.vectors.values()
        spare = sum(len(Shard.load(library.index, file)) for file in vectors.shards) - 80
        return len(snapshot.text.notes.terms("words", "xylo")), snapshot.text.notes.dead, spare

    library.sync()
    assert traces() == (1, 1, 1)
    library.rebuild()
    assert traces() == (0, 0, 0)
    assert [len(list(library.index.glob(each))) for each in ("text-*", "*.vectors", "*.graph", "*.tmp")] == [1, 1, 1, 0]
    assert library.index.stat().st_mode & 0o777 == 0o700


def test_a_file_system_without_hard_links_works_too(make_library, write, ask, monkeypatch):
    library = make_library({f"{n}.md": "apples" for n in range(3)})

    def refuse(*_):
        raise OSError(95, "Operation not supported")

    monkeypatch.setattr("os.link", refuse)
    write(library.notes, {"new.md": "apples"})
    library.sync(vectors=False)
    assert ask(library, "apples").total == 4


def test_an_index_in_which_tantivy_cannot_lock_is_not_called_damaged(copy):
    for lock in copy.index.glob("text-*/notes/.tantivy-meta.lock"):
        lock.unlink()
        lock.mkdir()
    assert Library(copy.notes, copy.index).status().notes == len(list(copy.notes.iterdir())) > 0
