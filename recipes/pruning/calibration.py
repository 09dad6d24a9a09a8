"""The sound on which activations are measured, and a session that shows them."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np
import onnx

from asrun.audio.recording import load_audio
from asrun.core.audio import SAMPLE_RATE
from asrun.models.runtime import open_session
from recipes.common.bank import read_manifests


def calibration_windows(description: str, *, count: int, most_clips: int, seconds: float) -> Iterator[np.ndarray]:
    """Windows of the speech that the command line names. The languages take turns, and a third have a background."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--speech", type=Path, nargs="+", required=True)
    parser.add_argument("--backgrounds", type=Path, nargs="+", required=True)
    parser.add_argument("--windows", type=int, default=count)
    args = parser.parse_args()
    return _windows(read_manifests(args.speech), read_manifests(args.backgrounds), args.windows, most_clips, seconds)


def _windows(
    speech: list[dict], backgrounds: list[dict], count: int, most_clips: int, seconds: float
) -> Iterator[np.ndarray]:
    rng, by_language = np.random.default_rng(0), defaultdict(list)
    for index in rng.permutation(len(speech)):
        by_language[speech[index]["language"], speech[index]["subset"]].append(speech[index])
    clips = (load_audio(row["path"]).samples for row in chain(*zip_longest(*by_language.values())) if row)
    for number in range(count):
        parts = [np.pad(clip / clip.std(), (0, rng.integers(8000))) for clip in islice(clips, 1 + number % most_clips)]
        window = np.concatenate(parts)[: round(seconds * SAMPLE_RATE)]
        if number % 3 == 0:
            background = np.resize(load_audio(backgrounds[rng.integers(len(backgrounds))]["path"]).samples, len(window))
            window = window + background / background.std() * 10 ** (rng.uniform(-15, 5) / 20)
        yield (0.05 * window).astype(np.float32)


def showing(path: Path, chosen: Callable[[onnx.GraphProto], list[str]]):
    """A session whose further outputs are the `chosen` tensors. The graph's file is changed."""
    model = onnx.load(path, load_external_data=False)
    model.graph.output.extend(
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in chosen(model.graph)
    )
    path.write_bytes(model.SerializeToString())
    return open_session(path, pooled=True)
