"""Measure search: what it finds in real results, and its speed in a made-up archive.

    python benchmarks/search.py finds RESULTS LABELS.json [--each] [--only sound|meaning]
    python benchmarks/search.py speed WORK_FOLDER [--hours 10000]

LABELS.json has named sets of queries. A query's `result` is a file's stem, and `start` and `end` are in seconds:

    {"misspelt": {SET: [{"query", "result", "start", "end"}]}, "about": {SET: [the same]}, "absent": {SET: [NAME]}}

For speed, made-up words and random vectors are written straight into the index, beside empty files that stand for
the results. So it shows nothing of what is found, and leaves out the making of pages. Times are CPU seconds.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import numpy as np
from deliverables import COMMON, programme

import asrun
from asrun.formats.result import to_json
from asrun.models.sentences.encoder import DIMENSIONS
from asrun.search import index
from asrun.search.by_meaning import embedder
from asrun.search.database import attached, passage_ids
from asrun.search.terms import OVERLAP_WORDS, WORD_SEPARATOR
from asrun.search.vectors import EXCERPT, store_signs
from asrun.search.vocabulary import add_words

PASSAGES, PASSAGE_WORDS, EXCERPTS = 125, 80, 3
"""In an hour, in a passage, and in a passage."""
VOCABULARY = 300_000
SUBJECT = "people who lost their jobs"
PLANTED = {"Anna": 40, "Anna Bly": 5000, "Koval ski": 5000, "Joe Biden": 60}
"""Phrases, each in one passage of so many."""


def measure_finds(results: Path, labels: dict, only: str | None, each: bool) -> None:
    def report(kind: str, name: str, faults: list[str], total: int) -> None:
        print(f"{kind}, {name}: {total - len(faults)} of {total}", *(faults if each else []), sep="\n  ")

    def missed(queries: list[dict], **options: object) -> list[str]:
        return [
            label["query"]
            for label in queries
            if not any(
                hit.result.stem == label["result"] and label["start"] < (hit.time + hit.end) / 2 < label["end"]
                for hit in asrun.search(label["query"], results, **options)
            )
        ]

    if only != "meaning":
        for name, queries in labels["misspelt"].items():
            report("misspelt names found", name, missed(queries, sounds_like=True), len(queries))
        for name, queries in labels["absent"].items():
            hits = [(query, hit.match) for query in queries for hit in asrun.search(query, results, sounds_like=True)]
            print(f"hits for {len(queries)} absent names, {name}: {len(hits)}", *(hits if each else []), sep="\n  ")
    if only != "sound":
        seconds = cpu_seconds(lambda: asrun.search("news", results, about=True, threads=1), runs=1)
        hours = sum(asrun.read_result(path).duration for path in results.glob("*.json")) / 3600
        print(f"indexing what is new of {hours:.1f} h by meaning: {seconds:.1f} s")
        for name, queries in labels["about"].items():
            report("stories in the first three hits", name, missed(queries, about=True, limit=3), len(queries))


def made_up_words(rng: np.random.Generator) -> np.ndarray:
    onsets = [*"bcdfghjklmnprstvwz", "", "br", "st", "ch", "tr", "sh", "pl"]
    syllables = [onset + vowel + coda for onset in onsets for vowel in "aeiou" for coda in ["", "", *"nrslt"]]
    lengths = rng.choice([1, 2, 3, 4], 2 * VOCABULARY, p=[0.05, 0.45, 0.4, 0.1])
    drawn = zip(rng.choice(syllables, (len(lengths), 4)).tolist(), lengths, strict=True)
    return np.array([*dict.fromkeys(COMMON + ["".join(row[:length]) for row, length in drawn])][:VOCABULARY], object)


def synthesise(archive: Path, hours: int) -> None:
    """One result an hour, of 10,000 words by Zipf's law. Words beyond the commonest 5,000 have capitals, as names."""
    rng = np.random.default_rng(0)
    words = made_up_words(rng)
    written = np.array([f" {word.title() if rank > 5000 else word}" for rank, word in enumerate(words)], object)
    ranks = np.arange(1, len(words) + 1)
    weights = np.cumsum(1 / ranks / (1 + ranks / 8000))  # In real text the tail falls faster.
    paths = [f"{date(2025, 1, 1) + timedelta(hour // 24)}/{hour % 24:02}.json" for hour in range(hours)]
    for path in paths:
        (archive / path).parent.mkdir(parents=True, exist_ok=True)
        (archive / path).write_text("{}")
    length, step = PASSAGE_WORDS + OVERLAP_WORDS, 3600 / PASSAGES
    times = [(n * step * 1000 + np.arange(1, 2 * length + 1) // 2 * 360).astype("I").tobytes() for n in range(PASSAGES)]
    # Random vectors are near nothing, so a few passages are put near the subject that is sought.
    subject = embedder(None, True, 1)([SUBJECT])[0] * 2 * np.sqrt(DIMENSIONS) * 18
    excerpts = np.zeros((PASSAGES, EXCERPTS), EXCERPT)
    edges = np.linspace(0, PASSAGE_WORDS, EXCERPTS + 1)
    excerpts["first"], excerpts["stop"] = edges[:-1], edges[1:]
    with index.open_index(archive) as opened:
        database, in_shard = opened.catalogue, index.SHARD_WORDS // (PASSAGES * PASSAGE_WORDS)
        ids = dict(database.execute("SELECT path, id FROM files"))
        for shard, first in enumerate(range(0, hours, in_shard)):
            with attached(database, opened.folder, shard), database:
                database.execute("BEGIN")
                used = np.zeros(len(words), bool)
                for path in paths[first : first + in_shard]:
                    file, day = ids[path.encode()], path[:10]
                    drawn = np.searchsorted(weights, rng.random(PASSAGES * PASSAGE_WORDS + OVERLAP_WORDS) * weights[-1])
                    used[drawn] = True
                    said = written[drawn].tolist()
                    for phrase, passages in PLANTED.items():
                        for passage in np.flatnonzero(rng.random(PASSAGES) < 1 / passages):
                            at = passage * PASSAGE_WORDS + rng.integers(PASSAGE_WORDS - 2)
                            said[at : at + len(phrase.split())] = [f" {word}" for word in phrase.split()]
                    excerpts["vector"] = rng.integers(-60, 61, excerpts["vector"].shape, np.int8)
                    near = rng.integers(PASSAGES)
                    excerpts["vector"][near] = np.clip(excerpts["vector"][near] + subject * rng.random(), -127, 127)
                    for n, rowid in enumerate(range(passage_ids(file)[0], passage_ids(file)[0] + PASSAGES)):
                        own = said[n * PASSAGE_WORDS : n * PASSAGE_WORDS + length]
                        guest = f"guest {(file + n % 9) % 300}"
                        start, story = n * step, ("A story", n // 6 * 6 * step)
                        row = (rowid, start, start + step, guest, guest, *story, PASSAGE_WORDS)
                        database.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
                        row = (rowid, "".join(own).lower(), WORD_SEPARATOR.join(own), times[n])
                        database.execute("INSERT INTO speech (rowid, terms, words, times) VALUES (?, ?, ?, ?)", row)
                        database.execute("INSERT INTO vectors VALUES (?, ?)", (rowid, excerpts[n].tobytes()))
                    store_signs(database, file)
                    guests = " | ".join(f"guest {(file + n) % 300}" for n in range(9))
                    database.execute(
                        "UPDATE files SET (shard, size, began, first_day, last_day, language, speaker_terms)"
                        " = (?, ?, ?, ?, ?, 'en', ?) WHERE id = ?",
                        (shard, PASSAGES * PASSAGE_WORDS, f"{day}T{path[11:13]}:00:00+00:00", day, day, guests, file),
                    )
                add_words(database, shard, {*words[used], *" ".join(PLANTED).lower().split()})


def cpu_seconds(work: Callable[[], object], runs: int = 3) -> float:
    """The median, with that of child processes."""

    def used() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    taken = []
    for _ in range(runs):
        began = used()
        work()
        taken.append(used() - began)
    return statistics.median(taken)


def measure_speed(folder: Path, hours: int) -> None:
    os.environ.setdefault("ASRUN_MODELS", str(index.cache_folder() / "models"))
    os.environ["XDG_CACHE_HOME"], archive = str(folder / "cache"), folder / "archive"
    if not archive.exists():
        synthesise(archive, hours)
    print(f"index: {sum(path.stat().st_size for path in index.index_folder(archive).iterdir()) / 1e9:.1f} GB")
    for query, options in (
        ("Anna Bly", {}),
        ("of the", {}),
        ("in a", {"speaker": "guest 70", "since": "2025-01-02"}),
        ("which this not have", {}),
        ("Anna Bligh", {"sounds_like": True}),
        ("Kowalski", {"sounds_like": True}),
        ("Joe Byden", {"sounds_like": True}),
        ("Jacinda Ardern", {"sounds_like": True}),
        (SUBJECT, {"about": True}),
    ):
        search = partial(asrun.search, query, archive, limit=20, **options)
        flags = [f"--{name.replace('_', '-')}" + f"={value}" * (value is not True) for name, value in options.items()]
        # The command, but for its links: the made-up results have no pages.
        program = "from asrun.search.moments import Moment; Moment.link = ''; from asrun.cli.app import main; main()"
        command = partial(subprocess.run, [sys.executable, "-c", program, "search", query, archive, *flags], check=True)
        whole = cpu_seconds(partial(command, capture_output=True))
        print(f"{query} {' '.join(flags)}: {len(search())} hits, {cpu_seconds(search):.2f} s; command {whole:.2f} s")
    corrected = next(archive.glob("*/00.json"))
    corrected.write_bytes(to_json(programme(1, seed=0)).encode())
    print(
        f"the search after a correction: {cpu_seconds(partial(asrun.search, 'Anna Bly', archive, limit=20), 1):.2f} s"
    )
    asrun.search("anything", archive, about=True)  # So that another run has nothing to embed.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["finds", "speed"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("labels", type=Path, nargs="?")
    parser.add_argument("--each", action="store_true", help="list each miss and each false hit")
    parser.add_argument("--only", choices=["sound", "meaning"])
    parser.add_argument("--hours", type=int, default=10_000)
    given = parser.parse_args()
    if given.measure == "speed":
        measure_speed(given.folder.absolute(), given.hours)
    else:
        measure_finds(given.folder, json.loads(given.labels.read_bytes()), given.only, given.each)


if __name__ == "__main__":
    main()
