"""Brings files and pasted text into the document: in the background, asking where it has to."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from core.edits import readings
from core.edits.carrying import what_is_lost
from core.edits.data import opened, replaces_data, revised
from core.errors import InputError, Progress
from core.project import Project
from core.reading.choices import Choices, Reading, Source
from core.saving import SUFFIX, is_project
from gui import recent
from gui.dialogs.files import ask_to_open
from gui.document import Document
from gui.jobs import Runner
from gui.widgets.messages import Notice

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat", ".arff", ".gz")
_SUFFIXES = (SUFFIX, *_TEXT_SUFFIXES, ".xlsx", ".xlsm", ".xls", ".ods")

Then = Callable[[Reading], None]


class Opener(QObject):
    """A reading that fails or is cancelled changes nothing, and `notice` says why.

    `before_replacing` is handed each step that would replace the open data, to take or to drop.
    `open_project` is handed a project file.
    """

    opened = Signal(str)

    def __init__(self, window: QWidget, document: Document, runner: Runner) -> None:
        super().__init__(window)
        self._window, self._document, self._runner = window, document, runner
        self.notice = Notice("error")
        self.before_replacing: Callable[[Callable[[], None]], None] = lambda go_on: go_on()
        self.open_project: Callable[[Path], None] = lambda path: None
        document.changed.connect(self.notice.hide)

    def choose_files(self) -> None:
        self._ask_for_files("Open", self.open_files)

    def choose_more_files(self) -> None:
        self._ask_for_files("Add a file", self.add_files)

    def _ask_for_files(self, title: str, then: Callable[[list[Path]], None]) -> None:
        ask_to_open(self._window, title, "Tables and projects", _SUFFIXES, then, several=True)

    def open_files(self, paths: Sequence[Path], remember: bool = True) -> None:
        if not any(map(is_project, paths)):
            self._open([readings.unread_file(path) for path in paths], paths if remember else ())
        elif len(paths) == 1:
            self.open_project(paths[0])
        else:
            self.complain(InputError("A project is opened by itself, with no other files."))

    def paste(self) -> None:
        clipboard = QGuiApplication.clipboard()
        urls = clipboard.mimeData().urls() if clipboard.mimeData() else []
        if files := [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]:
            self.open_files(files)
        else:
            self.open_text(clipboard.text())

    def open_text(self, text: str) -> None:
        if text.strip():
            self._open([readings.unread_text(text)], ())
        else:
            self.complain(InputError("There is nothing to paste. Copy a table first."))

    def add_files(self, paths: Sequence[Path]) -> None:
        if self._document.project.reading is None:
            self.open_files(paths)
            return
        added = [readings.unread_file(path) for path in paths]
        self.revise("Add a file", lambda own, progress: readings.with_sources(own, added, progress))

    def reload(self) -> None:
        self.revise("Reload", readings.read_again)

    def review(self) -> None:
        """Opens the import dialog on what is open."""
        if reading := self._document.project.reading:
            self._ask(reading, partial(self._apply, "Change the import", reading))

    def revise(self, label: str, revision: readings.Revision) -> None:
        """Reads the open files another way, keeping the work that has been done on them."""
        if reading := self._document.project.reading:
            self._read(partial(revision, reading), partial(self._apply, label, reading))

    def _apply(self, label: str, before: Reading, after: Reading) -> None:
        now = self._document.project.reading
        if now is None or now.plans is not before.plans or now.choices != before.choices:
            self.complain(InputError(f"{label}: the data changed meanwhile. Please do it again."))
        elif after is not before:
            lost = what_is_lost(self._document.project, after)
            if self._edit(label, revised, after) and lost:
                offers = {"Undo": self._document.undo, "Dismiss": self.notice.hide}
                self.notice.say(lost, offers, "warning")

    def _open(self, sources: Sequence[Source], paths: Sequence[Path]) -> None:
        def take(reading: Reading) -> None:
            if self._edit("Open", opened, reading):
                if paths:
                    recent.remember(paths)
                self.opened.emit(
                    tab_for(self._document.project) if replaces_data(reading) else "Matrix"
                )

        def offer(reading: Reading) -> None:
            if replaces_data(reading):
                self.before_replacing(partial(take, reading))
            else:
                take(reading)

        self._read(partial(readings.read, sources, Choices()), offer)

    def _edit(
        self, label: str, change: Callable[[Project, Reading], Project], reading: Reading
    ) -> bool:
        try:
            self._document.edit(label, lambda project: change(project, reading))
        except InputError as error:
            self.complain(error)
            return False
        return True

    def _read(self, work: Callable[[Progress], Reading], then: Then) -> None:
        def settle(reading: Reading) -> None:
            if reading.error and not reading.error.flag:
                self.complain(
                    reading.error, partial(self._ask, reading, then) if reading.plans else None
                )
            elif reading.error or reading.question:
                self._ask(reading, then)
            else:
                then(reading)

        self.notice.hide()
        self._runner.start(work, settle, self.complain, "Reading")

    def _ask(self, reading: Reading, then: Then) -> None:
        from gui.dialogs.importing import ImportDialog

        self.notice.hide()
        dialog = ImportDialog(self._window, reading)
        dialog.accepted.connect(lambda: then(dialog.reading))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def complain(self, error: InputError, review: Callable[[], None] | None = None) -> None:
        offers = {"Review the import…": review} if review else {}
        self.notice.say(str(error), offers | {"Dismiss": self.notice.hide}, "error")


def tab_for(project: Project) -> str:
    """Where its answer is."""
    if project.dataset:
        return "Experiment"
    if len(project.classes) == 2 and any(model.scores for model in project.shown_models):
        return "ROC"
    return "Compare" if project.results else "Matrix"
