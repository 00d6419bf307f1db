"""The cross-encoder, which reads a query and a passage together."""

from collections.abc import Sequence

from tokenizers import Truncation

from notetui.models.files import ModelFiles
from notetui.models.network import Network, on_all_cores

_LONGEST = 320


class Reranker:
    def __init__(self, files: ModelFiles, provider: str) -> None:
        self._network = Network(files, provider)

    def scores(self, query: str, passages: Sequence[str]) -> list[float]:
        """A logit for each passage: over 0, it more likely answers the query than not."""

        def score(passage: str) -> float:
            pair = self._network.tokenizer.encode((query, passage), truncation=Truncation(_LONGEST))
            return float(self._network.run(pair.ids, pair.type_ids).flat[0])

        return list(on_all_cores(score, passages))
