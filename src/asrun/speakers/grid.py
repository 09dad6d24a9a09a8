"""A window as a row of cells: the short stretches between the moments at which the speaker may change."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from math import inf
from operator import attrgetter

import numpy as np

from asrun.core.audio import Floats
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Word
from asrun.dsp.moments import Times, inside
from asrun.dsp.viterbi import Indices
from asrun.speakers.calibration import EmbedderCalibration
from asrun.speakers.embedder import CHANGE, SOLO, VOICE
from asrun.text.sentences import ends_sentence

_STEP = 0.16


@dataclass(frozen=True)
class ChangeGrid:
    edges: Times
    """Shape (cells + 1,)."""
    embeddings: Floats
    """Shape (cells, dimensions): the sum of each cell's frames."""
    seconds: Floats
    """For how long one person alone speaks in each."""
    costs: Floats
    """Of a change of speaker as each begins."""


def change_grids(
    windows: Sequence[tuple[Span, Floats]], speech: Timeline, words: Sequence[Word], calibration: EmbedderCalibration
) -> Iterator[ChangeGrid]:
    """The grid of each window in turn, from where the last one ended up to where the next window starts."""
    done = -inf
    for (window, frames), (following, _) in pairwise(chain(windows, [(Span(inf, inf), np.empty(0, np.float32))])):
        span = Span(max(window.start, done), min(window.end, following.start))
        if len(frames) and speech.within(span):
            first = bisect_right(words, span.start, key=attrgetter("end"))
            said = words[first : bisect_left(words, span.end, key=attrgetter("start"))]
            if said and span.end < said[-1].end:
                span = Span(span.start, said[-1].end)
            yield _cells(span, window.start, frames, speech.within(span), said, calibration)
            done = span.end


def segment_starts(cells: ChangeGrid) -> Indices:
    """The first cell of each single-speaker segment, by dynamic programming, before any speaker is known.

    It maximises the sum of the norms of the segments' summed embeddings, less the cost of each change.
    """
    totals = np.cumsum(np.pad(cells.embeddings, ((1, 0), (0, 0))), axis=0)
    products = totals @ totals.T
    squares = products.diagonal()
    gains = np.sqrt(np.maximum(squares[:, None] + squares - 2 * products, 0))[:, :-1] - cells.costs
    best, before = np.zeros(len(totals)), np.zeros(len(totals), np.intp)
    for end in range(1, len(totals)):
        scores = best[:end] + gains[end, :end]
        before[end] = start = scores.argmax()
        best[end] = scores[start]
    starts = [before[-1]]
    while starts[-1]:
        starts.append(before[starts[-1]])
    return np.array(starts[::-1])


def _cells(
    span: Span, origin: float, frames: Floats, speech: Timeline, words: Sequence[Word], calibration: EmbedderCalibration
) -> ChangeGrid:
    moments = origin + calibration.frame_seconds * (np.arange(len(frames)) + 0.5)
    spoken_frames = frames * inside(moments, speech.spans)[:, None]
    totals = np.cumsum(np.pad(spoken_frames, ((1, 0), (0, 0))), axis=0)

    grid = np.arange(span.start + _STEP, span.end - _STEP / 2, _STEP)
    starts = [word.start for word in words if word.start > span.start]
    edges = np.unique([span.start, *grid[~inside(grid, words)], *starts, span.end])
    places = np.searchsorted(moments, edges)
    sums = np.diff(totals[places], axis=0)

    change = np.pad(frames[:, CHANGE], (1, 2), mode="edge")
    log_odds = np.max([change[places[:-1] + shift] for shift in range(3)], axis=0)
    if words:
        finished = np.array([True, *(ends_sentence(word.word) for word in words)])
        spoken = np.searchsorted([word.start for word in words], edges[:-1])
        log_odds += np.where(finished[spoken], calibration.sentence_log_odds, -calibration.sentence_log_odds)
    # The cost never stops falling, so that the likeliest moment in a pause wins.
    costs = np.maximum(
        calibration.change_cost - calibration.change_cost_per_log_odds * log_odds,
        calibration.least_change_cost - 0.005 * log_odds,
    )
    return ChangeGrid(edges, sums[:, VOICE], sums[:, SOLO] * calibration.frame_seconds, costs)
