"""Files of every released version open whole. Never write those in version_1/ again."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from core.analysis.points import assessments
from core.analysis.verdicts import verdict_of
from core.comparison.settings import Test as Deciding
from core.curves.rules import RuleKind
from core.data import Design
from core.experiment.setup import KNOBS, Learner, Remedy, Scheme
from core.reading.choices import Kind, Role
from core.saving.project_file import VERSION, open_project, save_project
from core.saving.record import word
from tests.support import ROOT

HERE = Path(__file__).parent
FILES = sorted(HERE.glob("version_*/*.foldwise"))

# Every word that a file of version 1 can hold. Renaming a member needs the old word read too.
WORDS = {
    Kind: "predictions truth scores results matrix costs dataset",
    Role: "truth score predicted fold id model dataset split group value feature label unused",
    Design: "cases folds repeated datasets",
    Deciding: "corrected_t wilcoxon sign paired_t nemenyi delong mcnemar bootstrap",
    RuleKind: "start eer fpr safe_fpr cost cost_under_fpr tpr precision youden f1 threshold",
    Scheme: "resubstitution hold_out k_fold leave_one_out subsampling bootstrap",
    Learner: "majority logistic bayes knn tree forest boosting svm",
    Remedy: "none over under tomek cnn oss cnn_tomek ncl smote smote_tomek smote_enn least_cost "
    "metacost",
}
TUNING = """logistic.c bayes.smoothing knn.k tree.depth tree.leaf forest.trees forest.leaf
    boosting.trees boosting.rate svm.c svm.gamma smote.k metacost.bags"""
# Objects whose own keys are the names of models, columns, settings or metrics.
BY_NAME = (
    "thresholds",
    "tuning",
    "learning_curve",
    "origins",
    "columns",
    "roles",
    "declared",
    "renamed",
)


def content(path):
    """The document, with each array in the place of its name."""
    with zipfile.ZipFile(path) as archive, np.load(path) as arrays:

        def whole(value):
            if isinstance(value, dict):
                return {key: whole(each) for key, each in value.items()}
            if isinstance(value, list):
                return [whole(each) for each in value]
            is_array = isinstance(value, str) and value.startswith("arrays/")
            return repr(arrays[value].tolist()) if is_array else value

        return whole(json.loads(archive.read("project.json")))


def assert_holds(new, old, place="project"):
    if isinstance(old, dict):
        for key in old.keys() - {"version", "written_by"}:
            assert_holds(new[key], old[key], f"{place}.{key}")
    elif isinstance(old, list):
        for own, other in zip(new, old, strict=True):
            assert_holds(own, other, place)
    else:
        assert new == old, place


def keys_of(value):
    if isinstance(value, list):
        return set().union(*map(keys_of, value))
    if not isinstance(value, dict):
        return set()
    inner = [
        list(each.values()) if key in BY_NAME and isinstance(each, dict) else each
        for key, each in value.items()
    ]
    return set(value) | keys_of(inner)


def test_each_version_has_its_files():
    assert {path.parent.name for path in FILES} == {f"version_{n + 1}" for n in range(VERSION)}


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_an_old_file_loses_nothing(path, tmp_path):
    old = Path(shutil.copy(path, tmp_path))
    save_project(open_project(old), tmp_path / "new.foldwise")
    assert_holds(content(tmp_path / "new.foldwise"), content(old))


def test_version_1_gives_the_results_that_it_gave():
    project = open_project(HERE / "version_1" / "choices.foldwise")
    first, second = assessments(project)
    assert (first.name, second.name, project.hidden) == ("first", "forest score", {"svm score"})
    assert (first.curve.auc, second.curve.auc) == pytest.approx((0.74518519, 0.86518519))
    assert (str(project.rule), project.prevalence, first.stakes.fn) == ("cost,fpr<=0.1", 0.02, 5)
    assert (second.point.threshold, second.outcomes) == (0.4, (13, 2, 18, 27))
    verdict = verdict_of(open_project(HERE / "version_1" / "results.foldwise"))
    assert verdict.friedman.statistic == pytest.approx(29.1)


def test_the_words_of_the_format_are_fixed():
    for kind, words in WORDS.items():
        assert set(map(word, kind)) == set(words.split()), "A new word makes a new version."
    assert set(KNOBS) == set(TUNING.split())


def test_the_page_on_the_format_names_every_key_and_word(tmp_path):
    page = set(re.findall(r"`(\w+)`", (ROOT / "docs" / "project-format.md").read_text("utf-8")))
    keys = set()
    for path in FILES:
        save_project(open_project(path), tmp_path / "new.foldwise")
        keys |= keys_of(content(tmp_path / "new.foldwise"))
    assert keys - page == set()
    assert set(" ".join(WORDS.values()).split()) - page == set()
