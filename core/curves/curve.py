"""The threshold sweep.

Each class's scores are sorted once. The counts at any threshold are then two binary searches,
so nothing here walks the whole curve to answer a question about one point.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context, Decimal
from functools import cached_property
from typing import Literal

import numpy as np

from core.curves.steps import Counts, Steps, crossing
from core.data import Floats, Integers, Mask, Score
from core.metrics.confusion import Outcomes
from core.metrics.value import Z95, Value, undefined


@dataclass(frozen=True, eq=False)
class Curve:
    """Both classes' scores in rising order.

    A *level* is a score turned so that higher means positive; a *threshold* is in the user's
    units. `sign` turns one into the other. At an infinite level nothing is positive.
    """

    positives: Floats
    negatives: Floats
    sign: float = 1.0

    @staticmethod
    def of(score: Score, is_positive: Mask) -> "Curve":
        def levels(members: Mask) -> Floats:
            values = np.compress(members, score.values)
            if score.lower_is_positive:
                np.negative(values, out=values)
            values.sort()
            return values

        sign = -1.0 if score.lower_is_positive else 1.0
        return Curve(levels(is_positive), levels(~is_positive), sign)

    def without(self, part: "Curve") -> "Curve":
        """Less some of its own rows, with nothing sorted again."""

        def rest(side: Floats, gone: Floats) -> Floats:
            place_among_ties = np.arange(len(gone)) - gone.searchsorted(gone)
            return np.delete(side, side.searchsorted(gone) + place_among_ties)

        positives = rest(self.positives, part.positives)
        return Curve(positives, rest(self.negatives, part.negatives), self.sign)

    @property
    def p(self) -> int:
        return len(self.positives)

    @property
    def n(self) -> int:
        return len(self.negatives)

    @property
    def defined(self) -> bool:
        return self.p > 0 and self.n > 0

    @property
    def score_range(self) -> tuple[float, float]:
        sides = [side for side in (self.positives, self.negatives) if len(side)]
        ends = [self.sign * float(side[end]) for side in sides for end in (0, -1)]
        return min(ends), max(ends)

    @property
    def is_probability(self) -> bool:
        low, high = self.score_range
        return low >= 0 and high <= 1

    def counts(
        self, levels: Floats, side: Literal["left", "right"] = "left"
    ) -> tuple[Integers, Integers]:
        """TP and FP at or above each level; with "right", strictly above it."""
        return (
            self.p - self.positives.searchsorted(levels, side),
            self.n - self.negatives.searchsorted(levels, side),
        )

    def outcomes(self, threshold: float) -> Outcomes:
        tp, fp = (int(count[0]) for count in self.counts(np.array([self.sign * threshold])))
        return Outcomes(tp, self.p - tp, fp, self.n - fp)

    def rates(self, threshold: float) -> tuple[float, float]:
        """FPR and TPR."""
        outcomes = self.outcomes(threshold)
        return outcomes.fp / self.n, outcomes.tp / self.p

    def all_levels(self) -> Floats:
        """Every operating point, from the one where nothing is positive."""
        distinct = np.unique(np.concatenate([self.positives, self.negatives]))
        return np.append(distinct, math.inf)[::-1]

    @cached_property
    def steps(self) -> Steps:
        is_first = np.ones(self.p, dtype=bool)
        np.not_equal(self.positives[1:], self.positives[:-1], out=is_first[1:])
        starts = np.flatnonzero(is_first)
        levels = self.positives[starts]
        below = self.negatives.searchsorted(levels)
        through = below.copy()
        tied = np.flatnonzero(self.negatives.take(below, mode="clip") == levels)
        through[tied] = self.negatives.searchsorted(levels[tied], "right")
        size = np.diff(starts, append=self.p)
        return Steps(
            levels, size, self.p - starts, self.n - below, self.n - through, self.p, self.n
        )

    @cached_property
    def auc(self) -> float:
        return float(self.steps.auc())

    @cached_property
    def auc_variance(self) -> float | None:
        """DeLong's variance, from how each case places among the other class."""
        if self.p < 2 or self.n < 2:
            return None
        steps, auc = self.steps, self.auc

        def spread(rows: Counts, placements: Counts) -> float:
            return float(np.einsum("i,i->", rows, np.square(placements - auc)))

        of_positives = spread(steps.size, 1 - (steps.fp + steps.fp_above) / (2 * self.n))
        # A negative lies just below a step, ties with one, or is above them all.
        just_below = np.append(self.n, steps.fp_above[:-1]) - steps.fp
        tied = np.flatnonzero(steps.fp != steps.fp_above)
        of_negatives = spread(just_below, steps.tp / self.p)
        of_negatives += spread(
            steps.fp[tied] - steps.fp_above[tied], (steps.tp[tied] - steps.size[tied] / 2) / self.p
        )
        of_negatives += int(steps.fp_above[-1]) * auc**2
        return of_positives / (self.p * (self.p - 1)) + of_negatives / (self.n * (self.n - 1))

    def auc_value(self, rows_per_case: float = 1.0) -> Value:
        if not self.defined:
            return undefined("Only one class occurs.")
        if self.auc_variance is None:
            return Value(self.auc)
        if self.auc in (0, 1):
            # DeLong's variance is 0 here. This is the exact bound for so many separate pairs.
            bound = 0.025 ** (rows_per_case / min(self.p, self.n))
            return Value(self.auc, (bound, 1.0) if self.auc else (0.0, 1 - bound))
        half = Z95 * math.sqrt(self.auc_variance * rows_per_case)
        return Value(self.auc, (max(self.auc - half, 0.0), min(self.auc + half, 1.0)))

    def _excess(self, threshold: float) -> float:
        """FPR minus FNR, times PN. It falls as the threshold gets stricter."""
        outcomes = self.outcomes(threshold)
        return outcomes.fp * self.p - outcomes.fn * self.n

    @cached_property
    def eer_bracket(self) -> tuple[float, float]:
        """The thresholds of the last point before FPR reaches FNR, and of the next one."""

        def highest_past_crossing(side: Floats) -> float:
            index = bisect_left(side, True, key=lambda level: self._excess(self.sign * level) < 0)
            return float(side[index - 1]) if index else -math.inf

        past = max(map(highest_past_crossing, (self.positives, self.negatives)))
        return self.sign * self._level_above(past), self.sign * past

    @cached_property
    def eer(self) -> float:
        """Where the ROC polyline crosses FPR = 1 - TPR."""
        before, past = self.eer_bracket
        over, under = self._excess(past), -self._excess(before)
        return crossing(self.outcomes(past).fp, over, self.outcomes(before).fp, under) / self.n

    @property
    def eer_threshold(self) -> float:
        """The real operating point nearest to that crossing."""
        before, past = self.eer_bracket
        return before if -self._excess(before) < self._excess(past) else past

    def _level_above(self, level: float) -> float:
        nearest = math.inf
        for side in (self.positives, self.negatives):
            if (place := side.searchsorted(level, "right")) < len(side):
                nearest = min(nearest, float(side[place]))
        return nearest

    def _level_below(self, level: float) -> float:
        nearest = -math.inf
        for side in (self.positives, self.negatives):
            if place := side.searchsorted(level):
                nearest = max(nearest, float(side[place - 1]))
        return nearest

    def lowest_with(self, false_positives: int) -> float:
        """The lowest level that lets through no more negatives than this."""
        if false_positives >= self.n:
            return float(min(self.positives[0], self.negatives[0]))
        return self._level_above(float(self.negatives[-false_positives - 1]))

    def spread_levels(self, even: int, at_ends: int) -> Floats:
        """Rising levels that cut each class into about `even` parts, and finer at both ends."""
        chosen = []
        for side in (self.positives, self.negatives):
            if len(side) <= even + at_ends:
                chosen.append(side)
                continue
            ends = np.geomspace(1, len(side), at_ends).astype(np.intp) - 1
            ranks = np.linspace(0, len(side) - 1, even).astype(np.intp)
            chosen += [side[ranks], side[ends], side[-1 - ends]]
        return np.unique(np.concatenate(chosen))

    def stepped(self, threshold: float, points: int) -> float:
        """The threshold so many operating points further up the curve; negative goes back."""
        level = self._level_above(math.nextafter(self.sign * threshold, -math.inf))
        sides = (self.positives, self.negatives)
        for _ in range(abs(points)):
            if points < 0:
                level = self._level_above(level)
            elif level > min(side[0] for side in sides):
                level = self._level_below(level)
        return self.sign * level

    def threshold_text(self, threshold: float) -> str:
        """The threshold, rounded no further than still classifies every row the same way."""
        if math.isinf(threshold):
            return "none"
        level = Decimal(repr(float(self.sign * threshold)))
        floor = self._level_below(self.sign * threshold)
        for digits in range(max(4, min(level.adjusted() + 1, 15)), 18):
            rounded = float(Context(digits, ROUND_FLOOR).create_decimal(level))
            if rounded > floor:
                break
        return repr(self.sign * rounded + 0.0).removesuffix(".0")
