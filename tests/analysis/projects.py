"""Projects made straight from arrays."""

import numpy as np

from core.curves.curve import Curve
from core.curves.rules import parse_rule
from core.data import Folds, Model, Predictions, Score
from core.metrics.confusion import Costs
from core.project import Project

CLASSES = ("0", "1")


def curve_of(positives, negatives, lower_is_positive=False):
    values = np.array([*positives, *negatives], dtype=float)
    return Curve.of(Score(values, lower_is_positive), np.arange(len(values)) < len(positives))


def folds_of(codes, per_repeat=None, **more):
    codes = np.asarray(codes)
    count = int(codes.max()) + 1
    names = tuple(str(fold + 1) for fold in range(count))
    return Folds(codes, names, np.arange(count) // (per_repeat or count), **more)


def miss_costs(ratio):
    return Costs(CLASSES, np.array([[0.0, 1.0], [ratio, 0.0]]))


def model_of(name, output):
    """Whole numbers are predicted classes; a table has a column of scores for each class."""
    output = np.asarray(output)
    if output.dtype.kind in "iub":
        return Model(name, predicted=output.astype(np.int16))
    if output.ndim == 2:
        return Model(name, dict(enumerate(np.ascontiguousarray(output.T))))
    return Model(name, {1: output})


def project_of(truth, outputs, at="start", folds=None, cases=None, **choices):
    truth = np.asarray(truth).astype(np.int16)
    classes = tuple(str(label) for label in range(max(int(truth.max()) + 1, 2)))
    models = tuple(model_of(name, output) for name, output in outputs.items())
    predictions = Predictions(classes, truth, models, folds=folds, cases=cases)
    return Project(predictions=predictions, rule=parse_rule(at), **choices)


def probabilities(random, truth, separation=1.5, shared=None):
    """Binormal scores on the scale of probabilities. Models with one `shared` correlate by 0.5."""
    noise = random.normal(size=len(truth))
    if shared is not None:
        noise = (noise + shared) / np.sqrt(2)
    return 1 / (1 + np.exp(-separation * (noise + separation * (truth - 0.5))))


def class_probabilities(random, truth, separation=1.5):
    classes = int(truth.max()) + 1
    odds = np.exp(random.normal(size=(len(truth), classes)) + separation * np.eye(classes)[truth])
    return odds / odds.sum(axis=1, keepdims=True)
