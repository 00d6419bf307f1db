"""The blocks that are more than wrapped prose: tables, whose columns share the width, and coloured code."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, zip_longest
from typing import TYPE_CHECKING

from notetui.note import Span
from notetui.rendering.rows import InkedText, Styled, lines_in, width_of, wrapped

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# The first that a token's type begins with decides.
_INKS = {
    "Token.Comment": "comment",
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Literal.Number": "number",
    "Token.Literal.String": "string",
    "Token.Name.Builtin": "name",
    "Token.Name.Class": "name",
    "Token.Name.Decorator": "name",
    "Token.Name.Function": "name",
    "Token.Name.Tag": "name",
    "Token.Generic.Prompt": "comment",
    "Token.Generic.Inserted": "good",
    "Token.Generic.Deleted": "error",
}
_BETWEEN = InkedText(" │ ", "rule")
# The columns of a longer table are as wide as its opening needs.
_MEASURED = 20_000
_NARROWEST = 4


def table_rows(text: str, table: Span, piece: Span, width: int) -> Iterator[list[InkedText]]:
    """The rows for a piece of the table."""
    widths = _widths(text, table, width)
    for start, end in lines_in(text, piece):
        cells = text[start:end].split("\t")
        ink = "bold" * (start == table[0] and text.startswith("\n\n", end, table[1]))
        if start == end:
            yield [InkedText("─┼─".join("─" * each for each in widths) or "─" * width, "rule")]
        elif len(cells) > len(widths):
            yield from wrapped(text, (start, end), width, 2, ink)
        else:
            starts = accumulate((len(cell) + 1 for cell in cells), initial=start)
            columns = (
                wrapped(text, (at, at + len(cell)), room, ink=ink)
                for at, cell, room in zip(starts, cells, widths, strict=False)
            )
            for parts in zip_longest(*columns, fillvalue=[]):
                yield [run for cell, room in zip(parts, widths, strict=False) for run in _padded(cell, room)][1:-1]


def _padded(cell: list[InkedText], room: int) -> list[InkedText]:
    return [_BETWEEN, *cell, InkedText(" " * (room - sum(width_of(run.text) for run in cell)))]


def _widths(text: str, table: Span, width: int) -> list[int]:
    """Narrow columns get all they need, and the others share the rest. Empty if there are too many to fit."""
    lines = text[table[0] : min(table[1], table[0] + _MEASURED)].split("\n")
    if (count := max(line.count("\t") for line in lines) + 1) * (_NARROWEST + len(_BETWEEN.text)) > width + 3:
        return []
    columns = zip_longest(*(line.split("\t") for line in lines), fillvalue="")
    widths = [max(2, *map(width_of, cells)) for cells in columns]
    room = width - len(_BETWEEN.text) * (count - 1)
    for done, column in enumerate(sorted(range(count), key=widths.__getitem__)):
        widths[column] = min(widths[column], room // (count - done))
        room -= widths[column]
    return widths


def coloured(text: str, span: Span, language: str) -> list[Styled]:
    """Code in a language that is not named, or not known, has one colour."""
    start, end = span
    if not language or not (lexer := _lexer(language.lower().strip("{}."))):
        return [Styled(start, end, "code")]
    styles, at = [], start
    # Some lexers give wrong offsets, and some pass over a last line that has no end.
    for _, token, word in lexer.get_tokens_unprocessed(text[start:end] + "\n"):
        if ink := _ink(str(token)):
            styles.append(Styled(at, at + len(word), ink))
        at += len(word)
    return styles


@lru_cache
def _ink(token: str) -> str:
    return next((ink for name, ink in _INKS.items() if token.startswith(name)), "")


@lru_cache(64)
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asked for a name that it lacks, Pygments would read every installed package in search of a plug-in.
    is_known = any(language in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
    return get_lexer_by_name(language) if is_known and language not in ("text", "raw") else None
