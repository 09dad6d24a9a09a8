"""Find the units of Parakeet's feed-forward layers that add next to nothing, so that the build can leave them out.

    python -m recipes.pruning.parakeet --speech VOICES/voices.jsonl ../shared/corpus/train/voices.jsonl \
        --backgrounds ../shared/corpus/train/music.jsonl ../shared/corpus/train/noise.jsonl

A unit's worth is the energy that it adds to its layer's output, over speech in many languages, clean and over music
and noise. Each layer loses its least units up to a small share of its energy, but keeps any that ever fires strongly.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import snapshot_download

from asrun.models.catalogue import PARAKEET
from asrun.models.parakeet import layout
from asrun.models.parakeet.build import KEPT_UNITS, build_parakeet
from asrun.models.parakeet.features import log_mel_features
from asrun.models.weights import Weights
from recipes.pruning.calibration import calibration_windows, showing
from recipes.pruning.units import all_but

SHARE_LOST = 2e-4
STRONG_PEAK = 0.01
"""Of the energy of the layer's output in an average frame."""


def unit_activations(graph: onnx.GraphProto) -> list[str]:
    """Those of the feed-forward layers. Every third activation is a convolution's."""
    activations = [node.output[0] for node in graph.node if node.op_type == "QuickGelu"]
    del activations[1::3]
    return activations


def activity(source: Path, sounds: Iterator[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Each unit's mean and greatest square, in shape (feed-forward layers, units)."""
    with tempfile.TemporaryDirectory() as folder:
        build_parakeet(source, Path(folder))
        lower, upper = (
            showing(Path(folder, name), unit_activations) for name in (layout.LOWER_GRAPH, layout.UPPER_GRAPH)
        )
        total, peak, frames = 0.0, 0.0, 0
        for samples in sounds:
            layers, *low = lower.run(None, {"features": log_mel_features(samples)})
            squares = np.square([*low, *upper.run(None, {"state": layers[-1]})[1:]])
            total, peak, frames = (
                total + squares.sum(axis=1),
                np.maximum(peak, squares.max(axis=1)),
                frames + squares.shape[1],
            )
    print(f"Calibrated on {frames * layout.FRAME_SECONDS / 60:.1f} min")
    return total / frames, peak


def worth_keeping(energy: np.ndarray, peak: np.ndarray) -> np.ndarray:
    weak = np.flatnonzero(peak < STRONG_PEAK * energy.sum())
    weak = weak[np.argsort(energy[weak])]
    count = np.searchsorted(np.cumsum(energy[weak]), SHARE_LOST * energy.sum())
    return all_but(weak[:count], len(energy))


def main() -> None:
    sounds = calibration_windows(__doc__, count=96, most_clips=4, seconds=25)
    source = Path(snapshot_download(PARAKEET.repository, revision=PARAKEET.revision))
    means, peaks = activity(source, sounds)
    layers, kept = Weights(source / "model.safetensors", "encoder.layers."), []
    for index, (mean, peak) in enumerate(zip(means, peaks, strict=True)):
        reach = np.square(layers[f"{index // 2}.feed_forward{index % 2 + 1}.linear2.weight"]).sum(axis=0)
        kept.append(worth_keeping(mean * reach, peak * reach))
    np.savez_compressed(KEPT_UNITS, kept=np.reshape(kept, (-1, 2, len(kept[0]))))
    print(f"Kept {np.mean(kept):.1%} of the units")


if __name__ == "__main__":
    main()
