"""What can be set, its defaults, and the config file that sets it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import fields, force_setattr, replace

from notetui import locations
from notetui.errors import NotetuiError, reason

_Table = TypeVar("_Table", "Settings", "ModelSettings", "RankingSettings", "UiSettings")
_Weight = Annotated[float, msgspec.Meta(ge=0, le=100)]
_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
_Tokens = Annotated[int, msgspec.Meta(ge=32, le=512)]
_Synonyms = tuple[Annotated[tuple[str, ...], msgspec.Meta(min_length=2)], ...]

_IN_WORDS: dict[object, str] = {
    bool: "true or false",
    str: "a string",
    str | None: "a string",
    tuple[str, ...]: "a list of strings",
    Mapping[str, str]: "a table of strings",
    Mapping[str, _Weight]: 'a table of paths in quotes and numbers from 0 to 100, as in "Archive/" = 0.3',
    Literal["score", "rank"]: "'score' or 'rank'",
    Literal["default", "fzf"]: "'default' or 'fzf'",
    _Weight: "a number from 0 to 100",
    _Share: "a number from 0 to 1",
    _Tokens: "a whole number from 32 to 512",
    _Synonyms: 'a list of groups of two or more strings, as in [["k8s", "kubernetes"]]',
}
"""Each type that a setting has, as an error words it."""


OUR_MODELS = {"english": "Xenova/all-MiniLM-L6-v2", "multilingual": "ibm-granite/granite-embedding-107m-multilingual"}


class ModelSettings(Struct, frozen=True):
    name: str = OUR_MODELS["english"]
    url: str | None = None
    key_variable: str | None = None
    send_notes: bool = False
    query_prefix: str | None = None
    passage_prefix: str | None = None
    provider: str = "CPUExecutionProvider"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    # Chosen by the `passages` experiment in benchmark/ranking/README.md.
    passage_size: _Tokens = 230
    passage_context: bool = True

    def __post_init__(self) -> None:
        if not self.url:
            force_setattr(self, "name", OUR_MODELS.get(self.name, self.name))

    @property
    def server(self) -> str | None:
        """`url` as it may be shown, without a password or a key."""
        return re.sub(r"(?<=//).*@|[?#].*", "", self.url) if self.url else None


class RankingSettings(Struct, frozen=True):
    """Each default was chosen by the experiment in benchmark/ranking/README.md that is named beside it."""

    content: _Weight = 1.0
    title: _Weight = 0.3  # fields
    headings: _Weight = 0.1  # fields
    tags: _Weight = 0.3  # fields
    nearness: _Weight = 0.15  # nearness
    phrase: _Weight = 0.5  # nearness
    stop_words: bool = True  # stop-words
    fusion: Literal["score", "rank"] = "score"  # fusion
    vector: _Share = 0.55  # fusion
    centroid: _Share = 0.25  # fusion
    adaptive: _Share = 1.0  # fusion
    feedback: _Share = 0.2  # fusion
    rerank: bool = False  # rerank
    rerank_weight: _Weight = 0.2  # rerank
    mmr: _Share = 0.0  # fusion
    recency: _Weight = 0.0  # a matter of taste, so off


class UiSettings(Struct, frozen=True):
    theme: str | None = None
    editor: str | None = None
    history: bool = True
    keys: Literal["default", "fzf"] = "default"


class Settings(Struct, frozen=True):
    notes: str | None = None
    index: str | None = None
    ignore: tuple[str, ...] = ()
    follow_links: tuple[str, ...] = ()
    also_read: tuple[str, ...] = ()
    synonyms: _Synonyms = ()
    model: ModelSettings = ModelSettings()
    ranking: RankingSettings = RankingSettings()
    ui: UiSettings = UiSettings()
    keys: Mapping[str, str] = {}
    """Action to keys. The UI, which knows its actions, checks these."""
    folder_weights: Mapping[str, _Weight] = {}
    """By a path below the notes, or a pattern."""
    folders: Mapping[str, str] = {}
    """Several notes folders, by their names."""

    def changed(self, values: Mapping[str, Any], origin: str) -> "Settings":
        """A copy with the values of a TOML document. An error names `origin` and the key."""
        return _changed(self, values, f"{origin}: ")


def load(file: Path | None = None) -> Settings:
    file = file or locations.config_file()
    try:
        data = file.read_bytes()
    except OSError as error:
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            if locations.named_config():
                raise NotetuiError(
                    f"NOTETUI_CONFIG names {file}, which does not exist. Correct it, or unset it."
                ) from error
            # Its exclusions would be lost with it.
            if link := next((each for each in (file, file.parent) if each.is_symlink() and not each.exists()), None):
                raise NotetuiError(f"The config's link {link} leads nowhere. Mend it, or remove it.") from error
            return Settings()
        raise NotetuiError(f"Can't read the config {file} ({reason(error)}). Check its permissions.") from error
    return _parsed(file, data)


@lru_cache(1)
def _parsed(file: Path, data: bytes) -> Settings:
    """A program that runs on reads the config before each search, for what it excludes."""
    import tomllib

    try:
        values = tomllib.loads(data.decode("utf-8-sig"))
    except ValueError as error:
        raise NotetuiError(f"{file} is not valid TOML ({reason(error)}). Correct it, or move it away.") from error
    settings = Settings().changed(values, str(file))
    if settings.notes and settings.folders:
        raise NotetuiError(f"{file}: notes and folders are both set. Move the first into [folders], with a name.")
    settings = replace(settings, folders={name: _beside(file, each) or "" for name, each in settings.folders.items()})
    notes, index = (_beside(file, folder) for folder in (settings.notes, settings.index))
    named = {key: getattr(settings.model, key) for key in ("name", "reranker")}
    folders: dict[str, Any] = {key: _beside(file, name) for key, name in named.items() if name.startswith(".")}
    followed = tuple(filter(None, (_beside(file, each) for each in settings.follow_links)))
    return replace(settings, notes=notes, index=index, follow_links=followed, model=replace(settings.model, **folders))


def _beside(file: Path, folder: str | None) -> str | None:
    return str(file.parent / locations.expanded(folder)) if folder else None


def _changed(table: _Table, values: Mapping[str, Any], where: str) -> _Table:
    types = {each.name: each.type for each in fields(table)}
    changes: dict[str, Any] = {}
    for key, value in values.items():
        if key not in types:
            raise NotetuiError(f"{where}{key} is not a setting. Choose from {', '.join(types)}.")
        if isinstance(getattr(table, key), Struct) and isinstance(value, dict):
            changes[key] = _changed(getattr(table, key), value, f"{where}{key}.")
            continue
        try:
            changes[key] = msgspec.convert(value, types[key])
        except msgspec.ValidationError as error:
            wanted = _IN_WORDS.get(types[key], "a table")
            raise NotetuiError(f"{where}{key} must be {wanted}, not {value!r}.") from error
    return replace(table, **changes)
