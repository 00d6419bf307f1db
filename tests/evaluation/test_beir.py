import os

import pytest

from notetui.errors import NotetuiError
from notetui.evaluation import beir


def test_a_document_becomes_a_note_named_by_its_id(make_set, tmp_path):
    corpus = make_set({"7": ("Two\nlines", "Body."), "8": ("", "No title.")}) / "corpus.jsonl"
    assert beir.write_notes(corpus, tmp_path / "out") == {"7.md": "7", "8.md": "8"}
    assert (tmp_path / "out" / "7.md").read_bytes() == b"# Two lines\n\nBody.\n"
    assert (tmp_path / "out" / "8.md").read_bytes() == b"No title.\n"


def test_any_id_gets_a_visible_file_of_its_own_inside_the_folder(make_set, tmp_path):
    ids = ["../up", "a/b", "a_b", "A_B", ".hidden", "東京", "大阪", "x" * 400]
    names = beir.write_notes(make_set(dict.fromkeys(ids, ("", "text"))) / "corpus.jsonl", tmp_path / "out")
    assert list(names.values()) == ids
    assert {file.name for file in (tmp_path / "out").iterdir()} == set(names)
    assert len({name.lower() for name in names if not name.startswith(".")}) == len(ids)


def test_only_what_changed_is_written_again(make_set, tmp_path):
    out = tmp_path / "out"
    beir.write_notes(make_set({"same": ("", "a"), "edited": ("", "b"), "gone": ("", "c")}) / "corpus.jsonl", out)
    for file in out.iterdir():
        os.utime(file, (1, 1))
    beir.write_notes(make_set({"same": ("", "a"), "edited": ("", "B")}) / "corpus.jsonl", out)
    assert {file.name: file.stat().st_mtime == 1 for file in out.iterdir()} == {"same.md": True, "edited.md": False}


def test_a_folder_that_cannot_be_written_is_named(make_set, tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(NotetuiError, match=r"Can't write .*out"):
        beir.write_notes(make_set() / "corpus.jsonl", tmp_path / "out")


def test_the_only_split_is_used_whatever_its_name_and_with_or_without_a_header(tmp_path):
    assert beir.qrels(tmp_path, {"1"}) == {}
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels" / "dev.tsv").write_bytes(b'\xef\xbb\xbf1\ta\t2\r\n\r\n1\t"b""c"\t1\r\n1\t"d" e.md\t-1\r\n')
    assert beir.qrels(tmp_path, {"1"}) == {"1": {"a": 2, 'b"c': 1, '"d" e.md': -1}}
    (tmp_path / "qrels" / "train.tsv").write_text("1\tz\t1\n")
    with pytest.raises(NotetuiError, match=r"several splits and no test\.tsv"):
        beir.qrels(tmp_path, {"1"})


@pytest.mark.parametrize("heading", ["", "query-id\tcorpus-id\tscore\t\n", "\nq\td\tgain\n"])
@pytest.mark.parametrize("gain", ["2", "2.0", "2,00", "2\t", "2.\t\t", " +2 "])
def test_a_gain_counts_however_a_spreadsheet_wrote_it(tmp_path, write, heading, gain):
    write(tmp_path, {"qrels/test.tsv": f"{heading}1\ta\t{gain}\n1 \tb\t{gain}\n"})
    assert beir.qrels(tmp_path, {"1"}) == {"1": {"a": 2, "b": 2}}


@pytest.mark.parametrize("first", ["1\ta\t1.5", "1\ta\thigh", "1\ta\t", "9\ta\t0.5"])
def test_a_faulty_first_judgement_is_not_taken_for_a_heading(tmp_path, write, first):
    write(tmp_path, {"qrels/test.tsv": f"{first}\n1\tb\t1\n"})
    with pytest.raises(NotetuiError, match=r"line 1: .*whole number"):
        beir.qrels(tmp_path, {"1"})


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("corpus.jsonl", b'{"_id": "1", "text": ""}\n\n{"_id', "corpus.jsonl, line 3: this is not JSON"),
        ("corpus.jsonl", b'{"_id": "1", "text": "", "title": 5}', "corpus.jsonl, line 1: this is not a BEIR record"),
        ("corpus.jsonl", b'{"_id": 1, "text": ""}\n{"_id": "1", "text": ""}', "line 2: the id '1' is used twice"),
        ("corpus.jsonl", b"", "corpus.jsonl has no documents"),
        ("queries.jsonl", b'["1"]', "queries.jsonl, line 1: this is not a BEIR record"),
        ("queries.jsonl", b'{"_id": "1", "text": "caf\xe9"}', "queries.jsonl is not UTF-8"),
        ("qrels/test.tsv", b"1 0 tea 1", "test.tsv, line 1: write a query's id"),
        ("qrels/test.tsv", b"1\ttea\t1\n1\tcat\thigh", "test.tsv, line 2: write a query's id"),
        ("qrels/test.tsv", b"9\ttea\t1", "test.tsv, line 1: the query '9' is not in queries.jsonl"),
    ],
)
def test_a_fault_is_reported_with_its_file_and_line(make_set, refusal, file, content, message):
    folder = make_set()
    (folder / file).write_bytes(content)
    assert message in refusal(folder, "--arm", "text")


@pytest.mark.parametrize(
    "text",
    [
        "1\ta\t2\r1\tb\t0\r",
        "score\tcorpus-id\tquery-id\n2\ta\t1\n0\tb\t1\n",
        "Judged in May\n\nDoc ID;Query ID;Note;Score\na;1;sure;2\n;;;\nb;1;;0\n",
    ],
)
def test_judgements_are_read_with_any_line_ends_and_by_the_names_of_their_columns(tmp_path, write, text):
    write(tmp_path, {"qrels/test.tsv": text})
    assert beir.qrels(tmp_path, {"1"}) == {"1": {"a": 2, "b": 0}}


def test_columns_that_are_moved_and_not_named_are_refused_with_the_cause(tmp_path, write):
    write(tmp_path, {"qrels/test.tsv": "a\t1\t2\n"})
    with pytest.raises(NotetuiError, match="Name the columns"):
        beir.qrels(tmp_path, {"1"})
