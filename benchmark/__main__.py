"""The command: builds the set, and measures the chosen rows."""

import json
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import click

try:
    from benchmark import (
        big_notes,
        embedding,
        fields,
        figures,
        operators,
        pictures,
        processes,
        queries,
        readers,
        sets,
        transcripts,
        ui,
        vectors,
        versions,
    )
except ModuleNotFoundError as absent:
    sys.exit(f"The benchmark needs {absent.name}. Run `pip install -e '.[bench]'` in the checkout.")
from benchmark.bench import Bench
from notetui import __version__, locations, settings
from notetui.errors import NotetuiError
from notetui.models.network import CORES

# The first run comes first, so that the index that it builds serves the rest.
ROWS: dict[str, Callable[[Bench], Iterator[figures.Figure]]] = {
    "first-run": processes.first_run,
    "first-vectors": processes.first_vectors,
    "text": queries.text,
    "languages": queries.languages,
    "hybrid": queries.hybrid,
    "vector": queries.vector,
    "operators": operators.operators,
    "fields": fields.fields,
    "grep": operators.grep,
    "size": queries.size,
    "process": processes.text_process,
    "embedding": embedding.embedding,
    "start": ui.start,
    "keys": ui.keys,
    "keys-indexing": ui.keys_indexing,
    "saved-note": ui.saved_note,
    "ui-memory": ui.memory,
    "big-notes": big_notes.big_notes,
    "pictures": pictures.pictures,
    "readers": readers.readers,
    "transcripts": transcripts.transcripts,
}
_ONLY_BY_NAME = (
    "operators",
    "pictures",
    "fields",
    "grep",
    "embedding",
    "keys-indexing",
    "ui-memory",
    "big-notes",
    "readers",
    "transcripts",
)
"""Without these, a run on 10,000 notes takes under ten minutes."""
_USUAL_ROWS = {
    "notes": [row for row in ROWS if row not in _ONLY_BY_NAME],
    "chats": ["text", "hybrid", "vector"],
    "generated": [row for row in ROWS if row not in (*_ONLY_BY_NAME, "first-vectors", "languages")],
}
_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("folders", nargs=-1, required=True, type=_FOLDER)
@click.option(
    "--set",
    "name",
    default="notes",
    metavar="NAME",
    help="notes: the folders as they are (default). chats-N: their prose as N JSON conversations. "
    "generated-N: N notes of 1, 10, 50 and 100 KB made from it, with synthetic vectors.",
)
@click.option(
    "--row",
    "rows",
    multiple=True,
    type=click.Choice(list(ROWS)),
    help=f"Measure only this row. Repeatable. These run only if named: {', '.join(_ONLY_BY_NAME)}.",
)
@click.option("--queries", "query_file", type=click.Path(path_type=Path), help="A file with a query on each line.")
@click.option("--borrow", multiple=True, type=_FOLDER, help="An index to copy vectors from. Repeatable.")
@click.option("--synthetic", is_flag=True, help="Make up the vectors that can't be borrowed, instead of embedding.")
@click.option("--samples", type=click.IntRange(1), default=200, help="Queries and keys; the other counts follow. [200]")
@click.option("--against", multiple=True, metavar="RELEASE", help="Also run this release or commit. Repeatable.")
@click.option("--foreign", multiple=True, type=_FOLDER, help="A BEIR folder for the row `languages`. Repeatable.")
@click.option("--work", type=click.Path(resolve_path=True, path_type=Path), help="Where sets and indexes are kept.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object at the end; the table goes to stderr.")
def main(
    folders: Sequence[Path],
    name: str,
    rows: Sequence[str],
    query_file: Path | None,
    borrow: Sequence[Path],
    synthetic: bool,
    samples: int,
    against: Sequence[str],
    foreign: Sequence[Path],
    work: Path | None,
    as_json: bool,
) -> None:
    """Measure notetui and its baselines on FOLDERS, which hold notes or a BEIR corpus and are only read.

    The queries are the BEIR folders' own, or else titles of notes. The settings are the defaults, unless NOTETUI_CONFIG
    names a file.
    """
    work = work or locations.cache_folder() / "benchmark"
    try:
        if inside := next((folder for folder in (*folders, *foreign) if work.is_relative_to(folder)), None):
            raise NotetuiError(f"The work folder {work} is inside {inside}. Name another with --work.")
        work.mkdir(mode=0o700, parents=True, exist_ok=True)
        os.environ.setdefault("NOTETUI_CONFIG", os.devnull)
        earlier = [versions.earlier(revision, work) for revision in against]
        built = sets.build(name, folders, work)
        synthetic = synthetic or built.kind == "generated"
        with ExitStack() as closing:
            scratch = Path(closing.enter_context(tempfile.TemporaryDirectory(prefix="scratch-", dir=work)))
            own = settings.load()
            bench = Bench(
                built, folders, query_file, borrow, synthetic, samples, own, scratch, closing, earlier, foreign
            )
            _measure(bench, [row for row in ROWS if row in (rows or _USUAL_ROWS[built.kind])], as_json=as_json)
    except (NotetuiError, OSError) as error:
        raise click.ClickException(str(error)) from error


def _measure(bench: Bench, rows: Sequence[str], *, as_json: bool) -> None:
    about = {
        "notetui": f"{__version__}, Python {platform.python_version()}, {bench.settings.model.name}",
        "machine": f"{_processor()}, {CORES} cores, {platform.system()}",
        "set": f"{bench.set.count:,} notes, {bench.set.text_bytes / figures.MB:.1f} MB of text, in {bench.set.notes}",
        "queries": f"{len(bench.queries)} of {len(bench.all_queries):,}{'' if bench.own_queries else ' titles'}",
        "vectors": vectors.SYNTHETIC if bench.synthetic else "real",
        "targets": f"for {'100k' if bench.is_large else '10k'} notes",
    }
    click.echo("\n".join([*(f"{key}: {value}" for key, value in about.items()), "", figures.HEADING]), err=as_json)
    measured: list[tuple[figures.Figure, str]] = []
    for row in rows:
        for figure in ROWS[row](bench):
            measured.append((figure, row))
            click.echo(figure.line(), err=as_json)
    verdicts = [figure.met for figure, _ in measured if figure.target]
    click.echo(f"\n{verdicts.count(True)} of {len(verdicts)} targets met", err=as_json)
    if as_json:
        click.echo(json.dumps({**about, "figures": [{"row": row, **asdict(each)} for each, row in measured]}))


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    named = [line for line in info.read_text().splitlines() if line.startswith("model name")] if info.exists() else []
    return named[0].partition(":")[2].strip() if named else platform.machine()


if __name__ == "__main__":
    main(prog_name="python -m benchmark")
