"""Lifts: shares of the score that come from a note's date, its folder or its user, not from the query's words."""

from collections.abc import Callable, Collection, Mapping
from typing import Literal, Self

from msgspec import Struct

Basis = Literal[
    "own",  # the row's own score
    "best",  # the best row's score
    "all",  # the row's own score with the two kinds above
    "step",  # a step of an exact match's lead
]
"""In the order in which they are added."""


class Lift(Struct, frozen=True):
    name: str
    """Of its share."""
    basis: Basis
    """What the share is a multiple of."""
    gain: Callable[[int], float]
    """That multiple, for the address of a note. Under 0 it sinks the note."""
    most: float
    favoured: Collection[int]
    """The notes that gain the most. The vector side looks among these too, or it might never meet them."""
    reason: Callable[[int], str]
    """For an explanation."""
    is_listed: bool = False
    """Whether only the favoured notes gain anything."""

    @classmethod
    def of_some(cls, name: str, basis: Basis, gains: Mapping[int, float], reason: Callable[[int], str]) -> Self | None:
        """The lift that gives these notes these gains, and others none."""
        if not gains:
            return None
        return cls(name, basis, lambda note: gains.get(note, 0.0), max(gains.values()), gains, reason, is_listed=True)
