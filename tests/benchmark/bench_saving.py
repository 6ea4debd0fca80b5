"""Reopening a project against opening its CSV, and the size of its report."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from core.edits.data import opened
from core.project import Project
from core.reading.importer import file_source, interpret
from core.saving.project_file import open_project, save_project
from tests.benchmark.timing import Row, best_of

ROWS = 1_000_000
MAIN = Path(__file__).resolve().parents[2] / "main.py"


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


def rows():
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
