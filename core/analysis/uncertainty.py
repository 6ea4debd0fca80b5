"""How sure a curve is, and whether its operating point will hold on new data."""

import math
from dataclasses import dataclass

import numpy as np

from core.analysis.areas import SCORE_METRICS, Areas, of_positive
from core.analysis.held_out import held_out_outcomes
from core.analysis.points import Assessment, tally_of
from core.curves.bootstrap import Bins, logit_interval
from core.curves.rules import Rule, RuleKind
from core.data import Floats
from core.errors import Progress, no_progress
from core.metrics.confusion import Confusion
from core.metrics.table import Tally
from core.metrics.value import Value, upper_bound
from core.project import Project
from core.text import percent

# Denser near 0, where the curve is steep and users zoom in.
FPR_GRID = np.linspace(0, 1, 201) ** 2
_MOST_FOLD_CURVES = 50


def area_keys(project: Project) -> list[str]:
    keys = ["auc", "average_precision", "eer"]
    return [*keys, "partial_auc"] if project.fpr_range else keys


def with_intervals(one: Assessment) -> dict[str, Value]:
    """AUC with DeLong's interval, and the other areas with bootstrap ones."""
    values = {key: of_positive(key, one) for key in area_keys(one.project)}
    curve = one.curve
    if curve is None or min(curve.p, curve.n) < 2:
        return values

    def compute() -> dict[str, Value]:
        resampled = Bins.of(curve).resampled(one.predictions.rows_per_case)
        low, high = one.project.fpr_range or (0, 1)
        for key in values.keys() - {"auc"}:
            number, of_steps = values[key].number, SCORE_METRICS[key].of_steps
            if number is not None and of_steps:
                top = high - low if key == "partial_auc" else 1.0
                values[key] = Value(number, logit_interval(number, of_steps(resampled, one), top))
        return values

    project, repeats = one.project, one.predictions.rows_per_case
    key = ("intervals", one.positive, curve.sign, project.prevalence, project.fpr_range, repeats)
    return one.model.memo.get(key, compute)


def band(one: Assessment) -> tuple[Floats, Floats] | None:
    """The pointwise 95% interval of TPR at each of FPR_GRID."""
    curve = one.curve
    if curve is None:
        return None

    def compute() -> tuple[Floats, Floats]:
        bins = Bins.of(curve)
        heights = bins.resampled(one.predictions.rows_per_case).tpr_at(FPR_GRID)
        shift = curve.steps.tpr_at(FPR_GRID) - bins.steps().tpr_at(FPR_GRID)
        low, high = np.clip(np.quantile(heights, [0.025, 0.975], axis=0) + shift, 0, 1)
        return low, high

    key = ("band", one.positive, curve.sign, one.predictions.rows_per_case)
    return one.model.memo.get(key, compute)


def fold_curves(one: Assessment, progress: Progress = no_progress) -> tuple[Floats, Floats] | None:
    """TPR at each of FPR_GRID for the first folds, and its mean over all that have both classes."""
    folds, score = one.predictions.folds, one.score
    if folds is None or score is None or one.predictions.leave_one_out:
        return None

    def compute() -> tuple[Floats, Floats] | None:
        heights = []
        for done, rows in enumerate(folds.rows):
            progress("Tracing each fold", done / len(folds.rows))
            curve = Areas(one, rows).curve(one.positive)
            if curve and curve.defined:
                heights.append(curve.steps.tpr_at(FPR_GRID))
        if not heights:
            return None
        return np.array(heights[:_MOST_FOLD_CURVES]), np.mean(heights, axis=0)

    key = ("fold curves", folds, one.positive, score.lower_is_positive)
    return one.model.memo.get(key, compute)


@dataclass(frozen=True)
class CapCheck:
    """What an FPR cap is worth on new data."""

    cap: float
    bound: float
    safe_threshold: float | None
    advice: str

    @property
    def holds(self) -> bool:
        return self.bound <= self.cap

    @property
    def sentence(self) -> str:
        if self.holds:
            return f"The true FPR is at most {percent(self.bound)} (95% bound): the cap holds."
        return f"The true FPR may be as high as {percent(self.bound)} (95% bound). {self.advice}"


def cap_check(one: Assessment) -> CapCheck | None:
    curve, rule = one.curve, one.rule
    if not rule.kind.caps_fpr or one.point.unmet:
        return None
    repeats, outcomes = one.predictions.rows_per_case, one.outcomes
    bound = upper_bound(outcomes.fp / repeats, (outcomes.fp + outcomes.tn) / repeats)
    if curve is None:
        return CapCheck(rule.value, bound, None, "It has no scores to move.")
    safe = one.threshold_for(Rule(RuleKind.SAFE_FPR, rule.value))
    if safe is None:
        return CapCheck(rule.value, bound, None, one.no_safe_threshold(rule.value))
    if math.isinf(safe):
        return CapCheck(rule.value, bound, safe, "Only calling no case positive is safe.")
    tpr = curve.rates(safe)[1]
    advice = f"The safe threshold, {curve.threshold_text(safe)}, finds {percent(tpr)}."
    return CapCheck(rule.value, bound, safe, advice)


def held_out_tally(one: Assessment, progress: Progress = no_progress) -> Tally | None:
    """The positive class against the rest, each fold at the threshold that the others chose."""
    outcomes = held_out_outcomes(one, progress)
    if outcomes is None:
        return None
    confusion = Confusion.binary(one.two_labels, one.two_labels.index(one.positive_label), outcomes)
    return tally_of(one.project, confusion, one.predictions.rows_per_case)
