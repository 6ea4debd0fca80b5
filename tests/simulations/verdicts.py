"""How often Foldwise's verdict calls one of two equally good models the better."""

from dataclasses import replace

import numpy as np

from core.analysis.contenders import Field
from core.analysis.lead import lead
from core.analysis.verdicts import verdict_of
from core.comparison.settings import Settings, Test
from core.data import Design, Results
from core.project import Project
from tests.analysis.projects import class_probabilities, folds_of, probabilities, project_of

ROWS = 200
FEATURES = 5
# How far apart the classes are in each feature, in standard deviations.
SHIFT = 0.5
# Folds in a repeat, and repeats. One fold is a 70/30 split.
SCHEMES = {
    "10-fold": (10, 1),
    "50-fold": (50, 1),
    "10 x 10-fold": (10, 10),
    "10 x 5-fold": (5, 10),
    "10 x 3-fold": (3, 10),
    "30 x 70/30": (1, 30),
    "leave-one-out": (ROWS, 1),
}


def _finds_a_difference(project, **settings):
    return verdict_of(replace(project, comparison=Settings(**settings))).proven.any()


def cases(random, rows_a_class):
    truth = np.repeat([0, 1], rows_a_class)
    shared = random.normal(size=len(truth))
    outputs = {name: probabilities(random, truth, shared=shared) for name in "ab"}
    project = project_of(truth, outputs)
    return {
        "AUC, DeLong": _finds_a_difference(project, metric="auc"),
        "accuracy, McNemar": _finds_a_difference(project, metric="accuracy"),
        "F1, bootstrap": _finds_a_difference(project, metric="f1"),
        "average precision, bootstrap": _finds_a_difference(project, metric="ap"),
        "lead at 0.5": lead(Field(project)).proven,
        "lead under fpr<=0.1": lead(Field(project_of(truth, outputs, "fpr<=0.1"))).proven,
    }


def chosen_thresholds(random, rule, folds, second_separation=1.5):
    """300 positives and 900 negatives. The models have one true curve, unless told otherwise."""
    truth = np.repeat([0, 1], [900, 300])
    shared = random.normal(size=len(truth))
    separations = {"a": 1.5, "b": second_separation}
    outputs = {name: probabilities(random, truth, d, shared) for name, d in separations.items()}
    project = project_of(truth, outputs, rule, folds_of(np.arange(1200) % folds) if folds else None)
    keys = ("recall", "fpr", "accuracy", "f1")
    return {key: _finds_a_difference(project, metric=key) for key in keys}


def many_classes(random, rows_a_class):
    truth = np.repeat(np.arange(20), rows_a_class)
    project = project_of(truth, {name: class_probabilities(random, truth, 2) for name in "ab"})
    return {f"macro {key}": _finds_a_difference(project, metric=key) for key in ("auc", "f1")}


def datasets(random, count, models):
    """Each data set has a level and a spread of its own, and values are given to three places."""
    levels, spreads = random.uniform(0.6, 0.9, (count, 1)), random.uniform(0.002, 0.03, (count, 1))
    values = np.round(levels + spreads * random.normal(size=(count, models)), 3)
    names = [tuple(map(str, range(size))) for size in values.shape]
    results = Results(*names, values, Design.DATASETS, "accuracy", higher_is_better=True)
    return {"any pair called better": _finds_a_difference(Project(results=results))}


def nearest_centroid(features, truth, trained):
    """Like the other learners: for each split, the class of every row. `trained` masks rows."""
    distances = []
    for label in (0, 1):
        members = trained & (truth == label)
        centres = members @ features / members.sum(axis=1, keepdims=True)
        distances.append((centres**2).sum(axis=1, keepdims=True) - 2 * centres @ features.T)
    return distances[1] < distances[0]


def nearest_neighbour(features, truth, trained):
    distances = ((features[:, None] - features[None]) ** 2).sum(axis=2)
    nearest = np.argsort(distances, axis=1)[:, :25]
    return truth[nearest[np.arange(len(truth)), trained[:, nearest].argmax(axis=2)]]


def stump(features, truth, trained):
    order = np.argsort(features, axis=0).T
    signs = trained * (2 * truth - 1)
    # Up to a constant, the training errors of calling positive all that is above each value.
    errors = np.cumsum(signs[:, order], axis=2).reshape(len(trained), -1)
    feature, rank = np.divmod(errors.argmin(axis=1), len(truth))
    return features.T[feature] > features[order[feature, rank], feature][:, None]


LEARNERS = {"nearest centroid": nearest_centroid, "1-NN": nearest_neighbour, "stump": stump}


def _test_masks(random, truth, folds, repeats):
    """One row a split, stratified by class."""
    masks = []
    for _ in range(repeats):
        place = np.argsort(np.lexsort((random.random(len(truth)), truth)))
        if folds == 1:
            masks.append(place % 10 < 3)
        else:
            masks += [place % folds == fold for fold in range(folds)]
    return np.array(masks)


def splits(random, scheme, learner, second_shift=SHIFT):
    """One learner on two blocks of features, compared on accuracy.

    The blocks are drawn alike, unless `second_shift` sets the second's classes further apart.
    """
    folds, repeats = SCHEMES[scheme]
    truth = np.arange(ROWS) % 2
    tested = _test_masks(random, truth, folds, repeats)
    split, case = np.nonzero(tested)
    outputs = {}
    for name, shift in (("a", SHIFT), ("b", second_shift)):
        features = random.normal(size=(ROWS, FEATURES)) + shift * truth[:, None]
        outputs[name] = LEARNERS[learner](features, truth, ~tested)[tested]
    cases = np.unique(case, return_inverse=True)[1] if repeats > 1 else None
    project = project_of(truth[case], outputs, folds=folds_of(split, folds), cases=cases)
    verdict = verdict_of(project)
    found = {
        "better": verdict.proven.any(),
        "deciding test alone": verdict.rejects(verdict.deciding).any(),
    }
    if Test.WILCOXON in verdict.outcomes:
        found["Wilcoxon alone"] = verdict.rejects(Test.WILCOXON).any()
    return found | {"lead": lead(Field(project)).proven}
