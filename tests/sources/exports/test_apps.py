import io
import tarfile
from datetime import datetime

import pytest

KEEP = {"title": "", "createdTimestampUsec": 1650024000000000.0, "userEditedTimestampUsec": 1, "isTrashed": False}
A, B, C, D, E = (letter * 32 for letter in "abcde")
JOPLIN = {
    f"{A}.md": f"Shopping\n\nSee [the list](:/{E}).\n\nkey: value\n\nid: {A}\nparent_id: {B}\n"
    "user_created_time: 2021-03-04T12:00:00.000Z\nencryption_applied: 0\ntype_: 1",
    f"{B}.md": f"Home\n\nid: {B}\ntype_: 2",
    f"{C}.md": f"errands\n\nid: {C}\ntype_: 5",
    f"{D}.md": f"id: {D}\nnote_id: {A}\ntag_id: {C}\ntype_: 6",
    f"{E}.md": f"List\n\n<h2>Herbs</h2>\n\nid: {E}\nis_todo: 1\ntodo_due: 1790000000000\nmarkup_language: 2\ntype_: 1",
}


def test_a_keep_note_is_plain_text_with_its_labels_and_links(folder):
    fields = {"textContent": "Dentist *at* 4\n\n# 2", "labels": [{"name": "health"}]}
    note = folder.note(KEEP | fields | {"annotations": [{"title": "Map", "url": "https://example.org"}]}, "a.json")
    assert (note.title, note.date, note.tags) == ("Dentist *at* 4", datetime(2022, 4, 15, 12), ("health",))
    assert note.prose == "Dentist *at* 4\n\n# 2\n\nMap https://example.org"


def test_keeps_zip_has_each_note_once_with_its_tasks_and_none_from_the_bin(folder, zip_of, outline):
    items = [{"text": "purslane", "isChecked": False}, {"text": "salt\n", "isChecked": True}]
    files = {"List.json": KEEP | {"title": "List", "listContent": items}, "List.html": "<p>purslane"}
    files |= {"Old.json": KEEP | {"textContent": "samphire", "isTrashed": True}, "Old.html": "<p>samphire"}
    files = {f"Takeout/Notizen/{name}": each for name, each in (files | {"Labels.txt": "home"}).items()}
    note = folder.note(zip_of(files | {"Takeout/archive_browser.html": "<p>Your archive"}), "a.zip")
    assert (note.title, outline(note)) == ("List", ["task1[ ] purslane", "task1[x] salt"])


def test_a_page_is_passed_over_only_beside_the_keep_note_that_it_repeats(folder):
    folder.write("a.json", KEEP)
    folder.write("b.json", {"other": 1})
    assert folder.read("<p>words", "a.html").is_passed_over
    assert folder.note("<p>words", "b.html").prose == "words"


def test_joplins_export_has_its_notes_with_their_tags_notebooks_and_links(folder, outline):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w") as archive:
        for name, text in (JOPLIN | {f"resources/{B}.txt": "an attachment"}).items():
            (member := tarfile.TarInfo(name)).size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    reading = folder.read(data.getvalue(), "a.jex")
    shopping, todo, _ = reading.notes
    assert (shopping.title, shopping.date, shopping.tags) == ("Shopping", datetime(2021, 3, 4, 12), ("errands",))
    assert (shopping.prose, shopping.properties) == ("See the list.\n\nkey: value", (("notebook", "Home"),))
    assert shopping.links[0] in todo.names
    assert outline(todo) == ["task1[ ] List 📅 2026-09-21", "heading2 Herbs"]
    cut = folder.read(data.getvalue()[:1300], "a.jex")
    assert (cut.titles, "cut short or damaged" in cut.warning) == (["Shopping"], True)


@pytest.mark.parametrize("item", [JOPLIN[f"{B}.md"], JOPLIN[f"{D}.md"], "Binned\n\ndeleted_time: 17\ntype_: 1"])
def test_a_joplin_item_that_is_no_note_is_passed_over(folder, item):
    assert folder.read(item, f"{A}.md").is_passed_over


def test_an_encrypted_joplin_note_is_named_and_another_file_of_such_a_name_is_markdown(folder):
    assert "encrypted" in folder.read(f"id: {A}\nencryption_applied: 1\ntype_: 1", f"{A}.md").refusal
    assert folder.note("# Mine\n\nwords", f"{A}.md").title == "Mine"


def test_a_notion_row_has_its_columns_and_a_database_is_read_once(folder, zip_of):
    row = f"# Dune\n\nStatus: Read\nTags: sf, long\nCreated: March 4, 2025 10:00 AM\n\nSee [it](../Books%20{B}.md)"
    pages = {f"Books/Dune {A}.md": row, f"Books {B}.md": "No heading"}
    pages |= {f"Books {C}.csv": "Name\n", f"Books {C}_all.csv": "Name\nDune\n"}
    dune, page, table = folder.read(zip_of({"Part-1.zip": zip_of(pages)}), "Export.zip").notes
    assert (dune.title, dune.tags, dune.date) == ("Dune", ("sf", "long"), datetime(2025, 3, 4, 10))
    assert (dune.properties[0], page.title, table.title) == (("status", "Read"), "Books", "Books")
    assert dune.links[0] in page.names


def test_a_bear_note_without_a_heading_is_named_after_its_bundle(folder, zip_of):
    bundles = {"Tea.textbundle/text.md": "Steep it", "x.textbundle/text.markdown": "# Coffee"}
    assert folder.read(zip_of(bundles), "Bear.bear2bk").titles == ["Tea", "Coffee"]


def test_a_bear_note_has_the_date_that_bear_gives_it_and_a_trashed_one_is_left_out(folder, zip_of):
    files = {}
    for name, trashed in (("Tea", 0), ("Old", 1)):
        about = {"creationDate": "2024-06-07T10:08:13Z", "trashed": trashed}
        files |= {f"{name}.textbundle/text.md": "words", f"{name}.textbundle/info.json": {"net.shinyfrog.bear": about}}
    note = folder.note(zip_of(files), "Bear.bear2bk")
    assert (note.title, note.date) == ("Tea", datetime(2024, 6, 7, 10, 8, 13))


def test_a_notion_page_is_titled_by_its_first_heading_though_its_name_is_cut_short(folder):
    assert folder.note("# 如何本地使用\n\nwords\n\n# Summary", f"如何本地 {A}.md").title == "如何本地使用"
