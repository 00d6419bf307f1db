"""Regular expressions, matched line by line and in linear time by RE2.

RE2's `\\w`, `\\d`, `\\s` and `\\b` know only ASCII. Here they know every script, as they do in ripgrep.
The `regex` package needs no such help, but is 30 times slower on a pattern without literal text, and can backtrack.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, islice
from typing import Any, Literal

import re2

from notetui.errors import QueryError
from notetui.note import Span

_MOST_SPANS = 200
_MEMORY = 32 << 20

_ESCAPE = r"\\(?:[pPxu]\{[^}]*\}|[pP].|x\w\w|u\w{4}|[0-7]{2,3}|.)"
_PIECE = re.compile(
    r"(?P<boundary>\\b\{(?:start|end)[\w-]*\}|\\[bB<>])"
    r"|(?P<group>\((?:\?P?<\w+>|(?!\?)))"
    r"|(?P<count>\{ *(?:[0-9]+ *(?:, *[0-9]* *)?|, *[0-9]* *)\})"
    r"|(?P<syntax>\(\?[\w-]*[:)]|[()|*+?^$]|\\[Az])"
    rf"|(?P<atom>\[\^?+\]?+(?:\[:\^?\w+:\]|\\.|[^\]\\])*+\]|{_ESCAPE}|.)",
    re.DOTALL,
)
_CLASSES = {
    r"\w": r"\pL\pM\p{Nd}\p{Nl}\p{Pc}",
    r"\W": r"\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}\p{No}\pS\pZ\pC",
    r"\d": r"\p{Nd}",
    r"\D": r"\P{Nd}",
    r"\s": r"\s\v\x85\pZ",
    r"\S": r"\pL\pM\pN\pP\pS\p{Cf}\p{Co}\x00-\x08\x0e-\x1f\x7f",
    "[:alpha:]": r"\pL\pM",
    "[:alnum:]": r"\pL\pM\p{Nd}",
    "[:upper:]": r"\p{Lu}",
    "[:lower:]": r"\p{Ll}",
}
_NOT_WORD = "[^" + _CLASSES[r"\w"] + "]"
_SAME = {r"\b{start}": r"\<", r"\b{end}": r"\>", r"\A": "^", r"\z": "$"}
_IN_CELLS = {r"\<": r"(?:^\b)", r"\>": r"(?:\b$)", "^": r"\A", "$": r"\z"}
# RE2 would take each of these, but not as grep or ripgrep does.
_REFUSED = {
    r"\\n|\n|\\x0[aA]": "it must match within one line",
    r"\\[QC]|\\b\{.*|\(\?\w*-\w*m.*": "this is not supported",
    r"\[:\w+:\]": "a named class stands inside brackets of its own, as in [[:digit:]]",
    r"\[.*(?:\w&&|&&[\[\\]|(?:--|~~)(?:\[|\\[A-Za-z])|\[=.=|\[\.\w+\.).*": "sets of characters can't be combined",
}
_FAULTS = {
    "missing )": "this ( is never closed",
    "unexpected )": "this ) closes nothing",
    "missing ]": "this [ is never closed",
    "no argument for repetition operator": "there is nothing before it to repeat",
    "invalid perl operator": "look-ahead, look-behind and unknown flags are not supported",
    "invalid named capture group": "look-behind is not supported, and a group's name must be a word",
    "invalid escape sequence": "back-references and this escape are not supported",
    "invalid repetition size": "a count must rise, and 1,000 is the most",
}


class Pattern:
    def __init__(
        self,
        sources: str | Sequence[str],
        case: Literal["match", "ignore", "smart"],
        *,
        fixed: bool = False,
        words: bool = False,
    ) -> None:
        """Any of the sources. `fixed` takes them as plain text; `words` allows no letter or digit beside a match."""
        sources = [sources] if isinstance(sources, str) else sources
        self.source = "\n".join(sources)
        self._choices = [_pieces(source, fixed=fixed) for source in sources]
        self._words = words
        pieces = list(chain(*self._choices))
        capitals = (re.sub(_ESCAPE, "", piece) for kind, piece in pieces if kind == "atom")
        self._match_case = case == "match" or (case == "smart" and any(each != each.lower() for each in capitals))
        boundaries = {piece for kind, piece in pieces if kind == "boundary"}
        self._has_boundary, self._has_side = bool(boundaries), bool(boundaries & _IN_CELLS.keys())
        self._in_ascii = self._compiled(self._spelt())
        """It takes the start or the end of a word for either, and knows no word boundaries outside ASCII."""

    def lines(self, data: bytes) -> Iterator[int]:
        """The lines that match, counted from 0. `data` is UTF-8, and each line ends in a line feed."""
        number = at = 0
        while line := self.next_line(data, at):
            number += data.count(b"\n", at, line[0])
            yield number
            number, at = number + 1, line[1] + 1

    def among(self, texts: Sequence[str], most: int | None = None) -> list[int]:
        """Which of the texts match, each taken as one line."""
        joined = "\n".join([*texts, ""])
        if joined.count("\n") > len(texts):
            return self.among([text.replace("\n", " ") for text in texts], most)
        return list(islice(self.lines(joined.encode("utf-8", "surrogatepass")), most))

    def spans(self, line: str) -> list[Span]:
        """What the pattern matches in one line, in characters."""
        line = line.encode("utf-8", "replace").decode()
        found = _spans(self._in_ascii, line)
        if self._has_side or (self._has_boundary and not line.isascii()):
            found = ((start // 4, end // 4) for start, end in _spans(self._for_cells, _in_cells(line)))
        return [(start, end) for start, end in islice(found, _MOST_SPANS) if start < end]

    def spans_in_lines(self, text: str) -> Iterator[Span]:
        lines = text.split("\n")
        starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        for n in self.among(lines, _MOST_SPANS):
            yield from ((starts[n] + start, starts[n] + end) for start, end in self.spans(lines[n]))

    def next_line(self, data: bytes, at: int) -> Span | None:
        """The first line that matches, from the one that starts at `at`."""
        if not self._has_boundary:
            return _line_of(self._in_ascii, data, at)
        # Each of two quick searches skips the lines that the other would stop at in vain.
        while (near := _line_of(self._without_boundaries, data, at)) and (
            line := _line_of(self._in_ascii_or_not, data, near[0])
        ):
            text = data[line[0] : line[1]]
            if (text.isascii() and not self._has_side) or (line == near and self._matches(text)):
                return line
            at = line[1] + 1 if line == near else line[0]
        return None

    def _matches(self, line: bytes) -> bool:
        found = None if self._has_side else self._in_ascii.search(line)
        if found and line[max(found.start() - 1, 0) : found.end() + 1].isascii():
            return True
        return bool(self._for_cells.search(_in_cells(line.decode("utf-8", "replace")).encode()))

    @cached_property
    def _without_boundaries(self) -> Any:
        return self._compiled(self._spelt(boundary=lambda _: "(?:)"))

    @cached_property
    def _in_ascii_or_not(self) -> Any:
        return self._compiled(rf"{self._spelt()}|(?-i:[^\x00-\x7f])")

    @cached_property
    def _for_cells(self) -> Any:
        def zero_width(piece: str) -> str:
            return _IN_CELLS.get(piece, piece)

        spelt = self._spelt(lambda atom: rf"(?:[0\n]{atom},[1\n])", zero_width, zero_width)
        return self._compiled(spelt, in_lines=False)

    def _spelt(
        self,
        atom: Callable[[str], str] = str,
        boundary: Callable[[str], str] = lambda piece: r"\b" if piece in _IN_CELLS else piece,
        syntax: Callable[[str], str] = str,
    ) -> str:
        """For RE2. Its only group, if it has one, is the match without the characters beside it."""

        def in_any_form(piece: str) -> str:
            parts = unicodedata.normalize("NFD", piece) if len(piece) == 1 else piece
            return atom(_in_unicode(piece)) if parts == piece else f"(?:{atom(piece)}|{''.join(map(atom, parts))})"

        how: dict[str, Callable[[str], str]] = {"atom": in_any_form, "boundary": boundary, "group": lambda _: "(?:"}
        choices = ("".join(how.get(kind, syntax)(piece) for kind, piece in each) for each in self._choices)
        whole = "|".join(f"(?:{each})" for each in choices)
        other = atom(_NOT_WORD)
        return f"(?:{syntax('^')}|{other})({whole})(?:{syntax('$')}|{other})" if self._words else f"(?:{whole})"

    def _compiled(self, expression: str, *, in_lines: bool = True) -> Any:
        try:
            return _for_re2(f"(?m){expression}", case_sensitive=self._match_case, never_nl=in_lines)
        except re2.error as error:
            raise QueryError(f"The pattern {self.source} is too large. Make it simpler, or repeat less.") from error


compiled = lru_cache(32)(Pattern)


def _for_re2(expression: str, **settings: bool) -> Any:
    options = re2.Options()
    for name, value in {"log_errors": False, "max_mem": _MEMORY, **settings}.items():
        setattr(options, name, value)
    return re2.compile(expression.encode("utf-8", "replace"), options)


def _pieces(source: str, *, fixed: bool) -> list[tuple[str, str]]:
    """Each with its kind, and in one spelling. Raises if the source is wrong."""
    if fixed and "\n" not in source:
        return [("atom", re2.escape(each.encode("utf-8", "replace").decode())) for each in source]

    def wrong(at: int, why: str) -> QueryError:
        return QueryError(f"The pattern {source} is wrong at character {at + 1}: {why}.")

    pieces, opened, unpaired = [], list[int](), []
    for match in _PIECE.finditer(source):
        kind, piece = str(match.lastgroup), _SAME.get(match[0], match[0])
        if why := next((why for shape, why in _REFUSED.items() if re.fullmatch(shape, piece)), None):
            raise wrong(match.start(), why)
        if kind == "count":  # RE2 takes any other spelling of one for text
            least, comma, most = (each.strip() for each in piece[1:-1].partition(","))
            piece = f"{{{_count(least or '0')}{comma}{most and _count(most)}}}"
        elif piece == ")":
            opened.pop() if opened else unpaired.append(match.start())
        elif piece[0] == "(" and piece[-1] != ")":
            opened.append(match.start())
        pieces.append((kind, piece))
    try:
        _for_re2("".join(re.sub(_ESCAPE, _code_point, piece) for _, piece in pieces))
    except re2.error as error:
        fault, _, part = error.args[0].decode("utf-8", "replace").partition(": ")
        at = [*unpaired, *opened, 0][0] if fault.endswith(")") else max(source.find(part), 0)
        raise wrong(at, _FAULTS.get(fault, fault)) from error
    return pieces


def _count(digits: str) -> str:
    return digits.lstrip("0")[:5] or "0"


def _line_of(expression: Any, data: bytes, at: int) -> Span | None:
    found = expression.search(data, at)
    if found is None or (start := found.start()) == len(data):
        return None
    return data.rfind(b"\n", 0, start) + 1, data.index(b"\n", start)


def _spans(expression: Any, text: str) -> Iterator[Span]:
    at = 0
    while at <= len(text) and (found := expression.search(text, at)):
        start, end = found.span(expression.groups)
        yield start, end
        at = max(end, at + 1)


def _code_point(escape: re.Match[str]) -> str:
    return rf"\x{{{escape[0][2:].strip('{}')}}}" if escape[0].startswith(r"\u") else escape[0]


def _in_unicode(atom: str) -> str:
    if len(atom) == 2 and atom in _CLASSES:
        return f"[{'^' * atom.isupper()}{_CLASSES[atom.lower()]}]"
    return re.sub(rf"{_ESCAPE}|\[:\w+:\]", lambda escape: _CLASSES.get(escape[0]) or _code_point(escape), atom)


def _in_cells(line: str) -> str:
    """Each character between digits if it is part of a word, and else between line feeds.

    There RE2's `\\b` is right, and its `^` and `$` tell the start of a word from its end. The comma keeps them in step.
    """
    return "".join(map(_cell, line))


@lru_cache(8192)
def _cell(character: str) -> str:
    category = unicodedata.category(character)
    return f"0{character},1" if category[0] in "LM" or category in ("Nd", "Nl", "Pc") else f"\n{character},\n"
