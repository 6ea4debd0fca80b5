"""The Matrix tab: a confusion matrix and the cost matrix, and all that follows from them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.analysis.rows import RowSelection, rows_behind
from core.charts.chart import Chart
from core.charts.matrices import cost_heat
from core.edits.typed import typed_number
from core.errors import InputError, Progress
from core.metrics.names import METRICS
from core.project import Project
from gui.desk import Desk
from gui.tabs.matrix_editors import ConfusionEditor, CostEditor
from gui.tabs.matrix_results import MIX_UPS, PER_CLASS, SIDE_BY_SIDE, TABLES, Measured, measure
from gui.tabs.tab import Tab
from gui.widgets import controls
from gui.widgets.labels import Text, heading
from gui.widgets.layouts import boxed, column, labelled, row, split
from gui.widgets.messages import EmptyState
from gui.widgets.sheet_table import SheetTable


class MatrixTab(Tab[Measured]):
    def __init__(self, desk: Desk) -> None:
        needs = "Open a file of predictions, or type or paste the counts of a confusion matrix."
        offers = {"Type a matrix": desk.type_matrix, **desk.ways_in}
        super().__init__(desk, EmptyState("No confusion matrix yet", needs, offers))
        self._result: Measured | None = None
        self._rows_runner = desk.jobs.runner()
        self.confusion, self.costs = ConfusionEditor(self), CostEditor(self)
        # An experiment needs its costs before it has made any confusion matrix.
        self.early_costs = CostEditor(self)
        self.empty.add(self.early_costs)
        self.confusion.shown.on_choice(lambda _: self.refresh())
        self.confusion.rows_wanted.connect(self._show_rows)
        self.switch = controls.Switch("Table", TABLES)
        self.switch.currentChanged.connect(self._show_table)
        self.table, self.notes = SheetTable("Matrices and classes"), Text(muted=True)
        self.table.row_chosen.connect(self._row_chosen)
        self.table.row_opened.connect(self._row_opened)
        self.table.menu_opening.connect(
            lambda menu: self.offer_working(menu, "per_class", self._name)
        )
        matrices = split(Qt.Orientation.Horizontal, (self.confusion, 6), (self.costs, 4))
        tables = boxed(column(self.switch, self.table, self.notes, grow=self.table, gap=0))
        left = split(Qt.Orientation.Vertical, (matrices, 4), (tables, 3))
        right = self._build_metrics()
        self.body.setLayout(row(split(Qt.Orientation.Horizontal, (left, 11), (right, 5))))

    def _build_metrics(self) -> QWidget:
        self.metrics, self.beta = SheetTable("Metrics"), controls.Field("β of F-beta", 2.6)
        self.on_entry(
            self.beta, "Change β", lambda own, text: replace(own, beta=typed_number(text))
        )
        self.metrics.row_opened.connect(self._show_working)
        self.metrics.menu_opening.connect(
            lambda menu: self.offer_working(menu, self._metric, self._name)
        )
        hint = "The formula of the selected metric, with these numbers"
        self.working = controls.button("Show the working", self._show_working, hint)
        title = row(heading("Metrics"), None, labelled("β", self.beta), self.working)
        return boxed(column(title, self.metrics, gap=4))

    def has_content(self, project: Project) -> bool:
        return bool(project.names)

    def refresh(self) -> None:
        project, labels = self.project, self.project.classes
        early = project.dataset is not None and not self.has_content(project)
        self.early_costs.setVisible(early)
        if early and self.isVisible():
            costs = cost_heat(labels, project.costs.matrix(labels))
            self.early_costs.present(costs, project.positive_in(labels))
        super().refresh()

    def work(self, project: Project) -> Callable[[Progress], Measured]:
        return partial(measure, project, self.confusion.shown.value)

    def present(self, result: Measured) -> None:
        before, self._result = self._result, result
        focus = result.focus
        self.answer.say(result.sentence, result.detail, steady=True)
        unmet = focus.unmet if focus.assessment else ""
        self.notice.say(unmet and f"{focus.name} is at its starting point. {unmet}")
        self.confusion.present(focus, result.confusion)
        self.costs.present(result.costs, focus.tally.positive)
        self.metrics.show_sheet(result.metrics)
        self.beta.show_number(focus.project.beta)
        same_tables = before is not None and before.tables.keys() == result.tables.keys()
        view = self.switch.view if same_tables else next(iter(result.tables))
        self.switch.present(view, hidden=set(TABLES) - result.tables.keys())
        self._show_table()

    def _show_table(self) -> None:
        result, view = self._result, self.switch.view
        if result is None:
            return
        self.table.icons = self.desk.swatch if view == SIDE_BY_SIDE else None
        self.table.show_sheet(result.tables[view])
        if view == SIDE_BY_SIDE:
            self.table.go_to(result.peers.index(result.focus.name))
        self.notes.say(" ".join(result.notes) if view == PER_CLASS else "")
        self.desk.view_changed.emit()

    def _row_chosen(self, place: int) -> None:
        if self._result and self.switch.view == SIDE_BY_SIDE:
            self.desk.focus_on(self._result.peers[place])
        elif self._result and self.switch.view == MIX_UPS:
            for editor in (self.confusion, self.costs):
                editor.grid.go_to(*self._result.mixed_cells[place])

    def _row_opened(self, place: int) -> None:
        self._row_chosen(place)
        if self.switch.view == PER_CLASS:
            self.desk.working_wanted.emit("per_class", self._name, "")
        elif self._result and self.switch.view == MIX_UPS:
            self._show_rows(*self._result.mixed_cells[place])

    @property
    def _name(self) -> str:
        return self._result.focus.name if self._result else ""

    @property
    def _metric(self) -> str:
        return list(METRICS)[self.metrics.current_row or 0]

    def _show_working(self) -> None:
        self.desk.working_wanted.emit(self._metric, self._name, "")

    def _show_rows(self, actual: int, predicted: int) -> None:
        def show(rows: RowSelection | None) -> None:
            if rows:
                self.desk.show_rows(rows)
            else:
                explain(InputError("This model's predictions are not rows of a file."))

        def explain(error: InputError) -> None:
            grid = self.confusion.matrix.grid
            self.problem.point_at(grid, str(error), grid.cell_rect(actual, predicted))

        if model := self._result and self._result.focus.assessment:
            self._rows_runner.start(
                lambda _: rows_behind(model, actual, predicted), show, explain, "Finding the rows"
            )

    def forget(self) -> None:
        self._result = None
        self.confusion.forget()

    def pause(self) -> None:
        super().pause()
        self._rows_runner.drop()

    def figures(self) -> dict[str, Chart]:
        shown = [self._result.confusion, self._result.costs] if self._result else []
        names = ("Confusion matrix", "Cost matrix")
        return {name: matrix.chart() for name, matrix in zip(names, shown, strict=False)}
