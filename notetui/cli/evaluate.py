"""`notetui eval` and `notetui tune`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from notetui import locations, settings
from notetui.cli.options import folders, json_flag
from notetui.cli.progress import reporting
from notetui.cli.terminal import say, say_json, tell
from notetui.folders import Named
from notetui.library import user_files

if TYPE_CHECKING:
    from notetui.evaluation.tuning import Tuning


def _path(_context: click.Context, _parameter: click.Parameter, value: str | None) -> Path | None:
    return locations.expanded(value).resolve() if value else None


_work_option = click.option(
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
@_work_option
@folders
@json_flag
def evaluate(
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


@click.command("tune", short_help="Fit the ranking's weights to judged queries.")
@click.argument("data", required=False)
@click.option("--write", is_flag=True, help="Save the weights in the config, if their gain is beyond noise.")
@click.option(
    "--sample", type=click.IntRange(20), default=300, metavar="N", help="Use at most N queries. Default: 300."
)
@_work_option
@folders
@json_flag
def tune(
    data: str | None, write: bool, sample: int, work: Path | None, notes: Named | None, index: str | None, as_json: bool
) -> int:
    """Fit the ranking's weights to judged queries, and print the gain on queries that were left out.

    DATA is as for `notetui eval`. Without it, the queries are those that you have judged.

    \b
    Examples:
      notetui tune --notes ~/notes
      notetui tune --notes ~/notes --write
    """
    from notetui.evaluation import datasets, tuning

    own = settings.load()
    data_set = datasets.locate(data, notes, index, own)
    with reporting() as listener:
        found = tuning.tune(data_set, own, work, sample, listener)
    saved_in = locations.config_file() if write and found.is_worth_saving else None
    if saved_in:
        user_files.configure(saved_in, "ranking", {weight: value for weight, (_, value) in found.changes.items()})
    if as_json:
        say_json({**found.to_dict(), "saved": bool(saved_in)})
    else:
        say("\n".join(_lines(found, saved_in)))
    for warning in found.warnings:
        tell(f"Warning: {warning}")
    return 0 if found.fit else 1


def _lines(found: "Tuning", saved_in: Path | None) -> Iterator[str]:
    if not (fit := found.fit):
        yield f"Tuning needs {found.needed} more judged {'query' if found.needed == 1 else 'queries'}."
        yield f"It takes {found.queries + found.needed} that have a note judged relevant, and has {found.queries}."
        yield "Judge hits in the UI as you search, or use `notetui eval --pool`."
        return
    yield f"nDCG@10 of the hybrid ranking, on {found.queries:,} queries:"
    yield f"  {fit.before:.3f}  with the present weights"
    yield f"  {fit.after:.3f}  with weights that were fitted while each query was left out"
    yield f" {fit.gain.mean:+.3f}  gain (95% interval {fit.gain.low:+.3f} to {fit.gain.high:+.3f})"
    yield ""
    for weight, (old, new) in found.changes.items():
        yield f"ranking.{weight} = {new:g}  (was {old:g})"
    if not found.changes:
        yield "No other weights do clearly better, so there is nothing to save."
    elif not found.is_worth_saving:
        yield "The gain may be noise, so nothing is saved. More judged queries would tell."
    else:
        yield f"Saved in {saved_in}." if saved_in else "The gain is beyond noise. Add --write to save this."
