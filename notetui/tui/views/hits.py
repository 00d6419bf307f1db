"""One hit in a pane, on one to four lines. Its title gets the room first, and its figures what is left."""

from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from notetui.rendering.rows import wrapped
from notetui.search.results import Hit
from notetui.tui.model.layout import Target
from notetui.tui.model.panes import HYBRID, TEXT, Listing, Order
from notetui.tui.views import figures
from notetui.tui.views.cells import Cell, Line, fit, inked, marked, spread, width_of

SELECTED, ECHO = "▌", "▸"
# No figure but the hybrid bar may cut a title shorter than this.
_TITLE_ROOM = 26
# A title that is alone on a line this long is followed by its folder.
_ROOMY = 44


class Frame(NamedTuple):
    """What all the rows of a pane have in common."""

    listing: Listing
    pane: int
    width: int
    height: int
    """Of one hit."""
    ranks: tuple[tuple[int, Order | None], ...] = ()
    """The other panes, where they are shown as columns."""


@lru_cache(256)
def lines(frame: Frame, row: int, edge: Cell, grade: int | None) -> list[Line]:
    """Most rows are as they were after a key, so they are kept. `edge` is the mark of a selection, or a space."""
    digits = _digits(frame.listing)
    head, *rest = _body(frame, row, grade)
    ink = {SELECTED: "selected", ECHO: "bold"}.get(edge.text, "")
    rank = Cell(f"{frame.listing.first_rank + row:>{digits}} ", "" if ink else "dim")
    drawn = [inked([edge, rank, *head, Cell(" ")], ink)]
    margin = [edge if edge.text == SELECTED else Cell(" "), Cell(" " * (digits + 1))]
    drawn += [[*margin, *(map(_undimmed, line) if edge.text == SELECTED else line), Cell(" ")] for line in rest]
    target, weak = Target("hit", place=frame.pane, row=row), " dim" * frame.listing.weak
    return [[Cell(cell.text, cell.ink + weak, target) for cell in line] for line in drawn]


def _undimmed(cell: Cell) -> Cell:
    return cell._replace(ink="") if cell.ink == "dim" else cell


def _digits(listing: Listing) -> int:
    return len(str(listing.first_rank + len(listing.hits) - 1))


def _room(frame: Frame) -> int:
    return frame.width - _digits(frame.listing) - 3


def _body(frame: Frame, row: int, grade: int | None) -> list[Line]:
    """The title and its figures; with room for them, two lines of the snippet and what the score is made of."""
    hit, width, count = frame.listing.hits[row], _room(frame), frame.height
    numbers = [*(figures.rank_in(hit, *each) for each in frame.ranks), *own_figures(frame)[row]]
    room = width - width_of(numbers)
    title = inked(_title(frame, row, grade, room), "bold" * (count > 1))
    if hit.kind == "note":
        title, lead = _with_folder(frame, row, title, room)
        beneath = _snippet(hit, lead, width, min(count - 1, 2))
    else:  # its words stand in for the title, which many rows share
        title += [Cell(f" · {hit.title}", "dim")] * (count == 1)
        beneath = [[Cell(" › ".join(filter(None, (hit.title, hit.heading))), "dim")]]
    beneath = [*beneath, [], []][:2]
    if count > 3:
        tags = [Cell(" ".join(f"#{tag}" for tag in hit.tags), "dim")]
        beneath.append(figures.terms(hit, frame.pane, width) if frame.listing.is_ranked else tags)
    return [spread(title, numbers, width), *(fit(line, width) for line in beneath[: count - 1])]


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


@lru_cache(16)
def own_figures(frame: Frame) -> list[Line]:
    """For each hit of the page, as many of its figures as leave the titles their room."""
    listing, room = frame.listing, _room(frame) - figures.RANK_WIDTH * len(frame.ranks)
    titles = (len(hit.title) + 1 if hit.kind == "note" else _TITLE_ROOM for hit in listing.hits)
    spare = room - min(max(map(sum, zip(titles, map(len, listing.places), strict=True))), _TITLE_ROOM)
    columns = [[figures.score(hit, listing) for hit in listing.hits]]
    if frame.pane == HYBRID and listing.is_ranked:
        columns.append([figures.bar(hit, listing, 8 if room >= 56 else 4) for hit in listing.hits])
        columns += [[figures.moved(hit, listing.orders[TEXT]) for hit in listing.hits]] * (not frame.ranks)
    widths = [max(map(width_of, column)) for column in columns]
    choices = [(0, 1, 2)[: len(columns)], (0, 1), (1,)] if len(columns) > 1 else [(0,), ()]
    kept = next((each for each in choices if sum(widths[n] for n in each) <= spare), choices[-1])
    return [[cell for n in kept for cell in spread([], columns[n][row], widths[n])] for row in range(len(listing.hits))]


def _title(frame: Frame, row: int, grade: int | None, width: int) -> Line:
    listing, hit = frame.listing, frame.listing.hits[row]
    if hit.kind == "note":
        title = marked(hit.title, 0, listing.title_marks[row] if listing.title_marks else [])
    else:
        start = _opening(hit, width)
        title = [Cell("…" * (start > 0)), *marked(hit.snippet[start:], start, hit.highlights)]
    if hit.kind == "task":
        title.insert(0, Cell("[x] ", "good") if hit.done else Cell("[ ] ", "accent"))
    if grade is not None:
        title.insert(0, Cell("✓ ", "good") if grade else Cell("✗ ", "error"))
    return title


def _snippet(hit: Hit, lead: Line, width: int, count: int) -> list[Line]:
    """At most `count` lines, of which the last may be too long."""
    if not count:
        return []
    start = _opening(hit, width * count - width_of(lead))
    lead = lead + [Cell("…", "dim")] * (start > 0 and hit.snippet[start] != "…")
    text, end = hit.snippet, len(hit.snippet)
    if count > 1:
        second = next(islice(wrapped(text, (start, end), width - width_of(lead)), 1, None), None)
        end = (second and second[-1].at) or end
    first, rest = (
        marked(text[a:b].rstrip(), a, hit.highlights, "dim", "faint-mark") for a, b in ((start, end), (end, len(text)))
    )
    return [[*lead, *first], rest][:count]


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
