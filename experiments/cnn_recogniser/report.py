"""Print the tables and draw the plots from the folder that run.py filled.

python -m experiments.cnn_recogniser.report out/cnn --plots docs/images
"""

import argparse
import json
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from asrun.training.curves import draw_kernel_sizes
from experiments.cnn_recogniser.run import COMPARED, SEEDS, VARIANTS, result_path

Runs = dict[str, list[dict]]
"""Each variant's runs, by seed."""

MEASURES = {"wer": "Word errors, %", "ser": "Sentence errors, %", "seconds": "Training time, s"}


def figures(runs: list[dict], measure: str) -> np.ndarray:
    """Shape (seeds, compared iterations). A run that has stopped keeps its last figure."""
    return np.array(
        [[[row for row in run["test"] if row["iteration"] <= at][-1][measure] for at in COMPARED] for run in runs]
    )


def print_tables(results: Runs) -> None:
    for measure, title in MEASURES.items():
        print(f"\n| {title} | {' | '.join(map(str, COMPARED))} | Each seed at the end |\n{'|---' * 7}|")
        for variant, runs in results.items():
            values = figures(runs, measure)
            means, ends = ([f"{value:.1f}" for value in row] for row in (values.mean(axis=0), values[:, -1]))
            print(f"| {variant} | {' | '.join(means)} | {', '.join(ends)} |")
    print("\n| Variant | Last iteration | Iterations that resized a kernel |\n|---|---|---|")
    for variant, runs in results.items():
        stops = ", ".join(str(run["checks"][-1]["iteration"]) for run in runs)
        print(f"| {variant} | {stops} | {', '.join(str(len(run['kernel_sizes'][1:])) for run in runs)} |")


def plot_errors(results: Runs, path: Path) -> None:
    figure = Figure(figsize=(12, 3.4), layout="constrained")
    for axes, (measure, title) in zip(figure.subplots(1, len(MEASURES)), MEASURES.items(), strict=True):
        for variant, runs in results.items():
            values = figures(runs, measure)
            (line,) = axes.plot(COMPARED, values.mean(axis=0), marker=".", label=variant)
            axes.fill_between(COMPARED, values.min(axis=0), values.max(axis=0), color=line.get_color(), alpha=0.1)
        axes.set(title=title, xlabel="Iteration", xticks=COMPARED)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, dpi=85)


def plot_kernels(results: Runs, path: Path) -> None:
    adaptive = {variant: runs for variant, runs in results.items() if runs[0]["kernel_sizes"]}
    figure = Figure(figsize=(12, 6.5), layout="constrained")
    for row, (variant, runs) in zip(figure.subplots(len(adaptive), len(SEEDS)), adaptive.items(), strict=True):
        for axes, seed, run in zip(row, SEEDS, runs, strict=True):
            draw_kernel_sizes(axes, run["kernel_sizes"], run["checks"][-1]["iteration"])
            axes.set(title=f"{variant}, seed {seed}", xlim=(0, COMPARED[-1]))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, dpi=85)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--plots", type=Path, default=Path("docs/images"))
    arguments = parser.parse_args()
    results = {
        variant: [json.loads(result_path(arguments.folder, variant, seed).read_bytes()) for seed in SEEDS]
        for variant in VARIANTS
    }
    print_tables(results)
    plot_errors(results, arguments.plots / "paper-cnn-errors.png")
    plot_kernels(results, arguments.plots / "paper-cnn-kernels.png")


if __name__ == "__main__":
    main()
