"""A ranking in another order than by relevance."""

from notetui.search.lexical.ranking import TextRanker
from notetui.search.results import Sort
from notetui.search.rows import Ranking, Row, untied
from notetui.store.text import TextIndex


def by_date(ranking: Ranking, text: TextIndex, sort: Sort) -> Ranking:
    catalogue, sign = text.catalogue, 1 if sort == "oldest" else -1
    time = catalogue.modified if sort == "modified" else catalogue.times.__getitem__
    rows = sorted(ranking, key=lambda row: sign * time(catalogue.position(row.address)))
    return Ranking(rows, ranking.total, ranking.verdict)


def last_changed(by_words: TextRanker, text: TextIndex) -> Ranking:
    """Every row that the filters allow. The UI opens on this, so it makes only the rows that are read."""
    catalogue = text.catalogue
    addresses = [address for branch in by_words.branches for address in branch.table.rows(branch.matching)]
    changes = sorted(((catalogue.modified(catalogue.position(each)), each) for each in addresses), reverse=True)
    ordered = untied(changes, lambda each: (-catalogue.times[catalogue.position(each)], catalogue.sort_key(each)))
    return Ranking((Row(address, 0.0, {}) for _, address in ordered), len(addresses))
