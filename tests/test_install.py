"""The installer's last step, and the one dependency that needs a compiler."""

import re
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture
def make_command(tmp_path, write, monkeypatch, capsys):
    """Gives the path that is printed, and what is said."""
    write(tmp_path, {"run.py": (ROOT / "run.py").read_text(), ".venv/bin/notetui": "ours"})
    (tmp_path / ".venv/bin/notetui").chmod(0o755)
    monkeypatch.setenv("XDG_BIN_HOME", str(tmp_path / "bin"))
    monkeypatch.setenv("PATH", "")
    return lambda: (runpy.run_path(str(tmp_path / "run.py"))["make_command"](), capsys.readouterr().err)


def test_installing_leaves_a_command_and_says_if_it_is_not_on_the_path(make_command, tmp_path, monkeypatch):
    command, said = make_command()
    assert (command, command.read_text(), "is not on your PATH" in said) == (tmp_path / "bin/notetui", "ours", True)
    monkeypatch.setenv("PATH", str(command.parent))
    assert "PATH" not in make_command()[1]


def test_another_install_is_named_and_left_alone(make_command, tmp_path, write):
    write(tmp_path, {"bin/notetui": "theirs"})
    command, said = make_command()
    assert (command.read_text(), "another notetui is there" in said) == ("ours", True)
    assert (tmp_path / "bin/notetui").read_text() == "theirs"


@pytest.mark.parametrize("has_compiler", [True, False])
def test_pip_is_asked_for_hnswlib_only_where_it_can_be_built(tmp_path, monkeypatch, has_compiler):
    if not has_compiler:
        monkeypatch.setenv("CXX", str(tmp_path / "absent"))
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        [metadata] = (wheel.read(name).decode() for name in wheel.namelist() if name.endswith("/METADATA"))
    assert bool(re.search(r"Requires-Dist: hnswlib[^;\n]*\n", metadata)) == has_compiler
