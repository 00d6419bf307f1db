"""The three panes side by side, and below them the selected hit's score as a sum."""

from notetui.evaluation.metrics import ndcg
from notetui.ranking.results import MODES
from notetui.tui.board import HYBRID, TEXT, VECTOR, Column
from notetui.tui.messages import Target
from notetui.tui.shape import PANE_FRAME
from notetui.tui.state import State
from notetui.tui.views import hits
from notetui.tui.views.cells import Cell, Line, fit, inked, joined, paragraph, spread, width_of

_NAMES = {"rankings": ("Text", "Vector", "Hybrid"), "related": ("Similar", "Links", "Backlinks"), "recent": ("Notes",)}
_ABOUT = {
    "rankings": ("by words (BM25)", "by meaning (cosine)", ""),
    "related": ("close in meaning", "it links to these", "these link to it"),
}
_LEGEND = [Cell("█", "text"), Cell(" text + ", "dim"), Cell("▒", "vector"), Cell(" vector", "dim")]
# A hybrid row also holds its bar and how far it moved.
_HYBRID_EXTRA = 9


def basis(state: State) -> object:
    """All that `draw` reads."""
    board, survey = state.board, state.news.survey
    selection = (board.shown, board.columns, board.wanted, board.row)
    indexing = (survey and survey.notes, state.news.progress is None)
    return selection, indexing, state.shape, state.browser.grades, state.inspector.explained


def draw(state: State, window: int) -> list[Line]:
    board, shape = state.board, state.shape
    width = window - (shape.reader_width + 1) * shape.beside
    if shape.one_pane or board.shown.kind == "recent":
        drawn = [_pane(state, board.pane, width)]
    else:
        each = (width - 2 - _HYBRID_EXTRA * (board.shown.kind == "rankings")) // 3
        drawn = [_pane(state, pane, size) for pane, size in enumerate((each, each, width - 2 - 2 * each))]
    lines = [joined(parts, "│") for parts in zip(*drawn, strict=True)]
    lines[0], lines[-1] = (joined((pane[y] for pane in drawn), edge) for y, edge in ((0, "┬"), (-1, "┴")))
    lines.append(fit(_summary(state), width))
    if shape.beside:
        edges = ["┬", *"│" * (len(lines) - 3), "┤", "│"]
        return [[*line, Cell(edge, "rule")] for line, edge in zip(lines, edges, strict=True)]
    return lines


def _pane(state: State, pane: int, width: int) -> list[Line]:
    column, height = state.board.columns[pane], state.shape.pane_height - PANE_FRAME
    body = _rows(state, pane, column, width) if column and column.hits else _emptiness(state, pane, column, width)
    body = (body + [[]] * height)[:height]
    lines = [_heading(state, pane, width), _condition(state, pane, width), *body, _foot(state, pane, width)]
    return [inked(fit(line, width), target=Target("pane", place=pane)) for line in lines]


def _heading(state: State, pane: int, width: int) -> Line:
    board = state.board
    column, names, active = board.columns[pane], _NAMES[board.shown.kind], pane == board.pane
    line = [Cell("─", "rule"), Cell(f" {names[pane]} ", f"{hits.INKS[pane]} bold{' cursor' * active}")]
    if active:
        line[1] = line[1]._replace(text=line[1].text.upper())
    if column and not column.error:
        line.append(Cell(f"{' ' * active}{column.total:,} ", "dim"))
    pages: Line = []
    if column and column.pages > 1 and column.hits:
        for word in (" page", ""):
            pages = [Cell(f"{word} {column.ask.page}/{column.pages} ", "" if active else "dim"), Cell("─", "rule")]
            if width_of([*line, *pages]) <= width:
                break
    return spread(line, pages, width, "─")


def _condition(state: State, pane: int, width: int) -> Line:
    """What the ranking is, or what is amiss with it."""
    ask, column = state.board.shown, state.board.columns[pane]
    if ask.kind == "recent":
        return [Cell(f" {'oldest' if ask.search.sort == 'oldest' else 'newest'} first", "dim")]
    about = [Cell(_ABOUT[ask.kind][pane], "dim")] if _ABOUT[ask.kind][pane] else _LEGEND
    faults = _faults(state, pane, column) if column and ask.kind == "rankings" else []
    line = joined([Cell(*fault)] for fault in faults) or about
    figure: Line = []
    if column and column.page and any(state.browser.grades.values()):
        figure = [Cell(f" nDCG {ndcg(list(column.ranks), state.browser.grades):.2f} ", "bold")]
        line = line if faults or width_of([*line, *figure]) < width else []
    return spread([Cell(" "), *line], figure, width)


def _faults(state: State, pane: int, column: Column) -> list[tuple[str, str]]:
    text, faults = state.board.columns[TEXT], []
    if column.error:
        return [] if text and text.error else [("off", "error")]
    if pane == HYBRID and any(warning.startswith("Text ranking only") for warning in column.warnings):
        faults.append(("text only: vectors are off", "warning"))
    elif pane != TEXT and column.page and column.page.vector_coverage < 1:
        faults.append((f"partial: {int(column.page.vector_coverage * 100)}%", "warning"))
    if column.weak:
        faults.insert(0, ("weak" if faults else "weak: no good match", "warning"))
    if pane == HYBRID and column.ask.rerank:
        if not column.reranked:
            faults.append(("reranking…", "accent"))
        elif any(hit.components.rerank is not None for hit in column.hits):
            faults.append(("reranked", "dim"))
        elif column.hits and column.ask.page == 1:
            faults.append(("not reranked", "warning"))
    return faults


def _rows(state: State, pane: int, column: Column, width: int) -> list[Line]:
    board, lines = state.board, []
    first = (column.ask.page - 1) * column.ask.page_size + 1
    digits = len(str(first + len(column.hits) - 1))
    room = width - digits - 3
    grades = state.browser.grades if column.ask.kind == "rankings" else {}
    for row, hit in enumerate(column.hits):
        same = board.hit is not None and hit.id == board.hit.id
        selected = same and pane == board.pane
        edge = Cell("▌" if selected else "▸" if same else " ", f"{hits.INKS[board.pane]} bold")
        rank = Cell(f"{first + row:>{digits}} ", "" if same else "dim")
        head = [edge, rank, *hits.headline(board, column, pane, row, grades.get(hit.id), room), Cell(" ")]
        drawn = [inked(head, "selected" if selected else "bold" if same else "")]
        for detail in hits.details(column, hit, room, state.shape.hit_height - 1) if state.shape.hit_height > 1 else ():
            drawn.append([edge if selected else Cell(" "), Cell(" " * (digits + 1)), *fit(detail, room), Cell(" ")])
        if column.weak:
            drawn = [[cell._replace(ink=f"{cell.ink} dim") for cell in line] for line in drawn]
        lines += [inked(line, target=Target("hit", place=pane, row=row)) for line in drawn]
    return lines


def _emptiness(state: State, pane: int, column: Column | None, width: int) -> list[Line]:
    board, survey = state.board, state.news.survey
    first = board.columns[TEXT]
    if column is None:
        text = "…"
    elif column.error:
        # The reader has room to show an error that stops all three.
        return [] if first and first.error else paragraph(column.error, width, "warning")
    elif column.total:
        text = f"Ends on page {column.pages}."
    elif column.ask.kind == "related":
        text = "None."
    elif not survey or not survey.notes:
        text = "Reading your notes…" if state.news.progress or not survey else "No notes yet."
    elif pane == VECTOR and column.page and not column.page.vector_coverage:
        text = "No vectors yet."
    else:
        text = "Nothing matches" + " these filters" * bool(column.ask.search.filters) + "."
    return paragraph(text, width, "dim")


def _foot(state: State, pane: int, width: int) -> Line:
    """Where the selected note is, if not on this page, and the scores on either side of the page."""
    board = state.board
    column, hit, explained = board.columns[pane], board.hit, state.inspector.explained
    left, right = [Cell("─", "rule")], []
    if not column or not column.page or column.ask.kind != "rankings":
        return fit(left, width, "─")
    if hit and all(each.id != hit.id for each in column.hits):
        rank = column.ranks.get(hit.id)
        if explained and explained.id == hit.id:
            rank = rank or explained.ranks.get(MODES[pane])
        if rank or len(column.ranks) == column.total:
            left.append(Cell(f"▸ #{rank} " if rank else "▸ none ", f"{hits.INKS[board.pane]} bold"))
    page = column.page
    sides = [(page.score_before, "previous_page"), (page.score_after, "next_page")]
    for forms in (("previous ended {}", "next begins {}"), ("‹{}", "{}›")):
        right = [
            Cell(f" {form.format(hits.score_text(score, bm25=pane == TEXT))} ", "dim", Target("action", action))
            for (score, action), form in zip(sides, forms, strict=True)
            if score
        ]
        if width >= 54:
            break
    return spread(left, [*right, Cell("─", "rule")], width, "─")


def _summary(state: State) -> Line:
    hit, explained = state.board.hit, state.inspector.explained
    if not hit:
        return []
    if state.board.shown.kind != "rankings" or not hit.score:
        facts = (hit.date[:10], hit.type, hit.platform, " ".join(f"#{tag}" for tag in hit.tags))
        return [Cell(" " + " · ".join(filter(None, facts)), "dim")]
    if not explained:
        return []
    # The last hit's sum stays, dimmed, for the moment until this one's comes.
    text, target = explained.summary, Target("action", "explain")
    if explained.id != hit.id:
        return [Cell(f" {explained.title}: " if state.inspector.other else " ", "dim"), Cell(text, "dim", target)]
    total, equals, terms = text.partition(" = ")
    parts = [
        [Cell(term, term.split()[0] if term.startswith(("text ", "vector ")) else "")] for term in terms.split(" + ")
    ]
    return inked(
        [Cell(f" {total}", "bold" if equals else ""), Cell(equals, "dim"), *joined(parts, " + ")], target=target
    )
