"""Ranking by meaning. This file imports no numpy, so that a text search can name what the vector side needs."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from notetui.store.text import TextIndex

if TYPE_CHECKING:
    from notetui.store.note_vectors import NoteVectors
    from notetui.store.vectors import Floats


class Meaning(NamedTuple):
    note_vectors: "NoteVectors"
    embed: "Callable[[str], Floats]"
    unrelated: float
    """The cosine that the model gives to texts that have nothing in common."""


class VectorSource(Protocol):
    """The models and the stored vectors, as a search uses them."""

    def prefetch(self, query: str) -> None:
        """Start on the query's vector, on another core."""

    def open(self, text: TextIndex) -> Meaning:
        """Raises ModelError or DamageError if the notes of `text` can't be searched by meaning."""

    def rerank(self, query: str, passages: Sequence[str]) -> list[float]:
        """The cross-encoder's logit for each passage."""


def knows_only_english(model: str) -> bool:
    """A model's files don't say, so this goes by the names of the common ones."""
    english = r"all-(minilm|mpnet)|multi-qa-|(?<!multilingual-)e5-\w+-v2|-en(glish)?\b|mxbai|nomic-embed-text(?!-v2)"
    return bool(re.search(english, model.rstrip("/\\").rpartition("/")[2].lower()))
