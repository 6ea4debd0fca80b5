"""Curve areas, bootstraps, and the numbers behind one frame of a drag."""

from importlib import import_module
from importlib.util import find_spec
from itertools import cycle

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from core.analysis import doubts, sentences
from core.analysis.contenders import Field
from core.curves.bootstrap import Bins
from core.curves.curve import Curve
from core.data import Score
from core.edits.point import with_threshold
from core.report.curve_sheets import models_sheet, point_sheet
from tests.analysis.projects import class_probabilities, probabilities, project_of
from tests.benchmark.timing import FRAME, Row, best_of, seconds

MILLION = 1_000_000


def peer(name):
    """The module, or None where it is not installed."""
    return import_module(name) if find_spec(name) else None


def scored(rows, models=1):
    """30% positives, and each model's probabilities."""
    random = np.random.default_rng(0)
    truth = random.random(rows) < 0.3
    scores = {f"model_{m + 1}": probabilities(random, truth, 1 + m % 3 / 4) for m in range(models)}
    return truth, scores


def _our_areas(truth, scores):
    curve = Curve.of(Score(scores), truth)
    return curve.auc, curve.steps.average_precision(), curve.eer


def _against_scikit_learn():
    truth, outputs = scored(MILLION)
    (scores,) = outputs.values()

    def theirs():
        roc_curve(truth, scores)
        return roc_auc_score(truth, scores), average_precision_score(truth, scores)

    ours = _our_areas(truth, scores)
    np.testing.assert_allclose(ours[:2], theirs())
    times = best_of(lambda: _our_areas(truth, scores), theirs, runs=3)
    return Row("AUC + AP + EER, 1M rows", times[0], "scikit-learn", times[1], 10)


def _against_scors(rows, ties):
    truth, outputs = scored(rows)
    (scores,) = outputs.values()
    scores = scores.round(3) if ties else scores
    work = (
        f"AUC + AP + EER, {rows // MILLION}M rows, {'1,000 distinct scores' if ties else 'no ties'}"
    )
    if (scors := peer("scors")) is None:
        return Row(work, *best_of(lambda: _our_areas(truth, scores)), "scors", None)

    def theirs():
        return scors.roc_auc(truth, scores), scors.average_precision(truth, scores)

    np.testing.assert_allclose(_our_areas(truth, scores)[:2], theirs())
    ours, other = best_of(
        lambda: _our_areas(truth, scores), theirs, runs=3 if rows > MILLION else 9
    )
    return Row(work, ours, "scors, AUC + AP", other, 2)


def _against_rapidstats():
    truth, outputs = scored(100_000)
    (scores,) = outputs.values()
    (ours,) = best_of(lambda: Bins.of(Curve.of(Score(scores), truth)).resampled().auc())
    theirs = None
    if rapidstats := peer("rapidstats"):
        theirs = seconds(lambda: rapidstats.Bootstrap(1000, seed=0).roc_auc(truth, scores))
    work = "1,000 bootstrap AUCs, 100,000 rows (ours in ranges of score)"
    return Row(work, ours, "rapidstats", theirs, 8)


def _frame(project):
    """All that is computed for one position of the dragged point, each time at another."""
    thresholds = cycle(np.linspace(0.1, 0.9, 1001).tolist())

    def frame():
        field = Field(with_threshold(project, project.model_names[0], next(thresholds)))
        sentences.point_sentence(field)
        doubts.warnings(field)
        point_sheet(field.focus.two_class_tally)
        models_sheet(field)

    frame()
    return frame


def _many_classes(rows, classes):
    random = np.random.default_rng(0)
    truth = random.integers(classes, size=rows)
    return project_of(truth, {name: class_probabilities(random, truth) for name in "ab"})


def _drags():
    work = "A drag frame's numbers, {}"
    small, large = (_frame(project_of(*scored(rows, 3))) for rows in (10_000, 10 * MILLION))
    few, many = best_of(small, large, runs=200)
    yield Row(work.format("10M rows by 3 models"), many, "on 10,000 rows", few, 1 / 1.5)
    yield Row(work.format("10M rows by 3 models"), many, "one 60 Hz frame", FRAME, 1)
    for name, make in {
        "100,000 rows by 50 models": lambda: project_of(*scored(100_000, 50)),
        "1M rows of 10 classes": lambda: _many_classes(MILLION, 10),
        "20,000 rows of 1,000 classes": lambda: _many_classes(20_000, 1000),
    }.items():
        (time,) = best_of(_frame(make()), runs=20)
        yield Row(work.format(name), time, "one 60 Hz frame", FRAME, 1)


def rows():
    yield _against_scikit_learn()
    for size in (MILLION, 10 * MILLION):
        yield _against_scors(size, ties=False)
        yield _against_scors(size, ties=True)
    yield _against_rapidstats()
    yield from _drags()
