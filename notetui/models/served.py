"""A model on a server that speaks OpenAI's `/embeddings`."""

import hashlib
import itertools
import json
import time
from collections.abc import Generator, Iterable, Sequence

import numpy as np

from notetui.errors import ModelError
from notetui.models.embedder import PROBE, Embedder, Floats, known_prefixes, unit
from notetui.models.server import PATIENT, QUICK, Server
from notetui.settings import ModelSettings

_MOST_TEXTS = 100
_LONGEST = 2500
"""Bytes of a text. Ollama would cut a longer one without a word, and OpenAI takes 300,000 tokens a request."""
_SHORTEST = 120
"""Characters of a text that no server refuses for its length."""
_TOO_LONG = (400, 413, 500)
_BATCH_SECONDS = 1.0
"""What a batch should take. A query may have to wait behind it, and it is lost if the server stops."""
_SAME = 0.99


class ServedEmbedder(Embedder):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__(settings, known_prefixes(settings.name))
        self._server = Server(settings)
        self._witness: Floats | None = None
        """Its vector for one text, which goes with every request, so that a change of model shows at once."""
        # Not of the address: a server may move, and the stored vectors are probed against it in any case.
        self.fingerprint = hashlib.sha256(f"served {self.name} {self._passage_prefix}".encode()).hexdigest()[:16]

    def stream(
        self, texts: Iterable[tuple[int, str]], *, polite: bool = False, hurried: bool = False
    ) -> Generator[tuple[int, Floats], None, None]:
        texts, size = iter(texts), 2
        while batch := dict(itertools.islice(texts, size)):
            started = time.monotonic()
            vectors = self._vectors(self._passage_prefix, list(batch.values()), QUICK if hurried else PATIENT)
            size = min(2 * size, _MOST_TEXTS, int(size * _BATCH_SECONDS / (time.monotonic() - started + 1e-6)) + 1)
            yield from zip(batch, vectors, strict=True)

    def wake(self) -> None:
        self._vectors("", [], PATIENT)

    def prove(self) -> str:
        self.wake()
        return f"vectors from {self._server.address}, at a cosine of {self.unrelated_cosine:.2f} for unrelated texts"

    def _broken(self, why: str) -> ModelError:
        return self._server.fault(f"can't be used ({why}). Check that {self.name} is a model for embeddings")

    def disagreement(self, fault: str) -> ModelError:
        self.is_stale = True
        return self._server.fault(
            f"has changed its model: it no longer gives the vectors that it gave as {self.name}, which are all kept. "
            "Serve that model again, or run `notetui rebuild --reembed`"
        )

    def _embed(self, prefix: str, texts: Sequence[str]) -> Floats:
        return self._vectors(prefix, texts, QUICK)

    def _vectors(self, prefix: str, texts: Sequence[str], seconds: float) -> Floats:
        """What is too long for the server is sent in halves, so that none of it is cut off."""
        sent = [(prefix + text).encode("utf-8", "replace") for text in texts]
        if all(len(each) <= _LONGEST + len(prefix.encode()) for each in sent):
            # No server takes an empty text.
            response = self._server.embeddings([PROBE, *(each.decode().strip() or "." for each in sent)], seconds)
            if response.is_success:
                return self._witnessed(self._read(response.content, len(sent) + 1))
            if response.status_code not in _TOO_LONG or sum(map(len, texts)) <= _SHORTEST:
                raise self._server.refusal(response)
        if middle := len(texts) // 2:
            return np.concatenate([self._vectors(prefix, half, seconds) for half in (texts[:middle], texts[middle:])])
        [text], middle = texts, len(texts[0]) // 2
        return unit(self._vectors(prefix, [text[:middle], text[middle:]], seconds).sum(axis=0, keepdims=True))

    def _read(self, reply: bytes, count: int) -> Floats:
        try:
            data = {each["index"]: each["embedding"] for each in json.loads(reply)["data"]}
            return unit(np.array([data[n] for n in range(count)], np.float32).reshape(count, len(data[0])))
        except (ValueError, LookupError, TypeError):
            raise self._server.fault("did not answer with a vector for each text. Check model.url") from None

    def _witnessed(self, vectors: Floats) -> Floats:
        if self._witness is None:
            self._witness = vectors[0]
        if self._witness.shape != vectors[0].shape or self._witness @ vectors[0] < _SAME:
            raise self.disagreement("")
        return vectors[1:]
