"""The Wilcoxon signed-rank test, exact given the ties."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import scipy

from core.comparison.ranks import differences, mid_ranks, noise
from core.data import Floats, Integers, Mask
from core.errors import Progress, no_progress

# Tied ranks need a distribution of their own for each pair; untied ones share one.
EXACT_WITH_TIES = 100
EXACT_WITHOUT_TIES = 500


@dataclass(frozen=True, eq=False)
class SignedRanks:
    """One row for each pair of models. A zero difference is dropped, and has rank 0."""

    differences: Floats
    ranks: Floats

    @staticmethod
    def of(a: Floats, b: Floats) -> "SignedRanks":
        every = differences(a, b)
        zero = every == 0
        # Below every real size, so that the zeros take the first ranks and no others.
        ranks = mid_ranks(np.where(zero, -1e300, abs(every)), noise(a, b))
        return SignedRanks(every, np.where(zero, 0, ranks - zero.sum(axis=1, keepdims=True)))

    @cached_property
    def n(self) -> Integers:
        return np.asarray(np.count_nonzero(self.differences, axis=1))

    @cached_property
    def w_plus(self) -> Floats:
        return np.asarray((self.ranks * (self.differences > 0)).sum(axis=1))

    @cached_property
    def w_minus(self) -> Floats:
        return np.asarray(self.n * (self.n + 1) / 2 - self.w_plus)

    @cached_property
    def squares(self) -> Floats:
        return np.asarray((self.ranks**2).sum(axis=1))

    @cached_property
    def tied(self) -> Mask:
        return np.asarray(self.squares != self.n * (self.n + 1.0) * (2 * self.n + 1) / 6)

    @cached_property
    def exact(self) -> Mask:
        return np.asarray(self.n <= np.where(self.tied, EXACT_WITH_TIES, EXACT_WITHOUT_TIES))

    @cached_property
    def z(self) -> Floats:
        """Tie-corrected, with no continuity correction."""
        return np.asarray((self.w_plus - self.w_minus) / np.sqrt(np.maximum(self.squares, 1)))

    @cached_property
    def p_normal(self) -> Floats:
        return np.asarray(2 * scipy.special.ndtr(-abs(self.z)))

    def p(self, progress: Progress = no_progress) -> Floats:
        p = self.p_normal.copy()
        # The smaller tail, added up from its own end, keeps its precision however small it is.
        smaller = np.minimum(self.w_plus, self.w_minus)
        for pair in np.flatnonzero(self.exact).tolist():
            if self.tied[pair]:
                progress("Wilcoxon tests", pair / len(p))
                p[pair] = exact_p(self.ranks[pair][self.ranks[pair] > 0], smaller[pair])
            else:
                p[pair] = 2 * _untied_tail(int(self.n[pair]))[int(smaller[pair])]
        return np.minimum(p, 1.0)


def exact_p(ranks: Floats, smaller: float) -> float:
    """Two-sided, for these mid-ranks and the smaller of W+ and W-."""
    doubled = np.sort(2 * ranks).astype(int)
    return min(2 * float(_lower_tail(doubled.tolist(), int(2 * smaller))[-1]), 1.0)


def _lower_tail(ranks: list[int], up_to: int) -> Floats:
    """P(W <= w) for w from 0 to `up_to`, each of the rising `ranks` being in W or not."""
    ways = np.zeros(up_to + 1)
    ways[0], reach = 1.0, 0
    for rank in ranks:
        if rank > up_to:
            break
        reach = min(reach + rank, up_to)
        ways[rank : reach + 1] += ways[: reach + 1 - rank]
    return np.cumsum(ways) * 0.5 ** len(ranks)


@lru_cache(maxsize=128)
def _untied_tail(n: int) -> Floats:
    return _lower_tail(list(range(1, n + 1)), n * (n + 1) // 4)


def critical_values(n: int, alpha: float) -> tuple[int, int] | None:
    """W at or beyond either bound rejects, absent ties. None where n is too small ever to."""
    total = n * (n + 1) // 2
    if n <= EXACT_WITHOUT_TIES:
        low = int(np.searchsorted(_untied_tail(n), alpha / 2, "right")) - 1
    else:
        low = math.floor(
            total / 2 + scipy.special.ndtri(alpha / 2) * math.sqrt(total * (2 * n + 1) / 12)
        )
    return (low, total - low) if low >= 0 else None


def fewest_pairs(alpha: float) -> int:
    """Below this many differences even a clean sweep does not reject."""
    return math.ceil(math.log2(2 / alpha))


Estimate = tuple[float, tuple[float, float] | None]


def median(values: Floats, alpha: float) -> Estimate:
    """The typical difference that the sign test is about, and its interval."""
    ordered, count = np.sort(values), len(values)
    tails = scipy.special.bdtr(np.arange(count // 2 + 1), count, 0.5)
    low = int(tails.searchsorted(alpha / 2, "right")) - 1
    interval = (float(ordered[low]), float(ordered[-1 - low])) if low >= 0 else None
    return float(np.median(ordered)), interval


def hodges_lehmann(values: Floats, alpha: float) -> Estimate:
    """The typical difference that Wilcoxon's test is about, and its interval."""
    if len(values) > 2000:
        # All pairs of so many would not fit in memory; their quantiles stand in for them.
        rows, values = len(values), np.quantile(values, (np.arange(2000) + 0.5) / 2000)
        alpha = float(
            2 * scipy.special.ndtr(scipy.special.ndtri(alpha / 2) * math.sqrt(2000 / rows))
        )
    means = np.sort(np.add.outer(values, values)[np.tri(len(values), dtype=bool)]) / 2
    typical = float(means[(len(means) - 1) // 2] + means[len(means) // 2]) / 2
    bounds = critical_values(len(values), alpha)
    if bounds is None:
        return typical, None
    return typical, (float(means[bounds[0]]), float(means[-1 - bounds[0]]))
