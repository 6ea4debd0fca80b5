"""DeLong's variance for the differences between AUCs on the same rows."""

from collections.abc import Sequence

import numpy as np

from core.curves.curve import Curve
from core.data import Floats, Integers, Mask, Score
from core.errors import Progress, no_progress

_BLOCK_CELLS = 1_000_000


def placements(score: Score, is_positive: Mask, progress: Progress = no_progress) -> Integers:
    """For each row, twice the number in the other class that it outscores; a tie counts half."""
    rows, ranked = [], []
    for members in (is_positive, ~is_positive):
        progress("DeLong's test", None)
        own = np.flatnonzero(members)
        values = score.values[own]
        order = np.argsort(values)
        rows.append(own[order])
        ranked.append(values[order])
    placed = np.empty(len(is_positive), dtype=np.int32)
    for side in (0, 1):
        progress("DeLong's test", None)
        placed[rows[side]] = _twice_beaten(ranked[side], ranked[1 - side])
    # Only their spread is used, so the other direction needs no more than the other sign.
    return -placed if score.lower_is_positive else placed


def _twice_beaten(levels: Floats, rising: Floats) -> Integers:
    """For each level, twice the number of `rising` that are below it, plus those that tie."""
    below = rising.searchsorted(levels)
    tied = np.flatnonzero(rising.take(below, mode="clip") == levels)
    twice = 2 * below
    twice[tied] = below[tied] + rising.searchsorted(levels[tied], "right")
    return twice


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
    beaten = _twice_beaten(levels[is_positive], curve.negatives)
    result[is_positive] = (beaten / (2 * curve.n) - curve.auc) / curve.p
    beaten = _twice_beaten(levels[~is_positive], curve.positives)
    result[~is_positive] = (1 - beaten / (2 * curve.p) - curve.auc) / curve.n
    return result
