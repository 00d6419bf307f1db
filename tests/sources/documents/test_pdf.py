import io
import sys
from datetime import datetime
from itertools import count
from types import SimpleNamespace

import pytest
from pypdf import PageObject, PdfWriter
from pypdf.errors import DependencyError
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, TextStringObject

from notetui.sources.documents import pdf


def test_the_page_number_stands_in_for_the_heading(folder, pdf_of):
    note = folder.note(pdf_of("Herons wade", None, "Otters swim"), "Field guide.pdf")
    assert (note.title, note.format, note.text) == ("Field guide", "pdf", "Herons wade\n\nOtters swim")
    assert [note.heading_at(note.text.index(word)) for word in ("wade", "Otters")] == ["page 1", "page 3"]


def test_the_declared_title_and_date_are_used(folder, pdf_of):
    note = folder.note(pdf_of("words", Title="Rivers", CreationDate="D:20250304163000+01'00'"), "a.pdf")
    assert (note.title, note.date) == ("Rivers", datetime(2025, 3, 4, 15, 30))


@pytest.mark.parametrize("title", ["Untitled", "Microsoft Word - draft", "paper.dvi"])
def test_a_title_or_date_that_a_program_made_up_is_not(folder, pdf_of, title):
    note = folder.note(pdf_of("words", Title=title, CreationDate="D:00000000"), "a.pdf")
    assert (note.title, note.date) == ("a", folder.modified)


@pytest.mark.parametrize(("page", "password", "cause"), [(None, None, "OCR"), ("words", "secret", "password")])
def test_a_scan_or_a_locked_file_is_found_by_its_name_with_a_warning(folder, pdf_of, page, password, cause):
    reading = folder.read(pdf_of(page, password=password), "Boiler warranty.pdf")
    assert (reading.note.title, reading.note.text) == ("Boiler warranty", "")
    assert cause in reading.warning


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-128", "AES-256-R5"])
def test_a_file_that_is_encrypted_but_needs_no_password_is_read(folder, pdf_of, algorithm):
    assert folder.note(pdf_of("words", password="", algorithm=algorithm), "a.pdf").text == "words"


def test_without_the_cipher_library_such_a_file_is_not_called_locked_or_scanned(folder, pdf_of, monkeypatch):
    def lack(*_, **__):
        raise DependencyError("cryptography is required")

    monkeypatch.setattr(PageObject, "extract_text", lack)
    assert "run.py install pdf" in folder.read(pdf_of("words"), "a.pdf").refusal


def test_a_word_broken_across_pages_is_whole_and_the_pages_keep_their_numbers(folder, pdf_of):
    note = folder.note(pdf_of("Two fisher-", "men rowed", "home"), "a.pdf")
    assert note.text == "Two fishermen\n\nrowed\n\nhome"
    assert [note.heading_at(note.text.index(word)) for word in ("men", "rowed", "home")] == [
        "page 1",
        "page 2",
        "page 3",
    ]
    assert note.asides == ((4, "Two fisher-men rowed home"),)


def test_a_damaged_file_and_an_impostor_are_named(folder, pdf_of):
    assert "the PDF is damaged" in folder.read(pdf_of("words")[:100], "a.pdf").refusal
    assert folder.read("<html>", "a.pdf").refusal == "not a PDF"


def test_without_the_extra_the_remedy_is_named(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    assert "run.py install pdf" in folder.read("%PDF", "a.pdf").refusal


def test_a_file_over_the_limit_is_refused_by_its_size(folder):
    assert "limit of 200 MB" in folder.read("%PDF", "a.pdf", size=pdf.MAX_FILE_BYTES + 1).refusal


def test_a_page_too_complex_is_named_and_the_rest_are_read(folder, pdf_of, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGE_BYTES", 100)
    reading = folder.read(pdf_of("one", "word " * 100, "three"), "a.pdf")
    assert reading.note.text == "one\n\nthree"
    assert "page 2" in reading.warning


def test_reading_stops_even_within_a_page_when_time_runs_out(folder, pdf_of, monkeypatch):
    monkeypatch.setattr(pdf, "time", SimpleNamespace(monotonic=count().__next__))
    reading = folder.read(pdf_of("one", "again) Tj (" * 100, "three"), "a.pdf")
    assert reading.note.text == "one"
    assert "read only as far as page 2" in reading.source.problems[0].reason


def test_comments_and_what_was_filled_in_are_on_their_page(folder, pdf_of):
    def value(given):
        if isinstance(given, str):
            return NameObject(given) if given.startswith("/") else TextStringObject(given)
        return NumberObject(given) if isinstance(given, int) else given

    def annotation(**fields):
        return DictionaryObject({NameObject(f"/{key}"): value(given) for key, given in fields.items()})

    writer = PdfWriter(clone_from=io.BytesIO(pdf_of("one", "two")))
    writer.pages[1][NameObject("/Annots")] = ArrayObject(
        [
            annotation(Subtype="/Highlight", Contents="Ask the\rsurveyor"),
            annotation(Subtype="/Link", Contents="a link"),
            annotation(Subtype="/Widget", Parent=annotation(T="f1", TU="Surname", V="Fenwick")),
            annotation(Subtype="/Widget", T="Insured", V="/Yes"),
            annotation(Subtype="/Widget", T="Smoker", V="/Off"),
            annotation(Subtype="/Widget", T="PIN", V="1234", Ff=1 << 13),
        ]
    )
    writer.write(data := io.BytesIO())
    note = folder.note(data.getvalue(), "a.pdf")
    assert note.text == "one\n\ntwo\n\nAsk the\nsurveyor\n\nSurname: Fenwick\n\nInsured: Yes"
    assert note.heading_at(note.text.index("Fenwick")) == "page 2"
