"""Whether a word is a real one, and so no slip."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from notetui.text.languages import ENGLISH


def is_real(word: str, languages: Iterable[str] = ()) -> bool:
    """In English or in one of these languages. `word` is in lower case, with its accents."""
    return any(count(word, language) for language in (ENGLISH, *languages))


def count(word: str, language: str = ENGLISH) -> int:
    """How often a word is said, in the film subtitles that the list was made from."""
    lines, wanted = _word_list(language), word.encode("utf-8", "replace")

    def entry(offset: int) -> list[bytes]:
        """The line `"word": 50,` that holds the offset, split at its quotes."""
        return lines[lines.rfind(b"\n", 0, offset) + 1 : lines.find(b"\n", offset)].split(b'"')

    offsets = range(lines.find(b'"') + 1, lines.rfind(b'"'))
    at = bisect_left(offsets, wanted, key=lambda offset: entry(offset)[1])
    return int(found[-1].strip(b": ,\r")) if at < len(offsets) and (found := entry(offsets[at]))[1] == wanted else 0


@lru_cache(4)
def _word_list(language: str) -> bytes:
    """pyspellchecker's list, as sorted lines of JSON. Loading them would take ten times the time and memory."""
    import gzip
    from importlib.util import find_spec

    package = find_spec("spellchecker")
    assert package and package.origin
    file = Path(package.origin).with_name("resources") / f"{language}.json.gz"
    return gzip.decompress(file.read_bytes()) if language == ENGLISH or file.exists() else b""
