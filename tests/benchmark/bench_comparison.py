"""DeLong's test from raw scores, all pairs of many models, and verdicts on awkward shapes."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from core.analysis.comparison import COMPARABLE
from core.analysis.verdicts import verdict_of
from core.comparison.settings import Settings, Test
from core.data import Design, Results
from core.project import Project
from tests.analysis.projects import class_probabilities, folds_of, project_of
from tests.benchmark.bench_curves import MILLION, peer, scored
from tests.benchmark.timing import Row, best_of, seconds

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


def _beside_sorting(shape, truth, outputs, metrics, **choices):
    """No peer makes these verdicts, so each stands beside one sort of every column of scores."""
    (sorting,) = best_of(lambda: [np.sort(own, axis=0) for own in outputs.values()], runs=2)
    for metric in metrics:
        project = project_of(truth, outputs, comparison=Settings(metric=metric), **choices)
        ours = seconds(partial(verdict_of, project))
        yield Row(f"Verdict on {COMPARABLE[metric]}, {shape}", ours, "sorting the scores", sorting)


def _shapes():
    truth = np.arange(5000) % 1000
    random = np.random.default_rng(0)
    shares = {name: class_probabilities(random, truth, 3) for name in "ab"}
    bootstrapped = ["f1", "average_precision"]
    yield from _beside_sorting("5,000 rows of 1,000 classes", truth, shares, bootstrapped)
    yield from _beside_sorting("100,000 rows by 50 models", *scored(100_000, 50), bootstrapped)
    truth, scores = scored(10 * MILLION, 2)
    yield from _beside_sorting("10M rows", truth, scores, ["auc", *bootstrapped])
    held_out = {"at": "f1", "folds": folds_of(np.arange(len(truth)) % 10)}
    shape = "10M rows, each of 10 folds at its held-out threshold"
    yield from _beside_sorting(shape, truth, scores, ["f1"], **held_out)


def rows():
    yield from _delong()
    yield _all_pairs(places=12)
    yield _all_pairs(places=2)
    yield from _shapes()
