"""The diarizer that needs no model: detect changes, cluster the segments by ΔBIC, then resegment by Viterbi."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Sequence
from operator import attrgetter

import numpy as np

from asrun.core.audio import Audio, Floats
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Turn, Word
from asrun.dsp.mfcc import FRAME_SECONDS
from asrun.dsp.moments import inside
from asrun.dsp.viterbi import Indices, best_path
from asrun.speakers.bic.blocks import FeatureBlock, blocks_of, features
from asrun.speakers.bic.changes import detect_changes
from asrun.speakers.bic.clustering import agglomerate, difference, likelihood_loss
from asrun.speakers.bic.gaussian import Array, log_likelihoods, moments_of
from asrun.speakers.bic.options import DetectorOptions
from asrun.speakers.diarizer import labelled, spoken_turns
from asrun.speakers.options import SpeakerOptions

_STEP_FRAMES = 10
_PAUSE_FRAMES = 25
_CHANGE_COST = 120.0
"""In nats. It is large because neighbouring frames are far from independent."""

Segments = tuple[list[int], Indices]
"""A block's changes, and the speaker of each stretch between them."""


class BicDiarizer:
    """Diarization by the Bayesian information criterion, on MFCCs."""

    def __init__(self, options: SpeakerOptions, detector: DetectorOptions | None = None) -> None:
        self._fewest, self._most = options.count
        self._detector = detector or DetectorOptions()

    def embed(self, audio: Audio) -> Floats:
        return features(audio)

    def diarize(
        self, windows: Sequence[tuple[Span, Floats]], speech: Timeline, words: Sequence[Word]
    ) -> tuple[Turn, ...]:
        clusters, segments = self._cluster(blocks_of(windows, speech))
        refined, plain = [], []
        for block, (changes, speakers) in zip(blocks_of(windows, speech), segments, strict=True):
            starts, edges = _cells(block, words)
            present = np.unique(speakers)
            scores = np.add.reduceat(log_likelihoods(block.timbre, clusters[present]) * block.loud[:, None], starts)
            path = best_path(scores.astype(np.float32), _costs(block)[starts].astype(np.float32))
            refined += _stretches(edges, present[path])
            plain += _stretches(edges, speakers[np.searchsorted(changes, starts, "right")])
        # Resegmentation can leave a speaker with nothing, and the user may have asked for that speaker.
        enough = len({speaker for _, speaker in refined}) >= self._fewest
        return labelled(spoken_turns(refined if enough else plain, speech))

    def _cluster(self, blocks: Iterator[FeatureBlock]) -> tuple[Array, list[Segments]]:
        """Each speaker's moments, and each block's segments. A block's clusters merge with earlier blocks'."""
        clusters, segments = np.empty(0), list[Segments]()
        for block in blocks:
            changes = _at_least(detect_changes(block.frames, self._detector), len(block.frames), self._fewest)
            local, speakers = agglomerate(_moments(block, changes), difference, fewest=self._fewest)
            known = len(clusters)
            segments.append((changes, speakers + known))
            settled = known if known > self._fewest else 0
            clusters, labels = agglomerate(
                np.stack([*clusters, *local]), difference, fewest=self._fewest, settled=settled
            )
            segments = _relabelled(segments, labels)
        if len(clusters) > self._most:
            clusters, labels = agglomerate(clusters, likelihood_loss, fewest=self._most, below=np.inf)
            segments = _relabelled(segments, labels)
        return clusters, segments


def _moments(block: FeatureBlock, changes: Sequence[int]) -> Array:
    # Quiet frames count for a little, so that no segment is empty.
    weights = np.split(np.where(block.loud, 1, 0.02)[None], changes, axis=1)
    return np.concatenate(list(map(moments_of, np.split(block.timbre, changes), weights)))


def _relabelled(segments: Sequence[Segments], labels: Indices) -> list[Segments]:
    return [(changes, labels[speakers]) for changes, speakers in segments]


def _at_least(changes: list[int], length: int, segments: int) -> list[int]:
    """Halve the longest segment until there are enough, or none lasts a second."""
    while len(changes) + 1 < segments:
        lengths = np.diff(edges := [0, *changes, length])
        if lengths.max() * FRAME_SECONDS < 1:
            break
        insort(changes, edges[lengths.argmax()] + int(lengths.max()) // 2)
    return changes


def _cells(block: FeatureBlock, words: Sequence[Word]) -> tuple[Indices, Array]:
    """The first frame of each stretch within which the speaker cannot change, and the times of their edges."""
    first = bisect_right(words, block.times[0], key=attrgetter("end"))
    nearby = words[first : bisect_left(words, block.times[-1], key=attrgetter("start"))]
    resumptions = block.times[1:][np.diff(block.times) > 1.5 * FRAME_SECONDS] - FRAME_SECONDS
    grid = np.concatenate([block.times[::_STEP_FRAMES], resumptions])
    moments = np.unique(
        [block.times[0] - FRAME_SECONDS, *grid[~inside(grid, nearby)], *(word.start for word in nearby)]
    )
    starts, places = np.unique(np.searchsorted(block.times, moments), return_index=True)
    end = max([block.times[-1] + FRAME_SECONDS, *(word.end for word in nearby[-1:])])
    return starts, np.append(moments[places], end)


def _costs(block: FeatureBlock) -> Array:
    """The cost of a change at each frame, in nats: lowest in the middle of a pause."""
    busy = np.convolve(block.loud, np.ones(2 * _PAUSE_FRAMES + 1) / (2 * _PAUSE_FRAMES + 1))
    return _CHANGE_COST * (1 + busy[_PAUSE_FRAMES:-_PAUSE_FRAMES])


def _stretches(edges: Array, speakers: Indices) -> list[tuple[Span, int]]:
    starts = np.flatnonzero(np.diff(speakers, prepend=-1))
    spans = map(Span, edges[starts].tolist(), edges[[*starts[1:], -1]].tolist())
    return list(zip(spans, speakers[starts].tolist(), strict=True))
