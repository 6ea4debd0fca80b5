"""Each lesson, done from its first step to its last with the mouse and the keyboard."""

import time

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QApplication

from gui.learn import lesson_panel
from gui.learn.menu import learn_of, shipped_lessons
from tests.gui.driver import shown


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(lesson_panel, "SETTLE_MS", 0)


class Student:
    def __init__(self, app):
        self.app, self.learn = app, learn_of(app.window)

    @property
    def panel(self):
        return self.learn.dock.panel

    def start(self, number):
        self.learn.menu.aboutToShow.emit()
        self.app.menu(
            self.learn.menu, self.learn.menu.actions()[number - 1].text().replace("&", "")
        )

    def to_main_window(self):
        self.app.window.activateWindow()
        self.app.wait()

    def answer(self, text):
        self.to_main_window()
        self.app.enter(self.panel.card.field, text)

    def pick(self, choice):
        self.app.click(self.panel.card.options[choice])
        self.app.click(self.panel.card.check)

    def open_row(self, table, name):
        row = [cells[0].startswith(name) for cells in shown(table)].index(True)
        self.app.click_cell(table, row, 0, double=True)

    def type_cells(self, grid, cells):
        self.to_main_window()
        for (row, column), text in cells.items():
            self.app.click_cell(grid, row, column)
            self.app.type(f"{text}\n")

    def type_counts(self, *counts):
        cells = dict(zip([(0, 0), (0, 1), (1, 0), (1, 1)], counts, strict=True))
        self.type_cells(self.app.tab.confusion.grid, cells)

    def run(self, scheme=None, tick=()):
        tab = self.app.tab
        if scheme:
            self.app.choose(tab.setup.scheme, scheme)
        for name in tick:
            [box] = [b for b in tab.findChildren(QAbstractButton) if b.text() == name]
            self.app.click(box, QPoint(8, box.height() // 2))
        self.app.click(tab.run_button)

    def wait_until(self, condition):
        deadline = time.monotonic() + 5
        while not condition():
            assert time.monotonic() < deadline, f'Stuck at "{self.panel.step.title}".'
            QApplication.processEvents()
        self.app.wait()

    def finish_step(self, place):
        """The step's task is done: it has moved on by itself, or lets Next be pressed."""
        self.wait_until(lambda: self.panel.place > place or self.panel.next.isEnabled())
        if self.panel.place == place:
            self.app.click(self.panel.next)
        assert self.panel.place == place + 1


# Each of these yields when it has done one step's task.
def accuracy(you, app):
    yield you.answer("99%")
    yield you.pick("It lets everyone in")
    yield you.open_row(app.tab.metrics, "Majority baseline")
    yield you.pick("Type I: a false positive")
    yield app.choose(app.window.header.positive, "intruder")
    yield you.type_counts(95, 4, 0, 1)


def precision_and_recall(you, app):
    yield you.answer("0,4")
    yield you.answer("20/30")
    yield you.open_row(app.tab.metrics, "F1")
    yield you.type_counts(30, 0, 120, 0)
    yield you.pick("No photo was called a dog")
    yield you.answer("0.72")


def kappa(you, app):
    yield you.answer("140")
    yield you.answer("60")
    yield you.open_row(app.tab.metrics, "Kappa")
    yield you.answer("82")
    yield you.answer("0.492")
    yield you.answer("0")


def cost(you, app):
    yield app.click_cell(app.tab.table, 1, 0)
    yield you.answer("35")
    yield you.type_cells(app.tab.costs.grid, {(0, 1): "2"})
    assert "50 against 55" in app.tab.answer.text()
    yield you.answer("55")
    yield you.type_cells(app.tab.costs.grid, {(0, 1): "1,5"})


def roc_space(you, app):
    yield you.answer("0.28")
    yield app.go("ROC")
    yield you.pick("B")
    yield you.answer("76%")
    yield you.type_counts(76, 24, 12, 88)
    yield app.go("ROC")


def roc_curve(you, app):
    yield you.answer("0.3")
    builder = you.learn.workings.window.pane.builder
    for _ in range(6):
        app.click(builder.forward)
    assert builder.sentence.text().startswith("Threshold 0.54 ")
    yield you.answer("0.54")
    yield app.drag(app.tab.plot, (0, 0.2), (0.2, 0.5), (0.4, 0.6))
    yield app.choose(app.tab.point.rule, "FPR at most")
    assert app.tab.point.threshold.text() == "0.54"
    yield you.answer("70%")
    yield app.enter(app.tab.point.prevalence, "10%")
    assert "0.357" in [row[1] for row in shown(app.tab.point.metrics)]
    yield you.pick("Precision mixes the two classes")


def validation(you, app):
    yield you.run()
    yield you.pick("Each row's nearest row is itself")
    yield you.run("Hold-out")
    yield you.run("Random subsampling")
    yield you.run("k-fold cross-validation")
    yield app.switch(app.tab.switch, "Splits")
    yield you.run("Leave-one-out")
    yield you.run("Bootstrap")
    yield app.switch(app.tab.switch, ".632 estimate")


def comparing(you, app):
    yield you.answer("7")
    yield you.open_row(app.tab.table, "Wilcoxon")
    yield you.answer("8")
    yield you.answer(shown(app.tab.table)[0][2])
    assert app.tab.answer.text().startswith("Suggestive")
    yield you.pick("C1 leads, but it is not proven")
    yield you.open_row(app.tab.table, "Friedman")
    assert shown(app.tab.table)[3][2] in you.panel.step.text
    assert app.tab.answer.text().startswith("C1 is better than both")
    yield you.pick("C2 and C3")


def imbalance(you, app):
    yield you.run()
    yield you.answer("57%")
    yield you.run(tick=["Under-sampling", "SMOTE"])
    yield you.pick("More false alarms")
    yield app.switch(app.tab.switch, "Resampling")
    yield you.pick("Near copies of test rows are trained on")
    yield app.enter(app.tab.setup.ratio, "10")
    yield you.run(tick=["MetaCost"])
    yield app.switch(app.tab.switch, "Cost sweep")


WALKS = [
    *(accuracy, precision_and_recall, kappa, cost, roc_space),
    *(roc_curve, validation, comparing, imbalance),
]


def test_there_is_a_walk_for_every_lesson():
    assert len(WALKS) == len(shipped_lessons()) == 9


@pytest.mark.parametrize("walk", WALKS)
def test_a_lesson_can_be_walked_to_its_end(app, walk):
    you = Student(app)
    you.start(WALKS.index(walk) + 1)
    assert not you.panel.next.isEnabled()
    width = you.panel.width()
    for place, _ in enumerate(walk(you, app)):
        you.finish_step(place)
        assert app.window.size().toTuple() == (1280, 720) and you.panel.width() == width
        assert you.panel.next.isEnabled() == (you.panel.next.text() == "Finish")
    assert you.panel.card.title.text() == "What to remember"
    app.click(you.panel.next)
    assert you.learn.dock is None and app.project.is_empty
