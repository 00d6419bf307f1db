#!/usr/bin/env python3
"""Run notetui from a checkout. Sets everything up in .venv the first time.

python3 run.py install    make `notetui` a command; name any further extras after it, such as ocr
python3 run.py demo       open the UI on the sample notes
python3 run.py test       run the tests; further arguments go to pytest
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS, ENDING = (ENVIRONMENT / "Scripts", ".exe") if os.name == "nt" else (ENVIRONMENT / "bin", "")
PYTHON, NOTETUI = PROGRAMS / f"python{ENDING}", PROGRAMS / f"notetui{ENDING}"
WHEELS = ENVIRONMENT / "wheels"
USUAL_EXTRAS = ("mcp", "pdf")


def say(text: str) -> None:
    print(text, file=sys.stderr)


def set_up(command: str, extras: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is run by whatever Python is at hand)
        sys.exit("notetui needs Python 3.11 or later.")
    import tomllib

    described = (ROOT / "pyproject.toml").read_bytes()
    wanted = hashlib.sha256(described + os.fsencode(ROOT)).hexdigest()
    done = ENVIRONMENT / ("installed[dev]" if command == "test" else "installed")
    if command != "install" and PYTHON.exists() and done.exists() and done.read_text() == wanted:
        return
    project = tomllib.loads(described.decode())["project"]
    optional = dict(project["optional-dependencies"])
    if unknown := set(extras) - set(optional):
        sys.exit(f"There is no extra {', '.join(sorted(unknown))}. Choose from {', '.join(optional)}.")
    compiled = optional.pop("graph")
    chosen = [each for name, each in optional.items() if command == "test" or name in (*USUAL_EXTRAS, *extras)]
    needed = [each for group in (project["dependencies"], *chosen) for each in group if not each.startswith("notetui")]
    say(f"Installing into {ENVIRONMENT}. That takes a minute or two.")
    try:
        if not any(PROGRAMS.glob("pip*")):
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        # hnswlib is built on another core meanwhile.
        WHEELS.mkdir(exist_ok=True)
        build = [str(PYTHON), "-m", "pip", "wheel", "--no-deps", "-f", str(WHEELS), "-w", str(WHEELS), *compiled]
        with (WHEELS / "build.log").open("w") as log, subprocess.Popen(build, stdout=log, stderr=log) as building:
            install(*needed)
            install("--no-deps", "--editable", ".")
        if not building.returncode:
            install("--find-links", str(WHEELS), *compiled)
    except (OSError, subprocess.CalledProcessError):
        sys.exit("The installation failed; the cause is above. On Debian, it needs python3-venv.")
    # Otherwise notetui says so itself, once there are notes enough for it to matter.
    if building.returncode and (command == "test" or "graph" in extras):
        sys.exit(f"hnswlib could not be built. It needs a C++ compiler and Python's headers; see {log.name}.")
    done.write_text(wanted)


def install(*arguments: str) -> None:
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--prefer-binary", *arguments], cwd=ROOT, check=True)


def make_command() -> Path:
    """Puts the program where pipx and uv put theirs, unless another is there, and says how to run it."""
    command = Path(os.environ.get("XDG_BIN_HOME") or Path.home() / ".local" / "bin") / NOTETUI.name
    try:
        if not command.exists():
            command.parent.mkdir(parents=True, exist_ok=True)
            command.unlink(missing_ok=True)  # a link to a checkout that has moved
            (shutil.copy if os.name == "nt" else os.symlink)(NOTETUI, command)
        if command.read_bytes() != NOTETUI.read_bytes():
            raise FileExistsError(0, "another notetui is there; uninstall that one, and run this again")
    except OSError as error:
        say(f"Installed, but not as {command}: {error.strerror}. Meanwhile, run it as:")
        return NOTETUI
    say(f"Installed. It runs from {ROOT}, so keep that folder.")
    if not (first := shutil.which("notetui")):
        say(f"{command.parent} is not on your PATH. Add it there, or run the program as:")
    elif Path(first).read_bytes() != NOTETUI.read_bytes():
        say(f"Another notetui, {first}, comes first on your PATH. Uninstall that one, or run this one as:")
    return command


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
    set_up(command, rest if command == "install" else [])
    if command == "install":
        print(make_command())
    elif command == "demo":
        become("notetui", str(ROOT / "assets" / "notes"), *rest)
    else:
        os.chdir(ROOT)
        become("pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "worksteal", *rest)


if __name__ == "__main__":
    main()
