"""Whole commands, from the start of the process, beside a pandas and scikit-learn script."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

from tests.analysis.projects import class_probabilities
from tests.benchmark.bench_curves import MILLION, scored
from tests.benchmark.timing import Row
from tests.support import ROOT

_PEER = "pandas + scikit-learn script"
_READER = "pandas, only reading the file"
_SCRIPT = """
import sys
import numpy as np
import pandas as pd
from sklearn import metrics

table = pd.read_csv(sys.argv[1])
truth = table.pop("y_true")
for name, scores in table.items():
    fpr, tpr, _ = metrics.roc_curve(truth, scores)
    predicted = (scores >= 0.5).astype(int)
    print(name, metrics.roc_auc_score(truth, scores), fpr[np.argmin(abs(fpr + tpr - 1))])
    print(metrics.average_precision_score(truth, scores))
    print(metrics.confusion_matrix(truth, predicted))
    print(metrics.f1_score(truth, predicted), metrics.cohen_kappa_score(truth, predicted))
"""
# A process starts with its parent's peak, so a small one in between takes the measure.
_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _foldwise(*arguments):
    return [sys.executable, ROOT / "main.py", *arguments]


@contextmanager
def _compiled_modules(folder):
    """Both sides import from bytecode, as an installed program does, wherever this is run."""
    with mock.patch.dict(os.environ, PYTHONPYCACHEPREFIX=folder, PYTHONDONTWRITEBYTECODE=""):
        path = Path(folder, "first.csv")
        _two_classes(100, 3).to_csv(path, index=False)
        for command in (_foldwise("evaluate", path), _foldwise("compare", path), _script(path)):
            _seconds(command)
        yield


def _script(path):
    return [sys.executable, "-c", _SCRIPT, path]


def _reading(path):
    return [sys.executable, "-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", path]


def _seconds(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def _peak_megabytes(command):
    done = subprocess.run([sys.executable, "-c", _PEAK, *command], check=True, capture_output=True)
    return int(done.stdout) / (1e6 if sys.platform == "darwin" else 1e3)


def _two_classes(rows, models):
    truth, scores = scored(rows, models)
    columns = {f"{name}_prob": values for name, values in scores.items()}
    return pd.DataFrame({"y_true": truth.astype(int), **columns})


def _many_classes(rows, classes):
    """Two models, one under the other."""
    random = np.random.default_rng(0)
    truth = np.arange(rows) % classes
    names = np.array([f"c{label}" for label in range(classes)])
    tables = []
    for model in "ab":
        shares = pd.DataFrame(class_probabilities(random, truth).round(6), columns=names)
        own = pd.DataFrame({"model": model, "y_true": names[truth]})
        tables.append(pd.concat([own, shares.add_prefix("prob_")], axis=1))
    return pd.concat(tables)


def _against_script(path, rows, goal, runs):
    _two_classes(rows, 3).to_csv(path, index=False)
    commands = _foldwise("evaluate", path), _script(path)
    turns = [[_seconds(command) for command in commands] for _ in range(runs)]
    ours, theirs = np.min(turns, axis=0).tolist()
    work = f"foldwise evaluate, {rows // MILLION}M rows by 3 models"
    yield Row(work, ours, _PEER, theirs, goal)
    if rows > MILLION and os.name == "posix":
        ours, theirs = map(_peak_megabytes, commands)
        yield Row("Its peak memory", ours, _PEER, theirs, 1, "MB")
    if rows > MILLION:
        ours = _seconds(_foldwise("compare", path))
        yield Row("foldwise compare, the same file", ours, _READER, _seconds(_reading(path)))


def _shapes(path):
    """Both commands on awkward shapes, beside the least that any pandas script would take."""
    shapes = {
        "20 rows": lambda: _two_classes(20, 2),
        "100,000 rows by 50 models": lambda: _two_classes(100_000, 50).round(6),
        "1M rows, 11 distinct scores": lambda: _two_classes(MILLION, 3).round(1),
        "1M rows in 10 folds": lambda: _two_classes(MILLION, 3).assign(fold=lambda t: t.index % 10),
        "leave-one-out, 5,000 folds": lambda: _two_classes(5000, 3).assign(fold=range(5000)),
        "20,000 rows of 100 classes": lambda: _many_classes(20_000, 100),
        "5,000 rows of 1,000 classes": lambda: _many_classes(5000, 1000),
    }
    for shape, make in shapes.items():
        make().to_csv(path, index=False)
        least = _seconds(_reading(path))
        for command in ("evaluate", "compare"):
            ours = _seconds(_foldwise(command, path))
            yield Row(f"foldwise {command}, {shape}", ours, _READER, least)
    path.write_text(",yes,no\nyes,40,10\nno,5,45\n")
    ours = _seconds(_foldwise("matrix", path))
    yield Row("foldwise matrix, 2 classes", ours, _READER, _seconds(_reading(path)))


def rows():
    with tempfile.TemporaryDirectory() as folder, _compiled_modules(folder):
        path = Path(folder, "predictions.csv")
        yield from _against_script(path, MILLION, goal=4, runs=5)
        yield from _against_script(path, 10 * MILLION, goal=6, runs=1)
        yield from _shapes(path)
