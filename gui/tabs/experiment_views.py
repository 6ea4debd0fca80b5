"""The Experiment tab's picture and table, and the ways to hand a run's results on."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from core.analysis.experiment import Findings
from core.charts.chart import Chart
from core.charts.experiment import MOST_MODELS
from core.edits.results import with_settings
from core.errors import Progress
from core.experiment.names import LEARNERS, REMEDIES
from core.experiment.setup import RESAMPLERS
from core.report.experiment_csv import write_predictions
from core.saving import names
from core.saving.files import input_paths, replacing
from gui.dialogs.files import ask_to_save, usual_folder
from gui.plots.panel import ChartPanel
from gui.tabs.experiment_results import RESAMPLING, SPLITS, VIEWS, Look, Shown
from gui.tabs.tab import Tab
from gui.widgets.controls import Choice, Switch, button
from gui.widgets.labels import Text
from gui.widgets.layouts import column, row
from gui.widgets.sheet_table import SheetTable


class Views(QWidget):
    def __init__(self, tab: Tab[Any]) -> None:
        super().__init__()
        self._tab, self._saving = tab, tab.desk.jobs.runner()
        self.look = Look()
        self._findings: Findings | None = None
        self.switch, self.panel = Switch("View", VIEWS), ChartPanel()
        self.learner, self.resampler = Choice("Learner shown", 14), Choice("Method shown", 20)
        self.switch.currentChanged.connect(lambda: self._choose(view=self.switch.view))
        self.learner.on_choice(lambda learner: self._choose(learner=learner))
        self.resampler.on_choice(lambda remedy: self._choose(resampler=remedy))
        self.export = tab.export_button()
        self.caption, self.table = Text(muted=True), SheetTable("Results", most_rows=5)
        self.compare = button("Open in Compare", self._open_in_compare, "All pairs and all tests")
        self.save = button("Save predictions…", self._ask_where, "As a CSV that Foldwise opens")
        title = row(self.switch, None, self.learner, self.resampler, self.export)
        picture = column(title, self.panel, grow=self.panel, gap=0)
        below = row(self.caption, self.compare, self.save, grow=self.caption)
        self.setLayout(column(picture, below, self.table, grow=picture, gap=4))

    def _choose(self, **chosen: Any) -> None:  # noqa: ANN401
        self.look = self.look._replace(**chosen)
        self._tab.refresh()

    def present(self, result: Shown) -> None:
        findings, picture = result.findings, result.picture
        self._findings = findings
        self.switch.present(result.view, hidden=VIEWS.keys() - result.views)
        of_a_run = result.view not in (SPLITS, RESAMPLING)
        methods = {remedy: REMEDIES[remedy].title for remedy in RESAMPLERS}
        self.resampler.offer(methods, self.look.resampler_for(result.project.setup))
        self.resampler.setVisible(result.view == RESAMPLING)
        models = findings.models if findings and of_a_run else []
        self.learner.setVisible(len(models) > MOST_MODELS)
        if findings:
            ran = {one.trial.learner: LEARNERS[one.trial.learner].title for one in findings.models}
            self.learner.offer(ran, findings.learner_shown(self.look.learner))
        self.panel.present(picture.chart)
        self.export.setEnabled(isinstance(picture.chart, Chart))
        self.caption.setText(picture.caption)
        self.save.setVisible(of_a_run)
        self.compare.setVisible(len(models) > 1)
        self.table.setVisible(picture.sheet is not None)
        if picture.sheet:
            self.table.icons = self._tab.desk.swatch if of_a_run else None
            self.table.show_sheet(picture.sheet)

    def forget(self) -> None:
        self._findings = None

    def _open_in_compare(self) -> None:
        if findings := self._findings:
            plain = findings.plain(findings.best) if findings.tested else None
            control = plain.name if plain else None
            change = partial(
                with_settings, from_predictions=True, metric=findings.metric, control=control
            )
            self._tab.edit(self.compare, "Compare", change)
            self._tab.desk.tab_wanted.emit("Compare")

    def _ask_where(self) -> None:
        project = self._tab.project
        name = f"{names.title_of(project)} predictions"
        suggested = names.unused_path(usual_folder(project), name, ".csv")
        ask_to_save(self, "Save the predictions", "CSV", suggested, self._save)

    def _save(self, path: Path) -> None:
        desk, project = self._tab.desk, self._tab.project
        experiment, predictions = project.experiment, project.predictions
        if experiment is None or predictions is None:
            return
        inputs = input_paths(project)

        def write(progress: Progress) -> None:
            with replacing(path, inputs) as stream:
                write_predictions(stream, experiment, predictions, progress)

        def tell(_: None) -> None:
            desk.told.emit(f"The predictions are saved as {path.name}.")

        self._saving.start(write, tell, desk.opener.complain, "Saving")
