"""Why a note stands where it does in each ranking, or why it is in none."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from notetui.query.tree import Query
from notetui.search.lexical.ranking import POOL, TermScore, TextRanker
from notetui.search.present.hits import nearest_passage
from notetui.search.results import MODES, Mode, View
from notetui.search.rows import Ranking, Row
from notetui.store import clauses
from notetui.store.addresses import item_of
from notetui.store.text import TextIndex
from notetui.text.wording import Wording

if TYPE_CHECKING:
    from notetui.search.hybrid.ranking import HybridRanker

_SHARES = {
    "exact": "for an exact match",
    "estimate": "in place of a vector that is not made yet, from its neighbours in the text ranking",
    "feedback": "for its likeness to the first hits",
    "mmr": "for being unlike the hits above it",
}


@dataclass
class Explanation:
    id: str
    title: str
    understood: str
    ranks: dict[Mode, int | None] = field(default_factory=lambda: dict.fromkeys(MODES))
    totals: dict[Mode, int] = field(default_factory=dict)
    absent: dict[Mode, str] = field(default_factory=dict)
    """Why it is not in a ranking."""
    text: float | None = None
    terms: list[TermScore] = field(default_factory=list)
    vector: float | None = None
    passage_cosine: float | None = None
    note_cosine: float | None = None
    passage: str | None = None
    line: int | None = None
    score: float | None = None
    shares: dict[str, float] = field(default_factory=dict)
    sums: dict[str, str] = field(default_factory=dict)
    """How each share comes about."""
    lifts: dict[Mode, dict[str, float]] = field(default_factory=dict)
    """What time, habit, recency and its folder add to its text and its vector score."""

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "terms": [term._asdict() for term in self.terms]}

    def summary(self) -> str:
        signals = {
            "text": f"BM25 {self.text or 0:.1f}, {self._place('text')}",
            "vector": f"cosine {self.vector or 0:.2f}, {self._place('vector')}",
        }
        if self.score is not None and self.shares:
            shares = (
                f"{name} {share:.2f} ({signals[name]})" if name in signals else f"{name} {share:.2f}"
                for name, share in self.shares.items()
            )
            return f"{self.score:.2f} = {' + '.join(shares)}"
        known = [signals[name] for name, value in (("text", self.text), ("vector", self.vector)) if value is not None]
        return " · ".join(known) or next(iter(self.absent.values()), f"#{self.ranks['text']}, by date")

    def _place(self, mode: Mode) -> str:
        return f"#{self.ranks[mode]}" if self.ranks[mode] else "unranked"

    def lines(self) -> list[str]:
        found = [f"{self.title} ({self.id})", f"query   {self.understood}"]
        details = {"text": self._text_lines(), "vector": self._vector_lines(), "hybrid": self._hybrid_lines()}
        for mode in MODES:
            place = (
                f"#{self.ranks[mode]} of {self.totals[mode]}" if self.ranks[mode] else f"absent: {self.absent[mode]}"
            )
            found += [f"{mode:8}{place}", *(f"  {line}" for line in details[mode])]
            found += [f"  {line}" for line in self._share_lines(self.lifts.get(mode, {}))]
        return found

    def _text_lines(self) -> Iterator[str]:
        if self.text:
            yield f"BM25 {self.text:.2f}"
        for component in dict.fromkeys(term.component for term in self.terms):
            terms = [term for term in self.terms if term.component == component]
            yield f"{sum(term.score for term in terms):7.2f}  {component}"
            for term in terms:
                how = "" if component == "exact" else f" ({term.score / term.boost:.2f} × boost {term.boost:g})"
                yield f"         {term.score:6.2f}  {term.label}{how}"

    def _vector_lines(self) -> Iterator[str]:
        if self.vector is not None:
            parts = f"nearest passage {self.passage_cosine:.3f}, whole note {self.note_cosine:.3f}"
            yield f"cosine {self.vector:.3f}: {parts}"
            yield f"line {self.line}: {self.passage}"

    def _hybrid_lines(self) -> Iterator[str]:
        if self.shares:
            yield f"score {self.score:.3f}"
        yield from self._share_lines(self.shares)

    def _share_lines(self, shares: dict[str, float]) -> Iterator[str]:
        for name, share in shares.items():
            yield f"{share:7.3f}  {name:8} {self.sums.get(name) or _SHARES.get(name, '')}".rstrip()


def explain(
    address: int,
    query: Query,
    text: TextIndex,
    by_words: TextRanker,
    fused: "HybridRanker | str | None",
    ranked: Callable[[View], Ranking],
    view: View,
) -> Explanation:
    """`fused` is why the vector side is off, if it is; None for a query with no words to embed."""
    text_ranking = ranked(View("text", sort=view.sort))
    stored = text.cached(address)
    found = Explanation(text.catalogue.id_of(address), stored.note.title, str(query))
    shut_out = _shut_out(address, query, text, by_words)

    def place(mode: Mode, ranking: Ranking, otherwise: str) -> Row | None:
        found.totals[mode] = ranking.total
        if not shut_out and (placed := ranking.find(address)):
            found.ranks[mode] = placed[0]
            if mode != "hybrid" and (lifts := {n: share for n, share in placed[1].shares.items() if n != mode}):
                found.lifts[mode] = lifts
            return placed[1]
        found.absent[mode] = shut_out or otherwise
        return None

    matches = bool(by_words.scores([address]))
    if not matches and not shut_out:
        found.totals["text"], found.absent["text"] = text_ranking.total, "it has none of the query's words"
    elif (row := place("text", text_ranking, "")) and row.text is not None:
        found.text, found.terms = row.text, by_words.terms(address)
    if isinstance(fused, str | None):
        for mode in ("vector", "hybrid"):
            if fused is None:
                place(mode, text_ranking, "")
            else:
                found.absent[mode] = shut_out or fused
        return found

    near = fused.by_meaning.measure([address]).row(0)
    beyond = f"it is not among the {POOL} nearest" if near else "it has no vector yet"
    if near and near.similarity and (span := nearest_passage(stored, near)):
        found.vector, found.passage_cosine, found.note_cosine = near.vector, *near.similarity[:2]
        found.passage = Wording(stored.note).of(*span)[:300] or stored.note.title
        found.line = stored.note.line_at(span[1] - len(stored.note.prose[span[0] : span[1]].lstrip()))
        if view.min_similarity is not None and near.score < view.min_similarity:
            beyond = f"its cosine is under {view.min_similarity}"
    place("vector", ranked(view._replace(mode="vector", rerank=False)), beyond)
    hybrid = ranked(view._replace(mode="hybrid"))
    if row := place("hybrid", hybrid, beyond if matches else f"it has none of the query's words, and {beyond}"):
        found.score, found.shares = row.score, row.shares
        found.sums = _sums(row, by_words, fused, ranked)
    return found


def _shut_out(address: int, query: Query, text: TextIndex, by_words: TextRanker) -> str:
    table = text.table(address)
    branch = next((branch for branch in by_words.branches if branch.table is table), None)
    if branch is None:
        return "the rows are observations" if item_of(address) is None else "the rows are notes"
    required = query.required
    met = table.scores([address], (branch.matcher.clause(node, clauses.rows([address])) for node in required))
    failed = [str(node) for node, rows in zip(required, met, strict=True) if not rows]
    return f"shut out by {', and by '.join(failed)}" if failed else ""


def _sums(row: Row, by_words: TextRanker, fused: "HybridRanker", ranked: Callable[[View], Ranking]) -> dict[str, str]:
    settings, sums = fused.settings, {}
    if settings.fusion == "rank":
        sums = dict.fromkeys(("text", "vector"), "= 1 / (60 + its rank there)")
    else:
        base = row.words.bm25 if row.words else 0.0
        sums["text"] = f"= {fused.text_weight:.2f} × BM25 {base:.2f} / the best {by_words.best:.2f}"
        floor = fused.by_meaning.unrelated
        sums["vector"] = f"= {settings.vector:g} × (cosine {row.vector or 0:.3f} − {floor:.3f}) / {1 - floor:.3f}"
    if row.rerank is not None and (before := ranked(View("hybrid")).find(row.address)):
        sums["rerank"] = f"= {settings.rerank_weight:g} × sigmoid({row.rerank:.2f}); #{before[0]} before reranking"
    return sums
