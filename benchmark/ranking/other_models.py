"""How well the fusion and the verdict, which were fitted with MiniLM, serve another model.

On XQuAD the paragraphs are German, and every sixth question is asked in German and in Russian.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmark.ranking import subject
from benchmark.ranking.near_misses import ASSETS, JUDGED
from notetui.evaluation import datasets, unanswerable
from notetui.evaluation.metrics import ndcg
from notetui.settings import ModelSettings, Settings


def report(name: str, tried: subject.Subject, off_topic: list[str]) -> None:
    def score(query: datasets.JudgedQuery) -> float:
        order = tried.library.order(tried.request(query.text), 10)
        return ndcg([tried.workspace.judged_id(id) for id, _ in order], query.grades)

    def kept(texts: list[str]) -> str:
        pages = [tried.library.page(replace(tried.request(text), page_size=1)) for text in texts]
        return f"{fmean(page.verdict != 'weak' for page in pages):.0%}"

    answerable = kept([query.text for query in tried.queries])
    print(f"{name:8} nDCG@10 {fmean(map(score, tried.queries)):.3f}; not weak: {answerable} of the answerable", end="")
    print(f" and {kept(off_topic)} of the off-topic" if off_topic else "", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--url", help="of a server that has it")
    parser.add_argument("--xquad", type=Path, help="a folder that holds xquad-de and xquad-ru")
    parser.add_argument("--foam", help="the notes of that name")
    arguments = parser.parse_args()
    settings = Settings(model=ModelSettings(arguments.model, arguments.url))
    off_topic = (JUDGED / "off-topic.txt").read_text("utf-8").splitlines()[1::2]
    if arguments.xquad:
        with subject.opened(
            argparse.Namespace(data=str(arguments.xquad / "xquad-de"), notes=None, index=None), settings
        ) as tried:
            for language in ("de", "ru"):
                asked = datasets.locate(str(arguments.xquad / f"xquad-{language}"), None, None, settings).queries()
                report(f"{language}, de", replace(tried, queries=asked[::6]), [])
    for name, judged, notes in (
        ("sample", ASSETS / "judged", ASSETS / "notes"),
        ("foam", JUDGED / "foam", arguments.foam),
    ):
        if notes:
            with subject.opened(argparse.Namespace(data=str(judged), notes=str(notes), index=None), settings) as tried:
                report(name, tried, off_topic if name == "foam" else list(unanswerable.OFF_TOPIC))


if __name__ == "__main__":
    main()
