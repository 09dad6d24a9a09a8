"""Find the key dimensions and feed-forward units that Whisper turbo's encoder can do without.

    python -m recipes.pruning.whisper --speech VOICES/voices.jsonl ../shared/corpus/train/voices.jsonl \
        --backgrounds ../shared/corpus/train/music.jsonl ../shared/corpus/train/noise.jsonl

A part is left out if the error that this makes, as a share of the residual stream's energy, is small for the time
saved. A unit is replaced by its mean output. Whole heads stay: without a third of them, the encoder fails outright.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import snapshot_download
from scipy.special import softmax

from asrun.models.catalogue import WHISPER_TURBO
from asrun.models.weights import Weights
from asrun.models.whisper.build import build_whisper
from asrun.models.whisper.layer import HEAD_SIZE, TURBO_PRUNING, Layer, Pruning
from asrun.models.whisper.layout import ENCODER_GRAPH, STAGES, stage_graph
from asrun.recognition.whisper.model import Whisper
from recipes.pruning.calibration import calibration_windows, showing
from recipes.pruning.units import prune_units, unit_statistics

DEPTH, WIDTH, HEADS, UNITS = 32, 1280, 20, 5120
ERROR_FOR_A_UNIT = 1e-6
"""The error that is accepted to save the time of one feed-forward unit."""
DIMENSION_COST = 2.0
"""The time of a dimension of one head's keys, in units."""
STRONG_PEAK = 0.02
"""A unit that adds this share to any one frame is kept."""
KEY_SIZES = np.arange(8, HEAD_SIZE + 1, 8)
QUERY_STEP = 20


class Recorder:
    """Stands for one stage's session, and keeps each of its layers' activations."""

    def __init__(self, path: Path, layers: list) -> None:
        self._session, self._layers = showing(path, self._activations), layers

    @staticmethod
    def _activations(graph: onnx.GraphProto) -> list[str]:
        names = []
        for index, node in enumerate(graph.node):
            if node.op_type == "MultiHeadAttention":
                norm, gelu = (
                    next(later for later in graph.node[index:] if later.op_type == kind)
                    for kind in ("LayerNormalization", "Gelu")
                )
                names += [*node.input, norm.input[0], gelu.output[0]]
        return names

    def run(self, names, inputs):
        outputs = self._session.run(names, inputs)
        self._layers += ([tensor[0] for tensor in outputs[first : first + 5]] for first in range(1, len(outputs), 5))
        return outputs


def by_head(frames: np.ndarray) -> np.ndarray:
    return frames.reshape(len(frames), HEADS, -1).swapaxes(0, 1)


def moments(activations: list[np.ndarray], gram: np.ndarray) -> dict[str, np.ndarray]:
    """One layer's statistics in one window. `gram` turns a head's output into the energy that it adds."""
    *attended, residual, units = activations
    query, key, value = map(by_head, attended)
    query, key = query[:, ::QUERY_STEP] * np.float32(HEAD_SIZE**-0.5), key.mT

    scores, outputs = query[..., -1:] @ key[:, -1:], []
    for first, stop in zip([0, *KEY_SIZES - 1], KEY_SIZES - 1, strict=False):
        scores += query[..., first:stop] @ key[:, first:stop]
        outputs.append(softmax(np.maximum(scores - scores.max(axis=-1, keepdims=True), -60), axis=-1) @ value)
    errors = np.array(outputs) - outputs[-1]
    return unit_statistics(units, residual) | {"key_error": ((errors @ gram) * errors).sum(axis=-1).mean(axis=-1)}


def measure(source: Path, layers: list[Layer], sounds: Iterator[np.ndarray]) -> list[list[dict]]:
    """Each layer's statistics in each window."""
    grams = [(reach := by_head(layer.mix.weight)).mT @ reach for layer in layers]
    whole = Pruning(HEAD_SIZE, np.ones(UNITS, bool), np.zeros(WIDTH, np.float32))
    activations, found = [], [[] for _ in layers]
    with tempfile.TemporaryDirectory() as folder:
        build_whisper(source, Path(folder), [whole] * DEPTH)
        whisper, first = Whisper(Path(folder)), Path(folder, ENCODER_GRAPH)
        graphs = [first, *(stage_graph(first, stage) for stage in STAGES)]
        assert whisper._encoder
        whisper._encoder._sessions = [Recorder(graph, activations) for graph in graphs]
        for samples in sounds:
            activations.clear()
            whisper.encode(samples)
            for own, gram, windows in zip(activations, grams, found, strict=True):
                windows.append(moments(own, gram))
    return found


def choose(layer: Layer, windows: list[dict], energy: float) -> Pruning:
    allowed, errors = ERROR_FOR_A_UNIT * energy, np.mean([window["key_error"] for window in windows], axis=0)
    key_size = KEY_SIZES[np.argmin(errors.sum(axis=1) + allowed * DIMENSION_COST * HEADS * KEY_SIZES)]
    return Pruning(key_size, *prune_units(windows, layer.contract.weight, allowed, STRONG_PEAK * energy))


def save(layers: list[Layer], statistics: list[list[dict]]) -> None:
    # The stream shrinks thirtyfold in the early layers, and an error that was made there does not.
    energies = [np.median([window["residual"] for window in windows]) for windows in statistics]
    pruning = [choose(layers[i], statistics[i], min(energies[i:])) for i in range(DEPTH)]
    key_size, units, offset = map(np.array, zip(*pruning, strict=True))
    np.savez_compressed(TURBO_PRUNING, key_size=key_size, units=units, offset=offset)
    print(f"Kept {key_size.mean() / HEAD_SIZE:.0%} of the key dimensions and {units.mean():.0%} of the units")


def main() -> None:
    sounds = calibration_windows(__doc__, count=40, most_clips=10, seconds=29.5)
    source = Path(snapshot_download(WHISPER_TURBO.repository, revision=WHISPER_TURBO.revision))
    layers = [Layer.read(Weights(source / "model.safetensors", "model.encoder.layers.") / i) for i in range(DEPTH)]
    save(layers, measure(source, layers, sounds))


if __name__ == "__main__":
    main()
