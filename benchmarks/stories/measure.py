"""story_f1 through the whole pipeline: on the held-out scripts, voiced by Piper, and on the yardstick's bulletins.

python -m benchmarks.stories.measure [--diarizer NAME]
"""

import argparse
from pathlib import Path

from benchmarks import yardstick
from benchmarks.measuring import run_asrun
from examples.studio import record


def main() -> None:
    parser = yardstick.add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("--diarizer", default="neural")
    args = parser.parse_args()

    def figures(folder: Path, pattern: str) -> yardstick.Figures:
        results = args.work / f"stories-{args.diarizer}" / folder.name
        options = ["-o", results, "-f", "json", "--overwrite", "--diarizer", args.diarizer]
        run_asrun("transcribe", *sorted(folder.glob(pattern)), *options)
        return yardstick.score(args, folder, results)

    voiced = args.work / "scripts"
    for script in sorted(Path(__file__).with_name("held_out").glob("*.script.txt")):
        if not (voiced / script.name.replace("script.txt", "truth.json")).exists():
            record(script, voiced)
    yardstick.print_means("held-out scripts", [figures(voiced, "*.mp3")])
    yardstick.print_means("yardstick", [figures(yardstick.programmes(args, s), "bulletin-*.mp3") for s in args.seeds])


if __name__ == "__main__":
    main()
