"""What can be measured on any folder, without judgements."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from notetui.errors import QueryError
from notetui.evaluation import errands, unanswerable
from notetui.evaluation.arms import Arm
from notetui.evaluation.errands import Errand
from notetui.library import Library
from notetui.search.results import Request, Verdict


class CheckResult(NamedTuple):
    queries: int
    failed: list[str]

    @property
    def share(self) -> float:
        return 1 - len(self.failed) / self.queries


class Probes(NamedTuple):
    identifiers: Sequence[str]
    off_topic: Sequence[str]
    answerable: Sequence[str]
    literal: bool
    errands: Mapping[str, Sequence[Errand]]


Checks = dict[str, CheckResult]
"""By name: identifiers, nonsense, off_topic, kept, and each kind of errand. One that has nothing to test is absent."""


def run(libraries: Sequence[tuple[Arm, Library]], probes: Probes) -> dict[str, Checks]:
    """Each arm's checks."""

    def verdict(arm: Arm, library: Library, query: str) -> Verdict:
        return library.page(Request(query, arm.mode, page_size=1, literal=probes.literal)).verdict

    def found(arm: Arm, library: Library, query: str) -> bool:
        first = library.order(Request(query, arm.mode, literal=probes.literal), 1)
        return bool(first) and errands.holds(library.note(first[0][0]), query)

    def done(arm: Arm, library: Library, query: str) -> bool:
        return [id for id, _ in library.order(Request(query, arm.mode), 1)] == [wanted[query]]

    def flagged(arm: Arm, library: Library, query: str) -> bool:
        return verdict(arm, library, query) in ("weak", "none")

    def kept(arm: Arm, library: Library, query: str) -> bool:
        return not flagged(arm, library, query)

    wanted = {each.query: each.id for drawn in probes.errands.values() for each in drawn}
    judging = [(arm, library) for arm, library in libraries if arm.uses_vectors]
    checks: dict[str, Checks] = {arm.name: {} for arm, _ in libraries}
    for name, queries, passes, tried in (
        ("identifiers", probes.identifiers, found, libraries),
        ("nonsense", unanswerable.NONSENSE, flagged, judging),
        ("off_topic", probes.off_topic, flagged, judging),
        ("kept", probes.answerable, kept, judging),
        *((kind, [each.query for each in drawn], done, libraries) for kind, drawn in probes.errands.items()),
    ):
        # Query by query, so that the arms share its vector while it is cached.
        for query in queries:
            for arm, library in tried:
                check = checks[arm.name].setdefault(name, CheckResult(len(queries), []))
                if not _answered(passes, arm, library, query):
                    check.failed.append(query)
    return checks


def _answered(passes: Callable[[Arm, Library, str], bool], arm: Arm, library: Library, query: str) -> bool:
    try:
        return passes(arm, library, query)
    except QueryError:
        return False
