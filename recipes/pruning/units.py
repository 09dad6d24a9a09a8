"""Choosing the feed-forward units to keep, from their activations."""

import numpy as np

UNITS_IN_A_BLOCK = 16


def unit_statistics(units: np.ndarray, residual: np.ndarray) -> dict:
    """Of one window, whose activations are shaped (frames, width). A few frames dwarf the rest, hence the medians."""
    return {
        "residual": np.median(np.square(residual - np.median(residual[::8], axis=0)).sum(axis=1)),
        "unit_mean": units.mean(axis=0),
        "unit_square": np.square(units).mean(axis=0),
        "unit_peak": units.max(axis=0),
    }


def all_but(least: np.ndarray, count: int) -> np.ndarray:
    """Which of `count` units are kept, once as many whole blocks as the `least` fill are left out, from the first."""
    return ~np.isin(np.arange(count), least[: len(least) - len(least) % UNITS_IN_A_BLOCK])


def prune_units(windows: list[dict], weight: np.ndarray, error: float, peak: float) -> tuple[np.ndarray, np.ndarray]:
    """Which units to keep, and the mean output of the others. `weight` is the layer that follows them.

    A unit is kept if its output varies by more than the energy `error`, or reaches the energy `peak` in any frame.
    """
    mean, square, highest = (np.array([w[name] for w in windows]) for name in ("unit_mean", "unit_square", "unit_peak"))
    mean, reach = mean.mean(axis=0), np.square(weight).sum(axis=0)
    errors = np.where(highest.max(axis=0) ** 2 * reach > peak, np.inf, (square.mean(axis=0) - mean**2) * reach)
    kept = all_but(np.argsort(errors)[: np.sum(errors < error)], len(errors))
    return kept, (weight @ (mean * ~kept)).astype(np.float16)
