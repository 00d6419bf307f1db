"""What else a typed word may stand for, among the words that the notes have.

Each kind of guess is a generator of alternatives that knows nothing of the others. `lexical/words.py` lists them.
"""

from collections.abc import Callable, Iterable, Sequence
from unicodedata import normalize

from msgspec import Struct

from notetui.query.tree import Query
from notetui.search.lexical.alternatives import Alternative, QueryWord
from notetui.store import vocabulary
from notetui.store.text import TermTable, TextIndex
from notetui.text import languages
from notetui.text.languages import STOP_WORDS

FEW_WORDS = 4
_UNCOMMON = 10


class Asked(Struct, frozen=True):
    text: TextIndex
    notes: TermTable
    query: Query
    words: Sequence[QueryWord]
    """All of the query's, as they were typed."""
    is_short: bool
    """Whether it has few words. In a sentence, a word that many notes have is taken as it stands."""

    synonyms: tuple[tuple[str, ...], ...]

    def is_worth_a_guess(self, word: str) -> bool:
        return self.is_short or self.notes.frequency("words", word) <= _UNCOMMON

    def is_real(self, word: QueryWord) -> bool:
        """Whether a plain word is in the word list of English, or of a language of the notes."""
        written = as_written(word)
        return written in STOP_WORDS or languages.is_real(written, self.notes.derived(vocabulary.languages))


WordGuesser = Callable[[QueryWord, Asked], Iterable[Alternative]]
RunGuesser = Callable[[Sequence[str], Asked], Iterable[tuple[int, int, Alternative]]]
"""Takes folded words that were typed in a row. Gives alternatives for runs of them, each after its start and stop."""


def as_written(word: QueryWord) -> str:
    """A word of one token, in lower case but with its accents."""
    return normalize("NFC", word.source.text.strip()[word.tokens[0].start : word.tokens[0].end]).lower()
