"""What notetui should reach on two cores. Times are in ms, on a machine where FTS5's p95 on the 10k set is 70 ms."""

from typing import NamedTuple

REFERENCE_FTS5 = 70
REFERENCE_NOTES = range(8_000, 12_000)
LARGE = 30_000
"""From this many notes on, a set is held to the targets for 100,000."""

HYBRID_OF_FTS5 = 0.65
HYBRID_WHEN_LARGE = 100
START = 1000
EMBEDDING_OF_PADDED = 1.3
EMBEDDING_OF_MATRIX = 0.8
UI_GROWTH_MB = 50
TEXT_INDEX_OF_TEXT = 1.5
INDEX_OF_TEXT = 4.5


class Targets(NamedTuple):
    text_of_fts5: float
    key_press: float
    text_process: float
    first_run: float
    saved_note: float
    text_process_mb: float
    ui_mb: float


def of(notes: int) -> Targets:
    if notes >= LARGE:
        return Targets(0.1, 100, 2500, 120_000, 2000, 200, 1000)
    return Targets(0.2, 60, 500, 10_000, 1000, 100, 350)


def query_of_chats(conversations: int) -> float:
    return 50 if conversations <= 1000 else 75 if conversations <= 5000 else 100
