"""Shows a working, and the window in which one follows the project as it changes."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter

from core.errors import InputError
from core.teaching.pages import paragraph, working_html
from core.teaching.working import Working
from core.teaching.workings import TOPICS, Topic, working_of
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

    def present(self, working: Working) -> None:
        same_topic = self.working is not None and self.working.title == working.title
        self.working = working
        if working.steps:
            self.builder.present(working)
        self.builder.setVisible(bool(working.steps))
        self.page.show_page(working_html(working), keep_place=same_topic)

    def say(self, text: str) -> None:
        """In place of a working."""
        self.working = None
        self.builder.hide()
        self.page.show_page(paragraph(text, "quiet"))


class WorkingWindow(SideWindow):
    """A count or a threshold can be changed while its working is in view."""

    topic_changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, "Show the working")
        self.topic: Topic | None = None
        self._area = window.centralWidget() or window
        self._document, self._runner = window.desk.document, window.desk.jobs.runner()
        self.pane, self.topics = WorkingPane(), Choice("Metric or test", 24)
        self.topics.on_choice(
            lambda key: self.open_topic(replace(self.topic or Topic(key), key=key))
        )
        self.close_button = button("Close", self.reject)
        top = row(labelled("&Working of", self.topics), None, self.close_button)
        self.setLayout(column(top, self.pane, grow=self.pane, margin=GAP))
        self._document.changed.connect(self._refresh)
        self._runner.started.connect(self._waiting)
        self._runner.cancelled.connect(lambda: self._refuse(InputError("Cancelled.")))
        self.finished.connect(self._closed)

    def open_topic(self, topic: Topic) -> None:
        self.topic = topic
        self.topics.offer(TOPICS, topic.key)
        self._refresh()
        if not self.isVisible() or topic.key == "roc":
            self._place(_ROC_WIDTH if topic.key == "roc" else _WIDTH)
        self.bring_up()
        (self.pane.builder.table if topic.key == "roc" else self.pane.page).setFocus()
        self.topic_changed.emit()

    def _place(self, lines: int) -> None:
        """Over the right of the tabs, which leaves the matrix or plot in view, and any lesson."""
        area = self._area
        width = min(theme.em(self, lines), area.width() - 2 * GAP)
        height = min(theme.em(self, 38), area.height() - theme.em(self, 4))
        self.resize(width, height)
        corner = area.mapToGlobal(area.rect().bottomRight())
        self.move(corner.x() - width - GAP, corner.y() - height - theme.em(self, 2))

    def _refresh(self) -> None:
        if (topic := self.topic) is None:
            return
        project = self._document.project
        self._runner.start(
            lambda progress: working_of(project, topic, progress),
            self._present,
            self._refuse,
            "Writing out the working",
        )

    def _waiting(self) -> None:
        # The last numbers stay in view, greyed, so that they neither flicker nor pass for new.
        self.pane.setEnabled(False)

    def _present(self, working: Working) -> None:
        self.pane.setEnabled(True)
        self.pane.present(working)

    def _refuse(self, error: InputError) -> None:
        self.pane.setEnabled(True)
        self.pane.say(str(error))

    def _closed(self) -> None:
        self.topic = None
        self._runner.drop()
        self.pane.say("")
        self.topic_changed.emit()
