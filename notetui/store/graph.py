"""hnswlib's graph over the stored vectors, each labelled with its key.

hnswlib's own file holds every vector again, as floats, and is four times the size of ours. So only the links are kept
on disk, and the vectors are put back between them at loading, through the state by which hnswlib pickles an index.
"""

import io
from pathlib import Path
from typing import Any

import numpy as np

from notetui.errors import DamageError, reason
from notetui.store import files
from notetui.store.files import File
from notetui.store.folder import IndexFolder
from notetui.store.vectors import Floats, Ints, Vectors

# `doctor` measures the recall that these give.
_LINKS = 12
_BUILD_EFFORT = 128
_SEARCH_EFFORT = 400
_REPRODUCIBLE = 50_000
"""Up to this size one thread builds it, so that the same vectors give the same graph."""


def _hnswlib() -> Any:
    import hnswlib  # only now, after `hnsw.absence` has found that safe

    return hnswlib


def _node(dimensions: int) -> np.dtype[np.void]:
    """How hnswlib lays out a node of the lowest level. Its links begin with their number."""
    return np.dtype([("links", np.uint32, 1 + 2 * _LINKS), ("vector", np.float32, dimensions), ("key", np.int64)])


class Graph:
    """Either searched, by any number of threads, or added to, by one."""

    def __init__(self, index: Any, keys: Ints) -> None:
        self._index = index
        index.set_ef(_SEARCH_EFFORT)
        self.keys = keys

    @classmethod
    def empty(cls, dimensions: int, capacity: int) -> "Graph":
        index = _hnswlib().Index("ip", dimensions)
        index.init_index(capacity, _LINKS, _BUILD_EFFORT, random_seed=1)
        return cls(index, np.empty(0, np.int64))

    @classmethod
    def load(cls, folder: Path, file: File, vectors: Vectors, room: int = 0) -> "Graph":
        """`room` is for that many more vectors."""
        data = files.read(folder, file)
        try:
            return cls._joined(dict(np.load(io.BytesIO(data))), vectors, room)
        except (RuntimeError, ValueError, KeyError) as error:
            raise DamageError(f"{file.name} can't be loaded ({reason(error)})") from error

    @classmethod
    def _joined(cls, saved: dict[str, Any], vectors: Vectors, room: int) -> "Graph":
        keys, levels = saved["keys"], saved["levels"]
        places = vectors.places(keys)
        if (places < 0).any():
            raise ValueError("it links vectors that are not stored")
        nodes = np.empty(len(keys), _node(vectors.dimensions))
        nodes["links"], nodes["key"] = saved["links"], keys
        vectors.take(places, into=nodes["vector"])
        [state] = cls.empty(vectors.dimensions, 1)._index.__getstate__()
        if state["size_data_per_element"] != nodes.itemsize:
            raise ValueError("this hnswlib lays its nodes out in another way")
        state |= {
            "max_elements": len(keys) + room,
            "cur_element_count": len(keys),
            "ep_added": True,
            "enterpoint_node": int(saved["entry"]),
            "max_level": int(levels.max()),
            "element_levels": np.pad(levels.astype(np.int32), (0, room)),
            "label_lookup_external": keys.astype(np.uint64),
            "label_lookup_internal": np.arange(len(keys), dtype=np.uint32),
            "data_level0": nodes.view(np.int8),
            "link_lists": saved["upper_links"].astype(np.uint32).view(np.int8),
        }
        return cls(_hnswlib().Index(state), keys)

    def add(self, keys: Ints, vectors: Floats) -> None:
        self._index.add_items(vectors, keys, num_threads=1 if self._index.max_elements <= _REPRODUCIBLE else -1)
        self.keys = np.concatenate([self.keys, keys])

    def save(self, folder: IndexFolder, fingerprint: str) -> File:
        [state] = self._index.__getstate__()
        nodes = state["data_level0"].view(_node(state["dim"]))
        narrow = np.min_scalar_type(len(nodes))
        temporary = folder.temporary()
        with temporary.open("wb") as file:
            np.savez(
                file,
                keys=nodes["key"],
                links=nodes["links"].astype(narrow),
                levels=state["element_levels"][: len(nodes)].astype(np.uint8),
                upper_links=state["link_lists"].view(np.uint32).astype(narrow),
                entry=state["enterpoint_node"],
            )
        return folder.keep(temporary, fingerprint, "graph")

    def nearest(self, query: Floats, count: int) -> tuple[Ints, Floats]:
        """Keys and cosines. Fewer than `count` where the graph has, or reaches, no more."""
        count = min(count, len(self.keys))
        while count:
            try:
                keys, distances = self._index.knn_query(query, count, num_threads=1)
            except RuntimeError:
                count = count * 9 // 10
            else:
                return keys[0].astype(np.int64), 1 - distances[0]
        return np.empty(0, np.int64), np.empty(0, np.float32)
