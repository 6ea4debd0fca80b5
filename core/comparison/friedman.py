"""Friedman's test on ranks, with Iman and Davenport's F and Nemenyi's critical difference."""

import math
from dataclasses import dataclass

import scipy

from core.comparison.paired import range_quantile
from core.data import Floats


@dataclass(frozen=True)
class Friedman:
    """`f` is None where every block ranks the models alike, which makes it infinite."""

    statistic: float
    df: int
    p: float
    uncorrected: float
    f: float | None
    f_p: float | None
    critical_difference: float
    # The sums of squares of the ranks: of each model's total, and of them all.
    between: float
    within: float


def rank_error(blocks: int, models: int) -> float:
    """The standard error of the difference between two mean ranks."""
    return math.sqrt(models * (models + 1) / (6 * blocks))


def friedman(ranks: Floats, alpha: float) -> Friedman:
    blocks, models = ranks.shape
    centred = ranks - (models + 1) / 2
    between, within = float((centred.sum(axis=0) ** 2).sum()), float((centred**2).sum())
    # Dividing by the ranks' own spread is the correction for ties.
    statistic = (models - 1) * between / within if within else 0.0
    room = blocks * (models - 1) - statistic
    f = (blocks - 1) * statistic / room if room > 1e-9 else None
    return Friedman(
        statistic,
        models - 1,
        float(scipy.special.chdtrc(models - 1, statistic)),
        12 * between / (blocks * models * (models + 1)),
        f,
        None
        if f is None
        else float(scipy.special.fdtrc(models - 1, (models - 1) * (blocks - 1), f)),
        range_quantile(alpha, models) / math.sqrt(2) * rank_error(blocks, models),
        between,
        within,
    )
