"""Which test decides, and what is said."""

import numpy as np
import pytest
from pytest import approx

from core.comparison import words
from core.comparison.methods import methods_paragraph
from core.comparison.settings import Settings, Test
from core.data import Design
from core.errors import InputError
from tests.comparison.tables import C1, C2, pair_of, verdict

NAN = float("nan")
_WOBBLE = np.random.default_rng(0).normal(0, 0.3, (4, 12))


def _spaced(*means):
    return {
        name: mean + _WOBBLE[place]
        for place, (name, mean) in enumerate(zip("ABCD", means, strict=False))
    }


@pytest.mark.parametrize(
    ("design", "deciding", "valid"),
    [
        (Design.FOLDS, "corrected_t", ["corrected_t", "wilcoxon", "sign", "paired_t"]),
        (Design.REPEATED, "corrected_t", ["corrected_t"]),
        (Design.DATASETS, "wilcoxon", ["wilcoxon", "sign"]),
    ],
)
def test_the_design_picks_the_test(design, deciding, valid):
    found = verdict({"A": C1, "B": C2}, design)
    assert found.deciding == deciding
    assert [test for test in found.outcomes if found.valid(test)] == valid


def test_the_lectures_pair_in_words():
    found = verdict({"C1": C1, "C2": C2}, higher=False, metric="error")
    assert words.headline(found) == (
        "Suggestive, not proven: C1 leads C2 by 4.5 in error (95% interval -0.332 to 9.33). "
        "Wilcoxon's test rejects (p = 0.0332), the corrected t-test does not (p = 0.0644)."
    )
    (pair,) = found.pairs
    details = "W+ = 6.5, W− = 48.5, n = 10; critical 8 and 47; exact"
    assert words.test_details(pair, Test.WILCOXON) == details
    assert words.test_conclusion(pair, Test.WILCOXON) == "Rejects, for C1"
    assert "only by taking the folds as independent" in words.disagreement(pair)
    methods = methods_paragraph(found)
    assert "Nadeau and Bengio" in methods
    assert "test to training size was 0.111" in methods


def test_on_repeats_an_uncorrected_test_is_not_valid_and_suggests_nothing():
    pair = pair_of(C1, C2, design=Design.REPEATED)
    assert pair.level == "not enough evidence"
    assert words.test_conclusion(pair, Test.WILCOXON) == words.NOT_VALID
    assert words.disagreement(pair) == ""
    assert "taken as 1/9" in pair.verdict.notes[0]
    with pytest.raises(InputError, match="cannot decide"):
        pair_of(C1, C2, design=Design.REPEATED, test=Test.WILCOXON)


@pytest.mark.parametrize(
    ("means", "control", "start", "end"),
    [
        ((9, 6, 3), None, "A is better than both other models. It leads B by", ""),
        ((9, 9, 3), None, "A is better than C. Not enough evidence that A is better than B", ""),
        ((9, 6, 3), "B", "A is better than B, by", "B is better than C."),
        ((9, 6, 3), "C", "A and B are better than C. A leads it by", ""),
        ((9, 6, 3), "A", "A is better than both other models.", ""),
        ((5, 5, 5), None, "Not enough evidence that", "adjusted p = 1."),
    ],
)
def test_headlines_for_three_models(means, control, start, end):
    found = verdict(_spaced(*means), control=control)
    assert len(found.pairs) == (2 if control else 3)
    assert words.headline(found).startswith(start)
    assert words.headline(found).endswith(end)


def test_a_headline_names_the_pair_that_differs_where_the_leader_is_not_in_it():
    columns = _spaced(9, 8, 6)
    columns["A"] += np.tile([-7, 7], 6)
    assert words.headline(verdict(columns)).endswith("Among the others, B is better than C.")


def test_across_data_sets_no_pair_counts_until_friedman_rejects():
    columns = {"A": [2] * 10, "B": [1] * 10, "C": [0, 3] * 5}
    found = verdict(columns, Design.DATASETS)
    assert found.rejects(Test.WILCOXON)[0] and not found.proven.any()
    assert "Friedman p = 0.0821" in words.headline(found)
    assert "no single pair counts" in words.disagreement(found.pairs[0])


def test_nemenyi_on_request_speaks_in_mean_ranks():
    found = verdict(_spaced(9, 6, 3), Design.DATASETS, test=Test.NEMENYI)
    assert [pair.better for pair in found.pairs] == ["A", "A", "B"]
    assert "by 1.00 in mean rank (critical difference 0.96)" in words.headline(found)
    with pytest.raises(InputError, match="all pairs of three or more"):
        verdict(_spaced(9, 6), Design.DATASETS, test=Test.NEMENYI)


def test_a_missing_cell_is_stated_and_its_fold_still_counts_towards_k():
    found = verdict({"A": [NAN, *C1[1:], NAN], "B": [*C2, NAN], "C": [NAN] * 11})
    assert (found.blocks, found.models, found.test_over_train) == (9, ("A", "B"), approx(1 / 9))
    assert found.notes[0] == "Left out for having no values: C."
    assert found.notes[1].startswith("Left out 2 folds (1 and 11) with no value for A and B")


def test_identical_models_are_stated():
    headline = words.headline(verdict({"A": C1, "B": C1}))
    assert headline == "Not enough evidence: A and B have the same value on every fold."


def test_a_constant_difference_has_no_t_and_says_so():
    pair = pair_of(np.add(C1, 1) / 100, np.divide(C1, 100))
    assert (pair.p(Test.CORRECTED_T), pair.chances, pair.level) == (None, None, "suggestive")
    assert "no spread" in words.pair_sentence(pair)


def test_too_few_blocks_ever_to_reject_is_stated():
    (note,) = verdict({"A": C1[:5], "B": C2[:5]}, Design.DATASETS).notes
    assert note == "With 5 data sets Wilcoxon's test can never reject at α = 0.05: that takes 6."


def test_a_hundred_rows_taken_as_folds_get_a_warning():
    assert "If they are repeats" in verdict({"A": C1 * 10, "B": C2 * 10}).notes[0]


@pytest.mark.parametrize(
    ("scale", "metric", "negligible"),
    [(0.01, "error", 0.01), (1, "error", 1), (0.1, "Log loss", 0.01), (1000, "", 100)],
)
def test_the_negligible_difference_suits_the_metric(scale, metric, negligible):
    pair = pair_of(np.multiply(C1, scale), np.multiply(C2, scale), metric=metric)
    assert pair.verdict.negligible == negligible


@pytest.mark.parametrize(
    ("columns", "choices", "cause"),
    [
        ({"A": [1], "B": [2]}, {}, "two or more folds .* there is one"),
        ({"A": [1, NAN], "B": [NAN, 2]}, {}, "there are none"),
        ({"A": [NAN], "B": [NAN]}, {}, "no values"),
        ({"A": C1}, {}, "two or more models"),
        ({"A": [1e200, 1], "B": [1, 2]}, {}, "past the limit"),
        ({"A": C1, "B": C2}, {"higher": None}, "higher or lower"),
        ({"A": C1, "B": C2}, {"design": Design.CASES}, "each case's predictions"),
        ({"A": C1, "B": C2}, {"control": "Z"}, 'no model "Z"'),
    ],
)
def test_what_cannot_be_compared_is_refused_with_its_cause(columns, choices, cause):
    with pytest.raises(InputError, match=cause):
        verdict(columns, **choices)


@pytest.mark.parametrize("choice", [{"alpha": 5}, {"test_over_train": 0}, {"negligible": -1}])
def test_settings_out_of_range_are_refused(choice):
    with pytest.raises(InputError):
        Settings(**choice)
