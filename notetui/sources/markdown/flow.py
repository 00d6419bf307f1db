"""Markdown as it reads: CommonMark, then what Obsidian and Logseq add. Whatever is made into Markdown comes here."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from notetui.note import Aside, Block, Flow, Inline
from notetui.sources import flows, links
from notetui.sources.draft import MAX_MARKS, Draft, Edit, joined, marks_round
from notetui.sources.markdown import commonmark, logseq

_KEYWORD = re.compile(rf"({'|'.join(flows.TASK_KEYWORDS)}) ++(?:\[#[A-C]\] ++)?")
_CALLOUT = re.compile(r"\[!([^\[\]\n\0]{1,60}+)\][-+]?[ \t]*+")
_HIGHLIGHT = re.compile(
    r"(==|\^\^)(?<![=^]..)(?![\s=^])"
    # It may open inside a word, but `a==b and c==d` is no highlight.
    r"(?:(?<![a-zA-Z\d]..)|(?=[^\W\d]{1,100}+(?:\1|[ ,][^\n=^]{0,200}+\1(?![^\s.,;:!?]))))"
    r"((?:[^\n=^]|\n(?!\n)|(?!\1)[=^]){1,2000}+)(?<!\s)\1"
)
# Only the marks go: what a person wrote for themselves is what they search for.
_COMMENT = re.compile(r"(%% ?)(?:[^% ]++|%(?!%)| (?!%%))*+( ?%%)")
_BLOCK_ID = re.compile(r"( ?\^(?<!\S\^)[a-zA-Z\d-]{3,40}+[ \t]*+)(?![^\n])")
_HIDDEN = {
    logseq.BOOKKEEPING: ("::", ":LOGBOOK:", "#+"),
    logseq.EMBED: ("{{embed",),
    _COMMENT: ("%%",),
    _BLOCK_ID: ("^",),
}
"""Patterns whose groups are no part of the prose, each with the signs without which it is not looked for."""
_HEADING_ID = re.compile(r" \{#[\w-]+\}$")
# CommonMark allows no space in an address, but people type one.
_SPACED_LINK = re.compile(r"(!?)\[([^\[\]\n]{0,300}+)\]\(([^()\n\0 ]{1,300}+ [^()\n\0]{1,300}+)\)")
# In a table the bar of `[[Note|label]]` should be escaped, but often is not, and then parts two cells.
_PARTED_LINK = re.compile(r"\[\[([^\[\]\n\t\0]{1,500}+)\t([^\[\]\n\t\0]{1,500}+)\]\]")
_FILE = re.compile(r"\.[a-zA-Z]\w{1,7}(?:#.*)?$")
_MEMORY_LINK = re.compile(r"memory://[^\s\0<>()\[\]\"']{1,500}(?<![.,;:!?])")
# `\w` leaves out emoji, joiners, and the combining marks that decomposed accents and many scripts need.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0eff\u3099\u309a"
_EMOJI = "\u200c\u200d\u20e3\u231a-\u23ff\u25aa-\u27bf\u2b05-\u2b55\ufe0f\U0001f000-\U0001faff\U000e0020-\U000e007f"
_BEFORE = r"\s(*,，（。！？、；：「『」』）\u060c\u061b\u061f"
_TAG = re.compile(rf"#(?<![^{_BEFORE}]#)(?<!\]\(#)(?!\ufe0f)([\w/{_MARKS}{_EMOJI}-]{{1,100}}+)(?![\w(=])")
# Only the long forms: `#b12` and `#d20` are likelier tags than colours.
_COLOUR = re.compile(r"(?=[a-f]*\d)(?:[\da-f]{6}|[\da-f]{8})|(?:([a-f])\1){3,4}", re.IGNORECASE)
_SIGNS = ("#", "^", "==", "%%", "::", ":LOGBOOK:", "](", "[[", "{{", "memory://")
_SPEAKER = re.compile(r"^(User|Human|Assistant):(?: |$)", re.MULTILINE)


def flow_of(text: str, path: str = "") -> Flow:
    """`path` is the note's own, from which its links lead."""
    return draft_of(text, path).flow()


def draft_of(text: str, path: str, line: int = 0) -> Draft:
    """`line` empty lines are put first."""
    # Pasted text, and a Mac's keyboard after `#`, put no-break spaces where markup wants plain ones.
    markdown = text.replace("\xa0", " ")
    draft = commonmark.parsed(markdown, path, line)
    if "#+" in draft.prose and (fenced := logseq.with_fences(markdown, draft, line)):
        draft = commonmark.parsed(fenced, path, line)
    edits = _read_openings(draft)
    if any(map(draft.prose.__contains__, _SIGNS)):
        edits += islice(_read_signs(draft, path), MAX_MARKS)
    if edits:
        draft.edit(edits)
    links.drop_repeated_addresses(draft)
    return draft


def dialogue_draft(text: str, turns: int) -> Draft:
    """Turns begin with `User:`, `Human:` or `Assistant:`. After that many, such words are only text.

    Each is Markdown by itself, so that a fence left open ends with its turn.
    """
    speakers = list(islice(_SPEAKER.finditer(text), turns))
    starts = [*(each.start() for each in speakers), len(text)]
    parts, room = [draft_of(text[: starts[0]], "")] if starts[0] else [], MAX_MARKS
    for speaker, end in zip(speakers, starts[1:], strict=True):
        role, said = "assistant" if speaker[1] == "Assistant" else "user", text[speaker.end() : end]
        turn = draft_of(said, "") if room > 0 else flows.plain_draft(said, most=1)
        room -= len(turn.blocks) + len(turn.inlines)
        parts += [Draft(speaker[0], [Block("speaker", 0, len(speaker[1]) + 1, detail=role)]), turn]
    return joined(parts, "")


def _read_signs(draft: Draft, path: str) -> Iterator[Edit]:
    """Add the inlines that CommonMark does not know. Gives the edits that take out their marks."""
    masked = draft.masked()
    draft.inlines += logseq.bracketed_tags(draft, masked)
    # Basic Memory's address of a note is a link without any brackets.
    bare = (Inline("link", *each.span(), links.address_target(each[0], path)) for each in _MEMORY_LINK.finditer(masked))
    draft.inlines += islice(chain(_tags(masked), bare), MAX_MARKS)
    for pattern, signs in _HIDDEN.items():
        for match in pattern.finditer(masked) if any(map(masked.__contains__, signs)) else ():
            yield from ((*match.span(group + 1), "") for group in range(pattern.groups))
    for match in _HIGHLIGHT.finditer(masked) if "==" in masked or "^^" in masked else ():
        draft.inlines.append(Inline("highlight", *match.span(2)))
        yield from marks_round(match, 2)
    for match in _SPACED_LINK.finditer(masked) if "](" in masked else ():
        if _FILE.search(match[3]):
            links.add(draft, "embed" if match[1] else "link", match.span(2), match[3].strip(), path)
            yield from marks_round(match, 2)
    for match in _PARTED_LINK.finditer(masked):
        links.add(draft, "link", match.span(2), f"[[{match[1]}]]", path)
        yield from marks_round(match, 2)


def _read_openings(draft: Draft) -> list[Edit]:
    """Make of each block what its first words say: a task, or a callout's title and its first paragraph."""
    prose, blocks, edits = draft.prose, [], []
    for block in draft.blocks:
        kind, start, end = block[:3]
        if kind == "item" and (box := flows.CHECKBOX.match(prose, start, end)):
            edits.append((start, box.end(), ""))
            block = block._replace(kind="task", start=box.end(), detail=flows.mark_of(box))
        elif kind == "item" and (keyword := _KEYWORD.match(prose, start, end)):
            block = block._replace(kind="task", start=keyword.end(), detail=keyword[1])
        elif kind == "quote" and (callout := _CALLOUT.match(prose, start, end)):
            edits.append((start, callout.end(), ""))
            draft.asides.append(Aside(start, callout[1]))
            title = block._replace(kind="callout", detail=callout[1].partition("|")[0].lower())
            if (title_end := prose.find("\n", start, end)) < 0:
                block = title
            else:
                blocks.append(title._replace(end=title_end))
                block = block._replace(start=title_end + 1)
        elif kind == "heading" and prose[end - 1] == "}" and (anchor := _HEADING_ID.search(prose, start, end)):
            edits.append((*anchor.span(), ""))
        blocks.append(block)
    draft.blocks = blocks
    return edits


def _tags(masked: str) -> Iterator[Inline]:
    """The tags of a prose whose code and links are masked."""
    for match in _TAG.finditer(masked):
        word = match[1].rstrip("/-")
        if word.strip("/_-") and not word.isdigit() and not _COLOUR.fullmatch(word):
            yield Inline("tag", match.start(), match.start(1) + len(word), word)
