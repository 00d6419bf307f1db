"""What is taken over when an index is made again: its vectors, and which note each belonged to.

This is all that is read of an older format. The notes themselves are read from their files.
"""

import json
import zlib
from array import array
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate, chain, pairwise
from pathlib import Path

from notetui.errors import DamageError
from notetui.store import files
from notetui.store.catalogue import Catalogue
from notetui.store.folder import IndexFolder
from notetui.store.manifest import Manifest, VectorSet
from notetui.text.passages import NO_VECTOR


def vectors_of(manifest: Manifest) -> dict[str, VectorSet]:
    """Format 1's graph is hnswlib's own file, so that one is made again."""
    return {
        key: each._replace(graph=each.graph if manifest.format > 1 else None) for key, each in manifest.vectors.items()
    }


def keys_by_id(folder: Path, manifest: Manifest) -> dict[str, Sequence[int]]:
    """The vector keys of each note, from a catalogue of format 1 or 2. `indexes/README.md` gives the layout."""
    data = files.read(folder, manifest.catalogue)
    at = 8 + int.from_bytes(data[:8], "little")
    head = json.loads(zlib.decompress(data[8:at]))
    paths, count = head["stamps"], len(head["suffixes"])
    # Each file had one integer in format 1, and two in format 2.
    numbers = array("q", data[at + head.get("names", 0) + 8 * len(paths) * manifest.format :])
    owners, _, _, _, passages, items = (numbers[n * count : (n + 1) * count] for n in range(6))
    starts = accumulate((1 + a + b for a, b in zip(passages, items, strict=True)), initial=6 * count)
    notes = zip(owners, head["suffixes"], pairwise(starts), strict=True)
    return {paths[owner] + suffix: numbers[start:stop] for owner, suffix, (start, stop) in notes}


def stand_in(new: Catalogue, old: dict[str, Sequence[int]], folder: IndexFolder, vectors: dict[str, VectorSet]) -> None:
    """In a note with new passages, an old one takes the opening's place until they are embedded."""
    listed = [shard for each in vectors.values() for shard in each.shards]
    held = folder.covered(listed, {*chain.from_iterable(old.values())})
    for id, keys in new.keys_by_id().items():
        if (former := old.get(id)) and set(keys[1:]) - held - {NO_VECTOR}:
            spare = held.intersection(former).difference(keys[1:])
            found = (key for key in (*former[1:], former[0]) if key in spare)
            new.keys[new.starts[new.positions[id]]] = next(found, keys[0])


def only(folder: IndexFolder, vectors: dict[str, VectorSet], catalogue: Catalogue) -> dict[str, VectorSet]:
    """Without any vector that is not of one of these notes. A graph that had such is left to be made again."""
    import numpy as np

    from notetui.store.vectors import Shard

    kept = dict(vectors)
    for fingerprint, listed in vectors.items():
        parts = []
        for file in listed.shards:
            with suppress(DamageError):
                parts.append(Shard.load(folder.path, file))
        shard = Shard.joined(parts, only=np.array(catalogue.keys, np.int64)) if parts else None
        if len(parts) < len(listed.shards) or len(shard or ()) < sum(map(len, parts)):
            kept[fingerprint] = VectorSet(listed.model, (shard.save(folder, fingerprint),) if shard else ())
    return kept
