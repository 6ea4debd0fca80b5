from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from sklearn import metrics

from core.curves import calibration
from core.curves.bootstrap import Bins, logit_interval
from core.curves.curve import Curve
from core.curves.hull import Hull
from core.curves.steps import standardised
from core.data import Score
from tests.analysis.projects import curve_of, probabilities
from tests.curves.samples import NEGATIVES, POSITIVES, every_point, one_class


def test_s07_the_lectures_curve():
    curve = curve_of(POSITIVES, NEGATIVES)
    fp = [0, 0, 0, 1, 1, 1, 1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 8, 9, 9, 10]
    tp = [0, 1, 2, 2, 3, 4, 5, 5, 5, 6, 6, 7, 7, 8, 8, 8, 8, 9, 9, 10, 10]
    assert curve.all_levels().tolist() == [np.inf, *sorted(POSITIVES + NEGATIVES, reverse=True)]
    assert [side.tolist() for side in curve.counts(curve.all_levels())] == [tp, fp]
    assert curve.auc == 0.68
    assert curve.auc_variance == approx(0.016133333333333333)
    assert curve.auc_value().interval == approx((0.4310511385032423, 0.9289488614967578))
    assert curve.steps.average_precision() == approx(0.7357475805927818)
    assert (curve.eer, curve.eer_threshold) == (0.4, 0.505)
    assert Hull.of(curve).eer == approx(0.32857142857142857)


def test_f07_a_backwards_score_is_not_flipped():
    assert curve_of([0.1, 0.2, 0.6], [0.5, 0.7, 0.8]).auc == approx(1 / 9)


def test_f09_tiny_scores_are_not_merged_and_ties_move_together():
    curve = curve_of([3e-10, 2e-10], [2e-10, 1e-10])
    assert (curve.auc, len(curve.all_levels())) == (0.875, 4)


def test_f12_a_constant_score_has_the_prevalence_as_average_precision():
    assert curve_of([0.5], [0.5] * 9).steps.average_precision() == approx(0.1)


def test_f16_eer_lies_on_the_polyline_between_two_points():
    curve = curve_of([0.9, 0.8, 0.3], [0.7, 0.2])
    assert curve.eer == approx(1 / 3)
    assert [curve.rates(at) for at in curve.eer_bracket] == [(0, 2 / 3), (0.5, 2 / 3)]
    assert curve.eer_threshold == 0.7
    assert Hull.of(curve).eer == approx(0.2)


def test_x08_eer_comes_from_the_full_curve():
    curve = curve_of([0.99, 0.98, 0.2, 0.1], [0.9, 0.8, 0.7, 0.6])
    assert (curve.eer, curve.eer_threshold) == (0.5, 0.8)


def test_x03_brier_score_of_one_class():
    assert calibration.brier(curve_of([0.9, 0.8], [])).number == approx(0.025)


@given(one_class, one_class)
def test_auc_and_delongs_variance_match_a_count_of_all_pairs(positives, negatives):
    curve = curve_of(positives, negatives)
    wins = np.array([[(p > n) + (p == n) / 2 for n in negatives] for p in positives])
    assert curve.auc == approx(wins.mean())
    if min(wins.shape) > 1:
        variance = sum(side.var(ddof=1) / len(side) for side in (wins.mean(0), wins.mean(1)))
        assert curve.auc_variance == approx(variance)


@given(one_class, one_class)
def test_eer_and_average_precision_match_a_walk_along_the_curve(positives, negatives):
    curve, p, n = curve_of(positives, negatives), len(positives), len(negatives)
    points = every_point(positives, negatives)
    steps = [(tp - before[1]) * tp / (tp + fp) for before, (_, tp, fp) in pairwise(points)]
    assert curve.steps.average_precision() == approx(sum(steps) / p)
    excess = {at: Fraction(fp, n) + Fraction(tp, p) - 1 for at, tp, fp in points}
    eer = np.interp(0, list(map(float, excess.values())), [fp / n for _, _, fp in points])
    assert (curve.eer, float(curve.steps.eer())) == approx((eer, eer))
    assert abs(excess[curve.eer_threshold]) == min(map(abs, excess.values()))


@given(one_class, one_class)
def test_reading_from_the_other_end_mirrors_everything(positives, negatives):
    curve = curve_of(positives, negatives)
    mirror = curve_of(np.negative(positives), np.negative(negatives), lower_is_positive=True)
    assert (mirror.auc, mirror.eer) == (curve.auc, curve.eer)
    assert mirror.eer_threshold == -curve.eer_threshold
    assert mirror.outcomes(-positives[0]) == curve.outcomes(positives[0])


def _sample(rows, places=16):
    random = np.random.default_rng(rows)
    truth = random.random(rows) < 0.3
    scores = probabilities(random, truth).round(places).clip(0.01, 0.99)
    return truth, scores, curve_of(scores[truth], scores[~truth])


@pytest.mark.parametrize("places", [1, 3, 16])
def test_areas_and_losses_match_scikit_learn(places):
    truth, scores, curve = _sample(3000, places)
    assert curve.auc == approx(metrics.roc_auc_score(truth, scores))
    assert curve.steps.average_precision() == approx(metrics.average_precision_score(truth, scores))
    weighted = metrics.average_precision_score(truth, scores, sample_weight=np.where(truth, 1, 7))
    assert curve.steps.average_precision(7) == approx(weighted)
    partial = standardised(curve.steps.partial_auc(0, 0.13), 0, 0.13)
    assert partial == approx(metrics.roc_auc_score(truth, scores, max_fpr=0.13))
    assert curve.steps.partial_auc(0, 0.13) + curve.steps.partial_auc(0.13, 1) == approx(curve.auc)
    # The same probabilities, given as those of the other class.
    other = curve_of(1 - scores[truth], 1 - scores[~truth], lower_is_positive=True)
    for each in (curve, other):
        assert calibration.brier(each).number == approx(metrics.brier_score_loss(truth, scores))
        assert calibration.curve_log_loss(each).number == approx(metrics.log_loss(truth, scores))


def test_calibration_bins_take_both_ends_and_leave_out_empty_ranges():
    bins = calibration.calibration_bins(curve_of([1.0, 0.9, 0.05], [0.0, 0.95, 0.3]))
    found = [(each.predicted, each.observed.number, each.rows) for each in bins]
    assert found == [approx((0.025, 0.5, 2)), approx((0.3, 0, 1)), approx((0.95, 2 / 3, 3))]


def test_an_infinite_log_loss_is_stated_and_not_clipped():
    loss = calibration.curve_log_loss(curve_of([0.0, 0.9], [0.1]))
    assert loss.number is None
    assert "probability 0 in 1 row" in loss.note


def test_a_few_perfectly_ranked_rows_give_no_certainty():
    curve = curve_of([4, 5, 6], [1, 2, 3])
    assert curve.auc_value().interval == approx((0.025 ** (1 / 3), 1))
    assert logit_interval(curve.eer, Bins.of(curve).resampled().eer()) is None


@pytest.mark.parametrize(("rows", "places"), [(300, 16), (200_000, 16), (200_000, 1)])
def test_the_bootstrap_in_ranges_of_score_has_delongs_spread(rows, places):
    curve = _sample(rows, places)[2]
    aucs = Bins.of(curve).resampled().auc()
    assert aucs.std() == approx(curve.auc_variance**0.5, rel=0.07)
    assert aucs.mean() == approx(curve.auc, abs=aucs.std() / 4)
    assert np.array_equal(aucs, Bins.of(curve).resampled().auc())
    assert Bins.of(curve).resampled(rows_per_case=4).auc().std() == approx(2 * aucs.std(), rel=0.1)


@pytest.mark.parametrize("lower", [False, True])
def test_a_curve_without_some_rows_is_the_curve_of_the_rest(lower):
    random = np.random.default_rng(0)
    values, truth, gone = random.integers(9, size=200) + 0.0, *(random.random((2, 200)) < 0.4)
    whole, part, rest = (
        Curve.of(Score(values[rows], lower), truth[rows]) for rows in (slice(None), gone, ~gone)
    )
    found = whole.without(part)
    assert found.positives.tolist() == rest.positives.tolist()
    assert found.negatives.tolist() == rest.negatives.tolist()
