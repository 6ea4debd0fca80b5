"""The ROC convex hull, and which contender costs least over which range of cost ratio."""

import math
from collections.abc import Mapping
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
            height = (y[inner] - y[left]) * (x[right] - x[left]) - (x[inner] - x[left]) * (
                y[right] - y[left]
            )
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


def reigns(hulls: Mapping[str, Hull], prevalence: float) -> list[Reign]:
    owners: dict[tuple[float, float], list[str]] = {}
    for name, hull in hulls.items():
        for point in zip(hull.fpr.tolist(), hull.tpr.tolist(), strict=True):
            owners.setdefault(point, []).append(name)
    front: list[tuple[float, float]] = []
    for point in sorted(owners, key=lambda point: (point[0], -point[1])):
        if not front or point[1] > front[-1][1]:
            front.append(point)
    fpr, tpr = np.array(front).T
    corners = [front[place] for place in _upper_hull(fpr, tpr, 1e-15)]
    odds = (1 - prevalence) / prevalence
    even = [odds * (b[0] - a[0]) / (b[1] - a[1]) for a, b in pairwise(corners)]
    found: list[Reign] = []
    for point, low, high in zip(corners, [0.0, *even], [*even, math.inf], strict=True):
        names = () if point in ((0, 0), (1, 1)) else tuple(dict.fromkeys(owners[point]))
        if found and found[-1].names == names:
            low = found.pop().low
        found.append(Reign(names, low, high))
    return found
