"""Small data sets, and short ways to run and resample them."""

import numpy as np

from core.data import DataSet, Feature
from core.edits.experiment import with_experiment
from core.experiment.fold import Fold
from core.experiment.prepare import Rows
from core.experiment.runner import run_experiment
from core.experiment.setup import Learner, Remedy, Scheme, Setup, Validation
from core.experiment.splits import Split
from core.metrics.confusion import Costs
from core.project import Project


def never_stop():
    pass


def dataset_of(x, y, classes=("no", "yes"), nominal=(), ids=()):
    columns = np.asarray(x, dtype=float).reshape(len(y), -1).T
    features = []
    for place, values in enumerate(columns):
        levels = tuple(map(str, range(int(np.nanmax(values)) + 1))) if place in nominal else None
        features.append(Feature(f"x{place + 1}", values, levels))
    return DataSet(tuple(classes), np.asarray(y), tuple(features), "class", ids)


def blobs(rows=200, share=0.2, gap=1.5, features=3, seed=0):
    """Points and classes. Class 1 is the rare one, `gap` away in the first two features."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.arange(rows) < rows * share).astype(int)
    x = random.normal(size=(rows, features))
    x[:, :2] += gap * y[:, None]
    return x, y


def mixed(rows=150, seed=0, classes=("a", "b", "c")):
    """Several classes, a nominal feature, and gaps in both kinds of feature."""
    random = np.random.default_rng(seed)
    weights = 0.5 ** np.arange(len(classes))
    y = random.choice(len(classes), rows, p=weights / weights.sum())
    x = random.normal(size=(rows, 3)) + y[:, None] * 1.5
    x[:, 2] = np.where(random.random(rows) < 0.7, y, random.integers(4, size=rows))
    x[random.random(x.shape) < 0.05] = np.nan
    return dataset_of(x, y, classes, nominal=[2])


def rows_of(x, y):
    """Unscaled, so that distances can be worked out by hand."""
    numbers = np.asarray(x, dtype=float).reshape(len(y), -1)
    return Rows(numbers, np.zeros((len(y), 0), int), (), np.asarray(y), np.arange(len(y)))


def resampled(dataset, remedy, seed=1):
    """All the rows before and after, by the route that a run takes."""
    every = np.arange(dataset.rows)
    setup = Setup(Validation(seed=seed))
    fold = Fold(dataset, setup, Split(dataset.rows, every, drawn=every), 0)
    return fold.rows[0], fold.resampled(Remedy(remedy), never_stop)


def setup_of(learners=("logistic",), remedies=("none",), scheme="kfold", **choices):
    own = {key: choices.pop(key) for key in list(choices) if key in Setup.__dataclass_fields__}
    validation = Validation(Scheme(scheme), **{"repeats": 1, **choices})
    return Setup(validation, tuple(map(Learner, learners)), tuple(map(Remedy, remedies)), **own)


def run(dataset, setup, costs=None, **options):
    """The project after the run. The last class is the positive one."""
    count = len(dataset.classes)
    costs = 1 - np.eye(count) if costs is None else np.array(costs, dtype=float)
    project = Project(
        dataset=dataset,
        setup=setup,
        positives=dataset.classes[-1:],
        costs=Costs(dataset.classes, costs),
    )
    return with_experiment(project, *run_experiment(dataset, setup, costs, count - 1, **options))
