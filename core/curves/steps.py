"""The corners of a ROC curve, and the areas and rates that come from them.

Every method works along the last axis, so that one call serves a curve or all its resamples.
"""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from core.data import Floats

Counts = NDArray[Any]
Amount = TypeVar("Amount", float, Floats)


def crossing(first: Amount, above: Amount, second: Amount, below: Amount) -> Amount:
    """Between two values, where a line `above` 0 at one and `below` it at the other meets 0."""
    return (first * below + second * above) / (above + below)


def _dot(left: Counts, right: Counts) -> Counts:
    return np.asarray(np.einsum("...i,...i->...", left, right))


@dataclass(frozen=True, eq=False)
class Steps:
    """One entry for each level at which there are positives, lowest first."""

    levels: Floats
    size: Counts  # positives at this very level
    tp: Counts  # positives at or above it
    fp: Counts  # negatives at or above it
    fp_above: Counts  # negatives strictly above it
    p: int
    n: int

    @staticmethod
    def of_bins(levels: Floats, positives: Counts, negatives: Counts, p: int, n: int) -> "Steps":
        tp, fp = (np.cumsum(side[..., ::-1], axis=-1)[..., ::-1] for side in (positives, negatives))
        every = Steps(levels, positives, tp, fp, fp - negatives, p, n)
        return every._only(np.flatnonzero(np.atleast_2d(positives).any(axis=0)))

    def _only(self, kept: Counts | slice) -> "Steps":
        size, tp, fp, above = (
            own[..., kept] for own in (self.size, self.tp, self.fp, self.fp_above)
        )
        return Steps(self.levels[kept], size, tp, fp, above, self.p, self.n)

    def pairs(self) -> tuple[Counts, Counts]:
        """Of all pairs of a positive and a negative, those that the positive wins, and ties."""
        # At most PN, which fits 64 bits for any file within the size limit.
        lost, not_won = _dot(self.size, self.fp_above), _dot(self.size, self.fp)
        return self.p * self.n - not_won, not_won - lost

    def auc(self) -> Counts:
        """The chance that a positive outranks a negative, a tie counting as half."""
        won, tied = self.pairs()
        return np.asarray((2 * won + tied) / (2 * self.p * self.n))

    def precision(self, negative_weight: float = 1.0) -> Floats:
        flagged = self.fp * float(negative_weight)
        flagged += self.tp
        np.maximum(flagged, 1e-9, out=flagged)
        return np.asarray(np.divide(self.tp, flagged, out=flagged))

    def average_precision(self, negative_weight: float = 1.0) -> Counts:
        """Precision summed over the steps in recall, with no interpolation."""
        weighted = self.precision(negative_weight)
        weighted *= self.size
        return np.asarray(weighted.sum(axis=-1) / self.p)

    def polyline(self) -> tuple[Floats, Floats]:
        """FPR and TPR at each corner, from (0, 0) to (1, 1)."""

        def corners(before: Counts, after: Counts, whole: int) -> Floats:
            line = np.zeros((*after.shape[:-1], 2 * after.shape[-1] + 2))
            line[..., 1:-1:2], line[..., 2:-1:2] = before[..., ::-1], after[..., ::-1]
            line[..., -1] = whole
            return line / whole

        fpr = corners(self.fp_above, self.fp, self.n)
        tpr = corners(self.tp - self.size, self.tp, self.p)
        return fpr, tpr

    def eer(self) -> Floats:
        fpr, tpr = self.polyline()
        excess = fpr + tpr - 1
        past = np.argmax(excess >= 0, axis=-1, keepdims=True)

        def at(values: Floats, place: Counts) -> Floats:
            return np.take_along_axis(values, place, -1)[..., 0]

        return crossing(at(fpr, past), at(excess, past), at(fpr, past - 1), -at(excess, past - 1))

    def strips(self, low: float, high: float) -> tuple[Floats, Floats, Floats]:
        """Left edge, right edge and mean height of each stretch, cut to this range of FPR."""
        # Of the steps that lie wholly past the range, only the nearest is needed.
        past = np.atleast_2d(self.fp_above > high * self.n).all(axis=0)
        fpr, tpr = self._only(slice(max(np.count_nonzero(past) - 1, 0), None)).polyline()
        width, rise = np.diff(fpr), np.diff(tpr)
        left, right = np.clip(fpr[..., :-1], low, high), np.clip(fpr[..., 1:], low, high)
        slope = np.divide(rise, width, out=np.zeros_like(rise), where=width > 0)
        return left, right, tpr[..., :-1] + slope * ((left + right) / 2 - fpr[..., :-1])

    def partial_auc(self, low: float, high: float) -> Floats:
        """The area under the curve between two false positive rates."""
        left, right, height = self.strips(low, high)
        return np.asarray(((right - left) * height).sum(axis=-1))

    def tpr_at(self, rates: Floats) -> Floats:
        """The curve's height at these false positive rates."""
        fpr, tpr = self.polyline()
        lines = zip(np.atleast_2d(fpr), np.atleast_2d(tpr), strict=True)
        return np.reshape([np.interp(rates, x, y) for x, y in lines], (*fpr.shape[:-1], -1))


def standardised(area: float, low: float, high: float) -> float:
    """McClish's scale for a partial area: 0.5 is chance and 1 is perfect."""
    chance = (high**2 - low**2) / 2
    return 0.5 + (area - chance) / (high - low - chance) / 2
