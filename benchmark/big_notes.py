"""The row for notes as large as a note may be, in the shapes that cost most: memory to index one, time to find it."""

import random
from collections.abc import Callable, Iterator
from itertools import accumulate, count
from pathlib import Path
from string import ascii_lowercase

from benchmark import processes, queries, sets, targets
from benchmark.bench import Bench
from benchmark.figures import Figure
from benchmark.versions import TODAY
from notetui.sources.source import MAX_NOTE_BYTES

_WORD = "xylophone"
"""Stands once, in the middle of each note."""
_SEARCHES = 5
_PAST_THE_LIMIT = "random words"
"""By its middle it has more different words than are indexed, so no query finds it by that one."""


def big_notes(bench: Bench) -> Iterator[Figure]:
    """At the default number of samples, each has the full 20 MB."""
    size = min(MAX_NOTE_BYTES * bench.samples**2 // 200**2, MAX_NOTE_BYTES) - 100
    notes = bench.scratch / "big"
    notes.mkdir()
    for shape, piece in shapes(bench.set.notes).items():
        (notes / "big.md").write_text(text(piece, size), "utf-8", "replace")
        index = bench.empty_index(TODAY)
        cost = processes.run(TODAY, notes, index, processes.INDEX_TEXT)
        yield Figure(f"a big note of {shape}: memory", "MB", cost.megabytes).held_to("value", targets.BIG_NOTE_MB)
        yield Figure(f"a big note of {shape}: indexing", "s", cost.seconds)
        if shape == _PAST_THE_LIMIT:
            continue
        with queries.answering(TODAY, notes, index, "text", bench.vectors) as ask:
            seconds = [ask(f"{_WORD} {n}th") for n in range(_SEARCHES)]
        yield Figure.of_times(f"a big note of {shape}: a query that finds it", seconds)


def shapes(notes: Path) -> dict[str, Callable[[int], str]]:
    """For each shape, the nth piece of its text."""
    draw = random.Random(0)
    prose = [note.prose[:10_000] for note in sets.read(notes, every=3)]
    characters = [chr(code) for code in range(0x4E00, 0x4E00 + 3000)]
    # As in real text, the nth commonest word or character is n times as rare as the first.
    zipf = list(accumulate(1 / n for n in range(1, 30_001)))
    words = ["".join(draw.choices(characters, cum_weights=zipf[: len(characters)], k=2)) for _ in zipf]

    def log_line(n: int) -> str:
        return f"2025-03-04T{n:09} GET /items/{draw.getrandbits(64):x}?page={n % 97} 200\n"

    return {
        "prose": lambda n: prose[n % len(prose)] + "\n\n",
        "Chinese words": lambda _: "".join(draw.choices(words, cum_weights=zipf, k=100)) + "。\n",
        "random Chinese": lambda _: "".join(draw.choices(characters, k=200)) + "。\n",
        "z-z-z-": lambda _: "z-" * 500,
        "log lines": log_line,
        "log lines and an emoji": lambda n: log_line(n) if n else "# Deployed 🚀\n\n",
        _PAST_THE_LIMIT: lambda _: " ".join("".join(draw.choices(ascii_lowercase, k=6)) for _ in range(12)) + "\n",
        "tasks": lambda n: f"- [ ] call **Sam** about [[Order {n}]] #work\n",
        "a table": lambda n: ("| a | b | c |\n|-|-|-|\n" if n == 0 else "") + f"| {n} | `pears` | {n % 89}.5 |\n",
    }


def text(piece: Callable[[int], str], size: int) -> str:
    pieces: list[str] = []
    for n in count():
        pieces.append(piece(n))
        if (size := size - len(pieces[-1].encode("utf-8", "replace"))) < 0:
            break
    pieces[-1:] = []
    pieces.insert(len(pieces) // 2, f" {_WORD} ")
    return "".join(pieces)
