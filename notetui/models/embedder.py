"""Text to unit vectors, with any BERT-type sentence model."""

import hashlib
import itertools
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property

import numpy as np

from notetui.models import recipe
from notetui.models.checkpoint import Floats
from notetui.models.files import INT8, MINILM, ModelFiles
from notetui.models.network import Network, on_all_cores

PROBE = "The quick brown fox jumps over the lazy dog."
# How MiniLM's vector for it begins, and how far from that each build of the model may be.
_KNOWN = (0.0439, 0.0589, 0.0482, 0.0775, 0.0267, -0.0376, -0.0026, -0.0599)
_TOLERANCES = {MINILM: 0.005, MINILM + INT8: 0.03}

_BATCH_TOKENS = 320
_SORTED_TOKENS = 5000
"""How far ahead texts of one length are looked for."""

# Texts with nothing in common, to learn which cosine means "unrelated" to a model.
_UNRELATED = (
    "how to prune apple trees in winter",
    "The invoice is due at the end of the quarter.",
    "segmentation fault in the parser",
    "Simmer the lentils with cumin until they are soft.",
    "who wrote the violin concerto",
    "The night train to the coast leaves from platform four.",
    "symptoms of iron deficiency",
    "The treaty ended thirty years of war between the kingdoms.",
)


class Embedder:
    def __init__(
        self, files: ModelFiles, provider: str, query_prefix: str | None = None, passage_prefix: str | None = None
    ) -> None:
        self.name = files.name
        self.files = files
        self._network = Network(files, provider)
        own_query, own_passage = recipe.prefixes(files)
        self._query_prefix = own_query if query_prefix is None else query_prefix
        self._passage_prefix = own_passage if passage_prefix is None else passage_prefix
        self._pooling = recipe.pooling(files)
        # MiniLM's export does not say, and its tokenizer.json cuts at 128 though the model takes 256.
        self._longest = min(int(files.settings("sentence_bert_config.json").get("max_seq_length") or 256), 512)
        made_by = f"{self._network.digest} {self._pooling} {self._longest} {self._passage_prefix}"
        self.fingerprint = hashlib.sha256(made_by.encode()).hexdigest()[:16]
        """The same only for models that give the same vectors."""

    def query(self, text: str) -> Floats:
        return self._embed(self._query_prefix + text)

    def passage(self, text: str) -> Floats:
        return self._embed(self._passage_prefix + text)

    def passages(self, texts: Sequence[str]) -> Floats:
        found = dict(self.stream(enumerate(texts)))
        return np.stack([found[n] for n in range(len(texts))])

    def stream(
        self, texts: Iterable[tuple[int, str]], *, polite: bool = False
    ) -> Generator[tuple[int, Floats], None, None]:
        """A vector for each (key, text), made a little ahead of the caller, and in roughly the same order."""
        batches = _batches((key, self._tokens(self._passage_prefix + text)) for key, text in texts)
        with closing(on_all_cores(self._embed_batch, batches, polite=polite)) as results:
            yield from itertools.chain.from_iterable(results)

    def prove(self) -> bool:
        """Raise unless the model works. True if there was a known vector to hold it to."""
        tolerance = _TOLERANCES.get(self.name)
        vector = self._embed(PROBE)
        if tolerance and not np.allclose(vector[: len(_KNOWN)], _KNOWN, atol=tolerance):
            raise self.files.broken("it gives a wrong vector for a known text")
        if self.unrelated_cosine > 0.98:
            raise self.files.broken("it gives the same vector for any text")
        return tolerance is not None

    def count_tokens(self, text: str) -> int:
        return len(self._network.tokenizer.encode(text))

    @cached_property
    def unrelated_cosine(self) -> float:
        """About 0 for MiniLM and 0.7 for E5. Similarity is measured from here, so one set of constants fits both."""
        queries = [self.query(text) for text in _UNRELATED[::2]]
        passages = [self.passage(text) for text in _UNRELATED[1::2]]
        return float(np.mean([query @ passage for query, passage in itertools.product(queries, passages)]))

    def _tokens(self, text: str) -> list[int]:
        return self._network.tokenizer.encode(text.encode("utf-8", "replace").decode()).ids

    def _embed(self, text: str) -> Floats:
        return self._embed_tokens(self._tokens(text))

    def _embed_tokens(self, tokens: list[int]) -> Floats:
        """A text that is too long for the model is read in even windows, so that none of it is cut off."""
        first, *body, last = tokens
        windows = max(1, -(-len(body) // (self._longest - 2)))
        cuts = [len(body) * n // windows for n in range(windows + 1)]
        pooled = [self._pool(self._network.run([first, *body[a:b], last])) for a, b in itertools.pairwise(cuts)]
        return self._unit(np.sum(pooled, axis=0))

    def _embed_batch(self, batch: dict[int, list[int]]) -> list[tuple[int, Floats]]:
        sequences = list(batch.values())
        if len(sequences[0]) > self._longest:
            return [(key, self._embed_tokens(tokens)) for key, tokens in batch.items()]
        outputs = self._network.run_many(sequences)
        return [(key, self._unit(self._pool(output))) for key, output in zip(batch, outputs, strict=True)]

    def _unit(self, vector: Floats) -> Floats:
        length = float(np.linalg.norm(vector))
        if not 0 < length < np.inf:
            raise self.files.broken("it gives empty vectors")
        return vector / np.float32(length)

    def _pool(self, tokens: Floats) -> Floats:
        pooled: Floats = tokens[0] if self._pooling == "cls" else getattr(tokens, self._pooling)(axis=0)
        return pooled


def _batches(sequences: Iterable[tuple[int, list[int]]]) -> Iterator[dict[int, list[int]]]:
    """Sequences of one length, by their keys. A long one is alone."""
    waiting: dict[int, dict[int, list[int]]] = {}
    seen = 0
    for key, tokens in sequences:
        batch = waiting.setdefault(len(tokens), {})
        batch[key] = tokens
        if (len(batch) + 1) * len(tokens) > _BATCH_TOKENS:
            yield waiting.pop(len(tokens))
        if (seen := seen + len(tokens)) > _SORTED_TOKENS:
            yield from waiting.values()
            waiting, seen = {}, 0
    yield from waiting.values()
