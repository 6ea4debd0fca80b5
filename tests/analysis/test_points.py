"""Operating points of a project's models, and whether they will hold."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics

from core.analysis import doubts, sentences
from core.analysis.areas import Areas, fold_values
from core.analysis.contenders import Field
from core.analysis.held_out import held_out_decisions
from core.analysis.points import assessments
from core.analysis.uncertainty import FPR_GRID, band, cap_check, fold_curves, held_out_tally
from core.curves.rules import Stakes, choose_threshold
from core.data import Model
from core.edits.data import with_positive, with_reversed
from core.edits.point import with_threshold
from core.metrics.confusion import Confusion, Costs
from core.report.curve_sheets import models_sheet, point_sheet
from tests.analysis.projects import (
    class_probabilities,
    curve_of,
    folds_of,
    miss_costs,
    probabilities,
    project_of,
)
from tests.curves.samples import NEGATIVES, POSITIVES

TRUTH, SCORES = np.repeat([1, 0], 10), np.array(POSITIVES + NEGATIVES)


def only(project):
    (one,) = assessments(project)
    return one


def _with_model(project, model):
    return replace(project, predictions=project.predictions.with_models([model]))


def test_s08_in_a_sentence_with_its_bound():
    project = project_of(TRUTH, {"model": SCORES}, "fpr<=0.1")
    assert sentences.point_sentence(Field(project)) == (
        "With at most 10% false positives, model at threshold 0.54 "
        'finds 50% of "1" with 10% false positives.'
    )
    assert only(project).tally["accuracy"].number == 0.7
    check = cap_check(only(project))
    assert (check.bound, check.holds) == (approx(stats.beta.ppf(0.95, 2, 9)), False)
    assert check.sentence.endswith("A safe threshold for 10% needs 29 negatives; there are 10.")


def test_a_model_with_labels_only_gets_its_bound_too():
    check = cap_check(only(project_of(TRUTH, {"model": SCORES >= 0.54}, "fpr<=0.1")))
    assert (check.bound, check.safe_threshold) == (approx(stats.beta.ppf(0.95, 2, 9)), None)


@pytest.mark.parametrize(
    ("output", "rule", "reason"),
    [
        (np.where(TRUTH, 0.2, 0.8), "precision>=0.9", "No threshold reaches 90% precision."),
        (SCORES, "safe-fpr<=0", "No number of negatives can show an FPR of 0."),
        (SCORES > 0.5, "fpr<=0.1", "It has no scores to move."),
    ],
)
def test_a_rule_that_cannot_be_met_says_so(output, rule, reason):
    field = Field(project_of(TRUTH, {"model": output}, rule))
    assert sentences.point_sentence(field) == f"model cannot meet this rule. {reason}"


@pytest.mark.parametrize(
    ("predicted", "threshold"),
    [(SCORES >= 0.5, 0.5), (SCORES > 0.35, 0.36), (np.arange(20) % 2, None)],
)
def test_the_start_is_the_files_own_predicted_column(predicted, threshold):
    model = Model("model", {1: SCORES}, predicted.astype(np.int16))
    one = only(_with_model(project_of(TRUTH, {}), model))
    assert one.point.threshold == threshold
    assert np.array_equal(one.confusion.counts, metrics.confusion_matrix(TRUTH, predicted))


def test_each_edit_gives_what_a_fresh_project_gives():
    project = project_of(TRUTH, {"model": SCORES}, "cost")
    for edit in [
        lambda p: replace(p, costs=miss_costs(5)),
        lambda p: replace(p, prevalence=0.01),
        lambda p: replace(p, beta=0.5),
        lambda p: with_positive(p, "0"),
        lambda p: with_reversed(p, "model"),
        lambda p: with_threshold(p, "model", 0.4),
    ]:
        before = dict(only(project).tally)
        project = edit(project)
        model = project.predictions.models[0]
        fresh = _with_model(project, Model(model.name, model.scores, reversed=model.reversed))
        assert dict(only(project).tally) == dict(only(fresh).tally) != before


def test_f07_a_backwards_model_is_pointed_out_and_can_be_flipped():
    project = project_of([1, 1, 1, 0, 0, 0], {"model": [0.1, 0.2, 0.6, 0.5, 0.7, 0.8]})
    assert "AUC 0.111, worse than chance" in doubts.warnings(Field(project))[0]
    assert doubts.backwards(Field(project)) == ["model"]
    assert only(with_reversed(project, "model")).curve.auc == approx(8 / 9)


def _folded(rows=200, folds=5, at="youden"):
    random = np.random.default_rng(0)
    truth, codes = np.arange(rows) % 2, random.permutation(rows) % folds
    scores = probabilities(random, truth)
    return truth, scores, codes, project_of(truth, {"model": scores}, at, folds_of(codes))


@pytest.mark.parametrize("rule", ["youden", "eer", "fpr<=0.1", "safe-fpr<=0.2", "cost", "f1"])
def test_each_folds_threshold_is_chosen_on_the_other_folds(rule):
    truth, scores, codes, project = _folded(at=rule)
    expected = np.zeros_like(truth)
    for fold in range(5):
        rest = curve_of(*(scores[(codes != fold) & (truth == label)] for label in (1, 0)))
        threshold = choose_threshold(rest, project.rule, Stakes())
        expected[codes == fold] = scores[codes == fold] >= threshold
    assert np.array_equal(held_out_decisions(only(project)), expected)
    counts = held_out_tally(only(project)).confusion.counts
    assert np.array_equal(counts, metrics.confusion_matrix(truth, expected))


def test_a_threshold_that_reads_no_truth_needs_no_holding_out():
    assert held_out_tally(only(_folded(at="0.3")[3])) is None


@pytest.mark.parametrize("per_repeat", [1, 2])
def test_a_held_out_case_has_no_say_through_its_other_rows(per_repeat):
    cases = np.array([0, 1, 2, 3, 4, 5, 0, 1, 2, 4, 3, 5])
    scores = np.array([1.0, 7, 2, 8, 3, 9])[cases]
    folds = folds_of(np.arange(12) // (2 if per_repeat == 1 else 3), per_repeat)
    project = project_of(cases % 2, {"model": scores}, "youden", folds, cases)
    # The lowest positive is missed whenever it is held out, since the others score higher.
    assert not held_out_decisions(only(project))[cases == 1].any()


def test_fold_values_and_curves_leave_out_a_fold_of_one_class():
    truth, scores, codes, _ = _folded()
    codes[np.flatnonzero(truth)[:3]] = 5
    project = project_of(truth, {"model": scores}, folds=folds_of(codes))
    expected = [metrics.roc_auc_score(truth[codes == f], scores[codes == f]) for f in range(5)]
    assert fold_values("auc", only(project)) == approx([*expected, np.nan], nan_ok=True)
    each, mean = fold_curves(only(project))
    assert len(each) == 5
    assert np.trapezoid(mean, FPR_GRID) == approx(np.mean(expected), abs=0.002)
    assert "Only one class occurs in 1 fold (6)" in doubts.warnings(Field(project))[0]


@pytest.mark.parametrize("rows", [100, 300_000])
def test_the_band_holds_the_curve(rows):
    one = only(_folded(rows)[3])
    low, high = band(one)
    heights = one.curve.steps.tpr_at(FPR_GRID)
    assert np.mean((low <= heights + 1e-9) & (heights <= high + 1e-9)) > 0.98
    assert (high - low).max() > 0


def test_x01_pooled_leave_one_out_auc_is_never_called_the_auc():
    truth = np.repeat([1, 0], [4, 6])
    field = Field(project_of(truth, {"prior": (4 - truth) / 9}, folds=folds_of(range(10))))
    assert [h for h in models_sheet(field).headers if "AUC" in h] == ["Pooled AUC (biased)"]
    (warning,) = doubts.warnings(field)
    assert "leave-one-out" in warning
    assert doubts.backwards(field) == []


def _many(rows=300, at="start", **choices):
    random = np.random.default_rng(0)
    truth = random.choice(4, rows, p=[0.4, 0.3, 0.2, 0.1])
    shares = class_probabilities(random, truth)
    return truth, shares, project_of(truth, {"model": shares}, at, positives=("2",), **choices)


def test_areas_of_many_classes_match_scikit_learn():
    truth, shares, project = _many()
    areas = Areas(only(project))
    for average in ("macro", "weighted"):
        expected = metrics.roc_auc_score(truth, shares, multi_class="ovr", average=average)
        assert areas.value("auc", average == "weighted").number == approx(expected)
    assert areas.value("log_loss").number == approx(metrics.log_loss(truth, shares))
    assert areas.value("brier").number == approx(metrics.brier_score_loss(truth, shares))
    part = Areas(only(project), np.arange(50, 200)).value("log_loss").number
    assert part == approx(metrics.log_loss(truth[50:200], shares[50:200]))
    sheet = models_sheet(Field(project))
    assert sheet.headers[1:4] == ["Macro AUC", "Weighted AUC", 'AUC of "2"']
    assert sheet.rows[0][3].number == approx(metrics.roc_auc_score(truth == 2, shares[:, 2]))


def test_least_expected_cost_among_many_classes():
    costs = np.random.default_rng(1).uniform(0, 9, (4, 4)) * (1 - np.eye(4))
    truth, shares, project = _many(at="cost", costs=Costs(tuple("0123"), costs))
    expected = metrics.confusion_matrix(truth, (shares @ costs).argmin(axis=1))
    assert np.array_equal(only(project).confusion.counts, expected)


@pytest.mark.parametrize("threshold", [-1, 0.1, 0.3, 0.5, 2])
@pytest.mark.parametrize("reverse", [False, True])
def test_one_class_at_a_threshold_leaves_the_others_their_best(threshold, reverse):
    truth, shares, _ = _many()
    shares, sign = shares.round(1), -1 if reverse else 1
    model = Model("model", dict(enumerate(sign * shares.T)), reversed=reverse)
    project = project_of(truth, {}, str(sign * threshold), positives=("2",))
    one = only(_with_model(project, model))
    expected = np.where(shares[:, 2] >= threshold, 2, (shares - [0, 0, 9, 0]).argmax(axis=1))
    assert np.array_equal(one.decisions, expected)
    assert np.array_equal(one.confusion.counts, Confusion.of(one.labels, truth, expected).counts)


@pytest.mark.parametrize("rule", ["start", "cost", "fpr<=0.1"])
@pytest.mark.parametrize("classes", [2, 4])
def test_after_the_first_a_drag_frame_makes_no_array_of_the_rows(rule, classes):
    rows, random = 100_000, np.random.default_rng(0)
    truth = np.arange(rows) % classes
    outputs = {name: class_probabilities(random, truth) for name in "ab"} | {"labels": truth[::-1]}
    project = project_of(truth, outputs, rule, folds_of(np.arange(rows) % 7), positives=("1",))

    def frame(threshold):
        field = Field(with_threshold(project, "a", threshold))
        sentences.point_sentence(field)
        doubts.warnings(field)
        point_sheet(field.focus.two_class_tally)
        models_sheet(field)

    frame(0.3)
    tracemalloc.start()
    try:
        frame(0.4)
        assert tracemalloc.get_traced_memory()[1] < rows
    finally:
        tracemalloc.stop()
