"""Which passages fill a budget of characters: the best, without repeats or lists of links."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import islice, takewhile, zip_longest
from operator import itemgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from notetui.errors import QueryError
from notetui.note import Block, Note, Span
from notetui.search.passages.scoring import Scored, scored
from notetui.search.present.excerpts import clipped
from notetui.search.present.sentences import Sentences
from notetui.search.present.snippets import properties_as_read
from notetui.search.results import Verdict, View
from notetui.search.search import Answer, Search
from notetui.text.display import printable, printable_lines

BUDGET, LEAST_BUDGET = 4000, 200
BETWEEN = "\n\n"

_NOTES, _CHARACTERS_A_NOTE, _MOST_NOTES = 10, 400, 200
"""The first notes are read, and more of them for a large budget."""
_WORTHWHILE = 0.5
"""A passage that scores under this share of the best is left out, however much room there is."""
_REPEAT = 0.7
"""The share of a passage's runs of three words that makes it a repeat of those before it."""
_LINKS, _LINKED = 3, 0.6
"""A list of links has at least this many, and this share of its letters is in them."""
_LONGEST_LABEL, _LONGEST_HEADER = 100, 1000

_WORD = re.compile(r"\w+")
_ADDRESS = re.compile(r"https?://\S+")
_BLANK_LINES = re.compile(r"\n\s*\n")


class Passage(Struct, frozen=True):
    id: str
    path: str
    file: str
    title: str
    heading: str | None
    date: str
    start_line: int
    end_line: int
    text: str
    date_source: str

    @property
    def source(self) -> str:
        """The line that it is printed under."""
        # A title that is the file's name has been said.
        title = None if self.path.rpartition("/")[2].rpartition(".")[0] == self.title else self.title
        label = " › ".join(filter(None, (title, self.heading)))
        label = f"{label[:_LONGEST_LABEL]}…" if len(label) > _LONGEST_LABEL else label
        lines = f"{self.start_line}-{self.end_line}" if self.end_line > self.start_line else self.start_line
        date = f"modified {self.date}" if self.date_source == "file" else self.date
        return printable(" · ".join(filter(None, (f"{self.id}:{lines}", label, date))))

    def __str__(self) -> str:
        return f"{self.source}\n{printable_lines(self.text)}"


class Passages(Struct, frozen=True):
    query: str
    verdict: Verdict
    warnings: list[str]
    passages: list[Passage]

    def __str__(self) -> str:
        return BETWEEN.join(map(str, self.passages)) or "Nothing in the notes seems to answer this query."

    def to_dict(self) -> dict[str, Any]:
        """As `passages --json` prints it."""
        return {**asdict(self), "passages": list(map(asdict, self.passages))}


def find_passages(search: Search, view: View, budget: int) -> Passages:
    """Printed with a line feed after them, they take `budget` characters at most."""
    return share_budget([search], view, budget)[0]


def share_budget(searches: Sequence[Search], view: View, budget: int) -> list[Passages]:
    """The searches take turns, each with its best passage that is left, and none is given twice."""
    if budget < LEAST_BUDGET:
        raise QueryError(f"A budget of {budget} characters holds no passage. Give {LEAST_BUDGET} or more.")
    answers = [search.answer(view) for search in searches]
    candidates = [_candidates(search, answer, budget) for search, answer in zip(searches, answers, strict=True)]
    found: list[list[Passage]] = [[] for _ in searches]
    seen: set[tuple[str, ...]] = set()
    room = budget - 1
    for turn, choices in enumerate(zip_longest(*candidates)):
        for n, each in enumerate(choices):
            if each is None:
                continue
            passage = _passage(searches[n], each.note, each.span)
            if not turn and len(str(passage)) > (share := room // sum(map(bool, choices[n:]))):
                passage = _shortened(searches[n], each, passage, share)
            runs = _runs_of_words(passage.text)
            if len(str(passage)) <= room and runs and len(runs & seen) < _REPEAT * len(runs):
                found[n].append(passage)
                seen |= runs
                room -= len(str(passage)) + len(BETWEEN)
    return [
        Passages(search.request.query, answer.ranking.verdict, list(map(str, answer.notices)), own)
        for search, answer, own in zip(searches, answers, found, strict=True)
    ]


def _candidates(search: Search, answer: Answer, budget: int) -> list[Scored]:
    matches = search.matches(answer.view) if answer.ranking.total else ()
    rows = list(islice(matches, min(max(_NOTES, budget // _CHARACTERS_A_NOTE), _MOST_NOTES)))
    found = [each for each in scored(search, answer.view, rows) if not _is_list_of_links(each.note, each.span)]
    return list(takewhile(lambda each: each.score >= _WORTHWHILE * found[0].score, found))


def _passage(search: Search, note: Note, span: Span) -> Passage:
    words = note.prose[span[0] : span[1]]
    start, end = span[1] - len(words.lstrip()), span[0] + len(words.rstrip())
    if words:
        lines, heading = (note.line_at(start), note.line_at(end)), note.heading_at(start)
        text = _table_header(note, start) + _as_read(note, start, end)
    else:
        opening = Sentences(note).following(0)
        head = note.text.split("\n", note.line_at(opening.start) - 1)[:-1] if opening else note.text.split("\n")
        lines, heading = (1, "\n".join(head).rstrip().count("\n") + 1), None
        text = "\n".join(properties_as_read(note))
    file, date = search.text.folders.file_name(note.path), note.date.date().isoformat()
    return Passage(note.id, note.path, file, note.title, heading, date, *lines, text, note.date_source)


def _table_header(note: Note, offset: int) -> str:
    """The first row of the table that the offset lies further down in. Without it the cells mean nothing."""
    at = bisect_right(note.blocks, offset, key=itemgetter(1))
    if not at or (table := note.blocks[at - 1]).kind != "table" or offset >= table.end:
        return ""
    header, is_above, _ = note.prose[table.start : offset].partition("\n")
    return f"{header}\n" if is_above and header.strip() and len(header) <= _LONGEST_HEADER else ""


def _as_read(note: Note, start: int, end: int) -> str:
    """With the signs of its lists, since a task that is done must not read as one that is open."""
    pieces, at = [], start
    for block in note.blocks[slice(*(bisect_left(note.blocks, each, key=itemgetter(1)) for each in (start, end)))]:
        if block.kind in ("item", "task"):
            line = max(note.prose.rfind("\n", at, block.start) + 1, at)
            pieces += [note.prose[at:line], "  " * (block.level - 1), _sign(block)]
            at = line
    return _BLANK_LINES.sub("\n\n", "".join([*pieces, note.prose[at:end]]))


def _sign(block: Block) -> str:
    if block.kind == "task":
        # A keyword such as TODO is in the prose already.
        return f"- [{block.detail}] " if len(block.detail) == 1 else "- "
    return f"{block.detail} " if block.detail[:1].isdigit() else "- "


def _shortened(search: Search, best: Scored, whole: Passage, room: int) -> Passage:
    """Where the budget is too small even for the best passage: its words round the match, with ellipses."""
    note, (start, end) = best.note, best.span
    text = note.prose
    if start == end:
        text, end = whole.text, len(whole.text)
    # Room for the ellipses, and for finishing the last word.
    width = room - len(whole.source) - 36
    if width < LEAST_BUDGET // 5:
        raise QueryError(f"The budget holds little more than the name of {note.id}. Give a larger one.")
    header = _table_header(note, best.marks[-1].start if best.marks else start) if text is note.prose else ""
    header = header if len(header) < width // 2 else ""
    piece = clipped(text, start, end, best.marks, width := width - len(header))
    low, high = piece.start, min(piece.end, piece.start + width + 30)
    part = _passage(search, note, (low, high)) if text is note.prose else whole
    header = header if header == _table_header(note, low) else ""
    return replace(part, heading=whole.heading, text=header + piece.opening + text[low:high].strip() + piece.closing)


def _is_list_of_links(note: Note, span: Span) -> bool:
    first, last = (bisect_left(note.inlines, each, key=itemgetter(1)) for each in span)
    text = note.prose[span[0] : span[1]]
    labels = [note.prose[each.start : each.end] for each in note.inlines[first:last] if each.kind in ("link", "embed")]
    links = [*(label for label in labels if not _ADDRESS.match(label)), *_ADDRESS.findall(text)]
    return len(links) >= _LINKS and _letters("".join(links)) >= _LINKED * _letters(text)


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _runs_of_words(text: str) -> set[tuple[str, ...]]:
    words = _WORD.findall(text.lower()) or text.split()
    return {tuple(words[at : at + 3]) for at in range(max(len(words) - 2, 1))} if words else set()
