"""Markdown as it reads. Every format that is Markdown, or is made into it, comes through here."""

import re
from collections.abc import Iterator
from itertools import islice

from notetui.note import Block, Flow
from notetui.sources import links
from notetui.sources.draft import MAX_MARKS, Draft
from notetui.sources.flows import joined, paragraphs
from notetui.sources.markdown import commonmark, dialect, logseq

_SPEAKER = re.compile(r"^(User|Human|Assistant):(?: |$)", re.MULTILINE)
_MAX_TURNS = 50_000


def flow_of(text: str, path: str = "") -> Flow:
    """`path` is the note's own, from which its links lead."""
    return draft_of(text, path).flow()


def draft_of(text: str, path: str, body: int = 0) -> Draft:
    """The lines before `body` are left empty."""
    # Pasted text, and a Mac's keyboard after `#`, put no-break spaces where markup wants plain ones.
    markdown, line = text[body:].replace("\xa0", " "), text.count("\n", 0, body)
    draft = commonmark.parsed(markdown, path, line)
    if "#+" in draft.prose and (fenced := logseq.with_fences(markdown, draft, line)):
        draft = commonmark.parsed(fenced, path, line)
    dialect.apply(draft, path)
    links.drop_repeated_addresses(draft)
    return draft


def dialogue_flow(text: str, turns: int = _MAX_TURNS) -> Flow:
    """Turns begin with `User:`, `Human:` or `Assistant:`. After that many, such words are only text.

    Each is Markdown by itself, so that a fence left open ends with its turn.
    """
    return joined(_parts(text, turns), "")


def _parts(text: str, turns: int) -> Iterator[Flow]:
    speakers = list(islice(_SPEAKER.finditer(text), turns))
    yield flow_of(text[: speakers[0].start()] if speakers else text)
    room = MAX_MARKS
    for speaker, end in zip(speakers, [*(each.start() for each in speakers[1:]), len(text)], strict=False):
        role = "assistant" if speaker[1] == "Assistant" else "user"
        yield Flow(speaker[0], (Block("speaker", 0, len(speaker[1]) + 1, detail=role),))
        said = text[speaker.end() : end]
        flow = flow_of(said) if room > 0 else Flow(said, tuple(paragraphs(said, most=1)))
        room -= len(flow.blocks) + len(flow.inlines)
        yield flow
