"""Time asrun beside the peer stack on the bulletins, and print the yardstick's figures for both.

    python -m benchmarks.peers [--seeds 0 1 2] [--also bed-clean bed-minus5]

The peer stack is faster-whisper small followed by senko, timed without loading their models. asrun is timed as one
whole command with default options. The peers go into an environment of their own, which is made on the first run.
"""

import argparse
import json
import os
import subprocess
import sys
import venv
from pathlib import Path
from statistics import fmean

from benchmarks.measuring import run_asrun
from benchmarks.yardstick import add_arguments, print_means, programmes, score

PEERS = ("whisper-small", "senko")
PACKAGES = "torch==2.13.0 transformers librosa silero-vad faster-whisper senko asteroid-filterbanks einops"


def peers_python(folder: Path) -> Path:
    python = folder / "bin/python"
    if not any(folder.glob("lib/*/site-packages/senko")):
        venv.create(folder, with_pip=True)
        # senko's wheel uses instructions that some processors lack.
        subprocess.run([python, "-m", "pip", "install", "-q", *PACKAGES.split(), "--no-binary", "senko"], check=True)
    return python


def run_peer(args: argparse.Namespace, peer: str, files: list[Path], results: Path) -> dict[str, float]:
    command = [peers_python(args.work / "peers"), args.shared / "yardstick/peers.py", peer, results, *files]
    offline = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL, env=offline)
    return json.loads(done.stdout.splitlines()[-1])


def main() -> None:
    parser = add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("--also", nargs="*", default=[], metavar="PROGRAMME", help="score asrun on these too")
    parser.add_argument("--no-peers", action="store_true", help="run asrun alone")
    args = parser.parse_args()
    peers = () if args.no_peers else PEERS
    subprocess.run([sys.executable, "-m", "asrun", "models", "fetch", "parakeet", "base"], check=True)
    figures, ratios = {name: [] for name in ("asrun", *peers)}, []
    for seed in args.seeds:
        truth, results = programmes(args, seed), args.work / f"results{seed}"
        if bulletins := sorted(truth.glob("bulletin-*.mp3")):
            heard = sum(json.loads(file.with_suffix(".truth.json").read_bytes())["duration"] for file in bulletins)
            ours = run_asrun("transcribe", *bulletins, "-o", results / "asrun", "--overwrite")
            print(f"seed {seed}: asrun {heard / ours.seconds:.2f}× real time, {ours.megabytes} MB", flush=True)
            if runs := [run_peer(args, peer, bulletins, results / peer) for peer in peers]:
                stack = 1 / sum(1 / run["times_real_time"] for run in runs)
                ratios.append(heard / ours.seconds / stack)
                print(
                    f"  {runs}\n  peer stack {stack:.2f}× real time; asrun is {ratios[-1]:.2f} times as fast",
                    flush=True,
                )
        if args.also:
            run_asrun(
                "transcribe", *(truth / f"{name}.mp3" for name in args.also), "-o", results / "asrun", "--overwrite"
            )
        for name, seeds in figures.items():
            seeds.append(score(args, truth, results / name))
    for name, seeds in figures.items():
        print_means(name, seeds)
    if ratios:
        print(f"Speed against the peer stack: {fmean(ratios):.2f}")


if __name__ == "__main__":
    main()
