"""The command line takes a project, and changes only what a flag asks for."""

from dataclasses import replace

import pytest

from core.comparison.settings import Settings
from core.comparison.settings import Test as Deciding
from core.edits import data as edits
from core.edits.point import with_threshold
from core.saving.project_file import save_project
from tests.saving import samples
from tests.support import foldwise, foldwise_json

CHOICES = ["--positive", "churn", "--cost-ratio", "5", "--at", "cost,fpr<=0.1"]


@pytest.fixture
def saved(tmp_path):
    def save(project):
        save_project(project, tmp_path / "work.foldwise")
        return tmp_path / "work.foldwise"

    return save


@pytest.mark.parametrize("command", ["evaluate", "compare"])
def test_a_project_gives_what_its_file_and_flags_do(command, saved, tmp_path):
    project = replace(samples.scored(tmp_path), beta=3.0, prevalence=0.05, focus=None)
    flags = [*CHOICES, "--beta", "3", "--prevalence", "0.05"]
    expected = foldwise_json(command, tmp_path / "churn.csv", *flags)
    path = saved(project)
    (tmp_path / "churn.csv").unlink()
    assert foldwise_json(command, path) == expected


def test_a_flag_changes_its_own_choice_only(saved, tmp_path):
    path = saved(samples.scored(tmp_path))
    expected = foldwise_json("evaluate", tmp_path / "churn.csv", *CHOICES[:4], "--at", "f1")
    assert foldwise_json("evaluate", path, "--at", "f1") == expected
    assert foldwise_json("evaluate", path, "--positive", "stay")["positive"] == "stay"
    flipped = foldwise_json("evaluate", path, "--lower-is-positive", "svm score")
    assert [model["lower_is_positive"] for model in flipped["models"]] == [False, False, True]


def test_comparison_settings_are_kept(saved):
    settings = Settings(metric="f1", alpha=0.1, test=Deciding.WILCOXON, control="svm score")
    path = saved(replace(samples.scored(), comparison=settings))
    kept = foldwise_json("compare", path)
    assert (kept["metric"], kept["alpha"], kept["deciding_test"]) == ("f1", 0.1, "wilcoxon")
    changed = foldwise_json("compare", path, "--alpha", "0.01")
    assert (changed["metric"], changed["alpha"], len(changed["pairs"])) == ("f1", 0.01, 2)


def test_hand_set_thresholds_stay_and_hidden_models_are_named(saved):
    project = with_threshold(samples.scored(), "svm score", 0.77)
    path = saved(edits.with_shown(project, "forest score", False))
    found = foldwise_json("evaluate", path, "--positive", "churn")
    assert [model["name"] for model in found["models"]] == ["logreg score", "svm score"]
    assert found["models"][1]["threshold"] == 0.77
    assert "Hidden in the project, and so left out: forest score." in found["notes"]


def test_tables_and_matrices(saved):
    assert foldwise_json("compare", saved(samples.compared()))["blocks"] == 12
    costs = [
        m["metrics"]["cost"] for m in foldwise_json("matrix", saved(samples.typed()))["matrices"]
    ]
    assert costs == [3910, 4255]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--truth", "fold"], "--truth says how to read a data file"),
        (["--header-row", "0"], "--header-row says how to read a data file"),
        (["other.csv"], "Give it alone"),
        (["--positive", "nobody"], 'There is no class "nobody"'),
    ],
)
def test_flags_that_cannot_apply_are_refused(saved, flags, message):
    finished = foldwise("evaluate", saved(samples.scored()), *flags)
    assert finished.status == 2
    assert message in finished.errors


def test_a_project_with_no_predictions(saved):
    finished = foldwise("evaluate", saved(samples.compared()))
    assert (finished.status, "nothing that evaluate takes" in finished.errors) == (2, True)
