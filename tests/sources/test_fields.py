import pytest


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("rating:: 9", [("rating", "9")]),
        ("- **Due Date**:: soon\n  pages::300", [("due date", "soon"), ("pages", "300")]),
        ("Worth [rating:: 8] to me (mood:: glad (very)).", [("rating", "8"), ("mood", "glad (very)")]),
        ("> by:: [[Frank Herbert]], [[Le Guin|Ursula]]", [("by", "[[Frank Herbert]], [[Ursula]]")]),
        ("A [by:: [[Lem]]] book", [("by", "[[Lem]]")]),
        ("status::\ntool:: `git`", [("status", ""), ("tool", "git")]),
        ("std::vector\n\n(std::map) [fe80::1] a[i::2]\n\nfoo :: Int", []),
        ("`a:: b` and `[c:: d]`\n\n```\ne:: f\n```", []),
        ("- a block\n  collapsed:: true", []),
    ],
)
def test_fields_stand_anywhere_outside_code(folder, text, fields):
    assert list(folder.note(f"Opening words.\n\n{text}").fields) == fields


def test_a_block_gives_tags_which_in_logseq_are_links(folder):
    note = folder.note("- Sweep\n- Renew\n  tags:: garden, [[city hall]] [[tax]] #late", "pages/Chores.md")
    assert set(note.tags) == set(note.links) == {"garden", "city hall", "tax", "late"}


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("- [ ] Ring ⏳ 2024-04-01 📅 2024-04-03", "a.md"),
        ("- [ ] Ring [due:: 2024-04-03] (scheduled:: 2024-04-01)", "a.md"),
        ("- TODO Ring\n  SCHEDULED: <2024-04-01 Mon .+1d>\n  DEADLINE: <2024-04-03 Wed>", "pages/a.md"),
        ("* TODO Ring :home:\n  DEADLINE: <2024-04-03 Wed 10:00> SCHEDULED: <2024-04-01>\nWords.", "a.org"),
        ("[ ] Ring due:2024-04-03 ⏳\ufe0f2024-04-01", "a.txt"),
    ],
)
def test_a_task_has_its_own_dates_however_they_are_written(folder, text, path):
    note = folder.note(text, path)
    assert dict(note.items[-1].properties) == {"due": "2024-04-03", "scheduled": "2024-04-01"}
    assert note.fields == ()


def test_a_task_has_its_notes_properties_failing_its_own_but_never_another_tasks(folder):
    note = folder.note("---\nwho: Ann\nlater:\n---\n- [ ] One [who:: Bo] 📅 2024-04-03\n- [ ] Two")
    one, two = map(note.properties_of, note.items)
    assert one == {"who": ["Bo"], "due": ["2024-04-03"], "later": []}
    assert two == {"who": ["Ann"], "later": []}
    assert note.properties_of() == {"who": ["Ann", "Bo"], "due": ["2024-04-03"], "later": []}
