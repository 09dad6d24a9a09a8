"""Seconds for each command, Python, the server and a batch, on a 5 s clip, a bulletin and two hours.

    python -m benchmarks.interfaces --seeds 11 12 13 14 15 16 17 18 19 20 [--sizes clip bulletin] [--rows segment]

Commands are timed whole, from a cold process. Python and the server are timed with their models loaded.
"""

import argparse
import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import asrun
from asrun.audio.recording import load_audio
from asrun.audio.writer import write_audio
from asrun.core.audio import SAMPLE_RATE
from asrun.core.time import Span
from benchmarks.measuring import client_of, run_asrun, server
from benchmarks.yardstick import add_arguments, bulletins, long_recording

SIZES = ("clip", "bulletin", "hours")


def recording(args: argparse.Namespace, size: str) -> Path:
    if size == "hours":
        return long_recording(args, 120)
    bulletin, clip = bulletins(args, args.seeds[0])[0], args.work / "clip.wav"
    with write_audio(clip, SAMPLE_RATE, 1) as write:
        write(load_audio(bulletin).read(Span(60, 65)).samples)
    return clip if size == "clip" else bulletin


def timed(work: Callable[[], object]) -> str:
    began = time.perf_counter()
    work()
    return f"{time.perf_counter() - began:.2f} s"


def command(*arguments: str | Path) -> str:
    cost = run_asrun(*arguments)
    return f"{cost.seconds:.2f} s, {cost.megabytes} MB"


def python(path: Path) -> str:
    transcriber = asrun.Transcriber()
    transcriber.load()
    return timed(lambda: transcriber.transcribe(path))


def request(path: Path) -> str:
    with server() as (url, _):
        create = client_of(url).audio.transcriptions.create
        return timed(lambda: create(file=path, model="asrun", response_format="diarized_json"))


def rows(path: Path, out: Path) -> dict[str, Callable[[], str]]:
    """The rows after `transcribe` may use its result. Python is last, as a child's peak memory starts at ours."""
    archive, results = out / "archive", out / "results"
    archive.mkdir(parents=True)
    shutil.copy2(path, archive)
    result = results / f"{path.stem}.json"
    commands = {
        "transcribe": ("transcribe", path, "-o", results),
        "export": ("export", result, "-f", "all", "-o", out / "export"),
        "score": ("score", result.with_suffix(".srt"), result),
        "search": ("search", "the", results),
        "segment": ("segment", path, "-o", out),
        "diarize": ("diarize", path, "-o", out),
        "bic": ("diarize", path, "-o", out / "bic", "--diarizer", "bic"),
        "separate": ("separate", path, "-o", out),
        "learn": ("music", "learn", path, "--into", out / "library"),
        "batch": ("transcribe", archive, "-o", out / "batch", "--settle", "0"),
    }
    whole = {name: partial(command, *arguments) for name, arguments in commands.items()}
    return whole | {"server": partial(request, path), "python": partial(python, path)}


def main() -> None:
    parser = add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--rows", nargs="+")
    args = parser.parse_args()
    print(f"--help: {command('--help')}")
    out = args.work / "interfaces"
    shutil.rmtree(out, ignore_errors=True)
    columns = {size: rows(recording(args, size), out / size) for size in args.sizes}
    for name in args.rows or columns[args.sizes[0]]:
        print(f"{name}:", " | ".join(column[name]() for column in columns.values()), flush=True)
    shutil.rmtree(out)


if __name__ == "__main__":
    main()
