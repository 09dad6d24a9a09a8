"""The tables and the plot."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from asrun.speakers.bic.changes import AdaptedSpread, own_spread
from asrun.speakers.bic.options import DetectorOptions
from experiments.speaker_changes.bulletins import Bulletin, rates
from experiments.speaker_changes.sweeps import Trial, best, by_bic, by_kl, by_voice, candidates

# Seconds on each side, and the shift. The paper's 10 s window may mean either of the first two.
WINDOWS = [(10, 0.5), (5, 0.5), (2, 0.5), (1, 0.5), (3, 0.25), (2, 0.25), (1, 0.25)]
OWN_THRESHOLDS = np.geomspace(1, 50, 50)
ADAPTED_THRESHOLDS = np.geomspace(0.03, 3, 50)
RELAXED_MDR = 10


def report(bulletins: Sequence[Bulletin], plot: Path) -> None:
    windows = {(w, shift): candidates(bulletins, DetectorOptions(window=w, shift=shift)) for w, shift in WINDOWS}
    _table(
        ["Each side, s", "Shift, s", "λ", "MDR", "FAR"],
        [[*map(str, window), *_cells(best(trials))] for window, trials in windows.items()],
    )
    stages = _stages(min(windows.values(), key=lambda trials: (best(trials).mdr, best(trials).far)))
    default = {bulletin: bulletin.default_changes for bulletin in bulletins}
    stages["Default diarizer"] = [Trial(np.nan, default, *rates(default))]
    stages["Default, then ΔBIC"] = by_bic(default)
    stages["Default, then KL with GMM-UBM"] = by_kl(default, AdaptedSpread, ADAPTED_THRESHOLDS)
    _table(
        ["Stage", "Setting", "MDR", "FAR", f"FAR with MDR up to {RELAXED_MDR}"],
        [[name, *_cells(best(trials)), f"{best(trials, RELAXED_MDR).far:.1f}"] for name, trials in stages.items()],
    )
    _splits(
        bulletins,
        {
            "KL with GMM-UBM": best(stages["KL with GMM-UBM"]),
            f"The same, MDR up to {RELAXED_MDR}": best(stages["KL with GMM-UBM"], RELAXED_MDR),
            "Default diarizer": best(stages["Default diarizer"]),
        },
    )
    _plot({name: stages[name] for name in ("KL", "KL with GMM-UBM")}, plot)


def _stages(first: list[Trial]) -> dict[str, list[Trial]]:
    """Each stage is given what the one before it found at its best."""
    second = by_bic(best(first).detections)
    confirmed = best(second).detections
    adapted = by_kl(confirmed, AdaptedSpread, ADAPTED_THRESHOLDS)
    return {
        "Candidates": first,
        "ΔBIC": second,
        "KL": by_kl(confirmed, own_spread, OWN_THRESHOLDS),
        "KL with GMM-UBM": adapted,
        "KL with GMM-UBM, then the default's vectors": by_voice(best(adapted).detections),
    }


def _splits(bulletins: Sequence[Bulletin], trials: dict[str, Trial]) -> None:
    changes = [change for bulletin in bulletins for change in bulletin.truth]
    rows = []
    for kind in sorted({(change.noisy, change.sexes) for change in changes}, reverse=True):

        def among(change, kind=kind) -> bool:
            return (change.noisy, change.sexes) == kind

        figures = ("{:.1f} / {:.1f}".format(*rates(trial.detections, among)) for trial in trials.values())
        rows.append(["yes" if kind[0] else "no", kind[1], str(sum(map(among, changes))), *figures])
    _table(["Noise or music", "Voices", "Changes", *trials], rows)


def _plot(stages: dict[str, list[Trial]], path: Path) -> None:
    figure = Figure(figsize=(8, 3), layout="constrained")
    for axes, (name, trials) in zip(figure.subplots(1, len(stages), sharey=True), stages.items(), strict=True):
        thresholds = [trial.setting for trial in trials]
        axes.semilogx(thresholds, [trial.far for trial in trials], label="FAR")
        axes.semilogx(thresholds, [trial.mdr for trial in trials], "--", label="MDR")
        axes.axvline(best(trials).setting, color="grey", linewidth=0.8, label="lowest FAR at lowest MDR")
        axes.set(title=name, xlabel="Threshold on D", ylim=(0, 100))
    figure.axes[0].set_ylabel("%")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=100)


def _cells(trial: Trial) -> list[str]:
    return ["" if np.isnan(trial.setting) else f"{trial.setting:.3g}", f"{trial.mdr:.1f}", f"{trial.far:.1f}"]


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(*(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)), sep="\n", end="\n\n")
