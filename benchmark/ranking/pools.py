"""Save what the hybrid ranking knows of each query's candidates, so that `fusions` can try formulas in seconds."""

import pickle
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmark.ranking import subject
from notetui.search.lexical.ranking import POOL
from notetui.search.links import Links
from notetui.search.results import Request
from notetui.search.search import Search
from notetui.store.note_vectors import Reals
from notetui.store.vectors import Floats
from notetui.text.languages import STOP_WORDS
from notetui.text.tokens import words_of

_QUOTED_WORDS = 70
_EXPANDED_FROM, _EXPANSION_WORDS = 3, 10


@dataclass
class Pool:
    """Each array has a value for each candidate."""

    notes: list[int]
    gains: Reals
    ideal: list[int]
    """All the query's gains, also of notes that are no candidates."""
    bm25: Reals
    tiers: Reals
    best: Reals
    """Cosines, rescaled so that unrelated texts give 0: of the nearest passage, the next nearest and the whole note."""
    second: Reals
    whole: Reals
    passages: Reals
    expansion: Reals
    """BM25 for the most telling words of the first hits."""
    words_held: float
    rarities: list[float]


@dataclass
class Pools:
    pools: list[Pool]
    centroids: dict[int, Floats]
    links: list[tuple[int, int]]
    unrelated: float


def main() -> None:
    parser = subject.parser(__doc__)
    parser.add_argument("--to", type=Path, required=True)
    parser.add_argument(
        "--long", action="store_true", help="add a relevant note's opening to each query, and leave it out"
    )
    arguments = parser.parse_args()
    with subject.opened(arguments) as tried:
        pools = list(_pools(tried, long=arguments.long))
        search = tried.library.search(Request("any"))
        notes, by_meaning = sorted({note for pool in pools for note in pool.notes}), search.by_meaning()
        centroids = dict(zip(notes, by_meaning.note_vectors.centroids(notes), strict=True))
        links = [(source, target) for source, _, target in Links(search.text).every() if target]
    arguments.to.write_bytes(
        pickle.dumps(
            vars(Pools(pools, centroids, links, by_meaning.unrelated)) | {"pools": [vars(each) for each in pools]}
        )
    )


def loaded(file: Path) -> Pools:
    fields = pickle.loads(file.read_bytes())
    return Pools(**fields | {"pools": [Pool(**each) for each in fields["pools"]]})


def _pools(tried: subject.Subject, *, long: bool) -> Iterator[Pool]:
    ids = {tried.workspace.judged_id(id): id for id, _ in tried.library.titles()}
    for query in tried.queries:
        text, grades, quoted = query.text, dict(query.grades), ""
        relevant = sorted(id for id, grade in grades.items() if grade > 0 and id in ids)
        if long and len(relevant) < 2:
            continue
        if long:
            del grades[relevant[0]]
            quoted = ids[relevant[0]]
            text += " " + " ".join(tried.library.note(quoted).prose.split()[:_QUOTED_WORDS])
        yield _pool(tried, tried.library.search(tried.request(text)), grades, quoted)


def _pool(tried: subject.Subject, search: Search, grades: dict[str, int], left_out: str) -> Pool:
    by_words, by_meaning, catalogue = search.by_words, search.by_meaning(), search.text.catalogue
    found = dict.fromkeys([*(row.address for row in by_words.ranking.rows(0, POOL)), *by_meaning.nearest.addresses])
    notes = [note for note in found if catalogue.id_of(note) != left_out]
    scores = by_words.scores(notes)
    expanded = _expanded(tried, search, left_out).by_words.scores(notes)
    vectors, query = by_meaning.note_vectors.vectors, by_meaning.query
    positions = [catalogue.position(note) for note in notes]
    keys = [
        catalogue.keys[catalogue.starts[at] + 1 : catalogue.starts[at] + 1 + catalogue.passages[at]] for at in positions
    ]
    cosines = np.split(
        vectors.cosines(query, vectors.places(np.concatenate(keys))), np.cumsum(list(map(len, keys)))[:-1]
    )
    near = by_meaning.note_vectors.similarities(query, notes)
    return Pool(
        notes,
        np.array([max(grades.get(tried.workspace.judged_id(catalogue.id_of(note)), 0), 0) for note in notes], float),
        sorted((grade for grade in grades.values() if grade > 0), reverse=True),
        _of_each(notes, {note: score.bm25 for note, score in scores.items()}),
        _of_each(notes, {note: score.tier for note, score in scores.items()}),
        by_meaning.relatedness(near.best),
        by_meaning.relatedness(np.array([np.sort(each)[-2:][0] for each in cosines], float)),
        by_meaning.relatedness(near.centroid),
        np.array(list(map(len, keys)), float),
        _of_each(notes, {note: score.total for note, score in expanded.items()}),
        by_words.words_held(notes[:1], doubtful=True).get(notes[0], 0.0),
        list(by_words.rarities.values()),
    )


def _of_each(notes: list[int], scores: dict[int, float]) -> Reals:
    return np.array([scores.get(note, 0.0) for note in notes])


def _expanded(tried: subject.Subject, search: Search, left_out: str) -> Search:
    notes, weights = search.text.notes, Counter[str]()
    first = [id for id, _ in search.order(search.request.view, _EXPANDED_FROM + 1) if id != left_out]
    for rank, id in enumerate(first[:_EXPANDED_FROM], 1):
        words = [word for word in words_of(tried.library.note(id).prose) if word not in STOP_WORDS and word.isalpha()]
        for word, count in Counter(words).most_common(40):
            weights[word] += count / len(words) * notes.rarity(notes.frequency("words", word)) / rank  # type: ignore[assignment]
    text = " ".join(word for word, _ in weights.most_common(_EXPANSION_WORDS))
    return tried.library.search(Request(text, "text", literal=True))


if __name__ == "__main__":
    main()
