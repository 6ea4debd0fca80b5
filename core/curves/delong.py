"""DeLong's variance for the differences between AUCs on the same rows."""

from collections.abc import Sequence

import numpy as np

from core.curves.curve import Curve
from core.data import Floats, Integers, Mask, Score

_BLOCK_CELLS = 1_000_000


def placements(score: Score, is_positive: Mask) -> Integers:
    """For each row, twice the number in the other class that it outscores; a tie counts half."""
    order = np.argsort(score.values)
    ranked, members = score.values[order], is_positive[order]
    bounds = np.flatnonzero(np.concatenate([[True], ranked[1:] != ranked[:-1], [True]]))
    positives_below = np.append(0, np.cumsum(members))[bounds]
    negatives_below = bounds - positives_below
    sizes = np.diff(bounds)
    of_negatives = np.repeat(positives_below[:-1] + positives_below[1:], sizes)
    of_positives = np.repeat(negatives_below[:-1] + negatives_below[1:], sizes)
    placed = np.empty(len(ranked), dtype=np.int32)
    placed[order] = np.where(members, of_positives, of_negatives)
    # Only their spread is used, so the other direction needs no more than the other sign.
    return -placed if score.lower_is_positive else placed


def difference_variances(
    placed: Sequence[Integers], members: Mask, first: Integers, second: Integers
) -> Floats:
    """For each pair of models, the part of the variance that one class's rows give."""
    own = np.array([np.compress(members, model) for model in placed])
    size, others = own.shape[1], len(members) - own.shape[1]
    scale: float = size * (size - 1) * (2.0 * others) ** 2
    return _squared_gaps(own, first, second) / scale


def _squared_gaps(placed: Integers, first: Integers, second: Integers) -> Floats:
    """For each pair of rows, the sum of squares of their difference about its mean."""
    models, size = placed.shape
    means = placed.mean(axis=1, keepdims=True)
    products = np.zeros((models, models))
    block = _BLOCK_CELLS // models
    for start in range(0, size, block):
        centred = placed[:, start : start + block] - means
        products += centred @ centred.T
    both = products[first, first] + products[second, second]
    squares: Floats = both - 2 * products[first, second]
    # For models that are nearly the same, that subtraction leaves mostly rounding error.
    for pair in np.flatnonzero(squares <= 1e-6 * both):
        squares[pair] = size * np.var(placed[first[pair]].astype(np.int64) - placed[second[pair]])
    return squares


def influence(curve: Curve, scores: Floats, is_positive: Mask) -> Floats:
    """How much one more copy of each of these rows would add to the curve's AUC."""
    levels = curve.sign * scores
    result = np.empty(len(levels))
    own = levels[is_positive]
    beaten = curve.negatives.searchsorted(own) + curve.negatives.searchsorted(own, "right")
    result[is_positive] = (beaten / (2 * curve.n) - curve.auc) / curve.p
    own = levels[~is_positive]
    beaten = curve.positives.searchsorted(own) + curve.positives.searchsorted(own, "right")
    result[~is_positive] = (1 - beaten / (2 * curve.p) - curve.auc) / curve.n
    return result
