"""The words that the notes have, in the shapes in which guesses look through them. For `TermTable.derived`."""

from collections import defaultdict

from notetui.store.text import TermTable


def alphabets(word: str) -> set[int]:
    """Those of its letters, roughly. Words are kept apart by that of their first, so that fewer are looked through."""
    return {ord(letter) >> 8 for letter in word}


def by_shape(notes: TermTable) -> dict[tuple[int, int], str]:
    """By alphabet and length, with spaces between: as a string each they would take ten times the memory."""
    found: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for word, _ in notes.terms("words", ""):
        if word.isalpha():
            found[ord(word[0]) >> 8, len(word)].append(word)
    return {shape: " ".join(found[shape]) for shape in sorted(found)}


def foreign_words(notes: TermTable) -> dict[int, str]:
    """Those that are not English, by alphabet. They have a line each, the commonest first."""
    found: defaultdict[int, list[str]] = defaultdict(list)
    for word, _ in notes.terms("foreign", ""):
        found[ord(word[0]) >> 8].append(word)
    return {alphabet: "\n".join([*words, ""]) for alphabet, words in found.items()}


def languages(notes: TermTable) -> dict[str, int]:
    """How many notes are in each language but English, the commonest first."""
    return {term.partition(":")[2]: count for term, count in notes.terms("facets", "language:", live=True)}


def is_mostly_foreign(notes: TermTable) -> bool:
    return 2 * sum(languages(notes).values()) > notes.size
