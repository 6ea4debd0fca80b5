"""How well probabilities match what happens."""

from dataclasses import dataclass

import numpy as np

from core.curves.curve import Curve
from core.data import Floats
from core.metrics.value import Value, proportion, undefined
from core.text import counted

_BINS = 10


def probabilities(curve: Curve) -> tuple[Floats, Floats]:
    """The positive class's probability among positives and among negatives, rising."""
    if curve.sign > 0:
        return curve.positives, curve.negatives
    return 1 + curve.positives, 1 + curve.negatives


def brier(curve: Curve) -> Value:
    positives, negatives = probabilities(curve)
    return Value(float(((1 - positives) ** 2).sum() + (negatives**2).sum()) / (curve.p + curve.n))


def log_loss(of_true_class: Floats) -> Value:
    if impossible := int((of_true_class <= 0).sum()):
        rows = counted(impossible, "row")
        return undefined(f"It is infinite: the true class has probability 0 in {rows}.")
    return Value(-float(np.log(of_true_class).mean()) + 0.0)


def curve_log_loss(curve: Curve) -> Value:
    # Each side is taken as near to the given number as it can be, so a tiny one stays exact.
    if curve.sign > 0:
        return log_loss(np.concatenate([curve.positives, 1 - curve.negatives]))
    return log_loss(np.concatenate([1 + curve.positives, -curve.negatives]))


@dataclass(frozen=True)
class CalibrationBin:
    predicted: float
    observed: Value
    rows: int


def calibration_bins(curve: Curve, rows_per_case: float = 1.0) -> list[CalibrationBin]:
    """Ten ranges of equal width; the empty ones are left out."""
    edges = np.arange(1, _BINS) / _BINS
    by_bin = [np.split(side, side.searchsorted(edges)) for side in probabilities(curve)]
    bins = []
    for positives, negatives in zip(*by_bin, strict=True):
        if rows := len(positives) + len(negatives):
            predicted = float(positives.sum() + negatives.sum()) / rows
            observed = proportion(len(positives), rows, "", rows_per_case)
            bins.append(CalibrationBin(predicted, observed, rows))
    return bins
