"""The same table of results, as papers, spreadsheets and libraries lay it out."""

import numpy as np
import pandas as pd
import pytest

from core.data import Design
from core.errors import InputError
from tests.reading.samples import DATASETS, MODELS, VALUES, csv, read, settled

BY_FOLD = pd.DataFrame(VALUES, columns=MODELS)
BY_DATASET = BY_FOLD.set_axis(DATASETS)
NAMED = BY_DATASET.rename_axis("Dataset").reset_index()
LONG = NAMED.melt("Dataset", var_name="model", value_name="accuracy")
LONG_FOLDS = BY_FOLD.rename_axis("fold").reset_index().melt("fold", var_name="model")
OTHER = (BY_DATASET - 0.1).round(3)


def lines(pattern, names=DATASETS):
    return "".join(pattern.format(name, *row) for name, row in zip(names, VALUES, strict=True))


def indexed(*tables):
    return csv(pd.concat(tables), index=True)


def mean_row(table, name):
    return table.mean().round(4).to_frame(name).T


ACROSS_DATASETS = {
    "wide": NAMED,
    "unnamed index": indexed(BY_DATASET),
    "models in rows": indexed(BY_DATASET.T),
    "printed by pandas": BY_DATASET.to_string(),
    "long": LONG,
    "long with seeds": pd.concat(LONG.assign(seed=seed) for seed in (0, 1)),
    "merged cells": "Dataset,Model,Accuracy\n" + lines("{},SVM,{}\n,RF,{}\n,kNN,{}\n"),
    "spreads": "Dataset;SVM;RF;kNN\n" + lines("{};{}(0.07);{} ± 0.02;{} +/- 0.1\n"),
    **{
        f"units as {unit}": f"Accuracy,SVM,RF,kNN\n,{unit},{unit},{unit}\n" + lines("{},{},{},{}\n")
        for unit in ("-", "%", "[0-1]")
    },
    "ranks and footers": "Dataset\tSVM\tRF\tkNN\n"
    + lines("{}\t{} (1)\t{} (2.5)\t{} (2.5)\n")
    + "average rank\t1\t2.5\t2.5\nW/T/L\t3/2/1\t1/2/3\t-\np-value\t0.01\t0.2\t-\n",
    "Markdown": "```\n| Dataset | SVM | RF | kNN |\n|:--|--:|--:|--:|\n"
    + lines("| {} | **{}** | {} | {} |\n")
    + "| **Mean** | 0.8 | 0.8 | 0.8 |\n```\n",
    "LaTeX": "\\begin{tabular}{lccc}\n\\toprule\nData set & SVM & RF & $k$NN \\\\\n\\midrule\n"
    + lines("{} & \\textbf{{{}}} $\\pm$ 0.02 & ${} \\pm 0.01$ & {}$^{{*}}$ \\\\ \\hline\n")
    + "\\bottomrule\n\\end{tabular}\n",
    "sizes and p-values": NAMED.assign(
        **{"No.": range(1, 11), "#Features": 17, "Classes": [2, 3] * 5, "p-value": 0.03}
    ),
    "a column of gains": NAMED.assign(Gain=VALUES[:, 2] - VALUES[:, :2].max(axis=1)),
    "a column of means": NAMED.assign(Mean=VALUES.mean(axis=1)),
    "means under another name": indexed(BY_DATASET, mean_row(BY_DATASET, "Mittelwert")),
    "means between the rows": indexed(
        BY_DATASET[:5], mean_row(BY_DATASET[:5], "Average"), BY_DATASET[5:]
    ),
    "means and deviations": indexed(BY_DATASET.add_suffix("_mean").join(OTHER.add_suffix("_std"))),
    "sections": "".join(
        f"{model}\n" + csv(BY_DATASET[[model] * 4], index=True, header=False, sep=" ")
        for model in MODELS
    ),
}
ACROSS_FOLDS = {
    "bare": BY_FOLD,
    "indexed": indexed(BY_FOLD),
    "models in rows": indexed(BY_FOLD.T),
    "long": LONG_FOLDS,
    "described": indexed(BY_FOLD, BY_FOLD.describe()),
    "unnamed means": pd.concat([BY_FOLD, mean_row(BY_FOLD, "")]),
    "cv_results_": BY_FOLD.T.rename(columns="split{}_test_score".format)
    .assign(params=MODELS, mean_fit_time=0.5, mean_test_score=0.8, rank_test_score=[1, 2, 3])
    .reset_index(drop=True),
    "cross_validate": pd.concat(
        pd.DataFrame({"fit_time": 0.2, "test_score": BY_FOLD[m], "train_score": 0.9, "model": m})
        for m in MODELS
    ),
}


def check(results, design):
    assert (results.models, results.design) == (tuple(MODELS), design)
    np.testing.assert_allclose(results.values, VALUES, rtol=1e-14)


@pytest.mark.parametrize("layout", ACROSS_DATASETS)
def test_across_data_sets(layout):
    results = settled(ACROSS_DATASETS[layout], higher_is_better=True).results
    check(results, Design.DATASETS)
    assert results.blocks == tuple(DATASETS)


@pytest.mark.parametrize("layout", ACROSS_FOLDS)
def test_across_folds(layout):
    check(settled(ACROSS_FOLDS[layout], higher_is_better=True).results, Design.FOLDS)


def test_a_table_pasted_from_a_paper_has_names_of_several_words():
    names = ["breast cancer w", "monks 1", *DATASETS[2:]]
    text = "Table 3: Error rates\nData set SVM RF kNN\n" + lines("{} {} ± 0.1 {} ± 0.2 {}\n", names)
    results = settled(text).results
    check(results, Design.DATASETS)
    assert (results.blocks, results.higher_is_better) == (tuple(names), False)


def test_a_file_for_each_model():
    tables = [{"fold": range(10), "accuracy": VALUES[:, place]} for place in range(3)]
    assert np.array_equal(settled(*tables).results.values, VALUES)


@pytest.mark.parametrize(
    "table",
    [
        indexed(BY_DATASET.add_suffix("~Accuracy").join(OTHER.add_suffix("~Kappa"))),
        indexed(pd.concat({"Accuracy": BY_DATASET, "Kappa": OTHER}, axis=1)),
        indexed(pd.concat({"Accuracy": BY_DATASET, "Kappa": OTHER}, axis=1).swaplevel(axis=1)),
        LONG.assign(Kappa=OTHER.to_numpy().T.ravel()),
        LONG.assign(Kappa=OTHER.to_numpy().T.ravel()).melt(["Dataset", "model"], var_name="metric"),
    ],
)
def test_several_metrics_ask_which(table):
    assert "Kappa" in read(table).question.text
    results = settled(table, metric="Kappa").results
    assert (results.models, results.higher_is_better) == (tuple(MODELS), True)
    assert np.array_equal(results.values, OTHER)


@pytest.mark.parametrize(
    ("metric", "higher"),
    [("AUC", True), ("error rate", False), ("log_loss", False), ("neg_log_loss", True)],
)
def test_the_direction_comes_from_the_metrics_name(metric, higher):
    assert settled(LONG.rename(columns={"accuracy": metric})).results.higher_is_better is higher


def test_with_no_metric_named_the_direction_is_asked():
    assert "higher or lower" in read(NAMED).question.text


def test_repeated_folds_give_the_ratio_for_the_correction():
    table = pd.concat(LONG_FOLDS.assign(run=run) for run in (1, 2, 3))
    results = settled(table, higher_is_better=True).results
    assert (results.design, len(results.blocks)) == (Design.REPEATED, 30)
    assert results.test_over_train == pytest.approx(1 / 9)


def test_footers_are_dropped_in_plain_sight():
    reading = settled(ACROSS_DATASETS["ranks and footers"], higher_is_better=True)
    assert '"average rank", "W/T/L" and "p-value" (lines 12, 13 and 14)' in reading.all_notes[0]


def test_models_may_be_called_mean_and_median():
    table = NAMED.rename(columns={"SVM": "Mean", "RF": "Median"})
    assert settled(table, higher_is_better=True).results.models == ("Mean", "Median", "kNN")


@pytest.mark.parametrize("cell", ["about 0.8", "timeout"])
def test_a_faulty_cell_does_not_make_the_first_row_the_header(cell):
    text = f"Accuracy,SVM,RF,kNN\nset 0,{cell},0.7,0.9\n" + lines("{},{},{},{}\n")
    with pytest.raises(InputError, match=f'line 2, column "SVM": "{cell}" is not a number'):
        settled(text)


def test_an_empty_cell_stays_empty():
    results = settled("dataset,a,b\nx,0.5,\ny,-,0.6\nz,0.7,0.8\n", higher_is_better=True).results
    assert np.isnan(results.values).tolist() == [[False, True], [True, False], [False, False]]


def test_percentages_beside_fractions_are_asked_about():
    reading = read(NAMED.assign(RF=100 * NAMED.RF), higher_is_better=True)
    assert "in one unit" in reading.question.text


@pytest.mark.parametrize(
    "text",
    [
        "Model,Accuracy,Recall\nSVM,0.8,0.7\nRF,0.82,0.71\n",
        ",Accuracy,Recall\nSVM,0.8,0.7\nRF,0.82,0.71\n",
        "Metric,SVM,RF\nAccuracy,0.8,0.7\nPrecision,0.82,0.71\nRecall,0.7,0.6\n",
        ",SVM,RF\nAccuracy,0.8,0.7\nPrecision,0.82,0.71\nRecall,0.7,0.6\n",
    ],
)
def test_metrics_are_never_compared_as_if_they_were_data_sets(text):
    with pytest.raises(InputError, match="one value of each metric for each model"):
        settled(text)


def test_latex_names_lose_their_layout_and_keep_their_greek():
    text = r"""\centering\small\setlength{\tabcolsep}{4pt}
    Data set & \shortstack[r]{\strut Random \\ \strut forest} & SVM $\gamma$=1 $\Lambda$ \\
    \parbox[t]{9.5em}{\raggedright breast cancer\strut} & 0.9 & 0.8 \\
    wine & 0.7 & 0.75 \\
    iris & 0.95 & 0.85 \\"""
    results = settled(text, higher_is_better=True).results
    assert results.models == ("Random forest", "SVM γ=1 Λ")
    assert results.blocks == ("breast cancer", "wine", "iris")


@pytest.mark.parametrize(
    ("metric", "higher"),
    [("Brier skill score", True), ("error reduction", True), ("AUC rank", None)],
)
def test_a_word_can_turn_a_metric_round_or_leave_it_open(metric, higher):
    reading = read(LONG.rename(columns={"accuracy": metric}))
    assert (None if reading.question else reading.results.higher_is_better) is higher


def test_a_method_called_mean_is_a_model_where_it_cannot_be_the_mean():
    table = NAMED.assign(Mean=VALUES.min(axis=1) - 0.05)
    assert settled(table, higher_is_better=True).results.models == (*MODELS, "Mean")


def test_numbered_subjects_are_separate_data_sets():
    table = BY_FOLD.rename_axis("Subject").reset_index()
    check(settled(table, higher_is_better=True).results, Design.DATASETS)
