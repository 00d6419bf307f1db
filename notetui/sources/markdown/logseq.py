"""What Logseq adds to Markdown: properties, bookkeeping and encoded file names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from notetui.note import Inline, is_logseq_page
from notetui.query.dates import MONTH_NAMES, ordinal
from notetui.sources.decoding import label
from notetui.sources.draft import Draft, Edit
from notetui.sources.markdown.front_matter import MAX_CHARACTERS, MAX_PROPERTIES, ListedValue, Properties
from notetui.sources.metadata import at_commas
from notetui.sources.source import Source

_FIRST_BULLET = re.compile(r"\s*+(?:-\s++)?")
_PROPERTY = re.compile(r"[ \t]*+([\w./?-]{1,100}+)::(?![^ \t\n])([^\n]*+)\n?")
_OWN_KEYS = (
    r"id|collapsed|heading|background[-_]color|(?:created|updated|last[-_]modified)[-_]at|ls-type"
    r"|(?:query|card|hl)-[\w-]{1,40}|logseq\.[\w.-]{1,40}|template-including-parent|todo|doing|done|now|later"
)
_LISTS = ("tags", "tag", "alias", "aliases", "type")
_IS_OWN_KEY = re.compile(_OWN_KEYS)
_BOOKKEEPING = re.compile(
    rf"^[ \t]*+(?:(?:{_OWN_KEYS})::(?![^ \t\n])|:LOGBOOK:|CLOCK: \[|:END:|State \"[A-Z]+\" |#\+(?i:begin|end)_\w+$).*+",
    re.MULTILINE,
)
_JOURNAL = re.compile(r"(\d{4})([-_])(0[1-9]|1[0-2])\2([0-3]\d)")
_EMBED = re.compile(r"(\{\{+embed )\0++( ?\}\}+)")
_CODE_EDGE = re.compile(r"#\+(BEGIN|END)_(SRC|QUERY|EXAMPLE|EXPORT)\b", re.IGNORECASE)


def page_properties(text: str, start: int) -> tuple[Properties, int]:
    """The `key:: value` lines of the block at `start`, and where they end."""
    properties: Properties = []
    end = start
    at = bullet.end() if (bullet := _FIRST_BULLET.match(text, start)) else start
    while len(properties) < MAX_PROPERTIES and (line := _PROPERTY.match(text, at)):
        key, value = label(line[1].lower()), label(line[2], MAX_CHARACTERS)
        if not _IS_OWN_KEY.fullmatch(key):
            values = at_commas(value)[:MAX_PROPERTIES] if value and key in _LISTS else [value]
            properties += [(key, ListedValue(each)) for each in values]
        at = end = line.end()
    return properties, end


def bookkeeping(masked: str) -> Iterator[Edit]:
    if "::" in masked or ":LOGBOOK:" in masked or "#+" in masked:
        for match in _BOOKKEEPING.finditer(masked):
            yield *match.span(), ""
    for match in _EMBED.finditer(masked) if "{{embed" in masked else ():
        yield *match.span(1), ""
        yield *match.span(2), ""


def bracketed_tags(draft: Draft, masked: str) -> list[Inline]:
    """`#[[two words]]`, which the parser takes for a sign and a link."""
    return [
        Inline("tag", link.start - 1, link.end, draft.prose[link.start : link.end])
        for link in draft.wiki_links
        if masked.endswith("#", 0, link.start) and not masked[max(link.start - 2, 0) : link.start - 1].strip(" \t\n(,")
    ]


def with_fences(markdown: str, draft: Draft, first_line: int) -> str | None:
    """The text with `#+BEGIN_SRC` and its like written as fences, if it has any outside its code."""
    lines, line, at = markdown.split("\n"), -first_line, 0
    opening, found = None, False
    for edge in _CODE_EDGE.finditer(draft.masked()):
        line, at = line + draft.prose.count("\n", at, edge.start()), edge.start()
        if edge[1].upper() == "BEGIN":
            opening = line
        elif opening is not None and opening < line:
            for each in (opening, line):
                lines[each] = _CODE_EDGE.sub("~~~~~~", lines[each], 1)
            opening, found = None, True
    return "\n".join(lines) if found else None


def other_names(source: Source) -> list[str]:
    """What links call a journal, such as `Mar 4th, 2025`, or a page whose name is encoded."""
    if match := _JOURNAL.fullmatch(stem := source.stem):
        month = MONTH_NAMES[int(match[3]) - 1].title()
        return [f"{month[:3]} {ordinal(int(match[4]))}, {match[1]}"] if is_logseq_page(source.path) else []
    return [label(name)] if (name := page_name(stem)) != stem else []


def page_name(stem: str) -> str:
    if "___" in stem and all(parts := stem.split("___")):
        stem = "/".join(parts)
    with suppress(UnicodeError):  # Then the sign was only a sign, as in `50%fee`.
        stem = unquote(stem, errors="strict")
    return stem
