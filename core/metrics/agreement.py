"""Agreement between actual and predicted classes beyond chance: MCC and kappa."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.metrics.confusion import Confusion
from core.metrics.value import Z95, Value, quotient


def _dot(left: NDArray[Any], right: NDArray[Any]) -> float:
    # Python's integers, because these products overflow 64 bits.
    total: float = sum(a * b for a, b in zip(left.tolist(), right.tolist(), strict=True))
    return total


def mcc(matrix: Confusion) -> Value:
    actual, predicted, total = matrix.actual, matrix.predicted, matrix.total
    spread = (total**2 - _dot(actual, actual)) * (total**2 - _dot(predicted, predicted))
    covariance = matrix.correct * total - _dot(actual, predicted)
    reason = "Only one class occurs, or only one is predicted."
    return quotient(covariance, math.sqrt(max(spread, 0)), reason)


def kappa(matrix: Confusion, rows_per_case: float = 1.0) -> Value:
    """Cohen's kappa, with the large-sample variance of Fleiss, Cohen and Everitt (1969)."""
    total, by_chance = matrix.total, _dot(matrix.actual, matrix.predicted)
    gained, possible = matrix.correct * total - by_chance, total**2 - by_chance
    if possible <= 0:
        return quotient(0, 0, "One class makes up every case and every prediction.")
    value, in_cases = gained / possible, (gained / total, possible / total)
    chance, room = by_chance / total**2, possible / total**2
    margins = np.add.outer(matrix.predicted / total, matrix.actual / total)
    influence = np.eye(len(margins)) - margins * (1 - value)
    mean_influence = value - chance * (1 - value)
    spread = float((matrix.counts * (influence - mean_influence) ** 2).sum()) / total
    if spread < 1e-24:
        # With no errors, or one class predicted, the formula claims a certainty that is not there.
        return Value(value, fraction=in_cases)
    half = Z95 * math.sqrt(spread * rows_per_case / total) / room
    return Value(value, (max(value - half, -1.0), min(value + half, 1.0)), fraction=in_cases)
