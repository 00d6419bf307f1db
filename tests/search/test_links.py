import pytest

from notetui.errors import QueryError
from notetui.library import Library
from notetui.search.links import Links
from notetui.search.results import Request

NOTES = {
    "adr-6-release-plan.md": "Ship on Fridays.",
    "Node.js notes.md": "Event loop.",
    "C.md": "A language.",
    "declared.md": "---\ntitle: Declared\naliases: [Boiler, Plan]\n---\n# First heading\n\nText.",
    "top/Plan.md": "One.",
    "lists/top/Own.md": "Two.",
    "top/Own.md": "Three.",
    "net.md": "# TCP IP\n\nPackets.",
    "lists/from.md": "Intro.\n\n[[ADR-6 Release Plan]] [a](Node.js%20notes) [b](top/Plan.md) [c](top/Own.md) [[C++]]\n"
    "[d](gone/C.md) [[gone/net]] [[First heading]] [[Plan]] [[TCP/IP]] [[Tile suppliers]]",
    "says.md": "First line.\n\nThe boiler is old.",
    "code.md": "Run `boiler` or see [boiler](https://example.org), and boilers.",
    "both.md": "The boiler, or [[Declared]].",
}


@pytest.fixture(scope="module")
def library(build):
    return build(NOTES)


def test_every_link_of_a_folder_is_resolved_from_the_index_alone(library):
    text = library.search(Request("", "text")).text
    found = {link: row and text.catalogue.id_of(row) for _, link, row in Links(text).every()}
    assert found == {
        "ADR-6 Release Plan": "adr-6-release-plan.md",
        "lists/Node.js notes": "Node.js notes.md",
        "lists/top/Plan": "top/Plan.md",
        "lists/top/Own": "lists/top/Own.md",
        "C++": None,
        "lists/gone/C": "C.md",
        "gone/net": None,
        "First heading": "declared.md",
        "Plan": "top/Plan.md",
        "TCP/IP": "net.md",
        "Tile suppliers": None,
        "Declared": "declared.md",
    }


@pytest.mark.parametrize(
    "name",
    [
        "adr-6-release-plan",
        '"ADR 6 release plan"',
        "top/Plan.md",
        "Plan",
        "net",
        "[[Tile suppliers|them]]",
        "tile-suppliers",
    ],
)
def test_links_takes_any_name_of_a_note_written_or_not(library, ask, name):
    assert ask(library, f"links:{name}").ids == ["lists/from.md"]


def test_links_to_a_name_that_two_notes_have_lists_them(library, ask):
    with pytest.raises(QueryError, match=r"lists/top/Own\.md, top/Own\.md"):
        ask(library, "links:Own")


def test_with_several_folders_a_link_looks_through_its_own_first(tmp_path, write, ask):
    work = write(tmp_path / "work", {"a.md": "[[Plan]] [[Diary]]", "deep/p.md": "# Plan\n\nOurs."})
    home = write(tmp_path / "home", {"Plan.md": "Mine.", "Diary.md": "[[Plan]]"})
    with Library({"work": work, "home": home}, tmp_path / "index") as library:
        library.sync(vectors=False)
        assert [hit.id for hit in library.related("work/a.md").links] == ["work/deep/p.md", "home/Diary.md"]
        assert ask(library, "links:home/Plan.md").ids == ["home/Diary.md"]


def test_related_lists_the_notes_that_name_a_note_in_prose_without_a_link(library):
    found = library.related("declared.md")
    assert [(hit.id, hit.line) for hit in found.backlinks] == [("both.md", 1), ("lists/from.md", 4)]
    [mention] = found.to_dict()["mentions"]
    assert (mention["id"], mention["line"], mention["highlights"]) == ("says.md", 3, [[4, 10]])


@pytest.fixture(scope="module")
def other_apps(build):
    return build(
        {
            "20240301101500 Tides.md": "Twice a day.",
            "moon.md": "---\nid: 1709-KQZP\n---\nIt pulls.",
            "20240302T090000--weirs__river.org": "They hold water back.",
            "garden/README.md": "What grows where.",
            "shed/index.md": "Tools.",
            "plants.md": "# Garden\n\nAnother note of that title.",
            "a.md": "[[20240301101500]] [[1709-KQZP|why]] [w](denote:20240302T090000) [g](garden/) [s](shed)",
            "pages/bicycle.md": "alias:: bike\n\n- Ten gears",
            "journals/1.md": "- Chain #bike #project-home",
            "journals/2.md": "- Bell #bicycle #projects",
            "tea.md": "---\naliases: [chai]\n---\n#chai",
        }
    )


def test_a_link_leads_by_an_id_or_to_a_folders_note(other_apps, ask):
    linked = {hit.id for hit in other_apps.related("a.md").links}
    assert linked == {
        "20240301101500 Tides.md",
        "moon.md",
        "20240302T090000--weirs__river.org",
        "garden/README.md",
        "shed/index.md",
    }
    assert all(ask(other_apps, f'links:"{id}"').ids == ["a.md"] for id in linked)


@pytest.mark.parametrize("query", ["tag:bike", "tag:Bicycle", "tag:proj*"])
def test_a_tag_takes_a_star_and_a_logseq_pages_other_names(other_apps, ask, query):
    assert sorted(ask(other_apps, query).ids) == ["journals/1.md", "journals/2.md"]


def test_outside_logseq_an_alias_is_no_tag(other_apps, ask):
    assert ask(other_apps, "tag:tea").ids == []
