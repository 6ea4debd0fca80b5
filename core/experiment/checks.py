"""What is refused before a run starts, and what the user is told about one that goes ahead."""

from collections.abc import Sequence

import numpy as np

from core.data import DataSet, Floats, Integers, Mask
from core.errors import InputError
from core.experiment.costs import are_even
from core.experiment.prepare import MOST_LEVELS, encoded_width
from core.experiment.setup import (
    COST_RATIOS,
    COST_REMEDIES,
    SPLITS_PER_SHARE,
    TRAIN_SHARES,
    Remedy,
    Scheme,
    Setup,
)
from core.experiment.splits import (
    Split,
    features_of,
    group_column,
    groups_of_one_class,
    split_count,
)
from core.text import counted, listed, quoted

MOST_CELLS = 100_000_000
MOST_PROBABILITIES = 250_000_000
EVEN_COSTS = "Every error costs the same, so MetaCost and least cost have nothing to work with."
_SMOTES = {Remedy.SMOTE, Remedy.SMOTE_TOMEK, Remedy.SMOTE_ENN}


def check_data(dataset: DataSet, setup: Setup) -> None:
    features = features_of(dataset, setup)
    if not features:
        raise InputError("Beside the class there is no feature to learn from.")
    if (cells := dataset.rows * encoded_width(features)) > MOST_CELLS:
        raise InputError(
            f"With a column for each level the data set has {cells:,} cells; "
            f"an experiment takes up to {MOST_CELLS:,}."
        )


def check(dataset: DataSet, setup: Setup) -> None:
    if not setup.learners:
        raise InputError("Tick at least one learner.", flag="--learner NAME")
    if not setup.remedies:
        raise InputError("Tick the plain learner, or something to try.", flag="--resample NAME")
    check_data(dataset, setup)
    if (values := _probability_count(dataset, setup)) > MOST_PROBABILITIES:
        raise InputError(
            f"This run would keep {values:,} probabilities; the limit is {MOST_PROBABILITIES:,}. "
            "Use fewer repeats or combinations."
        )


def _probability_count(dataset: DataSet, setup: Setup) -> int:
    validation, splits = setup.validation, split_count(dataset, setup.validation)
    passes = {
        Scheme.K_FOLD: validation.repeats,
        Scheme.BOOTSTRAP: splits / np.e,
        Scheme.SUBSAMPLING: splits * (1 - validation.train_share),
    }.get(validation.scheme, 1)
    if setup.sweeps_shares:
        passes += SPLITS_PER_SHARE * sum(1 - share for share in TRAIN_SHARES)
    fits = len(setup.combinations)
    if setup.sweeps_costs:
        fits += len(COST_RATIOS) * len(setup.learners)
    return round(dataset.rows * passes * fits * len(dataset.classes))


def lacks_costs(setup: Setup, costs: Floats) -> bool:
    return any(remedy in COST_REMEDIES for remedy in setup.remedies) and are_even(costs)


def run_notes(dataset: DataSet, setup: Setup, costs: Floats, splits: Sequence[Split]) -> list[str]:
    scheme, notes = setup.validation.scheme, []
    if scheme is Scheme.RESUBSTITUTION:
        notes.append("These numbers are optimistic: every model is tested on its training rows.")
    elif group := group_column(dataset, setup.validation):
        notes.append(f"Rows with the same {quoted(group.name)} stay together; it is no feature.")
        if scheme is Scheme.HOLD_OUT and groups_of_one_class(dataset, setup.validation) is None:
            notes.append("Hold-out's tests take a group's rows as independent. Prefer k-fold.")
    if lacks_costs(setup, costs):
        notes.append(EVEN_COSTS)
    wide = [f for f in features_of(dataset, setup) if len(f.levels or ()) > MOST_LEVELS]
    if wide:
        names = listed(quoted(feature.name) for feature in wide)
        notes.append(f"In {names}, all but the {MOST_LEVELS} commonest values count as one.")
    return notes + _scarcity_notes(dataset, setup, splits)


def _scarcity_notes(dataset: DataSet, setup: Setup, splits: Sequence[Split]) -> list[str]:
    def counts(split: Split) -> Integers:
        size = len(dataset.classes)
        if split.drawn is not None:
            return np.bincount(dataset.truth[split.drawn], minlength=size)
        return dataset.class_counts - np.bincount(dataset.truth[split.test], minlength=size)

    def names(chosen: Mask) -> str:
        return listed(quoted(dataset.classes[label]) for label in np.flatnonzero(chosen))

    fewest, notes = np.min([counts(split) for split in splits], axis=0), []
    if (absent := (fewest == 0) & (dataset.class_counts > 0)).any():
        notes.append(f"Some splits have no training row of {names(absent)}, and never predict it.")
    neighbours = int(setup.knob("smote.k"))
    scarce = (fewest > 1) & (fewest <= neighbours) & (fewest < fewest.max())
    if scarce.any() and _SMOTES.intersection(setup.remedies):
        notes.append(
            f"Some splits have too few training rows of {names(scarce)} for SMOTE's "
            f"{counted(neighbours, 'neighbour')}, so it uses all that there are."
        )
    return notes
