"""Grouping segments of speech by voice, bottom up, in memory that grows only with their number.

Two groups are compared by the mean cosine over all pairs of their segments. Unlike the cosine of their centres, that
does not grow with a group's size, so one threshold holds for a sound bite and for a presenter of many sessions.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asrun.core.audio import Floats
from asrun.dsp.viterbi import Indices
from asrun.speakers.calibration import EmbedderCalibration
from asrun.speakers.embedder import unit

_LEAST_LOG_ODDS = (2.0, 4.0), (-0.1, 0.35)
"""For a merge, by the smaller group's seconds. Two labels for one person take a click to mend, but one label for two
misquotes someone, once there is enough to quote."""
_BATCH = 1000
_SAMPLE = 300
_HALF_WEIGHT_SECONDS = 2.5
"""Beyond a few seconds, a segment's embedding varies more with its session than with its length."""
_BACKGROUND_QUANTILE, _USUAL_BACKGROUND, _BACKGROUND_RANGE = 0.25, 0.15, (0.1, 0.3)

# The columns of a group's statistics, each of which is the sum over its segments.
_VOICE, _WEIGHT, _NOISE, _LENGTH, _SECONDS = slice(-4), -4, -3, -2, -1


@dataclass(frozen=True)
class Segments:
    """Stretches of one voice each, in order of time."""

    embeddings: Floats
    """Shape (segments, dimensions): the sum of each one's frames."""
    seconds: Floats

    def __getitem__(self, chosen: slice | Indices | NDArray[np.bool_]) -> "Segments":
        return Segments(self.embeddings[chosen], self.seconds[chosen])

    def __len__(self) -> int:
        return len(self.seconds)

    def statistics(self) -> Floats:
        """A row for each segment. The sum of some rows describes their group."""
        weights = (self.seconds + 1e-3) / (self.seconds + _HALF_WEIGHT_SECONDS)
        lengths = np.linalg.norm(self.embeddings, axis=1) + 1e-6
        columns = weights, weights / (1 + self.seconds), lengths, self.seconds + 1e-3
        return np.column_stack([unit(self.embeddings) * weights[:, None], *columns])


class Scorer:
    """The log-odds that two groups of one recording's segments are one person: a logistic regression."""

    def __init__(self, segments: Segments, calibration: EmbedderCalibration) -> None:
        self._weights = np.array(calibration.same_speaker, np.float32)
        self._usual_length = np.median(np.linalg.norm(segments.embeddings, axis=1) / (segments.seconds + 1e-3)) + 1e-6
        # People who share a language and a studio are all more alike, and the least alike pairs show by how much.
        sample = unit(segments.embeddings[:: len(segments) // _SAMPLE + 1])
        cosines = (sample @ sample.T)[np.triu_indices(len(sample), 1)]
        background = np.quantile([*cosines, *[_USUAL_BACKGROUND] * 3], _BACKGROUND_QUANTILE)
        self._background = np.clip(background, *_BACKGROUND_RANGE)

    def terms(self, one: Floats, others: Floats) -> Floats:
        """Shape (others, terms), from the statistics of groups, in the order of `SameSpeakerWeights`."""
        cosine = others[:, _VOICE] @ one[_VOICE] / (others[:, _WEIGHT] * one[_WEIGHT])
        brevity = others[:, _NOISE] / others[:, _WEIGHT] + one[_NOISE] / one[_WEIGHT]
        clarity = np.minimum(others[:, _LENGTH] / others[:, _SECONDS], one[_LENGTH] / one[_SECONDS])
        clarity = np.log(np.clip(clarity / self._usual_length, 0.4, 1.5))
        return np.column_stack(np.broadcast_arrays(1, cosine, brevity, clarity, self._background))

    def log_odds(self, one: Floats, others: Floats) -> Floats:
        return self.terms(one, others) @ self._weights


def cluster(segments: Segments, calibration: EmbedderCalibration) -> Indices:
    """A group, from 0 upward, for each segment."""
    scorer, statistics, groups = Scorer(segments, calibration), segments.statistics(), np.arange(len(segments))

    def margin(one: Floats, others: Floats) -> Floats:
        least = np.interp(np.minimum(others[:, _SECONDS], one[_SECONDS]), *_LEAST_LOG_ODDS)
        scores: Floats = scorer.log_odds(one, others) - least
        return scores

    # Neighbours in time are grouped first, which spares a long recording most comparisons.
    for first in range(0, len(segments), _BATCH):
        batch = slice(first, first + _BATCH)
        groups[batch] = first + _merged(statistics[batch], groups[batch], margin, 0, 1)
    return _merged(statistics, groups, margin, 0, 1)


def to_count(segments: Segments, groups: Indices, fewest: int, most: int) -> Indices:
    """The groups, from 0 upward, brought to between `fewest` and `most` if there are that many segments."""
    found, groups = np.unique(groups, return_inverse=True)
    if len(found) > most:
        return _merged(segments.embeddings, groups, _fit_kept, -np.inf, most)
    if len(found) < fewest:
        return _merged(segments.embeddings, np.arange(len(groups)), _fit_kept, -np.inf, fewest)
    return groups


def affinities(segments: Segments, groups: Indices, calibration: EmbedderCalibration) -> tuple[Floats, Floats]:
    """For each segment, the log-odds of its being the rest of its group, or infinity, and the likeliest other group."""
    scorer, statistics = Scorer(segments, calibration), segments.statistics()
    sums, sizes = totals(statistics, groups), np.bincount(groups)
    own, rival = np.full((2, len(segments)), np.inf, np.float32)
    for index, (row, group) in enumerate(zip(statistics, groups, strict=True)):
        rival[index] = np.delete(scorer.log_odds(row, sums), group).max(initial=-np.inf)
        if sizes[group] > 1:
            own[index] = scorer.log_odds(row, sums[group, None] - row)[0]
    return own, rival


def totals(values: Floats, groups: Indices) -> Floats:
    sums = np.zeros((groups.max() + 1, *values.shape[1:]), np.float32)
    np.add.at(sums, groups, values)
    return sums


def _fit_kept(one: Floats, others: Floats) -> Floats:
    """Ward's criterion on the sphere. Held to a count, it gives up brief voices rather than join two hosts."""
    kept: Floats = np.linalg.norm(others + one, axis=1) - np.linalg.norm(others, axis=1) - np.linalg.norm(one)
    return kept


def _merged(
    rows: Floats, groups: Indices, affinity: Callable[[Floats, Floats], Floats], least: float, fewest: int
) -> Indices:
    """Join the closest two groups for as long as their affinity reaches `least` and more than `fewest` are left."""
    groups = np.unique(groups, return_inverse=True)[1]
    sums = totals(rows, groups)
    # Each group's best affinity may be stale, so it is checked when it comes to the top.
    bounds, left = np.full(len(sums), np.inf), len(sums)
    while left > fewest and bounds[one := int(bounds.argmax())] >= least:
        scores = np.where(np.isneginf(bounds), -np.inf, affinity(sums[one], sums))
        scores[one] = -np.inf
        bounds[one] = scores[other := int(scores.argmax())]
        if bounds[one] >= max(bounds.max(), least):
            sums[one] += sums[other]
            groups[groups == other] = one
            bounds[one], bounds[other], left = np.inf, -np.inf, left - 1
    return np.unique(groups, return_inverse=True)[1]
