"""What assistants wrote besides their answers."""

import json

import pytest

NAME = "conversations.json"
PROJECT = {
    "uuid": "p",
    "name": "Garden",
    "description": "Beds and borders",
    "prompt_template": "Answer as a gardener.",
    "created_at": "2025-02-03T10:00:00Z",
    "docs": [{"uuid": "d", "filename": "soil.md", "content": "Clay."}, {"filename": "rain.py", "content": "# mm"}],
}


def call(recipient, arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {"author": {"role": "assistant"}, "recipient": recipient, "content": {"content_type": "code", "text": text}}


def answer(*blocks, text=""):
    return {"sender": "assistant", "text": text, "content": blocks}


def tool(name, **given):
    return {"type": "tool_use", "name": name, "input": given}


@pytest.mark.parametrize(
    "unspoken",
    [call("web.run", {"q": "coast"}), call("python", "print(1)")],
)
def test_a_call_to_a_tool_is_not_speech(folder, chatgpt_chat, unspoken):
    assert folder.note([chatgpt_chat("Hello", unspoken)], NAME).text == "User: Hello"


def test_a_chatgpt_document_and_its_updates_are_part_of_the_chat(folder, chatgpt_chat):
    create = call("canmore.create_textdoc", {"name": "Essay", "type": "document", "content": "# Coast\nCliffs."})
    update = call("canmore.update_textdoc", {"updates": [{"pattern": "Cliffs", "replacement": "Dunes"}]})
    note = folder.note([chatgpt_chat(create, update)], NAME)
    assert note.text == "Assistant: [Essay]\n\n# Coast\nCliffs.\n\nAssistant: Dunes"


def test_a_chatgpt_document_of_code_stays_code_when_it_is_updated(folder, chatgpt_chat):
    create = call("canmore.create_textdoc", {"name": "tide", "type": "code/python", "content": "# low"})
    update = call("canmore.update_textdoc", {"updates": [{"replacement": "# high"}]})
    note = folder.note([chatgpt_chat(create, update)], NAME)
    assert note.text == "Assistant: [tide]\n\n```python\n# low\n```\n\nAssistant:\n```python\n# high\n```"


@pytest.mark.parametrize(
    ("marker", "shown"),
    [
        ('entity\ue202["place","Cornwall",0]', "Cornwall"),
        ('entity\ue202["place"', ""),
        ("url\ue202the map\ue202turn0search1", "the map"),
        ("cite" + "\ue202turn0search3" * 100, ""),
        ('image_group\ue202{"query":["cliffs"]}', ""),
    ],
    ids=["entity", "broken", "link", "citations", "pictures"],
)
def test_a_marker_leaves_only_what_the_app_showed(folder, chatgpt_chat, marker, shown):
    assert folder.note([chatgpt_chat(f"See \ue200{marker}\ue201.")], NAME).text == f"User: See {shown}."


def test_claudes_artifacts_and_files_stand_where_they_were_written(folder, claude_chat):
    message = answer(
        {"type": "text", "text": "First:"},
        tool("artifacts", id="a", type="text/markdown", title="Plan", content="A gazebo."),
        tool("web_search", query="gazebos"),
        tool("artifacts", id="a", command="update", old_str="gazebo", new_str="pergola"),
        tool("create_file", path="/out/cost.py", file_text="# total"),
        {"type": "text", "text": "Done."},
        text="First: Done.",
    )
    assert folder.note([claude_chat(message)], NAME).text == (
        "Assistant: First:\n\n[Plan]\n\nA gazebo.\n\npergola\n\n[cost.py]\n\n```py\n# total\n```\n\nDone."
    )


def test_an_artifact_of_code_stays_code_when_it_is_updated(folder, claude_chat):
    create = answer(tool("artifacts", id="a", type="application/vnd.ant.code", language="sh", content="ls"), text="So")
    update = answer(tool("artifacts", id="a", new_str="# pwd"))
    note = folder.note([claude_chat(create, update)], NAME)
    assert note.text == "Assistant: So\n\n```sh\nls\n```\n\nAssistant:\n```sh\n# pwd\n```"


def test_a_project_and_each_of_its_documents_is_a_note(folder):
    project, soil, rain = folder.read([PROJECT], "projects.json").notes
    assert (project.id, project.title, project.type) == ("projects.json#p", "Garden", "project")
    assert project.text == "Beds and borders\n\nAnswer as a gardener."
    assert (soil.title, soil.text, soil.identity, soil.date.day) == ("soil.md", "Clay.", "claude:d", 3)
    assert ("project", "Garden") in soil.properties
    assert (rain.text, rain.identity, rain.platform) == ("```py\n# mm\n```", None, "claude")


@pytest.mark.parametrize("in_a_list", [True, False])
def test_each_memory_is_a_note(folder, in_a_list):
    memories = {"conversations_memory": "Keeps bees.", "project_memories": {"P-1": "Wants roses."}}
    notes = folder.read([memories] if in_a_list else memories, "memories.json").notes
    assert [(note.type, note.text) for note in notes] == [("memory", "Keeps bees."), ("memory", "Wants roses.")]


@pytest.mark.parametrize("name", ["projects.json", "memories.json"])
def test_another_programs_projects_are_passed_over(folder, name):
    assert folder.read([{"name": "site", "description": "mine", "rootPath": "/src"}], name).is_passed_over


def test_projects_are_read_in_the_zip_too(folder, zip_of, claude_chat):
    reading = folder.read(zip_of({NAME: [claude_chat("Hi")], "projects.json": [PROJECT]}), "a.zip")
    assert (reading.titles, reading.source.problems) == (["Bikes", "Garden", "soil.md", "rain.py"], [])


def test_a_document_that_was_cut_off_is_counted(folder, chatgpt_chat):
    reading = folder.read([chatgpt_chat("Hello", call("canmore.create_textdoc", '{"name": "cut'))], NAME)
    assert reading.note.text == "User: Hello"
    assert reading.warning.endswith("documents that were cut off (1)")


@pytest.mark.parametrize("saved", [json.dumps, dict])
def test_a_research_report_is_read_once_from_its_widget(folder, chatgpt_chat, saved):
    state = saved({"status": "completed", "report_message": {"content": {"parts": ["Tides vary【3†L1-L4】."]}}})
    metadata = {"chatgpt_sdk": {"widget_state": state}, "is_visually_hidden_from_conversation": True}
    widget = {"author": {"role": "tool"}, "content": {"parts": ["state"]}, "metadata": metadata}
    assert folder.note([chatgpt_chat("Why?", widget, widget)], NAME).text == "User: Why?\n\nAssistant: Tides vary."


def test_a_draft_keeps_its_subject_and_loses_its_fence(folder, chatgpt_chat):
    said = 'Here:\n:::writing{variant="email" id="5" subject="Rent"}\nDear Sam,【sic】\n:::\nMore?'
    assert folder.note([chatgpt_chat(said)], NAME).text == "User: Here:\n[Rent]\n\nDear Sam,【sic】\nMore?"


def test_an_edit_to_a_file_stands_where_it_was_made(folder, claude_chat):
    edit = answer(tool("str_replace", path="/out/plan.md", old_str="gazebo", new_str="pergola"))
    assert folder.note([claude_chat(edit)], NAME).text == "Assistant: [plan.md]\n\npergola"


def test_a_design_chat_has_both_sides_and_what_was_written(folder):
    blocks = [
        {"type": "thinking", "text": "pondering"},
        {"type": "text", "text": "A poster."},
        {"type": "tool_call", "toolCall": {"name": "write_file", "input": {"path": "a.md", "content": "Fete"}}},
        {"type": "user_interjection", "message": {"role": "user", "content": "In green"}},
    ]
    messages = [
        {"role": "user", "content": "Draw"},
        {"role": "user", "content": {"content": "this", "attachments": [{"name": "brief", "content": "June"}]}},
        {"role": "assistant", "content": {"content": "A poster.", "contentBlocks": blocks}},
    ]
    chat = {"uuid": "d", "title": "Chat", "project": {"name": "Village"}, "messages": messages}
    note = folder.note(chat, "design_chats/d.json")
    assert note.text.split("\n\n") == [
        *("User: Draw", "User: this", "[brief]\nJune"),
        *("Assistant: A poster.", "[a.md]", "Fete", "User: In green"),
    ]
    assert (note.title, note.properties[-1]) == ("Draw", ("project", "Village"))


def test_each_category_may_come_in_a_zip_of_its_own(folder, zip_of):
    memories = {"account_uuid": "a", "memory_files": [{"path": "/areas/bees.md", "content": "Two hives."}]}
    note = folder.note(zip_of({"memories/a.json": memories}), "memories-000.zip")
    assert (note.title, note.type, note.text) == ("areas/bees.md", "memory", "Two hives.")
    projects = folder.read(zip_of({"projects/p.json": PROJECT}), "projects-000.zip")
    assert projects.titles == ["Garden", "soil.md", "rain.py"]
    assert folder.read(zip_of({"users.json": [{"uuid": "a"}]}), "light_metadata-000.zip").is_passed_over
