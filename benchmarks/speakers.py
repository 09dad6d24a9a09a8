"""The figures in docs/benchmarks: python -m benchmarks.speakers [accuracy] [packages] [day]

accuracy  the yardstick's bulletins and the corpus's meetings
packages  the programmes of recipes/speakers/packages.py whose people were left out of the fit
day       time and memory to diarize 24 h of made-up frames (run it alone; Linux only)
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import asrun
from asrun.speakers.calibration import HEAD_CALIBRATION
from asrun.speakers.neural import NeuralDiarizer
from asrun.speakers.options import SpeakerOptions
from benchmarks import yardstick
from benchmarks.air.score import print_json
from benchmarks.yardstick import bulletins
from tests.speakers import made_up


def accuracy(args: argparse.Namespace) -> None:
    transcriber = asrun.Transcriber()

    def scored(recordings: list[Path]) -> yardstick.Figures:
        with tempfile.TemporaryDirectory() as results:
            for path in recordings:
                Path(results, f"{path.stem}.json").write_text(asrun.to_json(transcriber.transcribe(path)), "utf-8")
            return yardstick.score(args, recordings[0].parent, Path(results))

    yardstick.print_means(f"seeds {args.seeds}", [scored(bulletins(args, seed)) for seed in args.seeds])
    yardstick.print_means("corpus", [scored(sorted((args.shared / "corpus/meetings").glob("*.opus")))])


def packages(args: argparse.Namespace) -> None:
    transcriber, folder = asrun.Transcriber(), args.packages / "check"
    with tempfile.TemporaryDirectory() as results:
        for path in folder.glob("*.flac"):
            Path(results, f"{path.stem}.json").write_text(asrun.to_json(transcriber.transcribe(path)), "utf-8")
        print_json(folder, Path(results))


def day(_: argparse.Namespace) -> None:
    """A new cast of twelve every half hour, with a turn every 5 s on average."""
    random, turns = np.random.default_rng(0), 24 * 720
    speakers = np.arange(turns) // 360 * 12 + random.integers(12, size=turns)
    show = made_up.Show(zip(speakers, random.uniform(1, 9, turns), strict=True), made_up.voices(576, similarity=0.1))
    began = time.process_time()
    found = NeuralDiarizer(SimpleNamespace(calibration=HEAD_CALIBRATION), SpeakerOptions()).diarize(
        show, show.speech, ()
    )
    seconds, peak = time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(f"{seconds:.1f} s, {peak:.0f} MB in all, {len({turn.speaker for turn in found})} of 576 speakers")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (accuracy, packages, day)}
    parser = yardstick.add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("measures", nargs="+", choices=measures)
    parser.add_argument("--packages", type=Path, default=Path("PACKAGES"))
    args = parser.parse_args()
    for name in args.measures:
        measures[name](args)
