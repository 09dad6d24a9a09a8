"""The segments whose speaker is in doubt: embedding them again, and marking those that stay so."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from asrun.core.audio import Floats
from asrun.core.time import Span
from asrun.dsp.viterbi import Indices
from asrun.speakers.calibration import EmbedderCalibration
from asrun.speakers.clustering import Segments, affinities, cluster
from asrun.speakers.embedder import VOICE, unit

# In log-odds.
_DOUBTFUL, _UNSURE = 1.5, 1.5
# These bound the time that it takes. The encoder's lower layers cost two fifths of recognising the same sound.
_EXCERPT_SECONDS, _LEAST_BUDGET_SECONDS, _BUDGET_SHARE = 5.0, 45.0, 0.15


def embedded_again(
    segments: Segments,
    spans: Sequence[Span],
    calibration: EmbedderCalibration,
    embed: Callable[[Sequence[Span]], Iterable[Floats]],
) -> Segments:
    """The segments, the most doubtful of them averaged with an embedding of their own sound alone.

    Within a window, the features' normalisation and the encoder's attention blend each voice with its neighbours.
    """
    own, rival = affinities(segments, cluster(segments, calibration), calibration)
    margins = np.minimum(own, -rival)
    doubtful = np.argsort(margins, kind="stable")[: np.sum(margins < _DOUBTFUL)]
    excerpts = [Span(s.middle, s.middle).padded(_EXCERPT_SECONDS / 2).within(s) for s in (spans[i] for i in doubtful)]
    budget = max(_LEAST_BUDGET_SECONDS, _BUDGET_SHARE * float(segments.seconds.sum()))
    count = int(np.sum(np.cumsum([excerpt.duration for excerpt in excerpts]) <= budget))
    embeddings = segments.embeddings.copy()
    for index, frames in zip(doubtful[:count], embed(excerpts[:count]), strict=True):
        direction = unit(unit(embeddings[index]) + unit(frames[:, VOICE].sum(axis=0)))
        embeddings[index] = direction * np.linalg.norm(embeddings[index])
    return Segments(embeddings, segments.seconds)


def unsure(segments: Segments, groups: Indices, calibration: EmbedderCalibration) -> NDArray[np.bool_]:
    """Which segments may have the wrong speaker. One that is alone in its group is given to nobody else."""
    own, rival = affinities(segments, groups, calibration)
    return own - np.maximum(rival, 0) < _UNSURE
