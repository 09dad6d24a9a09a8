"""Transcribe the real recordings as one command, and print their figures and the speed.

    python -m benchmarks.air [REPOS] [--kinds live music] [--each] [--peers]

The first run gathers the recordings into WORK/air, which needs git and ffmpeg. It clones the repositories of
sources.toml into WORK/repos, unless REPOS holds your own copy of each, as OWNER+NAME/repo.
"""

import argparse
import json
import shutil
from pathlib import Path

from benchmarks.air.gather import KINDS, gather
from benchmarks.air.score import figures
from benchmarks.measuring import run_asrun
from benchmarks.peers import PEERS, run_peer
from benchmarks.yardstick import add_work_folder


def recordings(args: argparse.Namespace) -> Path:
    """The folder of the recordings and their references."""
    folder = args.work / "air"
    if not folder.exists():
        unfinished = folder.with_suffix(".unfinished")
        gather(args.repos or args.work / "repos", unfinished, clone=args.repos is None)
        unfinished.rename(folder)
    return folder


def print_figures(args: argparse.Namespace, label: str, results: Path) -> None:
    for group, row in figures(recordings(args), results, each=args.each).items():
        print(f"{label}, {group}:", ", ".join(f"{name} {value:.2f}" for name, value in row.items()))


def main() -> None:
    parser = add_work_folder(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("repos", type=Path, nargs="?", metavar="REPOS")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--each", action="store_true", help="a line for each recording")
    parser.add_argument("--peers", action="store_true", help="run faster-whisper small and senko too")
    args = parser.parse_args()

    files = sorted(file for kind in args.kinds for file in recordings(args).glob(f"{kind}-*.flac"))
    seconds = sum(json.loads(file.with_suffix(".truth.json").read_bytes())["duration"] for file in files)
    results = args.work / "air-results"
    shutil.rmtree(results, ignore_errors=True)
    run_asrun("models", "fetch", "parakeet", "pyannote", "base")
    cost = run_asrun("transcribe", *files, "-o", results / "asrun")
    print(f"asrun: {seconds / 60:.0f} min at {seconds / cost.seconds:.2f}× real time, in {cost.megabytes} MB")
    print_figures(args, "asrun", results / "asrun")
    if args.peers:
        runs = [run_peer(args, peer, files, results / peer) for peer in PEERS]
        stack = 1 / sum(1 / run["times_real_time"] for run in runs)
        print(
            *runs,
            f"The peer stack: {stack:.2f}×; asrun is {seconds / cost.seconds / stack:.2f} times as fast",
            sep="\n",
        )
        for peer in PEERS:
            print_figures(args, peer, results / peer)


if __name__ == "__main__":
    main()
