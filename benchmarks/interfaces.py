"""Seconds for each command, Python and the server, on a 5 s clip, a bulletin and two hours.

    python -m benchmarks.interfaces --seeds 11 12 13 14 15 16 17 18 19 20 [--sizes clip bulletin] [--rows segment]

Commands are timed whole, from a cold process. Python and the server are timed with their models loaded.
A command's peak memory never reads lower than this script's own, about 150 MB.

Each size is transcribed once, and the rows that read a result get a copy of that one. The rows that would transcribe
again (align, batch, watch, server and python) leave out the two hours, unless --rows names them.
"""

import argparse
import json
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import IO

import httpx2 as httpx

import asrun
from asrun.audio.recording import load_audio
from asrun.audio.writer import write_audio
from asrun.core.audio import SAMPLE_RATE
from asrun.core.time import Span
from asrun.monitor.archive import Archive
from benchmarks.measuring import client_of, run_asrun, server
from benchmarks.yardstick import add_arguments, bulletins, long_recording

SIZES = ("clip", "bulletin", "hours")
_ENTRIES = 20
"""In the vocabulary that an update adds."""


def recording(args: argparse.Namespace, size: str) -> Path:
    if size == "hours":
        return long_recording(args, 120)
    bulletin = bulletins(args, args.seeds[0])[0]
    return cut(bulletin, Span(60, 65), args.work / "clip.wav") if size == "clip" else bulletin


def one_voice(args: argparse.Namespace) -> Path:
    """The bulletin's longest turn, since 5 s are too few to enrol anyone."""
    bulletin = recording(args, "bulletin")
    turns = json.loads(bulletin.with_suffix(".truth.json").read_bytes())["turns"]
    longest = max((Span(turn["start"], turn["end"]) for turn in turns), key=lambda span: span.duration)
    return cut(bulletin, longest, args.work / "voice.wav")


def cut(source: Path, span: Span, path: Path) -> Path:
    with write_audio(path, SAMPLE_RATE, 1) as write:
        write(load_audio(source).read(span).samples)
    return path


def timed(work: Callable[[], object]) -> str:
    began = time.perf_counter()
    work()
    return f"{time.perf_counter() - began:.2f} s"


def command(*arguments: str | Path, stdin: IO[bytes] | None = None) -> str:
    cost = run_asrun(*arguments, stdin=stdin)
    return f"{cost.seconds:.2f} s, {cost.megabytes} MB"


@dataclass
class Column:
    """One recording, and what the rows need of it. Each thing is made when a row first asks, outside its timing."""

    path: Path
    out: Path
    voice: Path
    """The clip from which to enrol someone."""

    @cached_property
    def transcribing(self) -> str:
        return command("transcribe", self.path, "-o", self.out / "results")

    @cached_property
    def result(self) -> Path:
        _ = self.transcribing
        return self.out / "results" / f"{self.path.stem}.json"

    @cached_property
    def facts(self) -> tuple[float, list[str]]:
        """The result's duration, and its longest words."""
        result = json.loads(self.result.read_bytes())
        words = dict.fromkeys(filter(str.isalpha, result["text"].lower().split()))
        return result["duration"], sorted(words, key=len, reverse=True)[:_ENTRIES]

    @cached_property
    def enrolling(self) -> str:
        return command("voices", "add", "Anna Reyes", self.voice, "--voices", self.out / "voices")

    def copy(self, name: str) -> Path:
        """A folder with the result and its exports, which no search has indexed and no update has changed."""
        return shutil.copytree(self.result.parent, self.out / name)

    def update(self, flag: str, value: Path) -> str:
        return command("update", self.copy(f"update{flag}") / self.result.name, flag, value)


def update_voices(column: Column) -> str:
    _ = column.enrolling
    return column.update("--voices", column.out / "voices")


def update_vocabulary(column: Column) -> str:
    """Each entry is a letter off a word of the result, so that the windows with that word are recognised again."""
    entries, path = [f"{word.title()}e" for word in column.facts[1]], column.out / "names.txt"
    path.write_text("\n".join(entries), encoding="utf-8")
    return column.update("--vocabulary", path)


def clip(column: Column) -> str:
    """The last minute, which is the furthest to seek."""
    end = int(column.facts[0])
    return command("clip", column.result, str(max(end - 60, 0)), str(end), "-o", column.out / "clip")


def report(column: Column) -> str:
    """The result is logged as `watch` would log it, as one station's only recording."""
    archive, start = Archive(column.out / "report"), datetime(2026, 3, 1, 9, tzinfo=UTC)
    end = start + timedelta(seconds=column.facts[0])
    archive.log(
        "radio", {"kind": "recording", "start": start.isoformat(), "end": end.isoformat(), "file": column.path.name}
    )
    for file in (column.path, column.result):
        shutil.copy2(file, archive.day_folder("radio", str(start.date())))
    return command("report", archive.root)


def open_in_workspace(column: Column) -> str:
    """The request that opens the recording, and the time from starting `serve DIR` until it is listed."""
    root = column.copy("workspace")
    began = time.perf_counter()
    with server(root) as (url, _), httpx.Client(base_url=f"{url}/api/", timeout=None) as client:
        while not (listed := client.get("recordings").json()["recordings"]):
            time.sleep(0.05)
        waited = time.perf_counter() - began
        opening = timed(lambda: client.get(f"recordings/{listed[0]['id']}").raise_for_status())
    return f"{opening}, listed after {waited:.2f} s"


def align(column: Column) -> str:
    """The script is the result's own text."""
    text, script = json.loads(column.result.read_bytes())["text"], column.out / "script.txt"
    script.write_text(text, encoding="utf-8")
    return command("align", column.path, script, "-o", column.out / "align")


def batch(column: Column) -> str:
    (archive := column.out / "archive").mkdir(parents=True)
    shutil.copy2(column.path, archive)
    return command("transcribe", archive, "-o", column.out / "batch", "--settle", "0")


def watch(column: Column) -> str:
    """The recording comes on standard input, as fast as it is read."""
    with column.path.open("rb") as sound:
        return command("watch", "-", "-o", column.out / "watch", stdin=sound)


def request(column: Column) -> str:
    with server() as (url, _):
        create = client_of(url).audio.transcriptions.create
        return timed(lambda: create(file=column.path, model="asrun", response_format="diarized_json"))


def python(column: Column) -> str:
    transcriber = asrun.Transcriber()
    transcriber.load()
    return timed(lambda: transcriber.transcribe(column.path))


# Python is last, as a child's peak memory starts at ours.
_TRANSCRIBING_AGAIN = {"align": align, "batch": batch, "watch": watch, "server": request, "python": python}
ROWS: dict[str, Callable[[Column], str]] = {
    "transcribe": lambda c: c.transcribing,
    "export": lambda c: command("export", c.copy("export") / c.result.name, "-f", "all", "-o", c.out / "export"),
    "score": lambda c: command("score", c.result.with_suffix(".srt"), c.result),
    "search": lambda c: command("search", "the", c.copy("search")),
    "sounds-like": lambda c: command("search", "Kowalski", c.copy("sounds-like"), "--sounds-like"),
    "about": lambda c: command("search", "a storm at sea", c.copy("about"), "--about"),
    "voices-add": lambda c: c.enrolling,
    "update-voices": update_voices,
    "update-vocabulary": update_vocabulary,
    "clip": clip,
    "report": report,
    "workspace": open_in_workspace,
    "segment": lambda c: command("segment", c.path, "-o", c.out),
    "diarize": lambda c: command("diarize", c.path, "-o", c.out),
    "bic": lambda c: command("diarize", c.path, "-o", c.out / "bic", "--diarizer", "bic"),
    "separate": lambda c: command("separate", c.path, "-o", c.out),
    "learn": lambda c: command("music", "learn", c.path, "--into", c.out / "library"),
    **_TRANSCRIBING_AGAIN,
}


def main() -> None:
    parser = add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--rows", nargs="+", choices=ROWS, help="the interfaces to time; by default all")
    args = parser.parse_args()
    print(f"--help: {command('--help')}")
    out = args.work / "interfaces"
    shutil.rmtree(out, ignore_errors=True)
    columns = {size: Column(recording(args, size), out / size, one_voice(args)) for size in args.sizes}
    for name, row in ROWS.items():
        if name in (args.rows or ROWS):
            left_out = "hours" if name in _TRANSCRIBING_AGAIN and not args.rows else None
            cells = ("not timed" if size == left_out else row(column) for size, column in columns.items())
            print(f"{name}:", " | ".join(cells), flush=True)
    shutil.rmtree(out, ignore_errors=True)


if __name__ == "__main__":
    main()
