"""Metrics and intervals against scikit-learn and scipy."""

import math
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn import metrics

from core.metrics.confusion import Confusion
from core.metrics.per_class import class_report
from core.metrics.table import Tally
from core.metrics.value import proportion, upper_bound
from tests.metrics.test_worked_cases import tally


@pytest.mark.parametrize("classes", [2, 3, 7])
@pytest.mark.parametrize("rows", [12, 40, 500])
def test_metrics_match_scikit_learn(classes, rows):
    random = np.random.default_rng(classes + rows)
    truth, guesses = random.integers(classes, size=(2, rows))
    given = np.where(random.random(rows) < 0.5, truth, guesses)
    confusion = Confusion.of(tuple(map(str, range(classes))), truth, given)
    found = Tally(confusion, 1, 1 - np.eye(classes), beta=2)
    options = {"average": "binary" if classes == 2 else "macro", "zero_division": 0}
    with warnings.catch_warnings(action="ignore"):
        expected = {
            "accuracy": metrics.accuracy_score(truth, given),
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, given),
            "kappa": metrics.cohen_kappa_score(truth, given),
            "mcc": metrics.matthews_corrcoef(truth, given),
            "precision": metrics.precision_score(truth, given, **options),
            "recall": metrics.recall_score(truth, given, **options),
            "f1": metrics.f1_score(truth, given, **options),
            "f_beta": metrics.fbeta_score(truth, given, beta=2, **options),
        }
    assert {key: found[key].number for key in expected} == approx(expected)
    for row in class_report(found).averages:
        expected = metrics.precision_recall_fscore_support(
            truth, given, average=row.name, zero_division=0
        )
        assert [row.rates[k].number for k in ("precision", "recall", "f1")] == approx(expected[:3])


@pytest.mark.parametrize(("part", "whole"), [(0, 10), (1, 10), (7, 20), (20, 20), (333, 10_000)])
def test_wilson_and_clopper_pearson_match_scipy(part, whole):
    wilson = stats.binomtest(part, whole).proportion_ci(method="wilson")
    assert proportion(part, whole, "").interval == approx(tuple(wilson))
    exact = stats.binomtest(part, whole, alternative="less").proportion_ci()
    assert upper_bound(part, whole) == approx(exact.high)


def test_a_case_that_recurs_counts_once_in_every_interval():
    counts = np.array([[20, 10], [30, 90]])
    once, thrice = tally(counts), tally(3 * counts, rows_per_case=3)
    for key, value in once.items():
        assert thrice[key].interval == approx(value.interval)


def test_kappas_interval_matches_a_bootstrap():
    counts = np.array([[88, 10, 2], [14, 40, 6], [18, 10, 12]])
    drawn = np.random.default_rng(0).multinomial(200, counts.ravel() / 200, 2000)
    kappas = [tally(each.reshape(3, 3))["kappa"].number for each in drawn]
    low, high = tally(counts)["kappa"].interval
    assert (high - low) / 2 == approx(1.96 * np.std(kappas), rel=0.04)


def test_kappa_claims_no_certainty_from_a_few_perfect_rows():
    assert tally([[3, 0], [0, 3]])["kappa"].interval is None


@pytest.mark.parametrize("counts", [[[20, 10], [30, 90]], [[5, 0], [0, 5]], [[0, 4], [3, 0]]])
def test_with_plain_costs_the_mean_cost_has_the_error_rates_interval(counts):
    found = tally(counts)
    assert found["mean_cost"].interval == approx(found["error_rate"].interval)


@given(
    st.integers(2, 3).flatmap(
        lambda n: st.lists(st.integers(0, 6), min_size=n * n, max_size=n * n)
    ),
    st.sampled_from([None, 0.01, 0.9]),
    st.floats(-5, 5),
)
def test_a_value_is_finite_and_inside_its_interval_or_says_why_not(cells, prevalence, cost):
    size = math.isqrt(len(cells))
    costs = 1 - np.eye(size)
    costs[0, 1] = cost
    for value in tally(np.reshape(cells, (size, size)), costs, prevalence=prevalence).values():
        if value.number is None:
            assert value.note
            continue
        assert math.isfinite(value.number)
        low, high = value.interval or (value.number, value.number)
        assert low - 1e-9 <= value.number <= high + 1e-9
