"""The flags, JSON keys, exit codes and messages that scripts rely on."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.analysis.projects import class_probabilities, probabilities
from tests.comparison.tables import C1, C2
from tests.curves.samples import NEGATIVES, POSITIVES
from tests.support import ROOT, foldwise, foldwise_json


def _csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def _files():
    random = np.random.default_rng(0)
    truth, many = np.arange(200) % 2, np.arange(90) % 3
    scores = {"a_prob": probabilities(random, truth, 2), "b_prob": probabilities(random, truth, 1)}
    shares = dict(zip(("cat", "dog", "fox"), class_probabilities(random, many).T, strict=True))
    left_out = np.repeat([1, 0], [4, 6])
    return {
        "twenty": _csv(y_true=[1] * 10 + [0] * 10, score=POSITIVES + NEGATIVES),
        "two": _csv(y_true=truth, fold=np.arange(200) // 40, **scores),
        "animals": _csv(y_true=np.array(list(shares))[many], **shares),
        "loo": _csv(y_true=left_out, fold=range(1, 11), score=(4 - left_out) / 9),
        "errors": _csv(fold=range(1, 11), C1=C1, C2=C2),
        "gap": _csv(fold=range(1, 11), C1=[None, *C1[1:]], C2=C2),
        "cancer": "y_true,score\ncancer,0.9\ncancer,0.4\nhealthy,0.5\nhealthy,0.1\n",
        "m1": ",P,N\nP,20,10\nN,30,90\n",
        "m2": ",P,N\nP,10,20\nN,15,105\n",
        "costs": ",N,P\nN,0,1\nP,2,0\n",
        "kappa": ",a,b,c\na,88,10,2\nb,14,40,6\nc,18,10,12\n",
        "lone": ",P,N\nP,5,0\nN,0,0\n",
        "negative": ",P,N\nP,5,-1\nN,0,3\n",
        "empty": "",
        "one_class": "y_true,score\n1,0.9\n1,0.4\n1,0.3\n",
    }


@pytest.fixture(scope="module", autouse=True)
def in_a_folder_of_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    for name, text in _files().items():
        (folder / f"{name}.csv").write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        yield


def document(line):
    return foldwise_json(*line.split())


def text(line):
    finished = foldwise(*line.split())
    assert (finished.status, finished.errors) == (0, "")
    return finished.output


def test_evaluate_keeps_its_contract():
    found = document("evaluate twenty.csv --at fpr<=0.1")
    top = {"rows": 20, "truth": "y_true", "classes": {"0": 10, "1": 10}, "positive": "1"}
    assert {key: found[key] for key in top} == top
    assert (found["folds"], type(found["notes"])) == (0, list)
    (model,) = found["models"]
    numbers = {"auc": 0.68, "average_precision": 0.7357475805927818, "eer": 0.4}
    numbers |= {"eer_threshold": 0.505, "threshold": 0.54}
    assert {key: model[key] for key in numbers} == approx(numbers, rel=1e-12)
    assert model["auc_interval"] == approx([0.4310511385032423, 0.9289488614967578])
    assert model["confusion"] == {"labels": ["0", "1"], "counts": [[9, 1], [5, 5]]}
    rates = {"accuracy": 0.7, "error_rate": 0.3, "kappa": 0.4, "precision": 5 / 6, "recall": 0.5}
    rates |= {"specificity": 0.9, "fpr": 0.1, "f1": 0.625, "cost": 6}
    assert {key: model["metrics"][key] for key in rates} == approx(rates)


@pytest.mark.parametrize(
    ("flags", "threshold"),
    [
        ("", 0.5),
        ("--at 0,38", 0.38),
        ("--at -1e-3", -0.001),
        ("--at eer", 0.505),
        ("--at youden", 0.54),
        ("--at f1", 0.38),
        ("--at tpr>=0.8", 0.38),
        ("--at precision>=0.8", 0.54),
        ("--at safe-fpr<=0.5", 0.54),
        ("--at cost", 0.54),
        ("--at cost --cost-ratio 5:1", 0.3),
        ("--at cost --prevalence 1%", 0.8),
        ("--at cost,fpr<=0.5 --cost-ratio 5", 0.38),
        ("--at safe-fpr<=0.1", None),
    ],
)
def test_each_rule_gives_its_threshold(flags, threshold):
    (model,) = document(f"evaluate twenty.csv {flags}")["models"]
    assert (model["threshold"], model["rule_met"]) == (threshold, threshold is not None)
    assert "Confusion matrix of" in text(f"evaluate twenty.csv {flags}")


def test_f08_the_positive_class_is_the_one_named_and_not_the_last():
    assert document("evaluate cancer.csv --positive cancer")["models"][0]["auc"] == 0.75


def test_evaluate_answers_which_model_and_whether_it_will_hold():
    line = "evaluate two.csv --at fpr<=0.1 --partial-auc 0:20%"
    found = document(line)
    assert (found["lead"]["ranking"][0], found["lead"]["proven"]) == ("a_prob", True)
    for model in found["models"]:
        assert model["safe_threshold"] >= model["threshold"]
        assert model["fpr_upper_bound"] > model["metrics"]["fpr"]
        assert np.sum(model["held_out"]["confusion"]["counts"]) == 200
        assert model["partial_auc_interval"][0] < model["partial_auc"] < 0.2
        assert model["folds_with_auc"] == 5
    printed = text(line)
    for part in (found["answer"], found["lead"]["sentence"], "Held out", "The safe threshold"):
        assert part in printed


def test_with_many_classes_the_auc_is_the_macro_mean_and_the_text_names_the_class():
    found = document("evaluate animals.csv")
    (model,) = found["models"]
    assert (found["positive"], model["eer"], model["threshold"]) == (None, None, None)
    assert model["auc"] == approx(np.mean(list(model["auc_by_class"].values())))
    assert model["metrics"]["f1"] == model["averages"]["macro"]["f1"]
    assert 'AUC of "dog"' in text("evaluate animals.csv --positive dog --at youden")


def test_x01_the_pooled_auc_of_leave_one_out_is_not_given_as_the_auc():
    found = document("evaluate loo.csv --fold fold")
    (model,) = found["models"]
    assert (model["auc"], model["auc_interval"], model["auc_pooled_biased"]) == (None, None, 0)
    assert any("leave-one-out" in note for note in found["notes"])


def test_all_cut_offs_as_csv():
    table = pd.read_csv(io.StringIO(text("evaluate twenty.csv --cut-offs")), index_col="threshold")
    assert list(table.index) == sorted(POSITIVES + NEGATIVES, reverse=True)
    assert list(table.loc[0.54, ["tp", "fn", "fp", "tn", "accuracy"]]) == [5, 5, 1, 9, 0.7]


def test_matrix_keeps_its_contract_and_matches_costs_by_label():
    line = "matrix m1.csv m2.csv --costs costs.csv"
    found = document(line)
    assert {m["name"]: m["metrics"]["cost"] for m in found["matrices"]} == {"m1": 50, "m2": 55}
    assert found["matrices"][0]["confusion"] == {
        "labels": ["P", "N"],
        "counts": [[20, 10], [30, 90]],
    }
    assert (found["cheapest"], found["cost_ratios"][0]["to"]) == (["m1"], approx(1.5))
    assert text(line).startswith("m1 is cheapest: it costs 50 against 55 for m2")


@pytest.mark.parametrize(
    ("flags", "key", "expected"),
    [
        ("kappa.csv", "kappa", 29 / 59),
        ("lone.csv", "kappa", None),
        ("m1.csv", "recall", 2 / 3),
        ("m1.csv --transpose", "recall", 0.4),
        ("m1.csv --positive N", "recall", 0.75),
        ("m1.csv --beta 1", "f_beta", 0.5),
        ("m1.csv --cost-ratio 2", "cost", 50),
        ("m1.csv --prevalence 0.5", "precision", 8 / 11),
    ],
)
def test_the_flags_of_matrix(flags, key, expected):
    assert document(f"matrix {flags}")["matrices"][0]["metrics"][key] == approx(expected)
    assert "actual \\ predicted" in text(f"matrix {flags}")


def test_compare_keeps_its_contract():
    found = document("compare errors.csv --lower-is-better")
    top = {"design": "folds", "blocks": 10, "higher_is_better": False, "alpha": 0.05}
    top |= {"deciding_test": "corrected_t", "friedman": None}
    assert {key: found[key] for key in top} == top
    assert found["verdict"].startswith("Suggestive")
    assert found["models"][0] == {"name": "C1", "mean": 11.4, "mean_rank": 1.3}
    (pair,) = found["pairs"]
    assert (pair["a"], pair["b"], pair["difference"], pair["better"]) == ("C1", "C2", -4.5, None)
    assert pair["p_adjusted"] == pair["tests"]["corrected_t"]["p"] == approx(0.06440599107087966)
    wilcoxon = {"p": 0.033203125, "w_plus": 6.5, "w_minus": 48.5, "critical": [8, 47]}
    assert {key: pair["tests"]["wilcoxon"][key] for key in wilcoxon} == wilcoxon
    assert text("compare errors.csv --lower-is-better").startswith(found["verdict"])


@pytest.mark.parametrize(
    ("flags", "deciding", "better"),
    [
        ("errors.csv --lower-is-better --test wilcoxon", "wilcoxon", "C1"),
        ("errors.csv --higher-is-better --alpha 0.1", "corrected_t", "C2"),
        ("errors.csv --lower-is-better --design datasets", "wilcoxon", "C1"),
        ("errors.csv --lower-is-better --design repeated", "corrected_t", None),
        ("errors.csv --lower-is-better --test-over-train 1/99", "corrected_t", "C1"),
        ("errors.csv --lower-is-better --test sign --control C1 --negligible 2", "sign", None),
        ("two.csv", "corrected_t", "a_prob"),
        ("two.csv --design cases", "delong", "a_prob"),
        ("two.csv --design cases --metric error", "mcnemar", "a_prob"),
        ("two.csv --design cases --metric cost --at cost --cost-ratio 5", "bootstrap", "a_prob"),
    ],
)
def test_the_flags_of_compare(flags, deciding, better):
    found = document(f"compare {flags}")
    assert (found["deciding_test"], found["pairs"][0]["better"]) == (deciding, better)
    assert "(decides)" in text(f"compare {flags}")


def test_better_is_the_deciding_tests_answer_and_level_is_the_headlines():
    flags = "--lower-is-better --design repeated --test-over-train 1/99 --alpha 0.03"
    (pair,) = document(f"compare errors.csv {flags}")["pairs"]
    assert pair["p_adjusted"] <= 0.03 < pair["p_cautious"]
    assert (pair["better"], pair["level"]) == ("C1", "suggestive")


def test_a_table_or_paragraph_is_printed_alone_and_what_it_leaves_out_is_still_said():
    assert text("compare errors.csv --lower-is-better --methods").startswith("2 models were")
    finished = foldwise("compare", "gap.csv", "--lower-is-better", "--table", "markdown")
    assert finished.output.splitlines()[2] == "| 2 | 15.00 | **14.00** |"
    assert "Left out 1 fold" in finished.errors


@pytest.mark.parametrize(
    ("line", "cause", "flag"),
    [
        ("evaluate missing.csv", "missing.csv", ""),
        ("evaluate empty.csv", "empty", ""),
        ("evaluate one_class.csv", "class", ""),
        ("evaluate twenty.csv --truth nope", 'no column "nope"', "--truth"),
        ("evaluate twenty.csv --positive 7", 'no class "7"', "--positive"),
        ("evaluate twenty.csv --at best", "not a rule", "--at"),
        ("evaluate twenty.csv --at fpr<=10", "not a share", "--at"),
        ("evaluate twenty.csv --prevalence 2", "prevalence", "--prevalence"),
        ("evaluate twenty.csv --partial-auc 0.5:0.1", "FPR range", "--partial-auc"),
        ("evaluate twenty.csv --beta x", "not a number", "--beta"),
        ("evaluate twenty.csv --nope", "unrecognized", "--help"),
        ("evaluate animals.csv --at eer", "one class against the rest", "--positive"),
        ("evaluate errors.csv", "does not take", "compare"),
        ("matrix negative.csv", "negative", "line 2"),
        ("matrix kappa.csv --cost-ratio 2", "two classes", "--costs"),
        ("compare twenty.csv", "two or more models", ""),
        ("compare errors.csv", "higher or lower", "--higher-is-better"),
        ("compare errors.csv --lower-is-better --alpha 5", "Alpha", "--alpha"),
        ("compare errors.csv --lower-is-better --test delong", "cannot decide", "--test"),
        ("compare errors.csv --lower-is-better --test best", "not a test", "--test"),
        ("compare errors.csv --lower-is-better --design cases", "each case", "--design"),
        ("compare two.csv --metric speed", "not a metric", "--metric"),
        ("compare two.csv --control nobody", 'no model "nobody"', "--control"),
        ("compare two.csv --lower-is-better", "higher is better", ""),
    ],
)
def test_bad_input_exits_with_2_and_one_message(line, cause, flag):
    finished = foldwise(*line.split())
    assert (finished.status, finished.output, finished.errors.count("\n")) == (2, "", 1)
    assert cause in finished.errors
    assert flag in finished.errors


def test_the_commands_load_neither_qt_nor_the_slow_libraries():
    code = """
import sys
from core.cli import run
for line in ["evaluate two.csv", "compare two.csv", "matrix m1.csv"]:
    assert run(line.split()) == 0
assert not {"PySide6", "sklearn", "scipy.stats"} & sys.modules.keys()
"""
    prefix = f"import sys; sys.path.insert(0, {str(ROOT)!r})"
    done = subprocess.run([sys.executable, "-c", prefix + code], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
