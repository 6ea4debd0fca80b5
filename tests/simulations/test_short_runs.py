"""Short runs of the simulations. They catch a gross fault; the full run gives the figures."""

import pytest

from tests.simulations import intervals, thresholds, verdicts
from tests.simulations.rates import rates, slack


@pytest.mark.parametrize("rows", [30, 300])
def test_the_safe_threshold_keeps_its_cap_and_the_plain_pick_does_not(rows):
    found = rates(thresholds.broken_caps, 600, rows)
    assert found["safe threshold over the cap"] <= 0.05 + slack(0.05, 600)
    assert found["plain pick over the cap"] > 0.35


@pytest.mark.parametrize(
    ("trial", "trials", "size"),
    [(intervals.point, 500, 300), (intervals.areas, 60, 80), (intervals.leads, 40, 100)],
)
def test_95_percent_intervals_cover(trial, trials, size):
    for name, rate in rates(trial, trials, size, size).items():
        assert abs(rate - 0.95) <= slack(0.95, trials), name


def test_equal_models_are_seldom_called_different_on_cases():
    assert max(rates(verdicts.cases, 40, 40).values()) <= 0.05 + slack(0.05, 40)


@pytest.mark.parametrize("folds", [0, 10])
def test_the_luck_of_a_rules_thresholds_proves_no_lead_and_hides_no_real_one(folds):
    found = rates(verdicts.chosen_thresholds, 20, "fpr<=0.01", folds)
    assert max(found.values()) <= 0.05 + slack(0.05, 20)
    assert rates(verdicts.chosen_thresholds, 4, "fpr<=0.1", folds, 2.3)["recall"] == 1


@pytest.mark.parametrize("models", [2, 5])
def test_equal_models_are_seldom_called_different_across_data_sets(models):
    assert max(rates(verdicts.datasets, 400, 15, models).values()) <= 0.05 + slack(0.05, 400)


@pytest.mark.parametrize("scheme", ["10-fold", "10 x 3-fold", "30 x 70/30"])
def test_equal_learners_are_seldom_called_different_on_splits(scheme):
    found = rates(verdicts.splits, 100, scheme, "nearest centroid")
    assert max(found["better"], found["lead"]) <= 0.05 + slack(0.05, 100)
    assert scheme == "10-fold" or found["Wilcoxon alone"] > 0.4


@pytest.mark.parametrize("scheme", ["50-fold", "10 x 10-fold", "leave-one-out"])
def test_equal_stumps_fool_the_deciding_test_but_not_the_verdict(scheme):
    found = rates(verdicts.splits, 200 if scheme != "leave-one-out" else 30, scheme, "stump")
    assert max(found["better"], found["lead"]) <= 0.05 + slack(0.05, 200)
    assert found["deciding test alone"] > 0.12


def test_equal_models_are_seldom_called_different_on_classes_of_two_rows():
    assert max(rates(verdicts.many_classes, 200, 2).values()) <= 0.05 + slack(0.05, 200)
