"""Splits a data set's rows into training and test rows, by any of the six schemes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.data import DataSet, Feature, Integers, Mask, group_rows
from core.errors import InputError
from core.experiment.setup import Scheme, Setup, Validation
from core.text import counted, listed, quoted

MOST_LEFT_OUT = 20_000


@dataclass(frozen=True, eq=False)
class Split:
    """`drawn` are the training rows, where they are not simply the rest of `size` rows."""

    size: int
    test: Integers
    repeat: int = 0
    fold: int = 0
    drawn: Integers | None = None

    @property
    def train(self) -> Integers:
        return np.delete(np.arange(self.size), self.test) if self.drawn is None else self.drawn

    @property
    def train_size(self) -> int:
        """The number of different training rows."""
        return self.size if self.drawn is self.test else self.size - len(self.test)


def groupable(dataset: DataSet) -> list[Feature]:
    return [*dataset.ids, *dataset.features]


def group_name(dataset: DataSet, validation: Validation) -> str:
    """Empty where rows are not grouped."""
    if validation.group is None:
        return dataset.ids[0].name if dataset.ids else ""
    return validation.group


def group_column(dataset: DataSet, validation: Validation) -> Feature | None:
    if not (name := group_name(dataset, validation)):
        return None
    for column in groupable(dataset):
        if column.name == name:
            return column
    names = listed((quoted(column.name) for column in groupable(dataset)), 20)
    problem = f"There is no column {quoted(name)} to group by. There is {names}."
    raise InputError(problem, flag="--group COL")


def features_of(dataset: DataSet, setup: Setup) -> list[Feature]:
    """The column that groups the rows is no feature."""
    group = group_name(dataset, setup.validation)
    return [feature for feature in dataset.features if not group or feature.name != group]


def groups_of_one_class(dataset: DataSet, validation: Validation) -> Integers | None:
    """Each row's group, where groups have one class each and so are cases, as patients are."""
    column = group_column(dataset, validation)
    if column is None:
        return None
    _, first, groups = np.unique(column.values, return_index=True, return_inverse=True)
    return groups if np.array_equal(dataset.truth[first][groups], dataset.truth) else None


@dataclass(frozen=True, eq=False)
class Units:
    """What is dealt out whole: rows, or groups of rows. Each stratum lists its units."""

    of_row: Integers
    strata: list[Integers]
    noun: str

    @staticmethod
    def of(dataset: DataSet, validation: Validation) -> "Units":
        column = group_column(dataset, validation)
        of_row: Integers = np.arange(dataset.rows)
        if column:
            # Rows with no group may belong together, so they are one group.
            of_row = np.unique(column.values, return_inverse=True, equal_nan=True)[1]
        count, noun = int(of_row.max()) + 1, "group" if column else "row"
        if not validation.stratified:
            return Units(of_row, [np.arange(count)], noun)
        # A group counts under the rarest class in it, which is the one that must be shared out.
        rarity = np.argsort(np.argsort(dataset.class_counts, kind="stable"))
        rarest = np.full(count, len(rarity))
        np.minimum.at(rarest, of_row, rarity[dataset.truth])
        return Units(of_row, [s for s in group_rows(rarest, len(rarity)) if len(s)], noun)

    @property
    def count(self) -> int:
        return sum(map(len, self.strata))

    def rows_in(self, chosen: Mask) -> Integers:
        return np.flatnonzero(chosen[self.of_row])


def make_splits(dataset: DataSet, validation: Validation) -> list[Split]:
    return list(each_split(dataset, validation))


def each_split(dataset: DataSet, validation: Validation) -> Iterator[Split]:
    scheme, size = validation.scheme, dataset.rows
    if scheme is Scheme.RESUBSTITUTION:
        every = np.arange(size)
        yield Split(size, every, drawn=every)
        return
    units, random = Units.of(dataset, validation), np.random.default_rng(validation.seed)
    _check(units, validation)
    if scheme is Scheme.LEAVE_ONE_OUT:
        for fold, rows in enumerate(group_rows(units.of_row, units.count)):
            yield Split(size, rows, fold=fold)
    elif scheme is Scheme.K_FOLD:
        for repeat in range(validation.repeats):
            yield from _folds(units, validation.folds, repeat, random)
    elif scheme is Scheme.BOOTSTRAP:
        for repeat in range(validation.rounds):
            yield _bootstrap(units, repeat, random)
    else:
        for repeat in range(validation.rounds if scheme is Scheme.SUBSAMPLING else 1):
            yield _hold_out(units, validation.train_share, repeat, random)


def _check(units: Units, validation: Validation) -> None:
    scheme, have = validation.scheme, counted(units.count, units.noun)
    if units.count < 2:
        raise InputError(f"With {have} there is nothing to test on.", flag="--group COL")
    if scheme is Scheme.K_FOLD and units.count < validation.folds:
        raise InputError(f"{have} cannot fill {validation.folds} folds.", flag="--folds K")
    if scheme is Scheme.LEAVE_ONE_OUT and units.count > MOST_LEFT_OUT:
        problem = f"Leave-one-out takes up to {MOST_LEFT_OUT:,} {units.noun}s; there are {have}."
        raise InputError(problem, flag="--scheme kfold")
    draws = scheme not in (Scheme.K_FOLD, Scheme.LEAVE_ONE_OUT)
    if draws and len(units.strata) == units.count:
        problem = f"No class has two {units.noun}s, so a stratified split has none to test on."
        raise InputError(problem, flag="--no-stratify")


def _folds(units: Units, folds: int, repeat: int, random: np.random.Generator) -> Iterator[Split]:
    """Deals each stratum round the folds like cards, going on from where the last one ended."""
    deck = np.concatenate([random.permutation(stratum) for stratum in units.strata])
    fold_of = np.empty(len(deck), dtype=np.intp)
    fold_of[deck] = np.arange(len(deck)) % folds
    for fold, rows in enumerate(group_rows(fold_of[units.of_row], folds)):
        yield Split(len(units.of_row), rows, repeat, fold)


def _hold_out(units: Units, share: float, repeat: int, random: np.random.Generator) -> Split:
    """A stratum of two or more is on both sides, whatever the share."""
    tested = np.zeros(units.count, dtype=bool)
    for stratum in units.strata:
        trained = max(min(round(share * len(stratum)), len(stratum) - 1), 1)
        tested[random.permutation(stratum)[trained:]] = True
    return Split(len(units.of_row), units.rows_in(tested), repeat)


def _bootstrap(units: Units, repeat: int, random: np.random.Generator) -> Split:
    times = np.ones(units.count, dtype=np.intp)
    # A draw that happens to take every unit leaves nothing to test on.
    while times.all():
        drawn = [random.choice(stratum, len(stratum)) for stratum in units.strata]
        times = np.bincount(np.concatenate(drawn), minlength=units.count)
    # Each row as often as it is drawn. np.repeat would hold the interpreter, and so the window.
    ends = np.cumsum(times[units.of_row])
    train = ends.searchsorted(np.arange(ends[-1]), "right")
    return Split(len(units.of_row), units.rows_in(times == 0), repeat, drawn=train)


def rarest(truth: Integers) -> int:
    """Of the classes that occur."""
    counts = np.bincount(truth)
    return int(np.where(counts > 0, counts, len(truth) + 1).argmin())


def split_count(dataset: DataSet, validation: Validation) -> int:
    if validation.scheme is Scheme.K_FOLD:
        return validation.folds * validation.repeats
    if validation.scheme is Scheme.LEAVE_ONE_OUT:
        return Units.of(dataset, validation).count
    return validation.rounds if validation.scheme in (Scheme.SUBSAMPLING, Scheme.BOOTSTRAP) else 1
