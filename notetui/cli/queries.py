"""How a command takes a query: its words, which may begin with a dash, and the flags that stand for its filters."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import click

from notetui.errors import QueryError
from notetui.query import filter_flag
from notetui.query.filters import DATE_FILTERS
from notetui.search.results import MODES, Request, mode_named
from notetui.search.search import Search

_FILTERS = {
    "tag": "With this tag or topic, or one below it.",
    "kind": "What sort of row: note, observation, relation or task.",
    "type": "The note's own declared type, such as person.",
    "path": "In this file, folder or glob.",
    "platform": "Chats from here, such as claude.",
    "after": "From this day on: 2025-06-01, 7d, last-month.",
    "before": "Before this day.",
    "on": "Dated in this day, week, month or year: 2026-02, monday, last-week.",
    "modified": "Changed since this day: today, 7d.",
}
_LIKE_AN_OPTION = re.compile(r" -(?:[A-Za-z]\d*|\d+)")


class QueryCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`-draft` is a word of the query, not a row of short options. The space hides its sign from click."""
        options = {name: each for each in self.get_params(ctx) for name in each.opts if isinstance(each, click.Option)}
        end = args.index("--") if "--" in args else len(args)
        hidden = []
        for before, word in zip(["", *args], args[:end], strict=False):
            is_value = before in options and not options[before].is_flag
            is_option = word in options or (word.startswith("--") and " " not in word.partition("=")[0])
            hidden.append(
                f" {word}" if word.startswith("-") and word != "-" and not is_value and not is_option else word
            )
        try:
            return super().parse_args(ctx, [*hidden, *args[end:]])
        except click.NoSuchOption as error:
            raise click.UsageError(
                f"{error.format_message()} To search for it, put -- before the query.", ctx
            ) from error


def filter_flags(command: Any) -> Any:
    for name, meaning in reversed(_FILTERS.items()):
        value = "DAY" if name in DATE_FILTERS else name.upper()
        command = click.option(f"--{name}", multiple=True, metavar=value, help=meaning)(command)
    return command


def options(command: Any) -> Any:
    mode = click.option(
        "--mode",
        default="hybrid",
        metavar="|".join(MODES),
        shell_complete=lambda *_: list(MODES),
        help="Default: hybrid.",
    )
    literal = click.option(
        "--literal", is_flag=True, help="The query is plain words: no operators, filters or correction."
    )
    return mode(literal(filter_flags(command)))


def request(words: Sequence[str], given: Mapping[str, Any]) -> Request:
    """By the `options`, or by the `filter_flags` alone."""
    filters = [(name, filter_flag(name, value)) for name in _FILTERS for value in given[name]]
    if empty := next((name for name, typed in filters if not typed), None):
        raise QueryError(f"--{empty} has no value. Give one, or leave it out.")
    query = " ".join(word.removeprefix(" ") if word.startswith(" -") else word for word in words)
    mode, literal = mode_named(given.get("mode", "text")), given.get("literal", False)
    return Request(query, mode, filters=" ".join(typed for _, typed in filters), literal=literal)


def mistaken_options(words: Sequence[str], search: Search, remedy: str) -> list[str]:
    """A warning if there are words that another program would take for options, such as `-n`."""
    found = ", ".join(word.strip() for word in dict.fromkeys(words) if _LIKE_AN_OPTION.fullmatch(word))
    return [f"There is no option {found}, so the query was read as: {search.query}. {remedy}"] if found else []
