"""What a run measures beside its predictions: the learning curve and the cost-ratio sweep."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data import DataSet, Floats
from core.experiment.batch import Batch
from core.experiment.costs import ratio_costs
from core.experiment.results import CostSweep
from core.experiment.setup import (
    COST_RATIOS,
    COST_REMEDIES,
    CURVE_METRICS,
    SPLITS_PER_SHARE,
    TRAIN_SHARES,
    Combination,
    Scheme,
    Setup,
)
from core.experiment.splits import Split, make_splits, rarest
from core.metrics.confusion import Confusion
from core.metrics.table import Tally


def share_splits(dataset: DataSet, setup: Setup) -> list[list[Split]]:
    """With one seed for all the shares, each training set holds the smaller ones."""
    repeated = replace(setup.validation, scheme=Scheme.SUBSAMPLING, rounds=SPLITS_PER_SHARE)
    return [make_splits(dataset, replace(repeated, train_share=share)) for share in TRAIN_SHARES]


def swept_costs(dataset: DataSet) -> list[Floats]:
    rare = rarest(dataset.truth)
    return [ratio_costs(len(dataset.classes), rare, ratio) for ratio in COST_RATIOS]


def _confusion(batch: Batch, combination: Combination, costs: int = 0) -> Confusion:
    return Confusion.of(batch.dataset.classes, batch.truth, batch.decisions(combination, costs))


def learning_curve(batches: Sequence[Batch], combination: Combination) -> dict[str, Floats]:
    curve = {key: np.full(len(batches), np.nan) for key in CURVE_METRICS}
    for place, batch in enumerate(batches):
        if batch.failure(combination) is None:
            tally = Tally(_confusion(batch, combination), batch.positive, batch.costs[0])
            for key, values in curve.items():
                values[place] = tally[key].number
    return curve


def cost_sweep(batch: Batch, combination: Combination) -> CostSweep | None:
    """The batch's costs are the user's, then `swept_costs`."""
    if len(batch.costs) == 1 or combination.remedy not in COST_REMEDIES:
        return None
    accuracy, recall = np.full((2, len(COST_RATIOS)), np.nan)
    rare = rarest(batch.dataset.truth)
    for place in range(len(COST_RATIOS)):
        if batch.failure(combination, place + 1) is None:
            confusion = _confusion(batch, combination, place + 1)
            accuracy[place] = confusion.correct / confusion.total
            recall[place] = confusion.shares("row")[rare, rare]
    return CostSweep(accuracy, recall)
