"""Which fold a row is in, and which rows of several files belong together."""

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from tests.reading.samples import (
    BMI,
    FOLD,
    GOOD,
    KIND,
    MARGIN,
    ROW,
    SAID,
    SHARES,
    SPECIES,
    TRUTH,
    WEAK,
    csv,
    names_of,
    predicted_of,
    read,
    score_of,
    settled,
)

SCORED = {"y": TRUTH, "p": GOOD}
BACK = slice(None, None, -1)


@pytest.mark.parametrize(
    "columns",
    [
        {"fold": FOLD},
        {"outer_fold": FOLD},
        {"kfold": FOLD - 1},
        {"Resample": [f"Fold{fold:02}" for fold in FOLD]},
        {"id": [f"Fold{fold}" for fold in FOLD], ".row": ROW},
        {"iter": FOLD, "id": ROW},
    ],
)
def test_folds(columns):
    predictions = settled(SCORED | columns).predictions
    assert np.array_equal(predictions.folds.codes, FOLD - 1)
    assert (predictions.folds.repeat_count, predictions.cases) == (1, None)


def test_an_index_that_starts_again_shows_the_folds():
    predictions = settled({"inst#": ROW % 40 + 1, **SCORED}).predictions
    assert np.array_equal(predictions.folds.codes, ROW // 40)


@pytest.mark.parametrize(
    "columns",
    [
        lambda n: {"fold": FOLD, "repeat": n},
        lambda n: {"id": f"Repeat{n}", "id2": [f"Fold{fold}" for fold in FOLD]},
        lambda n: {"Resample": [f"Fold{fold}.Rep{n}" for fold in FOLD]},
    ],
)
def test_repeated_folds(columns):
    table = pd.concat(pd.DataFrame({"rowIndex": ROW, **SCORED, **columns(n)}) for n in (1, 2, 3))
    predictions = settled(table).predictions
    folds = predictions.folds
    assert len(folds.names) == 15
    assert np.array_equal(folds.repeats[folds.codes], np.repeat([0, 1, 2], 200))
    assert np.array_equal(predictions.cases, np.tile(ROW, 3))


def test_the_size_of_the_training_set_gives_the_ratio_and_is_no_model():
    reading = settled({"fold": FOLD, "n_train": 100 + FOLD - 3, "y_true": TRUTH, "mine": GOOD})
    assert names_of(reading) == ["mine"]
    assert reading.predictions.folds.test_over_train == pytest.approx(40 / 100)


def test_an_id_in_two_folds_of_one_repeat_is_pointed_out():
    ids = np.where(ROW == 1, 0, ROW) + 1000
    reading = settled({"id": ids, "fold": FOLD, "y": np.where(ROW < 2, 1, TRUTH), "p": GOOD})
    assert "in two folds of one repeat" in " ".join(reading.notes)


def test_models_tested_on_other_folds_are_not_paired_by_fold():
    other = {"id": ROW, "fold": FOLD[BACK] % 2 + ROW // 100, "y": TRUTH, "p": WEAK}
    reading = settled({"id": ROW, "fold": FOLD, **SCORED}, other)
    assert reading.predictions.folds is None
    assert "not tested on the same folds" in " ".join(reading.notes)


def test_rows_that_one_model_lacks_are_left_out_of_all():
    reading = settled({"id": ROW, **SCORED}, {"id": ROW[2:], "y": TRUTH[2:], "p": WEAK[2:]})
    assert np.array_equal(score_of(reading, 0, "1"), GOOD[2:])
    assert str(reading.left_out[0]).endswith("that another model lacks (lines 2 and 3).")


def test_files_in_another_order_and_with_no_id_are_refused():
    with pytest.raises(InputError, match=r"table2, line \d+, .* differs from that on line"):
        settled(SCORED, {"y": TRUTH[BACK], "p": WEAK})
    with pytest.raises(InputError, match="table1 has 200 and table2 has 199"):
        settled(SCORED, {"y": TRUTH[1:], "p": WEAK[1:]})


PROTEINS = np.char.add("Q", ROW.astype(str))


@pytest.mark.parametrize(
    ("truth", "submission"),
    [
        ({"Id": ROW, "Survived": TRUTH}, {"Id": ROW[BACK], "Survived": GOOD[BACK]}),
        ({"SK": 7 * ROW, "TARGET": TRUTH}, {"SK": 7 * ROW[BACK], "TARGET": GOOD[BACK]}),
        ({"protein": PROTEINS, "label": TRUTH}, {"protein": PROTEINS[BACK], "score": GOOD[BACK]}),
        ({"id": ROW, "bmi": BMI, "churn": TRUTH}, {"id": ROW[BACK], "churn": GOOD[BACK]}),
        ({"id": ROW, "target": TRUTH, "Usage": "Public"}, {"id": ROW, "target": GOOD}),
        (csv({"y": TRUTH}, header=False), csv({"p": GOOD}, header=False)),
        (csv(pd.DataFrame({"y": TRUTH}, 3 * ROW[BACK]), index=True), csv({"p": GOOD}, index=True)),
    ],
)
@pytest.mark.parametrize("order", [slice(None), BACK])
def test_the_truth_in_a_file_of_its_own(truth, submission, order):
    reading = settled(*[truth, submission][order])
    found = zip(reading.predictions.truth, score_of(reading, 0, "1"), strict=True)
    assert sorted(found) == sorted(zip(TRUTH, GOOD, strict=True))
    assert len(reading.predictions.models) == 1


def test_a_submission_with_a_column_for_each_class():
    submission = {"id": ROW, **dict(zip(SPECIES, SHARES.T, strict=True))}
    reading = settled({"id": ROW[BACK], "species": SPECIES[KIND][BACK]}, submission)
    assert np.array_equal(reading.predictions.truth, KIND)
    assert np.array_equal(score_of(reading, 0, "virginica"), SHARES[:, 2])


def test_a_submission_of_classes_is_never_silently_taken_for_the_truth():
    reading = read({"id": ROW, "Survived": SAID}, {"id": ROW, "Survived": TRUTH, "bmi": BMI})
    assert "Which file holds the true classes" in reading.question.text
    assert np.array_equal(reading.predictions.truth, TRUTH)
    assert np.array_equal(predicted_of(reading), SAID.astype(str))


def test_rows_that_either_file_lacks_are_listed():
    reading = settled({"id": ROW[1:], "truth": TRUTH[1:]}, {"id": ROW[:-1], "p": GOOD[:-1]})
    assert np.array_equal(score_of(reading, 0, "1"), GOOD[1:-1])
    assert reading.all_notes == [
        "table2: left out 1 row that table1 lacks (line 2).",
        "table1: left out 1 row that table2 lacks (line 200).",
    ]


GENUINE, IMPOSTOR = GOOD[TRUTH == 1], GOOD[TRUTH == 0]


@pytest.mark.parametrize(
    ("tables", "positive"),
    [
        ([csv({"s": GENUINE}, header=False), csv({"s": IMPOSTOR}, header=False)], "table1"),
        ([{"probe": PROTEINS[: len(s)], "score": s} for s in (GENUINE, IMPOSTOR)], "table1"),
        ([{"genuine": pd.Series(GENUINE), "impostor": pd.Series(IMPOSTOR)}], "genuine"),
    ],
)
def test_two_lists_of_scores(tables, positive):
    assert "similarities" in read(*tables).question.text
    reading = settled(*tables, positive=positive)
    is_genuine = reading.predictions.truth == reading.predictions.classes.index(positive)
    assert np.array_equal(score_of(reading, 0, positive)[is_genuine], GENUINE)
    assert np.array_equal(score_of(reading, 0, positive)[~is_genuine], IMPOSTOR)
    assert reading.left_out == []
    distances = settled(*tables, positive=positive, lower_is_positive=frozenset(["score"]))
    assert np.array_equal(score_of(distances, 0, positive)[is_genuine], -GENUINE)


def test_a_claimed_identity_beside_the_real_one():
    claimed = np.char.add("f", (ROW % 9).astype(str))
    real = np.where(TRUTH, claimed, np.roll(claimed, 1))
    reading = settled(csv(dict(enumerate([claimed, real, "x", MARGIN])), header=False, sep=" "))
    assert np.array_equal(reading.predictions.truth, 1 - TRUTH)
    assert reading.positive == "genuine"
