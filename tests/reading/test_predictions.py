"""The same predictions, as each tool and habit lays them out."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from core.reading.choices import Kind, Role
from tests.reading.samples import (
    AGE,
    BMI,
    CONFIDENCE,
    FOLD,
    GOOD,
    KIND,
    MARGIN,
    ROW,
    SAID,
    SEX,
    SHARES,
    SPECIES,
    TRUTH,
    WEAK,
    WEAK_SAID,
    csv,
    named,
    names_of,
    predicted_of,
    read,
    score_of,
    settled,
    source,
    truth_of,
)

SICK, SAID_SICK = named(TRUTH, "ill", "well"), named(SAID, "ill", "well")
NOT_GOOD = (1 - GOOD).round(6)


def arff(attributes, columns):
    declarations = "".join(f"@attribute {name} {kind}\n" for name, kind in attributes.items())
    return f"@relation run\n{declarations}@data\n{csv(dict(enumerate(columns)), header=False)}"


def weka_text():
    lines = [
        "=== Predictions on test data ===",
        "",
        " inst#     actual  predicted error prediction",
    ]
    for row, actual, said, confidence in zip(ROW + 1, TRUTH, SAID, CONFIDENCE, strict=True):
        labels = "".join(f"{'2:ill' if code else '1:well':>11}" for code in (actual, said))
        lines.append(f"{row:6}{labels}   {' ' if actual == said else '+'}   {confidence:.6f}")
    return "\n".join(lines)


# Each has one model: GOOD's scores, and SAID where there are predicted classes.
ONE_MODEL = {
    "scikit-learn": {"y_true": TRUTH, "y_pred": SAID, "y_prob": GOOD},
    "label is the prediction": {"label": SAID, "probability": GOOD, "groundtruth": TRUTH},
    "predictions are margins": {"labels": 2 * TRUTH - 1, "predictions": MARGIN},
    "predict_proba": csv({0: NOT_GOOD, 1: GOOD, "y_test": TRUTH}, index=True),
    "pandas' default names": csv(np.c_[TRUTH, GOOD], index=True),
    "no header": csv({"a": GOOD, "b": TRUTH}, header=False),
    "savetxt": "# y_true y_score\n"
    + csv(np.c_[TRUTH, GOOD], header=False, sep=" ", float_format="%.18e"),
    "write.table": "obs score\n"
    + csv({"a": ROW + 1, "b": TRUTH, "c": GOOD}, header=False, sep=" "),
    "H2O": {"predict": SAID, "p0": NOT_GOOD, "p1": GOOD, "churn": TRUTH},
    "KNIME": {"sex": SEX, "flag": TRUTH, "P (flag=1)": GOOD, "Prediction (flag)": SAID},
    "RapidMiner": {
        **{"age": AGE, "Play": SICK, "confidence(well)": NOT_GOOD, "confidence(ill)": GOOD},
        "prediction(Play)": SAID_SICK,
    },
    "OpenML": arff(
        {
            **{"repeat": "numeric", "fold": "numeric", "row_id": "numeric"},
            **{"confidence.well": "numeric", "confidence.ill": "numeric"},
            **{"prediction": "{well,ill}", "correct": "{well,ill}"},
        },
        [0 * ROW, FOLD, ROW, NOT_GOOD, GOOD, SAID_SICK, SICK],
    ),
    "WEKA": weka_text(),
    "Orange": "sick\tTree\tTree (0)\tTree (1)\tage\n0 1\t0 1\tcontinuous\tcontinuous\tcontinuous\n"
    "class\tmeta\tmeta\tmeta\t\n"
    + csv(dict(enumerate([TRUTH, SAID, NOT_GOOD, GOOD, AGE])), header=False, sep="\t"),
    "caret": csv({"pred": SAID_SICK, "obs": SICK, "ill": GOOD, "well": NOT_GOOD}, index=True),
    "tidymodels": {".pred_ill": GOOD, ".pred_well": NOT_GOOD, ".pred_class": SAID_SICK, "y": SICK},
    "mlr3": {"row_ids": ROW + 1, "truth": SICK, "response": SAID_SICK, "prob.ill": GOOD},
    "PyCaret": {"bmi": BMI, "PCR": TRUTH, "prediction_label": SAID, "prediction_score": CONFIDENCE},
    "PyCaret 2": {"age": AGE, "Purchase": SICK, "Label": SAID_SICK, "Score": CONFIDENCE},
    "Keras": {"True": TRUTH, "Predicted": [f"[{score}]" for score in GOOD]},
    "PyTorch": {
        "label": [f"tensor({code})" for code in TRUTH],
        "prob": [f"tensor({score})" for score in GOOD],
    },
    "transformers": {
        "label": TRUTH,
        "pred": named(SAID, "LABEL_1", "LABEL_0"),
        "score": CONFIDENCE,
    },
    "Spark": {
        "label": 1.0 * TRUTH,
        "rawPrediction": [f"[{-margin},{margin}]" for margin in MARGIN],
        "probability": [f"[{1 - score},{score}]" for score in GOOD],
        "prediction": 1.0 * SAID,
    },
    "SAS": {"Obs": ROW + 1, "ill": TRUTH, "F_ill": TRUTH, "I_ill": SAID, "P_1": GOOD},
    "Azure": {"income": SICK, "Scored Labels": SAID_SICK, "Scored Probabilities": GOOD},
    "true beside 1": {"is_fraud": TRUTH == 1, "pred": SAID, "proba": GOOD},
    "percentages": {"Actual": TRUTH, "Probability": [f"{100 * score:.4f}%" for score in GOOD]},
    "positive column first": {"label": TRUTH, "prob_pos": GOOD, "prob_neg": NOT_GOOD},
    "columns count from 0": {"y": TRUTH + 1, "proba_0": NOT_GOOD, "proba_1": GOOD},
    "a feature says real": {"real_estate": SEX, "prob": GOOD, "target": TRUTH},
    "a feature says score": {"credit_score": 10 * AGE, "bmi": BMI, "y_true": TRUTH, "prob": GOOD},
    "settings and losses": {
        "y_true": TRUTH,
        "rf": GOOD,
        "loss": BMI,
        "threshold": 0.5,
        "year": AGE,
    },
    "left by pandas": {"Unnamed: 0.1": AGE, "level_0": SEX, "y_true": TRUTH, "rf": GOOD},
    "a spread": {"y": TRUTH, "prob": GOOD, "prob_std": WEAK},
    "one-hot cells": {
        "y_true": [str([1 - code, code]) for code in TRUTH.tolist()],
        "y_pred": [str([1 - score, score]) for score in GOOD.tolist()],
    },
    "score of the true class": {"y_true": TRUTH, "prob": GOOD, "prob_true_class": WEAK},
    "right or wrong": {"true": TRUTH, "pred": SAID, "conf": CONFIDENCE, "correct": TRUTH == SAID},
    "text over lines": {"text": [f'a, "b"\nc {row}' for row in ROW], "label": TRUTH, "p": GOOD},
}


@pytest.mark.parametrize("layout", ONE_MODEL)
def test_one_model(layout):
    reading = settled(ONE_MODEL[layout])
    [model] = reading.predictions.models
    assert np.array_equal(truth_of(reading) == reading.positive, TRUTH)
    assert np.array_equal(rankdata(score_of(reading, 0, reading.positive)), rankdata(GOOD))
    if model.predicted is not None:
        assert np.array_equal(predicted_of(reading) == reading.positive, SAID)
    assert all(reading.plans[0].use(column).reason for column in reading.plans[0].table.columns)


def stacked(**settings):
    """GOOD above WEAK, each under its value of every setting."""
    return pd.concat(
        pd.DataFrame({"obs": TRUTH, "score": scores}).assign(
            **{name: v[place] if isinstance(v, tuple) else v for name, v in settings.items()}
        )
        for place, scores in enumerate([GOOD, WEAK])
    )


TWO_MODELS = {
    "side by side": ([{"y_true": TRUTH, "logreg": GOOD, "mine": WEAK}], ["logreg", "mine"]),
    "numbered": ([{"label": TRUTH, "prob_1": GOOD, "prob_2": WEAK}], ["prob_1", "prob_2"]),
    "with their classes": (
        [{"y": TRUTH, "lr_pred": SAID, "lr_proba": GOOD, "rf_pred": WEAK_SAID, "rf_proba": WEAK}],
        ["lr", "rf"],
    ),
    "stacked": ([stacked(model=("a", "b"))], ["a", "b"]),
    "stacked under any name": ([stacked(id=ROW, variant=("a", "b"))], ["a", "b"]),
    "stacked and shuffled": (
        [
            pd.concat(
                part.sample(frac=1, random_state=1) if name == "b" else part
                for name, part in stacked(id=ROW, model=("a", "b")).groupby("model")
            )
        ],
        ["a", "b"],
    ),
    "a tuning grid": ([stacked(rowIndex=ROW, Resample=FOLD, mtry=(2, 31))], ["mtry=2", "mtry=31"]),
    "a name and its setting": (
        [stacked(row=ROW, fold=FOLD, cost=(0.5, 2), config=("a", "b"))],
        ["a", "b"],
    ),
    "a file each": (
        [{"id": ROW, "y": TRUTH, "p": GOOD}, {"id": ROW[::-1], "y": TRUTH[::-1], "p": WEAK[::-1]}],
        ["table1", "table2"],
    ),
}


@pytest.mark.parametrize("layout", TWO_MODELS)
def test_two_models(layout):
    tables, names = TWO_MODELS[layout]
    reading = settled(*tables)
    assert names_of(reading) == names
    assert np.array_equal(reading.predictions.truth, TRUTH)
    assert np.array_equal(score_of(reading, 0, "1"), GOOD)
    assert np.array_equal(score_of(reading, 1, "1"), WEAK)


THREE_CLASSES = {
    "bare names": {"obs": SPECIES[KIND], **dict(zip(SPECIES[::-1], SHARES.T[::-1], strict=True))},
    "one cell": {"y": KIND, "probs": [str(row.tolist()) for row in SHARES]},
    "classes count from 1": {"y": KIND + 1, **{f"p{c}": SHARES[:, c] for c in range(3)}},
    "one-hot truth": {
        **{f"true_{name}": 1 * (c == KIND) for c, name in enumerate(SPECIES)},
        **{f"pred_{name}": SHARES[:, c] for c, name in enumerate(SPECIES)},
    },
    "order shown by the predictions": {
        **{"truth": SPECIES[KIND], "predicted": SPECIES[SHARES.argmax(axis=1)]},
        **{"a": SHARES[:, 2], "b": SHARES[:, 0], "c": SHARES[:, 1]},
    },
}


@pytest.mark.parametrize("layout", THREE_CLASSES)
def test_three_classes(layout):
    reading = settled(THREE_CLASSES[layout])
    assert np.array_equal(reading.predictions.truth, KIND)
    scores = [score_of(reading, 0, label) for label in reading.predictions.classes]
    assert np.array_equal(np.transpose(scores), SHARES)
    assert reading.positive is None


def test_the_confidence_of_a_model_that_predicts_one_class_only():
    reading = settled({"y": TRUTH, "pred": 0 * TRUTH, "confidence": 1 - GOOD / 2})
    assert score_of(reading, 0, "1") == pytest.approx(GOOD / 2)


def test_a_confidence_among_three_classes_gives_no_curve():
    said = SHARES.argmax(axis=1)
    columns = {"true_name": SPECIES[KIND], "pred_idx": said, "pred_name": SPECIES[said]}
    reading = settled({**columns, "confidence": SHARES.max(axis=1)})
    assert reading.predictions.models[0].scores == {}
    assert np.array_equal(predicted_of(reading), SPECIES[said])
    assert '"confidence" is the confidence in whichever class' in " ".join(reading.notes)


@pytest.mark.parametrize(
    ("table", "asked", "flag"),
    [
        ({"truth": SICK, "score": GOOD}, '"ill" or "well"', "--positive"),
        ({"y": TRUTH + 1, "score": GOOD}, '"1" or "2"', "--positive"),
        ({"DIAGNOSIS": TRUTH, "TEST1": GOOD, "TEST2": WEAK}, '"TEST1" and "TEST2"', "--score"),
        ({"age": AGE, "bmi": BMI, "Outcome": TRUTH}, "is a data set", "--score"),
        ({"churn": TRUTH, "sex": SEX, "predict": SAID}, '"churn" or "sex"', "--truth"),
        ({"label": SAID, "prob": GOOD}, "as a prediction is", "--truth"),
        ({"label": TRUTH, "confidence": CONFIDENCE}, "never under 0.5", "--predicted"),
        ({"label": TRUTH, "distance": NOT_GOOD}, 'low "distance"', "--lower-is-positive"),
        ({"label": TRUTH, "logit_0": -MARGIN, "logit_1": MARGIN}, "two models", "--score"),
        ({"y": TRUTH, "p_malignant": GOOD, "p_benign": NOT_GOOD}, "of 1 and 0", "--score"),
        (csv(dict(enumerate([TRUTH, GOOD, NOT_GOOD])), header=False), "of 1 and 0", "--score"),
        ({"class": SPECIES[KIND], "lived": TRUTH, "pred": SAID}, '"class" or "lived"', "--truth"),
        ({"response": SEX, "churn": TRUTH, "pred": SAID}, '"response" or "churn"', "--truth"),
        ({"labels": SAID, "1": GOOD, "0": NOT_GOOD}, "as a prediction is", "--truth"),
        ({"y": TRUTH, "pred": SAID, "score": abs(MARGIN)}, "how sure each prediction", "--ignore"),
        ({"N": AGE, "P": AGE * 3 % 50, "K": BMI, "label": TRUTH}, "is a data set", "--score"),
        (stacked(epoch=(1, 2)), 'each value of "epoch"', "--model-column"),
    ],
)
def test_what_a_file_cannot_tell_is_asked(table, asked, flag):
    reading = read(table)
    assert asked in reading.question.text
    assert flag in reading.question.flag
    best_guess = reading.dataset if reading.plans[0].kind is Kind.DATASET else reading.predictions
    assert best_guess is not None


def test_the_best_guess_of_the_truth_is_the_column_that_the_predictions_follow():
    assert read({"churn": TRUTH, "sex": SEX, "predict": SAID}).predictions.truth_name == "churn"


def test_naming_one_of_two_probabilities_settles_their_order():
    table = source({"y": TRUTH, "p_malignant": GOOD, "p_benign": NOT_GOOD})
    reading = settled(replace(table, roles={"p_malignant": Role.SCORE}))
    assert np.array_equal(score_of(reading, 0, "1"), GOOD)


@pytest.mark.parametrize("labels", [("+", "-"), ("yes", "no"), ("Sim", "Não"), ("כן", "לא")])
def test_the_positive_class_is_never_the_alphabets_choice(labels):
    assert settled({"class": named(1 - TRUTH, *labels), "score": GOOD}).positive == labels[0]


def test_a_lone_score_names_the_positive_class():
    assert settled({"y": TRUTH, "prob_0": NOT_GOOD}).positive == "0"


@pytest.mark.parametrize("labels", [("F", "T"), ("NA", "EU"), ("None", "Some"), ("007", "7")])
def test_labels_are_text(labels):
    reading = settled({"actual": named(TRUTH, *labels), "predicted": named(SAID, *labels)})
    assert np.array_equal(truth_of(reading), named(TRUTH, *labels))


def test_spellings_of_one_class_are_merged_with_a_note():
    reading = settled("actual,predicted\nCat,cat\nCat ,dog\ncat.,cat\ndog,DOG\n")
    assert list(truth_of(reading)) == ["Cat", "Cat", "Cat", "dog"]
    assert list(predicted_of(reading)) == ["Cat", "dog", "Cat", "dog"]
    assert 'are read as one class, "Cat"' in reading.notes[0]


def test_incomplete_rows_are_left_out_for_every_model_and_listed():
    reading = settled("y_true,a,b\n1,0.9,0.8\n,0.2,0.3\n0,NA,0.1\n0,0.3,0.2\nNA,0.5,0.5\n1,0.7,\n")
    assert [list(score_of(reading, model, "1")) for model in (0, 1)] == [[0.9, 0.3], [0.8, 0.2]]
    assert [str(entry) for entry in reading.left_out] == [
        "table1: left out 2 rows with no true class (lines 3 and 6).",
        'table1: left out 1 row with no "a" (line 4).',
        'table1: left out 1 row with no "b" (line 7).',
    ]


def test_only_test_rows_count_where_rows_are_marked():
    part = np.select([ROW < 100, ROW < 150], ["train", "val"], "test")
    reading = settled({"split": part, "y": TRUTH, "score": GOOD})
    assert np.array_equal(score_of(reading, 0, "1"), GOOD[150:])
    assert [len(entry.lines) for entry in reading.left_out] == [100, 50]


def test_lines_that_count_cases():
    reading = settled(
        '"","Prediction","Reference","Freq"\n"1",a,a,50\n"2",b,a,10\n"3",a,b,5\n"4",b,b,35\n'
    )
    pairs = np.char.add(truth_of(reading), predicted_of(reading))
    assert np.unique(pairs, return_counts=True)[1].tolist() == [50, 10, 5, 35]
    assert reading.predictions.cases is None


def test_weights_are_no_model_and_are_said_not_to_count():
    reading = settled({"y_true": TRUTH, "rf": GOOD, "weight": AGE})
    assert names_of(reading) == ["rf"]
    assert "not applied" in reading.notes[0]


def test_files_of_one_name_go_by_their_folders(tmp_path):
    paths = [tmp_path / folder / "predictions.csv" for folder in ("lr", "rf")]
    for path, scores in zip(paths, [GOOD, WEAK], strict=True):
        path.parent.mkdir()
        path.write_text(csv({"y": TRUTH, "p": scores}))
    reading = settled(*paths)
    assert names_of(reading) == ["lr/predictions", "rf/predictions"]
    assert names_of(settled(*reading.sources)) == names_of(reading)


def test_a_rare_class_that_no_row_has_keeps_its_column():
    shares = {f"prob_{name}": 0.999 * SHARES[:, place] for place, name in enumerate(SPECIES)}
    reading = settled({"y_true": SPECIES[KIND], **shares, "prob_rare": 0.001})
    assert reading.predictions.classes == ("rare", *SPECIES)
    assert len(reading.predictions.models) == 1
