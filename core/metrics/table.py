"""Every metric of a confusion matrix, each declared once."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.data import Floats
from core.metrics.confusion import Confusion, Outcomes
from core.metrics.value import Z95, Value, predictive_interval, proportion, undefined
from core.text import amount, fixed, listed, percent

_PREVALENCE_BOUND = ("precision", "npv", "f1", "f_beta", "cost", "mean_cost")
_EMPTY = "The matrix is empty."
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
        deployed = self.confusion.at_prevalence(self.positive, self.prevalence)
        value = METRICS[key].compute(replace(self, confusion=deployed))
        if value.interval is None:
            return value
        tp, fn, fp, tn = self.confusion.outcomes(self.positive)
        counts = (tp, tp + fn, fp, fp + tn, self.prevalence)
        if key == "npv":
            counts = (tn, fp + tn, fn, tp + fn, 1 - self.prevalence)
        return Value(value.number, predictive_interval(*counts, self.rows_per_case))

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


Rate = Callable[[Tally, Outcomes], Value]


def _f_measure(o: Outcomes, beta: float) -> Value:
    hits = (1 + beta**2) * o.tp
    whole = hits + beta**2 * o.fn + o.fp
    return (
        Value(hits / whole) if whole else undefined("This class neither occurs nor is predicted.")
    )


RATES: dict[str, Rate] = {
    "precision": lambda t, o: t.share(o.tp, o.tp + o.fp, "This class is never predicted."),
    "recall": lambda t, o: t.share(o.tp, o.tp + o.fn, _NO_POSITIVES),
    "specificity": lambda t, o: t.share(o.tn, o.tn + o.fp, _NO_NEGATIVES),
    "fpr": lambda t, o: t.share(o.fp, o.tn + o.fp, _NO_NEGATIVES),
    "fnr": lambda t, o: t.share(o.fn, o.tp + o.fn, _NO_POSITIVES),
    "npv": lambda t, o: t.share(o.tn, o.tn + o.fn, "This class is always predicted."),
    "f1": lambda t, o: _f_measure(o, 1.0),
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
    note = (
        f"{METRICS[key].short} is undefined for {listed(gaps)} and counts as {worst:g} in averages."
    )
    return Value(float(np.average(numbers, weights=weights)), note=note if gaps else "")


def micro_average(tally: Tally, key: str) -> Value:
    if not tally.by_class:
        return undefined(_EMPTY)
    pooled = Outcomes(*map(sum, zip(*tally.by_class.values(), strict=True)))
    return Value(RATES[key](tally, pooled).number)


def _rate(key: str) -> Callable[[Tally], Value]:
    def compute(tally: Tally) -> Value:
        if tally.binary:
            return RATES[key](tally, tally.confusion.outcomes(tally.positive))
        return average(tally, key)

    return compute


def _balanced_accuracy(tally: Tally) -> Value:
    recalls = [o.tp / (o.tp + o.fn) for o in tally.by_class.values() if o.tp + o.fn]
    if len(recalls) < 2:
        return undefined("Only one class occurs.")
    return Value(math.fsum(recalls) / len(recalls))


def _dot(left: list[float], right: list[float]) -> float:
    # Python's integers, because these products overflow 64 bits.
    return sum(a * b for a, b in zip(left, right, strict=True))


def _mcc(tally: Tally) -> Value:
    matrix = tally.confusion
    actual, predicted, total = matrix.actual.tolist(), matrix.predicted.tolist(), matrix.total
    spread = (total**2 - _dot(actual, actual)) * (total**2 - _dot(predicted, predicted))
    if spread <= 0:
        return undefined("Only one class occurs, or only one is predicted.")
    return Value((matrix.correct * total - _dot(actual, predicted)) / math.sqrt(spread))


def _kappa(tally: Tally) -> Value:
    """Cohen's kappa, with the large-sample variance of Fleiss, Cohen and Everitt (1969)."""
    matrix = tally.confusion
    total, by_chance = matrix.total, _dot(matrix.actual.tolist(), matrix.predicted.tolist())
    if by_chance == total**2:
        return undefined("One class makes up every case and every prediction.")
    kappa = (matrix.correct * total - by_chance) / (total**2 - by_chance)
    chance, room = by_chance / total**2, (total**2 - by_chance) / total**2
    margins = np.add.outer(matrix.predicted / total, matrix.actual / total)
    influence = np.eye(len(margins)) - margins * (1 - kappa)
    spread = (
        float((matrix.counts * influence**2).sum()) / total - (kappa - chance * (1 - kappa)) ** 2
    )
    half = Z95 * math.sqrt(max(spread, 0) * tally.rows_per_case / total) / room
    return Value(kappa, (max(kappa - half, -1.0), min(kappa + half, 1.0)))


def _cost(tally: Tally) -> float:
    return float((tally.confusion.counts * tally.costs).sum())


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
            lambda t: Value(t.confusion.actual.max().item() / t.confusion.total),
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
            "The mean of the classes' recalls, so that a rare class weighs as much as a common one.",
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
            _mcc,
        ),
        Metric(
            "kappa",
            "Kappa",
            "How much of the way from chance agreement to perfect agreement is covered.",
            _kappa,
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
            lambda t: Value(_cost(t) / t.confusion.total),
            higher_is_better=False,
            show=amount,
        ),
    )
}
