"""An Org file as a note."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from notetui.note import Block, Item, Note, Section, is_logseq_page
from notetui.sources import references
from notetui.sources.dates import dated
from notetui.sources.decoding import MAX_LABEL, label, text_of
from notetui.sources.draft import Draft
from notetui.sources.flows import words_of
from notetui.sources.markdown import logseq
from notetui.sources.markdown.front_matter import MAX_CHARACTERS, MAX_PROPERTIES, ListedValue
from notetui.sources.markdown.items import relation
from notetui.sources.metadata import MAX_ITEMS, Metadata, aliases_of, bounded, distinct, is_title, name_title, tags_of
from notetui.sources.org.inlines import plain
from notetui.sources.org.outline import Outline
from notetui.sources.source import Source

_QUOTED_OR_WORD = re.compile(r'"([^"]*)"|(\S+)')
# These describe the table or block below them, not the note.
_AFFILIATED = ("name", "results", "tblfm", "header", "attr_html", "attr_latex", "attr_org")


def read(source: Source) -> Iterator[Note]:
    text = text_of(source)
    outline = Outline(text, source.path)
    draft = outline.draft
    if draft.is_partial:
        source.warn("it has too much markup to read it all; the rest is searched as plain text")
    metadata = Metadata(list(bounded(_properties(outline.fields), MAX_PROPERTIES, "properties", source)))
    referred = references.resolve(draft, source)
    items = bounded(_relations(draft), MAX_ITEMS, "links", source)

    title = plain(label(" ".join(metadata.all("title"))))
    first = draft.blocks[0] if draft.blocks else None
    if first and first.level == 1 and _is_headline(first):
        words = words_of(first, draft.prose)
        # In Logseq every block is a headline, and the file's name is the page's.
        is_alone = sum(block.level == 1 and _is_headline(block) for block in draft.blocks) == 1
        if is_title(words, title, source.stem, is_alone=is_alone) and (title or not is_logseq_page(source.path)):
            title = title or words
            if first.kind == "heading" and first.end - first.start <= MAX_LABEL:
                moved = draft.edit([(first.start, first.end, "")])
                items = tuple(item._replace(start=moved(item.start), end=moved(item.end)) for item in items)

    ids = (f"id:{label(each)}" for each in outline.ids if each)
    aliases = chain(metadata.names("roam_aliases", "roam_alias", "alias"), *map(_words, outline.aliases))
    yield Note(
        id=source.path,
        path=source.path,
        title=title or name_title(logseq.page_name(source.stem)),
        text=text,
        **dated(metadata.dates(), source),
        format="org",
        type=metadata.first("type") or "note",
        tags=tags_of(
            chain(metadata.all("filetags", "roam_tags"), _page_tags(metadata, source.stem), outline.tags), source
        ),
        aliases=aliases_of(aliases, source),
        properties=metadata.properties,
        sections=tuple(_sections(draft)),
        items=items,
        links=distinct((*(item.target or "" for item in items), *referred), MAX_ITEMS, "links", source),
        handles=distinct(
            (*ids, *metadata.ids(source.stem), *logseq.other_names(source.path)), MAX_ITEMS, "ids", source
        ),
        flow=draft.flow(),
    )


def _is_headline(block: Block) -> bool:
    """A task in a list has a checkbox's one sign, and a headline a keyword."""
    return block.kind == "heading" or (block.kind == "task" and len(block.detail) > 1)


def _sections(draft: Draft) -> Iterator[Section]:
    for block in filter(_is_headline, draft.blocks):
        if words := words_of(block, draft.prose):
            yield Section(draft.prose.rfind("\n", 0, block.start) + 1, words)


def _properties(fields: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for name, written in fields:
        key, value = label(name.lower()), label(written, MAX_CHARACTERS)
        if key == "filetags":
            yield from ((key, tag) for tag in value.replace(":", " ").split())
        elif key in ("roam_aliases", "roam_alias", "roam_tags"):
            yield from ((key, word) for word in _words(value))
        elif key not in _AFFILIATED:
            yield key, value


def _words(value: str) -> list[ListedValue]:
    return [ListedValue(quoted or word) for quoted, word in _QUOTED_OR_WORD.findall(value)]


def _page_tags(metadata: Metadata, stem: str) -> list[str]:
    """Logseq tags a page with `#+tags: a, b`. In Emacs the keyword offers a menu, as in `work(w) home(h)`."""
    is_menu = any(sign in value for value in metadata.all("tags") for sign in "({@")
    return [*([] if is_menu else metadata.names("tags")), *metadata.keywords(stem)]


def _relations(draft: Draft) -> Iterator[Item]:
    seen = set()
    for _, start, end, target in sorted(draft.wiki_links, key=lambda link: link.start):
        if target.casefold() not in seen:
            seen.add(target.casefold())
            item = relation(start, end, target)
            # An id says nothing to a reader or a search; the label does.
            words = label(draft.prose[start:end]) if target.startswith("id:") else ""
            yield item._replace(text=f"{item.relation} {words}") if words else item
