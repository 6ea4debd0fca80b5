"""The Experiment tab's work off the UI thread: the run itself, and what each view shows."""

from dataclasses import dataclass
from typing import NamedTuple

from core.analysis.experiment import Findings, findings_of
from core.charts import experiment as charts
from core.charts.chart import Chart
from core.data import DataSet, Memo, Predictions
from core.edits.experiment import with_experiment
from core.errors import InputError, Progress
from core.experiment.checks import check
from core.experiment.names import REMEDIES, SCHEMES
from core.experiment.results import Experiment
from core.experiment.setup import RESAMPLERS, SPLITS_PER_SHARE, Learner, Remedy, Setup
from core.experiment.split_map import split_map
from core.project import Project
from core.report import experiment_sheets as sheets
from core.report.sheet import Sheet
from core.text import percent
from gui import loading

RESULT, SPLITS, RESAMPLING = "Result", "Splits", "Resampling"
BOOTSTRAP, LEARNING, SWEEP = ".632 estimate", "Learning curve", "Cost sweep"
VIEWS = {
    RESULT: "Each model against its plain learner",
    BOOTSTRAP: "The bootstrap's estimate of the error rate",
    LEARNING: "How the result grows with the training share",
    SWEEP: "Overall accuracy against recall of the rarest class",
    SPLITS: "Which rows train and which test",
    RESAMPLING: "Which training rows a method adds and removes",
}
_OF_A_RUN = {
    RESULT: (charts.result_chart, sheets.results_sheet),
    BOOTSTRAP: (charts.bootstrap_chart, sheets.bootstrap_sheet),
    LEARNING: (charts.learning_chart, sheets.learning_sheet),
    SWEEP: (charts.sweep_chart, sheets.sweep_sheet),
}
_CAPTIONS = {
    BOOTSTRAP: "The large mark is 0.632 × the out-of-bag error + 0.368 × the resubstitution error. "
    "Out of bag, each case counts once, so that error differs a little from 1 − accuracy.",
    LEARNING: f"Each point pools {SPLITS_PER_SHARE} splits, tested on the rows that do not train.",
    SWEEP: "MetaCost's points are labelled with what a miss costs over any other error.",
}


class Look(NamedTuple):
    """What the user has asked to see. None leaves it to the results and the setup."""

    view: str = RESULT
    learner: Learner | None = None
    resampler: Remedy | None = None

    def resampler_for(self, setup: Setup) -> Remedy:
        ticked = (remedy for remedy in setup.remedies if remedy in RESAMPLERS)
        return self.resampler or next(ticked, Remedy.SMOTE)


@dataclass(frozen=True, eq=False)
class Picture:
    """Where there is no chart, the reason."""

    chart: Chart | str
    caption: str = ""
    sheet: Sheet | None = None


@dataclass(frozen=True, eq=False)
class Shown:
    """`views` are those that there is something for, and `view` is among them."""

    project: Project
    dataset: DataSet
    findings: Findings | None
    views: list[str]
    view: str
    picture: Picture

    @property
    def positive(self) -> int:
        return self.project.positive_in(self.dataset.classes)


def _load_learners(progress: Progress) -> None:
    progress("Loading scikit-learn", None)
    loading.load(["core.experiment.runner", "core.experiment.scatter"])


def run(project: Project, memo: Memo, progress: Progress) -> tuple[Experiment, Predictions]:
    dataset = project.dataset
    assert dataset is not None
    check(dataset, project.setup)
    _load_learners(progress)
    from core.experiment.runner import run_experiment

    costs, positive = project.costs.matrix(dataset.classes), project.positive_in(dataset.classes)
    done = run_experiment(dataset, project.setup, costs, positive, progress)
    # Ready in the memo, so that the answer comes in the same frame as the models.
    _findings(with_experiment(project, *done), memo, progress)
    return done


def _findings(project: Project, memo: Memo, progress: Progress) -> Findings | None:
    if project.experiment is None:
        return None
    key = ("findings", project.predictions, project.positives, project.comparison.alpha)
    return memo.latest(key, lambda: findings_of(project, progress))


def describe(project: Project, look: Look, memo: Memo, progress: Progress) -> Shown:
    wanted, learner, resampler = look.view, look.learner, look.resampler_for(project.setup)
    dataset, findings = project.dataset, _findings(project, memo, progress)
    assert dataset is not None
    pictures = {}
    if findings:
        pictures = memo.latest(("run", findings, learner), lambda: _of_a_run(findings, learner))
    views = [*pictures, SPLITS, RESAMPLING]
    view, setup = wanted if wanted in views else views[0], project.setup
    key = (view, dataset, setup.validation)
    try:
        if view == SPLITS:
            picture = memo.latest(key, lambda: _splits(project, dataset))
        elif view == RESAMPLING:
            own = (*key, resampler, setup.knob("smote.k"))
            picture = memo.latest(own, lambda: _resampling(project, dataset, resampler, progress))
        else:
            picture = pictures[view]
    except InputError as error:
        picture = Picture(str(error))
    return Shown(project, dataset, findings, views, view, picture)


def _of_a_run(findings: Findings, learner: Learner | None) -> dict[str, Picture]:
    pictures = {}
    for view, (draw, tabulate) in _OF_A_RUN.items():
        if sheet := tabulate(findings):
            chart = draw(findings, learner) or "Nothing could be measured for this learner."
            pictures[view] = Picture(chart, _caption(view, findings), sheet)
    return pictures


def _caption(view: str, findings: Findings) -> str:
    if view == RESULT and findings.tested:
        level = percent(1 - findings.alpha)
        return (
            f"Whiskers: unadjusted {level} intervals of the change from the plain learner (dashed)."
        )
    return _CAPTIONS.get(view, "")


def _splits(project: Project, dataset: DataSet) -> Picture:
    validation = project.setup.validation
    picture = split_map(dataset, validation)
    caption = f"{SCHEMES[validation.scheme].meaning} {picture.sentence}"
    return Picture(charts.splits_chart(picture), caption)


def _resampling(project: Project, dataset: DataSet, remedy: Remedy, progress: Progress) -> Picture:
    _load_learners(progress)
    from core.experiment.scatter import scatter_of

    scatter = scatter_of(dataset, project.setup, remedy, progress)
    caption = f"{REMEDIES[remedy].meaning} {scatter.sentence}"
    return Picture(charts.scatter_chart(scatter), caption, sheets.counts_sheet(scatter))
