"""How often each 95% interval holds the true value.

Negatives score N(0, 1) and positives N(d, 1), so every true value follows from the normal law.
"""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.special import ndtr, ndtri

from core.analysis.contenders import Field
from core.analysis.lead import lead
from core.analysis.points import assessments
from core.analysis.uncertainty import FPR_GRID, band, with_intervals
from tests.analysis.projects import miss_costs, probabilities, project_of

SEPARATION = 1.5
FPR_RANGE = (0.0, 0.2)
MISS = 5
DEPLOYED = 0.05
_MIDDLES = (np.arange(200_000) + 0.5) / 200_000


def covers(interval, truth):
    return interval is not None and interval[0] <= truth <= interval[1]


def true_tpr(fpr, separation=SEPARATION):
    return ndtr(separation + ndtri(fpr))


@cache
def _true_areas(positives, negatives):
    false_alarms = negatives * ndtr(ndtri(_MIDDLES) - SEPARATION)
    return {
        "auc": ndtr(SEPARATION / np.sqrt(2)),
        "average_precision": np.mean(1 / (1 + false_alarms / (positives * _MIDDLES))),
        "eer": ndtr(-SEPARATION / 2),
        "partial_auc": FPR_RANGE[1] * true_tpr(FPR_RANGE[1] * _MIDDLES).mean(),
    }


def areas(random, positives, negatives):
    truth = np.repeat([1, 0], [positives, negatives])
    scores = random.normal(size=len(truth)) + SEPARATION * truth
    (one,) = assessments(project_of(truth, {"model": scores}, fpr_range=FPR_RANGE))
    true = _true_areas(positives, negatives)
    found = {key: covers(value.interval, true[key]) for key, value in with_intervals(one).items()}
    place = FPR_GRID.searchsorted(0.1)
    ends = [side[place] for side in band(one)]
    return found | {"band at FPR 10%": covers(ends, true_tpr(FPR_GRID[place]))}


def _true_point(share, threshold):
    tpr, fpr = ndtr(SEPARATION - threshold), ndtr(-threshold)
    tp, fn, fp, tn = share * tpr, share * (1 - tpr), (1 - share) * fpr, (1 - share) * (1 - fpr)
    by_chance = share * (tp + fp) + (1 - share) * (tn + fn)
    return {
        "recall": tpr,
        "fpr": fpr,
        "accuracy": tp + tn,
        "balanced_accuracy": (tpr + 1 - fpr) / 2,
        "kappa": (tp + tn - by_chance) / (1 - by_chance),
        "precision": tp / (tp + fp),
        "npv": tn / (tn + fn),
        "f1": 2 * tp / (2 * tp + fp + fn),
        "mean_cost": MISS * fn + fp,
    }


def point(random, positives, negatives):
    """At a fixed threshold, in a random sample that has so many of each class on average."""
    share, threshold = positives / (positives + negatives), 0.9
    truth = random.random(positives + negatives) < share
    scores = random.normal(size=len(truth)) + SEPARATION * truth
    project = project_of(truth, {"model": scores}, str(threshold), costs=miss_costs(MISS))
    tally = assessments(project)[0].tally
    true = _true_point(share, threshold)
    found = {key: covers(tally[key].interval, true[key]) for key in true}
    tally, true = replace(tally, prevalence=DEPLOYED), _true_point(DEPLOYED, threshold)
    for key in ("precision", "npv", "f1", "mean_cost"):
        found[f"{key} at 5% prevalence"] = covers(tally[key].interval, true[key])
    return found


@cache
def _true_merit(rule, separation, share):
    if rule == "fpr<=0.1":
        return true_tpr(0.1, separation)
    if rule == "cost":
        return -np.min(MISS * share * (1 - true_tpr(_MIDDLES, separation)) + (1 - share) * _MIDDLES)
    # At 0.5, where the two error rates are equal.
    return -ndtr(-separation / 2) * (MISS * share + 1 - share)


def leads(random, positives, negatives):
    """Of a model with d = 1.5 over one with d = 1.2."""
    share = positives / (positives + negatives)
    truth = np.repeat([1, 0], [positives, negatives])
    shared = random.normal(size=len(truth))
    separations = {"a": SEPARATION, "b": 1.2}
    outputs = {name: probabilities(random, truth, d, shared) for name, d in separations.items()}
    found = {}
    for rule in ("start", "fpr<=0.1", "cost"):
        result = lead(Field(project_of(truth, outputs, rule, costs=miss_costs(MISS))))
        first, second = (_true_merit(rule, separations[name], share) for name in result.ranking)
        # Models that come out level get no interval, and so no wrong one.
        level = len(result.tied) > 1
        found[f"lead under {rule}"] = level or covers(result.interval, first - second)
    return found
