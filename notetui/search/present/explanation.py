"""Why a note stands where it does in each ranking, or why it is in none."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field
from msgspec.structs import asdict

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
    from notetui.search.operators.matching import Matcher

_QUOTED = 200
_SHARES = {
    "text": ("for its words", "your words weigh more in it"),
    "vector": ("for its meaning", "it is nearer in meaning"),
    "exact": ("for an exact match", "it is a more exact match"),
    "estimate": ("for its meaning, guessed from its neighbours until its vector is made", "it is likely to be nearer"),
    "feedback": ("for being like the other first hits", "it is more like the other first hits"),
    "mmr": ("for being unlike the hits above it", "it repeats less of the hits above"),
    "rerank": ("from the reranker", "the reranker prefers it"),
    "time": ("for its date", "it is of the time that you named"),
    "habit": ("for your habit", "you opened it after such a search before"),
    "recency": ("for being recent", "it is more recent"),
    "folder": ("for its folder", "its folder weighs more"),
}
"""What each share is given for, and what it means to have more of it than another note."""
_COMPONENTS = {
    "content": ("in its text", "your words are more frequent in it, for its length"),
    "title": ("in its title", "its title has more of your words"),
    "headings": ("in its headings", "its headings have more of your words"),
    "tags": ("in its tags", "its tags have more of your words"),
    "nearness": ("for words that stand together", "your words stand closer together in it"),
    "name": ("for what it is called", "what it is called fits your words better"),
    "exact": _SHARES["exact"],
}
"""The same for the parts of the text score. Any other part is a kind of guess."""


class Explanation(Struct):
    id: str
    title: str
    understood: str
    ranks: dict[Mode, int | None] = field(default_factory=lambda: dict.fromkeys(MODES))
    totals: dict[Mode, int] = {}
    absent: dict[Mode, str] = {}
    """Why it is not in a ranking."""
    text: float | None = None
    terms: list[TermScore] = []
    vector: float | None = None
    passage_cosine: float | None = None
    note_cosine: float | None = None
    gives_way: bool = False
    passage: str | None = None
    line: int | None = None
    score: float | None = None
    shares: dict[str, float] = {}
    sums: dict[str, str] = {}
    """How each share comes about."""
    lifts: dict[Mode, dict[str, float]] = {}
    """What time, habit, recency and its folder add to its text and its vector score."""
    scores: dict[Mode, float] = {}
    reason: str = ""
    """One plain sentence: why it stands above the next hit of the ranking that was asked for, or is not in it."""

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "terms": [term._asdict() for term in self.terms]}

    def lines(self) -> list[str]:
        return [f"{self.title} ({self.id})", f"query   {self.understood}", self.reason, *chain(*self.accounts())]

    def accounts(self) -> Iterator[list[str]]:
        """For each ranking, a line with its place there, and then what its score is made of."""
        parts: dict[Mode, Iterator[str]] = {
            "hybrid": self._share_lines(self.shares),
            "text": self._text_lines(),
            "vector": self._vector_lines(),
        }
        for mode, lines in parts.items():
            score = f", with a score of {self.scores[mode]:.2f}" if self.scores.get(mode) else ""
            place = f"#{self.ranks[mode]}{score}" if self.ranks[mode] else f"does not have it: {self.absent[mode]}"
            yield [f"{mode.title()} {place}", *lines, *self._share_lines(self.lifts.get(mode, {}))]

    def _text_lines(self) -> Iterator[str]:
        for component in dict.fromkeys(term.component for term in self.terms):
            terms = [term for term in self.terms if term.component == component]
            each = (term.label + f" {term.score:.2f}" * (len(terms) > 1 and component != "exact") for term in terms)
            yield f"{sum(term.score for term in terms):7.2f}  {_worded(component)[0]}: {', '.join(each)}"

    def _vector_lines(self) -> Iterator[str]:
        if self.vector is not None:
            yield f"{self.note_cosine:7.2f}  is how near the whole note is in meaning, where 1 is the same"
            yield f"{self.passage_cosine:7.2f}  is how near its best passage is, on line {self.line}: “{self.passage}”"
            if self.gives_way:
                yield f"{self.vector:7.2f}  is what counts, as it is a template or says little but its title"

    def _share_lines(self, shares: dict[str, float]) -> Iterator[str]:
        for name, share in shares.items():
            if share:
                digits = 2 if abs(share) >= 0.05 else 3
                yield f"{share:7.{digits}f}  {_SHARES[name][0]} {self.sums.get(name, '')}".rstrip()


def _worded(component: str) -> tuple[str, str]:
    return _COMPONENTS.get(component, (f"for a guess ({component})", "it has what you probably meant"))


def explain(
    address: int,
    matchers: "Sequence[Matcher]",
    text: TextIndex,
    by_words: TextRanker,
    fused: "HybridRanker | str | None",
    ranked: Callable[[View], Ranking],
    view: View,
) -> Explanation:
    """`fused` is why the vector side is off, if it is; None for a query with no words to embed."""
    text_ranking = ranked(View("text", sort=view.sort))
    stored, query = text.cached(address), by_words.query_words.query
    found = Explanation(text.catalogue.id_of(address), stored.note.title, str(query))
    shut_out = _shut_out(address, query, text, matchers)

    def place(mode: Mode, ranking: Ranking, otherwise: str) -> Row | None:
        found.totals[mode] = ranking.total
        if not shut_out and (placed := ranking.find(address)):
            found.ranks[mode], found.scores[mode] = placed[0], placed[1].score
            if mode != "hybrid" and (lifts := {n: share for n, share in placed[1].shares.items() if n != mode}):
                found.lifts[mode] = lifts
            return placed[1]
        found.absent[mode] = shut_out or otherwise
        return None

    matches = bool(by_words.scores([address]))
    if not matches and not shut_out:
        found.totals["text"], found.absent["text"] = text_ranking.total, "it has none of the query's words"
    elif (row := place("text", text_ranking, "")) and row.text is not None:
        found.text, found.terms = row.text, _terms(address, by_words)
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
        found.vector, found.passage_cosine, found.note_cosine = (
            near.vector,
            near.similarity.best,
            near.similarity.centroid,
        )
        found.gives_way = address in text.giving_way
        passage = Wording(stored.note).of(*span) or stored.note.title
        found.passage = passage[:_QUOTED] + "…" * (len(passage) > _QUOTED)
        found.line = stored.note.line_at(span[1] - len(stored.note.prose[span[0] : span[1]].lstrip()))
        if view.min_similarity is not None and near.score < view.min_similarity:
            beyond = f"its cosine is under {view.min_similarity}"
    place("vector", ranked(view._replace(mode="vector", rerank=False)), beyond)
    hybrid = ranked(view._replace(mode="hybrid"))
    if row := place("hybrid", hybrid, beyond if matches else f"it has none of the query's words, and {beyond}"):
        found.score, found.shares = row.score, row.shares
        found.sums = _sums(row, by_words, fused, ranked)
    return found


def _terms(address: int, by_words: TextRanker) -> list[TermScore]:
    """By the query's words, and not by their stems."""
    typed = {token.term: token.word for word in by_words.query_words.ranked for token in word.tokens}
    return [
        term._replace(label=" ".join(typed.get(each, each) for each in term.label.split()))
        for term in by_words.terms(address)
    ]


def _shut_out(address: int, query: Query, text: TextIndex, matchers: "Sequence[Matcher]") -> str:
    table, required = text.table(address), query.required
    if table not in ([each.table for each in matchers] or [text.notes]):
        return "the rows are observations" if item_of(address) is None else "the rows are notes"
    own = [each for each in matchers if each.table is table]
    met = table.scores([address], (own[0].clause(node, clauses.rows([address])) for node in required))
    failed = [str(node) for node, rows in zip(required, met, strict=True) if not rows]
    return f"shut out by {', and by '.join(failed)}" if failed else ""


def _sums(row: Row, by_words: TextRanker, fused: "HybridRanker", ranked: Callable[[View], Ranking]) -> dict[str, str]:
    settings, sums = fused.settings, {}
    if settings.fusion == "rank":
        sums = dict.fromkeys(("text", "vector"), "= 1 / (60 + its rank there)")
    else:
        is_best = row.words is not None and row.words.bm25 >= by_words.best - 1e-3
        part = f"= {fused.text_weight:.2f} × its part of the best note's {by_words.best:.2f}"
        sums["text"] = "(no note gets more)" if is_best else part
        sums["vector"] = (
            f"= {settings.vector:.2g} × how far it is from unrelated ({fused.by_meaning.unrelated:.2f}) to 1"
        )
    if row.rerank is not None and (before := ranked(View("hybrid")).find(row.address)):
        sums["rerank"] = f"(it was #{before[0]} before)"
    return sums


def reason(rank: int, ranking: Ranking, view: View, text: TextIndex, by_words: TextRanker) -> str:
    """Why the row of this rank stands above the next."""
    row, *below = ranking.rows(rank - 1, rank + 1)
    if not below:
        return "It is the only hit." if rank == 1 else "It is the last hit."
    other = below[0]
    opening = f"It stands above “{text.cached(other.address).note.title}”"
    if view.sort != "relevance" or not row.shares:
        return f"{opening} because of the order of the list, and not for its score."
    if row.score <= other.score:
        return f"{opening} only by its date or its path, since they score the same."
    share = _greatest_lead(row.shares, other.shares)
    why = _by_words(row, other, by_words, share) if share in ("text", "exact") else _SHARES[share][1]
    return f"{opening} mainly because {why}."


def _by_words(row: Row, other: Row, by_words: TextRanker, share: str) -> str:
    own, others = (_terms(each.address, by_words) for each in (row, other))
    fields = by_words.fields({each.address: each.text for each in (row, other) if each.text})
    component = "exact" if share == "exact" else _greatest_lead(fields[row.address], fields.get(other.address, {}))
    if component == "exact" and row.address in by_words.named([row.address]):
        return "your query is its name"
    lacking = {term.label for term in own if term.component == "content"} - {term.label for term in others}
    if component == "content" and lacking:
        return f"it has {' and '.join(f'“{word}”' for word in sorted(lacking)[:2])}, which that note lacks"
    return _worded(component)[1]


def _greatest_lead(own: Mapping[str, float], other: Mapping[str, float]) -> str:
    """A share may be negative, so a row can lead by one that it does not have."""
    return max({**other, **own}, key=lambda name: own.get(name, 0) - other.get(name, 0))
