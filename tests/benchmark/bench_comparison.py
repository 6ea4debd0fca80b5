"""DeLong's test from raw scores, and all pairs of many models."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from core.analysis.verdicts import verdict_of
from core.comparison.settings import Test
from core.data import Design, Results
from core.project import Project
from tests.analysis.projects import project_of
from tests.benchmark.bench_curves import MILLION, peer, scored
from tests.benchmark.timing import Row, best_of

_PROC = """
suppressMessages(library(pROC))
columns <- matrix(readBin(commandArgs(TRUE)[1], "double", 3e6), ncol = 3)
curve <- function(i) roc(columns[, 1], columns[, i], levels = c(0, 1), direction = "<")
test <- function() roc.test(curve(2), curve(3), method = "delong", paired = TRUE)
cat(min(replicate(2, system.time(z <<- test()$statistic)[["elapsed"]])), z)
"""


def _proc(truth, scores):
    """Its time, taken inside R, and its z; None where R or pROC is not installed."""
    if not shutil.which("Rscript"):
        return None, None
    with tempfile.TemporaryDirectory() as folder:
        script, data = Path(folder, "delong.R"), Path(folder, "columns.bin")
        script.write_text(_PROC)
        np.array([truth, *scores], dtype=float).tofile(data)
        done = subprocess.run(["Rscript", script, data], capture_output=True, text=True)
    if "no package called" in done.stderr:
        return None, None
    done.check_returncode()
    return tuple(map(float, done.stdout.split()))


def _delong():
    truth, scores = scored(MILLION, 2)

    def our_z():
        return verdict_of(project_of(truth, scores)).pairs[0].figures(Test.DELONG)["z"]

    work, (ours,) = "Paired DeLong test, 1M rows", best_of(our_z)
    theirs, z = _proc(truth, scores.values())
    if z is not None:
        np.testing.assert_allclose(our_z(), z, rtol=1e-5)
    yield Row(work, ours, "pROC", theirs, 5)
    theirs = None
    if kit := peer("MLstatkit"):
        labels = truth.astype(int)
        (theirs,) = best_of(lambda: kit.Delong_test(labels, *scores.values()), runs=2)
    yield Row(work, ours, "MLstatkit", theirs, 5)


def _all_pairs(places):
    random = np.random.default_rng(0)
    values = random.uniform(0.6, 0.9, (128, 1)) + random.normal(0, 0.02, (128, 40))
    values = (values + np.linspace(0, 0.02, 40)).round(places)
    names = [tuple(map(str, range(size))) for size in values.shape]
    project = Project(results=Results(*names, values, Design.DATASETS, "accuracy", True))
    (ours,) = best_of(lambda: verdict_of(project).proven)
    theirs = None
    if posthocs := peer("scikit_posthocs"):
        (theirs,) = best_of(lambda: posthocs.posthoc_wilcoxon(values.T, p_adjust="holm"), runs=2)
    work = f"All pairs of 40 models on 128 data sets, values to {places} places"
    return Row(work, ours, "scikit-posthocs", theirs, 5)


def rows():
    yield from _delong()
    yield _all_pairs(places=12)
    yield _all_pairs(places=2)
