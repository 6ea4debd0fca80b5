"""The workings of held-out and per-fold values, against scikit-learn on each fold's rows."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics as reference

from core.analysis.comparison import COMPARABLE
from core.analysis.points import assessments
from core.analysis.uncertainty import held_out_tally
from core.analysis.verdicts import verdict_of
from core.comparison.settings import Settings
from core.curves.rules import Rule, RuleKind
from core.errors import InputError
from core.report.comparison_sheets import results_sheet
from core.report.curve_sheets import point_sheet
from core.teaching.workings.page import working_html
from core.teaching.workings.topics import Topic, working_of
from tests.saving import samples
from tests.teaching.arithmetic import calculated, check_arithmetic

MODEL = "logreg score"


def rows_of(project):
    predictions = project.predictions
    return predictions.truth == 0, predictions.models[0].scores[None], predictions.folds.codes


def test_each_fold_is_counted_at_the_threshold_that_the_others_chose():
    project = replace(samples.scored(), rule=Rule(RuleKind.FPR, 0.1))
    working = working_of(project, Topic("held_out", MODEL))
    positive, scores, folds = rows_of(project)
    assert len(working.tables[0].rows) == 5
    for fold, (_, threshold, tp, _, fp, _) in enumerate(working.tables[0].rows):
        held, flagged = folds == fold, scores >= threshold.number
        fpr, tpr, _ = reference.roc_curve(positive[~held], scores[~held], drop_intermediate=False)
        assert flagged[~held & positive].mean() == pytest.approx(tpr[fpr <= 0.1].max())
        assert [fp.number, tp.number] == np.bincount(positive[held & flagged]).tolist()
    one = assessments(project)[0]
    shown = [row[-1].text for row in point_sheet(one.tally, held_out_tally(one)).rows]
    assert set(shown) <= {line.expression for line in working.lines}
    assert working.result == shown[0] and check_arithmetic(working) >= 10


def test_with_no_rule_there_are_no_held_out_values():
    with pytest.raises(InputError, match="a rule that chooses"):
        working_of(replace(samples.scored(), rule=Rule()), Topic("held_out"))


def test_each_folds_auc_is_worked_out_from_its_pairs():
    project = samples.scored()
    positive, scores, folds = rows_of(project)
    rows = working_of(project, Topic("by_fold", MODEL)).tables[0].rows
    expected = [reference.roc_auc_score(positive[folds == f], scores[folds == f]) for f in range(5)]
    assert [calculated(row[1].text) for row in rows] == pytest.approx(expected)


@pytest.mark.parametrize("key", COMPARABLE)
def test_any_metrics_mean_ends_in_the_one_that_the_results_show(key):
    project = replace(samples.scored(), comparison=Settings(metric=key))
    working = working_of(project, Topic("by_fold", MODEL))
    *folds, mean, _ = results_sheet(verdict_of(project)).rows
    assert [row[-1].text for row in working.tables[0].rows] == [row[1].text for row in folds]
    assert working.result == mean[1].text and check_arithmetic(working) == 1
    for *_, step, value in working.tables[0].rows:
        if "/" in step.text:
            assert calculated(step.text) == pytest.approx(value.number, rel=1e-3)
    assert "Mean" in working_html(working)


def test_a_table_of_results_has_its_mean_and_its_deciding_test():
    project = samples.compared()
    mean = working_of(project, Topic("by_fold", "tree")).result
    assert float(mean) == pytest.approx(project.results.values[:, 1].mean(), abs=6e-4)
    assert working_of(project, Topic("deciding")).title == "Wilcoxon signed-rank test"
