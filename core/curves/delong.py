"""DeLong's variance for the difference between two AUCs on the same rows."""

import numpy as np

from core.data import Floats, Mask, Score


def placements(score: Score, is_positive: Mask) -> Floats:
    """For each row, the share of the other class that it is ranked correctly against."""
    order = np.argsort(score.values)
    ranked, members = score.values[order], is_positive[order]
    is_first = np.append(True, ranked[1:] != ranked[:-1])
    bounds = np.append(np.flatnonzero(is_first), len(ranked))
    positives_below = np.append(0, np.cumsum(members))[bounds]
    negatives_below = bounds - positives_below
    of_positives = (negatives_below[:-1] + negatives_below[1:]) / (2 * negatives_below[-1])
    of_negatives = 1 - (positives_below[:-1] + positives_below[1:]) / (2 * positives_below[-1])
    group = np.cumsum(is_first) - 1
    result = np.empty(len(ranked))
    result[order] = np.where(members, of_positives[group], of_negatives[group])
    return 1 - result if score.lower_is_positive else result


def variance_of_difference(first: Floats, second: Floats, is_positive: Mask) -> float | None:
    """From two models' placements."""
    difference = first - second
    sides = [np.compress(members, difference) for members in (is_positive, ~is_positive)]
    if min(map(len, sides)) < 2:
        return None
    return sum(float(side.var(ddof=1)) / len(side) for side in sides)
