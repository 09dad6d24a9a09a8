"""The figures in docs/benchmarks: python -m benchmarks.music COMMAND

words NAME... [--library] [--removal METHOD]   the yardstick's figures for programmes such as bed-0 or 'bulletin-*'
titles PROGRAMME.mp3... [--music DIR]          title F1, and the time that naming and removing music takes
pad DIR [--tracks 1000]                        add tracks to a copy of a library
blur DIR COPY                                  copy a library through a hall, so that it will not cancel
nmf                                            NMF's speed against scikit-learn's, to the same cost
"""

import argparse
import json
import tempfile
import time
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from asrun.audio.recording import load_audio
from asrun.audio.writer import write_audio
from asrun.core.audio import SAMPLE_RATE
from asrun.core.time import Span, Timeline
from asrun.dsp.stft import frame_times, spectra_at
from asrun.pipeline.options import Options
from asrun.pipeline.stages import Stages
from asrun.recognition.windows import cut_windows
from asrun.separation.library import files_in
from asrun.separation.nmf import divergence, factorise, random_start
from benchmarks import yardstick
from benchmarks.measuring import run_asrun


def words(args: argparse.Namespace) -> None:
    figures = []
    for seed in args.seeds:
        folder = yardstick.programmes(args, seed)
        inputs = [path for name in args.names for path in sorted(folder.glob(f"{name}.mp3"))]
        music = ["--music", args.music or folder / "library"] if args.library or args.music else []
        with tempfile.TemporaryDirectory() as results:
            options = ["-f", "json", "--diarizer", "none", "--removal", args.removal, *music]
            run_asrun("transcribe", *inputs, "-o", results, *options)
            figures.append(yardstick.score(args, folder, Path(results)))
    yardstick.print_means(args.removal, figures)


def titles(args: argparse.Namespace) -> None:
    totals: Counter[str] = Counter()
    for path in args.programmes:
        # Each programme opens the library afresh, as a command would.
        stages, audio = Stages(Options.from_keywords(music=args.music, threads=args.threads)), load_audio(path)
        found = stages.segmenter.segment(audio)
        wall, cpu = time.perf_counter(), time.process_time()
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(stages.budget.total) as pool:
            plan = stages.remover.survey(audio, found.speech, found.music)
            list(pool.map(plan.clean, cut_windows(found.speech, found, 20.0, audio.span)))
        totals.update(wall=time.perf_counter() - wall, cpu=time.process_time() - cpu, audio=audio.span.duration)

        truth = json.loads(path.with_suffix(".truth.json").read_bytes())["music"]
        for title in {row["title"] for row in truth} | {music.title for music in plan.music if music.title}:
            true = Timeline((Span(row["start"], row["end"]) for row in truth if row["title"] == title), bridging=1.0)
            named = Timeline((music for music in plan.music if music.title == title), bridging=1.0)
            totals.update(right=(true & named).duration, true=true.duration, named=named.duration)
            totals.update(strangers=bool(named and not true))
    print(
        f"title F1 {200 * totals['right'] / (totals['true'] + totals['named'] or 1):.1f}; "
        f"{totals['strangers']} titles given that never played; for each second of audio, "
        f"{1000 * totals['wall'] / totals['audio']:.1f} ms, and {1000 * totals['cpu'] / totals['audio']:.1f} ms of CPU"
    )


def pad(args: argparse.Namespace) -> None:
    """The corpus's other music, transposed by steps of a quarter of a semitone: real timbres, and never a copy."""
    sources = [load_audio(path).samples for path in files_in(args.shared / "corpus/train/music")]
    for number in range(args.tracks - len(files_in(args.library))):
        turn, source = divmod(number, len(sources))
        speed = 2 ** ((turn + 1) // 2 * (-1) ** turn / 48)
        samples = np.interp(np.arange(0, len(sources[source]), speed), np.arange(len(sources[source])), sources[source])
        with write_audio(args.library / "padding" / f"padding-{number}.wav", SAMPLE_RATE, 1) as write:
            write(samples.astype(np.float32))


def blur(args: argparse.Namespace) -> None:
    from scipy.signal import fftconvolve

    hall = np.random.default_rng(0).normal(size=4000) * np.exp(-np.arange(4000) / 800)
    for path in files_in(args.library):
        samples = fftconvolve(load_audio(path).samples, hall)
        with write_audio(args.copy / f"{path.stem}.flac", SAMPLE_RATE, 1) as write:
            write((samples / np.abs(samples).max()).astype(np.float32))


def nmf(args: argparse.Namespace) -> None:
    from sklearn.decomposition import non_negative_factorization

    clips = map(load_audio, files_in(args.shared / "corpus/dev/speech")[:30])
    data = np.concatenate([np.abs(spectra_at(clip, frame_times(clip.span, 1024), 1024)) for clip in clips])[:3750]
    for count in (50, 200):
        start = random_start(data, count)
        began = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            activations, bases, _ = non_negative_factorization(
                data, *map(np.copy, start), count, init="custom", solver="mu", beta_loss=1, max_iter=100, tol=0
            )
        theirs, goal = time.perf_counter() - began, divergence(data, np.maximum(activations @ bases, 1e-12))
        factors, iterations = start, 0
        while divergence(data, factors[0] @ factors[1]) > goal:
            factors, iterations = factorise(data, *factors, 1), iterations + 1
        began = time.perf_counter()
        factorise(data, *start, iterations)
        ours = time.perf_counter() - began
        print(
            f"120 s, {count} bases: scikit-learn {theirs:.2f} s for 100 iterations; "
            f"asrun {ours:.2f} s for {iterations}; {theirs / ours:.1f} times as fast"
        )


def main() -> None:
    parser = yardstick.add_arguments(argparse.ArgumentParser(description=__doc__))
    commands = parser.add_subparsers(required=True)
    parsers = {run: commands.add_parser(run.__name__) for run in (words, titles, pad, blur, nmf)}
    for run, own in parsers.items():
        own.set_defaults(run=run)
    parsers[words].add_argument("names", nargs="+")
    parsers[words].add_argument("--library", action="store_true", help="each seed's own")
    parsers[words].add_argument("--music", type=Path, help="another library")
    parsers[words].add_argument("--removal", default="auto")
    parsers[blur].add_argument("library", type=Path)
    parsers[blur].add_argument("copy", type=Path)
    parsers[titles].add_argument("programmes", type=Path, nargs="+")
    parsers[titles].add_argument("--music", type=Path)
    parsers[titles].add_argument("--threads", type=int)
    parsers[pad].add_argument("library", type=Path)
    parsers[pad].add_argument("--tracks", type=int, default=1000)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
