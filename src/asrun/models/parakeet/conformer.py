"""The FastConformer encoder (Rekesh et al., 2023) as ONNX operators, on tensors of shape (frames, width)."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asrun.core.audio import Floats
from asrun.models.graph import CONTRIB, Graph, ints, quantised
from asrun.models.parakeet.layout import MOST_FRAMES
from asrun.models.weights import Weights

_EPSILON = 1e-5
_CHANNELS_AT_ONCE = 32

Units = NDArray[np.bool] | slice


def subsample(graph: Graph, features: str, weights: Weights) -> str:
    """Three convolutions of stride 2 over (time, band): one frame for every eight of the features."""

    def convolve(image: str, layer: int, channels: slice = slice(None), *, depthwise: bool = False) -> str:
        kernel, bias = (weights[f"layers.{layer}.{name}"][channels] for name in ("weight", "bias"))
        reach = kernel.shape[-1] // 2
        groups = len(kernel) if depthwise else 1
        return graph.op("Conv", image, kernel, bias, group=groups, pads=[reach] * 4, strides=[reach + 1] * 2)

    # The first two do not mix channels. Run a few at a time, their activations take 8 MB for 20 s, not 66.
    spectrogram, width = graph.op("Unsqueeze", features, ints(0, 1)), len(weights["layers.0.bias"])
    groups_of_channels = (slice(first, first + _CHANNELS_AT_ONCE) for first in range(0, width, _CHANNELS_AT_ONCE))
    parts = [
        convolve(graph.op("Relu", convolve(spectrogram, 0, own)), 2, own, depthwise=True) for own in groups_of_channels
    ]
    image = graph.op("Relu", convolve(graph.op("Concat", *parts, axis=1), 3))
    image = graph.op("Relu", convolve(convolve(image, 5, depthwise=True), 6))
    projection = weights["linear.weight"]
    frames = graph.op("Reshape", graph.op("Transpose", image, perm=[0, 2, 1, 3]), ints(-1, projection.shape[1]))
    return graph.linear(frames, projection, weights["linear.bias"], exact=True)


def conformer_layer(graph: Graph, state: str, weights: Weights, kept_units: Sequence[Units]) -> str:
    """One conformer layer. `kept_units` selects the hidden units of each of the two feed-forward blocks."""

    def normalised(value: str, name: str) -> str:
        scale, shift = weights[f"norm_{name}.weight"], weights[f"norm_{name}.bias"]
        return graph.op("LayerNormalization", value, scale, shift, epsilon=_EPSILON)

    first, second = (partial(_half_feed_forward, units=units) for units in kept_units)
    blocks: tuple[tuple[Callable[[Graph, str, Weights], str], str, str], ...] = (
        (first, "feed_forward1", "feed_forward1"),
        (_attention, "self_att", "self_attn"),
        (_convolution, "conv", "conv"),
        (second, "feed_forward2", "feed_forward2"),
    )
    for block, norm, name in blocks:
        state = graph.op("Add", state, block(graph, normalised(state, norm), weights / name))
    return normalised(state, "out")


def _half_feed_forward(graph: Graph, state: str, weights: Weights, units: Units) -> str:
    hidden = graph.silu(graph.linear(state, weights["linear1.weight"][units]))
    return graph.linear(hidden, weights["linear2.weight"][:, units] * np.float32(0.5))


def _attention(graph: Graph, state: str, weights: Weights) -> str:
    """Transformer-XL attention: content scores plus scores for each relative position."""
    content_bias, position_bias = weights["bias_u"][:, None], weights["bias_v"][:, None]
    heads, _, size = content_bias.shape
    scale = np.float32(size**-0.5)
    joined = np.concatenate([weights["q_proj.weight"] * scale, weights["k_proj.weight"], weights["v_proj.weight"]])
    projected = graph.op("Reshape", graph.linear(state, joined), ints(-1, 3 * heads, size))
    query, key, value = graph.split(graph.op("Transpose", projected, perm=[1, 0, 2]), [heads] * 3, axis=0)

    frames, table = graph.op("Shape", state, end=1), _position_keys(weights["relative_k_proj.weight"], heads)
    by_content = graph.op(
        "MatMul", graph.op("Add", query, content_bias * scale), graph.op("Transpose", key, perm=[0, 2, 1])
    )
    by_distance = _position_scores(graph, graph.op("Add", query, position_bias * scale), table, frames)
    total = graph.op("Add", by_content, _relative_shift(graph, by_distance, frames, heads))
    mixed = graph.op("MatMul", graph.op("Softmax", total), value)
    merged = graph.op("Reshape", graph.op("Transpose", mixed, perm=[1, 0, 2]), ints(-1, heads * size))
    return graph.linear(merged, weights["o_proj.weight"])


def _position_keys(projection: Floats, heads: int) -> Floats:
    """The keys of relative positions from MOST_FRAMES down to 1 - MOST_FRAMES, shaped (heads, positions, size)."""
    width = len(projection)
    angles = np.arange(MOST_FRAMES, -MOST_FRAMES, -1)[:, None] * 10_000 ** (-np.arange(0, width, 2) / width)
    sinusoids = np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(-1, width).astype(np.float32)
    # What all the keys have in common changes no attention, and would use up their 8 bits.
    keys: Floats = (sinusoids - sinusoids.mean(axis=0)) @ projection.T
    return keys.reshape(len(sinusoids), heads, -1).swapaxes(0, 1)


def _position_scores(graph: Graph, query: str, keys: Floats, frames: str) -> str:
    """Shape (heads, T, 2T): each query's score for the relative positions from T down to 1 - T."""
    first, stop = (graph.op(kind, ints(MOST_FRAMES), frames) for kind in ("Sub", "Add"))

    def near(table: NDArray[Any]) -> str:
        return graph.op("Slice", table, first, stop, ints(2))

    if not graph.int8:
        return graph.op("MatMul", query, near(keys.mT))
    whole, scales = quantised(keys)
    return graph.op("DynamicQuantizeMatMul", query, near(whole.mT), near(scales[:, None]), domain=CONTRIB)


def _relative_shift(graph: Graph, by_distance: str, frames: str, heads: int) -> str:
    """The relative shift, from (heads, T, 2T) to (heads, T, T), where out[i, j] = in[i, T - i + j].

    Reading the same memory in rows that are one shorter shifts each row one further.
    """
    rows = graph.op("Reshape", by_distance, graph.op("Concat", ints(heads, -1), frames, axis=0))
    rest = graph.op("Slice", rows, ints(1), ints(2 * MOST_FRAMES), ints(1))
    shifted = graph.op("Reshape", rest, graph.op("Concat", ints(heads), frames, ints(-1), axis=0))
    return graph.op("Slice", shifted, ints(0), frames, ints(2))


def _convolution(graph: Graph, state: str, weights: Weights) -> str:
    signal, gate = (graph.linear(state, half) for half in np.split(weights["pointwise_conv1.weight"][..., 0], 2))
    gated = graph.op("Mul", signal, graph.op("Sigmoid", gate))

    # Batch normalisation folds into the kernel.
    gain = weights["norm.weight"] / np.sqrt(weights["norm.running_var"] + _EPSILON)
    kernel = weights["depthwise_conv.weight"] * gain[:, None, None]
    bias = weights["norm.bias"] - weights["norm.running_mean"] * gain
    width, _, length = kernel.shape
    # As a one-row image with its channels last, this gets ONNX Runtime's blocked depthwise kernel.
    image = graph.op("Transpose", graph.op("Reshape", gated, ints(1, 1, -1, width)), perm=[0, 3, 1, 2])
    image = graph.op("Conv", image, kernel[:, None], bias, group=width, pads=[0, length // 2] * 2)
    smoothed = graph.op("Reshape", graph.op("Transpose", image, perm=[0, 2, 3, 1]), ints(-1, width))
    return graph.linear(graph.silu(smoothed), weights["pointwise_conv2.weight"][..., 0])
