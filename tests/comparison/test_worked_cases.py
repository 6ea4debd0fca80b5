"""Results that are known from the lectures and from other tools' faults."""

import numpy as np
import pytest
from pytest import approx

from core.comparison.paired import binomial_p
from core.comparison.settings import Test
from core.comparison.verdict import Level
from core.comparison.wilcoxon import critical_values, exact_p
from core.data import Design
from tests.comparison.tables import C1, C2, pair_of, verdict

ACCURACIES = (
    [0.9, 0.85, 0.93, 0.94, 0.87, 0.89, 0.88, 0.91, 0.83, 0.86],
    [0.83, 0.86, 0.88, 0.84, 0.77, 0.82, 0.9, 0.92, 0.81, 0.78],
)
# The two columns, then n, W+, W- and p.
WILCOXON = {
    "S09": (C1, C2, (10, 6.5, 48.5, 0.033203125)),
    "S10": (*ACCURACIES, (10, 48.5, 6.5, 0.033203125)),
    "S10 error / 100": (np.divide(C1, 100), np.divide(C2, 100), (10, 6.5, 48.5, 0.033203125)),
    "S13": ([1, 2, 3, 4, 5, 6, 7, -8, 9, 10], None, (10, 47, 8, 0.048828125)),
    "F02": ([-1, 1, 1, 2, 2, 2, 2], None, (7, 26, 2, 0.0625)),
    "F03": ([0, 0, 0, 0, 0, 0, 1, 2, 3, 4, -5, 6, 7, 8], None, (8, 31, 5, 0.078125)),
    "F03 identical": ([0.9] * 20, [0.9] * 20, (0, 0, 0, 1)),
    "F04": (range(1, 55), None, (54, 1485, 0, 1.1102230246251565e-16)),
    "F04 signs swapped": (range(-54, 0), None, (54, 0, 1485, 1.1102230246251565e-16)),
}


@pytest.mark.parametrize(("a", "b", "expected"), WILCOXON.values(), ids=WILCOXON)
def test_wilcoxon(a, b, expected):
    pair = pair_of(a, b)
    figures = pair.figures(Test.WILCOXON)
    found = figures["n"], figures["w_plus"], figures["w_minus"], pair.p(Test.WILCOXON)
    assert found == approx(expected, rel=1e-12, abs=0)


def test_s09_the_lectures_pair_is_suggestive_unless_wilcoxon_decides():
    pair = pair_of(C1, C2, higher=False)
    assert pair.verdict.means.tolist() == approx([11.4, 15.9])
    assert pair.figures(Test.WILCOXON)["p_normal"] == approx(0.031865021445197136)
    assert (pair.level, pair.better, pair.favoured()) == (Level.SUGGESTIVE, None, "A")
    assert pair_of(C1, C2, higher=False, test=Test.WILCOXON).better == "A"


@pytest.mark.parametrize(
    ("a", "b", "test", "expected"),
    [
        (C1, C2, Test.CORRECTED_T, (-2.106776279398, 0.064405991071, -9.331888099, 0.331888099)),
        (C1, C2, Test.PAIRED_T, (-3.061074966182, 0.013548053154, -7.825533463, -1.174466537)),
        (
            [2, -1, 3, 1, 4, 0, 2, 3, -1, 2],
            None,
            Test.CORRECTED_T,
            (1.902541028061, 0.089523573440, -0.283528289, 3.283528289),
        ),
    ],
    ids=["S11 corrected", "S11 plain", "F06"],
)
def test_t_tests(a, b, test, expected):
    pair = pair_of(a, b)
    assert pair.figures(test)["df"] == 9
    assert (pair.figures(test)["t"], pair.p(test), *pair.interval(test)) == approx(expected)


# The lower critical values from n = 1 to 15, where there is one.
LOWER_BOUNDS = {
    0.1: [0, 2, 3, 5, 8, 10, 13, 17, 21, 25, 30],
    0.05: [0, 2, 3, 5, 8, 10, 13, 17, 21, 25],
    0.02: [0, 1, 3, 5, 7, 9, 12, 15, 19],
    0.01: [0, 1, 3, 5, 7, 9, 12, 15],
}


@pytest.mark.parametrize(("alpha", "bounds"), LOWER_BOUNDS.items())
def test_s12_the_table_of_critical_values(alpha, bounds):
    first = 16 - len(bounds)
    expected = [(low, n * (n + 1) // 2 - low) for n, low in enumerate(bounds, first)]
    assert [critical_values(n, alpha) for n in range(1, first)] == [None] * (first - 1)
    assert [critical_values(n, alpha) for n in range(first, 16)] == expected


def test_s13_a_w_on_the_critical_value_rejects():
    assert pair_of(WILCOXON["S13"][0], design=Design.DATASETS).better == "A"


def test_f03_pratts_ranks_would_give_another_p():
    assert exact_p(np.arange(7.0, 15), 11) == 0.046875


def test_f18_no_bar_covers_a_pair_that_differs():
    columns = {
        "A": [81, 82, 83, 84, 85, 86, 72, 73],
        "B": [80, 81, 82, 83, 84, 85, 71, 72],
        "C": [78, 79, 80, 81, 82, 83, 90, 92],
    }
    found = verdict(columns, Design.DATASETS)
    assert found.mean_ranks.tolist() == [1.25, 2.25, 2.5]
    assert (found.friedman.statistic, found.friedman.p) == approx((7, 0.0301973834223185))
    assert [pair.p_adjusted() for pair in found.pairs] == [0.0234375, 1, 1]
    assert found.bars == [(1, 2)]


@pytest.mark.parametrize(("c", "nemenyi"), [(70, 0.06525980383058527), (85, 2.3064402435379883e-5)])
def test_x02_a_third_model_moves_nemenyi_but_not_the_verdict(c, nemenyi):
    pair = verdict({"A": [90] * 10, "B": [80] * 10, "C": [c] * 10}, Design.DATASETS).pairs[0]
    assert pair.p(Test.NEMENYI) == approx(nemenyi)
    assert (pair.p(Test.WILCOXON), pair.better) == (0.001953125, "A")


def test_x05_mcnemars_edges():
    assert binomial_p(np.array([0, 3, 1]), np.array([0, 3, 9])) == approx([1, 1, 0.021484375])
