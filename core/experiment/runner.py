"""Runs an experiment. It loads scikit-learn, so import it when it is needed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from core.data import DataSet, Floats, Folds, Integers, Model, Predictions
from core.errors import InputError, Progress, no_progress
from core.experiment import sweeps
from core.experiment.batch import Batch
from core.experiment.checks import check, run_notes
from core.experiment.names import model_name
from core.experiment.results import Experiment, Failure, Trial
from core.experiment.setup import COST_RATIOS, TRAIN_SHARES, Combination, Scheme, Setup
from core.experiment.splits import Split, groups_of_one_class, make_splits
from core.experiment.workers import run_tasks
from core.parallel import CORES


def run_experiment(
    dataset: DataSet,
    setup: Setup,
    costs: Floats,
    positive: int,
    progress: Progress = no_progress,
    threads: int = CORES,
) -> tuple[Experiment, Predictions]:
    """Every combination on the same splits. It raises only if none of them can run."""
    check(dataset, setup)
    progress("Splitting the rows", None)

    def batch(splits: Sequence[Split], more_costs: Sequence[Floats] = ()) -> Batch:
        return Batch(dataset, setup, splits, [costs, *more_costs], positive)

    splits = make_splits(dataset, setup.validation)
    main = batch(splits, sweeps.swept_costs(dataset) if setup.sweeps_costs else ())
    by_share = list(map(batch, sweeps.share_splits(dataset, setup))) if setup.sweeps_shares else []
    on_itself = None
    if setup.validation.scheme is Scheme.BOOTSTRAP:
        whole = replace(setup.validation, scheme=Scheme.RESUBSTITUTION)
        on_itself = batch(make_splits(dataset, whole))
    batches = [main, *by_share, *([on_itself] if on_itself else [])]
    tasks = chain.from_iterable(each.tasks(threads) for each in batches)
    run_tasks(tasks, sum(each.task_count for each in batches), threads, progress)

    progress("Gathering the results", None)
    failures = [Failure(*one, why) for one in setup.combinations if (why := main.failure(one))]
    ran = [one for one in setup.combinations if main.failure(one) is None]
    if not ran:
        raise InputError(" ".join(dict.fromkeys(failure.reason for failure in failures)))
    trials = [
        Trial(
            *one,
            resubstitution_error=_error(on_itself, one),
            learning_curve=sweeps.learning_curve(by_share, one) if by_share else None,
            cost_sweep=sweeps.cost_sweep(main, one),
        )
        for one in ran
    ]
    experiment = Experiment(
        setup,
        costs,
        tuple(trials),
        tuple(failures),
        main.rows,
        np.array([split.train_size for split in splits]),
        TRAIN_SHARES if setup.sweeps_shares else (),
        COST_RATIOS if setup.sweeps_costs else (),
        tuple(run_notes(dataset, setup, costs, splits)),
    )
    return experiment, _predictions(main, ran, progress)


def _error(batch: Batch | None, combination: Combination) -> float | None:
    if batch is None or batch.failure(combination):
        return None
    return float(np.mean(batch.decisions(combination) != batch.truth))


def _predictions(batch: Batch, ran: Sequence[Combination], progress: Progress) -> Predictions:
    dataset, models = batch.dataset, []
    for done, combination in enumerate(ran):
        progress("Gathering the results", done / len(ran))
        models.append(_model(batch, combination))
    folds = _folds(batch.splits)
    cases: Integers | None = None
    if (people := groups_of_one_class(dataset, batch.setup.validation)) is not None:
        cases = np.unique(people[batch.rows], return_inverse=True)[1]
    elif folds and folds.repeat_count > 1:
        cases = np.unique(batch.rows, return_inverse=True)[1]
    return Predictions(
        dataset.classes, batch.truth, tuple(models), dataset.truth_name, folds, cases
    )


def _model(batch: Batch, combination: Combination) -> Model:
    shares = batch.probabilities(combination)
    # Of two classes, the other one's probability says nothing more.
    labels = [batch.positive] if shares.shape[1] == 2 else range(shares.shape[1])
    name = model_name(*combination, batch.setup.validation.scheme)
    return Model(name, {label: shares[:, label] for label in labels}, batch.decisions(combination))


def _folds(splits: Sequence[Split]) -> Folds | None:
    """None for a single test set, whose cases are what is compared."""
    if len(splits) == 1:
        return None
    tested = [len(split.test) for split in splits]
    return Folds(
        np.repeat(np.arange(len(splits), dtype=np.int32), tested),
        tuple(_split_name(split, splits[-1]) for split in splits),
        np.array([split.repeat for split in splits]),
        test_over_train=sum(tested) / sum(split.train_size for split in splits),
    )


def _split_name(split: Split, last: Split) -> str:
    if last.repeat and last.fold:
        return f"{split.repeat + 1} / {split.fold + 1}"
    return str(max(split.repeat, split.fold) + 1)
