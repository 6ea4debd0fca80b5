"""Every public file gives its manifest's reading through the command line, under any name."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import friedmanchisquare, rankdata

from core.reading.choices import Choices, Kind
from core.reading.importer import file_source, interpret
from core.reading.table import Format
from tests.support import foldwise, foldwise_json, public_file

CLEAR = [
    "sklearn_churn_lr.csv",
    "label_is_prediction.csv",
    "pycaret_predictions.csv",
    "knime_predictions.csv",
    "caret_hpc_cv.csv",
    "tidymodels_repeated_cv.csv",
    "rocr_hiv_long.csv",
    "weka_cv_distribution.csv",
    "weka_cv_plaintext.txt",
    "orange_test_and_score.tab",
]
# What each file asks, and the flags that answer it.
ASKING = {
    "tsml_testResample0.csv": ("Which column", "--truth col1"),
    "proc_asah_csv2.csv": (
        "are scores",
        "--positive Poor --score s100b --score ndka --score wfns",
    ),
    "delong1988.csv": (
        "which way",
        "--positive 0 --score alb --score tp --score totscore "
        "--lower-is-positive alb --lower-is-positive tp",
    ),
}
RESULTS = {
    "demsar2006_table6.csv": "--higher-is-better",
    "cd_diagram_long.csv": "",
    "sklearn_cv_results.csv": "",
    "baycomp_accuracies.txt": "--higher-is-better",
    "ucr_accuracies.xlsx": "--range B2:G69 --higher-is-better",
}
TESTED_ALONE = [
    *("kaggle_submission.csv", "kaggle_solution.csv", "pyeer_genuine.txt", "pyeer_impostor.txt"),
    *("bob_4col.txt", "weka_experimenter.arff", "amlb_result_summary.csv"),
]
DATA_SETS = ["keel_yeast4.dat", "weka_credit_g.arff"]


def manifest():
    entries = json.loads(public_file("manifest.json").read_text(encoding="utf-8"))
    return {entry["file"]: entry["expect"] for entry in entries}


@pytest.fixture(params=["own name", "no hint"])
def file(request, tmp_path):
    def find(name):
        if request.param == "own name":
            return public_file(name)
        return shutil.copyfile(public_file(name), tmp_path / f"f{len(list(tmp_path.iterdir()))}")

    return find


def question(command, *paths):
    finished = foldwise(command, *paths)
    assert (finished.status, finished.output) == (2, "")
    assert " Use --" in finished.errors
    return finished.errors


def check_predictions(found, expected):
    stacked = len(expected["models"]) if "model_column" in expected else 1
    assert found["rows"] * stacked == expected["rows"]
    assert {label: n * stacked for label, n in found["classes"].items()} == expected["classes"]
    assert found["positive"] == expected["positive_class"]
    assert found["folds"] == expected["n_folds"]
    assert len(found["models"]) == len(expected["models"])
    for model in found["models"]:
        alone = len(expected["models"]) == 1
        wanted = expected["models"][next(iter(expected["models"])) if alone else model["name"]]
        for key, value in wanted.items():
            if key == "accuracy":
                assert model["metrics"][key] == pytest.approx(value, abs=1e-9)
            elif "auc" in key:
                assert model[key.removeprefix("macro_ovr_")] == pytest.approx(value, abs=1e-9)


def check_results(results, expected):
    values = results.values[~np.isnan(results.values).any(axis=1)]
    ranks = rankdata(-values if results.higher_is_better else values, axis=1).mean(axis=0)
    assert len(values) == expected["n_blocks"]
    assert results.higher_is_better == expected["higher_is_better"]
    assert dict(zip(results.models, values.mean(0), strict=True)) == pytest.approx(expected["mean"])
    assert dict(zip(results.models, ranks, strict=True)) == pytest.approx(expected["mean_rank"])
    statistic = friedmanchisquare(*values.T).statistic
    assert statistic == pytest.approx(expected["friedman_chi2_tie_corrected"])


def test_no_file_of_the_manifest_is_left_untested():
    assert sorted(manifest()) == sorted([*CLEAR, *ASKING, *RESULTS, *TESTED_ALONE, *DATA_SETS])


@pytest.mark.parametrize("name", CLEAR)
def test_clear_predictions_open_with_no_question(file, name):
    found = foldwise_json("evaluate", file(name))
    assert found["truth"] == manifest()[name]["truth_column"]
    check_predictions(found, manifest()[name])


@pytest.mark.parametrize("name", ASKING)
def test_unclear_predictions_ask_and_take_the_answer(file, name):
    asked, answer = ASKING[name]
    assert asked in question("evaluate", file(name))
    found = foldwise_json("evaluate", file(name), *answer.split())
    assert found["truth"] == manifest()[name]["truth_column"]
    check_predictions(found, manifest()[name])


def test_the_best_guess_of_unnamed_columns_is_the_one_that_no_score_decides(file):
    reading = interpret([file_source(file("tsml_testResample0.csv"))])
    assert reading.predictions.truth_name == "col1"


def test_a_submission_and_its_solution(file):
    submission, solution = file("kaggle_submission.csv"), file("kaggle_solution.csv")
    assert "no score or prediction" in question("evaluate", submission)
    assert "Which file holds the true classes" in question("evaluate", submission, solution)
    guess = interpret([file_source(submission), file_source(solution)])
    assert [plan.kind for plan in guess.plans] == [Kind.PREDICTIONS, Kind.TRUTH]
    found = foldwise_json("evaluate", submission, "--truth-file", solution)
    check_predictions(found, manifest()["kaggle_submission.csv"])


def check_scores(found, expected):
    assert found["classes"].pop(found["positive"]) == expected["n_genuine"]
    assert list(found["classes"].values()) == [expected["n_impostor"]]
    [model] = found["models"]
    assert model["auc"] == pytest.approx(expected["auc"])
    assert model["eer"] == pytest.approx(expected["eer_linear_interpolation"])


def test_genuine_and_impostor_lists(file):
    genuine, impostor = file("pyeer_genuine.txt"), file("pyeer_impostor.txt")
    asked = question("evaluate", impostor, genuine)
    assert "genuine" in asked
    assert "distances" in asked
    found = foldwise_json("evaluate", impostor, genuine, "--positive", genuine)
    check_scores(found, manifest()["pyeer_genuine.txt"])


def test_claimed_and_real_identities(file):
    check_scores(foldwise_json("evaluate", file("bob_4col.txt")), manifest()["bob_4col.txt"])


@pytest.mark.parametrize("name", RESULTS)
def test_tables_of_results(file, name):
    expected = manifest()[name]
    if RESULTS[name]:
        assert RESULTS[name].split()[0] in question("compare", file(name))
    found = foldwise_json("compare", file(name), *RESULTS[name].split())
    assert found["blocks"] == expected["n_blocks"]
    assert found["higher_is_better"] is True
    for key in ("mean", "mean_rank"):
        assert {m["name"]: m[key] for m in found["models"]} == pytest.approx(expected[key])
    assert found["friedman"]["p"] == pytest.approx(expected["friedman_p"])


def test_a_workbook_with_two_tables_proposes_the_first_without_its_footers(file):
    reading = interpret([file_source(file("ucr_accuracies.xlsx"), Format())])
    check_results(reading.results, manifest()["ucr_accuracies.xlsx"])
    assert '"Wins", "Average" and "Std"' in " ".join(reading.all_notes)


def test_weka_experimenter(file):
    path = file("weka_experimenter.arff")
    asked = question("compare", path)
    assert "Which metric is to be compared: Percent_correct" in asked
    assert "2 data sets" in asked
    source, expected = file_source(path), manifest()["weka_experimenter.arff"]["per_dataset"]
    for group in interpret([source]).groups[1:]:
        results = interpret([source], Choices(metric="Percent_correct", group=group)).settled()
        wanted = expected["win-for-x (randomised)" if "Randomize" in group else "win-for-x"]
        check_results(results.results, wanted)
    found = foldwise_json("compare", path, "--metric", "Percent_correct", "--group", "win-for-x")
    assert (found["design"], found["blocks"]) == ("repeated", 100)


@pytest.mark.parametrize("group", ["binary", "multiclass"])
def test_a_table_that_mixes_two_metrics(file, group):
    path, expected = file("amlb_result_summary.csv"), manifest()["amlb_result_summary.csv"][group]
    assert '"binary" or "multiclass"' in question("compare", path)
    direction = "--higher-is-better" if group == "binary" else "--lower-is-better"
    found = foldwise_json("compare", path, "--group", group, direction)
    assert found["blocks"] == expected["n_blocks"]
    assert {m["name"]: m["mean"] for m in found["models"]} == pytest.approx(expected["mean"])
    assert ("riccardo" if group == "binary" else "robert") in " ".join(found["notes"])


@pytest.mark.parametrize("name", DATA_SETS)
def test_data_sets(file, name):
    reading, expected = interpret([file_source(file(name))]).settled(), manifest()[name]
    dataset = reading.dataset
    counts = dict(zip(dataset.classes, dataset.class_counts.tolist(), strict=True))
    assert (dataset.truth_name, counts) == (expected["class_column"], expected["class_counts"])
    assert reading.positive == min(counts, key=counts.get)
    assert len(dataset.features) == expected["features"]
    assert sum(f.levels is None for f in dataset.features) == expected["numeric_features"]
    rows = np.array([*(feature.values for feature in dataset.features), dataset.truth]).T
    assert np.isnan(rows).sum() == expected["missing_cells"]
    assert len(rows) - len(np.unique(rows, axis=0)) == expected["duplicate_rows"]
    assert "data set" in question("evaluate", file(name))


def test_a_file_of_markers_can_be_a_data_set_instead(file):
    source = replace(file_source(file("proc_asah_csv2.csv")), kind=Kind.DATASET)
    dataset = interpret([source]).settled().dataset
    assert dataset.truth_name == "outcome"
    assert [f.name for f in dataset.features] == ["gos6", "gender", "age", "wfns", "s100b", "ndka"]
