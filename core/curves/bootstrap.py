"""Stratified, seeded bootstraps that resample counts, so that nothing is sorted twice."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.curves.curve import Curve
from core.curves.steps import Counts, Steps
from core.data import Floats, Integers, Score, group_rows
from core.errors import Progress, no_progress

RESAMPLES = 1000
SEED = 0
# A paired bootstrap measures how scores vary together on at most this many rows of a class.
_PAIRED_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Bins:
    """A curve's rows in ranges of score. Up to 384 rows a class, each score has its own."""

    levels: Floats
    positives: Integers
    negatives: Integers

    @staticmethod
    def of(curve: Curve, around: float | None = None) -> "Bins":
        """Finer near the threshold `around`, as far as a resample could move it."""
        levels = curve.spread_levels(even=256, at_ends=128)
        for side in (curve.positives, curve.negatives) if around is not None else ():
            offsets = np.linspace(-3, 3, 96) * np.sqrt(len(side))
            ranks = side.searchsorted(curve.sign * (around or 0.0)) + offsets.astype(np.intp)
            levels = np.union1d(levels, side.take(ranks, mode="clip"))
        tp, fp = curve.counts(levels)
        return Bins(levels, -np.diff(tp, append=0), -np.diff(fp, append=0))

    def steps(self, positives: Counts | None = None, negatives: Counts | None = None) -> Steps:
        return Steps.of_bins(
            self.levels,
            self.positives if positives is None else positives,
            self.negatives if negatives is None else negatives,
            int(self.positives.sum()),
            int(self.negatives.sum()),
        )

    def resampled(self, rows_per_case: float = 1.0, resamples: int = RESAMPLES) -> Steps:
        random = np.random.default_rng(SEED)

        def draw(counts: Integers) -> Floats:
            rows = int(counts.sum())
            cases = max(round(rows / rows_per_case), 1)
            return random.multinomial(cases, counts / rows, resamples) * (rows / cases)

        return self.steps(draw(self.positives), draw(self.negatives))


class PairedDraws:
    """The same resamples of the rows, for any number of models.

    Of a very large class only a random part is resampled, and its swings are scaled to the whole.
    """

    def __init__(self, strata: Integers, rows_per_case: float = 1.0) -> None:
        random = np.random.default_rng(SEED)
        groups = [rows for rows in group_rows(strata, int(strata.max()) + 1) if len(rows)]
        most = max(2 * _PAIRED_ROWS // len(groups), 50)
        parts = [g if len(g) <= most else random.choice(g, most, replace=False) for g in groups]
        self.rows = np.concatenate(parts)
        sizes = np.array([len(part) for part in parts])
        draws = np.maximum(np.round(sizes / rows_per_case), 1).astype(np.intp)
        scale = np.sqrt(np.array([len(group) for group in groups]) / sizes)
        self._row_scale = np.repeat(scale, sizes)
        self._draw_scale = np.repeat(scale * sizes / draws, draws)
        self._first = np.repeat(np.cumsum(sizes) - sizes, draws)
        self._among = np.repeat(sizes, draws)

    def _draws(self, progress: Progress) -> Iterator[Integers]:
        random = np.random.default_rng(SEED + 1)
        for done in range(RESAMPLES):
            if done % 20 == 0:
                progress("Resampling", done / RESAMPLES)
            yield (random.random(len(self._first)) * self._among).astype(np.intp) + self._first

    def counts(
        self, cells: Integers, whole: Counts, progress: Progress = no_progress
    ) -> Iterator[Floats]:
        """Resamples of `whole`, the count of all rows in each cell. `cells` are those of `rows`."""
        fixed = whole - np.bincount(cells, self._row_scale, len(whole))
        for drawn in self._draws(progress):
            yield fixed + np.bincount(cells[drawn], self._draw_scale, len(whole))

    def swings(self, values: Floats, progress: Progress = no_progress) -> Floats:
        """How the sum over all rows of some value moves. `values` are those of `rows`."""
        sums = [(values[drawn] * self._draw_scale).sum() for drawn in self._draws(progress)]
        return np.asarray(np.array(sums) - (values * self._row_scale).sum())

    def steps(
        self,
        curve: Curve,
        score: Score,
        is_positive: Counts,
        progress: Progress = no_progress,
        around: float | None = None,
    ) -> Steps:
        bins = Bins.of(curve, around)
        place = bins.levels.searchsorted(curve.sign * score.values[self.rows], "right") - 1
        cells = place + len(bins.levels) * is_positive[self.rows]
        whole = np.concatenate([bins.negatives, bins.positives])
        negatives, positives = np.hsplit(np.array(list(self.counts(cells, whole, progress))), 2)
        return bins.steps(positives, negatives)


def percentile_interval(resampled: Floats, shift: float = 0.0) -> tuple[float, float]:
    """`shift` is what putting the scores in ranges took from the statistic."""
    low, high = np.clip(np.quantile(resampled, [0.025, 0.975]) + shift, 0, 1)
    return float(low), float(high)
