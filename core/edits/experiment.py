"""Edits of the experiment: what is to run, and what came of a run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from core.comparison.settings import Settings
from core.data import Predictions
from core.edits.data import matrices_beside, with_cost_matrix
from core.edits.matrices import with_cost_ratio
from core.experiment.results import Experiment
from core.experiment.setup import Learner, Limits, Remedy
from core.project import Project

Option = TypeVar("Option", Learner, Remedy)


def with_setup(project: Project, **changes: object) -> Project:
    return replace(project, setup=replace(project.setup, **changes))  # type: ignore[arg-type]


def with_validation(project: Project, **changes: object) -> Project:
    validation = replace(project.setup.validation, **changes)  # type: ignore[arg-type]
    return with_setup(project, validation=validation)


def _ticked(
    kind: type[Option], before: Sequence[Option], one: Option, on: bool
) -> tuple[Option, ...]:
    """In the order that they are offered in."""
    return tuple(each for each in kind if (on if each is one else each in before))


def with_learner(project: Project, learner: Learner, on: bool) -> Project:
    return with_setup(project, learners=_ticked(Learner, project.setup.learners, learner, on))


def with_remedy(project: Project, remedy: Remedy, on: bool) -> Project:
    return with_setup(project, remedies=_ticked(Remedy, project.setup.remedies, remedy, on))


def with_knob(project: Project, key: str, value: float) -> Project:
    return with_setup(project, tuning={**project.setup.tuning, key: value})


def with_miss_cost(project: Project, ratio: float) -> Project:
    """A missed case of the positive class costs `ratio`; of two classes, that many false alarms."""
    classes = project.dataset.classes if project.dataset else ()
    if len(classes) == 2:
        return with_cost_ratio(project, classes, ratio)
    Limits("The cost of a miss", 1e-9, 1e9, whole=False).check(ratio, "--costs FILE")
    costs, positive = project.costs.matrix(classes), project.positive_in(classes)
    costs[positive, np.arange(len(classes)) != positive] = costs[positive, positive] + ratio
    return with_cost_matrix(project, classes, costs)


def with_experiment(project: Project, experiment: Experiment, predictions: Predictions) -> Project:
    """The run's models take the place of any others. Choices about those others go with them."""
    matrices = matrices_beside(project, [model.name for model in predictions.models])
    return replace(
        project,
        experiment=experiment,
        predictions=predictions,
        matrices=matrices,
        hidden=project.hidden.intersection(matrices),
        focus=None,
        thresholds={},
        comparison=Settings(alpha=project.comparison.alpha, from_predictions=True),
    )
