"""Small matrices whose metrics are known from the lectures and from other tools' faults."""

import numpy as np
import pytest
from pytest import approx

from core.errors import InputError
from core.metrics.confusion import Confusion, Costs, parse_cost, parse_count
from core.metrics.names import METRICS
from core.metrics.per_class import class_report
from core.metrics.table import Tally

KEYS = ("recall", "fpr", "precision", "f1", "accuracy", "kappa")


def tally(counts, costs=None, **more):
    size = len(counts)
    confusion = Confusion(tuple("PNOQRS"[:size]), np.array(counts))
    return Tally(confusion, 0, 1 - np.eye(size) if costs is None else np.array(costs), **more)


BINARY = {
    "S01": ([[99, 0], [1, 0]], (1, 1, 0.99, 0.9949748743718593, 0.99, 0)),
    "S03": ([[63, 37], [28, 72]], (0.63, 0.28, 63 / 91, 0.6596858638743456, 0.675, 0.35)),
    "S04": ([[77, 23], [77, 23]], (0.77, 0.77, 0.5, 0.6062992125984252, 0.5, 0)),
    "S05": ([[24, 76], [88, 12]], (0.24, 0.88, 24 / 112, 0.22641509433962265, 0.18, -0.64)),
    "S06": ([[76, 24], [12, 88]], (0.76, 0.12, 76 / 88, 0.8085106382978723, 0.82, 0.64)),
    "S14": ([[20, 10], [30, 90]], (2 / 3, 0.25, 0.4, 0.5, 0.7333333333333333, 1 / 3)),
    "S15": ([[10, 20], [15, 105]], (1 / 3, 0.125, 0.4, 4 / 11, 0.7666666666666667, 2 / 9)),
    "F13 all wrong": ([[0, 2], [1, 3]], (0, 0.25, 0, 0, 0.5, -0.2857142857142857)),
    "F13 never positive": ([[0, 2], [0, 4]], (0, 0, None, 0, 2 / 3, 0)),
}


@pytest.mark.parametrize(("counts", "expected"), BINARY.values(), ids=BINARY)
def test_two_class_metrics(counts, expected):
    assert tuple(tally(counts)[key].number for key in KEYS) == approx(expected)


def test_s01_accuracy_is_no_better_than_the_baseline():
    assert tally([[99, 0], [1, 0]])["baseline_accuracy"].number == 0.99


def test_s02_a_class_that_is_never_predicted_counts_as_precision_0():
    confusion = Confusion.of(("0", "1", "2"), np.array([0, 1, 2, 2, 0]), np.array([0, 0, 2, 2, 0]))
    report = class_report(Tally(confusion, 0, 1 - np.eye(3)))
    found = {
        row.name: [row.rates[key].number for key in ("precision", "recall", "f1")]
        for row in report.classes + report.averages
    }
    assert found == {
        "0": approx([2 / 3, 1, 0.8]),
        "1": [None, 0, 0],
        "2": [1, 1, 1],
        "macro": approx([5 / 9, 2 / 3, 0.6]),
        "weighted": approx([2 / 3, 0.8, 0.72]),
        "micro": approx([0.8, 0.8, 0.8]),
    }
    assert report.notes == ["Precision is undefined for 1 and counts as 0 in averages."]


def test_s14_s15_costs_and_how_transposing_them_flips_the_winner():
    costs = np.array([[0, 2], [1, 0]])
    matrices = [BINARY["S14"][0], BINARY["S15"][0]]
    assert [tally(counts, costs)["cost"].number for counts in matrices] == [50, 55]
    assert [tally(counts, costs.T)["cost"].number for counts in matrices] == [70, 50]
    assert [tally(counts)["cost"].number for counts in matrices] == [40, 35]


def test_s16_kappa_and_its_chance_matrix():
    found = tally([[88, 10, 2], [14, 40, 6], [18, 10, 12]])
    assert found.confusion.chance() == approx(np.array([[60, 30, 10], [36, 18, 6], [24, 12, 4]]))
    assert found["accuracy"].number == 0.7
    assert found["kappa"].number == approx(0.4915254237288136)
    assert found["kappa"].fraction == approx((58, 118))


def test_f15_a_class_that_is_never_found_shows_recall_0_and_no_accuracy():
    rates = class_report(tally([[48, 0, 0], [0, 48, 0], [2, 2, 0]])).classes[2].rates
    assert (rates["recall"].number, rates["precision"].number) == (0, None)
    assert "accuracy" not in rates


def test_x04_kappa_of_one_class_is_undefined_with_a_reason():
    kappa = tally([[5, 0], [0, 0]])["kappa"]
    assert kappa.number is None
    assert "One class" in kappa.note


def test_a_class_in_neither_column_is_left_out_of_the_averages():
    assert tally([[3, 1, 0], [1, 3, 0], [0, 0, 0]])["recall"].number == 0.75


def test_every_metric_of_an_empty_matrix_is_undefined():
    assert {value.note for value in tally([[0, 0], [0, 0]]).values()} == {"The matrix is empty."}


def test_the_largest_counts_do_not_overflow():
    counts = np.array([[9, 1], [2, 8]])
    small, large = tally(counts), tally(counts * 10**11)
    for key in METRICS.keys() - {"cost"}:
        assert large[key].number == approx(small[key].number)


def test_costs_may_be_fractional_or_negative():
    found = tally([[20, 10], [30, 90]], [[-1.5, 2], [0.25, 0]])
    assert (found["cost"].number, found["mean_cost"].number) == approx((-2.5, -2.5 / 150))


def test_costs_are_matched_by_label_and_default_to_1_an_error():
    costs = Costs(("b", "a"), np.array([[0.0, 7], [3, -1]]))
    assert costs.matrix(["a", "c", "b"]).tolist() == [[-1, 1, 3], [1, 0, 1], [7, 1, 0]]


def test_another_prevalence_follows_bayes_rule():
    found = tally([[80, 20], [10, 90]], [[0, 5], [1, 0]], prevalence=0.01)
    assert found["precision"].number == approx(0.008 / (0.008 + 0.099))
    assert found["npv"].number == approx(0.891 / (0.891 + 0.002))
    assert found["mean_cost"].number == approx(5 * 0.002 + 0.099)
    assert found["recall"].number == 0.8
    assert found.name_of("precision") == "Precision at 1%"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("-3", "negative"), ("2.5", "whole"), ("x", "not a number"), ("", "empty"), ("1e13", "limit")],
)
def test_a_bad_count_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_count(text)


def test_counts_and_costs_as_people_type_them():
    assert [parse_count(text) for text in ("1,000", "1.000", " 7 ")] == [1000, 1000, 7]
    assert [parse_cost(text) for text in ("0,5", "$ 20", "-1")] == [0.5, 20, -1]
