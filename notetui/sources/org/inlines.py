"""Org's markup within a line: links, emphasis and verbatim text."""

import re
from itertools import islice

from notetui.note import Aside, Inline, InlineKind
from notetui.sources.decoding import label
from notetui.sources.draft import MAX_MARKS, Draft, Edit, marks_round
from notetui.sources.links import address_target, file_target, wiki_target

_LINK = re.compile(r"\[\[([^\[\]\n\0]{1,500}+)\](?:\[([^\[\]\0]{1,500}+)\])?\]")
_BETWEEN = r"""[S](?<![^\s('"{\[-].)(?!\s)([^\nS]{1,500}+)(?<!\s)[S](?![^\s.,:;!?'")}\]-])"""
_VERBATIM = re.compile("|".join(_BETWEEN.replace("S", sign) for sign in "=~"))
_STRESSES: dict[str, InlineKind] = {"*": "strong", "/": "emphasis", "_": "emphasis", "+": "strike"}
_STRESSED = {sign: re.compile(_BETWEEN.replace("S", sign)) for sign in _STRESSES}
_SCHEME = re.compile(r"[a-z][a-z+-]*:(?! )")


def read_inlines(draft: Draft, path: str) -> list[Edit]:
    """Add the inlines of the prose. Returns the edits that take out their marks."""
    edits: list[Edit] = []
    for match in islice(_VERBATIM.finditer(draft.masked()), MAX_MARKS):
        draft.literal.append(match.span())
        edits += _marked(draft, "code", match, 1 if match[1] else 2)
    for match in islice(_LINK.finditer(draft.masked()), MAX_MARKS):
        note = _target(match[1], path)
        edits += _marked(draft, "link", match, 2 if match[2] else 1, note or _as_address(match[1]))
        draft.literal.append(match.span(1))
        if note:
            draft.wiki_links.append(draft.inlines[-1])
        # An id says nothing to a reader or a search.
        if match[2] and not note.startswith("id:"):
            draft.asides.append(Aside(match.start(2), match[1]))
    masked = draft.masked()
    for sign, kind in _STRESSES.items():
        for match in islice(_STRESSED[sign].finditer(masked), MAX_MARKS):
            edits += _marked(draft, kind, match, 1)
    return edits


def plain(line: str) -> str:
    draft = Draft(line)
    draft.edit(read_inlines(draft, ""))
    return label(draft.prose)


def _marked(draft: Draft, kind: InlineKind, match: re.Match[str], words: int, target: str = "") -> list[Edit]:
    draft.inlines.append(Inline(kind, *match.span(words), target))
    return marks_round(match, words)


def _as_address(written: str) -> str:
    """What leads to no note must never be taken for one."""
    return written if re.match(r"[a-z]+://|file:|mailto:|doi:", written) else f"file:{written}"


def _target(address: str, path: str) -> str:
    address = address.partition("::")[0]
    if address.startswith(("id:", "denote:")):
        return address_target(address, path)
    if address.startswith("file:"):
        return "" if address[5:6] in ("", "/", "~") else file_target(address[5:], path)
    if address.startswith("roam:"):
        return label(address[5:])
    return "" if not address or address[0] in "*(~" or _SCHEME.match(address) else wiki_target(address, path)
