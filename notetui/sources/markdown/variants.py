"""What Excalidraw and Dendron write, made into ordinary Markdown on the same lines before it is parsed."""

import re
from pathlib import Path

from notetui.sources.source import DENDRON_FILE, Source

_NOTICE = re.compile(r"\A(\s*+)==.*+")
_PART = re.compile(r"^#{1,2} (Excalidraw Data|Text Elements|Element Links|Embedded [Ff]iles|Drawing)[ \t]*+$", re.M)
# An element's id follows its words, and stands before its link or its file.
_NOT_WORDS = {"Text Elements": r"\^[\w-]{8,21}[ \t]*+$", "Drawing": r".+"}
_ID_FIRST = r"^[\w-]{8,64}: "
_CODE_OR_LINK = re.compile(
    r"```(?:[^`]++|`(?!``))*+```|`[^`\n]*+`|\[\[(?:([^\[\]|\n]{1,500}+)(\|))?(?:dendron://[^/\]\n]++/)?([^\[\]|\n]{1,500}+)\]\]"
)


def words_of_drawing(body: str) -> str:
    """Only what the person wrote, without the data from which it is drawn."""
    own, *parts = _PART.split(_NOTICE.sub(r"\1", body))
    kept = (
        re.sub(_NOT_WORDS.get(name, _ID_FIRST), "", text, flags=re.MULTILINE)
        for name, text in zip(parts[::2], parts[1::2], strict=True)
    )
    return re.sub(r"(?m)^%%[ \t]*+$", "", "".join([own, *kept]))


def with_targets_first(markdown: str, source: Source) -> str:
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
