"""Every metric of a confusion matrix, each declared once."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.data import Floats
from core.metrics.agreement import kappa, mcc
from core.metrics.confusion import Confusion, Outcomes, are_plain
from core.metrics.intervals import at_prevalence_interval, balanced_interval, cost_interval
from core.metrics.value import Value, proportion, quotient, undefined
from core.text import amount, fixed, listed, percent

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
        if self.prevalence is None or not self._deployed(key):
            return METRICS[key].compute(self)
        if not self.confusion.actual.all():
            return undefined("Another prevalence needs cases of both classes.")
        return self._at_prevalence(key, self.prevalence)

    def _at_prevalence(self, key: str, prevalence: float) -> Value:
        def measure(outcomes: Outcomes) -> Value:
            confusion = Confusion.binary(self.confusion.labels, self.positive, outcomes)
            return METRICS[key].compute(replace(self, confusion=confusion).basis(key))

        outcomes = self.confusion.outcomes(self.positive)
        value = measure(outcomes)
        if value.interval is None:
            return value
        interval = at_prevalence_interval(key, measure, outcomes, prevalence, self.rows_per_case)
        return replace(value, interval=interval)

    def basis(self, key: str) -> "Tally":
        """What a metric is computed on: this tally, or a copy reweighted to the prevalence."""
        if self.prevalence is None or not self._deployed(key) or not self.confusion.actual.all():
            return self
        return replace(self, confusion=self.confusion.at_prevalence(self.positive, self.prevalence))

    @cached_property
    def has_costs(self) -> bool:
        """Whether they are other than 1 for each error."""
        return not are_plain(self.costs)

    @property
    def counts_errors(self) -> bool:
        """Whether the cost is just the number of errors."""
        return not self.has_costs and not self._deployed("cost")

    @property
    def cost_products(self) -> Floats:
        return np.asarray(self.confusion.counts * self.costs)

    def _deployed(self, key: str) -> bool:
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
    def by_class(self) -> dict[str, Outcomes]:
        """The outcomes of each class that occurs or is predicted."""
        every = map(self.confusion.outcomes, range(len(self.confusion.labels)))
        pairs = zip(self.confusion.labels, every, strict=True)
        return {label: each for label, each in pairs if each.tp + each.fn + each.fp}

    def share(self, part: float, whole: float, reason: str = _EMPTY) -> Value:
        return proportion(part, whole, reason, self.rows_per_case)

    def name_of(self, key: str) -> str:
        name = METRICS[key].name.replace("F-beta", f"F-beta (β = {amount(self.beta)})")
        if self._deployed(key):
            return f"{name} at {percent(self.prevalence)}"
        return name if self.binary or key not in RATES else f"{name}, macro"

    def short_name_of(self, key: str) -> str:
        return self.name_of(key).replace(METRICS[key].name, METRICS[key].short)


Rate = Callable[[Tally, Outcomes], Value]


def _f_measure(o: Outcomes, beta: float) -> Value:
    hits = (1 + beta**2) * o.tp
    whole = hits + beta**2 * o.fn + o.fp
    return quotient(hits, whole, _ABSENT)


def _f1(tally: Tally, o: Outcomes) -> Value:
    """F1 is 2J / (1 + J) for the proportion J = TP / (TP + FP + FN), which gives its interval."""
    overlap = tally.share(o.tp, o.tp + o.fp + o.fn, _ABSENT)
    if overlap.interval is None:
        return overlap
    low, high = (2 * end / (1 + end) for end in overlap.interval)
    return replace(_f_measure(o, 1.0), interval=(low, high))


RATES: dict[str, Rate] = {
    "precision": lambda t, o: t.share(o.tp, o.tp + o.fp, "This class is never predicted."),
    "recall": lambda t, o: t.share(o.tp, o.tp + o.fn, _NO_POSITIVES),
    "specificity": lambda t, o: t.share(o.tn, o.tn + o.fp, _NO_NEGATIVES),
    "fpr": lambda t, o: t.share(o.fp, o.tn + o.fp, _NO_NEGATIVES),
    "fnr": lambda t, o: t.share(o.fn, o.tp + o.fn, _NO_POSITIVES),
    "npv": lambda t, o: t.share(o.tn, o.tn + o.fn, "This class is always predicted."),
    "f1": _f1,
    "f_beta": lambda t, o: _f_measure(o, t.beta),
}


def average(tally: Tally, key: str, weighted: bool = False) -> Value:
    """The macro or weighted mean of a rate. A class where it is undefined counts as the worst."""
    if not tally.by_class:
        return undefined(_EMPTY)
    rates = {label: RATES[key](tally, each).number for label, each in tally.by_class.items()}
    worst = 0.0 if METRICS[key].higher_is_better else 1.0
    weights = [each.tp + each.fn if weighted else 1 for each in tally.by_class.values()]
    numbers = [worst if rate is None else rate for rate in rates.values()]
    gaps = [label for label, rate in rates.items() if rate is None]
    mean = float(np.average(numbers, weights=weights))
    if not gaps:
        return Value(mean)
    lack = f"{METRICS[key].short} is undefined for {listed(gaps)}"
    return Value(mean, note=f"{lack} and counts as {worst:g} in averages.")


def micro_average(tally: Tally, key: str) -> Value:
    if not tally.by_class:
        return undefined(_EMPTY)
    pooled = Outcomes(*map(sum, zip(*tally.by_class.values(), strict=True)))
    return replace(RATES[key](tally, pooled), interval=None)


def _rate(key: str) -> Callable[[Tally], Value]:
    def compute(tally: Tally) -> Value:
        if tally.binary:
            return RATES[key](tally, tally.confusion.outcomes(tally.positive))
        return average(tally, key)

    return compute


def _balanced_accuracy(tally: Tally) -> Value:
    recalls = [tally.share(o.tp, o.tp + o.fn) for o in tally.by_class.values() if o.tp + o.fn]
    if len(recalls) < 2:
        return undefined("Only one class occurs.")
    mean = math.fsum(recall.number or 0.0 for recall in recalls) / len(recalls)
    return Value(mean, balanced_interval(mean, recalls) if tally.binary else None)


def _cost(tally: Tally) -> float:
    return float(np.einsum("ij,ij->", tally.confusion.counts, tally.costs))


def _mean_cost(tally: Tally) -> Value:
    mean = quotient(_cost(tally), tally.confusion.total, _EMPTY)
    return replace(mean, interval=cost_interval(tally.confusion, tally.costs, tally.rows_per_case))


@dataclass(frozen=True)
class Metric:
    key: str
    name: str
    meaning: str
    compute: Callable[[Tally], Value]
    higher_is_better: bool = True
    show: Callable[[float | None], str] = fixed

    @property
    def short(self) -> str:
        return self.name.partition(" (")[0]


METRICS = {
    metric.key: metric
    for metric in (
        Metric(
            "accuracy",
            "Accuracy",
            "The share of all cases that are classified correctly.",
            lambda t: t.share(t.confusion.correct, t.confusion.total),
        ),
        Metric(
            "baseline_accuracy",
            "Majority baseline",
            "The accuracy of always answering the largest class.",
            lambda t: quotient(t.confusion.actual.max().item(), t.confusion.total, _EMPTY),
        ),
        Metric(
            "error_rate",
            "Error rate",
            "The share of all cases that are classified wrongly.",
            lambda t: t.share(t.confusion.total - t.confusion.correct, t.confusion.total),
            higher_is_better=False,
        ),
        Metric(
            "balanced_accuracy",
            "Balanced accuracy",
            "The mean of the classes' recalls: a rare class weighs as much as a common one.",
            _balanced_accuracy,
        ),
        Metric(
            "precision",
            "Precision",
            "Of the cases predicted positive, the share that really are.",
            _rate("precision"),
        ),
        Metric(
            "recall",
            "Recall (sensitivity)",
            "Of the actual positives, the share that are found. Also called TPR.",
            _rate("recall"),
        ),
        Metric(
            "specificity",
            "Specificity",
            "Of the actual negatives, the share that are predicted negative.",
            _rate("specificity"),
        ),
        Metric(
            "fpr",
            "FPR (type I error)",
            "Of the actual negatives, the share that raise a false alarm.",
            _rate("fpr"),
            higher_is_better=False,
        ),
        Metric(
            "fnr",
            "FNR (type II error)",
            "Of the actual positives, the share that are missed.",
            _rate("fnr"),
            higher_is_better=False,
        ),
        Metric(
            "npv",
            "NPV",
            "Of the cases predicted negative, the share that really are.",
            _rate("npv"),
        ),
        Metric("f1", "F1", "The harmonic mean of precision and recall.", _rate("f1")),
        Metric(
            "f_beta",
            "F-beta",
            "Like F1, with recall weighing β times as much as precision.",
            _rate("f_beta"),
        ),
        Metric(
            "mcc",
            "MCC",
            "The correlation of predicted with actual classes, from -1 to 1.",
            lambda t: mcc(t.confusion),
        ),
        Metric(
            "kappa",
            "Kappa",
            "How much of the way from chance agreement to perfect agreement is covered.",
            lambda t: kappa(t.confusion, t.rows_per_case),
        ),
        Metric(
            "cost",
            "Total cost",
            "Each count times its cost, added up.",
            lambda t: Value(_cost(t)),
            higher_is_better=False,
            show=amount,
        ),
        Metric(
            "mean_cost",
            "Mean cost",
            "The total cost over the number of cases.",
            _mean_cost,
            higher_is_better=False,
            show=amount,
        ),
    )
}
