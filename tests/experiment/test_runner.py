import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.analysis.experiment import Effect, findings_of
from core.analysis.verdicts import verdict_of
from core.charts.experiment import experiment_charts
from core.comparison import settings
from core.data import DataSet, Design, Feature
from core.edits.data import renamed
from core.edits.point import with_threshold
from core.errors import Cancelled, InputError
from core.experiment import checks, fold, learners
from core.experiment.runner import run_experiment
from core.experiment.setup import Learner, Remedy, Setup, Validation
from core.experiment.splits import make_splits
from core.experiment.workers import time_left
from core.report import experiment_words
from core.report import experiment_words as words
from core.report.experiment_sheets import experiment_sheets
from tests.experiment.support import blobs, dataset_of, mixed, run, setup_of
from tests.support import ROOT

X, Y = blobs(150, 0.2)
DATA = dataset_of(X, Y)
QUICK = {"forest.trees": 5, "boosting.trees": 5, "metacost.bags": 2}


def test_a_project_loads_no_heavy_library():
    code = (
        "import sys, core.edits.experiment, core.experiment.split_map;"
        "print(*{'sklearn', 'scipy', 'pandas'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b""


@pytest.mark.parametrize(
    "setup",
    [
        setup_of(list(Learner), ["none", "smote", "metacost"], tuning=QUICK),
        setup_of(["tree", "logistic"], list(Remedy), tuning=QUICK),
    ],
    ids=["learners", "remedies"],
)
def test_the_same_seed_gives_the_same_predictions_on_one_thread_and_on_two(setup):
    one, two = (run(mixed(), setup, threads=threads).predictions for threads in (1, 2))
    assert len(one.models) == len(setup.combinations)
    for first, second in zip(one.models, two.models, strict=True):
        np.testing.assert_array_equal(list(first.scores.values()), list(second.scores.values()))
        np.testing.assert_array_equal(first.predicted, second.predicted)


def test_a_model_does_not_depend_on_what_runs_beside_it():
    alone = run(DATA, setup_of(["tree"], ["smote-enn"])).predictions.models[0]
    among = run(DATA, setup_of(["knn", "tree"], ["over", "smote", "smote-enn"])).predictions
    np.testing.assert_array_equal(alone.scores[1], among.model(alone.name).scores[1])


@pytest.mark.parametrize(
    ("choices", "design", "test", "ratio"),
    [
        ({"scheme": "holdout"}, Design.CASES, "delong", None),
        ({"scheme": "loo"}, Design.CASES, "bootstrap", None),
        ({"folds": 10}, Design.FOLDS, "corrected_t", 1 / 9),
        ({"repeats": 10}, Design.REPEATED, "corrected_t", 1 / 2),
        (
            {"scheme": "subsampling", "rounds": 4, "train_share": 0.8},
            Design.REPEATED,
            "corrected_t",
            1 / 4,
        ),
        ({"scheme": "bootstrap", "rounds": 200}, Design.REPEATED, "corrected_t", 0.368 / 0.632),
    ],
)
def test_the_right_test_is_chosen_unasked(choices, design, test, ratio):
    verdict = verdict_of(run(DATA, setup_of(["majority", "bayes"], **choices)))
    assert (verdict.design, verdict.deciding) == (design, settings.Test(test))
    assert verdict.test_over_train == (ratio and pytest.approx(ratio, rel=0.03))
    assert verdict.pairs[0].favoured() == "naive Bayes"
    assert verdict.pairs[0].level == ("suggestive" if choices.get("scheme") == "loo" else "better")


def test_a_repeated_run_counts_each_case_once():
    assert run(DATA, setup_of(repeats=4)).predictions.rows_per_case == 4


def test_resubstitution_is_called_optimistic_and_proves_nothing():
    setup = setup_of(["knn"], ["none", "smote"], "resubstitution", tuning={"knn.k": 1})
    project = run(DATA, setup)
    assert project.model_names == ["k-NN (optimistic)", "k-NN + SMOTE (optimistic)"]
    findings = findings_of(project)
    assert words.headline(findings).startswith("Optimistic: on the very rows")
    assert "gets 100% right" in words.headline(findings)
    assert not findings.tested


def test_the_632_estimate_is_efrons():
    project = run(DATA, setup_of(scheme="bootstrap", rounds=8))
    pipeline = make_pipeline(StandardScaler(), LogisticRegression())
    misses = {}
    for split in make_splits(DATA, project.setup.validation):
        predicted = pipeline.fit(X[split.train], Y[split.train]).predict(X)
        for row in split.test:
            misses.setdefault(row, []).append(predicted[row] != Y[row])
    out_of_bag = np.mean([np.mean(own) for own in misses.values()])
    apparent = 1 - pipeline.fit(X, Y).score(X, Y)
    findings = findings_of(project)
    assert findings.models[0].error_632 == pytest.approx(0.368 * apparent + 0.632 * out_of_bag)
    assert "Resubstitution error (optimistic)" in experiment_sheets(findings)[1].headers


def test_the_learning_curve_rises_and_has_a_gap_where_smote_cannot_run():
    dataset = dataset_of(*blobs(200, 0.1, gap=2))
    project = run(dataset, setup_of(["bayes"], ["none", "smote"], "holdout", learning_curve=True))
    shares = project.experiment.train_shares
    assert (shares[0], shares[-1]) == (0.05, 0.9)
    plain, smote = (t.learning_curve["balanced_accuracy"] for t in project.experiment.trials)
    assert plain[0] < 0.6 < 0.8 < plain[-3]
    assert np.isnan(smote).tolist() == [True] + [False] * 9
    same = run(dataset, setup_of(["bayes"], scheme="subsampling", rounds=5, train_share=0.5))
    assert plain[shares.index(0.5)] == findings_of(same).models[0].value("balanced_accuracy")


def test_one_failure_is_explained_and_loses_nothing_else():
    dataset = dataset_of(np.arange(20), [0] * 18 + [1] * 2)
    project = run(dataset, setup_of(["logistic", "tree"], ["none", "over", "smote"]))
    assert len(project.model_names) == 4
    (line,) = words.failure_lines(project.experiment)
    assert line.startswith("logistic + SMOTE and tree + SMOTE did not run. SMOTE needs two")
    with pytest.raises(InputError, match="SMOTE needs two training rows"):
        run(dataset, setup_of(remedies=["smote"]))


def test_an_svm_past_its_limit_fails_alone(monkeypatch):
    monkeypatch.setattr(learners, "MOST_SVM_ROWS", 50)
    project = run(DATA, setup_of(["svm"], ["none", "under"]))
    assert project.model_names == ["SVM + under-sampling"]
    assert "up to 50 training rows" in project.experiment.failures[0].reason


@pytest.mark.parametrize("limit", ["MOST_CELLS", "MOST_PROBABILITIES"])
def test_a_run_past_a_limit_is_refused_before_it_starts(monkeypatch, limit):
    monkeypatch.setattr(checks, limit, 100)
    with pytest.raises(InputError, match=r" 100\."):
        run(DATA, Setup(), progress=lambda *_: pytest.fail("It started."))


def test_each_split_is_prepared_and_resampled_once(monkeypatch):
    calls = []

    def counting(work):
        return lambda *given: calls.append(work.__name__) or work(*given)

    monkeypatch.setattr(fold, "prepared", counting(fold.prepared))
    monkeypatch.setattr(fold.sampling, "with_smote", counting(fold.sampling.with_smote))
    run(DATA, setup_of(["bayes", "knn"], ["smote", "smote-enn", "smote-tomek"]), threads=2)
    assert sorted(calls) == ["prepared"] * 3 + ["with_smote"] * 3


def test_progress_moves_and_cancel_stops_every_thread():
    before, seen = set(threading.enumerate()), []

    def progress(stage, fraction):
        seen.append(stage)
        if fraction and "left" in stage:
            raise Cancelled

    with pytest.raises(Cancelled):
        run(DATA, Setup(Validation(folds=100, repeats=100)), progress=progress, threads=2)
    assert "of 10,000, about " in seen[-1]
    assert set(threading.enumerate()) == before


def test_time_left_is_rounded():
    assert [time_left(s) for s in (0.2, 42.4, 600, 9000)] == [
        "about 1 s left",
        "about 42 s left",
        "about 10 min left",
        "about 2.5 h left",
    ]


def test_a_fault_in_a_thread_is_not_swallowed(monkeypatch):
    monkeypatch.setitem(learners._LEARNERS, Learner.LOGISTIC, None)
    with pytest.raises(TypeError):
        run(DATA, Setup())


@pytest.fixture(scope="module")
def imbalanced():
    dataset = dataset_of(*blobs(600, 0.1, gap=1))
    return run(dataset, setup_of(remedies=["none", "tomek", "smote"], repeats=10))


def test_the_answer_says_what_helps_and_at_what_price(imbalanced):
    findings = findings_of(imbalanced)
    assert words.headline(findings) == (
        "Logistic regression: SMOTE helps; there is not enough evidence that Tomek helps."
    )
    plain, _, smote = findings.models
    trade, ranking, basis = words.details(findings)
    assert f'finds {smote.rates[0]:.0%} of "yes" instead of {plain.rates[0]:.0%}' in trade
    assert "No gain in AUC is proven" in ranking
    assert "balanced accuracy decides" in basis


def test_the_answer_has_the_p_values_of_the_compare_tab(imbalanced):
    chosen = settings.Settings(metric="balanced_accuracy", control="logistic")
    pairs = verdict_of(replace(imbalanced, comparison=chosen)).pairs
    changes = [one.change for one in findings_of(imbalanced).tested]
    assert [change.p for change in changes] == [pair.p_adjusted() for pair in pairs]


def test_a_remedy_that_costs_more_is_said_to_hurt():
    dataset = dataset_of(*blobs(400, 0.1, gap=1))
    project = run(dataset, setup_of(remedies=["none", "smote"], repeats=5), [[0, 3], [1, 0]])
    findings = findings_of(project)
    assert findings.tested[0].change.effect is Effect.HURTS
    assert words.headline(findings) == "Logistic regression: SMOTE hurts."


def test_the_answer_follows_a_new_name_but_not_a_moved_threshold(imbalanced):
    changed = renamed(with_threshold(imbalanced, "logistic", 0.1), "logistic", "mine")
    before, after = findings_of(imbalanced), findings_of(changed)
    assert after.models[0].name == "mine"
    assert [one.change for one in after.models] == [one.change for one in before.models]


def test_a_sweep_whose_rare_class_is_never_tested_has_no_chart():
    dataset = dataset_of(np.arange(12), [0] * 11 + [1])
    setup = setup_of(remedies=["metacost"], scheme="holdout", cost_sweep=True, tuning=QUICK)
    assert len(experiment_charts(findings_of(run(dataset, setup)))) == 1


def test_leave_one_out_only_suggests_that_a_remedy_helps():
    data = dataset_of(*blobs(120, 0.1, gap=2))
    setup = setup_of(remedies=["none", "over"], scheme="loo", tuning={"logistic.c": 0.01})
    findings = findings_of(run(data, setup))
    change = findings.models[1].change
    assert (change.effect, change.suggestive) == (Effect.UNCLEAR, True)
    assert change.p < 0.01
    assert any("can only suggest" in line for line in experiment_words.details(findings))


def test_a_patients_rows_are_one_case_in_intervals():
    patients = np.arange(240) // 4
    truth = (patients % 3 == 0).astype(np.int16)
    measure = Feature("x", truth + np.random.default_rng(0).normal(size=240))
    dataset = DataSet(("well", "ill"), truth, (measure,), "class", (Feature("id", patients + 0.0),))
    _, predictions = run_experiment(dataset, Setup(), 1 - np.eye(2), 1)
    assert (predictions.rows / predictions.rows_per_case, predictions.folds_per_case) == (60, 10)
