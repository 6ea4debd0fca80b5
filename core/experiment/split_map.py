"""A picture of the splits: which rows train and which test, for a sample of both."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import islice

import numpy as np

from core.data import DataSet, Integers
from core.experiment.setup import Scheme, Validation
from core.experiment.splits import Split, each_split, group_column, rarest, split_count
from core.text import counted, quoted

_MOST_SPLITS = 12
_MOST_ROWS = 150


class Part(IntEnum):
    TRAIN = 0
    TEST = 1
    TRAIN_AGAIN = 2
    BOTH = 3


@dataclass(frozen=True, eq=False)
class SplitMap:
    """`parts` has a line for each split in `numbers`, and a column for each row in `truth`."""

    parts: Integers
    numbers: tuple[int, ...]
    truth: Integers
    classes: tuple[str, ...]
    rows: int
    splits: int
    sentence: str


def split_map(dataset: DataSet, validation: Validation) -> SplitMap:
    count, splits = split_count(dataset, validation), each_split(dataset, validation)
    group = group_column(dataset, validation)
    order = np.lexsort([dataset.truth] if group is None else [group.values, dataset.truth])
    sample = _spread(dataset.rows, _MOST_ROWS)
    if validation.scheme is Scheme.LEAVE_ONE_OUT:
        # The first few would each test a row that is not in the picture.
        wanted = np.zeros(dataset.rows, dtype=bool)
        wanted[order[sample[_spread(len(sample), _MOST_SPLITS)]]] = True
        shown = {n: split for n, split in enumerate(splits, 1) if wanted[split.test].any()}
    else:
        shown = dict(enumerate(islice(splits, _MOST_SPLITS), 1))
        # Within a class, rows that the first repeat tests together go side by side.
        tested_by = np.full(dataset.rows, count + 1)
        for number, split in shown.items():
            if split.repeat == 0:
                tested_by[split.test] = number
        order = order[np.lexsort([tested_by[order], dataset.truth[order]])]
    rows = order[sample]
    parts = np.array([_parts(split)[rows] for split in shown.values()])
    sentence = _sentence(dataset, validation, next(iter(shown.values())), count)
    return SplitMap(
        parts, tuple(shown), dataset.truth[rows], dataset.classes, dataset.rows, count, sentence
    )


def _spread(count: int, most: int) -> Integers:
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def _parts(split: Split) -> Integers:
    times = np.bincount(split.train, minlength=split.size)
    parts = np.where(times > 1, Part.TRAIN_AGAIN, Part.TRAIN).astype(np.int8)
    parts[split.test] = np.where(times[split.test] > 0, Part.BOTH, Part.TEST)
    return parts


def _sentence(dataset: DataSet, validation: Validation, first: Split, count: int) -> str:
    if validation.scheme is Scheme.RESUBSTITUTION:
        return f"All {dataset.rows:,} rows both train and test, so the results are optimistic."
    rare = rarest(dataset.truth)

    def size(rows: Integers) -> str:
        own = int((dataset.truth[rows] == rare).sum())
        return f"{counted(len(rows), 'row')} ({own:,} {quoted(dataset.classes[rare], 30)})"

    start = "One split" if count == 1 else f"{count:,} splits. The first"
    sentence = f"{start} trains on {size(first.train)} and tests on {size(first.test)}."
    if group := group_column(dataset, validation):
        sentence += f" Rows with the same {quoted(group.name, 30)} stay together."
    return sentence
