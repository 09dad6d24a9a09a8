"""Whisper's encoder (Radford et al., 2022) as ONNX operators, on tensors of shape (1, frames, width)."""

import numpy as np

from asrun.models.graph import CONTRIB, Graph, ints
from asrun.models.weights import Weights
from asrun.models.whisper.layer import HEAD_SIZE, Affine, Layer


def embedded(graph: Graph, features: str, weights: Weights) -> str:
    """Add the convolutions and positions, for features shaped (1, bands, 10 ms frames) of up to 30 s."""
    state = features
    for name, stride in (("conv1", 1), ("conv2", 2)):
        kernel, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
        state = graph.op("Gelu", graph.op("Conv", state, kernel, bias, pads=[1, 1], strides=[stride]), domain=CONTRIB)
    positions = graph.op("Slice", weights["embed_positions.weight"], ints(0), graph.op("Shape", state, start=2))
    return graph.op("Add", graph.op("Transpose", state, perm=[0, 2, 1]), positions)


def encoder_layer(graph: Graph, state: str, layer: Layer, log_sizes: str | None = None) -> str:
    """Add a layer. With `log_sizes`, each frame draws the attention of as many frames as it stands for."""
    state = graph.op("Add", state, _attention(graph, _normalised(graph, state, layer.attention_norm), layer, log_sizes))
    hidden = _linear(graph, _normalised(graph, state, layer.feed_forward_norm), layer.expand)
    return graph.op("Add", state, _linear(graph, graph.op("Gelu", hidden, domain=CONTRIB), layer.contract))


def finished(graph: Graph, state: str, weights: Weights) -> str:
    """Add the last normalisation."""
    return _normalised(graph, state, Affine.read(weights / "layer_norm"))


def _attention(graph: Graph, state: str, layer: Layer, log_sizes: str | None) -> str:
    parts, scale = (layer.query, layer.key, layer.value), HEAD_SIZE**-0.5
    projected = _linear(graph, state, Affine(*map(np.concatenate, zip(*parts, strict=True))))
    query, key, value = graph.split(projected, [len(part.bias) for part in parts], axis=-1)
    if log_sizes:
        # In each key's free dimension. Given as a bias on the scores, it would rule out the fused kernel.
        free = np.zeros_like(layer.key.bias).reshape(layer.heads, -1)
        free[:, -1] = 1 / scale
        key = graph.op("Add", key, graph.op("Mul", graph.op("Unsqueeze", log_sizes, ints(1)), free.ravel()))
    mixed = graph.op("MultiHeadAttention", query, key, value, num_heads=layer.heads, scale=scale, domain=CONTRIB)
    return _linear(graph, mixed, layer.mix)


def _normalised(graph: Graph, state: str, norm: Affine) -> str:
    return graph.op("LayerNormalization", state, *norm)


def _linear(graph: Graph, state: str, linear: Affine) -> str:
    """A linear layer that quantises each frame on its own scale, since some are many times larger than the rest."""
    highest, lowest = (graph.op(kind, state, ints(-1)) for kind in ("ReduceMax", "ReduceMin"))
    peak = graph.op("Max", highest, graph.op("Neg", lowest), np.array(1e-12, np.float32))
    product = graph.linear(graph.op("Div", state, peak), linear.weight)
    return graph.op("Add", graph.op("Mul", product, peak), linear.bias)
