"""Grouping the speakers of many recordings by voice, one at a time, so that a new recording regroups nothing."""

import numpy as np

from asrun.core.audio import Floats
from asrun.speakers.calibration import EmbedderCalibration
from asrun.speakers.embedder import unit
from asrun.speakers.naming import noise_correction

_MARGIN = 0.1
"""An archive has far more strangers than a voice store has people, so more of them are alike by chance."""
_COHORT_SIZE, _USUAL_COHORT_SCORE, _COHORT_WEIGHT = 5, 0.5, 0.5
_MOST_RAISE = 0.1
"""Without a bound, the parts of one person's split group would keep each other apart."""


def least_similarity(calibration: EmbedderCalibration) -> float:
    """The least similarity at which speakers of two recordings can count as one person."""
    return calibration.same_person + _MARGIN


def comparable(embedding: Floats, seconds: float, calibration: EmbedderCalibration) -> Floats:
    """The vector whose product with another is their cosine, corrected for the noise in both."""
    return (unit(embedding) * noise_correction(np.array(seconds), calibration)).astype(np.float32)


class Groups:
    """Average linkage: groups are compared by the mean similarity of their pairs. A group's number is its row."""

    def __init__(self, dimensions: int) -> None:
        self._sums, self._sizes = np.zeros((1, dimensions), np.float32), np.zeros(1, np.float32)

    def put(self, vector: Floats, group: int) -> None:
        if (missing := group + 1 - len(self._sizes)) > 0:
            more = max(missing, len(self._sizes) // 4)
            self._sums, self._sizes = np.pad(self._sums, ((0, more), (0, 0))), np.pad(self._sizes, (0, more))
        self._sums[group] += vector
        self._sizes[group] += 1

    def remove(self, vector: Floats, group: int) -> None:
        self._sizes[group] -= 1
        self._sums[group] = self._sums[group] - vector if self._sizes[group] else 0

    def add(self, vector: Floats, least: float) -> tuple[int, list[int]]:
        """Put a voice in the nearest group, or a new one. Returns that, and the groups that have now merged into it."""
        if (group := self._nearest(vector, least)) is None:
            group = int(self._sizes.argmin()) if self._sizes.min() == 0 else len(self._sizes)
            self.put(vector, group)
            return group, []
        self.put(vector, group)
        merged = []
        while (other := self._nearest(self._sums[group] / self._sizes[group], least, group)) is not None:
            for values in (self._sums, self._sizes):
                values[group] += values[other]
                values[other] = 0
            merged.append(other)
        return group, merged

    def threshold(self, vector: Floats, least: float) -> float:
        """The least similarity at which this voice matches a person."""
        return _threshold(least, self._similarities(vector))

    def _nearest(self, mean: Floats, least: float, but: int | None = None) -> int | None:
        similarities = self._similarities(mean)
        if but is not None:
            similarities[but] = 0
        return int(similarities.argmax()) if similarities.max() >= _threshold(least, similarities) else None

    def _similarities(self, mean: Floats) -> Floats:
        similarities: Floats = self._sums @ mean / np.maximum(self._sizes, 1)
        return similarities


def _threshold(least: float, similarities: Floats) -> float:
    """`least`, raised for a voice that is like many groups, as in one room. This is cohort score normalisation."""
    nearest = np.partition(np.pad(similarities, (0, _COHORT_SIZE)), -_COHORT_SIZE - 1)[-_COHORT_SIZE - 1 :]
    cohort = (nearest.sum() - nearest.max()) / _COHORT_SIZE
    return least + float(np.clip(_COHORT_WEIGHT * (cohort - _USUAL_COHORT_SCORE), 0, _MOST_RAISE))
