"""A model in a comparison on cases: its value of the metric, and that value in resamples."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.analysis.areas import SCORE_METRICS, Areas
from core.analysis.points import Assessment
from core.analysis.rechoosing import chosen_points, with_outcomes_moved
from core.curves import delong
from core.curves.curve import Curve
from core.curves.paired_draws import PairedDraws, error_tiers, score_tiers
from core.data import Floats, Integers, Score
from core.errors import Progress
from core.metrics.confusion import Confusion, cells_of
from core.metrics.many import of_each
from core.metrics.table import Tally
from core.metrics.totals import Totals
from core.metrics.value import Value


@dataclass(frozen=True, eq=False)
class Scored:
    """A model's scores for the cases, under a metric of scores."""

    key: str
    areas: Areas

    @property
    def truth(self) -> Integers:
        return self.areas.truth

    @property
    def value(self) -> Value:
        return self.areas.value(self.key)

    @property
    def contents(self) -> list[NDArray[Any]]:
        score = self.areas.score(min(self.areas.curves))
        return [score.values if score else self.truth]

    def tiers(self) -> Integers:
        positive = self.areas.one.positive
        curve, score = self.areas.curves.get(positive), self.areas.score(positive)
        if self.areas.is_macro or not (curve and curve.defined and score):
            return np.zeros(len(self.truth), dtype=np.int8)
        return score_tiers(curve, score, self.truth == positive)

    def resampled(self, draws: PairedDraws, progress: Progress) -> Floats:
        """The metric in each resample, give or take a constant."""
        areas, of_steps = self.areas, SCORE_METRICS[self.key].of_steps
        if of_steps is None:
            progress("Resampling", None)
            return draws.swings(areas.losses(self.key)[draws.rows]) / len(self.truth)
        by_class = []
        for done, (label, curve) in enumerate(areas.curves.items()):
            progress("Resampling", done / len(areas.curves))
            if not (curve.defined and (score := areas.score(label))):
                continue
            if self.key == "auc" and areas.is_macro:
                # AUC is so nearly a sum over rows that one pass serves any number of classes.
                is_positive = self.truth[draws.rows] == label
                by_class.append(delong.influence(curve, score.values[draws.rows], is_positive))
            else:
                steps = draws.steps(curve, score, self.truth[draws.rows] == label)
                by_class.append(of_steps(steps, areas.basis))
        mean: Floats = np.mean(by_class, axis=0)
        return draws.swings(mean) if self.key == "auc" and areas.is_macro else mean


@dataclass(frozen=True, eq=False)
class Decided:
    """A model's decisions on the cases, under a metric of the confusion matrix."""

    key: str
    areas: Areas
    truth: Integers
    output: Integers

    @property
    def one(self) -> Assessment:
        return self.areas.one

    @cached_property
    def _moving(self) -> tuple[Curve, Score] | None:
        """The curve and scores on which a rule chose its threshold, if one did."""
        if not self.one.is_tuned:
            return None
        curve, score = self.areas.curve(self.one.positive), self.areas.score(self.one.positive)
        return (curve, score) if curve and curve.defined and score else None

    @cached_property
    def tally(self) -> Tally:
        confusion = Confusion.of(self.one.labels, self.truth, self.output)
        return replace(self.one.tally, confusion=confusion, rows_per_case=1.0)

    @property
    def value(self) -> Value:
        return self.tally[self.key]

    @property
    def contents(self) -> list[NDArray[Any]]:
        """All that tells one case from another in a resample."""
        return [self.output, self._moving[1].values] if self._moving else [self.output]

    def tiers(self) -> Integers:
        if self._moving:
            return score_tiers(*self._moving, self.truth == self.one.positive_place)
        return error_tiers(self.truth, self.output)

    def resampled(self, draws: PairedDraws, progress: Progress) -> Floats:
        """NaN for a resample in which the metric is undefined."""
        progress("Resampling", None)
        return of_each(self.key, self._totals(draws), self.tally)

    def rechosen(self, draws: PairedDraws, progress: Progress) -> Floats:
        """The same, with the rule choosing its threshold again in each resample."""
        if self._moving is None:
            return self.resampled(draws, progress)
        progress("Resampling", None)
        one, is_positive = self.one, self.truth[draws.rows] == self.one.positive_place
        steps = draws.steps(*self._moving, is_positive, one.point.threshold)
        tp, fp = chosen_points(one, steps, replace(one.stakes, rows_per_case=draws.rows_per_case))
        totals = with_outcomes_moved(self.tally, self._totals(draws), tp, fp)
        return of_each(self.key, totals, self.tally)

    def _totals(self, draws: PairedDraws) -> Totals:
        tally, size = self.tally, len(self.one.labels)
        cells = cells_of(self.truth[draws.rows], self.output[draws.rows], size)
        used, changes = draws.changes(cells, tally.confusion.counts.ravel())
        return tally.totals.moved(used, changes, tally.costs)


Entry = Scored | Decided
