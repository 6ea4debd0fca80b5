"""Only rows that no model was trained on are judged, however the file marks them."""

import numpy as np
import pytest

from core.errors import InputError
from tests.reading.samples import GOOD, ROW, TRUTH, csv, read, score_of, settled
from tests.support import foldwise, foldwise_json


def marked(name, *values):
    """The first value on 100 rows, and the others sharing the rest."""
    later = np.array(values[1:])[(ROW - 100) * (len(values) - 1) // (len(ROW) - 100)]
    return {name: np.where(ROW < 100, values[0], later), "y_true": TRUTH, "y_score": GOOD}


@pytest.mark.parametrize(
    "marks",
    [
        ("split", "Training set", "Test set"),
        ("Partition", "1_Training", "2_Testing"),
        ("cohort", "Derivation", "Validation"),
        ("split", "train", "OOT"),
        ("anything", "TRAIN", "holdout"),
        ("train", "1", "0"),
        ("is_valid", "False", "True"),
        ("sample", "DEV", "OOT"),
    ],
    ids=" ".join,
)
def test_training_rows_are_left_out(marks):
    assert np.array_equal(score_of(settled(marked(*marks)), 0, "1"), GOOD[100:])


def test_rows_for_calibration_give_way_to_test_rows():
    reading = settled(marked("split", "train", "calibration", "test"))
    assert np.array_equal(score_of(reading, 0, "1"), GOOD[150:])


@pytest.mark.parametrize(
    "sets",
    [("test", "external"), ("test1", "test2"), ("Internal validation", "External validation")],
)
def test_several_held_out_sets_ask_which(sets):
    table = marked("cohort", "Training", *sets)
    assert "2 sets of held-out rows" in read(table).question.text
    for group, rows in ((sets[0], GOOD[100:150]), (sets[1], GOOD[150:]), ("all", GOOD[100:])):
        assert np.array_equal(score_of(settled(table, group=group), 0, "1"), rows)
    with pytest.raises(InputError, match='no group "Training"'):
        settled(table, group="Training")


@pytest.mark.parametrize(
    "marks",
    [
        ("vehicle", "train", "car", "bus"),
        ("department", "Development", "Testing", "Sales", "Legal"),
        ("training", "1", "0"),
    ],
    ids=" ".join,
)
def test_a_trait_with_such_words_leaves_no_row_out(marks):
    assert np.array_equal(score_of(settled(marked(*marks)), 0, "1"), GOOD)


def test_group_chooses_one_data_set_of_predictions_and_is_never_ignored(tmp_path):
    sets, plain = tmp_path / "sets.csv", tmp_path / "plain.csv"
    sets.write_text(csv(marked("dataset", "A", "B", "C")))
    plain.write_text(csv({"y_true": TRUTH, "y_score": GOOD}))
    assert foldwise_json("evaluate", sets, "--group", "B")["rows"] == 50
    assert foldwise_json("evaluate", sets)["rows"] == len(ROW)
    assert 'no group "D"' in foldwise("evaluate", sets, "--group", "D").errors
    assert "no groups of rows" in foldwise("evaluate", plain, "--group", "B").errors


def test_a_split_in_the_file_of_true_classes_counts_too():
    truth = {"id": ROW + 7, "label": TRUTH, "split": np.where(ROW < 100, "train", "test")}
    reading = settled(truth, {"id": ROW[::-1] + 7, "score": GOOD[::-1]})
    assert np.array_equal(score_of(reading, 0, "1"), GOOD[:99:-1])


def test_training_results_are_left_out_of_a_table():
    lines = [
        f"{model},{fold},{part},{0.99 if part == 'train' else value + fold / 100}"
        for model, value in (("tree", 0.7), ("lr", 0.8))
        for fold in range(5)
        for part in ("train", "test")
    ]
    results = settled("\n".join(["model,fold,split,accuracy", *lines])).results
    assert results.values.mean(axis=0) == pytest.approx([0.72, 0.82])
