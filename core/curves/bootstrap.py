"""A stratified, seeded bootstrap that resamples counts, so that nothing is sorted twice."""

from dataclasses import dataclass

import numpy as np

from core.curves.curve import Curve
from core.curves.steps import Counts, Steps
from core.data import Floats, Integers

RESAMPLES = 1000
SEED = 0
# In a class of no more rows than this, each score is a bin of its own.
_EXACT_ROWS = 400


@dataclass(frozen=True, eq=False)
class Bins:
    """A curve's rows in ranges of score, each with about 1% of a class at most."""

    levels: Floats
    positives: Integers
    negatives: Integers

    @staticmethod
    def of(curve: Curve, around: float | None = None) -> "Bins":
        """Finer near the threshold `around`, as far as a resample could move it."""
        chosen = [curve.spread_levels(even=96, at_ends=24)]
        for side in (curve.positives, curve.negatives):
            if len(side) <= _EXACT_ROWS:
                chosen.append(side)
            elif around is not None:
                place = int(side.searchsorted(curve.sign * around))
                reach = 4 * np.sqrt(min(place, len(side) - place) + 4)
                ranks = place + np.linspace(-reach, reach, 96).astype(np.intp)
                chosen.append(side.take(ranks, mode="clip"))
        levels = np.unique(np.concatenate(chosen))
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
        positives = resampled_counts(self.positives, rows_per_case, random, resamples)
        negatives = resampled_counts(self.negatives, rows_per_case, random, resamples)
        return self.steps(positives, negatives)


def resampled_counts(
    counts: Integers, rows_per_case: float, random: np.random.Generator, resamples: int = RESAMPLES
) -> Floats:
    """One row a resample. There are as many draws as cases, each standing for its rows."""
    rows = int(counts.sum())
    cases = max(round(rows / rows_per_case), 1)
    drawn = random.multinomial(cases, counts / rows, resamples)
    return np.asarray(drawn * (rows / cases), dtype=np.float64)


def percentile_interval(resampled: Floats, shift: float = 0.0) -> tuple[float, float] | None:
    """`shift` is what putting the scores in ranges took from the statistic.

    None where the resamples are all alike, as when the classes do not overlap.
    """
    low, high = np.clip(np.quantile(resampled, [0.025, 0.975]) + shift, 0, 1)
    return (float(low), float(high)) if high - low > 1e-12 else None
