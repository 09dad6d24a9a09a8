"""The diarization error rate, as NIST and pyannote.metrics define it, and missed and false speaker changes."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from asrun.core.spans import timelines_by
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Turn
from asrun.dsp.moments import inside
from asrun.metrics.rate import Rate


@dataclass(frozen=True)
class DiarizationScore:
    """The parts of the diarization error, in seconds, counted once for each active speaker."""

    missed: float
    false_alarm: float
    confusion: float
    total: float

    @property
    def rate(self) -> Rate:
        return Rate(self.missed + self.false_alarm + self.confusion, self.total)


@dataclass(frozen=True)
class ChangeScore:
    """The rates of missed and false speaker changes."""

    missed: Rate
    """Out of the true changes."""
    false: Rate
    """Out of the reported ones."""


def score_diarization(
    reference: Sequence[Turn], hypothesis: Sequence[Turn], *, collar: float, skip_overlap: bool = False
) -> DiarizationScore:
    """The diarization error. `collar` seconds on each side of every reference boundary are not scored."""
    from scipy.optimize import linear_sum_assignment

    boundaries = (edge for turn in reference if turn.duration > 0 for edge in (turn.start, turn.end))
    unscored = Timeline(Span(edge - collar, edge + collar) for edge in boundaries)
    edges = np.unique([edge for span in (*reference, *hypothesis, *unscored) for edge in (span.start, span.end)])
    true, predicted = _activity(reference, edges), _activity(hypothesis, edges)
    true_count, predicted_count = true.sum(axis=0), predicted.sum(axis=0)
    seconds = np.diff(edges) * ~inside(edges[:-1], unscored.spans)
    if skip_overlap:
        seconds *= true_count < 2
    overlap = np.array([predicted[:, row] @ seconds[row] for row in true]).reshape(len(true), len(predicted))
    correct = overlap[linear_sum_assignment(overlap, maximize=True)].sum()
    return DiarizationScore(
        missed=float(seconds @ np.maximum(true_count - predicted_count, 0)),
        false_alarm=float(seconds @ np.maximum(predicted_count - true_count, 0)),
        confusion=max(float(seconds @ np.minimum(true_count, predicted_count) - correct), 0.0),
        total=float(seconds @ true_count),
    )


def _activity(turns: Sequence[Turn], edges: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Whether each speaker is active in each interval between `edges`, shaped (speakers, intervals)."""
    rows = [inside(edges[:-1], talk.spans) for talk in timelines_by((turn.speaker, turn) for turn in turns).values()]
    return np.array(rows, dtype=bool).reshape(len(rows), len(edges[1:]))


def score_changes(reference: Sequence[Turn], hypothesis: Sequence[Turn], *, tolerance: float) -> ChangeScore:
    """Change errors. A reported change is right within `tolerance` seconds of the gap between two true turns."""
    true, unmatched = _changes(reference), sorted(gap.middle for gap in _changes(hypothesis))
    reported = len(unmatched)
    for gap in sorted(true, key=lambda gap: gap.end):
        nearest = bisect_left(unmatched, gap.start - tolerance)
        if nearest < len(unmatched) and unmatched[nearest] <= gap.end + tolerance:
            del unmatched[nearest]
    return ChangeScore(Rate(len(true) - reported + len(unmatched), len(true)), Rate(len(unmatched), reported))


def _changes(turns: Sequence[Turn]) -> list[Span]:
    neighbours = pairwise(sorted(turns, key=lambda turn: turn.start))
    return [Span(*sorted((one.end, other.start))) for one, other in neighbours if one.speaker != other.speaker]
