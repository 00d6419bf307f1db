"""A Markdown file as a note."""

import re
from collections.abc import Iterator
from pathlib import Path

from notetui.note import Item
from notetui.sources import links, references
from notetui.sources.decoding import text_of
from notetui.sources.markdown import front_matter, logseq
from notetui.sources.markdown.flow import draft_of
from notetui.sources.markdown.items import items_of, relation
from notetui.sources.records import Record
from notetui.sources.source import DENDRON_FILE, Source
from notetui.sources.text_note import Metadata

_NOTICE = re.compile(r"\A(\s*+)==.*+")
_PART = re.compile(r"^#{1,2} (Excalidraw Data|Text Elements|Element Links|Embedded [Ff]iles|Drawing)[ \t]*+$", re.M)
# An element's id follows its words, and stands before its link or its file.
_NOT_WORDS = {"Text Elements": r"\^[\w-]{8,21}[ \t]*+$", "Drawing": r".+"}
_ID_FIRST = r"^[\w-]{8,64}: "
_CODE_OR_LINK = re.compile(
    r"```(?:[^`]++|`(?!``))*+```|`[^`\n]*+`|\[\[(?:([^\[\]|\n]{1,500}+)(\|))?(?:dendron://[^/\]\n]++/)?([^\[\]|\n]{1,500}+)\]\]"
)


def read(source: Source) -> Iterator[Record]:
    text = text_of(source)
    properties, body = front_matter.split(text, source)
    if "::" in text:
        page, body = logseq.page_properties(text, body)
        properties += page
    metadata = Metadata(properties)
    markdown = _words_of_drawing(text[body:]) if metadata.all("excalidraw-plugin") else text[body:]
    draft = draft_of(_with_targets_first(markdown, source), source.path, text.count("\n", 0, body))
    references.resolve(draft, source)
    draft.items = items_of(draft, list(_links_of_properties(text[:body], source.path)) if body else [], source)
    yield metadata.record(text, draft, "markdown", source)


def _links_of_properties(front: str, path: str) -> Iterator[Item]:
    line = at = 0
    front = re.sub(r"`[^`\n]*+`", "", front)
    for link in links.WIKI_LINK.finditer(front):
        # These lines are empty in the prose, so a line's number is its offset.
        line, at = line + front.count("\n", at, link.start()), link.start()
        yield relation(line, line, links.wiki_target(link[1], path))


def _words_of_drawing(body: str) -> str:
    """What the person wrote in an Excalidraw note, on the same lines, without the data from which it is drawn."""
    own, *parts = _PART.split(_NOTICE.sub(r"\1", body))
    kept = (
        re.sub(_NOT_WORDS.get(name, _ID_FIRST), "", text, flags=re.MULTILINE)
        for name, text in zip(parts[::2], parts[1::2], strict=True)
    )
    return re.sub(r"(?m)^%%[ \t]*+$", "", "".join([own, *kept]))


def _with_targets_first(markdown: str, source: Source) -> str:
    """Dendron writes `[[label|target]]`, the reverse of Obsidian."""
    may_differ = "[[" in markdown and re.search(r"\[\[(?:dendron:|[^\[\]|\n]{1,500}+\|)", markdown)
    return _CODE_OR_LINK.sub(_turned, markdown) if may_differ and _is_in_workspace(source) else markdown


def _turned(link: re.Match[str]) -> str:
    return link.expand(r"[[\3\2\1]]") if link[3] else link[0]


def _is_in_workspace(source: Source) -> bool:
    """A vault is flat, and lies in its workspace's folder or just below it."""
    folder = Path(source.file).parent
    source.depends_on.append(DENDRON_FILE)
    return (folder / DENDRON_FILE).is_file() or (folder.parent / DENDRON_FILE).is_file()
