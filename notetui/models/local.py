"""Models of BERT's type that run in this process: the embedder, and the cross-encoder that reranks."""

import hashlib
import itertools
import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from tokenizers import Truncation

from notetui.errors import ModelError
from notetui.models.embedder import PROBE, Embedder, Floats, known_prefixes, unit
from notetui.models.files import INT8, MINILM, MULTILINGUAL, ModelFiles, hub_name
from notetui.models.network import Network, on_all_cores
from notetui.settings import ModelSettings

_MINILM = (0.0439, 0.0589, 0.0482, 0.0775, 0.0267, -0.0376, -0.0026, -0.0599)
_KNOWN = {
    MINILM: _MINILM,
    MINILM + INT8: _MINILM,
    MULTILINGUAL: (0.0241, 0.0715, 0.0198, 0.0142, -0.0230, 0.0007, 0.0408, 0.0277),
}
"""How each one's vector for PROBE begins."""
_UNRELATED = {MINILM: 0.0277, MULTILINGUAL: 0.505, "intfloat/e5-small-v2": 0.71}
"""The ranking was fitted with MiniLM's. The others were chosen by benchmark/ranking/other_models.py."""
# The last differs from the mean only in length, and vectors are made of unit length.
_POOLINGS = {"cls_token": "cls", "max_tokens": "max", "mean_tokens": "mean", "mean_sqrt_len_tokens": "mean"}
_LONGEST_PAIR = 320
_BATCH_TOKENS = 320
_SORTED_TOKENS = 5000
"""How far ahead texts of one length are looked for."""


class LocalEmbedder(Embedder):
    def __init__(self, files: ModelFiles, settings: ModelSettings) -> None:
        super().__init__(settings, prefixes(files))
        self.files = files
        self._network = Network(files, settings.provider)
        self._pooling = _pooling(files)
        # MiniLM's export does not say, and its tokenizer.json cuts at 128 though the model takes 256.
        self._longest = min(int(files.settings("sentence_bert_config.json").get("max_seq_length") or 256), 512)
        made_by = f"{self._network.digest} {self._pooling} {self._longest} {self._passage_prefix}"
        self.fingerprint = hashlib.sha256(made_by.encode()).hexdigest()[:16]
        if known := _KNOWN.get(self.name):
            begins = self._embed("", [PROBE])[0, : len(known)]
            if not np.allclose(begins, known, atol=0.03 if self.name.endswith(INT8) else 0.005):
                raise files.broken("it gives a wrong vector for a known text")
        # Measured now, so that a model which fails at that makes no vector.
        self.unrelated_cosine = _UNRELATED.get(hub_name(self.name)) or self.unrelated_cosine

    def stream(
        self, texts: Iterable[tuple[int, str]], *, polite: bool = False, hurried: bool = False
    ) -> Generator[tuple[int, Floats], None, None]:
        batches = _batches((key, self.tokens(self._passage_prefix + text)) for key, text in texts)
        with closing(on_all_cores(self._embed_batch, batches, polite=polite)) as results:
            yield from itertools.chain.from_iterable(results)

    def prove(self) -> str:
        self.files.verify()
        return "the known vector for a probe" if self.name in _KNOWN else "distinct vectors for distinct texts"

    def _broken(self, why: str) -> ModelError:
        return self.files.broken(why)

    def tokens(self, text: str) -> list[int]:
        return self._network.tokenizer.encode(text.encode("utf-8", "replace").decode()).ids

    def _embed(self, prefix: str, texts: Sequence[str]) -> Floats:
        return np.stack([vector for text in texts for _, vector in self._embed_batch({0: self.tokens(prefix + text)})])

    def _embed_batch(self, batch: dict[int, list[int]]) -> list[tuple[int, Floats]]:
        """A text that is too long for the model is read in even windows, so that none of it is cut off."""
        length = max(map(len, batch.values())) - 2  # without the two tokens that enclose each window
        windows = max(1, math.ceil(length / (self._longest - 2)))
        cuts = itertools.pairwise(1 + length * n // windows for n in range(windows + 1))
        outputs = (self._network.run([[each[0], *each[a:b], each[-1]] for each in batch.values()]) for a, b in cuts)
        sums = np.sum([list(map(self._pool, output)) for output in outputs], axis=0)
        try:
            return list(zip(batch, map(unit, sums), strict=True))
        except ValueError as error:
            raise self.files.broken(str(error)) from error

    def _pool(self, tokens: Floats) -> Floats:
        pooled: Floats = tokens[0] if self._pooling == "cls" else getattr(tokens, self._pooling)(axis=0)
        return pooled


class Reranker:
    def __init__(self, files: ModelFiles, provider: str) -> None:
        self._network = Network(files, provider)

    def scores(self, query: str, passages: Sequence[str]) -> list[float]:
        """A logit for each passage: over 0, it more likely answers the query than not."""

        def score(passage: str) -> float:
            pair = self._network.tokenizer.encode((query, passage), truncation=Truncation(_LONGEST_PAIR))
            return float(self._network.run([pair.ids], pair.type_ids).flat[0])

        return list(on_all_cores(score, passages))


def prefixes(files: ModelFiles) -> tuple[str, str]:
    """For queries and for passages."""
    prompts = files.settings("config_sentence_transformers.json").get("prompts") or {}
    if any(prompts.values()):
        return prompts.get("query", ""), prompts.get("passage") or prompts.get("document", "")
    folder = files.folder.resolve()
    if folder.parent.name == "snapshots":  # of the hub's cache
        folder = folder.parent.parent
    # As the user wrote it, as its folder is really called, and as it calls itself.
    own = str(files.settings("config.json").get("_name_or_path"))
    return known_prefixes(Path(files.name).name, folder.name, Path(own).name)


def _pooling(files: ModelFiles) -> str:
    """cls, max or mean. A model that needs more than that is refused, since its vectors would be wrong."""
    for module in files.settings("modules.json"):
        if (kind := module.get("type", "").rpartition(".")[2]) not in ("Transformer", "Pooling", "Normalize"):
            raise files.unsupported(f"it has a {kind.lower()} layer")
    config = files.settings("1_Pooling/config.json") or {"pooling_mode": "mean"}
    named = config.get("pooling_mode") or [
        key.removeprefix("pooling_mode_") for key, is_on in config.items() if key.startswith("pooling_mode_") and is_on
    ]
    modes = "+".join(map(str, named)) if isinstance(named, list) else str(named)
    if (mode := _POOLINGS.get(modes, modes)) not in _POOLINGS.values():
        raise files.unsupported(f"its pooling is {modes or 'not named'}, not mean, cls or max")
    return mode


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
