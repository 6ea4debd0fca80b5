"""The formulas of the matrix metrics, on the per-class totals that are all they need.

Classes run along the last axis, so one call serves a matrix, all its folds or all its resamples.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.data import Floats, Integers
from core.metrics.confusion import Confusion, Outcomes

# A number, or an array of them.
Amounts = Any
Fraction = tuple[Amounts, Amounts]


@dataclass(frozen=True, eq=False)
class Totals:
    """Of each class: its right answers, its cases, its predictions and what its cases cost."""

    hits: NDArray[Any]
    actual: NDArray[Any]
    predicted: NDArray[Any]
    cost: Floats

    @staticmethod
    def of(matrix: Confusion, costs: Floats) -> "Totals":
        cost = np.einsum("ij,ij->i", matrix.counts, costs)
        return Totals(matrix.counts.diagonal(), matrix.actual, matrix.predicted, cost)

    @staticmethod
    def of_groups(
        groups: Integers, truth: Integers, predicted: Integers, costs: Floats
    ) -> "Totals":
        """One matrix for each group of rows, such as a fold."""
        shape = (int(groups.max()) + 1, len(costs))
        starts = groups.astype(np.intp) * len(costs)
        own = starts + truth

        def add_up(places: Integers, weights: Floats | None = None) -> Floats:
            return np.bincount(places, weights, shape[0] * shape[1]).reshape(shape).astype(float)

        cost = add_up(own, costs[truth, predicted])
        return Totals(
            add_up(own[truth == predicted]), add_up(own), add_up(starts + predicted), cost
        )

    def moved(self, cells: Integers, changes: Floats, costs: Floats) -> "Totals":
        """One matrix for each column of `changes`, which has a row for each of the flat `cells`."""
        hits, actual, predicted, cost = np.zeros((4, len(costs), changes.shape[1]))
        for cell, change in zip(cells.tolist(), changes, strict=True):
            row, column = divmod(cell, len(costs))
            actual[row] += change
            predicted[column] += change
            cost[row] += change * costs[row, column]
            if row == column:
                hits[row] += change
        return Totals(
            self.hits + hits.T,
            self.actual + actual.T,
            self.predicted + predicted.T,
            self.cost + cost.T,
        )

    def at_prevalence(self, positive: int, prevalence: float) -> "Totals":
        """For two classes. All is NaN where one of them has no case."""
        shares = np.where(np.arange(2) == positive, prevalence, 1 - prevalence)
        weights = divided(shares * self.total[..., None], self.actual)
        hits, actual = self.hits * weights, self.actual * weights
        return Totals(hits, actual, hits + (actual - hits)[..., ::-1], self.cost * weights)

    def exact(self) -> "Totals":
        """With Python's whole numbers, since products of counts can overflow 64 bits."""
        hits, actual = self.hits.astype(object), self.actual.astype(object)
        return Totals(hits, actual, self.predicted.astype(object), self.cost)

    @cached_property
    def total(self) -> Amounts:
        return self.actual.sum(axis=-1)

    @cached_property
    def correct(self) -> Amounts:
        return self.hits.sum(axis=-1)

    @cached_property
    def by_chance(self) -> Amounts:
        """The right answers expected of guesses with the same totals, times the total."""
        return (self.actual * self.predicted).sum(axis=-1)

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        """The classes that occur or are predicted."""
        return np.asarray(self.actual + self.predicted > 0)

    @cached_property
    def outcomes(self) -> Outcomes:
        """Each class against the rest."""
        tp: Amounts = self.hits
        fn, fp = self.actual - tp, self.predicted - tp
        return Outcomes(tp, fn, fp, np.expand_dims(self.total, -1) - tp - fn - fp)


def divided(top: Amounts, bottom: Amounts) -> Floats:
    """NaN where there is nothing to divide by."""
    undefined = np.full(np.broadcast(top, bottom).shape, np.nan)
    return np.asarray(np.divide(top, bottom, out=undefined, where=bottom > 0))


def _f_measure(o: Outcomes, beta: float) -> Fraction:
    hits = (1 + beta**2) * o.tp
    return hits, hits + beta**2 * o.fn + o.fp


# Each rate of one class, from its outcomes and F-beta's beta.
RATE_FRACTIONS: dict[str, Callable[[Outcomes, float], Fraction]] = {
    "precision": lambda o, _: (o.tp, o.tp + o.fp),
    "recall": lambda o, _: (o.tp, o.tp + o.fn),
    "specificity": lambda o, _: (o.tn, o.tn + o.fp),
    "fpr": lambda o, _: (o.fp, o.tn + o.fp),
    "fnr": lambda o, _: (o.fn, o.tp + o.fn),
    "npv": lambda o, _: (o.tn, o.tn + o.fn),
    "f1": lambda o, _: _f_measure(o, 1.0),
    "f_beta": _f_measure,
}


def class_rates(key: str, totals: Totals, beta: float) -> Floats:
    return divided(*RATE_FRACTIONS[key](totals.outcomes, beta))


def class_mean(rates: Floats, weights: NDArray[Any], worst: float) -> Floats:
    """A class whose rate is undefined counts as the worst."""
    known = np.where(np.isnan(rates), worst, rates)
    return divided((known * weights).sum(axis=-1), weights.sum(axis=-1))


def balanced_accuracy(totals: Totals) -> Fraction:
    """The recalls of the classes that occur, over their number; it needs two of them."""
    recalls, classes = divided(totals.hits, totals.actual), (totals.actual > 0).sum(axis=-1)
    return np.nansum(recalls, axis=-1), np.where(classes > 1, classes, 0)


def kappa(totals: Totals) -> Fraction:
    """The agreement gained over chance, and the most that could be; both times the total."""
    return totals.correct * totals.total - totals.by_chance, totals.total**2 - totals.by_chance


def mcc(totals: Totals) -> Fraction:
    of_actual = totals.total**2 - (totals.actual**2).sum(axis=-1)
    of_predicted = totals.total**2 - (totals.predicted**2).sum(axis=-1)
    spread = np.asarray(of_actual * of_predicted, dtype=float)
    return kappa(totals)[0], np.sqrt(np.maximum(spread, 0))
