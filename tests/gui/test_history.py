"""Undo and redo, and how much they hold on to."""

import weakref

import numpy as np
import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.data import Model, Predictions
from core.project import Project
from gui.document import Document
from tests.gui.samples import RARE_TUMOURS, TUMOURS


def with_scores(scores):
    truth = np.array([0, 1])
    return Project(predictions=Predictions(("0", "1"), truth, (Model("m", {1: scores}),)))


def test_the_menu_names_the_step_that_it_undoes(app):
    app.drop(TUMOURS)
    app.choose(app.tab.point.rule, "Best F1")
    undo, redo = app.window.menuBar().actions()[1].menu().actions()[:2]
    assert (undo.text(), redo.isEnabled()) == ("&Undo: Change the rule", False)
    app.keys("Ctrl+Z")
    assert (undo.text(), redo.text()) == ("&Undo: Open", "&Redo: Change the rule")
    assert app.tab.point.rule.currentText() == "Starting point"


def test_large_data_that_was_replaced_is_let_go_but_the_last_step_can_be_undone(qapp):
    document, held = Document(qapp), []
    for _ in range(4):
        # 320 MB by its shape, and eight bytes in fact.
        scores = np.broadcast_to(0.5, 40_000_000)
        held.append(weakref.ref(scores))
        document.edit("Open", lambda _, scores=scores: with_scores(scores))
    del scores
    QApplication.processEvents()
    assert [one() is not None for one in held] == [False, False, True, True]
    document.undo()
    assert document.project.predictions.models[0].scores[1] is held[2]()


@pytest.mark.parametrize("keys", ["Ctrl+N", "Ctrl+W"])
@pytest.mark.parametrize("path", [TUMOURS, RARE_TUMOURS], ids=["predictions", "data set"])
def test_no_tab_holds_on_to_data_that_is_no_longer_open(app, path, keys):
    app.drop(path)
    if app.project.dataset:
        app.keys("Ctrl+Return")
    for name in ("Data", "Matrix", "Compare", "ROC"):
        app.go(name)
    app.switch(app.tab.switch, "Table")
    [scores] = app.project.predictions.models[0].scores.values()
    held = [weakref.ref(scores), weakref.ref(app.project.reading.sources[0].table)]
    del scores
    app.window.desk.is_scratch = True
    QTest.keySequence(app.window, QKeySequence(keys))
    QApplication.processEvents()
    assert [one() is None for one in held] == [True, True]
