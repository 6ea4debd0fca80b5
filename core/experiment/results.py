"""What an experiment leaves beside its predictions: numbers, text and arrays only."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.data import Floats, Integers
from core.experiment.setup import Learner, Remedy, Setup


@dataclass(frozen=True, eq=False)
class CostSweep:
    """Accuracy, and recall of the rarest class, at each of the experiment's `cost_ratios`."""

    accuracy: Floats
    recall: Floats


@dataclass(frozen=True, eq=False)
class Trial:
    """A learner with a remedy that ran on every split.

    `resubstitution_error` is for the bootstrap's .632 estimate. `learning_curve` has, for each
    metric's key, a value at each of the experiment's `train_shares`; NaN where it could not run.
    """

    learner: Learner
    remedy: Remedy
    resubstitution_error: float | None = None
    learning_curve: Mapping[str, Floats] | None = None
    cost_sweep: CostSweep | None = None


@dataclass(frozen=True)
class Failure:
    learner: Learner
    remedy: Remedy
    reason: str


@dataclass(frozen=True, eq=False)
class Experiment:
    """A finished run, with the setup and the costs (in the order of the classes) that it had.

    `trials` go with the models of its Predictions by place, since models can be renamed.
    `rows` is the data set's row behind each row of those, and `train_sizes` the number of
    different rows that each split trained on.
    """

    setup: Setup
    costs: Floats
    trials: tuple[Trial, ...]
    failures: tuple[Failure, ...]
    rows: Integers
    train_sizes: Integers
    train_shares: tuple[float, ...] = ()
    cost_ratios: tuple[float, ...] = ()
    notes: tuple[str, ...] = ()

    def was_run_with(self, setup: Setup, costs: Floats) -> bool:
        return setup == self.setup and np.array_equal(costs, self.costs)
