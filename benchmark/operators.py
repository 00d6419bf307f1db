"""Rows of the operators, and of `notetui grep` beside ripgrep.

The queries are drawn from the notes, so that each is as common or as rare as their words are. Each operator is asked
in a new process, which is asked no query twice. Its first query is shown apart as well, since it may read every note.
"""

import random
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

from benchmark import processes, sets
from benchmark.bench import Bench
from benchmark.figures import Figure
from benchmark.queries import answering
from benchmark.versions import TODAY, python
from notetui.query.tree import quoted
from notetui.text.languages import STOP_WORDS

_TARGET_MS = 100
_NO_LITERAL = (r"\d{%d}-\d{4}", r"[A-Z]{%d}[a-z]+\d", r"\w{%d}@\w+\.\w+", r"\b\d{%d}\.\d+\b", r"^\s{%d}[^\w\s]+$")


class _Draw:
    def __init__(self, bench: Bench) -> None:
        self._notes = list(sets.read(bench.set.notes, bench.set.count // 2000 + 1))
        self._chance = random.Random(0)

    @cached_property
    def _lines(self) -> list[list[str]]:
        """Of each note, the words of one line."""
        found = []
        for note in self._notes:
            lines = (re.findall(r"\b[A-Za-z]{3,}\b", line) for line in note.prose.split("\n"))
            kept = [words for line in lines if len(words := [w for w in line if w.lower() not in STOP_WORDS]) > 1]
            found += [self._chance.choice(kept)] if kept else []
        return found or [["no", "words"]]

    @cached_property
    def _properties(self) -> list[tuple[str, str]]:
        pairs = (pair for note in self._notes for pair in note.properties if re.fullmatch(r"[a-z]+", pair[0]))
        return [(key, word[0]) for key, value in pairs if (word := re.search(r"\w+", value))] or [("status", "draft")]

    def words(self, count: int = 1) -> str:
        return " ".join(self._chance.sample(self._chance.choice(self._lines), count))

    def number(self) -> int:
        return self._chance.randint(1, 12)

    def pattern(self) -> str:
        return self._chance.choice(_NO_LITERAL) % self.number()

    def property(self) -> tuple[str, str]:
        return self._chance.choice(self._properties)

    def link(self) -> str:
        return quoted(self._chance.choice(self._notes).path)


_OPERATORS: dict[str, Callable[[_Draw], str]] = {
    "task-todo:word": lambda draw: f"task-todo:{draw.words()}",
    "kind:task word": lambda draw: f"kind:task {draw.words()}",
    "line:(a b)": lambda draw: f"line:({draw.words(2)})",
    "block:(a b)": lambda draw: f"block:({draw.words(2)})",
    "section:(a b)": lambda draw: f"section:({draw.words(2)})",
    "match-case:Word": lambda draw: f"match-case:{draw.words()}",
    "file:word": lambda draw: f"file:{draw.words()}",
    "path:(glob OR glob)": lambda draw: f"path:(*{draw.words()}* OR *{draw.words()}*)",
    "a pattern with a word": lambda draw: rf"/\b{draw.words()}s?\b/",
    "a pattern with no literal": lambda draw: f"/{draw.pattern()}/",
    "[property:word]": lambda draw: "[{}:{}]".format(*draw.property()),
    "[property:>number]": lambda draw: f"[{draw.property()[0]}:>{draw.number()}]",
    "links:Note": lambda draw: f"links:{draw.link()}",
}


def operators(bench: Bench) -> Iterator[Figure]:
    draw, index = _Draw(bench), bench.index(vectors=False)
    for name, query in _OPERATORS.items():
        queries = list(dict.fromkeys(query(draw) for _ in range(max(bench.samples // 2, 1))))
        with answering(TODAY, bench.set.notes, index, "text", bench.vectors) as ask:
            ask("loads the code and the index")
            seconds = list(map(ask, queries))
        figure = Figure.of_times(name, seconds)
        yield figure if bench.is_large else figure.held_to("p95", _TARGET_MS)
        yield Figure(f"{name}, the first time", "ms", seconds[0] * 1000)


def grep(bench: Bench) -> Iterator[Figure]:
    draw, index = _Draw(bench), bench.index(vectors=False)
    commands = {"notetui grep, whole process": python("-m", "notetui", "grep", "--")}
    if ripgrep := shutil.which("rg"):
        commands["baseline: ripgrep"] = [ripgrep, "--no-config", "--no-ignore", "-n", str(bench.set.notes), "-e"]
    patterns = [draw.pattern() if n % 2 else draw.words() for n in range(max(bench.samples // 10, 1) + 1)]
    _, *rounds = (
        [processes.run(TODAY, bench.set.notes, index, [*command, pattern]).seconds for command in commands.values()]
        for pattern in patterns
    )
    ours, *theirs = (Figure.of_times(name, [each[n] for each in rounds]) for n, name in enumerate(commands))
    yield from theirs
    yield ours.over(theirs[0], "ripgrep") if theirs else replace(ours, what=f"{ours.what} (no rg here)")
