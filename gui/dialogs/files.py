"""Asks which files to open, or where to save. Neither question blocks the program."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from core.project import Project
from core.saving import names
from gui import recent


def usual_folder(project: Project | None = None) -> Path:
    """Beside the project's data; else the user's documents."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return names.folder_of(project or Project(), Path(documents))


def ask_to_open(
    parent: QWidget,
    title: str,
    kind: str,
    suffixes: Sequence[str],
    then: Callable[[list[Path]], object],
    several: bool = False,
) -> None:
    dialog = _dialog(parent, title, recent.last_folder() or usual_folder())
    modes = QFileDialog.FileMode
    dialog.setFileMode(modes.ExistingFiles if several else modes.ExistingFile)
    dialog.setNameFilters([_filter(kind, suffixes), "All files (*)"])
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    dialog.open()


def ask_to_save(
    parent: QWidget, title: str, kind: str, suggested: Path, then: Callable[[Path], object]
) -> None:
    """A name that is typed with no suffix is given that of `suggested`."""
    dialog = _dialog(parent, title, suggested.parent)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(_filter(kind, [suggested.suffix]))
    dialog.setDefaultSuffix(suggested.suffix)
    dialog.selectFile(suggested.name)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    dialog.open()


def _dialog(parent: QWidget, title: str, folder: Path) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog


def _filter(kind: str, suffixes: Sequence[str]) -> str:
    return f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)})"
