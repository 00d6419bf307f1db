"""The pieces that every part of a query is written with: quotes, lists of values, patterns and `[name:value]`."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct

from notetui.query.tree import COMPARISONS, Node, Property, Regex

QUOTES = '"“”„'
QUOTED = rf"[{QUOTES}](?:[^{QUOTES}]|[{QUOTES}]{{2}})*+"
"""Without the closing quote, which may still be missing."""
OPERATOR = rf"(?:AND|OR|NOT|NEAR(?:/([0-9]{{0,9}}))?)(?![^\s(){QUOTES}])"

_DEFAULT_NEAR = 10
_LISTED = rf"\s*(?:({QUOTED})[{QUOTES}]?|([^,{QUOTES}]+))"
_DOUBLED = rf"([{QUOTES}])[{QUOTES}]"
# A pattern may hold spaces or bare slashes, but not both: that is more likely prose about paths.
SLASHED = r"/(?![\s/])((?:\\.|\[[^\]]*\]|[^\\/])++|(?:\\.|[^\\\s])+?)/(i?)(?![^\s)\]])"
_SPECIAL = frozenset("\\^$[(|+?{")

_NAME = r"\w[\w .-]{0,99}"
_PROPERTY = (
    rf"\[(?P<names>{_NAME}|\({_NAME}\)|[{QUOTES}][^{QUOTES}]{{1,100}}[{QUOTES}])"
    rf"(?::(?!//)(?P<value>(?:(?<![^\s:(])(?:{SLASHED})|{QUOTED}[{QUOTES}]|[^\[\]{QUOTES}]|\[\[[^\[\]]*\]\])*+))?"
    r"\](?![^\s)])"
)
_EXCLUSION = rf"-(?:[^\W\d]|[{QUOTES}(/])"
_QUOTED_VALUE = rf"{QUOTED}[{QUOTES}]"
# Words run on to an operator, and brackets after a word are its own, as in `[film:Dune (1984)]`.
_BARE_VALUE = rf"(?s)(?:\[\[.*?\]\]|(?!\s+(?:(?:AND|OR|NOT)[\s(]|[<>]|{_EXCLUSION}))[^,(){QUOTES}]|\([^()]*\))++|."


class Lexeme(Struct, frozen=True):
    kind: Literal["leaf", "name", "(", ")", "+", "-", "AND", "OR", "NOT", "NEAR"]
    node: Node | None = None
    """Of a leaf. None where there is nothing to it yet, as in `tag:`."""
    distance: int = 0
    name: str = ""
    """What says how to read the next operand, as in `title:(a OR b)` and `line:"a b"`."""


def operator(match: re.Match[str]) -> Lexeme:
    if match[0].startswith("NEAR"):
        return Lexeme("NEAR", distance=int(match[1] or _DEFAULT_NEAR))
    return Lexeme("AND" if match[0] == "AND" else "OR" if match[0] == "OR" else "NOT")


def values(listed: str) -> list[str]:
    """Of `a,"b c"`."""
    found = (
        re.sub(_DOUBLED, r"\1", each[1][1:]) if each[1] else each[2].strip() for each in re.finditer(_LISTED, listed)
    )
    return [value for value in found if value.strip()]


def regex(slashed: re.Match[str], of: str = "") -> Regex:
    return Regex(slashed[1], of, "ignore" if slashed[2] else "smart")


def is_surely_pattern(slashed: re.Match[str]) -> bool:
    """Where a path could stand, `/usr/bin/` is one."""
    return not _SPECIAL.isdisjoint(slashed[1])


def property_lexemes(text: str, at: int, is_property: Callable[[str], bool]) -> tuple[list[Lexeme], int] | None:
    """And where they end; None for mere text. The value may be a query, as in `[status:draft OR "in review"]`."""
    if not (match := re.compile(_PROPERTY).match(text, at)) or match["names"].isdigit():
        return None
    names = [name.strip() for name in match["names"].strip(f"(){QUOTES}").split(" OR ")]
    if match["value"] is None and not any(map(is_property, names)):
        return None
    found: list[Lexeme] = []
    for name in names:
        tests = list(_tests(name, match["value"] or "")) or [Lexeme("leaf", Property(name))]
        opened = sum(each.kind == "(" for each in tests) - sum(each.kind == ")" for each in tests)
        tests = [Lexeme("("), *tests, *[Lexeme(")")] * (1 + opened)]
        if Lexeme("NOT") in tests:  # `[status:-done]` is about notes that have a status
            tests = [Lexeme("leaf", Property(name)), Lexeme("AND"), *tests]
        found += [Lexeme("OR"), *tests]
    return [Lexeme("("), *found[1:], Lexeme(")")], match.end()


def _tests(name: str, text: str) -> Iterator[Lexeme]:
    at = depth = 0
    while at < len(text):
        end = at + 1
        if text[at] == "(" or (text[at] == ")" and depth):
            depth += 1 if text[at] == "(" else -1
            yield Lexeme("(" if text[at] == "(" else ")")
        elif re.compile(_EXCLUSION).match(text, at):
            yield Lexeme("NOT")
        elif text[at] == ",":
            yield Lexeme("OR")
        elif (
            (match := re.compile(OPERATOR).match(text, at))
            and match[0] != text.strip()
            and not match[0].startswith("NEAR")
        ):
            yield operator(match)
            end = match.end()
        elif match := re.compile(SLASHED).match(text, at):
            is_path = "/" in match[1] and not is_surely_pattern(match)
            yield Lexeme("leaf", Property(name, match[0]) if is_path else regex(match, f"[{name}]"))
            end = match.end()
        elif not text[at].isspace() and text[at] != ")":
            test, end = _test(name, text, at)
            yield Lexeme("leaf", test)
        at = end


def _test(name: str, text: str, at: int) -> tuple[Property, int]:
    comparison = next((sign for sign in COMPARISONS if text.startswith(sign, at)), None)
    at = len(text) - len(text[at + len(comparison or "") :].lstrip())
    if quoted := re.compile(_QUOTED_VALUE).match(text, at):
        value = "".join(values(quoted[0]))
        return Property(name, value, comparison or "is") if value else Property(name, "", "empty"), quoted.end()
    if not (bare := re.compile(_BARE_VALUE).match(text, at)):
        return Property(name), at
    value = bare[0].strip()
    is_null = value.lower() == "null"
    return Property(name, "", "empty") if is_null else Property(name, value, comparison or "holds"), bare.end()
