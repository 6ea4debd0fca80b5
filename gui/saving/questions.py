"""The questions that keep work from being lost. None of them blocks the program."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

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
