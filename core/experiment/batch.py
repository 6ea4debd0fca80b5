"""Every combination on some splits: the fits to make, and the probabilities that come of them."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from core.data import DataSet, Floats, Integers
from core.errors import InputError
from core.experiment.costs import cheapest
from core.experiment.fold import Fold
from core.experiment.setup import Combination, Remedy, Setup
from core.experiment.splits import Split
from core.experiment.workers import Checkpoint, Task

# A combination, and the place of the cost matrix that it is trained with.
_Fit = tuple[Combination, int]


class Batch:
    """`costs` starts with the user's matrix. MetaCost is trained once with each of them."""

    def __init__(
        self,
        dataset: DataSet,
        setup: Setup,
        splits: Sequence[Split],
        costs: Sequence[Floats],
        positive: int,
    ) -> None:
        self.dataset, self.setup, self.splits = dataset, setup, splits
        self.costs, self.positive = costs, positive
        self.rows: Integers = np.concatenate([split.test for split in splits])
        self.truth: Integers = dataset.truth[self.rows]
        self._starts = np.cumsum([0, *(len(split.test) for split in splits)])
        wanted = (
            self._fit(one, place) for place in range(len(costs)) for one in setup.combinations
        )
        shape = (len(self.rows), len(dataset.classes))
        self._probabilities = {fit: np.empty(shape, order="F") for fit in dict.fromkeys(wanted)}
        self._failures: dict[_Fit, dict[int, str]] = {fit: {} for fit in self._probabilities}

    @staticmethod
    def _fit(combination: Combination, costs: int) -> _Fit:
        """Least-expected-cost decisions need no fit of their own."""
        if combination.remedy is Remedy.LEAST_COST:
            return Combination(combination.learner, Remedy.NONE), 0
        return combination, costs if combination.remedy is Remedy.METACOST else 0

    @property
    def task_count(self) -> int:
        return len(self.splits) * len(self._probabilities)

    def tasks(self, threads: int) -> Iterator[Task]:
        """A split for each thread at a time, so that few wait for what another is preparing."""
        for start in range(0, len(self.splits), threads):
            splits = enumerate(self.splits[start : start + threads], start)
            folds = [Fold(self.dataset, self.setup, split, number) for number, split in splits]
            for fit in self._probabilities:
                for fold in folds:
                    yield partial(self._train, fold, fit)

    def _train(self, fold: Fold, fit: _Fit, checkpoint: Checkpoint) -> None:
        failures = self._failures[fit]
        # Earlier splits still run, so that the reason given does not depend on the threads.
        if any(number < fold.number for number in list(failures)):
            return
        combination, costs = fit
        try:
            shares = fold.probabilities(combination, self.costs[costs], self.positive, checkpoint)
            if not np.isfinite(shares).all():
                raise InputError("Its probabilities are not numbers. Try other settings.")
        except InputError as error:
            failures[fold.number] = str(error)
        except MemoryError:
            failures[fold.number] = "There is not enough memory for it."
        except ValueError as error:
            failures[fold.number] = f"It could not be trained: {error}"
        else:
            own = slice(self._starts[fold.number], self._starts[fold.number + 1])
            self._probabilities[fit][own] = shares.clip(0, 1)

    def failure(self, combination: Combination, costs: int = 0) -> str | None:
        failures = self._failures[self._fit(combination, costs)]
        return failures[min(failures)] if failures else None

    def probabilities(self, combination: Combination, costs: int = 0) -> Floats:
        return self._probabilities[self._fit(combination, costs)]

    def decisions(self, combination: Combination, costs: int = 0) -> Integers:
        stakes = self.costs[costs] if combination.remedy is Remedy.LEAST_COST else None
        return cheapest(self.probabilities(combination, costs), stakes, self.positive)
