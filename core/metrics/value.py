"""A number that may be undefined, and may have an interval."""

import math
from dataclasses import dataclass, field

# The normal quantile of a two-sided 95% interval.
Z95 = 1.959963984540054


@dataclass(frozen=True)
class Value:
    """`note` says why the number is None, or what was assumed to get it.

    `fraction` is the numerator and denominator behind it, for showing the working.
    """

    number: float | None
    interval: tuple[float, float] | None = None
    note: str = ""
    fraction: tuple[float, float] | None = field(default=None, compare=False)


def undefined(reason: str) -> Value:
    return Value(None, note=reason)


def quotient(top: float, bottom: float, reason: str) -> Value:
    if bottom <= 0:
        return Value(None, note=reason, fraction=(top, bottom))
    return Value(top / bottom, fraction=(top, bottom))


def proportion(part: float, whole: float, reason: str, rows_per_case: float = 1.0) -> Value:
    """`part` of `whole` with its Wilson interval, in which a case that recurs counts once."""
    if whole <= 0:
        return quotient(part, whole, reason)
    share, cases = part / whole, whole / rows_per_case
    pull = Z95**2 / cases
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * max(share * (1 - share), 0) + pull**2 / 4) / (1 + pull)
    low = 0.0 if part == 0 else centre - half
    high = 1.0 if part == whole else centre + half
    return Value(share, (low, high), fraction=(part, whole))


def upper_bound(part: float, whole: float) -> float:
    """The one-sided 95% Clopper-Pearson bound on a proportion."""
    from scipy.special import betaincinv

    return 1.0 if part >= whole else float(betaincinv(part + 1, whole - part, 0.95))
