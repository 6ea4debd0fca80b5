"""The worked examples of the courses, as projects."""

import numpy as np

from core.comparison.settings import Settings
from core.data import Design, Model, Predictions, Results
from core.metrics.confusion import Confusion, Costs
from core.project import Project

POSITIVES = [0.9, 0.8, 0.6, 0.55, 0.54, 0.51, 0.4, 0.38, 0.34, 0.3]
NEGATIVES = [0.7, 0.53, 0.52, 0.505, 0.39, 0.37, 0.36, 0.35, 0.33, 0.1]
C1 = [10, 15, 7, 6, 13, 11, 12, 9, 17, 14]
C2 = [17, 14, 12, 16, 23, 18, 10, 8, 19, 22]
THREE_CLASSES = [[88, 10, 2], [14, 40, 6], [18, 10, 12]]


def typed(counts, costs=None, **fields):
    labels = ("P", "N") if len(counts) == 2 else tuple(f"c{n}" for n in range(len(counts)))
    if costs is not None:
        fields["costs"] = Costs(labels, np.array(costs, dtype=float))
    return Project(matrices={"M": Confusion(labels, np.array(counts))}, **fields)


def scored(positives=POSITIVES, negatives=NEGATIVES, reversed=False, **fields):
    truth = np.repeat([0, 1], [len(positives), len(negatives)])
    model = Model("M", {0: np.concatenate([positives, negatives]).astype(float)}, reversed=reversed)
    return Project(predictions=Predictions(("+", "-"), truth, (model,)), **fields)


def on_cases(truth, first, second, **settings):
    models = (Model("A", {1: np.array(first)}), Model("B", {1: np.array(second)}))
    predictions = Predictions(("0", "1"), np.array(truth), models)
    return Project(predictions=predictions, comparison=Settings(**settings))


def tabled(*columns, design=Design.FOLDS, higher=False, **settings):
    values = np.array(columns, dtype=float).T
    blocks = tuple(str(block + 1) for block in range(len(values)))
    models = tuple(f"C{model + 1}" for model in range(len(columns)))
    results = Results(blocks, models, values, design, "error", higher)
    return Project(results=results, comparison=Settings(**settings))
