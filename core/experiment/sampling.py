"""The rules that even out the classes: random over- and under-sampling, and SMOTE."""

from collections.abc import Sequence

import numpy as np
from imblearn.over_sampling import SMOTE, SMOTEN, RandomOverSampler
from sklearn.neighbors import NearestNeighbors

from core.data import Floats, Integers, group_rows
from core.errors import InputError
from core.experiment.prepare import Rows
from core.experiment.splits import rarest
from core.text import quoted

# SMOTE-N keeps the distance between every two rows of the class.
MOST_NOMINAL_ROWS = 5_000
# Where the numbers do not vary, nominal features must still count for something.
_SLIGHT = 1e-3


def over_sampled(rows: Rows, seed: int) -> Rows:
    every = np.arange(len(rows))[:, None]
    places, _ = RandomOverSampler(random_state=seed).fit_resample(every, rows.truth)
    return rows.take(places[:, 0])


def under_sampled(rows: Rows, seed: int) -> Rows:
    """imbalanced-learn's very draws. Its own way to make them stalls the window on large data."""
    random, rare = np.random.RandomState(seed), rarest(rows.truth)
    members = group_rows(rows.truth, int(rows.truth.max()) + 1)
    kept = [
        own if label == rare else random.choice(own, len(members[rare]), replace=False)
        for label, own in enumerate(members)
        if len(own)
    ]
    return rows.take(np.concatenate(kept))


def with_smote(rows: Rows, neighbours: int, seed: int, classes: Sequence[str]) -> Rows:
    """Chawla and others (2002). A class with too few rows for `neighbours` uses all that it has."""
    counts = np.bincount(rows.truth)
    numbers, codes, truths = [rows.numbers], [rows.codes], [rows.truth]
    for label in np.flatnonzero((counts > 0) & (counts < counts.max())).tolist():
        have = int(counts[label])
        if have == 1:
            raise InputError(
                f"SMOTE needs two training rows of each class, and a split has only one of "
                f"{quoted(classes[label])}. Random over-sampling works with one."
            )
        wanted = int(counts.max()) - have
        make = _mixed if rows.sizes and rows.numbers.shape[1] else _of_one_kind
        new_numbers, new_codes = make(rows, label, wanted, min(neighbours, have - 1), seed + label)
        numbers.append(new_numbers)
        codes.append(new_codes)
        truths.append(np.full(wanted, label, dtype=rows.truth.dtype))
    truth = np.concatenate(truths)
    source = np.pad(rows.source, (0, len(truth) - len(rows)), constant_values=-1)
    return Rows(np.vstack(numbers), np.vstack(codes), rows.sizes, truth, source)


def _of_one_kind(
    rows: Rows, label: int, wanted: int, neighbours: int, seed: int
) -> tuple[Floats, Integers]:
    """SMOTE for numeric features only, and SMOTE-N for nominal ones only."""
    have = int((rows.truth == label).sum())
    if rows.sizes and have > MOST_NOMINAL_ROWS:
        raise InputError(
            f"With no numeric feature, SMOTE takes up to {MOST_NOMINAL_ROWS:,} training rows of a "
            "rare class. Try random over-sampling."
        )
    kind = SMOTEN if rows.sizes else SMOTE
    sampler = kind(
        sampling_strategy={label: have + wanted}, k_neighbors=neighbours, random_state=seed
    )
    grown, _ = sampler.fit_resample(rows.codes if rows.sizes else rows.numbers, rows.truth)
    new, none = grown[len(rows) :], np.zeros((wanted, 0), dtype=np.intp)
    return (none.astype(float), new) if rows.sizes else (new, none)


def _mixed(
    rows: Rows, label: int, wanted: int, neighbours: int, seed: int
) -> tuple[Floats, Integers]:
    """SMOTE-NC. imbalanced-learn's holds the interpreter for seconds, which freezes the window."""
    own, random = rows.take(rows.truth == label), np.random.default_rng(seed)
    # A nominal feature that differs adds the median standard deviation, in two columns.
    points, numeric = own.points.copy(), own.numbers.shape[1]
    points[:, numeric:] *= (np.median(own.numbers.std(axis=0)) or _SLIGHT) / np.sqrt(2)
    near = NearestNeighbors(n_neighbors=neighbours).fit(points).kneighbors(return_distance=False)
    start = random.integers(len(own), size=wanted)
    end = near[start, random.integers(neighbours, size=wanted)]
    steps = random.random((wanted, 1)) * (own.numbers[end] - own.numbers[start])
    # A level cannot lie between two others, so the neighbours vote. The nearest breaks a tie.
    voted = np.column_stack([_commonest(codes[near]) for codes in own.codes.T])
    return own.numbers[start] + steps, voted[start]


def _commonest(votes: Integers) -> Integers:
    """Of each row of votes; among equals, the first."""
    support = np.column_stack([(votes == vote[:, None]).sum(axis=1) for vote in votes.T])
    return np.asarray(votes[np.arange(len(votes)), support.argmax(axis=1)])
