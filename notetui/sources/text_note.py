"""From a draft and its properties to a note, in any format that people write by hand."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Literal

from notetui.note import Block, Item, Note, is_logseq_page
from notetui.sources import links
from notetui.sources.dates import dated
from notetui.sources.decoding import MAX_LABEL, label, readable, text_of
from notetui.sources.draft import Draft, Edit, marks_round
from notetui.sources.flows import add_blocks, is_heading, sections_of, words_of
from notetui.sources.markdown import front_matter, logseq
from notetui.sources.metadata import MAX_ITEMS, MAX_TAGS, Metadata, distinct, is_placeholder, name_title, tags_of
from notetui.sources.source import Source
from notetui.text.tokens import fold

_WORD = re.compile(r"[^\W_]+")
_OPENS_PARAGRAPH = r"(?<![^\n])(?<![^\n]\n)"
_UNDERLINED = re.compile(rf"{_OPENS_PARAGRAPH}(\w.{{0,200}}+)\n(?:={{3,}}+|-{{3,}}+) *+$", re.MULTILINE)
_ANY_HEADING = re.compile(rf"{_UNDERLINED.pattern}|{_OPENS_PARAGRAPH}#{{1,6}} ++(\S.*+)", re.MULTILINE)


def text_note(
    source: Source,
    text: str,
    draft: Draft,
    metadata: Metadata,
    format: Literal["markdown", "org", "text"],
    items: Sequence[Item] = (),
) -> Note:
    warn_if_partial(draft, source)
    stem, is_org = source.stem, format == "org"
    inline_tags = [tag.target for tag in sorted(draft.inlines, key=lambda each: each.start) if tag.kind == "tag"]
    targets = [*(item.target or "" for item in items), *map(links.note_of, draft.inlines)]
    title, cut = title_of(draft, metadata.first("title"), source, is_org=is_org)
    moved = draft.edit(cut)
    flow = draft.flow()
    handles = (metadata.first("permalink").strip("/"), *metadata.ids(stem), *logseq.other_names(source.path))
    return Note(
        id=source.path,
        path=source.path,
        title=title or name_title(logseq.page_name(stem).removesuffix(".excalidraw")),
        text=text,
        **dated(metadata.dates(), source),
        format=format,
        type=metadata.first("type") or "note",
        tags=tags_of(chain(metadata.tags(stem), inline_tags), source),
        aliases=distinct(map(label, metadata.names("aliases", "alias")), MAX_TAGS, "aliases", source),
        properties=metadata.properties,
        sections=sections_of(flow, is_org=is_org),
        items=tuple(item._replace(start=moved(item.start), end=moved(item.end)) if cut else item for item in items),
        links=distinct(targets, MAX_ITEMS, "links", source),
        handles=distinct(handles, MAX_ITEMS, "ids", source),
        flow=flow,
        titled_by_heading=bool(cut),
    )


def warn_if_partial(draft: Draft, source: Source) -> None:
    if draft.is_partial:
        source.warn("it has too much markup to read it all; the rest is searched as plain text")


def title_of(draft: Draft, declared: str, source: Source, *, is_org: bool = False) -> tuple[str, list[Edit]]:
    """The title that the note gives itself, if any, and what takes out an opening heading that says no more."""
    first = next((block for block in draft.blocks if block.detail != "comment"), None)
    tops = [each for each in draft.blocks if each.level == 1 and is_heading(each, is_org) and not each.quoted]
    tops = [each for each in tops if is_org or not each.detail]
    if not first or first not in tops[:1] or is_placeholder(words := words_of(first, draft.prose)):
        return declared, []
    if declared:
        is_title = declared.casefold() == words.casefold()
    else:
        # In Logseq's Org files every block is a headline. Elsewhere the first of several is a section.
        is_block = is_org and is_logseq_page(source.path)
        is_title = not is_block and (len(tops) == 1 or _is_named_after(source.stem, words))
    # A title is cut to a label's length, and the rest of a longer heading must stay searchable.
    is_cut = is_title and first.kind == "heading" and first.end - first.start <= MAX_LABEL
    return declared or (words if is_title else ""), [(first.start, first.end, "")] if is_cut else []


def _is_named_after(stem: str, heading: str) -> bool:
    """A file's name may have an id or a date before the title, or be cut short."""
    said, named = (_WORD.findall(fold(each)) for each in (heading, readable(stem)))
    shared = len(set(said) & set(named))
    has_most = shared == len(set(said)) or shared >= max(2, len(set(named)) / 2)
    return bool(said) and (has_most or "".join(said) == "".join(named))


def read_plain(source: Source) -> Iterator[Note]:
    """Only its headings and its lists are read as markup: elsewhere a `#` or a bracket may mean anything."""
    text = text_of(source)
    properties, body = front_matter.split(text, source)
    draft = _plain_draft("\n" * text.count("\n", 0, body) + text[body:])
    yield text_note(source, text, draft, Metadata(properties), "text")


def _plain_draft(prose: str) -> Draft:
    draft, edits, at = Draft(prose), [], 0
    # Unless the text opens with such a heading, a `#` more likely begins a comment.
    pattern = _ANY_HEADING if prose.lstrip().startswith("# ") else _UNDERLINED
    for heading in islice(pattern.finditer(prose), MAX_ITEMS):
        edits += add_blocks(draft, at, heading.start())
        level = 2 if heading[0].endswith("---") else heading[0][:6].count("#") or 1
        words, at = heading.lastindex or 0, heading.end()
        draft.blocks.append(Block("heading", *heading.span(words), level))
        edits += marks_round(heading, words)
    draft.edit([*edits, *add_blocks(draft, at, len(prose))])
    return draft
