"""Lexemes to a `Query`.

From the tightest binding: a sign, NEAR, NOT, AND, OR, and standing side by side. An operator that lacks an operand
is dropped and an open bracket is closed, since a query is searched while it is being typed.
"""

import re
from collections.abc import Callable, Container, Sequence
from datetime import date
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from notetui.errors import QueryError
from notetui.notices import Notice
from notetui.query.lexer import Lexer, has_token, is_searchable
from notetui.query.syntax import Lexeme
from notetui.query.tree import (
    And,
    Case,
    Cased,
    Field,
    Loose,
    Near,
    Node,
    Not,
    Or,
    Query,
    Regex,
    Scope,
    Within,
    Words,
    walk,
)

MAX_LENGTH = 4000
MAX_DEPTH = 32
MAX_WILDCARDS = 16
MAX_PATTERNS = 16

_SURROGATES = "[\ud800-\udfff]"


class _Clause(Struct, frozen=True):
    node: Node
    plain: bool = False
    """Only ranked, as long as no operator takes it up."""
    first: Words | None = None
    """The word or phrase that it is, if it is one, for NEAR."""


class _Context(Struct, frozen=True):
    """What the names round an operand say of it."""

    field: Field | None = None
    case: Case | None = None
    is_scoped: bool = False


_NO_CONTEXT = _Context()


def parse(
    text: str,
    filters: str = "",
    *,
    literal: bool = False,
    typing: bool = False,
    today: date | None = None,
    flags: Container[int] = (),
    is_property: Callable[[str], bool] = lambda _: False,
) -> Query:
    """`is_property` tells `[status]`, which some note has, from `[sic]`, which is text."""
    if len(text) > MAX_LENGTH:
        raise QueryError(f"The query has {len(text):,} characters, and the limit is {MAX_LENGTH:,}. Shorten it.")
    text, filters = (each if each.isascii() else re.sub(_SURROGATES, "\ufffd", each) for each in (text, filters))
    today = today or date.today()
    lexer = Lexer(text, today, typing=typing, flags=flags, is_property=is_property)
    if literal:
        words = [Words(word) for word in text.split()]
        clauses = [_Clause(word, plain=True) for word in words if is_searchable(word.text)]
        parser = _Parser([])
        parser.ranked = words if clauses else []
    else:
        parser = _Parser(_within_limits(list(lexer)))
        clauses = parser.whole()
    if filters:
        clauses += _Parser(_within_limits(list(Lexer(filters, today, typing=False, is_property=is_property)))).whole()
    required, loose = _divided(clauses)
    if loose and any(words.form == "wildcard" for words in loose.children):
        required, loose = (*required, loose), None
    warnings = (*lexer.warnings, *parser.warnings)
    return Query(required, loose, tuple(parser.ranked), warnings, by_change=typing and not text.strip())


def _within_limits(found: list[Lexeme]) -> list[Lexeme]:
    """Each wildcard reads through the vocabulary, and each pattern through the notes."""
    leaves = {each.node for each in found}
    wildcards = sum(isinstance(node, Words) and node.form == "wildcard" for node in leaves)
    patterns = sum(isinstance(node, Regex) for node in leaves)
    for count, most, what in ((wildcards, MAX_WILDCARDS, "wildcards"), (patterns, MAX_PATTERNS, "patterns")):
        if count > most:
            raise QueryError(f"The query has {count} {what}, and the limit is {most}. Take some out.")
    return found


def _divided(clauses: Sequence[_Clause]) -> tuple[tuple[Node, ...], Loose | None]:
    """What is required of clauses that stand side by side, and their plain words if one of those is needed too."""
    required = tuple(dict.fromkeys(clause.node for clause in clauses if not clause.plain))
    plain = tuple(each for clause in clauses if clause.plain for each in walk(clause.node) if isinstance(each, Words))
    return required, Loose(plain) if plain and not any(map(_needs_a_word, required)) else None


def _needs_a_word(node: Node) -> bool:
    if isinstance(node, And | Or):
        return any(map(_needs_a_word, node.children))
    if isinstance(node, Within):
        return node.child is not None and _needs_a_word(node.child)
    return isinstance(node, Words | Near | Loose | Cased)


class _Parser:
    def __init__(self, found: list[Lexeme]) -> None:
        self._ahead = found[::-1]
        self._depth = 0
        self._negated = False
        self._context = _NO_CONTEXT
        self.ranked: list[Words] = []
        self.warnings: list[Notice] = []

    def whole(self) -> list[_Clause]:
        clauses = self._side_by_side()
        while self._take(")"):
            clauses += self._side_by_side()
        return clauses

    def _next_is(self, *kinds: str) -> bool:
        return bool(self._ahead) and self._ahead[-1].kind in kinds

    def _take(self, *kinds: str) -> Lexeme | None:
        return self._ahead.pop() if self._next_is(*kinds) else None

    def _side_by_side(self) -> list[_Clause]:
        clauses = []
        while (ahead := self._ahead) and ahead[-1].kind != ")":
            # No operator comes between two leaves, so most words are spared the descent.
            is_alone = len(ahead) > 1 and ahead[-1].kind == ahead[-2].kind == "leaf"
            clauses.append(self._operand() if is_alone else self._any())
        return [clause for clause in clauses if clause]

    def _any(self) -> _Clause | None:
        operands = [self._all()]
        while self._take("OR"):
            operands.append(self._all())
        return _joined(Or, operands)

    def _all(self) -> _Clause | None:
        operands = [self._not()]
        while self._take("AND") or self._next_is("NOT"):
            operands.append(self._not())
        return _joined(And, operands)

    def _not(self) -> _Clause | None:
        negated = False
        while self._take("NOT"):
            negated = not negated
        self._negated ^= negated
        clause = self._near()
        self._negated ^= negated
        return _Clause(Not(clause.node)) if clause and negated else clause

    def _near(self) -> _Clause | None:
        left = self._signed()
        joined: list[_Clause | None] = []
        while near := self._take("NEAR"):
            right = self._signed()
            if left and right:
                if left.first and right.first:
                    joined.append(_Clause(Near(left.first, right.first, near.distance)))
                else:
                    self.warnings.append(
                        Notice("NEAR joins words and phrases only, so here it was read as AND.", "advice")
                    )
                    joined.append(_joined(And, [left, right]))
            left = right or left
        return _joined(And, joined) if joined else left

    def _signed(self) -> _Clause | None:
        sign = self._take("+", "-")
        negated = sign is not None and sign.kind == "-"
        self._negated ^= negated
        clause = self._operand()
        self._negated ^= negated
        if clause and sign:
            return _Clause(Not(clause.node)) if negated else replace(clause, plain=False)
        return clause

    def _operand(self) -> _Clause | None:
        if opening := self._take("(", "name"):
            if self._depth == MAX_DEPTH:
                raise QueryError(f"The query is more than {MAX_DEPTH} brackets deep. Take some out.")
            self._depth += 1
            clause = self._named(opening.name) if opening.name else self._group()
            self._depth -= 1
            return clause
        leaf = self._take("leaf")
        node = leaf.node if leaf else None
        if isinstance(node, Words):
            return self._words(node)
        if isinstance(node, Regex):
            of = node.of or ("title" if self._context.field == "title" else "")
            node = replace(node, of=of, case=self._context.case or node.case)
        return _Clause(node) if node else None

    def _words(self, words: Words) -> _Clause:
        context = self._context
        if context.field:
            words = replace(words, field=context.field)
        if self._negated and words.form == "prefix":
            words = replace(words, form="word")
        if context.case == "match" and words.form == "word":  # so that its spelling is left alone too
            words = replace(words, form="phrase")
        if not self._negated:
            self.ranked.append(words)
        if context.case == "match":
            return _Clause(Cased(words))
        is_plain = words.form != "phrase" and context == _NO_CONTEXT
        return _Clause(words, plain=is_plain, first=words if has_token(words.text) else None)

    def _named(self, name: str) -> _Clause | None:
        """The operand after `title:`, `match-case:`, `line:` or the like."""
        outer, is_scope = self._context, False
        if name in ("title", "content"):
            self._context = replace(outer, field=cast(Field, name))
        elif name.endswith("-case"):
            self._context = replace(outer, case=cast(Case, name.removesuffix("-case")))
        else:
            self._context, is_scope = replace(outer, is_scoped=True), True
        clause = self._signed()
        self._context = outer
        if is_scope and (clause or name.startswith("task")):
            return _Clause(Within(cast(Scope, name), clause.node if clause else None))
        return clause

    def _group(self) -> _Clause | None:
        clauses = self._side_by_side()
        self._take(")")
        if len(clauses) == 1:
            return clauses[0]
        required, loose = _divided(clauses)
        if loose and not required:
            return _Clause(loose, plain=True)
        return _joined(And, [_Clause(node) for node in (*required, loose) if node])


def _joined(operator: type[And] | type[Or], operands: Sequence[_Clause | None]) -> _Clause | None:
    present = [clause for clause in operands if clause]
    if len(present) > 1:
        nodes = tuple(dict.fromkeys(clause.node for clause in present))
        return _Clause(operator(nodes) if len(nodes) > 1 else nodes[0])
    return present[0] if present else None
