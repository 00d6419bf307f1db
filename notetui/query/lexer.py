"""Query text to lexemes. Whatever is no operator or filter is a word, so ordinary text is never an error."""

import re
from collections.abc import Callable, Container, Iterator
from datetime import date

from notetui.errors import QueryError
from notetui.notices import Notice
from notetui.query import syntax
from notetui.query.filters import PREFIXES, TAKE_PATTERNS, VALUED, filter_node
from notetui.query.syntax import OPERATOR, QUOTED, SLASHED, Lexeme
from notetui.query.syntax import QUOTES as _Q
from notetui.query.tree import STATES, Node, Regex, Words
from notetui.text.tokens import symbols, tokens

_VALUE_LIST = rf"(?:{QUOTED}[{_Q}]?|(?:\[\[[^\[\]]*\]\]|[^\s,(){_Q}]|\([^\s()]*\))++|,)*"
# Brackets that close inside a word belong to it, as in `print(x)`.
_WORD = rf"(?:[^\s(){_Q}]|(?<=\w)\([^\s(){_Q}]*\))++"
_PLAIN_WORD = r"(?!AND|OR|NOT|NEAR)([^\W_][\w.,'?/-]*+)(?: |\Z)"
"""No operator or filter can be one, so none is looked for."""
_EMOJI = "\u2600-\u27bf\u2b50\U0001f000-\U0001faff"
_SIGN = rf"[-+](?=[\w{_Q}(#\[*.$@/{_EMOJI}])"
_PREFIX = rf"(?i)({'|'.join(PREFIXES)}):(?![\s:]|//)"
_FILTER = rf"(?i)({'|'.join(VALUED)}):(?![\s:]|/[:/])"
# Notes use these as labels, so with nothing after them they are text, as they are before a space.
_LABEL = r"(?i)(?:task|line|block|section|file|regex|links|on|date|modified):\Z"
_STATE = r"(?i)is:(?![(\"])(\w*)"
# But in `path:(old)/notes` the brackets are part of a name.
_GROUP = r"\((?![^\s()]*\)[^\s)])"
_TAG = r"#((?=[\w/-]*[^\W\d])[^\s()#.:;!?\"“”„]+)(?![^\s)])"
_PHRASE = rf"[{_Q}]((?:\\[{_Q}]|[^{_Q}])*)[{_Q}]"
_QUOTED_PATTERN = rf"[{_Q}]((?:\\.|[{_Q}]{{2}}|[^{_Q}])*+)([{_Q}]?)"
_ONE_PART = r"/[^\s/\\]+/(?![^\s)])"
_NAMED_BY_PATTERN = r"\[/[^/]{1,100}/[\]:]"
_UNCLOSED = r"/(?:\\.|\[[^\]]*\]|[^\\/\[\s])*+(?:\[[^\]\s]*)?\Z"
_BRACKETS = r"\\.|\[[^\]]*\]|[()]"


class Lexer:
    def __init__(
        self,
        text: str,
        today: date,
        *,
        typing: bool,
        flags: Container[int] = (),
        is_property: Callable[[str], bool] = lambda _: False,
    ) -> None:
        """`flags` are the offsets of signs and names that belong to their words, as in `rm -rf` and `on:click`."""
        self._text = text
        self._today = today
        self._typing = typing
        self._flags = flags
        self._is_property = is_property
        self._at = 0
        self._groups = [""]
        """For each open bracket, the filter whose values it holds, as in `tag:(a OR b)`."""
        self._after_name = -1
        self.warnings: list[Notice] = []

    def __iter__(self) -> Iterator[Lexeme]:
        text = self._text
        while (at := self._at) < len(text):
            if not self._groups[-1] and (plain := self._take(_PLAIN_WORD)):
                yield Lexeme("leaf", self._plain(plain[1]))
                continue
            before = text[at - 1 : at]
            starts_operand = not before.strip() or before == "(" or at == self._after_name
            if text[at].isspace():
                self._at += 1
            elif text[at] == "(":
                yield self._open(self._groups[-1])
            elif text[at] == ")":
                self._groups = self._groups[:-1] or [""]
                self._at += 1
                yield Lexeme(")")
            elif before not in ("-", "+", ":") and (operator := self._take(OPERATOR)):
                yield syntax.operator(operator)
            elif starts_operand and at not in self._flags and self._take(_SIGN):
                yield Lexeme("+" if text[at] == "+" else "-")
            else:
                yield from self._operand()

    def _warn(self, words: str) -> None:
        self.warnings.append(Notice(words, "advice"))

    def _sees(self, pattern: str) -> re.Match[str] | None:
        """Most queries need only one of the patterns, and compiling them all takes longer than a search."""
        return re.compile(pattern).match(self._text, self._at)

    def _take(self, pattern: str) -> re.Match[str] | None:
        if match := self._sees(pattern):
            self._at = match.end()
        return match

    @property
    def _is_unfinished(self) -> bool:
        """Whether what was just read may still be being typed."""
        return self._typing and self._at == len(self._text)

    def _open(self, filter: str) -> Lexeme:
        self._groups.append(filter)
        self._at += 1
        return Lexeme("(")

    def _operand(self) -> Iterator[Lexeme]:
        if self._only_looks_like_a_filter():
            yield Lexeme("leaf", self._words())
        elif named := self._take(_PREFIX):
            self._after_name, name = self._at, named[1].lower()
            yield Lexeme("name", name=name)
            # `task-todo:/./` is a pattern, though `/./` alone is not.
            if name not in ("title", "content") and self._sees(_ONE_PART):
                yield Lexeme("leaf", self._slashed("", surely=False))
        elif self._at not in self._flags and (named := self._take(_FILTER)):
            name = named[1].lower()
            is_group = self._sees(_GROUP) and (name != "regex" or " " in self._to_bracket())
            yield self._open(name) if is_group else Lexeme("leaf", self._value(name))
        elif self._groups[-1]:
            yield Lexeme("leaf", self._value(self._groups[-1]))
        elif tag := self._take(_TAG):
            yield Lexeme("leaf", filter_node("tag", syntax.values(tag[1]), self._today, unfinished=False))
        elif found := syntax.property_lexemes(self._text, self._at, self._is_property):
            lexemes, self._at = found
            yield from lexemes
        else:
            if self._sees(_NAMED_BY_PATTERN):
                self._warn("A property's name can't be a pattern, so those brackets were read as text.")
            is_open_quote = self._text[self._at] in _Q and not self._sees(_PHRASE)
            node = self._slashed("", surely=True) or self._words()
            if node or not is_open_quote:
                yield Lexeme("leaf", node)

    def _only_looks_like_a_filter(self) -> bool:
        if state := self._sees(_STATE):
            value, goes_on = state[1].lower().removesuffix("s"), self._typing and state.end() == len(self._text)
            return not any(each.startswith(value) if goes_on else each == value for each in STATES)
        return not self._typing and bool(self._sees(_LABEL))

    def _to_bracket(self) -> str:
        return self._text[self._at :].partition(")")[0]

    def _value(self, name: str) -> Node | None:
        if name == "regex":
            return self._slashed("", surely=False) or self._pattern()
        if name in TAKE_PATTERNS and (regex := self._slashed(TAKE_PATTERNS[name], surely=name == "path")):
            return regex
        listed = self._take(_VALUE_LIST)
        values = syntax.values(listed[0] if listed else "")
        return filter_node(name, values, self._today, unfinished=self._is_unfinished)

    def _slashed(self, of: str, *, surely: bool) -> Regex | None:
        """`surely` is for places where a path could stand."""
        if not (match := self._sees(SLASHED)):
            return None
        if self._typing and self._take(_UNCLOSED):  # the slash in `/[^/` does not end it
            return None
        if not surely or syntax.is_surely_pattern(match):
            self._at = match.end()
            return syntax.regex(match, of)
        if not of and "/" not in match[1]:
            self._warn(f'{match[0]} was read as text. To make it a pattern, write regex:"{match[1]}".')
        return None

    def _pattern(self) -> Regex | None:
        """What follows `regex:`. While it is half typed and not yet valid, there is none."""
        if quoted := self._take(_QUOTED_PATTERN):
            source, is_closed = re.sub(rf'\\?([{_Q}])(?:(?<!\\")[{_Q}])?', r"\1", quoted[1]), bool(quoted[2])
        else:
            source, is_closed = _balanced(self._text, self._at), False
            self._at += len(source)
        if source and self._is_unfinished and not is_closed:
            from notetui.text.patterns import compiled

            try:
                compiled(source, "smart")
            except QueryError:
                return None
        return Regex(source) if source else None

    def _words(self) -> Words | None:
        if phrase := self._take(_PHRASE):
            text = " ".join(re.sub(rf"\\(?=[{_Q}])", "", phrase[1]).split())
            return Words(text, "phrase") if is_searchable(text) else None
        self._at += self._text.startswith(tuple(_Q), self._at)  # a quote that is still open
        if not (word := self._take(_WORD)):
            return None
        text = word[0]
        if not has_token(text):
            return Words(text) if symbols(text) else None
        if "*" in text and not (text.startswith("**") and text.endswith("**")):
            return Words(text, "wildcard")
        return self._plain(text)

    def _plain(self, text: str) -> Words:
        return Words(text, "prefix" if self._is_unfinished and self._text[-1].isalnum() else "word")


def _balanced(text: str, at: int) -> str:
    """The text up to a space, or to a bracket that was opened before it."""
    run, depth = text[at:].split(None, 1)[0] if text[at:] else "", 0
    for bracket in re.finditer(_BRACKETS, run):
        depth += {"(": 1, ")": -1}.get(bracket[0], 0)
        if depth < 0:
            return run[: bracket.start()]
    return run


def is_searchable(text: str) -> bool:
    return has_token(text) or bool(symbols(text))


def has_token(text: str) -> bool:
    return (text.isascii() and text[:1].isalnum()) or next(tokens(text), None) is not None
