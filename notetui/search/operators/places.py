"""Where in a hit its operators matched, so that its line and its highlights can show that."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from notetui.note import Note, Span
from notetui.query.tree import Cased, Filter, Node, Property, Regex, Within, wanted
from notetui.search import upkeep
from notetui.search.lexical.words import QueryWords
from notetui.search.operators import properties
from notetui.search.operators.confirming import lines_of, part_of
from notetui.search.operators.finding import Finder, cased_spans
from notetui.search.operators.lines import Lines
from notetui.search.operators.matching import Matcher
from notetui.search.present.excerpts import Place
from notetui.search.present.word_finder import WordFinder
from notetui.store.addresses import item_of
from notetui.store.schema import caseless
from notetui.store.text import TextIndex
from notetui.text.matcher import Highlight, disjoint

_MOST = 12
"""Places in one note among which the best is chosen."""
_SHORT = 200
_TWINS = 3
"""How many a hit names."""


class Places:
    def __init__(self, text: TextIndex, words: QueryWords, matcher: Matcher) -> None:
        self._text = text
        self._query = query = words.query
        self._words = words
        self._matcher = matcher
        self._filters, self._states = matcher.filters, query.states
        self._wanted = [each for node in query.required for each in wanted(node)]

    def of(self, address: int, words: WordFinder | None) -> Place | None:
        """The place that has the most of the query's words. None leaves the choice to those words."""
        if place := self._of_state(address):
            return place
        if self._finders:
            lines = lines_of(self._text, address)
            row = part_of(lines, address)
            parts = [part for finder in self._finders for part in finder(lines, row)]
            parts = [part for part in dict.fromkeys(parts) if part != lines.whole or len(part) == 1]
            if places := [self._place(lines, part) for part in parts[: None if self._query.ranked else 1]]:
                return _best(places, words) if words else places[0]
        if self._query.ranked or item_of(address) is not None:
            return None
        return next(filter(None, (self._of_filter(node, address) for node in self._wanted)), None)

    def marks(self, text: str, others: Iterable[Span] = ()) -> list[Span]:
        """What the patterns and the words in one case match in any text, merged with other spans."""
        found = (span for marker in self._markers for span in marker(text))
        spans = [*others, *((start, end) for start, end in found if not text[start:end].isspace())]
        return [(each.start, each.end) for each in disjoint([Highlight(*span, "", 0) for span in spans])]

    @cached_property
    def _finders(self) -> list[Finder]:
        if not any(map(_has_place, self._wanted)):
            return []
        inner = {
            each for node in self._wanted if isinstance(node, Within) and node.child for each in wanted(node.child)
        }
        finders = self._matcher.finders(_MOST)
        return [finders.of(node) for node in self._wanted if _has_place(node) and node not in inner]

    @cached_property
    def _markers(self) -> list[Callable[[str], Iterator[Span]]]:
        found = [cased_spans(self._words.read(n.words)) for n in self._wanted if isinstance(n, Cased)]
        if patterns := [node for node in self._wanted if isinstance(node, Regex) and not node.of]:
            from notetui.text.patterns import compiled

            found += [compiled(each.source, each.case).spans_in_lines for each in patterns]
        return found

    def _place(self, lines: Lines, part: range) -> Place:
        start, end = lines.span(part)
        read, written = lines.prose[start:end], "\n".join(lines.source[part.start : part.stop])
        if not (marks := self.marks(read)) and ((written_marks := self.marks(written)) or not read.strip()):
            return Place(written, written_marks, start, is_prose=False)
        return Place(read, marks, start)

    def _of_filter(self, node: Node, address: int) -> Place | None:
        if isinstance(node, Property) or (isinstance(node, Regex) and node.of.startswith("[")):
            return _at_property(self._text.cached(address).note, properties.key_of(node), properties.test_of(node))
        if isinstance(node, Filter) and node.name == "links":
            link = next(filter(None, (self._filters.linking(value).get(address) for value in node.values)), None)
            return at_link(self._text.cached(address).note, link) if link else None
        return None

    def _of_state(self, address: int) -> Place | None:
        """A note's first broken link, or its twins."""
        if "broken" in self._states and (links := self._filters.broken().get(address)):
            return at_link(self._text.cached(address).note, *links)
        if "duplicate" in self._states and (twins := self._text.derived(upkeep.twins).get(address)):
            named = [self._text.catalogue.id_of(row) for row in twins[: _TWINS + 1] if row != address][:_TWINS]
            more = f" and {len(twins) - 1 - _TWINS:,} more" if len(twins) - 1 > _TWINS else ""
            return Place(f"Nearly the same as {', '.join(named)}{more}", [], 0, is_prose=False)
        return None


def _best(places: list[Place], words: WordFinder) -> Place:
    def weight(place: Place) -> float:
        return sum({mark.label: mark.weight for mark in words.roughly(place.text)}.values())

    place = max(places, key=weight) if len(places) > 1 else places[0]
    if place.marks or len(place.text) > _SHORT or "\n" not in place.text:
        return place
    # Where a snippet shows it all, no word outweighs another, and the hit's line is that of the first.
    return replace(place, marks=[(mark.start, mark.end) for mark in words.exactly(place.text)])


def at_link(note: Note, *links: str) -> Place | None:
    """The first line that has one of the links, with its label marked."""
    from notetui.sources.links import attachment_of, note_of

    wanted = set(map(caseless, links))
    for inline in note.inlines:
        if inline.start < inline.end and caseless(note_of(inline) or attachment_of(inline, note.path)) in wanted:
            return at_span(note, inline.start, inline.end)
    return next(filter(None, (_as_written(note, link) for link in links)), None)


def at_span(note: Note, start: int, end: int) -> Place:
    """The line round a span of the prose."""
    low, high = note.prose.rfind("\n", 0, start) + 1, note.prose.find("\n", end)
    return Place(note.prose[low : high if high >= 0 else None], [(start - low, end - low)], low)


def _at_property(note: Note, key: str, passes: Callable[[str], bool | None]) -> Place | None:
    values = [value for name, value in note.properties + note.fields if name == key]
    value = next(filter(passes, values), "")
    for task in () if value else note.items:
        if any(name == key and passes(own) for name, own in task.properties):
            return Place(note.prose[task.start : task.end], [], task.start)
    named = re.search(rf"(?:^\W*|[\[(]\**)({re.escape(key)})[\"'*]*[ \t]*[:=]", note.text, re.IGNORECASE | re.MULTILINE)
    if not named:
        return None
    line = f"{named[1]}: {' '.join(value.split())}"
    marks = [(len(named[1]) + 2, len(line)) if value else (0, len(named[1]))]
    return Place(line, marks, note.in_prose(max(note.text.find(value, named.end()), named.start(1))), is_prose=False)


def _as_written(note: Note, words: str) -> Place | None:
    if (at := note.text.find(words)) < 0:
        return None
    low = note.text.rfind("\n", 0, at) + 1
    line = note.text[low:].partition("\n")[0]
    return Place(line, [(at - low, at - low + len(words))], note.in_prose(at), is_prose=False)


def _has_place(node: Node) -> bool:
    return isinstance(node, Within | Cased) or (isinstance(node, Regex) and not node.of)
