"""Cho, Lee and Lee's experiment, on the yardstick's bulletins. Prints its tables and draws its plot. Needs matplotlib.

python -m experiments.speaker_changes PROGRAMMES... [--manifest FILE] [--plot FILE]

Each PROGRAMMES is a folder that the yardstick's build.py wrote. As in the paper, each stage is tuned on the test.
"""

import argparse
import json
from pathlib import Path

from asrun.pipeline.options import Options
from asrun.pipeline.stages import Stages
from experiments.speaker_changes.bulletins import load_bulletin
from experiments.speaker_changes.report import report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("programmes", type=Path, nargs="+")
    parser.add_argument("--manifest", type=Path, default=Path("../shared/corpus/dev/speech.jsonl"))
    parser.add_argument("--plot", type=Path, default=Path("docs/images/paper-speaker-changes.png"))
    arguments = parser.parse_args()
    rows = map(json.loads, arguments.manifest.read_text(encoding="utf-8").splitlines())
    sexes = {row["speaker"]: row["sex"] for row in rows}
    stages = Stages(Options.from_keywords())
    paths = [path for folder in arguments.programmes for path in sorted(folder.glob("bulletin-*.mp3"))]
    report([load_bulletin(path, stages, sexes) for path in paths], arguments.plot)


if __name__ == "__main__":
    main()
