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
_OPSET = 17


class _Graph:
    def __init__(self, read: Callable[[str], Any]) -> None:
        self.read = read
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def weight(self, name: str) -> str:
        return self.constant(self.read(name))

    def apply(self, operator: str, inputs: list[str], **attributes: Any) -> str:
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def product(self, x: str, layer: str) -> str:
        return self.apply("MatMul", [x, self.constant(self.read(f"{layer}.weight").T)])

    def dense(self, x: str, layer: str) -> str:
        return self.apply("Add", [self.product(x, layer), self.weight(f"{layer}.bias")])

    def norm(self, layer: str) -> list[str]:
        return [self.weight(f"{layer}.LayerNorm.weight"), self.weight(f"{layer}.LayerNorm.bias")]

    def residual(self, x: str, skipped: str, layer: str, epsilon: float) -> str:
        inputs = [self.product(x, f"{layer}.dense"), skipped, *self.norm(layer), self.weight(f"{layer}.dense.bias")]
        return self.apply("SkipLayerNormalization", inputs, domain=_FUSED, epsilon=epsilon)


def convert(read: Callable[[str], Any], config: dict[str, Any], target: Path, *, is_classifier: bool) -> None:
    """The graph takes unpadded rows of the table of words, and gives token vectors or a classifier's logits."""
    if config.get("model_type") not in ("bert", "roberta", "xlm-roberta") or config.get("hidden_act") != "gelu":
        raise ValueError("only BERT and RoBERTa checkpoints can be converted; others need an ONNX file")
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            part = target.with_suffix(".part")
            part.write_bytes(_model(_Graph(read), config, is_classifier).SerializeToString())
            operating_system.flush(part)
            operating_system.replace(part, target)


def _model(graph: _Graph, config: dict[str, Any], is_classifier: bool) -> onnx.ModelProto:
    epsilon = config["layer_norm_eps"]
    # A RoBERTa is a BERT whose positions start after its padding token.
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    positions = graph.constant(graph.read("embeddings.position_embeddings.weight")[first_position:])
    length = graph.apply("Shape", ["token_type_ids"], start=1)
    summands = [
        "word_vectors",
        graph.apply("Gather", [graph.weight("embeddings.token_type_embeddings.weight"), "token_type_ids"]),
        graph.apply("Slice", [positions, graph.constant(np.zeros(1, np.int64)), length]),
    ]
    x = graph.apply("LayerNormalization", [graph.apply("Sum", summands), *graph.norm("embeddings")], epsilon=epsilon)
    for n in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{n}"
        projections = [graph.dense(x, f"{layer}.attention.self.{role}") for role in ("query", "key", "value")]
        attended = graph.apply(
            "MultiHeadAttention", projections, domain=_FUSED, num_heads=config["num_attention_heads"]
        )
        x = graph.residual(attended, x, f"{layer}.attention.output", epsilon)
        widened = [graph.product(x, f"{layer}.intermediate.dense"), graph.weight(f"{layer}.intermediate.dense.bias")]
        x = graph.residual(graph.apply("BiasGelu", widened, domain=_FUSED), x, f"{layer}.output", epsilon)
    if is_classifier:
        first = graph.apply("Gather", [x, graph.constant(np.array(0))], axis=1)
        x = graph.dense(graph.apply("Tanh", [graph.dense(first, "pooler.dense")]), "classifier")
    body = helper.make_graph(
        graph.nodes,
        "bert",
        [
            helper.make_tensor_value_info(
                "word_vectors", TensorProto.FLOAT, ["texts", "tokens", config["hidden_size"]]
            ),
            helper.make_tensor_value_info("token_type_ids", TensorProto.INT64, ["texts", "tokens"]),
        ],
        [helper.make_tensor_value_info(x, TensorProto.FLOAT, None)],
        graph.constants,
    )
    operators = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_FUSED, 1)]
    return helper.make_model(body, opset_imports=operators, ir_version=8)
