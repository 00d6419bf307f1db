"""Downloads, from a hub of our own that serves copies of the model's files."""

import json
import runpy
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants
from mcp import Client

from notetui import locations, mcp
from notetui.errors import ModelError
from notetui.library import Library
from notetui.models import files


@pytest.fixture
def hub(monkeypatch, tmp_path, embedder):
    """Serves MiniLM's files under any name, but for those in the set that it yields, which it spoils."""
    spoilt = set()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.split("/", 5)[5]
            file = embedder.files.folder / name
            self.data = b"junk" if name in spoilt else file.read_bytes() if file.is_file() else b""
            if self.meets("drop HEAD"):
                return
            while "stall" in spoilt:
                time.sleep(0.02)
            start, size = int(self.headers.get("Range", "=0-").partition("=")[2].rstrip("-")), len(self.data)
            refusal = 403 if "everything" in spoilt else 503 if self.meets("busy") or self.meets("still busy") else 0
            self.send_response(refusal or (206 if start else 200 if self.data else 404))
            self.send_header("Retry-After", "0")
            if name.endswith(".onnx"):  # as the real hub offers large files
                self.send_header("X-Xet-Hash", "0" * 64)
                self.send_header("X-Xet-Refresh-Route", address)
            self.send_header("X-Repo-Commit", files.PINS[files.MINILM].revision)
            self.send_header("ETag", f'"{abs(hash((name, len(self.data)))):040x}"')
            if start:
                spoilt.add("resumed")
                self.data = self.data[start:]
                self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
            self.send_header("Content-Length", str(len(self.data)))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self.data[:1_000_000] if len(self.data) > 2e6 and self.meets("drop GET") else self.data)

        def meets(self, fault):
            """True once."""
            return fault in spoilt and not spoilt.remove(fault)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}")
    yield spoilt
    spoilt.add("everything")
    spoilt.discard("stall")
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("name", [files.MINILM, "someone/another"])
def test_a_model_is_downloaded_once_with_progress(hub, name):
    with pytest.raises(ModelError, match="not downloaded yet"):
        files.find(name)
    told = []
    found = files.find(name, lambda done, total: told.append(done / total))
    assert told[-1] == 1
    hub.add("everything")
    assert files.find(name, told.append) == found


def test_a_download_that_fails_its_checksum_is_not_kept(hub):
    hub.add("tokenizer.json")
    with pytest.raises(ModelError, match=r"tokenizer\.json fails its checksum"):
        files.find(files.MINILM, lambda *_: None)
    hub.clear()
    found = files.find(files.MINILM, lambda *_: None)
    (found.folder / "config.json").write_text("{}")
    with pytest.raises(ModelError, match=r"Delete .* to download it again"):
        found.verify()


def test_without_the_model_text_search_works_and_the_others_say_why_not(hub, cli, write, tmp_path):
    hub.add("everything")
    where = ("--notes", write(tmp_path / "notes", {"a.md": "apples"}))
    failed = cli("index", *where)
    assert (failed.status, failed.err.count("notetui: "), "Traceback" in failed.err) == (2, 1, False)
    assert "Could not download" in failed.err
    assert "Text search works" in failed.err
    hybrid = json.loads(cli("search", "apples", "--json", *where).out)
    assert (hybrid["total"], hybrid["verdict"]) == (1, "unchecked")
    assert hybrid["warnings"][0].startswith("Text ranking only. Could not download")
    assert cli("search", "apples", "--mode", "vector", *where).status == 2
    assert cli("doctor", *where).status == 1
    assert all(each in failed.err for each in ("by hand", "onnx/model.onnx", str(tmp_path / "hub")))


def test_a_download_goes_on_across_broken_connections_and_a_busy_hub(hub, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    hub.update(("drop HEAD", "drop GET", "busy", "still busy"))
    files.find(files.MINILM, lambda *_: None).verify()
    assert hub == {"resumed"}


def test_a_download_that_was_quit_goes_on_where_it_stopped_and_leaves_only_the_model(hub, tmp_path):
    def quit_halfway(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            files.find(files.MINILM, quit_halfway)
        assert not files.is_at_hand(files.MINILM)
    told = []
    files.find(files.MINILM, lambda done, total: told.append(done / total)).verify()
    assert 0.5 < told[0] < 0.6
    left = {path.name for path in tmp_path.glob("hub/models--*/**/*") if path.is_file()}
    assert left == {"config.json", "tokenizer.json", "model.onnx"}


@pytest.mark.parametrize("variable", ["HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HOME", "XDG_CACHE_HOME"])
def test_the_cache_is_where_the_hubs_client_has_it(monkeypatch, variable):
    for name in ("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("DRIVE", "big")
    monkeypatch.setenv(variable, "~/$DRIVE/models")
    assert str(locations.hub_cache()) == runpy.run_path(constants.__file__)["HF_HUB_CACHE"]


async def test_an_assistant_searches_the_text_while_the_model_is_on_its_way(hub, write, tmp_path):
    hub.add("stall")
    library = Library(write(tmp_path / "notes", {"a.md": "apples"}), tmp_path / "index")
    with mcp.server(library) as server:
        async with Client(server) as client:
            found = {"warnings": [""]}
            while "is being downloaded" not in found["warnings"][-1]:
                found = json.loads((await client.call_tool("search_notes", {"query": "apples"})).content[0].text)
                assert [hit["id"] for hit in found["hits"]] == ["a.md"]
