"""A ranking with its lifts added: still one order, and still made only as deep as it is read."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import get_args

from msgspec import Struct

from notetui.search.lifts import Basis, Lift
from notetui.search.rows import Ranking, Row
from notetui.store.addresses import note_of
from notetui.store.catalogue import Catalogue

_FEW = 1000
"""So many lifted notes are looked up directly. More are met by reading on until no later row could overtake."""
_BEST_OF = 10
_ROUNDING = 1e-5


class Scale(Struct, frozen=True):
    """How to read the scores of one ranking."""

    lead: Callable[[Row], float] = lambda _: 0.0
    """The part of a score that is for being an exact match. Each step of it is more than the rest of any score."""
    step: float = 0.0
    first_step: float = 0.0
    """The step that keeps exact matches above all others. No weight takes it away."""
    zero: float = 0.0
    """What a row scores that has nothing to do with the query."""
    look_up: Callable[[list[int]], Mapping[int, Row | None]] | None = None
    """Those of some notes that the ranking has, with their rows. None for a row that only reading on would give."""

    def merit(self, row: Row) -> float:
        return max(row.score - self.lead(row) - self.zero, 0.0)


def lifted(ranking: Ranking, lifts: Sequence[Lift], scale: Scale, catalogue: Catalogue) -> Ranking:
    if not lifts or not ranking.total:
        return ranking
    return Ranking(_Lifter(ranking, lifts, scale).rows(catalogue), ranking.total, ranking.verdict)


class _Lifter:
    def __init__(self, ranking: Ranking, lifts: Sequence[Lift], scale: Scale) -> None:
        self._ranking = ranking
        self._lifts = sorted(lifts, key=lambda lift: get_args(Basis).index(lift.basis))
        self._scale = scale
        self._best = max(map(scale.merit, ranking.rows(0, _BEST_OF))) or 1.0
        # An exact match's lead grows as far as any other score can, so no lift closes it.
        self._growth = 1.0
        for lift in self._lifts:
            self._growth += lift.most * {"own": 1, "best": 1, "all": self._growth, "step": 0}[lift.basis]

    def rows(self, catalogue: Catalogue) -> Iterator[Row]:
        waiting: list[tuple[float, tuple[str, int], Row]] = []

        def wait(row: Row) -> None:
            note = note_of(row.address)
            row = row.with_shares(**self._shares(row, [lift.gain(note) for lift in self._lifts]))
            heapq.heappush(waiting, (-row.score, catalogue.sort_key(row.address), row))

        looked_up, gains_to_come = self._look_up()
        for row in looked_up.values():
            wait(row)
        for row in self._ranking:
            ceiling = row.score + sum(self._shares(row, gains_to_come).values()) - row.shares.get("exact", 0.0)
            while waiting and -waiting[0][0] > ceiling + _ROUNDING:
                yield heapq.heappop(waiting)[2]
            if row.address not in looked_up:
                wait(row)
        while waiting:
            yield heapq.heappop(waiting)[2]

    def _look_up(self) -> tuple[dict[int, Row], list[float]]:
        """The rows that can be had without reading on, and for each lift the most that any other row gains."""
        rows: dict[int, Row] = {}
        gains = [lift.most for lift in self._lifts]
        for n, lift in enumerate(self._lifts):
            if self._scale.look_up and lift.is_listed and len(lift.favoured) <= _FEW:
                found = self._scale.look_up(list(lift.favoured))
                rows |= {address: row for address, row in found.items() if row}
                gains[n] = max((lift.gain(address) for address, row in found.items() if not row), default=0.0)
        return rows, gains

    def _shares(self, row: Row, gains: Sequence[float]) -> dict[str, float]:
        merit, lead = self._scale.merit(row), self._scale.lead(row)
        shares: dict[str, float] = {}
        for lift, gain in zip(self._lifts, gains, strict=True):
            if lift.basis == "all":
                further_steps = max(lead - self._scale.first_step, 0.0) * self._growth if gain < 0 else 0.0
                share = gain * (merit + sum(shares.values()) + further_steps)
            else:
                share = gain * {"own": merit, "best": self._best, "step": self._scale.step * self._growth}[lift.basis]
            if round(share, 6):
                shares[lift.name] = shares.get(lift.name, 0.0) + share
        if exact := row.shares.get("exact", 0.0) + lead * (self._growth - 1):
            shares["exact"] = exact
        return shares
