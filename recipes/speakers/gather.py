"""Turn Common Voice folders (a validated.tsv beside clips/) into trimmed 16 kHz Opus clips with a manifest.

python -m recipes.speakers.gather COMMON_VOICE_FOLDER... --out VOICES
"""

import argparse
import csv
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from asrun.core.audio import SAMPLE_RATE, Floats
from recipes.common.prepare import decode, encode

CLIPS_A_SPEAKER = 10
SHORTEST_SECONDS = 1.2
_FRAME = 320


def listed_clips(folders: list[Path]) -> Iterator[tuple[Path, dict[str, str]]]:
    for table in (table for folder in folders for table in sorted(folder.rglob("validated.tsv"))):
        with table.open(encoding="utf-8", newline="") as lines:
            for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
                if (path := table.parent / "clips" / row["path"]).is_file():
                    yield path, row


def trimmed(samples: Floats) -> Floats:
    """From the first to the last loud stretch of 0.1 s, so that a click of the mouse does not count."""
    power = np.mean(samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME) ** 2, axis=1)
    loud = power > max(np.percentile(power, 95) / 300, np.percentile(power, 5) * 4)
    lasting = np.flatnonzero(np.convolve(loud, np.ones(5), "valid") == 5)
    return samples[max(lasting[0] - 4, 0) * _FRAME : (lasting[-1] + 10) * _FRAME] if len(lasting) else samples[:0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()

    (args.out / "clips").mkdir(parents=True, exist_ok=True)
    taken: Counter[str] = Counter()
    with (args.out / "voices.jsonl").open("w", encoding="utf-8") as manifest:
        for path, row in listed_clips(args.folders):
            speaker = f"cv-{row['client_id'][:12]}"
            if taken[speaker] == CLIPS_A_SPEAKER:
                continue
            samples = trimmed(decode(path, {}))
            if (seconds := len(samples) / SAMPLE_RATE) >= SHORTEST_SECONDS:
                taken[speaker] += 1
                name = f"clips/{path.stem}.opus"
                encode(samples, args.out / name, 24_000)
                entry = {"audio": name, "duration": seconds, "speaker": speaker, "language": row["locale"]}
                print(json.dumps(entry | {"subset": "common-voice", "licence": "CC0"}), file=manifest)


if __name__ == "__main__":
    main()
