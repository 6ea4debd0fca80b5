"""What is drawn is what scikit-learn, or plain counting, gives."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from core.analysis.contenders import Field
from core.analysis.verdicts import verdict_of
from core.charts.chart import Area, Line, Marks, Note, Weight
from core.charts.comparisons import ranks_chart
from core.charts.scene import Scene
from core.charts.views import VIEWS
from core.data import Design, Model, Predictions, Results
from core.edits.matrices import with_cost_ratio
from core.metrics.confusion import Confusion
from core.project import Project

RANDOM = np.random.default_rng(3)
TRUTH = RANDOM.integers(0, 2, 120)
SCORES = np.clip(RANDOM.normal(0.35 + 0.3 * TRUTH, 0.2), 0.011, 0.989).round(2) + 0.001


def chart(view, project=None):
    predictions = Predictions(("0", "1"), TRUTH, (Model("m", {1: SCORES}),))
    project = with_cost_ratio(project or Project(predictions=predictions), ("0", "1"), 3)
    return VIEWS[view].chart(Scene(Field(project)))


def line(drawn, name):
    found = next(one for one in drawn.layers if isinstance(one, Line) and one.name.startswith(name))
    return np.asarray(found.x), np.asarray(found.y)


def height_at(x, y, places):
    return y[np.searchsorted(x, places) - 1]


def test_the_roc_line_is_scikit_learns():
    fpr, tpr, _ = metrics.roc_curve(TRUTH, SCORES, drop_intermediate=False)
    x, y = line(chart("ROC"), "m")
    assert (x[::-1], y[::-1]) == (pytest.approx(fpr), pytest.approx(tpr))


def test_the_area_under_the_precision_steps_is_average_precision():
    x, y = line(chart("PR"), "m")
    assert -np.trapezoid(y, x) == pytest.approx(metrics.average_precision_score(TRUTH, SCORES))


@pytest.mark.parametrize(
    ("name", "metric"),
    [("TPR", metrics.recall_score), ("F1", metrics.f1_score), ("Accuracy", metrics.accuracy_score)],
)
def test_a_metric_against_the_threshold_is_right_between_the_scores_too(name, metric):
    thresholds = np.linspace(-0.2, 1.2, 29)
    expected = [metric(TRUTH, threshold <= SCORES) for threshold in thresholds]
    assert height_at(*line(chart("Metrics"), name), thresholds) == pytest.approx(expected)


def test_cost_against_the_threshold():
    thresholds = np.linspace(-0.2, 1.2, 29)
    flagged = thresholds[:, None] <= SCORES
    expected = (3 * (~flagged & (TRUTH == 1)) + (flagged & (TRUTH == 0))).mean(axis=1)
    assert height_at(*line(chart("Cost"), "m"), thresholds) == pytest.approx(expected)


def test_the_four_shaded_outcomes_have_the_sizes_of_their_rates():
    areas = [one for one in chart("Scores").moving if isinstance(one, Area)]
    tp, fn, fp, tn = (abs(np.trapezoid(one.high, one.x)) for one in areas)
    flagged = SCORES >= 0.5
    assert tp / (tp + fn) == pytest.approx(flagged[TRUTH == 1].mean())
    assert fp / (fp + tn) == pytest.approx(flagged[TRUTH == 0].mean())


def test_the_calibration_line_is_scikit_learns():
    observed, predicted = calibration_curve(TRUTH, SCORES, n_bins=10)
    assert line(chart("Calibration"), "m") == (pytest.approx(predicted), pytest.approx(observed))


def test_the_cost_curves_of_two_matrices_cross_at_their_break_even():
    counts = {"one": [[90, 30], [10, 20]], "two": [[105, 15], [20, 10]]}
    matrices = {name: Confusion(("0", "1"), np.array(own)) for name, own in counts.items()}
    drawn = chart("Cost ratio", Project(matrices=matrices))
    [note] = [one for one in drawn.layers if isinstance(one, Note)]
    assert (note.text, 10**note.x) == ("1.5", pytest.approx(1.5))
    one, two = (np.interp(note.x, *line(drawn, name)) for name in counts)
    assert one == pytest.approx(two, abs=1e-4)


def test_no_bar_of_the_diagram_covers_a_pair_that_differs():
    a = np.array([81, 82, 83, 84, 85, 86, 72, 73.0])
    values = np.column_stack([a, a - 1, [78, 79, 80, 81, 82, 83, 90, 92]])
    results = Results(tuple("12345678"), ("A", "B", "C"), values, Design.DATASETS, "", True)
    project = Project(results=results)
    layers = ranks_chart(project, verdict_of(project)).layers
    bars = [one for one in layers if isinstance(one, Line) and one.weight is Weight.BOLD]
    joined = [one.x for one in layers if isinstance(one, Marks)]
    assert (len(bars), joined) == (1, [[2.25, 2.5]])
