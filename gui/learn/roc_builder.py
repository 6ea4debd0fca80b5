"""A ROC curve that grows one score at a time, beside the table of its steps."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QSize
from PySide6.QtWidgets import QAbstractItemView, QWidget

from core.teaching.workings.roc import step_chart
from core.teaching.workings.working import RocStep, Working
from gui import theme
from gui.plots.chart_view import ChartView
from gui.widgets.controls import button
from gui.widgets.labels import Text
from gui.widgets.layouts import column, row
from gui.widgets.sheet_table import SheetTable


class _StepsTable(SheetTable):
    def minimumSizeHint(self) -> QSize:
        return QSize(theme.em(self, 23), super().minimumSizeHint().height())

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        super().currentChanged(current, previous)
        if (place := self.current_row) is not None:
            self.row_chosen.emit(place)


class RocBuilder(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._steps: Sequence[RocStep] = ()
        self.reached = 0
        self.plot = ChartView()
        self.table = _StepsTable("Steps of the ROC curve")
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.row_chosen.connect(self._reach)
        self.caption, self.sentence = Text(muted=True), Text(bold=True)
        self.back = button("&Previous score", lambda: self.table.go_to(self.reached - 1))
        self.forward = button("&Next score", lambda: self.table.go_to(self.reached + 1))
        sides = row(self.plot, column(self.caption, self.table, gap=2), grow=self.plot)
        controls = row(self.sentence, self.back, self.forward, grow=self.sentence)
        self.setLayout(column(sides, controls, grow=sides))

    def present(self, working: Working) -> None:
        """Stays at its step for as long as the curve is the same."""
        if list(working.steps) == list(self._steps):
            return
        self._steps = working.steps
        self.caption.setText(working.tables[0].title)
        self.table.show_sheet(working.tables[0])
        self.table.go_to(0)
        self._reach(0)

    def _reach(self, place: int) -> None:
        self.reached = place
        self.plot.draw(step_chart(self._steps, place))
        self.sentence.setText(self._steps[place].sentence)
        self.back.setEnabled(place > 0)
        self.forward.setEnabled(place < len(self._steps) - 1)
