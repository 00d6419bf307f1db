"""What notetui should reach on two cores. Times are in ms, and `A_OF_B` is a ratio of two figures of one run."""

from typing import NamedTuple

LARGE = 30_000
"""From this many notes on, a set is held to the targets for 100,000."""

START = 1000
EMBEDDING_OF_PADDED = 1.3
EMBEDDING_OF_MATRIX = 0.8
UI_GROWTH_MB = 50
BIG_NOTE_MB = 600
TRANSCRIPTS_MB = 300
NEW_TURN = 2000
TENFOLD_OF_USUAL = 13
"""A reader's time or memory for a file ten times as large, with some room for noise."""
INDEX_OF_TEXT = 2.8

TEXT_OF_FTS5 = 0.45
HYBRID_OF_FTS5 = 1.6

SEARCHES_AS = "1.0"
INDEXES_AS = "1.1"
"""The releases that we are to be no slower than."""
FIRST_VECTORS_OF_TEXT = 5.5
"""Against the time in which the first of those makes all text searchable."""


class Targets(NamedTuple):
    key_press: float
    text_process: float
    saved_note: float
    text_process_mb: float
    ui_mb: float


def of(notes: int) -> Targets:
    if notes >= LARGE:
        return Targets(100, 2500, 2000, 200, 1000)
    return Targets(60, 500, 1000, 100, 350)


def query_of_chats(conversations: int) -> float:
    return 50 if conversations <= 1000 else 75 if conversations <= 5000 else 100
