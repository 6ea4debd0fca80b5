"""The Experiment tab: how do learners do on a data set, and would resampling or costs help?"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.charts.chart import Chart
from core.data import Memo, Predictions
from core.edits import readings
from core.edits.experiment import with_experiment, with_miss_cost
from core.errors import InputError, Progress
from core.experiment.checks import EVEN_COSTS, lacks_costs
from core.experiment.costs import balancing_ratio
from core.experiment.results import Experiment
from core.project import Project
from core.reading.choices import Kind
from core.report import experiment_words as words
from core.text import amount, counted
from gui import theme
from gui.desk import Desk
from gui.tabs import experiment_results as results
from gui.tabs.experiment_results import Look, Shown
from gui.tabs.experiment_setup import SetupPanel
from gui.tabs.experiment_views import Views
from gui.tabs.tab import Tab
from gui.widgets.controls import button
from gui.widgets.layouts import boxed, column, scrolling
from gui.widgets.messages import EmptyState, Offers
from resources.examples import EXAMPLES


class ExperimentTab(Tab[Shown]):
    def __init__(self, desk: Desk) -> None:
        needs = "Open a table with a class column and some features, and no predictions yet."
        example = next(one.path for one in EXAMPLES if one.path.suffix == ".arff")
        offers: Offers = {
            **desk.ways_in,
            "Open an example": lambda: desk.opener.open_files([example], remember=False),
        }
        super().__init__(desk, EmptyState("An experiment needs a data set", needs, offers))
        self._memo, self._dataset = Memo(), self.project.dataset
        # Not the tab's own runner: a run goes on while another tab is in view.
        self._running = desk.jobs.runner()
        self._running.cancelled.connect(self._show_run_button)
        desk.document.changed.connect(self._follow_project)
        self.put_beside(self._build_side())
        self.views = Views(self)
        self.switch = self.views.switch
        self.body.setLayout(column(self.views))

    def _build_side(self) -> QWidget:
        self.setup = SetupPanel(self)
        self.run_button = button("Run", self._run_or_cancel, "Train and test (Ctrl+Enter)")
        self.run_button.setDefault(True)
        QShortcut(QKeySequence("Ctrl+Return"), self, self._run)
        self._choices = scrolling(self.setup)
        self._choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setup.settings.toggle.clicked.connect(
            lambda: QTimer.singleShot(0, self, self._reveal_settings)
        )
        side = boxed(column(self._choices, self.run_button, grow=self._choices))
        side.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        return side

    def _reveal_settings(self) -> None:
        self._choices.ensureWidgetVisible(self.setup.settings, 0, 0)

    def has_content(self, project: Project) -> bool:
        return project.dataset is not None

    def nearest_way(self, project: Project) -> tuple[str, Offers]:
        if project.reading is None or len(project.reading.sources) != 1:
            return "", {}
        offer = {"Read the open file as a data set": self._read_as_data_set}
        return "Are the open file's columns features?", offer

    def refresh(self) -> None:
        project = self.project
        if self.isVisible():
            self.setup.present(project)
            self._choices.setFixedWidth(theme.em(self, 18))
            self._show_run_button()
        super().refresh()

    def _follow_project(self) -> None:
        """A run, and all that is remembered, belongs to one data set."""
        if self.project.dataset is not self._dataset:
            self._dataset, self._memo = self.project.dataset, Memo()
            self._running.cancel()

    def work(self, project: Project) -> Callable[[Progress], Shown]:
        return partial(results.describe, project, self.views.look, self._memo)

    def present(self, result: Shown) -> None:
        self._present_answer(result)
        self._present_notice(result)
        self.views.present(result)

    def forget(self) -> None:
        self.views.forget()

    def _present_answer(self, result: Shown) -> None:
        project, findings = result.project, result.findings
        if findings:
            sentence, details = words.headline(findings), words.details(findings)
        else:
            sentence = words.dataset_sentence(result.dataset, project.setup, result.positive)
            details = ["Tick the learners and what to try, then press Run."]
        self.answer.say(sentence, " ".join([*details, *words.left_out_lines(project.reading)]))

    def _present_notice(self, result: Shown) -> None:
        setup, experiment = result.project.setup, result.project.experiment
        costs = result.project.costs.matrix(result.dataset.classes)
        lines: list[str] = []
        offers: Offers = {}
        if experiment and experiment.was_run_with(setup, costs):
            lines = [*words.failure_lines(experiment), *experiment.notes]
        elif experiment:
            lines, offers = ["The choices have changed since this run."], {"Run again": self._run}
        if lacks_costs(setup, costs):
            lines = list(dict.fromkeys([EVEN_COSTS, *lines]))
            ratio = balancing_ratio(result.dataset.class_counts, result.positive)
            label = f"Let a miss cost {amount(ratio)}, the class ratio"
            offers = offers if ratio == 1 else {label: partial(self._use, ratio)}
        self.notice.say(" ".join(lines), offers)

    def _use(self, ratio: float) -> None:
        self.edit(self.setup.ratio, "Change the costs", lambda own: with_miss_cost(own, ratio))

    def _show_run_button(self) -> None:
        models = counted(len(self.project.setup.combinations), "model")
        self.run_button.setText("Cancel the run" if self._running.job else f"Run {models}")

    def _run_or_cancel(self) -> None:
        if self._running.job:
            self._running.cancel()
        else:
            self._run()

    def _run(self) -> None:
        # Leaving a field enters what has been typed in it.
        self.run_button.setFocus()
        if self.project.dataset:
            work = partial(results.run, self.project, self._memo)
            self._running.start(work, self._finish, self._refuse, "Starting")
            self._show_run_button()

    def _finish(self, done: tuple[Experiment, Predictions]) -> None:
        self.views.look = Look(resampler=self.views.look.resampler)
        self.desk.document.edit("Run the experiment", lambda own: with_experiment(own, *done))
        self.desk.told.emit("The experiment has finished.")

    def _refuse(self, error: InputError) -> None:
        self._show_run_button()
        if self.isVisible():
            self.problem.point_at(self.run_button, str(error))
        else:
            self.desk.opener.complain(error)

    def _read_as_data_set(self) -> None:
        self.desk.opener.revise(
            "Read as a data set",
            lambda own, progress: readings.with_kind(own, 0, Kind.DATASET, progress),
        )

    def figures(self) -> dict[str, Chart]:
        chart = self.views.panel.chart
        return {self.switch.view: chart} if chart else {}
