"""What the export dialogs share: the file's name, asking before replacing, progress and errors."""

import os
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QLineEdit

from core.errors import InputError, Progress
from core.saving import names
from core.saving.files import check_target, input_paths
from gui.dialogs.files import ask_to_save, usual_folder
from gui.jobs import Jobs
from gui.main_window import MainWindow
from gui.widgets.activity import Activity
from gui.widgets.controls import button
from gui.widgets.layouts import boxed, column, row
from gui.widgets.messages import Notice

T = TypeVar("T")
# The window's property for the folder that it last exported to.
_LAST_FOLDER = "export_folder"


class ExportDialog(QDialog):
    """It offers a name that replaces nothing, so Enter is all that it takes.

    A subclass lays out `destination` among its options, calls `suggest`, and gives `write`.
    """

    def __init__(self, window: MainWindow, title: str, suffixes: Collection[str]) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self._window, self._suffixes = window, suffixes
        self.project = window.desk.document.project
        self.inputs = input_paths(self.project)
        self.jobs = Jobs(self)
        self.runner = self.jobs.runner()
        self.notice, self.name = Notice(), QLineEdit()
        self.name.setAccessibleName("File")
        self.name.textEdited.connect(self.notice.hide)
        self.destination = boxed(row(self.name, button("&Browse…", self._browse), grow=self.name))
        self.buttons = QDialogButtonBox()
        self.buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self._save = self.buttons.addButton("&Save", QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self._ask_to_write)
        self.buttons.rejected.connect(self.reject)
        self._suffix = ""
        self._suggested: Path | None = None
        self._may_replace: Path | None = None
        self.finished.connect(self.jobs.close)
        self.finished.connect(self.deleteLater)

    def lay_out(self, options: QLayout) -> None:
        self._options = boxed(options)
        activity = Activity(self.jobs)
        activity.cancel_button.hide()
        foot = row(activity, None, self.buttons)
        self.setLayout(
            column(self._options, self.notice, foot, grow=self._options, margin=14, gap=12)
        )
        self._save.setDefault(True)
        self._save.setFocus()

    @property
    def _folder(self) -> Path:
        if last := self._window.property(_LAST_FOLDER):
            return Path(last)
        own = self._window.windowFilePath()
        return Path(own).parent if own else usual_folder(self.project)

    def suggest(self, ending: str, suffix: str) -> None:
        """A name that the user has typed keeps all but its suffix."""
        self._suffix = suffix
        if self._suggested is None or self.name.text() in ("", str(self._suggested)):
            own = self._window.windowFilePath()
            title = Path(own).stem if own else names.title_of(self.project)
            self._suggested = names.unused_path(self._folder, f"{title[:50]} {ending}", suffix)
            self.name.setText(str(self._suggested))
        else:
            self.name.setText(str(self.path.with_suffix(suffix)))
        self.notice.hide()

    @property
    def path(self) -> Path:
        """A suffix that is typed outranks the format that is ticked."""
        typed = self._folder / os.path.expanduser(self.name.text().strip())  # noqa: PTH111
        known = typed.suffix.lower() in self._suffixes
        return typed if known else Path(f"{typed}{self._suffix}")

    def _browse(self) -> None:
        ask_to_save(
            self, self.windowTitle(), self.path.suffix[1:].upper(), self.path, self._replace
        )

    def _replace(self, path: Path) -> None:
        """Writes there, whatever is there already: the user has been asked."""
        self.name.setText(str(path))
        self._may_replace = path
        self._ask_to_write()

    def _ask_to_write(self) -> None:
        path = self.path
        try:
            if not self.name.text().strip() or Path(self.name.text()).is_dir():
                raise InputError("Give the file a name.")
            check_target(path, self.inputs)
            if path.exists() and path != self._may_replace:
                offer = {"&Replace it": partial(self._replace, path)}
                self.notice.say(f"{path.name} is already there.", offer)
            else:
                self.write(path)
        except InputError as error:
            self.fail(error)

    def write(self, path: Path) -> None:
        raise NotImplementedError

    def start(self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        self.notice.hide()
        self._set_busy(True)
        self.runner.start(work, done, self.fail, "Writing")

    def _set_busy(self, busy: bool) -> None:
        self._options.setEnabled(not busy)
        for own in self.buttons.buttons():
            if self.buttons.buttonRole(own) is not QDialogButtonBox.ButtonRole.RejectRole:
                own.setEnabled(not busy)

    def fail(self, error: InputError) -> None:
        self._set_busy(False)
        self.name.setFocus()
        self.notice.say(str(error))

    def finish(self, message: str) -> None:
        self._window.desk.told.emit(message)
        self.accept()

    def written(self, path: Path) -> None:
        self._window.setProperty(_LAST_FOLDER, str(path.parent))
        self.finish(f"Saved {path}")
