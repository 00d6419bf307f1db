#!/usr/bin/env python3
"""Try notetui from a checkout. Sets everything up in .venv the first time.

python3 run.py demo       open the UI on the sample notes
python3 run.py install    only set it up, with every optional reader, and print where the program is
python3 run.py test       run the tests; further arguments go to pytest
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
WHEELS = ENVIRONMENT / "wheels"
_FOR_DEVELOPERS = ("bench", "dev")


def set_up(*, for_tests: bool) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is run by whatever Python is at hand)
        sys.exit("notetui needs Python 3.11 or later.")
    import tomllib

    described = (ROOT / "pyproject.toml").read_bytes()
    wanted = hashlib.sha256(described + os.fsencode(ROOT)).hexdigest()
    done = ENVIRONMENT / ("installed[dev]" if for_tests else "installed")
    if PYTHON.exists() and done.exists() and done.read_text() == wanted:
        return
    project = tomllib.loads(described.decode())["project"]
    extras = [
        each for name, each in project["optional-dependencies"].items() if for_tests or name not in _FOR_DEVELOPERS
    ]
    needed = [each for group in (project["dependencies"], *extras) for each in group if not each.startswith("notetui")]
    compiled = [each for each in needed if each.startswith("hnswlib")]
    print(f"Installing into {ENVIRONMENT}. Building hnswlib takes about a minute.", file=sys.stderr)
    try:
        if not any(PROGRAMS.glob("pip*")):
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        # It is built on another core meanwhile. If that fails, installing it below says why.
        build = [str(PYTHON), "-m", "pip", "wheel", "--no-deps", "--wheel-dir", str(WHEELS), *compiled]
        with subprocess.Popen(build, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            install(*(each for each in needed if each not in compiled))
            install("--no-deps", "--editable", ".")
    except (OSError, subprocess.CalledProcessError):
        sys.exit("The installation failed; the cause is above. On Debian, it needs python3-venv.")
    try:
        install("--find-links", str(WHEELS), *compiled)
    except subprocess.CalledProcessError:
        advice = (
            f"hnswlib could not be built; it needs a C++ compiler and Python's headers. See {ROOT}/docs/install.md."
        )
        if for_tests:
            sys.exit(advice)
        print(f"{advice} notetui works without it, and scans its vectors exactly.", file=sys.stderr)
    done.write_text(wanted)


def install(*arguments: str) -> None:
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--prefer-binary", *arguments], cwd=ROOT, check=True)


def become(*arguments: str) -> None:
    command = [str(PYTHON), "-m", *arguments]
    if os.name == "nt":  # there `exec` hands the terminal back to the shell while the program still runs
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def main() -> None:
    command, *rest = sys.argv[1:] or [""]
    if command not in ("demo", "install", "test"):
        sys.exit(__doc__)
    set_up(for_tests=command == "test")
    if command == "install":
        print(PROGRAMS / "notetui")
    elif command == "demo":
        become("notetui", str(ROOT / "assets" / "notes"), *rest)
    else:
        os.chdir(ROOT)
        become("pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal", *rest)


if __name__ == "__main__":
    main()
