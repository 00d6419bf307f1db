"""A time in plain words: taking it out of the query's words, and the lift that it gives."""

import re
from datetime import date
from functools import cache

from msgspec.structs import replace

from notetui.query import times
from notetui.query.dates import MONTH_NAMES, MONTHS, Time
from notetui.query.tree import Dated, Loose, Query, Words
from notetui.search.lexical.flags import stand_together
from notetui.search.lexical.names import beginning_with
from notetui.search.lexical.tiers import SENTENCE
from notetui.search.lifts import Lift
from notetui.store.catalogue import Catalogue
from notetui.store.schema import DAY, seconds
from notetui.store.text import TextIndex
from notetui.text import languages
from notetui.text.languages import STOP_WORDS
from notetui.text.tokens import fold, tokens, words_of

# Chosen by the `dated_questions` experiment in benchmark/ranking/README.md.
GAIN = 3.0
MARGIN_DAYS = 7
"""People write things down a few days late, and misremember by as much."""
_JUST_OUTSIDE = 0.5
# No set of judged queries tells these apart. They only keep the order of how sure each sign is.
_CHANGED, _OTHER_YEAR, _NAMES_IT, _SAYS_THE_SAME = 0.7, 0.5, 0.5, 0.05

_WRITING = frozenset(("write", "wrote", "written", "note", "noted", "save", "saved", "jot", "jotted"))
_NO_SUBJECT = frozenset(("note", "notes", "happened", "changed", "edited", "work", "worked", "anything", "everything"))
_WORD = re.compile(r"\w+")


def with_time(query: Query, text: TextIndex, today: date) -> Query:
    """The query, with the time that its plain words say, if they say one."""
    bound = set(query.nodes())
    words = ["\0" if each in bound or _may_go_on(each) else _without_slip(each, text) for each in query.ranked]
    if not (found := times.find(words, today)):
        return query
    # A sentence or a command that was pasted from a note speaks of that note's today.
    said, has_flag = list(tokens(query.meaning)), any(word.startswith("-") for word in words)
    if (len(said) >= SENTENCE or has_flag) and stand_together(said, text.notes):
        return query
    time, phrase = found.time, Words(found.time.words, "phrase")
    rest = [
        each
        for n, each in enumerate(query.ranked)
        if not found.start <= n < found.stop and not (n and words[n - 1].lower() in ("i", "we") and _is(each, _WRITING))
    ]
    if all(each not in bound and _is(each, STOP_WORDS | _NO_SUBJECT) for each in rest):
        # With nothing else to look for, the notes of that time are the answer, beside those that have its words.
        then = (Dated("on", *time.period), Dated("modified", *time.period))
        return replace(query, ranked=(phrase,), loose=None, time=time, also=(*phrases(time), *then))
    # As `last week ton` begins Last Week Tonight.
    if (named := beginning_with(words_of(query.meaning), text.notes, unfinished=True)) and text.notes.count(named):
        return replace(query, time=time)
    loose = Loose(tuple(each for each in rest if each in query.loose.children)) if query.loose else None
    also = phrases(time) if loose else ()
    return replace(query, ranked=tuple(rest), loose=loose, time=time, is_abridged=True, also=also)


def phrases(time: Time) -> tuple[Words, ...]:
    """What a note has that speaks of that time."""
    return tuple(Words(spelling, "phrase") for spelling in dict.fromkeys(time.spellings))


def is_all_of(query: Query) -> bool:
    """Whether a time is all that the query asks for."""
    return bool(query.also) and not query.is_abridged


def _is(words: Words, listed: frozenset[str]) -> bool:
    return listed.issuperset(_WORD.findall(fold(words.text).replace("'", "")) or [words.text])


def _without_slip(words: Words, text: TextIndex) -> str:
    """`Febuary` is February, though no note need have that word for the speller to find."""
    typed = fold(words.text).strip(",.;:!?")
    if words.form != "word" or text.notes.frequency("words", typed) or (meant := times.meant(typed)) == typed:
        return words.text
    return words.text if languages.is_real(typed) else meant


def _may_go_on(words: Words) -> bool:
    """`in mar` is on its way to `in markdown` as often as to `in march`."""
    return words.form == "prefix" and words.text.lower() in MONTHS.keys() - MONTH_NAMES


def lift(query: Query, time: Time, catalogue: Catalogue, holders: list[int]) -> Lift | None:
    """`holders` are the notes that have one of its `phrases`."""
    start, stop = seconds(time.period.first), seconds(time.period.last) + DAY
    nearness = cache(lambda day: _nearness(date.fromordinal(day), time))
    signs = dict.fromkeys(holders, (_SAYS_THE_SAME if time.relative else _NAMES_IT, f"it speaks of {time.words}"))
    changed = _CHANGED, f"it was changed in {time.period}"
    for position, dated in enumerate(catalogue.times):
        sign = nearness(dated // DAY)
        # An export is saved anew for all of its chats.
        if sign < changed and start <= catalogue.modified(position) < stop and not catalogue.suffixes[position]:
            sign = changed
        if sign[0]:
            note = catalogue.row(position)
            signs[note] = max(sign, signs.get(note, sign))
    gains = {note: GAIN * strength for note, (strength, _) in signs.items()}
    alone = is_all_of(query)

    def reason(note: int) -> str:
        return f"= {gains[note]:.2f} × {'the best' if alone else 'its'} score, since {signs[note][1]}"

    return Lift.of_some("time", "best" if alone else "own", gains, reason)


def _nearness(day: date, time: Time) -> tuple[float, str]:
    """From 0 to 1, and why."""
    first, last = time.period
    off = max((first - day).days, (day - last).days)
    if off <= 0:
        return 1.0, f"its date is in {time.period}"
    if time.yearly and (first.month, first.day) <= (day.month, day.day) <= (last.month, last.day):
        return _OTHER_YEAR, "its date is then, in another year"
    if off <= MARGIN_DAYS:
        return _JUST_OUTSIDE * (1 - (off - 1) / MARGIN_DAYS), f"its date is near {time.period}"
    return 0.0, ""
