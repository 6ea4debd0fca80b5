"""The Matrix tab: a confusion matrix and the cost matrix, and all that follows from them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.analysis import sentences
from core.analysis.contenders import Contender, Field
from core.analysis.rows import RowSelection, rows_behind
from core.charts.chart import Chart
from core.charts.matrices import HeatMatrix, Shown, confusion_heat, cost_heat
from core.edits.data import with_focus
from core.edits.typed import typed_number
from core.errors import InputError, Progress
from core.metrics.per_class import class_report
from core.metrics.table import METRICS
from core.project import Project
from core.report.matrix_sheets import metrics_sheet, per_class_sheet, side_by_side_sheet
from core.report.sheet import Sheet
from gui.desk import Desk
from gui.tabs.matrix_editors import ConfusionEditor, CostEditor
from gui.tabs.tab import Tab
from gui.widgets import controls
from gui.widgets.labels import Text, heading
from gui.widgets.layouts import boxed, column, labelled, row, split
from gui.widgets.messages import EmptyState
from gui.widgets.sheet_table import SheetTable

_SIDE_BY_SIDE, _PER_CLASS = "Side by side", "Per class"


@dataclass(frozen=True)
class _Shown:
    field: Field
    focus: Contender
    confusion: HeatMatrix
    costs: HeatMatrix
    sentence: str
    detail: str
    metrics: Sheet
    tables: dict[str, Sheet]
    notes: list[str]


def _measure(project: Project, shown: Shown, progress: Progress) -> _Shown:
    field = Field(project)
    if (focus := field.focus) is None:
        raise InputError("Every model is hidden. Tick one above.")
    # The peers are those of the matrix that is shown, whoever leads.
    field = Field(with_focus(project, focus.name))
    tally, tables = focus.tally, {_PER_CLASS: per_class_sheet(focus.tally)}
    if len(field.peers) > 1:
        tables[_SIDE_BY_SIDE] = side_by_side_sheet(field.peers)
    said = [sentences.accuracy_sentence(focus), sentences.cost_sentence(field.peers)]
    if focus.assessment is None and len(field.peers) > 1 and tally.confusion.total:
        said = [*said[::-1], sentences.reigns_sentence(sentences.cost_reigns(field))]
    first, *rest = filter(None, said)
    return _Shown(
        field,
        focus,
        confusion_heat(focus.name, tally.confusion, shown),
        cost_heat(tally.confusion.labels, tally.costs),
        first,
        " ".join(rest),
        metrics_sheet(tally),
        tables,
        class_report(tally).notes if len(focus.labels) > 2 else [],
    )


class MatrixTab(Tab[_Shown]):
    def __init__(self, desk: Desk) -> None:
        needs = "Open a file of predictions, or type or paste the counts of a confusion matrix."
        offers = {"Type a matrix": desk.type_matrix, **desk.ways_in}
        super().__init__(desk, EmptyState("No confusion matrix yet", needs, offers))
        self._result: _Shown | None = None
        self._rows_runner = desk.jobs.runner()
        self.confusion, self.costs = ConfusionEditor(self), CostEditor(self)
        # An experiment needs its costs before it has made any confusion matrix.
        self.early_costs = CostEditor(self)
        self.empty.add(self.early_costs)
        self.confusion.shown.on_choice(lambda _: self.refresh())
        self.confusion.rows_wanted.connect(self._show_rows)
        self.switch = controls.Switch("Table", [_SIDE_BY_SIDE, _PER_CLASS])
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

    def work(self, project: Project) -> Callable[[Progress], _Shown]:
        return partial(_measure, project, self.confusion.shown.value)

    def present(self, result: _Shown) -> None:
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
        view = self.switch.view if same_tables else list(result.tables)[-1]
        self.switch.present(view, hidden={_SIDE_BY_SIDE} - result.tables.keys())
        self._show_table()

    def _show_table(self) -> None:
        if self._result and (sheet := self._result.tables.get(self.switch.view)):
            per_class = self.switch.view == _PER_CLASS
            self.table.icons = None if per_class else self.desk.swatch
            self.table.show_sheet(sheet)
            if not per_class:
                self.table.go_to([one.name for one in self._result.field.peers].index(self._name))
            self.notes.say(" ".join(self._result.notes) if per_class else "")
            self.desk.view_changed.emit()

    def _row_chosen(self, place: int) -> None:
        if self.switch.view == _SIDE_BY_SIDE:
            self.desk.focus_on(self.table.sheet.rows[place][0].text)

    def _row_opened(self, place: int) -> None:
        if self.switch.view == _PER_CLASS:
            self.desk.working_wanted.emit("per_class", self._name, "")
        else:
            self._row_chosen(place)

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
