import pytest

from notetui.sources import records, streams
from notetui.sources.documents import cells


def test_cells_and_what_they_printed_are_blocks(folder, outline):
    outputs = [
        {"output_type": "stream", "text": ["3 \x1b[1mtanks\x1b[0m\n"]},
        {"data": {"image/png": "QUJD", "text/plain": ["<Figure size 640x480>"]}},
        {"data": {"text/markdown": "**Done**", "text/plain": "<Markdown object>"}},
        {"ename": "KeyError", "evalue": "'gills'", "traceback": ["noise"]},
    ]
    listed = [
        {"cell_type": "markdown", "source": ["# Tanks\n", "Axolotls\n", "```\n", "open"]},
        {"cell_type": "code", "source": "# read\npd.read_csv(name)", "execution_count": 1, "outputs": outputs},
    ]
    note = folder.note({"cells": listed, "metadata": {"kernelspec": {"language": "python"}}}, "lab.ipynb")
    assert note.title == "Tanks"
    assert outline(note) == [
        *("paragraph Axolotls", "code open", "code[python] # read\npd.read_csv(name)"),
        *("code 3 tanks", "paragraph Done", "code KeyError: 'gills'"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"cells": [', "cut short"), ("[]", "not a notebook"), ('{"worksheets": []}', "version 4")],
)
def test_a_damaged_or_old_notebook_is_named(folder, content, cause):
    assert cause in folder.read(content, "a.ipynb").refusal


@pytest.mark.parametrize(
    ("module", "limit"), [(cells, "MAX_NOTEBOOK_BYTES"), (streams, "MAX_ENTRY"), (records, "MAX_PARTS")]
)
def test_a_notebook_past_a_limit_is_named(folder, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 10)
    monkeypatch.setattr(streams, "CHUNK", 100)
    reason = folder.read({"cells": [{"source": "x"}] * 20}, "a.ipynb").refusal
    assert "limit" in reason or "too large" in reason


def test_nan_is_no_damage_and_output_that_is_only_html_or_a_formula_is_read(folder, outline):
    table = {"text/html": ["<style>x</style><table><tr><td>purslane<td>2</table>"], "text/plain": "<Styler at 0x1>"}
    outputs = [
        {"data": table, "metadata": {"low": float("nan"), "high": float("inf")}},
        {"data": {"text/latex": "$y$"}},
    ]
    note = folder.note({"cells": [{"cell_type": "code", "source": "NaN", "outputs": outputs}]}, "a.ipynb")
    assert outline(note) == ["code NaN", "table purslane\t2", "paragraph $y$"]


def test_pictures_do_not_count_towards_the_limit_of_an_entry(folder, monkeypatch):
    monkeypatch.setattr(streams, "MAX_ENTRY", 100_000)
    cell = {"source": "plot()", "outputs": [{"data": {"image/png": "QUJD" * 500_000}}]}
    assert folder.note({"cells": [cell]}, "a.ipynb").prose.strip() == "plot()"


def test_the_tags_and_links_of_the_heading_that_becomes_the_title_count(folder):
    note = folder.note({"cells": [{"cell_type": "markdown", "source": "# On [[Tea]] #drinks\n\nSteep it."}]}, "a.ipynb")
    assert (note.title, note.tags, note.links) == ("On Tea #drinks", ("drinks",), ("Tea",))
