"""A confusion matrix's metrics, each with its interval or the reason why it is undefined."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.data import Floats
from core.metrics.confusion import Confusion, Outcomes, are_plain
from core.metrics.intervals import (
    at_prevalence_interval,
    balanced_interval,
    cost_interval,
    kappa_interval,
)
from core.metrics.names import METRICS
from core.metrics.totals import (
    RATE_FRACTIONS,
    Totals,
    balanced_accuracy,
    class_mean,
    class_rates,
    divided,
    kappa,
    mcc,
)
from core.metrics.value import Value, proportion, quotient, undefined
from core.text import amount, listed, percent

_PREVALENCE_BOUND = ("precision", "npv", "f1", "f_beta", "cost", "mean_cost")
_EMPTY = "The matrix is empty."
_ABSENT = "This class neither occurs nor is predicted."
_NO_POSITIVES = "No case is actually in this class."
_NO_NEGATIVES = "Every case is actually in this class."


@dataclass(frozen=True, eq=False)
class Tally(Mapping[str, Value]):
    """A confusion matrix and all that its metrics depend on. Maps a metric's key to its value.

    With two classes the rates are those of `positive`; with more they are macro averages.
    A `prevalence` other than the matrix's own is carried through precision, NPV, F and cost.
    """

    confusion: Confusion
    positive: int
    costs: Floats
    beta: float = 1.0
    rows_per_case: float = 1.0
    prevalence: float | None = None

    def __getitem__(self, key: str) -> Value:
        if key not in self._values:
            self._values[key] = self._compute(key)
        return self._values[key]

    def _compute(self, key: str) -> Value:
        if not self.confusion.total:
            return undefined(_EMPTY)
        if self.prevalence is None or not self.deployed(key):
            return _measured(self, key)
        if not self.confusion.actual.all():
            return undefined("Another prevalence needs cases of both classes.")
        return self._at_prevalence(key, self.prevalence)

    def _at_prevalence(self, key: str, prevalence: float) -> Value:
        def measure(outcomes: Outcomes) -> Value:
            confusion = Confusion.binary(self.confusion.labels, self.positive, outcomes)
            return _measured(replace(self, confusion=confusion).basis(key), key)

        outcomes = self.confusion.outcomes(self.positive)
        value = measure(outcomes)
        if value.interval is None:
            return value
        interval = at_prevalence_interval(key, measure, outcomes, prevalence, self.rows_per_case)
        return replace(value, interval=interval)

    def basis(self, key: str) -> "Tally":
        """What a metric is computed on: this tally, or a copy reweighted to the prevalence."""
        if self.prevalence is None or not self.deployed(key) or not self.confusion.actual.all():
            return self
        return replace(self, confusion=self.confusion.at_prevalence(self.positive, self.prevalence))

    @cached_property
    def has_costs(self) -> bool:
        """Whether they are other than 1 for each error."""
        return not are_plain(self.costs)

    @property
    def counts_errors(self) -> bool:
        """Whether the cost is just the number of errors."""
        return not self.has_costs and not self.deployed("cost")

    @property
    def cost_products(self) -> Floats:
        return np.asarray(self.confusion.counts * self.costs)

    def deployed(self, key: str) -> bool:
        """Whether the metric is taken at another prevalence."""
        return self.prevalence is not None and self.binary and key in _PREVALENCE_BOUND

    def __iter__(self) -> Iterator[str]:
        return iter(METRICS)

    def __len__(self) -> int:
        return len(METRICS)

    @cached_property
    def _values(self) -> dict[str, Value]:
        return {}

    @property
    def binary(self) -> bool:
        return len(self.confusion.labels) == 2

    @cached_property
    def totals(self) -> Totals:
        return Totals.of(self.confusion, self.costs)

    @cached_property
    def by_class(self) -> dict[str, Outcomes]:
        """The outcomes of each class that occurs or is predicted."""
        every = map(Outcomes._make, np.transpose(self.totals.outcomes).tolist())
        pairs = zip(self.confusion.labels, every, strict=True)
        return {label: each for label, each in pairs if each.tp + each.fn + each.fp}

    @cached_property
    def pooled(self) -> Outcomes:
        """Those outcomes added up, as a micro average takes them."""
        every = self.by_class.values()
        return Outcomes(*(sum(each[place] for each in every) for place in range(4)))

    @property
    def correct_by_chance(self) -> float:
        """The right answers expected of guesses that have the same row and column totals."""
        return float(self.totals.exact().by_chance / max(self.confusion.total, 1))

    def share(self, part: float, whole: float, reason: str = _EMPTY) -> Value:
        return proportion(part, whole, reason, self.rows_per_case)

    def name_of(self, key: str) -> str:
        name = METRICS[key].name.replace("F-beta", f"F-beta (β = {amount(self.beta)})")
        if self.deployed(key):
            return f"{name} at {percent(self.prevalence)}"
        return name if self.binary or key not in RATES else f"{name}, macro"

    def short_name_of(self, key: str) -> str:
        return self.name_of(key).replace(METRICS[key].name, METRICS[key].short)


Rate = Callable[[Tally, Outcomes], Value]


def _share(key: str, reason: str) -> Rate:
    return lambda tally, o: tally.share(*RATE_FRACTIONS[key](o, tally.beta), reason)


def _f_beta(tally: Tally, o: Outcomes) -> Value:
    return quotient(*RATE_FRACTIONS["f_beta"](o, tally.beta), _ABSENT)


def _f1(tally: Tally, o: Outcomes) -> Value:
    """F1 is 2J / (1 + J) for the proportion J = TP / (TP + FP + FN), which gives its interval."""
    overlap = tally.share(o.tp, o.tp + o.fp + o.fn, _ABSENT)
    if overlap.interval is None:
        return overlap
    low, high = (2 * end / (1 + end) for end in overlap.interval)
    return replace(quotient(*RATE_FRACTIONS["f1"](o, 1.0), _ABSENT), interval=(low, high))


RATES: dict[str, Rate] = {
    "precision": _share("precision", "This class is never predicted."),
    "recall": _share("recall", _NO_POSITIVES),
    "specificity": _share("specificity", _NO_NEGATIVES),
    "fpr": _share("fpr", _NO_NEGATIVES),
    "fnr": _share("fnr", _NO_POSITIVES),
    "npv": _share("npv", "This class is always predicted."),
    "f1": _f1,
    "f_beta": _f_beta,
}


def average(tally: Tally, key: str, weighted: bool = False) -> Value:
    """The macro or weighted mean of a rate. A class where it is undefined counts as the worst."""
    totals, worst = tally.totals, METRICS[key].worst_rate
    if not tally.confusion.total:
        return undefined(_EMPTY)
    rates = class_rates(key, totals, tally.beta)
    mean = float(class_mean(rates, totals.actual if weighted else totals.present, worst))
    gaps = [tally.confusion.labels[at] for at in np.flatnonzero(np.isnan(rates) & totals.present)]
    if not gaps:
        return Value(mean)
    lack = f"{METRICS[key].short} is undefined for {listed(gaps)}"
    return Value(mean, note=f"{lack} and counts as {worst:g} in averages.")


def micro_average(tally: Tally, key: str) -> Value:
    if not tally.by_class:
        return undefined(_EMPTY)
    return replace(RATES[key](tally, tally.pooled), interval=None)


def _balanced_accuracy(tally: Tally) -> Value:
    mean = float(divided(*balanced_accuracy(tally.totals)))
    if math.isnan(mean):
        return undefined("Only one class occurs.")
    if not tally.binary:
        return Value(mean)
    recalls = [RATES["recall"](tally, outcomes) for outcomes in tally.by_class.values()]
    return Value(mean, balanced_interval(mean, recalls))


def _mcc(tally: Tally) -> Value:
    covariance, spread = mcc(tally.totals.exact())
    return quotient(covariance, float(spread), "Only one class occurs, or only one is predicted.")


def _kappa(tally: Tally) -> Value:
    total = tally.confusion.total
    gained, possible = kappa(tally.totals.exact())
    if possible <= 0:
        return quotient(0, 0, "One class makes up every case and every prediction.")
    value, cases = gained / possible, total / tally.rows_per_case
    interval = kappa_interval(tally.confusion, value, possible / total**2, cases)
    return Value(value, interval, fraction=(gained / total, possible / total))


def _cost(tally: Tally) -> float:
    return float(tally.totals.cost.sum())


def _mean_cost(tally: Tally) -> Value:
    mean = quotient(_cost(tally), tally.confusion.total, _EMPTY)
    return replace(mean, interval=cost_interval(tally.confusion, tally.costs, tally.rows_per_case))


# The metrics that are of the whole matrix, and not of each class.
_OVERALL: dict[str, Callable[[Tally], Value]] = {
    "accuracy": lambda t: t.share(t.confusion.correct, t.confusion.total),
    "baseline_accuracy": lambda t: quotient(
        t.confusion.actual.max().item(), t.confusion.total, _EMPTY
    ),
    "error_rate": lambda t: t.share(t.confusion.total - t.confusion.correct, t.confusion.total),
    "balanced_accuracy": _balanced_accuracy,
    "mcc": _mcc,
    "kappa": _kappa,
    "cost": lambda t: Value(_cost(t)),
    "mean_cost": _mean_cost,
}


def _measured(tally: Tally, key: str) -> Value:
    if key not in RATES:
        return _OVERALL[key](tally)
    if tally.binary:
        return RATES[key](tally, tally.confusion.outcomes(tally.positive))
    return average(tally, key)
