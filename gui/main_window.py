"""The window: the start page or the tabs, with what is open above and what is running below."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QTabWidget

from core.project import Project
from gui import loading
from gui.desk import Desk
from gui.header import Header
from gui.start_page import StartPage
from gui.widgets.activity import Activity
from gui.widgets.grid import InPlaceEditor
from gui.widgets.layouts import boxed, column

if TYPE_CHECKING:
    from gui.tabs.tab import Tab

# Each is imported and built when it is first shown, so that the window opens at once.
TABS = {
    "Data": ("gui.tabs.data", "DataTab"),
    "Matrix": ("gui.tabs.matrix", "MatrixTab"),
    "ROC": ("gui.tabs.roc", "RocTab"),
    "Compare": ("gui.tabs.compare", "CompareTab"),
    "Experiment": ("gui.tabs.experiment", "ExperimentTab"),
}
_IDLE_MS = 50
_USUAL_SIZE = QSize(1280, 780)


class MainWindow(QMainWindow):
    """`may_close` is asked before it closes; `closed` tells those who must tidy up."""

    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Foldwise")
        self.setAcceptDrops(True)
        self.desk = Desk(self)
        self.may_close: Callable[[], bool] = lambda: True
        self._built: dict[str, Tab[Any]] = {}
        self.start, self.header = StartPage(self.desk), Header(self.desk)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setAccessibleName("Tabs")
        self.tabs.tabBar().setExpanding(False)
        for name in TABS:
            self.tabs.addTab(boxed(column()), name)
        self._work = boxed(column(self.header, self.tabs, grow=self.tabs, gap=0))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start)
        self._pages.addWidget(self._work)
        whole = column(self.desk.opener.notice, self._pages, grow=self._pages, gap=0)
        self.setCentralWidget(boxed(whole))
        self.activity = Activity(self.desk.jobs)
        self._build_status_bar()
        self._connect()
        self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() - QSize(0, 30)))
        self.restoreGeometry(QSettings().value("geometry", b""))  # type: ignore[arg-type]

    def _build_status_bar(self) -> None:
        bar = self.statusBar()
        bar.setSizeGripEnabled(False)
        bar.setContentsMargins(6, 0, 6, 0)
        bar.addPermanentWidget(self.activity)
        # Always as tall as with its Cancel button, so that starting work moves nothing.
        bar.setMinimumHeight(self.activity.sizeHint().height() + 4)

    def _connect(self) -> None:
        desk = self.desk
        desk.tab_wanted.connect(self.show_tab)
        desk.told.connect(lambda text: self.statusBar().showMessage(text, 8000))
        desk.document.changed.connect(self._follow_project)
        self.tabs.currentChanged.connect(lambda place: self.show_tab(list(TABS)[place]))

    @property
    def tab_name(self) -> str:
        """That of the tab in view; empty on the start page."""
        on_start = self._pages.currentWidget() is self.start
        return "" if on_start else list(TABS)[self.tabs.currentIndex()]

    def tab(self, name: str) -> "Tab[Any]":
        if name not in self._built:
            module, own = TABS[name]
            loading.wait()
            self._built[name] = getattr(import_module(module), own)(self.desk)
            page = self.tabs.widget(list(TABS).index(name))
            if page and (layout := page.layout()):
                layout.addWidget(self._built[name])
        return self._built[name]

    def show_tab(self, name: str) -> None:
        self._stop_renaming()
        tab = self.tab(name)
        self.tabs.setCurrentIndex(list(TABS).index(name))
        self.header.refresh()
        self._pages.setCurrentWidget(self._work)
        tab.show()
        self.desk.view_changed.emit()

    def _stop_renaming(self) -> None:
        """A name that is half typed was for what was in view before."""
        directly = Qt.FindChildOption.FindDirectChildrenOnly
        for editor in self.findChildren(InPlaceEditor, options=directly):
            editor.abandon()

    def _follow_project(self) -> None:
        self._stop_renaming()
        if self.desk.document.project.is_empty:
            self._pages.setCurrentWidget(self.start)
        elif not self.tab_name:
            # A moment later, since whoever has filled the project may yet ask for another tab.
            QTimer.singleShot(0, self, self._leave_start_page)

    def _leave_start_page(self) -> None:
        if not self.tab_name and not self.desk.document.project.is_empty:
            self.show_tab(list(TABS)[self.tabs.currentIndex()])

    def build_tabs_when_idle(self) -> None:
        """One at a time, so that neither this nor the first visit to a tab stalls the window."""
        if not (loading.under_way() or self.desk.jobs.running):
            unbuilt = [name for name in TABS if name not in self._built]
            if not unbuilt:
                return
            self.tab(unbuilt[0]).ensurePolished()
        QTimer.singleShot(_IDLE_MS, self, self.build_tabs_when_idle)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.header.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.activity.cancel()
            self.desk.opener.notice.hide()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files(event) or (event.mimeData().hasText() and not event.mimeData().hasUrls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.start.zone.light(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.start.zone.light(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.start.zone.light(False)
        # A move would let the source delete what was dropped.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if files := _files(event):
            self.desk.opener.open_files(files)
        else:
            self.desk.opener.open_text(event.mimeData().text())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_close():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.closed.emit()
        self.hide()
        self.desk.jobs.close()
        self.desk.document.reset(Project())


def _files(event: QDropEvent) -> Sequence[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
