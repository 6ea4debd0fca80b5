"""The rules that even out the classes: random over- and under-sampling, and SMOTE."""

from collections.abc import Sequence

import numpy as np
from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler

from core.errors import InputError
from core.experiment.prepare import Rows
from core.text import quoted


def over_sampled(rows: Rows, seed: int) -> Rows:
    return _drawn(rows, RandomOverSampler(random_state=seed))


def under_sampled(rows: Rows, seed: int) -> Rows:
    return _drawn(rows, RandomUnderSampler(random_state=seed))


def _drawn(rows: Rows, sampler: RandomOverSampler | RandomUnderSampler) -> Rows:
    places, _ = sampler.fit_resample(np.arange(len(rows))[:, None], rows.truth)
    return rows.take(places[:, 0])


def with_smote(rows: Rows, neighbours: int, seed: int, classes: Sequence[str]) -> Rows:
    """Chawla and others (2002). A class with too few rows for `neighbours` uses all that it has."""
    counts = np.bincount(rows.truth)
    wanted: dict[int, dict[int, int]] = {}
    for label in np.flatnonzero((counts > 0) & (counts < counts.max())).tolist():
        if counts[label] == 1:
            raise InputError(
                f"SMOTE needs two training rows of each class, and a split has only one of "
                f"{quoted(classes[label])}. Random over-sampling works with one."
            )
        wanted.setdefault(min(neighbours, int(counts[label]) - 1), {})[label] = int(counts.max())

    table = np.hstack([rows.numbers, rows.codes])
    tables, truths = [table], [rows.truth]
    for own_neighbours, targets in wanted.items():
        sampler = _smote_for(rows).set_params(
            k_neighbors=own_neighbours, sampling_strategy=targets, random_state=seed
        )
        grown, grown_truth = sampler.fit_resample(table, rows.truth)
        tables.append(grown[len(rows) :])
        truths.append(grown_truth[len(rows) :])
    numbers, codes = np.hsplit(np.vstack(tables), [rows.numbers.shape[1]])
    source = np.pad(rows.source, (0, len(numbers) - len(rows)), constant_values=-1)
    return Rows(numbers.copy(), codes.astype(np.intp), rows.sizes, np.concatenate(truths), source)


def _smote_for(rows: Rows) -> SMOTE:
    """A nominal value cannot lie between two others, so the neighbours vote on it."""
    numeric = rows.numbers.shape[1]
    if not rows.sizes:
        return SMOTE()
    return SMOTENC(list(range(numeric, numeric + len(rows.sizes)))) if numeric else SMOTEN()
