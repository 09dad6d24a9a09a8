"""The tables and the plot for the results of `run`.

python -m experiments.music_removal.report RESULTS PLOT.png
"""

import argparse
import json
from collections import defaultdict
from itertools import product
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

from experiments.music_removal.run import LEVELS, SETS

PAIRS = [f"{speech}-{music}" for music, speech in product(SETS, SETS)]
METHODS = ["none", *PAIRS, "cancelling"]
MEASURES = {
    "accuracy": "Word accuracy, %",
    "smr": "Speech-to-music ratio, dB",
    "speech_sar": "Speech artefact ratio, dB",
    "msr": "Music-to-speech ratio, dB",
    "music_sar": "Music artefact ratio, dB",
}
# Table 4 of the paper, at 0 to 20 dB; None where our copy is illegible.
PAPER = {
    "none": [0.4, 2.6, 15.3, None, 61.4],
    "Self-Self": [11.7, 33.1, 54.1, 62.8, 67.7],
    "Others-Self": [6.3, 24.7, None, None, 67.3],
    "Self-Others": [3.5, 15.9, 37.5, 52.6, None],
    "Others-Others": [2.6, 14.1, 37.2, 52.9, 63.0],
}
PAPER_CLEAN = 75.1


def pooled(folder: Path) -> dict[tuple[str, int | None], dict[str, float]]:
    """By method and level: accuracy over all speakers' words, and the mean of each ratio."""
    groups = defaultdict(list)
    for path in folder.glob("*.json"):
        for row in json.loads(path.read_bytes()):
            groups[row["method"], row["level"]].append(row)
    return {
        key: {
            "words": (words := sum(row["words"] for row in rows)),
            "accuracy": 100 - 100 * sum(row["errors"] for row in rows) / words,
            **{name: np.mean([row[name] for row in rows]) for name in MEASURES if name in rows[0]},
        }
        for key, rows in groups.items()
    }


def print_tables(cells: dict) -> None:
    print(f"Clean speech: {cells['clean', None]['accuracy']:.1f}% of {cells['clean', None]['words']} words")
    for name, heading in MEASURES.items():
        print(f"\n| {heading} | {' | '.join(f'{level} dB' for level in LEVELS)} |\n|{'---|' * (len(LEVELS) + 1)}")
        for method in METHODS if name in ("accuracy", "smr") else METHODS[1:]:
            print(f"| {method} | {' | '.join(f'{cells[method, level][name]:.1f}' for level in LEVELS)} |")

    print("\n| Correlation with word accuracy | Speech-to-music | Speech artefact | Their sum |\n|---|---|---|---|")
    for label, levels in {"All levels": LEVELS, "-5 dB": [-5], "0 dB": [0]}.items():
        accuracy, smr, sar = (
            np.array([cells[key][name] for key in product(PAIRS, levels)]) for name in ("accuracy", "smr", "speech_sar")
        )
        print(f"| {label} | {' | '.join(f'{np.corrcoef(x, accuracy)[0, 1]:.2f}' for x in (smr, sar, smr + sar))} |")


def plot(cells: dict, path: Path) -> None:
    figure, (theirs, ours) = plt.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
    for index, method in enumerate([*PAPER, "cancelling"]):
        style = {"color": f"C{index}", "marker": "osD^v*"[index], "label": method}
        if method in PAPER:
            known = [(level, value) for level, value in zip(LEVELS[1:], PAPER[method], strict=True) if value]
            theirs.plot(*zip(*known, strict=True), **style)
        ours.plot(LEVELS, [cells[method, level]["accuracy"] for level in LEVELS], **style)
    for axes, title, clean in ((theirs, "The paper", PAPER_CLEAN), (ours, "asrun", cells["clean", None]["accuracy"])):
        axes.axhline(clean, color="grey", linestyle=":", label="clean speech")
        axes.set(title=title, xlabel="Speech above music, dB", ylabel=MEASURES["accuracy"], xticks=LEVELS)
    ours.legend(title="Speech set-music set", fontsize="small")
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("plot", type=Path)
    args = parser.parse_args()
    cells = pooled(args.results)
    print_tables(cells)
    plot(cells, args.plot)


if __name__ == "__main__":
    main()
