"""Decisions among more than two classes."""

from dataclasses import dataclass

import numpy as np

from core.data import Floats, Integers, Model, Score
from core.experiment.costs import cheapest
from core.metrics.confusion import cells_of

_BLOCK_CELLS = 2_000_000


def most_likely(model: Model, rows: int, but: int | None = None) -> Integers:
    """Each row's class with the best score, leaving out the class `but`."""
    best, top = np.zeros(rows, np.int16), np.full(rows, -np.inf)
    for label in sorted(key for key in model.scores if key is not None and key != but):
        values = -model.scores[label] if model.reversed else model.scores[label]
        np.copyto(best, label, where=values > top)
        np.maximum(top, values, out=top)
    return best


def least_expected_cost(model: Model, rows: int, costs: Floats, positive: int) -> Integers:
    chosen = np.empty(rows, np.int16)
    block = max(_BLOCK_CELLS // len(costs), 1)
    for start in range(0, rows, block):
        part = slice(start, start + block)
        shares = np.array([model.scores[label][part] for label in range(len(costs))]).T
        chosen[part] = cheapest(shares, costs, positive)
    return chosen


@dataclass(frozen=True, eq=False)
class MatrixSweep:
    """The whole confusion matrix at any threshold for one class, with no pass over the rows.

    A row's key is the cell that it falls in when it is turned down, then its rank by score.
    """

    classes: int
    positive: int
    keys: Integers
    cells: Integers
    starts: Integers

    @staticmethod
    def of(
        classes: int, positive: int, score: Score, truth: Integers, otherwise: Integers
    ) -> "MatrixSweep":
        order = np.argsort(-score.values if score.lower_is_positive else score.values)
        cells = cells_of(truth[order], otherwise[order], classes)
        sizes = np.bincount(cells)
        used = np.flatnonzero(sizes)
        keys = np.sort(cells * len(order) + np.arange(len(order)))
        return MatrixSweep(classes, positive, keys, used, np.append(0, np.cumsum(sizes[used])))

    def counts(self, turned_down: int) -> Integers:
        """Where so many rows do not reach the threshold."""
        splits = self.keys.searchsorted(self.cells * len(self.keys) + turned_down)
        counts = np.zeros((self.classes, self.classes), dtype=np.intp)
        counts.flat[self.cells] = splits - self.starts[:-1]
        np.add.at(counts[:, self.positive], self.cells // self.classes, self.starts[1:] - splits)
        return counts
