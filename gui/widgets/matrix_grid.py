"""A confusion or cost matrix with its heat, its totals and both axes named."""

import math

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QSizePolicy, QWidget

from core.charts.matrices import HeatMatrix
from core.report.sheet import Cell
from core.text import exact
from gui import theme
from gui.widgets.cells import CENTRE, Cells
from gui.widgets.grid import Grid
from gui.widgets.layouts import row
from gui.widgets.table_look import PADDING

# Up to so many classes, a long name is set on several lines.
_FEW_CLASSES = 4
_LETTERS_A_LINE = 15
_OUTCOMES = {
    (True, True): "true positives",
    (True, False): "false negatives (misses)",
    (False, True): "false positives (false alarms)",
    (False, False): "true negatives",
}


class _MatrixCells(Cells):
    def __init__(self, matrix: HeatMatrix, positive: int, compact: bool) -> None:
        self.matrix, self._positive, self._editable = matrix, positive, not compact
        self.size = len(matrix.labels)
        self.rows = self.columns = self.size if compact or matrix.totals is None else self.size + 1
        if not compact and self.size <= _FEW_CLASSES:
            self.title_lines = min(math.ceil(max(map(len, matrix.labels)) / _LETTERS_A_LINE), 3)

    def _inside(self, row: int, column: int) -> bool:
        return row < self.size and column < self.size

    def cell(self, row: int, column: int) -> Cell:
        matrix, totals = self.matrix, self.matrix.totals
        if totals and not self._inside(row, column):
            sums = totals.actual if row < self.size else totals.predicted
            total = totals.total if row == column else sums[min(row, column)].item()
            return Cell(f"{total:,}", total)
        about = f"Actually {matrix.labels[row]}, predicted {matrix.labels[column]}"
        if self.size == 2:
            about += f": {_OUTCOMES[row == self._positive, column == self._positive]}"
        number = matrix.number(row, column)
        # Among many classes most cells are 0, and the others should stand out.
        return Cell(matrix.text(row, column), number, about, strong=bool(number) or self.size == 2)

    def column_title(self, column: int) -> str:
        return self.matrix.labels[column] if column < self.size else "Total"

    def row_title(self, row: int) -> str:
        return self.column_title(row)

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return CENTRE

    def background(self, row: int, column: int) -> QColor:
        if not self._inside(row, column):
            return QColor(theme.ink().window)
        matrix = self.matrix
        return theme.ink().heat(int(matrix.styles[row, column]), matrix.strengths[row, column])

    def typed(self, row: int, column: int) -> str | None:
        editable = self._editable and self._inside(row, column)
        return exact(self.matrix.typed[row, column].item()) if editable else None


class _FittedGrid(Grid):
    def fit(self) -> None:
        """Cells fill the room, down to the least that their text needs."""
        count, room = max(self.cells.rows, 1), self.maximumViewportSize()
        last = self.cells.cell(count - 1, count - 1).text if self.cells.rows else ""
        narrowest = max(
            self.fontMetrics().horizontalAdvance(last) + 2 * PADDING + 4, theme.em(self, 3.4)
        )
        self.horizontalHeader().setDefaultSectionSize(max(room.width() // count, narrowest))
        self.verticalHeader().setDefaultSectionSize(
            max(room.height() // count, theme.em(self, 1.3))
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()
        super().resizeEvent(event)


class MatrixGrid(QWidget):
    """A `compact` one has no totals and cannot be edited."""

    def __init__(self, name: str, compact: bool = False) -> None:
        super().__init__()
        self._compact = compact
        self.matrix: HeatMatrix | None = None
        self.grid = _FittedGrid(name)
        self.grid.setFrameShape(QFrame.Shape.StyledPanel)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setLayout(row(self.grid))
        if compact:
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            self.grid.setMinimumSize(1, 1)
        self._make_room_for_captions()

    def _make_room_for_captions(self) -> None:
        self.setContentsMargins(theme.em(self, 1.15), theme.em(self, 1.15), 0, 0)

    def sizeHint(self) -> QSize:
        return QSize(theme.em(self, 16), theme.em(self, 5.7 if self._compact else 12))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.em(self, 13.5), theme.em(self, 5.7))

    def show_matrix(self, matrix: HeatMatrix, positive: int) -> None:
        before, self.matrix = self.matrix, matrix
        self.grid.present(_MatrixCells(matrix, positive, self._compact))
        longest = sorted(matrix.labels, key=len)[-8:]
        widest = max(map(self.fontMetrics().horizontalAdvance, [*longest, "Total"]))
        self.grid.verticalHeader().setFixedWidth(min(widest, theme.em(self, 6)) + 2 * PADDING + 2)
        if before is None or before.labels != matrix.labels:
            self.grid.titles_changed()
        self._make_room_for_captions()
        self.grid.fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        cells = self.grid.viewport().geometry().translated(self.grid.pos())
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.ink().muted))
            painter.drawText(
                QRect(cells.left(), 0, cells.width(), self.grid.y()), CENTRE, "Predicted"
            )
            painter.rotate(-90)
            painter.drawText(
                QRect(-cells.bottom(), 0, cells.height(), self.grid.x()), CENTRE, "Actual"
            )
