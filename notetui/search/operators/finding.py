"""Which lines of one note meet a part of a query. The index proposes the notes, and this confirms them."""

import re
from bisect import bisect_left
from collections.abc import Callable, Container, Iterator
from functools import cache
from itertools import chain, islice

from notetui.note import Span
from notetui.query.tree import And, Cased, Filter, Loose, Near, Node, Not, Or, Property, Regex, Within, Words, walk
from notetui.search.lexical.alternatives import QueryWord
from notetui.search.lexical.words import QueryWords
from notetui.search.operators import properties
from notetui.search.operators.lines import Lines
from notetui.sources.values import value_flow
from notetui.text.matcher import WordMatcher
from notetui.text.tokens import fold, tokens

Holder = Callable[[str], bool]
Finder = Callable[[Lines, range], list[range]]
"""Takes a part of a note. Gives where in it the match is, which may be all of it; or nothing."""
_LONGEST_WORD = 200


class Finders:
    def __init__(self, query_words: QueryWords, notes_with: Callable[[Node], Container[int]], most: int = 1) -> None:
        """`notes_with` answers for the filters that look at a whole note. `most` is how many places are wanted."""
        self._read = query_words.read
        self._notes_with = cache(notes_with)
        self._most = most

    def of(self, node: Node) -> Finder:
        match node:
            case And(children):
                return _all(list(map(self.of, children)))
            case Or(children) | Loose(children):
                finders = list(map(self.of, children))
                return lambda lines, part: [place for finder in finders for place in finder(lines, part)]
            case Not(child):
                finder = self.of(child)
                return lambda lines, part: [] if finder(lines, part) else [part]
            case Within():
                return self._within(node)
            case Regex(of=""):
                return self._regex(node)
            case Cased(words):
                return self._cased(words)
            case Words(field=None | "content"):
                return _by_text(WordMatcher(self._read(node).targets()).has_any)
            case Near(left, right, distance):
                return _by_text(_near_holder(self._read(left), self._read(right), distance))
            case Filter("tag", values):
                return _by_text(_tag_holder(values))
            case Property():
                return self._property(node)
            case _:
                return lambda lines, part: [part] if lines.row in self._notes_with(node) else []

    def _property(self, node: Property) -> Finder:
        """A task answers for itself, and any other part for its note."""
        is_met = properties.met_by(node)

        def find(lines: Lines, part: range) -> list[range]:
            items, (start, end) = lines.note.items, lines.span(part)
            at = bisect_left(items, (True, start), key=lambda item: (item.kind == "task", item.start))
            if part != lines.whole and at < len(items) and items[at].start <= end:
                return [part] if is_met(lines.note.properties_of(items[at])) else []
            return [part] if lines.row in self._notes_with(node) else []

        return find

    def anywhere(self, node: Words) -> Finder:
        """As the index looks for words: in a note's names, tags and properties too."""
        holds = WordMatcher(self._read(node).targets()).has_any

        def texts(lines: Lines, part: range) -> Iterator[str]:
            if node.field != "title":
                yield from lines.read(part)
            if part == lines.whole and node.field != "content":
                note = lines.note
                yield from (note.title, *note.aliases)
                values = (f"{key} {value_flow(value, note.path).prose}" for key, value in note.properties)
                yield from () if node.field else chain([note.path], note.tags, values)

        return lambda lines, part: [part] if any(map(holds, texts(lines, part))) else []

    def _within(self, node: Within) -> Finder:
        inner = self.of(node.child) if node.child else lambda _, part: [part]
        needed = self._needles(node.child)
        excludes = any(isinstance(each, Not) for each in walk(node))
        any_line_will_do = node.scope in ("block", "section") and self._most == 1 and not excludes

        def find(lines: Lines, within: range) -> list[range]:
            if not needed or within != lines.whole:
                parts = (_overlap(part, within) for part in lines.parts(node.scope, within))
            else:
                first, *others = map(lines.having, needed)
                # A line that has it all saves looking for the note's blocks and headings.
                if any_line_will_do:
                    for line in sorted(first.intersection(*others)):
                        if found := inner(lines, range(line, line + 1)):
                            return found
                around = lines.parts(node.scope, sorted(first))
                parts = (part for part in around if not any(each.isdisjoint(part) for each in others))
            return list(islice((place for part in parts for place in inner(lines, part)), self._most))

        return find

    def _needles(self, node: Node | None) -> list[list[str]]:
        """A text that meets the node has one string of each list. The likely rarest come first."""
        match node:
            case And(children):
                return sorted(
                    (each for child in children for each in self._needles(child)), key=_shortest, reverse=True
                )
            case Or(children):
                each = list(map(self._needles, children))
                return [[needle for lists in each for needle in lists[0]]] if all(each) else []
            case Within(child=child):
                return self._needles(child)
            case Cased(words):
                return self._needles(words)
            case Near(left, right):
                return self._needles(And((left, right)))
            case Words(field=None):
                typed, *guesses = [target.needles for target in self._read(node).targets()] or [[]]
                return [[*own, *(needle for each in guesses for needle in each[0])] for own in typed]
        return []

    def _regex(self, node: Regex) -> Finder:
        from notetui.text.patterns import compiled

        pattern = compiled(node.source, node.case)

        def find(lines: Lines, part: range) -> list[range]:
            stop = min(part.stop, len(lines.source) - (not lines.source[-1]))
            found = pattern.among(lines.source[part.start : stop], self._most)
            # Nobody wrote a document's Markdown, so its marks and escapes must hide no match.
            if not found and lines.note.format == "document":
                found = pattern.among(lines.read(part)[0].split("\n"), self._most)
            return [part[n : n + 1] for n in found]

        return find

    def _cased(self, words: Words) -> Finder:
        spans = cased_spans(self._read(words))

        def find(lines: Lines, part: range) -> list[range]:
            for text in () if words.field == "title" else lines.read(part):
                if found := [text.count("\n", 0, start) for start, _ in islice(spans(text), self._most)]:
                    return [part[n : n + 1] for n in found]
            names = (lines.note.title, *lines.note.aliases) if part == lines.whole and words.field != "content" else ()
            return [part] if any(next(spans(name), None) for name in names) else []

        return find


def _all(finders: list[Finder]) -> Finder:
    def find(lines: Lines, part: range) -> list[range]:
        places = []
        for finder in finders:
            if not (found := finder(lines, part)):
                return []
            places += [place for place in found if place != part]
        return places or [part]

    return find


def _by_text(holds: Holder) -> Finder:
    return lambda lines, part: [part] if any(map(holds, lines.read(part))) else []


def _near_holder(left: QueryWord, right: QueryWord, distance: int) -> Holder:
    matchers = [WordMatcher(word.targets()) for word in (left, right)]

    def holds(text: str) -> bool:
        found = [matcher.spans(text) for matcher in matchers]
        for earlier, later in (found, found[::-1]):
            for _, end in earlier:
                if (n := bisect_left(later, (end, 0))) < len(later):
                    between = tokens(text[end : min(later[n][0], end + _LONGEST_WORD * (distance + 1))])
                    if len(list(islice(between, distance + 1))) <= distance:
                        return True
        return False

    return holds


def cased_spans(word: QueryWord) -> Callable[[str], Iterator[Span]]:
    """Where a text has the word in the case that was typed. It may have another ending."""
    matcher, star = WordMatcher(word.targets()), r"\w{0,80}?" if word.source.form == "wildcard" else r"\*"
    typed = r"\s+".join(re.escape(each).replace(r"\*", star, 2) for each in word.source.text.split())
    is_unspaced = any(token.unspaced for token in word.tokens)
    expression, holds = re.compile(typed if is_unspaced else rf"{typed}\w{{0,80}}"), cache(matcher.has_any)

    def spans(text: str) -> Iterator[Span]:
        for match in expression.finditer(text):
            before = text[max(match.start() - 1, 0) : match.start()]
            is_inside = before.isalnum() and not (before.islower() and match[0][0].isupper())
            if (not is_inside or is_unspaced) and holds(match[0]):
                yield match.span()

    return spans


def _tag_holder(values: tuple[str, ...]) -> Holder:
    """As Markdown, Logseq or Org writes a tag in a line."""
    tags = "|".join(re.escape(fold(value.lstrip("#").rstrip("/"))) for value in values)
    search = re.compile(rf"(?<![\w#])#(?:\[\[)?(?:{tags})(?![\w-])|:(?:{tags}):").search
    return lambda text: bool(search(fold(text)))


def _overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def _shortest(needles: list[str]) -> int:
    return min(map(len, needles))
