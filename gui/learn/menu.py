"""The Learn menu. What it opens is imported on first use, to keep it off the way to the window."""

import tomllib
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

import resources
from core.errors import Progress
from gui.dialogs.files import ask_to_open
from gui.main_window import MainWindow
from gui.widgets.labels import no_mnemonic

if TYPE_CHECKING:
    from core.teaching.lessons.facts import Scene
    from core.teaching.lessons.lesson import Lesson
    from gui.learn.lesson_dock import LessonDock
    from gui.learn.practice_window import PracticeWindow
    from gui.learn.working_view import Workings

# What "Show the working" opens on each tab, where no metric has been picked.
_USUAL_TOPICS = {"ROC": "roc", "Compare": "deciding"}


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
        self._runner, self._lesson_runner = window.desk.jobs.runner(), window.desk.jobs.runner()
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
        if self.menu.actions()[0] is not self._after_lessons:
            return
        for number, path in enumerate(shipped_lessons(), 1):
            # Only the title: checking a whole lesson would load most of the program.
            own = tomllib.loads(path.read_text(encoding="utf-8"))["title"]
            title = f"Lesson &{number}: {no_mnemonic(own)}"
            action = self.menu.addAction(title, partial(self.open_lesson, path))
            self.menu.insertAction(self._after_lessons, action)
        self.menu.insertSeparator(self._after_lessons)

    def _choose_lesson(self) -> None:
        ask_to_open(
            self._window,
            "Open a lesson",
            "Lessons",
            [".toml"],
            lambda own: self.open_lesson(own[0]),
        )

    def open_lesson(self, path: Path) -> None:
        """A lesson with a mistake in it changes nothing."""

        def prepare(progress: Progress) -> "tuple[Lesson, Scene]":
            from core.teaching.lessons.lesson import opening_scene, read_lesson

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
            self.dock = LessonDock(self._window, self.workings, self._lesson_runner, home)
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

    @cached_property
    def workings(self) -> "Workings":
        from gui.learn.working_view import Workings

        return Workings(self._window, [self._to_lesson])

    def show_working(self, key: str, name: str = "", other: str = "") -> None:
        from core.teaching.workings.topics import Topic

        # The ROC tab's metrics are those of the positive class against all the others.
        self.workings.open_topic(Topic(key, name, other, self._window.tab_name == "ROC"))

    def _show_usual_working(self) -> None:
        self.show_working(_USUAL_TOPICS.get(self._window.tab_name, "accuracy"))

    def _show_practice(self) -> None:
        from gui.learn.practice_window import PracticeWindow

        if self.practice is None:
            self.practice = PracticeWindow(self._window)
            self.practice.finished.connect(self._forget_practice)
        self.practice.bring_up()

    def _forget_practice(self) -> None:
        self.practice = None
