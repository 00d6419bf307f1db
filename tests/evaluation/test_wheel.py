import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from notetui.library import Library
from notetui.library.judgements import Judgements

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_code_and_no_queries_judgements_or_index(tmp_path, measure):
    checkout = tmp_path / "checkout"
    for folder in ("notetui", "assets", "benchmark"):
        shutil.copytree(ROOT / folder, checkout / folder, ignore=shutil.ignore_patterns("__pycache__"))
    # Without .gitignore, which must not be all that keeps them out.
    for file in [ROOT / "pyproject.toml", ROOT / "hatch_build.py", ROOT / "README.md", *ROOT.glob("LICEN*")]:
        shutil.copy(file, checkout)

    # What a developer leaves behind by evaluating in a checkout.
    notes = checkout / "assets" / "notes"
    with Library(notes, checkout / "indexes" / "own") as library:
        library.sync(vectors=False)
    Judgements(notes).set("my private oauth query", "work/auth/OAuth.md", 2)
    outputs = ["--work", checkout / "indexes", "--runs", checkout / "runs", "--pool", checkout / "pool.tsv"]
    measure("--notes", notes, "--arm", "text", *outputs)

    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path / "dist"]
    subprocess.run(build, cwd=checkout, check=True, capture_output=True)
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        names = [name for name in wheel.namelist() if ".dist-info/" not in name]
        assert "notetui/evaluation/metrics.py" in names
        assert [name for name in names if not name.startswith("notetui/")] == []
        assert [name for name in names if not name.endswith((".py", ".tcss", "py.typed"))] == []
        assert not any(b"my private oauth query" in wheel.read(name) for name in wheel.namelist())
