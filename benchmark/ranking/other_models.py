"""How well the fusion and the verdict, which were fitted with MiniLM, serve another model.

On XQuAD the paragraphs are German, and every sixth question is asked in German and in Russian.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmark.ranking import subject
from benchmark.ranking.near_misses import ASSETS
from notetui.evaluation import datasets
from notetui.evaluation.metrics import ndcg
from notetui.evaluation.unanswerable import NONSENSE, OFF_TOPIC
from notetui.settings import ModelSettings, Settings


def report(name: str, tried: subject.Subject, off_topic: Sequence[str], cosines: list[float]) -> None:
    embedder = tried.library._models.embedder()
    for cosine in cosines or [embedder.unrelated_cosine]:
        embedder.unrelated_cosine = cosine
        library = tried.library.tuned(tried.library.settings.ranking)  # which forgets the rankings
        scores, kept = [], []
        for query in tried.queries:
            ranked = [tried.workspace.judged_id(id) for id, _ in library.order(tried.request(query.text), 10)]
            scores.append(ndcg(ranked, query.grades))
            kept.append(library.page(tried.request(query.text)).verdict != "weak")
        passed = [library.page(tried.request(text)).verdict != "weak" for text in off_topic]
        shares = f"{fmean(kept):.0%} of the answerable, {fmean(passed):.0%} of the off-topic"
        print(f"{name:7} from {cosine:.3f}: nDCG@10 {fmean(scores):.3f}; not weak: {shares}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--url", help="of a server that has it")
    parser.add_argument("--xquad", type=Path, help="a folder that holds xquad-de and xquad-ru")
    parser.add_argument("--unrelated", action="append", type=float, default=[], help="a cosine to try as the model's")
    arguments = parser.parse_args()
    settings = Settings(model=ModelSettings(arguments.model, arguments.url))
    if arguments.xquad:
        german = argparse.Namespace(data=str(arguments.xquad / "xquad-de"), notes=None, index=None)
        with subject.opened(german, settings) as tried:
            for language in ("de", "ru"):
                asked = datasets.locate(str(arguments.xquad / f"xquad-{language}"), None, None, settings).queries()
                report(f"{language}, de", replace(tried, queries=asked[::6]), OFF_TOPIC, arguments.unrelated)
    sample = argparse.Namespace(data=str(ASSETS / "judged"), notes=str(ASSETS / "notes"), index=None)
    with subject.opened(sample, settings) as tried:
        report("sample", tried, [*OFF_TOPIC, *NONSENSE], arguments.unrelated)


if __name__ == "__main__":
    main()
