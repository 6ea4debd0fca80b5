"""Files whose obvious reading gives wrong numbers. Each is read right, asks or is refused."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.reading.choices import Role
from core.reading.importer import file_source, text_source
from core.reading.table import Format
from tests.reading.samples import (
    CONFIDENCE,
    GOOD,
    ROW,
    ROWS,
    SAID,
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
    truth_of,
)

ACTUAL, PREDICTED = named(TRUTH, "yes", "no"), named(SAID, "yes", "no")
ONE_MODEL = {
    "R's write.table": csv(
        {"y": TRUTH, "p": GOOD}, sep=" ", index=True, index_label=False, quoting=2
    ),
    "residuals": {
        "actual": TRUTH,
        "fitted": GOOD,
        "resid": TRUTH - GOOD,
        "abs_error": abs(TRUTH - GOOD),
    },
    "an interval": {
        "actual": TRUTH,
        "fit": GOOD,
        "se.fit": WEAK,
        "lwr": GOOD / 2,
        "upr": GOOD + 0.1,
    },
    "leverage": {"actual": TRUTH, "prob": GOOD, ".hat": WEAK},
    "tensors": {"label": TRUTH, "prob": [f"tensor({p}, device='cuda:0')" for p in GOOD]},
    "a row of sums": csv({"actual": TRUTH, "score": GOOD}) + f"{TRUTH.sum()},{GOOD.sum()}\n",
    "a German error cell": csv({"actual": TRUTH, "score": GOOD}) + "#NV,0.5\n1,#NULL!\n",
}


@pytest.mark.parametrize("form", ONE_MODEL)
def test_one_model_with_its_scores(form):
    reading = settled(ONE_MODEL[form])
    assert reading.predictions.truth_name in ("y", "actual", "label")
    assert np.array_equal(reading.predictions.truth, TRUTH)
    assert len(reading.predictions.models) == 1
    assert np.array_equal(score_of(reading, 0, "1"), GOOD)


def test_only_what_is_made_from_a_model_is_set_aside():
    marks = {"y_true": TRUTH, "first": SAID, "match": (SAID == TRUTH) * 1, "second": WEAK_SAID}
    assert names_of(settled(marks)) == ["first", "second"]
    scores = {"y_true": TRUTH, "reconstruction_error": GOOD, "SE_ResNet": WEAK}
    assert names_of(settled(scores)) == ["reconstruction_error", "SE_ResNet"]


@pytest.mark.parametrize("other", [("Y", "N"), ("1", "0"), ("TRUE", "FALSE")])
def test_yes_and_no_in_two_spellings(other):
    reading = settled(
        {"actual": np.where(ROW % 7, ACTUAL, named(TRUTH, *other)), "pred": PREDICTED}
    )
    assert np.array_equal(truth_of(reading), ACTUAL)
    assert "are read as yes or no" in reading.all_notes[0]


def test_a_spreadsheets_true_is_positive_in_any_language():
    assert settled({"y_true": named(1 - TRUTH, "WAHR", "FALSCH"), "p": GOOD}).positive == "WAHR"


def test_a_few_accents_are_not_taken_for_thai(tmp_path):
    text = csv({"Real": named(TRUTH, "Sí", "No"), "Predicho": named(SAID, "Sí", "No"), "p": GOOD})
    (tmp_path / "a.csv").write_bytes(text.encode("windows-1252"))
    assert settled(tmp_path / "a.csv").predictions.classes == ("No", "Sí")


def test_models_above_their_outputs_in_a_header_of_two_rows():
    outputs = {("lr", "pred"): SAID, ("lr", "proba"): GOOD, ("rf", "pred"): WEAK_SAID}
    reading = settled(pd.DataFrame({("y_true", ""): TRUTH, **outputs, ("rf", "proba"): WEAK}))
    assert (reading.predictions.truth_name, names_of(reading)) == ("y_true", ["lr", "rf"])


def test_joined_files_that_each_have_a_byte_order_mark():
    reading = settled(2 * ("\ufeff" + csv({"actual": ACTUAL, "predicted": PREDICTED})))
    assert predicted_of(reading).tolist() == 2 * PREDICTED.tolist()


DOUBTFUL = {
    "a code for no value": (
        {"y": TRUTH, "prob": np.where(ROW == 9, -999, GOOD)},
        "line 11 has -999",
    ),
    "one percentage": ({"y": TRUTH, "prob": np.where(ROW == 7, 85, GOOD)}, "line 9 has 85"),
    "half percentages": ({"y": TRUTH, "prob": np.where(ROW < 100, GOOD, 100 * GOOD)}, "line 102"),
    "a bare confidence": ({"y_true": TRUTH, "prob": CONFIDENCE}, "never under 0.5"),
    "of the true class": (
        {"y": TRUTH, "pred": SAID, "p_true": np.where(TRUTH, GOOD, 1 - GOOD)},
        "how sure",
    ),
    "two models' files joined": (
        csv({"y": TRUTH, "prob": GOOD}) + csv({"y": TRUTH, "prob": WEAK}),
        "From line 202",
    ),
}


@pytest.mark.parametrize("form", DOUBTFUL)
def test_doubtful_scores_ask_until_they_are_chosen(form):
    given, question = DOUBTFUL[form]
    source = text_source(given if isinstance(given, str) else csv(given))
    assert question in read(source).question.text
    assert settled(replace(source, roles={source.table.columns[-1].name: Role.SCORE})).predictions


@pytest.mark.parametrize("scores", [100 * GOOD**6, -np.log(GOOD), np.log(GOOD), 1 / (1 - GOOD)])
def test_scores_of_other_scales_ask_nothing(scores):
    assert np.allclose(score_of(settled({"y_true": TRUTH, "score": scores}), 0, "1"), scores)


LABELS = csv({"actual": ACTUAL, "predicted": PREDICTED})
REFUSED = {
    "line 202.*in another order": LABELS + csv({"predicted": PREDICTED, "actual": ACTUAL}),
    "as in a printout": repr(pd.DataFrame({"actual": ACTUAL, "predicted": PREDICTED})),
    "all in one cell": "".join(f'"{line}"\n' for line in LABELS.splitlines()),
    "outlier detector": csv({"y_true": TRUTH, "y_pred": 1 - 2 * SAID}),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals(message):
    with pytest.raises(InputError, match=message):
        settled(REFUSED[message])


@pytest.mark.parametrize(("mark", "decimal"), [(",", "."), (".", ",")])
@pytest.mark.parametrize("rows", [30, ROWS])
def test_thousands_among_hundreds_ask(tmp_path, mark, decimal, rows):
    points, path = (GOOD[:rows] * 3000).round().astype(int), tmp_path / "a.csv"
    scores = [f"{own:,}".replace(",", mark) for own in points]
    path.write_text(csv({"y_true": TRUTH[:rows], "score": scores}, sep=";"))
    assert read(path).error.flag == "--decimal MARK"
    reading = settled(file_source(path, Format(decimal=decimal)))
    assert np.array_equal(score_of(reading, 0, "1"), points)


@pytest.mark.parametrize(
    "above",
    [
        "Vorhersage \\ Tatsächlich",
        "Predicho/Real",
        "Output \\ Target",
        "rows = predicted, columns = actual\n",
        "Columns are the true classes\n",
    ],
)
def test_a_matrix_that_says_its_rows_are_predicted(above):
    [matrix] = settled(f"{above},yes,no\nyes,35,5\nno,10,50\n").matrices.values()
    assert matrix.counts.tolist() == [[35, 10], [5, 50]]


def test_costs_with_their_labels_on_the_right():
    assert settled("yes,no,cost\n0,5.5,yes\n12,0,no\n").costs.values.tolist() == [[0, 5.5], [12, 0]]


@pytest.mark.parametrize("header", ["A,,B,", "A,±,B,±", "A,Improvement (%),B,p"])
def test_figures_beside_results_are_no_models(header):
    rows = "iris,0.95,0.01,0.93,0.02\nwine,0.91,0.02,0.97,0.03\nzoo,0.8,0.05,0.7,0.04\n"
    assert settled(f"Dataset,{header}\n{rows}", higher_is_better=True).results.models == ("A", "B")


@pytest.mark.parametrize("cost", ["1.500", "1,500"])
def test_a_cost_that_may_be_in_thousands(cost):
    assert "may be in thousands" in str(read(f"cost;a;b\na;0;{cost}\nb;200;0\n").error)
    assert settled(f"cost;a;b\na;0;{cost}0\nb;200;0\n").costs.values[0, 1] == 1.5
    assert settled("cost,a,b\na,0,1.125\nb,200,0\n").costs.values[0, 1] == 1.125
