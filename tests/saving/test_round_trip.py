import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.analysis.contenders import Field
from core.analysis.points import assessments
from core.analysis.rows import rows_behind
from core.analysis.verdicts import verdict_of
from core.comparison.methods import methods_paragraph
from core.curves.rules import Rule, RuleKind
from core.edits import data as edits
from core.edits.matrices import with_cost_ratio
from core.edits.point import with_rule, with_threshold
from core.errors import InputError
from core.project import Project
from core.reading import importer
from core.reading.choices import Choices, Role
from core.reading.importer import file_source, interpret, text_source
from core.report.curve_sheets import models_sheet
from core.report.forms import as_csv
from core.saving.project_file import open_project, save_project
from tests.saving import samples
from tests.saving.samples import snapshot
from tests.support import public_file


def reopened(project, folder):
    save_project(project, folder / "work.foldwise")
    return open_project(folder / "work.foldwise")


def results_of(project):
    field = Field(project)
    found = [as_csv(models_sheet(field))] if field.contenders else []
    found += [(dict(one.tally), one.tally.confusion.counts.tolist()) for one in field.contenders]
    try:
        return [*found, methods_paragraph(verdict_of(project))]
    except InputError as error:
        return [*found, str(error)]


@st.composite
def projects(draw):
    seed, rows = draw(st.integers(0, 1000)), draw(st.integers(40, 150))
    labels = draw(st.permutations([*samples.AWKWARD, "+", "-1", "yes"]))
    kind = draw(st.sampled_from(["two", "many", "stacked", "results", "typed"]))
    if kind == "results":
        return samples.compared(seed=seed, blocks=rows // 8)
    if kind == "typed":
        return samples.typed(tuple(labels[:2]))
    if kind == "two":
        project = samples.scored(rows=rows, seed=seed, labels=labels[:2])
    else:
        make = samples.many_classes if kind == "many" else samples.stacked
        project = samples.project_from(text_source(make(rows, seed)))
    models = st.sampled_from(project.model_names)
    project = edits.with_positive(project, draw(st.sampled_from(project.classes)))
    project = with_rule(project, Rule(draw(st.sampled_from(RuleKind)), draw(st.floats(0, 1))))
    if len(project.classes) == 2:
        project = with_cost_ratio(project, project.classes, draw(st.floats(0.01, 100)))
        project = replace(project, prevalence=draw(st.none() | st.floats(0.001, 0.9)))
    if draw(st.booleans()):
        project = edits.with_reversed(project, draw(models))
    if draw(st.booleans()):
        project = with_threshold(project, draw(models), draw(st.floats(-2, 2)))
    project = edits.with_shown(project, draw(models), draw(st.booleans()))
    return edits.renamed(project, draw(models), "m" + draw(st.text(max_size=8)))


@settings(max_examples=60)
@given(projects())
def test_a_random_project_reopens_to_identical_results(project):
    with TemporaryDirectory() as folder:
        again = reopened(project, Path(folder))
    assert snapshot(again) == snapshot(project)
    assert results_of(again) == results_of(project)


def test_an_empty_project_reopens(tmp_path):
    assert snapshot(reopened(Project(), tmp_path)) == snapshot(Project())


@pytest.mark.parametrize(
    "names",
    [
        "caret_hpc_cv.csv",
        "kaggle_solution.csv kaggle_submission.csv",
        "pyeer_genuine.txt pyeer_impostor.txt",
        "rocr_hiv_long.csv",
        "tidymodels_repeated_cv.csv",
        "ucr_accuracies.xlsx",
        "weka_credit_g.arff",
        "weka_experimenter.arff",
        "orange_test_and_score.tab",
    ],
)
def test_public_files_come_back_whole(names, tmp_path):
    reading = interpret([file_source(public_file(name)) for name in names.split()])
    project = edits.revised(Project(), reading)
    assert snapshot(reopened(project, tmp_path)) == snapshot(project)


def test_opening_detects_nothing_again(tmp_path, monkeypatch):
    project = samples.scored(tmp_path)
    save_project(project, tmp_path / "work.foldwise")
    monkeypatch.setattr(importer, "Reading", None)
    assert results_of(open_project(tmp_path / "work.foldwise")) == results_of(project)


def test_rows_and_roles_need_no_source_file(tmp_path):
    path = samples.written(tmp_path, "long.csv", samples.stacked())
    project = samples.project_from(file_source(path))
    save_project(project, tmp_path / "work.foldwise")
    path.unlink()
    again = open_project(tmp_path / "work.foldwise")

    behind = rows_behind(assessments(again)[1], 1, 0)
    assert behind.rows.tolist() == rows_behind(assessments(project)[1], 1, 0).rows.tolist()
    assert {behind.plan.table.find("model").text(row) for row in behind.rows} == {"bayes"}

    source = replace(again.reading.sources[0], roles={"model": Role.UNUSED, "id": Role.UNUSED})
    revised = edits.revised(again, interpret([source], Choices()).settled())
    assert (len(revised.model_names), revised.predictions.rows) == (1, 239)


def test_a_folder_can_move_and_no_full_path_is_kept(tmp_path):
    (tmp_path / "here").mkdir()
    save_project(samples.scored(tmp_path / "here"), tmp_path / "here" / "work.foldwise")
    shutil.move(tmp_path / "here", tmp_path / "there")
    path = tmp_path / "there" / "work.foldwise"
    assert open_project(path).reading.sources[0].path == tmp_path / "there" / "churn.csv"
    assert tmp_path.name.encode() not in path.read_bytes()


@pytest.mark.parametrize("make", [samples.two_classes, samples.stacked])
def test_each_score_is_stored_once(make, tmp_path):
    project = samples.project_from(text_source(make(5000)), positive=None)
    reopened(project, tmp_path)
    cells = sum(c.values.size for c in project.reading.plans[0].having(Role.SCORE))
    with np.load(tmp_path / "work.foldwise", allow_pickle=False) as arrays:
        stored = [arrays[name] for name in arrays if name.startswith("arrays/")]
    assert sum(a.size for a in stored if a.dtype.kind == "f") == cells


def test_long_lists_of_texts_come_back(tmp_path):
    project = samples.scored(rows=45_000, models=["m"])
    ids = reopened(project, tmp_path).reading.sources[0].table.find("id")
    assert [ids.text(row) for row in (0, 20_000, 44_999)] == [
        "case-00000",
        "case-20000",
        "case-44999",
    ]


def test_the_document_is_strict_json(tmp_path):
    reopened(samples.with_every_choice(samples.scored()), tmp_path)
    with zipfile.ZipFile(tmp_path / "work.foldwise") as archive:
        document = json.loads(archive.read("project.json"), parse_constant=pytest.fail)
    assert (document["format"], document["version"]) == ("foldwise-project", 1)
    assert "inf" in document["thresholds"].values()
