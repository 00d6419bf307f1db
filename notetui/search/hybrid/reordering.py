"""The optional last steps of the hybrid ranking, which reorder only its first rows."""

from collections.abc import Callable, Sequence
from itertools import chain

from notetui.search.hybrid import fusion
from notetui.search.present.hits import nearest_passage
from notetui.search.rows import Ranking, Row
from notetui.search.semantic.ranking import VectorRanker
from notetui.settings import RankingSettings
from notetui.store.addresses import item_of
from notetui.store.text import TextIndex
from notetui.text.wording import Wording

RERANKED = 10
DIVERSIFIED = 30


def reordered(
    fused: Ranking,
    text: TextIndex,
    by_meaning: VectorRanker,
    settings: RankingSettings,
    rerank: Callable[[Sequence[str]], list[float]] | None,
) -> Ranking:
    if not rerank and not settings.mmr:
        return fused
    top = fused.rows(0, DIVERSIFIED if settings.mmr else RERANKED)
    if rerank:
        logits = rerank([passage_to_rerank(text, row) for row in top[:RERANKED]])
        top[:RERANKED] = fusion.reranked(top[:RERANKED], logits, settings.rerank_weight)
    if settings.mmr:
        centroids = by_meaning.note_vectors.centroids([row.address for row in top])
        top = fusion.diversified(
            top, lambda a, b: by_meaning.relatedness(float(centroids[a] @ centroids[b])), settings.mmr
        )
    return Ranking(chain(top, fused.after(len(top))), fused.total, fused.verdict)


def passage_to_rerank(text: TextIndex, row: Row) -> str:
    """The title, and the passage nearest to the query."""
    stored = text.cached(row.address)
    note = stored.note
    if (item := item_of(row.address)) is not None:
        return f"{note.title}\n{note.items[item].text}"
    start, end = nearest_passage(stored, row) or stored.passages[0]
    return f"{note.title}\n{Wording(note).of(start, end)}"
