"""A ROC curve built one sorted score at a time."""

import math
from collections.abc import Sequence

import numpy as np

from core.charts.chart import UNIT, Axis, Chart, Layer, Marks, Weight, guide
from core.charts.chart import Line as Stroke
from core.curves.curve import Curve
from core.data import Floats
from core.metrics.confusion import Outcomes
from core.metrics.value import Value
from core.report.cut_offs import few_levels
from core.report.sheet import Cell, Sheet, number_cell
from core.teaching.workings.cautions import CAUTIONS
from core.teaching.workings.working import (
    MOST_ROWS,
    Line,
    RocStep,
    Working,
    solved,
    term,
    term_cell,
)
from core.text import counted, fixed

_STRIDES_A_CLASS = 12


def _levels(curve: Curve) -> tuple[Floats, bool]:
    """From the strictest, and whether they are all that the curve has."""
    if (every := few_levels(curve, MOST_ROWS)) is not None:
        return every, True
    return np.append(curve.spread_levels(_STRIDES_A_CLASS, 0), math.inf)[::-1], False


def roc_working(curve: Curve, subject: str) -> Working:
    levels, complete = _levels(curve)
    rows, steps = [], []
    before = curve.outcomes(curve.sign * math.inf)
    for threshold in (curve.sign * levels).tolist():
        now, (fpr, tpr) = curve.outcomes(threshold), curve.rates(threshold)
        text = curve.threshold_text(threshold)
        counts = (now.tp - before.tp, now.fp - before.fp, now.tp, now.fp)
        rows.append([Cell(text, threshold), *map(term_cell, counts), *map(number_cell, (tpr, fpr))])
        steps.append(RocStep(fpr, tpr, _move(curve, text, before, now, complete)))
        before = now
    title = "One row for each distinct score"
    if not complete:
        title = f"{len(levels) - 1} of the thresholds: there are too many to take one at a time"
    headers = ["Threshold", "New +", "New −", "TP", "FP", "TPR", "FPR"]
    side = "below" if curve.sign < 0 else "above"
    return Working(
        "The ROC curve, step by step",
        subject,
        f"Sort the scores and move the threshold past them one at a time. A case at or {side} the "
        "threshold is called positive.",
        CAUTIONS["roc"],
        [
            Line("TPR", f"TP / {term(curve.p)}", "each positive is a step up"),
            Line("FPR", f"FP / {term(curve.n)}", "each negative is a step to the right"),
            *solved("AUC", ["the area under the whole curve"], Value(curve.auc), fixed),
        ],
        [Sheet(title, headers, rows)],
        conventions=[
            "scikit-learn's roc_curve leaves out points that lie on a straight stretch, so it "
            "lists fewer thresholds for the same curve."
        ],
        steps=steps,
    )


def _move(curve: Curve, threshold: str, before: Outcomes, now: Outcomes, complete: bool) -> str:
    up, right = int(now.tp - before.tp), int(now.fp - before.fp)
    if not up and not right:
        return "The threshold starts beyond every score. No case is positive: the point is (0, 0)."
    found, alarms = counted(up, "positive"), counted(right, "negative")
    rise, run = f"up {up:,}/{curve.p:,}", f"right {right:,}/{curve.n:,}"
    if not right:
        return f"Threshold {threshold} takes in {found}: go {rise}."
    if not up:
        return f"Threshold {threshold} takes in {alarms}: go {run}."
    tie = " Equal scores move together, so the step is a slope." if complete else ""
    return f"Threshold {threshold} takes in {found} and {alarms}: go {rise} and {run}.{tie}"


def step_chart(steps: Sequence[RocStep], reached: int) -> Chart:
    """The curve as far as this step, with its last move in bold."""
    x, y = np.array([(step.fpr, step.tpr) for step in steps[: reached + 1]]).T
    layers: list[Layer] = [
        guide([0, 1], [0, 1]),
        Stroke(x, y, style=0),
        Marks(x, y, style=0, size=5),
        Stroke(x[-2:], y[-2:], style=1, weight=Weight.BOLD, dashed=False),
        Marks(x[-1:], y[-1:], style=1, size=11),
    ]
    return Chart("The ROC curve so far", Axis("FPR", UNIT), Axis("TPR", UNIT), layers, zooms=False)
