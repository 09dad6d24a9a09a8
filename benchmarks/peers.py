"""Time asrun beside the peer stack on the bulletins, and print the yardstick's figures for both.

    python -m benchmarks.peers [--seeds 0 1 2] [--also bed-clean bed-minus5]

The peer stack is faster-whisper small followed by senko. A second stack has Parakeet's whole graph in float32, as
onnx-asr runs it, in Whisper's place. Peers are timed without loading their models, and asrun as one whole command with
default options. The peers go into an environment of their own, which is made on the first run.
"""

import argparse
import json
import os
import shutil
import subprocess
import time
import venv
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import asrun
from asrun.models.catalogue import PARAKEET
from asrun.models.parakeet.build import build_parakeet
from asrun.models.store import ModelStore
from benchmarks.measuring import run_asrun
from benchmarks.peer_process import PEERS
from benchmarks.yardstick import add_arguments, bulletins, print_means, programmes, score

PACKAGES = "faster-whisper==1.2.1 senko==0.2.2 torch==2.13.0 transformers librosa asteroid-filterbanks einops"


def peers_python(folder: Path) -> Path:
    python = folder / "bin/python"
    if not any(folder.glob("lib/*/site-packages/senko")):
        venv.create(folder, with_pip=True)
        # senko's wheel uses instructions that some processors lack.
        subprocess.run([python, "-m", "pip", "install", "-q", *PACKAGES.split(), "--no-binary", "senko"], check=True)
    return python


def run_peer(args: argparse.Namespace, peer: str, files: list[Path], results: Path) -> dict[str, float]:
    """Write the peer's result for each file, and return its `times_real_time` and `peak_mb`."""
    # -P keeps this folder's modules from hiding the peers' own.
    script = Path(__file__).with_name("peer_process.py")
    command = [peers_python(args.work / "peers"), "-P", script, peer, results, *files]
    offline = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, stdin=subprocess.DEVNULL, env=offline)
    return json.loads(done.stdout.splitlines()[-1])


def run_float32(args: argparse.Namespace, files: list[Path], results: Path) -> float:
    """Times real time for the words alone: no music is removed, no language told and no speaker found."""
    models = args.work / "float32"
    ModelStore(models).fetch(replace(PARAKEET, build=partial(build_parakeet, int8=False)))
    transcriber = asrun.Transcriber(model_dir=models, model="parakeet", removal="none", diarizer="none")
    transcriber.load()
    results.mkdir(parents=True, exist_ok=True)
    heard, began = 0.0, time.perf_counter()
    for file in files:
        result = transcriber.transcribe(file)
        (results / f"{file.stem}.json").write_text(asrun.to_json(result), encoding="utf-8")
        heard += result.duration
    return heard / (time.perf_counter() - began)


def compare(args: argparse.Namespace, ours: float, files: list[Path], results: Path) -> None:
    runs = {peer: run_peer(args, peer, files, results / peer) for peer in PEERS}
    print(*runs.values(), sep="\n")
    # In a process of its own, or its memory would count towards that of the next command.
    with ProcessPoolExecutor(1) as process:
        float32 = process.submit(run_float32, args, files, results / "float32").result()
    for name, speed in (("whisper-small", runs["whisper-small"]["times_real_time"]), ("float32", float32)):
        stack = 1 / (1 / speed + 1 / runs["senko"]["times_real_time"])
        print(f"{name} {speed:.2f}×, with senko {stack:.2f}×; asrun is {ours / stack:.2f} times as fast", flush=True)


def main() -> None:
    parser = add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("--also", nargs="*", default=[], metavar="PROGRAMME", help="score asrun on these too")
    parser.add_argument("--no-peers", action="store_true", help="run asrun alone")
    args = parser.parse_args()
    run_asrun("models", "fetch", "parakeet", "pyannote", "base")
    figures = {name: [] for name in (("asrun",) if args.no_peers else ("asrun", *PEERS, "float32"))}
    for seed in args.seeds:
        truth, results = programmes(args, seed), args.work / f"results{seed}"
        shutil.rmtree(results, ignore_errors=True)
        if files := bulletins(args, seed):
            heard = sum(json.loads(file.with_suffix(".truth.json").read_bytes())["duration"] for file in files)
            ours = run_asrun("transcribe", *files, "-o", results / "asrun")
            print(f"seed {seed}: asrun {heard / ours.seconds:.2f}× real time, {ours.megabytes} MB", flush=True)
            if not args.no_peers:
                compare(args, heard / ours.seconds, files, results)
        if args.also:
            run_asrun("transcribe", *(truth / f"{name}.mp3" for name in args.also), "-o", results / "asrun")
        for name, seeds in figures.items():
            seeds.append(score(args, truth, results / name))
    for name, seeds in figures.items():
        print_means(name, seeds)


if __name__ == "__main__":
    main()
