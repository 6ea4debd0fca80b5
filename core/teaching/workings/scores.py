"""The working of each metric that comes from the scores themselves."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from core.analysis.areas import DEFAULT_FPR_RANGE, SCORE_METRICS, Areas, of_curve, of_positive
from core.analysis.points import Assessment
from core.curves import calibration
from core.curves.curve import Curve
from core.curves.hull import Hull
from core.curves.steps import Steps, standardised
from core.metrics.value import Value
from core.report.sheet import Cell, Sheet, number_cell
from core.teaching.workings.cautions import CAUTIONS
from core.teaching.workings.working import (
    MOST_ROWS,
    MOST_TERMS,
    Line,
    Working,
    added,
    brief,
    interval_sentence,
    solved,
    table,
    term,
    term_cell,
)
from core.text import fixed, percent, quoted


@dataclass(frozen=True)
class _Written:
    """`givens` come first; `forms` lead from the metric's name to its value."""

    forms: list[str]
    givens: list[Line] = field(default_factory=list)
    tables: list[Sheet] = field(default_factory=list)
    conventions: list[str] = field(default_factory=list)
    conclusion: str = ""


def subject_of(one: Assessment) -> str:
    pooled = ", all folds pooled" if one.predictions.folds else ""
    if one.predictions.leave_one_out:
        pooled = ", pooled over leave-one-out, which biases its curve and areas"
    return f"{one.name}, positive class {quoted(one.positive_label, 30)}{pooled}"


def score_working(key: str, one: Assessment) -> Working:
    metric, value, curve = SCORE_METRICS[key], of_positive(key, one), one.curve
    written = _Written([])
    if curve is not None and value.number is not None:
        # Kept: it can take a pass over the rows, and moving the threshold changes none of it.
        depends_on = (one.positive, curve.sign, one.project.prevalence, one.project.fpr_range)
        number = value.number
        written = one.model.memo.get(
            ("working", key, *depends_on), lambda: _WRITERS[key](one, curve, number)
        )
    return Working(
        metric.name,
        subject_of(one),
        metric.meaning,
        CAUTIONS[key],
        [*written.givens, *solved(metric.name, written.forms, value, fixed)],
        written.tables,
        written.conclusion or interval_sentence(value),
        written.conventions,
    )


def _highest(steps: Steps) -> Steps:
    """The steps that a table has room for, from the highest score down."""
    top = slice(None, -MOST_ROWS - 1, -1)
    arrays = (steps.levels, steps.size, steps.tp, steps.fp, steps.fp_above)
    levels, size, tp, fp, fp_above = (array[top] for array in arrays)
    return Steps(levels, size, tp, fp, fp_above, steps.p, steps.n)


def _score_cell(curve: Curve, level: float) -> Cell:
    return Cell(curve.threshold_text(curve.sign * level), curve.sign * level)


def _sizes(curve: Curve) -> list[Line]:
    return [Line("P", term(curve.p), "positives"), Line("N", term(curve.n), "negatives")]


def _auc(one: Assessment, curve: Curve, auc: float) -> _Written:
    won, tied = (term(int(count)) for count in curve.steps.pairs())
    top = _highest(curve.steps)
    rows = [
        [_score_cell(curve, level), *map(term_cell, (size, curve.n - fp, fp - above))]
        for level, size, fp, above in zip(
            top.levels.tolist(), top.size, top.fp, top.fp_above, strict=True
        )
    ]
    headers = ["Score", "Positives with it", "Negatives each beats", "Negatives each ties"]
    conventions = [
        "Adding up trapezoids under the ROC curve gives the same number. Credit scoring "
        f"reports Gini = 2 × AUC − 1 = {fixed(2 * auc - 1)}."
    ]
    if auc < 0.5:
        conventions.append(
            f"pROC picks the scores' direction from the data, and may report {fixed(1 - auc)}."
        )
    return _Written(
        [
            "(won + tied / 2) / (P × N)",
            f"({won} + {tied} / 2) / ({term(curve.p)} × {term(curve.n)})",
        ],
        [
            *_sizes(curve),
            Line("won", won, "pairs of a positive and a negative that are in the right order"),
            Line("tied", tied, "such pairs with equal scores"),
        ],
        [table("Each positive against the negatives", headers, rows, len(curve.steps.levels))],
        conventions,
    )


def _average_precision(one: Assessment, curve: Curve, area: float) -> _Written:
    steps, weight = curve.steps, one.stakes.negative_weight(curve.p, curve.n)
    top = _highest(steps)
    rows, terms = [], []
    for place, precision in enumerate(top.precision(weight).tolist()):
        counts = (top.size[place], top.tp[place], top.fp[place], precision)
        rows.append([_score_cell(curve, float(top.levels[place])), *map(term_cell, counts)])
        terms.append(
            term(precision) if counts[0] == 1 else f"{term(counts[0])} × {term(precision)}"
        )
    givens = [_sizes(curve)[0]]
    if one.project.prevalence is not None:
        remark = f"w makes {percent(one.project.prevalence)} of the cases positive"
        givens += [Line("Precision", "TP / (TP + w × FP)", remark), Line("w", term(weight))]
    # A trapezoid's other side is the precision just before the step, taken as 1 at the start.
    before = replace(steps, tp=steps.tp - steps.size, fp=steps.fp_above)
    other_side = before.average_precision(weight)
    if not steps.fp_above[-1]:
        other_side = other_side + steps.size[-1] / curve.p
    headers = ["Threshold", "New positives", "TP", "FP", "Precision"]
    return _Written(
        [
            "(the sum of the precision at each positive) / P",
            f"({added(terms, len(steps.levels))}) / {term(curve.p)}",
        ],
        givens,
        [table("Precision at each positive's score", headers, rows, len(steps.levels))],
        [
            "Joining the precision-recall points with straight lines, as auc(recall, precision) "
            f"does in scikit-learn, gives {fixed((area + float(other_side)) / 2)}. Precision does "
            "not move in a straight line between points, so Foldwise adds up the steps."
        ],
    )


def _eer(one: Assessment, curve: Curve, eer: float) -> _Written:
    rows, rates = [], []
    for name, threshold in zip(("1: before", "2: at or past"), curve.eer_bracket, strict=True):
        fpr, tpr = curve.rates(threshold)
        rates.append((fpr, 1 - tpr))
        cells = [Cell(curve.threshold_text(threshold), threshold), *map(term_cell, rates[-1])]
        rows.append([Cell(name), *cells])
    (fpr1, fnr1), (fpr2, fnr2) = rates
    a, b = term(round(fnr1 - fpr1, 12)), term(round(fpr2 - fnr2, 12))
    filled = f"({term(fpr1)} × {b} + {term(fpr2)} × {a}) / ({a} + {b})"
    fpr, tpr = curve.rates(curve.eer_threshold)
    return _Written(
        ["(FPR₁ × b + FPR₂ × a) / (a + b)", filled],
        [
            Line("a", f"{term(fnr1)} − {term(fpr1)}", "FNR₁ − FPR₁: the gap before the crossing"),
            Line("b", f"{term(fpr2)} − {term(fnr2)}", "FPR₂ − FNR₂: the gap after it"),
        ],
        [Sheet("The two points around FPR = FNR", ["Point", "Threshold", "FPR", "FNR"], rows)],
        [
            f"Tools that read it from the ROC convex hull give {fixed(Hull.of(curve).eer)}.",
            f"The mean of FPR and FNR at the nearest real point is {fixed((fpr + 1 - tpr) / 2)}.",
        ],
        f"The nearest real threshold is {curve.threshold_text(curve.eer_threshold)}, with FPR "
        f"{fixed(fpr)} and FNR {fixed(1 - tpr)}.",
    )


def _partial_auc(one: Assessment, curve: Curve, area: float) -> _Written:
    low, high = one.project.fpr_range or DEFAULT_FPR_RANGE
    left, right, height = curve.steps.strips(low, high)
    inside = np.flatnonzero(right > left)
    strips = [(left[at], right[at], height[at]) for at in inside[:MOST_ROWS]]
    terms = [f"{term(end - start)} × {term(tall)}" for start, end, tall in strips]
    rows = [list(map(term_cell, strip)) for strip in strips]
    return _Written(
        ["the sum of width × height over the strips", added(terms, len(inside))],
        [Line("FPR range", f"{percent(low)} to {percent(high)}")],
        [table("Strips under the curve", ["From FPR", "To FPR", "Mean TPR"], rows, len(inside))],
        [
            "scikit-learn's max_fpr rescales the area so that 0.5 is chance and 1 is perfect "
            f"(McClish): {fixed(standardised(area, low, high))}."
        ],
    )


def _mean_loss(
    curve: Curve, mean: float, formula: str, loss: Callable[[Curve], Value], others: list[str]
) -> _Written:
    """Each row of the table is the metric itself, worked out for that one case."""
    rows, terms, none = [], [], np.empty(0)
    half = MOST_ROWS // 2
    cases = [Curve(np.array([level]), none, curve.sign) for level in curve.positives[:half]]
    cases += [Curve(none, np.array([level]), curve.sign) for level in curve.negatives[::-1][:half]]
    for case in cases:
        probability = float(np.concatenate(calibration.probabilities(case))[0])
        own = loss(case).number or 0.0
        rows.append([term_cell(case.p), term_cell(probability), term_cell(own)])
        terms.append(term(own))
    count = curve.p + curve.n
    title = "Each case's loss"
    if len(cases) < count:
        title = f"The worst cases of each class ({len(cases)} of {count:,} rows)"
    return _Written(
        [
            f"(the sum of {formula}) / n",
            f"({added(terms, count)}) / {term(count)}",
            f"{term(mean * count)} / {term(count)}",
        ],
        [
            Line("y", "1 for a positive, 0 for a negative"),
            Line("p", "the model's probability of the positive class"),
            Line("n", term(count), "cases"),
        ],
        [Sheet(title, ["y", "p", formula], rows)],
        others,
    )


def _brier(one: Assessment, curve: Curve, mean: float) -> _Written:
    doubled = f"Brier's own score adds the errors of both classes, which gives {fixed(2 * mean)}."
    return _mean_loss(curve, mean, "(p − y)²", calibration.brier, [doubled])


def _log_loss(one: Assessment, curve: Curve, mean: float) -> _Written:
    bits = f"With logarithms to base 2 it is {fixed(mean / math.log(2))} bits."
    formula = "−ln(p if y is 1, else 1 − p)"
    return _mean_loss(curve, mean, formula, calibration.curve_log_loss, [bits])


_WRITERS: dict[str, Callable[[Assessment, Curve, float], _Written]] = {
    "auc": _auc,
    "average_precision": _average_precision,
    "eer": _eer,
    "partial_auc": _partial_auc,
    "brier": _brier,
    "log_loss": _log_loss,
}


def mean_auc_working(one: Assessment, weighted: bool) -> Working:
    """The macro or the weighted mean of the classes' AUCs."""
    areas = Areas(one)
    curves = {label: curve for label, curve in areas.curves.items() if curve.defined}
    rows, terms = [], []
    for label, curve in islice(curves.items(), MOST_ROWS):
        auc = of_curve("auc", curve, one)
        rows.append(
            [Cell(brief(one.predictions.classes[label])), term_cell(curve.p), number_cell(auc)]
        )
        terms.append(f"{term(curve.p)} × {term(auc.number)}" if weighted else term(auc.number))
    whole = sum(curve.p for curve in curves.values()) if weighted else len(curves)
    name = "Weighted AUC" if weighted else "Macro AUC"
    forms = [f"({added(terms[:MOST_TERMS], len(curves))}) / {term(whole)}"] if curves else []
    weights = "weighted by their cases" if weighted else "all counting alike"
    return Working(
        name,
        one.name,
        f"The mean of the classes' AUCs, each against the rest, {weights}.",
        CAUTIONS["auc"],
        solved(name, forms, areas.value("auc", weighted), fixed),
        [table("Each class against the rest", ["Class", "Cases", "AUC"], rows, len(curves))],
    )
