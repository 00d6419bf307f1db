"""What a note has that its owner did not write about its subject: a template's text, a plugin's query, bookkeeping."""

import re
from collections.abc import Iterator, Sequence

from notetui.note import Block, Note, Span
from notetui.text.analyzer import analyze

_BOOKKEEPING = (
    r"title|tags?|filetags|keywords|(?:roam_)?alias(?:es)?|u?u?id|permalink|slug|collapsed|layout|draft|public|publish"
    r"|(?:date[-_ ]?)?(?:created|modified|updated)(?:[-_ ]?(?:at|on|date|time))?|(?:creation|modification)[-_ ]date"
    r"|date|lastmod|cssclass(?:es)?|icon|banner|(?:logseq|query|card|excalidraw|kanban|dg)[-.].*"
)
_NO_WORDS = r"[\W\d_]*|[\dTZ:.+ -]+|true|false|yes|no|\S+://\S+|(?:[^\s\d]*+\d){3}\S{3,}|.*\.(?:jpe?g|png|webp)"
_LINK = r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|\[([^\[\]]*)\]\([^()]*\)"
_QUERY_LANGUAGES = frozenset(("dataview", "dataviewjs", "tasks", "query", "base"))
_SHORT_HEADING, _SHORT_LINE, _SHORT_LABEL = 60, 120, 40
"""In characters."""
_LONGEST = 50_000
"""Characters. A longer note is taken as it is, since a few lines do nothing to it."""


def is_empty(note: Note) -> bool:
    """No text but its title, and no property but bookkeeping and tags."""
    prose = note.prose[:_LONGEST].strip().casefold()
    return prose in ("", note.title.casefold()) and not any(_own_properties(note))


def _own_properties(note: Note) -> Iterator[tuple[str, str]]:
    for key, value in note.properties if note.format in ("markdown", "org", "text") else ():
        if value and not re.fullmatch(_BOOKKEEPING, key) and (key, value) != ("type", "note"):
            yield key, value


def worded_properties(note: Note) -> str:
    """Those that say something to a model, and that the prose does not say, as in `cast: Ada Quill, Bo Finch`."""
    values: dict[str, list[str]] = {}
    prose = note.prose[:_LONGEST]
    for key, written in _own_properties(note):
        value = " ".join(re.sub(_LINK, r"\1\2", written[:_LONGEST]).split())
        if not re.fullmatch(_NO_WORDS, value[:_SHORT_LINE]) and "{{" not in value and value not in prose:
            values.setdefault(key, []).append(value)
    return "; ".join(f"{key}: {', '.join(each)}" for key, each in values.items())


def idle_spans(note: Note) -> list[Span]:
    """Plugins' queries, and short headings that have nothing else under them."""
    if not _may_be_templated(note):
        return []
    found = [(each.start, each.end) for each in note.inlines if each.kind == "embed" and ".base" in each.target]
    prose = blanked(note.prose, found)
    filled = 0
    """Headings of a level below this have something under them, going backwards."""
    for block in reversed(note.blocks):
        if block.kind == "code" and block.detail.lower() in _QUERY_LANGUAGES:
            found.append((block.start, block.end))
        elif block.kind == "heading":
            # In an outline of Org a headline is an entry by itself.
            if block.level >= filled and block.end - block.start <= _SHORT_HEADING and note.format == "markdown":
                found.append((block.start, block.end))
                filled = min(filled, block.level)
            else:
                filled = block.level
        elif prose[block.start : block.end].strip():
            filled = _LONGEST
    return sorted(found)


def prompts(note: Note) -> dict[Span, str]:
    """The lines that are a template's if several notes have them, each with its terms."""
    found = (block for block in note.blocks if _is_prompt(block, note.prose)) if _may_be_templated(note) else ()
    terms = {(block.start, block.end): analyze(note.prose[block.start : block.end]).terms for block in found}
    return {span: each for span, each in terms.items() if each}


def _is_prompt(block: Block, prose: str) -> bool:
    size = block.end - block.start
    if not 0 < size <= _SHORT_LINE or block.kind in ("code", "table", "speaker"):
        return False
    endings = (*"?？…", "...", *(":：" if size <= _SHORT_LABEL else ""))
    return block.kind in ("heading", "task", "quote", "callout") or prose.endswith(endings, 0, block.end)


def _may_be_templated(note: Note) -> bool:
    return note.format in ("markdown", "org") and len(note.prose) <= _LONGEST


def blanked(prose: str, spans: Sequence[Span]) -> str:
    """With spaces for the spans, so that offsets hold."""
    pieces, at = [], 0
    for start, end in sorted(spans):
        pieces += [prose[at:start], " " * (end - max(at, start))]
        at = max(at, end)
    return "".join([*pieces, prose[at:]])
