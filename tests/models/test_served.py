"""A model on a server. The stand-in listens on this machine, and gives MiniLM's vectors at three times their length."""

import json
import socket
import threading
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from mcp import Client

import notetui
from benchmark.watched import WatchedApp
from notetui import locations, mcp
from notetui.errors import ModelError
from notetui.library import Library
from notetui.models import server as requests
from notetui.models.served import ServedEmbedder
from notetui.settings import ModelSettings
from notetui.tui.model.panes import HYBRID
from notetui.tui.workers import scheduler
from tests.tui.user import User

NOTES = {
    "bike.md": "Oil the chain and pump the tyres.",
    "tax.md": "File the return in January.",
    **{f"day {n}.md": f"Walked the dog for {n} minutes." for n in range(10)},
}
KEY = "sk-very-secret"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, server = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        server.paths.append(self.path)
        server.key = self.headers["Authorization"]
        if self.path == "/api/show":
            status, reply = (200, server.shown) if server.shown else (404, {})
        else:
            server.texts += body["input"][1:]
            server.answering.wait()
            status, reply = server.fault(body["input"]) or (200, self.vectors(body["input"]))
        data = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def vectors(self, texts):
        assert all(texts)
        vectors = (self.server.change(3 * self.server.embed(text)).tolist() for text in texts)
        return {"data": [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)][::-1]}

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def embed(embedder):
    return cache(embedder.passage)


@pytest.fixture
def server(embed, monkeypatch, tmp_path, write):
    """The config names it, and the notes."""
    monkeypatch.setattr(requests, "_FIRST_PAUSE", 0.01)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.texts, server.shown, server.answering = [], [], None, threading.Event()
        server.embed, server.change, server.fault = embed, lambda vector: vector, lambda texts: None
        server.handle_error = lambda *_: None
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.answering.set()
        configure(url=server.url)
        monkeypatch.setenv("NOTETUI_NOTES", str(write(tmp_path / "notes", NOTES)))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()


def configure(**model):
    lines = [f"{key} = {json.dumps(value)}" for key, value in {"name": "big", **model}.items()]
    locations.config_file().parent.mkdir(parents=True, exist_ok=True)
    locations.config_file().write_text("\n".join(["[model]", *lines]))


def served(server, name="big", **settings):
    return ServedEmbedder(ModelSettings(name, server.url, **settings))


def test_notes_are_indexed_and_searched_through_a_server(server, cli, ask):
    assert (cli("index").status, cli("doctor").status) == (0, 0)
    page = ask(Library(), "bicycle upkeep", "hybrid")
    assert (page.ids[0], page.verdict, page.vector_coverage) == ("bike.md", "match", 1)
    assert 0.3 < page.top.components.vector < 1
    with notetui.open() as notes:
        assert notes.search("rules of sumo wrestling").verdict == "weak"


def test_a_server_that_gives_one_vector_for_any_text_is_named(server, cli):
    server.change = np.ones_like
    cli("index")
    page = json.loads(cli("search", "tyres", "--json").out)
    assert [hit["id"] for hit in page["hits"]] == ["bike.md"]
    assert "the same vector for any text" in page["warnings"][0]
    assert "the same vector for any text" in cli("doctor").out


def test_a_server_that_fails_later_leaves_a_notes_links(server):
    library = Library()
    library.sync()
    library.warm()
    server.fault = lambda _: (404, {})
    assert "Links only. The model server" in library.related("bike.md").warnings[0]


def test_a_model_whose_cosines_are_all_high_gets_the_same_verdicts(server, cli):
    server.change = lambda vector: np.append(vector, 5.0)
    cli("index")
    for query, paths in (("bicycle upkeep", 1), ("rules for sumo wrestling", 0)):
        assert len(json.loads(cli("search", query, "--only-matches", "--json").out)["hits"]) == paths


@pytest.mark.parametrize(
    "model",
    [
        {"url": "https://models.invalid/v1"},
        {"url": "http://192.0.2.1:11434/v1"},
        {"url": "http://localhost@models.invalid/v1"},
        {"url": "http://127.0.0.1.models.invalid/v1"},
        {"name": "big:cloud"},
        {"name": "big:120b-cloud"},
    ],
)
def test_notes_that_would_leave_the_machine_are_refused_before_any_connection(server, cli, monkeypatch, model):
    tried = []

    def refuse(*arguments, **_):
        tried.append(arguments)
        raise OSError

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    configure(**{"url": server.url, **model})
    done, page = cli("index"), json.loads(cli("search", "tyres", "--json").out)
    assert (done.status, "model.send_notes = true" in done.err, tried) == (2, True, [])
    assert (page["hits"][0]["id"], "No notes were sent" in page["warnings"][0]) == ("bike.md", True)


def test_a_local_server_that_forwards_gets_no_text_unless_the_config_says_so(server):
    server.shown = {"remote_host": "https://models.invalid"}
    with pytest.raises(ModelError, match=r"pass them on to https://models\.invalid"):
        served(server).query("private")
    assert server.paths == ["/api/show"]
    served(server, "big:cloud", send_notes=True).query("private")
    assert server.texts == ["private"]


def test_no_text_follows_a_redirect_or_goes_through_a_proxy(server, monkeypatch):
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, server.url.removesuffix("/v1"))  # as a proxy, it would be told whole addresses
    monkeypatch.setenv("no_proxy", "")
    server.fault = lambda _: (307, {})
    with pytest.raises(ModelError, match="redirects"):
        served(server).query("private")
    assert server.paths == ["/api/show", "/v1/embeddings"]


@pytest.mark.parametrize("status", [401, 404, 500])
def test_the_key_is_sent_and_neither_printed_nor_stored(server, cli, monkeypatch, status):
    configure(url=server.url, key_variable="MY_KEY")
    assert "(MY_KEY) holds no key" in cli("index").err
    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    said = [cli("index"), cli("model"), cli("status")]
    server.fault = lambda _: (status, {"error": {"message": f"{KEY} is wrong"}})
    said += [cli("search", "tyres"), cli("doctor", "--json")]
    configure(url=server.url, key_variable=KEY)
    said.append(cli("index"))
    configure(url=server.url.replace("//", f"//me:{KEY}@") + f"?key={KEY}")
    assert server.key == f"Bearer {KEY}"
    said += [cli("model"), cli("index")]
    assert str(status) in said[3].err
    assert KEY not in repr(said)
    assert not any(KEY.encode() in path.read_bytes() for path in locations.indexes().rglob("*") if path.is_file())


@pytest.mark.parametrize("change", [np.flip, lambda vector: vector[:100]])
def test_a_server_that_has_changed_its_model_is_named_and_costs_no_vector(server, cli, ask, write, change):
    running = Library()
    running.sync()
    same, server.change = server.change, change
    write(running.notes, {"new.md": "The kitten sleeps."})
    for library in (running, running, Library()):
        page = ask(library, "tyres", "hybrid")
        assert (page.ids, "has changed its model" in page.warnings[0]) == (["bike.md"], True)
    assert all("has changed its model" in cli(command).err for command in ("index", "rebuild"))
    server.change = same
    assert ask(running, "tyres", "vector").ids[0] == "bike.md"
    assert running.sync().embedded == 1
    server.change = change
    assert (cli("rebuild", "--reembed").status, cli("doctor").status) == (0, 0)


def test_a_server_that_stops_in_the_midst_of_indexing_costs_nothing(server, cli):
    server.fault = lambda _: len(server.texts) > 6 and 1 / 0  # which drops the connection
    done = cli("index")
    assert (done.status, f"{server.url} can't be reached" in done.err) == (2, True)
    kept = round(Library().status().vector_coverage * len(NOTES))
    server.fault = lambda _: None
    assert 0 < kept == len(NOTES) - Library().sync().embedded


def test_a_busy_server_is_asked_again_but_not_for_ever(server, monkeypatch):
    statuses = [503, 429]
    server.fault = lambda _: statuses and (statuses.pop(), {})
    assert len(served(server).passages(["a cat"])) == 1
    monkeypatch.setattr(time, "sleep", lambda _: None)
    server.fault = lambda _: (503, {"error": "Loading model"})
    with pytest.raises(ModelError, match=r"answers 503 \(Loading model\)"):
        served(server).passages(["a cat"])


def test_no_part_of_a_text_that_is_too_long_for_the_server_is_cut_off(server):
    server.fault = lambda texts: max(map(len, texts)) > 300 and (500, {})
    model, filler = served(server), "and so on " * 300
    empty, plain, hot = model.passages(["", filler, filler + "lava poured from the volcano " * 20])
    assert (hot - plain) @ model.query("volcanic eruptions") > 0.1
    assert np.linalg.norm([empty, hot], axis=1) == pytest.approx(1)


@pytest.mark.parametrize("reply", ["<html>", {"data": []}, {"data": [{"index": n, "embedding": [0]} for n in (0, 1)]}])
def test_an_answer_without_vectors_is_named(server, reply):
    server.fault = lambda _: (200, reply)
    with pytest.raises(ModelError, match="did not answer with a vector for each text"):
        served(server).query("a cat")


def test_a_known_family_gets_its_prefixes_unless_the_config_has_others(server):
    for model in (served(server, "nomic-embed-text:v1.5"), served(server, "qwen3-embedding:0.6b", query_prefix="q ")):
        model.query("cat")
        model.passage("cat")
    assert server.texts == ["search_query: cat", "search_document: cat", "q cat", "cat"]


async def test_an_assistant_waits_once_for_a_slow_server_and_then_searches_by_text(server, monkeypatch):
    Library().sync()
    for module in ("server", "served"):
        monkeypatch.setattr(f"notetui.models.{module}.QUICK", 0.3)
    server.answering.clear()
    server.texts.clear()
    with mcp.server(Library()) as assistant:
        async with Client(assistant) as client:
            found = json.loads((await client.call_tool("search_notes", {"query": "tyres"})).content[0].text)
    assert [hit["id"] for hit in found["hits"]] == ["bike.md"]
    assert any(f"{server.url} did not answer within 0.3 seconds" in each for each in found["warnings"])


async def test_typing_never_waits_for_the_server_nor_asks_it_at_each_key(server, monkeypatch):
    library = Library()
    library.sync()
    server.answering.clear()
    app = WatchedApp(library, follow=False)
    async with app.run_test() as pilot:
        user, panes = User(pilot), app.state.panes
        for keys, pause in (([*"wal", "down", *"ke"], 60), (["d"], 0)):
            monkeypatch.setattr(scheduler, "_SERVER_REST", pause)
            user.hurry(*keys)
            await user.until(lambda last=keys[-1]: panes.ask.terms.query.endswith(last) and panes.answers(HYBRID))
        await user.sees("day 1")
        assert (panes.listings[HYBRID].total, panes.listings[HYBRID].is_text_only) == (10, True)
        server.answering.set()
        await user.settle()
        assert not panes.listings[HYBRID].is_text_only
    assert [text for text in server.texts if "walked".startswith(text)] == ["walked"]


def test_vectors_of_another_model_of_the_same_name_are_not_borrowed(server, tmp_path):
    first, second = Library(), Library(index=tmp_path / "second")
    first.sync()
    second.sync(vectors=False)
    server.change = np.flip
    second.lenders = [first.index]
    assert second.sync().embedded == len(NOTES)
