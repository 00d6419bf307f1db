"""The words in pictures and scans, through the real OCR."""

import io
import json
import struct
import sys
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw

from notetui.indexing import pictures
from notetui.indexing.events import Progress
from notetui.library import Library
from notetui.models import ocr
from notetui.search.results import Request
from notetui.sources.pictures import has_ocr
from tests.indexing.test_scan import ids, problems
from tests.indexing.test_watch import following, found, soon

pytestmark = pytest.mark.usefixtures("one_model")


def drawn(words, size=(400, 64), top=14):
    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).text((12, top), words, "black", font_size=30)
    return image


def saved(image, form="PNG", **options):
    image.save(data := io.BytesIO(), form, **options)
    return data.getvalue()


@pytest.fixture(scope="module")
def recogniser():
    return ocr.Recogniser(1)


@pytest.fixture(autouse=True)
def read(monkeypatch, recogniser):
    """Each page that goes through OCR, whose models are loaded once."""
    pages, words = [], ocr.Recogniser.words
    monkeypatch.setattr(ocr.Recogniser, "words", lambda self, data, page: pages.append(page) or words(self, data, page))
    monkeypatch.setattr(ocr, "Recogniser", lambda _: recogniser)
    return pages


def test_a_picture_is_found_by_its_words_and_names_the_notes_that_embed_it(make_library, ask):
    notes = {"Trip.md": "![[shot.png]]", "a/Bills.md": "![](../img/shot.png)", "b/Other.md": "![](shot.png) [[shot]]"}
    files = {"img/shot.png": saved(drawn("Ferry ticket 4471")), "b/shot.png": saved(drawn(""))}
    library = make_library(notes | files)
    assert "not read yet: 2" in library.refresh(vectors=False, request=Request("ferry"))[0].text
    stages = []
    library.listener = lambda event: isinstance(event, Progress) and stages.append(event.stage)
    library.sync()
    assert stages.index("passages") < stages.index("pictures")
    for query, mode in (("ferry type:picture", "text"), ("boat fare", "vector")):
        hit = ask(library, query, mode).top
        assert (hit.id, hit.snippet, hit.embedded_in) == (
            "img/shot.png",
            "Ferry ticket 4471",
            ["Trip.md", "a/Bills.md"],
        )
    assert ("b/shot.png" in ids(library), library.related("b/Other.md").unresolved) == (False, ["shot"])
    assert (library.census().pictures_without_words, library.census().passed_over) == (1, {})
    assert [each.id for each in library.related("img/shot.png").backlinks] == hit.embedded_in
    assert "embedded_in" not in ask(library, "trip").top.to_dict()


def test_it_is_read_once_across_a_rebuild_and_any_move_and_again_when_it_changes(write, tmp_path, ask, read):
    library = Library(write(tmp_path / "notes", {"a.png": saved(drawn("Herons"))}))
    library.sync()
    library.rebuild()
    (library.notes / "a.png").rename(library.notes / "b.png")
    library.refresh(vectors=False)
    assert ask(library, "herons").ids == ["b.png"]
    library = Library(library.notes.rename(tmp_path / "moved"))
    library.sync()
    assert (ask(library, "herons").ids, len(read)) == (["b.png"], 1)
    write(library.notes, {"b.png": saved(drawn("Otters"))})
    with following(library):
        soon(lambda: found(library, "otters") and not found(library, '"herons"'))


def test_a_scan_goes_on_at_the_page_where_it_stopped(make_library, ask, read, monkeypatch):
    pages = [drawn(words, (2000, 120)) for words in ("Lease agreement", "Deposit returned")]
    library = make_library({"scan.pdf": saved(pages[0], "PDF", save_all=True, append_images=pages[1:])})

    def interrupt(self, stage, done, total):
        if (stage, done, total) == ("pictures", 1, 2):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("notetui.indexing.job.Job.progress", interrupt)
        library.sync()
    monkeypatch.setattr(pictures, "_BATCH_SECONDS", 0)
    Library(index=library.index).sync()
    assert (ask(library, "deposit").top.heading, read, problems(library)) == ("page 2", [1, 2], {})


def test_an_excluded_pictures_words_leave_the_index(make_library, write):
    library = make_library({"a.png": saved(drawn("Herons")), "b.png": saved(drawn("Otters"))}, True)
    write(library.notes, {".notetuiignore": "a.png"})
    library.refresh(vectors=False)
    data = b"".join(each.read_bytes() for each in library.index.rglob("*") if each.is_file())
    assert (ids(library), b"Herons" in data, b"Otters" in data) == (["b.png"], False, True)


def of_size(width, height):
    head = b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    return saved(drawn(""))[:12] + head + struct.pack(">I", zlib.crc32(head)) + saved(drawn(""))[33:]


def test_one_that_is_damaged_or_past_a_limit_is_named_once_and_costs_only_itself(make_library, read, monkeypatch):
    monkeypatch.setattr("notetui.sources.pictures.MAX_BYTES", 2**20)
    monkeypatch.setattr(ocr, "MAX_PAGES", 1)
    good, frames = saved(drawn("Herons")), saved(drawn(""), "TIFF", save_all=True, append_images=[drawn("")])
    files = {"cut.png": good[:300], "text.jpg": "no picture", "big.png": bytes(2**21), "long.tif": frames}
    library = make_library(
        files | {"wide.png": of_size(9500, 9500), "vast.png": of_size(10**5, 10**5), "a.png": good}, True
    )
    library.rebuild()
    causes = {
        "cut": "can't read",
        "text": "can't read",
        "big": "1 MB",
        "long": "pages",
        "wide": "pixels",
        "vast": "pixels",
    }
    assert {path[:-4]: causes[path[:-4]] in why for path, why in problems(library).items()} == dict.fromkeys(
        causes, True
    )
    assert (ids(library), len(read)) == (["a.png"], 6)


def test_a_turned_photograph_a_clear_background_and_a_long_screenshot_are_read(recogniser):
    exif = Image.Exif()
    exif[0x0112] = 6
    clear = Image.new("RGBA", (400, 64))
    ImageDraw.Draw(clear).text((12, 14), "Boiler service", "black", font_size=30)
    turned = saved(drawn("Boiler service").rotate(90, expand=True), "JPEG", exif=exif)
    for data in (
        turned,
        saved(drawn("Boiler service").rotate(180)),
        saved(clear),
        saved(drawn("Boiler service", (240, 3900), 1940)),
    ):
        assert recogniser.words(data, None) == "Boiler service"


@pytest.mark.parametrize("form", ["PNG", "TIFF"])
def test_a_scan_in_sixteen_bits_of_grey_is_read(recogniser, form):
    grey = 4000 + 230 * np.asarray(drawn("Boiler service").convert("L"), np.uint16)
    assert recogniser.words(saved(Image.fromarray(grey), form), None) == "Boiler service"


def test_a_whole_web_page_on_one_page_of_a_pdf_is_read(recogniser, monkeypatch):
    monkeypatch.setattr(ocr, "_SIDE", 600)
    page = saved(drawn("Boiler service", (400, 4000), 1800), "PDF")
    assert recogniser.words(page, 1) == "Boiler service"


def test_without_the_extra_status_counts_what_it_would_read_and_names_it(write, tmp_path, cli, monkeypatch, request):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    has_ocr.cache_clear()
    request.addfinalizer(has_ocr.cache_clear)
    notes = write(tmp_path / "notes", {"a.PNG": "", "b.jpg": "", "scan.pdf": saved(drawn("Lease"), "PDF")})
    assert "ocr extra" in cli("index", notes).err
    assert json.loads(cli("status", notes, "--json").out)["unread_pictures"] == 3
    assert "run.py install ocr" in cli("status", notes).out.partition("not read: 3")[2].splitlines()[0]
