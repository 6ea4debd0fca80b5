"""The Learn menu. What it opens is imported on first use, to keep it off the way to the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog, QMenu

import resources
from core.errors import Progress
from gui.main_window import MainWindow
from gui.widgets.labels import no_mnemonic

if TYPE_CHECKING:
    from core.teaching.facts import Scene
    from core.teaching.lesson import Lesson
    from gui.learn.lesson_dock import LessonDock
    from gui.learn.practice_window import PracticeWindow
    from gui.learn.working_view import WorkingWindow

# What "Show the working" opens on each tab, where no metric has been picked.
_USUAL_TOPICS = {"ROC": "roc", "Compare": "wilcoxon"}


def shipped_lessons() -> list[Path]:
    return sorted((resources.FOLDER / "lessons").glob("*.toml"))


def install(window: MainWindow, menu: QMenu, new_window: Callable[[], MainWindow]) -> None:
    Learn(window, menu, new_window)


def learn_of(window: MainWindow) -> "Learn":
    learn = window.findChild(Learn)
    assert learn is not None
    return learn


class Learn(QObject):
    def __init__(
        self, window: MainWindow, menu: QMenu, new_window: Callable[[], MainWindow]
    ) -> None:
        super().__init__(window)
        self._window, self.menu, self._new_window = window, menu, new_window
        self._runner = window.desk.jobs.runner()
        self._working: WorkingWindow | None = None
        self.practice: PracticeWindow | None = None
        self.dock: LessonDock | None = None
        self._after_lessons = menu.addAction("&Open a lesson…", self._choose_lesson)
        self._to_lesson = menu.addAction("&Go to the lesson", self._focus_lesson)
        self._to_lesson.setShortcut("F6")
        self._to_lesson.setEnabled(False)
        menu.addSeparator()
        menu.addAction("Show the &working…", self._show_usual_working)
        menu.addAction("&Practice…", self._show_practice)
        menu.aboutToShow.connect(self._list_lessons)
        window.desk.working_wanted.connect(self.show_working)

    def _list_lessons(self) -> None:
        from core.teaching.lesson import read_lesson

        if self.menu.actions()[0] is not self._after_lessons:
            return
        for number, path in enumerate(shipped_lessons(), 1):
            title = f"Lesson &{number}: {no_mnemonic(read_lesson(path).title)}"
            action = self.menu.addAction(title, partial(self.open_lesson, path))
            self.menu.insertAction(self._after_lessons, action)
        self.menu.insertSeparator(self._after_lessons)

    def _choose_lesson(self) -> None:
        dialog = QFileDialog(self._window, "Open a lesson", "", "Lessons (*.toml);;All files (*)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda name: self.open_lesson(Path(name)))
        dialog.open()

    def open_lesson(self, path: Path) -> None:
        """A lesson with a mistake in it changes nothing."""

        def prepare(progress: Progress) -> "tuple[Lesson, Scene]":
            from core.teaching.lesson import opening_scene, read_lesson

            lesson = read_lesson(path)
            return lesson, opening_scene(lesson, progress)

        complain = self._window.desk.opener.complain
        self._runner.start(prepare, lambda own: self._start(path, *own), complain, "Opening")

    def _start(self, path: Path, lesson: "Lesson", scene: "Scene") -> None:
        document, opening = self._window.desk.document, self._window.desk.jobs.running
        untouched = document.is_untouched and not opening
        if self.dock or untouched:
            self._teach(path, lesson, scene, home=None)
        else:
            learn_of(self._new_window())._teach(path, lesson, scene, home=self._window)

    def _teach(self, path: Path, lesson: "Lesson", scene: "Scene", home: MainWindow | None) -> None:
        from gui.learn.lesson_dock import LessonDock

        if self.dock is None:
            self.dock = LessonDock(self._window, self.working, home)
            self.dock.left.connect(self._forget_dock)
            self._to_lesson.setEnabled(True)
        lessons = shipped_lessons()
        following = lessons[lessons.index(path) + 1 :] if path in lessons else []
        self.dock.begin(
            lesson, scene, partial(self.open_lesson, following[0]) if following else None
        )

    def _forget_dock(self) -> None:
        self.dock = None
        self._to_lesson.setEnabled(False)

    def _focus_lesson(self) -> None:
        if self.dock:
            self.dock.panel.take_focus()

    @property
    def working(self) -> "WorkingWindow":
        from gui.learn.working_view import WorkingWindow

        self._working = self._working or WorkingWindow(self._window)
        return self._working

    def show_working(self, key: str, name: str = "", other: str = "") -> None:
        from core.teaching.workings import Topic

        # The ROC tab's metrics are those of the positive class against all the others.
        self.working.open_topic(Topic(key, name, other, self._window.tab_name == "ROC"))

    def _show_usual_working(self) -> None:
        self.show_working(_USUAL_TOPICS.get(self._window.tab_name, "accuracy"))

    def _show_practice(self) -> None:
        from gui.learn.practice_window import PracticeWindow

        if self.practice is None:
            self.practice = PracticeWindow(self._window, self._window.desk.jobs.runner())
        self.practice.bring_up()
