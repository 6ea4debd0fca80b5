"""Condensing, and a grid of learners by resamplers, beside imbalanced-learn."""

import os
import subprocess
import sys
import tempfile

import numpy as np
from imblearn.combine import SMOTEENN, SMOTETomek
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import (
    CondensedNearestNeighbour,
    EditedNearestNeighbours,
    RandomUnderSampler,
    TomekLinks,
)
from sklearn.datasets import make_classification
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from core.analysis.experiment import findings_of
from core.experiment.cleaning import condensed
from tests.benchmark.timing import Row, best_of, seconds
from tests.experiment.support import dataset_of, never_stop, rows_of, run, setup_of
from tests.support import ROOT

REPEATS = 3
# In a process of its own, so that loading scikit-learn is part of what is watched.
_WATCHED_RUN = """
from core.edits.experiment import with_setup
from core.experiment.setup import Learner, Remedy, Scheme, Validation
from gui import loading
from gui.app import HEAVY_MODULES, make_application, new_window
from resources.examples import FOLDER
from tests.benchmark.bench_window import Watch
from tests.gui.driver import Driver

make_application()
loading.load(HEAVY_MODULES)
app = Driver(new_window(), None)
app.drop(FOLDER / "rare_tumours.arff")
everything = {"learners": tuple(Learner), "remedies": tuple(Remedy)}
app.window.desk.document.look(
    lambda project: with_setup(project, validation=Validation(Scheme.HOLD_OUT), **everything)
)
app.wait()
watch = Watch()
watch("running", lambda: app.click(app.tab.run_button))
assert len(app.project.model_names) == 104
print(watch.gaps["running"])
app.close()
"""


def imbalanced(rows):
    return make_classification(rows, 20, n_informative=8, weights=[0.9], random_state=0)


def condensing():
    x, y = imbalanced(5000)
    x = StandardScaler().fit_transform(x)
    (ours,) = best_of(lambda: condensed(rows_of(x, y), 1, 0, never_stop), runs=3)
    theirs = seconds(lambda: CondensedNearestNeighbour(random_state=0).fit_resample(x, y))
    return Row("CNN, 5,000 rows", ours, "imbalanced-learn", theirs, 50)


def usual_loop(x, y):
    """The same learners, settings and rules as ours."""
    learners = [
        LogisticRegression(max_iter=1000),
        KNeighborsClassifier(),
        DecisionTreeClassifier(max_depth=30, min_samples_leaf=5, random_state=0),
    ]
    wilson = EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode")
    resamplers = [
        RandomUnderSampler(random_state=0),
        TomekLinks(),
        SMOTE(random_state=0),
        SMOTETomek(random_state=0),
        SMOTEENN(random_state=0, enn=wilson),
    ]
    folds = RepeatedStratifiedKFold(n_splits=3, n_repeats=REPEATS, random_state=0)
    for learner in learners:
        for resampler in resamplers:
            steps = (SimpleImputer(strategy="median"), StandardScaler(), resampler, learner)
            cross_validate(make_pipeline(*steps), x, y, cv=folds, scoring="roc_auc")


def grid(rows):
    x, y = imbalanced(rows)
    x[::20, 0] = np.nan
    remedies = ["under", "tomek", "smote", "smote-tomek", "smote-enn"]
    setup = setup_of(["logistic", "knn", "tree"], remedies, repeats=REPEATS)
    ours, theirs = best_of(
        lambda: findings_of(run(dataset_of(x, y), setup)), lambda: usual_loop(x, y), runs=2
    )
    work = f"3 learners by 5 resamplers, {REPEATS} x 3-fold, {rows:,} rows"
    return Row(work, ours, "cross_validate on pipelines", theirs, 2)


def stall():
    with tempfile.TemporaryDirectory() as folder:
        own = {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
        # From bytecode, as an installed program imports: compiling would be the longest stall.
        own |= {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        compiling = [sys.executable, "-c", "import core.experiment.runner, core.experiment.scatter"]
        subprocess.run(compiling, cwd=ROOT, env=os.environ | own, check=True)
        command = [sys.executable, "-c", _WATCHED_RUN]
        longest = float(subprocess.check_output(command, cwd=ROOT, env=os.environ | own))
    return Row("Longest stall, a run of all 104 combinations", longest, "Limit", 0.1, 1)


def rows():
    yield condensing()
    yield grid(1000)
    yield grid(5000)
    yield stall()
