"""Edits of the experiment: what is to run, and what came of a run."""

from dataclasses import replace

import numpy as np

from core.comparison.settings import Settings
from core.data import Predictions
from core.edits.matrices import with_cost_ratio
from core.experiment.results import Experiment
from core.experiment.setup import Learner, Limits, Remedy
from core.metrics.confusion import Confusion
from core.project import Project
from core.text import unused_name


def with_setup(project: Project, **changes: object) -> Project:
    return replace(project, setup=replace(project.setup, **changes))  # type: ignore[arg-type]


def with_validation(project: Project, **changes: object) -> Project:
    validation = replace(project.setup.validation, **changes)  # type: ignore[arg-type]
    return with_setup(project, validation=validation)


def with_learner(project: Project, learner: Learner, ticked: bool) -> Project:
    own = set(project.setup.learners)
    wanted = own | {learner} if ticked else own - {learner}
    return with_setup(project, learners=tuple(one for one in Learner if one in wanted))


def with_remedy(project: Project, remedy: Remedy, ticked: bool) -> Project:
    own = set(project.setup.remedies)
    wanted = own | {remedy} if ticked else own - {remedy}
    return with_setup(project, remedies=tuple(one for one in Remedy if one in wanted))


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
    return replace(project, costs=project.costs.updated(classes, costs))


def with_experiment(project: Project, experiment: Experiment, predictions: Predictions) -> Project:
    """The run's models take the place of any others. Choices about those others go with them."""
    names = [model.name for model in predictions.models]
    matrices: dict[str, Confusion] = {}
    for name, matrix in project.matrices.items():
        matrices[unused_name(name, [*names, *matrices])] = matrix
    before = project.comparison
    return replace(
        project,
        experiment=experiment,
        predictions=predictions,
        matrices=matrices,
        hidden=project.hidden.intersection(matrices),
        focus=None,
        thresholds={},
        comparison=Settings(alpha=before.alpha, from_predictions=True),
    )
