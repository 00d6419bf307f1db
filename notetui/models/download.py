"""Fetching a model into the hub's cache, over HTTP alone: many firewalls block Xet, the hub's other way.

The client's own `hf_hub_download` starts afresh in each process, and a killed one leaves its part behind for good.
So a file grows under one name here, and the next run goes on where the last one stopped.
"""

import hashlib
import io
import logging
import warnings
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any

import httpx2
from filelock import FileLock
from huggingface_hub import HfFileMetadata, constants, get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import REGEX_COMMIT_HASH, http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]
from tqdm import tqdm

from notetui import operating_system

_LARGE = 1_000_000
"""Bytes of a file whose progress is told."""


class Repository:
    """One revision of a model on the hub, and its folder in the cache. One process at a time downloads it."""

    def __init__(self, name: str, revision: str, cache: Path, downloading: Callable[[int, int], None]) -> None:
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        warnings.filterwarnings("ignore", module="huggingface_hub")
        # A broken download resumes after its last whole chunk, and a poor connection never completes one of 10 MB.
        constants.DOWNLOAD_CHUNK_SIZE = 256 * 1024
        self._name, self._cache, self._downloading = name, cache, downloading
        self.revision = revision
        """A branch until the first file says which commit that is."""
        self.lock = FileLock(cache.parent / ".locks" / cache.name / "notetui.lock")

    def fetch(self, file: str, checksum: str | None = None) -> bool:
        """False if the model has no such file."""
        if (self._cache / "snapshots" / self.revision / file).is_file():
            return True
        url = hf_hub_url(self._name, file, revision=self.revision)
        if not (offer := _offer(url)):
            return False
        if not REGEX_COMMIT_HASH.fullmatch(self.revision):
            if not REGEX_COMMIT_HASH.fullmatch(offer.commit_hash or ""):
                raise ValueError("what answers is not the hub")
            self.revision = str(offer.commit_hash)
            return self.fetch(file, checksum)
        target = self._cache / "snapshots" / self.revision / file
        target.parent.mkdir(parents=True, exist_ok=True)
        part = target.with_name(f"{target.name}.part")
        self._complete(part, url, offer.size)
        with part.open("rb") as whole:
            is_sound = not checksum or hashlib.file_digest(whole, "sha256").hexdigest() == checksum
        if not is_sound:
            part.unlink()
            raise ValueError(f"{file} fails its checksum")
        operating_system.flush(part)
        operating_system.replace(part, target)
        return True

    def _complete(self, part: Path, url: str, size: int | None) -> None:
        def tell(done: int) -> None:
            if size and size > _LARGE:
                self._downloading(done, size)

        class Growing(io.FileIO):
            def write(self, data: Any) -> int:
                written = super().write(data)
                tell(self.tell())
                return written

        is_usable = part.exists() and part.stat().st_size <= (size or 0)
        with Growing(part, "ab" if is_usable else "wb") as file:
            tell(file.tell())
            unseen: Any = partial(tqdm, disable=True)
            http_get(
                url, file, resume_size=file.tell(), headers=build_hf_headers(), expected_size=size, tqdm_class=unseen
            )


def _offer(url: str, *, retrying: bool = False) -> HfFileMetadata | None:
    """With the client's timeouts and retries. But with no network at all, each search would wait half a minute."""
    try:
        return get_hf_file_metadata(url, headers={"Accept": "*/*"}, retry_on_errors=retrying)  # so, no Xet
    except httpx2.HTTPError as error:
        if isinstance(error, HfHubHTTPError) and error.response.status_code == HTTPStatus.NOT_FOUND:
            return None
        if retrying or isinstance(error, httpx2.ConnectError):
            raise
    return _offer(url, retrying=True)
