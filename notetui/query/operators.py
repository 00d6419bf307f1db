"""The operators that look at a note's structure, as help and completion show them."""

from typing import NamedTuple


class Operator(NamedTuple):
    name: str
    """As in `FILTER_NAMES`. Empty for one that is written without a name."""
    example: str
    meaning: str


OPERATORS = (
    Operator("task", "task:call", "has a task with that word"),
    Operator("task-todo", 'task-todo:call  task-todo:""', "has an open task with that word; any open task"),
    Operator("task-done", "task-done:call", "has a finished task with that word"),
    Operator("kind", "kind:task", "each task is a row"),
    Operator("line", "line:(a b)", "all the words on one line"),
    Operator("block", "block:(a b)", "all in one paragraph or list item"),
    Operator("section", "section:(a b)", "all under one heading"),
    Operator("file", "file:report", "in the file's name"),
    Operator("match-case", "match-case:Turkey", "in just that case"),
    Operator("ignore-case", "ignore-case:/IKEA|Lidl/", "a pattern in any case"),
    Operator("regex", r'regex:"colou?r"  /\d{3}-\d{4}/', "a line matches the pattern"),
    Operator("links", "links:Note", "links to that note, written or not"),
    Operator("is", "is:empty  is:template  is:untagged", "says nothing but its title; is a template; has no tag"),
    Operator("is", "is:orphan  is:broken  is:duplicate", "no link to or from it; a link to nothing; has a twin"),
    Operator("", "tag:(a OR b)", "a group after any filter's name"),
    Operator("", "[status]  [status:null]", "has the property; has it empty"),
    Operator("", "[status:a OR b]  [status:/re/]", "either value, or words of it; a pattern"),
    Operator("", "[rating:>7]  [due:<=2026-01-31]", "compared as a number or a date"),
    Operator("", "task-todo:[due:<today]", "has an open task that is overdue"),
)
