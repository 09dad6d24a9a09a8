"""The yardstick that lies beside the checkout: building its programmes, and scoring results with it."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean

Figures = dict[str, dict[str, float]]
"""For each group of programmes, each figure in percent."""

_SHORTEST_BULLETIN_MINUTES = 3


def add_work_folder(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("--work", type=Path, default=Path("out/benchmarks"), help="for recordings and results")
    return parser


def add_arguments(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    add_work_folder(parser)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="holds yardstick/ and corpus/")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    return parser


def programmes(args: argparse.Namespace, seed: int) -> Path:
    """The folder of one seed's programmes, built if it is not there. That needs ffmpeg."""
    folder = args.work / f"seed{seed}"
    if not folder.exists():
        unfinished = folder.with_suffix(".unfinished")
        build = [args.shared / "yardstick/build.py", args.shared / "corpus/dev", unfinished, "--seed", str(seed)]
        subprocess.run([sys.executable, *build], check=True)
        unfinished.rename(folder)
    return folder


def bulletins(args: argparse.Namespace, *seeds: int) -> list[Path]:
    return [path for seed in seeds for path in sorted(programmes(args, seed).glob("bulletin-*.mp3"))]


def long_recording(args: argparse.Namespace, minutes: float) -> Path:
    """The seeds' bulletins, one after another, as often as needed."""
    path, playlist = args.work / f"{minutes:g}-minutes.mp3", args.work / "playlist.txt"
    order = islice(cycle(bulletins(args, *args.seeds)), int(minutes / _SHORTEST_BULLETIN_MINUTES) + 1)
    playlist.write_text("".join(f"file '{file.resolve()}'\n" for file in order), encoding="utf-8")
    join = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-f", "concat", "-safe", "0", "-i", playlist]
    subprocess.run([*join, "-t", str(minutes * 60), "-c", "copy", path], check=True)
    return path


def score(args: argparse.Namespace, truth: Path, results: Path) -> Figures:
    command = [sys.executable, args.shared / "yardstick/score.py", truth, results]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return {row.pop("group"): row for row in map(json.loads, lines)}


def print_means(label: str, seeds: Iterable[Figures]) -> None:
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for figures in seeds:
        for group, row in figures.items():
            for name, value in row.items():
                values[group][name].append(value)
    for group, row in values.items():
        print(f"{label}, {group}:", ", ".join(f"{name} {fmean(v):.2f}" for name, v in row.items() if name != "files"))
