"""DeLong's paired variance and the paired bootstrap."""

import numpy as np
import pytest
from pytest import approx

from core.curves import delong
from core.curves.curve import Curve
from core.curves.paired_draws import PairedDraws, error_tiers, score_tiers
from core.data import Score
from tests.analysis.projects import probabilities


def _delong_variance(truth, first, second):
    placed = [delong.placements(score, truth) for score in (first, second)]
    pair = np.array([0]), np.array([1])
    return sum(delong.difference_variances(placed, side, *pair)[0] for side in (truth, ~truth))


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("levels", [3, 20, 10**9])
def test_delongs_variance_matches_its_definition(levels, lower):
    random = np.random.default_rng(levels)
    truth = np.arange(60) < 25
    a, b = random.integers(levels, size=(2, 60)) + 0.0
    wins = [np.sign(np.subtract.outer(own[truth], own[~truth])) / 2 for own in (a, b)]
    gaps = wins[0] - wins[1]
    expected = sum(side.var(ddof=1) / len(side) for side in (gaps.mean(0), gaps.mean(1)))
    second = Score(-b, lower_is_positive=True) if lower else Score(b)
    assert _delong_variance(truth, Score(a), second) == approx(expected)


def test_models_that_differ_by_one_swap_keep_their_tiny_variance():
    size = 300_000
    truth, a = np.arange(2 * size) % 2 == 1, np.arange(2.0 * size)
    b = a.copy()
    b[[0, 1]] = b[[1, 0]]
    assert _delong_variance(truth, Score(a), Score(b)) == approx(2 / size**4, rel=1e-6, abs=0)
    assert _delong_variance(truth, Score(a), Score(a + 1)) == 0


@pytest.mark.parametrize("rows", [400, 150_000])
def test_the_paired_bootstrap_has_delongs_spread(rows):
    random = np.random.default_rng(0)
    truth, shared = random.random(rows) < 0.2, random.normal(size=rows)
    scores = [Score(probabilities(random, truth, shared=shared)) for _ in range(2)]
    models = [(Curve.of(score, truth), score, truth) for score in scores]
    tiers = [score_tiers(*model) for model in models]
    draws = PairedDraws(truth.astype(int), [score.values for score in scores], tiers)
    expected = approx(_delong_variance(truth, *scores) ** 0.5, rel=0.08)
    first, second = (draws.steps(curve, score, truth[draws.rows]) for curve, score, _ in models)
    assert (first.auc() - second.auc()).std() == expected
    assert first.tp[:, 0] == approx(truth.sum(), rel=1e-4)
    a, b = (delong.influence(c, s.values[draws.rows], truth[draws.rows]) for c, s, _ in models)
    assert draws.swings(a - b).std() == expected


def test_a_few_errors_in_a_large_file_are_all_resampled():
    truth = np.arange(400_000) % 2
    given = truth.copy()
    given[:60:2] = 1
    draws = PairedDraws(truth, [given], [error_tiers(truth, given)])
    cells = 2 * truth + given
    used, changes = draws.changes(cells[draws.rows], np.bincount(cells))
    assert used.tolist() == [0, 1, 3]
    assert changes[1].mean() == approx(0, abs=0.6)
    assert changes[1].std() == approx(30**0.5, rel=0.08)
