import pytest

from notetui.rendering.document import Document, HeadedText, RowPosition


def drawn(document, width):
    return ["".join(run.text for run in row.runs()) for _, row in document.rows_from(RowPosition(), width)]


@pytest.mark.parametrize("length", [3999, 4000, 4001, 8000])
def test_an_enormous_line_is_whole_in_both_directions(length):
    document = Document("x" * length + "\nend")
    assert "".join(drawn(document, 100)) == "x" * length + "end"
    places = [place for place, _ in document.rows_from(RowPosition(), 100)]
    assert document.back(places[-1], 41, 100) == places[max(len(places) - 42, 0)]


def test_source_wraps_under_its_indentation():
    assert drawn(Document("\t**one** two three\n"), 12) == ["  **one**", "  two three"]


def test_a_report_s_last_column_wraps_within_itself():
    report = HeadedText(("Keys", ["f1  one two three"]), ("Nothing", []))
    assert drawn(report, 12) == ["Keys", "f1  one two", "    three"]
