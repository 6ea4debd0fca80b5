"""The ROC convex hull, and which contender costs least over which range of cost ratio."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.curves.curve import Curve
from core.curves.steps import Counts
from core.data import Floats, Integers


def _upper_hull(x: Counts, y: Counts, noise: float = 0) -> list[int]:
    """The places of the hull's corners among points that rise in both x and y."""
    corners, spans = [0, len(x) - 1], [(0, len(x) - 1)]
    while spans:
        left, right = spans.pop()
        if right - left > 1:
            inner = slice(left + 1, right)
            run, rise = x[right] - x[left], y[right] - y[left]
            height = (y[inner] - y[left]) * run - (x[inner] - x[left]) * rise
            if height.max() > noise:
                top = left + 1 + int(height.argmax())
                corners.append(top)
                spans += [(left, top), (top, right)]
    return sorted(set(corners))


@dataclass(frozen=True, eq=False)
class Hull:
    """The operating points that are the cheapest for some costs, by rising FPR."""

    fpr: Floats
    tpr: Floats
    thresholds: Floats

    @staticmethod
    def of(curve: Curve) -> "Hull":
        steps = curve.steps
        fp: Integers = np.concatenate([[0], steps.fp[::-1], [curve.n]])
        tp: Integers = np.concatenate([[0], steps.tp[::-1], [curve.p]])
        levels = np.concatenate([[math.inf], steps.levels[::-1], [curve.lowest_with(curve.n)]])
        corners = _upper_hull(fp, tp)
        return Hull(fp[corners] / curve.n, tp[corners] / curve.p, curve.sign * levels[corners])

    @staticmethod
    def of_point(fpr: float, tpr: float) -> "Hull":
        return Hull(np.array([fpr]), np.array([tpr]), np.array([math.nan]))

    @property
    def points(self) -> list[tuple[float, float]]:
        return list(zip(self.fpr.tolist(), self.tpr.tolist(), strict=True))

    @property
    def eer(self) -> float:
        return float(np.interp(1, self.fpr + self.tpr, self.fpr))

    def costs(self, ratios: Floats, prevalence: float) -> Floats:
        """Each corner's cost at each ratio of a miss to a false alarm, as a share of the worst."""
        miss = (prevalence * ratios / (prevalence * ratios + 1 - prevalence))[:, None]
        return np.asarray(miss * (1 - self.tpr) + (1 - miss) * self.fpr)


@dataclass(frozen=True)
class Reign:
    """Who costs least between two ratios. With no name, one class for every case does."""

    names: tuple[str, ...]
    low: float
    high: float


def _corners_among(points: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
    """Of these FPR and TPR, the ones that are the cheapest for some costs."""
    front: list[tuple[float, float]] = []
    for point in sorted(points, key=lambda point: (point[0], -point[1])):
        if not front or point[1] > front[-1][1]:
            front.append(point)
    fpr, tpr = np.array(front).T
    return [front[place] for place in _upper_hull(fpr, tpr, 1e-15)]


def outer_hull(hulls: Mapping[str, Hull]) -> tuple[Floats, Floats]:
    """FPR and TPR of the hull over all of them, from (0, 0) to (1, 1)."""
    ends = [(0.0, 0.0), (1.0, 1.0)]
    points = [point for hull in hulls.values() for point in hull.points]
    fpr, tpr = np.array(sorted({*_corners_among(ends + points), *ends})).T
    return fpr, tpr


def reigns(hulls: Mapping[str, Hull], prevalence: float) -> list[Reign]:
    owners: dict[tuple[float, float], list[str]] = {}
    for name, hull in hulls.items():
        for point in hull.points:
            owners.setdefault(point, []).append(name)
    corners = _corners_among(owners)
    odds = (1 - prevalence) / prevalence
    even = [odds * (b[0] - a[0]) / (b[1] - a[1]) for a, b in pairwise(corners)]
    found: list[Reign] = []
    for point, low, high in zip(corners, [0.0, *even], [*even, math.inf], strict=True):
        names = () if point in ((0, 0), (1, 1)) else tuple(dict.fromkeys(owners[point]))
        if found and found[-1].names == names:
            low = found.pop().low
        found.append(Reign(names, low, high))
    return found
