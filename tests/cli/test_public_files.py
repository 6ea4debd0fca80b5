"""Public files, against the values that their makers' tools give."""

import pytest
from pytest import approx

from tests.support import foldwise, foldwise_json, public_file

ASAH = ["--truth", "outcome", "--positive", "Poor"]
ASAH += ["--score", "s100b", "--score", "ndka", "--score", "wfns"]
DELONG = ["--truth", "popind", "--positive", "0"]
DELONG += ["--score", "alb", "--score", "tp", "--score", "totscore"]
DELONG += ["--lower-is-positive", "alb", "--lower-is-positive", "tp"]


def _by_name(document, key):
    return {model["name"]: model[key] for model in document["models"]}


def _pair(document, a, b):
    return next(pair for pair in document["pairs"] if (pair["a"], pair["b"]) == (a, b))


def test_scikit_learns_churn_predictions():
    found = foldwise_json("evaluate", public_file("sklearn_churn_lr.csv"))
    assert (found["rows"], found["truth"], found["folds"]) == (1409, "y_true", 0)
    assert (found["classes"], found["positive"]) == ({"0": 1035, "1": 374}, "1")
    (model,) = found["models"]
    assert (model["auc"], model["metrics"]["accuracy"]) == approx((0.844816451, 0.7494677076))


def test_carets_four_classes():
    found = foldwise_json("evaluate", public_file("caret_hpc_cv.csv"))
    assert (found["rows"], found["positive"], found["folds"]) == (3467, None, 10)
    assert found["classes"] == {"F": 1078, "L": 208, "M": 412, "VF": 1769}
    (model,) = found["models"]
    assert (model["auc"], model["auc_mean_over_folds"]) == approx((0.8692636277, 0.8707811712))
    assert model["metrics"]["accuracy"] == approx(0.7086818575)


def test_rocrs_stacked_models():
    path = public_file("rocr_hiv_long.csv")
    found = foldwise_json("evaluate", path)
    assert (found["rows"], found["classes"], found["folds"]) == (3450, {"-1": 2670, "1": 780}, 10)
    assert _by_name(found, "auc") == approx({"hiv.nn": 0.8627967445, "hiv.svm": 0.9034605781})
    means = approx({"hiv.nn": 0.862491597, "hiv.svm": 0.9036492845})
    assert _by_name(found, "auc_mean_over_folds") == means
    compared = foldwise_json("compare", path)
    assert _by_name(compared, "mean") == means
    assert (compared["design"], compared["pairs"][0]["better"]) == ("folds", "hiv.svm")


def test_tidymodels_repeated_folds():
    found = foldwise_json("compare", public_file("tidymodels_repeated_cv.csv"))
    assert (found["design"], found["blocks"], found["test_over_train"]) == ("repeated", 6, 1)
    assert list(_by_name(found, "mean").values()) == approx([0.8985811464, 0.8926898023])


def test_procs_biomarkers():
    path = public_file("proc_asah_csv2.csv")
    aucs = {"s100b": 0.7313685637, "ndka": 0.6119579946, "wfns": 0.8236788618}
    assert _by_name(foldwise_json("evaluate", path, *ASAH), "auc") == approx(aucs)
    found = foldwise_json("compare", path, *ASAH)
    test = _pair(found, "wfns", "s100b")["tests"]["delong"]
    assert (test["z"], test["p"]) == approx((2.208983591, 0.02717578223))


def test_delongs_own_example():
    path = public_file("delong1988.csv")
    evaluated = foldwise_json("evaluate", path, *DELONG)
    aucs = {"alb": 0.7365591398, "tp": 0.6478494624, "totscore": 0.7258064516}
    assert _by_name(evaluated, "auc") == approx(aucs)
    errors = {
        model["name"]: (model["auc"] - model["auc_interval"][0]) / 1.96
        for model in evaluated["models"]
    }
    assert errors == approx({"alb": 0.0927, "tp": 0.1, "totscore": 0.1028}, abs=1e-4)
    found = foldwise_json("compare", path, *DELONG)
    for name, expected in {
        "alb": (0.112778269, 0.9102063472),
        "tp": (-0.7452183897, 0.4561397075),
    }.items():
        test = _pair(found, name, "totscore")["tests"]["delong"]
        assert (test["z"], test["p"]) == approx(expected)


def test_demsars_table():
    arguments = "compare", public_file("demsar2006_table6.csv"), "--higher-is-better"
    found = foldwise_json(*arguments)
    assert (found["design"], found["deciding_test"]) == ("datasets", "wilcoxon")
    means = [0.8049285714, 0.8204285714, 0.8087857143, 0.8272142857]
    assert list(_by_name(found, "mean").values()) == approx(means)
    assert found["friedman"]["uncorrected"] == approx(9.857142857)
    assert found["friedman"]["critical_difference"] == approx(1.25, abs=0.005)
    assert foldwise(*arguments).output.partition("\n")[0].endswith("C4.5+m is better than C4.5.")


# Each file's flags, its number of blocks, its mean ranks, and Friedman's statistic and p.
TABLES = {
    "demsar2006_table6.csv": (
        "--higher-is-better",
        14,
        [3.142857143, 2, 2.928571429, 1.928571429],
        (10.95238095, 0.01198617633),
    ),
    "cd_diagram_long.csv": (
        "",
        15,
        [4.2, 3.766666667, 1.533333333, 3.5, 2],
        (33.46575342, 9.589217563e-7),
    ),
    "baycomp_accuracies.txt": (
        "--higher-is-better --design datasets",
        54,
        [3.685185185, 2.444444444, 2.703703704, 3.25, 2.916666667],
        (20.84049666, 0.0003405800449),
    ),
    "weka_experimenter.arff": (
        "--metric Percent_correct --group win-for-x",
        100,
        [1.11, 1.97, 2.92],
        (168.1435897, 3.076687616e-37),
    ),
    "sklearn_cv_results.csv": (
        "",
        3,
        [26 / 3, 23 / 3, 6, 22 / 3, 13 / 3, 8 / 3, 13 / 3, 2, 2],
        (20.53333333, 0.008496026472),
    ),
    "ucr_accuracies.xlsx": (
        "--higher-is-better --range B2:G69",
        67,
        [3.328358209, 2.805970149, 2.925373134, 2.425373134, 3.514925373],
        (20.47669977, 0.0004020163257),
    ),
    "amlb_result_summary.csv": (
        "--lower-is-better --group multiclass",
        14,
        [2.357142857, 6.285714286, 6.5, 1.214285714, 4.357142857, 3.428571429, 3.857142857],
        (67.2244898, 1.514186673e-12),
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_of_results(name):
    flags, blocks, ranks, friedman = TABLES[name]
    found = foldwise_json("compare", public_file(name), *flags.split())
    assert found["blocks"] == blocks
    assert sorted(_by_name(found, "mean_rank").values()) == approx(sorted(ranks))
    found_friedman = found["friedman"]["statistic"], found["friedman"]["p"]
    assert found_friedman == approx(friedman, rel=1e-6, abs=0)
