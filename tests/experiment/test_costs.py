import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from core.analysis.experiment import Effect, findings_of
from core.analysis.points import assessments
from core.experiment.costs import are_even, cheapest
from core.experiment.fold import Fold
from core.experiment.setup import COST_RATIOS
from core.experiment.splits import make_splits
from tests.experiment.support import blobs, dataset_of, run, setup_of

DATA = dataset_of(*blobs(300, 0.15, gap=1))
COSTS = np.array([[0.0, 1], [5, 0]])


def test_rows_of_the_cost_matrix_are_the_actual_classes():
    shares = np.array([[0.9, 0.1], [0.8, 0.2], [0.1, 0.9]])
    assert cheapest(shares, COSTS, 1).tolist() == [0, 1, 1]
    assert cheapest(shares, COSTS.T, 1).tolist() == [0, 0, 1]


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_the_decision_has_the_least_expected_cost_whichever_class_is_positive(classes):
    random = np.random.default_rng(classes)
    shares = random.dirichlet(np.ones(classes), 200)
    for positive in [*range(classes)] * 5:
        costs = random.normal(size=(classes, classes))
        assert (cheapest(shares, costs, positive) == (shares @ costs).argmin(axis=1)).all()
        assert (cheapest(shares, None, positive) == shares.argmax(axis=1)).all()


def test_a_tie_goes_to_the_positive_class():
    assert cheapest(np.array([[0.5, 0.5]]), None, 1).tolist() == [1]
    assert cheapest(np.array([[0.4, 0.2, 0.4]]), None, 2).tolist() == [2]


def test_costs_are_even_where_no_error_is_dearer():
    assert are_even(3 - 3 * np.eye(3))
    assert are_even(np.array([[-1, 1], [2, 0]]))
    assert not are_even(COSTS)


def test_metacost_bags_relabels_and_refits_once():
    setup = setup_of(remedies=["metacost"], scheme="holdout", tuning={"metacost.bags": 4})
    fold = Fold(DATA, setup, make_splits(DATA, setup.validation)[0], 0)
    (train, test), random = fold.rows, np.random.default_rng(fold.seed)
    shares = []
    for _ in range(4):
        bag = random.integers(len(train), size=len(train))
        random.integers(2**31)
        model = LogisticRegression().fit(train.points[bag], train.truth[bag])
        shares.append(model.predict_proba(train.points))
    labels = (np.mean(shares, axis=0) @ COSTS).argmin(axis=1)
    expected = LogisticRegression().fit(train.points, labels).predict_proba(test.points)[:, 1]

    predictions = run(DATA, setup, COSTS).predictions
    np.testing.assert_allclose(predictions.model("logistic + MetaCost").scores[1], expected)
    np.testing.assert_array_equal(predictions.truth, DATA.truth[test.source])


def test_metacost_runs_beside_the_plain_learner_and_least_cost_and_both_are_cheaper():
    project = run(DATA, setup_of(remedies=["metacost"], repeats=5), COSTS)
    assert project.model_names == ["logistic", "logistic + least cost", "logistic + MetaCost"]
    plain, least, _ = assessments(project)
    np.testing.assert_array_equal(least.decisions, plain.score.values >= 1 / 6)
    assert [one.change.effect for one in findings_of(project).tested] == [Effect.HELPS] * 2


def test_relabelling_may_leave_one_class():
    project = run(DATA, setup_of(remedies=["metacost"], scheme="holdout"), [[0, 1], [1e9, 0]])
    assert set(project.predictions.model("logistic + MetaCost").predicted) == {1}


def test_the_sweep_trades_accuracy_for_recall_and_agrees_with_a_run_at_each_ratio():
    setup = setup_of(remedies=["metacost"], cost_sweep=True, tuning={"metacost.bags": 3})
    plain, *swept = findings_of(run(DATA, setup, COSTS)).models
    assert plain.trial.cost_sweep is None
    at_five = COST_RATIOS.index(5)
    for one in swept:
        sweep = one.trial.cost_sweep
        assert sweep.accuracy[at_five] == one.value("accuracy")
        assert sweep.recall[at_five] == one.value("recall")
        assert sweep.recall[0] < 0.5 < 0.9 < sweep.recall[-1]
        assert sweep.accuracy[0] > 0.8 > 0.5 > sweep.accuracy[-1]


def test_even_costs_are_pointed_out():
    (note,) = run(DATA, setup_of(remedies=["least-cost"])).experiment.notes
    assert "Every error costs the same" in note
