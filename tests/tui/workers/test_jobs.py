import shutil
import threading

from notetui.indexing.events import Progress, Published
from notetui.library import Library
from notetui.notices import Notice
from notetui.settings import Settings


async def test_a_first_run_indexes_behind_the_prompt(ui, tmp_path, one_model):
    (tmp_path / "fresh").mkdir()
    (tmp_path / "fresh/Bread.md").write_text("Feed the sourdough starter, then bake the loaf hot.")
    with Library(tmp_path / "fresh", tmp_path / "fresh-index", settings=Settings()) as library:
        async with ui("baking", library=library, follow=True) as user:
            await user.until(lambda: user.screen.count("1 Bread") == 3 and user.lines[0] == "❯ baking")
            assert "partial" not in user.screen


async def test_edits_are_followed_without_moving_the_selection_or_the_page(ui, make_library, no_model):
    def note(day, text="dog"):
        return f"---\ndate: 2020-01-{day:02}\n---\n{text}"

    library = make_library({f"Day {day}.md": note(day) for day in range(1, 21)}, model=no_model)
    async with ui(library=library, follow=True) as user:
        await user.press("ctrl+o", "pagedown", "down", "down")
        assert user.selected.startswith("10 Day 11")
        (library.notes / "New.md").write_text(note(30))
        (library.notes / "Day 11.md").write_text(note(11, "freshly edited"))
        await user.sees("freshly edited")
        await user.sees("▌11 Day 11")
        assert "2/3" in user.screen
        for day in range(1, 18):
            (library.notes / f"Day {day}.md").unlink()
        await user.sees("NOTES 4 ")
        await user.sees("1 New")


async def test_a_refresh_keeps_the_place_in_the_preview(ui, vault):
    async with ui("valve") as user:
        await user.press("ctrl+n", "shift+down")
        before = user.lines[1:]
        vault.listener(Published())
        vault.listener(Published())
        await user.settle()
        assert user.lines[1:] == before
    assert vault.listener is None or "Follower" not in repr(vault.listener)


async def test_panes_change_together_when_the_index_does(ui, make_library, one_model, hold):
    library = make_library({"Bread.md": "sourdough"}, vectors=True)
    async with ui("sourdough", library=library) as user:
        reached = threading.Event()
        release = hold(lambda request: request.mode == "vector" and not reached.set())
        (library.notes / "Cake.md").write_text("sourdough")
        library.sync()
        await user.until(reached.is_set)
        await user.pilot.pause(0.05)
        assert "Cake" not in user.screen
        release.set()
        await user.settle()
        assert ["Cake" in user.pane(pane) for pane in range(3)] == [True] * 3


async def test_progress_and_notices_are_shown(ui, vault):
    async with ui() as user:
        vault.listener(Progress("passages", 1, 4))
        await user.settle()
        assert "Embedding passages 25%" in user.lines[0]
        vault.listener(Progress("passages", 2, 4))
        vault.listener(Progress("passages", 4, 4))
        vault.listener(Notice("Waiting for process 7."))
        await user.settle()
        assert "Embedding" not in user.lines[0]
        assert "Waiting for process 7." in user.lines[-1]
        await user.press("f8")
        assert "- Waiting for process 7." in user.screen
        vault.listener(Notice("Waiting for process 8.", "waiting"))
        vault.listener(Progress("text", 0, 4))
        await user.settle()
        assert "Waiting" not in user.lines[-1]


async def test_without_a_model_the_panes_say_so_and_text_works(ui, make_library, no_model):
    library = make_library({"Bread.md": "sourdough"}, model=no_model)
    async with ui("sourdough", library=library) as user:
        assert " off " in user.pane(1).splitlines()[0]
        assert len(user.pane(1).split()) > 10
        assert "text only" in user.pane(2)
        assert user.selected.startswith("1 Bread")


async def test_partial_vectors_are_said(ui, make_library, one_model):
    library = make_library({"Bread.md": "Feed the sourdough starter."}, vectors=True)
    (library.notes / "Cake.md").write_text("Sourdough makes a poor cake.")
    library.sync(vectors=False)
    async with ui("sourdough", library=library) as user:
        assert "vectors 50%" in user.lines[0]
        assert user.screen.count("50%") == 1
        await user.press("f8")
        assert "Vectors cover 50%" in user.screen
        assert "notetui index" not in user.screen


async def test_skipped_files_are_counted_and_listed(ui, make_library, no_model):
    library = make_library({"Fine.md": "text", "broken.pdf": "not a PDF"}, model=no_model)
    async with ui(library=library) as user:
        await user.click("1 skipped")
        assert "- broken.pdf: " in user.screen


async def test_an_empty_folder_says_so(ui, make_library, no_model):
    library = make_library({"Only.md": "text"}, model=no_model)
    (library.notes / "Only.md").unlink()
    library.sync(vectors=False)
    async with ui(library=library) as user:
        await user.press("down", "enter", "ctrl+l", "ctrl+n", "shift+down", "ctrl+v")
        await user.press("escape")
        assert "No notes yet." in user.screen


async def test_an_index_that_goes_away_gives_messages_and_no_traceback(ui, make_library, no_model):
    library = make_library({"Bread.md": "sourdough", "Cake.md": "sourdough"}, model=no_model)
    async with ui("sourdough", library=library) as user:
        shutil.rmtree(library.index)
        await user.press("down")
        assert "Cake.md" in user.screen, "the search holds on to what it found"
        await user.press("ctrl+l")
        assert "no index" in user.notice
        await user.press("escape", "f3")
        assert "Nothing matches." in user.screen
