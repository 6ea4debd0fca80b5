"""The eight learners. Each trains on some rows and gives other rows' class probabilities."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from core.data import Floats
from core.errors import InputError
from core.experiment.prepare import Rows
from core.experiment.setup import Learner, Setup
from core.experiment.workers import Checkpoint

MOST_SVM_ROWS = 20_000
_CALIBRATION_FOLDS = 3
_BLOCK_ROWS = 5000
# A forest grows in steps of about this many rows times trees, and can be stopped between them.
_FOREST_STEP = 200_000


@dataclass(frozen=True)
class Fitter:
    learner: Learner
    setup: Setup
    class_count: int
    seed: int
    checkpoint: Checkpoint

    def knob(self, name: str) -> float:
        return self.setup.knob(f"{self.learner}.{name}")

    def probabilities(self, train: Rows, test: Rows) -> Floats:
        """A column for every class, with 0 for any that the training rows lack."""
        self.checkpoint()
        counts = np.bincount(train.truth, minlength=self.class_count)
        seen = np.flatnonzero(counts)
        if self.learner is Learner.MAJORITY or len(seen) == 1 or not train.has_features:
            return np.tile(counts / len(train), (len(test), 1))
        shares = np.zeros((len(test), self.class_count))
        shares[:, seen] = _LEARNERS[self.learner](self, train, test)
        return shares


def _logistic(fitter: Fitter, train: Rows, test: Rows) -> Floats:
    model = LogisticRegression(C=fitter.knob("c"), max_iter=1000)
    return np.asarray(model.fit(train.points, train.truth).predict_proba(test.points))


def _bayes(fitter: Fitter, train: Rows, test: Rows) -> Floats:
    """A bell curve for each numeric feature and counts for each nominal one."""
    smoothing = fitter.knob("smoothing")
    counts = np.unique(train.truth, return_counts=True)[1]
    prior = np.log(counts / len(train))
    evidence = np.tile(prior, (len(test), 1))
    if np.ptp(train.numbers, axis=0).any():
        bells = GaussianNB(var_smoothing=smoothing / 1000).fit(train.numbers, train.truth)
        evidence += bells.predict_joint_log_proba(test.numbers) - prior
    if train.sizes:
        tables = CategoricalNB(alpha=smoothing, min_categories=np.array(train.sizes))
        evidence += tables.fit(train.codes, train.truth).predict_joint_log_proba(test.codes) - prior
    return softmax(evidence, axis=1)


def _knn(fitter: Fitter, train: Rows, test: Rows) -> Floats:
    model = KNeighborsClassifier(min(int(fitter.knob("k")), len(train)))
    model.fit(train.points, train.truth)
    blocks = []
    for start in range(0, len(test), _BLOCK_ROWS):
        fitter.checkpoint()
        blocks.append(model.predict_proba(test.points[start : start + _BLOCK_ROWS]))
    return np.concatenate(blocks)


def _tree(fitter: Fitter, train: Rows, test: Rows) -> Floats:
    model = DecisionTreeClassifier(
        max_depth=int(fitter.knob("depth")),
        min_samples_leaf=int(fitter.knob("leaf")),
        random_state=fitter.seed,
    )
    return np.asarray(model.fit(train.points, train.truth).predict_proba(test.points))


def _forest(fitter: Fitter, train: Rows, test: Rows) -> Floats:
    model = RandomForestClassifier(
        min_samples_leaf=int(fitter.knob("leaf")), random_state=fitter.seed, warm_start=True
    )
    trees, step = int(fitter.knob("trees")), max(_FOREST_STEP // len(train), 1)
    points = train.points.astype(np.float32)
    for grown in [*range(step, trees, step), trees]:
        fitter.checkpoint()
        model.set_params(n_estimators=grown).fit(points, train.truth)
    return np.asarray(model.predict_proba(test.points))


def _boosting(fitter: Fitter, train: Rows, test: Rows) -> Floats:
    def after_each_tree(*_: object) -> float:
        fitter.checkpoint()
        return 0.0

    trees = int(fitter.knob("trees"))
    model = HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=fitter.knob("rate"),
        max_leaf_nodes=8,
        # The library's 20 rows a leaf would leave a small data set with no split at all.
        min_samples_leaf=min(max(len(train) // 20, 1), 20),
        # The scorer is only a place for Cancel to land: no rows are held back, no tree is spared.
        early_stopping=True,
        scoring=after_each_tree,
        validation_fraction=None,
        n_iter_no_change=trees + 1,
        random_state=fitter.seed,
    )
    return np.asarray(model.fit(train.points, train.truth).predict_proba(test.points))


def _svm(fitter: Fitter, train: Rows, test: Rows) -> Floats:
    """Platt's scaling turns margins into probabilities, on folds of the training rows."""
    if len(train) > MOST_SVM_ROWS:
        raise InputError(
            f"An SVM takes up to {MOST_SVM_ROWS:,} training rows, and a split has {len(train):,}. "
            "Try under-sampling or gradient boosting."
        )
    usual = 1 / (train.points.shape[1] * (train.points.var() or 1))

    def unless_cancelled(points: Floats) -> Floats:
        fitter.checkpoint()
        return points

    # One fit cannot be interrupted, but there are four, and Cancel lands between them.
    svc = SVC(C=fitter.knob("c"), gamma=fitter.knob("gamma") * usual)
    machine = make_pipeline(FunctionTransformer(unless_cancelled), svc)
    fewest = np.unique(train.truth, return_counts=True)[1].min()
    every = np.arange(len(train))
    # A class that is too small to share out is scaled on the rows that it was trained on.
    folds = _CALIBRATION_FOLDS if fewest >= _CALIBRATION_FOLDS else [(every, every)]
    model = CalibratedClassifierCV(machine, cv=folds, ensemble=False)
    return np.asarray(model.fit(train.points, train.truth).predict_proba(test.points))


_LEARNERS: dict[Learner, Callable[[Fitter, Rows, Rows], Floats]] = {
    Learner.LOGISTIC: _logistic,
    Learner.BAYES: _bayes,
    Learner.KNN: _knn,
    Learner.TREE: _tree,
    Learner.FOREST: _forest,
    Learner.BOOSTING: _boosting,
    Learner.SVM: _svm,
}
