"""The dock that holds a lesson, and lends the lesson the window for as long as it is open."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import shiboken6
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDockWidget, QToolButton

from core.project import Project
from core.teaching.lessons.facts import Scene
from core.teaching.lessons.lesson import Lesson
from core.teaching.workings.topics import Topic
from gui import theme
from gui.jobs import Runner
from gui.learn.lesson_panel import LessonPanel
from gui.learn.working_view import Workings
from gui.main_window import TABS, MainWindow
from gui.widgets.controls import Switch
from gui.widgets.labels import Elided
from gui.widgets.layouts import GAP, boxed, row

T = TypeVar("T")
_TAB_NAMES = {name.lower(): name for name in TABS}
_WIDTH_IN_LINES = 16


class LessonDock(QDockWidget):
    """`home` is the window with the user's own work, where the lesson got one of its own."""

    left = Signal()

    def __init__(
        self, window: MainWindow, workings: Workings, runner: Runner, home: MainWindow | None
    ) -> None:
        super().__init__(window)
        self._window, self._workings, self._home = window, workings, home
        desk, opener = window.desk, window.desk.opener
        self.panel = LessonPanel(self, runner)
        self.panel.ended.connect(self.close)
        self.setWidget(self.panel)
        self.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self._title = Elided(bold=True)
        self.close_button = QToolButton(autoRaise=True)
        self.close_button.setText("✕")
        self.close_button.setAccessibleName("Close the lesson")
        self.close_button.setToolTip("Close the lesson")
        self.close_button.clicked.connect(self.close)
        bar = row(self._title, self.close_button, grow=self._title, gap=2)
        bar.setContentsMargins(GAP, 4, GAP, 0)
        self.setTitleBarWidget(boxed(bar))
        self.toggleViewAction().setVisible(False)
        for changed in (desk.document.changed, desk.view_changed, workings.topic_changed):
            changed.connect(self.panel.notice_change)
        self._before_replacing, self._open_project = opener.before_replacing, opener.open_project
        opener.before_replacing = partial(self._make_way, self._before_replacing)
        opener.open_project = partial(self._make_way, self._open_project)
        # With large text the tabs give way, so that the lesson is not pushed off the screen.
        self._tabs = window.centralWidget() or window
        self._tabs.setMinimumWidth(1)
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self)
        self._fit()
        self.show()

    def begin(self, lesson: Lesson, scene: Scene, next_lesson: Callable[[], None] | None) -> None:
        self._title.setText(lesson.title)
        self.setAccessibleName(f"Lesson: {lesson.title}")
        self.panel.begin(lesson, scene, next_lesson)

    def _fit(self) -> None:
        width = min(theme.em(self, _WIDTH_IN_LINES), self._window.width() // 3)
        self._window.resizeDocks([self], [width], Qt.Orientation.Horizontal)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.isVisible():
            self._fit()

    @property
    def _switch(self) -> Switch | None:
        name = self._window.tab_name
        return getattr(self._window.tab(name), "switch", None) if name else None

    def scene(self) -> Scene:
        switch, topic = self._switch, self._workings.topic
        return Scene(
            self._window.desk.document.project,
            self._window.tab_name.lower(),
            switch.view.lower() if switch else "",
            topic.key if topic else "",
        )

    def show_scene(self, scene: Scene) -> None:
        now = self.scene()
        if scene.project is not now.project:
            self._put(scene.project)
        if scene.tab and scene.tab != self._window.tab_name.lower():
            self._window.show_tab(_TAB_NAMES[scene.tab])
        if switch := self._switch:
            views = [switch.tabText(place).lower() for place in range(switch.count())]
            if scene.view in views:
                switch.setCurrentIndex(views.index(scene.view))
        if not scene.working:
            self._workings.close()
        elif scene.working != now.working:
            self._workings.open_topic(Topic(scene.working))

    def _put(self, project: Project) -> None:
        """As other data would be, so that a step that has been saved is never saved over."""
        desk = self._window.desk
        desk.is_scratch = True
        self._before_replacing(partial(desk.document.reset, project))
        desk.is_scratch = True

    def _make_way(self, take: Callable[[T], None], own: T) -> None:
        """The user's own data ends the lesson, whose next step would replace it."""
        self._leave()
        self._window.desk.told.emit("The lesson is closed. You can start it again under Learn.")
        take(own)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._leave()
        if self._home is not None and shiboken6.isValid(self._home):
            self._window.close()
            self._home.activateWindow()

    def _leave(self) -> None:
        window, opener = self._window, self._window.desk.opener
        self.panel.stop()
        self._workings.close()
        opener.before_replacing, opener.open_project = self._before_replacing, self._open_project
        self._put(Project())
        window.desk.is_scratch = False
        window.removeDockWidget(self)
        self._tabs.setMinimumWidth(0)
        self.deleteLater()
        self.left.emit()
