"""The row for OCR: the time for a scanned page, and how many of its words come out exactly."""

import io
import textwrap
import time
from collections import Counter
from collections.abc import Iterator

from benchmark import sets
from benchmark.bench import Bench
from benchmark.figures import Figure
from notetui import operating_system
from notetui.models.ocr import Recogniser

_A4_AT_200_DPI = (1654, 2339)
_LINES = 40


def pictures(bench: Bench) -> Iterator[Figure]:
    """At the default number of samples, a full page of the set's prose, a little askew and saved as a scanner does."""
    from PIL import Image, ImageDraw

    prose = " ".join(note.prose for note in sets.read(bench.set.notes, bench.set.count // 50 + 1))
    words = [word for word in prose.split() if word.isascii() and word.isalpha()]
    lines = textwrap.wrap(" ".join(words), 90)[: max(min(_LINES * bench.samples // 200, _LINES), 1)]
    page = Image.new("L", (_A4_AT_200_DPI[0], _A4_AT_200_DPI[1] * (len(lines) + 4) // (_LINES + 4)), "white")
    ImageDraw.Draw(page).multiline_text((140, 90), "\n".join(lines), "black", font_size=30, spacing=22)
    page.rotate(0.4, fillcolor="white").save(data := io.BytesIO(), "PDF", resolution=200)
    recogniser = Recogniser(operating_system.cores())
    started, used = time.perf_counter(), time.process_time()
    found = Counter(recogniser.words(data.getvalue(), 1).split())
    yield Figure(f"OCR of a scanned page of {len(lines)} lines", "s", time.perf_counter() - started)
    yield Figure("OCR of a scanned page: processor time", "s", time.process_time() - used)
    written = Counter(" ".join(lines).split())
    yield Figure("OCR of a scanned page: words read exactly", "%", 100 * (written & found).total() / written.total())
