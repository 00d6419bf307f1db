"""The YAML, JSON or TOML that opens a note, read as far as it can be."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from notetui.sources.decoding import PLACEHOLDER, label
from notetui.sources.source import Source

Properties = list[tuple[str, str]]

MAX_CHARACTERS = 200_000
MAX_PROPERTIES = 1000
_MAX_KEY = 100
_MAX_DEPTH = 50

_OPENING = re.compile(r"\s*+(---|\+\+\+)[ \t]*\n")
_CLOSING = {"---": re.compile(r"\n(?:-{3,}+|\.\.\.)[ \t]*+(?:\n|\Z)"), "+++": re.compile(r"\n\+\+\+[ \t]*+(?:\n|\Z)")}
_KEY = {
    "---": re.compile(r"""["']?([\w$@][\w .$@/()'?-]{0,99}?)["']?[ \t]{0,9}:(?!//|:)"""),
    "+++": re.compile(r"""["']?([\w][\w .-]{0,99}?)["']?[ \t]{0,99}="""),
}
_ENTRY_START = re.compile(r"\n(?=[^\s\]}-]|-\S)")
_COMMENT_LINE = re.compile(r"^[ \t]*+#.*\n?", re.MULTILINE)
_HASH_IN_VALUE = re.compile(r"#(?=[^\s#])")
_HASH = "\U0010fffd"


class ListedValue(str):
    """A value that stood in a list, so that a comma or a space in it parts nothing."""


def split(text: str, source: Source) -> tuple[Properties, int]:
    """The note's properties, and where its body starts."""
    opening = _OPENING.match(text)
    if not opening:
        return [], 0
    mark, start = opening[1], opening.end()
    if closing := _CLOSING[mark].search(text, start - 1, start + MAX_CHARACTERS):
        block, end = text[start : closing.start()], closing.end()
        if not block.strip():
            return [], end
        if isinstance(tree := _parse(block, mark), dict) and _is_plausible(tree):
            return _flatten(tree, source), end
        fault = f"front matter is not valid {'YAML' if mark == '---' else 'TOML'}, so it was read line by line"
    else:
        block = text[start : start + MAX_CHARACTERS].partition("\n\n")[0]
        end = start + len(block)
        fault = f"front matter has no closing {mark} within {MAX_CHARACTERS:,} characters, so it ends at a blank line"
    entries, strays = _salvage(block, mark)
    if not entries or len(strays) > len(entries):
        return [], 0  # Prose under a rule.
    if not (closing and PLACEHOLDER.search(block)):  # A template is valid only once it is filled in.
        source.warn(fault)
    # What belongs to no key is hidden with the rest, so it is kept searchable.
    return _flatten([*entries, {"_": strays}], source), end


def _is_plausible(tree: dict[object, object]) -> bool:
    """A sentence with a colon in it, between two rules, is valid YAML too."""
    return not tree or any(str(key).count(" ") < 4 for key in tree)


def _parse(block: str, mark: str) -> object:
    """None if it is not valid."""
    if mark == "+++":
        import tomllib

        with suppress(ValueError, RecursionError):
            # The library takes quadratic time over a key of very many parts.
            return None if re.search(r"(?m)^(?:[^.=\n]*+\.){200}", block) else tomllib.loads(block, parse_float=str)
        return None
    if block.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            return json.loads(block, parse_int=str, parse_float=str)
    from notetui.sources.markdown import yaml_tree

    if "#" in block:
        # People who type `tags: #a #b` or `title: Issue #4` do not mean a comment.
        lines = (line if line.lstrip()[:1] == "#" else _HASH_IN_VALUE.sub(_HASH, line) for line in block.split("\n"))
        with suppress(ValueError):
            return yaml_tree.load("\n".join(lines))
    with suppress(ValueError):
        return yaml_tree.load(block)
    return None


def _salvage(block: str, mark: str) -> tuple[list[object], list[str]]:
    """Each top-level entry by itself, as typed where it is not valid; and the lines that belong to none."""
    entries: list[object] = []
    strays = []
    for entry in _ENTRY_START.split(_COMMENT_LINE.sub("", block).strip(), MAX_PROPERTIES):
        if entry.startswith(("<%", "{{", "{%")):
            continue
        if not (key := _KEY[mark].match(entry)) or key[1].count(" ") >= 4:
            strays.append(entry)
        elif isinstance(tree := _parse(entry.replace("\t", "  "), mark), dict):
            entries.append(tree)
        else:
            entries.append({key[1]: _as_typed(entry[key.end() :].strip())})
    return entries, strays


def _as_typed(value: str) -> object:
    if value.startswith("- "):
        return [_unquoted(line.strip().removeprefix("- ")) for line in value.split("\n")]
    if value.startswith("[") and not value.startswith("[[") and "]" not in value[:-1]:
        return [_unquoted(each) for each in value[1:].removesuffix("]").split(",")]
    return _unquoted(value)


def _unquoted(value: str) -> str:
    value = value.strip()
    quote = value[:1]
    if quote in ("'", '"') and (value.endswith(quote) or value.count(quote) == 1):
        return value[1:].removesuffix(quote)
    return value


def _flatten(tree: object, source: Source) -> Properties:
    # Every node visited counts, so that aliases cannot multiply even empty lists.
    nodes = _walk("", tree, 0, False)
    properties, room = [], MAX_CHARACTERS
    for key, typed, is_listed in islice(nodes, MAX_PROPERTIES * 3):
        value = label(typed.replace(_HASH, "#"), MAX_CHARACTERS) if typed and room > 0 else ""
        # A key without a value is kept, so that one can search for what is still to be filled in.
        if value or (typed == "" and not is_listed and key not in ("", "_")):
            name = label(key.replace(_HASH, "#").lower(), _MAX_KEY)
            properties.append((name, ListedValue(value) if is_listed else value))
            room -= len(value)
    if room <= 0 or len(properties) > MAX_PROPERTIES or next(nodes, None):
        source.warn(f"front matter is too large; only its first {MAX_PROPERTIES:,} values at most were read")
    return properties[:MAX_PROPERTIES]


def _walk(key: str, node: object, depth: int, is_listed: bool) -> Iterator[tuple[str, str | None, bool]]:
    """Each node's key, its value unless it has children, and whether it stands in a list."""
    if isinstance(node, bool):
        yield key, str(node).lower(), is_listed
    elif not isinstance(node, dict | list):
        yield key, "" if node is None else str(node), is_listed
    else:
        yield key, None if node and node != [None] else "", is_listed
        if depth < _MAX_DEPTH:
            for name, child in node.items() if isinstance(node, dict) else (("<<", each) for each in node):
                # A merge key, like a list, adds nothing to the name.
                inner = key if name == "<<" else f"{key}.{name}" if key else str(name)
                yield from _walk(inner[:_MAX_KEY], child, depth + 1, isinstance(node, list))
