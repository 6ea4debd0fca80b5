"""From a project and a topic to the working of the number that the tabs show."""

from dataclasses import dataclass

from core.analysis.areas import SCORE_METRICS
from core.analysis.contenders import Contender, Field
from core.analysis.verdicts import verdict_of
from core.comparison.settings import TEST_NAMES
from core.errors import InputError, Progress, no_progress
from core.metrics.names import METRICS
from core.project import Project
from core.teaching.workings.comparisons import comparison_working
from core.teaching.workings.folds import held_out_working, mean_working
from core.teaching.workings.matrices import metric_working, per_class_working
from core.teaching.workings.roc import roc_working
from core.teaching.workings.scores import mean_auc_working, score_working, subject_of
from core.teaching.workings.working import Working
from core.text import quoted

MATRIX_TOPICS = {key: metric.name for key, metric in METRICS.items()} | {
    "per_class": "Per-class report"
}
SCORE_TOPICS = (
    {"roc": "ROC curve, step by step"}
    | {key: metric.name for key, metric in SCORE_METRICS.items()}
    | {"macro_auc": "Macro AUC", "weighted_auc": "Weighted AUC"}
)
TEST_TOPICS = {str(test): f"{name} test" for test, name in TEST_NAMES.items()} | {
    "friedman": "Friedman test",
    "iman_davenport": "Iman-Davenport test",
}
FOLD_TOPICS = {"held_out": "Held-out values", "by_fold": "Each fold's value, and their mean"}
DECIDING = "deciding"
TOPICS = (
    MATRIX_TOPICS | SCORE_TOPICS | FOLD_TOPICS | {DECIDING: "The test that decides"} | TEST_TOPICS
)


@dataclass(frozen=True)
class Topic:
    """One of TOPICS, for the model or matrix `name`; for a test, `name` against `other`.

    With no name it is the one in focus, or the pair in the headline. `against_rest` asks for the
    positive class's two-class matrix where there are more classes.
    """

    key: str
    name: str = ""
    other: str = ""
    against_rest: bool = False


def working_of(project: Project, topic: Topic, progress: Progress = no_progress) -> Working:
    """Raises InputError, with what is lacking, where the project has no such number."""
    if topic.key in (*TEST_TOPICS, DECIDING, "by_fold"):
        return _of_comparison(project, topic, progress)
    one = _contender(project, topic.name)
    if topic.key in MATRIX_TOPICS:
        tally = one.two_class_tally if topic.against_rest else one.tally
        name = one.name
        if one.threshold is not None:
            name += f" at threshold {one.threshold_text}"
        if topic.key == "per_class":
            return per_class_working(tally, name)
        return metric_working(topic.key, tally, name)
    model = one.assessment
    if model is None:
        raise InputError(f"{quoted(one.name)} is a typed matrix. This needs a model with scores.")
    if topic.key == "held_out":
        return held_out_working(model, progress)
    if topic.key in SCORE_METRICS:
        return score_working(topic.key, model)
    if topic.key != "roc":
        return mean_auc_working(model, weighted=topic.key == "weighted_auc")
    if model.curve is None:
        raise InputError(f"{quoted(one.name)} has no curve: that takes scores and both classes.")
    return roc_working(model.curve, subject_of(model))


def _of_comparison(project: Project, topic: Topic, progress: Progress) -> Working:
    verdict = verdict_of(project, progress)
    if topic.key != "by_fold":
        key = verdict.deciding if topic.key == DECIDING else topic.key
        return comparison_working(key, verdict, topic.name, topic.other)
    name = topic.name if topic.name in verdict.models else verdict.models[verdict.order[0]]
    one = _contender(project, name).assessment if verdict.metric_key else None
    return mean_working(verdict, name, one, progress)


def _contender(project: Project, name: str) -> Contender:
    field = Field(project)
    found = next((one for one in field.contenders if one.name == name), field.focus)
    if found is None:
        raise InputError("There is nothing to work out yet. Open predictions or type a matrix.")
    return found
