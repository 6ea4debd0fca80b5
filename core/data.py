"""The data that a user brings: predictions, tables of results and data sets."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
T = TypeVar("T")


class Design(StrEnum):
    """What one row of a comparison is. It decides the test."""

    CASES = "cases"
    FOLDS = "folds"
    REPEATED = "repeated"
    DATASETS = "datasets"


class Memo:
    """Costly results, kept for as long as the data that they come from."""

    def __init__(self) -> None:
        self._results: dict[Hashable, object] = {}

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._results:
            self._results[key] = compute()
        return cast(T, self._results[key])

    def latest(self, key: tuple[Hashable, ...], compute: Callable[[], T]) -> T:
        """For large results: of the keys that start alike, only the last is kept."""
        kept = cast("tuple[Hashable, T] | None", self._results.get(key[0]))
        if kept is None or kept[0] != key:
            kept = self._results[key[0]] = (key, compute())
        return kept[1]


def group_rows(codes: Integers, groups: int) -> list[Integers]:
    """The row numbers of each group, in their order."""
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.cumsum(np.bincount(codes, minlength=groups))[:-1])


@dataclass(frozen=True, eq=False)
class Score:
    """A model's score for one class, in the user's own units."""

    values: Floats
    lower_is_positive: bool = False

    def reaches(self, threshold: float) -> Mask:
        return self.values <= threshold if self.lower_is_positive else self.values >= threshold


@dataclass(frozen=True, eq=False)
class Model:
    """One model's output for every row.

    `scores` is keyed by class number. A score under None names no class, and so stands for
    whichever class is positive.
    """

    name: str
    scores: Mapping[int | None, Floats] = field(default_factory=dict)
    predicted: Integers | None = None
    reversed: bool = False
    # Renamed and reversed copies share it, so its keys include the direction.
    memo: Memo = field(default_factory=Memo, repr=False)

    def score_for(self, label: int, classes: int) -> Score | None:
        for key in (label, None):
            if key in self.scores:
                return Score(self.scores[key], self.reversed)
        if classes == 2 and self.scores:
            # Read from the other end: taking 1 - p would merge scores that are near 0.
            return Score(self.scores[1 - label], not self.reversed)
        return None

    def scores_every_class(self, classes: int) -> bool:
        return len(self.scores) == classes


@dataclass(frozen=True, eq=False)
class Folds:
    """Each row's fold, and each fold's name, repeat and (where there are several) data set."""

    codes: Integers
    names: tuple[str, ...]
    repeats: Integers
    datasets: tuple[str, ...] | None = None
    test_over_train: float | None = None

    @cached_property
    def rows(self) -> list[Integers]:
        return group_rows(self.codes, len(self.names))

    @property
    def repeat_count(self) -> int:
        return int(self.repeats.max()) + 1


@dataclass(frozen=True, eq=False)
class Labelled:
    """Rows whose true class is known. `truth` gives each one's place in `classes`."""

    classes: tuple[str, ...]
    truth: Integers

    @property
    def rows(self) -> int:
        return len(self.truth)

    @cached_property
    def class_counts(self) -> Integers:
        return np.bincount(self.truth, minlength=len(self.classes))

    @property
    def class_shares(self) -> list[tuple[str, float]]:
        """The classes that occur, from the largest."""
        shares = zip(self.classes, (self.class_counts / self.rows).tolist(), strict=True)
        return sorted((entry for entry in shares if entry[1]), key=lambda entry: -entry[1])


@dataclass(frozen=True, eq=False)
class Predictions(Labelled):
    """The true class of each row, and what every model said of those same rows.

    `cases` numbers the case behind each row where cases recur, as in repeated validation.
    """

    models: tuple[Model, ...]
    truth_name: str = "truth"
    folds: Folds | None = None
    cases: Integers | None = None

    @cached_property
    def rows_per_case(self) -> float:
        if self.cases is not None:
            return self.rows / (int(self.cases.max()) + 1)
        return float(self.folds.repeat_count) if self.folds else 1.0

    @cached_property
    def folds_per_case(self) -> float:
        """How often a case is tested. One test may give several rows, as a patient's visits do."""
        if self.folds is None or self.cases is None:
            return self.rows_per_case if self.folds else 1.0
        tests = np.sort(self.cases.astype(np.int64) * len(self.folds.names) + self.folds.codes)
        return (np.count_nonzero(tests[1:] != tests[:-1]) + 1) / (int(self.cases.max()) + 1)

    @property
    def rows_per_test(self) -> float:
        return self.rows_per_case / self.folds_per_case

    @property
    def leave_one_out(self) -> bool:
        return self.folds is not None and len(self.folds.names) == self.rows

    def with_models(self, models: Iterable[Model]) -> "Predictions":
        return self._copy(models=tuple(models))

    def with_folds(self, folds: Folds | None, cases: Integers | None) -> "Predictions":
        return self._copy(folds=folds, cases=cases)

    def _copy(self, **changes: Any) -> "Predictions":  # noqa: ANN401
        copy = replace(self, **changes)
        # The truth is the same, and counting it again would be a pass over every row.
        vars(copy)["class_counts"] = self.class_counts
        return copy

    def model(self, name: str) -> Model:
        return next(model for model in self.models if model.name == name)


@dataclass(frozen=True, eq=False)
class Results:
    """One value for each block (a fold or a data set) and model. NaN is an empty cell."""

    blocks: tuple[str, ...]
    models: tuple[str, ...]
    values: Floats
    design: Design = Design.FOLDS
    metric: str = ""
    higher_is_better: bool | None = None
    test_over_train: float | None = None

    def same_as(self, other: "Results") -> bool:
        names = [own.name for own in fields(self) if own.name != "values"]
        alike = all(getattr(self, name) == getattr(other, name) for name in names)
        return alike and (
            self is other or np.array_equal(self.values, other.values, equal_nan=True)
        )


@dataclass(frozen=True, eq=False)
class Feature:
    """Numbers, or for a nominal feature the numbers of its `levels`. NaN is a missing value."""

    name: str
    values: Floats
    levels: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class DataSet(Labelled):
    """Features and a class, with no predictions yet.

    `ids` are the id columns whose values recur, as a patient's does. They are no features, but
    their rows belong together.
    """

    features: tuple[Feature, ...]
    truth_name: str
    ids: tuple[Feature, ...] = ()
