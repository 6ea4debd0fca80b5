"""Reopening a project, the size of its report, and the slowest exports with their stalls."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from PySide6.QtCore import QSettings

from core.edits.data import opened
from core.project import Project
from core.reading.importer import file_source, interpret
from core.saving.project_file import open_project, save_project
from gui import loading
from gui.app import HEAVY_MODULES, make_application, new_window
from gui.learn.menu import learn_of
from tests.benchmark.bench_window import SHAPES, STALL, Watch, write
from tests.benchmark.timing import Row, best_of, seconds
from tests.gui.driver import Driver

ROWS = 1_000_000
MAIN = Path(__file__).resolve().parents[2] / "main.py"
EXPORTED_SHAPES = ("100,000 rows, 50 models", "5,000 rows, 1,000 classes")
DOCUMENTS = {"PDF report": ".pdf", "HTML report": ".html", "workbook": ".xlsx", "decisions": ".csv"}


def _write_csv(path, ids):
    random = np.random.default_rng(0)
    truth = random.random(ROWS) < 0.2
    columns = {"id": ids, "fold": np.arange(ROWS) % 10, "y_true": truth.astype(int)}
    for place, model in enumerate(("logreg", "forest", "svm")):
        columns[f"{model}_score"] = 1 / (1 + np.exp(1 - random.normal(truth * (1 + place / 4))))
    pd.DataFrame(columns).to_csv(path, index=False)


def _open_csv(path):
    return opened(Project(), interpret([file_source(path)]).settled())


def _reopening(name, data, saved):
    save_project(_open_csv(data), saved)
    ours, theirs = best_of(lambda: open_project(saved), lambda: _open_csv(data), runs=3)
    return Row(f"Reopen a project, 1M rows by 3 models, {name}", ours, "Its CSV", theirs, 1)


def saving_rows():
    with TemporaryDirectory() as folder:
        data, saved = Path(folder, "scores.csv"), Path(folder, "scores.foldwise")
        _write_csv(data, [f"case-{row}" for row in range(ROWS)])
        yield _reopening("text ids", data, saved)
        _write_csv(data, np.arange(ROWS))
        yield _reopening("numbered rows", data, saved)
        sizes = [path.stat().st_size / 1e6 for path in (saved, data)]
        yield Row("Size of that project", sizes[0], "Its CSV", sizes[1], unit="MB")
        for form in ("pdf", "html"):
            report = Path(folder, f"report.{form}")
            command = [sys.executable, MAIN, "report", saved, "--at", "fpr<=0.1", "--out", report]
            subprocess.run(command, check=True, capture_output=True)
            size = report.stat().st_size / 1e6
            yield Row(f"Size of its {form.upper()} report", size, "The limit", 3, 1, "MB")


def _export(app, keys, path):
    app.keys(keys)
    app.dialog.name.setText(str(path))
    app.keys("Return")
    while app.dialog:
        assert not app.dialog.notice.isVisible(), app.dialog.notice.text()
        time.sleep(0.001)
        app.wait()


def _show_working(app, key):
    learn = learn_of(app.window)
    learn.show_working(key)
    app.wait()
    learn.workings.close()
    app.wait()


def export_rows(folder, name):
    data = write(folder / "scores.csv", *SHAPES[name])
    app = Driver(new_window(), folder)
    app.window.desk.document.reset(_open_csv(data))
    app.window.show_tab("Matrix")
    app.wait()
    watch, times = Watch(), {}
    for kind, suffix in DOCUMENTS.items():
        export = partial(_export, app, "Ctrl+R", folder / f"{name}{suffix}")
        times[kind] = seconds(partial(watch, kind, export))
    for suffix in (".png", ".svg", ".pdf"):
        watch("a figure", partial(_export, app, "Ctrl+E", folder / f"{name} figure{suffix}"))
    for key in ("per_class", "kappa", "roc", "by_fold", "deciding"):
        watch("a working", partial(_show_working, app, key))
    watch.timer.stop()
    app.close()
    workbook, report = times["workbook"], times["PDF report"]
    yield Row(f"Workbook, {name}", workbook, "Its PDF report", report)
    decisions = pd.read_csv(folder / f"{name}.csv")
    theirs = seconds(lambda: decisions.to_csv(folder / "again.csv", index=False))
    yield Row(f"Decisions as CSV, {name}", times["decisions"], "pandas to_csv", theirs)
    worst = max(watch.gaps, key=watch.gaps.get)
    yield Row(f"Longest stall in exports, {name} ({worst})", watch.gaps[worst], "Limit", STALL, 1)


def rows():
    yield from saving_rows()
    with TemporaryDirectory() as folder:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ["XDG_DATA_HOME"] = folder
        QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, folder)
        make_application()
        loading.load(HEAVY_MODULES)
        for name in EXPORTED_SHAPES:
            yield from export_rows(Path(folder), name)
