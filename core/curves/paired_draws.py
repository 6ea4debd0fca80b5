"""A paired bootstrap: the same resamples of the rows for any number of models.

Of a large file only a sample of rows is resampled, and its swings are scaled up to the whole.
The sample is taken by tier, so that the few rows that a strict threshold turns on are all in it.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.curves.bootstrap import RESAMPLES, SEED, Bins, resampled_counts
from core.curves.curve import Curve
from core.curves.steps import Counts, Steps
from core.data import Floats, Integers, Mask, Score
from core.errors import Progress, no_progress

_SAMPLE_ROWS = 12_000
_FEWEST_IN_TIER = 10
# A row is a tier further out for each of these shares of its class that holds its score.
_TAILS = (1 / 16, 1 / 256, 1 / 4096)
TIERS = len(_TAILS) + 1


def score_tiers(curve: Curve, score: Score, is_positive: Mask) -> Integers:
    """How far each row's score lies towards the other class."""
    tiers = np.zeros(len(is_positive), dtype=np.int8)
    for tail in _TAILS:
        high = curve.sign * curve.negatives[-1 - int(curve.n * tail)]
        low = curve.sign * curve.positives[int(curve.p * tail)]
        tiers += (score.reaches(high) & ~is_positive) | (~score.reaches(low) & is_positive)
    return tiers


def error_tiers(truth: Integers, decisions: Integers) -> Integers:
    return np.asarray(truth != decisions, dtype=np.int8)


def _by_content(groups: Integers, columns: Iterable[NDArray[Any]], progress: Progress) -> Integers:
    """The rows by group and then by a hash of their values, whatever order they came in."""
    hashes = np.zeros(len(groups), dtype=np.uint64)
    for column in columns:
        progress("Resampling", None)
        # Adding 0.0 makes a float of a whole number, and 0 of -0.
        mixed = (column + 0.0).view(np.uint64)
        for _ in range(2):
            mixed ^= mixed >> np.uint64(32)
            mixed *= np.uint64(0x9E3779B97F4A7C15)
        hashes *= np.uint64(3)
        hashes += mixed
    progress("Resampling", None)
    return np.argsort(groups.astype(np.uint64) << np.uint64(48) | hashes >> np.uint64(16))


class PairedDraws:
    """`columns` are the models' outputs, in an order that depends on their names alone.

    `tiers` has for each model a number below TIERS for each row, higher for the rarer rows.
    """

    def __init__(
        self,
        truth: Integers,
        columns: Iterable[NDArray[Any]],
        tiers: Iterable[Integers] = (),
        rows_per_case: float = 1.0,
        progress: Progress = no_progress,
    ) -> None:
        progress("Resampling", None)
        self.rows_per_case = rows_per_case
        highest = np.zeros(len(truth), dtype=np.int8)
        if len(truth) > _SAMPLE_ROWS:
            for own in tiers:
                progress("Resampling", None)
                np.maximum(highest, own, out=highest)
        groups = truth.astype(np.int32) * TIERS + highest
        sizes = np.bincount(groups, minlength=(int(truth.max()) + 1) * TIERS)
        members = np.split(_by_content(groups, columns, progress), np.cumsum(sizes)[:-1])
        samples = _samples([rows for rows in members if len(rows)])
        self.rows = np.concatenate(samples)
        # For each of `rows` and each resample, how many copies more than one it has.
        self._extra = np.empty((len(self.rows), RESAMPLES), dtype=np.float32)
        self._fill(sizes.reshape(-1, TIERS), samples, rows_per_case, progress)

    def _fill(
        self, sizes: Integers, samples: Sequence[Integers], rows_per_case: float, progress: Progress
    ) -> None:
        random = np.random.default_rng(SEED)
        # First how many of each class's draws fall in each tier, then which rows they are.
        by_class = [resampled_counts(row, rows_per_case, random) for row in sizes if row.any()]
        is_filled = sizes[sizes.any(axis=1)].ravel() > 0
        totals = np.hstack(by_class).T[is_filled]
        start = 0
        for sample, size, total in zip(samples, sizes[sizes > 0], totals, strict=True):
            progress("Resampling", start / len(self.rows))
            own = self._extra[start : start + len(sample)]
            _draw_into(own, rows_per_case, random)
            if size > len(sample):
                own *= np.sqrt(size / len(sample))
            own += (total - size) / len(sample)
            start += len(sample)

    def changes(self, cells: Integers, whole: Counts) -> tuple[Integers, Floats]:
        """The cells that `rows` fall in, and for each a row of how resamples change its count.

        `cells` are those of `rows`, and `whole` is the count of all rows in each cell.
        """
        used, extras = self._extra_by_cell(np.arange(len(cells)), cells)
        return used, np.maximum(extras, -whole[used, None], out=extras)

    def _extra_by_cell(self, places: Integers, cells: Integers) -> tuple[Integers, Floats]:
        """`cells` are those of the rows at these `places` in `rows`."""
        order = np.argsort(cells, kind="stable")
        used, starts = np.unique(cells[order], return_index=True)
        sums = np.empty((len(used), RESAMPLES))
        for cell, members in enumerate(np.split(places[order], starts[1:])):
            sums[cell] = self._extra[members].sum(axis=0)
        return used, sums

    def swings(self, values: Floats) -> Floats:
        """How the sum over all rows of some value moves. `values` are those of `rows`."""
        return np.asarray(np.einsum("i,ij->j", values, self._extra))

    def steps(
        self, curve: Curve, score: Score, is_positive: Mask, around: float | None = None
    ) -> Steps:
        """The curve in each resample. `is_positive` is that of `rows`."""
        bins = Bins.of(curve, around)
        place = bins.levels.searchsorted(curve.sign * score.values[self.rows], "right") - 1
        # Negatives below every positive are in no step. Of many classes, they are most rows.
        counted = np.flatnonzero(place >= np.flatnonzero(bins.positives)[0])
        cells = place[counted] + len(bins.levels) * is_positive[counted]
        used, extras = self._extra_by_cell(counted, cells)
        counts = np.tile(np.append(bins.negatives, bins.positives) + 0.0, (RESAMPLES, 1))
        counts[:, used] += extras.T
        negatives, positives = np.hsplit(counts, 2)
        return bins.steps(positives, negatives)


def _samples(groups: Sequence[Integers]) -> list[Integers]:
    """All of each group, or where they are too many, rows spread evenly over it."""
    if sum(map(len, groups)) <= _SAMPLE_ROWS:
        return list(groups)
    most = max(_SAMPLE_ROWS // len(groups), _FEWEST_IN_TIER)
    return [
        rows if len(rows) <= most else rows[(2 * np.arange(most) + 1) * len(rows) // (2 * most)]
        for rows in groups
    ]


def _draw_into(
    extra: NDArray[np.float32], rows_per_case: float, random: np.random.Generator
) -> None:
    ones = np.ones(len(extra), dtype=np.intp)
    batch = max(200_000 // len(extra), 16)
    for start in range(0, RESAMPLES, batch):
        part = extra[:, start : start + batch]
        part[:] = resampled_counts(ones, rows_per_case, random, part.shape[1]).T - 1
