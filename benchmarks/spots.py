"""Count 100 plays of spots that are spliced into real recordings, compressed and coded as MP3.

    python -m benchmarks.spots AIR [--seeds 0 1 2] [--bit-rate 64k] [--each]

AIR is the folder that benchmarks.air gathers. The spots are made from the corpus: a reader over a bed, a reader
alone, or music alone. Half of the library never plays, and some of those spots are twins of ones that do: the same bed
with other words, or with only three seconds changed. Twins that the library lacks play too, as does a spot's bare bed.
Needs ffmpeg, and no model but the segmenter.
"""

import argparse
import json
import subprocess
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from asrun.audio.recording import load_audio
from asrun.core.audio import SAMPLE_RATE, to_samples
from asrun.core.time import Span
from asrun.pipeline.options import Options
from asrun.pipeline.spots import find_spots
from asrun.pipeline.stages import Stages
from benchmarks.yardstick import add_arguments

PLAYS = ["whole"] * 40 + ["back to back"] * 10 + ["cut short"] * 15 + ["joined late"] * 5 + ["talked over"] * 20
"""A back-to-back entry is two plays."""
CHAIN = "highpass=f=80,equalizer=f=3000:t=o:w=1:g=4,acompressor=threshold=0.03:ratio=6:attack=5:release=120:makeup=4"


@dataclass(frozen=True)
class Play(Span):
    title: str | None
    """None for what must not be counted."""
    kind: str


def levelled(samples: np.ndarray, decibels: float = 0.0) -> np.ndarray:
    return samples * np.float32(0.05 * 10 ** (decibels / 20) / np.std(samples))


def make_spots(corpus: Path, rng: np.random.Generator) -> tuple[dict, dict, dict]:
    """The library's spots that play, those that never do, and the lookalikes that it lacks, each by title."""

    def rows(name: str) -> list[dict]:
        listed = [json.loads(line) for line in (corpus / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]
        return [listed[index] for index in rng.permutation(len(listed))]

    clips, tracks = rows("speech"), rows("music")

    def words(length: int, speaker: str) -> np.ndarray:
        parts = [np.zeros(to_samples(rng.uniform(0.1, 1.5)), np.float32)]
        while sum(map(len, parts)) < length:
            clips.append(clips.pop(next(n for n, row in enumerate(clips) if row["speaker"] == speaker)))
            parts.append(load_audio(corpus / clips[-1]["audio"]).samples)
        return levelled(np.concatenate(parts)[:length])

    playing, idle, lookalikes = {}, {}, {}
    for number, track in enumerate(tracks):
        music, speaker = load_audio(corpus / track["audio"]).samples, clips[0]["speaker"]
        length = min(to_samples(rng.choice([6, 10, 15, 20, 30])), len(music))
        bed, voice = levelled(music[-length:], rng.uniform(-18, -3)), words(length, speaker)
        if number >= 16:
            idle[f"idle-{number}"] = bed + voice
        elif number >= 13:
            playing[f"dry-{number}"] = voice
        elif number >= 11:
            playing[f"wordless-{number}"] = levelled(bed)
        else:
            playing[f"bed-{number}"] = bed + voice
            amended, changed = voice.copy(), slice(length // 2, length // 2 + to_samples(3))
            amended[changed] = words(length, speaker)[changed]
            (playing if number < 2 else idle)[f"twin-{number}"] = bed + words(length, speaker)
            (idle if number % 2 else lookalikes)[f"amended-{number}"] = bed + amended
            lookalikes[f"unlisted-twin-{number}"] = bed + words(length, speaker)
            if number % 3 == 0:
                lookalikes[f"bare-bed-{number}"] = levelled(bed)
    return playing, idle, lookalikes


def splice(air: np.ndarray, playing: dict, lookalikes: dict, rng: np.random.Generator) -> tuple[np.ndarray, list[Play]]:
    def from_air(length: int) -> np.ndarray:
        return air[rng.integers(len(air) - length) :][:length]

    items = [(kind, rng.choice(list(playing))) for kind in PLAYS] + [("lookalike", title) for title in lookalikes]
    parts, truth, position = [from_air(to_samples(5))], [], to_samples(5)
    for kind, title in (items[index] for index in rng.permutation(len(items))):
        sound = levelled((playing | lookalikes)[title], rng.uniform(-4, 4))
        kept = max(round(len(sound) * rng.uniform(0.45, 0.8)), to_samples(3.5))
        if kind in ("cut short", "joined late"):
            sound = sound[:kept] if kind == "cut short" else sound[-kept:]
        elif kind == "talked over":  # Over its start, its end or all of it, with the spot turned down by up to 12 dB.
            over = [slice(kept), slice(-kept, None), slice(None)][rng.integers(3)]
            sound[over] = sound[over] * 10 ** (rng.uniform(-12, 0) / 20) + levelled(from_air(len(sound[over])))
        for _ in range(2 if kind == "back to back" else 1):
            start, position = position / SAMPLE_RATE, position + len(sound)
            listed = title in playing
            truth.append(Play(start, position / SAMPLE_RATE, title if listed else None, kind if listed else title))
            parts.append(sound)
        if rng.random() < 0.6:  # Otherwise the break goes on with another spot.
            parts.append(from_air(to_samples(rng.uniform(4, 16))))
            position += len(parts[-1])
    return np.concatenate([*parts, from_air(to_samples(5))]), truth


def build(args: argparse.Namespace, seed: int) -> tuple[Path, list[Play]]:
    """The folder of one seed's library and programme, and what the programme holds."""
    folder = args.work / f"spots{seed}-{args.bit_rate}"
    if not (folder / "truth.json").exists():
        rng = np.random.default_rng(seed)
        playing, idle, lookalikes = make_spots(args.shared / "corpus/dev", rng)
        (folder / "library").mkdir(parents=True, exist_ok=True)
        for title, samples in (playing | idle).items():
            soundfile.write(folder / "library" / f"{title}.flac", np.clip(samples, -1, 1), SAMPLE_RATE)
        talk = [path for path in sorted(args.air.glob("*.flac")) if not path.name.startswith("music")]
        air = np.concatenate([levelled(soundfile.read(path, dtype="float32")[0]) for path in talk])
        samples, truth = splice(air, playing, lookalikes, rng)
        raw = ["-f", "f32le", "-ar", str(SAMPLE_RATE), "-i", "-"]
        coded = ["-af", CHAIN, "-ar", "22050", "-b:a", args.bit_rate, folder / "air.mp3"]
        subprocess.run(["ffmpeg", "-v", "error", "-y", *raw, *coded], input=samples.tobytes(), check=True)
        (folder / "truth.json").write_text(json.dumps([vars(play) for play in truth]), encoding="utf-8")
    return folder, [Play(**play) for play in json.loads((folder / "truth.json").read_text(encoding="utf-8"))]


def measure(args: argparse.Namespace, seed: int) -> None:
    folder, truth = build(args, seed)
    stages, audio = Stages(Options.from_keywords(spots=folder / "library", threads=1)), load_audio(folder / "air.mp3")
    assert stages.spots  # Indexing is not timed.
    began = time.process_time()
    spare = list(find_spots(audio, stages))
    cost = 1000 * (time.process_time() - began) / audio.span.duration
    counted, played, errors, flagged = Counter(), Counter(), [], 0
    for play in (play for play in truth if play.title):
        played[play.kind] += 1
        if found := next((spot for spot in spare if spot.title == play.title and play.covers(spot.middle)), None):
            spare.remove(found)
            counted[play.kind] += 1
            errors.append(max(abs(found.start - play.start), abs(found.end - play.end)))
            flagged += found.cut_short == (play.kind in ("cut short", "joined late"))
        elif args.each:
            print("  missed", play)
    for spot in spare if args.each else ():
        print("  false", spot, "in", [play for play in truth if play.covers(spot.middle)])
    print(
        f"seed {seed}: {counted.total()} of {played.total()} counted, {len(spare)} false",
        f"({len(truth) - played.total()} lookalikes);",
        ", ".join(f"{kind} {counted[kind]}/{played[kind]}" for kind in sorted(played)) + ";",
        f"cut_short right for {flagged}; 95% of edges within {np.quantile(errors, 0.95):.2f} s;",
        f"{cost:.1f} ms of CPU for each of {audio.span.duration:.0f} s",
    )


def main() -> None:
    parser = add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("air", type=Path, metavar="AIR")
    parser.add_argument("--bit-rate", default="64k")
    parser.add_argument("--each", action="store_true", help="list each missed and false play")
    args = parser.parse_args()
    for seed in args.seeds:
        measure(args, seed)


if __name__ == "__main__":
    main()
