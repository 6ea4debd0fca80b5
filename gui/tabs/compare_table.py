"""The Compare tab's table of results, which can be typed in and pasted into."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from core.analysis.comparison import uses_table
from core.data import Results
from core.edits import results as edits
from core.project import Project
from core.report.sheet import Cell
from core.text import UNDEFINED, alike, exact
from gui import theme
from gui.tabs.tab import Tab
from gui.widgets.cells import Cells
from gui.widgets.controls import menu_button
from gui.widgets.grid import Grid
from gui.widgets.labels import Elided, heading
from gui.widgets.layouts import column, row
from gui.widgets.table_look import PADDING

_MEASURED = 60


class _ResultCells(Cells):
    def __init__(self, results: Results, typed_in: bool) -> None:
        self._results, self._empty = results, "" if typed_in else UNDEFINED
        self.rows, self.columns = results.values.shape
        self._show = alike(results.values[:_MEASURED].ravel().tolist())

    def cell(self, row: int, column: int) -> Cell:
        value = float(self._results.values[row, column])
        return (
            Cell(self._empty) if math.isnan(value) else Cell(self._show(value), value, exact(value))
        )

    def column_title(self, column: int) -> str:
        return self._results.models[column]

    def row_title(self, row: int) -> str:
        return self._results.blocks[row]

    def typed(self, row: int, column: int) -> str:
        return self.cell(row, column).tip


class ResultsEditor(QWidget):
    def __init__(self, tab: Tab[Any]) -> None:
        super().__init__()
        self._tab = tab
        self._results: Results | None = None
        self.grid, self.hint = Grid("Results"), Elided(muted=True)
        self.more = menu_button("Rows and columns", {})
        self._fill_menu(self.more.menu())
        self.grid.menu_opening.connect(self._fill_menu)
        self.grid.edited.connect(self._type)
        self.grid.pasted.connect(self._paste)
        self.grid.cleared.connect(self._clear)
        self.grid.column_renamed.connect(
            lambda *to: self._apply("Rename", edits.with_model_renamed, *to)
        )
        self.grid.row_renamed.connect(
            lambda *to: self._apply("Rename", edits.with_block_renamed, *to)
        )
        title = row(heading("Results"), self.hint, self.more, grow=self.hint)
        self.setLayout(column(title, self.grid, gap=2))

    def present(self, project: Project, results: Results | None) -> None:
        before, self._results = self._results, results
        self.setVisible(results is not None)
        if results is None:
            return
        typed_in = uses_table(project)
        self.hint.setText("Type or paste" if typed_in else "An edit makes a copy")
        self.grid.present(_ResultCells(results, typed_in))
        if before is None or (before.models, before.blocks) != (results.models, results.blocks):
            self._fit(results)

    def _fit(self, results: Results) -> None:
        def width(*texts: str) -> int:
            widest = max(map(self.fontMetrics().horizontalAdvance, texts))
            return min(widest, theme.em(self, 9)) + 2 * PADDING + 2

        self.grid.verticalHeader().setFixedWidth(
            width(*results.blocks[:_MEASURED], results.blocks[-1])
        )
        for place, name in enumerate(results.models[:_MEASURED]):
            self.grid.setColumnWidth(place, width(name, "00.0000"))
        self.grid.titles_changed()

    def _apply(self, label: str, edit: Callable[..., Results], *arguments: object) -> None:
        def change(project: Project) -> Project:
            # The project's own table, where typing has run ahead of the display.
            shown = project.results if uses_table(project) else self._results
            return edits.with_results(project, edit(shown, *arguments))

        cell = self.grid.cell_rect(*self.grid.current)
        self.grid.refused = not self._tab.edit(self.grid, label, change, part=cell)

    def _type(self, row: int, column: int, text: str) -> None:
        self._apply("Change a result", edits.with_cells, row, column, [[text]])

    def _paste(self, row: int, column: int, text: str) -> None:
        if cells := edits.pasted_numbers(text):
            self._apply("Paste", edits.with_cells, row, column, cells)
        else:
            self._tab.desk.opener.open_text(text)

    def _clear(self) -> None:
        rows, columns = self.grid.selected()
        if rows:
            blanks = [[""] * len(columns)] * len(rows)
            self._apply("Clear", edits.with_cells, rows.start, columns.start, blanks)

    def _grow(self, label: str, rows: int, columns: int) -> None:
        cells = self.grid.cells
        self._apply(label, edits.grown, cells.rows + rows, cells.columns + columns)

    def _fill_menu(self, menu: QMenu) -> None:
        grid = self.grid
        for label, act in {
            "Add a &row": lambda: self._grow("Add a row", 1, 0),
            "Add a &model": lambda: self._grow("Add a model", 0, 1),
            "Re&name this row": lambda: grid.rename_row(grid.current[0]),
            "Ren&ame this model": lambda: grid.rename_column(grid.current[1]),
            "Remove the selected ro&ws": lambda: self._apply(
                "Remove rows", edits.without, grid.selected()[0]
            ),
            "Remove the selected mo&dels": lambda: self._apply(
                "Remove models", edits.without, (), grid.selected()[1]
            ),
            "Tran&spose": lambda: self._apply("Transpose", edits.transposed),
        }.items():
            menu.addAction(label, act)
