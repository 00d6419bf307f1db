"""The row for properties, tasks, sorts and the `is:` filters, in processor time.

The public sets have few properties and links, so the row gives the set's prose to a vault that has many.
"""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from benchmark import sets
from benchmark.bench import Bench
from benchmark.figures import Figure
from notetui.library import Library
from notetui.query import STATES
from notetui.search.results import Request

_TARGET_MS, _FIRST_TIME_MS = 100, 2000
_GROWTH = 15
"""What ten times the notes may cost."""
_TWIN_EVERY = 50
_DUPLICATES = Request("is:duplicate", "text")
_REQUESTS = [
    *(Request(f"is:{state}", "text") for state in STATES),
    *(Request(query, "text") for query in ("[rating:>7]", "[created:<2024]", "task-todo:[due:<2024-06]")),
    Request("kind:task task-todo:[due:<2024-06]", "text", sort="due"),
    *(Request("", "text", sort=sort) for sort in ("rating:desc", "created", "author", "title")),
]


def fields(bench: Bench) -> Iterator[Figure]:
    words = [word for note in sets.read(bench.set.notes, bench.set.count // 1000 + 1) for word in note.prose.split()]
    words = [word for word in words if word.isalpha()] or ["word"]
    with _vault(bench, words, bench.set.count) as library:
        for request in _REQUESTS:
            name = request.query if request.sort == "relevance" else f"{request.query} by {request.sort}".strip()
            first, *later = _seconds(library, request, max(bench.samples // 10, 1))
            figure, once = Figure.of_times(name, later), Figure(f"{name}, the first time", "ms", first * 1000)
            yield figure if bench.is_large else figure.held_to("p95", _TARGET_MS)
            yield once if bench.is_large else once.held_to("value", _FIRST_TIME_MS)
            if request == _DUPLICATES:
                whole = once
    with _vault(bench, words, bench.set.count // 10 + 1) as library:
        tenth = Figure("is:duplicate, in a tenth of the notes", "ms", _seconds(library, _DUPLICATES, 0)[0] * 1000)
    yield tenth
    yield Figure("is:duplicate, in all of them", "ms", whole.value).over(tenth, "a tenth").held_to("ratio", _GROWTH)


def _seconds(library: Library, request: Request, repeats: int) -> list[float]:
    """From a newly opened index, with no ranking kept between two."""
    library.close()
    library.require_index()
    found = []
    for _ in range(1 + repeats):
        library.forget()
        start = time.process_time()
        library.page(request)
        found.append(time.process_time() - start)
    return found


@contextmanager
def _vault(bench: Bench, words: list[str], count: int) -> Iterator[Library]:
    folder, draw, body = bench.scratch / f"fields-{count}", random.Random(0), ""
    for number in range(count):
        created = datetime(2023, 1, 1) + timedelta(minutes=draw.randrange(1_500_000))
        due = created.date() + timedelta(30)
        if number % _TWIN_EVERY != 2:
            links = " ".join(f"[[Note {draw.randrange(count + count // 100)}]]" for _ in range(draw.randrange(7)))
            task = f"- [{draw.choice(' x')}] {draw.choice(words)} 📅 {due}\n" * (number % 3 == 0)
            body = f"{' '.join(draw.choices(words, k=120))} {links}\n\n{task}\nrating:: {draw.randrange(11)}\n"
        head = f"created: {created}\nauthor: {draw.choice(words)}\ntags: [{f't{number % 97}' * (number % 4 > 0)}]"
        file = folder / "notes" / (f"{number % 100:02}" if number % 100 else "Templates") / f"Note {number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        is_empty = number % 20 == 19
        file.write_text("" if is_empty else f"---\n{head}\n---\n{body}\n{draw.choice(words)}\n", "utf-8")
    with Library(folder / "notes", folder / "index", settings=bench.settings) as library:
        library.sync(vectors=False)
        yield library
