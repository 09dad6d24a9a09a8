"""A pruned layer of Whisper's encoder, as an ONNX graph, against attention written out in full."""

import numpy as np
import pytest
from scipy.special import erf, softmax

from asrun.models.graph import writing_graph
from asrun.models.runtime import open_session
from asrun.models.whisper.encoder import encoder_layer
from asrun.models.whisper.layer import HEAD_SIZE, Affine, Layer, Pruning

HEADS, UNITS = 3, 32
WIDTH = HEADS * HEAD_SIZE


def random_layer(rng, rank):
    """Each head's keys have this rank, and the odd units always give the same output."""

    def affine(*shape):
        weight = rng.normal(size=shape) / np.sqrt(shape[-1]) if shape[1:] else rng.uniform(0.5, 2, shape)
        return Affine(np.float32(weight), np.float32(rng.normal(size=shape[0])))

    keys = rng.normal(size=(HEADS, HEAD_SIZE, rank)) @ rng.normal(size=(HEADS, rank, WIDTH)) / np.sqrt(rank * WIDTH)
    keys += rng.normal(size=keys.shape) * 1e-6
    key, expand = Affine(np.float32(keys.reshape(WIDTH, WIDTH)), np.zeros(WIDTH, np.float32)), affine(UNITS, WIDTH)
    expand.weight[1::2] = 0
    query, value, mix = (affine(WIDTH, WIDTH) for _ in range(3))
    return Layer(affine(WIDTH), query, key, value, mix, affine(WIDTH), expand, affine(WIDTH, UNITS))


def gelu(values):
    return values * (1 + erf(values / np.sqrt(2))) / 2


def reference(layer, frames):
    def normalised(values, norm):
        centred = values - values.mean(axis=1, keepdims=True)
        return centred / np.sqrt(centred.var(axis=1, keepdims=True) + 1e-5) * norm.weight + norm.bias

    def applied(values, linear):
        return values @ linear.weight.T + linear.bias

    query, key, value = (
        applied(normalised(frames, layer.attention_norm), part).reshape(-1, HEADS, HEAD_SIZE).swapaxes(0, 1)
        for part in (layer.query, layer.key, layer.value)
    )
    mixed = softmax(query @ key.mT / np.sqrt(HEAD_SIZE), axis=-1) @ value
    frames = frames + applied(mixed.swapaxes(0, 1).reshape(-1, WIDTH), layer.mix)
    return frames + applied(gelu(applied(normalised(frames, layer.feed_forward_norm), layer.expand)), layer.contract)


@pytest.mark.parametrize("key_size", [8, 24, 64])
def test_pruning_what_is_redundant_and_merging_equal_frames_change_nothing(key_size, tmp_path):
    rng = np.random.default_rng(key_size)
    layer, kept = random_layer(rng, rank=key_size - 1), np.arange(UNITS) % 2 == 0
    offset = np.float32(layer.contract.weight @ (gelu(layer.expand.bias) * ~kept))
    with writing_graph(tmp_path / "layer.onnx", int8=False) as graph:
        state, log_sizes = graph.input("frames", 1, "count", WIDTH), graph.input("log_sizes", "count")
        graph.output(state=encoder_layer(graph, state, layer.pruned(Pruning(key_size, kept, offset)), log_sizes))

    frames, sizes = np.float32(rng.normal(size=(20, WIDTH))), rng.integers(1, 6, 20)
    inputs = {"frames": frames[None], "log_sizes": np.log(sizes, dtype=np.float32)}
    ((found,),) = open_session(tmp_path / "layer.onnx").run(None, inputs)
    expected = reference(layer, np.repeat(frames, sizes, axis=0))
    np.testing.assert_allclose(np.repeat(found, sizes, axis=0), expected, atol=2e-3)
