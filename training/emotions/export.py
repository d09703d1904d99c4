"""From the encoder that trains to the int8 graph that runs, and back.

The graph is written node by node, not traced. It gets ONNX Runtime's fused operators, and its
weights keep their PyTorch names, so that training can go on from the shipped file.
"""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from moodline.dialogue import EMOTIONS
from moodline.understanding.emotions.text import GRAPH, TOKENIZER
from training.emotions.encoder import MAX_TOKENS, Encoder

# With larger weights, the 16-bit sums of products overflow on CPUs that have only AVX2.
PRODUCT_RANGE = 64
LOOKUP_RANGE = 127
FUSED = "com.microsoft"


def save(encoder: Encoder, folder: Path, restored: bool = False) -> None:
    """Restored weights are rounded at random: plain rounding would undo a short training run."""
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(_Graph(encoder, dither=0.5 * restored).model(), folder / GRAPH)
    encoder.tokenizer.save(str(folder / TOKENIZER), pretty=False)


def restore(encoder: Encoder, folder: Path) -> None:
    """Give the encoder the weights of a saved graph."""
    initializers = onnx.load(folder / GRAPH).graph.initializer
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in initializers}
    with torch.no_grad():
        for name, parameter in encoder.named_parameters():
            if name in arrays:
                array = arrays[name] * arrays.get(f"{name}.scale", 1)
                is_product = f"{name}.scale" in arrays and "embeddings" not in name
                parameter.copy_(torch.tensor(array.T if is_product else array))
        # The graph holds only the sum of these two.
        encoder.body.embeddings.position_embeddings.weight[:MAX_TOKENS] = torch.tensor(
            arrays["places"]
        )
        encoder.body.embeddings.token_type_embeddings.weight.zero_()


class _Graph:
    """A BERT encoder over one unpadded line, with mean pooling and the head."""

    def __init__(self, encoder: Encoder, dither: float) -> None:
        self.dither, self.rng = dither, np.random.default_rng(0)
        self.config = encoder.body.config
        self.weights = {name: value.numpy() for name, value in encoder.state_dict().items()}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        states = self.embeddings("body.embeddings")
        for number in range(self.config.num_hidden_layers):
            states = self.layer(states, f"body.encoder.layer.{number}")
        mean = self.node("ReduceMean", states, axes=[1], keepdims=0)
        logits = self.node("Gemm", mean, *self.affine("head"), transB=1)
        graph = helper.make_graph(
            self.nodes,
            "emotions",
            [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
            [helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, len(EMOTIONS)])],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def embeddings(self, name: str) -> str:
        table, scale = self.quantized(f"{name}.word_embeddings.weight", LOOKUP_RANGE)
        rows = self.node("Cast", self.node("Gather", table, "input_ids"), to=TensorProto.FLOAT)
        words = self.node("Mul", rows, self.node("Gather", scale, "input_ids"))
        places = self.weights[f"{name}.position_embeddings.weight"]
        places = places + self.weights[f"{name}.token_type_embeddings.weight"][0]
        used = self.node(
            "Slice",
            self.constant("places", places[:MAX_TOKENS]),
            self.constant("start", np.array([0])),
            self.node("Shape", "input_ids", start=1),
        )
        return self.normalized_sum(words, used, name)

    def layer(self, states: str, name: str) -> str:
        parts = [
            self.linear(states, f"{name}.attention.self.{p}") for p in ("query", "key", "value")
        ]
        heads = self.config.num_attention_heads
        attended = self.node("MultiHeadAttention", *parts, domain=FUSED, num_heads=heads)
        attended = self.linear(attended, f"{name}.attention.output.dense")
        states = self.normalized_sum(states, attended, f"{name}.attention.output")
        wide = self.node("Gelu", self.linear(states, f"{name}.intermediate.dense"), domain=FUSED)
        narrow = self.linear(wide, f"{name}.output.dense")
        return self.normalized_sum(states, narrow, f"{name}.output")

    def linear(self, states: str, name: str) -> str:
        weight, scale = self.quantized(f"{name}.weight", PRODUCT_RANGE, transposed=True)
        bias = self.constant(f"{name}.bias", self.weights[f"{name}.bias"])
        return self.node("DynamicQuantizeMatMul", states, weight, scale, "", bias, domain=FUSED)

    def normalized_sum(self, first: str, second: str, name: str) -> str:
        total, affine = self.node("Add", first, second), self.affine(f"{name}.LayerNorm")
        return self.node("LayerNormalization", total, *affine, epsilon=self.config.layer_norm_eps)

    def affine(self, name: str) -> list[str]:
        return [self.constant(key, self.weights[key]) for key in (f"{name}.weight", f"{name}.bias")]

    def quantized(self, name: str, limit: int, transposed: bool = False) -> tuple[str, str]:
        """The weight as int8, and one scale for each of its rows."""
        scale = np.maximum(np.abs(self.weights[name]).max(axis=1, keepdims=True) / limit, 1e-12)
        noise = self.rng.uniform(-self.dither, self.dither, self.weights[name].shape)
        values = np.round(self.weights[name] / scale + noise).clip(-limit, limit).astype(np.int8)
        if transposed:
            values, scale = values.T, scale[:, 0]
        return self.constant(name, values), self.constant(f"{name}.scale", scale)

    def constant(self, name: str, array: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: object) -> str:
        output = f"{operator}.{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output
