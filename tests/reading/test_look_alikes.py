"""Columns and tables that are named like one thing and are another."""

from dataclasses import replace

import numpy as np
import pytest

from core.data import Design
from core.errors import InputError
from core.labels import conventional_positive
from core.reading.choices import Kind, Role
from tests.reading.samples import (
    AGE,
    BMI,
    CONFIDENCE,
    DATASETS,
    GOOD,
    KIND,
    ROW,
    ROWS,
    SAID,
    SEX,
    SPECIES,
    TRUTH,
    VALUES,
    WEAK,
    names_of,
    predicted_of,
    read,
    score_of,
    settled,
    source,
    truth_of,
)

RIGHT = TRUTH == SAID
BYSTANDERS = {
    "pred_correct": RIGHT.astype(int),
    "correct_prediction": RIGHT,
    "prediction_error": (~RIGHT).astype(int),
    "is_true": RIGHT,
    "true_false": np.where(RIGHT, "T", "F"),
    "true_positive": TRUTH & SAID,
    "prediction_time_ms": BMI,
    "decision_threshold": 0.5,
    "f1_score": 0.71,
    "score_decile": (GOOD * 10).astype(int),
    "y_prob_upper": np.maximum(GOOD, WEAK),
    "CreditScore": AGE * 9,
}


@pytest.mark.parametrize("name", ["Decision Tree", "DecisionStump", "Logit", "Ridge logit"])
def test_a_learner_with_a_word_for_a_score_in_its_name_hides_no_other_model(name):
    assert names_of(settled({"y_true": TRUTH, name: GOOD, "Ours": WEAK})) == [name, "Ours"]
    decided = settled({"y_true": TRUTH, name: SAID, "Ours": (WEAK > 0.5).astype(int)})
    assert [bool(model.scores) for model in decided.predictions.models] == [False, False]
    assert '"Ours" are scores' in read({"label": TRUTH, name: GOOD, "Ours": WEAK}).question.text


@pytest.mark.parametrize("name", ["Decision Tree", "logit"])
def test_such_a_learner_is_still_the_one_score_among_features(name):
    reading = settled({"y_true": TRUTH, "bmi": BMI, name: GOOD})
    assert len(reading.predictions.models) == 1
    assert (score_of(reading, 0, "1") == GOOD).all()


@pytest.mark.parametrize(
    "columns",
    [
        {"svm_prob": GOOD, "Ours": WEAK},
        {"svm_prob": GOOD, "Ours": WEAK * 8 - 4},
        {"model_score": GOOD, "rules_score": (WEAK * 100).round()},
        {"svm_pred": (WEAK > 0.5).astype(int), "Ours": SAID},
        {"forest": GOOD, "Null model": 0.3},
    ],
    ids=["probabilities", "margins", "points", "classes", "constant"],
)
def test_a_column_that_could_be_a_model_is_not_dropped_in_silence(columns):
    reading = settled({"y_true": TRUTH, "age": AGE, "sex": SEX, **columns})
    assert len(names_of(reading)) == 1
    [note] = reading.notes
    assert f'"{list(columns)[1]}"' in note and note.endswith("are not used as models.")


@pytest.mark.parametrize("scores", [{}, {"prob": GOOD}], ids=["classes", "scores"])
@pytest.mark.parametrize("name", BYSTANDERS)
def test_a_bystander_is_neither_the_truth_nor_a_model(name, scores):
    reading = settled({"label": TRUTH, "pred": SAID, **scores, name: BYSTANDERS[name]})
    [model] = reading.predictions.models
    assert (truth_of(reading) == TRUTH.astype(str)).all()
    assert (predicted_of(reading) == SAID.astype(str)).all()
    assert [own.tolist() for own in model.scores.values()] == [GOOD.tolist()] * len(scores)


def test_such_a_word_is_no_remark_where_it_names_the_truth():
    reading = settled({"actual_error": TRUTH, "predicted_error": SAID})
    assert (predicted_of(reading) == SAID.astype(str)).all()


def test_a_score_among_features_counts_only_if_the_predictions_follow_it():
    table = {"age": AGE, "mood_score": WEAK, "actual": TRUTH, "predicted": SAID}
    reading = settled(table)
    assert not reading.predictions.models[0].scores
    assert '"mood_score" is not used' in reading.notes[0]
    assert (score_of(settled(table | {"mood_score": GOOD}), 0, "1") == GOOD).all()


def test_predicted_classes_go_with_the_score_that_gives_them():
    reading = settled({"actual": TRUTH, "lr_score": WEAK, "rf_score": GOOD, "predicted": SAID})
    assert [model.predicted is None for model in reading.predictions.models] == [True, False]


def test_the_highest_probability_is_no_second_model():
    table = {"true": TRUTH, "pred": SAID, "p0": 1 - GOOD, "p1": GOOD, "max_prob": CONFIDENCE}
    assert len(names_of(settled(table))) == 1


def test_the_truth_before_the_predictions_needs_no_question_unless_they_follow_another_too():
    outputs = {"prediction_label": SAID, "prediction_score": CONFIDENCE}
    assert settled({"Sex": SEX, "Left": TRUTH, **outputs}).predictions.truth_name == "Left"
    assert read({"Sex": np.where(ROW % 9, SAID, SEX), "Left": TRUTH, **outputs}).question


@pytest.mark.parametrize(
    ("trial", "folds"), [(ROW + 1, 0), (ROW % 20 + 1, 0), (ROW // 50 + 1, 4)], ids=range(3)
)
def test_a_trial_is_a_repeat_only_where_its_rows_stand_together(trial, folds):
    found = settled({"trial": trial, "label": TRUTH, "score": GOOD}).predictions.folds
    assert (len(found.names) if found else 0) == folds


@pytest.mark.parametrize(("name", "marks"), [("is_train", ROW < 120), ("is_test", ROW // 120)])
def test_training_rows_that_are_marked_yes_or_no_are_left_out(name, marks):
    reading = settled({"y_true": TRUTH, "y_score": GOOD, name: marks})
    assert (score_of(reading, 0, "1") == GOOD[120:]).all()


def test_the_test_set_with_its_features_is_a_file_of_true_classes():
    ids = np.array([f"c{n}" for n in range(ROWS)])
    cases = {"customer": ids, "age": AGE, "bmi": BMI, "Churn": TRUTH}
    reading = settled(cases, {"customer": ids[::-1], "churn_proba": GOOD[::-1]})
    assert (truth_of(reading) == TRUTH[::-1].astype(str)).all()
    assert (score_of(reading, 0, "1") == GOOD[::-1]).all()


def test_an_empty_column_is_no_feature():
    table = source({"radius": BMI, "diagnosis": TRUTH, "Unnamed: 2": ""})
    features = settled(replace(table, kind=Kind.DATASET)).dataset.features
    assert [feature.name for feature in features] == ["radius"]


@pytest.mark.parametrize(
    "classes",
    [("Not sold", "Sold"), ("non-toxic", "toxic"), ("noEvent", "event"), ("1:no", "2:yes")],
)
def test_a_class_is_positive_beside_its_negation(classes):
    assert conventional_positive(classes) == conventional_positive(classes[::-1]) == classes[1]


@pytest.mark.parametrize(
    "header",
    [
        "Model,Accuracy,Prec.,TT (Sec)",
        "model,cv_accuracy_mean,cv_accuracy_std,fit_time_s",
        "Model,CV Accuracy (%),CV Recall (%),CV F1 (%)",
        "model,train_mean,train_std,gap",
    ],
)
def test_metrics_are_never_taken_for_data_sets(header):
    text = f"{header}\nlr,0.81,0.72,0.53\nrf,0.84,0.75,0.66\nsvm,0.87,0.78,0.59\n"
    with pytest.raises(InputError, match="one value of each metric"):
        settled(text, higher_is_better=True)


A, B, C = VALUES.T


@pytest.mark.parametrize("extra", [{"A-B": A - B}, {"delta": C}, {"time": C}], ids=range(3))
def test_a_difference_or_a_time_is_no_model(extra):
    table = {"fold": range(10), "A": A, "B": B, **extra}
    assert settled(table, higher_is_better=True).results.models == ("A", "B")


def test_two_metrics_are_never_compared_with_each_other():
    table = {"dataset": DATASETS, "svm_test_acc": A, "svm_test_f1": C, "rf_test_acc": B}
    assert "Which metric" in read(table).question.text
    assert settled(table, metric="acc").results.models == ("svm", "rf")


def test_the_scores_of_an_mlr3_benchmark():
    table = {"nr": [1] * 10 + [2] * 10, "task_id": "t", "learner_id": ["a"] * 10 + ["b"] * 10}
    results = settled(table | {"iteration": [*range(10)] * 2, "classif.ce": [*A, *B]}).results
    assert (results.values == VALUES[:, :2]).all()
    assert not results.higher_is_better
    assert results.design is not Design.DATASETS


@pytest.mark.parametrize("roles", [{}, {"species": Role.TRUTH}], ids=["as it is", "class chosen"])
def test_features_and_a_class_are_guessed_to_be_a_data_set_with_one_question(roles):
    table = {"length": BMI, "CreditScore": AGE * 9, "width": BMI[::-1], "species": SPECIES[KIND]}
    reading = read(replace(source(table), roles=roles))
    assert len(reading.dataset.features) == 3
    assert len(reading.questions) == 1
    assert not read(replace(source(table), kind=Kind.DATASET)).questions


def test_scores_that_are_named_like_folds_beside_a_true_class():
    reading = settled({"true class": TRUTH, "a_cv score 1": GOOD, "b_cv score 1": WEAK})
    assert (score_of(reading, 1, "1") == WEAK).all()


@pytest.mark.parametrize("shift", [1, -1])
def test_classes_that_are_counted_from_another_start_are_refused(shift):
    with pytest.raises(InputError, match="numbered one"):
        settled({"y_true": KIND + 1, "y_pred": np.where(ROW % 5, KIND, 1) + 1 + shift})


def test_two_eyes_are_not_two_models():
    eyes = {"patient_id": ROW // 2, "eye": np.where(ROW % 2, "L", "R")}
    predictions = settled({**eyes, "y_true": TRUTH[ROW // 2], "y_prob": GOOD}).predictions
    assert (len(predictions.models), predictions.rows_per_case) == (1, 2)


def test_a_code_for_no_score_asks_on_any_scale():
    scores = np.where(ROW == 9, -999, (GOOD * 900).round())
    assert "line 11 has -999" in read({"y_true": TRUTH, "score": scores}).question.text


def test_the_margins_of_an_svm_are_a_model_beside_probabilities():
    reading = settled({"y_true": TRUTH, "rf_prob": GOOD, "LinearSVC": WEAK * 8 - 4})
    assert len(reading.predictions.models) == 2


def test_pandas_own_header_names_no_class():
    reading = settled({"y_true": TRUTH, "0": GOOD})
    assert (reading.positive, score_of(reading, 0, "1").tolist()) == ("1", GOOD.tolist())


def test_ids_under_two_names_pair_by_their_values():
    truth = {"NHS": ROW * 3 + 1000, "outcome": TRUTH}
    reading = settled(truth, {"PatientID": truth["NHS"][::-1], "risk score": GOOD[::-1]})
    assert (truth_of(reading) == TRUTH[::-1].astype(str)).all()


def test_a_shuffled_index_beside_a_fresh_one_asks():
    reading = read({"": ROW * 37 % 200, "target": TRUTH}, {"": ROW, "score": GOOD})
    assert "Do rows pair by it?" in reading.question.text


def test_a_random_state_is_a_repeat():
    rows = {"random_state": ROW // 100, "fold": ROW % 5, "y_true": TRUTH, "score": GOOD}
    assert settled(rows).predictions.folds.repeat_count == 2


def test_a_patient_with_several_images_is_one_case_unless_their_classes_differ():
    ids = {"image_id": ROW + 500, "patient_id": ROW // 4 + 100, "y_score": GOOD}
    assert settled({**ids, "y_true": TRUTH[ROW // 4]}).predictions.rows_per_case == 4
    assert settled({**ids, "y_true": TRUTH}).predictions.rows_per_case == 1
