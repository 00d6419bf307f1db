"""The branches for macOS and Windows, as far as they can be run anywhere."""

import errno
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import notetui
from notetui import operating_system


@pytest.fixture
def on(monkeypatch):
    return lambda platform: monkeypatch.setattr(operating_system, "sys", SimpleNamespace(platform=platform))


def test_no_other_module_asks_which_system_it_is_on():
    package = Path(notetui.__file__).parent
    asking = [
        file for file in package.rglob("*.py") if "sys.platform" in (text := file.read_text()) or "os.name" in text
    ]
    assert asking == [package / "operating_system.py"]


def test_windows_syncs_a_file_that_is_open_for_writing_and_no_folder(on, tmp_path, monkeypatch):
    on("win32")
    monkeypatch.setattr(os, "fsync", lambda descriptor: os.write(descriptor, b"synced"))
    (tmp_path / "a").touch()
    for each in (tmp_path, tmp_path / "a"):
        operating_system.flush(each)
    assert (tmp_path / "a").read_text() == "synced"


def test_a_drive_may_be_unable_to_sync_a_folder_but_not_a_file(on, tmp_path, monkeypatch):
    def refuse(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    on("linux")
    monkeypatch.setattr(os, "fsync", refuse)
    operating_system.flush(tmp_path)
    with pytest.raises(OSError, match="Invalid"):
        operating_system.flush(Path(__file__))


def test_only_windows_waits_for_a_file_that_another_program_holds(on):
    def held():
        if refusals:
            raise refusals.pop()
        return "done"

    refusals = [PermissionError()] * 3
    on("linux")
    with pytest.raises(PermissionError):
        operating_system.retried_while_held(held)
    on("win32")
    assert operating_system.retried_while_held(held) == "done"


@pytest.mark.parametrize(
    ("platform", "away", "here"), [("darwin", 0x4000_0020, 0x20), ("win32", 0x40_0420, 0x8_0420), ("win32", 0x1000, 0)]
)
def test_a_placeholder_shows_by_its_flags(on, platform, away, here):
    on(platform)
    statuses = (SimpleNamespace(st_flags=each, st_file_attributes=each) for each in (away, here))
    assert list(map(operating_system.is_in_the_cloud, statuses)) == [True, False]


def test_a_windows_command_keeps_its_backslashes_and_its_arguments_stay_text(on):
    on("win32")
    words = operating_system.command_words(r""""C:\Program Files\ed.exe" C:\O'Neil\#1 {file}""")
    assert words == [r"C:\Program Files\ed.exe", r"C:\O'Neil\#1", "{file}"]
    assert operating_system.runnable("ed.exe", ["R&D %a%.md"]) == ["ed.exe", "R&D %a%.md"]
    assert operating_system.runnable("code.CMD", ["--goto", "R&D.md:3"]) == '"code.CMD" "--goto" "R&D.md:3"'
    with pytest.raises(ValueError, match="variable"):
        operating_system.runnable("code.cmd", ["%PATH%.md"])


@pytest.mark.parametrize("module", ["click", "tantivy"])
def test_ctrl_c_during_start_up_ends_quietly(tmp_path, module):
    script = (
        "import signal, sys\n"
        f"sys.addaudithook(lambda e, a: e == 'import' and a[0] == {module!r} and signal.raise_signal(2))\n"
        "from notetui.__main__ import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "index", tmp_path], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")
