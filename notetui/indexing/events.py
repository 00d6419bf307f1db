"""What indexing tells whoever is watching. A listener is called on the thread that does the work."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from notetui.notices import Notice

Stage = Literal["download", "text", "openings", "passages", "graph", "pictures", "tuning"]


class Progress(NamedTuple):
    """Bytes of a download, files, vectors, pictures or searches. A stage is over when `done` reaches `total`."""

    stage: Stage
    done: int
    total: int


class Published(NamedTuple):
    """The index has changed, here or in another process, so a search may now answer differently."""


Event = Progress | Notice | Published
Listener = Callable[[Event], None]

STAGE_NAMES: dict[Stage, str] = {
    "download": "Downloading the model",
    "text": "Reading notes",
    "openings": "Embedding openings",
    "passages": "Embedding passages",
    "graph": "Building the graph",
    "pictures": "Reading pictures",
    "tuning": "Trying weights",
}
