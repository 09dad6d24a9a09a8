"""Score and time the segmenter alone, on the yardstick's programmes and the meetings.

python -m recipes.segmenter.measure
"""

import argparse
import json
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from threadpoolctl import threadpool_limits

from asrun.core.audio import Audio
from asrun.segmentation.neural import WEIGHTS, NeuralSegmenter
from benchmarks import yardstick
from recipes.common.prepare import decode

_PROGRAMMES = ("bulletin-*.mp3", "bed-clean.mp3", "bed-minus5.mp3", "meeting-*.opus")


def measure(segmenter: NeuralSegmenter, folder: Path, arguments: argparse.Namespace) -> None:
    seconds = spent = 0.0
    with tempfile.TemporaryDirectory() as results:
        for path in (path for pattern in _PROGRAMMES for path in folder.glob(pattern)):
            audio = Audio(decode(path, {}))
            began = time.perf_counter()
            found = segmenter.segment(audio)
            spent += time.perf_counter() - began
            seconds += audio.span.duration
            result = {"speech": list(map(asdict, found.speech)), "music": list(map(asdict, found.music))}
            Path(results, f"{path.stem}.json").write_text(json.dumps(result), encoding="utf-8")
        print(f"{folder.name}: {seconds / spent:.0f} times real time on one core")
        for group, figures in yardstick.score(arguments, folder, Path(results)).items():
            print(f"  {group}: {figures}")


def main() -> None:
    parser = yardstick.add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    segmenter = NeuralSegmenter(weights=arguments.weights)
    folders = [yardstick.programmes(arguments, seed) for seed in arguments.seeds]
    with threadpool_limits(1):
        for folder in (*folders, arguments.shared / "corpus" / "meetings"):
            measure(segmenter, folder, arguments)


if __name__ == "__main__":
    main()
