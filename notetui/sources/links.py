"""What a note's links point at."""

import posixpath
import re
from urllib.parse import unquote

from notetui.note import Aside, Inline, InlineKind, Span
from notetui.sources.decoding import PLACEHOLDER, label, readable
from notetui.sources.draft import Draft

WIKI_LINK = re.compile(r"\[\[(?<!\\\[\[)((?:[^\[\]\n\0]|\[[^\[\]\n\0]{0,100}+\]){1,500}+)\]\]")
_VARIABLE = re.compile(r"\{\{|<%|\$\{")
_AFTER_FILE = re.compile(r"[#?]")
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z\d+.-]*:|//|www\.")
_ADDRESS = re.compile(r"[a-zA-Z][a-zA-Z\d+.-]*://|(?:file|mailto|tel|doi|data|urn):|//|www\.|#")
# After any other dot, and in a name with a capital, the name goes on: `v1.2`, `project.tasks.today`, `Node.js`.
_OTHER_ENDING = re.compile(
    r"\.(?:py|rb|[cm]?[jt]sx?|css|sh|[ch]|cpp|rs|go|java|php|sql|ya?ml|toml|xml|ini|lock|[ct]sv|xlsx?|pptx?|gz|exe)$"
)
_NOTE_ENDING = re.compile(
    r"\.(?:md|markdown|mdx|txt|org|pdf|json|canvas|docx|odt|epub|html?|ipynb|rst|adoc|[qr]md|eml)$", re.IGNORECASE
)
_ATTACHMENT = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|heic|tiff?|ico|mp[34]|m4a|wav|ogg|flac|mov|mkv|webm|base|zip)$",
    re.IGNORECASE,
)


def wiki_target(inner: str, path: str) -> str:
    """The note that `[[inner]]` names. Empty for a picture, a placeholder or a place in the same note."""
    name = inner.partition("|")[0].removesuffix("\\").partition("#")[0].strip()
    if _is_shell_test(inner) or _VARIABLE.search(name) or name.startswith("^") or _ATTACHMENT.search(name):
        return ""
    if name.startswith(("./", "../", "/")):
        return file_target(name, path)
    if name.startswith("denote:"):
        return address_target(name, path)
    return label(_NOTE_ENDING.sub("", name.removeprefix("memory://").rstrip("/")))


def file_target(file: str, path: str) -> str:
    """Where a link from the note at `path` leads, below the notes folder and without its ending."""
    target = posixpath.normpath(posixpath.join(readable(posixpath.dirname(path)), file)).lstrip("/")
    if target.partition("/")[0] in ("..", ".") or _ATTACHMENT.search(target):
        return ""
    return label(_NOTE_ENDING.sub("", target))


def is_wiki_link(written: str) -> bool:
    return bool(WIKI_LINK.fullmatch(written)) and not _is_shell_test(written[2:-2])


def _is_shell_test(inner: str) -> bool:
    return inner[0] == inner[-1] == " " and ("$" in inner or inner.lstrip().startswith("-"))


def add(draft: Draft, kind: InlineKind, span: Span, written: str, path: str) -> None:
    """Record a link that is written as an address, or as `[[a name]]`."""
    if is_wiki := is_wiki_link(written):
        written = written[2:-2].partition("|")[0].removesuffix("\\")
    if note := wiki_target(written or " ", path) if is_wiki else address_target(written, path):
        target = f"{note}#{unquote(written).partition('#')[2]}".removesuffix("#")
    else:  # What leads to no note is marked as an address, so that it is never taken for one.
        target = written if _ADDRESS.match(written) else f"file:{written}"
    draft.inlines.append(link := Inline(kind, *span, target))
    draft.literal.append(span)
    draft.asides.append(Aside(link.start, written if _SCHEME.match(written) else unquote(written)))
    if is_wiki and note:
        draft.wiki_links.append(link)


def drop_repeated_addresses(draft: Draft) -> None:
    """A link that shows its own address must not count those words twice."""
    draft.asides = [aside for aside in draft.asides if not draft.prose.startswith(aside.text, aside.offset)]


def note_of(link: Inline) -> str:
    """The note that a link leads to, as in `Note.links`. Empty if it leads to none."""
    is_note = link.kind in ("link", "embed") and not _ADDRESS.match(link.target)
    return link.target.partition("#")[0] if is_note else ""


def attached_file(link: Inline) -> str:
    """The path in a link that leads to no note, as it is written."""
    is_file = link.target.startswith("file:") and link.kind in ("link", "embed")
    return label(unquote(_AFTER_FILE.split(link.target[5:], 1)[0])) if is_file else ""


def attachment_of(link: Inline, path: str) -> str:
    """The name of the picture or other file in the notes folder that a link leads to, if it leads to no note."""
    if not (file := attached_file(link)):
        return ""
    is_outside = posixpath.normpath(posixpath.join(posixpath.dirname(path), file)).startswith(("../", "/"))
    if is_outside or file.startswith("~") or _SCHEME.match(file) or PLACEHOLDER.search(file):
        return ""
    return label(posixpath.basename(file)) if _ATTACHMENT.search(file) or _OTHER_ENDING.search(file) else ""


def address_target(address: str, path: str) -> str:
    if address.startswith("memory://"):
        return label(unquote(address.removeprefix("memory://").partition("#")[0]).strip("/"))
    if address.startswith(("id:", "denote:")):
        return label(f"id:{_AFTER_FILE.split(address.partition(':')[2], 1)[0]}")
    if _SCHEME.match(address):
        return ""
    file = unquote(_AFTER_FILE.split(address, 1)[0].strip())
    if not file or file.startswith(("[", "((", "{{")):
        return ""
    is_program_file = _OTHER_ENDING.search(file) and not posixpath.basename(file)[0].isupper()
    return "" if is_program_file else file_target(file, path)
