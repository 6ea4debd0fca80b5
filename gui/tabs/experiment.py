"""The Experiment tab: how do learners do on a data set, and would resampling or costs help?"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QPushButton, QSizePolicy, QWidget

from core.charts.chart import Chart, style_of
from core.data import Memo, Predictions
from core.edits import readings
from core.edits.experiment import with_experiment, with_miss_cost
from core.edits.results import with_settings
from core.errors import InputError, Progress
from core.experiment.checks import EVEN_COSTS, lacks_costs
from core.experiment.costs import balancing_ratio
from core.experiment.names import LEARNERS, REMEDIES
from core.experiment.results import Experiment
from core.experiment.setup import RESAMPLERS, Learner, Remedy
from core.project import Project
from core.reading.choices import Kind
from core.report import experiment_words as words
from core.report.experiment_charts import MOST_MODELS
from core.report.experiment_csv import write_predictions
from core.report.experiment_findings import Findings
from core.saving.files import input_paths, replacing
from core.text import amount, counted
from gui import recent, theme
from gui.desk import Desk
from gui.plots.panel import ChartPanel
from gui.tabs import experiment_results as results
from gui.tabs.experiment_results import RESAMPLING, RESULT, SPLITS, VIEWS, Shown
from gui.tabs.experiment_setup import SetupPanel
from gui.tabs.tab import Tab
from gui.widgets.controls import Choice, Switch, button
from gui.widgets.labels import Text
from gui.widgets.layouts import boxed, column, row, scrolling
from gui.widgets.messages import EmptyState, Offers
from gui.widgets.sheet_table import SheetTable
from gui.widgets.swatch import swatch
from resources.examples import EXAMPLES

_AS_DATA_SET = "Read the open file as a data set"


class ExperimentTab(Tab[Shown]):
    def __init__(self, desk: Desk) -> None:
        needs = "Open a table with a class column and some features, and no predictions yet."
        example = next(one.path for one in EXAMPLES if one.path.suffix == ".arff")
        offers: Offers = {
            **desk.ways_in,
            "Open an example": lambda: desk.opener.open_files([example], remember=False),
            _AS_DATA_SET: self._read_as_data_set,
        }
        super().__init__(desk, EmptyState("An experiment needs a data set", needs, offers))
        self._memo, self._dataset = Memo(), self.project.dataset
        self._findings: Findings | None = None
        self._view = RESULT
        self._learner: Learner | None = None
        self._resampler: Remedy | None = None
        # Not the tab's own runner: a run goes on while another tab is in view.
        self._running, self._saving = desk.jobs.runner(), desk.jobs.runner()
        self._running.cancelled.connect(self._show_run_button)
        desk.document.changed.connect(self._follow_project)
        self.put_beside(self._build_side())
        self._build_body()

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

    def _build_body(self) -> None:
        self.switch, self.panel = Switch("View", VIEWS), ChartPanel()
        self.switch.currentChanged.connect(self._choose_view)
        self.learner, self.resampler = Choice("Learner shown", 14), Choice("Method shown", 20)
        self.learner.on_choice(self._choose_learner)
        self.resampler.on_choice(self._choose_resampler)
        self.export = self.export_button()
        self.caption, self.table = Text(muted=True), SheetTable("Results", most_rows=5)
        self.compare = button("Open in Compare", self._open_in_compare, "All pairs and all tests")
        self.save = button(
            "Save predictions…", self._ask_where, "A CSV that opens to these results"
        )
        title = row(self.switch, None, self.learner, self.resampler, self.export)
        picture = column(title, self.panel, grow=self.panel, gap=0)
        below = row(self.caption, self.compare, self.save, grow=self.caption)
        self.body.setLayout(column(picture, below, self.table, grow=picture, gap=4))

    def put_beside(self, side: QWidget) -> None:
        """Outside the body, so that neither a longer answer nor a wait moves the choices."""
        layout = self._content.layout()
        assert layout is not None
        rest = boxed(layout)
        whole = row(side, rest, grow=rest, gap=0)
        side.setContentsMargins(8, 8, 0, 8)
        self._content.setLayout(whole)

    def has_content(self, project: Project) -> bool:
        return project.dataset is not None

    def refresh(self) -> None:
        project = self.project
        for offer in self.empty.findChildren(QPushButton):
            if offer.text() == _AS_DATA_SET:
                offer.setVisible(project.reading is not None and len(project.reading.sources) == 1)
        if self.isVisible():
            self.setup.present(project)
            self._choices.setFixedWidth(theme.em(self, 18))
            self._show_run_button()
        super().refresh()

    def _follow_project(self) -> None:
        """A run, and all that is remembered, belongs to one data set."""
        if self.project.dataset is not self._dataset:
            self._dataset, self._memo, self._findings = self.project.dataset, Memo(), None
            self._running.cancel()

    def _choose_view(self) -> None:
        self._view = self.switch.view
        self.refresh()

    def _choose_learner(self, learner: Learner) -> None:
        self._learner = learner
        self.refresh()

    def _choose_resampler(self, remedy: Remedy) -> None:
        self._resampler = remedy
        self.refresh()

    @property
    def _resampler_shown(self) -> Remedy:
        ticked = (remedy for remedy in self.project.setup.remedies if remedy in RESAMPLERS)
        return self._resampler or next(ticked, Remedy.SMOTE)

    def work(self, project: Project) -> Callable[[Progress], Shown]:
        chosen = (self._view, self._learner, self._resampler_shown)
        return partial(results.describe, project, *chosen, self._memo)

    def present(self, result: Shown) -> None:
        findings = self._findings = result.findings
        self._present_answer(result)
        self._present_notice(result)
        self.switch.blockSignals(True)
        for view in VIEWS:
            self.switch.setTabVisible(self.switch.place_of(view), view in result.views)
        self.switch.select(result.view)
        self.switch.blockSignals(False)
        of_a_run = findings is not None and result.view not in (SPLITS, RESAMPLING)
        self.resampler.offer({r: REMEDIES[r].title for r in RESAMPLERS}, self._resampler_shown)
        self.resampler.setVisible(result.view == RESAMPLING)
        self.learner.setVisible(bool(findings and of_a_run and len(findings.models) > MOST_MODELS))
        if findings:
            ran = {one.trial.learner: LEARNERS[one.trial.learner].title for one in findings.models}
            self.learner.offer(ran, findings.learner_shown(self._learner))
        picture = result.picture
        self.panel.present(picture.chart)
        self.export.setEnabled(isinstance(picture.chart, Chart))
        self.caption.setText(picture.caption)
        self.save.setVisible(of_a_run)
        self.compare.setVisible(of_a_run and len(result.project.model_names) > 1)
        self.table.setVisible(picture.sheet is not None)
        if picture.sheet:
            self.table.icons = self._swatch if of_a_run else None
            self.table.show_sheet(picture.sheet)

    def _swatch(self, name: str) -> QIcon:
        return swatch(theme.ink(), style_of(self.project, name))

    def _present_answer(self, result: Shown) -> None:
        project, dataset = result.project, result.dataset
        left_out = words.left_out_lines(project.reading)
        if findings := result.findings:
            self.answer.say(
                words.headline(findings), " ".join([*words.details(findings), *left_out])
            )
        else:
            about = words.dataset_sentence(
                dataset, project.setup, project.positive_in(dataset.classes)
            )
            advice = "Tick the learners and what to try, then press Run."
            self.answer.say(about, " ".join([advice, *left_out]))

    def _present_notice(self, result: Shown) -> None:
        project, classes, experiment = (
            result.project,
            result.dataset.classes,
            result.project.experiment,
        )
        costs = project.costs.matrix(classes)
        lines: list[str] = []
        offers: dict[str, Callable[[], object]] = {}
        if (
            experiment
            and experiment.setup == project.setup
            and np.array_equal(experiment.costs, costs)
        ):
            lines = [*words.failure_lines(experiment), *experiment.notes]
        elif experiment:
            lines, offers = (
                ["The choices have changed since this run."],
                {"Run again": self._run},
            )
        if lacks_costs(project.setup, costs):
            ratio = balancing_ratio(result.dataset.class_counts, project.positive_in(classes))
            lines = list(dict.fromkeys([EVEN_COSTS, *lines]))
            if ratio != 1:
                offers = {
                    f"Let a miss cost {amount(ratio)}, the class ratio": partial(self._use, ratio)
                }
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
        self._view, self._learner = RESULT, None
        self.desk.document.edit("Run the experiment", lambda own: with_experiment(own, *done))
        self.desk.told.emit(
            f"The experiment has finished, with {counted(len(done[1].models), 'model')}."
        )

    def _refuse(self, error: InputError) -> None:
        self._show_run_button()
        if self.isVisible():
            self.problem.point_at(self.run_button, str(error))
        else:
            self.desk.opener.complain(error)

    def _open_in_compare(self) -> None:
        if findings := self._findings:
            plain = findings.plain(findings.best) if findings.tested else None
            chosen = {"metric": findings.metric, "control": plain.name} if plain else {}
            self.edit(
                self.compare, "Compare", lambda p: with_settings(p, from_predictions=True, **chosen)
            )
            self.desk.tab_wanted.emit("Compare")

    def _ask_where(self) -> None:
        dialog = QFileDialog(self, "Save the predictions", recent.last_folder(), "CSV (*.csv)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("csv")
        dialog.selectFile("predictions.csv")
        dialog.accepted.connect(lambda: self._save(Path(dialog.selectedFiles()[0])))
        dialog.open()

    def _save(self, path: Path) -> None:
        project, inputs = self.project, [*self.desk.opener.input_paths, *input_paths(self.project)]

        def write(progress: Progress) -> None:
            assert project.experiment is not None and project.predictions is not None
            with replacing(path, inputs) as stream:
                write_predictions(stream, project.experiment, project.predictions, progress)

        def tell(_: None) -> None:
            self.desk.told.emit(f"The predictions are saved as {path.name}.")

        self._saving.start(write, tell, self.desk.opener.complain, "Saving")

    def _read_as_data_set(self) -> None:
        self.desk.opener.revise(
            "Read as a data set",
            lambda own, progress: readings.with_kind(own, 0, Kind.DATASET, progress),
        )

    def figures(self) -> dict[str, Chart]:
        return {self.switch.view: self.panel.chart} if self.panel.chart else {}
