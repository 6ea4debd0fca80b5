"""What schemes, learners and remedies are called, and what each does in a line."""

from typing import NamedTuple

from core.experiment.setup import Learner, Remedy, Scheme


class About(NamedTuple):
    """`short` goes into models' names and sentences."""

    title: str
    short: str
    meaning: str


SCHEMES = {
    Scheme.K_FOLD: About(
        "k-fold cross-validation",
        "k-fold",
        "Each fold is tested once on a model trained on the other folds.",
    ),
    Scheme.HOLD_OUT: About("Hold-out", "hold-out", "One part trains, and the rest tests."),
    Scheme.SUBSAMPLING: About(
        "Random subsampling", "subsampling", "Hold-out many times, each with a fresh split."
    ),
    Scheme.BOOTSTRAP: About(
        "Bootstrap",
        "bootstrap",
        "Rows drawn with replacement train, and the rows never drawn test.",
    ),
    Scheme.LEAVE_ONE_OUT: About(
        "Leave-one-out", "leave-one-out", "Each row is tested on a model trained on all the others."
    ),
    Scheme.RESUBSTITUTION: About(
        "Resubstitution (optimistic)",
        "resubstitution",
        "The rows that train also test, so the results flatter.",
    ),
}
LEARNERS = {
    Learner.MAJORITY: About(
        "Majority baseline", "majority", "Ignores the features and answers the largest class."
    ),
    Learner.LOGISTIC: About(
        "Logistic regression", "logistic", "Weighs the features in a straight-line rule."
    ),
    Learner.BAYES: About(
        "Naive Bayes", "naive Bayes", "Takes each feature as separate evidence for a class."
    ),
    Learner.KNN: About("k-NN", "k-NN", "Lets the nearest training rows vote."),
    Learner.TREE: About("Decision tree", "tree", "Asks one question of a feature at a time."),
    Learner.FOREST: About("Random forest", "forest", "Averages many randomised trees."),
    Learner.BOOSTING: About(
        "Gradient boosting", "boosting", "Adds small trees, each mending the errors so far."
    ),
    Learner.SVM: About("SVM", "SVM", "Finds the widest margin between classes, on an RBF kernel."),
}
REMEDIES = {
    Remedy.NONE: About("Nothing (plain learner)", "plain", "The training rows as they are."),
    Remedy.OVER: About(
        "Random over-sampling", "over-sampling", "Copies rare rows until the classes are even."
    ),
    Remedy.UNDER: About(
        "Random under-sampling", "under-sampling", "Drops common rows until the classes are even."
    ),
    Remedy.TOMEK: About(
        "Tomek links",
        "Tomek",
        "Drops a common row when it and a row of another class are each other's nearest.",
    ),
    Remedy.CNN: About(
        "Condensed nearest neighbour (CNN)",
        "CNN",
        "Keeps only the common rows that 1-NN needs to get every row right.",
    ),
    Remedy.OSS: About(
        "One-sided selection",
        "OSS",
        "Keeps the common rows that one pass of 1-NN gets wrong, less those in Tomek links.",
    ),
    Remedy.CNN_TOMEK: About(
        "CNN + Tomek", "CNN + Tomek", "Condenses, then drops the common rows in Tomek links."
    ),
    Remedy.NCL: About(
        "Neighbourhood cleaning",
        "NCL",
        "Drops common rows that their three neighbours outvote, or that outvote a rare row.",
    ),
    Remedy.SMOTE: About(
        "SMOTE", "SMOTE", "Makes new rare rows between neighbours until the classes are even."
    ),
    Remedy.SMOTE_TOMEK: About(
        "SMOTE + Tomek", "SMOTE + Tomek", "SMOTE, then drops both rows of each Tomek link."
    ),
    Remedy.SMOTE_ENN: About(
        "SMOTE + ENN", "SMOTE + ENN", "SMOTE, then drops any row that its three neighbours outvote."
    ),
    Remedy.LEAST_COST: About(
        "Least expected cost",
        "least cost",
        "The plain learner, giving the answer that its probabilities make cheapest.",
    ),
    Remedy.METACOST: About(
        "MetaCost",
        "MetaCost",
        "Relabels each training row with its cheapest class, then trains on the new labels.",
    ),
}


def combination_name(learner: Learner, remedy: Remedy) -> str:
    name = LEARNERS[learner].short
    return name if remedy is Remedy.NONE else f"{name} + {REMEDIES[remedy].short}"


def model_name(learner: Learner, remedy: Remedy, scheme: Scheme) -> str:
    """The warning is in the name, so that it goes wherever the model's numbers do."""
    name = combination_name(learner, remedy)
    return f"{name} (optimistic)" if scheme is Scheme.RESUBSTITUTION else name
