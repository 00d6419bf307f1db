#!/usr/bin/env python3
"""Try notetui from a checkout. Sets everything up in .venv the first time.

python3 run.py demo    open the UI on the sample notes
python3 run.py test    run the tests; further arguments go to pytest
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / "bin" / "python"


def set_up(extras: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is run by whatever Python is at hand)
        sys.exit("notetui needs Python 3.11 or later.")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    done = ENVIRONMENT / f"installed{extras}"
    if PYTHON.exists() and done.exists() and done.read_text() == wanted:
        return
    if not any(map(shutil.which, (os.environ.get("CXX", "c++").split()[0], "g++", "clang++"))):
        sys.exit("hnswlib is built from source and needs a C++ compiler. Install g++ or clang, and try again.")
    print(f"Installing into {ENVIRONMENT}. Building hnswlib takes about a minute.", file=sys.stderr)
    try:
        if not (ENVIRONMENT / "bin" / "pip").exists():
            venv.create(ENVIRONMENT, with_pip=True, symlinks=True)
        subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}"], cwd=ROOT, check=True)
    except (OSError, subprocess.CalledProcessError):
        sys.exit("The installation failed; the cause is above. On Debian, it needs python3-venv, python3-dev and g++.")
    done.write_text(wanted)


def main() -> None:
    command, *rest = sys.argv[1:] or [""]
    if command == "demo":
        set_up("")
        arguments = ["notetui", str(ROOT / "assets" / "notes"), *rest]
    elif command == "test":
        set_up("[dev]")
        os.chdir(ROOT)
        arguments = ["pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal", *rest]
    else:
        sys.exit(__doc__)
    os.execv(PYTHON, [str(PYTHON), "-m", *arguments])


if __name__ == "__main__":
    main()
