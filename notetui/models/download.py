"""The only code that uses the network."""

import logging
import warnings
from http import HTTPStatus
from pathlib import Path
from typing import Any

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError

from notetui import locations
from notetui.errors import ModelError, reason
from notetui.models.files import DESCRIPTIONS, PINS, WEIGHTS, Downloading, sha256


def download(name: str, repository: str, downloading: Downloading) -> None:
    """Fetch a model into the hub's cache. The weights come last, so a model that has them is whole."""
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module="huggingface_hub")
    pin = PINS.get(name)
    try:
        if pin:
            for file, checksum in pin.checksums.items():
                path = _fetch(repository, pin.revision, file, downloading)
                if path is None or sha256(path) != checksum:
                    if path:
                        path.resolve().unlink()
                    raise ValueError(f"{file} fails its checksum" if path else f"{file} is missing")
        else:
            for file in DESCRIPTIONS:
                _fetch(repository, "main", file, downloading)
            any(_fetch(repository, "main", file, downloading) for file in WEIGHTS)
    except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
        raise ModelError(
            f"Could not download the model {name} ({reason(error)}). "
            "Check the name and the connection and try again, or name a folder that holds the model in the config."
        ) from error


def _fetch(repository: str, revision: str, file: str, downloading: Downloading) -> Path | None:
    try:
        # This fails at once when there is no network, where the download itself retries for half a minute.
        size = get_hf_file_metadata(hf_hub_url(repository, file, revision=revision), timeout=10).size or 0
    except HfHubHTTPError as error:
        if error.response.status_code == HTTPStatus.NOT_FOUND:
            return None
        raise

    class Bar:
        """As much of tqdm as the hub's client uses."""

        def __init__(self, *, initial: int = 0, **_: Any) -> None:
            self.n = initial
            self.total = size

        def update(self, n: int = 1) -> None:
            self.n += n
            if size > 1_000_000:
                downloading(repository, self.n, size)

        def __enter__(self) -> "Bar":
            return self

        def __exit__(self, *_: object) -> None:
            pass

    bar: Any = Bar
    return Path(hf_hub_download(repository, file, revision=revision, cache_dir=locations.hub_cache(), tqdm_class=bar))
