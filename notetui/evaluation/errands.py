"""Queries as people type them, drawn from the notes, each with what should come first.

Nothing here uses notetui's analyzer, which would otherwise be marking its own work.
"""

import hashlib
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from notetui.note import Note

KINDS = ("title", "typo", "typos", "starts", "fragment", "sentence", "command")
_EACH = 100
_SLIPPERY = 5
"""The fewest letters of a word that gets a slip."""
_KEYS = "qwertyuiop asdfghjkl zxcvbnm"
_SHORT_TITLE = re.compile(r"[a-z]+(?: [a-z]+){1,3}")
_SEVEN_WORDS = re.compile(r"(?<!\S)[a-z]+(?: [a-z]+){6}(?!\S)")
_BEFORE, _AFTER = re.compile(r"(?<!\S)(?:[A-Za-z]+ ){2}\Z"), re.compile(r"(?: [A-Za-z]+){2}\b")
_FLAG = re.compile(r"-[A-Za-z]+")
_LONGEST_COMMAND = 8

_IDENTIFIERS = 300
_RARE = 0.05
_OPERATORS = ("AND", "OR", "NOT")

_WORD = r"[A-Za-z_][A-Za-z0-9_]*(?:(?:[-./]|::)[A-Za-z0-9_]+)*"
_IN_CODE = re.compile(rf"({_WORD})(?:\(\))?")
_IN_PROSE = re.compile(rf"(?<![\w\\%./-])(?>{_WORD})(?!\w)")
# snake_case, camelCase, a letter and a digit, a file or an attribute, a scope.
_SHAPED = re.compile(r"[A-Za-z0-9]_+[A-Za-z0-9]|[a-z][A-Z]|[A-Za-z][-.]?\d|\w\w\.[a-z]{2}|::")
_URL = re.compile(r"://\S+")
_TOKEN = re.compile(r"[^\W_]+")


class Errand(NamedTuple):
    query: str
    id: str


def drawn(notes: Iterable[Note]) -> dict[str, list[Errand]]:
    """Up to 100 of each kind. The same notes give the same errands."""
    chance = random.Random(1)
    titles: dict[str, str] = {}
    quoted: dict[str, list[Errand]] = {"fragment": [], "sentence": [], "command": []}
    texts = []
    for note in notes:
        titles[note.id] = note.title.lower()
        texts.append(" ".join(note.prose.lower().split()))
        for kind, find in (("fragment", _fragments), ("sentence", _across_links), ("command", _commands)):
            if found := list(islice(find(note), _EACH)):
                quoted[kind].append(Errand(chance.choice(found), note.id))

    def chosen(errands: Iterable[Errand], has_one_answer: Callable[[str], bool] = bool) -> list[Errand]:
        listed = list(errands)
        chance.shuffle(listed)
        return list(islice((each for each in listed if has_one_answer(each.query)), _EACH))

    def is_in_one_note(query: str) -> bool:
        words = query.strip('"').lower()
        return sum(words in text for text in texts) == 1

    def begins_one_title(query: str) -> bool:
        starts = [re.compile(rf"\b{start}").search for start in query.split()]
        return sum(all(start(title) for start in starts) for title in titles.values()) == 1

    uses = Counter(titles.values())
    short = [Errand(title, id) for id, title in titles.items() if uses[title] == 1 and _SHORT_TITLE.fullmatch(title)]
    long = {each: [word for word in each.query.split() if len(word) >= _SLIPPERY] for each in short}
    return {
        "title": chosen(short),
        "typo": chosen(_mistyped(each, [chance.choice(long[each])], chance) for each in short if long[each]),
        "typos": chosen(_mistyped(each, long[each], chance) for each in short if len(long[each]) > 1),
        "starts": chosen((_abridged(each, chance) for each in short if len(long[each]) > 1), begins_one_title),
        **{kind: chosen(errands, is_in_one_note) for kind, errands in quoted.items()},
    }


def _mistyped(errand: Errand, words: list[str], chance: random.Random) -> Errand:
    return errand._replace(query=" ".join(_slip(w, chance) if w in words else w for w in errand.query.split()))


def _slip(word: str, chance: random.Random) -> str:
    """An inner letter left out, typed twice, typed too late, or missed for the key beside it."""
    at = chance.randrange(1, len(word) - 1)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    key = _KEYS.index(letter)
    beside = _KEYS[max(key - 1, 0) : key + 2].replace(letter, "").strip()
    slips = {head + tail, head + letter * 2 + tail, head + tail[0] + letter + tail[1:], head + beside[0] + tail}
    return chance.choice(sorted(slips - {word}))


def _abridged(errand: Errand, chance: random.Random) -> Errand:
    return errand._replace(query=" ".join(w[: chance.randint(3, 4)] for w in errand.query.split() if len(w) > 3))


def _fragments(note: Note) -> Iterator[str]:
    for block in note.blocks:
        if block.kind in ("paragraph", "item", "quote"):
            yield from _SEVEN_WORDS.findall(note.prose, block.start, block.end)


def _across_links(note: Note) -> Iterator[str]:
    prose = note.prose
    for link in note.inlines:
        label = prose[link.start : link.end]
        if link.kind == "link" and label.isascii() and label.replace(" ", "").isalpha():
            before, after = _BEFORE.search(prose[max(link.start - 60, 0) : link.start]), _AFTER.match(prose, link.end)
            if before and after:
                yield f'"{before[0]}{label}{after[0]}"'


def _commands(note: Note) -> Iterator[str]:
    for block in note.blocks:
        for line in note.prose[block.start : block.end].split("\n") if block.kind == "code" else ():
            words = line.strip().removeprefix("$ ").split()
            if len(words) <= _LONGEST_COMMAND and any(map(_FLAG.fullmatch, words[1:])) and words[0][0].islower():
                yield " ".join(words)


def identifiers(notes: Iterable[Note]) -> list[str]:
    """Up to 300 identifiers that have a token in at most 5% of the notes; the same ones on every run."""
    found: dict[str, str] = {}
    holders: Counter[str] = Counter()
    count = 0
    for note in notes:
        count += 1
        holders.update(set(_TOKEN.findall(note.text.lower())))
        for identifier in _identifiers_in(note):
            found[identifier.lower()] = min(identifier, found.get(identifier.lower(), identifier))
    most = max(1, count * _RARE)
    rare = [each for lower, each in found.items() if any(holders[token] <= most for token in _TOKEN.findall(lower))]
    return sorted(rare, key=lambda each: hashlib.sha256(each.encode()).digest())[:_IDENTIFIERS]


def holds(note: Note, identifier: str) -> bool:
    """Whole and in any case: `max_retry` is not held by a note that has only `max_retry_count`."""
    return bool(
        re.search(rf"(?<!\w){re.escape(identifier)}(?!\w)", f"{note.title}\n{note.text}\n{note.prose}", re.IGNORECASE)
    )


def _identifiers_in(note: Note) -> Iterator[str]:
    prose = note.prose
    in_code = (_IN_CODE.fullmatch(prose, each.start, each.end) for each in note.inlines if each.kind == "code")
    shaped = filter(_SHAPED.search, _IN_PROSE.findall(_URL.sub(" ", prose)))
    return (
        each
        for each in (*(match[1] for match in in_code if match), *shaped)
        if 3 <= len(each) <= 60 and each not in _OPERATORS
    )
