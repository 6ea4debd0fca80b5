from itertools import count

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.errors import Cancelled
from core.experiment import learners
from core.experiment.learners import Fitter
from core.experiment.setup import KNOBS, Learner
from core.experiment.splits import make_splits
from tests.experiment.support import blobs, dataset_of, mixed, never_stop, rows_of, run, setup_of

X, Y = blobs(150, 0.3)
DATA = dataset_of(X, Y)
QUICK = {"forest.trees": 10, "boosting.trees": 10, "metacost.bags": 2}


def scores(project):
    return project.predictions.models[0].scores[1]


@pytest.mark.parametrize(
    ("learner", "peer"),
    [
        ("logistic", LogisticRegression()),
        ("knn", KNeighborsClassifier()),
        ("bayes", GaussianNB(var_smoothing=1e-3)),
    ],
)
def test_predictions_are_those_of_a_scikit_learn_pipeline(learner, peer):
    project = run(DATA, setup_of([learner]))
    splits = [(split.train, split.test) for split in make_splits(DATA, project.setup.validation)]
    pipeline = make_pipeline(StandardScaler(), peer)
    expected = cross_val_predict(pipeline, X, Y, cv=splits, method="predict_proba")[:, 1]
    np.testing.assert_allclose(scores(project), expected[project.experiment.rows], atol=1e-8)


def test_naive_bayes_counts_the_levels_of_nominal_features():
    codes = (X > 0.5).astype(int)
    project = run(
        dataset_of(codes, Y, nominal=range(3)), setup_of(["bayes"], scheme="resubstitution")
    )
    peer = CategoricalNB(min_categories=3).fit(codes, Y)
    np.testing.assert_allclose(scores(project), peer.predict_proba(codes)[:, 1])


def test_a_forest_grown_in_steps_is_the_forest_grown_at_once(monkeypatch):
    monkeypatch.setattr(learners, "_FOREST_STEP", 450)
    rows = rows_of(X, Y)
    ours = Fitter(Learner.FOREST, setup_of(tuning=QUICK), 2, 7, never_stop).probabilities(
        rows, rows
    )
    peer = RandomForestClassifier(10, random_state=7).fit(X, Y)
    np.testing.assert_array_equal(ours, peer.predict_proba(X))


def test_every_learner_learns_from_mixed_features_with_gaps_and_three_classes():
    predictions = run(mixed(), setup_of(list(Learner), tuning=QUICK)).predictions
    assert len(predictions.models) == 8
    for model in predictions.models:
        shares = np.column_stack([model.scores[label] for label in range(3)])
        auc = roc_auc_score(predictions.truth, shares, multi_class="ovr")
        assert auc == pytest.approx(0.5, abs=0.03) if model.name == "majority" else auc > 0.85


@pytest.mark.parametrize("key", [key for key in KNOBS if key.split(".")[0] in list(Learner)])
def test_every_setting_changes_the_predictions(key):
    def predicted(tuning):
        return scores(run(DATA, setup_of([key.split(".")[0]], scheme="holdout", tuning=tuning)))

    assert not np.array_equal(
        predicted(QUICK), predicted({**QUICK, key: KNOBS[key].limits.low * 3})
    )


def test_tiny_data_and_a_class_that_training_lacks_still_run():
    dataset = dataset_of([0, 1, 2, 3, 10, 11, 20], [0, 0, 0, 0, 2, 2, 1], "abc")
    project = run(dataset, setup_of(list(Learner), ["metacost"], "loo", tuning=QUICK))
    assert project.experiment.failures == ()
    assert all(model.scores[1][6] == 0 for model in project.predictions.models)
    assert 'no training row of "b"' in project.experiment.notes[-1]


def test_with_no_feature_that_varies_every_learner_gives_the_prior():
    dataset = dataset_of([3] * 12, [0, 0, 0, 1] * 3)
    project = run(dataset, setup_of(list(Learner), ["none", "smote", "cnn"]))
    assert {score for model in project.predictions.models for score in model.scores[1]} == {0.25}


def test_boosting_that_can_be_cancelled_is_plain_boosting():
    rows = rows_of(X, Y)
    fitter = Fitter(Learner.BOOSTING, setup_of(tuning={"boosting.trees": 30}), 2, 7, never_stop)
    peer = HistGradientBoostingClassifier(max_iter=30, max_leaf_nodes=8, min_samples_leaf=7)
    np.testing.assert_array_equal(fitter.probabilities(rows, rows), peer.fit(X, Y).predict_proba(X))


@pytest.mark.parametrize("learner", [Learner.BOOSTING, Learner.SVM])
def test_cancel_lands_inside_a_long_fit(learner):
    calls = count()

    def stop_at_the_fourth():
        if next(calls) == 3:
            raise Cancelled

    rows = rows_of(X, Y)
    with pytest.raises(Cancelled):
        Fitter(learner, setup_of(), 2, 7, stop_at_the_fourth).probabilities(rows, rows)
