"""Text to unit vectors: what the rest of the program asks of a model, whether it runs here or on a server."""

import re
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from notetui.errors import DamageError, ModelError, NotetuiError
from notetui.settings import ModelSettings

Floats = NDArray[np.float32]

PROBE = "The quick brown fox jumps over the lazy dog."

# For queries and for passages. These families say so only in their model cards, and no server adds them.
_PREFIXES = {
    "e5-": ("query: ", "passage: "),
    "qwen3.embed": ("Instruct: Given a search query, retrieve the notes that answer it\nQuery:", ""),
    "embedding.?gemma": ("task: search result | query: ", "title: none | text: "),
    "nomic.embed": ("search_query: ", "search_document: "),
    "mxbai": ("Represent this sentence for searching relevant passages: ", ""),
}

# The cosines of these queries with the passages on the other subjects teach which cosine means "unrelated" to a model.
_QUERIES = (
    "how to prune apple trees in winter",
    "segmentation fault in the parser",
    "who wrote the violin concerto",
    "symptoms of iron deficiency",
    "when do I have to pay",
    "dal recipe",
    "sleeper timetable",
    "peace of westphalia",
)
_PASSAGES = (
    "Orchard: cut the crossing branches back in January, while the fruit trees are dormant.",
    "The crash came from a null pointer when reading malformed input. Fixed with a bounds check.",
    "Concert notes: Sibelius composed his only work for solo fiddle and orchestra in 1904.",
    "Blood test: low ferritin. The doctor says anaemia explains the tiredness and pale skin.",
    "The invoice is due at the end of the quarter, by bank transfer.",
    "Simmer the red lentils with cumin and turmeric until they are soft.",
    "The night train to the coast leaves from platform four at ten.",
    "The treaty of 1648 ended thirty years of war between the kingdoms.",
)


def known_prefixes(*names: str) -> tuple[str, str]:
    found = (both for family, both in _PREFIXES.items() if re.search(family, " ".join(names), re.IGNORECASE))
    return next(found, ("", ""))


class Embedder(ABC):
    fingerprint: str
    """The same only for models that give the same vectors."""
    is_stale = False
    """Whether another model has taken its place, so that what was learnt of it no longer holds."""

    def __init__(self, settings: ModelSettings, prefixes: tuple[str, str]) -> None:
        self.name = settings.name
        self._query_prefix = prefixes[0] if settings.query_prefix is None else settings.query_prefix
        self._passage_prefix = prefixes[1] if settings.passage_prefix is None else settings.passage_prefix

    @abstractmethod
    def _embed(self, prefix: str, texts: Sequence[str]) -> Floats:
        """For a few texts that somebody is waiting for."""

    @abstractmethod
    def stream(
        self, texts: Iterable[tuple[int, str]], *, polite: bool = False, hurried: bool = False
    ) -> Generator[tuple[int, Floats], None, None]:
        """A vector for each (key, passage), in roughly the same order."""

    @abstractmethod
    def prove(self) -> str:
        """Raise unless the model works, and say what shows that it does."""

    @abstractmethod
    def _broken(self, why: str) -> ModelError:
        """With the remedy."""

    def wake(self) -> None:  # noqa: B027
        """Wait until it is ready, for longer than a search would."""

    def disagreement(self, fault: str) -> NotetuiError:
        """What it means that a stored vector is not this model's."""
        return DamageError(fault)

    def query(self, text: str) -> Floats:
        vector: Floats = self._embed(self._query_prefix, [text])[0]
        return vector

    def passage(self, text: str) -> Floats:
        vector: Floats = self._embed(self._passage_prefix, [text])[0]
        return vector

    def passages(self, texts: Sequence[str]) -> Floats:
        found = dict(self.stream(enumerate(texts), hurried=True))
        return np.stack([found[n] for n in range(len(texts))])

    @cached_property
    def unrelated_cosine(self) -> float:
        """About 0 for MiniLM and 0.7 for E5. Similarity is measured from here, so one set of constants fits both."""
        cosines = self._embed(self._query_prefix, _QUERIES) @ self._embed(self._passage_prefix, _PASSAGES).T
        if (mean := float(cosines[~np.eye(len(cosines), dtype=bool)].mean())) > 0.98:
            raise self._broken("it gives the same vector for any text")
        return mean


def unit(vectors: Floats) -> Floats:
    """Raises ValueError for one that has no direction."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    if not ((lengths > 0) & (lengths < np.inf)).all():
        raise ValueError("it gives empty vectors")
    found: Floats = vectors / lengths
    return found
