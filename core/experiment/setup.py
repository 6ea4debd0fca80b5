"""What the user chooses about an experiment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from core.errors import InputError
from core.text import amount, listed, quoted


class Scheme(StrEnum):
    RESUBSTITUTION = "resubstitution"
    HOLD_OUT = "holdout"
    K_FOLD = "kfold"
    LEAVE_ONE_OUT = "loo"
    SUBSAMPLING = "subsampling"
    BOOTSTRAP = "bootstrap"


class Learner(StrEnum):
    MAJORITY = "majority"
    LOGISTIC = "logistic"
    BAYES = "bayes"
    KNN = "knn"
    TREE = "tree"
    FOREST = "forest"
    BOOSTING = "boosting"
    SVM = "svm"


class Remedy(StrEnum):
    """What is done about rare classes or unequal costs: resampling, or one of two uses of costs."""

    NONE = "none"
    OVER = "over"
    UNDER = "under"
    TOMEK = "tomek"
    CNN = "cnn"
    OSS = "oss"
    CNN_TOMEK = "cnn-tomek"
    NCL = "ncl"
    SMOTE = "smote"
    SMOTE_TOMEK = "smote-tomek"
    SMOTE_ENN = "smote-enn"
    LEAST_COST = "least-cost"
    METACOST = "metacost"


COST_REMEDIES = (Remedy.LEAST_COST, Remedy.METACOST)
RESAMPLERS = tuple(remedy for remedy in Remedy if remedy not in (Remedy.NONE, *COST_REMEDIES))

TRAIN_SHARES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
# One split at each share would give a curve that is mostly noise.
SPLITS_PER_SHARE = 5
CURVE_METRICS = ("accuracy", "balanced_accuracy", "mean_cost")
COST_RATIOS = (1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0)


class Limits(NamedTuple):
    """A number that the user can set. `whole` numbers have no fraction."""

    name: str
    low: float
    high: float
    whole: bool = True

    def check(self, value: float, flag: str) -> None:
        if not self.low <= value <= self.high or (self.whole and value != int(value)):
            kind = "a whole number" if self.whole else "a number"
            span = f"from {amount(self.low)} to {amount(self.high)}"
            raise InputError(f"{self.name}: give {kind} {span}.", flag=flag)


FOLDS = Limits("Folds", 2, 100)
REPEATS = Limits("Repeats", 1, 100)
ROUNDS = Limits("Rounds", 2, 1000)
TRAIN_SHARE = Limits("Training share", 0.05, 0.95, whole=False)
SEED = Limits("Seed", 0, 2**31 - 1)


# The schemes that read each of a Validation's numbers.
SCHEME_NUMBERS = {
    "folds": (Scheme.K_FOLD,),
    "repeats": (Scheme.K_FOLD,),
    "rounds": (Scheme.SUBSAMPLING, Scheme.BOOTSTRAP),
    "train_share": (Scheme.HOLD_OUT, Scheme.SUBSAMPLING),
}


class Knob(NamedTuple):
    limits: Limits
    default: float


# Each key starts with the learner or the remedy that it is for.
KNOBS = {
    "logistic.c": Knob(Limits("C", 1e-6, 1e6, whole=False), 1),
    "bayes.smoothing": Knob(Limits("Smoothing", 1e-6, 1000, whole=False), 1),
    "knn.k": Knob(Limits("Neighbours", 1, 1000), 5),
    "tree.depth": Knob(Limits("Greatest depth", 1, 1000), 30),
    "tree.leaf": Knob(Limits("Rows in a leaf", 1, 100_000), 5),
    "forest.trees": Knob(Limits("Trees", 1, 2000), 100),
    "forest.leaf": Knob(Limits("Rows in a leaf", 1, 100_000), 1),
    "boosting.trees": Knob(Limits("Trees", 1, 2000), 100),
    "boosting.rate": Knob(Limits("Learning rate", 0.001, 1, whole=False), 0.1),
    "svm.c": Knob(Limits("C", 1e-4, 1e4, whole=False), 1),
    "svm.gamma": Knob(Limits("Gamma factor", 1e-4, 1e4, whole=False), 1),
    "smote.k": Knob(Limits("Neighbours", 1, 100), 5),
    "metacost.bags": Knob(Limits("Bags", 1, 200), 10),
}


@dataclass(frozen=True)
class Validation:
    """How the rows are split. A scheme reads only the numbers that it needs.

    `group` names the column whose rows stay together. None leaves it to the data, which groups
    by an id that recurs; "" is no grouping.
    """

    scheme: Scheme = Scheme.K_FOLD
    folds: int = 3
    repeats: int = 10
    rounds: int = 30
    train_share: float = 0.7
    stratified: bool = True
    group: str | None = None
    seed: int = 1

    def __post_init__(self) -> None:
        FOLDS.check(self.folds, "--folds K")
        REPEATS.check(self.repeats, "--repeats N")
        ROUNDS.check(self.rounds, "--rounds N")
        TRAIN_SHARE.check(self.train_share, "--train-share SHARE")
        SEED.check(self.seed, "--seed N")


class Combination(NamedTuple):
    learner: Learner
    remedy: Remedy


@dataclass(frozen=True)
class Setup:
    """`tuning` holds the KNOBS that the user has set.

    `learning_curve` goes with hold-out only, and `cost_sweep` with MetaCost only.
    """

    validation: Validation = field(default_factory=Validation)
    learners: tuple[Learner, ...] = (Learner.LOGISTIC,)
    remedies: tuple[Remedy, ...] = (Remedy.NONE,)
    tuning: Mapping[str, float] = field(default_factory=dict)
    learning_curve: bool = False
    cost_sweep: bool = False

    def __post_init__(self) -> None:
        for key, value in self.tuning.items():
            if key not in KNOBS:
                problem = f"{quoted(key)} is not a setting. There is {listed(KNOBS, 20)}."
                raise InputError(problem, flag="--set NAME=VALUE")
            KNOBS[key].limits.check(value, f"--set {key}=VALUE")

    def knob(self, key: str) -> float:
        return self.tuning.get(key, KNOBS[key].default)

    @property
    def remedies_run(self) -> list[Remedy]:
        return [one for one in Remedy if one in self.remedies or self.brings_along(one)]

    def brings_along(self, remedy: Remedy) -> bool:
        """MetaCost always runs beside the plain learner and least-expected-cost decisions."""
        return Remedy.METACOST in self.remedies and remedy in (Remedy.NONE, Remedy.LEAST_COST)

    @property
    def knobs_used(self) -> list[str]:
        owners = {*self.learners, *(remedy.partition("-")[0] for remedy in self.remedies)}
        return [key for key in KNOBS if key.partition(".")[0] in owners]

    @property
    def combinations(self) -> list[Combination]:
        learners = [learner for learner in Learner if learner in self.learners]
        return [Combination(one, remedy) for one in learners for remedy in self.remedies_run]

    @property
    def sweeps_shares(self) -> bool:
        return self.learning_curve and self.validation.scheme is Scheme.HOLD_OUT

    @property
    def sweeps_costs(self) -> bool:
        return self.cost_sweep and Remedy.METACOST in self.remedies
