"""A stratified, seeded bootstrap that resamples counts, so that nothing is sorted twice."""

import math
from dataclasses import dataclass

import numpy as np

from core.curves.curve import Curve
from core.curves.steps import Counts, Steps
from core.data import Floats, Integers
from core.metrics.value import Z95

RESAMPLES = 1000
SEED = 0
# In a class of no more rows than this, each score is a bin of its own.
_EXACT_ROWS = 400
# Up to this many, drawing each case is quicker than drawing each bin's count.
_DRAWS_A_BIN = 6
# Above this many cases a class is given smooth weights in place of whole draws.
_MOST_DRAWN = 12_000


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
        # Neighbouring ranges that hold no positive are one stretch of the curve.
        has_positives = np.diff(tp, append=0) < 0
        kept = has_positives | np.append(True, has_positives[:-1])
        return Bins(levels[kept], -np.diff(tp[kept], append=0), -np.diff(fp[kept], append=0))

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
    """One row a resample, in which the cases drawn share all the rows between them.

    One case fewer is drawn than there are (Rao and Wu), or a class of n would show only
    (n - 1) / n of its variance.
    """
    rows = int(counts.sum())
    cases = max(round(rows / rows_per_case) - 1, 1)
    drawn: Counts
    if cases > _MOST_DRAWN:
        # Dirichlet weights have the same means and covariances, and are far quicker to draw.
        drawn = cases * random.dirichlet(counts * ((cases - 1) / rows), resamples)
    elif cases > _DRAWS_A_BIN * len(counts):
        drawn = random.multinomial(cases, counts / rows, resamples)
    else:
        bin_of_row = np.repeat(np.arange(len(counts)), counts)
        cells = bin_of_row[random.integers(rows, size=(resamples, cases))]
        cells += len(counts) * np.arange(resamples)[:, None]
        drawn = np.bincount(cells.ravel(), minlength=resamples * len(counts)).reshape(resamples, -1)
    return np.asarray(drawn * (rows / cases), dtype=np.float64)


def logit_interval(value: float, resampled: Floats, top: float = 1.0) -> tuple[float, float] | None:
    """From the resamples' spread, on the log-odds scale of a statistic between 0 and `top`.

    None at either end, or where the resamples are all alike: they then show nothing.
    """
    share, error = value / top, float(resampled.std(ddof=1)) / top
    if min(share, 1 - share, error) < 1e-12:
        return None
    factor = math.exp(min(Z95 * error / (share * (1 - share)), 30))
    low, high = (share * by / (share * by + 1 - share) for by in (1 / factor, factor))
    return top * low, top * high
