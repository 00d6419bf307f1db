"""A report's figures as plain lines, for a terminal or for pasting."""

from collections.abc import Iterator, Mapping, Sequence

from notetui.evaluation import errands
from notetui.evaluation.report import Figures, Report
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
    figures = report.to_dict()
    arms, queries = figures["arms"], figures["queries"]
    yield printable(f"{figures['folder']}: {figures['notes']:,} notes, {len(queries):,} judged queries")
    drawn = _shares(arms, {kind: kind for kind in errands.KINDS}, _ABOVE_ERRANDS)
    for part in (_metrics(arms, report.k) if queries else (), _changes(arms, queries), _shares(arms, _CHECKS), drawn):
        if found := list(part):
            yield from ["", *found]


def _metrics(arms: list[Figures], k: int) -> Iterator[str]:
    rows = [["arm", f"nDCG@{k}", f"recall@{k}", "MRR", "unjudged"]]
    if len(arms) > 1:
        rows[0] += [f"nDCG vs {arms[0]['name']} [95%]", "wins", "losses"]
    for arm in arms:
        unjudged = "-" if arm["unjudged"] is None else f"{arm['unjudged']:.0%}"
        rows.append([arm["name"], *(f"{arm[metric]:.4f}" for metric in ("ndcg", "recall", "mrr")), unjudged])
        if arm["difference"]:
            mean, low, high = arm["difference"]["ndcg"].values()
            mark = "*" if low > 0 or high < 0 else " "
            rows[-1] += [f"{mean:+.4f} [{low:+.4f}, {high:+.4f}]{mark}", str(len(arm["wins"])), str(len(arm["losses"]))]
    yield from _aligned(rows)
    if any("*" in cell for row in rows for cell in row):
        yield "* the interval excludes 0"


def _changes(arms: list[Figures], queries: Mapping[str, str]) -> Iterator[str]:
    for arm in arms:
        if largest := arm["wins"][:_SHOWN] + arm["losses"][:_SHOWN]:
            yield f"{arm['name']} against {arms[0]['name']}, largest wins and losses:"
        for id in largest:
            change = arm["per_query"]["ndcg"][id] - arms[0]["per_query"]["ndcg"][id]
            yield printable(f"  {change:+.2f}  {id}  {queries[id][:_QUERY_CHARACTERS]}")


def _shares(arms: list[Figures], headings: Mapping[str, str], *above: str) -> Iterator[str]:
    if names := [name for name in headings if any(name in arm["checks"] for arm in arms)]:
        rows = [["arm", *(headings[name] for name in names)]]
        for arm in arms:
            cells = {name: f"{each['share']:.1%} of {each['queries']}" for name, each in arm["checks"].items()}
            rows.append([arm["name"], *(cells.get(name, "-") for name in names)])
        yield from (*above, *_aligned(rows))


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(len(row[column]) for row in rows if column < len(row)) for column in range(len(rows[0]))]
    for name, *cells in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
