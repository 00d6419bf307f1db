"""OpenDocument text, whose elements are told to `Elements` as those of HTML that mean the same."""

import re
from collections.abc import Iterator
from itertools import groupby

from notetui.sources.documents.elements import Elements
from notetui.sources.documents.package import LOCKED, Element, Package, attribute, described, local_name, opened
from notetui.sources.records import Record
from notetui.sources.source import Source, Unreadable

_MANIFEST, _META, _STYLES = "META-INF/manifest.xml", "meta.xml", "styles.xml"
_TAGS = {
    "list-item": "li",
    "table": "table",
    "table-row": "tr",
    "table-cell": "td",
    "line-break": "br",
    "text-box": "div",
    "title": "label",
    "desc": "label",
}
_UNSEEN = {"tracked-changes", "binary-data", "note-citation", "number", "page-number", "page-count"}
_ROLE = re.compile(
    "(?P<h1>Title)|(?P<pre>Preformatted_20_Text|Source_20_Code)|(?P<code>Source_(?:20_)?Text|Verbatim_20_Char)"
    "|(?P<blockquote>Quotations|Quote|Block_20_(?:Text|Quotation))"
)
_LOOKS = {"font-weight": ("bold", "b"), "font-style": ("italic", "i"), "text-line-through-style": ("solid", "s")}
_MAX_SPACES = 100
_MAX_ANCESTORS = 10


def read(source: Source) -> Iterator[Record]:
    with opened(source) as package:
        if package.optional(_MANIFEST).find(".//{*}encryption-data") is not None:
            raise Unreadable(LOCKED)
        roots = [package.optional(_STYLES), package.xml("content.xml")]
        markdown, meta = _OdtWalk(package, roots).markdown(), package.optional(_META)
    fields = [each for each in meta.iter("{*}user-defined") if attribute(each, "name").lower() == "date"]
    yield described(markdown, meta, [field.text or "" for field in fields])


class _OdtWalk:
    def __init__(self, package: Package, roots: list[Element]) -> None:
        self._package, self._roots = package, roots
        self._html = Elements()
        self._notes: list[Element] = []
        self._styles = {attribute(style, "name"): style for root in roots for style in root.iter("{*}style")}
        self._numbered = {
            (attribute(style, "name"), attribute(level, "level"))
            for root in roots
            for style in root.iter("{*}list-style")
            for level in style.iter("{*}list-level-style-number")
        }
        self._lists: list[str] = []

    def markdown(self) -> str:
        for body in self._roots[-1].iterfind("{*}body"):
            self._children(body)
        self._html.start("ol", {})
        for note in self._notes:
            self._within(["li"], note)
        self._html.end("ol")
        margins = (margin for root in self._roots for page in root.iter("{*}master-page") for margin in page)
        for margin in {"".join(map(str, margin.itertext())): margin for margin in margins}.values():
            self._within(["div"], margin)
        return self._html.markdown()

    def _children(self, parent: Element) -> None:
        self._html.data(parent.text or "")
        # Each line of a listing is a paragraph of its own.
        for is_code, children in groupby(parent, key=lambda child: self._role(child) == "pre"):
            if is_code:
                self._html.start("pre", {})
            for child in children:
                self._element(child)
                self._html.data("" if is_code else child.tail or "")
            if is_code:
                self._html.end("pre")

    def _element(self, element: Element) -> None:
        name = local_name(element)
        if name in ("s", "tab"):
            count = attribute(element, "c")
            self._html.data(" " * (min(int(count[:9]), _MAX_SPACES) if count.isdecimal() else 1))
        elif name in ("note", "annotation"):
            self._notes.append(element)
        elif name == "list":
            self._lists.append(attribute(element, "style-name") or "".join(self._lists[-1:]))
            self._within(["ol" if (self._lists[-1], str(len(self._lists))) in self._numbered else "ul"], element)
            self._lists.pop()
        elif name == "object":
            self._formula(attribute(element, "href").removeprefix("./").rstrip("/") + "/content.xml")
        elif not _is_unseen(element):
            self._within(self._tags(element), element)

    def _tags(self, element: Element) -> list[str]:
        name, role = local_name(element), self._role(element)
        if name == "h":
            level = attribute(element, "outline-level")
            return [f"h{level}" if level in ("2", "3", "4", "5", "6") else "h1" if level in ("", "1") else "h6"]
        if name == "p":
            return [role if role in ("h1", "blockquote") else "p"]
        if name == "span":
            return ["code"] if role == "code" else _looks(self._styles.get(attribute(element, "style-name")))
        return ["a"] if name == "a" else [_TAGS[name]] if name in _TAGS else []

    def _within(self, tags: list[str], element: Element) -> None:
        for tag in tags:
            self._html.start(tag, {"href": attribute(element, "href")} if tag == "a" else {})
        self._children(element)
        for tag in reversed(tags):
            self._html.end(tag)

    def _role(self, element: Element) -> str:
        """What its style, or one that this is based on, says that it is."""
        name = attribute(element, "style-name")
        for _ in range(_MAX_ANCESTORS):
            if role := _ROLE.fullmatch(name):
                return role.lastgroup or ""
            if name not in self._styles:
                break
            name = attribute(self._styles[name], "parent-style-name")
        return ""

    def _formula(self, name: str) -> None:
        if local_name(root := self._package.optional(name)) == "math":
            tokens = root.iter("{*}mi", "{*}mn", "{*}mo", "{*}mtext")
            self._html.data(" ".join(token.text or "" for token in tokens))


def _is_unseen(element: Element) -> bool:
    name = local_name(element)
    # A comment's author and time are Dublin Core's, unlike a field in the text that has the same name.
    return name in _UNSEEN or name.endswith("-source") or "purl.org" in element.tag


def _looks(style: Element | None) -> list[str]:
    found = () if style is None else style.findall("{*}text-properties")
    return [tag for each in found for name, (value, tag) in _LOOKS.items() if attribute(each, name) == value]
