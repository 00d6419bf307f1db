"""A report as plain lines, for a terminal or for pasting."""

from collections.abc import Iterator, Mapping, Sequence

from notetui.evaluation import errands
from notetui.evaluation.report import METRICS, Outcome, Report
from notetui.text.display import printable

_SHOWN = 3
_QUERY_CHARACTERS = 70
_ABOVE_ERRANDS = "How often the note comes first, for queries drawn from it:"
_CHECKS = {
    "identifiers": "identifier first",
    "nonsense": "nonsense flagged",
    "off_topic": "off-topic flagged",
    "kept": "judged kept",
}


def lines(report: Report) -> Iterator[str]:
    yield printable(f"{report.folder}: {report.notes:,} notes, {len(report.queries):,} judged queries")
    drawn = _shares(report, {kind: kind for kind in errands.KINDS}, _ABOVE_ERRANDS)
    for part in (_metrics(report), _wins_and_losses(report), _shares(report, _CHECKS), drawn):
        if found := list(part):
            yield from ["", *found]


def _metrics(report: Report) -> Iterator[str]:
    if not report.queries:
        return
    rows = [["arm", f"nDCG@{report.k}", f"recall@{report.k}", "MRR", "unjudged"]]
    if len(report.outcomes) > 1:
        rows[0] += [f"nDCG vs {report.outcomes[0].arm.name} [95%]", "wins", "losses"]
    for outcome in report.outcomes:
        unjudged = "-" if outcome.unjudged is None else f"{outcome.unjudged:.0%}"
        means = [f"{outcome.mean(metric):.4f}" for metric in METRICS]
        rows.append([outcome.arm.name, *means, unjudged, *_difference(outcome)])
    yield from _aligned(rows)
    if any("*" in cell for row in rows for cell in row):
        yield "* the interval excludes 0"


def _difference(outcome: Outcome) -> list[str]:
    if not outcome.differences:
        return []
    mean, low, high = outcome.differences["ndcg"]
    mark = "*" if low > 0 or high < 0 else " "
    return [f"{mean:+.4f} [{low:+.4f}, {high:+.4f}]{mark}", str(len(outcome.wins)), str(len(outcome.losses))]


def _wins_and_losses(report: Report) -> Iterator[str]:
    for outcome in report.outcomes:
        if outcome.changes:
            yield f"{outcome.arm.name} against {report.outcomes[0].arm.name}, largest wins and losses:"
        for id in outcome.wins[:_SHOWN] + outcome.losses[:_SHOWN]:
            yield printable(f"  {outcome.changes[id]:+.2f}  {id}  {report.queries[id][:_QUERY_CHARACTERS]}")


def _shares(report: Report, headings: Mapping[str, str], *above: str) -> Iterator[str]:
    names = [name for name in headings if any(name in outcome.checks for outcome in report.outcomes)]
    if not names:
        return
    rows = [["arm", *(headings[name] for name in names)]]
    for outcome in report.outcomes:
        checks = map(outcome.checks.get, names)
        rows.append([outcome.arm.name, *(f"{each.share:.1%} of {each.queries}" if each else "-" for each in checks)])
    yield from (*above, *_aligned(rows))


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(len(row[column]) for row in rows if column < len(row)) for column in range(len(rows[0]))]
    for name, *cells in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
