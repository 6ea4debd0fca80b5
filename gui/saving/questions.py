"""The questions that keep work from being lost. None of them blocks the program."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from core.saving import SUFFIX
from core.text import in_reading_order

Step = Callable[[], None]
_ROLES = QMessageBox.ButtonRole


def nothing() -> None:
    """The step that leaves everything as it is."""


def ask(window: QWidget, text: str, answers: Mapping[str, Step]) -> None:
    """Three answers: the safe one, which Enter gives; one that loses work; and what Esc gives."""
    box = QMessageBox(QMessageBox.Icon.Question, "Foldwise", "", parent=window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(in_reading_order(text))
    roles = (_ROLES.AcceptRole, _ROLES.DestructiveRole, _ROLES.RejectRole)
    buttons = [box.addButton(label, role) for label, role in zip(answers, roles, strict=True)]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    steps = list(answers.values())

    def answered() -> None:
        clicked = box.clickedButton()
        steps[buttons.index(clicked) if clicked in buttons else -1]()
        # Only now: a step that runs the event loop would delete it in the middle of its click.
        box.deleteLater()

    box.finished.connect(answered)
    box.open()


def ask_for_name(window: QWidget, suggested: Path, then: Callable[[Path], None]) -> None:
    dialog = QFileDialog(window, "Save the project", str(suggested.parent))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"Foldwise projects (*{SUFFIX})")
    dialog.setDefaultSuffix(SUFFIX)
    dialog.selectFile(suggested.name)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    dialog.open()
