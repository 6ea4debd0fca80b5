"""A number that may be undefined, and may have an interval."""

import math
from dataclasses import dataclass

# The normal quantile of a two-sided 95% interval.
Z95 = 1.959963984540054


@dataclass(frozen=True)
class Value:
    """`note` says why the number is None, or what was assumed to get it."""

    number: float | None
    interval: tuple[float, float] | None = None
    note: str = ""


def undefined(reason: str) -> Value:
    return Value(None, note=reason)


def proportion(part: float, whole: float, reason: str, rows_per_case: float = 1.0) -> Value:
    """`part` of `whole` with its Wilson interval, in which a case that recurs counts once."""
    if whole <= 0:
        return undefined(reason)
    share, cases = part / whole, whole / rows_per_case
    pull = Z95**2 / cases
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * max(share * (1 - share), 0) + pull**2 / 4) / (1 + pull)
    low = 0.0 if part == 0 else centre - half
    high = 1.0 if part == whole else centre + half
    return Value(share, (low, high))


def predictive_interval(
    hits: float, own: float, strays: float, other: float, prevalence: float, rows_per_case: float
) -> tuple[float, float]:
    """For precision or NPV at a given prevalence, from the interval of the likelihood ratio.

    A class has `own` cases, of which `hits` are predicted as it; so are `strays` of the `other`.
    """
    a, m, b, n = (count / rows_per_case + 0.5 for count in (hits, own, strays, other))
    odds = prevalence / (1 - prevalence) * (a / m) / (b / n)
    factor = math.exp(Z95 * math.sqrt(1 / a - 1 / m + 1 / b - 1 / n))
    low, high = (each / (1 + each) for each in (odds / factor, odds * factor))
    return (low if hits else 0.0), (high if strays else 1.0)


def upper_bound(part: float, whole: float) -> float:
    """The one-sided 95% Clopper-Pearson bound on a proportion."""
    from scipy.special import betaincinv

    return 1.0 if part >= whole else float(betaincinv(part + 1, whole - part, 0.95))
