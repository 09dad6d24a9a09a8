"""Time and peak memory of whole commands as a recording grows.

    python -m benchmarks.lengths transcribe 10 20 240
    python -m benchmarks.lengths segment 20 1440

The numbers are minutes. Each recording is the bulletins of the given seeds, one after another, as often as needed.
"""

import argparse
import subprocess
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measuring import run_asrun
from benchmarks.yardstick import add_arguments, programmes

_SHORTEST_BULLETIN_MINUTES = 3


def recording(bulletins: list[Path], minutes: float, folder: Path) -> Path:
    path, playlist = folder / f"{minutes:g}-minutes.mp3", folder / "playlist.txt"
    order = islice(cycle(bulletins), int(minutes / _SHORTEST_BULLETIN_MINUTES) + 1)
    playlist.write_text("".join(f"file '{file.resolve()}'\n" for file in order), encoding="utf-8")
    join = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-f", "concat", "-safe", "0", "-i", playlist]
    subprocess.run([*join, "-t", str(minutes * 60), "-c", "copy", path], check=True)
    return path


def main() -> None:
    parser = add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("command", choices=["transcribe", "diarize", "segment"])
    parser.add_argument("minutes", type=float, nargs="+")
    args = parser.parse_args()
    bulletins = [file for seed in args.seeds for file in sorted(programmes(args, seed).glob("bulletin-*.mp3"))]
    for minutes in args.minutes:
        path = recording(bulletins, minutes, args.work)
        cost = run_asrun(args.command, path, "-o", args.work / "lengths", "--overwrite")
        path.unlink()
        hourly, speed = cost.seconds / minutes * 60, minutes * 60 / cost.seconds
        print(
            f"{minutes:g} min: {cost.seconds:.1f} s, {hourly:.1f} s an hour, {speed:.1f}×, {cost.megabytes} MB",
            flush=True,
        )


if __name__ == "__main__":
    main()
