"""The labels by which other notes link to a note count as words of it."""

from collections import Counter
from functools import cached_property

from notetui.search.links import Links
from notetui.store import clauses, labels
from notetui.store.text import TextIndex

_MOST_LINKS = 20
_MOST_FOLDERS = 5


class Labels:
    def __init__(self, text: TextIndex) -> None:
        self._text = text

    @cached_property
    def _links(self) -> Links:
        return Links(self._text)

    def notes_called(self, term: str) -> Counter[int]:
        """For each note, how many others link to it by a label with this term."""
        return self._text.notes.remembered(("labels", term), lambda: self._notes_called(term))

    def _notes_called(self, term: str) -> Counter[int]:
        notes, catalogue, prefix = self._text.notes, self._text.catalogue, labels.prefix(term)
        found: Counter[int] = Counter()
        for facet, frequency in notes.terms("facets", prefix, _MOST_LINKS):
            sources = sorted(notes.rows(clauses.term("facets", facet), frequency), key=catalogue.sort_key)
            paths = [catalogue.paths[catalogue.position(source)] for source in sources]
            # Notes of one folder agree on where a link leads.
            for folder, count in Counter(path[: path.rfind("/") + 1] for path in paths).most_common(_MOST_FOLDERS):
                if target := self._links.resolve(facet.removeprefix(prefix), folder):
                    found[target] += count
        return found
