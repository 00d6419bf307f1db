"""The row for coding assistants' transcripts: the memory to index 1 GB of them, and the time to find a new turn."""

import json
import random
from collections.abc import Iterable, Iterator
from itertools import count, islice

from benchmark import processes, sets, targets
from benchmark.bench import Bench
from benchmark.figures import MB, Figure
from benchmark.versions import TODAY, python
from notetui.errors import NotetuiError

Exchanges = Iterable[tuple[str, str]]
"""A prompt and its answer each."""

_TIME = "2026-09-01T10:00:00Z"
_RESULT_OF_SPEECH = 30
"""How many times as long as what is said a tool's result is."""
_SESSIONS = 100
_NEW_TURNS = 5


def transcripts(bench: Bench) -> Iterator[Figure]:
    """At the default number of samples they have the full 1 GB. The session that grows is a tenth of all."""
    total, draw = 1000 * MB * bench.samples**2 // 200**2, random.Random(0)
    prose = " ".join(note.prose[:2000] for note in islice(sets.read(bench.set.notes), 5000)).split()
    result = " ".join(draw.choices(prose, k=130 * _RESULT_OF_SPEECH))
    said = ((" ".join(draw.choices(prose, k=30)), " ".join(draw.choices(prose, k=100))) for _ in count())
    exchanges = total // len(result)
    folder = bench.scratch / "transcripts"
    folder.mkdir()
    sessions = min(_SESSIONS, exchanges)
    for n in range(sessions):
        size = exchanges // 10 + 1 if n == 0 else exchanges * 9 // 10 // sessions + 1
        with (folder / f"{n}.jsonl").open("w") as file:
            file.writelines((claude_code, codex, gemini)[n % 3](islice(said, size), result))
    what = f"{sum(file.stat().st_size for file in folder.iterdir()) / MB:,.0f} MB of transcripts"
    index = bench.empty_index(TODAY)
    cost = processes.run(TODAY, folder, index, processes.INDEX_TEXT)
    yield Figure(f"{what}: indexing", "s", cost.seconds)
    yield Figure(f"{what}: memory", "MB", cost.megabytes).held_to("value", targets.TRANSCRIPTS_MB)
    seconds = []
    for n in range(_NEW_TURNS if bench.samples > 10 else 1):
        with (folder / "0.jsonl").open("a") as file:
            file.writelines(claude_code([(f"xylophone{n}", "Yes.")], result, first=exchanges + n))
        search = python("-m", "notetui", "search", "--mode=text", "--literal", f"xylophone{n}")
        if (cost := processes.run(TODAY, folder, index, search)).status:
            raise NotetuiError("A transcript's new turn was not found.")
        seconds.append(cost.seconds)
    yield Figure.of_times(f"{what}: a new turn, whole search", seconds).held_to("p95", targets.NEW_TURN)


def claude_code(exchanges: Exchanges, result: str, first: int = 0) -> Iterator[str]:
    for n, (prompt, answer) in enumerate(exchanges, first):
        contents = prompt, [{"type": "tool_result", "content": result}], [{"type": "text", "text": answer}]
        for id, (role, content) in enumerate(zip(("user", "user", "assistant"), contents, strict=True), 3 * n):
            message = {"role": role, "content": content}
            yield _line(parentUuid=str(id - 1), uuid=str(id), cwd="/site", type=role, message=message)


def codex(exchanges: Exchanges, result: str) -> Iterator[str]:
    yield _line(type="session_meta", payload={"id": "1", "cwd": "/site"})
    for exchange in exchanges:
        yield _line(type="response_item", payload={"type": "function_call_output", "output": result})
        for role, text in zip(("user", "assistant"), exchange, strict=True):
            content = [{"type": "input_text", "text": text}]
            yield _line(type="response_item", payload={"type": "message", "role": role, "content": content})


def gemini(exchanges: Exchanges, result: str) -> Iterator[str]:
    yield _line(sessionId="1", projectHash="2")
    for n, (prompt, answer) in enumerate(exchanges):
        yield _line(id=f"u{n}", type="user", content=[{"text": prompt}])
        yield _line(id=f"g{n}", type="gemini", content=answer, toolCalls=[{"result": result}])


def _line(**fields: object) -> str:
    return json.dumps({"timestamp": _TIME, **fields}) + "\n"
