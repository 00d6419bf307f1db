"""The lifts of one search, and how each of its rankings takes them."""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from notetui.folders import Folders
from notetui.notices import Notice
from notetui.query.tree import Or, Query
from notetui.search.lexical.ranking import TextRanker
from notetui.search.lifts import Lift, preferences, time_words
from notetui.search.lifts.ranking import Scale, lifted
from notetui.search.results import Request
from notetui.search.rows import Ranking, Row
from notetui.settings import Settings
from notetui.store import clauses
from notetui.store.addresses import note_of, number_of
from notetui.store.text import TextIndex

if TYPE_CHECKING:
    from notetui.search.hybrid.ranking import HybridRanker
    from notetui.search.semantic.ranking import VectorRanker

_ADMITTED = 50
"""The vector side gives at least so many of the notes that a lift favours, however far down they lie."""


class Lifts:
    def __init__(
        self, request: Request, query: Query, text: TextIndex, by_words: TextRanker, settings: Settings
    ) -> None:
        self._request = request
        self._query = query
        self._text = text
        self._by_words = by_words
        self._settings = settings
        self._rows_are_notes = [branch.table for branch in by_words.branches] == [text.notes]

    @cached_property
    def _lifts(self) -> list[Lift]:
        """A list by date has no scores to lift."""
        return list(filter(None, self._asked_for())) if self._query.ranked else []

    def _asked_for(self) -> Iterator[Lift | None]:
        text, settings = self._text, self._settings
        if time := self._query.time:
            from notetui.search.operators.matching import Matcher

            saying_it = Matcher(text, text.notes, self._by_words.query_words).clause(Or(time_words.phrases(time)))
            yield time_words.lift(self._query, time, text.catalogue, text.notes.rows(saying_it))
        yield (habit := preferences.habit(text.catalogue, self._request.habits))
        if habit and self._rows_are_notes:
            yield preferences.habit_steps(habit, self._by_words.branches[0].tiers.open_to_habit, text.notes)
        if settings.ranking.recency:
            yield text.derived(preferences.recency, settings.ranking.recency, date.today())
        if settings.folder_weights:
            yield self._weights().lift

    def _weights(self) -> preferences.Weights:
        return self._text.derived(preferences.folder_weights, *self._settings.folder_weights.items())

    def notices(self) -> Iterator[Notice]:
        unused = self._weights().unused if self._settings.folder_weights and self._query.ranked else []
        # The weights are written for the notes that the config names, if it names any.
        named = self._settings.folders or self._settings.notes
        if unused and (not named or {root.resolve() for root in Folders(named).roots} == set(self._text.folders.roots)):
            top = "its folder's name" if self._text.folders.names else "the top of the notes folder"
            fault = f"In [folder_weights], no note fits {', '.join(map(repr, unused))}."
            yield Notice(f"{fault} A path counts from {top}, and **/ before it fits at any depth.", "advice")

    def widen(self, by_meaning: "VectorRanker") -> None:
        """Makes sure that the pool of nearest rows has those that a lift could bring to the top."""
        for lift in self._lifts:
            pooled = sum(note_of(address) in lift.favoured for address in by_meaning.nearest.addresses)
            if pooled < (min(_ADMITTED, len(lift.favoured)) if self._rows_are_notes else _ADMITTED):
                favoured = clauses.one_of("note", map(number_of, lift.favoured))
                for branch in self._by_words.branches:
                    by_meaning.admit(branch.table, clauses.all_of(filter(None, [branch.allowed, favoured])), _ADMITTED)

    def of_text(self) -> Ranking:
        by_words = self._by_words
        if not self._lifts:
            return by_words.ranking

        def look_up(notes: list[int]) -> Mapping[int, Row]:
            return {note: Row.by_words(note, score) for note, score in by_words.scores(notes).items()}

        step = by_words.step
        first_step = 0.0 if by_words.free_tiers else step
        scale = Scale(lambda row: row.score - row.words.bm25 if row.words else 0.0, step, first_step, look_up=look_up)
        return self._lifted(by_words.ranking, scale)

    def of_vector(self, ranking: Ranking, by_meaning: "VectorRanker") -> Ranking:
        return self._lifted(ranking, Scale(zero=by_meaning.unrelated))

    def of_hybrid(self, ranking: Ranking, fused: "HybridRanker") -> Ranking:
        def look_up(notes: list[int]) -> Mapping[int, Row | None]:
            return dict.fromkeys(self._by_words.scores(notes)) | fused.pooled(notes)

        step = 1 + fused.settings.feedback if fused.settings.fusion == "score" else 0.0
        scale = Scale(lambda row: row.shares.get("exact", 0.0), step, step, look_up=look_up)
        return self._lifted(ranking, scale)

    def _lifted(self, ranking: Ranking, scale: Scale) -> Ranking:
        scale = scale if self._rows_are_notes else replace(scale, look_up=None)
        found = lifted(ranking, self._lifts, scale, self._text.catalogue)
        if time_words.is_all_of(self._query) and found.verdict == "weak" and self._by_words.ranking.total:
            found.verdict = "match"  # no note need be near the words "last week" to be of last week
        return found

    def reasons(self, address: int) -> dict[str, str]:
        """How each of a row's lifts comes about."""
        note = note_of(address)
        return {lift.name: lift.reason(note) for lift in self._lifts if lift.gain(note)}
