"""Would BM25 by passage help? Gives part of each hybrid row's text share to its best passage's BM25.

The passages are indexed as notes of their own, in a scratch folder, so they are scored by the real text ranking.
"""

import tempfile
from pathlib import Path
from statistics import fmean

from msgspec.structs import replace

from benchmark.ranking import subject
from notetui.evaluation.metrics import ndcg, paired
from notetui.library import Library
from notetui.settings import Settings
from notetui.text.passages import Splitting, split

PARTS = (0.0, 0.3, 0.6)
_DEPTH = 50


def main() -> None:
    with subject.opened(subject.parser(__doc__).parse_args()) as tried, tempfile.TemporaryDirectory() as scratch:
        folder, model = Path(scratch, "passages"), tried.library.settings.model
        folder.mkdir()
        owners: dict[str, str] = {}
        for id, _ in tried.library.titles():
            for passage in split(tried.library.note(id), Splitting(model.passage_size, model.passage_context)).passages:
                name = f"p{len(owners)}.txt"
                owners[name] = id
                (folder / name).write_text(passage.text, "utf-8")
        passages = Library(folder, Path(scratch, "index"), settings=Settings())
        passages.sync(vectors=False)

        scores: dict[float, list[float]] = {part: [] for part in PARTS}
        for query in tried.queries:
            request = tried.request(query.text)
            best = {owners[name]: score for name, score in passages.order(replace(request, mode="text"), 1000)[::-1]}
            hits = tried.library.page(replace(request, page_size=_DEPTH)).hits
            weight = max(hit.components.shares["text"] for hit in hits) / max(best.values(), default=1.0)
            for part in PARTS:
                mixed = {
                    hit.id: hit.score + part * (weight * best.get(hit.id, 0.0) - hit.components.shares["text"])
                    for hit in hits
                }
                ranked = sorted(mixed, key=mixed.__getitem__, reverse=True)
                scores[part].append(ndcg([tried.workspace.judged_id(id) for id in ranked], query.grades))
    for part, found in scores.items():
        mean, low, high = paired(found, scores[0.0])
        print(f"{part:.0%} by passage: nDCG@10 {fmean(found):.4f}, {mean:+.4f} [{low:+.4f}, {high:+.4f}]")


if __name__ == "__main__":
    main()
