"""Verdicts from predictions."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics

from core.analysis.comparison import COMPARABLE, design_of
from core.analysis.contenders import Field
from core.analysis.lead import lead
from core.analysis.verdicts import verdict_of
from core.comparison import words
from core.comparison.methods import methods_paragraph
from core.comparison.settings import Settings, Test
from core.data import Design, Model, Results
from core.errors import Cancelled, InputError
from core.project import Project
from tests.analysis.projects import class_probabilities, folds_of, probabilities, project_of

RANDOM = np.random.default_rng(0)
TRUTH = (np.arange(240) % 3 == 0).astype(int)
OUTPUTS = {"a": probabilities(RANDOM, TRUTH, 1.8), "b": probabilities(RANDOM, TRUTH, 1.1)}
CODES = np.arange(240) // 24
MANY = np.arange(240) % 4
MANY_OUTPUTS = {name: class_probabilities(RANDOM, MANY) for name in "ab"}


def verdict(truth=TRUTH, outputs=OUTPUTS, at="start", folds=None, cases=None, **settings):
    return verdict_of(project_of(truth, outputs, at, folds, cases, comparison=Settings(**settings)))


def test_x07_delongs_test_with_ties():
    outputs = {
        "a": [0.9, 0.8, 0.6, 0.4, 0.4, 0.7, 0.4, 0.3, 0.2, 0.1],
        "b": [0.6, 0.9, 0.2, 0.5, 0.3, 0.8, 0.3, 0.4, 0.6, 0.1],
    }
    found = verdict(np.repeat([1, 0], 5), outputs)
    assert (found.deciding, found.means.tolist()) == (Test.DELONG, [0.84, 0.56])
    figures = found.pairs[0].figures(Test.DELONG)
    assert figures == approx({"z": 1.7103722209882732, "standard_error": 0.0268**0.5})
    assert found.pairs[0].p_adjusted() == approx(0.0871970644902114)


@pytest.mark.parametrize(("b", "c", "p"), [(0, 0, 1), (3, 3, 1), (1, 9, 0.021484375)])
def test_x05_exact_mcnemar(b, c, p):
    truth, row = np.arange(30) % 2, np.arange(30)
    outputs = {"a": truth ^ (row < c), "b": truth ^ (row >= 30 - b)}
    (pair,) = verdict(truth, outputs).pairs
    assert pair.figures(Test.MCNEMAR) == {"only_a": b, "only_b": c}
    assert (pair.p_adjusted(), pair.effect) == (approx(p), approx(b / c) if c else None)
    assert pair.better == ("b" if p < 0.05 else None)


@pytest.mark.parametrize("key", COMPARABLE)
def test_any_metric_can_be_compared_on_cases_and_on_folds(key):
    on_cases, on_folds = verdict(metric=key), verdict(metric=key, folds=folds_of(CODES))
    exact = {"auc": Test.DELONG, "accuracy": Test.MCNEMAR, "error_rate": Test.MCNEMAR}
    assert on_cases.deciding is exact.get(key, Test.BOOTSTRAP)
    assert on_folds.deciding is Test.CORRECTED_T
    for found in (on_cases, on_folds):
        assert found.pairs[0].favoured() == "a"
        assert 0 < found.pairs[0].p_adjusted() < 1


def _macro_auc(truth, shares):
    classes = range(shares.shape[1])
    wins = [stats.mannwhitneyu(shares[truth == c, c], shares[truth != c, c])[0] for c in classes]
    return np.mean(wins) / (60 * 180)


@pytest.mark.parametrize(
    ("truth", "outputs", "key", "measure"),
    [
        (TRUTH, OUTPUTS, "recall", lambda truth, own: (own[truth == 1] >= 0.5).mean()),
        (TRUTH, OUTPUTS, "brier", lambda truth, own: np.mean((own - truth) ** 2)),
        (TRUTH, OUTPUTS, "average_precision", metrics.average_precision_score),
        (MANY, MANY_OUTPUTS, "auc", _macro_auc),
    ],
    ids=["recall", "brier", "average precision", "macro AUC"],
)
def test_the_paired_bootstrap_matches_a_plain_one(truth, outputs, key, measure):
    random, gaps = np.random.default_rng(1), []
    classes = [np.flatnonzero(truth == label) for label in np.unique(truth)]
    for _ in range(200):
        rows = np.concatenate([random.choice(own, len(own)) for own in classes])
        gaps.append(np.subtract(*(measure(truth[rows], own[rows]) for own in outputs.values())))
    found = verdict(truth, outputs, metric=key)
    assert found.means == approx([measure(truth, own) for own in outputs.values()])
    error = found.pairs[0].figures(Test.BOOTSTRAP)["standard_error"]
    assert error == approx(np.std(gaps), rel=0.15)


@pytest.mark.parametrize("key", ["auc", "accuracy", "f1", "eer", "log_loss"])
@pytest.mark.parametrize("design", [Design.CASES, Design.FOLDS])
def test_a_verdict_does_not_move_with_row_or_model_order(key, design):
    order = np.random.default_rng(2).permutation(len(TRUTH))
    shuffled = {name: OUTPUTS[name][order] for name in "ba"}
    choices = {"at": "youden", "metric": key, "design": design}
    found = verdict(folds=folds_of(CODES), **choices)
    again = verdict(TRUTH[order], shuffled, folds=folds_of(CODES[order]), **choices)
    assert again.pairs[0].p_adjusted() == approx(found.pairs[0].p_adjusted())
    assert words.headline(again) == words.headline(found)


@pytest.mark.parametrize("test", [None, Test.BOOTSTRAP])
def test_error_and_accuracy_give_one_verdict_on_cases(test):
    right, wrong = (verdict(metric=key, test=test).pairs[0] for key in ("accuracy", "error"))
    assert (right.better, right.p_adjusted()) == (wrong.better, approx(wrong.p_adjusted()))


def test_fold_values_match_scikit_learn():
    found = verdict(folds=folds_of(CODES), metric="kappa")
    expected = [
        [metrics.cohen_kappa_score(TRUTH[rows], own[rows] >= 0.5) for own in OUTPUTS.values()]
        for rows in np.split(np.arange(240), 10)
    ]
    assert found.values == approx(np.array(expected))
    assert (found.design, found.test_over_train) == (Design.FOLDS, approx(1 / 9))


def test_where_a_rule_chooses_the_threshold_the_notes_say_on_what():
    assert "other folds" in verdict(at="f1", metric="f1", folds=folds_of(CODES)).notes[0]
    assert "flatters" in verdict(at="f1", metric="f1").notes[0]


def _repeated(order=slice(None)):
    """Three repeats of four folds, of which the first is TRUTH and OUTPUTS."""
    random, cases = np.random.default_rng(3), np.tile(np.arange(240), 3)
    codes = np.concatenate([random.permutation(240) % 4 + 4 * repeat for repeat in range(3)])
    later = TRUTH[cases[240:]]
    outputs = {n: np.append(own, probabilities(random, later))[order] for n, own in OUTPUTS.items()}
    return TRUTH[cases][order], outputs, "start", folds_of(codes[order], 4), cases[order]


def test_repeats_are_detected_and_give_the_size_of_their_splits():
    found = verdict(*_repeated())
    assert (found.design, found.blocks) == (Design.REPEATED, 12)
    assert found.test_over_train == approx(1 / 3)


def test_on_cases_a_case_that_recurs_counts_once_whatever_the_row_order():
    found = verdict(*_repeated(slice(None, None, -1)), design=Design.CASES)
    assert found.blocks == 240
    assert found.pairs[0].p_adjusted() == approx(verdict().pairs[0].p_adjusted())


def test_repeats_that_test_few_rows_are_still_repeats():
    project = project_of(TRUTH, OUTPUTS, folds=folds_of(CODES, 1), cases=np.arange(240))
    assert design_of(project.predictions) is Design.REPEATED


def test_folds_of_several_data_sets_are_averaged_first_and_a_gap_is_stated():
    truth = np.where(CODES == 0, 0, TRUTH)
    by_fold = verdict(truth, folds=folds_of(CODES))
    assert "Left out 1 fold (1)" in by_fold.notes[0]
    found = verdict(truth, folds=folds_of(CODES, datasets=tuple("vvwwxxyyzz")))
    assert (found.design, found.deciding) == (Design.DATASETS, Test.WILCOXON)
    assert found.block_names == tuple("vwxyz")
    assert found.values[:2] == approx(np.array([by_fold.values[0], by_fold.values[1:3].mean(0)]))
    assert "Left out 1 fold where the metric is undefined." in found.notes


def test_x01_leave_one_out_is_compared_on_accuracy_with_its_overlap_allowed_for():
    folds = folds_of(range(240))
    found, plain = verdict(folds=folds), verdict(metric="accuracy", test=Test.BOOTSTRAP)
    assert (found.metric_key, found.deciding) == ("accuracy", Test.BOOTSTRAP)
    z, plain_z = (each.pairs[0].figures(Test.BOOTSTRAP)["z"] for each in (found, plain))
    assert plain_z / z == approx((1 + 240 / 239) ** 0.5)
    assert "multiplied by 1.42" in methods_paragraph(found)
    for design in (Design.CASES, Design.FOLDS):
        with pytest.raises(InputError, match="Leave-one-out gives no fair AUC"):
            verdict(folds=folds, metric="auc", design=design)


@pytest.mark.parametrize("key", ["auc", "accuracy"])
def test_one_class_against_the_rest_is_not_compared_with_all_classes(key):
    project = project_of(MANY, MANY_OUTPUTS, comparison=Settings(metric=key))
    models = [project.predictions.models[0], Model("single", {0: MANY_OUTPUTS["b"][:, 0]})]
    with pytest.raises(InputError, match="against the rest for single, but of all classes for a"):
        verdict_of(replace(project, predictions=project.predictions.with_models(models)))


@pytest.mark.parametrize("key", ["auc", "accuracy", "f1", "eer"])
def test_identical_models_on_cases(key):
    found = verdict(outputs=dict.fromkeys("ab", OUTPUTS["a"]), metric=key)
    assert found.pairs[0].p_adjusted() == 1
    assert words.headline(found) == "Not enough evidence that a and b differ: neither is ahead."


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"metric": "speed"}, '"speed" is not a metric'),
        ({"metric": "f1", "test": Test.DELONG}, "cannot decide on F1"),
        ({"design": Design.FOLDS}, "needs a fold column"),
        ({"metric": "precision", "at": "2"}, "Precision is undefined for a"),
        ({"metric": "brier", "outputs": {"a": TRUTH + 5.0, "b": TRUTH + 7.0}}, "not probabilities"),
        ({"truth": np.arange(240) == 0}, "at least two cases of each class"),
        ({"folds": folds_of(TRUTH)}, "AUC is undefined in every fold"),
    ],
)
def test_what_cannot_be_compared_is_refused_with_its_cause(choices, cause):
    with pytest.raises(InputError, match=cause):
        verdict(**choices)


@pytest.mark.parametrize("key", ["auc", "f1"])
@pytest.mark.parametrize("folds", [None, folds_of(CODES)])
def test_a_comparison_can_be_cancelled_and_started_again(key, folds):
    def cancel(stage, fraction):
        raise Cancelled

    project = project_of(TRUTH, OUTPUTS, folds=folds, comparison=Settings(metric=key))
    with pytest.raises(Cancelled):
        verdict_of(project, cancel)
    assert words.headline(verdict_of(project)) == words.headline(verdict(folds=folds, metric=key))


def test_leave_one_out_only_suggests_a_lead_unless_another_test_is_chosen():
    # Always answering the training majority is wrong on every row of two even classes.
    truth = np.arange(60) % 2
    outputs = {"guess": np.arange(60) // 30, "majority": 1 - truth}
    found = verdict(truth, outputs, folds=folds_of(range(60)))
    assert (found.pairs[0].level, found.pairs[0].better) == ("suggestive", None)
    assert "leave-one-out cannot prove a lead" in words.headline(found)
    leader = lead(Field(project_of(truth, outputs, folds=folds_of(range(60)))))
    assert not leader.proven
    assert leader.sentence.endswith("but leave-one-out cannot prove a lead.")
    chosen = verdict(truth, outputs, folds=folds_of(range(60)), test=Test.MCNEMAR)
    assert chosen.pairs[0].better == "guess"


@pytest.mark.parametrize(
    ("design", "splits", "ratio", "t", "level"),
    [
        (Design.REPEATED, 100, 1 / 9, 2.4, "suggestive"),
        (Design.REPEATED, 100, 1 / 9, 3.0, "better"),
        (Design.FOLDS, 30, 1 / 29, 2.4, "suggestive"),
        (Design.FOLDS, 10, 1 / 9, 2.4, "better"),
        (Design.REPEATED, 30, 1 / 2, 2.1, "better"),
    ],
)
def test_with_small_test_parts_a_lead_must_allow_for_unstable_learners(
    design, splits, ratio, t, level
):
    noise = stats.zscore(np.random.default_rng(0).normal(size=splits), ddof=1)
    gaps = noise + t * (1 / splits + ratio) ** 0.5
    values = np.column_stack([50 + gaps, np.full(splits, 50)])
    names = tuple(map(str, range(splits)))
    table = Results(names, ("a", "b"), values, design, "accuracy", True, ratio)
    (pair,) = verdict_of(Project(results=table)).pairs
    assert pair.level == level
    assert pair.p(Test.CORRECTED_T) == approx(2 * stats.t.sf(t, splits - 1))
    if level == "suggestive":
        error = (1 / splits + (ratio / 2) ** 0.5) ** 0.5
        assert pair.p_cautious == approx(2 * stats.t.sf(gaps.mean() / error, splits - 1))
        assert "not once it allows for unstable learners" in words.pair_sentence(pair)


@pytest.mark.parametrize("folds", [None, folds_of(np.arange(240) // 48)])
def test_a_prevalence_leaves_macro_average_precision_alone(folds):
    settings = Settings(metric="ap")
    plain = project_of(MANY, MANY_OUTPUTS, folds=folds, comparison=settings)
    rare = project_of(MANY, MANY_OUTPUTS, folds=folds, comparison=settings, prevalence=0.01)
    assert words.headline(verdict_of(rare)) == words.headline(verdict_of(plain))


@pytest.mark.parametrize("folds", [None, folds_of(np.arange(600) % 5)], ids=["cases", "folds"])
def test_a_model_that_misses_the_rule_is_not_called_better(folds):
    truth, random = np.arange(600) % 4 == 0, np.random.default_rng(0)
    outputs = {name: probabilities(random, truth, 2) for name in "ab"} | {
        "eager": np.ones(600, int)
    }
    project = project_of(truth, outputs, "fpr<=0.1", folds, comparison=Settings(metric="recall"))
    found = verdict_of(project)
    assert found.models == ("a", "b")
    assert "eager is left out: it does not meet the rule." in found.notes
    with pytest.raises(InputError, match="eager does not meet the rule"):
        verdict_of(replace(project, hidden=frozenset("b")))


def test_all_the_rows_of_a_case_count_and_copies_prove_no_more():
    patients, copies = np.arange(240).repeat(4), {n: own.repeat(4) for n, own in OUTPUTS.items()}
    once = verdict_of(project_of(TRUTH, OUTPUTS)).pairs[0]
    copied = verdict_of(project_of(TRUTH.repeat(4), copies, cases=patients))
    assert (copied.deciding, copied.blocks) == (Test.BOOTSTRAP, 240)
    error = copied.pairs[0].figures(Test.BOOTSTRAP)["standard_error"]
    assert error == approx(once.figures(Test.DELONG)["standard_error"], rel=0.1)
    copies["a"][::4] = 0.5
    found = verdict_of(project_of(TRUTH.repeat(4), copies, cases=patients))
    assert found.means == approx([metrics.roc_auc_score(TRUTH.repeat(4), copies[n]) for n in "ab"])


def test_folds_that_hold_whole_patients_are_one_k_fold_run():
    project = project_of(TRUTH, OUTPUTS, folds=folds_of(CODES), cases=np.arange(240) // 4)
    found = verdict_of(project)
    assert (found.design, found.test_over_train) == (Design.FOLDS, approx(1 / 9))
