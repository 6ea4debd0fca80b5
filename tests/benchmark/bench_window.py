"""The window: what a frame of a drag costs, and the longest that the UI thread is kept waiting."""

import os
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from core.charts.views import VIEWS
from core.data import Model, Predictions
from core.project import Project
from gui import loading
from gui.app import HEAVY_MODULES, make_application, new_window
from gui.widgets.sheet_table import copy_as
from tests.benchmark.timing import FRAME, Row
from tests.gui.driver import LEFT, PLAIN, Driver

STALL = 0.1
# Rows, classes, models, folds and decimals of the scores.
SHAPES = {
    "20 rows": (20, 2, 2, 2, 6),
    "100,000 rows, 50 models": (100_000, 2, 50, 10, 6),
    "100,000 rows, 100 classes": (100_000, 100, 2, 10, 4),
    "5,000 rows, 1,000 classes": (5_000, 1000, 2, 5, 5),
    "5,000 rows, leave-one-out": (5_000, 2, 2, 5_000, 6),
    "1M rows, heavy ties": (1_000_000, 2, 3, 10, 1),
    "10M rows, 3 models": (10_000_000, 2, 3, 10, 8),
}


def scores(random, truth, skill):
    return 1 / (1 + np.exp(skill / 2 - random.normal(truth * skill, 1)))


def project_of(rows):
    random = np.random.default_rng(rows)
    truth = (random.random(rows) < 0.3).astype(np.int8)
    models = [Model(f"model {n}", {1: scores(random, truth, 1 + n / 4)}) for n in range(3)]
    return Project(predictions=Predictions(("0", "1"), truth, tuple(models)))


def write(path, rows, classes, models, folds, decimals):
    random = np.random.default_rng(rows)
    truth = random.permutation(np.arange(rows) % classes)
    columns = {"y_true": truth, "fold": np.arange(rows) % folds}
    for model in range(models):
        if classes == 2:
            columns[f"model{model}"] = scores(random, truth, 1 + model / models).round(decimals)
            continue
        weights = np.exp(random.normal(size=(rows, classes)) + 3 * np.eye(classes)[truth])
        shares = (weights / weights.sum(axis=1, keepdims=True)).round(decimals)
        columns |= {f"model{model} ({label})": shares[:, label] for label in range(classes)}
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def frame_seconds(app, view):
    """From a move of the mouse until its result is painted; the median of a drag."""
    tab = app.tab
    app.switch(tab.switch, view)
    plot, jobs = tab.plot, app.window.desk.jobs
    handle = plot.chart.handles[plot.in_focus]
    middle = sum(plot.chart.y.span) / 2
    picks = np.linspace(0.2, 0.8, 40) * len(handle.x)
    places = [
        plot.place_of(handle.x[at], middle if plot.chart.pick_by_x else handle.y[at]).toPoint()
        for at in picks.astype(int)
    ]
    QTest.mousePress(plot.viewport(), LEFT, PLAIN, places[0])
    times = []
    for place in places[1:]:
        start = time.perf_counter()
        QTest.mouseMove(plot.viewport(), place)
        while jobs.running:
            time.sleep(0.0005)
            QApplication.processEvents()
        # The scene posts its update, and the update posts the painting.
        QApplication.processEvents()
        QApplication.processEvents()
        times.append(time.perf_counter() - start)
    QTest.mouseRelease(plot.viewport(), LEFT, PLAIN, places[-1])
    return statistics.median(times)


def drag_rows(folder):
    frames = {}
    for rows in (10_000, 1_000_000, 10_000_000):
        app = Driver(new_window(), folder)
        app.window.desk.document.reset(project_of(rows))
        app.window.show_tab("ROC")
        app.wait()
        frames[rows] = {view: frame_seconds(app, view) for view in VIEWS}
        app.close()
    small, large = frames[10_000], frames[10_000_000]
    yield Row("Drag frame, ROC, 1M rows", frames[1_000_000]["ROC"], "60 Hz", FRAME, 1)
    slowest = max(large, key=large.get)
    yield Row(f"Drag frame, slowest view ({slowest}), 10M rows", large[slowest], "60 Hz", FRAME, 1)
    worst = max(large, key=lambda view: large[view] / small[view])
    work = f"Drag frame, view that grows most ({worst}), 10M rows"
    yield Row(work, large[worst], "10,000 rows", small[worst], 1 / 1.5)


class Watch:
    """Notes the longest gap between two turns of the event loop, and what was going on."""

    def __init__(self):
        self.gaps, self.doing = {}, ""
        self._last = time.perf_counter()
        self.timer = QTimer(interval=1)
        self.timer.timeout.connect(self._tick)
        self.timer.start()

    def _tick(self):
        now = time.perf_counter()
        self.gaps[self.doing] = max(self.gaps.get(self.doing, 0), now - self._last)
        self._last = now

    def __call__(self, doing, act):
        self.doing, self._last = doing, time.perf_counter()
        act()
        self._tick()


def use_data(app, watch):
    watch("Data", lambda: app.go("Data"))
    watch("sorting", lambda: (app.tab.view.sort(2, descending=True), app.wait()))
    watch("import settings", lambda: app.keys("Ctrl+I"))
    watch("import settings", lambda: app.press("Cancel"))


def use_matrix(app, watch):
    watch("Matrix", lambda: app.go("Matrix"))
    tab = app.tab
    watch("per class", lambda: app.switch(tab.switch, "Per class"))
    watch("shares", lambda: app.choose(tab.confusion.shown, "% of row"))
    for doing, editor in (("a cost", tab.costs), ("a count", tab.confusion)):
        watch(doing, lambda editor=editor: app.click_cell(editor.grid, 0, 1))
        watch(doing, lambda: app.type("5\n"))
    watch("undo", lambda: app.keys("Ctrl+Z"))


def use_compare(app, watch):
    watch("Compare", lambda: app.go("Compare"))
    tab = app.tab
    for bar in (tab.switch, tab.tables):
        for view in map(bar.tabText, filter(bar.isTabEnabled, range(bar.count()))):
            watch(view, lambda bar=bar, view=view: app.switch(bar, view))
    watch("copying", lambda: app.switch(tab.tables, "Pairs"))
    watch("copying", lambda: (copy_as(tab.table.sheet, "latex"), app.wait()))
    watch("a bootstrap", lambda: app.choose(tab.controls.metric_key, "F1"))
    watch("a bootstrap", lambda: app.choose(tab.controls.design, "cases of one test set"))
    watch("undo", lambda: app.keys("Ctrl+Z", "Ctrl+Z"))


def use_roc(app, watch):
    watch("ROC", lambda: app.go("ROC"))
    tab, positive = app.tab, app.window.header.positive
    watch("the positive class", lambda: app.choose(positive, positive.itemText(0)))
    watch("a rule", lambda: app.choose(tab.point.rule, "FPR at most"))
    for box in (tab.band, tab.folds, tab.hull):
        watch("band, folds and hull", lambda box=box: (box.click(), app.wait()))
    for view in [*VIEWS, "Table"]:
        watch(view, lambda view=view: app.switch(tab.switch, view))
    watch("undo", lambda: app.keys("Ctrl+Z"))


def use_everything(app, path, watch):
    watch("starting", app.window.build_tabs_when_idle)
    watch("starting", lambda: QTest.qWait(1000))
    watch("opening", lambda: app.drop(path))
    if app.dialog:
        watch("opening", lambda: app.press("OK"))
    for use in (use_data, use_matrix, use_compare, use_roc):
        use(app, watch)
    watch("a report", lambda: app.keys("Ctrl+R"))
    watch("a report", lambda: app.keys("Return"))
    while app.dialog:
        watch("a report", app.wait)


def stall_rows(folder, shapes=SHAPES):
    for name, shape in shapes.items():
        path = write(folder / "scores.csv", *shape)
        app, watch = Driver(new_window(), folder), Watch()
        use_everything(app, path, watch)
        watch.timer.stop()
        app.close()
        worst = max(watch.gaps, key=watch.gaps.get)
        yield Row(f"Longest stall, {name} ({worst})", watch.gaps[worst], "Limit", STALL, 1)


def rows():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["XDG_DATA_HOME"] = folder
        QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, folder)
        make_application()
        loading.load(HEAVY_MODULES)
        yield from drag_rows(Path(folder))
        yield from stall_rows(Path(folder))
