"""Try other values for a constant that is no setting, as in `--try search.lexical.scoring.LABELS=0,3`."""

from collections.abc import Iterator
from importlib import import_module
from statistics import fmean

from msgspec.structs import replace

from benchmark.ranking import subject
from notetui.evaluation.metrics import ndcg, paired
from notetui.search.results import Mode, mode_named


def scores(tried: subject.Subject, mode: Mode, every: int) -> list[float]:
    library = tried.library.tuned(tried.library.settings.ranking)  # with no search in its cache
    found = []
    for query in tried.queries[::every]:
        rows = library.order(replace(tried.request(query.text), mode=mode), 10)
        found.append(ndcg([tried.workspace.judged_id(id) for id, _ in rows], query.grades))
    return found


def each_in_force(trials: list[str]) -> Iterator[tuple[str, str, object]]:
    """Sets each value of each `module.NAME=a,b` in turn, and gives the name, that value and today's."""
    for trial in trials:
        path, _, values = trial.partition("=")
        module, name = import_module(f"notetui.{path.rpartition('.')[0]}"), path.rpartition(".")[2]
        today = getattr(module, name)
        for value in values.split(","):
            setattr(module, name, type(today)(value))
            yield name, value, today
        setattr(module, name, today)


def main() -> None:
    parser = subject.parser(__doc__)
    parser.add_argument("--mode", type=mode_named, default="hybrid")
    parser.add_argument("--every", type=int, default=1, help="take only every nth query")
    parser.add_argument("--try", dest="trials", action="append", default=[])
    arguments = parser.parse_args()
    with subject.opened(arguments) as tried:
        base = scores(tried, arguments.mode, arguments.every)
        print(f"today: nDCG@10 {fmean(base):.4f}")
        for name, value, today in each_in_force(arguments.trials):
            mean, low, high = paired(scores(tried, arguments.mode, arguments.every), base)
            print(f"{name} {value}, not {today}: {mean:+.4f} [{low:+.4f}, {high:+.4f}]")


if __name__ == "__main__":
    main()
