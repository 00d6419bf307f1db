"""`notetui tune`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from notetui import locations, settings
from notetui.cli.evaluate import work_option
from notetui.cli.options import folders, json_flag
from notetui.cli.progress import reporting
from notetui.cli.terminal import say, say_json, tell
from notetui.folders import Named
from notetui.library import user_files

if TYPE_CHECKING:
    from notetui.evaluation.tuning import Tuning


@click.command("tune", short_help="Fit the ranking's weights to judged queries.")
@click.argument("data", required=False)
@click.option("--write", is_flag=True, help="Save the weights in the config, if their gain is beyond noise.")
@click.option(
    "--sample", type=click.IntRange(20), default=300, metavar="N", help="Use at most N queries. Default: 300."
)
@work_option
@folders
@json_flag
def command(
    data: str | None, write: bool, sample: int, work: Path | None, notes: Named | None, index: str | None, as_json: bool
) -> int:
    """Fit the ranking's weights to judged queries, and print the gain on queries that were left out.

    DATA is as for `notetui eval`. Without it, the queries are those that you have judged.

    \b
    Examples:
      notetui tune --notes ~/notes
      notetui tune --notes ~/notes --write
    """
    # Imported here, so that the other commands don't pay for it at every start.
    from notetui.evaluation import datasets, tuning, workspace

    own = settings.load()
    data_set = datasets.locate(data, notes, index, own)
    with reporting() as listener, workspace.work_folder(data_set, work) as folder:
        found = tuning.tune(data_set, own, folder, sample, listener)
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
