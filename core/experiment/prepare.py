"""Imputes, scales and encodes features, by what the training rows alone show."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from core.data import Feature, Floats, Integers, Mask, Memo

# The rarer levels of a nominal feature, and those not seen in training, share one more level.
MOST_LEVELS = 50
# In standard deviations. Trees work in single precision, where a wild test value would overflow.
_FARTHEST = 1e9


@dataclass(frozen=True, eq=False)
class Rows:
    """Scaled numeric features, and nominal ones as `codes` below their `sizes`.

    `source` is each row's place in the data set, and -1 for a row that was made up.
    """

    numbers: Floats
    codes: Integers
    sizes: tuple[int, ...]
    truth: Integers
    source: Integers
    memo: Memo = field(default_factory=Memo, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def points(self) -> Floats:
        """All features as numbers, with a column of 0 and 1 for each level."""
        return self.memo.get("points", self._encoded) if self.sizes else self.numbers

    def _encoded(self) -> Floats:
        starts = np.cumsum([self.numbers.shape[1], *self.sizes])
        points = np.zeros((len(self), starts[-1]))
        points[:, : starts[0]] = self.numbers
        np.put_along_axis(points, starts[:-1] + self.codes, 1, axis=1)
        return points

    @property
    def has_features(self) -> bool:
        return bool(self.sizes or self.numbers.shape[1])

    def take(self, chosen: Integers | Mask) -> "Rows":
        numbers, codes = self.numbers[chosen], self.codes[chosen]
        return Rows(numbers, codes, self.sizes, self.truth[chosen], self.source[chosen])

    def relabelled(self, truth: Integers) -> "Rows":
        return Rows(self.numbers, self.codes, self.sizes, truth, self.source)


def encoded_width(features: Sequence[Feature]) -> int:
    """The most columns that `Rows.points` can have."""
    return sum(1 if f.levels is None else min(len(f.levels) + 1, MOST_LEVELS) + 1 for f in features)


def prepared(
    features: Sequence[Feature], truth: Integers, train: Integers, test: Integers
) -> tuple[Rows, Rows]:
    """The training rows and the test rows. A feature that never varies in training is dropped."""
    rows, trained = np.concatenate([train, test]), len(train)
    numeric = [feature.values[rows] for feature in features if feature.levels is None]
    numbers = _scaled(np.reshape(numeric, (-1, len(rows))), trained).T.copy()
    nominal = [_coded(f.values[rows], trained) for f in features if f.levels is not None]
    nominal = [(own, size) for own, size in nominal if np.ptp(own[:trained])]
    codes = np.reshape([own for own, _ in nominal], (-1, len(rows))).T.astype(np.intp, order="C")
    sizes = tuple(size for _, size in nominal)
    return (
        Rows(numbers[:trained], codes[:trained], sizes, truth[train], train),
        Rows(numbers[trained:], codes[trained:], sizes, truth[test], test),
    )


def _scaled(columns: Floats, trained: int) -> Floats:
    """Gaps get the median; then each feature has mean 0 and standard deviation 1."""
    known = np.isfinite(columns)
    for place in np.flatnonzero(~known.all(axis=1)):
        seen = columns[place, :trained][known[place, :trained]]
        columns[place, ~known[place]] = np.median(seen) if len(seen) else 0
    columns = columns[columns[:, :trained].min(axis=1) < columns[:, :trained].max(axis=1)]
    with np.errstate(over="ignore"):
        # A power of two divides exactly, and keeps the squares of huge values finite.
        exponents = np.frexp(abs(columns[:, :trained]).max(axis=1, keepdims=True))[1]
        columns = np.ldexp(columns, -exponents)
        columns -= columns[:, :trained].mean(axis=1, keepdims=True)
        columns /= columns[:, :trained].std(axis=1, keepdims=True)
    return np.asarray(columns.clip(-_FARTHEST, _FARTHEST))


def _coded(values: Floats, trained: int) -> tuple[Integers, int]:
    """Each row's level and the number of levels. A gap is a level of its own."""
    levels = np.nan_to_num(values, nan=-1).astype(np.intp) + 1
    counts = np.bincount(levels[:trained], minlength=levels.max() + 1)
    commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
    kept = np.sort(commonest[counts[commonest] > 0])
    code_of = np.full(len(counts), len(kept))
    code_of[kept] = np.arange(len(kept))
    return code_of[levels], len(kept) + 1
