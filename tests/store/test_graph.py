"""The graph's file holds its links, and the vectors come from the shards."""

import numpy as np
import pytest

from notetui.errors import DamageError
from notetui.library import Library
from notetui.store.folder import IndexFolder
from notetui.store.graph import Graph
from notetui.store.vectors import Shard, Vectors

COUNT = 600


@pytest.fixture(scope="module")
def vectors():
    random = np.random.default_rng(0)
    return Vectors([Shard.of(random.permutation(COUNT) + 2**62, random.standard_normal((COUNT, 64), np.float32))])


def saved(folder, vectors, count):
    graph = Graph.empty(vectors.dimensions, count)
    graph.add(vectors.keys[:count], vectors.take(np.arange(count)))
    folder.mkdir(exist_ok=True)
    return graph, graph.save(IndexFolder(folder), "0" * 16)


@pytest.mark.parametrize("count", [1, 255, 257, COUNT])
def test_a_loaded_graph_answers_as_the_one_that_was_saved(tmp_path, vectors, count):
    folder = tmp_path / "índice 索引"
    built, file = saved(folder, vectors, count)
    loaded = Graph.load(folder, file, vectors)
    for query in vectors.take(np.arange(5)):
        for ours, theirs in zip(loaded.nearest(query, 20), built.nearest(query, 20), strict=True):
            assert ours.tolist() == theirs.tolist()
    assert loaded.save(IndexFolder(folder), "0" * 16) == file


def test_its_file_holds_no_vectors(tmp_path, vectors):
    assert saved(tmp_path, vectors, COUNT)[1].size < COUNT * 70


def test_a_loaded_graph_can_grow(tmp_path, vectors):
    graph = Graph.load(tmp_path, saved(tmp_path, vectors, 400)[1], vectors, room=COUNT - 400)
    graph.add(vectors.keys[400:], vectors.take(np.arange(400, COUNT)))
    assert [graph.nearest(query, 1)[0][0] for query in vectors.take(np.arange(COUNT))] == vectors.keys.tolist()


def test_a_graph_whose_vectors_are_gone_is_damage(tmp_path, vectors):
    fewer = Vectors([Shard.joined(vectors.shards, only=vectors.keys[1:])])
    with pytest.raises(DamageError, match="not stored"):
        Graph.load(tmp_path, saved(tmp_path, vectors, 10)[1], fewer)


@pytest.mark.usefixtures("one_model")
def test_the_vectors_of_deleted_notes_stay_for_as_long_as_the_graph_links_them(make_library, write):
    library = make_library({f"{n}.md": f"pears {n}" for n in range(20)}, True)
    for edit in range(6):
        write(library.notes, {"0.md": f"apples {edit}"})
        library.sync()
        assert Library(library.notes, library.index).doctor().ok
