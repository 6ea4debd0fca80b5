"""Tests against scipy and enumeration, and what must not move a verdict."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from core.comparison import paired, words
from core.comparison.methods import methods_paragraph
from core.comparison.ranks import holm
from core.comparison.settings import Test
from core.data import Design
from tests.comparison.tables import C1, C2, pair_of, verdict

DESIGNS = st.sampled_from([Design.FOLDS, Design.REPEATED, Design.DATASETS])


@st.composite
def error_tables(draw):
    """Error rates in percent, with many ties and often a real difference."""
    blocks, models = draw(st.integers(2, 14)), draw(st.integers(2, 5))
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    unit = draw(st.sampled_from([1, 0.1, 0.001]))
    steps = random.integers(0, 6, (models, blocks)) + random.integers(0, 8, (models, 1))
    return dict(zip("ABCDE", steps * unit + draw(st.sampled_from([0, 0, 17])), strict=False))


def _findings(found):
    """All that a verdict says, apart from its units and the order of its models."""
    said = {"order": [found.models[m] for m in found.order], "bars": found.bars}
    numbers = {}
    for pair in found.pairs:
        names = frozenset((pair.a, pair.b))
        said[names] = pair.level, pair.better, pair.favoured(), pair.identical
        numbers |= {(names, test): pair.p_adjusted(test) for test in found.outcomes}
    if found.friedman:
        numbers["friedman"] = found.friedman.p
    return said, numbers


@given(error_tables(), DESIGNS, st.randoms(use_true_random=True))
def test_a_verdict_does_not_move_with_order_units_or_direction(errors, design, random):
    said, numbers = _findings(verdict(errors, design, higher=False))
    rows = random.sample(range(len(errors["A"])), len(errors["A"]))
    variants = [
        ({name: own[rows] for name, own in errors.items()}, False),
        ({name: errors[name] for name in random.sample(list(errors), len(errors))}, False),
        ({name: own / 100 for name, own in errors.items()}, False),
        ({name: 100 - own for name, own in errors.items()}, True),
        ({name: 1 - own / 100 for name, own in errors.items()}, True),
    ]
    for columns, higher in variants:
        assert _findings(verdict(columns, design, higher)) == (said, approx(numbers))


@given(st.lists(st.integers(-4, 4), min_size=2, max_size=11))
def test_the_exact_wilcoxon_p_agrees_with_enumeration(differences):
    kept = np.array([each for each in differences if each])
    ranks = stats.rankdata(abs(kept))
    sums = np.array(list(product([-1, 1], repeat=len(kept)))) @ ranks
    expected = np.mean(abs(sums) >= abs(np.sign(kept) @ ranks))
    assert pair_of(differences).p(Test.WILCOXON) == approx(expected)


@settings(max_examples=50)
@given(error_tables())
def test_bars_are_the_longest_runs_with_no_pair_that_differs(errors):
    found = verdict(errors, Design.DATASETS, alpha=0.2)
    runs = [
        (start, end)
        for start, end in combinations(range(len(errors)), 2)
        if not any(
            found.pair(*two).better for two in combinations(found.by_rank[start : end + 1], 2)
        )
    ]
    longest = [(a, b) for a, b in runs if sum(c <= a and b <= d for c, d in runs) == 1]
    assert found.bars == longest


@given(error_tables(), DESIGNS, st.data())
def test_the_words_are_always_whole_and_never_claim_equality(errors, design, data):
    control = data.draw(st.sampled_from([None, "B"]))
    test = data.draw(st.sampled_from(verdict(errors, design, control=control).deciders))
    found = verdict(errors, design, test=test, control=control)
    texts = [words.headline(found), words.why_this_test(found), methods_paragraph(found)]
    for pair in found.pairs:
        texts += [words.pair_sentence(pair), words.disagreement(pair), words.chances_sentence(pair)]
        texts += [words.test_details(pair, each) for each in found.outcomes]
    assert ("Not enough evidence" in texts[0] or "Suggestive" in texts[0]) or found.proven.any()
    for flaw in ("nan", "None", "inf", " equal.", " .", "  ", "e-1"):
        assert not [text for text in texts if flaw in text.partition("p = ")[0]]


@pytest.mark.parametrize(("blocks", "method"), [(40, "exact"), (300, "exact"), (800, "approx")])
def test_tests_of_a_pair_match_scipy(blocks, method):
    a, b = np.random.default_rng(blocks).normal([[0.1], [0]], size=(2, blocks))
    pair = pair_of(a, b)
    assert pair.p(Test.WILCOXON) == approx(stats.wilcoxon(a, b, method=method).pvalue)
    assert pair.p(Test.PAIRED_T) == approx(stats.ttest_rel(a, b).pvalue)
    assert pair.p(Test.SIGN) == approx(stats.binomtest(int((a > b).sum()), blocks).pvalue)
    assert pair.effect == approx((a - b).mean() / (a - b).std(ddof=1))


def test_wilcoxon_is_exact_for_100_tied_pairs_and_then_normal():
    differences = np.random.default_rng(0).choice([-2, -1, 1, 2, 3], 101)
    assert pair_of(differences[:100]).figures(Test.WILCOXON)["exact"]
    assert pair_of(differences).p(Test.WILCOXON) == approx(stats.wilcoxon(differences).pvalue)


def test_friedman_and_iman_davenport_match_scipy_and_the_formula():
    values = np.random.default_rng(1).integers(0, 5, (4, 12)) + np.arange(4)[:, None]
    found = verdict(dict(zip("ABCD", values, strict=True)), Design.DATASETS).friedman
    chi2, p = stats.friedmanchisquare(*values)
    f = 11 * chi2 / (12 * 3 - chi2)
    assert (found.statistic, found.p) == approx((chi2, p))
    assert (found.f, found.f_p) == approx((f, stats.f.sf(f, 3, 33)))


@pytest.mark.parametrize("models", [3, 10, 40, 500])
def test_the_studentised_range_matches_scipy(models):
    q = np.array([0, 1, 3.3, 5, 7])
    assert paired.range_tail(q, models) == approx(stats.studentized_range.sf(q, models, np.inf))
    critical = paired.range_quantile(0.05, models)
    assert stats.studentized_range.sf(critical, models, np.inf) == approx(0.05)


def test_an_even_split_of_millions_has_scipys_p():
    expected = stats.binomtest(2_001_000, 4_000_000).pvalue
    assert paired.binomial_p(np.array([2_001_000]), np.array([1_999_000])) == approx(expected)


def test_holm_steps_down_and_counts_a_test_that_could_not_be_made():
    found = holm(np.array([0.04, 0.01, np.nan, 0.011]))
    assert found == approx([0.08, 0.04, np.nan, 0.04], nan_ok=True)


def test_the_bayesian_chances_are_areas_of_the_corrected_t():
    posterior = stats.t(9, -4.5, 4.5 / 2.106776279398344)
    below, within = posterior.cdf(-1), posterior.cdf(1) - posterior.cdf(-1)
    assert pair_of(C1, C2, higher=False).chances == approx((below, within, 1 - below - within))
    as_fractions = pair_of(1 - np.divide(C1, 100), 1 - np.divide(C2, 100))
    assert as_fractions.chances == approx((below, within, 1 - below - within))
    assert pair_of(C1, C2, negligible=0).chances[1] == approx(0)


@pytest.mark.parametrize("test", [Test.WILCOXON, Test.SIGN])
def test_a_typical_differences_interval_holds_just_the_shifts_that_are_not_rejected(test):
    differences = np.random.default_rng(0).normal(1, size=15)
    _, (low, high) = pair_of(differences, design=Design.DATASETS, test=test).size
    shifts = [low - 1e-6, low + 1e-6, high - 1e-6, high + 1e-6]
    rejected = [pair_of(differences - shift).p(test) <= 0.05 for shift in shifts]
    assert rejected == [True, False, False, True]


def test_many_level_blocks_do_not_make_a_proven_difference_zero():
    pair = pair_of([0] * 40 + list(range(1, 9)), design=Design.DATASETS)
    assert (pair.better, pair.size[0], pair.record) == ("A", 4.5, (8, 40, 0))
    assert "typically by 4.5 where they differ" in words.pair_sentence(pair)


def test_float_noise_near_zero_is_no_difference():
    assert pair_of([1 - (0.3 + 0.6 + 0.1), 0.2], [0, 0.2]).identical
