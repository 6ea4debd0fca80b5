"""Every metric's working ends in the value that is shown, and its sums add up."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference

from core.analysis.areas import SCORE_METRICS, of_positive
from core.analysis.contenders import Field
from core.data import Folds, Model, Predictions
from core.errors import InputError
from core.metrics.confusion import Confusion
from core.metrics.names import METRICS
from core.project import Project
from core.report.curve_sheets import models_sheet
from core.report.matrix_sheets import metrics_sheet
from core.report.sheet import number_cell
from core.teaching.workings.cautions import CAUTIONS
from core.teaching.workings.page import working_html
from core.teaching.workings.topics import MATRIX_TOPICS, SCORE_TOPICS, TOPICS, Topic, working_of
from core.text import fixed
from tests.teaching.arithmetic import check_arithmetic
from tests.teaching.samples import THREE_CLASSES, scored, typed

COSTS = [[0, 2], [1, 0]]


def work(project, key, **names):
    return working_of(project, Topic(key, **names))


def written(working):
    return [line.expression for line in working.lines]


def cells(sheet):
    return [[cell.text for cell in row[1:]] for row in sheet.rows]


def shown_metric(project, key):
    return metrics_sheet(Field(project).focus.tally, [key]).rows[0][1].text


def test_a_hebrew_name_keeps_its_place_on_the_page():
    project = Project(matrices={"שלום": Confusion(("a", "b"), np.array([[1, 2], [3, 4]]))})
    assert ">\u200eשלום\u200e, positive class" in working_html(work(project, "recall"))


def test_every_topic_says_when_it_misleads():
    assert set(TOPICS) - set(CAUTIONS) == {"macro_auc", "weighted_auc", "deciding"}


@pytest.mark.parametrize("key", METRICS)
@pytest.mark.parametrize(
    "project",
    [
        typed([[20, 10], [30, 90]], COSTS),
        typed([[20, 10], [30, 90]], [[-1, 2.5], [1, 0]], prevalence=0.01, positives=("N",)),
        typed(THREE_CLASSES),
    ],
)
def test_a_metric_is_worked_out_to_the_value_shown(key, project):
    working = work(project, key)
    assert working.result == shown_metric(project, key)
    assert check_arithmetic(working) > 0
    assert working.meaning and working.misleads


def squares(size):
    count = st.sampled_from([0, 0, 1, 2, 7, 30, 12_345, 10**12])
    return st.lists(st.lists(count, min_size=size, max_size=size), min_size=size, max_size=size)


@settings(max_examples=60)
@given(st.integers(2, 4).flatmap(squares), st.sampled_from([None, 0.2]))
def test_any_matrix_is_worked_out_to_the_values_shown(counts, prevalence):
    project = typed(counts, prevalence=prevalence)
    for key in METRICS:
        working = work(project, key)
        assert working.result == shown_metric(project, key)
        check_arithmetic(working)
    check_arithmetic(work(project, "per_class"))


def test_precision_reads_as_it_would_on_paper():
    working = work(typed([[20, 10], [30, 90]]), "precision")
    assert written(working) == ["TP / (TP + FP)", "20 / (20 + 30)", "20 / 50", "0.400"]
    assert cells(working.tables[0])[0] == ["TP = 20", "FN = 10", "30"]


def test_two_class_mcc_divides_the_numbers_of_its_own_formula():
    assert written(work(typed([[20, 10], [30, 90]]), "mcc"))[-2:] == ["1,500 / 4242.6", "0.354"]


def test_an_undefined_metric_shows_its_zero_over_zero_and_the_reason():
    working = work(typed([[0, 2], [0, 4]]), "precision")
    assert written(working)[-2:] == ["0 / 0", "–"]
    assert "never predicted" in working.lines[-1].remark
    assert "scikit-learn reports 0" in working.conventions[0]


def test_kappa_shows_the_chance_matrix_cell_by_cell():
    working = work(typed(THREE_CLASSES), "kappa")
    chance = cells(working.tables[0])
    assert chance[0][0] == "100 × 120 / 200 = 60"
    values = [[int(text.split("= ")[1]) for text in row] for row in chance]
    assert values == [[60, 30, 10], [36, 18, 6], [24, 12, 4]]
    assert written(working)[-3:] == ["(140 − 82) / (200 − 82)", "58 / 118", "0.492"]


def test_cost_shows_each_product_and_what_transposed_costs_give():
    working = work(typed([[20, 10], [30, 90]], COSTS), "cost")
    assert cells(working.tables[0]) == [
        ["20 × 0 = 0", "10 × 2 = 20"],
        ["30 × 1 = 30", "90 × 0 = 0"],
    ]
    assert working.result == "50"
    assert working.conventions[0].endswith("give 70.")


def test_the_per_class_report_has_all_three_averages():
    working = work(typed([[2, 0, 0], [1, 0, 0], [0, 0, 2]]), "per_class")
    ends = written(working)[1::2]
    assert ends == ["0.556", "0.667", "0.800", "0.667", "0.800", "0.800", "0.600", "0.720", "0.800"]
    assert check_arithmetic(working) == 9


@pytest.mark.parametrize("key", SCORE_METRICS)
def test_a_score_metric_is_worked_out_to_the_value_shown(key):
    project = scored(fpr_range=(0.05, 0.45))
    working = work(project, key)
    assert working.result == number_cell(of_positive(key, Field(project).focus.assessment)).text
    assert check_arithmetic(working) > 0 or "…" in written(working)[-2]


SCORES = st.lists(st.sampled_from([0.0, 0.1, 0.25, 0.5, 0.75, 1.0, 3.0]), min_size=1, max_size=6)


@settings(max_examples=80)
@given(SCORES, SCORES, st.booleans(), st.sampled_from([None, 0.02]))
def test_any_scores_are_worked_out_to_the_values_shown(positives, negatives, reversed, prevalence):
    project = scored(positives, negatives, reversed, prevalence=prevalence)
    one = Field(project).focus.assessment
    for key in SCORE_METRICS:
        working = work(project, key)
        assert working.result == number_cell(of_positive(key, one)).text
        check_arithmetic(working)


@settings(max_examples=40)
@given(SCORES, SCORES)
def test_the_other_conventions_are_those_of_scikit_learn(positives, negatives):
    project = scored(positives, negatives)
    truth, scores = project.predictions.truth == 0, positives + negatives
    precision, recall, _ = reference.precision_recall_curve(truth, scores)
    expected = {
        "average_precision": reference.auc(recall, precision),
        "partial_auc": reference.roc_auc_score(truth, scores, max_fpr=0.1),
    }
    for key, value in expected.items():
        near = {fixed(value - 1e-12), fixed(value + 1e-12)}
        assert any(text in work(project, key).conventions[0] for text in near)


def test_the_twenty_scores():
    project = scored()
    assert written(work(project, "auc"))[-2:] == ["(68 + 0 / 2) / (10 × 10)", "0.680"]
    eer = work(project, "eer")
    assert eer.result == "0.400"
    assert "0.329" in eer.conventions[0]
    assert "0.505" in eer.conclusion


def test_the_eer_between_two_points_names_the_other_rules():
    working = work(scored([0.9, 0.8, 0.3], [0.7, 0.2]), "eer")
    assert working.result == "0.333"
    assert [text.split()[-1] for text in working.conventions] == ["0.200.", "0.417."]


def test_a_small_curve_is_built_one_score_at_a_time():
    working = work(scored(), "roc")
    assert len(working.steps) == len(working.tables[0].rows) == 21
    points = [(step.fpr, step.tpr) for step in working.steps]
    assert points[:5] == [(0, 0), (0, 0.1), (0, 0.2), (0.1, 0.2), (0.1, 0.3)]
    assert points[-1] == (1, 1)
    assert working.steps[3].sentence == "Threshold 0.7 takes in 1 negative: go right 1/10."
    assert working.result == "0.680"


def test_tied_scores_make_one_sloping_step():
    steps = work(scored([3e-10, 2e-10], [2e-10, 1e-10]), "roc").steps
    assert [(step.fpr, step.tpr) for step in steps] == [(0, 0), (0, 0.5), (0.5, 1), (1, 1)]
    assert "slope" in steps[2].sentence


def test_an_auc_pooled_over_leave_one_out_is_called_biased():
    folds = Folds(np.arange(20), tuple(map(str, range(20))), np.zeros(20, dtype=int))
    project = Project(predictions=scored().predictions.with_folds(folds, None))
    assert "biases" in work(project, "auc").subject


def three_class_project():
    random = np.random.default_rng(1)
    truth = random.choice(3, 60, p=[0.6, 0.3, 0.1])
    shares = random.dirichlet([1, 1, 1], 60) / 2 + np.eye(3)[truth] / 4 + 1 / 12
    model = Model("M", dict(enumerate(shares.T)))
    return Project(predictions=Predictions(("a", "b", "c"), truth, (model,)))


def test_many_classes_have_a_working_for_each_auc_shown():
    project = three_class_project()
    sheet = models_sheet(Field(project))
    for key, header in (("macro_auc", "Macro AUC"), ("weighted_auc", "Weighted AUC")):
        working = work(project, key)
        assert working.result == sheet.rows[0][sheet.headers.index(header)].text
        assert check_arithmetic(working) == 1
    recall = work(project, "recall", against_rest=True)
    assert recall.result == sheet.rows[0][sheet.headers.index("TPR")].text


def test_workings_stay_short_on_many_rows_and_many_classes():
    random = np.random.default_rng(0)
    long = scored(random.random(50_000), random.random(50_000) ** 2)
    wide = typed(random.integers(0, 9, (1000, 1000)))
    for project, keys in ((long, SCORE_TOPICS), (wide, MATRIX_TOPICS)):
        for key in keys:
            working = work(project, key)
            assert len(working_html(working)) < 40_000
            assert max(map(len, written(working))) < 200
    steps = work(long, "roc").steps
    assert len(steps) < 30 and (steps[-1].fpr, steps[-1].tpr) == (1, 1)


def test_names_stay_text_on_the_page():
    matrix = Confusion(("<b>x</b>", "<img src=y>"), np.array([[1, 2], [3, 4]]))
    page = working_html(work(Project(matrices={"<i>M": matrix}), "kappa"))
    assert "&lt;img src=y&gt;" in page
    assert not any(tag in page for tag in ("<img", "<b>", "<i>"))


def test_a_number_that_is_not_there_says_what_it_needs():
    with pytest.raises(InputError, match="Open predictions or type a matrix"):
        work(Project(), "kappa")
    with pytest.raises(InputError, match="needs a model with scores"):
        work(typed(THREE_CLASSES), "auc")
