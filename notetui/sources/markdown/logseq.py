"""What Logseq adds to Markdown: properties, bookkeeping and encoded file names."""

import re
from urllib.parse import unquote

from notetui.note import Inline, is_logseq_page
from notetui.query.dates import MONTH_NAMES, ordinal
from notetui.sources.decoding import label
from notetui.sources.draft import Draft
from notetui.sources.markdown.front_matter import MAX_CHARACTERS, MAX_PROPERTIES, ListedValue, Properties
from notetui.sources.metadata import at_commas

_FIRST_BULLET = re.compile(r"\s*+(?:-\s++)?")
_PROPERTY = re.compile(r"[ \t]*+([\w./?-]{1,100}+)::(?![^ \t\n])([^\n]*+)\n?")
_OWN_KEYS = (
    r"id|collapsed|heading|background[-_]color|(?:created|updated|last[-_]modified)[-_]at|ls-type"
    r"|(?:query|card|hl)-[\w-]{1,40}|logseq\.[\w.-]{1,40}|template-including-parent|todo|doing|done|now|later"
)
_LISTS = ("tags", "tag", "alias", "aliases", "type")
_IS_OWN_KEY = re.compile(_OWN_KEYS)
BOOKKEEPING = re.compile(
    rf"^([ \t]*+(?:(?:{_OWN_KEYS})::(?![^ \t\n])"
    r"|:LOGBOOK:|CLOCK: \[|:END:|State \"[A-Z]+\" |#\+(?i:begin|end)_\w+$).*+)",
    re.MULTILINE,
)
_JOURNAL = re.compile(r"(\d{4})([-_])(0[1-9]|1[0-2])\2([0-3]\d)")
EMBED = re.compile(r"(\{\{+embed )\0++( ?\}\}+)")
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


def journal_name(stem: str, path: str) -> str:
    """What links call a journal, such as `Mar 4th, 2025`. Empty for any other file."""
    if not ((match := _JOURNAL.fullmatch(stem)) and is_logseq_page(path)):
        return ""
    return f"{MONTH_NAMES[int(match[3]) - 1].title()[:3]} {ordinal(int(match[4]))}, {match[1]}"


def page_name(stem: str) -> str:
    if "___" in stem and all(parts := stem.split("___")):
        stem = "/".join(parts)
    try:
        return unquote(stem, errors="strict")
    except UnicodeError:  # Then the sign was only a sign, as in `50%fee`.
        return stem
