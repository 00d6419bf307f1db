import asyncio
import json
import os
import random
import re
import sys
from contextlib import asynccontextmanager
from datetime import date

import pytest
from mcp import Client, StdioServerParameters

from notetui import mcp as ours
from notetui.library import Library

TOOLS = ["find_passages", "search_notes", "read_note", "related_notes", "describe_notes", "index_status"]
NOTES = {
    "bread.md": "---\ntags: food\n---\n# Loaf\n\nFeed the starter. See [[long]].\n",
    "long.md": "".join(f"line {n}\n" for n in range(1, 301)),
    "wide.md": "one\n" + "word " * 9000,
    "quotes.md": '"\\\x01' * 20_000,
    ".secret.md": "not indexed",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES, vectors=True)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert len(result.content[0].text) <= 40_000
    return result.content[0].text if result.is_error else json.loads(result.content[0].text)


@asynccontextmanager
async def connected(library, settings=None):
    with ours.server(Library(library.notes, library.index, settings=settings)) as server:
        async with Client(server) as client:
            yield client


async def test_the_real_client_searches_over_stdio_and_sees_an_edit(tmp_path, write):
    notes = write(tmp_path / "notes", {"a.md": "Oil the chain and pump the tyres."})
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "notetui", "mcp", "--notes", str(notes)], env=dict(os.environ)
    )
    async with Client(command) as client, asyncio.timeout(120):
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == TOOLS
        assert all(tool.annotations.read_only_hint for tool in tools)
        found = await call(client, "search_notes", query="bicycle upkeep")
        assert (found["verdict"], found["vector_coverage"]) == ("match", 1)
        assert found["hits"][0]["components"]["vector"] > 0.3
        write(notes, {"b.md": "quinces"})
        while not (await call(client, "search_notes", query="quinces", mode="text"))["hits"]:
            await asyncio.sleep(0.05)


async def test_search_takes_filters_and_pages_and_names_what_is_wrong(library, one_model):
    async with connected(library) as client:
        [hit] = (await call(client, "search_notes", query="dough", tag="food,drink"))["hits"]
        assert (hit["id"], hit["tags"], "platform" in hit) == ("bread.md", ["food"], False)
        second = await call(client, "search_notes", query="dough", page=2, page_size=2)
        assert ([hit["rank"] for hit in second["hits"]], second["has_more"]) == ([3, 4], False)
        assert "type:person" in await call(client, "search_notes", query="a", kind="person")
        assert "at most" in await call(client, "search_notes", query="a", page_size=500)


async def test_read_note_gives_ranges_of_what_is_indexed_and_nothing_else(library, one_model):
    async with connected(library) as client:
        assert (await call(client, "read_note", id="long.md", start_line=2, end_line=3))["text"] == "line 2\nline 3"
        first = await call(client, "read_note", id="long.md")
        assert (first["end_line"], first["total_lines"], first["has_more"]) == (200, 300, True)
        assert (await call(client, "read_note", id="wide.md"))["text"] == "one"
        assert "was cut" in (await call(client, "read_note", id="wide.md", start_line=2))["warnings"][0]
        assert "lines 1 to 300" in await call(client, "read_note", id="long.md", start_line=301)
        for id in (".secret.md", "../index/notetui-manifest.json", __file__):
            assert "No indexed note" in await call(client, "read_note", id=id)


async def test_related_notes_and_index_status(library, one_model):
    async with connected(library) as client:
        found = await call(client, "related_notes", id="long.md", limit=1)
        assert (len(found["similar"]), found["backlinks"][0]["id"]) == (1, "bread.md")
        draft = await call(client, "related_notes", text="Feed the starter. [[long]] [[Rye]]")
        assert (draft["suggested"][0], draft["links"][0]["id"], draft["unresolved"]) == ("bread.md", "long.md", ["Rye"])
        assert "No indexed note" in await call(client, "related_notes", id=str(library.notes / ".secret.md"))
        assert "limit is from" in await call(client, "related_notes", id="long.md", limit=0)
        assert (await call(client, "index_status")).items() >= {
            "notes": 4,
            "vector_coverage": 1,
            "problems": [],
        }.items()


async def test_what_indexing_has_to_say_reaches_the_assistant(tmp_path, write, one_model):
    async with connected(Library(write(tmp_path / "empty", {}), tmp_path / "index")) as client:
        assert "There are no notes" in (await call(client, "search_notes", query="a"))["warnings"][0]


async def test_an_unknown_argument_or_tool_is_an_error_that_names_the_known_ones(library, one_model):
    async with connected(library) as client:
        assert all(tool.input_schema["additionalProperties"] is False for tool in (await client.list_tools()).tools)
        refusal = await call(client, "search_notes", query="dough", tags="food")
        assert "It has no tags" in refusal
        assert "only_matches, tag," in refusal
        assert "takes no arguments" in await call(client, "index_status", verbose=True)
        assert "search_notes" in await call(client, "search")


async def test_a_reply_is_cut_to_the_limit_and_says_so(make_library, library, one_model):
    tags = " ".join(f"#a-rather-long-tag-{n}" for n in range(60))
    many = make_library({"hub.md": "pear", **{f"{n}.md": f"pear [[hub]]\n\n{tags}" for n in range(50)}})
    async with connected(many) as client:
        found = await call(client, "search_notes", query="pear", mode="text", page_size=50, tag="a-rather-long-tag-1")
        assert f"the first {len(found['hits'])} of the 50 hits" in found["warnings"][-1]
        assert (len(found["hits"]) > 10, found["has_more"]) == (True, True)
        found = await call(client, "related_notes", id="hub.md", limit=50)
        assert (found["totals"]["backlinks"], "backlinks fit" in found["warnings"][-1]) == (50, True)
        assert "No indexed note" in await call(client, "read_note", id="x" * 50_000)
    async with connected(library) as client:
        assert len((await call(client, "read_note", id="quotes.md"))["text"]) > 7000


async def test_an_assistant_gets_from_a_question_to_a_cited_line_in_two_calls(sample, one_model):
    async with connected(sample) as client:
        result = await client.call_tool("find_passages", {"query": "how do I bleed a radiator", "budget": 1500})
        reply = result.content[0].text
        id, first, last = re.match(r"(.+?):(\d+)-(\d+) ", reply).groups()
        cited = await call(client, "read_note", id=id, start_line=int(first), end_line=int(last))
        assert (id, len(reply) <= 1500) == ("house/Bleeding radiators.md", True)
        assert re.findall(r"\w+", reply.split("\n")[1])[-1] in cited["text"].split("\n")[0]


async def test_find_passages_says_what_is_wrong_and_when_nothing_answers(library, one_model):
    async with connected(library) as client:
        result = await client.call_tool("find_passages", {"query": "starter", "tag": "fod"})
        assert re.fullmatch(r"Warning: .*tag:food.*\nNothing in the notes .*", result.content[0].text)
        assert "budget is from" in await call(client, "find_passages", query="starter", budget=50_000)


async def test_describe_notes_has_what_can_be_filtered_by_and_an_empty_query_lists(make_library, one_model):
    notes = {"a/b/x.md": "---\ntype: book\ndate: 2020-02-03\nrating: 7\n---\n#read/now", "y.md": "Of 2021 #read"}
    async with connected(make_library(notes)) as client:
        found = await call(client, "describe_notes")
        assert (found["tags"], found["folders"]) == ({"read": 2, "read/now": 1}, {"a/": 1, "a/b/": 1})
        assert (found["types"]["book"], found["properties"]["rating"]) == (1, 1)
        assert found["property_values"]["rating"] == {"7": 1}
        assert (found["dates"]["first"], found["today"]) == ("2020-02-03", date.today().isoformat())
        assert "give a sort or a filter" in (await call(client, "search_notes"))["warnings"][-1]
        listed = await call(client, "search_notes", sort="oldest")
        assert [hit["id"] for hit in listed["hits"]] == ["a/b/x.md", "y.md"]
        assert (await call(client, "search_notes", on="2020-02"))["total"] == 1
        assert (await call(client, "read_note", id="x"))["id"] == "a/b/x.md"


async def test_a_filter_may_be_a_list_and_any_argument_null(library, one_model):
    async with connected(library) as client:
        for tag, total in ((["food", "drink"], 1), (None, 4), ([], 4), ("", 4), (2024, 0)):
            found = await call(client, "search_notes", query="dough", tag=tag, mode=None, page=None)
            assert found["total"] == total
        result = await client.call_tool("find_passages", {"query": "starter", "path": ["bread.md"], "after": None})
        assert result.content[0].text.startswith("bread.md:6")


async def test_filler_is_counted_and_marked(sample, one_model):
    async with connected(sample) as client:
        found = await call(client, "search_notes", query="kimchi")
        assert 0 < found["matches"] == sum(hit["is_match"] for hit in found["hits"]) < 10


async def test_read_note_gives_an_outline_and_a_section(make_library, one_model):
    text = "# Boiler\n\nOld.\n\n## Pressure\n\nOne bar.\n\n### Low\n\nFill it.\n\n## Service\n\nYearly.\n"
    async with connected(make_library({"b.md": text})) as client:
        outline = (await call(client, "read_note", id="Boiler", outline=True))["outline"]
        assert [tuple(each.values()) for each in outline] == [
            ("Boiler", 1, 1, 15),
            ("Pressure", 2, 5, 12),
            ("Low", 3, 9, 12),
            ("Service", 2, 13, 15),
        ]
        for asked in ({"id": "b.md", "heading": "pressure"}, {"id": "Boiler#Pressure"}, {"id": "b.md:5-12"}):
            found = await call(client, "read_note", **asked)
            assert (found["text"], found["has_more"]) == ("## Pressure\n\nOne bar.\n\n### Low\n\nFill it.\n", False)
        assert "Choose from: Boiler; Pressure" in await call(client, "read_note", id="b.md", heading="Flue")


async def test_several_queries_share_one_budget_and_no_passage_comes_twice(sample, one_model):
    queries = ["bleed a radiator", "keep slugs away", "how do I bleed a radiator", "how are church bells tuned"]
    async with connected(sample) as client:
        reply = (await client.call_tool("find_passages", {"queries": queries, "budget": 2000})).content[0].text
        _, *answers = reply.split("Query: ")
        places = re.findall(r"^\S.*\.md:[\d-]+", reply, re.MULTILINE)
        assert (len(reply) <= 2000, len(set(places))) == (True, len(places))
        assert ("Bleeding radiators.md" in answers[0], "Slugs.md" in answers[1]) == (True, True)
        assert ["Nothing in the notes" in each for each in answers] == [False, False, False, True]
        assert "Give a query" in await call(client, "find_passages", queries=[" "])


async def test_a_reply_in_any_script_has_no_more_bytes_than_a_client_takes_tokens(make_library, tmp_path):
    chance = random.Random(1)
    lines = ["鹭 " + "".join(chr(chance.randrange(0x4E00, 0x9000)) for _ in range(150)) + "。" for _ in range(300)]
    notes = {"all.md": "\n\n".join(lines), **{f"{line[2:40]}.md": line * 2 for line in lines[:60]}}
    asked = {
        "read_note": {"id": "all.md", "end_line": 599},
        "search_notes": {"query": "鹭", "mode": "text", "page_size": 50},
        "find_passages": {"query": "鹭", "budget": 40_000},
    }
    (tmp_path / "no-model").mkdir()
    library = make_library(notes, model={"name": str(tmp_path / "no-model")})
    async with connected(library, library.settings) as client:
        for tool, arguments in asked.items():
            reply = (await client.call_tool(tool, arguments)).content[0].text
            assert 15_000 < len(reply.encode()) - len(re.findall("[a-z ]", reply)) <= 25_000
