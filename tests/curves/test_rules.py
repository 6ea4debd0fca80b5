import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.curves.rules import Rule, RuleKind, Stakes, choose_threshold, negatives_needed, parse_rule
from core.errors import InputError
from tests.analysis.projects import curve_of
from tests.curves.samples import NEGATIVES, POSITIVES, every_point, one_class

SHARES = st.sampled_from(["0", "0.1", "0.25", "0.3", "0.5", "0.6", "0.7", "0.9", "1"])
COSTS = st.tuples(*[st.sampled_from(["0", "1", "5", "0.1", "0.3", "-1", "-2.5"])] * 4)


def test_s08_fpr_at_most_10_percent():
    curve = curve_of(POSITIVES, NEGATIVES)
    assert choose_threshold(curve, parse_rule("fpr<=0.1"), Stakes()) == 0.54
    assert curve.rates(0.54) == curve.rates(0.5301) == (0.1, 0.5)
    assert curve.rates(0.53) == (0.2, 0.5)
    right = [curve.outcomes(at).tp + curve.outcomes(at).tn for at in (0.7, 0.6, 0.55, 0.54)]
    assert right == [11, 12, 13, 14]


def _judged(kind, share, costs, prevalence, tp, fp, p, n):
    """Whether a point is allowed, and how good it is, in exact fractions."""
    tpr, fpr, positive = Fraction(tp, p), Fraction(fp, n), prevalence or Fraction(p, p + n)
    cells = [positive * tpr, positive * (1 - tpr), (1 - positive) * fpr, (1 - positive) * (1 - fpr)]
    hits, misses, alarms, _ = cells
    cost = sum(cell * price for cell, price in zip(cells, costs, strict=True))
    return {
        RuleKind.FPR: (fpr <= share, (tpr, -fpr)),
        RuleKind.TPR: (tpr >= share, (-fpr, tpr)),
        RuleKind.PRECISION: (tp > 0 and hits / (hits + alarms) >= share, (tpr, -fpr)),
        RuleKind.YOUDEN: (True, tpr - fpr),
        RuleKind.F1: (True, 2 * hits / (2 * hits + misses + alarms)),
        RuleKind.COST: (True, -cost),
        RuleKind.COST_UNDER_FPR: (fpr <= share, -cost),
    }[kind]


@pytest.mark.parametrize(
    "kind", ["fpr<=", "tpr>=", "precision>=", "youden", "f1", "cost", "cost,fpr<="]
)
@given(one_class, one_class, SHARES, COSTS, st.sampled_from([None, "0.01", "0.6"]), st.booleans())
def test_each_rule_agrees_with_brute_force(kind, positives, negatives, share, costs, used, lower):
    kind, sizes = RuleKind(kind), (len(positives), len(negatives))
    exact = Fraction(share), list(map(Fraction, costs)), used and Fraction(used)
    allowed = {}
    for threshold, tp, fp in every_point(positives, negatives):
        is_allowed, worth = _judged(kind, *exact, tp, fp, *sizes)
        if is_allowed:
            allowed[threshold] = worth
    # Of equals, max takes the first, which is the strictest.
    best = max(allowed, key=allowed.get, default=None)
    sign = -1 if lower else 1
    curve = curve_of(np.multiply(sign, positives), np.multiply(sign, negatives), lower)
    stakes = Stakes(*map(float, costs), prevalence=used and float(used))
    found = choose_threshold(curve, Rule(kind, float(share)), stakes)
    assert found == (None if best is None else sign * best)


@given(one_class, one_class, st.sampled_from([0.25, 0.5, 0.7, 0.99]))
def test_the_safe_threshold_is_the_lowest_whose_bound_is_under_the_cap(positives, negatives, cap):
    n = len(negatives)
    bounds = np.append(stats.beta.ppf(0.95, np.arange(n) + 1, n - np.arange(n)), 1)
    safe = [at for at, _, fp in every_point(positives, negatives) if bounds[fp] <= cap]
    rule = Rule(RuleKind.SAFE_FPR, cap)
    found = choose_threshold(curve_of(positives, negatives), rule, Stakes())
    assert found == min(safe, default=None)


def test_a_safe_10_percent_needs_29_negatives():
    rule = parse_rule("safe-fpr<=10%")
    assert negatives_needed(0.1) == 29
    assert choose_threshold(curve_of([99], range(28)), rule, Stakes()) is None
    assert choose_threshold(curve_of([99], range(29)), rule, Stakes()) == 99
    assert choose_threshold(curve_of([99], range(56)), rule, Stakes(rows_per_case=2)) is None


@pytest.mark.parametrize("stakes", [Stakes(fp=1e15), Stakes(fn=1e15)])
def test_a_huge_cost_that_is_never_paid_does_not_drown_the_other(stakes):
    curve = curve_of(range(1000, 2000), range(1000))
    assert choose_threshold(curve, Rule(RuleKind.COST), stakes) == 1000


def test_the_start_is_one_half_for_probabilities_and_else_the_eer():
    assert choose_threshold(curve_of(POSITIVES, NEGATIVES), Rule(), Stakes()) == 0.5
    assert choose_threshold(curve_of([7, 9, 3], [1, 2, 5]), Rule(), Stakes()) == 5


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (" FPR ≤ 10 % ", Rule(RuleKind.FPR, 0.1)),
        ("tpr>=0,9", Rule(RuleKind.TPR, 0.9)),
        ("cost, fpr<=0.2", Rule(RuleKind.COST_UNDER_FPR, 0.2)),
        ("-1e-3", Rule(RuleKind.THRESHOLD, -0.001)),
        ("EER", Rule(RuleKind.EER)),
    ],
)
def test_rules_are_read_as_typed_and_written_back(text, rule):
    assert parse_rule(text) == parse_rule(str(rule)) == rule


@pytest.mark.parametrize("text", ["", "best", "fpr<=", "fpr<=10", "fpr>=0.1", "tpr>=-1", "nan"])
def test_a_bad_rule_is_refused(text):
    with pytest.raises(InputError, match=r"is not a (rule|share)"):
        parse_rule(text)


@given(one_class, one_class, st.booleans())
def test_a_threshold_as_shown_classifies_every_row_the_same(positives, negatives, lower):
    curve = curve_of(positives, negatives, lower)
    for threshold in positives + negatives:
        assert curve.outcomes(float(curve.threshold_text(threshold))) == curve.outcomes(threshold)


def test_stepping_visits_every_point_and_stops_at_the_ends():
    curve = curve_of([3, 2], [2, 1])
    assert [curve.stepped(math.inf, points) for points in range(5)] == [math.inf, 3, 2, 1, 1]
    assert [curve.stepped(1.5, -points) for points in range(4)] == [2, 3, math.inf, math.inf]
