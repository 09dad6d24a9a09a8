"""What watching costs, how soon it alerts, and how right it is, on the real recordings of benchmarks.air.

    python -m benchmarks.watch AIR [--delay 4] [--only live-abc ...] [--results DIR] [--dictionary WORDS]
    python -m benchmarks.watch AIR --real-time 180 [--stations 12] [--delay 4]

AIR is the folder that benchmarks.air gathers. The first form plays each recording that has a reference text by a
simulated clock, on which a step lasts as long as its CPU time, so it can share a busy machine. DIR holds the results of
`asrun transcribe` on the same files; without it they are made. The second form runs `asrun watch` on MP3 streams from a
server on loopback, and needs a quiet machine.
"""

import argparse
import heapq
import json
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import psutil

import asrun
from asrun.audio.recording import load_audio
from asrun.core.audio import SAMPLE_RATE
from asrun.monitor.mentions import LiveMentions, find_mentions
from asrun.monitor.options import WatchOptions
from asrun.monitor.terms import biased_transcriber
from asrun.pipeline.live import LiveRecognition
from asrun.recognition.common_words import is_common
from asrun.text.edits import text_of
from asrun.text.folding import folded
from benchmarks.air.score import score_text

BLOCK_SECONDS, CORES, BYTES_A_SECOND = 0.2, 2, 8000


@dataclass(frozen=True)
class Step:
    due: float
    cpu: float
    word_ends: list[float]


def truth_of(recording: Path) -> dict:
    return json.loads(recording.with_suffix(".truth.json").read_bytes())


def count_of(name: str, text: str) -> int:
    return folded(text).split().count(folded(name))


def name_lists(air: Path, dictionary: Path) -> tuple[list[str], list[str]]:
    """30 names that the reference texts have, and 300 of the dictionary's that they lack."""
    text = " ".join(truth_of(path).get("text", "") for path in sorted(air.glob("*.flac")))
    capitalised = set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]{3,}\b", text))
    said, words = sorted(name for name in capitalised if not is_common(name, "en")), set(folded(text).split())
    entries = dictionary.read_text(encoding="utf-8").split()
    absent = [entry for entry in entries if entry.istitle() and entry.isalpha() and folded(entry) not in words]
    # The matcher's thresholds were set with another sample of absent names.
    return random.Random(0).sample(said, 30), random.Random(1).sample([name for name in absent if name[2:]], 300)


def play(recording: Path, transcriber, terms: list[str], delay: float):
    """The steps, the live words, the live mentions, the result, and the CPU seconds that the result took."""
    samples, size = load_audio(recording).samples, round(BLOCK_SECONDS * SAMPLE_RATE)
    steps, words, found, mentions = [], [], [], LiveMentions(terms, transcriber.stages)
    with tempfile.TemporaryDirectory() as work:
        live = LiveRecognition(transcriber.stages, transcriber.windows_in(Path(work)), delay)
        for first in range(0, len(samples), size):
            live.add(samples[first : first + size])
            if (is_last := first + size >= len(samples)) or live.is_due():
                began, new = time.process_time(), live.step(is_last=is_last)
                found += mentions.add(new)
                steps.append(Step(live.received, time.process_time() - began, [word.end for word in new.settled]))
                words += new.settled
        began = time.process_time()
        result = transcriber.reusing(Path(work), "2026-03-01T18:00Z").transcribe(recording)
    return steps, words, found, result, time.process_time() - began


def latencies(played: list[list[Step]], stations: int) -> list[float]:
    """From each word's end to its step's, when so many stations, each playing every recording in turn, share CORES."""
    waiting = []
    for station in range(stations):
        start, turn = random.Random(station).uniform(0, 30), station % len(played)
        for steps in played[turn:] + played[:turn]:
            waiting += [(start + step.due, station, step) for step in steps]
            start += steps[-1].due
    free, busy_until, found = [0.0] * CORES, [0.0] * stations, []
    for due, station, step in sorted(waiting, key=lambda entry: entry[0]):
        busy_until[station] = max(due, heapq.heappop(free), busy_until[station]) + step.cpu
        heapq.heappush(free, busy_until[station])
        found += [busy_until[station] - due + step.due - end for end in step.word_ends]
    return found


def simulate(args: argparse.Namespace, said: list[str], absent: list[str]) -> None:
    transcriber, totals, played = biased_transcriber({"threads": 1}, said + absent), Counter(), []
    transcriber.load()
    for recording in sorted(args.air.glob("*.flac")):
        if not (reference := truth_of(recording).get("text")) or recording.stem not in (args.only or [recording.stem]):
            continue
        steps, words, found, result, finishing = play(recording, transcriber, said + absent, args.delay)
        played.append(steps)
        totals.update(seconds=result.duration, live_cpu=sum(step.cpu for step in steps), result_cpu=finishing)
        plain = args.results / f"{recording.stem}.json" if args.results else None
        whole = asrun.read_result(plain) if plain else asrun.transcribe(recording, threads=1)
        for name, text in (("file", whole.text), ("live", text_of(words)), ("result", result.text)):
            _, errors, count = next(score_text(reference, text))
            totals.update({name: errors, f"{name} words": count})
        late = Counter(mention.term for mention in find_mentions(result.words, said + absent, "en"))
        alerted = Counter(mention.term for mention in found)
        for name in said:
            count = count_of(name, reference)
            totals.update(said=count, at_once=min(alerted[name], count), at_all=min((alerted | late)[name], count))
        false = [name for name in (alerted | late).elements() if name in absent]
        missed = [name for name in said if alerted[name] < count_of(name, reference)]
        totals["false"] += len(false)
        shown = [(one.term, one.written, text_of(one.sentence)) for one in found if one.term in absent]
        print(f"{recording.stem}: missed {missed}; false {shown or false}", flush=True)
    live, result = (totals[key] / totals["seconds"] for key in ("live_cpu", "result_cpu"))
    print(f"{totals['seconds'] / 60:.1f} min and {totals['file words']} words, with a delay of {args.delay:g} s")
    print(f"CPU seconds a second: {live:.3f} live, {result:.3f} for the result: {CORES / (live + result):.1f} stations")
    for stations in sorted({1, 2, 4, args.stations}):
        print(f"Word to alert, 95th percentile, of {stations}: {np.percentile(latencies(played, stations), 95):.1f} s")
    print("wer:", ", ".join(f"{k} {100 * totals[k] / totals[f'{k} words']:.2f}" for k in ("file", "live", "result")))
    print(f"Of {totals['said']} mentions, {totals['at_once']} alerted live, and {totals['at_all']} by the hour's end")
    print(f"False alerts: {totals['false']}, or {totals['false'] * 3600 / totals['seconds']:.1f} an hour")


def serve(streams: list[bytes]) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.end_headers()
            sound, began, size = streams[int(self.path[1:])], time.monotonic(), BYTES_A_SECOND // 10
            with suppress(OSError):
                for first in range(0, len(sound), size):
                    time.sleep(max(began + (first + size) / BYTES_A_SECOND - time.monotonic(), 0))
                    self.wfile.write(sound[first : first + size])

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
    server.request_queue_size = len(streams) + 5
    server.server_bind()
    server.server_activate()
    Thread(target=server.serve_forever, daemon=True).start()
    return server


def in_real_time(args: argparse.Namespace, terms: list[str]) -> None:
    def as_mp3(recording: Path) -> bytes:
        coding = f"-t {args.real_time + 30} -ar 44100 -b:a {8 * BYTES_A_SECOND} -write_xing 0 -f mp3 -".split()
        command = ["ffmpeg", "-v", "error", "-stream_loop", "-1", "-i", recording, *coding]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

    talk = [path for path in sorted(args.air.glob("*.flac")) if not truth_of(path).get("only_music")]
    port = serve([as_mp3(talk[number % len(talk)]) for number in range(args.stations)]).server_port
    sources, delays, behind, megabytes = [f"s{n}=http://127.0.0.1:{port}/{n}" for n in range(args.stations)], [], 0, 0
    with tempfile.TemporaryDirectory() as folder:
        (listed := Path(folder, "terms.txt")).write_text("\n".join([*terms, "president", "people"]), encoding="utf-8")
        options = ["-o", folder, "--alerts", listed, "--delay", str(args.delay), "--no-config"]
        with subprocess.Popen(
            [sys.executable, "-m", "asrun", "watch", *sources, *options], stdout=subprocess.PIPE
        ) as run:

            def read() -> None:
                for alert in map(json.loads, run.stdout):
                    delays.append(time.time() - datetime.fromisoformat(alert["time"]).timestamp())

            Thread(target=read, daemon=True).start()
            process = psutil.Process(run.pid)
            for _ in range(args.real_time):
                time.sleep(1)
                states = [json.loads(path.read_bytes()) for path in Path(folder).glob(".asrun/stations/*.json")]
                behind = max([behind, *(state["behind"] for state in states)])
                megabytes = max(megabytes, process.memory_info().rss // 10**6)
            cpu, timely, began = sum(process.cpu_times()[:2]), list(delays), time.monotonic()
            run.send_signal(signal.SIGINT)
            run.wait()
        made = len(list(Path(folder).glob("s*/*/*.json")))
    print(f"{args.stations} stations: {cpu / args.real_time:.2f} cores, {megabytes} MB, at most {behind} s behind")
    print(f"{len(timely)} alerts; from a word's start to its alert, 95th percentile: {np.percentile(timely, 95):.1f} s")
    print(f"Ctrl+C made {made} results in {time.monotonic() - began:.0f} s, with status {run.returncode}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("air", type=Path, metavar="AIR")
    parser.add_argument("--dictionary", type=Path, default=Path("/usr/share/dict/american-english"))
    parser.add_argument("--delay", type=float, default=WatchOptions.delay)
    parser.add_argument("--stations", type=int, default=12)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--results", type=Path, metavar="DIR")
    parser.add_argument("--real-time", type=int, metavar="SECONDS")
    args = parser.parse_args()
    said, absent = name_lists(args.air, args.dictionary)
    if args.real_time:
        in_real_time(args, said + absent)
    else:
        simulate(args, said, absent)


if __name__ == "__main__":
    main()
