"""A file's cells under their roles, and a list of its columns with the reason for each role."""

from functools import partial

from PySide6.QtCore import QModelIndex, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QMenu

from core.data import Integers
from core.reading.choices import ROLES_OF_KIND, Plan, Role
from core.report.preview import sorted_rows
from core.report.sheet import Cell
from gui import theme
from gui.jobs import Runner
from gui.widgets.cells import LEFT, RIGHT, Cells
from gui.widgets.table import Table

_ROLE_STYLES = {Role.TRUTH: 2, Role.SCORE: 0, Role.VALUE: 0, Role.PREDICTED: 3, Role.FOLD: 4}
_MEASURED_COLUMNS, _MEASURED_ROWS = 60, 20


def _tint(role: Role) -> QColor | None:
    return theme.ink().heat(_ROLE_STYLES[role], 0.2) if role in _ROLE_STYLES else None


class _FileCells(Cells):
    has_subtitles = True

    def __init__(self, plan: Plan, order: Integers | None) -> None:
        self._plan, self._order, self._columns = plan, order, plan.table.columns
        self.rows = plan.table.rows if order is None else len(order)
        self.columns = len(self._columns)

    def _row(self, row: int) -> int:
        return row if self._order is None else int(self._order[row])

    def cell(self, row: int, column: int) -> Cell:
        return Cell(self._columns[column].text(self._row(row)))

    def column_title(self, column: int) -> str:
        return self._columns[column].name

    def column_subtitle(self, column: int) -> str:
        return f"{self._plan.use(self._columns[column]).role} ▾"

    def column_tip(self, column: int) -> str:
        own = self._columns[column]
        return f"{own.name}\n{self._plan.use(own).reason}"

    def row_title(self, row: int) -> str:
        return str(self._plan.table.lines[self._row(row)])

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return RIGHT if self._columns[column].texts is None else LEFT

    def background(self, row: int, column: int) -> QColor | None:
        return _tint(self._plan.use(self._columns[column]).role)


class _RoleCells(Cells):
    columns = 3

    def __init__(self, plan: Plan) -> None:
        self._plan, self.rows = plan, len(plan.table.columns)

    def cell(self, row: int, column: int) -> Cell:
        own = self._plan.table.columns[row]
        use = self._plan.use(own)
        return Cell(
            (own.name, f"{use.role} ▾", use.reason)[column], tip=f"{own.name}\n{use.reason}"
        )

    def column_title(self, column: int) -> str:
        return ("Column", "Role", "Why")[column]

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return LEFT

    def is_prose(self, column: int) -> bool:
        return column == 2

    def background(self, row: int, column: int) -> QColor | None:
        return _tint(self._plan.use(self._plan.table.columns[row]).role) if column == 1 else None


class ReadingView(QObject):
    """Owns two tables, `preview` and `roles`, for its user to lay out."""

    role_chosen = Signal(str, str)

    def __init__(self, parent: QObject, runner: Runner) -> None:
        super().__init__(parent)
        self.plan: Plan | None = None
        self._rows: Integers | None = None
        self._runner = runner
        self.preview, self.roles = Table("Rows of the file"), Table("Columns and their roles")
        self.preview.setSortingEnabled(True)
        header = self.preview.horizontalHeader()
        header.setSortIndicatorShown(False)
        header.sectionClicked.connect(self._header_clicked)
        self.preview.menu_opening.connect(
            lambda menu: self._add_sorting(menu, self.preview.currentIndex().column())
        )
        self.roles.verticalHeader().hide()
        self.roles.horizontalHeader().setStretchLastSection(True)
        self.roles.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.roles.setShowGrid(False)
        self.roles.activated.connect(self._offer_roles)
        self.roles.clicked.connect(self._role_clicked)

    def show_plan(self, plan: Plan | None, rows: Integers | None = None) -> None:
        """All of the plan's table, or just these rows."""
        if plan is self.plan and rows is self._rows:
            return
        self._runner.drop()
        self.plan, self._rows = plan, rows
        self._show_rows(rows)
        self.roles.present(_RoleCells(plan) if plan else Cells())
        _fit_columns(self.preview, 14)
        _fit_columns(self.roles, 9)

    def _show_rows(self, order: Integers | None) -> None:
        self.preview.present(_FileCells(self.plan, order) if self.plan else Cells())
        last_line = str(self.plan.table.lines[-1]) if self.plan and self.plan.table.rows else ""
        width = self.preview.fontMetrics().horizontalAdvance(last_line) + 20
        self.preview.verticalHeader().setFixedWidth(width)

    def _header_clicked(self, column: int) -> None:
        header = self.preview.horizontalHeader()
        menu = self._role_menu(column)
        menu.addSeparator()
        self._add_sorting(menu, column)
        corner = QPoint(header.sectionViewportPosition(column), header.height())
        menu.popup(header.mapToGlobal(corner))

    def _role_clicked(self, index: QModelIndex) -> None:
        if index.column() == 1:
            self._offer_roles(index)

    def _offer_roles(self, index: QModelIndex) -> None:
        corner = self.roles.cell_rect(index.row(), 1).bottomLeft()
        self._role_menu(index.row()).popup(self.roles.mapToGlobal(corner))

    def _role_menu(self, place: int) -> QMenu:
        menu = QMenu(self.preview)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self.plan:
            column = self.plan.table.columns[place]
            for role in ROLES_OF_KIND[self.plan.kind]:
                action = menu.addAction(role, partial(self.role_chosen.emit, column.name, role))
                action.setCheckable(True)
                action.setChecked(role is self.plan.use(column).role)
        return menu

    def _add_sorting(self, menu: QMenu, column: int) -> None:
        if column >= 0:
            menu.addAction("Sort, lowest first", lambda: self.sort(column, descending=False))
            menu.addAction("Sort, highest first", lambda: self.sort(column, descending=True))
        menu.addAction("In the file's order", lambda: self._show_rows(self._rows))

    def sort(self, place: int, descending: bool) -> None:
        if self.plan:
            column, rows = self.plan.table.columns[place], self._rows
            self._runner.start(
                lambda _: sorted_rows(column, rows, descending),
                self._show_rows,
                lambda error: self._show_rows(rows),
                "Sorting",
            )


def _fit_columns(table: Table, most_ems: float) -> None:
    cells, advance = table.cells, table.fontMetrics().horizontalAdvance
    for column in range(min(cells.columns, _MEASURED_COLUMNS)):
        texts = [cells.cell(row, column).text for row in range(min(cells.rows, _MEASURED_ROWS))]
        title = min(advance(cells.column_title(column)), theme.em(table, 9))
        widest = max(title, *map(advance, [*texts, cells.column_subtitle(column)]))
        # Prose is in the last column, which takes whatever room is left.
        most = theme.em(table, 3 if cells.is_prose(column) else most_ems)
        table.setColumnWidth(column, min(widest, most) + 20)
