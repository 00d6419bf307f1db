"""Dendron writes `[[label|target]]`, the reverse of Obsidian."""

import re
from pathlib import Path

from notetui.sources.source import Source

_MARK = "dendron.yml"
_CODE_OR_LINK = re.compile(
    r"```(?:[^`]++|`(?!``))*+```|`[^`\n]*+`|\[\[(?:([^\[\]|\n]{1,500}+)(\|))?(?:dendron://[^/\]\n]++/)?([^\[\]|\n]{1,500}+)\]\]"
)


def with_targets_first(markdown: str, source: Source) -> str:
    """The same lines, with their links as Obsidian would have them."""
    may_differ = "[[" in markdown and re.search(r"\[\[(?:dendron:|[^\[\]|\n]{1,500}+\|)", markdown)
    return _CODE_OR_LINK.sub(_turned, markdown) if may_differ and _is_in_workspace(source) else markdown


def _turned(link: re.Match[str]) -> str:
    return link.expand(r"[[\3\2\1]]") if link[3] else link[0]


def _is_in_workspace(source: Source) -> bool:
    """A vault is flat, and lies in its workspace's folder or just below it."""
    folder = Path(source.file).parent
    source.depends_on.append(_MARK)
    return (folder / _MARK).is_file() or (folder.parent / _MARK).is_file()
