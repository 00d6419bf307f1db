"""The zip of XML that a Word file, an OpenDocument file or an EPUB is, read within bounds."""

from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import ZipFile

from lxml import etree

from notetui.sources.archives import damage_named, member_file
from notetui.sources.metadata import keywords
from notetui.sources.records import Record, own_title
from notetui.sources.source import MB, Source, Unreadable

Element = etree._Element

MAX_UNPACKED = 40 * MB
"""Of the parts that are read, which pictures are not."""
MAX_MARKS = 1_500_000
"""Tags and attributes, each of which takes over a hundred bytes in a tree."""
LOCKED = "locked with a password or DRM; save an unlocked copy"
_DAMAGED = "cut short or damaged, or not the kind of file that its name says"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._unpacked = self._marks = 0
        self.names = dict.fromkeys(archive.namelist())

    def data(self, name: str) -> bytes:
        if name not in self.names:
            raise Unreadable(f"damaged: its part {name[:80]!r} is missing")
        member = self._archive.getinfo(name)
        self._unpacked += member.file_size
        if self._unpacked > MAX_UNPACKED:
            raise Unreadable(f"unpacks to more than the limit of {MAX_UNPACKED // MB} MB for a document")
        with member_file(self._archive, member) as file:
            return file.read(member.file_size)

    def optional(self, name: str) -> Element:
        """A part that is missing is an empty one."""
        return self.xml(name) if name in self.names else etree.Element("missing")

    def xml(self, name: str) -> Element:
        data = self.data(name)
        self._marks += data.count(b"<") + data.count(b'="') + data.count(b"='")
        if self._marks > MAX_MARKS:
            raise Unreadable(f"has more than the limit of {MAX_MARKS:,} XML tags and attributes")
        # The parser's own limits stop deep nesting.
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            raise Unreadable(f"the XML of {name[:80]!r} is damaged, too deep or expands too far") from error
        declarations = root.getroottree().docinfo.internalDTD
        if declarations is not None and declarations.entities():  # type: ignore[union-attr]
            raise Unreadable(f"the XML of {name[:80]!r} declares entities, which are not expanded")
        return root


@contextmanager
def opened(source: Source) -> Iterator[Package]:
    with source.open() as file, damage_named(_DAMAGED):
        if file.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
            raise Unreadable("locked with a password, or in Word's old format; save an unlocked .docx")
        with ZipFile(file) as archive:
            yield Package(archive)


def texts(root: Element, name: str) -> list[str]:
    """The text of each element of that name, in whatever namespace."""
    return [text for element in root.iter(f"{{*}}{name}") if (text := (element.text or "").strip())]


def described(markdown: str, meta: Element, declared: list[str]) -> Record:
    """With what Word and OpenDocument say of a file, in much the same words. `declared` are the user's own dates."""
    authors = texts(meta, "initial-creator") or texts(meta, "creator")
    return Record(
        [markdown],
        own_title("".join(texts(meta, "title"))),
        dates=declared + texts(meta, "created") + texts(meta, "creation-date"),
        tags=keywords(texts(meta, "keywords") + texts(meta, "keyword")),
        properties=[("author", author) for author in authors]
        + [(name, value) for name in ("subject", "description") for value in texts(meta, name)],
    )


def attribute(element: Element, name: str) -> str:
    """In whatever namespace."""
    return next((str(value) for key, value in element.items() if str(key).endswith(f"}}{name}")), "")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
