"""Grouping pieces of speech by voice, bottom up, in memory that grows only with their number."""

from collections.abc import Callable

import numpy as np

from asrun.core.audio import Floats
from asrun.speakers.embedder import unit
from asrun.speakers.paths import Indices

SAME_VOICE = 0.75
_NOISE_SECONDS = 1.0
"""In this much speech, a vector is half voice and half chance."""
_BATCH = 1000

Affinity = Callable[[Floats, Floats, Floats, int], Floats]
"""From the cosines between one group and all, and every group's length and seconds: how gladly it joins each."""


def _steadiness(seconds: Floats) -> Floats:
    return np.sqrt(1 + _NOISE_SECONDS / np.maximum(seconds, 2))


def steadied(voices: Floats, seconds: Floats) -> Floats:
    """Directions, lengthened so that the product of two of one voice is the same however briefly each was heard."""
    return unit(voices) * _steadiness(seconds)[:, None]


def cluster(voices: Floats, seconds: Floats, fewest: int, most: int) -> Indices:
    """A group, from 0 upward, for each summed vector; with `fewest` to `most` groups, if there are that many rows."""
    alone = np.arange(len(voices))
    # Neighbours in time are grouped first, which spares a long recording most comparisons.
    batches = [slice(first, first + _BATCH) for first in range(0, len(voices), _BATCH)]
    groups = np.concatenate(
        [batch.start + _merged(voices[batch], seconds[batch], alone[batch], _likeness, SAME_VOICE) for batch in batches]
    )
    groups = _merged(voices, seconds, groups, _likeness, SAME_VOICE)
    if (found := groups.max() + 1) > most:
        return _merged(voices, seconds, groups, _fit_kept, -np.inf, most)
    return _merged(voices, seconds, alone, _fit_kept, -np.inf, fewest) if found < fewest else groups


def totals(values: Floats, groups: Indices) -> Floats:
    sums = np.zeros((groups.max() + 1, *values.shape[1:]), np.float32)
    np.add.at(sums, groups, values)
    return sums


def _likeness(cosines: Floats, _: Floats, seconds: Floats, one: int) -> Floats:
    steadiness = _steadiness(seconds)
    return cosines * steadiness * steadiness[one]


def _fit_kept(cosines: Floats, lengths: Floats, _: Floats, one: int) -> Floats:
    """Ward's criterion on the sphere. Held to a count, it gives up the briefest voices rather than join two hosts."""
    joined = np.sqrt(np.maximum(lengths**2 + lengths[one] ** 2 + 2 * cosines * lengths * lengths[one], 0))
    return joined - lengths - lengths[one]


def _merged(
    voices: Floats, seconds: Floats, groups: Indices, affinity: Affinity, bar: float, fewest: int = 1
) -> Indices:
    """Join the closest two groups for as long as their affinity reaches `bar` and more than `fewest` are left."""
    groups = np.unique(groups, return_inverse=True)[1]
    sums, seconds = totals(voices, groups), totals(seconds, groups)
    directions, lengths = unit(sums), np.linalg.norm(sums, axis=1)
    owners, gone = np.arange(len(sums)), np.zeros(len(sums), np.bool_)

    def partner(one: int) -> tuple[int, float]:
        affinities = affinity(directions @ directions[one], lengths, seconds, one)
        affinities[gone] = affinities[one] = -np.inf
        return int(affinities.argmax()), float(affinities.max())

    # A hope may be stale, so it is checked when it comes to the top.
    hopes, left = np.full(len(sums), np.inf), len(sums)
    while left > fewest and hopes[one := int(hopes.argmax())] >= bar:
        other, hopes[one] = partner(one)
        if hopes[one] >= max(hopes.max(), bar):
            sums[one] += sums[other]
            seconds[one] += seconds[other]
            directions[one], lengths[one] = unit(sums[one]), np.linalg.norm(sums[one])
            owners[owners == other], gone[other] = one, True
            hopes[one], hopes[other], left = np.inf, -np.inf, left - 1
    return np.unique(owners, return_inverse=True)[1][groups]
