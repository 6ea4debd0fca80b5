"""The Compare tab: is one model really better than another?"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QStackedWidget, QWidget

from core.charts.chart import Chart
from core.errors import Progress
from core.project import Project
from gui.desk import Desk
from gui.plots.panel import ChartPanel
from gui.tabs import compare_results
from gui.tabs.compare_controls import CompareControls
from gui.tabs.compare_results import MATRIX, METHODS, MODELS, PAIRS, TESTS, Compared, Findings
from gui.tabs.compare_table import ResultsEditor
from gui.tabs.tab import Tab
from gui.widgets.controls import Switch, button, menu_button
from gui.widgets.labels import Elided, Text
from gui.widgets.layouts import boxed, column, row, split
from gui.widgets.messages import EmptyState, Offers
from gui.widgets.sheet_table import FORM_NAMES, NO_SHEET, SheetTable, copy_as

_PICTURES = {
    "Paired": "Each fold or data set across the models",
    "Differences": "Each pair's difference with its interval",
    "Ranks": "The critical-difference diagram",
}


class CompareTab(Tab[Compared]):
    def __init__(self, desk: Desk) -> None:
        needs = (
            "Open predictions of two or more models, or a table of results with a row for each "
            "fold or data set and a column for each model."
        )
        offers = {**desk.ways_in, "Type a table": desk.type_results}
        super().__init__(desk, EmptyState("Nothing to compare yet", needs, offers))
        self._result: Compared | None = None
        self._picture: str | None = None
        self._pair: tuple[int, int] | None = None
        self.controls, self.results = CompareControls(self), ResultsEditor(self)
        self.switch, self.panel = Switch("Picture", _PICTURES), ChartPanel()
        self.switch.currentChanged.connect(self._choose_picture)
        self.export = self.export_button()
        picture = boxed(column(row(self.switch, None, self.export), self.panel, gap=0))
        above = split(Qt.Orientation.Horizontal, (picture, 3), (self.results, 2))
        self._below = self._build_tables()
        halves = split(Qt.Orientation.Vertical, (above, 13), (self._below, 9))
        self.body.setLayout(column(self.controls, halves, grow=halves))

    def _build_tables(self) -> QWidget:
        self.tables = Switch("Table", [TESTS, MODELS, PAIRS, MATRIX, METHODS])
        self.tables.currentChanged.connect(self._show_table)
        self.table, self.remarks = SheetTable("Tests"), Text(muted=True)
        self.table.row_opened.connect(self._open_row)
        self.table.menu_opening.connect(self._offer_working)
        self.methods = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.methods.setAccessibleName("Methods")
        self._pages_below = QStackedWidget()
        self._pages_below.addWidget(self.table)
        self._pages_below.addWidget(self.methods)
        self.caption = Elided(muted=True)
        hint = "How the selected test is worked out, with these numbers"
        self.working = button("Show the working", self._show_working, hint)
        copies = {
            f"Results table as {name}": partial(self._copy_table, form)
            for form, name in FORM_NAMES.items()
        }
        self.copy = menu_button("Copy", {**copies, "Methods paragraph": self._copy_methods})
        title = row(self.tables, self.caption, self.working, self.copy, grow=self.caption)
        return boxed(column(title, self._pages_below, self.remarks, grow=self._pages_below, gap=2))

    def has_content(self, project: Project) -> bool:
        return project.results is not None or len(project.model_names) > 1

    def nearest_way(self, project: Project) -> tuple[str, Offers]:
        if project.dataset or not project.model_names:
            return super().nearest_way(project)
        add = {"Add a file…": self.desk.opener.choose_more_files}
        return "One model is open. Add another's predictions for the same cases.", add

    def work(self, project: Project) -> Callable[[Progress], Compared]:
        return partial(compare_results.compare, project, self._picture, self._pair, self._result)

    @property
    def _findings(self) -> Findings | None:
        return self._result.findings if self._result else None

    def present(self, result: Compared) -> None:
        self._result, findings = result, result.findings
        self.controls.present(
            result.project, result.results, findings.verdict if findings else None
        )
        self.results.present(result.project, result.results)
        for part in (self._below, self.switch):
            part.setEnabled(findings is not None)
        self.export.setEnabled(findings is not None and isinstance(findings.chart, Chart))
        if findings is None:
            self.answer.say("No verdict yet", result.obstacle, steady=True)
            self.notice.say("")
            self.panel.present("The picture comes with the verdict.")
        else:
            self.answer.say(findings.headline, findings.reason, steady=True)
            self.notice.say(" ".join(findings.verdict.notes))
            self.panel.present(findings.chart)
            on_cases = findings.verdict.values is None
            self.switch.present(findings.picture, dimmed=("Paired", "Ranks") if on_cases else ())
        self._show_table()

    def forget(self) -> None:
        self._result = None

    def _choose_picture(self) -> None:
        self._picture = self.switch.view
        self.refresh()

    def _show_table(self) -> None:
        findings, view = self._findings, self.tables.view
        self._pages_below.setCurrentWidget(self.methods if view == METHODS else self.table)
        self.working.setVisible(view == TESTS)
        self.methods.setPlainText(findings.methods if findings else "")
        sheet = findings.sheets.get(view) if findings else None
        self.table.icons = self.desk.swatch if view == MODELS else None
        self.table.show_sheet(sheet or NO_SHEET)
        self.caption.setText(findings.caption(view) if findings else "")
        self.remarks.say(findings.remarks if findings and view == TESTS else "")
        self.desk.view_changed.emit()

    def _open_row(self, place: int) -> None:
        """A pair opens its tests, and a test its working."""
        findings, view = self._findings, self.tables.view
        if findings is None or view == MODELS:
            return
        verdict = findings.verdict
        if view == TESTS:
            self._show_working()
            return
        if view == PAIRS:
            self._pair = int(verdict.first[place]), int(verdict.second[place])
        else:
            other = max(self.table.currentIndex().column() - 1, 0)
            self._pair = verdict.order[place], verdict.order[other]
        self.tables.select(TESTS)
        self.refresh()

    def _topic(self, findings: Findings) -> tuple[str, str, str]:
        return findings.test_keys[self.table.current_row or 0], findings.pair.a, findings.pair.b

    def _show_working(self) -> None:
        if findings := self._findings:
            self.desk.working_wanted.emit(*self._topic(findings))

    def _offer_working(self, menu: QMenu) -> None:
        findings, view = self._findings, self.tables.view
        if findings and view == TESTS:
            self.offer_working(menu, *self._topic(findings))
        elif findings and view == MODELS and findings.is_by_fold:
            model = self.table.sheet.rows[self.table.current_row or 0][0].text
            self.offer_working(menu, "by_fold", model)

    def _copy_table(self, form: str) -> None:
        if self._findings:
            copy_as(self._findings.for_a_paper, form)
            self.desk.told.emit(f"The results table is on the clipboard as {FORM_NAMES[form]}.")

    def _copy_methods(self) -> None:
        QGuiApplication.clipboard().setText(self.methods.toPlainText())
        self.desk.told.emit("The methods paragraph is on the clipboard.")

    def figures(self) -> dict[str, Chart]:
        return {self.switch.view: self.panel.chart} if self.panel.chart else {}
