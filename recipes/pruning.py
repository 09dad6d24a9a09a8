"""Find the units of Parakeet's feed-forward layers that add next to nothing, so that the build can leave them out.

    python -m recipes.pruning --speech VOICES/voices.jsonl ../shared/corpus/train/voices.jsonl \
        --backgrounds ../shared/corpus/train/music.jsonl ../shared/corpus/train/noise.jsonl

A unit's worth is the energy that it adds to its layer's output, over speech in many languages, clean and over music
and noise. Each layer loses its least units up to a small share of its energy, but keeps any that ever fires strongly.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import snapshot_download

from asrun.audio.recording import load_audio
from asrun.core.audio import SAMPLE_RATE
from asrun.models.catalogue import PARAKEET
from asrun.models.parakeet import layout
from asrun.models.parakeet.build import KEPT_UNITS, build_parakeet
from asrun.models.parakeet.features import log_mel_features
from asrun.models.runtime import open_session
from asrun.models.weights import Weights
from recipes.common.bank import read_manifests

SHARE_LOST = 2e-4
STRONG_PEAK = 0.01
"""Of the energy of the layer's output in an average frame."""
UNITS_IN_A_BLOCK = 16


def windows(speech: list[dict], backgrounds: list[dict], count: int) -> Iterator[np.ndarray]:
    """Windows of one to four clips. The languages take turns, and a third of the windows have a background."""
    rng, by_language = np.random.default_rng(0), defaultdict(list)
    for index in rng.permutation(len(speech)):
        by_language[speech[index]["language"], speech[index]["subset"]].append(speech[index])
    clips = (load_audio(row["path"]).samples for row in chain(*zip_longest(*by_language.values())) if row)
    for number in range(count):
        parts = [
            np.pad(clip / clip.std(), (0, rng.integers(8000)))
            for _, clip in zip(range(1 + number % 4), clips, strict=False)
        ]
        window = np.concatenate(parts)[: 25 * SAMPLE_RATE]
        if number % 3 == 0:
            background = np.resize(load_audio(backgrounds[rng.integers(len(backgrounds))]["path"]).samples, len(window))
            window = window + background / background.std() * 10 ** (rng.uniform(-15, 5) / 20)
        yield (0.05 * window).astype(np.float32)


def showing_units(graph: Path):
    """A session whose further outputs are the feed-forward layers' units. Every third activation is a convolution's."""
    model = onnx.load(graph, load_external_data=False)
    activations = [node.output[0] for node in model.graph.node if node.op_type == "QuickGelu"]
    del activations[1::3]
    model.graph.output.extend(
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in activations
    )
    graph.write_bytes(model.SerializeToString())
    return open_session(graph)


def activity(source: Path, sounds: Iterator[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Each unit's mean and greatest square, in shape (feed-forward layers, units)."""
    with tempfile.TemporaryDirectory() as folder:
        build_parakeet(source, Path(folder))
        lower, upper = (showing_units(Path(folder, name)) for name in (layout.LOWER_GRAPH, layout.UPPER_GRAPH))
        total, peak, frames = 0.0, 0.0, 0
        for samples in sounds:
            layers, *low = lower.run(None, {"features": log_mel_features(samples)})
            squares = np.square([*low, *upper.run(None, {"state": layers[-1]})[1:]])
            total, peak, frames = (
                total + squares.sum(axis=1),
                np.maximum(peak, squares.max(axis=1)),
                frames + squares.shape[1],
            )
    print(f"Heard {frames * layout.FRAME_SECONDS / 60:.1f} min")
    return total / frames, peak


def worth_keeping(energy: np.ndarray, peak: np.ndarray) -> np.ndarray:
    weak = np.flatnonzero(peak < STRONG_PEAK * energy.sum())
    weak = weak[np.argsort(energy[weak])]
    count = np.searchsorted(np.cumsum(energy[weak]), SHARE_LOST * energy.sum())
    return ~np.isin(np.arange(len(energy)), weak[: count - count % UNITS_IN_A_BLOCK])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--speech", type=Path, nargs="+", required=True)
    parser.add_argument("--backgrounds", type=Path, nargs="+", required=True)
    parser.add_argument("--windows", type=int, default=96)
    args = parser.parse_args()

    source = Path(snapshot_download(PARAKEET.repository, revision=PARAKEET.revision))
    sounds = windows(read_manifests(args.speech), read_manifests(args.backgrounds), args.windows)
    means, peaks = activity(source, sounds)
    layers, kept = Weights(source / "model.safetensors", "encoder.layers."), []
    for index, (mean, peak) in enumerate(zip(means, peaks, strict=True)):
        reach = np.square(layers[f"{index // 2}.feed_forward{index % 2 + 1}.linear2.weight"]).sum(axis=0)
        kept.append(worth_keeping(mean * reach, peak * reach))
    np.savez_compressed(KEPT_UNITS, kept=np.reshape(kept, (-1, 2, len(kept[0]))))
    print(f"Kept {np.mean(kept):.1%} of the units")


if __name__ == "__main__":
    main()
