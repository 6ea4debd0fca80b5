"""Shows a Sheet of results, sorted by a click on a column's title."""

from bisect import bisect
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QIcon, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy

from core.labels import natural_order
from core.report.forms import FORMS
from core.report.sheet import Cell, Sheet
from gui import theme
from gui.widgets.cells import LEFT, RIGHT, Cells
from gui.widgets.clipboard import copy_text
from gui.widgets.swatch import SWATCH_SIZE
from gui.widgets.table import Table
from gui.widgets.table_look import ICON_ROOM, PADDING

# Longer sheets make their rows on demand, and sorting would make them all.
_MOST_SORTED = 2000
_MEASURED_ROWS = 24
_ANY_DIGIT = str.maketrans("123456789", "0" * 9)
_ORDERS = {
    "Sort, &lowest first": Qt.SortOrder.AscendingOrder,
    "Sort, &highest first": Qt.SortOrder.DescendingOrder,
}
NO_SHEET = Sheet("", [], [])
FORM_NAMES = {"latex": "LaTeX", "markdown": "Markdown", "csv": "CSV"}


class _SheetCells(Cells):
    def __init__(
        self, sheet: Sheet, order: range | list[int], icons: Callable[[str], QIcon] | None
    ) -> None:
        self.sheet, self.order, self._icons = sheet, order, icons
        self.rows, self.columns = len(sheet.rows), len(sheet.headers)
        self._alignments: dict[int, Qt.AlignmentFlag] = {}

    def cell(self, row: int, column: int) -> Cell:
        return self.sheet.rows[self.order[row]][column]

    def column_title(self, column: int) -> str:
        return self.sheet.headers[column]

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        if column not in self._alignments:
            self._alignments[column] = RIGHT if self.sheet.is_numeric(column) else LEFT
        return self._alignments[column]

    def icon(self, row: int, column: int) -> QIcon | None:
        return self._icons(self.cell(row, 0).text) if self._icons and column == 0 else None


class SheetTable(Table):
    """`row_chosen` and `row_opened` give a row's place in the sheet, however it is sorted.

    With `most_rows`, it is just as tall as its rows, up to that many.
    """

    row_chosen = Signal(int)
    row_opened = Signal(int)

    def __init__(self, name: str, most_rows: int | None = None) -> None:
        super().__init__(name)
        self.sheet = NO_SHEET
        self.icons: Callable[[str], QIcon] | None = None
        self._most_rows = most_rows
        self._order: range | list[int] = range(0)
        self._widths: list[int] = []
        self._least: list[int] = []
        self._measured: object = None
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setIconSize(SWATCH_SIZE)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        header.sortIndicatorChanged.connect(self._arrange)
        self.clicked.connect(lambda index: self.row_chosen.emit(self._order[index.row()]))
        self.activated.connect(lambda index: self.row_opened.emit(self._order[index.row()]))
        self.menu_opening.connect(self._fill_menu)
        if most_rows:
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_sheet(self, sheet: Sheet) -> None:
        before, self.sheet = self.sheet, sheet
        if list(before.headers) != list(sheet.headers):
            self._widths = []
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._arrange()
        self._measure()
        if len(before.rows) != len(sheet.rows):
            self.updateGeometry()

    @property
    def current_row(self) -> int | None:
        index = self.currentIndex()
        return self._order[index.row()] if index.isValid() else None

    def go_to(self, place: int) -> None:
        """Selects a row of the sheet."""
        row, column = self._order.index(place), max(self.currentIndex().column(), 0)
        if row == self.currentIndex().row():
            return
        index, flags = self.model().index(row, column), QItemSelectionModel.SelectionFlag
        if not 0 <= self.rowViewportPosition(row) < self.viewport().height():
            self.scrollTo(index, self.ScrollHint.PositionAtCenter)
        # Not selectRow, which does otherwise while Ctrl or Shift is held.
        self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)

    def _arrange(self) -> None:
        header, rows = self.horizontalHeader(), self.sheet.rows
        column = header.sortIndicatorSection()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        sorts = 0 <= column < len(self.sheet.headers) and (len(rows) <= _MOST_SORTED or column == 0)
        self._order = range(len(rows))
        if sorts and len(rows) > _MOST_SORTED:
            self._order = self._order if descending else self._order[::-1]
        elif sorts:
            keys = [_sort_key(row[column], descending) for row in rows]
            self._order = sorted(self._order, key=keys.__getitem__, reverse=descending)
        header.setSortIndicatorShown(sorts)
        self.present(_SheetCells(self.sheet, self._order, self.icons))

    def _measure(self) -> None:
        """Columns only ever widen while the titles stay, so that a drag does not shake them."""
        plain, bold = self.fontMetrics(), QFontMetrics(theme.scaled_font(bold=True))
        rows = self.sheet.rows[: _MEASURED_ROWS if len(self.sheet.headers) < 40 else 2]
        # Digits are all of one width, so a change of digits alone needs no measuring.
        shapes = [[(cell.text.translate(_ANY_DIGIT), cell.strong) for cell in row] for row in rows]
        if self._widths and (shapes, plain.height()) == self._measured:
            return
        self._measured = shapes, plain.height()
        titles = [plain.horizontalAdvance(title) for title in self.sheet.headers]
        cells = [0] * len(titles)
        for row in rows:
            own = ((bold if cell.strong else plain).horizontalAdvance(cell.text) for cell in row)
            cells = list(map(max, cells, own))
        longest, shortest = theme.em(self, 30), theme.em(self, 5.5)
        widths, self._least = [], []
        for column, (title, cell) in enumerate(zip(titles, cells, strict=True)):
            beside = 2 * PADDING + 2 + (ICON_ROOM if self.icons and column == 0 else 0)
            widths.append(min(max(title, cell), longest) + beside)
            never_cut = cell if self.cells.alignment(column) == RIGHT else 0
            self._least.append(min(max(shortest, never_cut) + beside, widths[-1]))
        steady = list(map(max, widths, self._widths or widths))
        self._widths = steady if sum(steady) <= self.viewport().width() else widths
        self._spread()

    def _spread(self) -> None:
        widths = _fitted(self._widths, self._least, self.viewport().width())
        spare = self.viewport().width() - sum(widths)
        each = min(max(spare, 0) // max(len(widths), 1), theme.em(self, 9))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + each)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()
        if self._most_rows:
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        if not self._most_rows:
            return super().sizeHint()
        rows = (
            min(len(self.sheet.rows), self._most_rows) * self.verticalHeader().defaultSectionSize()
        )
        scrolls = self.horizontalHeader().length() > self.viewport().width()
        bar = self.horizontalScrollBar().sizeHint().height() if scrolls else 0
        height = self.horizontalHeader().sizeHint().height() + rows + bar + 2 * self.frameWidth()
        return QSize(theme.em(self, 14), height)

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.em(self, 8), self.sizeHint().height() if self._most_rows else 60)

    def _fill_menu(self, menu: QMenu) -> None:
        if len(self.sheet.rows) <= _MOST_SORTED:
            column = max(self.currentIndex().column(), 0)
            for title, order in _ORDERS.items():
                menu.addAction(title, partial(self.sortByColumn, column, order))
            forms = menu.addMenu("Copy &as")
            for form, name in FORM_NAMES.items():
                forms.addAction(name, partial(copy_as, self.sheet, form))


def _fitted(widths: list[int], least: list[int], room: int) -> list[int]:
    """The widest columns give way first. A table that has to scroll anyway keeps more of them."""

    def within(most: int) -> list[int]:
        return [max(min(width, most), own) for width, own in zip(widths, least, strict=False)]

    if sum(least) > room:
        return within(room // 4)
    return within(bisect(range(room), room, key=lambda most: sum(within(most))) - 1)


def copy_as(sheet: Sheet, form: str) -> None:
    copy_text(partial(FORMS[form], sheet))


def _sort_key(cell: Cell, descending: bool) -> tuple[bool, float, object]:
    """Cells with no number come last either way."""
    return (cell.number is None) != descending, cell.number or 0.0, natural_order(cell.text)
