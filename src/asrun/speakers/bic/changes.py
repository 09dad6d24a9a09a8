"""The three stages of Cho, Lee and Lee (2016), "The study on the verification of speaker change using GMM-UBM based
KL distance". Its formulas are our interpretation; see docs/methods/paper-speaker-changes.md.

`frames` is (n, features), 10 ms apart. A change is the index of the first frame after it; changes come in order.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from asrun.dsp.mfcc import FRAME_SECONDS
from asrun.speakers.bic.gaussian import Array, count, covariance, delta_bic, divergence, moments_of
from asrun.speakers.bic.mixture import Mixture, expanded, train
from asrun.speakers.bic.options import DetectorOptions

EM_STEPS = 2
_WINDOWS_AT_ONCE = 16  # Few enough to stay in the processor's cache.
_MOST_TRAINING_FRAMES = 12_000

Spread = Callable[[int, int], Array]
"""Returns the covariance C of the frames between two changes."""


@dataclass(frozen=True)
class Dissimilarity:
    """The dissimilarity between the windows on either side of each shift."""

    points: NDArray[np.intp]
    """The frame at each shift."""
    gains: Array
    """L₁ − L₀ there."""
    complexity: float
    """½·ΔK·log N."""


def detect_changes(frames: Array, options: DetectorOptions) -> list[int]:
    """The speaker changes after all three stages, in the form that the paper proposes."""
    changes = confirm_by_bic(frames, find_candidates(frames, options), options.bic_penalty)
    return verify_by_kl(changes, len(frames), AdaptedSpread(frames, options), options.threshold)


def find_candidates(frames: Array, options: DetectorOptions) -> list[int]:
    """Stage 1: the candidate changes, from comparing the windows X and Y on either side of each shift."""
    return peaks(dissimilarity(frames, options), options.candidate_penalty)


def peaks(curve: Dissimilarity, penalty: float) -> list[int]:
    """The positive local maxima of d = L₁ − L₀ − (λ/2)·ΔK·log N."""
    d = curve.gains - penalty * curve.complexity
    fenced = np.pad(d, 1, constant_values=-np.inf)
    return [int(point) for point in curve.points[(d > 0) & (d > fenced[:-2]) & (d >= fenced[2:])]]


def dissimilarity(frames: Array, options: DetectorOptions) -> Dissimilarity:
    """The log-likelihood gain of modelling X and Y with two mixtures instead of one.

    The mixture of Z = X ∪ Y is initialised from the whole programme's, and those of X and Y from Z's.
    """
    width, shift = round(options.window / FRAME_SECONDS), round(options.shift / FRAME_SECONDS)
    points = np.arange(width, len(frames) - width + 1, shift)
    if not len(points):
        return Dissimilarity(points, np.empty(0), 0.0)
    programme = train_background(frames, options.components)
    windows = sliding_window_view(expanded(frames), 2 * width, axis=0)[::shift].mT
    gains = []
    for first in range(0, len(points), _WINDOWS_AT_ONCE):
        z = windows[first : first + _WINDOWS_AT_ONCE]
        together = programme.refitted(z, EM_STEPS)
        apart = sum(together.refitted(side, EM_STEPS).e_step(side)[0] for side in (z[:, :width], z[:, width:]))
        gains.append(apart - together.refitted(z, EM_STEPS).e_step(z)[0])
    return Dissimilarity(points, np.concatenate(gains), programme.parameters / 2 * np.log(2 * width))


def confirm_by_bic(frames: Array, candidates: Sequence[int], penalty: float) -> list[int]:
    """Stage 2: the candidates whose ΔBIC is positive, with X and Y running to the neighbouring candidates."""
    segments = np.stack([moments_of(segment) for segment in np.split(frames, candidates)])
    values = delta_bic(segments[:-1], segments[1:], penalty)
    return [candidate for candidate, value in zip(candidates, values, strict=True) if value > 0]


def verify_by_kl(changes: Sequence[int], length: int, spread: Spread, threshold: float) -> list[int]:
    """Stage 3: the changes across which the covariances diverge by more than `threshold`.

    A rejected change's segment joins X before the next test. `length` is the number of frames.
    """
    kept = [0]
    for change, following in pairwise([*changes, length]):
        if divergence(spread(kept[-1], change), spread(change, following)) > threshold:
            kept.append(change)
    return kept[1:]


def own_spread(frames: Array, options: DetectorOptions) -> Spread:
    """Covariances without a background model: the average over the components of a GMM fitted to the segment."""

    def spread(first: int, last: int) -> Array:
        segment = frames[first:last]
        moments = moments_of(segment, train_background(segment, options.components).e_step(expanded(segment))[1])
        average: Array = np.average(covariance(moments), axis=0, weights=count(moments))
        return average

    return spread


class AdaptedSpread:
    """Covariances from a universal background model, trained on the programme and MAP-adapted to each segment.

    Means and covariances adapt (Reynolds, Quatieri and Dunn, 2000), which amounts to adding `relevance` frames' worth
    of the background's moments to each component. The weights stay, so that what was said counts for less.
    """

    def __init__(self, frames: Array, options: DetectorOptions) -> None:
        self._frames = frames
        self._responsibilities = train_background(frames, options.background_components).e_step(expanded(frames))[1]
        whole = moments_of(frames, self._responsibilities)
        self._weights = count(whole)
        self._prior = options.relevance * whole / np.maximum(whole[:, :1, :1], 1e-9)
        self._ends: dict[int, tuple[int, Array]] = {}

    def __call__(self, first: int, last: int) -> Array:
        average: Array = np.average(covariance(self._sums(first, last) + self._prior), axis=0, weights=self._weights)
        return average

    def _sums(self, first: int, last: int) -> Array:
        """A segment's moments, kept as running sums so that one which only grows is never summed again."""
        reached, sums = self._ends.get(first, (first, np.zeros_like(self._prior)))
        if reached > last:
            reached, sums = first, np.zeros_like(self._prior)
        sums = sums + moments_of(self._frames[reached:last], self._responsibilities[:, reached:last])
        self._ends[first] = last, sums
        return sums


def train_background(frames: Array, components: int) -> Mixture:
    """A GMM of all the frames, or of an even sample of them where they are many."""
    return train(expanded(frames[:: len(frames) // _MOST_TRAINING_FRAMES + 1]), components)
