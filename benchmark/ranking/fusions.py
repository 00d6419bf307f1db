"""Try other formulas for the hybrid ranking on the candidates that `pools` saved. `*` marks a change beyond noise."""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from benchmark.ranking.pools import Pool, Pools, loaded
from notetui.evaluation.metrics import paired
from notetui.search.hybrid import fusion
from notetui.settings import RankingSettings
from notetui.store.note_vectors import Reals

_DEFAULTS = RankingSettings()
_DISCOUNTS = 1 / np.log2(np.arange(2, 12))
_KEPT = 50


@dataclass(frozen=True)
class Formula:
    vector: float = _DEFAULTS.vector
    centroid: float = _DEFAULTS.centroid
    feedback: float = _DEFAULTS.feedback
    adaptive: float = _DEFAULTS.adaptive
    by_rank: float = 0
    enough_words: float = fusion.ENOUGH_WORDS
    """The best text match need hold no more than so many words' worth of the query to count in full."""
    text_floor: float = 0
    """How much of the BM25 at rank 100 is taken as 0."""
    vector_scale: float = 0
    """How far cosines are stretched so that the best is 0.6."""
    second_passage: float = 0
    length_penalty: float = 0
    """For each doubling of a note's passages, since the nearest of more is nearer by chance."""
    feedback_hits: float = 1
    support: float = fusion.SUPPORT
    """The weight of the scores of the hits that a note resembles."""
    expansion: float = 0
    backlinks: float = 0
    linked_hits: float = 0


class Candidates(NamedTuple):
    """Those of a pool that any formula could bring to the top, and what is the same for all formulas."""

    pool: Pool
    likeness: Reals
    bm25_at_100: float
    backlinks: Reals
    linked: Reals


def candidates(pools: Pools) -> Iterator[Candidates]:
    links = set(pools.links)
    backlinks = Counter(target for _, target in links)
    for whole in pools.pools:
        kept = np.union1d(np.argsort(-whole.bm25 - 99 * whole.tiers)[:_KEPT], np.argsort(-whole.best)[:_KEPT])
        arrays: dict[str, Any] = {
            name: each[kept] for name, each in vars(whole).items() if isinstance(each, np.ndarray)
        }
        pool = replace(whole, notes=[whole.notes[at] for at in kept], **arrays)
        centroids = np.stack([pools.centroids[note] for note in pool.notes])
        likeness = ((centroids @ centroids.T - pools.unrelated) / (1 - pools.unrelated)).clip(0)
        linked = (
            [[(a, b) in links or (b, a) in links for b in pool.notes] for a in pool.notes] if links else likeness * 0
        )
        floor = np.sort(whole.bm25)[-100] if len(whole.bm25) >= 100 else 0.0
        yield Candidates(pool, likeness, floor, np.log2([1 + backlinks[note] for note in pool.notes]), np.array(linked))


def scores(found: Candidates, how: Formula) -> Reals:
    pool = found.pool
    near = pool.best + how.centroid * (pool.whole - pool.best) + how.second_passage * (pool.second - pool.best)
    near -= how.length_penalty * np.log2(pool.passages)
    if how.by_rank:
        return sum(
            (1 / (61 + np.argsort(np.argsort(-each)))) * (each > 0) for each in (pool.bm25 + 99 * pool.tiers, near)
        )  # type: ignore[return-value]
    near *= (0.6 / max(near.max(), 0.1)) ** how.vector_scale
    floor = how.text_floor * found.bm25_at_100
    text = ((pool.bm25 - floor) / max(pool.bm25.max() - floor, 1e-9)).clip(0)
    held = fusion.share_held(pool.words_held, len(pool.rarities), how.enough_words)
    total: Reals = (1 - how.vector) * (1 - how.adaptive * (1 - held)) * text + how.vector * near
    total += how.expansion * pool.expansion / max(pool.expansion.max(), 1e-9)
    order = np.argsort(-(total + 9 * pool.tiers))
    likeness = found.likeness[:, order]
    first = 0.5 ** np.arange(min(int(how.feedback_hits), len(order)))
    extra = how.feedback * likeness[:, : len(first)] @ first / first.sum()
    top = order[: fusion.SUPPORTERS]
    extra[top] += how.feedback * how.support * fusion.support(total[top], found.likeness[np.ix_(top, top)])
    extra += how.backlinks * found.backlinks + how.linked_hits * found.linked[:, order[:3]].any(axis=1)
    total += extra + 9 * pool.tiers
    return total


def ndcgs(queries: list[Candidates], how: Formula) -> list[float]:
    def ndcg(found: Candidates) -> float:
        gains, ideal = found.pool.gains[np.argsort(-scores(found, how))[:10]], found.pool.ideal[:10]
        return float(gains @ _DISCOUNTS[: len(gains)] / (ideal @ _DISCOUNTS[: len(ideal)]))

    return list(map(ndcg, queries))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--try", dest="trials", action="append", default=[], help="as in vector=0.5,feedback=0.3")
    arguments = parser.parse_args()
    sets = {file.stem: list(candidates(loaded(file))) for file in arguments.files}
    base = {name: ndcgs(pools, Formula()) for name, pools in sets.items()}
    print(f"{'':60}", *(f"{name:>9}" for name in sets))
    print(f"{'today':60}", *(f"{fmean(each):9.4f}" for each in base.values()))
    for trial in arguments.trials:
        changes: dict[str, Any] = {key: float(value) for key, value in (each.split("=") for each in trial.split(","))}
        differences = [paired(ndcgs(pools, replace(Formula(), **changes)), base[name]) for name, pools in sets.items()]
        cells = (f"{mean:+8.4f}{'*' if low > 0 or high < 0 else ' '}" for mean, low, high in differences)
        print(f"{trial:60}", *cells, flush=True)


if __name__ == "__main__":
    main()
