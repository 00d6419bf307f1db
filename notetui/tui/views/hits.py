"""One hit in a pane, on one to four lines."""

from itertools import islice

from notetui.ranking.results import Hit
from notetui.tui.board import HYBRID, TEXT, VECTOR, Board, Column
from notetui.tui.document import Document
from notetui.tui.views.cells import Cell, Line, fit, joined, painted, spread, width_of

INKS = ("text", "vector", "hybrid")
_SHARES = {"text": ("█", "text"), "vector": ("▒", "vector"), "estimate": ("░", "vector")}


def headline(board: Board, column: Column, pane: int, row: int, grade: int | None, width: int) -> Line:
    """The title and the figures, which are what a narrow pane shows."""
    hit = column.hits[row]
    marks = column.title_marks[row] if column.title_marks else []
    title = painted(hit.title, 0, len(hit.title), [(*mark, "mark") for mark in marks])
    if hit.kind != "note":  # many rows share their note's title
        title = [*_snippet(hit, 4 * width, 1)[0], Cell(f" · {hit.title}", "dim")]
    if grade is not None:
        title.insert(0, Cell("✓ ", "good") if grade else Cell("✗ ", "error"))
    if column.ask.kind == "recent" and width >= 70:
        title = [*fit(title, width // 2), Cell(f"  {hit.path}", "dim")]
    if column.ask.kind == "recent" or not hit.score:
        figures = [Cell(f" {hit.date[:10]}", "dim")] * (width >= 32 or column.ask.kind != "related")
    else:
        is_bm25 = pane == TEXT and column.ask.kind == "rankings"
        figures = [Cell(f" {score_text(hit.score, bm25=is_bm25)}", "dim")]
        if pane == HYBRID and column.ask.kind == "rankings":
            figures += [Cell(" "), *_bar(hit, column, 8 if width >= 44 else 4), _moved(hit, board.columns[TEXT])]
    return spread(title, figures, width)


def details(column: Column, hit: Hit, width: int, count: int) -> list[Line]:
    """The lines below the headline: the snippet, and with room for it what the score is made of."""
    snippet = [[cell._replace(ink=cell.ink or "dim") for cell in line] for line in _snippet(hit, width, 1 + count // 3)]
    if column.ask.kind != "rankings" or not hit.score:
        about = [
            Cell(" ".join(f"#{tag}" for tag in hit.tags) or hit.path * (column.ask.kind != "recent"), "dim accent")
        ]
    else:
        parts = hit.components
        shares = parts.shares if column.page and column.page.mode == "hybrid" else {}
        about = joined(([_figure(name, value, ".2f")] for name, value in shares.items() if value), " + ")
        if column.page and column.page.mode == "text":
            about = joined(
                ([_figure(name, value, ".1f", "text")] for name, value in parts.fields.items() if value), " + "
            )
        elif not about and parts.vector is not None:
            about = joined(
                [[_figure("cosine", parts.vector, ".2f", "vector")], [Cell(hit.heading, "dim")] if hit.heading else []]
            )
    return [*snippet, about][:count]


def score_text(score: float, *, bm25: bool) -> str:
    return f"{score:.1f}" if bm25 and score >= 0.1 else f"{score:.2f}"


def _figure(name: str, value: float, form: str, ink: str = "") -> Cell:
    return Cell(f"{name} {value:{form}}", ink or (name if name in INKS else INKS[HYBRID]))


def _snippet(hit: Hit, width: int, count: int) -> list[Line]:
    """Exactly `count` lines, which begin late enough to hold the first match."""
    text, start = hit.snippet, 0
    if hit.highlights and hit.highlights[0][1] > width * count * 2 // 3:
        first = hit.highlights[0][0]
        start = text.find(" ", max(first - width * count // 4, 0), first) + 1 or first
    lead = "…" * (start > 0)
    text, shift = lead + text[start:], len(lead) - start
    marks = [(left + shift, right + shift, "mark") for left, right in hit.highlights if left >= start]
    starts = [row.start for row in islice(Document(text).rows_from(0, width), count)] if count > 1 else [0]
    ends = [*starts[1:], len(text)]
    lines = [painted(text, at, len(text[:end].rstrip()), marks) for at, end in zip(starts, ends, strict=False)]
    return lines + [[]] * (count - len(lines))


def _bar(hit: Hit, column: Column, width: int) -> Line:
    """Each share's length, where the page's best score fills the bar."""
    best = max(sum(share for share in each.components.shares.values() if share > 0) for each in column.hits)
    cells: Line = []
    reached = 0.0
    for name, share in sorted(hit.components.shares.items(), key=lambda each: (each[0] not in _SHARES, each[0])):
        if share > 0:
            reached += share
            sign, ink = _SHARES.get(name, ("+", INKS[HYBRID]))
            cells.append(Cell(sign * (max(round(reached / best * width), 1) - width_of(cells)), ink))
    return fit(cells, width)


def _moved(hit: Hit, text: Column | None) -> Cell:
    """From its place in the text ranking."""
    if not text or not text.page:
        return Cell("    ")
    rank = text.ranks.get(hit.id)
    if rank is None and (not hit.components.text or len(text.ranks) == text.total):
        return Cell(" new", INKS[VECTOR])
    by = (rank or text.total) - hit.rank
    size = str(abs(by)) if abs(by) < 100 else "↑↑" if by > 0 else "↓↓"
    if by == 0:
        return Cell("   =", "dim")
    return Cell(f"↑{size}".rjust(4), "good") if by > 0 else Cell(f"↓{size}".rjust(4), "dim")
