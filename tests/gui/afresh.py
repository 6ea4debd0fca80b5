"""Checks what a tab shows against a computation that shares no cached result with it."""

from dataclasses import replace

from core.analysis import sentences
from core.analysis.contenders import Field
from core.analysis.uncertainty import with_intervals
from core.analysis.verdicts import verdict_of
from core.comparison.words import headline
from core.data import Memo
from core.errors import InputError, no_progress
from core.report.curve_sheets import models_sheet
from core.report.matrix_sheets import metrics_sheet
from core.text import in_reading_order
from gui.tabs.experiment_results import describe
from tests.gui.driver import shown


def _with_nothing_cached(project):
    if project.predictions is None:
        return project
    models = tuple(replace(model, memo=Memo()) for model in project.predictions.models)
    return replace(project, predictions=replace(project.predictions, models=models))


def _texts(sheet):
    return [[cell.text for cell in row] for row in sheet.rows]


def _check_matrix(tab, project):
    tally = Field(project).focus.tally
    assert sorted(shown(tab.metrics)) == sorted(_texts(metrics_sheet(tally)))
    assert shown(tab.confusion.grid)[-1][-1] == f"{tally.confusion.total:,}"


def _check_roc(tab, project):
    field = Field(project)
    models = [one.assessment for one in field.contenders if one.assessment]
    intervals = {one.name: with_intervals(one) for one in models}
    assert tab.answer.sentence.text() == in_reading_order(sentences.point_sentence(field))
    assert sorted(shown(tab.models)) == sorted(_texts(models_sheet(field, intervals)))


def _check_compare(tab, project):
    try:
        expected = headline(verdict_of(project))
    except InputError as error:
        expected = str(error)
    assert in_reading_order(expected) in tab.answer.text()


def _check_data(tab, project):
    if data := project.dataset or project.predictions:
        assert tab.answer.sentence.text() == in_reading_order(sentences.class_balance(data))
    assert sorted(row[0] for row in shown(tab.models)) == sorted(project.model_names)
    assert project.reading is None or tab.view.plan in project.reading.plans


def _check_experiment(tab, project):
    fresh = describe(project, tab.views.look, Memo(), no_progress)
    assert tab.switch.view == fresh.view
    assert tab.views.caption.text() == in_reading_order(fresh.picture.caption)
    if fresh.picture.sheet:
        assert sorted(shown(tab.views.table)) == sorted(_texts(fresh.picture.sheet))


_CHECKS = {
    "Data": _check_data,
    "Matrix": _check_matrix,
    "ROC": _check_roc,
    "Compare": _check_compare,
    "Experiment": _check_experiment,
}


def check_against_a_fresh_computation(app):
    check = _CHECKS.get(app.window.tab_name)
    if check and app.tab.body.isVisible():
        check(app.tab, _with_nothing_cached(app.project))
