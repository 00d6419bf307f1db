"""One hit in a pane, on one to three lines. Only the active pane has snippets, marks and all the figures."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from notetui.rendering.rows import wrapped
from notetui.search.results import Hit
from notetui.tui.model.layout import MouseTarget
from notetui.tui.model.panes import HYBRID, TEXT, Listing, Order
from notetui.tui.views import figures
from notetui.tui.views.cells import Cell, Line, fit, inked, marked, selected, spread, width_of

SELECTED, ECHO = "▌", "▸"
# From this many columns on a hit has room for all its figures, and for its folder.
_ROOMY = 44
_ALL_FIGURES = 16
"""The columns that a score, a bar and a move take."""
# No more frames are kept than show, since each holds its search and so a whole snapshot of the index.
_PANES = 3


class Frame(NamedTuple):
    """What all the rows of a pane have in common."""

    listing: Listing
    pane: int
    width: int
    height: int
    """Of one hit."""
    is_active: bool
    ranks: tuple[tuple[int, Order | None], ...] = ()
    """The other panes, where they are shown as columns."""


@lru_cache(_PANES)
def rows_of(frame: Frame) -> Callable[[int, int, str, tuple[Cell, ...]], list[Line]]:
    """Draws a hit. Most are as they were after a key, so they are kept for as long as their frame is."""
    return cache(partial(_lines, frame))


def _lines(frame: Frame, row: int, height: int, edge: str, signs: tuple[Cell, ...]) -> list[Line]:
    """`edge` is the mark of a selection, or a space."""
    hit, digits = frame.listing.hits[row], _digits(frame.listing)
    head, *rest = _body(frame, row, height, list(signs), is_full=hit.is_match or edge == SELECTED)
    margin = Cell(edge if edge == SELECTED else " ", "accent"), Cell(" " * (digits + 1))
    drawn = [
        [Cell(edge, "accent"), Cell(f"{frame.listing.first_rank + row:>{digits}} ", "dim"), *head, Cell(" ")],
        *([*margin, *line, Cell(" ")] for line in rest),
    ]
    if edge == SELECTED:
        drawn = list(map(selected, drawn))
    elif not hit.is_match:
        drawn = [[line[0], *(Cell(cell.text, "dim") for cell in line[1:])] for line in drawn]
    return [inked(line, target=MouseTarget("hit", place=frame.pane, row=row)) for line in drawn]


def _digits(listing: Listing) -> int:
    return len(str(listing.first_rank + len(listing.hits) - 1))


def _room(frame: Frame) -> int:
    return frame.width - _digits(frame.listing) - 3


def _body(frame: Frame, row: int, count: int, signs: Line, *, is_full: bool) -> list[Line]:
    """The title and its figures, and below them the snippet, or in another pane the rest of the title."""
    hit, width = frame.listing.hits[row], _room(frame)
    numbers = [*(figures.rank_in(hit, order) for _, order in frame.ranks), *own_figures(frame)[row]]
    room = width - width_of(numbers)
    title = [*signs, *inked(_title(frame, row, room), "bold" * (frame.is_active and count > 1))]
    if hit.kind != "note":  # its words stand in for the title, which many rows share
        title += [Cell(f" · {hit.title}", "dim")] * (count == 1)
        beneath = [[Cell(" › ".join(filter(None, (hit.title, hit.heading))), "dim")]]
    elif frame.is_active:
        title, lead = _with_folder(frame, row, title, room)
        # Filler with whole snippets would be a grey wall.
        shown = count - 1 if is_full else min(count - 1, count > 2 or bool(frame.ranks) or not frame.listing.matches)
        beneath = _snippet(hit, lead, width, shown) or [lead]
    else:
        first, *more = _broken(hit.title, 0, room - width_of(signs)) if count > 1 else [hit.title]
        title, lead = _with_folder(frame, row, [*signs, Cell(first)], room)
        beneath = [[*lead, *map(Cell, more)]]
    return [spread(title, numbers, width), *(fit(line, width) for line in [*beneath, [], []][: count - 1])]


def _broken(text: str, start: int, width: int) -> list[str]:
    """From `start`: the words that fit one line, and all the rest."""
    second = next(islice(wrapped(text, (start, len(text)), width), 1, None), None)
    end = (second and second[-1].at) or len(text)
    return [text[start:end].rstrip(), text[end:]]


def _with_folder(frame: Frame, row: int, title: Line, room: int) -> tuple[Line, Line]:
    """The title, and what leads its snippet. A folder takes room from them only if it tells namesakes apart."""
    listing, path = frame.listing, frame.listing.hits[row].path
    needed = listing.places[row]
    top = listing.search.text.folders.top(path) if listing.search else ""
    whole = "".join(path.rpartition("/")[:2]) if room >= _ROOMY else ""
    for folder in [needed] if needed else filter(None, (whole, top)):
        if width_of(line := [*title, Cell(f"{' ' * (room >= _ROOMY)} {folder}", "folder")]) <= room:
            return line, []
    if not needed:
        return title, []
    if frame.height > 1:
        return title, [Cell(f"{needed} ", "folder")]
    return [*fit(title, max(room - len(needed) - 1, room // 2)), Cell(f" {needed}", "folder")], []


@lru_cache(_PANES)
def own_figures(frame: Frame) -> list[Line]:
    """For each hit of the page, its figures in columns. Titles come first, but what made an order is never hidden."""
    listing, room = frame.listing, _room(frame) - figures.RANK_WIDTH * len(frame.ranks)
    has_bars = frame.is_active and frame.pane == HYBRID and listing.is_ranked and listing.order_by == "relevance"
    has_scores = (room >= _ROOMY or not has_bars) if frame.is_active else frame.height > 1 and room >= _ROOMY // 2
    columns = [[figures.score(hit, listing) for hit in listing.hits]] * has_scores
    if has_bars:
        size, text = 8 if room >= 64 else 4, listing.orders[TEXT]
        columns.append([figures.bar(hit, listing, size) if hit.is_match else [] for hit in listing.hits])
        if has_scores and not frame.ranks and max(len(hit.title) for hit in listing.hits) + _ALL_FIGURES <= room:
            columns.append([figures.moved(hit, text) if hit.is_match else [] for hit in listing.hits])
    widths = [max(map(width_of, column)) for column in columns]
    return [
        [cell for column, width in zip(columns, widths, strict=True) for cell in spread([], column[row], width)]
        for row in range(len(listing.hits))
    ]


def _title(frame: Frame, row: int, width: int) -> Line:
    listing, hit = frame.listing, frame.listing.hits[row]
    if hit.kind == "note":
        return marked(hit.title, 0, listing.title_marks[row] if listing.title_marks else [], "", "faint-mark")
    start = _opening(hit, width)
    words = [Cell("…" * (start > 0)), *marked(hit.snippet[start:], start, hit.highlights if frame.is_active else [])]
    return [Cell("[x] " if hit.done else "[ ] ", "dim"), *words] if hit.kind == "task" else words


def _snippet(hit: Hit, lead: Line, width: int, count: int) -> list[Line]:
    """At most `count` lines, of which the last may be too long."""
    if not count:
        return []
    start = _opening(hit, width * count - width_of(lead))
    lead = lead + [Cell("…", "dim")] * (start > 0 and hit.snippet[start] != "…")
    first, rest = _broken(hit.snippet, start, width - width_of(lead)) if count > 1 else (hit.snippet[start:], "")
    parts = ((first, start), (rest, len(hit.snippet) - len(rest)))
    head, tail = (marked(text, at, hit.highlights, "dim", "faint-mark") for text, at in parts)
    return [[*lead, *head], tail][:count]


def _opening(hit: Hit, room: int) -> int:
    """Where to begin a snippet that may not fit: so that the most of the query's words show, and then the earliest."""
    text, marks, title = hit.snippet, hit.highlights, hit.title.lower()

    def shown(start: int) -> int:
        """A word that the title lacks says more."""
        words = {text[a:b].lower() for a, b in marks if start <= a and b <= start + room - 2}
        return sum(len(word) * (1 if word in title else 3) for word in words)

    if len(text) <= room:
        return 0
    # Some words before a match say what it is about, and no line need end short.
    leads = ((a, min(a - room // 4, len(text) - room + 1)) for a, _ in marks)
    return max([0, *(text.find(" ", at - 1, a) + 1 or a for a, at in leads if at > 0)], key=shown)
