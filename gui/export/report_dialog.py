"""Saves a report with the sections that are ticked, the workbook, or the decisions."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QRadioButton

from core.errors import Progress
from core.report.blocks import Figure, Report, Section
from core.report.contents import TITLE, report_of, sections_of
from core.report.subject import Subject
from gui import theme
from gui.export import documents
from gui.export.dialog import ExportDialog
from gui.export.documents import Form, Order
from gui.export.drawing import Drawing
from gui.main_window import MainWindow
from gui.widgets.labels import Text
from gui.widgets.layouts import boxed, column, form, row

# Each form's name, the end of its file's name, and what it holds.
_WORDS = {
    Form.PDF: ("&PDF", "report", "To print or to send. It holds no individual rows."),
    Form.HTML: ("&Web page", "report", "One file, for any browser. It holds no individual rows."),
    Form.WORKBOOK: ("Wor&kbook", "tables", "Every table in full, with numbers as numbers."),
    Form.DECISIONS: ("&Decisions", "decisions", "Every row with its id and each model's decision."),
}
_BETWEEN_FIGURES_MS = 5


class ReportDialog(ExportDialog):
    def __init__(self, window: MainWindow, wanted: Form) -> None:
        super().__init__(window, "Report and tables", list(Form))
        self.title = QLineEdit(TITLE)
        self._meaning = Text(muted=True)
        self.forms = {own: QRadioButton(words[0]) for own, words in _WORDS.items()}
        self.forms[Form.DECISIONS].setEnabled(bool(self.project.shown_models))
        self.sections = {own: QCheckBox(own) for own in sections_of(self.project)}
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        for place, box in enumerate(self.sections.values()):
            box.setChecked(True)
            grid.addWidget(box, *divmod(place, 3))
        self._sections = boxed(grid)
        self._sections.setAccessibleName("Sections")
        formats = column(row(*self.forms.values(), None, gap=16), self._meaning, gap=2)
        options = form(
            ("Format", formats),
            ("&Title", self.title),
            ("Secti&ons", self._sections),
            ("Fil&e", self.destination),
        )
        options.setVerticalSpacing(12)
        self.lay_out(options)
        self.setMinimumWidth(theme.em(self, 34))
        for own, choice in self.forms.items():
            choice.toggled.connect(partial(self._choose, own))
        self.forms[wanted].setChecked(True)

    def _choose(self, chosen: Form, ticked: bool) -> None:
        if ticked:
            _, ending, meaning = _WORDS[chosen]
            self._meaning.setText(meaning)
            self.title.setEnabled(chosen.has_sections)
            self._sections.setEnabled(chosen.has_sections)
            self.suggest(ending, chosen)

    def write(self, path: Path) -> None:
        project, order = self.project, Order(path, self.inputs)
        sections: list[Section] = [own for own, box in self.sections.items() if box.isChecked()]
        title = self.title.text()

        def write_table(progress: Progress) -> None:
            documents.write_table(Subject(project, progress), order)

        def compose(progress: Progress) -> Report:
            return report_of(Subject(project, progress), sections, title)

        if documents.form_of(path).has_sections:
            self.start(compose, lambda report: self._draw(order, report, {}))
        else:
            self.start(write_table, lambda _: self.written(path))

    def _draw(self, order: Order, report: Report, drawings: dict[Figure, Drawing]) -> None:
        """Figures are drawn on the UI thread, so one at a time with the window moving between."""
        waiting = report.figures[len(drawings) :]
        if not self.isVisible():
            return
        if waiting:
            drawings[waiting[0]] = documents.draw(waiting[0])
            QTimer.singleShot(
                _BETWEEN_FIGURES_MS, self, lambda: self._draw(order, report, drawings)
            )
        else:
            work = partial(documents.write_report, report, drawings, order)
            self.start(work, lambda _: self.written(order.path))
