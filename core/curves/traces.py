"""Curves as they are drawn: real operating points, just enough of them for the pixels in view."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.curves.curve import Curve
from core.curves.rules import Stakes
from core.curves.steps import Counts
from core.data import Floats, Mask

# About the pixels along a plot's side.
PIXELS = 700
_MOST_POINTS = 6000
Window = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True, eq=False)
class Points:
    """Operating points of one curve, and every quantity that a view puts on an axis."""

    curve: Curve
    stakes: Stakes
    levels: Floats
    tp: Counts
    fp: Counts

    @staticmethod
    def at(curve: Curve, stakes: Stakes, levels: Floats) -> "Points":
        return Points(curve, stakes, levels, *curve.counts(levels))

    def threshold(self) -> Floats:
        return self.curve.sign * self.levels

    def tpr(self) -> Floats:
        return np.asarray(self.tp / self.curve.p)

    def fpr(self) -> Floats:
        return np.asarray(self.fp / self.curve.n)

    def specificity(self) -> Floats:
        return 1 - self.fpr()

    def precision(self) -> Floats:
        return self.stakes.precision(self.tp, self.fp, self.curve.p, self.curve.n)

    def f1(self) -> Floats:
        return self.stakes.f1(self.tp, self.fp, self.curve.p, self.curve.n)

    def accuracy(self) -> Floats:
        return np.asarray((self.tp + self.curve.n - self.fp) / (self.curve.p + self.curve.n))

    def mean_cost(self) -> Floats:
        return self.stakes.mean_cost(self.tp, self.fp, self.curve.p, self.curve.n)

    def flagged(self) -> Floats:
        share = self.stakes.share_positive(self.curve.p, self.curve.n)
        return share * self.tpr() + (1 - share) * self.fpr()

    def lift(self) -> Floats:
        return self.precision() / self.stakes.share_positive(self.curve.p, self.curve.n)

    def fpr_deviate(self) -> Floats:
        return deviate(self.fpr(), self.curve.n)

    def fnr_deviate(self) -> Floats:
        return deviate(1 - self.tpr(), self.curve.p)


Quantity = Callable[[Points], Floats]


def deviate(rates: Floats, cases: float = math.inf) -> Floats:
    """Rates on the normal scale of a DET plot, where 0 and 1 stand half a case from the ends."""
    from scipy.special import ndtri

    return np.asarray(ndtri(np.clip(rates, 0.5 / cases, 1 - 0.5 / cases)))


@dataclass(frozen=True, eq=False)
class Trace:
    """Points in the order of a rising threshold level."""

    x: Floats
    y: Floats
    thresholds: Floats


def trace(
    curve: Curve,
    stakes: Stakes,
    x: Quantity,
    y: Quantity,
    window: Window | None = None,
    pixels: int = PIXELS,
) -> Trace:
    """Halves each stretch that is in the window until it is a pixel long or is one true step."""
    points = Points.at(curve, stakes, np.append(curve.spread_levels(128, 32), math.inf))
    while True:
        xs, ys = x(points), y(points)
        drawn = np.isfinite(xs) & np.isfinite(ys)
        window = window or (_extent(xs[drawn]), _extent(ys[drawn]))
        coarse = _coarse(xs, ys, window, pixels)
        levels = np.union1d(points.levels, _between(points, coarse))
        if len(levels) == len(points.levels) or len(points.levels) > _MOST_POINTS:
            return Trace(xs[drawn], ys[drawn], points.threshold()[drawn])
        points = Points.at(curve, stakes, levels)


def _extent(values: Floats) -> tuple[float, float]:
    return float(values.min()), float(values.max())


def _coarse(xs: Floats, ys: Floats, window: Window, pixels: int) -> Mask:
    seen = np.ones(len(xs) - 1, dtype=bool)
    long = ~seen
    for values, (low, high) in zip((xs, ys), window, strict=True):
        least, most = np.fmin(values[:-1], values[1:]), np.fmax(values[:-1], values[1:])
        seen &= (most >= low) & (least <= high)
        long |= most / 2 - least / 2 > (high / 2 - low / 2) / pixels
    return seen & long


def _between(points: Points, stretches: Mask) -> Floats:
    """For these stretches, the level of each class's middle row."""
    middles = []
    for side, above in ((points.curve.positives, points.tp), (points.curve.negatives, points.fp)):
        first, end = len(side) - above[:-1], len(side) - above[1:]
        filled = np.flatnonzero(stretches & (end > first))
        middle = side[(first[filled] + end[filled]) // 2]
        # Where a long tie fills the first half, the last row splits the stretch in its place.
        middles.append(np.where(middle == points.levels[filled], side[end[filled] - 1], middle))
    return np.concatenate(middles)


def histograms(curve: Curve) -> tuple[Floats, Floats, Floats]:
    """Bin edges in the user's units, and the share of the positives and negatives in each."""
    low, high = (0.0, 1.0) if curve.is_probability else curve.score_range
    bins = int(np.clip(math.sqrt(2 * min(curve.p, curve.n)), 10, 80))
    pad = 0.0 if high > low else max(abs(low) / 2, 0.5)
    parts = np.linspace(0, 1, bins + 1)
    edges = (low - pad) * (1 - parts) + (high + pad) * parts
    levels = np.sort(curve.sign * edges)
    tp, fp = curve.counts(np.append(levels[:-1], math.inf))
    order = slice(None, None, int(curve.sign))
    return edges, (-np.diff(tp) / curve.p)[order], (-np.diff(fp) / curve.n)[order]
