"""A glob as git reads it, as a regular expression for a path in which a folder's ends with `/`.

The libraries that were tried differ from git over classes, ranges and trailing blanks, and
`tests/indexing/test_exclusions.py` holds this to git.
"""

import re

_MEMBER = r"\[:([^\]]*):\]|(\\.|[^\\])(?:-(\\.|[^\]\\]))?"
_PIECE = rf"(?s)\*+|\[[!^]?+(?>{_MEMBER})(?:(?!\])(?>{_MEMBER}))*+\]|\\?."
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "digit": "0-9",
    "xdigit": "0-9A-Fa-f",
    "lower": "a-z",
    "upper": "A-Z",
    "blank": r" \t",
    "space": r" \t\n\r",
    "cntrl": r"\0-\x1f\x7f",
    "graph": "!-~",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
}


def expression(glob: str) -> str:
    """Of a line without its `!`. ValueError where git would match nothing with it, whatever the files."""
    pieces = [found[0] for found in re.finditer(_PIECE, glob)]
    while pieces[-1:] == [" "]:
        pieces.pop()
    if only_folders := pieces[-1:] == ["/"]:
        pieces.pop()
    if not pieces:
        raise ValueError("it names nothing")
    if not any("/" in piece for piece in pieces):
        pieces[:0] = "**", "/"
    names: list[list[str]] = [[]]
    for piece in pieces[pieces[0] == "/" :]:
        names.append([]) if piece in ("/", "\\/") else names[-1].append(piece)
    runs = [""]
    for at, name in enumerate(names, 1):
        if len(name) == 1 and name[0].startswith("**"):
            runs.append("[^/]+" if at == len(names) else "")
        else:
            runs[-1] += _name(name) + ("" if at == len(names) else "/")
    return _joined(runs, "(?:[^/]+/)*") + ("/" if only_folders else "/?")


def _name(pieces: list[str]) -> str:
    runs = [""]
    for piece in pieces:
        if piece[0] == "*":
            runs.append("")
        else:
            runs[-1] += _character(piece)
    return f"(?=[^/]){_joined(runs, '[^/]*')}"


def _joined(runs: list[str], star: str) -> str:
    """Each run but the last takes the first place that fits, so that many stars can't take exponential time."""
    return runs[0] + "".join(f"(?>{star}?{run})" for run in runs[1:-1]) + (star + runs[-1] if runs[1:] else "")


def _character(piece: str) -> str:
    if piece in ("[", "\\"):
        raise ValueError("a bracket is not closed" if piece == "[" else "it ends with a backslash")
    if piece[0] != "[":
        return "[^/]" if piece == "?" else re.escape(piece[-1])
    is_negated, members = piece[1] in "!^", ""
    for found in re.finditer(_MEMBER, piece[1 + is_negated : -1], re.DOTALL):
        named, first, last = found.groups()
        if named is None:
            members += re.escape(first[-1]) + (f"-{re.escape(last[-1])}" if last and last[-1] > first[-1] else "")
        elif named in _CLASSES:
            members += _CLASSES[named]
        else:
            raise ValueError(f"there is no class [:{named}:]")
    return f"(?!/)[{'^' * is_negated}{members}]"
