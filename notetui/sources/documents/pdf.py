"""The text layer of a PDF, page by page."""

import errno
import logging
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from notetui.errors import how_to_add, reason
from notetui.note import Section
from notetui.sources.dates import date_of
from notetui.sources.decoding import tidy
from notetui.sources.documents.hyphens import PAGE_BREAK, rejoined
from notetui.sources.draft import Draft
from notetui.sources.flows import paragraphs
from notetui.sources.pictures import has_ocr, recognised, waiting
from notetui.sources.records import Record, own_title
from notetui.sources.source import MAX_NOTE_BYTES, MB, Source, Unreadable

if TYPE_CHECKING:
    from pypdf import PageObject, PdfReader

MAX_FILE_BYTES = 200 * MB  # Most of a large PDF is pictures, which are not read.
MAX_PAGE_BYTES = 4 * MB
MAX_SECONDS = 60.0

_NEEDS_EXTRA = f"PDFs need the pdf extra: {how_to_add('pdf')}"
_BY_NAME = "so only its name is searched"
_STAMP = 60
"""Characters. A scan may have so few of its own, such as a page number or the scanner's name."""
_PASSWORD_FIELD = 1 << 13
_CREATED = re.compile(r"(?:D:)?(\d{8})(\d{4,6})?(Z|[+-]\d\d'?\d\d)?")

# The library logs each flaw that it steps over; what matters is reported as a problem.
logging.getLogger("pypdf").addHandler(logging.NullHandler())
logging.getLogger("pypdf").propagate = False


def read(source: Source) -> Iterator[Record]:
    try:
        from pypdf import PdfReader
        from pypdf.errors import DependencyError, FileNotDecryptedError, PyPdfError
    except ImportError:
        raise Unreadable(_NEEDS_EXTRA) from None
    source.check_size(MAX_FILE_BYTES, "a PDF")
    with source.open() as file:
        if b"%PDF" not in file.read(1024):
            raise Unreadable("not a PDF")
        pages: dict[int, str] = {}
        title = created = ""
        try:
            reader = PdfReader(file)
            title, created = _declared(reader)
            pages = _pages(reader, source)
        except (FileNotDecryptedError, NotImplementedError):
            source.warn(f"locked with a password or certificate, {_BY_NAME}; save an unlocked copy")
        except DependencyError as error:
            raise Unreadable(f"encrypted {_NEEDS_EXTRA}") from error
        except (PyPdfError, OSError) as error:
            # A damaged table of offsets makes the library seek to before the file's start.
            if isinstance(error, OSError) and error.errno != errno.EINVAL:
                raise
            raise Unreadable(f"the PDF is damaged: {reason(error)}") from error
    text, asides = rejoined(PAGE_BREAK.join(pages.values()))
    starts = accumulate((len(page) + len(PAGE_BREAK) for page in text.split(PAGE_BREAK)), initial=0)
    text = text.replace(PAGE_BREAK, "\n\n")
    draft = Draft(text, list(paragraphs(text)), asides=asides)
    sections = [Section(start, f"page {number}") for number, start in zip(pages, starts, strict=False)]
    yield Record(text=text, draft=draft, title=title, dates=[created], format="pdf", pages=sections)


def _pages(reader: "PdfReader", source: Source) -> dict[int, str]:
    """The text of each page that has any, by its number."""
    deadline = time.monotonic() + MAX_SECONDS
    texts, length, lost, scans = {}, 0, [], []
    for number, page in enumerate(reader.pages, 1):
        if time.monotonic() > deadline or length > MAX_NOTE_BYTES:
            limits = f"{MAX_SECONDS:.0f} seconds or {MAX_NOTE_BYTES // MB} MB of text"
            source.warn(f"read only as far as page {number - 1}, at the limit of {limits}")
            break
        text = _page_text(page, deadline)
        if text is None:
            lost.append(number)
        elif len(text) < _STAMP and _has_picture(page):
            scans.append(number)
        if text := "\n\n".join(filter(None, [text, *dict.fromkeys(_annotations(page, source))])):
            texts[number] = text
            length += len(text)
    if lost:
        source.warn(f"pages too damaged or complex to read: {len(lost)}, the first being page {lost[0]}")
    # A file without any text may have its letters drawn as shapes.
    if scans := scans if texts or lost else list(range(1, len(reader.pages) + 1)):
        _add_scans(texts, scans, source)
    return dict(sorted(texts.items()))


def _add_scans(texts: dict[int, str], scans: list[int], source: Source) -> None:
    for number, words in recognised(source, scans).items():
        lines = tidy(words).split("\n")
        texts[number] = "\n".join([*lines, *(each for each in texts.get(number, "").splitlines() if each not in lines)])
    if not source.index:
        source.warn(f"pages without text of their own: {len(scans)}; unzip it, for OCR to read them")
    elif not has_ocr():
        source.warn(f"pages without text of their own: {len(scans)}; OCR needs the ocr extra: {how_to_add('ocr')}")
    elif not texts and not waiting({source.path: source.depends_on}):
        source.warn(f"no text, even to OCR, {_BY_NAME}")


def _has_picture(page: "PageObject") -> bool:
    with suppress(Exception):  # The library raises all sorts on a damaged page.
        return len(page.images) > 0
    return False


def _page_text(page: "PageObject", deadline: float) -> str | None:
    from pypdf.errors import DependencyError

    def watch_clock(*_: object) -> None:
        # Forms that draw each other can keep one small page busy for ever.
        if time.monotonic() > deadline:
            raise TimeoutError

    try:
        contents = page.get_contents()
        if contents is not None and len(contents.get_data()) > MAX_PAGE_BYTES:
            return None
        return tidy(page.extract_text(visitor_operand_before=watch_clock)).replace("\f", "\n").strip()
    except DependencyError:
        raise
    except Exception:  # The library raises all sorts on a damaged page.
        return None


def _annotations(page: "PageObject", source: Source) -> Iterator[str]:
    """Comments, and what was filled in on a form: neither is in the page's own content."""
    for reference in page.annotations if isinstance(page.annotations, list) else ():
        try:
            annotation = reference.get_object()
            kind = annotation.get("/Subtype")
            words = _filled_in(annotation) if kind == "/Widget" else _words(annotation.get("/Contents"))
        except Exception:  # The library raises all sorts on a damaged object.
            source.pass_over("damaged comments or form fields")
        else:
            yield "" if kind in ("/Popup", "/Link") else tidy(words).replace("\f", "\n").strip()


def _filled_in(field: Any) -> str:
    value, flags = _words(field.get_inherited("/V")), field.get_inherited("/Ff", 0)
    if value in ("", "Off") or flags & _PASSWORD_FIELD:
        return ""
    # A field's own name is often a program's, and its tooltip is what the form asks.
    return f"{_words(field.get_inherited('/TU') or field.get_inherited('/T'))}: {value}".removeprefix(": ")


def _words(value: Any) -> str:
    from pypdf.generic import NameObject, StreamObject, create_string_object

    value = value and value.get_object()
    if isinstance(value, list):
        return ", ".join(map(_words, value))
    if isinstance(value, StreamObject):
        value = create_string_object(value.get_data())
    return value[1:] if isinstance(value, NameObject) else str(value) if isinstance(value, str) else ""


def _declared(reader: "PdfReader") -> tuple[str, str]:
    """The title and the time of creation, where they are of use."""
    title = created = ""
    with suppress(Exception):
        if info := reader.metadata:
            title = own_title(info.title or "")
            if match := _CREATED.match(info.creation_date_raw or ""):
                created = f"{match[1]}T{match[2] or ''}{match[3] or ''}".replace("'", "")
    return title, created if date_of(created) else ""
