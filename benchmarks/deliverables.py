"""Time `asrun export` on a 3 h result, `asrun search` on a large archive, and the page in Chromium.

    python benchmarks/deliverables.py WORK_FOLDER [export] [search] [page] [--hours 1000]

The results are made up: 170 words a minute, drawn by Zipf's law, in sentences of 4 to 35 words.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import accumulate, pairwise
from pathlib import Path

from asrun.core.media import Media
from asrun.core.transcript import Music, Story, Transcript, Turn, Utterance, Word
from asrun.formats.result import to_json

COMMON = "the of and to a in that is was it for on with he as they at by from but have not this which".split()  # noqa: SIM905
DISTINCT_HOURS = 20


def vocabulary() -> list[str]:
    rng = random.Random(0)
    syllables = [consonant + vowel for consonant in "bcdfghlmnprstvw" for vowel in "aeiou"]
    return COMMON + ["".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(30_000)]


def programme(hours: float, seed: int) -> Transcript:
    rng, words, duration = random.Random(seed), vocabulary(), hours * 3600
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    segments, now, speaker = [], 15.0, "Guest 0"
    while now < duration - 20:
        spoken = []
        texts = rng.choices(words, cum_weights=weights, k=rng.randint(4, 35))
        for number, text in enumerate(texts, 1):
            mark, length = "." if number == len(texts) else "," * (rng.random() < 0.07), 0.12 + 0.045 * len(text)
            spoken.append(Word(now, now + length, f" {text}{mark}", rng.random() ** 0.15))
            now += length
        segments.append(Utterance(spoken[0].start, now, tuple(spoken), speaker))
        now += rng.uniform(0.1, 0.8)
        speaker = f"Guest {rng.randrange(30)}" if rng.random() < 0.3 else speaker
    starts = range(0, int(duration), 180)
    return Transcript(
        duration=duration,
        language="en",
        segments=tuple(segments),
        turns=tuple(Turn(segment.start, segment.end, segment.speaker) for segment in segments),
        music=tuple(Music(start, start + 14, f"Sting {start % 7}") for start in starts),
        stories=tuple(Story(start, start + 180, f"Story {start // 180}") for start in starts),
        media=Media(start_time=f"2026-03-{1 + seed % 28:02}T18:00:00+00:00"),
    )


def cpu_time_of_commands() -> float:
    used = os.times()
    return used.children_user + used.children_system


def seconds(folder: Path, *arguments: str, runs: int = 3, clock: Callable[[], float] = time.perf_counter) -> float:
    """The median time of the whole command, start-up included."""
    environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    times = []
    for _ in range(runs):
        began = clock()
        command = [sys.executable, "-m", "asrun", *arguments]
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        times.append(clock() - began)
    return statistics.median(times)


def long_result(folder: Path) -> None:
    (folder / "long.json").write_bytes(to_json(programme(3, seed=0)).encode())


def time_export(folder: Path, hours: int) -> None:
    for formats in ("srt", "json,txt,srt,html", "all"):
        long_result(folder)  # Or the files that it records would be brought up to date too.
        taken = seconds(
            folder, "export", "long.json", "-f", formats, "-o", "out", "--overwrite", clock=cpu_time_of_commands
        )
        print(f"export 3 h, -f {formats}: {taken:.2f} CPU s")


def time_search(folder: Path, hours: int) -> None:
    archive = folder / "archive"
    archive.mkdir(exist_ok=True)
    for hour in range(hours):
        if (path := archive / f"{hour:04}.json").exists():
            continue
        if hour < DISTINCT_HOURS:
            path.write_bytes(to_json(programme(1, seed=hour)).encode())
        else:
            shutil.copyfile(archive / f"{hour % DISTINCT_HOURS:04}.json", path)
    print(f"index what is new of {hours} h: {seconds(folder, 'search', 'unheard', 'archive', runs=1):.1f} s")
    for query in (
        [vocabulary()[20_000]],
        ["of the"],
        ["the"],
        ["in a", "--speaker", "Guest 7", "--date", "2026-03-09"],
    ):
        for page in (folder / "cache").rglob("*.html"):
            page.unlink()
        first, later = (seconds(folder, "search", *query, "archive", runs=runs) for runs in (1, 3))
        print(f"search {hours} h for {' '.join(query)}: {first:.2f} s making its pages, then {later:.2f} s")


def time_page(folder: Path, hours: int) -> None:
    from playwright.sync_api import sync_playwright

    long_result(folder)
    seconds(folder, "export", "long.json", "-f", "html", "--overwrite", runs=1)
    actions = {
        "jump": "player.seek(Math.random() * player.duration)",
        "next word": "byWord(1)",
        "correct a sentence": "store.apply([textRecord(store.segments[transcript.sentence], `${Math.random()}`)])",
        "find": "$('query').value = 'of the'; finder.search()",
        "open the subtitles": "showView('transcript'); showView('subtitles')",
        "next subtitle": "subtitles.goTo(subtitles.place + 1)",
        "correct a subtitle": "subtitles.box.value = Math.random(); subtitles.commit()",
    }
    painted = "await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)))"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def spent_after(action: str) -> float:
            """The CPU milliseconds that the page's main thread has used, once an action is painted."""
            page.evaluate(f"async () => {{ {action}; {painted} }}")
            metrics = session.send("Performance.getMetrics")["metrics"]
            return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        page.goto((folder / "long.html").as_uri())
        print(f"page of 3 h, open: {spent_after(''):.0f} ms")
        for name, action in actions.items():
            totals = [spent_after(action) for _ in range(10)]
            print(f"page of 3 h, {name}: {statistics.median(b - a for a, b in pairwise(totals)):.0f} ms")


def main() -> None:
    parts = {"export": time_export, "search": time_search, "page": time_page}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="for the made-up results; 1,000 h take 1.2 GB")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; all by default")
    parser.add_argument("--hours", type=int, default=1000, help="size of the archive")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.parts or parts:
        parts[name](arguments.folder.resolve(), arguments.hours)


if __name__ == "__main__":
    main()
