"""Tests of two models, each made on many pairs at once: one row of input a pair."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import NormalDist

import numpy as np
import scipy  # It loads scipy.special on first use, which a z-test never comes to.

from core.data import Floats, Integers, Mask


@dataclass(frozen=True, eq=False)
class Outcome:
    """One test's result for each pair. `p` is NaN where the test cannot be made.

    `lean` is positive where the test finds the first model's values the higher, and `margin` is
    half the width of the interval around the mean difference.
    """

    p: Floats
    lean: Floats
    figures: dict[str, Floats | Integers] = field(default_factory=dict)
    margin: Floats | None = None
    # Steps on the way, for showing the working.
    parts: dict[str, Floats] = field(default_factory=dict)


def _ratio(difference: Floats, error: Floats) -> Floats:
    """0 where there is no difference, and NaN where there is one but no spread to judge it by."""
    spreadless = np.where(difference == 0, 0.0, np.nan)
    return np.asarray(np.divide(difference, error, out=spreadless, where=error > 0))


def t_test(differences: Floats, noise: Floats, overlap: float, alpha: float) -> Outcome:
    """`overlap` is test size over training size: Nadeau and Bengio's correction."""
    pairs, blocks = differences.shape
    mean, spread = differences.mean(axis=1), differences.std(axis=1, ddof=1)
    mean[abs(mean) <= noise] = 0
    spread[spread <= noise] = 0
    error = spread * np.sqrt(1 / blocks + overlap)
    t, df = _ratio(mean, error), blocks - 1
    return Outcome(
        p=2 * scipy.special.stdtr(df, -abs(t)),
        lean=mean,
        figures={"t": t, "df": np.full(pairs, df)},
        margin=np.where(np.isnan(t), np.nan, error * scipy.special.stdtrit(df, 1 - alpha / 2)),
        parts={"mean": mean, "spread": spread, "standard_error": error},
    )


def z_test(difference: Floats, error: Floats, alpha: float) -> Outcome:
    z = _ratio(difference, error)
    margin = np.where(np.isnan(z), np.nan, error * NormalDist().inv_cdf(1 - alpha / 2))
    p = np.array([math.erfc(abs(each) / math.sqrt(2)) for each in z.tolist()])
    return Outcome(p, difference, {"z": z, "standard_error": error}, margin)


def binomial_p(first: Integers, second: Integers) -> Floats:
    """The exact two-sided p of so uneven a split: the sign test, and McNemar's."""
    fewer, more = np.minimum(first, second), np.maximum(first, second)
    tail = scipy.special.betainc(np.maximum(more, 1), fewer + 1, 0.5)
    return np.asarray(np.minimum(2 * tail, 1.0))


def chances(corrected: Outcome, negligible: float) -> Floats:
    """The Bayesian correlated t-test: that the difference is above, within and below the margin."""
    mean, error = corrected.parts["mean"], corrected.parts["standard_error"]
    df = corrected.figures["df"]
    scale = np.where(error > 0, error, 1.0)
    above = np.where(
        error > 0, scipy.special.stdtr(df, (mean - negligible) / scale), mean > negligible
    )
    below = np.where(
        error > 0, scipy.special.stdtr(df, (-negligible - mean) / scale), mean < -negligible
    )
    return np.stack([above, np.maximum(1 - above - below, 0), below], axis=1)


def range_tail(q: Floats, models: int) -> Floats:
    """The chance that the range of so many standard normal values exceeds each q."""
    # The trapezoid rule on so smooth a function is good to twelve digits with this step.
    z, step = np.linspace(-12, 8, 161, retstep=True)
    above = scipy.special.ndtr(-z)
    smallest_at = models * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) * above ** (models - 1) * step
    distinct, back = np.unique(q.round(12), return_inverse=True)
    tails = []
    for widths in np.array_split(distinct[:, None], len(distinct) // 1000 + 1):
        # Given the smallest value z, the chance that some other lies beyond z + width.
        with np.errstate(divide="ignore"):
            beyond = -np.expm1((models - 1) * np.log1p(-scipy.special.ndtr(-z - widths) / above))
        tails.append((beyond * smallest_at).sum(axis=1))
    return np.asarray(np.minimum(np.concatenate(tails), 1.0)[back])


@lru_cache(maxsize=64)
def range_quantile(alpha: float, models: int) -> float:
    low, high = 0.0, 12.0
    for _ in range(45):
        middle = (low + high) / 2
        if range_tail(np.array([middle]), models)[0] > alpha:
            low = middle
        else:
            high = middle
    return low


def mcnemar(
    right: list[Mask], first: Integers, second: Integers, difference: Floats, alpha: float
) -> Outcome:
    """`right` says of each model which cases it gets right."""
    bits = [np.packbits(cases) for cases in right]
    totals = np.array([np.count_nonzero(cases) for cases in right])
    pairs = zip(first.tolist(), second.tolist(), strict=True)
    both = np.array([int(np.bitwise_count(bits[a] & bits[b]).sum()) for a, b in pairs])
    only_a, only_b = totals[first] - both, totals[second] - both
    # Bonett and Price's interval, which one more case of each kind keeps from being too short.
    cases = len(right[0]) + 2
    error = np.sqrt(((only_a + only_b + 2) / cases - ((only_a - only_b) / cases) ** 2) / cases)
    figures: dict[str, Floats | Integers] = {"only_a": only_a, "only_b": only_b}
    return Outcome(
        binomial_p(only_a, only_b), difference, figures, error * scipy.special.ndtri(1 - alpha / 2)
    )


def odds_ratios(outcome: Outcome) -> Floats:
    """Of McNemar's test: the cases that only the first gets right, over those of the second."""
    only_a, only_b = outcome.figures["only_a"], outcome.figures["only_b"]
    return np.asarray(np.divide(only_a, only_b, out=np.full(len(only_a), np.nan), where=only_b > 0))
