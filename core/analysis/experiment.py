"""What a finished experiment shows: each model's figures, and whether each remedy helped.

Models are taken as they ran, with their own decisions and the run's costs, wherever the user has
since moved a threshold. The tests are those of the Compare tab.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from core.analysis.areas import Areas
from core.analysis.comparison import COMPARABLE, higher_is_better
from core.analysis.points import Assessment, assessments
from core.analysis.verdicts import verdict_of
from core.comparison.ranks import holm
from core.comparison.settings import Settings
from core.comparison.verdict import Pair, Verdict, known
from core.data import Predictions
from core.errors import InputError, Progress, no_progress
from core.experiment.costs import are_even
from core.experiment.results import Experiment, Trial
from core.experiment.setup import Learner, Remedy, Scheme
from core.experiment.splits import rarest
from core.metrics.confusion import Costs
from core.project import Project
from core.text import amount, fixed


class Effect(StrEnum):
    HELPS = "helps"
    HURTS = "hurts"
    UNCLEAR = "not enough evidence"


@dataclass(frozen=True)
class Change:
    """A remedy's metric less the plain learner's. `p` is adjusted for all the remedies tried.

    It is `suggestive` where that p rejects, but an unstable learner alone could have made it.
    """

    effect: Effect
    difference: float
    interval: tuple[float, float] | None
    p: float | None
    suggestive: bool


@dataclass(frozen=True, eq=False)
class Finding:
    """`change` is in the deciding metric and `ranking` in AUC; None where there is no test."""

    trial: Trial
    assessment: Assessment
    auc: float | None
    change: Change | None
    ranking: Change | None

    @property
    def name(self) -> str:
        return self.assessment.name

    def value(self, key: str) -> float | None:
        return self.auc if key == "auc" else self.assessment.tally[key].number

    @cached_property
    def rates(self) -> tuple[float | None, float | None]:
        """The recall and the FPR of the positive class against the rest."""
        tp, fn, fp, tn = self.assessment.outcomes
        return tp / (tp + fn) if tp + fn else None, fp / (fp + tn) if fp + tn else None

    @cached_property
    def out_of_bag_error(self) -> float | None:
        """Efron's leave-one-out bootstrap: each case's error rate, averaged over the cases."""
        one = self.assessment
        if self.trial.resubstitution_error is None or one.project.experiment is None:
            return None
        cases = np.unique(one.project.experiment.rows, return_inverse=True)[1]
        return float(np.mean(np.bincount(cases, one.decisions != one.truth) / np.bincount(cases)))

    @property
    def error_632(self) -> float | None:
        """Efron (1983)."""
        if self.out_of_bag_error is None or self.trial.resubstitution_error is None:
            return None
        return 0.368 * self.trial.resubstitution_error + 0.632 * self.out_of_bag_error


@dataclass(frozen=True, eq=False)
class Findings:
    """`metric` is the answer's. `among_all` is the verdict where no remedy has been tested.

    `rare_label` is the class whose misses the cost sweep makes dearer.
    """

    experiment: Experiment
    predictions: Predictions
    rare_label: str
    metric: str
    alpha: float
    models: list[Finding]
    among_all: Verdict | None

    @property
    def optimistic(self) -> bool:
        return self.experiment.setup.validation.scheme is Scheme.RESUBSTITUTION

    @property
    def positive_label(self) -> str:
        return self.models[0].assessment.positive_label

    @cached_property
    def tested(self) -> list[Finding]:
        return [one for one in self.models if one.change]

    @cached_property
    def best(self) -> Finding:
        return max(self.models, key=self.merit)

    def learner_shown(self, wanted: Learner | None) -> Learner:
        """The one that is wanted, if it ran; else the one with the best model."""
        ran = {one.trial.learner for one in self.models}
        return wanted if wanted and wanted in ran else self.best.trial.learner

    def shown(self, value: float | None) -> str:
        """A value of the deciding metric. Costs come in any size, and the usual ones line up."""
        return fixed(value) if value is None or 0.01 <= abs(value) < 10 else amount(value, 3)

    def merit(self, one: Finding) -> float:
        value = one.value(self.metric)
        if value is None:
            return -np.inf
        return value if higher_is_better(self.metric) else -value

    def plain(self, one: Finding) -> Finding | None:
        own = (other for other in self.models if other.trial.learner is one.trial.learner)
        return next((other for other in own if other.trial.remedy is Remedy.NONE), None)


def deciding_metric(experiment: Experiment) -> str:
    """Accuracy would reward ignoring the rare class, and AUC does not see decisions at all."""
    return "balanced_accuracy" if are_even(experiment.costs) else "mean_cost"


def metric_title(key: str) -> str:
    return "Cost per case" if key == "mean_cost" else COMPARABLE[key]


def findings_of(project: Project, progress: Progress = no_progress) -> Findings | None:
    experiment, predictions = project.experiment, project.predictions
    if experiment is None or predictions is None:
        return None
    predictions = predictions.with_models(replace(m, reversed=False) for m in predictions.models)
    as_run = Project(
        predictions=predictions,
        experiment=experiment,
        positives=project.positives,
        costs=Costs(predictions.classes, experiment.costs),
        comparison=Settings(alpha=project.comparison.alpha),
    )
    metric, changes, rankings = deciding_metric(experiment), {}, {}
    honest = experiment.setup.validation.scheme is not Scheme.RESUBSTITUTION
    if honest:
        changes = _changes(as_run, experiment, metric, progress)
    if honest and not predictions.leave_one_out:
        rankings = _changes(as_run, experiment, "auc", progress)
    models: list[Finding] = []
    for trial, one in zip(experiment.trials, assessments(as_run), strict=True):
        progress("Measuring each model", len(models) / len(experiment.trials))
        # Leave-one-out pools the scores of as many models as rows, which biases the area.
        auc = None if predictions.leave_one_out else Areas(one).value("auc").number
        models.append(Finding(trial, one, auc, changes.get(one.name), rankings.get(one.name)))
    among_all = None
    if honest and not changes:
        # With no costs and no remedy to judge, the verdict is the Compare tab's own.
        chosen = replace(as_run.comparison, metric=metric if metric == "mean_cost" else None)
        among_all = _verdict(replace(as_run, comparison=chosen), progress)
        metric = among_all.metric_key if among_all else metric
    rare = predictions.classes[rarest((project.dataset or predictions).truth)]
    alpha = project.comparison.alpha
    return Findings(experiment, predictions, rare, metric, alpha, models, among_all)


def _verdict(project: Project, progress: Progress) -> Verdict | None:
    """None where there is one model, or too little data for a test."""
    try:
        return verdict_of(project, progress)
    except InputError:
        return None


def _changes(
    project: Project, experiment: Experiment, metric: str, progress: Progress
) -> dict[str, Change]:
    named = list(zip(project.model_names, experiment.trials, strict=True))
    pairs: list[Pair] = []
    for control, plain in named:
        if plain.remedy is Remedy.NONE:
            others = frozenset(name for name, trial in named if trial.learner is not plain.learner)
            settings = replace(project.comparison, metric=metric, control=control)
            verdict = _verdict(replace(project, hidden=others, comparison=settings), progress)
            pairs += verdict.pairs if verdict else []
    if not pairs:
        return {}
    adjusted = holm(np.array([pair.p(pair.verdict.deciding) for pair in pairs], dtype=float))
    cautious = holm(np.array([_cautious_p(pair) for pair in pairs], dtype=float))
    return {pair.a: _change(pair, adjusted[at], cautious[at]) for at, pair in enumerate(pairs)}


def _cautious_p(pair: Pair) -> float | None:
    """The p that has to reject for a proof, before any adjustment."""
    verdict = pair.verdict
    if not verdict.can_prove:
        return None
    if verdict.cautious_p is None:
        return pair.p(verdict.deciding)
    return known(verdict.cautious_p[pair.place])


def _change(pair: Pair, p: float, cautious_p: float) -> Change:
    alpha, effect = pair.verdict.alpha, Effect.UNCLEAR
    if cautious_p <= alpha:
        effect = Effect.HELPS if pair.favoured() == pair.a else Effect.HURTS
    suggestive = bool(p <= alpha) and effect is Effect.UNCLEAR
    return Change(effect, *pair.size, known(p), suggestive)
