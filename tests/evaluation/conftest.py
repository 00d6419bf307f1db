import json

import pytest

DOCUMENTS = {
    "tea": ("Brewing  tea", "Steep green leaves in water at eighty degrees."),
    "bike": ("Bicycle repair", "Patch the inner tube, then pump the tyre. See `tyre_lever` and INC-2041."),
    "a/b c": ("", "Sourdough needs a lively starter and a long proof."),
    "cat": ("The cat", "She sleeps on the radiator and drinks water from the tap."),
}
QUERIES = {"1": "green tea", "2": "fixing a puncture", "3": "-sourdough starter", "train": "never judged"}
QRELS = [("1", "tea", 2), ("1", "cat", 0), ("2", "bike", 1), ("3", "a/b c", 1)]


@pytest.fixture
def make_set(tmp_path):
    """Writes a folder in BEIR layout. Without documents it is about a notes folder."""

    def make(documents=DOCUMENTS, queries=QUERIES, qrels=QRELS):
        folder = tmp_path / "set"
        (folder / "qrels").mkdir(parents=True, exist_ok=True)
        if documents is not None:
            records = [{"_id": id, "title": title, "text": text} for id, (title, text) in documents.items()]
            (folder / "corpus.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        lines = [json.dumps({"_id": id, "text": text}) + "\n" for id, text in queries.items()]
        (folder / "queries.jsonl").write_text("".join(lines))
        rows = [("query-id", "corpus-id", "score"), *qrels]
        (folder / "qrels" / "test.tsv").write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
        return folder

    return make


@pytest.fixture
def notes(tmp_path):
    folder = tmp_path / "vault"
    folder.mkdir()
    for id, (title, text) in DOCUMENTS.items():
        (folder / f"{id.replace('/', ' ')}.md").write_text(f"# {title or 'Bread'}\n\n{text}\n")
    return folder


@pytest.fixture
def measure(cli):
    """Runs `notetui eval --json`, and gives the report with its arms by name."""

    def run(*args):
        result = cli("eval", "--json", *map(str, args))
        assert result.status == 0, result.err
        report = json.loads(result.out)
        return {**report, "arms": {arm["name"]: arm for arm in report["arms"]}}

    return run


@pytest.fixture
def refusal(cli):
    """Runs `notetui eval`, which must fail before it prints any number, and gives its message."""

    def run(*args):
        result = cli("eval", *map(str, args))
        assert (result.status, result.out) == (2, "")
        return result.err

    return run
