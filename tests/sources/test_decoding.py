import base64
import hashlib
import textwrap
from unicodedata import normalize

import pytest

from notetui import sources

CLEAN = "---\ntags: food\n---\ncrème brûlée\n\n## “Method”\n- [step] Torch it — gently, with [[Gas]]\n"
ENCODED = base64.b64encode(bytes(range(256)) * 3).decode()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_every_encoding_and_line_end_reads_as_the_clean_note(folder, encoding, line_end):
    note = folder.note(CLEAN.replace("\n", line_end).encode(encoding))
    assert note == folder.note(CLEAN)
    assert (note.tags, note.line_at(note.prose.index("crème"))) == (("food",), 4)


@pytest.mark.parametrize(
    ("text", "encoding", "guess"),
    [
        (CLEAN, "cp1252", "windows-1252"),
        ("It’s shut.", "cp1252", "windows-1252"),
        (CLEAN, "utf-16-le", "utf-16-le"),
        ("Завтра нужно позвонить врачу и забрать посылку на почте.", "cp1251", "windows-1251"),
        ("Jutro muszę kupić chleb, masło i żółty ser. Później pójdę na pocztę.", "cp1250", "1250"),
        ("明天下午要去银行办理手续，然后到超市买一些水果和蔬菜。", "gbk", "gb"),
    ],
)
def test_another_code_page_reads_right_and_the_guess_is_named(folder, text, encoding, guess):
    reading = folder.read(text.encode(encoding))
    assert reading.note.text == text
    assert guess in reading.warning


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_one_stray_byte_does_not_garble_a_note_unsaid(folder, encoding):
    assert "not valid UTF-8" in folder.read(CLEAN.encode(encoding) + b"It\x92s shut.").warning


def test_decomposed_accents_are_composed_in_titles_tags_and_links(folder):
    note = folder.note(normalize("NFD", "#crème [[Brûlée]]"), normalize("NFD", "Café.md"))
    assert (note.title, note.tags, note.links) == ("Café", ("crème",), ("Brûlée",))


def test_a_name_that_is_not_utf8_gives_a_readable_title(tmp_path, monkeypatch):
    # Some file systems refuse such a name, so no file is made.
    monkeypatch.setattr(sources.Source, "note_bytes", lambda self: b"words")
    (note,) = sources.read(sources.Source(tmp_path, "caf\udce9.md", 5, 0))
    assert note.title == "café"


@pytest.mark.parametrize("data", [b"\0\1\2" * 500, b"\0" * 500, bytes(range(256)) * 4])
def test_what_is_in_no_known_encoding_is_skipped_with_the_cause(folder, data):
    assert "save it as UTF-8" in folder.read(data).refusal


def test_zeros_left_by_a_crash_are_dropped(folder):
    assert folder.note(b"good text" + b"\0" * 4000).text == "good text"


def test_colour_codes_of_pasted_output_are_dropped(folder):
    assert folder.note("\x1b[1;31merror\x1b[0m: disk full").text == "error: disk full"


@pytest.mark.parametrize("content", ["", "\ufeff"])
def test_an_empty_file_is_a_note_with_its_name(folder, content):
    note = folder.note(content, "Idea.md")
    assert (note.title, note.text) == ("Idea", "")


def test_a_data_uri_is_dropped_and_the_prose_round_it_stays(folder):
    note = folder.note(f"![](data:image/png;base64,{'iVBORw0KGgoA' * 400_000})\n\nThe caption.\n")
    assert note.text == "![]()\n\nThe caption.\n"


def test_a_long_encoded_run_is_dropped(folder):
    assert folder.note(f"before {ENCODED} after").text == "before  after"


def test_dropping_wrapped_base64_keeps_the_line_numbers(folder):
    text = f"before\n{textwrap.fill(ENCODED[:640], 64)}\nafter"
    assert folder.note(text).text == "before" + "\n" * text.count("\n") + "after"


@pytest.mark.parametrize(
    "text",
    [
        hashlib.sha512(b"").hexdigest(),
        (hashlib.sha256(b"").hexdigest() + "\n") * 5,
        "-" * 300,
        "words-in-a-slug-" * 20,
        "https://example.org/?token=" + "aB3" * 100,
        "漢字" * 300,
    ],
    ids=["digest", "column of digests", "rule", "slug", "url", "chinese"],
)
def test_long_runs_that_people_search_for_stay(folder, text):
    assert folder.note(text).text == text
