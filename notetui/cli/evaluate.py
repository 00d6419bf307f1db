"""`notetui eval`."""

from pathlib import Path
from typing import Any

import click

from notetui import locations, settings
from notetui.cli.options import folders, json_flag
from notetui.cli.progress import reporting
from notetui.cli.terminal import say, say_json, tell
from notetui.folders import Named


def _path(_context: click.Context, _parameter: click.Parameter, value: str | None) -> Path | None:
    return locations.expanded(value).resolve() if value else None


work_option = click.option(
    "--work", metavar="DIR", callback=_path, help="Keep the evaluation's indexes here, for the next run."
)


@click.command("eval", short_help="Measure rankings against judged queries.")
@click.argument("data", required=False)
@click.option(
    "--arm",
    "specs",
    multiple=True,
    metavar="ARM",
    help="A ranking to measure: text, vector, hybrid, rrf, rerank or mmr; your own, like "
    "'heavy: ranking.title=1 mode=text'; or a .toml file of arms. Repeat it; the first is the baseline. "
    "Default: text, vector and hybrid.",
)
@click.option(
    "-k", type=click.IntRange(1, 1000), default=10, metavar="N", help="Cut nDCG and recall at N. Default: 10."
)
@click.option("--checks", is_flag=True, help="Also try queries drawn from the notes, nonsense and off-topic ones.")
@click.option("--off-topic", metavar="FILE", callback=_path, help="Run the checks with these off-topic queries.")
@click.option("--pool", metavar="FILE", callback=_path, help="Write the results that are not judged yet, to fill in.")
@click.option("--grades", metavar="FILE", callback=_path, help="Save the grades of a filled-in pool, then measure.")
@click.option("--runs", metavar="DIR", callback=_path, help="Write a TREC run for each arm, and the qrels.")
@work_option
@folders
@json_flag
def command(
    data: str | None, specs: tuple[str, ...], notes: Named | None, index: str | None, as_json: bool, **options: Any
) -> None:
    """Measure rankings against judged queries. Your index and config are only read.

    DATA is a BEIR folder; or a folder with queries.jsonl and qrels about your notes; or a file with a query on each
    line. Without it, the queries are those that you have judged.

    \b
    Examples:
      notetui eval --notes ~/notes --checks
      notetui eval ~/data/scifact --arm hybrid --arm rrf --arm 'heavy: ranking.title=1'
    """
    # Imported here, so that the other commands don't pay for it at every start.
    from notetui.evaluation import arms, datasets, experiment, table

    own = settings.load()
    chosen = arms.parse(specs, own)
    data_set = datasets.locate(data, notes, index, own)
    with reporting() as listener:
        report = experiment.evaluate(data_set, chosen, experiment.Options(**options), listener)
    if as_json:
        say_json(report.to_dict())
    else:
        say("\n".join(table.lines(report)))
    for warning in report.warnings:
        tell(f"Warning: {warning}")
