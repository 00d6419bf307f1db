"""The hybrid ranking's nDCG@10, less that of text, at each stage of a first index.

A stage is the share of the notes that have an opening's vector, and the share that have those of their passages.
"""

import random
from statistics import fmean
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace

from benchmark.ranking import subject
from notetui.evaluation.metrics import ndcg
from notetui.indexing.probe import passages_of
from notetui.library.vector_gate import VectorGate
from notetui.search.results import Mode
from notetui.search.semantic.ranking import VectorRanker
from notetui.store.note_vectors import NoteVectors
from notetui.store.vectors import Shard, Vectors

# A small folder, and one that is only searched, gets no openings.
STAGES = (
    (0.05, 0),
    (0.5, 0),
    (1, 0),
    (1, 0.2),
    (1, 0.5),
    (1, 0.8),
    (0, 0.05),
    (0, 0.2),
    (0, 0.5),
    (0, 0.8),
    (0, 0.95),
    (0, 1),
)


def main() -> None:
    parser = subject.parser(__doc__)
    parser.add_argument("--queries", type=int, default=150)
    parser.add_argument("--weight", action="append", type=float, help="of meaning, against its usual one")
    arguments = parser.parse_args()
    with subject.opened(arguments) as tried:
        library, chance = tried.library, random.Random(1)
        queries = chance.sample(tried.queries, min(arguments.queries, len(tried.queries)))
        snapshot, whole = library._gate.current()
        catalogue = snapshot.text.catalogue
        order = chance.sample(range(len(catalogue)), len(catalogue))
        openings = [passages_of(snapshot, position)[0] for position in order]
        first = Shard.of(
            [each.key for each in openings], library._models.embedder().passages([each.text for each in openings])
        )

        def score(mode: Mode) -> float:
            fresh = library.tuned(library.settings.ranking)  # which keeps the queries' vectors, and not their rankings
            orders = (fresh.order(replace(tried.request(query.text), mode=mode), 10) for query in queries)
            ranked = ([tried.workspace.judged_id(id) for id, _ in order] for order in orders)
            return fmean(ndcg(ids, query.grades) for ids, query in zip(ranked, queries, strict=True))

        print(f"text: {(by_text := score('text')):.3f}")
        for opened, finished in STAGES:
            keys = [each.key for each in openings[: round(opened * len(order))]]
            for position in order[: round(finished * len(order))]:
                keys += catalogue.keys[catalogue.starts[position] + 1 : catalogue.starts[position + 1]]
            shard = Shard.joined([first, *whole.vectors.shards], only=np.unique(keys))
            with patch.object(
                VectorGate, "current", return_value=(snapshot, NoteVectors(catalogue, Vectors([shard]), None))
            ):
                gains = [f"{score('hybrid') - by_text:+.3f}"]
                for weight in arguments.weight or ():
                    with patch.object(VectorRanker, "trust", weight):
                        gains.append(f"at {weight}: {score('hybrid') - by_text:+.3f}")
            print(f"{opened:4.0%} openings, {finished:4.0%} finished:", ", ".join(gains), flush=True)


if __name__ == "__main__":
    main()
