"""Decisions from probabilities and costs. Rows of a cost matrix are the actual classes."""

import numpy as np

from core.data import Floats, Integers, Mask
from core.metrics.confusion import plain_costs


def cheapest(probabilities: Floats, costs: Floats | None, positive: int) -> Integers:
    """Each row's class of least expected cost; with no costs, its likeliest.

    A tie goes to the positive class, as a score at the threshold does everywhere else.
    """
    count = probabilities.shape[1]
    if count == 2:
        # From the positive's probability alone, so that a threshold on it decides the same.
        share = probabilities[:, positive]
        return np.where(_flagged(share, costs, positive), positive, 1 - positive).astype(np.int16)
    order = np.array([positive, *np.delete(np.arange(count), positive)], dtype=np.int16)
    expected = -probabilities if costs is None else probabilities @ costs
    return np.asarray(order[expected[:, order].argmin(axis=1)])


def _flagged(share: Floats, costs: Floats | None, positive: int) -> Mask:
    if costs is None:
        return np.asarray(share >= 0.5)
    miss = costs[positive, 1 - positive] - costs[positive, positive]
    alarm = costs[1 - positive, positive] - costs[1 - positive, 1 - positive]
    return np.asarray(share * (miss + alarm) >= alarm)


def are_even(costs: Floats) -> bool:
    """Whether every error costs the same more than the right answer, so that none is worse."""
    extra = (costs - np.diag(costs)[:, None])[~np.eye(len(costs), dtype=bool)]
    return bool((extra == extra[0]).all())


def ratio_costs(class_count: int, rare: int, ratio: float) -> Floats:
    """Missing a row of the rare class costs `ratio`, and any other error 1."""
    costs = plain_costs(class_count)
    costs[rare] *= ratio
    return costs


def miss_cost(costs: Floats, positive: int) -> float | None:
    """What a missed positive costs, where one number says it; of two classes, in false alarms."""
    extra = costs - np.diag(costs)[:, None]
    misses = np.delete(extra[positive], positive)
    unit = extra[1 - positive, positive] if len(costs) == 2 else 1
    return float(misses[0] / unit) if unit > 0 and (misses == misses[0]).all() else None


def balancing_ratio(class_counts: Integers, positive: int) -> float:
    """The cost of a miss at which the positive class weighs as much as the largest other."""
    ratio = np.delete(class_counts, positive).max() / max(class_counts[positive], 1)
    return float(f"{ratio:.2g}")
