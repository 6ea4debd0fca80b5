"""Edits of what is open: the reading, its models, their names and the positive class."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from core.comparison.settings import Settings
from core.data import Floats
from core.edits.carrying import carried_results, keeps_experiment
from core.errors import InputError
from core.labels import conventional_positive
from core.metrics.confusion import Confusion
from core.project import InputFile, Project
from core.reading.choices import Kind, Reading
from core.text import one_line, quoted, unused_name

T = TypeVar("T")
_OF_MATRICES = (Kind.MATRIX, Kind.COSTS)


def replaces_data(reading: Reading) -> bool:
    """Confusion and cost matrices are added to what is open; anything else takes its place."""
    return bool(reading.predictions or reading.results or reading.dataset)


def opened(project: Project, reading: Reading) -> Project:
    """New data takes the place of the old. Typed matrices and costs stay."""
    if not replaces_data(reading):
        return with_matrices(project, reading)
    typed_labels = {label for matrix in project.matrices.values() for label in matrix.labels}
    kept = Project(
        matrices=project.matrices,
        matrix_files=project.matrix_files,
        positives=tuple(label for label in project.positives if label in typed_labels),
        costs=project.costs,
        beta=project.beta,
    )
    return revised(kept, reading)


def revised(project: Project, reading: Reading) -> Project:
    """The same work on a new reading of its files: with one added, reloaded or read another way."""
    before = project.reading
    if keeps_experiment(project, reading):
        kept = replace(_without_matrices(reading), dataset=project.dataset)
        return with_matrices(replace(project, reading=kept), reading)
    names = [model.name for model in reading.predictions.models] if reading.predictions else []
    comparison = project.comparison
    project = replace(
        project,
        reading=_without_matrices(reading) if replaces_data(reading) else None,
        predictions=reading.predictions,
        results=carried_results(project, reading),
        dataset=reading.dataset,
        experiment=None,
        matrices=matrices_beside(project, names),
        thresholds={name: t for name, t in project.thresholds.items() if name in names},
        comparison=comparison if _same_kind(before, reading) else Settings(alpha=comparison.alpha),
    )
    return with_matrices(project, reading)


def _without_matrices(reading: Reading) -> Reading:
    """Matrices become the project's own, and are not to be added again by the next reading."""
    if not (reading.matrices or reading.costs):
        return reading
    kept = [p for p, plan in enumerate(reading.plans) if plan.kind not in _OF_MATRICES]
    return replace(
        reading,
        sources=tuple(reading.sources[place] for place in kept),
        plans=[reading.plans[place] for place in kept],
        matrices={},
        costs=None,
    )


def _same_kind(before: Reading | None, after: Reading) -> bool:
    def kind(reading: Reading) -> tuple[object, ...]:
        folds = reading.predictions and reading.predictions.folds
        return reading.results and reading.results.design, folds and len(folds.names)

    return before is not None and kind(before) == kind(after)


def with_matrices(project: Project, reading: Reading) -> Project:
    """Adds a reading's confusion matrices and costs."""
    for name, matrix in reading.matrices.items():
        name = unused_name(name, project.names)
        project = replace(project, matrices={**project.matrices, name: matrix}, focus=name)
        project = with_a_positive_in(project, matrix)
    if reading.costs:
        from core.reading.matrices.grid import fit_costs

        labels = project.classes or reading.costs.labels
        values = fit_costs(reading.costs, labels, ordered=project.focused in project.matrices)
        project = with_cost_matrix(project, labels, values)
    files = [
        InputFile(source.table.name, source.path, source.digest.sha256)
        for source, plan in zip(reading.sources, reading.plans, strict=False)
        if source.path and plan.kind in _OF_MATRICES
    ]
    return replace(
        project,
        matrix_files=tuple(dict.fromkeys([*project.matrix_files, *files])),
        positives=_first(reading.positive, project.positives),
    )


def with_cost_matrix(project: Project, labels: Sequence[str], values: Floats) -> Project:
    return replace(project, costs=project.costs.updated(labels, values))


def matrices_beside(project: Project, models: Collection[str]) -> dict[str, Confusion]:
    """The typed matrices, renamed where one of these models has taken the name."""
    matrices: dict[str, Confusion] = {}
    for name, matrix in project.matrices.items():
        matrices[unused_name(name, [*models, *matrices])] = matrix
    return matrices


def with_a_positive_in(project: Project, matrix: Confusion) -> Project:
    """Of two classes whose names say nothing, the rarer: their order may be the alphabet's."""
    labels = matrix.labels
    if len(labels) != 2 or project.chosen_positive(labels) or conventional_positive(labels):
        return project
    return replace(project, positives=(*project.positives, labels[int(matrix.actual.argmin())]))


def _first(label: str | None, labels: tuple[str, ...]) -> tuple[str, ...]:
    return labels if label is None else tuple(dict.fromkeys([label, *labels]))


def with_positive(project: Project, label: str) -> Project:
    """Thresholds set by hand were for the other class, and go. A prevalence is turned round."""
    classes, prevalence = project.classes, project.prevalence
    if prevalence and len(classes) == 2 and label == classes[1 - project.positive_in(classes)]:
        prevalence = round(1 - prevalence, 15)
    project = replace(project, positives=_first(label, project.positives), prevalence=prevalence)
    if project.predictions and label in project.predictions.classes:
        return replace(_with_choices(project, positive=label), thresholds={})
    return project


def _with_choices(project: Project, **changes: object) -> Project:
    """Records a choice with the files, so that reading them again keeps it."""
    if project.reading is None:
        return project
    choices = replace(project.reading.choices, **changes)  # type: ignore[arg-type]
    return replace(project, reading=replace(project.reading, choices=choices))


def with_focus(project: Project, name: str) -> Project:
    return replace(project, focus=name)


def with_shown(project: Project, name: str, shown: bool) -> Project:
    return replace(project, hidden=project.hidden - {name} if shown else project.hidden | {name})


def with_only_shown(project: Project, names: Collection[str]) -> Project:
    return replace(project, hidden=frozenset(project.names).difference(names))


def with_reversed(project: Project, name: str) -> Project:
    """Reads a model's scores from the other end."""
    if project.predictions is None:
        return project
    models = (
        replace(m, reversed=m.reversed != (m.name == name)) for m in project.predictions.models
    )
    predictions = project.predictions.with_models(models)
    thresholds = {other: t for other, t in project.thresholds.items() if other != name}
    project = replace(project, predictions=predictions, thresholds=thresholds)
    if project.reading is None:
        return project
    as_read = project.reading.choices.name_as_read
    lower = frozenset(as_read(model.name) for model in predictions.models if model.reversed)
    return _with_choices(project, lower_is_positive=lower)


def checked_name(name: str, taken: list[str] | tuple[str, ...]) -> str:
    name = one_line(name)
    if not name:
        raise InputError("A name cannot be empty.")
    if name.casefold() in (other.casefold() for other in taken):
        raise InputError(f"There is already one named {quoted(name)}.")
    return name


def renamed(project: Project, old: str, new: str) -> Project:
    """Renames a model or a typed matrix."""
    new = checked_name(new, [name for name in project.names if name != old])

    def name(own: str) -> str:
        return new if own == old else own

    def keys(mapping: Mapping[str, T]) -> dict[str, T]:
        return {name(key): value for key, value in mapping.items()}

    if project.predictions and old in project.model_names:
        models = (replace(model, name=name(model.name)) for model in project.predictions.models)
        project = replace(project, predictions=project.predictions.with_models(models))
        if project.reading:
            choices = project.reading.choices
            project = _with_choices(
                project, renamed={**choices.renamed, choices.name_as_read(old): new}
            )
    control = project.comparison.control
    return replace(
        project,
        matrices=keys(project.matrices),
        thresholds=keys(project.thresholds),
        hidden=frozenset(map(name, project.hidden)),
        focus=project.focus and name(project.focus),
        comparison=replace(project.comparison, control=control and name(control)),
    )
