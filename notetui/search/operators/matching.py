"""Operators and filters as clauses: which rows a query allows. Nothing here scores.

The index answers most of them by itself. For the rest it proposes notes, and their text decides.
"""

from collections.abc import Callable
from functools import cached_property

from notetui.query.tree import (
    And,
    Cased,
    Filter,
    Loose,
    Near,
    Node,
    Not,
    Or,
    Property,
    Query,
    Regex,
    Within,
    Words,
    walk,
)
from notetui.search.lexical.alternatives import any_word
from notetui.search.lexical.ranking import Chosen
from notetui.search.lexical.words import QueryWords
from notetui.search.operators.confirming import ReadingLimit, confirmed
from notetui.search.operators.filters import NoteFilters
from notetui.search.operators.finding import Finders
from notetui.search.operators.near import Nearness
from notetui.store import clauses
from notetui.store.addresses import number_of
from notetui.store.clauses import Clause
from notetui.store.schema import facet
from notetui.store.text import TermTable, TextIndex
from notetui.text.tokens import beginnings, stem

_FEW = 200
"""Up to so many notes are quicker to read one by one than all notes are to scan."""


def chosen_by(
    query: Query, text: TextIndex, words: QueryWords, abandoned: Callable[[], bool] | None
) -> dict["Matcher", Chosen]:
    """For each table whose rows the query asks for. They are notes, unless it names another kind."""
    names: set[str] = {node.name for node in query.nodes() if isinstance(node, Filter)}
    names |= {node.of for node in query.nodes() if isinstance(node, Regex)}
    tables = [text.notes, text.items] if "kind" in names else [text.items] if "category" in names else [text.notes]
    limit = ReadingLimit(abandoned)
    matchers = (Matcher(text, table, words, limit) for table in tables)
    found = {each: Chosen(each.table, each.allowed(query), [*map(each.clause, query.also)]) for each in matchers}
    limit.abandoned = None  # others may share the search from here on
    return found


class Matcher:
    def __init__(
        self, text: TextIndex, table: TermTable, query_words: QueryWords, limit: ReadingLimit | None = None
    ) -> None:
        self.table = table
        self._text = text
        self._query_words = query_words
        self._limit = limit or ReadingLimit()
        self._nearness = Nearness(table, query_words)
        self.filters = NoteFilters(text)

    def allowed(self, query: Query) -> Clause | None:
        """None where every row is."""
        required = list(query.required)
        if self.table is self._text.items:
            kinds = {kind for n in query.nodes() if isinstance(n, Filter) and n.name == "kind" for kind in n.values}
            if not kinds:
                required.append(Filter("kind", ("observation",)))
            elif "task" not in kinds:  # tasks are rows only for a query that names them
                required.append(Not(Filter("kind", ("task",))))
        return self.clause(And(tuple(required))) if required else None

    def clause(self, node: Node, among: Clause | None = None) -> Clause:
        """With `among`, it need be right for those rows only."""
        self._limit.check()
        match node:
            case And(children):
                return self._all(children, among)
            case Or(children):
                return clauses.any_of(self.clause(child, among) for child in children)
            case Not(child):
                return clauses.without(self.clause(child, among))
            case Loose(children):
                return any_word([self._query_words.read(words) for words in children])
            case Words(field="title") if self.table is self._text.items:
                return self._of_notes(self._notes.clause(node))
            case Words():
                return self._words(node)
            case Near():
                return self._nearness.clause(node)
            case Filter("kind" | "category" as name, values):
                return clauses.one_of("facets", [facet(name, value) for value in values])
            case Within("task" | "task-todo" | "task-done"):
                return self._tasks(node, among)
            case Regex(of="") if self.table is self._text.notes and (not among or self.table.count(among) > _FEW):
                from notetui.search.operators.scanning import matching_notes

                return matching_notes(self._text, node, self._limit)
            case Regex(of="") | Cased() | Within():
                return self._confirmed(node, among)
            case Regex(of="category"):
                return self.filters.clause(node)
            case Property():
                return self.filters.property(self.table, node)
            case Regex(of=of) if of.startswith("["):
                return self.filters.property(self.table, node)
            case _:
                return self._of_notes(self.filters.clause(node))

    def _words(self, node: Words) -> Clause:
        """The index has a phrase by its stems. So the rows that have other words with those stems too are read."""
        word = self._query_words.read(node)
        found, forms = word.clause(), word.typed.needed("words")
        if len(word.tokens) < 2 or not forms:
            return found
        begun = (
            each for term in word.terms for start in beginnings(term) for each, _ in self.table.terms("words", start)
        )
        rivals = [each for each in begun if each not in forms and stem(each) in word.terms]
        rows = self.table.rows(clauses.all_of([found, clauses.one_of("words", rivals)])) if rivals else []
        if not rows:
            return found
        right = confirmed(self._text, rows, self.finders().anywhere(node), self._limit)
        return clauses.unless(found, clauses.rows(list(set(rows).difference(right))))

    def is_ever_met(self, node: Filter | Property) -> bool:
        matcher = self._items if isinstance(node, Filter) and node.name == "category" else self._notes
        return matcher.table.count(matcher.clause(node)) > 0

    def _all(self, children: tuple[Node, ...], among: Clause | None) -> Clause:
        """Those that read notes come last, and read only what the others have left."""
        found: list[Clause] = []
        for child in sorted(children, key=_reads_notes):
            left = [*found, among] if among else found
            found.append(self.clause(child, clauses.all_of(left) if left and _reads_notes(child) else None))
        return clauses.all_of(found)

    def _tasks(self, node: Within, among: Clause | None) -> Clause:
        if _reads_notes(node) and self.table is self._text.notes:
            return self._confirmed(node, among)
        tasks = _tasks_in(node)
        if _reads_notes(node):
            own = self._confirmed(node, clauses.all_of([tasks, among] if among else [tasks]))
        else:
            own = clauses.all_of([tasks, self._items.clause(node.child)] if node.child else [tasks])
        notes = clauses.one_of("note", set(map(number_of, self._text.items.rows(own))))
        if self.table is self._text.notes:
            return notes
        # A task answers for itself, and any other row for its note.
        return clauses.any_of([own, clauses.all_of([notes, clauses.without(_tasks_in(Within("task", None)))])])

    def _confirmed(self, node: Regex | Cased | Within, among: Clause | None) -> Clause:
        is_narrowed = among and isinstance(node, Regex) and self.table is self._text.notes
        proposed = [] if is_narrowed else [self._of_notes(self._notes._proposed(node))]
        rows = self.table.rows(clauses.all_of([*proposed, among] if among else proposed))
        return clauses.rows(confirmed(self._text, rows, self.finders().of(node), self._limit))

    def finders(self, most: int = 1) -> Finders:
        return Finders(self._query_words, lambda node: set(self._text.notes.rows(self._notes.clause(node))), most)

    def _proposed(self, node: Node | None) -> Clause:
        """All the notes that may meet the node in some part of them, and perhaps more."""
        match node:
            case And(children):
                return clauses.all_of(map(self._proposed, children))
            case Or(children):
                return clauses.any_of(map(self._proposed, children))
            case Near(left, right):
                return self._proposed(And((left, right)))
            case Cased(words) | (Words() as words):
                return self._query_words.read(words).clause()
            case Within("line" | "block" | "section", child):
                return self._proposed(child)
            case Within(scope, child):
                return clauses.all_of([self.clause(Within(scope, None)), self._proposed(child)])
            case Not() | None:
                return clauses.everything()
            case _:
                return self.clause(node)

    @property
    def _notes(self) -> "Matcher":
        return self if self.table is self._text.notes else self._other

    @property
    def _items(self) -> "Matcher":
        return self if self.table is self._text.items else self._other

    @cached_property
    def _other(self) -> "Matcher":
        table = self._text.items if self.table is self._text.notes else self._text.notes
        return Matcher(self._text, table, self._query_words, self._limit)

    def _of_notes(self, clause: Clause) -> Clause:
        """A filter looks at the whole note, so an item passes if its note does."""
        if self.table is self._text.notes:
            return clause
        return clauses.one_of("note", map(number_of, self._text.notes.rows(clause)))


def _tasks_in(node: Within) -> Clause:
    state = node.scope.partition("-")[2]
    return clauses.term("facets", facet("task", state) if state else facet("kind", "task"))


def _reads_notes(node: Node) -> bool:
    """Tasks are rows of the index, which knows their words and properties."""
    for each in walk(node):
        if isinstance(each, Within) and each.scope.startswith("task"):
            if each.child and not all(
                isinstance(n, Words | Near | Property | And | Or | Not) for n in walk(each.child)
            ):
                return True
        elif isinstance(each, Within | Cased) or (isinstance(each, Regex) and not each.of):
            return True
    return False
