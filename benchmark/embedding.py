"""The embedding row: real tokens a second, against padded batches and against what the machine can multiply."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import onnx
from tokenizers import Tokenizer

from benchmark import sets, targets
from benchmark.bench import Bench
from benchmark.figures import Figure
from notetui.errors import NotetuiError
from notetui.models.files import ModelFiles
from notetui.models.local import LocalEmbedder
from notetui.models.network import CORES
from notetui.text.passages import Splitting, split

_BATCH = 64
_LONGEST = 256
_PASSAGES_OF_A_NOTE = 16


def embedding(bench: Bench) -> Iterator[Figure]:
    embedder, texts = bench.embedder, _passages(bench)
    lengths = [len(embedder.tokens(text)) for text in texts]
    embedder.passages(texts[:CORES])
    seconds = _seconds(lambda: embedder.passages(texts))
    padded = Figure("baseline: padded batches in file order", "tokens/s", _padded(embedder.files, texts))
    matrix = Figure("baseline: matrix speed", "GFLOP/s", _matrix_speed(max(bench.samples // 5, 1)) / 1e9)
    yield padded
    ours = Figure("embedding", "tokens/s", sum(lengths) / seconds)
    yield ours.over(padded, "padded").held_to("ratio", targets.EMBEDDING_OF_PADDED, least=True)
    yield matrix
    ours = Figure("embedding, as arithmetic", "GFLOP/s", _operations(embedder, lengths) / seconds / 1e9)
    yield ours.over(matrix, "matrix speed").held_to("ratio", targets.EMBEDDING_OF_MATRIX, least=True)


def _passages(bench: Bench) -> list[str]:
    """At the default number of samples, one full batch, from notes spread over the set."""
    count, model = max(bench.samples * _BATCH // 200, 1), bench.settings.model
    how = Splitting(model.passage_size, model.passage_context)
    notes = sets.read(bench.set.notes, every=max(bench.set.count // count, 1))
    texts = [passage.text for note in notes for passage in islice(split(note, how).passages, _PASSAGES_OF_A_NOTE)]
    return [texts[n * len(texts) // count] for n in range(count)] if len(texts) > count else texts


def _padded(files: ModelFiles, texts: Sequence[str]) -> float:
    """Each batch padded to its longest text, and the cores left to onnxruntime. Padding is not counted as tokens."""
    # Only now, when `notetui.models` has switched its telemetry off.
    import onnxruntime

    if files.weights.suffix != ".onnx":
        raise NotetuiError(
            f"The padded baseline needs a published ONNX file, and {files.name} has none. Leave out this row."
        )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = CORES
    session = onnxruntime.InferenceSession(files.weights, options, providers=["CPUExecutionProvider"])
    plain = Tokenizer.from_file(files.folder / "tokenizer.json")
    plain.padding = plain.truncation = None
    tokenizer = plain.compile()

    def embed(batch: Sequence[str]) -> int:
        rows = [tokenizer.encode(text).ids[:_LONGEST] for text in batch]
        ids, mask = np.zeros((2, len(rows), max(map(len, rows))), np.int64)
        for n, row in enumerate(rows):
            ids[n, : len(row)], mask[n, : len(row)] = row, 1
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        tokens = session.run(None, {each.name: given[each.name] for each in session.get_inputs()})[0]
        np.einsum("btd,bt->bd", tokens, mask.astype(np.float32))
        return int(mask.sum())

    embed(texts[:CORES])
    start = time.perf_counter()
    return sum(embed(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)) / (time.perf_counter() - start)


def _operations(embedder: LocalEmbedder, lengths: Sequence[int]) -> float:
    """The multiplications and additions in a BERT's matrix products: projections, feed-forward and attention."""
    config = embedder.files.settings("config.json")
    width, inner, layers = (int(config[key]) for key in ("hidden_size", "intermediate_size", "num_hidden_layers"))
    return sum(layers * n * (8 * width**2 + 4 * width * inner + 4 * min(n, _LONGEST) * width) for n in lengths)


def _matrix_speed(rounds: int) -> float:
    """Operations a second with a product running on each core, by numpy or by onnxruntime, whichever is faster."""
    import onnxruntime

    random = np.random.default_rng(0)
    left, right = random.random((_LONGEST, 384), np.float32), random.random((384, 1536), np.float32)
    floats = [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in ("left", "product")]
    node = onnx.helper.make_node("MatMul", ["left", "right"], ["product"])
    graph = onnx.helper.make_graph(
        [node], "product", floats[:1], floats[1:], [onnx.numpy_helper.from_array(right, "right")]
    )
    model = onnx.helper.make_model(graph, ir_version=8, opset_imports=[onnx.helper.make_opsetid("", 17)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])

    def speed(multiply: Callable[[int], object]) -> float:
        with ThreadPoolExecutor(CORES) as pool:
            seconds = [_seconds(lambda: list(pool.map(multiply, range(32 * CORES)))) for _ in range(rounds)]
        # The best round, since a slow one would flatter the embedding.
        return 32 * CORES * 2 * left.size * len(right.T) / min(seconds)

    return max(speed(lambda _: session.run(None, {"left": left})), speed(lambda _: left @ right))


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
