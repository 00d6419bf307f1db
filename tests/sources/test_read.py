import subprocess
import sys

import pytest

from notetui import sources
from notetui.sources.markdown import reader as markdown
from notetui.sources.source import MAX_NOTE_BYTES, MAX_PROBLEMS


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("a.md", "markdown"),
        ("a.MD", "markdown"),
        ("a.Markdown", "markdown"),
        ("a.mdx", "markdown"),
        ("a.qmd", "markdown"),
        ("a.Rmd", "markdown"),
        ("a.TXT", "text"),
        ("a.Org", "org"),
    ],
)
def test_the_ending_in_any_case_chooses_the_reader(folder, name, format):
    note = folder.note("words", f"sub/{name}")
    assert (note.format, note.id, note.path, note.title) == (format, f"sub/{name}", f"sub/{name}", "a")


def test_a_file_of_another_kind_is_passed_over(folder):
    assert folder.read("words", "photo.png").is_passed_over


def test_more_endings_are_read_as_plain_text_but_none_loses_its_own_reader(folder):
    assert folder.read("# a *b*\n\nc *d*", "a.TeX", also_read=(".tex",)).note.prose.strip() == "c *d*"
    assert folder.read('{"key": "secret"}', "a.json", also_read=("json",)).refusal.count("also_read")


@pytest.mark.parametrize("name", ["gone.md", "gone.txt", "gone.org", "gone.json", "gone.zip", "gone.pdf"])
def test_a_file_that_cannot_be_opened_raises_so_that_it_is_not_taken_for_empty(tmp_path, name):
    with pytest.raises(FileNotFoundError):
        list(sources.read(sources.Source(tmp_path, name, 1, 0)))


def test_a_fault_in_a_reader_skips_only_that_file(folder, monkeypatch):
    monkeypatch.setattr(markdown, "text_of", lambda source: 1 / 0)
    assert folder.read("words").refusal == "could not be read: division by zero"


def test_a_note_over_the_limit_is_refused_by_its_size(folder):
    assert "limit of 20 MB" in folder.read("words", size=MAX_NOTE_BYTES + 1).refusal


def test_a_note_that_grew_past_the_limit_since_the_scan_is_refused(folder):
    assert "limit of 20 MB" in folder.read(b"a" * (MAX_NOTE_BYTES + 1), size=5).refusal


def test_warnings_are_not_repeated_and_are_bounded(tmp_path):
    source = sources.Source(tmp_path, "a.md", 0, 0)
    for number in range(100):
        source.warn(str(number // 2))
    assert [problem.reason for problem in source.problems] == [str(number) for number in range(MAX_PROBLEMS)]


def test_installing_the_pdf_extra_changes_the_abilities(monkeypatch):
    with_extra = sources.abilities()
    monkeypatch.setitem(sys.modules, "pypdf", None)
    assert sources.abilities() != with_extra


def test_importing_the_package_loads_no_reader_and_no_parser():
    script = "import sys, notetui.sources; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    own = {name.rpartition(".")[2] for name in loaded if name.startswith("notetui.sources.")}
    assert own == {"source", "formats", "pictures"}
    assert not {"yaml", "lxml", "pypdf"} & set(loaded)


def test_a_password_managers_export_is_named_in_any_format_but_a_note_about_one_is_read(folder):
    for name in ("1PasswordExport-AB-20250101.txt", "lastpass_export.html"):
        assert "passwords" in folder.read("Bank me hunter2", name).refusal
    assert folder.note("Use the web vault", "Bitwarden export.md")


@pytest.mark.parametrize("column", ["Password (current)", "Wi-Fi Password", "userPassword"])
def test_a_table_with_a_column_of_passwords_is_named_however_that_is_headed(folder, column):
    assert "passwords" in folder.read(f"Site,{column}\nBank,hunter2\n", "a.csv").refusal


@pytest.mark.parametrize("date", ['"`r Sys.Date()`"', "last-modified", "today"])
def test_a_date_that_quarto_or_r_would_fill_in_is_no_fault(folder, date):
    assert folder.note(f"---\ndate: {date}\n---\nwords", "a.qmd").date_source == "file"


def test_an_inline_part_of_a_mail_and_a_printed_line_in_angle_brackets_are_read(folder):
    assert folder.note("Subject: s\nContent-Type: text/markdown\n\nlovage", "a.eml").prose == "lovage"
    assert "lovage" in folder.note({"cells": [{"outputs": [{"text": "<b>lovage</b>"}]}]}, "a.ipynb").prose
