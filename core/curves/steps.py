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
    """The value between two, where a line that is `above` 0 at one and `below` at the other is 0."""
    return (first * below + second * above) / (above + below)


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
        return Steps(levels, positives, tp, fp, fp - negatives, p, n)

    def auc(self) -> Counts:
        """The chance that a positive outranks a negative, a tie counting as half."""
        # At most 2PN, which fits 64 bits for any file within the size limit.
        twice_lost = np.vecdot(self.size, self.fp) + np.vecdot(self.size, self.fp_above)
        return np.asarray((2 * self.p * self.n - twice_lost) / (2 * self.p * self.n))

    def average_precision(self, negative_weight: float = 1.0) -> Counts:
        """Precision summed over the steps in recall, with no interpolation."""
        flagged = self.fp * negative_weight
        flagged += self.tp
        np.maximum(flagged, 1e-9, out=flagged)
        precision = np.divide(self.tp, flagged, out=flagged)
        precision *= self.size
        return np.asarray(precision.sum(axis=-1) / self.p)

    def polyline(self) -> tuple[Floats, Floats]:
        """FPR and TPR at each corner, from (0, 0) to (1, 1)."""

        def corners(before: Counts, after: Counts, whole: int) -> Floats:
            line = np.zeros((*after.shape[:-1], 2 * after.shape[-1] + 2))
            line[..., 1:-1:2], line[..., 2:-1:2] = before[..., ::-1], after[..., ::-1]
            line[..., -1] = whole
            return line / whole

        return corners(self.fp_above, self.fp, self.n), corners(
            self.tp - self.size, self.tp, self.p
        )

    def eer(self) -> Floats:
        fpr, tpr = self.polyline()
        excess = fpr + tpr - 1
        past = np.argmax(excess >= 0, axis=-1, keepdims=True)
        x1, y1, x0, y0 = (
            np.take_along_axis(v, at, -1) for at in (past, past - 1) for v in (fpr, excess)
        )
        return crossing(x1, y1, x0, -y0)[..., 0]

    def partial_auc(self, low: float, high: float) -> Floats:
        """The area under the curve between two false positive rates."""
        fpr, tpr = self.polyline()
        width, rise = np.diff(fpr), np.diff(tpr)
        left, right = np.clip(fpr[..., :-1], low, high), np.clip(fpr[..., 1:], low, high)
        slope = np.divide(rise, width, out=np.zeros_like(rise), where=width > 0)
        height = tpr[..., :-1] + slope * ((left + right) / 2 - fpr[..., :-1])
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
