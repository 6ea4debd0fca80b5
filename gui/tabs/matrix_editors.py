"""The two matrices of the Matrix tab, and the edits that are made in them."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from core.analysis.contenders import Contender
from core.charts.matrices import HeatMatrix, Shown
from core.edits import matrices
from core.edits.data import renamed
from core.project import Project
from gui import theme
from gui.tabs.tab import Tab
from gui.widgets.controls import Choice, button, menu_button
from gui.widgets.grid import InPlaceEditor, Trigger
from gui.widgets.labels import Elided, heading
from gui.widgets.layouts import column, row
from gui.widgets.matrix_grid import MatrixGrid


class _Editor(QWidget):
    def __init__(self, tab: Tab[Any], name: str) -> None:
        super().__init__()
        self._tab = tab
        self.matrix, self.hint = MatrixGrid(name), Elided(muted=True)
        self.grid = self.matrix.grid
        self.grid.cleared.connect(self._clear)

    def _apply(self, label: str, edit: Callable[..., Project], *arguments: object) -> None:
        """`edit` takes the project, then what identifies this matrix, then the arguments."""
        cell = self.grid.cell_rect(*self.grid.current)
        self.grid.refused = not self._tab.edit(
            self.grid, label, lambda own: edit(own, *self._subject(own), *arguments), part=cell
        )

    def _subject(self, project: Project) -> tuple[object, ...]:
        raise NotImplementedError

    def _fill(self, row: int, column: int, cells: matrices.Cells) -> None:
        raise NotImplementedError

    def _clear(self) -> None:
        size = len(self.matrix.matrix.labels) if self.matrix.matrix else 0
        rows, columns = (range(part.start, min(part.stop, size)) for part in self.grid.selected())
        if rows and columns:
            self._fill(rows.start, columns.start, [["0"] * len(columns)] * len(rows))

    def _connect_typing(self) -> None:
        self.grid.edited.connect(lambda row, column, text: self._fill(row, column, [[text]]))


class ConfusionEditor(_Editor):
    rows_wanted = Signal(int, int)

    def __init__(self, tab: Tab[Any]) -> None:
        super().__init__(tab, "Confusion matrix")
        self._one: Contender | None = None
        self.chooser, self.shown = Choice("Matrix shown", 5), Choice("Cells show", 5)
        self.chooser.on_choice(tab.desk.focus_on)
        self.shown.offer(list(Shown), Shown.COUNTS)
        self.new = button("New", tab.desk.type_matrix, "Type another matrix to compare with this")
        self.more = menu_button("More", {})
        self.more.setAccessibleName("More for the confusion matrix")
        self.more.menu().aboutToShow.connect(lambda: self._fill_menu(self.more.menu(), fresh=True))
        self.grid.menu_opening.connect(self._fill_menu)
        self._connect_typing()
        self.grid.pasted.connect(lambda *at: self._apply("Paste", matrices.with_pasted_counts, *at))
        self.grid.column_renamed.connect(self._rename_class)
        self.grid.row_renamed.connect(self._rename_class)
        self.grid.doubleClicked.connect(self._ask_for_rows)
        for small in (self.new, self.more):
            small.setMinimumWidth(theme.em(self, 3.5))
        self.shown.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        tools = (self.chooser, self.shown, self.new, self.more)
        title = row(heading("Confusion"), *tools, grow=self.chooser, gap=5)
        self.setLayout(column(title, self.matrix, self.hint, grow=self.matrix, gap=3))

    def present(self, one: Contender, matrix: HeatMatrix) -> None:
        before, self._one = self._one, one
        self.chooser.offer(one.project.shown_names, one.name)
        self.matrix.show_matrix(matrix, one.tally.positive)
        typing = Trigger.EditKeyPressed | Trigger.AnyKeyPressed
        self.grid.setEditTriggers(typing if one.assessment else typing | Trigger.DoubleClicked)
        self.hint.setText(_hint(one))
        is_new = before is None or before.name != one.name
        if is_new and not one.tally.confusion.total:
            self.grid.go_to(0, 0)
            self.grid.setFocus()

    def forget(self) -> None:
        self._one = None

    def _subject(self, project: Project) -> tuple[object, ...]:
        # The project's own matrix, where typing has run ahead of the display.
        if (name := project.focus) in project.matrices and name is not None:
            return name, project.matrices[name]
        return (self._one.name, self._one.tally.confusion) if self._one else ()

    def _fill(self, row: int, column: int, cells: matrices.Cells) -> None:
        self._apply("Change a count", matrices.with_counts, row, column, cells)

    @property
    def _in_a_cell(self) -> bool:
        return self._one is not None and max(self.grid.current) < len(self._one.labels)

    def _ask_for_rows(self) -> None:
        if self._one and self._one.assessment and self._in_a_cell:
            self.rows_wanted.emit(*self.grid.current)

    def _fill_menu(self, menu: QMenu, fresh: bool = False) -> None:
        if fresh:
            menu.clear()
        if (one := self._one) is None:
            return
        place = min(self.grid.current[0], len(one.labels) - 1)
        if one.assessment and self._in_a_cell:
            menu.addAction("Show the &rows behind this cell", self._ask_for_rows)
            menu.addSeparator()
        menu.addAction("&Add a class", lambda: self._apply("Add a class", matrices.with_new_class))
        menu.addAction("Re&name this row's class", lambda: self.grid.rename_row(place))
        menu.addAction(
            "Remo&ve this row's class",
            lambda: self._apply("Remove a class", matrices.without_class, one.labels[place]),
        )
        menu.addAction("Tran&spose", lambda: self._apply("Transpose", matrices.transposed))
        menu.addSeparator()
        menu.addAction("&Make a what-if copy", lambda: self._apply("Copy", matrices.with_copy))
        menu.addAction("R&ename this matrix", self._rename)
        if one.assessment is None:
            menu.addAction("&Delete this matrix", self._delete)
        menu.addAction("E&xport as a figure…", lambda: self._tab.desk.figure_wanted.emit(""))

    def _rename_class(self, place: int, name: str) -> None:
        if self._one:
            self._apply(
                "Rename a class", matrices.with_class_renamed, self._one.labels[place], name
            )

    def _rename(self) -> None:
        old = self.chooser.value

        def finish(new: str) -> None:
            self._tab.edit(self.chooser, "Rename", lambda project: renamed(project, old, new))

        InPlaceEditor(self.chooser, self.chooser.rect(), old, finish)

    def _delete(self) -> None:
        name = self.chooser.value
        self._tab.edit(
            self.chooser, "Delete a matrix", lambda own: matrices.without_matrix(own, name)
        )


def _hint(one: Contender) -> str:
    if one.assessment is None:
        return "Type or paste counts. Double-click a class to rename it."
    at = "" if one.threshold is None else f"At threshold {one.threshold_text}. "
    return f"{at}Double-click a cell for its rows; type for a what-if."


class CostEditor(_Editor):
    def __init__(self, tab: Tab[Any]) -> None:
        super().__init__(tab, "Cost matrix")
        self.grid.renames = False
        self._connect_typing()
        self.grid.pasted.connect(lambda *at: self._apply("Paste", matrices.with_pasted_costs, *at))
        actions = {
            "Tran&spose": lambda: self._apply("Transpose costs", matrices.with_transposed_costs),
            "&Every error costs 1": lambda: self._apply("Reset costs", matrices.with_plain_costs),
            "E&xport as a figure…": lambda: tab.desk.figure_wanted.emit("Cost matrix"),
        }
        self.more = menu_button("More", actions)
        self.more.setAccessibleName("More for the costs")
        self.hint.setText("What one case costs. A gain is negative.")
        title = row(heading("Costs"), None, self.more)
        self.setLayout(column(title, self.matrix, self.hint, grow=self.matrix, gap=3))

    def present(self, matrix: HeatMatrix, positive: int) -> None:
        self.matrix.show_matrix(matrix, positive)

    def _subject(self, project: Project) -> tuple[object, ...]:
        return (self.matrix.matrix.labels,) if self.matrix.matrix else ()

    def _fill(self, row: int, column: int, cells: matrices.Cells) -> None:
        self._apply("Change a cost", matrices.with_costs, row, column, cells)
