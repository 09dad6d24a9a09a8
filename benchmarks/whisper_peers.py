"""Languages that Parakeet lacks, beside faster-whisper with the same model followed by senko.

    python -m benchmarks.foreign_clips REPOS CLIPS
    python -m benchmarks.whisper_peers CLIPS/speech.jsonl [--languages ko tr] [--seconds 400] [--no-peers]

Each language's clips are spliced into one programme. asrun is timed as one whole command for each, with default
options, so it has to find the language. The peers are told it, and are timed without loading their models.
faster-whisper runs at its fastest: int8, batched and greedy; with word times. Errors are of characters.
"""

import argparse
import os
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean

import asrun
from asrun.audio.recording import load_audio
from asrun.audio.writer import write_audio
from asrun.core.audio import SAMPLE_RATE
from asrun.models.catalogue import WHISPER_TURBO, built_for
from asrun.models.store import ModelStore
from benchmarks.languages import programme, read_clips
from benchmarks.measuring import run_asrun
from benchmarks.peers import run_peer
from benchmarks.yardstick import add_arguments
from tests.programmes import word_error_rate


def faster_whisper(path: Path, language: str) -> tuple[float, str]:
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    folder = ModelStore().fetch(built_for("cuda", WHISPER_TURBO))  # This build is all CTranslate2's.
    model = BatchedInferencePipeline(WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=os.cpu_count()))
    samples, began = load_audio(path).samples, time.perf_counter()
    segments, _ = model.transcribe(samples, language=language, beam_size=1, word_timestamps=True)
    text = "".join(segment.text for segment in segments)
    return time.perf_counter() - began, text


def main() -> None:
    parser = add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--languages", nargs="+")
    parser.add_argument("--seconds", type=float, default=400, help="the length of each programme")
    parser.add_argument("--no-peers", action="store_true", help="run asrun alone")
    args = parser.parse_args()
    clips, folder = read_clips(args.manifest), args.work / "foreign"
    rows = {"asrun": [], "faster-whisper": []}
    paths, sound = [], 0.0
    run_asrun("models", "fetch")

    def note(name: str, language: str, seconds: float, said: str, text: str) -> None:
        rows[name].append((seconds, errors := 100 * word_error_rate(said, text, "zh")))
        print(f"{language}, {name}: {seconds:.1f} s, {errors:.2f}% errors", flush=True)

    for language in args.languages or clips:
        samples, said = programme(clips[language], args.seconds)
        paths.append(path := folder / f"{language}.wav")
        sound += len(samples) / SAMPLE_RATE
        with write_audio(path, SAMPLE_RATE, 1) as write:
            write(samples)
        ours = run_asrun("transcribe", path, "-o", folder, "--overwrite")
        result = asrun.read_result(path.with_suffix(".json"))
        print(f"{language}: {result.duration:.0f} s, found to be {result.language}, in {ours.megabytes} MB")
        note("asrun", language, ours.seconds, said, result.text)
        if not args.no_peers:
            # In a process of its own, or its memory would count towards that of the next command.
            with ProcessPoolExecutor(1) as process:
                seconds, text = process.submit(faster_whisper, path, language).result()
            note("faster-whisper", language, seconds, said, text)

    totals = {name: sum(seconds for seconds, _ in own) for name, own in rows.items() if own}
    for name, seconds in totals.items():
        print(
            f"{name}: {seconds:.0f} s for {sound:.0f} s, with {fmean(e for _, e in rows[name]):.2f}% errors on average"
        )
    if not args.no_peers:
        senko = sound / run_peer(args, "senko", paths, folder / "senko")["times_real_time"]
        ratio = (totals["faster-whisper"] + senko) / totals["asrun"]
        print(f"senko: {senko:.0f} s; asrun is {ratio:.2f} times as fast as the two")


if __name__ == "__main__":
    main()
