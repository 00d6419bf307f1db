"""A tokenizer and an ONNX session: text in, the network's raw output out."""

import json
import math
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer

from notetui import locations, operating_system
from notetui.errors import ModelError, reason
from notetui.models.embedder import Floats
from notetui.models.files import ModelFiles

_In = TypeVar("_In")
_Out = TypeVar("_Out")

CORES = operating_system.cores()
_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_LONGEST_HEADER = 1 << 24


class Checkpoint:
    """The weights in a safetensors file, read only as they are asked for.

    A multilingual model's table of words is 384 MB as floats. The safetensors library maps the file, so all that was
    ever read would count as our memory, and numpy can't take its bfloat16.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            header = json.loads(file.read(min(int.from_bytes(file.read(8), "little"), _LONGEST_HEADER)))
            self._start = file.tell()
        self.weights = {name.removeprefix("bert.").removeprefix("roberta."): each for name, each in header.items()}

    def read(self, name: str, rows: NDArray[np.int64] | None = None) -> Floats:
        """The whole weight, or its rows of these numbers."""
        weight = self.weights[name]
        count, *shape = weight["shape"]
        rows = np.arange(count) if rows is None else rows
        if rows.max() >= count:
            raise ValueError("its tokenizer has more words than its weights")
        kind, data = np.dtype(_TYPES[weight["dtype"]]), []
        size = math.prod(shape) * kind.itemsize
        with self._path.open("rb", buffering=0) as file:
            for row in rows.ravel().tolist():
                file.seek(self._start + weight["data_offsets"][0] + row * size)
                data.append(file.read(size))
        values = np.frombuffer(b"".join(data), kind).reshape(*rows.shape, *shape)
        # A bfloat16 is the upper half of a float32.
        return (values.astype(np.uint32) << 16).view(np.float32) if kind.kind == "u" else values.astype(np.float32)


class Network:
    """Runs on one core, and never pads. The models are bound by arithmetic, so padding would be pure loss."""

    def __init__(self, files: ModelFiles, provider: str) -> None:
        available = onnxruntime.get_available_providers()
        if provider not in available:
            raise ModelError(
                f"onnxruntime has no {provider} here, only {', '.join(available)}. "
                "Install a build that has it, or change `provider` in the config."
            )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        # Both keep buffers for every length of input, and neither is faster here.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        try:
            self.digest = files.digest()
            self._checkpoint = None if files.weights.suffix == ".onnx" else Checkpoint(files.weights)
            graph = self._graph(files)
            self.tokenizer = _tokenizer(files.folder / "tokenizer.json")
            self._session = onnxruntime.InferenceSession(graph, options, providers=[provider], enable_fallback=False)
        except Exception as error:  # these libraries raise bare exceptions
            raise files.broken(reason(error)) from error
        if self._session.get_providers()[0] != provider:
            raise ModelError(f"onnxruntime could not start {provider}. Check its drivers, or change `provider`.")
        self._files = files
        self._inputs = {i.name: np.int32 if "32" in i.type else None for i in self._session.get_inputs()}
        self._output = [self._session.get_outputs()[0].name]

    def _graph(self, files: ModelFiles) -> Path:
        if not self._checkpoint:
            return files.weights
        converted = locations.cache_folder() / "models" / f"{self.digest}-layers.onnx"
        if not converted.exists():
            from notetui.models.convert import convert

            is_classifier = "classifier.weight" in self._checkpoint.weights
            convert(self._checkpoint.read, files.settings("config.json"), converted, is_classifier=is_classifier)
        return converted

    def run(self, sequences: list[list[int]], types: list[int] | None = None) -> Floats:
        """Of one length. Together, short ones take half the time, since the weights are read once for them all."""
        if len(sequences) > 1 and not self._takes_batches:
            return np.concatenate([self._run([each]) for each in sequences])
        return self._run(sequences, types)

    @cached_property
    def _takes_batches(self) -> bool:
        """Some graphs take one sequence only, and an int8 one lets the others in a batch change its answer."""
        first, second = [5, 6, 7], [8, 9, 10]
        try:
            return bool(np.allclose(self._run([first, second]), [*self._run([first]), *self._run([second])], atol=1e-4))
        except ModelError:
            return False

    def _run(self, sequences: list[list[int]], types: list[int] | None = None) -> Floats:
        ids = np.array(sequences)
        given = {"input_ids": ids, "token_type_ids": [types] if types else ids * 0, "attention_mask": np.ones_like(ids)}
        try:
            if self._checkpoint:
                given["word_vectors"] = self._checkpoint.read("embeddings.word_embeddings.weight", ids)
            feed = {name: np.asarray(given[name], kind) for name, kind in self._inputs.items()}
            output: Floats = self._session.run(self._output, feed)[0]
        except Exception as error:
            raise self._files.broken(reason(error)) from error
        return output


def _tokenizer(file: Path) -> CompiledTokenizer:
    """A multilingual one takes 300 MB, so what converting and reading have left over is given back."""
    trim = operating_system.memory_trimmer() or bool
    trim(0)
    tokenizer = Tokenizer.from_file(file)
    tokenizer.padding = tokenizer.truncation = None
    compiled = tokenizer.compile()
    del tokenizer
    trim(0)
    return compiled


def on_all_cores(
    work: Callable[[_In], _Out], inputs: Iterable[_In], *, polite: bool = False
) -> Generator[_Out, None, None]:
    """`work` on each input, in order. Polite work gives way to typing and searching."""
    pool = ThreadPoolExecutor(CORES, initializer=operating_system.give_way if polite else None)
    ahead: deque[Future[_Out]] = deque()
    try:
        for each in inputs:
            ahead.append(pool.submit(work, each))
            if len(ahead) > 4 * CORES:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
