"""A program that runs on answers from the notes and the exclusions as they are now."""

import json
import subprocess
import sys

import pytest
from mcp.server.mcpserver.exceptions import ToolError

from notetui.library import Library
from notetui.mcp.serving import server
from tests.indexing.test_exclusions import CHANGES, NOTES


def test_a_stream_of_queries_sees_each_edit_and_exclusion_that_came_before(write, tmp_path):
    notes = write(tmp_path / "notes", NOTES)
    command = [sys.executable, "-m", "notetui", "search", "-", "--json", "--mode", "text", "--notes", notes]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def found(query):
            print(query, file=process.stdin, flush=True)
            return sorted(hit["id"] for hit in json.loads(process.stdout.readline())["hits"])

        for word in ("heron", "egret", "stork", "heron"):
            write(notes, {"a.md": word})
            assert "a.md" in found(f'"{word}"')
        CHANGES["config"](write, notes)
        assert found("heron") == ["a.md"]


async def test_the_server_does_not_wait_for_its_next_scan_to_obey_an_exclusion(write, tmp_path, monkeypatch, one_model):
    monkeypatch.setattr(Library, "follow", lambda *_: None)
    with server(Library(write(tmp_path / "notes", NOTES))) as running:
        assert "heron" in str(await running.call_tool("read_note", {"id": "Private/diary.md"}))
        CHANGES["config"](write, None)
        for tool in ("read_note", "related_notes"):
            for name in ("Private/diary.md", str(tmp_path / "notes/Private/diary.md")):
                with pytest.raises(ToolError, match="No indexed note"):
                    await running.call_tool(tool, {"id": name})
