"""What every table shares: its look, and copying and pasting as a spreadsheet does."""

from functools import partial
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QPoint,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QHeaderView, QMenu, QTableView

from core.report.forms import as_csv
from core.report.sheet import Cell, Sheet
from gui import theme
from gui.widgets.cells import Cells, CellsModel
from gui.widgets.clipboard import copy_text
from gui.widgets.messages import Problem
from gui.widgets.table_look import CellPainter, FlatHeader

_MOST_COPIED = 50_000
_SMALL = 150


class _Drawn(NamedTuple):
    """What a small table looks like."""

    titles: tuple[list[object], list[str]]
    cells: dict[tuple[int, int], object]

    @staticmethod
    def of(cells: Cells) -> "_Drawn | None":
        if not 0 < cells.rows * cells.columns <= _SMALL:
            return None
        rows, columns = range(cells.rows), range(cells.columns)
        above: list[object] = [(cells.column_title(c), cells.column_subtitle(c)) for c in columns]
        looks = {at: (cells.cell(*at), cells.background(*at)) for at in product(rows, columns)}
        return _Drawn((above, [cells.row_title(row) for row in rows]), dict(looks))


class Table(QTableView):
    """`pasted` gives the clipboard's text, and the cell that it is to start at."""

    edited = Signal(int, int, str)
    pasted = Signal(int, int, str)
    cleared = Signal()
    menu_opening = Signal(QMenu)

    def __init__(self, name: str, editable: bool = False) -> None:
        super().__init__()
        self._editable = editable
        self._drawn: _Drawn | None = None
        self._model = CellsModel(self)
        self._model.edited.connect(self.edited)
        self.setHorizontalHeader(FlatHeader(Qt.Orientation.Horizontal, self._model))
        self.setVerticalHeader(FlatHeader(Qt.Orientation.Vertical, self._model))
        self.setItemDelegate(CellPainter(self, self._model))
        self.setModel(self._model)
        if corner := self.findChild(QAbstractButton):
            corner.setMaximumSize(0, 0)
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # With the table's own selection, a header would ask about every row as it paints.
            header.setSelectionModel(QItemSelectionModel(self._model, self))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._open_menu)
        self._size_rows()

    @property
    def cells(self) -> Cells:
        return self._model.cells

    def present(self, cells: Cells) -> None:
        """Of a small table only what has changed is painted again, which keeps a drag quick."""
        before, self._drawn = self._drawn, _Drawn.of(cells)
        self._model.present(cells)
        if before is None or self._drawn is None or before.titles != self._drawn.titles:
            for part in (self, self.horizontalHeader(), self.verticalHeader()):
                part.viewport().update()
            return
        for place, look in self._drawn.cells.items():
            if before.cells[place] != look:
                self.update(self._model.index(*place))

    def titles_changed(self) -> None:
        """Lets the headers take the room that new titles need."""
        cells = self.cells
        self._model.headerDataChanged.emit(Qt.Orientation.Vertical, 0, max(cells.rows - 1, 0))
        self._model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, max(cells.columns - 1, 0))
        self.updateGeometries()

    def _size_rows(self) -> None:
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(theme.em(self, 1.3))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._size_rows()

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

    def whole(self) -> tuple[range, range]:
        return range(self.cells.rows), range(self.cells.columns)

    def copy(self, whole: bool = False) -> None:
        """The selected cells; the whole table comes with its titles."""
        rows, columns = self.whole() if whole or not self.selected()[0] else self.selected()
        if len(rows) * len(columns) > _MOST_COPIED:
            self._refuse_copy()
            return
        titled = (rows, columns) == self.whole()
        rows_titled = titled and not self.verticalHeader().isHidden()
        copy_text(partial(_as_text, self.cells, rows, columns, titled, rows_titled))

    def _refuse_copy(self) -> None:
        problem = self.findChild(Problem) or Problem(self)
        text = f"Up to {_MOST_COPIED:,} cells can be copied at once. Select fewer."
        problem.point_at(self.horizontalHeader(), text)

    def paste(self) -> None:
        if self._editable:
            rows, columns = self.selected()
            text = QGuiApplication.clipboard().text()
            self.pasted.emit(rows.start, columns.start, text)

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


def _as_text(cells: Cells, rows: range, columns: range, titled: bool, rows_titled: bool) -> str:
    headers = [cells.column_title(column) for column in columns]
    body = [[cells.cell(row, column) for column in columns] for row in rows]
    if rows_titled:
        headers = ["", *headers]
        body = [[Cell(cells.row_title(row)), *own] for row, own in zip(rows, body, strict=True)]
    text = as_csv(Sheet("", headers, body), "\t")
    return text if titled else text.partition("\n")[2]
