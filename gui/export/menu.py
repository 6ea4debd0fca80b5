"""The exports in the File menu. Each dialog is imported when it is first wanted."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage, QKeySequence
from PySide6.QtWidgets import QMenu

from core.charts.chart import Chart
from gui.main_window import MainWindow


class Exports(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._desk = window, window.desk
        self._copier = window.desk.jobs.runner()

    def _shown_figures(self) -> dict[str, Chart]:
        """Says so where there are none. A tab that is at work still holds its last ones."""
        tab = self._window.tab(name) if (name := self._window.tab_name) else None
        figures = tab.figures() if tab and tab.body.isVisible() else {}
        if not figures:
            self._desk.told.emit("There is no figure in view. Show a plot or a matrix first.")
        return figures

    def export_figure(self, name: str = "") -> None:
        from gui.export.figure_dialog import FigureDialog

        if figures := self._shown_figures():
            wanted = name if name in figures else next(iter(figures))
            FigureDialog(self._window, figures, wanted).open()

    def copy_figure(self) -> None:
        from gui.export.figure_dialog import COPIED, USUAL_DOTS, usual_drawing
        from gui.export.pictures import as_image

        def done(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._desk.told.emit(COPIED)

        if figures := self._shown_figures():
            drawing = usual_drawing(next(iter(figures.values())))
            self._copier.start(
                lambda _: as_image(drawing, USUAL_DOTS), done, self._desk.opener.complain
            )

    def export_document(self, suffix: str) -> None:
        from gui.export.documents import Form
        from gui.export.report_dialog import ReportDialog

        ReportDialog(self._window, Form(suffix)).open()


def install(window: MainWindow, file_menu: QMenu) -> None:
    exports = Exports(window)
    window.desk.figure_wanted.connect(exports.export_figure)
    file_menu.addSeparator()
    add, save = file_menu.addAction, exports.export_document
    of_results = [
        add("Save a re&port…", QKeySequence("Ctrl+R"), partial(save, ".pdf")),
        add("Export the &figure…", QKeySequence("Ctrl+E"), lambda: exports.export_figure()),
        add("Cop&y the figure", QKeySequence("Ctrl+Shift+C"), exports.copy_figure),
        add("Export all &tables…", partial(save, ".xlsx")),
    ]
    decisions = add("Export th&e decisions…", partial(save, ".csv"))
    window.desk.enable_when(lambda project: not project.is_empty, *of_results)
    window.desk.enable_when(lambda project: bool(project.shown_models), decisions)
