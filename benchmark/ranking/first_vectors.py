"""What should a note's first vector be made of? The hybrid ranking's nDCG@10 when each note has only that one.

The queries are always embedded by the default model.
"""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from msgspec.structs import replace

from benchmark.ranking import subject
from notetui import locations
from notetui.evaluation import datasets
from notetui.evaluation.metrics import ndcg
from notetui.evaluation.workspace import Workspace
from notetui.library.vector_gate import VectorGate
from notetui.models.files import INT8, find
from notetui.models.local import LocalEmbedder
from notetui.note import Note
from notetui.search.results import Mode, Request
from notetui.search.semantic import ranking
from notetui.settings import Settings
from notetui.store.folder import IndexFolder
from notetui.store.note_vectors import NoteVectors
from notetui.store.reader import Reader
from notetui.store.vectors import Shard, Vectors
from notetui.text.passages import opening

ARMS = ("as-written:100", "subject:100", "subject:130", f"subject:100{INT8}")
WEIGHTS = (1.0, 0.7, 0.4)


def as_written(note: Note, size: int) -> str:
    return " ".join(f"{note.title} {note.prose}".split())[:size].rpartition(" ")[0]


TEXTS: dict[str, Callable[[Note, int], str]] = {"as-written": as_written, "subject": opening}


def main() -> None:
    parser = subject.parser(__doc__)
    parser.add_argument("--arm", action="append", help=f"text:bytes, as in {', '.join(ARMS)}")
    parser.add_argument("--weight", action="append", type=float, help="of an opening, against that of passages")
    parser.add_argument("--work", type=Path, default=locations.cache_folder() / "evaluation")
    arguments, settings = parser.parse_args(), Settings()
    data = datasets.locate(arguments.data, arguments.notes, arguments.index, settings)
    workspace = Workspace(data, arguments.work, lambda _: None)
    queries = [query for query in data.queries() if query.answerable]
    with workspace.library(settings, vectors=False) as library:
        snapshot = Reader(IndexFolder(library.index)).snapshot()
        assert snapshot
        catalogue = snapshot.text.catalogue
        notes = [snapshot.text.load(catalogue.row(position)).note for position in range(len(catalogue))]

        def score(mode: Mode) -> float:
            orders = (library.order(Request(query.text, mode, literal=data.is_corpus), 10) for query in queries)
            ranked = ([workspace.judged_id(id) for id, _ in order] for order in orders)
            return fmean(ndcg(ids, query.grades) for ids, query in zip(ranked, queries, strict=True))

        print(f"text alone: {score('text'):.4f}")
        for arm in arguments.arm or ARMS:
            name, size = arm.removesuffix(INT8).split(":")
            model = replace(settings.model, name=settings.model.name + INT8 * arm.endswith(INT8))
            embedder = LocalEmbedder(find(model.name, lambda *_: None), model)
            texts = [TEXTS[name](note, int(size)) for note in notes]
            started = time.process_time()
            shard = Shard.of([catalogue.keys[start] for start in catalogue.starts[:-1]], embedder.passages(texts))
            seconds, tokens = time.process_time() - started, fmean(len(embedder.tokens(text)) for text in texts)
            current = snapshot, NoteVectors(catalogue, Vectors([shard]), None)
            print(f"{arm}: {tokens:.1f} tokens a note, {seconds:.0f} s of CPU")
            for weight in arguments.weight or WEIGHTS:
                library = library.tuned(settings.ranking)  # which keeps the queries' vectors, and not their rankings
                with (
                    patch.object(VectorGate, "current", return_value=current),
                    patch.object(ranking.VectorRanker, "trust", weight),
                ):
                    print(f"  at {weight} of the usual weight: {score('hybrid'):.4f}", flush=True)


if __name__ == "__main__":
    main()
