"""What every table shares: cells made on demand, copying and pasting as a spreadsheet does."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTableView

from core.report.sheet import Cell, Sheet, as_csv
from gui import theme
from gui.widgets.labels import tip
from gui.widgets.messages import Problem

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
_MOST_COPIED = 50_000
_ROOT = QModelIndex()
_SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class Cells:
    """What a table shows. This one is empty; others override what they have."""

    rows = 0
    columns = 0

    def cell(self, row: int, column: int) -> Cell:
        return Cell("")

    def column_title(self, column: int) -> str:
        return ""

    def column_tip(self, column: int) -> str:
        return ""

    def row_title(self, row: int) -> str:
        return ""

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return RIGHT

    def background(self, row: int, column: int) -> QColor | None:
        return None

    def icon(self, row: int, column: int) -> QIcon | None:
        return None

    def typed(self, row: int, column: int) -> str | None:
        """The text that an edit of the cell starts from; None where it cannot be edited."""
        return None


class _Model(QAbstractTableModel):
    edited = Signal(int, int, str)

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.cells = Cells()
        self.bold = theme.scaled_font(bold=True)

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
        answer = _ANSWERS.get(role)
        return answer(self, index.row(), index.column()) if answer and index.isValid() else None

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
        if role == Role.TextAlignmentRole:
            return self.cells.alignment(section)
        return self.cells.column_title(section) if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.isValid() and self.cells.typed(index.row(), index.column()) is not None:
            return _SELECTABLE | Qt.ItemFlag.ItemIsEditable
        return _SELECTABLE

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        if value != self.cells.typed(index.row(), index.column()):
            self.edited.emit(index.row(), index.column(), str(value))
        return True


_ANSWERS: dict[int, Any] = {
    Role.DisplayRole: lambda m, row, column: m.cells.cell(row, column).text,
    Role.EditRole: lambda m, row, column: m.cells.typed(row, column),
    Role.ToolTipRole: lambda m, row, column: tip(m.cells.cell(row, column).tip),
    Role.FontRole: lambda m, row, column: m.bold if m.cells.cell(row, column).strong else None,
    Role.TextAlignmentRole: lambda m, row, column: m.cells.alignment(column),
    Role.BackgroundRole: lambda m, row, column: m.cells.background(row, column),
    Role.DecorationRole: lambda m, row, column: m.cells.icon(row, column),
}


class Table(QTableView):
    """`pasted` gives the clipboard's text, and the cell that it is to start at."""

    edited = Signal(int, int, str)
    pasted = Signal(int, int, str)
    cleared = Signal()
    menu_opening = Signal(QMenu)

    def __init__(self, name: str, editable: bool = False) -> None:
        super().__init__()
        self._editable = editable
        self._model = _Model(self)
        self._model.edited.connect(self.edited)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # With the table's own selection, a header would ask about every row as it paints.
            header.setSelectionModel(QItemSelectionModel(self._model, self))
            header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._open_menu)
        self.size_rows()

    @property
    def cells(self) -> Cells:
        return self._model.cells

    def present(self, cells: Cells) -> None:
        self._model.present(cells)
        self.viewport().update()
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.viewport().update()

    def titles_changed(self) -> None:
        """Lets the headers take the room that new titles need."""
        cells = self.cells
        self._model.headerDataChanged.emit(Qt.Orientation.Vertical, 0, max(cells.rows - 1, 0))
        self._model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, max(cells.columns - 1, 0))
        self.updateGeometries()

    def size_rows(self) -> None:
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(theme.em(self, 1.4))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._model.bold = theme.scaled_font(bold=True)
            self.size_rows()

    def cell_rect(self, row: int, column: int) -> QRect:
        """In this widget's own coordinates."""
        return self.visualRect(self._model.index(row, column)).translated(self.viewport().pos())

    def selected(self) -> tuple[range, range]:
        """The rows and columns of the selection."""
        selection = self.selectionModel().selection()
        if selection.isEmpty():
            return range(0), range(0)
        part = selection.at(0)
        return range(part.top(), part.bottom() + 1), range(part.left(), part.right() + 1)

    def as_sheet(self, rows: range, columns: range) -> Sheet:
        cells, titled = self.cells, not self.verticalHeader().isHidden()
        headers = [cells.column_title(column).partition("\n")[0] for column in columns]
        body = [[cells.cell(row, column) for column in columns] for row in rows]
        if titled and len(columns) == cells.columns and len(rows) == cells.rows:
            headers = ["", *headers]
            body = [[Cell(cells.row_title(r)), *own] for r, own in zip(rows, body, strict=True)]
        return Sheet(self.accessibleName(), headers, body)

    def whole(self) -> tuple[range, range]:
        return range(self.cells.rows), range(self.cells.columns)

    def copy(self, whole: bool = False) -> None:
        """The selected cells; the whole table comes with its titles."""
        rows, columns = self.whole() if whole or not self.selected()[0] else self.selected()
        if len(rows) * len(columns) > _MOST_COPIED:
            self.refuse_copy()
            return
        text = as_csv(self.as_sheet(rows, columns), "\t")
        titled = (rows, columns) == self.whole()
        QGuiApplication.clipboard().setText(text if titled else text.partition("\n")[2])

    def refuse_copy(self) -> None:
        problem = self.findChild(Problem) or Problem(self)
        text = f"Up to {_MOST_COPIED:,} cells can be copied at once. Select fewer."
        problem.point_at(self.horizontalHeader(), text)

    def paste(self) -> bool:
        """Whether this table takes pasted cells."""
        if self._editable:
            rows, columns = self.selected()
            text = QGuiApplication.clipboard().text()
            self.pasted.emit(rows.start, columns.start, text)
        return self._editable

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif self._editable and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.cleared.emit()
        else:
            super().keyPressEvent(event)

    def _open_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.menu_opening.emit(menu)
        menu.addSeparator()
        menu.addAction("&Copy", self.copy)
        menu.addAction("Copy the whole &table", lambda: self.copy(whole=True))
        if self._editable:
            menu.addAction("&Paste", self.paste)
        menu.popup(self.viewport().mapToGlobal(at))
