"""Saying what was guessed, and which words no note has."""

from collections.abc import Iterator

from notetui.notices import Notice
from notetui.query.tree import Query
from notetui.search.lexical.reading import Reading
from notetui.search.lexical.words import QueryWords

_SHOWN = 2
_MOST_NAMED = 5


def understood(query: Query, words: QueryWords) -> str:
    """How the query was read, in one line."""
    readings = _distinct(words)
    flags = [each.words.text for each in readings if each.is_flag and not each.words.text.startswith("--")]
    guesses = [f"{each.words.text} as {', '.join(found)}" for each in readings if (found := list(_taken_for(each)))]
    if words.name.fits and not any(each.meant for each in readings):
        guesses.append(f"the name {' '.join(words.name.fits[0].meant)}")
    said = [f"{' and '.join(flags)} as {'a flag' if len(flags) == 1 else 'flags'}"] if flags else []
    return " · ".join([str(query), *([f"taking {'; '.join([*said, *guesses])}"] if said or guesses else [])])


def notices(words: QueryWords) -> list[Notice]:
    found, lacking = [], []
    for reading in _distinct(words):
        typed = reading.words.text
        if reading.corrected:
            looked_for = repr(reading.tokens[0].word)
            why = f"No note has {typed!r}" if reading.is_unknown else f"{typed!r} looks like a slip"
            found.append(Notice(f"{why}, so the text ranking looked for {looked_for}.", "guess"))
        elif not reading.is_unknown or reading.guesses or (reading.words.form == "prefix" and reading.expansions):
            continue
        elif reading.expansions or reading.meant:
            longer = reading.meant or reading.expansions[0]
            found.append(Notice(f"No note has {typed!r}, so it was taken to begin {longer!r}.", "guess"))
        elif reading.words not in words.optional:
            lacking.append(repr(typed.strip("?!,;:.") or typed))
    if lacking:
        more = f" or {len(lacking) - _MOST_NAMED} more of the words" if len(lacking) > _MOST_NAMED else ""
        found.append(Notice(f"No note has {' or '.join(lacking[:_MOST_NAMED])}{more}.", "guess"))
    return found


def _distinct(words: QueryWords) -> list[Reading]:
    return list({reading.words: reading for reading in words.ranked}.values())


def _taken_for(reading: Reading) -> Iterator[str]:
    found = [reading.tokens[0].word] if reading.corrected else [reading.meant] if reading.meant else []
    if not found and reading.words.form == "word":
        found += reading.expansions[: _SHOWN + 1]
    found = list(dict.fromkeys([*found, *(" ".join(guess.words) for guess in reading.guesses if guess.among != "cut")]))
    yield from found[:_SHOWN]
    if len(found) > _SHOWN:
        yield "…"
