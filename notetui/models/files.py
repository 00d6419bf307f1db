"""Finding a model's files: in a folder that the user names, or in the hub's cache after one download."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from notetui import locations
from notetui.errors import ModelError, reason
from notetui.settings import OUR_MODELS

Downloading = Callable[[int, int], None]
"""Told the bytes of a large file so far, and in all."""


class Pin(NamedTuple):
    revision: str
    checksums: Mapping[str, str]


MINILM, MULTILINGUAL = OUR_MODELS["english"], OUR_MODELS["multilingual"]
INT8 = ":int8"
_MINILM_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_MINILM_FILES = {
    "config.json": "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}

# The weights stand last.
PINS = {
    MINILM: Pin(
        _MINILM_REVISION,
        {**_MINILM_FILES, "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"},
    ),
    MINILM + INT8: Pin(
        _MINILM_REVISION,
        {
            **_MINILM_FILES,
            "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        },
    ),
    MULTILINGUAL: Pin(
        "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
        {
            "config.json": "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf",
            "1_Pooling/config.json": "7fae3727656cff4a760964a58f1e4b31695c97c75d2e26346df32a87d494bbca",
            "sentence_bert_config.json": "ed20daeb5b882c3e1f116ce7b3d53e6643d11063aa9baaa31f5ae91770cfad8f",
            "tokenizer.json": "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
            "model.safetensors": "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
        },
    ),
    "cross-encoder/ms-marco-MiniLM-L6-v2": Pin(
        "233902d25c440f23af6f7d6e94d2946bac0bee0a",
        {
            "config.json": "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
            "tokenizer.json": "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
            "model.safetensors": "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        },
    ),
}

WEIGHTS = ("onnx/model.onnx", "model.onnx", "model.safetensors")
DESCRIPTIONS = (
    "config.json",
    "tokenizer.json",
    "1_Pooling/config.json",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
)


class ModelFiles(NamedTuple):
    name: str
    folder: Path
    weights: Path

    def settings(self, file: str) -> Any:
        """One of the model's JSON files; empty where the model has none."""
        try:
            found = json.loads((self.folder / file).read_bytes())
        except FileNotFoundError:
            return {}
        except (OSError, ValueError) as error:
            raise self.broken(f"{file}: {reason(error)}") from error
        entries = found if file == "modules.json" and isinstance(found, list) else [found]
        if not all(isinstance(entry, dict) for entry in entries):
            raise self.broken(f"{file} does not hold settings")
        return found

    def digest(self) -> str:
        """Names the weights and the tokenizer, wherever they are kept."""
        pin = PINS.get(self.name)
        names = [self.weights.relative_to(self.folder).as_posix(), "tokenizer.json"]
        sums = [pin.checksums[name] if pin else sha256(self.folder / name) for name in names]
        return hashlib.sha256(" ".join(sums).encode()).hexdigest()[:16]

    def verify(self) -> None:
        for file, expected in PINS[self.name].checksums.items() if self.name in PINS else ():
            if sha256(self.folder / file) != expected:
                raise self.broken(f"{file} fails its checksum")

    def broken(self, why: str) -> ModelError:
        cached = _repository(self.name)
        remedy = f"Delete {cached} to download it again" if cached in self.folder.parents else "Check its files"
        return ModelError(f"The model {self.name} can't be used ({why}). {remedy}.")

    def unsupported(self, why: str) -> ModelError:
        return ModelError(f"notetui can't run the model {self.name}: {why}. Choose another in the config.")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_folder(name: str) -> bool:
    """Rather than a name on the hub."""
    return name not in PINS and not re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", name)


def find(name: str, downloading: Downloading | None = None) -> ModelFiles:
    """The files of a model, given by folder or hub name. They are downloaded only if `downloading` is given."""
    if found := _on_disk(name):
        return found
    if is_folder(name):
        raise ModelError(
            f"No model in {name}. A folder needs tokenizer.json and one of {', '.join(WEIGHTS)}, "
            "and a server's model needs model.url; check the config."
        )
    if downloading is None:
        raise ModelError(f"The model {name} is not downloaded yet.", needs_indexing=True)
    try:
        _download(name, downloading)
    except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
        raise ModelError(f"Could not download the model {name} ({reason(error)}). {_by_hand(name)}") from error
    if found := _on_disk(name):
        return found
    raise ModelError(f"{name} has no tokenizer.json, or none of {', '.join(WEIGHTS)}. Choose another model.")


def _download(name: str, downloading: Downloading) -> None:
    """The weights come last, so a model that has them is whole."""
    from notetui.models.download import Repository

    pin, cache = PINS.get(name), _repository(name)
    hub = Repository(hub_name(name), pin.revision if pin else "main", cache, downloading)
    with hub.lock:
        if pin:
            for file, checksum in pin.checksums.items():
                if not hub.fetch(file, checksum):
                    raise ValueError(f"{file} is missing")
        else:
            for file in DESCRIPTIONS:
                hub.fetch(file)
            if any(map(hub.fetch, WEIGHTS)):
                (cache / "refs").mkdir(exist_ok=True)
                (cache / "refs" / "main").write_text(hub.revision)


def is_at_hand(name: str) -> bool:
    return _on_disk(name) is not None


def _by_hand(name: str) -> str:
    if pin := PINS.get(name):
        folder = _repository(name) / "snapshots" / pin.revision
        return (
            f"Try again, or fetch {', '.join(pin.checksums)} by hand from "
            f"https://huggingface.co/{hub_name(name)}/tree/{pin.revision} and put them, so named, in {folder}."
        )
    return (
        f"Check the name and try again, or copy the files of https://huggingface.co/{hub_name(name)} "
        f"into a folder by hand, and give that folder as the model's name in {locations.config_file()}."
    )


def hub_name(name: str) -> str:
    return (
        name.removesuffix(INT8) if "/" in name else f"{'intfloat' if 'e5-' in name else 'sentence-transformers'}/{name}"
    )


def _repository(name: str) -> Path:
    return locations.hub_cache() / f"models--{hub_name(name).replace('/', '--')}"


def _on_disk(name: str) -> ModelFiles | None:
    pin, cache = PINS.get(name), _repository(name)
    needed, choices = ([*pin.checksums], [*pin.checksums][-1:]) if pin else (["tokenizer.json"], [*WEIGHTS])
    with suppress(OSError):
        if is_folder(name):
            folder = locations.expanded(name)
        else:
            folder = cache / "snapshots" / (pin.revision if pin else (cache / "refs" / "main").read_text().strip())
        for weights in choices:
            if all((folder / file).is_file() for file in (*needed, weights)):
                return ModelFiles(name, folder, folder / weights)
    return None
