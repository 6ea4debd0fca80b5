"""Shows a working, and the window in which one follows the project as it changes."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGraphicsOpacityEffect, QSplitter

from core.errors import InputError
from core.teaching.markup import paragraph
from core.teaching.workings.page import working_html
from core.teaching.workings.topics import TOPICS, Topic, working_of
from core.teaching.workings.working import Working
from gui import theme
from gui.learn.page_view import PageView
from gui.learn.roc_builder import RocBuilder
from gui.learn.side_window import SideWindow
from gui.main_window import MainWindow
from gui.widgets.controls import Choice, button
from gui.widgets.layouts import GAP, column, labelled, row

# In heights of a line of text.
_WIDTH, _ROC_WIDTH = 31, 46


class WorkingPane(QSplitter):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=GAP)
        self.working: Working | None = None
        self.builder, self.page = RocBuilder(), PageView("The working")
        self.addWidget(self.builder)
        self.addWidget(self.page)
        self.setSizes([7000, 3000])
        self.builder.hide()
        # Not by disabling it, which would take the keyboard away.
        self._fade = QGraphicsOpacityEffect(self, opacity=0.4)
        self.setGraphicsEffect(self._fade)
        self._ready()

    def present(self, working: Working) -> None:
        same_topic = self.working is not None and self.working.title == working.title
        self.working = working
        if working.steps:
            self.builder.present(working)
        self.builder.setVisible(bool(working.steps))
        self.page.show_page(working_html(working), keep_place=same_topic)
        self._ready()
        if working.steps and not same_topic and self.window().focusWidget() is self.page:
            self.builder.table.setFocus()

    def take_focus(self) -> None:
        (self.builder.table if self.builder.isVisible() else self.page).setFocus()

    def say(self, text: str) -> None:
        """In place of a working."""
        self.working = None
        self.builder.hide()
        self.page.show_page(paragraph(text, "quiet"))
        self._ready()

    def refuse(self, error: InputError) -> None:
        self.say(str(error))

    def wait(self) -> None:
        """The last numbers stay in view, faded, so that they neither flicker nor pass for new."""
        self._fade.setEnabled(True)

    def _ready(self) -> None:
        self._fade.setEnabled(False)


class WorkingWindow(SideWindow):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Show the working")
        self._area = window.centralWidget() or window
        self.pane, self.topics = WorkingPane(), Choice("Metric or test", 24)
        top = row(labelled("&Working of", self.topics), None, button("Close", self.reject))
        self.setLayout(column(top, self.pane, grow=self.pane, margin=GAP))

    def show_topic(self, key: str) -> None:
        self.topics.offer(TOPICS, key)
        if not self.isVisible() or key == "roc":
            self._place(_ROC_WIDTH if key == "roc" else _WIDTH)
        self.bring_up()

    def _place(self, lines: int) -> None:
        """Over the right of the tabs, which leaves the matrix or plot in view, and any lesson."""
        area = self._area
        width = min(theme.em(self, lines), area.width() - 2 * GAP)
        height = min(theme.em(self, 38), area.height() - theme.em(self, 4))
        self.resize(width, height)
        corner = area.mapToGlobal(area.rect().bottomRight())
        self.move(corner.x() - width - GAP, corner.y() - height - theme.em(self, 2))


class Workings(QObject):
    """Keeps the open topic's working up to date, in a window that exists only while it is open."""

    topic_changed = Signal()

    def __init__(self, main: MainWindow, actions: list[QAction]) -> None:
        """The keys of `actions` work in its window too."""
        super().__init__(main)
        self._actions = actions
        self.topic: Topic | None = None
        self.window: WorkingWindow | None = None
        self._main, self._runner = main, main.desk.jobs.runner()
        main.desk.document.changed.connect(self._refresh)
        self._runner.cancelled.connect(self._cancelled)

    def open_topic(self, topic: Topic) -> None:
        if self.window is None:
            self.window = WorkingWindow(self._main)
            self.window.addActions(self._actions)
            self.window.topics.on_choice(self._choose)
            self.window.finished.connect(self._closed)
        self.topic = topic
        self.window.show_topic(topic.key)
        self.window.pane.take_focus()
        self._refresh()
        self.topic_changed.emit()

    def _choose(self, key: str) -> None:
        """The keyboard stays on the list, so that the arrow keys go through the topics."""
        if self.topic and self.window:
            self.open_topic(replace(self.topic, key=key))
            self.window.topics.setFocus()

    def close(self) -> None:
        if self.window:
            self.window.reject()

    def _refresh(self) -> None:
        if self.topic is None or self.window is None:
            return
        pane = self.window.pane
        work = partial(working_of, self._main.desk.document.project, self.topic)
        self._runner.start(work, pane.present, pane.refuse, "Writing out the working")
        if self._runner.job:
            pane.wait()

    def _cancelled(self) -> None:
        if self.window:
            self.window.pane.say("Cancelled.")

    def _closed(self) -> None:
        self.topic = self.window = None
        self._runner.drop()
        self.topic_changed.emit()
