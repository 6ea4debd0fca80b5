"""95% intervals for the metrics that are not a plain proportion."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from core.data import Floats
from core.metrics.confusion import Confusion, Outcomes
from core.metrics.value import Z95, Value, proportion

Interval = tuple[float, float]


def _combined(centre: float, moves: Iterable[Interval]) -> Interval:
    """Square-and-add. Each move is how far the ends of one independent rate's interval shift it."""
    downs, ups = zip(*(sorted(move) for move in moves), strict=True)
    return centre - math.hypot(*downs), centre + math.hypot(*ups)


def balanced_interval(mean: float, recalls: Sequence[Value]) -> Interval:
    moves = []
    for recall in recalls:
        if recall.number is not None and recall.interval:
            low, high = ((end - recall.number) / len(recalls) for end in recall.interval)
            moves.append((low, high))
    return _combined(mean, moves)


def kappa_interval(matrix: Confusion, kappa: float, room: float, cases: float) -> Interval | None:
    """By Fleiss, Cohen and Everitt's large-sample variance. `room` is 1 less chance agreement."""
    rows, columns = np.nonzero(matrix.counts)
    margins = matrix.predicted[rows] / matrix.total + matrix.actual[columns] / matrix.total
    influence = (rows == columns) - margins * (1 - kappa)
    mean_influence = kappa - (1 - room) * (1 - kappa)
    squares = matrix.counts[rows, columns] * (influence - mean_influence) ** 2
    spread = float(squares.sum()) / matrix.total
    if spread < 1e-24:
        # With no errors, or one class predicted, the formula claims a certainty that is not there.
        return None
    half = Z95 * math.sqrt(spread / cases) / room
    return max(kappa - half, -1.0), min(kappa + half, 1.0)


def cost_interval(confusion: Confusion, costs: Floats, rows_per_case: float) -> Interval:
    """Wilson's interval where costs take two values, and its counterpart for any number.

    The cases that would be needed for another mean are taken to cost the least or the most that
    a case can, so a dear error that has not been seen yet still widens the interval.
    """
    counts, cases = confusion.counts, confusion.total / rows_per_case
    mean = float(np.vdot(counts, costs)) / confusion.total
    spread = float(np.vdot(counts, (costs - mean) ** 2)) / confusion.total
    possible = costs[confusion.actual > 0]

    def reach(room: float) -> float:
        # The larger root d of: cases * d^2 = z^2 * (spread + d * (room - spread / room) - d^2).
        if room <= 0:
            return 0.0
        pull = Z95**2 / (cases + Z95**2)
        lean = pull * (room - spread / room) / 2
        return lean + math.sqrt(lean**2 + pull * spread)

    least, most = float(possible.min()), float(possible.max())
    return max(mean - reach(mean - least), least), min(mean + reach(most - mean), most)


def at_prevalence_interval(
    key: str,
    measure: Callable[[Outcomes], Value],
    outcomes: Outcomes,
    prevalence: float,
    rows_per_case: float,
) -> Interval:
    """At a given prevalence only TPR and FPR are uncertain. `measure` gives the metric."""
    tp, fn, fp, tn = outcomes
    p, n = tp + fn, fp + tn
    if key == "precision":
        return _predictive(tp, p, fp, n, prevalence, rows_per_case)
    if key == "npv":
        return _predictive(tn, n, fn, p, 1 - prevalence, rows_per_case)
    centre = measure(outcomes).number or 0.0

    def move(hits: float, alarms: float) -> float:
        return (measure(Outcomes(hits, p - hits, alarms, n - alarms)).number or 0.0) - centre

    least_tpr, most_tpr = proportion(tp, p, "", rows_per_case).interval or (0, 1)
    least_fpr, most_fpr = proportion(fp, n, "", rows_per_case).interval or (0, 1)
    by_tpr = move(least_tpr * p, fp), move(most_tpr * p, fp)
    by_fpr = move(tp, least_fpr * n), move(tp, most_fpr * n)
    low, high = _combined(centre, [by_tpr, by_fpr])
    return (max(low, 0.0), min(high, 1.0)) if key == "f1" else (low, high)


def _predictive(
    hits: float, own: float, strays: float, other: float, prevalence: float, rows_per_case: float
) -> Interval:
    """For precision or NPV, from the interval of the likelihood ratio.

    A class has `own` cases, of which `hits` are predicted as it; so are `strays` of the `other`.
    """
    a, m, b, n = (count / rows_per_case + 0.5 for count in (hits, own, strays, other))
    odds = prevalence / (1 - prevalence) * (a / m) / (b / n)
    factor = math.exp(Z95 * math.sqrt(1 / a - 1 / m + 1 / b - 1 / n))
    low, high = (each / (1 + each) for each in (odds / factor, odds * factor))
    return (low if hits else 0.0), (high if strays else 1.0)
