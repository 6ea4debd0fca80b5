"""Hulls, cost ranges, and the points that are drawn."""

import math

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

from core.curves.hull import Hull, outer_hull, reigns
from core.curves.rules import Stakes
from core.curves.traces import Points, histograms, trace
from tests.analysis.projects import curve_of
from tests.curves.samples import every_point, one_class

RATIOS = np.geomspace(0.011, 97, 15)


def test_the_matrices_of_s14_and_s15_break_even_at_one_and_a_half():
    hulls = {"first": Hull.of_point(0.25, 2 / 3), "second": Hull.of_point(0.125, 1 / 3)}
    cautious, bold = reigns(hulls, prevalence=0.2)
    assert (cautious.names, cautious.low, cautious.high) == (("second",), 0, approx(1.5))
    assert (bold.names, bold.low, bold.high) == (("first",), approx(1.5), math.inf)


@given(one_class, one_class)
def test_the_hull_has_the_cheapest_point_at_every_ratio(positives, negatives):
    curve = curve_of(positives, negatives)
    hull = Hull.of(curve)
    _, tp, fp = np.array(every_point(positives, negatives)).T
    whole = Hull(fp / curve.n, tp / curve.p, tp)
    assert hull.costs(RATIOS, 0.3).min(axis=1) == approx(whole.costs(RATIOS, 0.3).min(axis=1))
    assert [curve.rates(at) for at in hull.thresholds] == hull.points


@given(one_class, one_class, one_class, one_class)
def test_whoever_reigns_costs_least(first, second, third, fourth):
    hulls = {"a": Hull.of(curve_of(first, second)), "b": Hull.of(curve_of(third, fourth))}
    found = reigns(hulls, 0.3)
    costs = {name: hull.costs(RATIOS, 0.3).min(axis=1) for name, hull in hulls.items()}
    least = np.minimum(*costs.values())
    for place, ratio in enumerate(RATIOS):
        (reign,) = [each for each in found if each.low <= ratio < each.high]
        for name in reign.names or costs:
            assert costs[name][place] == approx(least[place])
    fpr, tpr = outer_hull(hulls)
    assert (fpr[0], tpr[0], fpr[-1], tpr[-1]) == (0, 0, 1, 1)
    assert Hull(fpr, tpr, fpr).costs(RATIOS, 0.3).min(axis=1) == approx(least)


@pytest.fixture(scope="module")
def large():
    random = np.random.default_rng(0)
    return curve_of(random.normal(1, size=100_000), random.normal(size=200_000))


def test_a_large_curve_is_drawn_from_few_real_points(large):
    drawn = trace(large, Stakes(), Points.fpr, Points.tpr)
    assert len(drawn.x) < 3000
    assert [large.rates(at) for at in drawn.thresholds] == list(zip(drawn.x, drawn.y, strict=True))
    assert max(abs(np.diff(drawn.x)).max(), abs(np.diff(drawn.y)).max()) <= 1 / 700


def test_zooming_in_shows_every_true_step(large):
    fpr, tpr = large.rates(0.5)
    window = (fpr - 3e-4, fpr + 3e-4), (tpr - 3e-4, tpr + 3e-4)
    every = Points.at(large, Stakes(), large.all_levels())
    seen = (abs(every.fpr() - fpr) < 3e-4) & (abs(every.tpr() - tpr) < 3e-4)
    drawn = trace(large, Stakes(), Points.fpr, Points.tpr, window)
    assert seen.sum() > 50
    assert set(every.levels[seen]) <= set(drawn.thresholds)


def test_a_long_tie_does_not_hide_the_scores_beside_it():
    curve = curve_of([0.0] * 50_000 + list(range(1, 40)), [0.0] * 50_000)
    drawn = trace(curve, Stakes(), Points.fpr, Points.tpr, ((0, 1e-3), (0, 1e-3)))
    assert set(drawn.thresholds) == set(curve.all_levels())


@given(one_class, one_class)
def test_any_scores_can_be_drawn(positives, negatives):
    curve = curve_of(positives, negatives)
    for x, y in [
        (Points.tpr, Points.precision),
        (Points.threshold, Points.f1),
        (Points.flagged, Points.lift),
        (Points.fpr_deviate, Points.fnr_deviate),
    ]:
        drawn = trace(curve, Stakes(), x, y)
        assert len(drawn.x) and np.isfinite([drawn.x, drawn.y]).all()
    edges, *shares = histograms(curve)
    assert np.isfinite(edges).all()
    assert [side.sum() for side in shares] == approx([1, 1])
