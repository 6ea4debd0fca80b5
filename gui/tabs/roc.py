"""The ROC tab: which model, at which threshold, and whether it will hold."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QStackedWidget

from core.analysis.contenders import Field
from core.charts.chart import Chart
from core.charts.scene import Extras, Scene, readout
from core.charts.views import VIEWS
from core.edits.data import with_reversed
from core.edits.point import with_threshold
from core.edits.typed import typed_range
from core.errors import Progress
from core.project import Project
from gui.desk import Desk
from gui.plots.panel import ChartPanel
from gui.tabs import roc_results
from gui.tabs.roc_panel import PointPanel
from gui.tabs.roc_results import TABLE, Quick, Slow
from gui.tabs.tab import Tab
from gui.widgets import controls
from gui.widgets.labels import no_mnemonic
from gui.widgets.layouts import boxed, column, form, row, split
from gui.widgets.messages import EmptyState
from gui.widgets.sheet_table import NO_SHEET, SheetTable

# Bootstraps wait for a drag or a zoom to rest this long.
_REST_MS = 120
_WORKINGS = {"AUC": "auc", "Average precision": "average_precision", "EER": "eer"}


class RocTab(Tab[Quick]):
    def __init__(self, desk: Desk) -> None:
        needs = "Open a file with a true class and scores. A typed matrix is a point in ROC space."
        offers = {**desk.ways_in, "Type a matrix": desk.type_matrix}
        super().__init__(desk, EmptyState("No scores yet", needs, offers))
        self._quick: Quick | None = None
        self._slow: Slow | None = None
        self._slow_runner = desk.jobs.runner()
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._start_slow)
        self._zoom_rest = QTimer(self, singleShot=True, interval=_REST_MS // 2)
        self._zoom_rest.timeout.connect(self._follow_zoom)
        meanings = {name: view.meaning for name, view in VIEWS.items()}
        self.switch = controls.Switch("View", meanings | {TABLE: "Every cut-off"})
        self.switch.currentChanged.connect(self.refresh)
        self.panel, self.point = ChartPanel(), PointPanel(self)
        self.plot = self.panel.plot
        self.cut_offs, self.models = SheetTable("All cut-offs"), SheetTable("Models", most_rows=4)
        self._views = QStackedWidget()
        self._views.addWidget(self.panel)
        self._views.addWidget(self.cut_offs)
        self.export = self.export_button()
        tools = row(self.switch, self._build_options(), self.export, grow=self.switch, gap=4)
        picture = column(tools, self._views, grow=self._views, gap=0)
        left = boxed(column(picture, self.models, grow=picture))
        self.body.setLayout(row(split(Qt.Orientation.Horizontal, (left, 5), (self.point, 2))))
        self._connect()

    def _build_options(self) -> QPushButton:
        self.band = QCheckBox("95% &band around the curve")
        self.folds = QCheckBox("Each &fold's curve, and their mean")
        self.hull = QCheckBox("Convex &hull and equal-cost line")
        for box in (self.band, self.folds, self.hull):
            box.clicked.connect(self._show_extras)
        self.fpr_range = controls.Field("FPR range of the partial AUC", 7, "such as 0-10%")
        self.on_entry(self.fpr_range, "Change the partial AUC", _with_fpr_range)
        partial_area = form(("&Partial AUC over FPR", self.fpr_range))
        return controls.popover("Options", column(self.band, self.folds, self.hull, partial_area))

    def _connect(self) -> None:
        self.plot.describe = self._describe
        self.plot.picked.connect(self._pick)
        self.plot.stepped.connect(self._step)
        self.plot.zoomed.connect(self._zoom_rest.start)
        self.plot.setAccessibleDescription(
            "The arrow keys move the threshold. Plus and minus zoom, and 0 shows the whole."
        )
        self.models.icons = self.desk.swatch
        self.models.row_chosen.connect(self._focus_row)
        self.models.row_opened.connect(self._focus_row)
        self.models.menu_opening.connect(self._offer_workings)
        self.cut_offs.row_chosen.connect(self._pick_row)
        self.cut_offs.row_opened.connect(self._pick_row)

    def _show_extras(self) -> None:
        self.switch.select("ROC")
        self.refresh()

    def has_content(self, project: Project) -> bool:
        return bool(project.names)

    def work(self, project: Project) -> Callable[[Progress], Quick]:
        extras = Extras(self.band.isChecked(), self.folds.isChecked(), self.hull.isChecked())
        view, last = self.switch.view, self._quick
        window = self.plot.zoom if last and last.view == view else None
        scene = Scene(Field(project), extras, window)
        return partial(roc_results.quick, scene, view, last, self._slow)

    def present(self, result: Quick) -> None:
        before, self._quick = self._quick, result
        self._show_view(result)
        self.point.present(result)
        self.folds.setEnabled(bool(self.project.predictions and self.project.predictions.folds))
        fpr_range = self.project.fpr_range
        self.fpr_range.show_text(
            "{:.10g}-{:.10g}%".format(*(100 * e for e in fpr_range)) if fpr_range else ""
        )
        flips = {
            f"Reverse {no_mnemonic(name)}": partial(self._reverse, name)
            for name in result.backwards[:2]
        }
        self.notice.say(" ".join(result.warnings[:2]), flips)
        self._show_slow(self._slow)
        focus, contenders = result.scene.focus, result.scene.field.contenders
        if len(contenders) > 1 and (before is None or before.scene.focus.name != focus.name):
            self.models.go_to(contenders.index(focus))
        if self._slow is None or self._slow.project is not result.project:
            self._rest.start()

    def _show_view(self, result: Quick) -> None:
        picture = result.picture
        self.plot.in_focus = result.scene.focus.name
        self.export.setEnabled(isinstance(picture, Chart))
        if isinstance(picture, Chart | str):
            self.panel.present(picture)
            self._views.setCurrentWidget(self.panel)
            return
        if picture.sheet is not self.cut_offs.sheet:
            self.cut_offs.show_sheet(picture.sheet)
        self._views.setCurrentWidget(self.cut_offs)
        if (place := picture.place_of(result.scene.focus.threshold)) is not None:
            self.cut_offs.go_to(place)

    def _start_slow(self) -> None:
        if self._quick:
            work = partial(roc_results.slow, self._quick.scene.field)
            self._slow_runner.start(work, self._show_slow, lambda error: None, "Resampling")

    def _show_slow(self, slow: Slow | None) -> None:
        self._slow, quick = slow, self._quick
        if quick is None:
            return
        current = slow if slow and slow.project is quick.project else None
        details = [current.lead if current else "", quick.detail]
        self.answer.say(quick.sentence, " ".join(filter(None, details)) or " ", steady=True)
        self.models.show_sheet((current or quick).models)
        self.point.show_metrics(current.held_out if current else None)

    @property
    def settled(self) -> bool:
        """Whether no work is waiting for a gesture to rest."""
        return not (self._rest.isActive() or self._zoom_rest.isActive())

    def forget(self) -> None:
        self._quick = self._slow = None
        self.point.forget()
        self.cut_offs.show_sheet(NO_SHEET)

    def pause(self) -> None:
        super().pause()
        self._rest.stop()
        self._slow_runner.drop()

    def _follow_zoom(self) -> None:
        if self._quick and self._quick.scene.window != self.plot.zoom:
            self.refresh()

    def _describe(self, name: str, threshold: float) -> str:
        shown = self._quick.scene.field.contenders if self._quick else []
        return next((readout(one, threshold) for one in shown if one.name == name), "")

    def _pick(self, name: str, threshold: float, gesture: object = None) -> None:
        change = partial(with_threshold, name=name, threshold=threshold)
        self.edit(self.plot, "Move the threshold", change, gesture)

    def _pick_row(self, place: int) -> None:
        threshold = self.cut_offs.sheet.rows[place][0].number
        if self._quick and threshold is not None:
            self._pick(self._quick.scene.focus.name, threshold)

    def _step(self, points: int, along_scores: bool) -> None:
        focus = self._quick.scene.focus if self._quick else None
        if focus is None or focus.curve is None:
            return
        # The project's own threshold, where keys have run ahead of the display.
        start = self.project.thresholds.get(focus.name, focus.threshold)
        start = focus.curve.eer_threshold if start is None else start
        points = -points * int(focus.curve.sign) if along_scores else points
        self._pick(focus.name, focus.curve.stepped(start, points), ("keys", focus.name))

    def _focus_row(self, place: int) -> None:
        self.desk.focus_on(self.models.sheet.rows[place][0].text)

    def _reverse(self, name: str) -> None:
        self.edit(self.notice, "Reverse the scores", lambda project: with_reversed(project, name))

    def _offer_workings(self, menu: QMenu) -> None:
        name = self.models.sheet.rows[self.models.current_row or 0][0].text
        workings = menu.addMenu("Show the &working")
        for title, key in {"The curve, step by step": "roc", **_WORKINGS}.items():
            workings.addAction(title, partial(self.desk.working_wanted.emit, key, name, ""))

    def figures(self) -> dict[str, Chart]:
        chart = self.panel.chart if self.switch.view != TABLE else None
        if chart and (zoom := self.plot.zoom):
            chart = replace(
                chart, x=replace(chart.x, span=zoom[0]), y=replace(chart.y, span=zoom[1])
            )
        return {self.switch.view: chart} if chart else {}


def _with_fpr_range(project: Project, text: str) -> Project:
    return replace(project, fpr_range=typed_range(text) if text.strip() else None)
