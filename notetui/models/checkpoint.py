"""The weights in a safetensors file, read only as they are asked for.

A multilingual model's table of words is 384 MB as floats. The safetensors library maps the file, so all that was
ever read would count as our memory, and numpy can't take its bfloat16.
"""

import json
import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_LONGEST_HEADER = 1 << 24


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            header = json.loads(file.read(min(int.from_bytes(file.read(8), "little"), _LONGEST_HEADER)))
            self._start = file.tell()
        self._weights = {name.removeprefix("bert.").removeprefix("roberta."): each for name, each in header.items()}

    def __contains__(self, name: str) -> bool:
        return name in self._weights

    def whole(self, name: str) -> Floats:
        shape = self._weights[name]["shape"]
        return self._read(name, [0], math.prod(shape)).reshape(shape)

    def rows(self, name: str, numbers: NDArray[np.int64]) -> Floats:
        count, width = self._weights[name]["shape"]
        if numbers.max() >= count:
            raise ValueError("its tokenizer has more words than its weights")
        return self._read(name, numbers.ravel().tolist(), width).reshape(*numbers.shape, width)

    def _read(self, name: str, runs: Iterable[int], length: int) -> Floats:
        weight = self._weights[name]
        kind, data = np.dtype(_TYPES[weight["dtype"]]), []
        with self._path.open("rb", buffering=0) as file:
            for run in runs:
                file.seek(self._start + weight["data_offsets"][0] + run * length * kind.itemsize)
                data.append(file.read(length * kind.itemsize))
        values = np.frombuffer(b"".join(data), kind)
        # A bfloat16 is the upper half of a float32.
        return (values.astype(np.uint32) << 16).view(np.float32) if kind.kind == "u" else values.astype(np.float32)
