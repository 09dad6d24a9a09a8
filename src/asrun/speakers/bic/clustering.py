"""Bottom-up clustering of segments by ΔBIC (Chen and Gopalakrishnan, 1998)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from asrun.speakers.bic.gaussian import Array, count, delta_bic

Indices = NDArray[np.intp]
Distance = Callable[[Array, Array], Array]

_PENALTY = 1.95
_ENOUGH_FRAMES = 1500


def difference(x: Array, y: Array) -> Array:
    """ΔBIC, with no cluster counting for more than so many frames.

    The plain criterion grows with N but its penalty only with log N, so in a long programme it splits every voice.
    """
    x, y = (side * np.minimum(_ENOUGH_FRAMES / count(side), 1)[..., None, None] for side in (x, y))
    return delta_bic(x, y, _PENALTY)


def fit_lost(x: Array, y: Array) -> Array:
    """The likelihood that joining costs. Held to a count, this gives up the briefest voices first."""
    return delta_bic(x, y, 0)


def agglomerate(
    moments: Array, distance: Distance, *, fewest: int, below: float = 0.0, settled: int = 0
) -> tuple[Array, Indices]:
    """Join the closest pair while it is closer than `below` and more than `fewest` clusters are left.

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
