"""A BERT or RoBERTa checkpoint as an ONNX graph of the runtime's fused operators, so that no model needs PyTorch."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from filelock import FileLock
from onnx import TensorProto, helper, numpy_helper

from notetui import operating_system

_FUSED = "com.microsoft"
_WITHOUT_LAYERS = """
    <ir_version: 8, opset_import: ["": 17, "com.microsoft": 1]>
    bert (float[texts, tokens, {hidden_size}] word_vectors, int64[texts, tokens] token_type_ids) => () {{}}
"""


def convert(read: Callable[[str], Any], config: dict[str, Any], target: Path, *, is_classifier: bool) -> None:
    """The graph takes unpadded rows of the table of words, and gives token vectors or a classifier's logits."""
    if config.get("model_type") not in ("bert", "roberta", "xlm-roberta") or config.get("hidden_act") != "gelu":
        raise ValueError("only BERT and RoBERTa checkpoints can be converted; others need an ONNX file")
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            part = target.with_suffix(".part")
            part.write_bytes(_model(read, config, is_classifier).SerializeToString())
            operating_system.flush(part)
            operating_system.replace(part, target)


def _model(read: Callable[[str], Any], config: dict[str, Any], is_classifier: bool) -> onnx.ModelProto:
    model = onnx.parser.parse_model(_WITHOUT_LAYERS.format_map(config))
    graph, epsilon = model.graph, config["layer_norm_eps"]

    def constant(value: Any) -> str:
        graph.initializer.append(numpy_helper.from_array(value, name := f"c{len(graph.initializer)}"))
        return name

    def apply(operator: str, *inputs: Any, **attributes: Any) -> str:
        """Each input is an array, or the name of an earlier output."""
        names = [each if isinstance(each, str) else constant(each) for each in inputs]
        graph.node.append(helper.make_node(operator, names, [output := f"n{len(graph.node)}"], **attributes))
        return output

    def linear(x: str, layer: str) -> tuple[str, Any]:
        """The product and the bias, which some operators add themselves."""
        return apply("MatMul", x, read(f"{layer}.weight").T), read(f"{layer}.bias")

    def norm(layer: str) -> tuple[Any, Any]:
        return read(f"{layer}.LayerNorm.weight"), read(f"{layer}.LayerNorm.bias")

    def residual(x: str, skipped: str, layer: str) -> str:
        product, bias = linear(x, f"{layer}.dense")
        return apply("SkipLayerNormalization", product, skipped, *norm(layer), bias, domain=_FUSED, epsilon=epsilon)

    # A RoBERTa is a BERT whose positions start after its padding token.
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    table = read("embeddings.position_embeddings.weight")[first_position:]
    positions = apply("Slice", table, np.zeros(1, np.int64), apply("Shape", "token_type_ids", start=1))
    types = apply("Gather", read("embeddings.token_type_embeddings.weight"), "token_type_ids")
    summed = apply("Sum", "word_vectors", types, positions)
    x = apply("LayerNormalization", summed, *norm("embeddings"), epsilon=epsilon)
    for n in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{n}"
        projections = [apply("Add", *linear(x, f"{layer}.attention.self.{role}")) for role in ("query", "key", "value")]
        attended = apply("MultiHeadAttention", *projections, domain=_FUSED, num_heads=config["num_attention_heads"])
        x = residual(attended, x, f"{layer}.attention.output")
        x = residual(apply("BiasGelu", *linear(x, f"{layer}.intermediate.dense"), domain=_FUSED), x, f"{layer}.output")
    if is_classifier:
        pooled = apply("Add", *linear(apply("Gather", x, np.array(0), axis=1), "pooler.dense"))
        x = apply("Add", *linear(apply("Tanh", pooled), "classifier"))
    graph.output.append(helper.make_tensor_value_info(x, TensorProto.FLOAT, None))
    return model
