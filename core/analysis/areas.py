"""Metrics of the scores themselves, which need no threshold: pooled, or on some of the rows."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.analysis.points import Assessment, class_curve
from core.curves import calibration
from core.curves.curve import Curve
from core.curves.steps import Counts, Steps
from core.data import Floats, Integers, Predictions, Score, group_rows
from core.errors import Progress, no_progress
from core.metrics.value import Value, undefined

DEFAULT_FPR_RANGE = (0.0, 0.1)


@dataclass(frozen=True)
class ScoreMetric:
    name: str
    meaning: str
    higher_is_better: bool = True
    # For the metrics that depend only on the order of the scores.
    of_steps: Callable[[Steps, Assessment], Counts] | None = None


SCORE_METRICS = {
    "auc": ScoreMetric(
        "AUC",
        "The chance that a positive case outscores a negative one.",
        of_steps=lambda steps, _: steps.auc(),
    ),
    "average_precision": ScoreMetric(
        "Average precision",
        "Precision, averaged over the positives from the highest score down.",
        of_steps=lambda s, one: s.average_precision(one.stakes.negative_weight(s.p, s.n)),
    ),
    "eer": ScoreMetric(
        "EER",
        "The error rate at which false alarms and misses are equally common.",
        higher_is_better=False,
        of_steps=lambda steps, _: steps.eer(),
    ),
    "partial_auc": ScoreMetric(
        "Partial AUC",
        "The area under the ROC curve within a range of FPR.",
        of_steps=lambda s, one: s.partial_auc(*(one.project.fpr_range or DEFAULT_FPR_RANGE)),
    ),
    "brier": ScoreMetric(
        "Brier score", "The mean squared error of the probabilities.", higher_is_better=False
    ),
    "log_loss": ScoreMetric(
        "Log loss",
        "The mean of minus the natural log of the true class's probability.",
        higher_is_better=False,
    ),
}
_NOT_PROBABILITIES = "The scores are not probabilities."


def auc_name(predictions: Predictions | None) -> str:
    """What to call the AUC of all rows."""
    if predictions is None or predictions.folds is None:
        return "AUC"
    return "Pooled AUC (biased)" if predictions.leave_one_out else "AUC, pooled"


def _memo_key(key: str, one: Assessment) -> tuple[Hashable, ...]:
    project = one.project
    return key, one.positive, one.model.reversed, project.prevalence, project.fpr_range


def of_curve(key: str, curve: Curve, one: Assessment) -> Value:
    """A metric of one class against the rest."""
    if (of_steps := SCORE_METRICS[key].of_steps) is None:
        if not curve.is_probability:
            return undefined(_NOT_PROBABILITIES)
        return calibration.brier(curve) if key == "brier" else calibration.curve_log_loss(curve)
    if not curve.defined:
        return undefined("Only one class occurs.")
    if key in ("auc", "eer"):
        return Value(curve.auc if key == "auc" else curve.eer)
    return Value(float(of_steps(curve.steps, one)))


def of_positive(key: str, one: Assessment) -> Value:
    """A metric of the positive class against the rest, on all rows."""
    curve = one.curve
    if curve is None:
        return undefined("It has no scores." if one.score is None else "Only one class occurs.")
    if key == "auc":
        return curve.auc_value(one.predictions.rows_per_case)
    return one.model.memo.get(_memo_key(key, one), lambda: of_curve(key, curve, one))


@dataclass(frozen=True, eq=False)
class Areas:
    """A model's score metrics on some rows (None is all). With many classes, macro averages."""

    one: Assessment
    rows: Integers | None = None

    @property
    def is_macro(self) -> bool:
        return self.one.class_count > 2 and len(self.one.model.scores) > 1

    @cached_property
    def basis(self) -> Assessment:
        """A prevalence is that of the positive class, so an average over classes leaves it out."""
        if not self.is_macro:
            return self.one
        return replace(self.one, project=replace(self.one.project, prevalence=None))

    @cached_property
    def truth(self) -> Integers:
        truth = self.one.predictions.truth
        return truth if self.rows is None else truth[self.rows]

    def score(self, label: int) -> Score | None:
        score = self.one.model.score_for(label, self.one.class_count)
        if score is None or self.rows is None:
            return score
        return Score(score.values[self.rows], score.lower_is_positive)

    def curve(self, label: int) -> Curve | None:
        if self.rows is None:
            return class_curve(self.one.predictions, self.one.model, label)
        score = self.score(label)
        return Curve.of(score, self.truth == label) if score else None

    @cached_property
    def curves(self) -> dict[int, Curve]:
        labels = range(self.one.class_count) if self.is_macro else [self.one.positive]
        return {label: curve for label in labels if (curve := self.curve(label))}

    def value(self, key: str, weighted: bool = False) -> Value:
        one = self.one
        if self.is_macro and self.rows is None:
            memo_key = ("macro", weighted, key, one.model.reversed, one.project.fpr_range)
            return one.model.memo.get(memo_key, lambda: self._macro(key, weighted))
        if self.is_macro:
            return self._macro(key, weighted)
        if self.rows is None:
            return of_positive(key, one)
        if not self.curves:
            return undefined("It has no scores.")
        return of_curve(key, self.curves[one.positive], one)

    def _macro(self, key: str, weighted: bool) -> Value:
        if SCORE_METRICS[key].of_steps is None:
            if not self.one.has_probabilities:
                return undefined(_NOT_PROBABILITIES)
            if key == "brier":
                return Value(float(self.losses(key).mean()))
            return calibration.log_loss(self._of_true_class())
        curves = [curve for curve in self.curves.values() if curve.defined]
        if not curves:
            return undefined("Only one class occurs.")
        numbers = [of_curve(key, curve, self.basis).number or 0.0 for curve in curves]
        weights = [curve.p if weighted else 1 for curve in curves]
        return Value(float(np.average(numbers, weights=weights)))

    def _of_true_class(self) -> Floats:
        """The probability that each row's own class is given."""
        if not self.is_macro and (score := self.score(self.one.positive)):
            is_given = (self.truth == self.one.positive) != score.lower_is_positive
            return np.where(is_given, score.values, 1 - score.values)
        shares = np.zeros(len(self.truth))
        for label, members in enumerate(group_rows(self.truth, self.one.class_count)):
            in_file = members if self.rows is None else self.rows[members]
            shares[members] = self.one.model.scores[label][in_file]
        return shares

    def losses(self, key: str) -> Floats:
        """Each row's squared error or log loss, for a metric that `value` finds defined."""
        own = self._of_true_class()
        if key == "log_loss":
            return -np.log(own)
        if not self.is_macro:
            return (1 - own) ** 2
        squares = 1 - 2 * own
        for values in self.one.model.scores.values():
            squares += np.square(values if self.rows is None else values[self.rows])
        return squares


def fold_values(key: str, one: Assessment, progress: Progress = no_progress) -> Floats:
    """NaN for a fold where the metric is undefined."""
    folds = one.predictions.folds
    groups = folds.rows if folds else []

    def compute() -> Floats:
        values = []
        for done, rows in enumerate(groups):
            progress("Measuring each fold", done / len(groups))
            values.append(Areas(one, rows).value(key).number)
        return np.array(values, dtype=float)

    return one.model.memo.get((folds, *_memo_key(key, one)), compute)
