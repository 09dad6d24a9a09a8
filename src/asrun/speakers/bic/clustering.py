"""Agglomerative clustering of segments by ΔBIC (Chen and Gopalakrishnan, 1998)."""

from collections.abc import Callable

import numpy as np

from asrun.dsp.viterbi import Indices
from asrun.speakers.bic.gaussian import Array, count, delta_bic

Distance = Callable[[Array, Array], Array]

_PENALTY = 1.95
_MOST_FRAMES = 1500


def difference(x: Array, y: Array) -> Array:
    """ΔBIC, with each cluster's frame count capped.

    The plain criterion grows with N but its penalty only with log N, so in a long programme it splits every voice.
    """
    x, y = (side * np.minimum(_MOST_FRAMES / count(side), 1)[..., None, None] for side in (x, y))
    return delta_bic(x, y, _PENALTY)


def likelihood_loss(x: Array, y: Array) -> Array:
    """The log-likelihood lost by merging. With a fixed speaker count, this merges the briefest speakers first."""
    return delta_bic(x, y, 0)


def agglomerate(
    moments: Array, distance: Distance, *, fewest: int, below: float = 0.0, settled: int = 0
) -> tuple[Array, Indices]:
    """Merge the closest pair while it is closer than `below` and more than `fewest` clusters are left.

    The first `settled` rows are known to be apart. Returns each cluster's moments, and each row's cluster.
    """
    moments, owners = moments.copy(), np.arange(len(moments))
    distances = np.full((len(moments), len(moments)), np.inf, np.float32)
    for row in range(max(settled, 1), len(moments)):
        distances[row, :row] = distances[:row, row] = distance(moments[row], moments[:row])
    for _ in range(len(moments) - fewest):
        kept, gone = sorted(divmod(int(distances.argmin()), len(moments)))
        if distances[kept, gone] >= below:
            break
        moments[kept] += moments[gone]
        owners[owners == gone] = kept
        others = np.setdiff1d(owners, kept)
        distances[gone] = distances[:, gone] = np.inf
        distances[kept, others] = distances[others, kept] = distance(moments[kept], moments[others])
    clusters, labels = np.unique(owners, return_inverse=True)
    return moments[clusters], labels
