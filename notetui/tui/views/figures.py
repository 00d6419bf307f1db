"""The numbers of a hit: its score, what that is made of, how far it moved, and its ranks in the other panes."""

from notetui.search.results import Hit, sorted_by
from notetui.tui.model.filters import unlinked
from notetui.tui.model.panes import Listing, Order, blended
from notetui.tui.views.cells import Cell, Line, fit, width_of

RANK_WIDTH = 7
_LONGEST_VALUE = 18
_SIGNS = {"text": ("█", "text"), "vector": ("▒", "vector"), "feedback": ("▒", "vector"), "estimate": ("░", "vector")}


def score_text(score: float, *, bm25: bool) -> str:
    return f"{score:.1f}" if bm25 and score >= 0.1 else f"{score:.2f}"


def date_text(hit: Hit) -> str:
    """A note that states no date has its file's, which a copy or a checkout changes."""
    return f"file {hit.date}" if hit.date_source == "file" else hit.date


def score(hit: Hit, listing: Listing) -> Line:
    """Or what else made the order."""
    if by := sorted_by(listing.order_by):
        value = [Cell(f" {', '.join(map(unlinked, hit.properties.get(by[0], ()))) or '–'}", "dim")]
        return [] if by[0] == "title" else fit(value, min(width_of(value), _LONGEST_VALUE))
    if listing.order_by != "relevance":
        return [Cell(f" {hit.modified if listing.order_by == 'modified' else date_text(hit)}", "dim")]
    if not hit.score and listing.ask.kind == "related":
        return []
    return [Cell(f" {score_text(hit.score, bm25=listing.is_text_only):>4}", "dim")]


def bar(hit: Hit, listing: Listing, width: int) -> Line:
    """The text and vector shares. All other shares, which may dwarf them, are one sign."""
    shares, cells, reached = hit.components.shares, [Cell(" ")], 0.0
    for name, (sign, ink) in _SIGNS.items():
        if (share := shares.get(name, 0)) > 0 and listing.full_bar:
            reached += share
            length = min(max(round(reached / listing.full_bar * width), 1), width)
            cells.append(Cell(sign * (length + 1 - width_of(cells)), f"{ink} dim"))
    rest = hit.score - blended(shares)
    return fit([*cells, Cell("" if abs(rest) < 1e-4 else "+" if rest > 0 else "-", "dim")], width + 2)


def moved(hit: Hit, text: Order) -> Line:
    """From its place in the text ranking."""
    rank = text.ranks.get(hit.id)
    by = (rank or len(text.ranks) + 1) - hit.rank
    if rank is None and (not hit.components.text or text.is_whole):
        return [Cell(" new", "dim")]
    arrow = "↑" if by > 0 else "↓"
    return [Cell((f"{arrow}{abs(by) if abs(by) < 100 else arrow * 2}" if by else "").rjust(4), "dim")]


def rank_in(hit: Hit, order: Order | None) -> Cell:
    """Blank until that ranking has come."""
    rank = order and order.ranks.get(hit.id)
    text = f"#{rank}" if rank else "" if not order else "–" if order.is_whole else f">{len(order.ranks)}"
    return Cell(text.rjust(RANK_WIDTH), "dim")


def score_as_sum(hit: Hit, listing: Listing) -> Line:
    """The text and the vector share come first, in the bar's colours."""
    shares, fields, is_bm25 = hit.components.shares, hit.components.fields, listing.is_text_only
    if is_bm25:
        shares = fields | {name: fields.get(name, 0) + share for name, share in shares.items() if name != "text"}
    terms = [
        [
            Cell(f" {'−' if share < 0 else '+'} ", "dim"),
            Cell(name, _SIGNS.get(name, ("", "dim"))[1]),
            Cell(f" {size}", "dim"),
        ]
        for name, share in sorted(shares.items(), key=lambda each: each[0] not in _SIGNS)
        if float(size := score_text(abs(share), bm25=is_bm25))
    ]
    if len(terms) == 1:
        return terms[0][1:]
    line = [Cell(f"{score_text(hit.score, bm25=is_bm25)} = ", "dim"), *[cell for term in terms for cell in term][1:]]
    return line if terms else []
