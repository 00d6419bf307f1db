"""What readers of any format do with flows."""

import re
from collections.abc import Iterator
from itertools import islice

from notetui.note import Block, Flow, Section
from notetui.sources.decoding import MAX_LABEL, label
from notetui.sources.draft import MAX_MARKS, Draft, Edit

TASK_KEYWORDS = ("TODO", "DOING", "NOW", "LATER", "NEXT", "WAIT", "WAITING", "HOLD", "DONE", "CANCELED", "CANCELLED")
# A digit is a citation, and one Chinese or Japanese character is a word.
CHECKBOX = re.compile(r"\[([^\d\[\]\n\0\u2e80-\ud7ff])\ufe0f?\](?:[ \t]++|(?![^\n]))")
_ITEM = re.compile(r"^([ \t]*+)(?:([-*+•]|\d{1,3}[.)])[ \t]++|(?=\[[ xX]\] ))", re.MULTILINE)
_WORDS = re.compile(r"\S")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+(?:\n|\Z)|\Z")


def plain_draft(text: str, most: int = MAX_MARKS) -> Draft:
    """A text that has no markup, as at most so many paragraphs."""
    return Draft(text, list(paragraphs(text, 0, most)))


def paragraphs(text: str, start: int = 0, most: int = MAX_MARKS) -> Iterator[Block]:
    """The last that `most` allows, which is at least one, has all that is left."""
    for left in reversed(range(max(most, 1))):
        if not (first := _WORDS.search(text, start)):
            return
        blank = _BLANK_LINE.search(text, first.start()) if left else None
        start = blank.start() if blank else len(text)
        yield Block("paragraph", first.start(), start)


def add_blocks(draft: Draft, start: int, end: int) -> list[Edit]:
    """Add the blocks of a span that no parser reads. Returns the edits that take out their markers."""
    text = draft.prose[start:end]
    edits: list[Edit] = []
    indents: list[int] = []
    block, at = Block("paragraph", 0, 0), 0
    for item in (*islice(_ITEM.finditer(text), max(MAX_MARKS - len(draft.blocks), 0)), None):
        for _, first, last, *_ in paragraphs(
            text[at : item.start() if item else None], 0, MAX_MARKS - len(draft.blocks)
        ):
            draft.blocks.append(block._replace(start=start + at + first, end=start + at + last))
            if block.kind == "paragraph" and text[at + first - 1 : at + first] in ("", "\n"):
                indents.clear()
            block = Block("paragraph", 0, 0)
        if item:
            indent = len(item[1].expandtabs(4))
            indents = [*(each for each in indents if each < indent), indent]
            box = CHECKBOX.match(text, item.end())
            at = (box or item).end()
            block = Block("task" if box else "item", 0, 0, len(indents), 0, mark_of(box) if box else item[2])
            edits.append((start + item.start(), start + at, ""))
    return edits


def mark_of(checkbox: re.Match[str]) -> str:
    return "x" if checkbox[1] == "X" else checkbox[1]


def is_heading(block: Block, is_org: bool) -> bool:
    """Org's headline is one though it is a task. It then has a keyword, where a task in a list has one sign."""
    return block.kind == "heading" or (is_org and block.kind == "task" and len(block.detail) > 1)


def sections_of(flow: Flow | Draft, *, is_org: bool = False) -> tuple[Section, ...]:
    headings = [block for block in flow.blocks if is_heading(block, is_org)][:MAX_MARKS]
    named = ((each.start, words) for each in headings if (words := words_of(each, flow.prose)))
    return tuple(Section(flow.prose.rfind("\n", 0, start) + 1, words) for start, words in named)


def words_of(heading: Block, prose: str) -> str:
    return label(prose[heading.start : min(heading.end, heading.start + 2 * MAX_LABEL)])
