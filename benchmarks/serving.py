"""Archives and the server: throughput against the plain command, a crowd of clients, and a rerun. Linux only.

python -m benchmarks.serving [plain folder workers ray server crowd rerun]
"""

import argparse
import json
import os
import shutil
import threading
import time
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openai

from asrun.audio.container import probe
from asrun.audio.recording import load_audio
from asrun.audio.writer import write_audio
from asrun.core.audio import SAMPLE_RATE
from asrun.core.time import Span
from benchmarks.measuring import client_of, run_asrun, server
from benchmarks.yardstick import add_arguments, programmes

CLIENTS, ROUNDS, FINISHED = 20, 3, 10_000
WAYS = {"plain": [], "folder": [], "workers": ["--workers", "2"], "ray": ["--ray", "local"]}


def throughput(way: str, archive: Path, out: Path) -> None:
    """Every way is timed from the start of its process to its last result."""
    recordings = sorted(archive.iterdir())
    if way == "server":
        began = time.perf_counter()
        with server() as (url, _), ThreadPoolExecutor(len(recordings)) as pool:
            create = client_of(url).audio.transcriptions.create
            list(pool.map(lambda path: create(file=path, model="asrun", response_format="diarized_json"), recordings))
            seconds = time.perf_counter() - began
    else:
        inputs = recordings if way == "plain" else [archive]
        seconds = run_asrun("transcribe", *inputs, "-o", out, "-f", "json", *WAYS[way]).seconds
    sound = sum(probe(path).duration for path in recordings)
    print(f"{way}: {seconds:.1f} s for {sound:.0f} s of sound, {sound / seconds:.1f}× real time")


def crowd(clip: Path) -> None:
    """Each client sends the clip at the same moment, and the whole crowd comes several times."""
    with server() as (url, process), ThreadPoolExecutor(CLIENTS + 1) as pool:
        create, over = client_of(url).audio.transcriptions.create, threading.Event()

        def send(_: int) -> str:
            try:
                return "served" if create(file=clip, model="asrun").text else "empty"
            except openai.RateLimitError:
                return "refused with 429"

        def health() -> list[float]:
            waits = []
            while not over.wait(0.02):
                began = time.perf_counter()
                with urllib.request.urlopen(f"{url}/health") as response:
                    json.load(response)
                waits.append(1000 * (time.perf_counter() - began))
            return sorted(waits)

        send(0)
        print(f"crowd: {process.memory_info().rss / 1e6:.0f} MB after one request")
        watcher = pool.submit(health)
        try:
            for _ in range(ROUNDS):
                outcomes = Counter(pool.map(send, range(CLIENTS)))
                print(f"crowd: {dict(outcomes)}, then {process.memory_info().rss / 1e6:.0f} MB")
        finally:
            over.set()
        waits = watcher.result()
        print(f"crowd: health took {waits[len(waits) // 2]:.0f} ms, and at most {waits[-1]:.0f}, in {len(waits)} calls")


def rerun(clip: Path, folder: Path) -> None:
    """The recordings are links to one clip, and the results copies of its own."""
    run_asrun("transcribe", clip, "-o", folder, "-f", "json")
    for number in range(FINISHED):
        name = f"{number // 100}/{number}"
        for tree in ("in", "out"):
            (folder / tree / name).parent.mkdir(parents=True, exist_ok=True)
        os.link(clip, folder / f"in/{name}.wav")
        shutil.copy(folder / f"{clip.stem}.json", folder / f"out/{name}.json")
    for label in ("by content, with no ledger", "with its ledger"):
        cost = run_asrun("transcribe", folder / "in", "-o", folder / "out")
        print(f"rerun over {FINISHED:,} finished files, {label}: {cost.seconds:.1f} s, {cost.megabytes} MB")


def main() -> None:
    parser = add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("parts", nargs="*", default=[*WAYS, "server", "crowd", "rerun"])
    args = parser.parse_args()
    folder = args.work / "serving"
    shutil.rmtree(folder, ignore_errors=True)
    archive, clip = folder / "archive", folder / "clip.wav"
    archive.mkdir(parents=True)
    for bulletin in programmes(args, args.seeds[0]).glob("bulletin-*.mp3"):
        shutil.copy2(bulletin, archive)
    with write_audio(clip, SAMPLE_RATE, 1) as write:
        write(load_audio(Path(__file__).parents[1] / "examples/bulletin.mp3").read(Span(15, 20)).samples)
    for part in args.parts:
        if part == "crowd":
            crowd(clip)
        elif part == "rerun":
            rerun(clip, folder / part)
        else:
            throughput(part, archive, folder / part)


if __name__ == "__main__":
    main()
