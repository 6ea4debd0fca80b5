"""A table that is typed into like a spreadsheet, and whose titles are renamed in place."""

from collections.abc import Callable

from PySide6.QtCore import QItemSelectionModel, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QLineEdit, QWidget

from gui import theme
from gui.widgets.table import Table

Hint = QAbstractItemDelegate.EndEditHint
Trigger = QAbstractItemView.EditTrigger


class InPlaceEditor(QLineEdit):
    """Covers a name until Enter, Escape or a click elsewhere."""

    def __init__(
        self, over: QWidget, part: QRect, text: str, done: Callable[[str], object]
    ) -> None:
        window = over.window()
        super().__init__(text, window)
        self._over, self._done, self._open = over, done, True
        self.setAccessibleName(f"New name for {text}")
        self.resize(max(part.width(), theme.em(self, 7)), self.sizeHint().height())
        corner = over.mapTo(window, part.topLeft())
        self.move(corner.x(), corner.y() + (part.height() - self.height()) // 2)
        self.editingFinished.connect(self._finish)
        self.selectAll()
        self.show()
        self.setFocus()

    def _finish(self) -> None:
        if not self._open:
            return
        self._open = False
        if self.hasFocus():
            self._over.setFocus()
        self.hide()
        self.deleteLater()
        if self.isModified():
            self._done(self.text())

    def abandon(self) -> None:
        self.setModified(False)
        self._finish()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.abandon()
        else:
            super().keyPressEvent(event)


class Grid(Table):
    """Enter and Tab both go on to the next cell that can be edited, row by row.

    It stays on the cell where whoever takes an edit has set `refused`.
    """

    column_renamed = Signal(int, str)
    row_renamed = Signal(int, str)

    def __init__(self, name: str) -> None:
        super().__init__(name, editable=True)
        self.renames = True
        self.refused = False
        self.setEditTriggers(Trigger.DoubleClicked | Trigger.EditKeyPressed | Trigger.AnyKeyPressed)
        self.horizontalHeader().sectionDoubleClicked.connect(self.rename_column)
        self.verticalHeader().sectionDoubleClicked.connect(self.rename_row)

    @property
    def current(self) -> tuple[int, int]:
        index = self.currentIndex()
        return max(index.row(), 0), max(index.column(), 0)

    def go_to(self, row: int, column: int) -> None:
        only = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.selectionModel().setCurrentIndex(self.model().index(row, column), only)

    def rename_column(self, column: int) -> None:
        header = self.horizontalHeader()
        if self.renames and self.cells.typed(0, column) is not None:
            part = QRect(
                self.columnViewportPosition(column), 0, self.columnWidth(column), header.height()
            )
            title = self.cells.column_title(column)
            InPlaceEditor(
                self,
                part.translated(header.pos()),
                title,
                lambda name: self.column_renamed.emit(column, name),
            )

    def rename_row(self, row: int) -> None:
        header = self.verticalHeader()
        if self.renames and self.cells.typed(row, 0) is not None:
            part = QRect(0, self.rowViewportPosition(row), header.width(), self.rowHeight(row))
            title = self.cells.row_title(row)
            InPlaceEditor(
                self,
                part.translated(header.pos()),
                title,
                lambda name: self.row_renamed.emit(row, name),
            )

    def commitData(self, editor: QWidget) -> None:
        self.refused = False
        super().commitData(editor)

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        super().closeEditor(editor, Hint.NoHint)
        moves = hint in (Hint.SubmitModelCache, Hint.EditNextItem, Hint.EditPreviousItem)
        if moves and not self.refused:
            self._move_on(-1 if hint == Hint.EditPreviousItem else 1)

    def _move_on(self, step: int) -> None:
        cells, (row, column) = self.cells, self.current
        start, size = row * cells.columns + column, cells.rows * cells.columns
        for distance in range(1, size):
            row, column = divmod((start + step * distance) % size, cells.columns)
            if cells.typed(row, column) is not None:
                self.go_to(row, column)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == QAbstractItemView.State.EditingState
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not editing:
            self._move_on(1)
        else:
            super().keyPressEvent(event)
