"""One metric of many matrices at once, such as a model's folds or its resamples."""

from collections.abc import Callable

import numpy as np

from core.data import Floats
from core.metrics.names import METRICS
from core.metrics.table import Tally
from core.metrics.totals import (
    Fraction,
    Totals,
    balanced_accuracy,
    class_mean,
    class_rates,
    divided,
    kappa,
    mcc,
)

_OVERALL: dict[str, Callable[[Totals], Fraction]] = {
    "accuracy": lambda t: (t.correct, t.total),
    "error_rate": lambda t: (t.total - t.correct, t.total),
    "balanced_accuracy": balanced_accuracy,
    "mcc": mcc,
    "kappa": kappa,
    "cost": lambda t: (t.cost.sum(axis=-1), np.sign(t.total)),
    "mean_cost": lambda t: (t.cost.sum(axis=-1), t.total),
}


def of_each(key: str, totals: Totals, like: Tally) -> Floats:
    """With the positive class, beta and prevalence of `like`. NaN where it is undefined."""
    if like.prevalence is not None and like.deployed(key):
        totals = totals.at_prevalence(like.positive, like.prevalence)
    if key in _OVERALL:
        return divided(*_OVERALL[key](totals))
    rates = class_rates(key, totals, like.beta)
    if like.binary:
        return rates[:, like.positive]
    return class_mean(rates, totals.present, METRICS[key].worst_rate)
