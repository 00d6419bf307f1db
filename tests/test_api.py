import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import notetui

pytestmark = pytest.mark.usefixtures("one_model")

CHAT = {
    "id": "conv_7",
    "title": "Generators",
    "content": "Human: what does yield do in python?",
    "date": "2024-05-06T07:08:09",
    "topics": ["python"],
}
EXPORT = [
    {
        "uuid": "u1",
        "name": "Snakes",
        "created_at": "2024-01-01T12:00:00",
        "chat_messages": [{"sender": "human", "text": "Is a python venomous?"}],
    }
]


@pytest.fixture
def folder(tmp_path, write):
    chats = {"conversations/conv_7.json": json.dumps(CHAT), "claude/conversations.json": json.dumps(EXPORT)}
    return write(tmp_path / "notes", {"a.md": "#work Python packaging, see [[b]].", "b.md": "Wheels.", **chats})


def test_the_public_names():
    assert notetui.__all__ == ["Components", "Hit", "Notes", "NotetuiError", "Page", "Related", "open"]
    methods = {name for name in vars(notetui.Notes) if not name.startswith("_")}
    assert methods == {"sync", "search", "search_conversations", "related", "describe", "close"}


def test_sync_search_and_close(folder, tmp_path):
    with notetui.open(folder, index=tmp_path / "index") as notes:
        assert "no index yet" in notes.search("python").warnings[0]
        notes.sync()
        page = notes.search("python tag:work", mode="hybrid", page=1, page_size=10)
        assert ([hit.path for hit in page.hits], page.hits[0].components.vector > 0) == (["a.md"], True)
        wheels = notes.search("wheels")
        assert wheels.total > wheels.matches == notes.search("wheels", only_matches=True).total == 1
        assert [hit.id for hit in notes.related("b.md").backlinks] == ["a.md"]
        assert [hit.id for hit in notes.related(text="On [[b]].").links] == ["b.md"]
        assert notes.describe()["tags"]["work"] == 1
        for wrong in ({"mode": "fuzzy"}, {"sort": "size"}, {"page": 0}):
            with pytest.raises(notetui.NotetuiError):
                notes.search("python", **wrong)
    with pytest.raises(notetui.NotetuiError, match="closed"):
        notes.search("python")


def test_search_conversations_gives_only_conversations_as_dicts(folder):
    with notetui.open(folder) as notes:
        notes.sync()
        first, second = notes.search_conversations("python yield")
        assert first.pop("score") > second["score"]
        assert first == {
            "id": "conv_7",
            "title": "Generators",
            "date": "2024-05-06T07:08:09",
            "topics": ["python"],
            "preview": CHAT["content"],
            "file_path": str(folder / "conversations/conv_7.json"),
        }
        assert second["id"] == "u1"
        assert len(notes.search_conversations("python OR tag:work", limit=1)) == 1
        assert [each["id"] for each in notes.search_conversations("venomous", limit=5000)] == ["u1"]
        assert notes.search_conversations("medieval siege warfare") == notes.search_conversations(" ") == []


def test_what_a_list_cannot_say_is_a_warning(folder, write, tmp_path):
    with notetui.open(folder) as notes, pytest.warns(UserWarning, match="Text ranking only"):
        notes.sync(text_only=True)
        assert len(notes.search_conversations("python")) == 2
    with notetui.open(write(tmp_path / "empty", {})) as notes, pytest.warns(UserWarning, match="no notes"):
        notes.sync()


def test_threads_get_the_answers_that_one_thread_gets(sample):
    asked = [
        (query, mode, page)
        for query in ("oauth", "bread flour", "a trip", "tag:work")
        for mode in ("text", "vector", "hybrid")
        for page in (1, 2, 3)
    ]
    with (
        notetui.open(index=sample.index) as one,
        notetui.open(index=sample.index) as shared,
        ThreadPoolExecutor(8) as pool,
    ):
        expected = [one.search(*each).hits for each in asked]
        assert list(pool.map(lambda each: shared.search(*each).hits, asked * 3)) == expected * 3
