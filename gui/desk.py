"""What the tabs of one window share. They reach each other only through it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QWidget

from core.analysis.rows import RowSelection
from core.charts.chart import style_of
from core.edits.data import with_focus
from core.edits.matrices import with_new_matrix
from core.edits.results import blank_results, with_results
from core.project import Project
from gui import theme
from gui.document import Document
from gui.jobs import Jobs
from gui.opener import Opener
from gui.widgets.swatch import swatch


class Desk(QObject):
    """`working_wanted` gives a metric's or test's key, a model's name, and a second model's."""

    tab_wanted = Signal(str)
    view_changed = Signal()
    working_wanted = Signal(str, str, str)
    figure_wanted = Signal(str)
    told = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.document = Document(self)
        self.jobs = Jobs(self)
        self.opener = Opener(window, self.document, self.jobs.runner())
        self.opener.opened.connect(self.tab_wanted)
        # While it holds a lesson, which is nobody's work and so is never asked about.
        self.is_scratch = False
        # The rows behind a cell, for the Data tab to show until the next change.
        self.rows: RowSelection | None = None
        self.document.changed.connect(self._forget_rows)

    def _forget_rows(self) -> None:
        self.rows = None

    def enable_when(self, holds: Callable[[Project], bool], *actions: QAction) -> None:
        def enable(project: Project) -> None:
            for action in actions:
                action.setEnabled(holds(project))

        self.document.follow(enable)

    def swatch(self, name: str) -> QIcon:
        """A model's colour, dash and symbol."""
        return swatch(theme.ink(), style_of(self.document.project, name))

    def focus_on(self, name: str) -> None:
        self.document.look(lambda project: with_focus(project, name))

    def show_rows(self, rows: RowSelection) -> None:
        self.rows = rows
        self.tab_wanted.emit("Data")

    def type_matrix(self) -> None:
        self.document.edit("New matrix", lambda project: with_new_matrix(project, project.classes))
        self.tab_wanted.emit("Matrix")

    def type_results(self) -> None:
        def start() -> None:
            self.document.edit("New table", lambda project: with_results(project, blank_results()))
            self.tab_wanted.emit("Compare")

        if self.document.project.results is None:
            start()
        else:
            self.opener.before_replacing(start)

    @property
    def ways_in(self) -> dict[str, Callable[[], None]]:
        """What an empty tab offers."""
        return {"Open a file…": self.opener.choose_files, "Paste a table": self.opener.paste}
