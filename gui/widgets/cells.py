"""What a table shows, a cell at a time, and the Qt model that serves it."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QTableView

from core.report.sheet import Cell
from gui.widgets.labels import tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
# Absolute, so that right-to-left text lines up with the rest of its column.
_IN_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute
LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft | _IN_LINE, Qt.AlignmentFlag.AlignRight | _IN_LINE
CENTRE = Qt.AlignmentFlag.AlignCenter
# Text of more letters than this is shown whole in a tooltip.
_OFTEN_CUT = 20
_ROOT = QModelIndex()
_SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _SELECTABLE | Qt.ItemFlag.ItemIsEditable


class Cells:
    """What a table shows. This one is empty; others override what they have."""

    rows = 0
    columns = 0
    has_subtitles = False
    title_lines = 1

    def cell(self, row: int, column: int) -> Cell:
        return Cell("")

    def column_title(self, column: int) -> str:
        return ""

    def column_subtitle(self, column: int) -> str:
        return ""

    def column_tip(self, column: int) -> str:
        return ""

    def row_title(self, row: int) -> str:
        return ""

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return RIGHT

    def is_prose(self, column: int) -> bool:
        """Prose that has no room gives up its end, and a name its middle."""
        return False

    def background(self, row: int, column: int) -> QColor | None:
        return None

    def icon(self, row: int, column: int) -> QIcon | None:
        return None

    def typed(self, row: int, column: int) -> str | None:
        """The text that an edit of the cell starts from; None where it cannot be edited."""
        return None


class CellsModel(QAbstractTableModel):
    edited = Signal(int, int, str)

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.cells = Cells()

    def present(self, cells: Cells) -> None:
        """Where the shape stays, so do the selection and any edit under way."""
        if (cells.rows, cells.columns) == (self.cells.rows, self.cells.columns):
            self.cells = cells
            return
        self.beginResetModel()
        self.cells = cells
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.cells.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.cells.columns

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:  # noqa: ANN401
        """For editors, tooltips and screen readers. Painting reads the cells themselves."""
        if not index.isValid():
            return None
        if role == Role.DisplayRole:
            return self.cells.cell(index.row(), index.column()).text
        if role == Role.EditRole:
            return self.cells.typed(index.row(), index.column())
        if role == Role.ToolTipRole:
            cell = self.cells.cell(index.row(), index.column())
            return tip(cell.tip or (cell.text if len(cell.text) > _OFTEN_CUT else ""))
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:  # noqa: ANN401
        if orientation == Qt.Orientation.Vertical:
            shown = role == Role.DisplayRole and section < self.cells.rows
            return self.cells.row_title(section) if shown else None
        if section >= self.cells.columns:
            return None
        if role == Role.ToolTipRole:
            return tip(self.cells.column_tip(section) or self.cells.column_title(section))
        return self.cells.column_title(section) if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.isValid() and self.cells.typed(index.row(), index.column()) is not None:
            return _EDITABLE
        return _SELECTABLE

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        if value != self.cells.typed(index.row(), index.column()):
            self.edited.emit(index.row(), index.column(), str(value))
        return True
