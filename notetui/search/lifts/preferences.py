"""The lifts that the user's config and habits ask for."""

from collections.abc import Sequence
from datetime import date

from msgspec import Struct

from notetui.search.lexical.tiers import Tier
from notetui.search.lifts import Lift
from notetui.store.addresses import note_of
from notetui.store.catalogue import Catalogue
from notetui.store.schema import DAY, seconds
from notetui.store.text import TermTable, TextIndex

_HALF_FRESH_DAYS = 180
_HABIT = 1.5
"""A full habit adds this many times the best row's score, so that one fresh choice brings a fair match to the top."""
_SURE_HABIT = _HABIT / 4
"""What one fresh choice gains at the first letter."""


def habit(catalogue: Catalogue, strengths: Sequence[tuple[str, float]]) -> Lift | None:
    """Takes ids of notes, each with a strength from 0 to 1, the strongest first."""
    found = ((catalogue.row_of(id), strength) for id, strength in reversed(strengths))
    gains = {note_of(address): _HABIT * strength for address, strength in found if address is not None}

    def reason(note: int) -> str:
        return f"since you opened it after such a search (a habit of {gains[note] / _HABIT:.0%})"

    return Lift.of_some("habit", "best", gains, reason)


def habit_steps(habit: Lift, tiers: Sequence[Tier], notes: TermTable) -> Lift | None:
    """Gives a habit's notes the tiers that they lack, or no habit could pass a title that begins like the query."""
    gains: dict[int, float] = {}
    for tier, meeting in zip(tiers, notes.scores(list(habit.favoured), [tier.clause for tier in tiers]), strict=True):
        for note in set(habit.favoured) - meeting.keys():
            gains[note] = gains.get(note, 0.0) + tier.steps * min(habit.gain(note) / _SURE_HABIT, 1.0)
    return Lift.of_some(habit.name, "step", gains, habit.reason)


def recency(text: TextIndex, weight: float, today: date) -> Lift:
    """Freshness falls slowly, so that the newer of two old notes still leads."""
    catalogue, now = text.catalogue, seconds(today) + DAY

    def age(note: int) -> float:
        return max(now - catalogue.times[catalogue.position(note)], 0) / DAY

    def gain(note: int) -> float:
        return weight / (1 + age(note) / _HALF_FRESH_DAYS)

    def reason(note: int) -> str:
        return f"= {gain(note):.2f} × its score, at {int(age(note)):,} days old"

    since = now - _HALF_FRESH_DAYS * DAY
    fresh = {catalogue.row(position) for position, time in enumerate(catalogue.times) if time >= since}
    most = gain(catalogue.row(catalogue.times.index(max(catalogue.times)))) if len(catalogue) else 0.0
    return Lift("recency", "own", gain, most, fresh, reason)


class Weights(Struct):
    lift: Lift | None
    unused: list[str]
    """The patterns that fit no note."""


def folder_weights(text: TextIndex, *weighted: tuple[str, float]) -> Weights:
    """Where several patterns fit a note, the longest counts."""
    from notetui.search.operators import paths

    weights = dict(weighted)
    fitting = {pattern: text.notes.rows(paths.path(text.catalogue, pattern)) for pattern in sorted(weights, key=len)}
    patterns = {note: pattern for pattern, notes in fitting.items() for note in notes}
    gains = {note: weights[pattern] - 1 for note, pattern in patterns.items() if weights[pattern] != 1}

    def reason(note: int) -> str:
        return f"for the weight {weights[patterns[note]]:g} of {patterns[note]}"

    favoured = {note for note, gain in gains.items() if gain > 0} or set(text.notes.rows()) - gains.keys()
    most = max([0.0, *gains.values()])
    lift = Lift("folder", "all", lambda note: gains.get(note, 0.0), most, favoured, reason) if gains else None
    return Weights(lift, [pattern for pattern, notes in fitting.items() if not notes])
