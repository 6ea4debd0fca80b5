"""Fails when a field is added to anything in a project, until project files hold it."""

import dataclasses
from collections.abc import Mapping
from dataclasses import MISSING, replace
from typing import get_args, get_type_hints

import numpy as np
import pytest

from core.data import Design, Folds, Memo
from core.errors import InputError
from core.experiment.results import Failure
from core.experiment.setup import Learner, Remedy, Scheme
from core.project import InputFile, Project
from core.reading.choices import Choices, Kind, Question, Role
from core.reading.importer import text_source
from core.reading.table import Format, LeftOut
from core.saving.project_file import open_project, save_project
from tests.saving import samples
from tests.saving.samples import snapshot


def _with_everything_said_of_its_files(project):
    reading = project.reading
    source, plan = reading.sources[0], reading.plans[0]
    left_out = LeftOut("churn.csv", "above the table", np.array([1, 2]))
    format = Format(";", ",", "cp1255", "Sheet 2", 3, "A3:F40")
    columns = (
        replace(source.table.columns[0], decimal=",", named=False),
        *source.table.columns[1:],
    )
    table = replace(
        source.table, columns=columns, lines=np.arange(source.table.rows) * 2, format=format,
        sheets=("Sheet 1", "Sheet 2"), titles=("Churn",), subtitles=("units",),
        declared={"actual": "class"}, left_out=(left_out,), notes=("Tidied.",),
    )  # fmt: skip
    question = Question("Which?", "--positive LABEL")
    typed, results = samples.typed(), samples.compared().results
    reading = replace(
        reading,
        sources=(
            replace(
                source, table=table, format=format, kind=Kind.PREDICTIONS,
                roles={"id": Role.ID}, transposed=False,
            ),
        ),
        plans=[replace(plan, questions=[question], notes=["A note."], transposed=True)],
        choices=Choices(
            "churn", frozenset("a"), True, "auc", False, "g", True, {"a": "b"}, frozenset("c")
        ),
        results=replace(results, design=Design.REPEATED, metric="AUC", test_over_train=0.25),
        groups=("g", "h"), group="g", matrices=dict(typed.matrices), costs=typed.costs,
        questions=[question], notes=["Another."], error=InputError("Bad.", file="f", flag="--x"),
    )  # fmt: skip
    own = project.predictions.folds
    folds = Folds(own.codes, own.names, own.repeats, tuple("aabbb"), 0.5)
    return replace(
        project,
        reading=reading,
        predictions=project.predictions.with_folds(folds, None),
        matrix_files=(InputFile("costs.csv", source.path.with_name("costs.csv"), "0" * 64),),
    )


def _with_a_failure(project):
    experiment = replace(
        project.experiment,
        failures=(Failure(Learner.KNN, Remedy.SMOTE, "Too few rows."),),
        notes=("Grouped.",),
    )
    validation = replace(project.setup.validation, stratified=False, group="ward")
    dataset = replace(project.dataset, ids=project.dataset.features[:1])
    setup = replace(project.setup, validation=validation)
    return replace(project, experiment=experiment, setup=setup, dataset=dataset)


def every_kind(folder):
    swept = {"learning_curve": True, "cost_sweep": True, "tuning": {"metacost.bags": 2}}
    return {
        "choices": samples.with_every_choice(samples.scored(folder, rows=60)),
        "files": _with_everything_said_of_its_files(samples.scored(folder, rows=60)),
        "stacked": samples.project_from(text_source(samples.stacked(30))),
        "classes": samples.project_from(text_source(samples.many_classes(40))),
        "results": samples.compared(),
        "bootstrap": _with_a_failure(samples.experimented(Scheme.BOOTSTRAP)),
        "sweeps": samples.experimented(Scheme.HOLD_OUT, remedies=(Remedy.METACOST,), **swept),
    }


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    return every_kind(tmp_path_factory.mktemp("inputs"))


def _declared(kind, found):
    """Every field of every class that the annotations can lead to from `kind`."""
    for inner in get_args(kind):
        _declared(inner, found)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        for name, hint in get_type_hints(kind).items():
            if hint is not Memo and (kind.__name__, name) not in found:
                found.add((kind.__name__, name))
                _declared(hint, found)
    return found


def _set_apart(value):
    """The fields that hold something other than their default somewhere in `value`."""
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            own = getattr(value, field.name)
            if isinstance(own, Memo):
                continue
            default = field.default if field.default_factory is MISSING else field.default_factory()
            if default is MISSING or snapshot(own) != snapshot(default):
                yield type(value).__name__, field.name
            yield from _set_apart(own)
    elif isinstance(value, Mapping | list | tuple):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _set_apart(each)


def test_the_samples_set_every_field(projects):
    unset = _declared(Project, set()) - set(_set_apart(projects))
    assert not unset, "Save these in core/saving, and give them a value in a sample here."


def test_every_field_comes_back(projects, tmp_path):
    for name, project in projects.items():
        save_project(project, tmp_path / "work.foldwise")
        assert snapshot(open_project(tmp_path / "work.foldwise")) == snapshot(project), name
