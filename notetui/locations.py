"""Where things are kept on disk."""

import hashlib
import os
import re
from pathlib import Path

import platformdirs

_APP = "notetui"
VARIABLES = (
    *("NOTETUI_CONFIG", "NOTETUI_NOTES", "NOTETUI_INDEX", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"),
    *("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"),
)
"""Those that move any of these places."""


def expanded(path: str | os.PathLike[str]) -> Path:
    """The path with `~` spelt out. An unknown `~name` stays as it is, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def named_config() -> str | None:
    return os.environ.get("NOTETUI_CONFIG") or None


def config_file() -> Path:
    named = named_config()
    return expanded(named).absolute() if named else platformdirs.user_config_path(_APP) / "config.toml"


def cache_folder() -> Path:
    return platformdirs.user_cache_path(_APP)


def indexes() -> Path:
    return cache_folder() / "indexes"


def evaluations() -> Path:
    return cache_folder() / "evaluation"


def data_folder(notes: Path) -> Path:
    """History, saved searches and judgements of one notes folder. They outlive its index."""
    return platformdirs.user_data_path(_APP) / label(notes)


def preferences_file() -> Path:
    """What the UI remembers from one run to the next."""
    return platformdirs.user_data_path(_APP) / "ui.json"


def hub_cache() -> Path:
    """The model hub's cache, found as its client finds it, but without importing that."""
    get = os.environ.get
    home = Path(get("HF_HOME") or Path(get("XDG_CACHE_HOME") or "~/.cache", "huggingface"))
    return Path(os.path.expandvars(expanded(get("HF_HUB_CACHE") or get("HUGGINGFACE_HUB_CACHE") or home / "hub")))


def label(folder: Path) -> str:
    """A readable name that is this folder's alone."""
    name = re.sub(r"[^A-Za-z0-9]+", "-", folder.name).strip("-")[:40] or "notes"
    return f"{name}-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]}"
