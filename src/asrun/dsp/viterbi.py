"""Viterbi decoding where staying in a state is free and every switch of state has a cost."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]


def best_path(scores: NDArray[np.floating], switch_costs: NDArray[np.floating] | float) -> Indices:
    """The state at each step that maximises the sum of `scores`, shaped (steps, states), less the switches' costs.

    `switch_costs` is one cost, or the cost of switching on entering each step. A tie stays in its state.
    """
    costs = np.broadcast_to(switch_costs, len(scores))
    best = scores.copy()
    for step in range(1, len(best)):
        best[step] += np.maximum(best[step - 1], best[step - 1].max() - costs[step])
    leaders: Indices = best.argmax(axis=1)
    path = leaders.copy()
    for step in range(len(best) - 2, -1, -1):
        if best[step, path[step + 1]] >= best[step, leaders[step]] - costs[step + 1]:
            path[step] = path[step + 1]
    return path


def two_state_path(margins: NDArray[np.floating], switch_cost: float) -> list[bool]:
    """`best_path` for an off state that scores 0 and an on state that scores `margins`: whether each step is on.

    The path is off before the first step and after the last, and a tie is off. Two states need only the difference of
    their totals, and a loop over that one number is several times faster than one over arrays.
    """
    lead, leads = -switch_cost, []
    for margin in margins.tolist():
        lead = min(max(lead, -switch_cost), switch_cost) + margin
        leads.append(lead)
    on, path = False, []
    for lead in reversed(leads):
        on = lead > (-switch_cost if on else switch_cost)
        path.append(on)
    return path[::-1]
