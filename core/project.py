"""Everything that the user has given and chosen, as one frozen value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.comparison.settings import Settings
from core.curves.rules import Rule
from core.data import DataSet, Model, Predictions, Results
from core.errors import InputError
from core.experiment.results import Experiment
from core.experiment.setup import Setup
from core.labels import conventional_positive
from core.metrics.confusion import Confusion, Costs
from core.reading.choices import Reading
from core.reading.digest import Digest


@dataclass(frozen=True)
class InputFile:
    """Where some numbers came from. Pasted text has no path and no hash."""

    name: str
    path: Path | None = None
    digest: str | Digest = ""

    @property
    def sha256(self) -> str:
        """Not for the UI thread, since it may have yet to be worked out."""
        return self.digest if isinstance(self.digest, str) else self.digest.sha256


@dataclass(frozen=True, eq=False)
class Project:
    """Models and typed matrices share one set of names; `focus` is the one being looked at.

    `positives` are the classes chosen as positive, the latest first: data and typed matrices
    need not have the same classes. `thresholds` are those set by hand, which outrank the rule.
    `setup` is the next experiment; `experiment` is the last, where `predictions` came from one.
    `matrix_files` are those that confusion and cost matrices were read from.
    """

    reading: Reading | None = None
    predictions: Predictions | None = None
    results: Results | None = None
    dataset: DataSet | None = None
    matrices: Mapping[str, Confusion] = field(default_factory=dict)
    matrix_files: tuple[InputFile, ...] = ()
    positives: tuple[str, ...] = ()
    hidden: frozenset[str] = frozenset()
    focus: str | None = None
    costs: Costs = field(default_factory=Costs)
    rule: Rule = field(default_factory=Rule)
    thresholds: Mapping[str, float] = field(default_factory=dict)
    prevalence: float | None = None
    fpr_range: tuple[float, float] | None = None
    beta: float = 2.0
    comparison: Settings = field(default_factory=Settings)
    setup: Setup = field(default_factory=Setup)
    experiment: Experiment | None = None

    def __post_init__(self) -> None:
        if self.prevalence is not None and not 1e-9 <= self.prevalence <= 1 - 1e-9:
            raise InputError("A prevalence lies between 0 and 100%.", flag="--prevalence SHARE")
        if self.fpr_range and not 0 <= self.fpr_range[0] < self.fpr_range[1] <= 1:
            problem = "An FPR range runs from a lower to a higher share, within 0 to 100%."
            raise InputError(problem, flag="--partial-auc LOW:HIGH")
        if not 1e-3 <= self.beta <= 1e3:
            raise InputError("β is a number from 0.001 to 1,000.", flag="--beta B")

    @property
    def is_empty(self) -> bool:
        return not (self.reading or self.predictions or self.results or self.matrices)

    @property
    def input_files(self) -> list[InputFile]:
        sources = self.reading.sources if self.reading else ()
        of_data = [InputFile(one.table.name, one.path, one.digest) for one in sources]
        return [*of_data, *self.matrix_files]

    @property
    def model_names(self) -> list[str]:
        return [model.name for model in self.predictions.models] if self.predictions else []

    @property
    def names(self) -> list[str]:
        return [*self.model_names, *self.matrices]

    @property
    def shown_names(self) -> list[str]:
        return [name for name in self.names if name not in self.hidden]

    @property
    def shown_models(self) -> list[Model]:
        models = self.predictions.models if self.predictions else ()
        return [model for model in models if model.name not in self.hidden]

    @property
    def focused(self) -> str | None:
        shown = self.shown_names
        return self.focus if self.focus in shown else next(iter(shown), None)

    @property
    def classes(self) -> tuple[str, ...]:
        """Those of the matrix in focus, else the data's."""
        if (name := self.focused) in self.matrices and name is not None:
            return self.matrices[name].labels
        data = self.predictions or self.dataset
        return data.classes if data else ()

    def chosen_positive(self, classes: Sequence[str]) -> str | None:
        return next((label for label in self.positives if label in classes), None)

    def positive_in(self, classes: Sequence[str]) -> int:
        label = self.chosen_positive(classes) or conventional_positive(classes)
        return classes.index(label) if label else 0

    def bytes_not_in(self, other: "Project") -> int:
        """The size of the data that this project holds and the other does not."""
        shared = {id(array) for array in other._arrays()}
        own = {id(array): array.nbytes for array in self._arrays()}
        return sum(size for key, size in own.items() if key not in shared)

    def _arrays(self) -> Iterator[NDArray[Any]]:
        yield self.costs.values
        yield from (matrix.counts for matrix in self.matrices.values())
        if self.results:
            yield self.results.values
        for source in self.reading.sources if self.reading else ():
            yield from (column.values for column in source.table.columns)
        for feature in self.dataset.features if self.dataset else ():
            yield feature.values
        for model in self.predictions.models if self.predictions else ():
            yield from model.scores.values()
            if model.predicted is not None:
                yield model.predicted

    @property
    def notes(self) -> list[str]:
        if self.reading is None:
            return []
        read, now = self.reading.results, self.results
        # Naming the metric, or choosing the design, changes no number.
        edited = read and now and not np.array_equal(read.values, now.values, equal_nan=True)
        own = ["The table of results has been edited since it was read."] if edited else []
        return [*self.reading.all_notes, *own]
