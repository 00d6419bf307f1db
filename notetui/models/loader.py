"""The models of one library, each loaded when it is first needed."""

import threading
from functools import lru_cache
from typing import TYPE_CHECKING

from notetui.errors import ModelError
from notetui.models import files
from notetui.settings import ModelSettings

if TYPE_CHECKING:
    from concurrent.futures import Future

    from notetui.models.embedder import Embedder, Floats
    from notetui.models.local import Reranker

_QUERY_VECTORS = 2048


class Models:
    def __init__(self, settings: ModelSettings, downloading: files.Downloading) -> None:
        self._settings = settings
        self._downloading = downloading
        self._embedder: Embedder | None = None
        self._reranker: Reranker | None = None
        self._embedder_lock = threading.Lock()
        self._reranker_lock = threading.Lock()
        self._absence: str | None = None
        """How the embedder's download stands. Searches repeat it, where they would say only that it is absent."""
        self._pending = lru_cache(_QUERY_VECTORS)(self._start)

    def is_at_hand(self) -> bool:
        """Whether vectors can be made without a download."""
        return bool(self._settings.url) or files.is_at_hand(self._settings.name)

    def embedder(self, *, download: bool = False) -> "Embedder":
        if download and not self._embedder and not self.is_at_hand():
            self._download()  # outside the lock, so that no search waits for it
        with self._embedder_lock:
            if self._embedder and self._embedder.is_stale:
                self._embedder = None
                self.forget()
            self._embedder = self._embedder or self._load()
            return self._embedder

    def _download(self) -> None:
        self._absence = self._absence or f"The model {self._settings.name} is being downloaded."
        try:
            files.find(self._settings.name, self._downloading)
        except ModelError as error:
            self._absence = str(error)
            raise

    def _load(self) -> "Embedder":
        if self._settings.url:
            from notetui.models.served import ServedEmbedder

            return ServedEmbedder(self._settings)
        if self._absence and not self.is_at_hand():
            raise ModelError(self._absence)
        found = files.find(self._settings.name)
        from notetui.models.local import LocalEmbedder

        return LocalEmbedder(found, self._settings)

    def reranker(self) -> "Reranker":
        with self._reranker_lock:
            if not self._reranker:
                from notetui.models.local import Reranker

                found = files.find(self._settings.reranker, self._downloading)
                self._reranker = Reranker(found, self._settings.provider)
            return self._reranker

    def prefetch(self, text: str) -> None:
        """Start on a query's vector, on another core. A server is asked only for what is sure to be needed."""
        if not self._settings.url:
            self._pending(text)

    def query_vector(self, text: str) -> "Floats":
        return self._pending(text).result()

    def forget(self) -> None:
        self._pending.cache_clear()

    def _start(self, text: str) -> "Future[Floats]":
        from concurrent.futures import Future

        future: Future[Floats] = Future()

        def embed() -> None:
            try:
                future.set_result(self.embedder().query(text))
            except Exception as error:
                self.forget()
                future.set_exception(error)

        threading.Thread(target=embed, daemon=True).start()
        return future
