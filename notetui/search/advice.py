"""What there is to say beside an answer: of the query, of the index and of the vectors."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from notetui.notices import Notice
from notetui.query.lexer import is_searchable
from notetui.query.tree import Not, Query, Words
from notetui.search.results import SORTS, View
from notetui.search.semantic import knows_only_english
from notetui.store import hnsw, vocabulary
from notetui.store.reader import Snapshot
from notetui.store.text import TextIndex
from notetui.text import analyzer

if TYPE_CHECKING:
    from notetui.search.operators.matching import Matcher


def on_query(typed: str, query: Query, snapshot: Snapshot, matchers: "Sequence[Matcher]") -> list[Notice]:
    """The query is valid, but may not say what was meant, or find all that it should."""
    said = [*_excluded_flags(typed, query, snapshot)]
    if typed.strip() and not is_searchable(typed):
        said.append("The query has no words, and a single mark of punctuation is not indexed.")
    found = [*query.warnings, *(Notice(text, "advice") for text in said)]
    if matchers or ":" in typed:
        from notetui.search.operators.advice import on_filters, on_lookalikes

        found += on_lookalikes(typed, query, snapshot.text)
        found += on_filters(query, snapshot.text, matchers[0]) if matchers else ()
    if snapshot.manifest.analyzer != analyzer.VERSION:
        old = "The index was made with another analyzer and may miss words."
        found.append(Notice(old, "partial", needs_indexing=True))
    return list(dict.fromkeys(found))


def _excluded_flags(typed: str, query: Query, snapshot: Snapshot) -> Iterator[str]:
    """`curl -H` shuts out the note that has `curl -X POST -H`."""
    for node in query.required:
        if isinstance(node, Not) and isinstance(node.child, Words):
            flag = f"-{node.child.text}"
            if flag in typed.split() and snapshot.text.notes.frequency("joints", flag.lower()):
                yield f'{flag} leaves out the notes that have {node.child.text}. To look for the flag, write "{flag}".'


def on_view(view: View, text: TextIndex) -> Iterator[Notice]:
    if view.sort not in SORTS:
        from notetui.search.operators.advice import on_sort

        yield from on_sort(view.sort, text)


def on_vectors(snapshot: Snapshot, model: str, coverage: float) -> Iterator[Notice]:
    if slowness := hnsw.slowness(snapshot.manifest.passages):
        yield slowness
    if snapshot.text.notes.derived(vocabulary.is_mostly_foreign) and knows_only_english(model):
        remedy = "To search them by meaning, run `notetui model use multilingual`."
        yield Notice(f"Most of the notes are not in English, which is all that the model knows. {remedy}", "advice")
    if coverage < 1:
        yield Notice(f"Vectors cover {int(coverage * 100)}% of the passages.", "partial", needs_indexing=True)
