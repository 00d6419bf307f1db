"""Where things are kept on disk."""

import hashlib
import os
import re
from pathlib import Path

import platformdirs

_APP = "notetui"


def expanded(path: str | os.PathLike[str]) -> Path:
    """The path with `~` spelt out. An unknown `~name` stays as it is, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def config_file() -> Path:
    named = os.environ.get("NOTETUI_CONFIG")
    return expanded(named) if named else platformdirs.user_config_path(_APP) / "config.toml"


def cache_folder() -> Path:
    return platformdirs.user_cache_path(_APP)


def default_index(notes: Path) -> Path:
    return cache_folder() / "indexes" / label(notes)


def data_folder(notes: Path) -> Path:
    """History, saved searches and judgements of one notes folder. They outlive its index."""
    return platformdirs.user_data_path(_APP) / label(notes)


def hub_cache() -> Path:
    """The model hub's cache, found as its client finds it, but without importing that."""
    if named := os.environ.get("HF_HUB_CACHE"):
        return expanded(named)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    return Path(os.environ.get("HF_HOME") or cache / "huggingface").expanduser() / "hub"


def label(folder: Path) -> str:
    """A readable name that is this folder's alone."""
    name = re.sub(r"[^A-Za-z0-9]+", "-", folder.name).strip("-")[:40] or "notes"
    return f"{name}-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]}"
