"""Confusion and cost matrices. Rows are actual classes and columns predicted, in both."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from core import limits
from core.data import Floats, Integers
from core.errors import InputError
from core.text import parse_number, quoted


class Outcomes(NamedTuple):
    """One class against the rest."""

    tp: float
    fn: float
    fp: float
    tn: float


def cells_of(truth: Integers, predicted: Integers, size: int) -> Integers:
    """Each row's place in the flattened matrix."""
    cells = truth.astype(np.intp)
    cells *= size
    cells += predicted
    return cells


@dataclass(frozen=True, eq=False)
class Confusion:
    """Counts are whole numbers, except in a copy that is reweighted or resampled."""

    labels: tuple[str, ...]
    counts: NDArray[Any]

    @staticmethod
    def of(labels: tuple[str, ...], truth: Integers, predicted: Integers) -> "Confusion":
        size = len(labels)
        cells = np.bincount(cells_of(truth, predicted, size), minlength=size * size)
        return Confusion(labels, cells.reshape(size, size))

    @staticmethod
    def binary(labels: tuple[str, ...], positive: int, outcomes: Outcomes) -> "Confusion":
        counts = np.array(outcomes).reshape(2, 2)
        return Confusion(labels, counts[::-1, ::-1] if positive else counts)

    @cached_property
    def actual(self) -> NDArray[Any]:
        return np.asarray(self.counts.sum(axis=1))

    @cached_property
    def predicted(self) -> NDArray[Any]:
        return np.asarray(self.counts.sum(axis=0))

    @cached_property
    def total(self) -> float:
        return cast(float, self.actual.sum().item())

    @cached_property
    def correct(self) -> float:
        return cast(float, np.trace(self.counts).item())

    def outcomes(self, label: int) -> Outcomes:
        tp = self.counts[label, label].item()
        fn, fp = self.actual[label].item() - tp, self.predicted[label].item() - tp
        return Outcomes(tp, fn, fp, self.total - tp - fn - fp)

    def at_prevalence(self, positive: int, prevalence: float) -> "Confusion":
        """The same rates and total of two classes, with this share of the cases positive."""
        shares = np.where(np.arange(2) == positive, prevalence, 1 - prevalence)
        return Confusion(self.labels, self.counts * (shares * self.total / self.actual)[:, None])

    def chance(self) -> Floats:
        """The counts expected of guesses that have the same row and column totals."""
        return np.outer(self.actual, self.predicted / max(self.total, 1))

    def shares(self, of: Literal["row", "column"]) -> Floats:
        """Each count over its row's or column's total; NaN where that total is 0."""
        totals = self.actual[:, None] if of == "row" else self.predicted[None, :]
        undefined = np.full(self.counts.shape, np.nan)
        return np.asarray(np.divide(self.counts, totals, out=undefined, where=totals > 0))


def plain_costs(classes: int) -> Floats:
    """An error costs 1 and a right answer 0."""
    return 1 - np.eye(classes)


def are_plain(costs: Floats) -> bool:
    return np.array_equal(costs, plain_costs(len(costs)))


@dataclass(frozen=True, eq=False)
class Costs:
    """Costs by label. Where none is set, an error costs 1 and a right answer 0."""

    labels: tuple[str, ...] = ()
    values: Floats = field(default_factory=lambda: np.zeros((0, 0)))

    def matrix(self, labels: Sequence[str]) -> Floats:
        own = {label: index for index, label in enumerate(self.labels)}
        shared = [index for index, label in enumerate(labels) if label in own]
        source = [own[labels[index]] for index in shared]
        matrix = plain_costs(len(labels))
        matrix[np.ix_(shared, shared)] = self.values[np.ix_(source, source)]
        return matrix

    def updated(self, labels: Sequence[str], values: Floats) -> "Costs":
        merged = tuple(dict.fromkeys([*labels, *self.labels]))
        matrix = self.matrix(merged)
        matrix[: len(labels), : len(labels)] = values
        return Costs(merged, matrix)


def parse_count(text: str) -> int:
    # A count is whole, so 1,000 and 1.000 are both a thousand.
    value = parse_number(text, "none")
    if value is None:
        problem = f"{quoted(text)} is not a number." if text.strip() else "The cell is empty."
        raise InputError(f"{problem} A count is a whole number, 0 or more.")
    if value < 0:
        raise InputError(f"{text.strip()} is negative. A count is a whole number, 0 or more.")
    if not value.is_integer() or "%" in text:
        raise InputError(f"{text.strip()} is not a whole number. Use counts, not shares.")
    if value > limits.COUNT:
        raise InputError(f"{text.strip()} is past the limit of {limits.COUNT:,} for a count.")
    return int(value)


def parse_cost(text: str, decimal: str = "") -> float:
    value = parse_number(text.strip(" $€£₪"), decimal)
    if value is None:
        raise InputError(
            f"{quoted(text)} is not a number." if text.strip() else "No cost is given."
        )
    if abs(value) > limits.COST:
        raise InputError(f"{text.strip()} is past the limit of {limits.COST:g} for a cost.")
    return value
