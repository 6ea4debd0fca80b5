"""No test row has a say in the model that predicts it."""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from core.analysis.experiment import Effect, findings_of
from core.analysis.points import assessments
from core.analysis.verdicts import verdict_of
from core.data import Feature
from core.experiment.setup import Remedy
from core.report.experiment_sheets import results_sheet
from core.text import UNDEFINED
from tests.experiment.support import blobs, dataset_of, run, setup_of

COSTS = [[0, 1], [5, 0]]


def test_on_pure_noise_every_resampler_and_metacost_score_an_auc_near_a_half():
    x, y = blobs(1500, 0.15, gap=0, features=8)
    setup = setup_of(["knn", "tree"], list(Remedy), tuning={"metacost.bags": 3})
    findings = findings_of(run(dataset_of(x, y), setup, COSTS))
    assert len(findings.models) == 26
    for one in findings.models:
        # The standard error of an AUC on these rows is 0.021.
        assert one.auc == pytest.approx(0.5, abs=0.06), one.name
        assert one.ranking is None or one.ranking.effect is not Effect.HELPS
    # The same rows do show a leak, where there is one.
    leaked = SMOTE(random_state=0).fit_resample(x, y)
    assert cross_val_score(KNeighborsClassifier(), *leaked, cv=3, scoring="roc_auc").mean() > 0.8


def test_a_prediction_does_not_depend_on_any_test_class_or_on_other_test_rows():
    x, y = blobs(120, 0.25)
    x[::9, 1] = np.nan
    setup = setup_of(["logistic"], list(Remedy), "holdout", stratified=False)
    first = run(dataset_of(x, y), setup, COSTS)
    test = first.experiment.rows
    y[test] = 1 - y[test]
    x[test[10:]] = 1000 * x[test[10:]] + 500
    second = run(dataset_of(x, y), setup, COSTS)
    for one, other in zip(first.predictions.models, second.predictions.models, strict=True):
        np.testing.assert_allclose(one.scores[1][:10], other.scores[1][:10], rtol=1e-12)


def test_f20_copies_of_a_test_row_never_reach_training():
    dataset = dataset_of(np.arange(12), [0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0])
    project = run(dataset, setup_of(["knn"], ["over"], "loo", tuning={"knn.k": 1}))
    assert project.predictions.rows == 12
    assert assessments(project)[0].tally["recall"].number == 0


def test_x01_the_pooled_auc_of_leave_one_out_is_never_given():
    dataset = dataset_of(np.arange(10), [1, 1, 1, 1, 0, 0, 0, 0, 0, 0])
    project = run(dataset, setup_of(["majority", "logistic"], scheme="loo"))
    # Every positive scores under every negative, so the pooled area would be 0.
    assert project.predictions.models[0].scores[1].tolist() == [3 / 9] * 4 + [4 / 9] * 6
    sheet = results_sheet(findings_of(project))
    cell = sheet.rows[0][sheet.headers.index("AUC")]
    assert (cell.text, cell.number) == (UNDEFINED, None)
    assert "biases AUC" in cell.tip
    assert verdict_of(project).metric_key == "accuracy"


def test_a_patient_cannot_be_recognised_across_folds():
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(150), 4)
    x = random.normal(size=(150, 4))[patient] + random.normal(0, 0.01, (600, 4))
    dataset = dataset_of(x, patient % 2, ids=(Feature("patient", patient.astype(float)),))

    def auc(group):
        return findings_of(run(dataset, setup_of(["knn"], group=group))).models[0].auc

    assert auc(None) < 0.6 < 0.8 < auc("")
