"""What a note's links point at."""

import posixpath
import re
from collections.abc import Iterator

from notetui.sources.decoding import as_windows, label

WIKI_LINK = re.compile(r"\[\[(?<!\\\[\[)((?:[^\[\]\n\0]|\[[^\[\]\n\0]{0,100}+\]){1,500}+)\]\]")
_INLINE = re.compile(r"\]\([ \t]{0,9}(?:<([^<>\n\0]{1,500}+)>|((?:[^()\n\0]|\([^()\n]{0,100}+\)){1,500}+)\))")
_DEFINITION = re.compile(
    r"\n {0,3}\[(?!\^)[^\[\]\n]{1,200}+\]: ++(?:<([^<>\n\0]{1,500}+)>|([^\s\0]{1,500}+)(?: \"|$))", re.M
)
_AFTER_FILE = re.compile(r"""[#?]| ["']""")
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z\d+.-]*:|//|www\.")
_NOTE_ENDING = re.compile(r"\.(?:md|markdown|mdx|txt|org|pdf|json)$", re.IGNORECASE)
_ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|heic|tiff?|ico|mp[34]|m4a|wav|ogg|flac|mov|mkv|webm|base|canvas|zip)$",
    re.IGNORECASE,
)


def wiki_target(inner: str, path: str) -> str:
    """The note that `[[inner]]` names. Empty for a picture, a placeholder or a place in the same note."""
    name = inner.partition("|")[0].removesuffix("\\").partition("#")[0].strip()
    # Spaces inside both brackets are a shell's test, and quotes with commas an array's.
    if inner[0] == inner[-1] == " " and ("$" in inner or name.startswith("-")):
        return ""
    if "{{" in name or "<%" in name or "${" in name or name.startswith("^") or _ATTACHMENT.search(name):
        return ""
    if name.startswith(("./", "../", "/")):
        return file_target(name, path)
    return label(_NOTE_ENDING.sub("", name))


def file_target(file: str, path: str) -> str:
    """Where a link from the note at `path` leads, below the notes folder and without its ending."""
    target = posixpath.normpath(posixpath.join(as_windows(posixpath.dirname(path)), file)).lstrip("/")
    if target.partition("/")[0] in ("..", ".") or _ATTACHMENT.search(target):
        return ""
    return label(_NOTE_ENDING.sub("", target))


def markdown_targets(prose: str, path: str) -> Iterator[str]:
    """The local files that `[label](file)` and `[label]: file` point at."""
    for pattern, sign in ((_INLINE, "]("), (_DEFINITION, "]: ")):
        for match in pattern.finditer("\n" + prose) if sign in prose else ():
            address = match[1] or match[2]
            if _SCHEME.match(address):
                continue
            file = _AFTER_FILE.split(address, 1)[0].strip()
            if "%" in file:
                from urllib.parse import unquote

                file = unquote(file)
            is_note = _NOTE_ENDING.search(file) or not posixpath.splitext(file)[1]
            if file and is_note and not file.endswith("/") and not file.startswith(("[", "((", "{{")):
                yield file_target(file, path)
