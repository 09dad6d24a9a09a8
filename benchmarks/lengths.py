"""Time and peak memory of whole commands as a recording grows.

    python -m benchmarks.lengths transcribe 10 20 240
    python -m benchmarks.lengths segment 20 1440

The numbers are minutes. Each recording is the bulletins of the given seeds, one after another, as often as needed.
"""

import argparse

from benchmarks.measuring import run_asrun
from benchmarks.yardstick import add_arguments, long_recording


def main() -> None:
    parser = add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("command", choices=["transcribe", "diarize", "segment"])
    parser.add_argument("minutes", type=float, nargs="+")
    args = parser.parse_args()
    for minutes in args.minutes:
        path = long_recording(args, minutes)
        cost = run_asrun(args.command, path, "-o", args.work / "lengths", "--overwrite")
        path.unlink()
        hourly, speed = cost.seconds / minutes * 60, minutes * 60 / cost.seconds
        print(
            f"{minutes:g} min: {cost.seconds:.1f} s, {hourly:.1f} s an hour, {speed:.1f}×, {cost.megabytes} MB",
            flush=True,
        )


if __name__ == "__main__":
    main()
