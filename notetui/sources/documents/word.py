"""A Word file. mammoth turns it into HTML, from a copy that has been checked and holds only the words."""

import io
import re
from collections.abc import Iterator
from html import escape
from typing import Any
from zipfile import ZipFile

import mammoth
from lxml import etree

from notetui.sources.documents.elements import Elements
from notetui.sources.documents.package import Element, Package, attribute, described, opened, texts
from notetui.sources.records import Record
from notetui.sources.source import Source, Unreadable

MAX_ELEMENTS = 300_000
"""Of what is left for mammoth, which takes about a kilobyte for each."""

_WORDS = re.compile(
    r"\[Content_Types\]\.xml|_rels/\.rels"
    r"|word/(?:_rels/)?(?:document|styles|numbering|footnotes|endnotes|comments)\d*\.xml(?:\.rels)?"
)
_MARGINS = re.compile(r"word/(?:header|footer)\d*\.xml")
_DIAGRAMS = re.compile(r"word/diagrams/data\d*\.xml")
_CORE, _CUSTOM = "docProps/core.xml", "docProps/custom.xml"
_LOOKS = (
    *("rFonts", "sz", "szCs", "bCs", "iCs", "color", "lang", "spacing", "ind", "jc", "shd", "kern", "noProof", "tabs"),
    *("proofErr", "bookmarkStart", "bookmarkEnd", "tblPr", "tblGrid", "tcW", "tcBorders", "tcMar", "latentStyles"),
)
_REFERENCES = (
    *((f"{kind}Reference", "id", kind, "id") for kind in ("footnote", "endnote", "comment")),
    ("numStyleLink", "val", "style", "styleId"),
)
"""An element and its attribute, then those that they lead to."""
_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Source Code'] => pre:separator('\\n')
p[style-name='Preformatted Text'] => pre:separator('\\n')
p[style-name='HTML Preformatted'] => pre:separator('\\n')
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='Block Text'] => blockquote > p:fresh
p[style-name='Quotations'] => blockquote > p:fresh
r[style-name='Verbatim Char'] => code
r[style-name='Source Text'] => code
r[style-name='Emphasis'] => em
comment-reference => sup
"""


def read(source: Source) -> Iterator[Record]:
    with opened(source) as package:
        converted = mammoth.convert_to_html(
            _copy(package), style_map=_STYLES, include_embedded_style_map=False, convert_image=_description
        )
        html = converted.value + "".join(f"<p>{escape(line)}</p>" for line in dict.fromkeys(_set_apart(package)))
        core, custom = package.optional(_CORE), package.optional(_CUSTOM)
    fields = [field for field in custom if field.get("name", "").lower() == "date"]
    yield described(Elements().read(html).markdown(), core, [value.text or "" for field in fields for value in field])


def _copy(package: Package) -> io.BytesIO:
    names = list(filter(_WORDS.fullmatch, package.names))
    if not any(name.startswith("word/document") for name in names):
        raise Unreadable("not a Word document")
    copy, elements = io.BytesIO(), 0
    roots = {name: package.xml(name) for name in names}
    with ZipFile(copy, "w") as archive:
        for name, root in roots.items():
            etree.strip_elements(root, *(f"{{*}}{tag}" for tag in _LOOKS))
            etree.strip_attributes(root, *(f"{{*}}rsid{kind}" for kind in ("R", "RPr", "RDefault", "P", "Tr")))
            _expose(root)
            _join_drop_caps(root)
            _drop_dead_references(root, name, roots)
            elements += sum(1 for _ in root.iter())
            if elements > MAX_ELEMENTS:
                raise Unreadable(f"has more than the limit of {MAX_ELEMENTS:,} elements for a Word file")
            archive.writestr(name, etree.tostring(root))
    return copy


def _expose(root: Element) -> None:
    """Make ordinary runs of the words that mammoth would pass over: fields, ruby and equations."""
    word = root.tag.partition("}")[0] + "}"
    etree.strip_elements(root, f"{word}rt")
    etree.strip_tags(root, *(word + tag for tag in ("fldSimple", "ruby", "rubyBase", "dir", "bdo")), "{*}oMathPara")
    for equation in list(root.iter("{*}oMath")):
        symbols = " ".join(texts(equation, "t"))
        equation.clear()
        equation.tag = f"{word}r"
        etree.SubElement(equation, f"{word}t").text = symbols


def _join_drop_caps(root: Element) -> None:
    """The large first letter of a paragraph is saved as a paragraph of its own."""
    for frame in list(root.iterfind(".//{*}p/{*}pPr/{*}framePr")):
        letter = next(frame.iterancestors("{*}p"))
        rest = next(letter.itersiblings("{*}p"), None)
        if attribute(frame, "dropCap") in ("drop", "margin") and rest is not None:
            start = int(rest.find("{*}pPr") is not None)
            for run in reversed(letter.findall("{*}r")):
                rest.insert(start, run)


def _drop_dead_references(root: Element, name: str, roots: dict[str, Element]) -> None:
    """Editors leave references to notes, styles, links and pictures that are gone, and mammoth would give up at one."""
    for tag, key, target, id in _REFERENCES:
        ids = {attribute(each, id) for part in roots.values() for each in part.iterfind(f"{{*}}{target}")}
        for reference in root.iter(f"{{*}}{tag}"):
            if attribute(reference, key) not in ids:
                reference.tag = "dead"
    relations = roots.get(f"word/_rels/{name.removeprefix('word/')}.rels")
    known = set() if relations is None else {relation.get("Id") for relation in relations}
    for element in root.iter("{*}hyperlink", "{*}blip", "{*}imagedata", "{*}hlinkClick"):
        for link, value in element.items():
            if "/relationships}" in str(link) and value not in known:
                del element.attrib[link]


def _description(picture: Any) -> list[object]:
    return [mammoth.html.element("img", {"alt": picture.alt_text or ""})]


def _set_apart(package: Package) -> Iterator[str]:
    """The paragraphs of headers, footers and diagrams, which mammoth does not read."""
    for name in package.names:
        if _MARGINS.fullmatch(name) or _DIAGRAMS.fullmatch(name):
            for paragraph in package.xml(name).iter("{*}p"):
                # Only its own runs: a text box inside it has paragraphs of its own.
                if paragraph.find(".//{*}p") is None:
                    line = "".join(piece.text or " " for piece in paragraph.iter("{*}t", "{*}tab", "{*}br"))
                    if any(map(str.isalpha, line)):
                        yield line
