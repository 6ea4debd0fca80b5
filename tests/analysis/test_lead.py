"""Who wins at the operating point."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from core.analysis import sentences
from core.analysis.contenders import Field
from core.analysis.lead import lead
from core.curves.rules import parse_rule
from core.metrics.confusion import Confusion, Costs
from core.project import Project
from tests.analysis.projects import folds_of, miss_costs, probabilities, project_of


def _models(rows, **separations):
    random = np.random.default_rng(0)
    truth, shared = np.arange(rows) % 3 == 0, random.normal(size=rows)
    return truth, {name: probabilities(random, truth, d, shared) for name, d in separations.items()}


def test_the_best_auc_can_lose_at_the_operating_point():
    truth = np.repeat([1, 0], 100)
    negatives = np.arange(100.0)
    outputs = {
        "even": np.append(np.linspace(75, 92, 100), negatives),
        "sharp": np.append(np.repeat([200.0, 20], [60, 40]), negatives),
    }
    field = Field(project_of(truth, outputs, "fpr<=0.1"))
    even, sharp = field.contenders
    assert even.curve.auc > sharp.curve.auc
    assert "sharp at threshold 200 finds 60%" in sentences.point_sentence(field)
    assert lead(field).ranking == ("sharp", "even")


RULES = "start 0.4 eer youden f1 cost fpr<=0.1 safe-fpr<=0.1 tpr>=0.9 precision>=0.7 cost,fpr<=0.2"


@pytest.mark.parametrize("rule", RULES.split())
def test_a_clear_lead_is_proven_under_every_rule(rule):
    found = lead(Field(project_of(*_models(600, weak=0.9, strong=2.5), rule)))
    assert found.sentence.startswith("strong wins: ahead of weak by")
    assert 0 < found.interval[0] < found.difference < found.interval[1]


def test_a_small_lead_is_not_proven():
    found = lead(Field(project_of(*_models(300, a=1.5, b=1.5), "fpr<=0.1")))
    assert "leads, not proven" in found.sentence
    assert found.interval[0] < 0


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_the_interval_between_fixed_decisions_matches_a_bootstrap(prevalence):
    truth, outputs = _models(3000, a=1.8, b=1.2)
    found = lead(Field(project_of(truth, outputs, costs=miss_costs(5), prevalence=prevalence)))
    paid = [np.where(truth, 5 * (own < 0.5), own >= 0.5) for own in outputs.values()]
    saved, random = paid[1] - paid[0], np.random.default_rng(0)
    parts = {1: saved} if prevalence is None else {0.05: saved[truth], 0.95: saved[~truth]}
    means = sum(w * random.choice(own, (1000, len(own))).mean(axis=1) for w, own in parts.items())
    assert found.difference == approx(sum(w * own.mean() for w, own in parts.items()))
    assert found.interval[1] - found.difference == approx(1.96 * means.std(), rel=0.07)


def test_four_lucky_rows_prove_nothing():
    truth = np.arange(20) % 2
    assert not lead(Field(project_of(truth, {"a": truth, "b": truth ^ (np.arange(20) < 4)}))).proven


def test_folds_widen_the_interval_as_in_the_corrected_t():
    truth, outputs = _models(600, a=1.8, b=1.2)
    plain = lead(Field(project_of(truth, outputs)))
    folded = lead(Field(project_of(truth, outputs, folds=folds_of(np.arange(600) % 10))))
    assert np.ptp(folded.interval) / np.ptp(plain.interval) == approx((1 + 10 / 9) ** 0.5)


@pytest.mark.parametrize("rows", [500, 30_000])
def test_the_lead_does_not_move_with_row_or_model_order(rows):
    truth, outputs = _models(rows, a=1.6, b=1.5)
    order = np.random.default_rng(1).permutation(rows)
    shuffled = {name: outputs[name][order] for name in "ba"}
    found = lead(Field(project_of(truth, outputs, "fpr<=0.01")))
    assert lead(Field(project_of(truth[order], shuffled, "fpr<=0.01"))) == found


def test_of_those_level_under_a_cap_the_one_with_fewer_false_alarms_ranks_first():
    truth, row = np.repeat([1, 0], 20), np.arange(40)
    field = Field(project_of(truth, {"loose": row < 22, "tight": row < 21}, "fpr<=0.1"))
    assert [one.name for one, _ in field.ranking] == ["tight", "loose"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_dead_heat_goes_by_auc_and_not_by_the_order_of_the_columns(order):
    truth = np.array([1, 1, 1, 0, 0, 0])
    outputs = {"near miss": [0.9, 0.8, 0.4, 0.3, 0.2, 0.1], "blunder": [0.9, 0.8, 0, 0.3, 0.2, 0.1]}
    given = {name: np.array(scores) for name, scores in list(outputs.items())[::order]}
    ranking = Field(project_of(truth, given)).ranking
    assert [one.name for one, _ in ranking] == ["near miss", "blunder"]
    assert ranking[0][1] == ranking[1][1]


def test_identical_models_are_level():
    truth, outputs = _models(60, a=1.5)
    found = lead(Field(project_of(truth, outputs | {"b": outputs["a"]})))
    assert (found.sentence, found.proven) == ("a and b are level on error rate.", False)


def test_s14_s15_the_cheaper_matrix_is_named_with_why_and_where():
    labels = ("P", "N")
    counts = {"M1": [[20, 10], [30, 90]], "M2": [[10, 20], [15, 105]]}
    matrices = {name: Confusion(labels, np.array(own)) for name, own in counts.items()}
    costs = Costs(labels, np.array([[0.0, 2], [1, 0]]))
    field = Field(Project(matrices=matrices, costs=costs))
    assert sentences.cost_sentence(field.peers) == (
        "M1 is cheapest: it costs 50 against 55 for M2, though it errs more "
        "(26.7% against 23.3%): its errors are the cheaper kind."
    )
    reigns = sentences.reigns_sentence(field)
    assert reigns.endswith("M2 below 1.5 and M1 above 1.5.")
    assert lead(field).interval is None
    even = Field(replace(field.project, costs=Costs(labels, np.array([[0, 1.5], [1, 0]]))))
    assert sentences.cost_sentence(even.peers) == "M1 and M2 cost the same, 45."
    plain = sentences.cost_sentence(Field(Project(matrices=matrices)).peers)
    assert plain == "M2 makes the fewest errors: 35 against 40 for M1."


def test_no_model_wins_from_unlike_starting_thresholds():
    truth = np.arange(3000) % 12 == 0
    random = np.random.default_rng(0)
    timid = probabilities(random, truth, 2.5) ** 40
    points = np.round(10 * probabilities(random, truth, 1.2))
    project = project_of(truth, {"timid": timid, "points": points}, costs=miss_costs(20))
    found = lead(Field(project))
    assert (found.ranking[0], found.proven) == ("points", False)
    assert found.interval[0] > 0
    assert "start from like thresholds" in found.sentence and "Least cost" in found.sentence
    fair = lead(Field(replace(project, rule=parse_rule("cost"))))
    assert (fair.ranking[0], fair.proven, fair.advice) == ("timid", True, "")


def _typed(costs, **counts):
    matrices = {name: Confusion(("1", "0"), np.array(own)) for name, own in counts.items()}
    return Project(matrices=matrices, costs=Costs(("1", "0"), np.array(costs, float)))


@pytest.mark.parametrize(
    ("prevalence", "ending"),
    [
        (None, 'It costs 340, against 920 for always answering "1".'),
        (0.01, 'At a prevalence of 1% it costs 175.7, against 200 for always answering "0".'),
    ],
)
def test_with_costs_the_baseline_is_the_cheapest_single_answer(prevalence, ending):
    project = _typed([[0, 20], [1, 0]], m=[[70, 10], [140, 780]])
    sentence = sentences.accuracy_sentence(Field(replace(project, prevalence=prevalence)).focus)
    assert sentence.endswith(ending)


def test_the_break_even_allows_for_a_gain():
    field = Field(_typed([[-50, 20], [5, 0]], a=[[40, 10], [100, 850]], b=[[25, 25], [20, 930]]))
    assert "(FN − TP)/(FP − TN), now 14:" in sentences.reigns_sentence(field)


def test_a_threshold_set_by_hand_ranks_no_model_that_misses_the_rule():
    truth, outputs = _models(300, a=1.5, b=1.2)
    project = project_of(truth, outputs | {"eager": np.ones(300, int)}, "fpr<=0.1")
    field = Field(replace(project, thresholds={"a": 0.99}, costs=miss_costs(50)))
    assert [one.name for one, _ in field.ranking] == ["b", "a"]
