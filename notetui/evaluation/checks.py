"""What can be measured on any folder, without judgements."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from notetui.errors import QueryError
from notetui.evaluation import errands, unanswerable
from notetui.evaluation.arms import Arm
from notetui.evaluation.errands import Errand
from notetui.library import Library
from notetui.search.results import Request


class CheckResult(NamedTuple):
    queries: int
    failed: list[str]

    @property
    def share(self) -> float:
        return 1 - len(self.failed) / self.queries


Probes = dict[str, list[Errand]]
"""The queries of each check. Only those that are drawn as errands name the note that should come first."""
Checks = dict[str, CheckResult]
"""By name: identifiers, nonsense, off_topic, kept, and each kind of errand. One that has nothing to test is absent."""

_OF_THE_VERDICT = ("nonsense", "off_topic", "kept")


def drawn(library: Library, off_topic: Sequence[str], answerable: Sequence[str]) -> Probes:
    ids = [id for id, _ in library.titles()]
    plain = {
        "identifiers": errands.identifiers(map(library.note, ids)),
        "nonsense": unanswerable.NONSENSE,
        "off_topic": off_topic,
        "kept": answerable,
    }
    probes = {name: [Errand(query, "") for query in queries] for name, queries in plain.items()}
    return probes | errands.drawn(map(library.note, ids))


def run(libraries: Sequence[tuple[Arm, Library]], probes: Probes, *, literal: bool) -> dict[str, Checks]:
    """Each arm's checks."""
    checks: dict[str, Checks] = {arm.name: {} for arm, _ in libraries}
    for name, asked in probes.items():
        # Query by query, so that the arms share its vector while it is cached.
        for (query, id), (arm, library) in product(asked, libraries):
            if arm.uses_vectors or name not in _OF_THE_VERDICT:
                check = checks[arm.name].setdefault(name, CheckResult(len(asked), []))
                if not _passes(name, library, Request(query, arm.mode, page_size=1, literal=literal and not id), id):
                    check.failed.append(query)
    return checks


def _passes(name: str, library: Library, request: Request, wanted: str) -> bool:
    with suppress(QueryError):
        if name in _OF_THE_VERDICT:
            return (library.page(request).verdict in ("weak", "none")) != (name == "kept")
        for id, _ in library.order(request, 1):
            return id == wanted if wanted else errands.holds(library.note(id), request.query)
    return False
