"""What is slow to make from stored notes, kept from one generation of the index to the next."""

import threading
from collections.abc import Hashable
from typing import Any


class SweptCache:
    """When it is full it starts again. Searches sweep through it, so the least recently used would be needed next."""

    def __init__(self, most_bytes: int = 200_000_000) -> None:
        self._most_bytes = most_bytes
        self._things: dict[Hashable, tuple[object, Any, int]] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable, version: object) -> Any:
        """None unless it was put with this version, which changes when the notes that it is made from do."""
        found = self._things.get(key)
        return found[1] if found and found[0] == version else None

    def put(self, key: Hashable, version: object, thing: object, size: int) -> None:
        with self._lock:
            self._bytes += size - self._things.get(key, (None, None, 0))[2]
            if self._bytes > self._most_bytes:
                self._things, self._bytes = {}, size
            self._things[key] = version, thing, size
